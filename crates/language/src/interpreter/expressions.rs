//! The values of expressions.

use std::ops::Range;

use bestplay_input as input;

use super::{Flow, Machine, RunError, RunResult};
use crate::lookup::{chosen, measured};
use crate::operators::{Binary, Fold, Unary};
use crate::program::{Axis, Expression, Fact, Id, Kind, Loop, Place, Role};
use crate::source::{Problem, Span};

impl Machine<'_> {
    pub fn holds(&mut self, test: &Expression) -> RunResult<bool> {
        Ok(self.value(test)? != 0)
    }

    #[inline]
    pub fn value(&mut self, expression: &Expression) -> RunResult<i64> {
        match &expression.kind {
            Kind::Constant(value) => Ok(*value),
            Kind::Read(place) => {
                let offset = self.offset(place)?;
                self.note_read(place.variable, offset);
                Ok(self.load(place.variable, offset))
            }
            _ => self.compound(expression),
        }
    }

    fn compound(&mut self, expression: &Expression) -> RunResult<i64> {
        let span = expression.span;
        self.fuel -= 1;
        if self.facts.is_some()
            && let Some(value) = self.value_from_count(expression)?
        {
            return Ok(value);
        }
        Ok(match &expression.kind {
            Kind::Constant(_) | Kind::Read(_) => self.value(expression)?,
            Kind::Unary(operator, operand) => {
                let operand = self.value(operand)?;
                operator.apply(operand).ok_or_else(|| bad_operand(*operator, operand, span))?
            }
            Kind::Binary(operator, parts) => match (operator, self.value(&parts[0])?) {
                (Binary::And, 0) => 0,
                (Binary::Or, 1) => 1,
                (_, left) => apply(*operator, left, self.value(&parts[1])?, span)?,
            },
            Kind::Within(parts) => {
                let value = self.value(&parts[0])?;
                (self.value(&parts[1])?..=self.value(&parts[2])?).contains(&value).into()
            }
            Kind::Among(value, characters) => {
                characters.contains(&input::character(self.value(value)?)).into()
            }
            Kind::If(parts) => {
                let branch = if self.holds(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])?
            }
            Kind::Call(index, arguments) => {
                let function = &self.program.functions[*index];
                self.pass(&function.parameters, arguments)?;
                self.value(&function.body)?
            }
            Kind::Body(block) => match self.run(block)? {
                Flow::Return => self.given,
                _ => return Err(no_return(span).into()),
            },
            Kind::Fold(fold, loops, body) => self.fold(*fold, loops, body, span)?,
            Kind::Roll(roll) => self.roll(roll, span)?,
            Kind::First(axis) => self.axis(*axis).first,
            Kind::Length(axis) => self.axis(*axis).len as i64,
            Kind::RowLength(place) => self.rest(place)?.len() as i64,
            Kind::SharedLength(one, other) => match (self.axis(*one).len, self.axis(*other).len) {
                (one, other) if one == other => one as i64,
                (one, other) => {
                    let label = format!("one has {one} where the other has {other}");
                    return Err(Problem::new(span, "the arrays differ in shape", label).into());
                }
            },
            Kind::Measure(measure) => measured(self.matches, *measure),
            Kind::Fact(fact) => self.fact(*fact, span)?,
            Kind::CountModulo(_) => return Err(too_early(span).into()),
        })
    }

    /// Gives parameters their values. All are worked out first, since one may call the same function.
    pub(super) fn pass(&mut self, parameters: &[Id], arguments: &[Expression]) -> RunResult<()> {
        self.tick()?;
        let base = self.locals.len();
        for argument in arguments {
            let value = self.value(argument)?;
            self.locals.push(value);
        }
        for (index, &parameter) in parameters.iter().enumerate() {
            self.locals[parameter] = self.locals[base + index];
        }
        self.locals.truncate(base);
        Ok(())
    }

    fn fold(&mut self, fold: Fold, loops: &[Loop], body: &Expression, span: Span) -> RunResult<i64> {
        let (start, operator) = fold.parts();
        let mut is_empty = true;
        let mut total = start;
        self.each(loops, &mut |this| {
            (total, is_empty) = (apply(operator, total, this.value(body)?, span)?, false);
            Ok(if matches!(fold, Fold::All | Fold::Any) && total != start { Flow::Break } else { Flow::Next })
        })?;
        if let Some((lookup, _)) = chosen(self.matches, &loops[0])
            && let Some(rest) = &self.program.lookups[lookup].rest
        {
            return apply(operator, total, self.value(rest)?, span);
        }
        if is_empty && matches!(fold, Fold::Min | Fold::Max) {
            return Err(no_values(operator, span).into());
        }
        Ok(total)
    }

    fn axis(&self, axis: Axis) -> input::Axis {
        self.values.0[axis.array].axes[axis.index]
    }

    /// How far into its variable `place` is, in rows of the indexes that it lacks.
    #[inline]
    pub(super) fn offset(&mut self, place: &Place) -> RunResult<usize> {
        let mut offset = 0;
        for (index, written) in place.indexes.iter().enumerate() {
            let value = self.value(written)?;
            let (axis, start) = self.values.0[place.variable].slice(index, offset);
            offset = start + axis.offset(value).ok_or_else(|| self.outside(place, index, offset, value))?;
        }
        Ok(offset)
    }

    /// The cells of a row: a place that lacks only its last index.
    pub(super) fn rest(&mut self, place: &Place) -> RunResult<Range<usize>> {
        let (axis, start) = self.values.0[place.variable].slice(place.indexes.len(), self.offset(place)?);
        Ok(start..start + axis.len)
    }

    #[inline]
    pub(super) fn load(&self, id: Id, offset: usize) -> i64 {
        let variable = &self.program.variables[id];
        match (variable.role, self.instance) {
            (Role::Local, _) if variable.indexes.is_empty() => self.locals[id],
            (Role::Local | Role::State, Some(instance)) => self.memory[instance.homes[id] + offset],
            (Role::Local, None) => self.local_arrays[id][offset],
            _ => self.values.0[id].cells.get(offset),
        }
    }

    #[cold]
    fn outside(&self, place: &Place, index: usize, row: usize, value: i64) -> Problem {
        let variable = &self.program.variables[place.variable];
        let array = &self.values.0[place.variable];
        let of = variable.indexes[index];
        let axis = array.slice(index, row).0;
        let name = match &*variable.name {
            "" => "the list".into(),
            name if variable.is_ragged && index == 1 => {
                format!("`{name}[{}]`", variable.indexes[0].quoted(array.axes[0].first + row as i64))
            }
            name => format!("`{name}`"),
        };
        let label = match i64::try_from(axis.last()) {
            Ok(last) if axis.len > 0 => {
                format!("its indexes are {}..{}", of.quoted(axis.first), of.quoted(last))
            }
            _ => "it is empty".into(),
        };
        let help = match (value, axis.first) {
            (0, 1) => {
                "these indexes start at 1; if the move can go off the edge, `require` that it does not, first"
            }
            _ => "if the move can go off the edge, `require` that it does not, first",
        };
        let problem = Problem::new(
            place.indexes[index].span,
            format!("index {} is outside {name}", of.quoted(value)),
            label,
        );
        if self.current.is_some() { problem.help(help) } else { problem }
    }

    fn fact(&self, fact: Fact, span: Span) -> RunResult<i64> {
        let (facts, case) = self.facts.ok_or_else(|| too_early(span))?;
        let value = match fact {
            Fact::Best => i64::try_from(&facts.best.first).ok(),
            Fact::Later(place) => {
                i64::try_from(facts.best.later.get(place).ok_or_else(|| too_early(span))?).ok()
            }
            Fact::Winner => Some(facts.best.winner().map_or(0, |place| place as i64 + 1)),
            Fact::Grundy => facts.best.verdict.as_ref().and_then(|verdict| verdict.grundy?.try_into().ok()),
            Fact::Length if facts.best.is_bare_draw() => {
                let problem =
                    Problem::new(span, "a draw has no `length`", "nobody hurries, and nobody delays");
                return Err(problem
                    .help("test for it, as in `{if winner == 0 { -1 } else { length }}`")
                    .into());
            }
            Fact::Length => i64::try_from(&facts.length).ok(),
            Fact::Shortest => i64::try_from(facts.lengths.shortest).ok(),
            Fact::Longest => {
                i64::try_from(facts.lengths.longest.ok_or_else(|| infinite("`longest`", span))?).ok()
            }
            Fact::Move => return Err(too_early(span).into()),
            Fact::Case => i64::try_from(case).ok(),
            Fact::Count => facts.count.number().and_then(|count| i64::try_from(count).ok()),
        };
        Ok(value.ok_or_else(|| overflow(span, "this passes 64 bits".into()))?)
    }
}

