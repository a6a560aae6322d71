//! Answers the engine's questions about packed positions, by native code or by the interpreter.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_base::listener::Obstacle;
use bestplay_compiler::analyses::Clock;
use bestplay_compiler::layout::Layout;
use bestplay_compiler::objective::Objective;
use bestplay_engine::space::{Key, Lent, Properties, Space};
use bestplay_engine::stores::Packing;
use bestplay_jit::offers::{EXTRA_WORDS, Offers};
use bestplay_jit::row_order::RowOrder;
use bestplay_jit::{Code, Context};
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{Machine, RunError, RunResult};
use bestplay_language::program::Program;
use bestplay_language::source::Source;

use super::rows::RowRules;
use crate::word_space::{CompiledSpace, PatternCache, WordSpace};

/// What it costs, in steps of the interpreter, to hand it a position.
const STEPS_PER_QUESTION: i64 = 4;

/// A game whose positions are words.
pub(super) struct Packed<'a> {
    pub(super) source: &'a Source,
    pub(super) program: &'a Program,
    pub(super) instance: &'a Instance,
    pub(super) objective: Objective,
    pub(super) layout: &'a Layout,
    pub(super) code: Option<&'a Code<'a>>,
    /// `None` in the warm-up.
    pub(super) rows: Option<&'a Result<RowRules<'a>, Obstacle>>,
    /// The steps that the interpreter may still take, if they are limited.
    pub(super) fuel: Option<&'a AtomicI64>,
    pub(super) properties: Properties,
    /// See [`Plan::plain_cost`](super::plan::Plan::plain_cost).
    pub(super) plain_cost: Option<i64>,
    pub(super) clock: Option<Clock>,
    pub(super) skips_hopeless: bool,
    /// If there is one, the start and all offers are sorted by it.
    pub(super) order: Option<&'a RowOrder>,
    pub(super) start: Vec<u64>,
    pub(super) unsorted_start: Vec<u64>,
    pub(super) pattern_cache: &'a PatternCache,
    pub(super) budget: &'a Budget<'a>,
}

// There is one for each thread, and native code's must be at hand.
#[allow(clippy::large_enum_variant)]
pub(super) enum Runner<'a> {
    Native(&'a Code<'a>, Context<'a>),
    Interpreted(Box<Interpreter<'a>>),
}

pub(super) struct Interpreter<'a> {
    game: &'a Packed<'a>,
    machine: Machine<'a>,
    state: Vec<i64>,
    offers: Offers,
}

pub(super) struct Keyed<'a, K>(pub(super) &'a Packed<'a>, pub(super) PhantomData<K>);

impl<'a, K: Packing> Space for Keyed<'a, K> {
    type Keys = K;
    type Points = i64;
    type Scratch = Runner<'a>;

    fn properties(&self) -> Properties {
        self.0.properties
    }

