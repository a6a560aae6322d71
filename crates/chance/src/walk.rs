//! Walks a model depth first, and solves each strongly connected component as it is left (Tarjan, 1972).

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_base::work::Work;
use dashu_ratio::RBig;

use crate::component::{Member, solve_component};
use crate::double_double::DoubleDouble;
use crate::endless::endless_cycle;
use crate::model::{END, Entry, Link, Model, Objective, Trail, Trouble, Worth, moves};
use crate::moves::{Ball, Value, Values};
use crate::number::{Long, Number, Precision, Residue};

/// It keeps all that it has solved, also after trouble.
pub trait Solver {
    fn worth(&mut self, model: &mut dyn Model, position: u32) -> Result<Worth, Trouble>;

    /// For each move from a position, where the play goes on at its best.
    fn worth_of_moves(&mut self, model: &mut dyn Model, position: u32) -> Result<Vec<Worth>, Trouble>;

    /// How many it has come to.
    fn positions(&self) -> usize;

    /// Whether some positions lie on a cycle together.
    fn has_met_cycle(&self) -> bool;
}

pub fn solver<'a>(
    objective: Objective,
    precision: Precision,
    budget: &'a Budget<'a>,
) -> Box<dyn Solver + 'a> {
    match precision {
        Precision::Double => Walk::boxed(objective, 0.0, budget),
        Precision::DoubleDouble => Walk::boxed(objective, DoubleDouble::default(), budget),
        Precision::Long => Walk::boxed(objective, Long::ZERO.of(0), budget),
        Precision::Fractions => Walk::boxed(objective, RBig::ZERO, budget),
        Precision::Remainder(modulus) => Walk::boxed(objective, Residue { value: 0, modulus }, budget),
    }
}

/// The operations on numbers that one entry takes, and the work between two looks at the limits.
const OPERATIONS_AN_ENTRY: u64 = 4;
const COUNTED_WORK: u64 = 1 << 14;

/// An open position whose outcomes are still being followed.
struct Frame {
    place: u32,
    /// The lowest place that it is known to lead to.
    lowest: u32,
    /// Its entries that have not been followed yet.
    next: usize,
    end: usize,
}

struct Walk<'a, N> {
    values: Values<N>,
    /// The open positions, and their entries.
    members: Vec<Member>,
    entries: Vec<Entry>,
    frames: Vec<Frame>,
    positions: usize,
    has_met_cycle: bool,
    uncounted: u64,
    budget: &'a Budget<'a>,
}

