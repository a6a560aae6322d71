//! A game with chance as a [`Model`]. Its moves are listed by the interpreter at first, and by native code once that pays.

use std::rc::Rc;

use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;
use bestplay_chance::{END, Entry, Link, Model, Precision, Recalled};
use bestplay_compiler::ir::Routine;
use bestplay_compiler::lower;
use bestplay_compiler::parts::{Keying, Lister, Outcome};
use bestplay_compiler::sweep::{Means, Remainders};
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{Machine, RunError, RunResult};
use bestplay_language::program::AGAIN;

use crate::compiled::setup::Runner;
use crate::parts::{Compiled, Numbering, Shape};
use crate::sweep::{Plan, Swept};

/// What native code writes after an outcome's points: its weight, the total, and whether it is the move's first.
const ODDS: usize = 3;

/// Positions have the numbers from 1. The start has the number 0, and one move whose outcomes are those of `start`.
pub struct Rolled<'a> {
    runner: Runner<'a>,
    instance: &'a Instance,
    keying: Rc<Keying>,
    numbering: Numbering,
    machine: Machine<'a>,
    state: Vec<i64>,
    native: Option<(Compiled<'a>, Rc<Lister>)>,
    /// The steps that the interpreter may take before the moves are compiled. `None` once that has been tried.
    warm_up: Option<i64>,
    /// With whether it holds remainders.
    swept: Option<(Swept<'a>, bool)>,
}

impl<'a> Rolled<'a> {
    pub const START: u32 = 0;

    pub fn new(runner: Runner<'a>, instance: &'a Instance) -> Rolled<'a> {
        let Runner { program, options, budget } = runner;
        let keying = Rc::new(Keying::new(program, instance));
        let tuning = &budget.tuning().parts;
        let may_compile = options.native && keying.digits().len() <= tuning.most_compiled_cells;
        Rolled {
            runner,
            instance,
            numbering: Numbering::new(&keying, budget),
            keying,
            machine: Machine::new(program, instance, budget),
            state: instance.start.clone(),
            native: None,
            swept: None,
            warm_up: may_compile.then_some(if options.warms_up { tuning.warm_up_steps } else { 0 }),
        }
    }

    /// The cells of a position other than the start.
    pub fn state(&mut self, position: u32) -> &[i64] {
        self.keying.decode(self.numbering.get(position as usize - 1), &mut self.state);
        &self.state
    }

    /// The number of the position that has these cells.
    pub fn position(&mut self, state: &[i64]) -> Result<u32, Stopped> {
        let mut key = Vec::new();
        self.keying.encode(state, &mut key);
        Ok(self.numbering.add(&key, self.runner.budget)?.0 + 1)
    }

    /// `None` if no sweep is likely to give the value in this precision.
    pub fn plan_sweep(&mut self, precision: Precision) -> Option<Plan> {
        let fits = match precision {
            Precision::Remainder(modulus) => (2..=Remainders::MOST_MODULUS).contains(&modulus),
            _ => precision == Precision::Double,
        };
        if !fits || self.runner.program.split.is_some() || self.keying.indexes().is_none() {
            return None;
        }
        let mut outcomes = Vec::new();
        self.interpret(Rolled::START, &mut outcomes).ok()?;
        let starts = outcomes.iter().filter(|entry| entry.to != END);
        let starts: Vec<u64> = starts.map(|entry| self.numbering.get(entry.to as usize - 1)[0]).collect();
        Plan::guess(self.runner, self.instance, &self.keying, &starts)
    }

    /// Says whether it has found the value. Until it is told to forget them, it then recalls that and those near it.
    pub fn sweep(&mut self, plan: &Plan, precision: Precision) -> Result<bool, Stopped> {
        let (program, game) = (self.runner.program, (self.runner, self.instance));
        self.swept = if let Precision::Remainder(modulus) = precision {
            let filler = |ir: &mut Routine, slots| Remainders::new(ir, program, slots, modulus);
            plan.sweep(game, (false, 1), filler, |cell| Remainders::read(cell).is_some())?
                .map(|swept| (swept, true))
        } else {
            let filler = |ir: &mut Routine, slots| Means::new(ir, program, slots);
            plan.sweep(game, (false, Means::WORDS), filler, |cell| Means::read(cell).is_some())?
                .map(|swept| (swept, false))
        };
        Ok(self.swept.is_some())
    }

    pub fn forget_sweep(&mut self) {
        self.swept = None;
    }

    fn compile(&mut self) -> Result<(), Stopped> {
        self.warm_up = None;
        let room = self.runner.budget.tuning().parts.listing_words;
        let (routine, lister) = lower::parts(self.runner.program, self.instance, &self.keying, |ir| {
            Lister::new(ir, self.runner.program.scores.len() + ODDS, room)
        });
        self.native = Compiled::new("moves", routine, self.runner)?.map(|compiled| (compiled, lister));
        Ok(())
    }

    /// Says whether native code could list them.
    #[inline]
    fn list_natively(&mut self, position: u32, entries: &mut Vec<Entry>) -> Result<bool, Stopped> {
        let Runner { program, budget, .. } = self.runner;
        let Some((compiled, lister)) = &mut self.native else { return Ok(false) };
        if compiled.run(&self.keying, self.numbering.get(position as usize - 1))? != Outcome::Done {
            return Ok(false);
        }
        let words = bytemuck::cast_slice(lister.listed(compiled.context.memory()));
        let shape = Shape { scores: program.scores.len() + ODDS, key_words: self.keying.words() };
        budget.grow(entries, words.len())?;
        for listed in shape.moves(words) {
            shape.keys(words, &listed).for_each(|key| self.numbering.prefetch(key));
        }
        let first = entries.len();
        let mut moves = 0;
        for listed in shape.moves(words) {
            let &[points, .., weight, total, is_first] = listed.points else { continue };
            moves += is_first;
            entries.push(Entry {
                link: if is_first == 1 { Link::Move } else { Link::Outcome },
                weight,
                total,
                points,
                to: END,
                passes: program.players.is_some() && listed.points[AGAIN] == 0,
            });
            for (place, key) in shape.keys(words, &listed).enumerate() {
                add_part(entries, place, self.numbering.add(key, budget)?.0 + 1);
            }
        }
        if moves > 1 && program.chance.as_ref().is_some_and(|chance| !chance.has_choices) {
            entries.truncate(first);
            return Ok(false);
        }
        Ok(true)
    }

    fn interpret(&mut self, position: u32, entries: &mut Vec<Entry>) -> RunResult<()> {
        let Rolled { runner, instance, keying, numbering, machine, state, .. } = self;
        let budget = runner.budget;
        if position != Rolled::START {
            keying.decode(numbering.get(position as usize - 1), state);
        }
        let mut key = Vec::new();
        let mut add = |machine: &mut Machine, points: i64| {
            let link = if machine.is_first_outcome() { Link::Move } else { Link::Outcome };
            budget.grow(entries, 1 + machine.odds().count() + machine.parts().count())?;
            let first = entries.len();
            let passes =
                runner.program.players.is_some() && position != Rolled::START && machine.points[AGAIN] == 0;
            entries.push(Entry { link, points, passes, ..FURTHER });
            for (place, part) in machine.parts().enumerate() {
                key.clear();
                keying.encode(part, &mut key);
                add_part(entries, place, numbering.add(&key, budget)?.0 + 1);
            }
            let mut last = first;
            for [weight, total] in machine.odds() {
                if let Some(product) = entries[last].total.checked_mul(total) {
                    entries[last] =
                        Entry { weight: entries[last].weight * weight, total: product, ..entries[last] };
                } else {
                    last = entries.len();
                    entries.push(Entry { weight, total, ..FURTHER });
                }
            }
            Ok(())
        };
        if position == Rolled::START {
            let mut machine = Machine::new(runner.program, instance, budget);
            return machine.each_start(&mut |machine| add(machine, 0).map(|()| false)).map(drop);
        }
        machine.set_state(state);
        machine.each_outcome_of_position(&mut add)
    }
}

