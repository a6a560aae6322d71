//! Rolls. A move is run once for each of its outcomes, and each run repeats the rolls of the last but for the latest that has
//! another value left.

use super::{Flow, Machine, RunResult};
use crate::limits::{MOVES, ROLLS};
use crate::program::{Roll, Type};
use crate::source::{Problem, Span};

#[derive(Default)]
pub(super) struct Rolls {
    throws: Vec<Throw>,
    /// How many of them this run has come to.
    made: usize,
    /// The runs of this move before the present one.
    earlier: u64,
}

struct Throw {
    span: Span,
    of: Type,
    /// The values that it has not had before, each with a weight above 0. The last is the present one.
    left: Vec<(i64, i64)>,
    total: i64,
}

impl Machine<'_> {
    /// The chance of the present outcome is the product of these fractions.
    pub fn odds(&self) -> impl Iterator<Item = [i64; 2]> {
        self.rolls.throws.iter().filter_map(|throw| Some([throw.left.last()?.1, throw.total]))
    }

    /// What has been rolled for the present outcome, such as `3, true`.
    pub fn rolls_in_words(&self) -> Option<String> {
        const SHOWN: usize = 20;
        let rolled = self.rolls.throws.iter().take(self.rolls.made.min(SHOWN));
        let values: Vec<String> =
            rolled.filter_map(|throw| Some(throw.of.quoted(throw.left.last()?.0))).collect();
        (!values.is_empty()).then(|| values.join(", ") + if self.rolls.made > SHOWN { ", ..." } else { "" })
    }

    pub fn is_first_outcome(&self) -> bool {
        self.rolls.earlier == 0
    }

    /// Runs `run` for each outcome of its rolls, until it says to stop.
    #[inline]
    pub(super) fn each_outcome(
        &mut self,
        mut run: impl FnMut(&mut Self) -> RunResult<bool>,
    ) -> RunResult<bool> {
        self.rolls.throws.clear();
        self.rolls.earlier = 0;
        loop {
            self.rolls.made = 0;
            if run(self)? {
                return Ok(true);
            }
            while self.rolls.throws.pop_if(|throw| throw.left.len() == 1).is_some() {}
            let Some(throw) = self.rolls.throws.last_mut() else { return Ok(false) };
            throw.left.pop();
            self.rolls.earlier += 1;
            if self.rolls.earlier == MOVES {
                return Err(too_many_outcomes(throw.span).into());
            }
            self.tick()?;
        }
    }

    #[inline(never)]
    pub(super) fn roll(&mut self, roll: &Roll, span: Span) -> RunResult<i64> {
        // Its operands may roll too, and those rolls come first.
        let odds = match roll {
            Roll::Chance(odds) => [self.value(&odds[0])?, self.value(&odds[1])?],
            Roll::Among(..) => [0; 2],
        };
        if self.rolls.made == self.rolls.throws.len() {
            if self.rolls.made == ROLLS {
                let message = format!("one run of a move has more than {ROLLS} rolls, which is the limit");
                return Err(Problem::new(span, message, "this roll may never stop")
                    .help("roll once a move")
                    .into());
            }
            let mut left = self.weights(roll, odds, span)?;
            left.retain(|&(_, weight)| weight > 0);
            left.reverse();
            let total = left.iter().try_fold(0i64, |total, &(_, weight)| total.checked_add(weight));
            let total = total.ok_or_else(|| {
                Problem::new(span, "overflow: the sum of the weights passes 64 bits", "in this roll")
            })?;
            if total == 0 {
                return Err(Problem::new(span, "this roll has no outcome", "its weights sum to 0").into());
            }
            let of = if let Roll::Among(values, _) = roll {
                self.program.variables[values.variable].of
            } else {
                Type::Bool
            };
            self.rolls.throws.push(Throw { span, of, left, total });
        }
        self.rolls.made += 1;
        Ok(self.rolls.throws[self.rolls.made - 1].left.last().map_or(0, |&(value, _)| value))
    }

    /// Each value of a roll, with its weight.
    fn weights(&mut self, roll: &Roll, [cases, of]: [i64; 2], span: Span) -> RunResult<Vec<(i64, i64)>> {
        let Roll::Among(values, weight) = roll else {
            if of <= 0 || !(0..=of).contains(&cases) {
                let label = "`chance(a, b)` needs `0 <= a <= b` and `b > 0`";
                return Err(Problem::new(span, format!("a chance of {cases} in {of} is none"), label).into());
            }
            return Ok(vec![(1, cases), (0, of - cases)]);
        };
        let mut weights = Vec::new();
        self.each(std::slice::from_ref(values), &mut |this| {
            let value = this.locals[values.variable];
            let own = weight.as_ref().map_or(Ok(1), |weight| this.value(weight))?;
            if own < 0 {
                return Err(Problem::new(
                    span,
                    format!("the weight of {value} is {own}"),
                    "0 or more was expected",
                )
                .into());
            }
            if weights.len() as u64 == MOVES {
                return Err(too_many_outcomes(span).into());
            }
            this.budget.push(&mut weights, (value, own))?;
            Ok(Flow::Next)
        })?;
        Ok(weights)
    }

    /// For a `require`.
    pub(super) fn must_not_have_rolled(&self, span: Span) -> RunResult<()> {
        if self.rolls.made == 0 {
            return Ok(());
        }
        let problem = Problem::new(
            span,
            "a `require` runs after a roll",
            "it could mean \"roll again\" or \"not offered\"",
        );
        Err(problem
            .help("test before the roll; or leave values out with `random(k in 1..6 where test: 1)`")
            .into())
    }

    /// Shows `visit` each outcome of each move of a game with chance, with its points. A position that is over has one, with no parts.
    /// Under `probability`, a point is scored where the game ends and the test holds.
    pub fn each_outcome_of_position(
        &mut self,
        visit: &mut dyn FnMut(&mut Self, i64) -> RunResult<()>,
    ) -> RunResult<()> {
        let Some(chance) = &self.program.chance else { return Ok(()) };
        let at_end = |this: &mut Self| {
            chance.probability.as_ref().map_or(Ok(0), |test| this.reset_rounds().value(test))
        };
        if self.is_over()? {
            self.rolls = Rolls::default();
            self.parts = Some(Default::default());
            let points = at_end(self)?;
            return visit(self, points);
        }
        let mut moves = 0;
        self.each_move(&mut |this, made, finishes| {
            moves += usize::from(this.is_first_outcome());
            if moves > 1 && !chance.has_choices {
                let problem = Problem::new(made.span, "a position offers two moves", "this is the second");
                return Err(problem
                    .help("say how the player chooses, by `minimize` or `maximize`; or choose by a roll")
                    .into());
            }
            let points = this.points[0] + if finishes { at_end(this)? } else { 0 };
            visit(this, points).map(|()| false)
        })
        .map(drop)
    }
}

fn too_many_outcomes(span: Span) -> Problem {
    Problem::new(
        span,
        format!("one move has more than {MOVES} outcomes, which is the limit"),
        "with this roll",
    )
}
