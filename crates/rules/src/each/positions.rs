//! The positions of a shared search by number, and the moves between them as costs.

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::exploration::Goals;
use bestplay_base::work::Work;
use bestplay_engine::stores::{Keys, WordSet};
use bestplay_solve::word_space::{Mover, WordSpace, each_offer};

/// Stands for every position after a move that finishes the game.
pub(super) const FINISHED: u32 = 0;
/// The cost of what no play comes to.
pub(super) const UNREACHED: i64 = i64::MAX;
/// The difference of two such sums fits a word, and so does each part of a best play.
const MOST_SUM: u64 = (1 << 62) - 1;

/// Why a shared search ends with no findings.
pub(super) enum GiveUp {
    Stopped(Stopped),
    OutOfWork,
    /// Its values can only be solved alone.
    Unfit,
}

impl From<Stopped> for GiveUp {
    fn from(stopped: Stopped) -> GiveUp {
        GiveUp::Stopped(stopped)
    }
}

pub(super) type Tried<T> = Result<T, GiveUp>;

/// A move. Less cost is better, whatever the aim of the game.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) to: u32,
    pub(super) cost: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listed {
    Moves,
    Over,
    /// The rules fail there.
    Fault,
}

/// How points become costs, and how those add up.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    aim: Aim,
    is_bottleneck: bool,
    /// Of a play with no moves.
    pub(super) nothing: i64,
    pub(super) may_gain: bool,
}

impl Costs {
    /// It turns costs back into points too.
    #[inline]
    pub(super) fn of(self, points: i64) -> i64 {
        match self.aim {
            Aim::Least => points,
            Aim::Greatest if self.is_bottleneck => !points,
            Aim::Greatest => points.saturating_neg(),
        }
    }

    #[inline]
    pub(super) fn join(self, one: i64, other: i64) -> Tried<i64> {
        if self.is_bottleneck {
            return Some(one.max(other)).filter(|&worst| worst != UNREACHED).ok_or(GiveUp::Unfit);
        }
        let is_small = |cost: i64| cost.unsigned_abs() <= MOST_SUM;
        let sum = one.wrapping_add(other);
        if is_small(one) && is_small(other) && is_small(sum) { Ok(sum) } else { Err(GiveUp::Unfit) }
    }
}

/// Numbers for positions, from 1.
struct Numbering {
    /// The number of a position is one more than its only word, and nothing is stored.
    is_by_index: bool,
    set: WordSet,
    /// By the only word of a position, or 0. It takes over from the hash table once that has `dense_from` positions.
    dense: Vec<u32>,
    indexes: usize,
    dense_from: usize,
}

impl Numbering {
    #[inline(always)]
    fn add(&mut self, words: &[u64], budget: &Budget) -> Result<u32, Stopped> {
        if self.is_by_index {
            return Ok(words[0] as u32 + 1);
        }
        match self.dense.get_mut(words[0] as usize) {
            Some(number @ 0) => {
                *number = self.set.keys.push_numbered(words, budget)? + 1;
                Ok(*number)
            }
            Some(number) => Ok(*number),
            None => self.add_by_hash(words, budget),
        }
    }

    /// `index` is room for the word of a position that is not stored.
    #[inline(always)]
    fn words<'w>(&'w self, number: u32, index: &'w mut [u64; 1]) -> &'w [u64] {
        index[0] = u64::from(number - 1);
        if self.is_by_index { index } else { self.set.get(number - 1) }
    }

    fn add_by_hash(&mut self, words: &[u64], budget: &Budget) -> Result<u32, Stopped> {
        let (place, is_new) = self.set.add(words, budget)?;
        // If the array does not fit, the table still may.
        if is_new
            && self.set.keys.len() == self.dense_from
            && let Ok(dense) = budget.filled(0, self.indexes)
        {
            self.dense = dense;
            self.set.table = Default::default();
            for (words, number) in self.set.keys.run(0..self.dense_from).zip(1..) {
                self.dense[words[0] as usize] = number;
            }
        }
        Ok(place + 1)
    }
}

