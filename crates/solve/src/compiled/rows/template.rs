//! The result of a listing: the moves of every row that passes the guards of its trace.

use std::ops::Range;

use bestplay_compiler::ir::{Bounds, Operator};

use super::symbols::{Expressions, Symbol};
use super::trace::{Number, Terms, Trace};
use crate::rows::node::Node;
use crate::rows::{Residuals, RowKey, RowMove, Target, Transition, Value};

/// A move looks at so many of the latest for one to join.
const MOST_JOINED: usize = 48;

#[derive(Clone, Default)]
pub(super) struct Template {
    moves: Vec<SymbolicMove>,
    /// The cells of a target that differ from row to row: the code of each, and its lowest bit in the key.
    pub(super) codes: Vec<(Number, u32)>,
    pub(super) expressions: Expressions,
}

/// A [`RowMove`], once the terms are known.
#[derive(Clone)]
pub(super) struct SymbolicMove {
    pub(super) indexes: [Number; 2],
    pub(super) mask: Symbol,
    pub(super) points: Symbol,
    pub(super) next: Symbol,
    /// The key of a row still lacks `codes`.
    pub(super) target: Target,
    pub(super) codes: Range<usize>,
    pub(super) bounds: Bounds,
    pub(super) origin: usize,
    /// No index makes two moves of one fork.
    pub(super) fork: Option<u32>,
}

impl Template {
    pub(super) fn clear(&mut self) {
        self.moves.clear();
        self.codes.clear();
        self.expressions.clear();
    }

    pub(super) fn add(&mut self, new: SymbolicMove, trace: &mut Trace) {
        if self.join(&new, trace).is_none() {
            self.moves.push(new);
        }
    }

    /// Paths that part at a test of the input and end in the same position are one move, so a table follows it once.
    /// After `if g[x] == 1 { coins += 1 }`, its points are `if g[x] == 1 { 1 } else { 0 }`.
    fn join(&mut self, new: &SymbolicMove, trace: &mut Trace) -> Option<()> {
        // The bounds of an expression would be looser than those of points that rise along the row.
        let may_join = |it: &SymbolicMove| {
            it.fork.is_some()
                && it.mask.constant().is_none()
                && !matches!(it.points, Symbol::Affine { step, .. } if step != 0)
        };
        if !may_join(new) {
            return None;
        }
        let way =
            |it: &SymbolicMove| (it.fork, it.indexes, it.next, it.target, &self.codes[it.codes.clone()]);
        let mut latest = self.moves.iter_mut().rev().take(MOST_JOINED);
        let known = latest.find(|known| may_join(known) && way(known) == way(new))?;
        let mask = self.expressions.add(Node::Binary(Operator::Or, known.mask, new.mask), trace)?;
        if known.points != new.points {
            known.points = self.expressions.add(Node::Select(known.mask, known.points, new.points), trace)?;
        }
        known.mask = mask;
        known.bounds = known.bounds.join(new.bounds);
        Some(())
    }

    /// Appends the moves of the row that has these `terms`.
    #[inline]
    pub(super) fn write(&mut self, terms: &Terms, residuals: &mut Residuals, moves: &mut Vec<RowMove>) {
        for symbolic in &self.moves {
            let [first, last] = symbolic.indexes.map(|index| terms.value(index));
            let mask = self.expressions.value(symbolic.mask, terms, residuals);
            let next = self.expressions.value(symbolic.next, terms, residuals);
            let mut points = self.expressions.value(symbolic.points, terms, residuals);
            if first == last {
                points = Value::same(residuals.at(points, first));
            }
            let bounds = match points {
                Value::Affine { .. } => {
                    Bounds::of(residuals.at(points, first)).join(Bounds::of(residuals.at(points, last)))
                }
                Value::Residual { .. } => {
                    symbolic.bounds.meet(residuals.outline(points).bounds).unwrap_or(symbolic.bounds)
                }
            };
            let mut target = symbolic.target;
            if let Target::Row(key) = &mut target {
                for &(code, shift) in &self.codes[symbolic.codes.clone()] {
                    *key |= RowKey::from(terms.value(code).cast_unsigned()) << shift;
                }
            }
            let transition = Transition { first, last, mask, points, next };
            moves.push(RowMove {
                transition,
                target,
                bounds: (bounds.low, bounds.high),
                origin: symbolic.origin,
            });
        }
    }
}
