//! Holes that have a format or read the value of a game with chance, in which `/` is exact.

use super::scope::Meaning;
use super::{Checked, Checker};
use crate::operators::{Binary, Fold, Unary};
use crate::program::{Domain, Exact, Type};
use crate::syntax::tree;
use crate::syntax::tree::Kind;

impl Checker<'_> {
    pub(super) fn exact_of(&mut self, written: &tree::Expression, of: Type) -> Checked<Exact> {
        // Its types are those of any expression, so `exact` need not look at them.
        self.typed(written, of)?;
        self.exact(written)
    }

    fn exact(&mut self, written: &tree::Expression) -> Checked<Exact> {
        let span = written.span;
        let may_pass_64_bits =
            matches!(written.kind, Kind::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, ..));
        let pair = |operator, left, right| Exact::Binary(operator, Box::new([left, right]), span);
        Ok(match &written.kind {
            _ if !may_pass_64_bits && !self.has_fraction(written) => Exact::Whole(self.single(written)?.0),
            Kind::Name(_) => Exact::Mean(span),
            Kind::Unary(operator, operand) => Exact::Unary(*operator, self.exact(operand)?.into()),
            Kind::Binary(operator, left, right) => pair(*operator, self.exact(left)?, self.exact(right)?),
            Kind::If(parts) => {
                Exact::If([self.exact(&parts[0])?, self.exact(&parts[1])?, self.exact(&parts[2])?].into())
            }
            Kind::In(value, domain) if let (Domain::Range(low, high), _) = self.domain(domain)? => {
                Exact::Within(self.exact(value)?.into(), [low, high].into())
            }
            Kind::Fold(fold, bindings, body) => self.looping(bindings, span, |this, loops| {
                Ok(Exact::Fold(*fold, loops, this.exact(body)?.into(), span))
            })?,
            Kind::Call(name, arguments) if name.text == "abs" => {
                Exact::Unary(Unary::Abs, self.exact(&arguments[0])?.into())
            }
            Kind::Call(name, arguments) => {
                let operator = if name.text == "min" { Binary::Min } else { Binary::Max };
                let first = self.exact(&arguments[0])?;
                arguments[1..]
                    .iter()
                    .try_fold(first, |all, next| Checked::Ok(pair(operator, all, self.exact(next)?)))?
            }
            _ => Exact::Whole(self.single(written)?.0),
        })
    }

    fn has_fraction(&self, written: &tree::Expression) -> bool {
        self.has_exactly(written, &|part| {
            matches!(part.kind, Kind::Binary(Binary::Divide, ..)) || self.is_mean(part)
        })
    }

    pub(super) fn reads_mean(&self, written: &tree::Expression) -> bool {
        self.has_exactly(written, &|part| self.is_mean(part))
    }

    fn is_mean(&self, written: &tree::Expression) -> bool {
        let Kind::Name(name) = &written.kind else { return false };
        let is_score = name == "best" || matches!(self.meaning(name), Some(Meaning::Score(_)));
        is_score && self.facts.is_some() && self.program.chance.is_some()
    }

    /// Whether some part that is worked out exactly `is_sought`. An index, a range and the argument of most functions are not.
    fn has_exactly(&self, written: &tree::Expression, is_sought: &dyn Fn(&tree::Expression) -> bool) -> bool {
        let has = |part: &tree::Expression| self.has_exactly(part, is_sought);
        let any = |parts: &[tree::Expression]| parts.iter().any(has);
        match &written.kind {
            _ if is_sought(written) => true,
            Kind::Binary(_, left, right) => has(left) || has(right),
            Kind::Unary(_, operand)
            | Kind::In(operand, _)
            | Kind::Fold(Fold::Sum | Fold::Min | Fold::Max, _, operand) => has(operand),
            Kind::If(parts) => any(&**parts),
            Kind::Call(name, arguments) => {
                ["min", "max", "abs"].contains(&&*name.text)
                    && !self.callables.contains_key(&name.text)
                    && any(arguments)
            }
            _ => false,
        }
    }
}
