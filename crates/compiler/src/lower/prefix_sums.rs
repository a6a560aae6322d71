//! A `sum` or a `count` of constants over an interval or a rectangle, as a difference of prefix sums.
//!
//! `sum(i in l..r: a[i])` becomes `sums[r] - sums[l - 1]`, where `sums[k]` is the sum up to `k`. The loop is kept for
//! ranges that leave the array, and range analysis mostly drops it.

use std::borrow::Cow;

use bestplay_base::budget::Budget;
use bestplay_input::Axis;
use bestplay_language::interpreter::Machine;
use bestplay_language::operators::Fold;
use bestplay_language::program::{Expression, Id, Kind, Loop, Node, Role};

use super::{Context, Lowering};
use crate::ir::Operator::*;
use crate::ir::{Atom, Op};

/// The first and the last value of a counter for which there are sums.
type Span = (i64, i64);

impl Lowering<'_> {
    /// `None` if the fold has no such form. Only games with parts get this, since their moves are lowered just once or twice.
    #[inline(never)]
    pub(super) fn by_prefix_sums(&mut self, fold: Fold, loops: &[Loop], term: &Expression) -> Option<Atom> {
        let is_sum = matches!(fold, Fold::Sum | Fold::Count);
        if !is_sum || !matches!(self.context, Context::Parts(_)) || !self.is_over_box(loops, term) {
            return None;
        }
        let spans = loops.iter().map(|each| self.span_of(each, loops, term)).collect::<Option<Vec<_>>>()?;
        let sums = self.prefix_sums(loops, &spans, term)?;
        let sums = self.ir.add_table("sums".into(), Cow::Owned(sums.into_iter().collect()));

        let result = self.ir.declare(0);
        let [done, outside] = [(); 2].map(|()| self.ir.label());
        let outer = self.ir.begin();
        let inner = self.ir.begin();
        // The offset of each corner, and whether its sum is added.
        let mut corners = vec![(Atom::Constant(0), true)];
        for (each, &(first, last)) in loops.iter().zip(&spans) {
            let [low, high] = [&each.low, &each.high].map(|end| self.value(end));
            for (less, greater, otherwise) in
                [(low, high, done), (first.into(), low, outside), (high, last.into(), outside)]
            {
                let holds = self.ir.binary(AtMost, less, greater);
                self.ir.push(Op::ExitUnless(holds, otherwise));
            }
            let before = self.ir.binary(Subtract, low, first);
            let at_end = self.ir.binary(Subtract, high, first);
            let after = self.ir.binary(Add, at_end, 1);
            for (offset, is_added) in std::mem::take(&mut corners) {
                let row = self.ir.binary(Multiply, offset, last - first + 2);
                corners.push((self.ir.binary(Add, row, after), is_added));
                corners.push((self.ir.binary(Add, row, before), !is_added));
            }
        }
        let mut total = Atom::Constant(0);
        for (offset, is_added) in corners {
            let sum = self.ir.load(sums, offset);
            total = self.ir.binary(if is_added { Add } else { Subtract }, total, sum);
        }
        self.ir.ops.extend([Op::Set(result, total), Op::Exit(done)]);
        self.ir.end_block(inner, outside);
        let total = self.fold(fold, loops, term);
        self.ir.push(Op::Set(result, total));
        self.ir.end_block(outer, done);
        Some(self.ir.get(result))
    }

    /// Whether there are one or two plain ranges that do not depend on each other, and terms that depend on nothing else.
    fn is_over_box(&self, loops: &[Loop], term: &Expression) -> bool {
        let ([Loop { through: None, .. }]
        | [Loop { through: None, filter: None, .. }, Loop { through: None, .. }]) = loops
        else {
            return false;
        };
        let ends = loops.iter().flat_map(|each| [&each.low, &each.high]).map(Node::Expression);
        // The ends are worked out again where they leave the array.
        if self
            .program
            .nodes(ends)
            .any(|node| matches!(node, Node::Expression(Expression { kind: Kind::Roll(_), .. })))
        {
            return false;
        }
        let last = &loops[loops.len() - 1];
        if self.reads([&last.low, &last.high]).any(|(id, _)| id == loops[0].variable) {
            return false;
        }
        let mut own: Vec<Id> = loops.iter().map(|each| each.variable).collect();
        for node in self.program.nodes(last.filter.iter().chain([term]).map(Node::Expression)) {
            match node {
                Node::Expression(Expression { kind: Kind::Call(function, _), .. }) => {
                    own.extend(&self.program.functions[*function].parameters)
                }
                Node::Expression(Expression { kind: Kind::Roll(_), .. })
                | Node::Statement(_)
                | Node::Loop(_) => return false,
                Node::Expression(_) => {}
            }
        }
        let is_fixed = |id: Id| self.program.variables[id].role == Role::Constant || own.contains(&id);
        self.reads(last.filter.iter().chain([term])).all(|(id, _)| is_fixed(id))
    }

    /// Each variable that is read, with its indexes.
    fn reads<'e>(
        &'e self,
        expressions: impl IntoIterator<Item = &'e Expression>,
    ) -> impl Iterator<Item = (Id, &'e [Expression])> {
        self.program.nodes(expressions.into_iter().map(Node::Expression)).filter_map(|node| match node {
            Node::Expression(Expression { kind: Kind::Read(place), .. }) => {
                Some((place.variable, &place.indexes[..]))
            }
            _ => None,
        })
    }

    /// The values of a counter that all arrays which it indexes have a cell for.
    fn span_of(&self, each: &Loop, loops: &[Loop], term: &Expression) -> Option<Span> {
        let is_counter =
            |index: &Expression| matches!(&index.kind, Kind::Read(it) if it.variable == each.variable);
        let mut axes: Vec<Axis> = Vec::new();
        for (id, indexes) in self.reads(loops[loops.len() - 1].filter.iter().chain([term])) {
            let indexed = indexes.iter().zip(&self.values.0[id].axes).filter(|(index, _)| is_counter(index));
            axes.extend(indexed.map(|(_, axis)| axis));
        }
        let first = axes.iter().map(|axis| axis.first).max()?;
        let last = i64::try_from(axes.iter().map(|axis| axis.last()).min()?).ok()?;
        (first <= last).then_some((first, last))
    }

    /// With a row and a column of zeros first. `None` if a term fails, or if some sum may pass 64 bits.
    fn prefix_sums(&self, loops: &[Loop], spans: &[Span], term: &Expression) -> Option<Vec<i64>> {
        let budget = Budget::default();
        let (columns, rows) = spans.split_last()?;
        let len = |&(first, last): &Span| {
            usize::try_from(last.abs_diff(first)).map_or(usize::MAX, |gaps| gaps.saturating_add(2))
        };
        if spans.iter().map(len).fold(1, usize::saturating_mul) > budget.tuning().parts.most_prefix_sums {
            return None;
        }
        let mut machine = Machine::for_constants(self.program, self.values, &budget, Vec::new());
        let inner = &loops[loops.len() - 1];
        let width = len(columns);
        let mut sums = vec![0; if rows.is_empty() { 0 } else { width }];
        let mut magnitude = 0i64;
        for row in rows.first().map_or(0..=0, |&(first, last)| first..=last) {
            machine.bind(&loops[0], row);
            let mut in_row = 0;
            sums.push(0);
            for column in columns.0..=columns.1 {
                machine.bind(inner, column);
                if inner.filter.as_ref().map_or(Ok(true), |filter| machine.holds(filter)).ok()? {
                    let value = machine.value(term).ok()?;
                    magnitude = magnitude.checked_add(value.checked_abs()?)?;
                    in_row += value;
                }
                let above = sums.len().checked_sub(width).map_or(0, |above| sums[above]);
                sums.push(above + in_row);
            }
        }
        Some(sums)
    }
}