    fn scratch(&self) -> Runner<'a> {
        self.0.runner()
    }

    fn bounded_scratch(&self, bytes: usize) -> Runner<'a> {
        let mut runner = self.scratch();
        runner.offers().most_bytes = bytes;
        runner
    }

    fn start(&self) -> K {
        let mut keys = K::new(self.0.start.len());
        keys.push(K::lend(&self.0.start));
        keys
    }

    #[inline(always)]
    fn expand(
        &self,
        key: &Key<Self>,
        runner: &mut Runner<'a>,
        mut offer: impl FnMut(u32, Option<Lent<'_, Self>>, i64),
    ) -> Result<(), Fault> {
        let end = self.list_moves(key, runner)?;
        for (number, (next, points)) in (0..).zip(self.offers(runner, end)) {
            offer(number, next, points);
        }
        Ok(())
    }

    /// One loop reads the offers of many positions, so that how many each has need not be predicted.
    #[inline(always)]
    fn expand_all(
        &self,
        keys: &K,
        mut range: Range<usize>,
        runner: &mut Runner<'a>,
        mut offer: impl FnMut(Option<Lent<'_, Self>>, i64),
    ) -> Result<(), Fault> {
        let mut outcome = Ok(());
        let mut one_by_one = false;
        while !range.is_empty() {
            let end = match self.list_some(keys, &mut range, &mut one_by_one, runner) {
                Err(Fault::Rules) => {
                    outcome = Err(Fault::Rules);
                    0
                }
                listed => listed?,
            };
            if let Some(cost) = self.0.plain_cost {
                for (words, _) in self.listed(runner, end) {
                    offer(Some(K::lend(words)), cost);
                }
            } else {
                for (next, points) in self.offers(runner, end) {
                    offer(next, points);
                }
            }
        }
        outcome
    }

    #[inline(always)]
    fn is_over(&self, key: &Key<Self>, runner: &mut Runner<'a>) -> Result<bool, Fault> {
        match runner {
            Runner::Native(code, context) => code.find_over(K::units(key), context).map(|at| at.is_some()),
            Runner::Interpreted(interpreter) => {
                K::with_words(key, |words| interpreter.ask(words, Machine::is_over))
            }
        }
    }

    fn is_any_over(&self, keys: &K, range: Range<usize>, runner: &mut Runner<'a>) -> Result<bool, Fault> {
        let Runner::Native(code, context) = runner else {
            return keys.run(range).try_fold(false, |any, key| Ok(any | self.is_over(key, runner)?));
        };
        let mut rest = keys.units_in(range);
        let mut any = false;
        while !rest.is_empty() {
            let Some(done) = code.find_over(rest, context)? else { break };
            rest = &rest[done..];
            any = true;
        }
        Ok(any)
    }

    #[inline(always)]
    fn estimate(&self, key: &Key<Self>, runner: &mut Runner<'a>) -> Result<i64, Fault> {
        match runner {
            Runner::Native(code, context) => code.estimate(K::units(key), context),
            Runner::Interpreted(interpreter) => {
                K::with_words(key, |words| interpreter.ask(words, Machine::estimate))
            }
        }
    }

    #[inline(always)]
    fn index(&self, key: &Key<Self>) -> usize {
        K::with_words(key, |words| words[0] as usize)
    }

    #[inline]
    fn stage(&self, key: &Key<Self>) -> u64 {
        let Some(Clock { variable, falls, .. }) = self.0.clock else { return 0 };
        let spot = &self.0.layout.spots[variable];
        K::with_words(key, |words| spot.code(words, 0)) ^ if falls { spot.mask() } else { 0 }
    }

    fn last_stage(&self) -> u64 {
        let Some(Clock { variable, falls, .. }) = self.0.clock else { return 0 };
        let (low, high) = self.0.instance.allowed[variable].ends();
        if falls { self.0.layout.spots[variable].mask() } else { high.abs_diff(low) }
    }
}

impl<K: Packing> CompiledSpace for Keyed<'_, K> {
    fn words(&self) -> &dyn WordSpace {
        self.0
    }
}

impl<'a, K: Packing> Keyed<'a, K> {
    /// Takes some keys from the front of `range`, writes their offers, and returns the words of those.
    ///
    /// A fault spoils the offers of all that were taken with it, so after one they are taken singly.
    #[inline(never)]
    fn list_some(
        &self,
        keys: &K,
        range: &mut Range<usize>,
        one_by_one: &mut bool,
        runner: &mut Runner<'a>,
    ) -> Result<usize, Fault> {
        if !*one_by_one && let Runner::Native(code, context) = runner {
            match code.moves(keys.units_in(range.clone()), context) {
                Ok((done, end)) => {
                    range.start += done / K::WORDS.unwrap_or(self.0.start.len());
                    runner.close_offers(end, self.0.order, self.0.budget);
                    return Ok(end);
                }
                Err(fault) => fault.check_limit()?,
            }
            *one_by_one = true;
        }
        range.start += 1;
        self.list_moves(keys.get(range.start - 1), runner)
    }

    /// Writes the offers from `key`, and returns their words.
    #[inline(always)]
    fn list_moves(&self, key: &K::Key, runner: &mut Runner<'a>) -> Result<usize, Fault> {
        let end = match runner {
            Runner::Native(code, context) => code.moves(K::units(key), context)?.1,
            Runner::Interpreted(interpreter) => K::with_words(key, |words| interpreter.moves(words))?,
        };
        runner.close_offers(end, self.0.order, self.0.budget);
        Ok(end)
    }

