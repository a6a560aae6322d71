//! Calls of the functions that every file has.

use super::expressions::{Value, no_value};
use super::{Checked, Checker};
use crate::operators::{Binary, Unary};
use crate::program::{Expression, Kind, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree;

const UNARY: [(&str, Unary); 3] =
    [("abs", Unary::Abs), ("isqrt", Unary::Isqrt), ("popcount", Unary::Popcount)];
const BINARY: [Binary; 4] = [Binary::Gcd, Binary::Pow, Binary::Xor, Binary::Bit];
/// Valid files call these above functions of their own that have the same names.
const ALWAYS_BUILT_IN: [&str; 5] = ["abs", "int", "len", "min", "max"];

impl Checker<'_> {
    pub(super) fn built_in(
        &mut self,
        name: &tree::Name,
        arguments: &[tree::Expression],
        span: Span,
    ) -> Checked<Value> {
        let usage = |how: &str| {
            Problem::new(span, format!("`{}` is not called this way", name.text), format!("write `{how}`"))
        };
        let unary = UNARY.into_iter().find(|(known, _)| *known == name.text);
        let binary = BINARY.into_iter().find(|operator| operator.symbol() == name.text);
        let (kind, of) = match (&*name.text, arguments) {
            // The file's own function of that name wins, and so must stand above this.
            (own, _) if !ALWAYS_BUILT_IN.contains(&own) && self.has_function(own) => {
                return Err(self.not_callable(name));
            }
            (_, [value]) if let Some((_, operator)) = unary => {
                (Kind::Unary(operator, self.typed(value, Type::Integer)?.into()), Type::Integer)
            }
            (_, [left, right]) if let Some(operator) = binary => {
                let operands = [self.typed(left, Type::Integer)?, self.typed(right, Type::Integer)?];
                let of = if operator == Binary::Bit { Type::Bool } else { Type::Integer };
                (Kind::Binary(operator, operands.into()), of)
            }
            ("order" | "sorted", [row]) => return self.sorted(name, row, span),
            ("parents", [from, to, root]) => return self.parents([from, to], root, span),
            ("chance", [cases, of]) => (self.chance(cases, of, span)?, Type::Bool),
            ("chance", _) => return Err(usage("chance(1, 6)")),
            ("int", [value]) => {
                return Ok(Value::Single(Expression { span, ..self.single(value)?.0 }, Type::Integer));
            }
            ("len", [array]) => (self.length(array)?, Type::Integer),
            ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                let operator = if name.text == "min" { Binary::Min } else { Binary::Max };
                return self.deeper(rest.len(), span, |this| {
                    let (first, of) = this.ordered(first)?;
                    let join = |all, next| Ok(Expression::binary(operator, all, this.typed(next, of)?, span));
                    Ok(Value::Single(rest.iter().try_fold(first, join)?, of))
                });
            }
            ("gcd" | "pow" | "xor", _) => return Err(usage(&format!("{}(a, b)", name.text))),
            ("parents", _) => return Err(usage("parents(a, b, root)")),
            ("bit", _) => return Err(usage("bit(a, i)")),
            ("order", _) => return Err(usage("order(array)` or `order(i in 1..n: a[i])")),
            ("sorted", _) => return Err(usage("sorted(array)")),
            ("abs" | "int" | "len" | "isqrt" | "popcount", _) => {
                return Err(usage(&format!("{}(x)", name.text)));
            }
            ("min" | "max", _) => {
                return Err(usage(&format!("{0}(a, b)` or `{0}(i in 1..n: a[i])", name.text)));
            }
            ("all" | "any" | "count", _) => return Err(usage(&format!("{}(i in 1..n: test)", name.text))),
            ("sum", _) => return Err(usage("sum(i in 1..n: a[i])")),
            ("find", _) => {
                return Err(
                    usage("let row, col = find(grid, 'S')").help("`find` stands in a declaration of its own")
                );
            }
            ("swap", _) => return Err(no_value(name)),
            _ => return Err(self.not_callable(name)),
        };
        Ok(Value::Single(Expression::new(kind, span), of))
    }
}
