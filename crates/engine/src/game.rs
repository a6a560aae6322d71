//! What a game must say about itself.

use std::fmt::{Debug, Display};
use std::hash::Hash;

/// A one-player game: where it starts, which moves it offers, and when it is over.
///
/// A *play* is a sequence of moves from the start to a position that is over. Its *score* is the
/// sum of its moves' points.
pub trait Game: Sync {
    /// A position. Positions that are equal must offer the same moves.
    type State: Clone + Eq + Hash + Send + Sync;
    /// What a play is made of. The search never looks inside a move.
    type Move: Clone;
    /// The integer type of points and scores.
    type Points: Points;

    /// The first position.
    fn start(&self) -> Self::State;

    /// Calls `offer(move, next, points)` for each move from `state`, in the same order every time.
    ///
    /// Each call is a move of its own, even if another leads to the same position. This is never
    /// asked of a position that is over.
    fn moves(&self, state: &Self::State, offer: impl FnMut(Self::Move, Self::State, Self::Points));

    /// Whether the game ends at `state`.
    fn is_over(&self, state: &Self::State) -> bool;

    /// A hint for `minimize` with unsigned points: the score still to come from
    /// `state` is at least this. It need not be consistent from move to move.
    ///
    /// It is used if the start has one, and `None` elsewhere counts as 0. An estimate that keeps its
    /// promise changes no answer. One that is too high can, though it is an error where it is noticed.
    fn estimate(&self, state: &Self::State) -> Option<Self::Points> {
        let _ = state;
        None
    }

    /// A hint: a number below [`Game::index_limit`] that no other position has. It lets a bitmap or
    /// an array replace a hash table, which is several times faster.
    ///
    /// Two positions with one index are taken for the same, which can change the answer. Debug builds
    /// check the positions near the start.
    fn index(&self, state: &Self::State) -> Option<usize> {
        let _ = state;
        None
    }

    /// What every [`Game::index`] stays below. The index is used only if this is not 0.
    fn index_limit(&self) -> usize {
        0
    }
}

/// A game that can also be played backwards, for
/// `Search::minimize_from_both_ends`.
///
/// What it leaves out can change the answer, and is an error only where it is noticed. It may offer positions
/// that no play reaches.
pub trait Reversible: Game {
    /// Calls `offer` for every position that is over.
    fn ends(&self, offer: impl FnMut(Self::State));

    /// Calls `offer(previous, points)` for every move that leads to `state`, in any order.
    fn moves_into(&self, state: &Self::State, offer: impl FnMut(Self::State, Self::Points));

    /// A hint: no move has fewer points. Where all have the same, it saves the search its last and largest layer.
    fn least_points(&self) -> Self::Points {
        sealed::Integer::NOTHING
    }
}

/// The integer types that points can have: all the unsigned and signed primitives.
pub trait Points: sealed::Integer + Copy + Ord + Debug + Display + Send + Sync + 'static {}

pub mod sealed {
    pub trait Integer: Sized {
        const NOTHING: Self;
        const MOST: Self;
        const IS_SIGNED: bool;
        fn plus(self, other: Self) -> Option<Self>;
        /// `None` only for the upper half of `u128`.
        fn widened(self) -> Option<i128>;
        fn narrowed(wide: i128) -> Option<Self>;
        /// The distance from 0.
        fn magnitude(self) -> u128;
    }
}

macro_rules! points {
    ($($integer:ty),*) => {$(
        impl Points for $integer {}

        impl sealed::Integer for $integer {
            const NOTHING: Self = 0;
            const MOST: Self = <$integer>::MAX;
            const IS_SIGNED: bool = <$integer>::MIN != 0;

            #[inline(always)]
            fn plus(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }

            fn widened(self) -> Option<i128> {
                i128::try_from(self).ok()
            }

            fn narrowed(wide: i128) -> Option<Self> {
                Self::try_from(wide).ok()
            }

            #[inline(always)]
            fn magnitude(self) -> u128 {
                self.abs_diff(0) as u128
            }
        }
    )*};
}

points!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
