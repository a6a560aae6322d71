//! Residual expressions: the values that are not affine in the index, as trees of operations. Equal trees are shared.
//!
//! They are also evaluated at indexes where the move is not made. So an operation that has no result gives 0.

use bestplay_base::avx2::with_avx2;
use bestplay_compiler::ir::{Operator, Table};
use bestplay_input::Cells;
use foldhash::HashMap;

use crate::rows::{FILLED_INDEXES, Value};

/// The most nodes in one expression. This also limits the depth of the recursion.
const MOST_NODES: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Binary(Operator, Value, Value),
    /// Whether a checked operator has a result.
    Fits(Operator, Value, Value),
    LookUp(u32, Value),
}

pub(super) struct Residuals<'a> {
    pub(super) tables: &'a [Table<'a>],
    /// The root of each expression, and the number of nodes in its tree.
    nodes: Vec<(Node, u32)>,
    numbers: HashMap<Node, u32>,
}

impl<'a> Residuals<'a> {
    pub(super) fn new(tables: &'a [Table<'a>]) -> Self {
        Residuals { tables, nodes: Vec::new(), numbers: HashMap::default() }
    }

    /// The expression with this root, or `None` if its tree would be too large.
    pub(super) fn add(&mut self, node: Node) -> Option<Value> {
        let size = self.size_with(node);
        if size > MOST_NODES {
            return None;
        }
        let number = *self.numbers.entry(node).or_insert(self.nodes.len() as u32);
        if number as usize == self.nodes.len() {
            self.nodes.push((node, size));
        }
        Some(Value::Residual(number))
    }

    /// The number of nodes in the tree that has this root.
    pub(super) fn size_with(&self, node: Node) -> u32 {
        1 + match node {
            Node::Binary(_, left, right) | Node::Fits(_, left, right) => self.size(left) + self.size(right),
            Node::LookUp(_, offset) => self.size(offset),
        }
    }

    /// The number of nodes in its tree, which is 0 for an affine value.
    pub(super) fn size(&self, value: Value) -> u32 {
        if let Value::Residual(number) = value { self.nodes[number as usize].1 } else { 0 }
    }

    pub(super) fn node(&self, value: Value) -> Option<Node> {
        if let Value::Residual(number) = value { Some(self.nodes[number as usize].0) } else { None }
    }

    #[inline]
    pub(super) fn at(&self, value: Value, index: i64) -> i64 {
        match value {
            Value::Affine { base, step } => base.wrapping_add(index.wrapping_mul(step.into())),
            Value::Residual(number) => self.node_at(self.nodes[number as usize].0, index),
        }
    }

    pub(super) fn node_at(&self, node: Node, index: i64) -> i64 {
        match node {
            Node::Binary(operator, left, right) => {
                operator.apply(self.at(left, index), self.at(right, index)).unwrap_or(0)
            }
            Node::Fits(operator, left, right) => {
                operator.apply(self.at(left, index), self.at(right, index)).is_some().into()
            }
            Node::LookUp(table, offset) => {
                self.tables[table as usize].get(self.at(offset, index)).unwrap_or(0)
            }
        }
    }

    /// Evaluates `value` at the indexes from `first` on, one for each cell of `out`.
    pub(super) fn fill(&self, value: Value, first: i64, out: &mut [i64]) {
        match (value, self.node(value)) {
            (Value::Affine { step, .. }, _) => {
                with_avx2!(fill_affine(out, self.at(value, first), step.into()))
            }
            (_, Some(Node::LookUp(table, offset))) => {
                self.look_up(&self.tables[table as usize], offset, first, out)
            }
            // `abs(a)` is lowered to `max(a, 0 - a)`. As a tree, that would evaluate `a` twice.
            (_, Some(Node::Binary(Operator::Max, operand, negated)))
                if self.node(negated) == Some(Node::Binary(Operator::Subtract, Value::same(0), operand)) =>
            {
                self.fill(operand, first, out);
                with_avx2!(make_absolute(out));
            }
            (_, Some(Node::Binary(operator, left, right))) => {
                self.fill(left, first, out);
                if let Some(right) = right.constant() {
                    return with_avx2!(combine(operator, out, |_| right));
                }
                let mut rights = [0; FILLED_INDEXES];
                let rights = &mut rights[..out.len()];
                self.fill(right, first, rights);
                with_avx2!(combine(operator, out, |index| rights[index]));
            }
            _ => {
                for (index, cell) in (first..).zip(out) {
                    *cell = self.at(value, index);
                }
            }
        }
    }

    fn look_up(&self, table: &Table, offset: Value, first: i64, out: &mut [i64]) {
        if let Value::Affine { step: 1, .. } = offset
            && let Ok(start) = usize::try_from(self.at(offset, first))
            && start + out.len() <= table.cells.len()
        {
            return with_avx2!(match &*table.cells {
                Cells::Bytes(cells) => widen(&cells[start..], out),
                Cells::Halves(cells) => widen(&cells[start..], out),
                Cells::Words(cells) => widen(&cells[start..], out),
            });
        }
        self.fill(offset, first, out);
        for cell in out {
            *cell = table.get(*cell).unwrap_or(0);
        }
    }
}

#[inline(always)]
fn fill_affine(out: &mut [i64], mut value: i64, step: i64) {
    for cell in out {
        *cell = value;
        value = value.wrapping_add(step);
    }
}

#[inline(always)]
fn make_absolute(out: &mut [i64]) {
    for cell in out {
        *cell = cell.wrapping_abs();
    }
}

#[inline(always)]
fn widen<T: Copy + Into<i64>>(cells: &[T], out: &mut [i64]) {
    for (wide, &cell) in out.iter_mut().zip(cells) {
        *wide = cell.into();
    }
}

/// Each common operator gets a loop of its own, which the compiler can turn into vector instructions.
#[inline(always)]
fn combine(operator: Operator, out: &mut [i64], right: impl Fn(usize) -> i64) {
    macro_rules! loops {
        ($($name:ident),*) => {
            match operator {
                $(Operator::$name => combine_by(Operator::$name, out, right),)*
                _ => combine_by(operator, out, right),
            }
        };
    }
    loops!(Add, Subtract, Multiply, Min, Max, And, Or, Equal, Unequal, Less, AtMost);
}

#[inline(always)]
fn combine_by(operator: Operator, out: &mut [i64], right: impl Fn(usize) -> i64) {
    for (index, cell) in out.iter_mut().enumerate() {
        *cell = operator.apply(*cell, right(index)).unwrap_or(0);
    }
}
