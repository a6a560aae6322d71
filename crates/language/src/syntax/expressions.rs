//! Expressions, and the ranges and types made of them.

use super::lexer::{Token, too_large};
use super::parser::{Parsed, Parser, too_deep};
use super::tree::{Binding, Domain, Expression, Kind, Name, Part};
use crate::limits::NESTING;
use crate::operators::{Binary, Fold, Unary};
use crate::source::{Problem, Span};

/// How tightly operators bind. `not` stands between `and` and the comparisons.
const COMPARISON: u8 = 3;
const SUM: u8 = 7;
const PRODUCT: u8 = 8;

fn strength(operator: Binary) -> u8 {
    match operator {
        Binary::Or => 1,
        Binary::And => 2,
        Binary::BitOr => 4,
        Binary::BitAnd => 5,
        Binary::ShiftLeft | Binary::ShiftRight => 6,
        Binary::Add | Binary::Subtract => SUM,
        Binary::Multiply | Binary::Divide | Binary::Remainder => PRODUCT,
        _ => COMPARISON,
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.binding_from(0)
    }

    /// An expression where `=` can only be a slip for `==`.
    pub(super) fn test(&mut self) -> Parsed<Expression> {
        let test = self.expression()?;
        if self.is("=") {
            let message = "`=` assigns, and cannot stand in a test";
            return Err(Problem::new(self.span(), message, "write `==` to compare"));
        }
        Ok(test)
    }

    /// An end of a range.
    pub(super) fn bound(&mut self) -> Parsed<Expression> {
        let end = self.binding_from(SUM)?;
        match self.operator().filter(|&operator| strength(operator) > COMPARISON) {
            Some(operator) => {
                let message = format!("in a range, `{}` needs parentheses", operator.symbol());
                Err(Problem::new(self.span(), message, "such as `0..(1 << n) - 1`"))
            }
            None => Ok(end),
        }
    }

    pub(super) fn domain(&mut self) -> Parsed<Domain> {
        const WANTED: &str = "a range such as `1..n`, `bool`, or characters such as \"#.\"";
        let goes_on = ["..", "(", "[", "+", "-", "*", "/", "%", "<<", ">>", "|", "&"];
        let continues = goes_on.iter().any(|symbol| self.is_at(1, symbol));
        match self.peek(0) {
            Token::Text(text) if !self.is_at(1, "[") => {
                return Ok(Domain::Characters(text.clone(), self.advance()));
            }
            Token::Word(word) if word == "bool" && !continues => return Ok(Domain::Bool(self.advance())),
            Token::Word(word) if word == "range" && self.is_at(1, "(") && !self.functions.contains(word) => {
                return Err(self.expected(WANTED));
            }
            Token::Word(word) if !continues && self.follows("in") => {
                let help =
                    format!("a range names both its ends; if `{word}` is an array, go over its indexes");
                return Err(self.expected(WANTED).help(help));
            }
            Token::Word(_) | Token::Number(_) if !continues => {
                return Err(self.expected(WANTED).help("a range names both its ends, and includes them"));
            }
            _ => {}
        }
        let low = self.bound()?;
        self.expect("..", " and the other end of the range")?;
        Ok(Domain::Range(low, self.bound()?))
    }

    /// `name in domain`, or `name: domain`.
    pub(super) fn binding(&mut self, between: &str) -> Parsed<Binding> {
        let name = self.name("a name")?;
        self.expect(between, &format!(" and the values of `{}`", name.text))?;
        Ok(Binding { name, domain: self.domain()?, filter: None })
    }

    /// A binding that may go on with `where test`.
    pub(super) fn filtered(&mut self, between: &str) -> Parsed<Binding> {
        let binding = self.binding(between)?;
        Ok(Binding { filter: self.eat("where").then(|| self.test()).transpose()?, ..binding })
    }

    fn operator(&self) -> Option<Binary> {
        Binary::WRITTEN.into_iter().find(|operator| self.is(operator.symbol()))
    }

    /// Operands joined by operators of at least this strength.
    fn binding_from(&mut self, weakest: u8) -> Parsed<Expression> {
        self.nested(|this| {
            let mut left = this.operand(weakest)?;
            let mut has_compared = false;
            loop {
                let start = left.span;
                let operator = this.operator();
                let is_in = this.is("in") || this.is("not") && this.is_at(1, "in");
                let Some(level) =
                    operator.map(strength).or(is_in.then_some(COMPARISON)).filter(|&level| level >= weakest)
                else {
                    return Ok(left);
                };
                if level == COMPARISON && has_compared {
                    return Err(Problem::new(this.span(), "comparisons do not chain", "a second comparison")
                        .help("write `a < b and b < c`, or `b in a..c`"));
                }
                has_compared = level == COMPARISON;
                let is_negated = this.eat("not");
                this.advance();
                let kind = match operator {
                    Some(operator) => {
                        Kind::Binary(operator, left.into(), this.binding_from(level + 1)?.into())
                    }
                    None => Kind::In(left.into(), this.domain()?.into()),
                };
                left = this.node(kind, start)?;
                if is_negated {
                    left = this.node(Kind::Unary(Unary::Not, left.into()), start)?;
                }
            }
        })
    }

    fn operand(&mut self, weakest: u8) -> Parsed<Expression> {
        let start = self.span();
        if weakest <= COMPARISON && self.eat("not") {
            let operand = self.binding_from(COMPARISON)?;
            return self.node(Kind::Unary(Unary::Not, operand.into()), start);
        }
        if self.eat("-") {
            let kind = match *self.peek(0) {
                Token::Number(size) if size == i64::MIN.unsigned_abs() => {
                    (self.advance(), Kind::Integer(i64::MIN)).1
                }
                _ => Kind::Unary(Unary::Negate, self.binding_from(PRODUCT + 1)?.into()),
            };
            return self.node(kind, start);
        }
        self.indexed()
    }

    /// A value with any indexes after it.
    pub(super) fn indexed(&mut self) -> Parsed<Expression> {
        let start = self.span();
        let mut value = self.primary()?;
        while self.eat("[") {
            let index = self.expression()?;
            if self.is(",") {
                return Err(self.expected("`]`").help("each index has its own brackets: `grid[row][col]`"));
            }
            self.expect("]", "")?;
            value = self.node(Kind::Index(value.into(), index.into()), start)?;
        }
        Ok(value)
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let start = self.span();
        let literal = match self.peek(0) {
            Token::Number(size) => Kind::Integer(i64::try_from(*size).map_err(|_| too_large(start))?),
            Token::Character(character) => Kind::Character(*character),
            Token::Text(text) => Kind::Text(text.clone()),
            Token::Template(_) => {
                let parts = self.template()?;
                return self.node(Kind::Template(parts), start);
            }
            Token::Word(word) if word == "true" || word == "false" => Kind::Bool(word == "true"),
            _ => return self.compound(),
        };
        self.advance();
        self.node(literal, start)
    }

    fn compound(&mut self) -> Parsed<Expression> {
        let start = self.span();
        let kind = if self.eat("(") {
            let inner = self.test()?;
            self.expect(")", "")?;
            return Ok(Expression { span: self.since(start), ..inner });
        } else if self.eat("[") {
            Kind::List(self.list("]", Self::expression)?)
        } else if self.eat("if") {
            let test = self.test()?;
            let then = self.braced()?;
            self.expect("else", ", since this `if` must give a value,")?;
            let otherwise = if self.is("if") { self.nested(Self::compound)? } else { self.braced()? };
            Kind::If(Box::new([test, then, otherwise]))
        } else {
            let name = self.name("a value")?;
            let may_fold = !self.functions.contains(&name.text) && self.is_at(2, "in");
            let fold = if may_fold { Fold::named(&name.text) } else { None };
            match (self.eat("("), fold) {
                (false, _) => Kind::Name(name.text),
                (true, None) if may_fold && name.text == "order" => {
                    let binding = self.binding("in")?;
                    self.expect(":", " and what to order the indexes by")?;
                    let key = self.test()?;
                    self.expect(")", "")?;
                    Kind::Order(binding.into(), key.into())
                }
                (true, None) if name.text == "random" && !self.functions.contains("random") => {
                    self.random(name)?
                }
                (true, None) => Kind::Call(name, self.list(")", Self::expression)?),
                (true, Some(fold)) => {
                    let bindings = self.series(|this| this.filtered("in"))?;
                    if self.is("if") {
                        return Err(self.expected("`:`").help("to leave values out, write `where test`"));
                    }
                    self.expect(":", " and what to take of each value")?;
                    let body = self.test()?;
                    self.expect(")", "")?;
                    Kind::Fold(fold, bindings, body.into())
                }
            }
        };
        self.node(kind, start)
    }

    /// What follows `random(`.
    fn random(&mut self, word: Name) -> Parsed<Kind> {
        let mut weight = None;
        let values = if self.is_at(1, "in") {
            let values = self.filtered("in")?;
            self.expect(":", " and the weight of each value")?;
            weight = Some(self.test()?.into());
            values
        } else {
            Binding { name: Name { text: String::new(), ..word }, domain: self.domain()?, filter: None }
        };
        self.expect(")", "")?;
        Ok(Kind::Random(values.into(), weight))
    }

    fn braced(&mut self) -> Parsed<Expression> {
        self.expect("{", "")?;
        let value = self.test()?;
        self.expect("}", "").map(|()| value)
    }

    pub(super) fn node(&self, kind: Kind, start: Span) -> Parsed<Expression> {
        let of_domain = |domain: &Domain| match domain {
            Domain::Range(low, high) => low.depth.max(high.depth),
            _ => 0,
        };
        let deepest = |parts: &[Expression]| parts.iter().map(|part| part.depth).max().unwrap_or(0);
        let depth = 1 + match &kind {
            Kind::List(parts) | Kind::Call(_, parts) => deepest(parts),
            Kind::Template(parts) => {
                let depth = |part: &Part| if let Part::Hole(hole) = part { hole.depth } else { 0 };
                parts.iter().map(depth).max().unwrap_or(0)
            }
            Kind::If(parts) => deepest(&**parts),
            Kind::Index(left, right) | Kind::Binary(_, left, right) => left.depth.max(right.depth),
            Kind::Unary(_, operand) | Kind::Formatted(operand, _) => operand.depth,
            Kind::Order(binding, key) => key.depth.max(of_domain(&binding.domain)),
            Kind::Random(values, weight) => {
                let inner = values.filter.iter().chain(weight.as_deref()).map(|part| part.depth);
                inner.fold(of_domain(&values.domain), usize::max)
            }
            Kind::In(value, domain) => value.depth.max(of_domain(domain)),
            Kind::Fold(_, bindings, body) => bindings
                .iter()
                .map(|it| of_domain(&it.domain).max(deepest(it.filter.as_slice())))
                .fold(body.depth, usize::max),
            _ => 0,
        };
        let span = self.since(start);
        if depth > NESTING { Err(too_deep(span)) } else { Ok(Expression { kind, span, depth }) }
    }
}
