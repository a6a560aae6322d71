//! Residual expressions: the values that are not affine in the index, as trees of operations. Equal trees are shared.

use bestplay_base::avx2::with_avx2;
use bestplay_compiler::ir::{Bounds, Operator, Table};
use bestplay_input::Cells;
use foldhash::HashMap;

use super::node::Node;
use super::value::Value;

/// A whole number of some width. A vector holds more of the narrow ones.
pub trait Lane: Copy + Default + Ord + Into<i64> {
    const BOUNDS: Bounds;

    /// Keeps the low bits.
    fn of(number: i64) -> Self;
}

macro_rules! lanes {
    ($($integer:ty),*) => {$(
        impl Lane for $integer {
            const BOUNDS: Bounds = Bounds { low: <$integer>::MIN as i64, high: <$integer>::MAX as i64 };

            #[inline(always)]
            fn of(number: i64) -> Self {
                number as $integer
            }
        }
    )*};
}

lanes!(i16, i32, i64);

pub struct Residuals<'a> {
    tables: &'a [Table<'a>],
    roots: Vec<(Node<Value>, Outline)>,
    numbers: HashMap<Node<Value>, u32>,
}

/// What is known of a value at all indexes.
#[derive(Clone, Copy)]
pub struct Outline {
    pub bounds: Bounds,
    /// Those of all that is worked out on the way, but for the offsets of lookups.
    inner_bounds: Bounds,
    /// The operations in its tree.
    pub nodes: u32,
    /// One of them is done index by index, such as a division, or a lookup down a column.
    pub has_scalar_node: bool,
}

impl Outline {
    /// Whether [`Residuals::fill`] can work in these lanes.
    pub fn fits<L: Lane>(self) -> bool {
        L::BOUNDS.covers(self.inner_bounds)
    }
}

impl<'a> Residuals<'a> {
    pub fn new(tables: &'a [Table<'a>]) -> Self {
        Residuals { tables, roots: Vec::new(), numbers: HashMap::default() }
    }

    /// The number of the expression with this root. Evaluating it recurses as deep as its tree is.
    pub fn add(&mut self, root: Node<Value>) -> u32 {
        let number = *self.numbers.entry(root).or_insert(self.roots.len() as u32);
        if number as usize == self.roots.len() {
            let operands = root.map(|operand| self.outline(operand));
            let bounds = operands.map(|operand| operand.bounds).bounds(self.tables);
            let has_scalar_node = match root {
                Node::LookUp(_, offset) => !matches!(offset, Value::Affine { step: 1, .. }),
                Node::Binary(operator, ..) => operator.divides() || operator.is_call(),
                Node::Fits(..) => true,
                Node::Select(..) => false,
            };
            let mut outline = Outline { bounds, inner_bounds: bounds, nodes: 1, has_scalar_node };
            for operand in operands.operands() {
                outline.nodes += operand.nodes;
                outline.has_scalar_node |= operand.has_scalar_node;
                if !matches!(root, Node::LookUp(..)) {
                    outline.inner_bounds = outline.inner_bounds.join(operand.inner_bounds);
                }
            }
            self.roots.push((root, outline));
        }
        number
    }

    #[inline]
    pub fn outline(&self, value: Value) -> Outline {
        if let Value::Residual { number, .. } = value {
            return self.roots[number as usize].1;
        }
        let bounds = value.constant().map_or(Bounds::ANY, Bounds::of);
        Outline { bounds, inner_bounds: bounds, nodes: 0, has_scalar_node: false }
    }

    #[inline]
    pub fn at(&self, value: Value, index: i64) -> i64 {
        match value {
            Value::Affine { base, step } => base.wrapping_add(index.wrapping_mul(step.into())),
            Value::Residual { number, shift } => self.root_at(number, index.wrapping_add(shift)),
        }
    }

    fn root_at(&self, number: u32, index: i64) -> i64 {
        self.roots[number as usize].0.map(|operand| self.at(operand, index)).result(self.tables)
    }

    /// Evaluates `value` at the indexes from `first` on, one for each cell of `out`. It must fit the lanes.
    /// `spare` keeps buffers from one call to the next.
    pub fn fill<L: Lane>(&self, value: Value, first: i64, out: &mut [L], spare: &mut Vec<Vec<L>>) {
        let (root, start) = match value {
            Value::Affine { base, step: 0 } => return with_avx2!(out.fill(L::of(base))),
            Value::Affine { step, .. } => {
                return with_avx2!(fill_affine(out, self.at(value, first), step.into()));
            }
            Value::Residual { number, shift } => (&self.roots[number as usize].0, first.wrapping_add(shift)),
        };
        match *root {
            Node::LookUp(table, offset) => self.look_up(&self.tables[table as usize], offset, start, out),
            // `abs(a)` is lowered to `max(a, 0 - a)`. As a tree, that would evaluate `a` twice.
            Node::Binary(Operator::Max, operand, negated) if self.is_negation(negated, operand) => {
                self.fill(operand, start, out, spare);
                with_avx2!(change_each(out, i64::wrapping_abs));
            }
            Node::Binary(operator, left, right) => {
                self.fill(left, start, out, spare);
                if let Some(right) = right.constant().map(L::of) {
                    return with_avx2!(combine(operator, out, std::iter::repeat(right)));
                }
                let rights = self.filled(right, start, out.len(), spare);
                with_avx2!(combine(operator, out, rights.iter().copied()));
                spare.push(rights);
            }
            Node::Select(test, then, otherwise) => {
                self.fill(otherwise, start, out, spare);
                let tests = self.filled(test, start, out.len(), spare);
                let thens = self.filled(then, start, out.len(), spare);
                with_avx2!(select(out, &tests, &thens));
                spare.extend([tests, thens]);
            }
            Node::Fits(..) => {
                for (done, cell) in (0..).zip(out) {
                    *cell = L::of(self.at(value, first.wrapping_add(done)));
                }
            }
        }
    }

    /// The same for `len` indexes, into a buffer that the caller should give back to `spare`.
    #[inline(always)]
    pub fn filled<L: Lane>(&self, value: Value, first: i64, len: usize, spare: &mut Vec<Vec<L>>) -> Vec<L> {
        let mut out = spare.pop().unwrap_or_default();
        out.resize(len, L::default());
        self.fill(value, first, &mut out, spare);
        out
    }

    fn is_negation(&self, negated: Value, operand: Value) -> bool {
        let Value::Residual { number, shift } = negated else { return false };
        self.roots[number as usize].0
            == Node::Binary(Operator::Subtract, Value::same(0), operand.moved(shift))
    }

    fn look_up<L: Lane>(&self, table: &Table, offset: Value, first: i64, out: &mut [L]) {
        let start = self.at(offset, first);
        let (Value::Affine { step: 1, .. }, Some(end)) = (offset, start.checked_add(out.len() as i64)) else {
            let offsets = self.filled::<i64>(offset, first, out.len(), &mut Vec::new());
            for (cell, offset) in out.iter_mut().zip(offsets) {
                *cell = L::of(table.get(offset).unwrap_or(0));
            }
            return;
        };
        let [from, to] = [start, end].map(|offset| offset.clamp(0, table.cells.len() as i64) as usize);
        if to - from < out.len() {
            out.fill(L::default());
        }
        let Some(inside) = out.get_mut(start.min(0).unsigned_abs() as usize..) else { return };
        with_avx2!(match &*table.cells {
            Cells::Bytes(cells) => convert(&cells[from..to], inside),
            Cells::Halves(cells) => convert(&cells[from..to], inside),
            Cells::Words(cells) => convert(&cells[from..to], inside),
        });
    }
}

