//! Rolls, and what cannot go with them.

use super::expressions::Value;
use super::{Checked, Checker};
use crate::program::{Expression, Fact, Kind, Node, Place, Roll, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree::{self, Declared};

impl Checker<'_> {
    pub(super) fn random(
        &mut self,
        binding: &tree::Binding,
        weight: Option<&tree::Expression>,
        span: Span,
    ) -> Checked<Value> {
        self.note_roll(span)?;
        self.without_rolls(|this| {
            this.looping(std::slice::from_ref(binding), span, |this, mut loops| {
                let values = loops.remove(0);
                let of = this.program.variables[values.variable].of;
                let weight = weight.map(|weight| this.typed(weight, Type::Integer)).transpose()?;
                Ok(Value::Single(Expression::new(Kind::Roll(Roll::Among(values, weight).into()), span), of))
            })
        })
    }

    pub(super) fn chance(
        &mut self,
        cases: &tree::Expression,
        of: &tree::Expression,
        span: Span,
    ) -> Checked<Kind> {
        self.note_roll(span)?;
        let odds = [self.typed(cases, Type::Integer)?, self.typed(of, Type::Integer)?];
        Ok(Kind::Roll(Roll::Chance(odds).into()))
    }

    fn note_roll(&mut self, span: Span) -> Checked<()> {
        if !self.may_roll {
            let help = "a roll stands in the statements of a move, of `start` or of a procedure, but in no `require` and \
                        within no `random`; roll first, as in `let face = random(1..6)`";
            return Err(Problem::new(span, "nothing can be rolled here", "this is a roll").help(help));
        }
        self.effects.rolls.get_or_insert(span);
        Ok(())
    }

    pub(super) fn without_rolls<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let may_roll = std::mem::take(&mut self.may_roll);
        let checked = check(self);
        self.may_roll = may_roll;
        checked
    }

    pub(super) fn roll_in(&self, place: &Place) -> Option<Span> {
        self.program.nodes(place.indexes.iter().map(Node::Expression)).find_map(|node| match node {
            Node::Expression(Expression { kind: Kind::Roll(_), span, .. }) => Some(*span),
            _ => None,
        })
    }

    /// For a row whose indexes are worked out again for each cell.
    pub(super) fn must_not_roll(&self, place: &Place) -> Checked<()> {
        let Some(span) = self.roll_in(place) else { return Ok(()) };
        Err(Problem::new(span, "a roll cannot pick this row", "this is a roll")
            .help("roll first, with `let`"))
    }

    pub(super) fn must_go_with_chance(&self, first_roll: Option<Span>) -> Checked<()> {
        let Some(chance) = &self.program.chance else {
            let Some(span) = first_roll else { return Ok(()) };
            if self.program.players.is_some() {
                return Err(Problem::new(
                    span,
                    "the rules roll, but do not ask for a mean",
                    "this is a roll",
                )
                .help("write `maximize expected points` or `minimize expected cost`"));
            }
            let help = "write `expected moves`, `minimize expected cost`, `maximize expected points` or `probability test`";
            return Err(Problem::new(
                span,
                "the rules roll, but do not ask for a mean or a probability",
                "this is a roll",
            )
            .help(help));
        };
        if let (Some(split), Some(_)) = (self.program.split, &chance.probability) {
            return Err(Problem::new(
                split,
                "`probability` cannot go with `split`",
                "each part would end by itself",
            ));
        }
        for tree::Declaration { word, kind } in self.declarations {
            if matches!(kind, Declared::Estimate(_) | Declared::Hopeless(_) | Declared::Unordered(_)) {
                return Err(word.problem("cannot go with chance", "every position is solved in full"));
            }
        }
        Ok(())
    }

    /// Fails if a game of this kind has no such fact. `None` stands for the play.
    pub(super) fn must_have_fact(&mut self, fact: Option<Fact>, name: &str, span: Span) -> Checked<()> {
        if self.program.chance.is_none() {
            return self.must_be_fact_of_players(fact, name, span);
        }
        if matches!(fact, Some(Fact::Best | Fact::Case)) {
            return Ok(());
        }
        Err(Problem::new(span, format!("a game with chance has no `{name}`"), "no one play of it is best")
            .help("its answer can show `{best}` and `{move}`"))
    }
}
