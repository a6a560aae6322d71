//! One case of a rules file, and its positions as the interpreter has them.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, OnceLock};

use bestplay_base::budget::Budget;
use bestplay_base::plays::Stacks;
use bestplay_input::{Value, Values};
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::Machine;
use bestplay_puzzle::portable::Portable;
use bestplay_puzzle::{
    Adviser, Branch, Case, Choice, Each, Failure, Format, Position, Reach, Variable, Worth,
};
use bestplay_solve::compiled::{CompiledGame, RunOptions};
use bestplay_text::Diagnostic;

use super::outline::Outline;

/// A position begins with a word whose lowest bit says whether a move has finished the game, and whose others number the
/// stack of parts that wait. A word for the value of the bottleneck follows, and then its cells.
#[derive(Clone)]
pub struct RulesCase {
    pub rules: Arc<CheckedRules>,
    pub instance: Arc<Instance>,
    pub game: Arc<CompiledGame>,
    pub run_options: RunOptions,
    pub(super) format: Format,
    /// Where the first score starts, if it is a bottleneck.
    pub(super) bottleneck: Option<i64>,
    /// For the plays from any position, and for those from the start, once each has been needed.
    pub(super) outlines: Arc<[OnceLock<Option<Outline>>; 2]>,
    pub(super) stacks: Arc<Mutex<Stacks<Arc<[i64]>>>>,
    /// Counts from 1.
    pub number: usize,
    pub(super) title: Option<String>,
    /// The games of all values of `for each`, if this is the first of them.
    pub(super) each: Option<Arc<dyn Each>>,
}

pub(super) fn position(state: &[i64], is_finished: bool, level: i64) -> Position {
    let words = [is_finished.into(), level].into_iter().chain(state.iter().copied());
    Position(words.map(i64::cast_unsigned).collect())
}

/// The value of the bottleneck.
pub(super) fn level(position: &Position) -> i64 {
    position.0[1].cast_signed()
}

pub(super) fn cells(position: &Position) -> impl Iterator<Item = i64> {
    position.0[2..].iter().map(|word| word.cast_signed())
}

pub(super) fn is_finished(position: &Position) -> bool {
    position.0[0] & 1 != 0
}

pub(super) fn waiting(position: &Position) -> u32 {
    (position.0[0] >> 1) as u32
}

pub(super) fn with_waiting(mut position: Position, stack: u32) -> Position {
    position.0[0] |= u64::from(stack) << 1;
    position
}

pub(super) fn state(position: &Position) -> Vec<i64> {
    cells(position).collect()
}

impl RulesCase {
    pub fn machine<'a>(&'a self, at: &Position, budget: &'a Budget<'a>) -> Machine<'a> {
        let mut machine = Machine::new(&self.rules.program, &self.instance, budget);
        machine.prefers_second_labels = self.run_options.second_labels;
        machine.set_state(&state(at));
        machine
    }
}

impl Case for RulesCase {
    fn format(&self) -> Format {
        self.format.clone()
    }

    fn each(&self) -> Option<&dyn Each> {
        self.each.as_deref()
    }

    fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    fn hash_input(&self, mut hasher: &mut dyn Hasher) {
        self.instance.values.hash(&mut hasher);
    }

    fn variables(&self, at: &Position) -> Vec<Variable> {
        self.variables_at(at)
    }

    fn position_of(&self, named: &[(String, Value)]) -> Result<Position, Diagnostic> {
        self.position_with(named)
    }

    fn openings(&self, budget: &Budget) -> Result<Vec<Branch>, Failure> {
        self.branches_of_start(budget)
    }

    fn choices(&self, at: &Position, budget: &Budget) -> Result<Vec<Choice>, Failure> {
        self.choices_at(at, budget)
    }

    fn own_adviser<'a>(
        &'a self,
        reach: Reach,
        budget: &'a Budget<'a>,
    ) -> Result<Option<Box<dyn Adviser + 'a>>, Failure> {
        self.adviser(reach, budget)
    }

    fn worths(&self, of: &[&Position], budget: &Budget) -> Result<Option<Vec<Worth>>, Failure> {
        self.worths_of(of, budget)
    }

    fn ranges(&self) -> Option<Vec<RangeInclusive<i64>>> {
        self.ranges_of_variables()
    }

    fn portable(&self, budget: &Budget) -> Result<Option<Portable>, Failure> {
        self.as_portable(budget)
    }

    fn as_input(&self, at: &Position, budget: &Budget) -> Result<Option<Values>, Failure> {
        self.input_with(at, budget)
    }
}
