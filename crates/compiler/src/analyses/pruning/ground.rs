//! What each move does with each value of its parameters, as far as intervals tell.

use bestplay_input::Allowed;
use bestplay_language::instance::Instance;
use bestplay_language::program::{Id, Loop, Move, Program, Role, Type};

use super::intervals::{Flow, Followed, Machine, Touch};
use super::resources::Resource;
use super::value::Value;
use crate::ir::Bounds;
use crate::layout::Layout;

/// The control variable has no more values.
const MOST_PLACES: u64 = 256;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub instance: &'a Instance,
    pub layout: &'a Layout,
    /// The cells of the position at which the search begins.
    pub start: &'a [i64],
}

/// A bool of the position that a move requires or assigns.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) cell: usize,
    pub(super) before: Bounds,
    pub(super) after: Bounds,
    pub(super) is_assigned: bool,
}

/// A *place* is a value of the control variable, counted from its least.
pub(super) struct GroundMove {
    pub(super) from: usize,
    pub(super) to: std::ops::RangeInclusive<usize>,
    pub(super) points: Bounds,
    pub(super) may_finish: bool,
    pub(super) may_go_on: bool,
    /// It can be made only if no more of the resource is used.
    pub(super) deadline: i64,
    /// It uses at least so much more.
    pub(super) rise: Option<i64>,
    pub(super) changes: Vec<Change>,
}

pub struct GroundMoves<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) resource: Option<Resource>,
    /// A single variable, such as where one stands, for each of whose values the moves are run apart.
    pub(super) control: Option<Id>,
    pub(super) places: usize,
    pub(super) moves: Vec<GroundMove>,
    /// What the goal requires. `None` if it never holds.
    pub(super) goal: Option<Vec<Change>>,
    pub steps: u64,
}

impl<'a> Subject<'a> {
    pub(super) fn machine(self, resource: Option<Resource>, steps: u64) -> Machine<'a> {
        let Subject { program, instance, start, .. } = self;
        let mut cells: Vec<Value> = start.iter().map(|&cell| cell.into()).collect();
        for (id, _) in program.with_role(Role::State).filter(|(_, variable)| variable.is_moved) {
            let (low, high) = instance.allowed[id].ends();
            cells[instance.homes[id]..][..instance.cells_of(id)].fill(Bounds { low, high }.into());
        }
        if let Some(Resource { variable, less_is_better }) = resource {
            let value = &mut cells[instance.homes[variable]];
            *if less_is_better { &mut value.rising } else { &mut value.falling } = Some(0);
        }
        Machine::new(program, instance, cells, steps)
    }

    /// The variable and the offset of a cell, if that is a bool which takes one bit of the packed position.
    pub(super) fn stored_bool(self, cell: usize) -> Option<(Id, usize)> {
        let Subject { program, instance, layout, .. } = self;
        layout.moved().iter().find_map(|&id| {
            let offset = cell.checked_sub(instance.homes[id]).filter(|&it| it < instance.cells_of(id))?;
            (program.variables[id].of == Type::Bool
                && matches!(&instance.allowed[id], Allowed::Range(range) if *range == (0..=1)))
            .then_some((id, offset))
        })
    }

    fn changes(self, machine: &Machine) -> Vec<Change> {
        let bools = machine.touched.iter().filter(|touch| self.stored_bool(touch.cell).is_some());
        let change = |touch: &Touch| Change {
            cell: touch.cell,
            before: touch.before,
            after: machine.cells[touch.cell].bounds.meet(Bounds::TRUTH).unwrap_or(Bounds::TRUTH),
            is_assigned: touch.is_assigned,
        };
        bools.map(change).collect()
    }

    /// The single variable with the most values, if it is no resource and has few enough.
    pub fn control(self, resources: &[Resource]) -> Option<Id> {
        let last = |&id: &Id| self.instance.allowed[id].last_index();
        let suits = |id: &Id| {
            let variable = &self.program.variables[*id];
            variable.indexes.is_empty()
                && variable.of == Type::Integer
                && matches!(self.instance.allowed[*id], Allowed::Range(_))
                && last(id) < MOST_PLACES
                && resources.iter().all(|resource| resource.variable != *id)
        };
        self.layout.moved().iter().copied().filter(suits).max_by_key(last)
    }
}

impl<'a> GroundMoves<'a> {
    /// `None` if the rules cannot be followed within so many `steps`.
    pub fn new(
        subject: Subject<'a>,
        resource: Option<Resource>,
        control: Option<Id>,
        steps: u64,
    ) -> Option<Self> {
        let Subject { program, instance, .. } = subject;
        let places = control
            .map_or(Some(1), |id| usize::try_from(instance.allowed[id].last_index()).ok()?.checked_add(1))?;
        let mut ground =
            GroundMoves { subject, resource, control, places, moves: Vec::new(), goal: None, steps };
        let mut machine = subject.machine(resource, steps);
        if let Some(goal) = &program.goal
            && machine.assume(goal, true)?
        {
            ground.goal = Some(subject.changes(&machine));
        }
        for place in 0..places {
            machine.reset();
            if let Some(id) = control {
                machine.give(instance.homes[id], instance.allowed[id].at(place as u64).into());
            }
            for offered in &program.moves {
                ground.choose(&mut machine, offered, &offered.parameters, place)?;
            }
        }
        ground.steps -= machine.steps_left;
        Some(ground)
    }

    fn choose(
        &mut self,
        machine: &mut Machine,
        offered: &Move,
        parameters: &[Loop],
        place: usize,
    ) -> Followed<()> {
        let Some((first, rest)) = parameters.split_first() else { return self.add(machine, offered, place) };
        machine.reset();
        for value in machine.rounds(first)? {
            machine.reset();
            machine.locals[first.variable] = value.into();
            if first.filter.as_ref().map_or(Some(true), |filter| machine.assume(filter, true))? {
                self.choose(machine, offered, rest, place)?;
            }
        }
        Some(())
    }

    fn add(&mut self, machine: &mut Machine, offered: &Move, from: usize) -> Followed<()> {
        machine.reset();
        for test in offered.guards.iter().chain(offered.parameters.iter().flat_map(|each| &each.filter)) {
            if !machine.assume(test, true)? {
                return Some(());
            }
        }
        // The body may assign a parameter, which the next values still need.
        let parameters: Vec<Value> =
            offered.parameters.iter().map(|each| machine.locals[each.variable]).collect();
        let flow = machine.run(&offered.body)?;
        for (each, value) in offered.parameters.iter().zip(parameters) {
            machine.locals[each.variable] = value;
        }
        if flow == Flow::Dropped && !machine.may_finish {
            return Some(());
        }
        let instance = self.subject.instance;
        let value_of = |id: Id| machine.cells[instance.homes[id]];
        let to = self.control.map_or(0..=0, |id| {
            let (least, most) = instance.allowed[id].ends();
            let Bounds { low, high } = value_of(id).bounds;
            let place = |value: i64| value.clamp(least, most).abs_diff(least) as usize;
            place(low)..=place(high)
        });
        let rise = self.resource.and_then(|Resource { variable, less_is_better }| {
            if less_is_better { value_of(variable).rising } else { value_of(variable).negated().rising }
        });
        self.moves.push(GroundMove {
            from,
            to,
            points: machine.points.bounds,
            may_finish: machine.may_finish,
            may_go_on: flow == Flow::Next,
            deadline: machine.deadline,
            rise,
            changes: self.subject.changes(machine),
        });
        Some(())
    }
}