impl<'a, N: Number> Walk<'a, N> {
    fn boxed(objective: Objective, zero: N, budget: &'a Budget<'a>) -> Box<dyn Solver + 'a> {
        Box::new(Walk {
            values: Values { objective, zero, all: Vec::new() },
            members: Vec::new(),
            entries: Vec::new(),
            frames: Vec::new(),
            positions: 0,
            has_met_cycle: false,
            uncounted: 0,
            budget,
        })
    }

    #[inline]
    fn value(&mut self, position: u32) -> Result<&Value<N>, Trouble> {
        let all = &mut self.values.all;
        if let Some(more) = (position as usize).checked_sub(all.len()) {
            self.budget.grow(all, more + 1)?;
            all.resize(position as usize + 1, Value::Unseen);
        }
        Ok(&all[position as usize])
    }

    fn solve(&mut self, model: &mut dyn Model, position: u32) -> Result<(), Trouble> {
        // Only trouble leaves anything open.
        for member in self.members.drain(..) {
            self.values.all[member.position as usize] = Value::Unseen;
        }
        self.entries.clear();
        self.frames.clear();

        if matches!(self.value(position)?, Value::Unseen) {
            self.open(model, position)?;
        }
        let splits = self.values.objective.splits;
        while let Some(&Frame { place, mut lowest, mut next, end }) = self.frames.last() {
            let mut unseen = None;
            // No play comes to the parts after one that has no play.
            let mut is_cut_off = false;
            let last = self.frames.len() - 1;
            while next < end && unseen.is_none() {
                let Entry { to, link, .. } = self.entries[next];
                is_cut_off &= link == Link::Same;
                if to != END && !is_cut_off {
                    match *self.value(to)? {
                        Value::Unseen => unseen = Some(to),
                        Value::Open(other) if splits => {
                            self.frames[last].next = next;
                            let mut lead_in = self.trail();
                            let cycle = lead_in.split_off(other as usize);
                            return Err(Trouble::Cycle { lead_in, cycle });
                        }
                        Value::Open(other) => lowest = lowest.min(other),
                        Value::NoPlay => is_cut_off = true,
                        Value::Unbounded | Value::Cost(_) => {}
                    }
                }
                // An unseen position is looked at again once it has been walked.
                next += usize::from(unseen.is_none());
            }
            self.frames[last] = Frame { place, lowest, next, end };
            match unseen {
                Some(to) => self.open(model, to)?,
                None => self.leave(place, lowest)?,
            }
        }
        self.count_work()
    }

    #[inline]
    fn open(&mut self, model: &mut dyn Model, position: u32) -> Result<(), Trouble> {
        if let Some((middle, radius)) = model.recall(position).and_then(|it| self.values.zero.recalled(it)) {
            self.values.all[position as usize] = Value::Cost(Ball { middle, radius });
            return Ok(());
        }
        let first = self.entries.len();
        self.list(model, position)?;
        let end = self.entries.len();
        let place = self.budget.number(self.members.len())?;
        self.budget.push(&mut self.members, Member { position, entries: first..end })?;
        self.values.all[position as usize] = Value::Open(place);
        self.budget.push(&mut self.frames, Frame { place, lowest: place, next: first, end })?;
        self.positions += 1;
        self.uncounted += (1 + (end - first) as u64) * OPERATIONS_AN_ENTRY * N::PRICE;
        if self.uncounted >= COUNTED_WORK { self.count_work() } else { Ok(()) }
    }

    #[inline]
    fn list(&mut self, model: &mut dyn Model, position: u32) -> Result<(), Trouble> {
        model.list(position, &mut self.entries).map_err(|fault| match fault {
            Fault::Stopped(stopped) => stopped.into(),
            Fault::Rules | Fault::NoRoom => Trouble::Rules { trail: self.trail(), at: position },
        })
    }

    fn count_work(&mut self) -> Result<(), Trouble> {
        self.budget.note_total(self.positions);
        self.budget.spend(Work(std::mem::take(&mut self.uncounted)));
        Ok(self.budget.check()?)
    }

    /// All outcomes of the last frame have been followed.
    #[inline]
    fn leave(&mut self, place: u32, lowest: u32) -> Result<(), Trouble> {
        self.frames.pop();
        if lowest < place {
            self.frames.last_mut().into_iter().for_each(|frame| frame.lowest = frame.lowest.min(lowest));
            return Ok(());
        }
        let members = &self.members[place as usize..];
        if self.values.objective.has_players {
            let place_of = |to: u32| match self.values.all[to as usize] {
                Value::Open(open) => Some((open - place) as usize),
                _ => None,
            };
            if let Some(cycle) = endless_cycle(members, &self.entries, place_of, self.budget)? {
                return Err(Trouble::Endless(cycle));
            }
        }
        if let [only] = members {
            self.values.all[only.position as usize] =
                self.values.alone(&self.entries[only.entries.clone()])?;
        } else {
            self.has_met_cycle = true;
            solve_component(&mut self.values, members, &self.entries, self.budget)?;
        }
        self.entries.truncate(members[0].entries.start);
        self.members.truncate(place as usize);
        Ok(())
    }

    #[cold]
    fn trail(&self) -> Trail {
        let step = |frame: &Frame| {
            let Member { position, entries } = &self.members[frame.place as usize];
            let outcomes =
                self.entries[entries.start..=frame.next].iter().filter(|entry| entry.link != Link::Same);
            (*position, outcomes.count() as u32 - 1)
        };
        self.frames.iter().map(step).collect()
    }
}

impl<N: Number> Solver for Walk<'_, N> {
    fn worth(&mut self, model: &mut dyn Model, position: u32) -> Result<Worth, Trouble> {
        self.solve(model, position)?;
        self.values.worth(&self.values.all[position as usize])
    }

    fn worth_of_moves(&mut self, model: &mut dyn Model, position: u32) -> Result<Vec<Worth>, Trouble> {
        self.solve(model, position)?;
        self.list(model, position)?;
        let entries = std::mem::take(&mut self.entries);
        // If its value was recalled, its moves have not been followed.
        if !self.values.objective.splits {
            for entry in entries.iter().filter(|entry| entry.to != END) {
                self.solve(model, entry.to)?;
            }
        }
        moves(&entries).map(|made| self.values.worth(&self.values.alone(made)?)).collect()
    }

    fn positions(&self) -> usize {
        self.positions
    }

    fn has_met_cycle(&self) -> bool {
        self.has_met_cycle
    }
}
