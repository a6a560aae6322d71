//! Remainders in an answer, and how much of the count they need.
//!
//! Sums and products of the count, modulo `m`, depend only on the count modulo `m`. Its quotient by `k` depends
//! only on the count modulo `k * m`. Any other use needs the count itself.

use super::texts::is_named;
use super::{Checked, Checker};
use crate::operators::Binary;
use crate::program::{Expression, Fact, Kind, Role, Type};
use crate::source::Span;
use crate::syntax::tree;

impl Checker<'_> {
    /// `left % right` in a hole of the answer.
    pub(super) fn remainder_in_answer(
        &mut self,
        left: &tree::Expression,
        right: &tree::Expression,
        span: Span,
    ) -> Checked<Expression> {
        let (modulus, is_fixed) = self.divisor(right)?;
        let mut factors = vec![modulus.clone()];
        if is_named(left, "count") {
            self.must_have_one_meaning("count", left.span)?;
            self.facts.get_or_insert_default().push(Fact::Count);
            self.program.answer.counts.push(is_fixed.then_some(factors));
            return Ok(Expression::new(Kind::CountModulo(modulus.into()), span));
        }
        let left =
            if is_fixed { self.residue(left, &mut factors)? } else { self.typed(left, Type::Integer)? };
        if is_fixed && left.is_of_count() {
            self.program.answer.counts.push(Some(factors));
        }
        Ok(Expression::binary(Binary::Remainder, left, modulus, span))
    }

    /// An integer of which only a remainder matters. Adds to `factors` what it divides the count by.
    fn residue(&mut self, written: &tree::Expression, factors: &mut Vec<Expression>) -> Checked<Expression> {
        let span = written.span;
        match &written.kind {
            _ if is_named(written, "count") => {
                self.must_have_one_meaning("count", span)?;
                self.facts.get_or_insert_default().push(Fact::Count);
                Ok(Expression::new(Kind::Fact(Fact::Count), span))
            }
            tree::Kind::Binary(
                operator @ (Binary::Add | Binary::Subtract | Binary::Multiply),
                left,
                right,
            ) => self.deeper(1, span, |this| {
                let left = this.residue(left, factors)?;
                Ok(Expression::binary(*operator, left, this.residue(right, factors)?, span))
            }),
            tree::Kind::Binary(Binary::Divide, left, right) => self.deeper(1, span, |this| {
                let (divisor, is_fixed) = this.divisor(right)?;
                let left =
                    if is_fixed { this.residue(left, factors)? } else { this.typed(left, Type::Integer)? };
                if is_fixed && left.is_of_count() {
                    factors.push(divisor.clone());
                }
                Ok(Expression::binary(Binary::Divide, left, divisor, span))
            }),
            _ => self.typed(written, Type::Integer),
        }
    }

    /// Also says whether its value is known before the search.
    fn divisor(&mut self, written: &tree::Expression) -> Checked<(Expression, bool)> {
        let mark = self.mark();
        let known = self.facts.as_ref().map(Vec::len);
        let divisor = self.typed(written, Type::Integer)?;
        let reads_facts = self.facts.as_ref().map(Vec::len) != known;
        Ok((divisor, !reads_facts && self.reads_any(mark, Role::Local).is_none()))
    }
}