#[inline(always)]
fn fill_affine<L: Lane>(out: &mut [L], mut value: i64, step: i64) {
    for cell in out {
        *cell = L::of(value);
        value = value.wrapping_add(step);
    }
}

#[inline(always)]
fn change_each<L: Lane>(out: &mut [L], change: impl Fn(i64) -> i64) {
    for cell in out {
        *cell = L::of(change((*cell).into()));
    }
}

#[inline(always)]
fn convert<T: Copy + Into<i64>, L: Lane>(cells: &[T], out: &mut [L]) {
    for (lane, &cell) in out.iter_mut().zip(cells) {
        *lane = L::of(cell.into());
    }
}

#[inline(always)]
fn select<L: Lane>(out: &mut [L], tests: &[L], thens: &[L]) {
    for ((cell, &test), &then) in out.iter_mut().zip(tests).zip(thens) {
        *cell = std::hint::select_unpredictable(test == L::default(), *cell, then);
    }
}

/// Each common operator gets a loop of its own, which the compiler can turn into vector instructions.
#[inline(always)]
fn combine<L: Lane>(operator: Operator, out: &mut [L], rights: impl Iterator<Item = L>) {
    macro_rules! loops {
        ($($name:ident),*) => {
            match operator {
                $(Operator::$name => combine_by(Operator::$name, out, rights),)*
                _ => combine_by(operator, out, rights),
            }
        };
    }
    loops!(Add, Subtract, Multiply, Min, Max, And, Or, Equal, Unequal, Less, AtMost);
}

#[inline(always)]
fn combine_by<L: Lane>(operator: Operator, out: &mut [L], rights: impl Iterator<Item = L>) {
    for (cell, right) in out.iter_mut().zip(rights) {
        *cell = L::of(operator.apply((*cell).into(), right.into()).unwrap_or(0));
    }
}
