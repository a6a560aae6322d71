//! The positions of a shared search, grouped so that the goals of one value can be looked up.
//!
//! With `goal i == n and load == target`, a position is a *candidate* if `i == n`, and its *key* is `load`. The candidates
//! with one key form a group, in the order of their costs. A comparison such as `paid >= target` gives each candidate a
//! *rank*, here `paid`, which must reach a threshold.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::stores::WordSet;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{Machine, RunError, RunResult};
use bestplay_language::operators::Binary;
use bestplay_language::program::{GoalTerms, Program};

use super::positions::cover;

/// In place of the next member: there is none, or the position is no candidate.
const LAST: u32 = u32::MAX;
const NO_CANDIDATE: u32 = 0;

pub(super) struct GoalIndex<'a> {
    program: &'a Program,
    pub(super) terms: &'a GoalTerms,
    /// For the terms that read the position.
    machine: Machine<'a>,
    /// Memory for the machines of the values.
    locals: Vec<i64>,
    /// The key that was last worked out. It has at least one word.
    key: Vec<u64>,
    /// A key of one word below this is the number of its group. The groups of the other keys follow, by `keys`.
    direct: usize,
    keys: WordSet,
    /// By group: its first and its last member.
    ends: Vec<[u32; 2]>,
    /// By group, if there is a comparison: the members whose rank is above that of all before them.
    records: Vec<Vec<u32>>,
    /// By position.
    next: Vec<u32>,
    ranks: Vec<i64>,
    budget: &'a Budget<'a>,
}

/// What the goal asks for with one value.
#[derive(Clone, Copy)]
pub(super) struct Sought {
    group: u32,
    threshold: i128,
    /// The first word of the key.
    pub(super) key: i64,
}

/// `None` if the rules fail.
pub(super) fn unless_faulty<T>(result: RunResult<T>) -> Result<Option<T>, Stopped> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(RunError::Problem(_)) => Ok(None),
        Err(RunError::Stopped(stopped)) => Err(*stopped),
    }
}

/// Greater is nearer to passing the comparison.
fn rank(operator: Binary, value: i64) -> i64 {
    if matches!(operator, Binary::Less | Binary::AtMost) { !value } else { value }
}

impl<'a> GoalIndex<'a> {
    /// `instance` is that of any value.
    pub(super) fn new(
        program: &'a Program,
        terms: &'a GoalTerms,
        instance: &'a Instance,
        most_direct: usize,
        budget: &'a Budget<'a>,
    ) -> Self {
        let width = terms.keys.len().max(1);
        let direct = if terms.keys.len() == 1 { most_direct } else { 0 };
        GoalIndex {
            program,
            terms,
            machine: Machine::new(program, instance, budget),
            locals: Vec::new(),
            key: vec![0; width],
            direct,
            keys: WordSet::new(width),
            ends: Vec::new(),
            records: Vec::new(),
            next: Vec::new(),
            ranks: Vec::new(),
            budget,
        }
    }

    /// Takes in a position that costs no less than those before it. Returns whether the goal is sure not to fail there.
    pub(super) fn add(&mut self, at: u32, cells: &[i64]) -> Result<bool, Stopped> {
        cover(&mut self.next, at as usize + 1, NO_CANDIDATE, self.budget)?;
        self.machine.set_state(cells);
        let rank = match unless_faulty(self.rank_if_candidate())? {
            Some(Some(rank)) => rank,
            other => return Ok(other.is_some()),
        };
        let group = self.group()? as usize;
        self.next[at as usize] = LAST;
        match &mut self.ends[group] {
            ends @ [LAST, _] => *ends = [at, at],
            [_, last] => self.next[std::mem::replace(last, at) as usize] = at,
        }
        if self.terms.comparison.is_some() {
            cover(&mut self.ranks, at as usize + 1, 0, self.budget)?;
            self.ranks[at as usize] = rank;
            let records = &mut self.records[group];
            if records.last().is_none_or(|&record| rank > self.ranks[record as usize]) {
                self.budget.push(records, at)?;
            }
        }
        Ok(true)
    }

