//! One operation, on operands of any kind: numbers, their bounds, or values along a row.

use bestplay_compiler::ir::{Bounds, Operator, Table};

/// It is also evaluated where its move is not made. So an operation that has no result gives 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node<T> {
    Binary(Operator, T, T),
    /// Whether the operator has a result.
    Fits(Operator, T, T),
    LookUp(u32, T),
    /// The second if the first is not 0, and else the third.
    Select(T, T, T),
}

impl<T: Copy> Node<T> {
    #[inline(always)]
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Node<U> {
        match self {
            Node::Binary(operator, left, right) => Node::Binary(operator, change(left), change(right)),
            Node::Fits(operator, left, right) => Node::Fits(operator, change(left), change(right)),
            Node::LookUp(table, offset) => Node::LookUp(table, change(offset)),
            Node::Select(test, then, otherwise) => {
                Node::Select(change(test), change(then), change(otherwise))
            }
        }
    }

    #[inline(always)]
    pub fn operands(self) -> impl Iterator<Item = T> {
        let (operands, count) = match self {
            Node::Binary(_, left, right) | Node::Fits(_, left, right) => ([left, right, right], 2),
            Node::LookUp(_, offset) => ([offset; 3], 1),
            Node::Select(test, then, otherwise) => ([test, then, otherwise], 3),
        };
        operands.into_iter().take(count)
    }
}

impl Node<i64> {
    #[inline(always)]
    pub fn result(self, tables: &[Table]) -> i64 {
        match self {
            Node::Binary(operator, left, right) => operator.apply(left, right).unwrap_or(0),
            Node::Fits(operator, left, right) => operator.apply(left, right).is_some().into(),
            Node::LookUp(table, offset) => tables[table as usize].get(offset).unwrap_or(0),
            Node::Select(0, _, otherwise) => otherwise,
            Node::Select(_, then, _) => then,
        }
    }
}

impl Node<Bounds> {
    /// Of [`Node::result`].
    pub fn bounds(self, tables: &[Table]) -> Bounds {
        let (bounds, has_result) = match self {
            Node::Binary(operator, left, right) => {
                (Bounds::of_result(operator, left, right), always_fits(operator, left, right))
            }
            Node::Fits(operator, left, right) => (Bounds::of(1), always_fits(operator, left, right)),
            Node::LookUp(table, offset) => {
                let table = &tables[table as usize];
                (table.bounds(), offset.is_below(table.cells.len()))
            }
            Node::Select(_, then, otherwise) => (then.join(otherwise), true),
        };
        if has_result { bounds } else { bounds.join(Bounds::of(0)) }
    }
}

fn always_fits(operator: Operator, left: Bounds, right: Bounds) -> bool {
    if operator.divides() { right.low > 0 } else { !operator.is_checked() || is_exact(operator, left, right) }
}

/// Whether no result passes 64 bits.
pub fn is_exact(operator: Operator, left: Bounds, right: Bounds) -> bool {
    let (low, high) = Bounds::of_exact_result(operator, left, right);
    Bounds::fitted(low, high).1
}
