//! The types of statements.

use super::arrays::looped;
use super::expressions::Value;
use super::lookups::Body;
use super::parts::must_not_stop_at_one_part;
use super::scope::Meaning;
use super::{Checked, Checker};
use crate::operators::Binary;
use crate::program::{Expression, Kind, Place, Role, Statement, Type};
use crate::source::Problem;
use crate::syntax::tree;

impl Checker<'_> {
    pub(super) fn block(&mut self, written: &[tree::Statement]) -> Checked<Vec<Statement>> {
        self.depth += 1;
        let may_roll = std::mem::replace(&mut self.may_roll, true);
        let checked = self.scoped(|this| {
            let mut out = Vec::new();
            for statement in written {
                this.statement(statement, &mut out)?;
            }
            Ok(out)
        });
        self.depth -= 1;
        self.may_roll = may_roll;
        checked
    }

    fn loop_body(&mut self, written: &[tree::Statement]) -> Checked<Vec<Statement>> {
        self.loops += 1;
        let body = self.block(written);
        self.loops -= 1;
        body
    }

    fn statement(&mut self, written: &tree::Statement, out: &mut Vec<Statement>) -> Checked<()> {
        self.operations += 1;
        let statement = match written {
            tree::Statement::Let(declared) => self.local(declared)?.1,
            tree::Statement::Assign(target, operator, value) => {
                return self.assignment(target, *operator, value, out);
            }
            tree::Statement::If(test, then, otherwise) => {
                Statement::If(self.typed(test, Type::Bool)?, self.block(then)?, self.block(otherwise)?)
            }
            tree::Statement::For(bindings, body) => {
                must_not_stop_at_one_part(body)?;
                self.looping(bindings, bindings[0].name.span, |this, mut loops| {
                    let body = this.loop_body(body)?;
                    this.find_lookups(&mut loops, Body::Statements(&body));
                    Ok(Statement::For(loops, body))
                })?
            }
            tree::Statement::While(test, body) => {
                Statement::While(self.typed(test, Type::Bool)?, self.loop_body(body)?)
            }
            tree::Statement::Call(name, arguments) => self.procedure_call(name, arguments, out)?,
            tree::Statement::Require(test) => {
                self.effects.needs_a_move.get_or_insert(test.span);
                Statement::Require(self.without_rolls(|this| this.typed(test, Type::Bool))?)
            }
            tree::Statement::Break(span) if self.loops == 0 => {
                return Err(Problem::new(
                    *span,
                    "`break` stands outside any loop",
                    "to end the move here, write `return`",
                ));
            }
            tree::Statement::Break(_) => Statement::Break,
            tree::Statement::Return(span) => self.charge(0, 0, *span).map(|()| Statement::Return)?,
            tree::Statement::Give(value) => {
                Statement::Give(self.typed(value, self.gives.unwrap_or(Type::Integer))?)
            }
            tree::Statement::Finish(span) => {
                self.effects.needs_a_move.get_or_insert(*span);
                self.effects.finishes = true;
                Statement::Finish
            }
            tree::Statement::OfPlayer(word) => self.of_player(word, out)?,
            tree::Statement::Split(span, bindings, blocks) => self.split(*span, bindings, blocks)?,
        };
        out.push(statement);
        Ok(())
    }

    fn assignment(
        &mut self,
        target: &tree::Expression,
        operator: Option<Binary>,
        value: &tree::Expression,
        out: &mut Vec<Statement>,
    ) -> Checked<()> {
        let span = target.span.to(value.span);
        if let tree::Kind::Name(name) = &target.kind
            && let Some(Meaning::Score(place)) = self.meaning(name)
        {
            out.push(self.score(place, operator, value, span)?);
            return Ok(());
        }
        let mut place = self.target(target)?;
        let variable = &self.program.variables[place.variable];
        if self.hides_score(&variable.name, operator) {
            let message = format!("a local `{}` hides the score", variable.name);
            return Err(Problem::new(target.span, message, "this would change the local")
                .help("give the local another name"));
        }
        let value = match operator {
            None => self.value(value)?,
            Some(operator) => {
                let mut old = self.typed(target, Type::Integer)?;
                if self.roll_in(&place).is_some() {
                    // `seen[random(1..6)] += 1` rolls once.
                    place = self.settled_place(place, out)?;
                    old = Expression::read(place.clone());
                }
                let value = self.typed(value, Type::Integer)?;
                Value::Single(Expression::binary(operator, old, value, span), Type::Integer)
            }
        };
        self.assign(Place { span, ..place }, value, span, out)
    }

    /// A place that is about to be assigned.
    fn target(&mut self, written: &tree::Expression) -> Checked<Place> {
        let span = written.span;
        let place = match (self.value(written)?, &written.kind) {
            (
                Value::Array(place) | Value::Single(Expression { kind: Kind::Read(place), .. }, _),
                tree::Kind::Name(_) | tree::Kind::Index(..),
            ) => place,
            _ => return Err(Problem::new(span, "this cannot be assigned", "a variable was expected")),
        };
        let variable = &self.program.variables[place.variable];
        let refuse = |label, help: &str| {
            Err(Problem::new(span, format!("`{}` cannot be assigned", variable.name), label).help(help))
        };
        match (variable.role, self.meaning(&variable.name)) {
            (Role::Constant, _) => refuse(
                "it is fixed once the input is read",
                "what moves change is a `state`, which can start as a copy of it",
            ),
            _ if self.turns.is_turn(place.variable) => refuse(
                "the players alternate by themselves",
                "to let the mover move once more, write `again`",
            ),
            (_, Some(Meaning::Counter(_))) => {
                refuse("it takes each value of its range in turn", "copy it with `let`")
            }
            (Role::Local, _) if self.first_of_part.is_some_and(|first| place.variable < first) => {
                refuse("a block of a `split` can only read the locals around it", "copy it with `let`")
            }
            (role, _) => {
                self.effects.assigns.extend((role == Role::State).then_some(place.variable));
                Ok(place)
            }
        }
    }

    fn procedure_call(
        &mut self,
        name: &tree::Name,
        arguments: &[tree::Expression],
        out: &mut Vec<Statement>,
    ) -> Checked<Statement> {
        let unused = || {
            let message = format!("the value of `{}` is not used", name.text);
            Problem::new(name.span, message, "a statement was expected")
        };
        let Some(callable) = self.callables.get(&name.text).cloned() else {
            return match (&*name.text, arguments) {
                ("swap", [one, other]) => self.swap(one, other, out),
                ("swap", _) => Err(Problem::new(name.span, "`swap` takes 2 arguments", "write `swap(a, b)`")),
                ("min" | "max" | "abs" | "len" | "int", _) => Err(unused()),
                ("gcd" | "isqrt" | "pow" | "xor" | "popcount" | "bit", _) => Err(unused()),
                ("order" | "sorted", _) => Err(unused().help("it gives a new array: `let s = sorted(a)`")),
                _ => Err(self.not_callable(name)),
            };
        };
        if callable.gives.is_some() {
            return Err(unused().help("to allow the move only if it is true, write `require` before it"));
        }
        let arguments = self.arguments(name, &callable, arguments)?;
        self.effects.needs_a_move =
            self.effects.needs_a_move.or(callable.effects.needs_a_move.map(|_| name.span));
        self.effects.finishes |= callable.effects.finishes;
        self.effects.rolls = self.effects.rolls.or(callable.effects.rolls);
        for (ours, theirs) in self.effects.scores.iter_mut().zip(callable.effects.scores) {
            *ours |= theirs;
        }
        self.effects.assigns.extend(callable.effects.assigns);
        if callable.effects.splits.is_some() {
            self.note_split(name.span)?;
            self.effects.may_leave_no_part |= callable.effects.may_leave_no_part;
            self.effects.assigns_in_parts.extend(callable.effects.assigns_in_parts);
        }
        Ok(Statement::Call(callable.index, arguments))
    }

    fn swap(
        &mut self,
        one: &tree::Expression,
        other: &tree::Expression,
        out: &mut Vec<Statement>,
    ) -> Checked<Statement> {
        let span = one.span.to(other.span);
        let mut places = [self.target(one)?, self.target(other)?];
        if self.axes(&places[0]).next().is_some() {
            let [one, other] = places;
            places = [self.settled_place(one, out)?, self.settled_place(other, out)?];
        }
        let (loops, [one, other]) = self.cells(places, span)?;
        Ok(looped(loops, Statement::Swap(one, other)))
    }
}