    /// Whether [`GoalIndex::add`] would do more with a position than pass over it.
    pub(super) fn heeds(&mut self, cells: &[i64]) -> Result<bool, Stopped> {
        self.machine.set_state(cells);
        Ok(unless_faulty(self.rank_if_candidate())? != Some(None))
    }

    /// It works out all that the goal would with any value, and the key among that.
    fn rank_if_candidate(&mut self) -> RunResult<Option<i64>> {
        let terms = self.terms;
        for guard in &terms.guards {
            if !self.machine.holds(guard)? {
                return Ok(None);
            }
        }
        self.work_out_key()?;
        let rank = match &terms.comparison {
            Some((operator, sides)) => rank(*operator, self.machine.value(&sides.of_position)?),
            None => 0,
        };
        for test in &terms.tests {
            if !self.machine.holds(test)? {
                return Ok(None);
            }
        }
        Ok(Some(rank))
    }

    fn work_out_key(&mut self) -> RunResult<()> {
        for (word, sides) in self.key.iter_mut().zip(&self.terms.keys) {
            *word = self.machine.value(&sides.of_position)?.cast_unsigned();
        }
        Ok(())
    }

    /// That of any position, candidate or not. `None` if the rules fail.
    pub(super) fn key_of(&mut self, cells: &[i64]) -> Result<Option<&[u64]>, Stopped> {
        self.machine.set_state(cells);
        Ok(unless_faulty(self.work_out_key())?.map(|()| &self.key[..]))
    }

    /// The group of the key that was last worked out.
    fn group(&mut self) -> Result<u32, Stopped> {
        let group = match self.key[0] {
            key if key < self.direct as u64 => key as usize,
            _ => self.direct + self.keys.add(&self.key, self.budget)?.0 as usize,
        };
        cover(&mut self.ends, group + 1, [LAST; 2], self.budget)?;
        if self.terms.comparison.is_some() {
            cover(&mut self.records, group + 1, Vec::new(), self.budget)?;
        }
        self.budget.number(group)
    }

    /// For the value that `instance` has. `None` if the goal may fail with it.
    pub(super) fn sought(&mut self, instance: &Instance) -> Result<Option<Sought>, Stopped> {
        let locals = std::mem::take(&mut self.locals);
        let mut machine = Machine::for_constants(self.program, &instance.values, self.budget, locals);
        let mut work_out = || {
            for (word, sides) in self.key.iter_mut().zip(&self.terms.keys) {
                *word = machine.value(&sides.of_value)?.cast_unsigned();
            }
            let Some((operator, sides)) = &self.terms.comparison else { return Ok(0) };
            let is_strict = matches!(operator, Binary::Less | Binary::Greater);
            Ok(i128::from(rank(*operator, machine.value(&sides.of_value)?)) + i128::from(is_strict))
        };
        let threshold = unless_faulty(work_out())?;
        self.locals = machine.locals;
        let Some(threshold) = threshold else { return Ok(None) };
        Ok(Some(Sought { group: self.group()?, threshold, key: self.key[0].cast_signed() }))
    }

    /// The member after `before`, or else the first that reaches the threshold.
    pub(super) fn member(&self, sought: Sought, before: Option<u32>) -> Option<u32> {
        let member = match (before, self.records.get(sought.group as usize)) {
            (Some(before), _) => self.next[before as usize],
            (None, Some(records)) => {
                *records.get(records.partition_point(|&at| !self.reaches(at, sought)))?
            }
            (None, None) => self.ends[sought.group as usize][0],
        };
        (member != LAST).then_some(member)
    }

    pub(super) fn reaches(&self, member: u32, sought: Sought) -> bool {
        self.ranks.get(member as usize).is_none_or(|&rank| i128::from(rank) >= sought.threshold)
    }

    pub(super) fn has_one_member(&self, sought: Sought) -> bool {
        let [first, last] = self.ends[sought.group as usize];
        first == last
    }

    pub(super) fn is_candidate(&self, at: u32) -> bool {
        self.next.get(at as usize).is_some_and(|&next| next != NO_CANDIDATE)
    }
}
