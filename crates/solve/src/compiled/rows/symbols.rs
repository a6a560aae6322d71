//! What the machine computes with: values along a row, in terms of the variables of that row.

use bestplay_compiler::ir::Operator;
use foldhash::HashMap;

use super::trace::{Number, Terms, Trace};
use crate::rows::node::Node;
use crate::rows::{Residuals, Value};

/// The most nodes in one expression. This also limits the depth of each recursion over one.
const MOST_NODES: u32 = 64;

/// It is a [`Value`] once the terms are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Affine { base: Number, step: i32 },
    Residual { number: u32, shift: Number },
}

impl Symbol {
    #[inline(always)]
    pub(super) const fn same(base: Number) -> Symbol {
        Symbol::Affine { base, step: 0 }
    }

    #[inline(always)]
    pub(super) const fn fixed(value: i64) -> Symbol {
        Symbol::same(Number::fixed(value))
    }

    /// If it is the same at all indexes.
    #[inline(always)]
    pub(super) fn constant(self) -> Option<Number> {
        if let Symbol::Affine { base, step: 0 } = self { Some(base) } else { None }
    }

    /// Its numbers so many indexes further up, with `Subtract`, or further down, with `Add`.
    fn moved(self, operator: Operator, by: Number, trace: &mut Trace) -> Symbol {
        match self {
            Symbol::Affine { base, step } => {
                let change = trace.binary(Operator::Multiply, by, Number::fixed(step.into()));
                Symbol::Affine { base: trace.binary(operator, base, change), step }
            }
            Symbol::Residual { number, shift } => {
                Symbol::Residual { number, shift: trace.binary(operator, shift, by) }
            }
        }
    }
}

/// A symbol in two whole words. The machine reads most of them just after it has written them, and a processor is slow to
/// read in one piece what it has written in several.
#[derive(Clone, Copy)]
pub(super) struct Stored(i64, u64);

impl From<Symbol> for Stored {
    #[inline(always)]
    fn from(symbol: Symbol) -> Stored {
        let (Number { term, offset }, is_residual, low) = match symbol {
            Symbol::Affine { base, step } => (base, 0, step.cast_unsigned()),
            Symbol::Residual { number, shift } => (shift, 1, number),
        };
        // A trace has far fewer than 2^31 terms.
        Stored(offset, u64::from(term) << 33 | is_residual << 32 | u64::from(low))
    }
}

impl From<Stored> for Symbol {
    #[inline(always)]
    fn from(Stored(offset, rest): Stored) -> Symbol {
        let number = Number { term: (rest >> 33) as u32, offset };
        match rest >> 32 & 1 {
            0 => Symbol::Affine { base: number, step: rest as i32 },
            _ => Symbol::Residual { number: rest as u32, shift: number },
        }
    }
}

/// The residual expressions of one listing.
#[derive(Clone, Default)]
pub(super) struct Expressions {
    roots: Vec<Root>,
    numbers: HashMap<Node<Symbol>, u32>,
}

#[derive(Clone)]
struct Root {
    node: Node<Symbol>,
    /// The number of nodes in its tree.
    size: u32,
    /// It is the same expression in every row. It then keeps its number among the [`Residuals`], once it has one.
    is_fixed: bool,
    residual: Option<u32>,
}

impl Expressions {
    pub(super) fn clear(&mut self) {
        self.roots.clear();
        self.numbers.clear();
    }

    /// The expression with this root, or `None` if its tree would be too large.
    ///
    /// The offset of its first lookup becomes its shift. So `g[100 * r + x] == 2` is `g[x] == 2`, shifted by `100 * r`.
    pub(super) fn add(&mut self, node: Node<Symbol>, trace: &mut Trace) -> Option<Symbol> {
        let size = self.size_with(node);
        if size > MOST_NODES {
            return None;
        }
        let shift_of = |operand| match (node, operand) {
            (Node::LookUp(..), Symbol::Affine { base: shift, step: 1 })
            | (_, Symbol::Residual { shift, .. }) => Some(shift),
            _ => None,
        };
        let shift = node.operands().find_map(shift_of).unwrap_or(Number::fixed(0));
        let node = node.map(|operand| operand.moved(Operator::Subtract, shift, trace));
        let number = *self.numbers.entry(node).or_insert(self.roots.len() as u32);
        if number as usize == self.roots.len() {
            let is_fixed = node.operands().all(|operand| match operand {
                Symbol::Affine { base, .. } => base.is_fixed(),
                Symbol::Residual { number, shift } => {
                    shift.is_fixed() && self.roots[number as usize].is_fixed
                }
            });
            self.roots.push(Root { node, size, is_fixed, residual: None });
        }
        Some(Symbol::Residual { number, shift })
    }

    /// The number of nodes in the tree that has this root.
    pub(super) fn size_with(&self, node: Node<Symbol>) -> u32 {
        let size = |operand| match operand {
            Symbol::Affine { .. } => 0,
            Symbol::Residual { number, .. } => self.roots[number as usize].size,
        };
        1 + node.operands().map(size).sum::<u32>()
    }

    /// The operator and the operands, if it is an expression that has those.
    pub(super) fn binary(&self, symbol: Symbol, trace: &mut Trace) -> Option<(Operator, [Symbol; 2])> {
        let Symbol::Residual { number, shift } = symbol else { return None };
        let Node::Binary(operator, left, right) = self.roots[number as usize].node else { return None };
        Some((operator, [left, right].map(|operand| operand.moved(Operator::Add, shift, trace))))
    }

    pub(super) fn at(&self, symbol: Symbol, index: Number, trace: &mut Trace) -> Number {
        match symbol.moved(Operator::Add, index, trace) {
            Symbol::Affine { base, .. } => base,
            Symbol::Residual { number, shift } => {
                self.node_at(self.roots[number as usize].node, shift, trace)
            }
        }
    }

    pub(super) fn node_at(&self, node: Node<Symbol>, index: Number, trace: &mut Trace) -> Number {
        let node = node.map(|operand| self.at(operand, index, trace));
        trace.result(node)
    }

    /// What `symbol` is in the row that has these `terms`.
    #[inline(always)]
    pub(super) fn value(&mut self, symbol: Symbol, terms: &Terms, residuals: &mut Residuals) -> Value {
        match symbol {
            Symbol::Affine { base, step } => Value::Affine { base: terms.value(base), step },
            Symbol::Residual { number, shift } => {
                let known = self.roots[number as usize].residual;
                let number = known.unwrap_or_else(|| self.residual(number as usize, terms, residuals));
                Value::Residual { number, shift: terms.value(shift) }
            }
        }
    }

    fn residual(&mut self, root: usize, terms: &Terms, residuals: &mut Residuals) -> u32 {
        let node = self.roots[root].node.map(|operand| self.value(operand, terms, residuals));
        let number = residuals.add(node);
        if self.roots[root].is_fixed {
            self.roots[root].residual = Some(number);
        }
        number
    }
}
