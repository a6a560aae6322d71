//! The types of expressions.

use bestplay_text::plural;

use super::lookups::Body;
use super::scope::{Callable, Meaning};
use super::{Checked, Checker, foreign};
use crate::operators::{Binary, Fold, Unary};
use crate::program::{Axis, Domain, Expression, Kind, Loop, Place, Role, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree;

/// What an expression stands for.
pub(super) enum Value {
    Single(Expression, Type),
    /// A place with indexes still to give.
    Array(Place),
}

pub(super) fn mismatch(span: Span, found: Type, wanted: Type) -> Problem {
    let problem =
        Problem::new(span, format!("this is {}", found.noun()), format!("{} was expected", wanted.noun()));
    match (found, wanted) {
        (Type::Integer, Type::Bool) => problem.help("compare it: `x != 0`"),
        (Type::Bool, Type::Integer) => problem.help("`int(test)` is 1 or 0"),
        (Type::Character, Type::Integer) => problem.help("`int(c)` gives a character's code"),
        (Type::Integer, Type::Character) => problem.help("a character goes in single quotes: '1'"),
        _ => problem,
    }
}

pub(super) fn no_value(name: &tree::Name) -> Problem {
    name.problem("gives no value", "a value was expected")
}

impl Checker<'_> {
    pub(super) fn typed(&mut self, written: &tree::Expression, wanted: Type) -> Checked<Expression> {
        match self.single(written)? {
            (expression, found) if found == wanted => Ok(expression),
            (_, found) => Err(mismatch(written.span, found, wanted)),
        }
    }

    pub(super) fn single(&mut self, written: &tree::Expression) -> Checked<(Expression, Type)> {
        match self.value(written)? {
            Value::Single(expression, of) => Ok((expression, of)),
            Value::Array(place) => Err(self.not_single(written, &place)),
        }
    }

    pub(super) fn not_single(&self, written: &tree::Expression, place: &Place) -> Problem {
        let problem = Problem::new(written.span, "this is an array", "a single value was expected");
        match written.kind {
            tree::Kind::Text(_) => problem
                .help("one character goes in single quotes: '#'; for one of several, write `c in \"#.\"`"),
            _ => problem.help(format!(
                "give it {} more",
                plural(self.axes(place).count(), "index").replace("xs", "xes")
            )),
        }
    }

    pub(super) fn value(&mut self, written: &tree::Expression) -> Checked<Value> {
        self.deeper(1, written.span, |this| this.value_here(written))
    }

    fn value_here(&mut self, written: &tree::Expression) -> Checked<Value> {
        let span = written.span;
        let (kind, of) = match &written.kind {
            tree::Kind::Integer(value) => (Kind::Constant(*value), Type::Integer),
            tree::Kind::Bool(value) => (Kind::Constant((*value).into()), Type::Bool),
            tree::Kind::Character(value) => (Kind::Constant(u32::from(*value).into()), Type::Character),
            tree::Kind::Text(_) | tree::Kind::List(_) => {
                return Ok(Value::Array(Place::whole(self.literal(written)?, span)));
            }
            tree::Kind::Template(_) => {
                let label = "it can only be a whole branch of a hole, whose value is printed";
                return Err(Problem::new(span, "text with holes is no value", label));
            }
            tree::Kind::Formatted(..) => {
                return Err(Problem::new(span, "a hole with a format is no value", "it can only be printed"));
            }
            tree::Kind::Order(binding, key) => return self.order_by(binding, key, span),
            tree::Kind::Random(values, weight) => return self.random(values, weight.as_deref(), span),
            tree::Kind::Name(name) => return self.named(name, span),
            tree::Kind::Index(array, index) => return self.indexed(array, index, span),
            tree::Kind::Call(name, arguments) => return self.call(name, arguments, span),
            tree::Kind::Unary(operator, operand) => {
                let of = if *operator == Unary::Not { Type::Bool } else { Type::Integer };
                (Kind::Unary(*operator, self.typed(operand, of)?.into()), of)
            }
            tree::Kind::Binary(operator, left, right) => return self.binary(*operator, left, right, span),
            tree::Kind::In(value, domain) => {
                let (value, found) = self.single(value)?;
                let (domain, wanted) = self.domain(domain)?;
                match domain {
                    _ if found != wanted => return Err(mismatch(value.span, found, wanted)),
                    Domain::Range(low, high) => (Kind::Within(Box::new([value, low, high])), Type::Bool),
                    Domain::Characters(characters) => (Kind::Among(value.into(), characters), Type::Bool),
                }
            }
            tree::Kind::If(parts) => {
                let test = self.typed(&parts[0], Type::Bool)?;
                let (then, of) = self.single(&parts[1])?;
                (Kind::If(Box::new([test, then, self.typed(&parts[2], of)?])), of)
            }
            tree::Kind::Fold(fold, bindings, body) => self.fold(*fold, bindings, body)?,
        };
        Ok(Value::Single(Expression::new(kind, span), of))
    }

    fn named(&mut self, name: &str, span: Span) -> Checked<Value> {
        if let Some(fact) = self.fact(name, span)? {
            return Ok(Value::Single(fact, Type::Integer));
        }
        let place = match self.meaning(name).ok_or_else(|| self.unknown(name, span))? {
            Meaning::Variable(id) | Meaning::Counter(id) => Place::whole(id, span),
            Meaning::OnThisLine { array, index } => {
                self.reads.push(index);
                Place { variable: array, indexes: vec![Expression::variable(index, span)], span }
            }
            Meaning::Score(_) => {
                return Err(Problem::new(span, format!("the score, `{name}`, cannot be read"), "moves only change it")
                    .help(format!("if a rule depends on it, keep it in a `state` variable as well; in the answer it is `{{{name}}}`")));
            }
        };
        self.reads.push(place.variable);
        Ok(self.at(place))
    }

    /// The value at `place`.
    pub(super) fn at(&self, place: Place) -> Value {
        let of = self.program.variables[place.variable].of;
        if self.axes(&place).next().is_some() {
            Value::Array(place)
        } else {
            Value::Single(Expression::read(place), of)
        }
    }

    fn indexed(&mut self, array: &tree::Expression, index: &tree::Expression, span: Span) -> Checked<Value> {
        let mut place = self.array(array)?;
        let of = self.program.variables[place.variable].indexes[place.indexes.len()];
        place.indexes.push(self.typed(index, of)?);
        Ok(self.at(Place { span, ..place }))
    }

    pub(super) fn array(&mut self, written: &tree::Expression) -> Checked<Place> {
        match self.value(written)? {
            Value::Array(place) => Ok(place),
            Value::Single(_, of) => {
                Err(Problem::new(written.span, format!("this is {}", of.noun()), "an array was expected"))
            }
        }
    }

    fn binary(
        &mut self,
        operator: Binary,
        left: &tree::Expression,
        right: &tree::Expression,
        span: Span,
    ) -> Checked<Value> {
        if operator == Binary::Remainder
            && let Some(remainder) = self.count_modulo(left, right, span)?
        {
            return Ok(Value::Single(remainder, Type::Integer));
        }
        let (left, takes, gives) = match operator {
            Binary::And | Binary::Or => (self.typed(left, Type::Bool)?, Type::Bool, Type::Bool),
            Binary::Equal | Binary::Unequal => match self.value(left)? {
                Value::Single(left, of) => (left, of, Type::Bool),
                Value::Array(place) => {
                    let Value::Array(other) = self.value(right)? else {
                        return Err(self.not_single(left, &place));
                    };
                    let mut test = self.arrays_equal(place, other, span)?;
                    if operator == Binary::Unequal {
                        test = Expression::new(Kind::Unary(Unary::Not, test.into()), span);
                    }
                    return Ok(Value::Single(test, Type::Bool));
                }
            },
            Binary::BitOr | Binary::BitAnd => {
                let left = self.bits(operator, left)?;
                let right = self.bits(operator, right)?;
                return Ok(Value::Single(Expression::binary(operator, left, right, span), Type::Integer));
            }
            _ if operator.opposite().is_some() => {
                self.ordered(left).map(|(left, of)| (left, of, Type::Bool))?
            }
            _ => (self.typed(left, Type::Integer)?, Type::Integer, Type::Integer),
        };
        Ok(Value::Single(Expression::binary(operator, left, self.typed(right, takes)?, span), gives))
    }

    /// An operand of `|` or `&`.
    fn bits(&mut self, operator: Binary, written: &tree::Expression) -> Checked<Expression> {
        match self.single(written)? {
            (bits, Type::Integer) => Ok(bits),
            (_, found) => {
                let word = if operator == Binary::BitOr { "or" } else { "and" };
                let help = format!(
                    "`{}` works on the bits of integers; for tests, write `{word}`",
                    operator.symbol()
                );
                Err(mismatch(written.span, found, Type::Integer).help(help))
            }
        }
    }

    /// An integer or a character.
    pub(super) fn ordered(&mut self, written: &tree::Expression) -> Checked<(Expression, Type)> {
        match self.single(written)? {
            (_, Type::Bool) => Err(mismatch(written.span, Type::Bool, Type::Integer)),
            ordered => Ok(ordered),
        }
    }

    fn fold(
        &mut self,
        fold: Fold,
        bindings: &[tree::Binding],
        body: &tree::Expression,
    ) -> Checked<(Kind, Type)> {
        self.looping(bindings, body.span, |this, mut loops| {
            let (body, of) = match fold {
                Fold::All | Fold::Any => (this.typed(body, Type::Bool)?, Type::Bool),
                Fold::Count => (this.typed(body, Type::Bool)?, Type::Integer),
                Fold::Sum => (this.typed(body, Type::Integer)?, Type::Integer),
                Fold::Min | Fold::Max => this.ordered(body)?,
            };
            this.find_lookups(&mut loops, Body::Fold(fold, &body));
            Ok((Kind::Fold(fold, loops, body.into()), of))
        })
    }

    /// Runs `check` inside the loops of `bindings`.
    pub(super) fn looping<T>(
        &mut self,
        bindings: &[tree::Binding],
        span: Span,
        check: impl FnOnce(&mut Self, Vec<Loop>) -> Checked<T>,
    ) -> Checked<T> {
        self.scoped(|this| {
            this.deeper(bindings.len(), span, |this| {
                let loops = bindings.iter().map(|binding| this.counter(binding)).collect::<Checked<_>>()?;
                check(this, loops)
            })
        })
    }

    /// Declares the variable of a loop.
    pub(super) fn counter(&mut self, binding: &tree::Binding) -> Checked<Loop> {
        let (domain, of) = self.domain(&binding.domain)?;
        let span = binding.name.span;
        let ((low, high), through) = match domain {
            Domain::Range(low, high) => ((low, high), None),
            Domain::Characters(characters) => {
                let kind = tree::Kind::Text(characters.into_iter().collect());
                let array = self.literal(&tree::Expression { kind, span, depth: 1 })?;
                (Axis { array, index: 0 }.ends(span), Some(array))
            }
        };
        let variable = self.variable(&binding.name, Role::Local, of, Vec::new())?;
        self.scope.push((binding.name.text.clone(), Meaning::Counter(variable)));
        let filter = binding.filter.as_ref().map(|test| self.typed(test, Type::Bool)).transpose()?;
        Ok(Loop { through, filter, ..Loop::over(variable, (low, high)) })
    }

    pub(super) fn domain(&mut self, written: &tree::Domain) -> Checked<(Domain, Type)> {
        Ok(match written {
            tree::Domain::Range(low, high) => {
                let (low, of) = self.ordered(low)?;
                (Domain::Range(low, self.typed(high, of)?), of)
            }
            tree::Domain::Bool(span) => {
                (Domain::Range(Expression::constant(0, *span), Expression::constant(1, *span)), Type::Bool)
            }
            tree::Domain::Characters(text, span) => {
                self.charge(0, text.chars().count(), *span)?;
                let mut seen = std::collections::HashSet::new();
                let distinct = text.chars().filter(|&character| seen.insert(character)).collect();
                (Domain::Characters(distinct), Type::Character)
            }
        })
    }

    fn call(&mut self, name: &tree::Name, arguments: &[tree::Expression], span: Span) -> Checked<Value> {
        let Some(callable) = self.callables.get(&name.text).cloned() else {
            return self.built_in(name, arguments, span);
        };
        let Some(of) = callable.gives else {
            return Err(no_value(name)
                .help("a function with a value is written `fn f(a) = value`, or `fn f(a) -> int { … }`"));
        };
        let arguments = self.arguments(name, &callable, arguments)?;
        let mut call = Expression::new(Kind::Call(callable.index, arguments), span);
        call.size += self.program.functions[callable.index].body.size;
        Ok(Value::Single(self.written_out_for_count(call), of))
    }

    pub(super) fn not_callable(&self, name: &tree::Name) -> Problem {
        if let Some(tree::Declared::Function(own, ..)) = self.enclosing(name.span)
            && own.text == name.text
        {
            return name.problem("calls itself", "there is no recursion; use a loop");
        }
        if self.meaning(&name.text).is_some() {
            return name.problem("is not a function", "an index goes in square brackets");
        }
        match foreign::advice(&name.text) {
            Some(advice) if !self.is_declared_later(&name.text, name.span) => {
                name.problem("is not declared", "there is no such built-in function").help(advice)
            }
            _ => self.unknown(&name.text, name.span),
        }
    }

    pub(super) fn arguments(
        &mut self,
        name: &tree::Name,
        callable: &Callable,
        arguments: &[tree::Expression],
    ) -> Checked<Vec<Expression>> {
        if arguments.len() != callable.parameters.len() {
            let message = format!("`{}` takes {}", name.text, plural(callable.parameters.len(), "argument"));
            return Err(Problem::new(name.span, message, format!("it is given {}", arguments.len())));
        }
        self.charge(callable.depth, callable.operations, name.span)?;
        self.reads.extend(&callable.reads);
        let check = |(argument, &wanted): (&tree::Expression, &Type)| match self.single(argument)? {
            (expression, found) if found == wanted => Ok(expression),
            (_, found) if wanted == Type::Integer => Err(mismatch(argument.span, found, wanted)
                .help("a parameter is an integer unless it says otherwise: `fn f(c: char, b: bool)`")),
            (_, found) => Err(mismatch(argument.span, found, wanted)),
        };
        arguments.iter().zip(&callable.parameters).map(check).collect()
    }
}
