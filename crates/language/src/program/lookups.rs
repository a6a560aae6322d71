//! How a loop can find the few rounds that do something, without trying each.

use super::{Expression, Id};
use crate::source::Span;

/// A proof that a round of a loop does nothing, and meets no error, unless one of `columns` equals `key` in it.
///
/// A *column* is an expression of the counter and constants alone, such as `a[e]`. In
/// `move go(e: 1..m) { require load + w[e] <= 9; require a[e] == at or b[e] == at }`, the columns `a[e]` and `b[e]` meet
/// the key `at`. The rounds that are passed over would work out `load + w[e]`, so `w[e]` is *measured*: its least and its
/// greatest value are found once. The *probes* add each of those to `load`.
///
/// With several keys, as in `a[e] == x and b[e] == y`, a round does nothing unless each key equals its column within one of
/// `columns`. Such a *joint* lookup groups the rounds by a hash of those values, so it may find a few more.
///
/// All but the columns is worked out before the loop. The rounds that are found then run as they are written.
#[derive(Debug)]
pub struct Lookup {
    pub counter: Id,
    /// The ends of its range, which are constants.
    pub ends: [Expression; 2],
    /// Each has a column for every key.
    pub columns: Vec<Vec<Expression>>,
    /// The key, or the hash of several.
    pub key: Expression,
    /// Other columns, which must fail in no round. A [`Measure`] gives their bounds.
    pub measured: Vec<Expression>,
    /// If one of these fails, or the key does, all rounds must be tried.
    pub probes: Vec<Expression>,
    /// So too if one of these holds, as `done == 0` in `done == 0 or a[e] == at`.
    pub exceptions: Vec<Expression>,
    /// Without this there is no exception, and a probe can fail only where the first round would.
    pub may_try_all: bool,
    pub is_parameter: bool,
    /// The proof needs only what stands after `where`.
    pub is_by_filter: bool,
    /// A comparison of the column with the key, which the rounds that are found need not repeat.
    pub settled: Option<Span>,
    /// In a `min` or a `max`: the value that all rounds give which are passed over.
    pub rest: Option<Expression>,
}

impl Lookup {
    pub fn is_joint(&self) -> bool {
        self.columns.iter().any(|columns| columns.len() > 1)
    }
}

/// The least or the greatest value of a column that a lookup has measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    pub lookup: usize,
    pub column: usize,
    pub is_greatest: bool,
}
