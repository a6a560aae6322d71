//! The value of an expression along one path of a round.

use super::round::{End, Round, Step, literal, up_to};
use super::terms::{Term, Value, add_once, same};
use crate::operators::{Binary, Fold, Unary};
use crate::program::{Expression, Kind};
use crate::source::Span;

impl Round<'_, '_> {
    /// The value of `written`, with all that is needed to show that it does not fail.
    pub(super) fn settled(&mut self, written: &Expression) -> Step<Value> {
        self.symbols.spend(1).ok_or(End::Acts)?;
        if let Some(term) = self.whole_term(written)? {
            return Ok(term);
        }
        let span = written.span;
        match &written.kind {
            Kind::Read(place) => self.read(place),
            Kind::Unary(operator, operand) => {
                let operand = self.settled(operand)?;
                self.unary(*operator, &operand, span)
            }
            Kind::Binary(operator @ (Binary::And | Binary::Or), parts) => {
                let holds = self.holds(&parts[0])?;
                if holds == (*operator == Binary::And) {
                    self.settled(&parts[1])
                } else {
                    Ok(literal(holds.into(), span))
                }
            }
            Kind::Binary(operator, parts) => {
                let left = self.settled(&parts[0])?;
                let right = self.settled(&parts[1])?;
                if matches!(operator, Binary::Equal | Binary::Unequal)
                    && let Some(are_equal) = self.are_equal(&left, &right, span)?
                {
                    return Ok(literal((are_equal == (*operator == Binary::Equal)).into(), span));
                }
                self.binary(*operator, &left, &right, span)
            }
            Kind::Within(_) | Kind::Among(..) => {
                for operand in written.kind.operands() {
                    self.settled(operand)?;
                }
                Ok(up_to(1, span))
            }
            Kind::If(parts) => {
                let branch = if self.holds(&parts[0])? { 1 } else { 2 };
                self.settled(&parts[branch])
            }
            Kind::Call(function, arguments) => {
                let function = &self.symbols.program.functions[*function];
                let run = &mut |this: &mut Self| this.settled(&function.body).map(Some);
                self.call(&function.parameters, arguments, run)?.ok_or(End::Acts)
            }
            Kind::Body(block) => self.block(block)?.ok_or(End::Acts),
            Kind::Fold(fold @ (Fold::All | Fold::Any | Fold::Count), loops, body) => {
                // Its rounds take many paths, so what one of them assumes or decides says nothing of the others.
                let condition = self.condition.clone();
                if self.enters(loops)? {
                    self.settled(body)?;
                }
                self.condition = condition;
                Ok(if *fold == Fold::Count { Value::Between(None) } else { up_to(1, span) })
            }
            _ => Err(End::Acts),
        }
    }

    /// `None` if `written` must be taken apart.
    #[inline(never)]
    fn whole_term(&mut self, written: &Expression) -> Step<Option<Value>> {
        use Binary::{And, Equal, Or, Unequal};
        let Some(term) = self.symbols.term(written) else { return Ok(None) };
        if !term.uses.counter {
            if self.is_conditional && term.uses.loops {
                return Err(End::Acts);
            }
            self.probe(&term.expression, !self.is_conditional)?;
        } else if matches!(
            written.kind,
            Kind::Binary(And | Or | Equal | Unequal, _) | Kind::Unary(Unary::Not, _)
        ) && self.assumption.keys.iter().all(Term::is_constant)
        {
            // The key may lie within this column.
            return Ok(None);
        } else {
            add_once(&mut self.found.measured, &term.expression);
        }
        Ok(Some(Value::Term(term)))
    }

    /// Whether two values are equal, if they are a column and a key. They are assumed to differ if this path has seen every other
    /// key equal a column. Otherwise the path forks. So of `a[e] == x and b[e] == y`, the first test forks and the second fails.
    #[inline(never)]
    fn are_equal(&mut self, left: &Value, right: &Value, span: Span) -> Step<Option<bool>> {
        let (Value::Term(left), Value::Term(right)) = (left, right) else { return Ok(None) };
        let (column, key) = if left.uses.counter { (left, right) } else { (right, left) };
        // Without an array it is a matter of arithmetic, for which the compiler narrows the range.
        if !column.uses.counter || !column.uses.arrays || key.uses.counter {
            return Ok(None);
        }
        let is_key = |known: &Term| same(&known.expression, &key.expression);
        if !self.found.keys.iter().any(is_key) {
            self.found.keys.push(key.clone());
        }
        let Some(place) = self.assumption.keys.iter().position(is_key) else { return Ok(None) };
        let mut equals = self.equals.clone();
        equals[place] = Some(column.expression.clone());
        let columns: Vec<Expression> = equals.iter().flatten().cloned().collect();
        let are_these =
            |known: &Vec<Expression>| known.iter().zip(&columns).all(|(one, other)| same(one, other));
        if columns.len() < equals.len() || self.assumption.ignored.iter().any(are_these) {
            let are_equal = self.decide(&Value::Between(None))?;
            if are_equal {
                self.equals = equals;
            }
            return Ok(Some(are_equal));
        }
        if !self.found.columns.iter().any(are_these) {
            self.found.columns.push(columns);
        }
        if !self.is_conditional && self.calls == 0 {
            self.found.first_test = Some(span);
        }
        self.is_conditional = true;
        Ok(Some(false))
    }
}
