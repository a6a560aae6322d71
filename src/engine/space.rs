//! What the algorithms search. A `Game` is one adapter, and compiled rules are another.

use std::fmt;
use std::ops::Range;

pub(crate) use super::fault::Fault;
use super::game::{Aim, Points};
use super::stores::Keys;
use crate::base::budget::Stopped;
use crate::base::listener::Obstacle;

/// A position of a space, as it is stored.
pub(crate) type Key<S> = <<S as Space>::Keys as Keys>::Key;
/// A position of a space, as it is offered.
pub(crate) type Lent<'a, S> = <<S as Space>::Keys as Keys>::Lent<'a>;

/// What is known about a space before it is searched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Properties {
    pub(crate) aim: Aim,
    /// Some move might make the score better.
    pub(crate) may_improve: bool,
    /// A line of the rules where it might.
    pub(crate) gaining_line: Option<u32>,
    /// Every move is known to cost the same, and not nothing.
    pub(crate) equal_costs: bool,
    /// Every move is known to score 0.
    pub(crate) are_moves_free: bool,
    /// Every move costs at least this, if none may improve the score.
    pub(crate) least_cost: u64,
    pub(crate) form: Form,
    pub(crate) has_estimate: bool,
    /// What [`Space::index`] stays below; 0 if there is no index.
    pub(crate) indexes: usize,
    pub(crate) stages: Stages,
    /// Rows that are `unordered` are sorted after every move.
    pub(crate) is_sorted: bool,
}

/// Whether the methods for compiled rules can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Opaque,
    /// It can once the search has run long enough to pay for compiling.
    WarmUp,
    Words,
}

impl Properties {
    /// Without what serves only shortcuts. The rest decides whether a search may end at the first goal.
    pub(crate) fn plain(self) -> Properties {
        Properties { equal_costs: false, indexes: 0, stages: Stages::Unknown, form: Form::Opaque, ..self }
    }
}

/// How [`Space::stage`] changes with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stages {
    Unknown,
    Rising,
    RisingByOne,
}

pub(crate) trait Space: Sync {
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

    fn stage(&self, key: &Key<Self>) -> u64;

    /// No [`Space::stage`] is greater.
    fn last_stage(&self) -> u64 {
        u64::MAX
    }
}

/// Why a search has no answer. Lists of numbers are moves from the start.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Halt {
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

/// Why the method that was insisted on cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    pub(crate) method: &'static str,
    pub(crate) obstacle: Obstacle,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the method `{}` cannot be used: {}", self.method, self.obstacle)
    }
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Halt {
        Halt::Stopped(stopped)
    }
}

impl Fault {
    /// How a search ends that has met this after the moves of `route`.
    pub(crate) fn halt_after(self, route: Vec<u32>) -> Halt {
        match self {
            Fault::Stopped(stopped) => Halt::Stopped(stopped),
            Fault::Rules | Fault::NoRoom => Halt::Fault(route),
        }
    }
}
