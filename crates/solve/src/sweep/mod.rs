//! The `table` of a game with chance or two players: compiled loops that take all keys in rising order.
//!
//! The order of the digits is only a guess, from a few random plays. That costs nothing but time, since a value that cannot be
//! worked out is [unknown](bestplay_compiler::sweep), and a search then takes over.

mod order;
mod sample;

use std::rc::Rc;

use bestplay_base::budget::Stopped;
use bestplay_base::listener::Obstacle;
use bestplay_base::work::Work;
use bestplay_compiler::ir::Routine;
use bestplay_compiler::lower;
use bestplay_compiler::parts::Keying;
use bestplay_compiler::sweep::Filler;
use bestplay_language::instance::Instance;
use bestplay_language::program::{Node, Statement};
use sample::Sample;

use crate::compiled::setup::Runner;
use crate::parts::Compiled;

/// The work between two looks at the limits.
const COUNTED_WORK: u64 = 1 << 20;

/// Why `--method table` has no answer.
pub const NO_ORDER: Obstacle = Obstacle {
    line: None,
    what: "it needs an order of few enough positions in which every move advances, no error in the rules, and a value that one word settles",
};

pub struct Plan {
    keying: Rc<Keying>,
    /// The positions whose values are wanted, and the highest of their keys.
    starts: Vec<u64>,
    last: u64,
    /// The keys that the ring is likely to need.
    slots: u64,
    /// Of one key.
    price: Work,
    /// What a search gets first, in case it needs few of the keys, and what it pays for a position.
    pub trial: Work,
    pub searched_position: Work,
}

pub(crate) struct Swept<'a> {
    compiled: Compiled<'a>,
    keying: Rc<Keying>,
    filler: Rc<dyn Filler>,
    last: u64,
}

impl Plan {
    /// `starts` are keys by `keying`. `None` if the keys are too few or too many, or the game seems to have no such order.
    pub(crate) fn guess(
        runner: Runner,
        instance: &Instance,
        keying: &Keying,
        starts: &[u64],
    ) -> Option<Plan> {
        let Runner { program, options, budget } = runner;
        let tuning = budget.tuning();
        let fewest_keys = if options.choice.name().is_some() { 2 } else { tuning.sweep.fewest_keys };
        let is_in_range = |keys: &u64| (fewest_keys..=tuning.sweep.most_keys).contains(keys);
        keying.indexes().filter(is_in_range)?;
        // Where no play comes, it might not end.
        let has_while =
            program.nodes(program.game()).any(|node| matches!(node, Node::Statement(Statement::While(..))));
        if !options.native || has_while || keying.digits().len() > tuning.parts.most_compiled_cells {
            return None;
        }
        let sample = Sample::draw(runner, instance, keying, starts)?;
        let order = order::guess(keying, &sample.changes)?;
        let ordered = keying.reordered(&order);

        let mut state = instance.start.clone();
        let rekeyed = |&key: &u64| {
            keying.decode(&[key], &mut state);
            ordered.index(&state)
        };
        let starts: Vec<u64> = starts.iter().map(rekeyed).collect();
        let (first, last) = (*starts.iter().min()?, *starts.iter().max()?);
        let distance = |change: &Vec<i64>| {
            let terms = order
                .iter()
                .zip(ordered.digits())
                .map(|(&(place, _), it)| change[place] * it.sign * it.stride as i64);
            terms.sum::<i64>().unsigned_abs()
        };
        let reach = sample.changes.iter().map(distance).max().unwrap_or(0);

        let digits = keying.digits().iter().filter(|digit| digit.last > 0).count();
        let price = Work(1 + (sample.steps + sample.outcomes * digits as u64) / tuning.sweep.steps_per_unit);
        let share = if digits > tuning.sweep.most_dense_digits { 1 } else { tuning.tables.trial_share };
        Some(Plan {
            keying: Rc::new(ordered),
            starts,
            last,
            slots: (last - first + 2 * reach).max(tuning.sweep.fewest_slots),
            price,
            trial: (price * (last + 1) / share).max(tuning.sweep.least_trial),
            searched_position: price
                + tuning.prices.stored_position
                + tuning.prices.listed_word * 2 * sample.outcomes,
        })
    }

    pub fn keys(&self) -> u64 {
        self.last + 1
    }

    /// `None` unless it finds the value of each start. With `keeps_all`, all values stay at hand. A cell takes at most `words`.
    pub(crate) fn sweep<'a, F: Filler + 'static>(
        &self,
        (runner, instance): (Runner<'a>, &'a Instance),
        (keeps_all, words): (bool, usize),
        new_filler: impl Fn(&mut Routine, usize) -> F,
        is_known: impl Fn(&[i64]) -> bool,
    ) -> Result<Option<Swept<'a>>, Stopped> {
        let all = self.keys().next_power_of_two().max(2);
        let mut slots = if keeps_all { all } else { self.slots.next_power_of_two().min(all) };
        while slots * words as u64 <= runner.budget.bytes_left() / 16 {
            let (routine, filler) =
                lower::sweep(runner.program, instance, &self.keying, |ir| new_filler(ir, slots as usize));
            let Some(compiled) = Compiled::new("sweep", routine, runner)? else { break };
            let mut swept = Swept { compiled, keying: Rc::clone(&self.keying), filler, last: self.last };
            if !swept.fill(self.price, runner)? {
                break;
            }
            if self.starts.iter().all(|&key| swept.cell_of_key(key).is_some_and(&is_known)) {
                runner.budget.listener().took("sweep");
                return Ok(Some(swept));
            }
            if std::mem::replace(&mut slots, all) == all {
                break;
            }
        }
        Ok(None)
    }
}

impl Swept<'_> {
    fn fill(&mut self, price: Work, Runner { budget, .. }: Runner) -> Result<bool, Stopped> {
        let row = self.keying.digits()[0].last + 1;
        let batch = (COUNTED_WORK / price.0).max(1);
        let (mut first, mut counted) = (0, 0);
        while first <= self.last {
            let end = (first + 1).next_multiple_of(row).min(first + batch).min(self.last + 1);
            if !self.compiled.run_on(&self.keying, first..end)? {
                return Ok(false);
            }
            first = end;
            if end - counted >= batch || end > self.last {
                budget.note_total(end as usize);
                budget.spend(price * (end - std::mem::replace(&mut counted, end)));
                budget.check()?;
            }
        }
        Ok(true)
    }

    #[inline]
    fn cell_of_key(&self, key: u64) -> Option<&[i64]> {
        self.filler.ring().cell(self.compiled.context.memory(), key, self.last)
    }

    /// That of a position, if it is at hand.
    #[inline]
    pub(crate) fn cell(&self, state: &[i64]) -> Option<&[i64]> {
        self.cell_of_key(self.keying.index(state))
    }
}
