//! What the algorithms search. A `Game` is one adapter, and compiled rules are another.

use std::ops::Range;

use super::game::Points;
use super::stores::Keys;
use bestplay_base::aim::Aim;
use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;
use bestplay_base::leads::Leads;
use bestplay_base::listener::Refusal;
use bestplay_base::stages::Stages;

/// A position of a space, as it is stored.
pub type Key<S> = <<S as Space>::Keys as Keys>::Key;
/// A position of a space, as it is offered.
pub type Lent<'a, S> = <<S as Space>::Keys as Keys>::Lent<'a>;

/// What is known about a space before it is searched.
#[derive(Clone, Copy, Debug)]
pub struct Properties {
    pub aim: Aim,
    /// Some move might make the score better.
    pub may_improve: bool,
    /// A line of the rules where it might.
    pub gaining_line: Option<u32>,
    /// Every move is known to cost the same, and not nothing.
    pub equal_costs: bool,
    /// Every move is known to score 0.
    pub are_moves_free: bool,
    /// Every move costs at least this, if none may improve the score.
    pub least_cost: u64,
    pub form: Form,
    /// Of a score that is minimised, and of one that is maximised.
    pub has_estimate: bool,
    pub has_upper_bound: bool,
    /// What [`Space::index`] stays below; 0 if there is no index.
    pub indexes: usize,
    pub stages: Stages,
    /// Rows that are `unordered` are sorted after every move.
    pub is_sorted: bool,
    pub leads: Leads,
}

/// Whether the methods for compiled rules can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Opaque,
    /// It can once the search has run long enough to pay for compiling.
    WarmUp,
    Words,
}

impl Properties {
    /// Without what serves only shortcuts. The rest decides whether a search may end at the first goal.
    pub fn plain(self) -> Properties {
        Properties { equal_costs: false, indexes: 0, stages: Stages::Unknown, form: Form::Opaque, ..self }
    }
}

pub trait Space: Sync {
    type Keys: Keys;
    type Points: Points;
    /// Working memory for one thread.
    type Scratch: Send;

    fn properties(&self) -> Properties;

    fn scratch(&self) -> Self::Scratch;

    /// Working memory that holds about `bytes` of moves. A position with more gives [`Fault::NoRoom`].
    fn bounded_scratch(&self, bytes: usize) -> Self::Scratch {
        let _ = bytes;
        self.scratch()
    }

    /// A store that holds the first position and no other.
    fn start(&self) -> Self::Keys;

    /// Calls `offer(number, next, points)` for each move, with rising numbers. A move with no next
    /// position ends the game.
    fn expand(
        &self,
        key: &Key<Self>,
        scratch: &mut Self::Scratch,
        offer: impl FnMut(u32, Option<Lent<'_, Self>>, Self::Points),
    ) -> Result<(), Fault>;

    /// [`Space::expand`] unless `key` is over, which it returns.
    #[inline(always)]
    fn expand_unless_over(
        &self,
        key: &Key<Self>,
        scratch: &mut Self::Scratch,
        offer: impl FnMut(u32, Option<Lent<'_, Self>>, Self::Points),
    ) -> Result<bool, Fault> {
        if self.is_over(key, scratch)? {
            return Ok(true);
        }
        self.expand(key, scratch, offer)?;
        Ok(false)
    }

    /// [`Space::expand`] for each of `keys[range]`, in order. It goes on after [`Fault::Rules`].
    #[inline(always)]
    fn expand_all(
        &self,
        keys: &Self::Keys,
        range: Range<usize>,
        scratch: &mut Self::Scratch,
        mut offer: impl FnMut(Option<Lent<'_, Self>>, Self::Points),
    ) -> Result<(), Fault> {
        let mut outcome = Ok(());
        for key in keys.run(range) {
            let expanded = self.expand(
                key,
                scratch,
                #[inline(always)]
                |_, next, points| offer(next, points),
            );
            match expanded {
                Err(Fault::Rules) => outcome = expanded,
                _ => expanded?,
            }
        }
        outcome
    }

    fn is_over(&self, key: &Key<Self>, scratch: &mut Self::Scratch) -> Result<bool, Fault>;

    /// Whether any of `keys[range]` is over. A fault at any of them counts for more.
    #[inline(always)]
    fn is_any_over(
        &self,
        keys: &Self::Keys,
        range: Range<usize>,
        scratch: &mut Self::Scratch,
    ) -> Result<bool, Fault> {
        keys.run(range).try_fold(false, |any, key| Ok(any | self.is_over(key, scratch)?))
    }

    fn estimate(&self, key: &Key<Self>, scratch: &mut Self::Scratch) -> Result<Self::Points, Fault>;

    fn index(&self, key: &Key<Self>) -> usize;

    /// Only a space whose [`Properties::stages`] are known needs to tell them apart.
    fn stage(&self, _key: &Key<Self>) -> u64 {
        0
    }

    /// No [`Space::stage`] is greater.
    fn last_stage(&self) -> u64 {
        u64::MAX
    }
}

/// Why a search has no answer. Lists of numbers are moves from the start.
#[derive(Debug, PartialEq, Eq)]
pub enum Halt {
    Stopped(Stopped),
    Overflow,
    /// `cycle` comes back to where `lead_in` ends, and improves the score. The game can be ended from it.
    Cycle {
        lead_in: Vec<u32>,
        cycle: Vec<u32>,
    },
    Fault(Vec<u32>),
    /// The estimate after these moves is more than the score of a way on from there.
    HighEstimate(Vec<u32>),
    /// Two positions that are promised to be alike are not. They are given as the interpreter has them.
    Asymmetry(Box<[Vec<i64>; 2]>),
    /// An index that a `Game` gave is out of its range.
    BadIndex,
    /// Something that bestplay has proved does not hold. The text says what.
    Defect(&'static str),
    Refused(Box<Refusal>),
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Halt {
        Halt::Stopped(stopped)
    }
}

impl Halt {
    /// How a search ends that has met `fault` after the moves of `route`.
    pub fn after(fault: Fault, route: Vec<u32>) -> Halt {
        match fault {
            Fault::Stopped(stopped) => Halt::Stopped(stopped),
            Fault::Rules | Fault::NoRoom => Halt::Fault(route),
        }
    }
}