    /// The first `end` words of offers: each one's position unless it finishes the game, and its points.
    #[inline(always)]
    fn offers<'r>(&self, runner: &'r Runner, end: usize) -> impl Iterator<Item = (Option<K::Lent<'r>>, i64)> {
        self.listed(runner, end)
            .map(|(words, extra)| ((extra[1] == 0).then(|| K::lend(words)), extra[0].cast_signed()))
    }

    #[inline(always)]
    fn listed<'r>(&self, runner: &'r Runner, end: usize) -> impl Iterator<Item = (&'r [u64], &'r [u64])> {
        let offers = match runner {
            Runner::Native(_, context) => &context.offers.words,
            Runner::Interpreted(interpreter) => &interpreter.offers.words,
        };
        let words = K::WORDS.unwrap_or(self.0.start.len());
        offers[..end].chunks_exact(words + EXTRA_WORDS).map(move |offered| offered.split_at(words))
    }
}

impl<'a> Packed<'a> {
    pub(super) fn runner(&'a self) -> Runner<'a> {
        let Packed { program, instance, layout, budget, .. } = *self;
        match self.code {
            Some(code) => Runner::Native(code, code.context(budget)),
            None => {
                let mut machine = Machine::new(program, instance, budget);
                machine.limit = self.objective.limit;
                let offers = Offers::new(layout.words(), 0, 7);
                Runner::Interpreted(Box::new(Interpreter {
                    game: self,
                    machine,
                    state: instance.start.clone(),
                    offers,
                }))
            }
        }
    }
}

impl Runner<'_> {
    /// Sorts the rows of the offers in the first `end` words, and counts those as work.
    #[inline(always)]
    pub(super) fn close_offers(&mut self, end: usize, order: Option<&RowOrder>, budget: &Budget) {
        let offers = self.offers();
        offers.count(end, budget);
        if let Some(order) = order {
            offers.sort(end, order);
        }
    }

    #[inline(always)]
    pub(super) fn offers(&mut self) -> &mut Offers {
        match self {
            Runner::Native(_, context) => &mut context.offers,
            Runner::Interpreted(interpreter) => &mut interpreter.offers,
        }
    }
}

impl<'a> Interpreter<'a> {
    #[inline(never)]
    pub(super) fn ask<T>(
        &mut self,
        words: &[u64],
        question: impl FnOnce(&mut Machine<'a>) -> RunResult<T>,
    ) -> Result<T, Fault> {
        self.game.layout.unpack(self.game.instance, words, &mut self.state);
        self.machine.set_state(&self.state);
        let fuel = self.game.fuel.map_or(i64::MAX, |fuel| fuel.load(Relaxed));
        self.machine.fuel = fuel - STEPS_PER_QUESTION - self.state.len() as i64;
        let answer = question(&mut self.machine);
        if let Some(shared) = self.game.fuel {
            shared.fetch_sub(fuel - self.machine.fuel, Relaxed);
        }
        answer.map_err(|run_error| match run_error {
            RunError::Stopped(stopped) => Fault::Stopped(*stopped),
            _ => Fault::Rules,
        })
    }

    #[inline(never)]
    pub(super) fn moves(&mut self, words: &[u64]) -> Result<usize, Fault> {
        let Packed { instance, objective, layout, skips_hopeless, budget, .. } = *self.game;
        let scores = self.game.program.scores.len();
        let mut offers = std::mem::take(&mut self.offers);
        let mut end = 0;
        let listed = self.ask(words, |machine| {
            if skips_hopeless && machine.is_hopeless()? {
                return Ok(false);
            }
            machine.each_move(&mut |machine, _, finishes| {
                if end == offers.words.len() && !offers.grow(budget)? {
                    return Ok(true);
                }
                let (position, extra) = offers.words[end..end + offers.stride].split_at_mut(words.len());
                if !finishes {
                    layout.pack(instance, machine.state(), position);
                    machine.fuel -= instance.state_cells as i64;
                }
                let points = objective.offered(&machine.points[..scores]);
                extra.copy_from_slice(&[points.cast_unsigned(), finishes.into()]);
                end += offers.stride;
                Ok(false)
            })
        });
        self.offers = offers;
        listed.and_then(|was_cut_short| if was_cut_short { Err(Fault::NoRoom) } else { Ok(end) })
    }
}
