//! The passes, and their order. Each changes speed alone: the routine means the same before and after it.

mod dead_code;
mod hoist;
mod if_conversion;
mod lookups;
mod narrow;
mod pack;
mod predicate;
pub(crate) mod simplify;
mod slide;
mod tabulate;
mod unroll;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::listed_enum;
use bestplay_base::tuning::Tuning;

use narrow::Tests;

use super::ir::{Op, Routine, any};
use super::layout::Layout;

/// How many loops within loops can be unrolled.
const MOST_LEVELS: usize = 8;

listed_enum! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Pass {
        Simplify,
        DeadCode,
        Windows,
        Tabulate,
        Unroll,
        DropNotes,
        Lookups,
        IfConversion,
        Narrow,
        Hoist,
        Pack,
        Predicate,
    }
}

/// Specialized moves, without the rounds of loops that do nothing anywhere in a row of a table. The array `axis` is laid
/// out as that row. Short loops around it are no longer clamped. `None` if that changes nothing.
pub fn for_rows<'a>(moves: &Routine<'a>, axis: usize, tuning: &Tuning) -> Option<Routine<'a>> {
    if !any(&moves.ops, &|op| matches!(op, Op::For(_))) {
        return None;
    }
    let mut narrowed = moves.clone();
    let has_slid = slide::run(&mut narrowed, axis);
    if !narrow::run(&mut narrowed, Tests::Row(axis), tuning) && !has_slid {
        return None;
    }
    dead_code::run(&mut narrowed);
    Some(narrowed)
}

/// Is shown the routine after each pass.
pub type Observer<'o> = &'o mut dyn FnMut(Pass, &Routine);

pub struct Pipeline<'p> {
    pub budget: &'p Budget<'p>,
    pub observer: Option<Observer<'p>>,
}

impl<'p> Pipeline<'p> {
    pub fn new(budget: &'p Budget<'p>) -> Self {
        budget.spend_beside(budget.tuning().prices.compilation);
        Pipeline { budget, observer: None }
    }

    /// After this the analyses can read the routine.
    pub fn find_ranges(&mut self, routine: &mut Routine) -> Result<(), Stopped> {
        self.run(Pass::Simplify, routine, None).map(drop)
    }

    /// Rids a routine whose ranges are known of its short loops. The analyses then give sharper answers.
    pub fn specialize(&mut self, routine: &mut Routine) -> Result<(), Stopped> {
        if self.run(Pass::Windows, routine, None)? {
            self.run(Pass::Simplify, routine, None)?;
        }
        for _ in 0..MOST_LEVELS {
            self.run(Pass::DeadCode, routine, None)?;
            let has_tables = self.run(Pass::Tabulate, routine, None)?;
            if !self.run(Pass::Unroll, routine, None)? && !has_tables {
                break;
            }
            self.run(Pass::Simplify, routine, None)?;
        }
        Ok(())
    }

    /// Writes out the parameters that a specialized routine still loops over. That proves more, but is too long to compile.
    pub fn unroll_parameters(&mut self, routine: &mut Routine) -> Result<(), Stopped> {
        for _ in 0..MOST_LEVELS {
            if !unroll::parameters(routine) {
                break;
            }
            self.run(Pass::Simplify, routine, None)?;
        }
        Ok(())
    }

    /// Makes a specialized routine ready for native code. Without a layout it must not read a position.
    pub fn finish(&mut self, routine: &mut Routine, layout: Option<&Layout>) -> Result<(), Stopped> {
        use Pass::*;
        for pass in [DropNotes, Lookups, IfConversion, Simplify, DeadCode] {
            self.run(pass, routine, layout)?;
        }
        if self.run(Narrow, routine, layout)? {
            for pass in [Simplify, DeadCode] {
                self.run(pass, routine, layout)?;
            }
        }
        if layout.is_some() {
            for pass in [Hoist, Pack, DeadCode, Predicate] {
                self.run(pass, routine, layout)?;
            }
        }
        Ok(())
    }

    /// Returns `false` if the pass knows that it has changed nothing.
    pub fn run(
        &mut self,
        pass: Pass,
        routine: &mut Routine,
        layout: Option<&Layout>,
    ) -> Result<bool, Stopped> {
        let mut has_changed = true;
        match (pass, layout) {
            (Pass::Simplify, _) => drop(simplify::run(routine, self.budget)?),
            (Pass::DeadCode, _) => dead_code::run(routine),
            (Pass::Windows, _) => has_changed = narrow::run(routine, Tests::Windows, self.budget.tuning()),
            (Pass::Narrow, _) => has_changed = narrow::run(routine, Tests::All, self.budget.tuning()),
            (Pass::Tabulate, _) => has_changed = tabulate::run(routine),
            (Pass::Unroll, _) => has_changed = unroll::run(routine),
            (Pass::DropNotes, _) => dead_code::without_notes(routine),
            (Pass::Lookups, _) => lookups::run(routine, self.budget)?,
            (Pass::IfConversion, _) => if_conversion::run(routine),
            (Pass::Hoist, _) => hoist::run(routine),
            (Pass::Pack, Some(layout)) => pack::run(routine, layout),
            (Pass::Pack, None) => has_changed = false,
            (Pass::Predicate, _) => predicate::run(routine),
        }
        if has_changed && let Some(observer) = &mut self.observer {
            observer(pass, routine);
        }
        Ok(has_changed)
    }
}