/// An entry that adds nothing to its outcome.
const FURTHER: Entry = Entry { link: Link::Same, weight: 1, total: 1, points: 0, to: END, passes: false };

/// To the outcome of the last entry, which has `place` other parts.
#[inline]
fn add_part(entries: &mut Vec<Entry>, place: usize, to: u32) {
    match entries.last_mut() {
        Some(entry) if place == 0 => entry.to = to,
        _ => entries.push(Entry { to, ..FURTHER }),
    }
}

impl Model for Rolled<'_> {
    fn list(&mut self, position: u32, entries: &mut Vec<Entry>) -> Result<(), Fault> {
        if self.warm_up.is_some_and(|steps| i64::MAX - self.machine.fuel >= steps) {
            self.compile()?;
        }
        let first = entries.len();
        if position == Rolled::START || !self.list_natively(position, entries)? {
            self.interpret(position, entries).map_err(|error| match error {
                RunError::Problem(_) => Fault::Rules,
                RunError::Stopped(stopped) => Fault::Stopped(*stopped),
            })?;
        }
        if let Some(players) = self.runner.program.players.as_ref().filter(|_| entries.len() == first) {
            self.runner
                .budget
                .push(entries, Entry { link: Link::Move, points: players.stuck.unwrap_or(0), ..FURTHER })?;
        }
        Ok(())
    }

    #[inline]
    fn recall(&mut self, position: u32) -> Option<Recalled> {
        let (swept, has_remainders) = self.swept.as_ref()?;
        self.keying.decode(self.numbering.get((position as usize).checked_sub(1)?), &mut self.state);
        let cell = swept.cell(&self.state)?;
        if *has_remainders {
            Remainders::read(cell).map(Recalled::Remainder)
        } else {
            Means::read(cell).map(Recalled::Ball)
        }
    }
}
