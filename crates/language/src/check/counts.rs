//! The count in an answer, where it may have any size.
//!
//! A parameter holds only 64 bits, so a call that is given the count is written out: with `fn rest(x) = x % m`, the hole
//! `{rest(count + 1)}` becomes `{(count + 1) % m}`.

use super::texts::is_named;
use super::{Checked, Checker};
use crate::program::{Expression, Fact, Id, Kind, Place, Program, Statement, Type};
use crate::source::Span;
use crate::syntax::tree;

/// The operations that writing out one call may take. A longer one stays a call.
const MOST_WRITTEN_OUT: usize = 128;

/// What some locals stand for. Of two entries for one local, the later holds.
type Bindings = Vec<(Id, Expression)>;

impl Checker<'_> {
    /// `left % right`, if this is a hole of the answer and `left` is the count alone.
    pub(super) fn count_modulo(
        &mut self,
        left: &tree::Expression,
        right: &tree::Expression,
        span: Span,
    ) -> Checked<Option<Expression>> {
        if self.facts.is_none() || !is_named(left, "count") {
            return Ok(None);
        }
        self.must_have_fact(Some(Fact::Count), "count", left.span)?;
        let modulus = self.typed(right, Type::Integer)?;
        self.must_have_one_meaning("count", left.span)?;
        self.facts.get_or_insert_default().push(Fact::Count);
        Ok(Some(Expression::new(Kind::CountModulo(modulus.into()), span)))
    }

    /// The body of the function in place of `call`, if that is given the count, and has no loop and no local array.
    pub(super) fn written_out_for_count(&self, call: Expression) -> Expression {
        let Kind::Call(_, arguments) = &call.kind else { return call };
        if self.facts.is_none() || !arguments.iter().any(may_be_long) {
            return call;
        }
        written_out(&self.program, &call).unwrap_or(call)
    }
}

fn may_be_long(argument: &Expression) -> bool {
    argument.is_of_count() && !matches!(argument.kind, Kind::CountModulo(_))
}

struct Inliner<'a> {
    program: &'a Program,
    /// The operations that may still be written.
    room: usize,
}

/// The body of the function in place of `call`, if it is short and has no loop. The arguments are then worked out only
/// where they are used.
pub(super) fn written_out(program: &Program, call: &Expression) -> Option<Expression> {
    let Kind::Call(index, arguments) = &call.kind else { return None };
    Inliner { program, room: MOST_WRITTEN_OUT }.call(*index, arguments.clone())
}

impl Inliner<'_> {
    fn call(&mut self, index: usize, arguments: Vec<Expression>) -> Option<Expression> {
        let function = &self.program.functions[index];
        let bindings = function.parameters.iter().copied().zip(arguments).collect();
        match &function.body.kind {
            Kind::Body(block) => self.statements(&block.iter().collect::<Vec<_>>(), bindings),
            _ => self.expression(&function.body, &bindings),
        }
    }

    /// The value that `statements` return.
    fn statements(&mut self, statements: &[&Statement], mut bindings: Bindings) -> Option<Expression> {
        match statements.split_first()? {
            (Statement::Give(value), _) => self.expression(value, &bindings),
            (Statement::Assign(place, value), rest) if place.indexes.is_empty() => {
                bindings.push((place.variable, self.expression(value, &bindings)?));
                self.statements(rest, bindings)
            }
            (Statement::If(written, then, otherwise), rest) => {
                let test = self.expression(written, &bindings)?;
                let mut branch = |block: &[Statement]| {
                    self.statements(
                        &block.iter().chain(rest.iter().copied()).collect::<Vec<_>>(),
                        bindings.clone(),
                    )
                };
                Some(Expression::new(
                    Kind::If([test, branch(then)?, branch(otherwise)?].into()),
                    written.span,
                ))
            }
            _ => None,
        }
    }

    fn expression(&mut self, expression: &Expression, bindings: &Bindings) -> Option<Expression> {
        self.room = self.room.checked_sub(1)?;
        let mut each = |parts: &[Expression]| -> Option<Vec<_>> {
            parts.iter().map(|part| self.expression(part, bindings)).collect()
        };
        let kind = match &expression.kind {
            Kind::Constant(_) | Kind::First(_) | Kind::Length(_) => expression.kind.clone(),
            Kind::Read(place) => match bindings.iter().rfind(|(local, _)| *local == place.variable) {
                Some((_, value)) => {
                    self.room = self.room.checked_sub(value.size)?;
                    return Some(value.clone());
                }
                None => Kind::Read(Place { indexes: each(&place.indexes)?, ..*place }),
            },
            Kind::Unary(operator, operand) => {
                Kind::Unary(*operator, self.expression(operand, bindings)?.into())
            }
            Kind::Binary(operator, parts) => Kind::Binary(*operator, each(&**parts)?.try_into().ok()?),
            Kind::Within(parts) => Kind::Within(each(&**parts)?.try_into().ok()?),
            Kind::If(parts) => Kind::If(each(&**parts)?.try_into().ok()?),
            Kind::Call(index, arguments) => match each(arguments)? {
                arguments if arguments.iter().any(may_be_long) => return self.call(*index, arguments),
                arguments => Kind::Call(*index, arguments),
            },
            _ => return None,
        };
        Some(Expression::new(kind, expression.span))
    }
}