pub(super) struct Positions<'a> {
    pub(super) space: &'a dyn WordSpace,
    pub(super) costs: Costs,
    pub(super) most_direct: usize,
    pub(super) budget: &'a Budget<'a>,
    mover: Box<dyn Mover + 'a>,
    numbering: Numbering,
    width: usize,
    /// Those that were last asked for.
    cells: Vec<i64>,
    /// What the budget will have spent when the search is given up.
    until: Work,
    rounds: usize,
}

impl<'a> Positions<'a> {
    /// `bottleneck` is where the score starts, if it is one. Up to `most_direct` indexes serve as numbers.
    pub(super) fn new(
        space: &'a dyn WordSpace,
        bottleneck: Option<i64>,
        most_direct: usize,
        cap: Work,
        budget: &'a Budget<'a>,
    ) -> Self {
        let properties = space.properties();
        let is_bottleneck = bottleneck.is_some();
        let may_gain = properties.may_improve && !is_bottleneck;
        let costs = Costs { aim: properties.aim, is_bottleneck, nothing: 0, may_gain };
        let indexes = properties.indexes;
        let dense_from =
            if indexes == 0 { usize::MAX } else { indexes / budget.tuning().each.indexes_per_position + 1 };
        let width = space.start_words().len();
        Positions {
            space,
            most_direct,
            costs: Costs { nothing: bottleneck.map_or(0, |points| costs.of(points)), ..costs },
            budget,
            mover: space.mover(),
            numbering: Numbering {
                is_by_index: (1..=most_direct).contains(&indexes),
                set: WordSet::new(width),
                dense: Vec::new(),
                indexes,
                dense_from,
            },
            width,
            cells: space.cells(space.start_words()),
            until: budget.spent() + cap,
            rounds: 0,
        }
    }

    /// No number so far is so high.
    pub(super) fn len(&self) -> usize {
        let Numbering { is_by_index, indexes, set, .. } = &self.numbering;
        1 + if *is_by_index { *indexes } else { set.keys.len() }
    }

    pub(super) fn add(&mut self, words: &[u64]) -> Result<u32, Stopped> {
        self.numbering.add(words, self.budget)
    }

    /// The position as the interpreter has it.
    pub(super) fn cells(&mut self, at: u32) -> &[i64] {
        self.space.unpack(self.numbering.words(at, &mut [0]), &mut self.cells);
        &self.cells
    }

    /// Counts one round of work, and now and then looks at the limits.
    #[inline]
    pub(super) fn pace(&mut self) -> Tried<()> {
        const ROUNDS: usize = 64;
        self.rounds += 1;
        if self.rounds.is_multiple_of(ROUNDS) {
            self.budget.spend(self.budget.tuning().prices.memo_position * ROUNDS as u64);
            self.budget.note(self.len(), None);
            self.budget.check()?;
            if self.budget.spent() > self.until {
                return Err(GiveUp::OutOfWork);
            }
        }
        Ok(())
    }

    /// Appends the moves from a position to `steps`, in their order.
    #[inline]
    pub(super) fn list(&mut self, from: u32, goals: Goals, steps: &mut Vec<Step>) -> Tried<Listed> {
        self.pace()?;
        if from == FINISHED {
            return Ok(Listed::Over);
        }
        let index = &mut [0];
        let words = self.numbering.words(from, index);
        let offers = match goals {
            Goals::Stop => self.mover.offers(words),
            Goals::Pass => self.mover.offers_past_goal(words).map(Some),
        };
        let offers = match offers {
            Ok(Some(offers)) => offers,
            Ok(None) => return Ok(Listed::Over),
            Err(fault) => return Ok(fault.check_limit().map(|()| Listed::Fault)?),
        };
        self.budget.grow(steps, offers.len() / (self.width + 1))?;
        for (next, points) in each_offer(offers, self.width) {
            let to = match next {
                Some(words) => self.numbering.add(words, self.budget)?,
                None => FINISHED,
            };
            steps.push(Step { to, cost: self.costs.of(points) });
        }
        Ok(Listed::Moves)
    }
}

/// Gives `items` one for each of so many positions.
#[inline]
pub(super) fn cover<T: Clone>(
    items: &mut Vec<T>,
    positions: usize,
    blank: T,
    budget: &Budget,
) -> Result<(), Stopped> {
    if items.len() < positions {
        budget.grow(items, positions - items.len())?;
        items.resize(positions, blank);
    }
    Ok(())
}
