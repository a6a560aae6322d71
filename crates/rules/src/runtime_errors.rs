//! Errors that are found while playing, with the moves that led there and the values involved.

use bestplay_base::budget::Budget;
use bestplay_compiler::objective::Objective;
use bestplay_engine::space::Halt;
use bestplay_language::interpreter::{Machine, RunError, RunResult};
use bestplay_language::source::Problem;
use bestplay_puzzle::{Failure, Play, Playable, Position};
use bestplay_text::Diagnostic;

use super::case::RulesCase;

impl RulesCase {
    /// Says which case an error is in, if the input has several.
    pub(super) fn in_case(&self, error: Diagnostic) -> Diagnostic {
        if self.rules.program.has_cases() { error.note(format!("in case {}", self.number)) } else { error }
    }

    /// `play` has the moves that were made before, if they are known.
    pub(super) fn explain(&self, run_error: RunError, machine: &mut Machine, play: Option<&Play>) -> Failure {
        let mut error = match run_error {
            RunError::Stopped(stopped) => return Failure::stopped(*stopped, Some(self.scoring())),
            RunError::Problem(problem) => self.in_case(self.rules.source.report(problem)),
        };
        if let Some(made) = machine.describe_move() {
            let rolls = machine
                .rolls_in_words()
                .map(|rolls| format!(", which has rolled {rolls}"))
                .unwrap_or_default();
            error = error.note(format!("in the move `{made}`{rolls}"));
        }
        machine.undo();
        error = error.note(format!("at the position {}", machine.describe()));
        match play {
            Some(play) if play.route.moves.is_empty() => error.note("before any other move"),
            Some(play) => error.note(format!("after the moves {}", play.brief())),
            None => error,
        }
        .into()
    }

    pub(super) fn explain_halt(
        &self,
        halt: Halt,
        objective: Objective,
        from: &Position,
        budget: &Budget,
    ) -> Failure {
        let program = &self.rules.program;
        let at_score =
            |message: &str, label: &str| Problem::new(objective.declared(program).span, message, label);
        let mut machine = self.machine(from, budget);
        machine.limit = objective.limit;
        let mut play = Play::default();
        let is_unbounded = matches!(halt, Halt::Cycle { .. });
        let found: RunResult<Problem> = match halt {
            Halt::Stopped(stopped) => {
                // A bound on any other score holds only for some plays.
                return Failure::stopped(stopped, (objective == Objective::FIRST).then(|| self.scoring()));
            }
            Halt::Overflow => {
                let problem = at_score("overflow: the score does not fit 64 bits", "this score");
                return self.rules.source.report(problem).into();
            }
            Halt::Refused(refusal) => return self.in_case(Failure::from(*refusal).message()).into(),
            Halt::Asymmetry(positions) => return self.asymmetry(&positions, budget).into(),
            Halt::BadIndex => Ok(self.defect("a position lies outside the ranges of its variables")),
            Halt::Defect(what) => Ok(self.defect(what)),
            Halt::Fault(route) => {
                self.walk(&mut machine, &route, &mut play).and_then(|()| self.fail_again(&mut machine))
            }
            Halt::HighEstimate(route) => self.walk(&mut machine, &route, &mut play).and_then(|()| {
                let span = program.estimate.as_ref().map_or(program.scores[0].span, |estimate| estimate.span);
                Ok(self.false_estimate(span, &format!("it is {} here, but", machine.estimate()?)))
            }),
            Halt::Cycle { lead_in, cycle } => self.walk(&mut machine, &lead_in, &mut play).and_then(|()| {
                let mut around = Play::default();
                self.walk(&mut machine, &cycle, &mut around)?;
                let problem = at_score(
                    "the game is unbounded: a play can go round a cycle that improves the score",
                    &format!("the moves {} lead back to where they began, and gain", around.brief()),
                );
                Ok(problem.help(match program.answer.unbounded {
                    Some(_) => "no play is best, so only `solve` and `check` have an answer",
                    None => {
                        "give the answer for such a game, as in `answer \"{best}\" unbounded \"-1\"`, or make \
                         every play end, such as by a `state` that counts the turns"
                    }
                }))
            }),
        };
        let is_unbounded = is_unbounded && found.is_ok();
        let run_error = found.map_or_else(|run_error| run_error, RunError::from);
        match self.explain(run_error, &mut machine, Some(&play)) {
            Failure::Refused(error) if is_unbounded => Failure::Unbounded(error, None),
            failure => failure,
        }
    }

    /// Does all that the search does at a position, one part of which has failed.
    pub(super) fn fail_again(&self, machine: &mut Machine) -> RunResult<Problem> {
        machine.each_outcome_of_position(&mut |_, _| Ok(()))?;
        let is_leaf = machine.is_over()? || self.trusted().hopeless && machine.is_hopeless()?;
        if !is_leaf {
            machine.each_move(&mut |_, _, _| Ok(false))?;
        }
        machine.estimate()?;
        // `explore` can go on past a goal.
        machine.each_move(&mut |_, _, _| Ok(false))?;
        Ok(self.defect("native code fails where the interpreter does not"))
    }

    /// The error for something that bestplay has proved, and that does not hold.
    pub(super) fn defect(&self, what: &str) -> Problem {
        Problem::new(
            self.rules.program.scores[0].span,
            format!("a defect in bestplay: {what}"),
            "in this game",
        )
        .help("--plain --interpret avoids all shortcuts; please report the rules and the input")
    }
}