#[inline]
pub(super) fn apply(operator: Binary, left: i64, right: i64, span: Span) -> Result<i64, RunError> {
    operator.apply(left, right).ok_or_else(|| bad_operands(operator, left, right, span).into())
}

#[cold]
fn bad_operands(operator: Binary, left: i64, right: i64, span: Span) -> Problem {
    let symbol = operator.symbol();
    let label = match Binary::WRITTEN.contains(&operator) {
        true => format!("this is {left} {symbol} {right}"),
        false => format!("this is {symbol}({left}, {right})"),
    };
    match operator {
        Binary::Divide | Binary::Remainder if right == 0 => Problem::new(span, "division by zero", label),
        Binary::Pow if right < 0 => Problem::new(span, "the exponent is negative", label),
        _ if operator.takes_bit() && !(0..64).contains(&right) => {
            Problem::new(span, "bits are numbered 0..63", label)
        }
        _ => overflow(span, label),
    }
}

#[cold]
fn bad_operand(operator: Unary, operand: i64, span: Span) -> Problem {
    let name = match operator {
        Unary::Isqrt => "isqrt",
        Unary::Popcount => "popcount",
        _ => return overflow(span, format!("{operand} has no opposite in 64 bits")),
    };
    Problem::new(span, format!("`{name}` takes no negative number"), format!("this is {name}({operand})"))
}

#[cold]
pub(super) fn no_values(operator: Binary, span: Span) -> Problem {
    Problem::new(span, format!("`{}` of no values", operator.symbol()), "the range is empty")
}

#[cold]
fn no_return(span: Span) -> Problem {
    Problem::new(span, "a function has ended without a value", "each way through this one needs a `return`")
}

pub(super) fn overflow(span: Span, label: String) -> Problem {
    Problem::new(span, "overflow: the result does not fit 64 bits", label)
}

pub(super) fn infinite(what: &str, span: Span) -> Problem {
    Problem::new(span, format!("{what} is infinite"), "a cycle of free moves lies on a best play")
}

pub(super) fn too_early(span: Span) -> Problem {
    Problem::new(span, "this is known only once the game is solved", "a constant was expected")
}
