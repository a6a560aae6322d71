//! What can be worked out from compiled rules for the methods that solve deep puzzles.

use bestplay_base::budget::Stopped;
use bestplay_base::listener::Obstacle;

use super::permutation::PermutationTask;

pub const MAY_FAIL: &str = "the rules may fail at many positions, which it would skip";
pub const TOO_MANY_CASES: &str = "the moves or the goal have too many cases";

pub struct GroundedTask {
    pub backward: Result<Box<dyn Regression>, Obstacle>,
    pub permutation: Result<PermutationTask, Obstacle>,
    /// Where only the costs prevent `permutation`: that of the game without them, which has a play if this one has.
    pub free_permutation: Option<PermutationTask>,
    /// The positions where the game ends, or a sample of them, as [`Regression`] lists them.
    pub some_ends: Vec<u64>,
    /// It could not be ruled out that the rules fail at some position.
    pub may_fail: bool,
    /// The fuel ran out after `backward`, so more may yet give `permutation`.
    pub is_partial: bool,
    /// Every move uses something up, so the positions thin out toward the end anyway.
    pub is_one_way: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Ungrounded {
    /// It may succeed with more.
    OutOfFuel,
    Impossible(Obstacle),
    Stopped(Stopped),
}

impl From<Stopped> for Ungrounded {
    fn from(stopped: Stopped) -> Ungrounded {
        Ungrounded::Stopped(stopped)
    }
}

/// The game backwards. Each entry of a list is the words of a position, and then a cost.
///
/// An entry is true if some play reaches its position, and none of those is left out.
pub trait Regression: Send + Sync {
    /// The positions that are over, those with a move that finishes, and some where the rules fail.
    fn ends(&self) -> &[u64];

    fn errors(&self) -> ErrorEnds;

    /// Replaces `list` by the positions with a move to `position`.
    fn moves_into(&self, position: &[u64], list: &mut Vec<u64>);
}

/// How far the ends cover the positions where the rules fail.
#[derive(Clone, Copy)]
pub struct ErrorEnds {
    pub are_among_ends: bool,
    /// Those that were too many to list could change only a best score of at least this. `u64::MAX` if there are none.
    pub unlisted_from: u64,
}

/// An estimate that is a sum, each of whose terms reads one or two cells.
pub struct EstimateTerms {
    pub constant: i64,
    pub terms: Vec<EstimateTerm>,
}

pub struct EstimateTerm {
    /// Where its cells lie in the words of a position. One cell stands twice.
    pub lowest_bits: [u32; 2],
    /// For the codes `a` and `b` of those cells, the value is at `a * strides[0] + b * strides[1]`.
    pub strides: [usize; 2],
    pub values: Vec<i64>,
}
