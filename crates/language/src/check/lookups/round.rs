//! Runs one round of a loop on symbols, along each of its paths.
//!
//! A test that is not settled forks the run. Each path is run from the start again, with the decisions that lead to it.

use super::terms::{Symbols, Term, Uses, Value, add_once, same};
use crate::limits::SCORES;
use crate::operators::{Binary, Fold, Unary};
use crate::program::{Expression, Id, Kind, Loop, Place, Role, Statement};
use crate::source::Span;

/// The size of the largest expression that is worked out before a loop.
pub(super) const MOST_PROBED: usize = 150;

/// What the innermost loop repeats.
#[derive(Clone, Copy)]
pub(in crate::check) enum Body<'p> {
    Move(&'p [Statement]),
    Statements(&'p [Statement]),
    Fold(Fold, &'p Expression),
}

/// That `keys` do not all equal columns, but for those that are `ignored`.
#[derive(Clone, Copy, Default)]
pub(super) struct Assumption<'r> {
    pub(super) keys: &'r [Term],
    pub(super) ignored: &'r [Vec<Expression>],
    /// Of the lookup that is to come of it.
    pub(super) number: usize,
}

/// What all paths have shown. Most fields are those of a [`crate::program::Lookup`].
#[derive(Default)]
pub(super) struct Findings {
    /// Some path may have an effect, and no exception rules it out.
    pub(super) has_failed: bool,
    /// All that was compared with a column.
    pub(super) keys: Vec<Term>,
    pub(super) columns: Vec<Vec<Expression>>,
    pub(super) measured: Vec<Expression>,
    pub(super) probes: Vec<Expression>,
    pub(super) exceptions: Vec<Expression>,
    /// A probe may fail where no round would.
    pub(super) may_fail_alone: bool,
    pub(super) enters_body: bool,
    /// The comparison of a column with the key that each round makes before any other test, outside all calls.
    pub(super) first_test: Option<Span>,
    pub(super) rest: Option<Expression>,
}

/// Why a path ends early.
pub(super) enum End {
    /// A `where` or a `require` drops it, and it leaves no trace.
    Dropped,
    /// It may have an effect, or cannot be followed.
    Acts,
}

pub(super) type Step<T> = Result<T, End>;

pub(super) struct Round<'r, 'p> {
    pub(super) symbols: &'r mut Symbols<'p>,
    pub(super) assumption: Assumption<'r>,
    pub(super) is_move: bool,
    pub(super) found: Findings,
    /// The outcomes of the tests that fork this path, and how many of them it has come to.
    decisions: Vec<bool>,
    decided: usize,
    /// What those tests say that is the same in every round.
    pub(super) condition: Option<Expression>,
    /// By key: the column that this path has last seen it equal.
    pub(super) equals: Vec<Option<Expression>>,
    /// Some round may not come this far.
    pub(super) is_conditional: bool,
    pub(super) calls: usize,
    points: [Option<Value>; SCORES],
}

impl<'r, 'p> Round<'r, 'p> {
    /// Follows each path of a round of the first of `loops`.
    pub(super) fn explore(
        symbols: &'r mut Symbols<'p>,
        loops: &[Loop],
        body: Body,
        assumption: Assumption<'r>,
    ) -> Findings {
        let mut round = Round {
            symbols,
            assumption,
            is_move: matches!(body, Body::Move(_)),
            found: Findings::default(),
            decisions: Vec::new(),
            decided: 0,
            condition: None,
            equals: Vec::new(),
            is_conditional: false,
            calls: 0,
            points: Default::default(),
        };
        loop {
            round.follow(loops, body);
            // The next path takes the other way at the last test that has one left.
            let Some(last) = round.decisions.iter().rposition(|&holds| !holds) else { break };
            round.decisions.truncate(last);
            round.decisions.push(true);
            if round.symbols.steps_left == 0 {
                break;
            }
        }
        let Round { mut found, symbols, .. } = round;
        found.has_failed |= symbols.steps_left == 0;
        found
    }

    fn follow(&mut self, loops: &[Loop], body: Body) {
        self.symbols.assigned.clear();
        self.decided = 0;
        self.condition = None;
        self.equals = vec![None; self.assumption.keys.len()];
        self.is_conditional = false;
        self.calls = 0;
        self.points = Default::default();
        let Findings { ref probes, ref measured, .. } = self.found;
        let known = (probes.len(), measured.len());
        match self.path(loops, body) {
            Ok(()) | Err(End::Dropped) => {}
            Err(End::Acts) => {
                // All rounds will be tried where this path can be taken, so nothing on it needs a proof.
                self.found.probes.truncate(known.0);
                self.found.measured.truncate(known.1);
                match &self.condition {
                    Some(condition) => drop(add_once(&mut self.found.exceptions, condition)),
                    None => self.found.has_failed = true,
                }
            }
        }
    }

    fn path(&mut self, loops: &[Loop], body: Body) -> Step<()> {
        if !(self.passes(&loops[0])? && self.enters(&loops[1..])?) {
            return Err(End::Dropped);
        }
        self.found.enters_body = true;
        let (fold, written) = match body {
            Body::Move(block) => return self.block(block).and(Err(End::Acts)),
            Body::Statements(block) => {
                return if self.block(block)?.is_none() { Ok(()) } else { Err(End::Acts) };
            }
            Body::Fold(fold, written) => (fold, written),
        };
        let value = self.settled(written)?;
        match (fold, value) {
            (Fold::Min | Fold::Max, Value::Term(term))
                if !term.uses.counter && matches!(loops, [Loop { filter: None, .. }]) =>
            {
                let rest = self.found.rest.get_or_insert_with(|| term.expression.clone());
                if same(rest, &term.expression) { Ok(()) } else { Err(End::Acts) }
            }
            (Fold::Min | Fold::Max, _) => Err(End::Acts),
            (Fold::Sum, value) if value.literal() == Some(0) => Ok(()),
            (Fold::Sum, _) => Err(End::Acts),
            (Fold::All | Fold::Any | Fold::Count, value) => {
                if self.decide(&value)? == (fold == Fold::All) {
                    Ok(())
                } else {
                    Err(End::Acts)
                }
            }
        }
    }

    fn passes(&mut self, each: &Loop) -> Step<bool> {
        each.filter.as_ref().map_or(Ok(true), |filter| self.holds(filter))
    }

    /// Goes into any one round of some inner loops. Says whether their filters let it through.
    pub(super) fn enters(&mut self, loops: &[Loop]) -> Step<bool> {
        for each in loops {
            let low = self.settled(&each.low)?;
            let high = self.settled(&each.high)?;
            let mut counter = Value::Between(None);
            if let (Ok([low, _]), Ok([_, high]), None) = (self.ends(&low), self.ends(&high), each.through) {
                counter = Value::Between(Some(Box::new([low, high])));
            }
            self.symbols.assign(each.variable, counter);
            self.is_conditional = true;
            if !self.passes(each)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Gives `Some` after a `return`, with its value.
    pub(super) fn block(&mut self, block: &[Statement]) -> Step<Option<Value>> {
        for statement in block {
            self.symbols.spend(1).ok_or(End::Acts)?;
            match statement {
                Statement::Assign(place, value) => self.assign(place, value)?,
                Statement::Score(place, operator, points) if self.is_move => {
                    self.score(*place, *operator, points)?
                }
                Statement::If(test, then, otherwise) => {
                    let branch = if self.holds(test)? { then } else { otherwise };
                    if let Some(given) = self.block(branch)? {
                        return Ok(Some(given));
                    }
                }
                Statement::Call(procedure, arguments) => {
                    let procedure = &self.symbols.program.procedures[*procedure];
                    self.call(&procedure.parameters, arguments, &mut |this| this.block(&procedure.body))?;
                }
                Statement::Require(test) => {
                    if !self.holds(test)? {
                        return Err(if self.is_move { End::Dropped } else { End::Acts });
                    }
                }
                Statement::Return => return Ok(Some(Value::Between(None))),
                Statement::Give(value) => return self.settled(value).map(Some),
                Statement::Score(..)
                | Statement::Swap(..)
                | Statement::Split(..)
                | Statement::For(..)
                | Statement::While(..)
                | Statement::Break
                | Statement::Finish => return Err(End::Acts),
            }
        }
        Ok(None)
    }

    /// A move that is dropped takes back what it has assigned. Any other round may assign only its own locals.
    #[inline(never)]
    fn assign(&mut self, place: &Place, value: &Expression) -> Step<()> {
        let is_local = self.symbols.program.variables[place.variable].role == Role::Local;
        if !self.is_move && (!is_local || self.symbols.outer.contains(&place.variable)) {
            return Err(End::Acts);
        }
        self.probe_indexes(place)?;
        let value = self.settled(value)?;
        self.symbols
            .assign(place.variable, if place.indexes.is_empty() { value } else { Value::Between(None) });
        Ok(())
    }

    #[inline(never)]
    fn score(&mut self, place: usize, operator: Binary, written: &Expression) -> Step<()> {
        let points = self.settled(written)?;
        let base = self.symbols.program.base_points()[place];
        let total = match self.points[place].take() {
            None if base == 0 && operator == Binary::Add => points,
            total => {
                self.binary(operator, &total.unwrap_or(literal(base, written.span)), &points, written.span)?
            }
        };
        self.points[place] = Some(total);
        Ok(())
    }

    pub(super) fn call(
        &mut self,
        parameters: &[Id],
        arguments: &[Expression],
        run: &mut dyn FnMut(&mut Self) -> Step<Option<Value>>,
    ) -> Step<Option<Value>> {
        let values = arguments.iter().map(|argument| self.settled(argument)).collect::<Step<Vec<_>>>()?;
        for (&parameter, value) in parameters.iter().zip(values) {
            self.symbols.assign(parameter, value);
        }
        self.calls += 1;
        let given = run(self)?;
        self.calls -= 1;
        for parameter in parameters {
            self.symbols.assigned.remove(parameter);
        }
        Ok(given)
    }

    pub(super) fn holds(&mut self, test: &Expression) -> Step<bool> {
        let value = self.settled(test)?;
        self.decide(&value)
    }

    #[inline(never)]
    pub(super) fn decide(&mut self, test: &Value) -> Step<bool> {
        if let Some(value) = test.literal() {
            return Ok(value != 0);
        }
        if self.decided == self.decisions.len() {
            self.decisions.push(false);
        }
        let holds = self.decisions[self.decided];
        self.decided += 1;
        self.is_conditional = true;
        if let Value::Term(Term { expression, uses: Uses { counter: false, loops: false, .. } }) = test {
            let span = expression.span;
            let mut condition = expression.clone();
            if !holds {
                condition = Expression::new(Kind::Unary(Unary::Not, condition.into()), span);
            }
            // With a part left out, the condition still holds wherever the path can be taken.
            self.condition = Some(match self.condition.take() {
                None => condition,
                Some(earlier) if earlier.size > MOST_PROBED => earlier,
                Some(earlier) => Expression::binary(Binary::And, earlier, condition, span),
            });
        }
        Ok(holds)
    }
}

pub(super) fn literal(value: i64, span: Span) -> Value {
    Value::Term(Term { expression: Expression::constant(value, span), uses: Uses::default() })
}

/// Any value from 0 to `most`.
pub(super) fn up_to(most: i64, span: Span) -> Value {
    Value::Between(Some(Box::new([0, most].map(|end| Expression::constant(end, span)))))
}
