//! What the rules promise and a search takes on trust, and the errors for a promise that is false.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_language::interpreter::Machine;
use bestplay_language::source::{Problem, Span};
use bestplay_puzzle::Promise;
use bestplay_solve::compiled::Trust;
use bestplay_text::Diagnostic;

use super::case::RulesCase;

const PLAIN_HELP: &str = "--plain searches without `hopeless` and `unordered`";

impl RulesCase {
    /// The promises that the rules make, and that a search would rest on.
    pub(super) fn trusted(&self) -> Trust {
        let program = &self.rules.program;
        let Trust { estimate, hopeless, unordered } = self.run_options.trusted();
        Trust {
            estimate: estimate && program.estimate.is_some(),
            hopeless: hopeless && program.hopeless.is_some(),
            unordered: unordered && !program.unordered.is_empty(),
        }
    }

    /// The same case, searched with only these promises.
    pub(super) fn trusting(&self, trusts: Trust) -> RulesCase {
        RulesCase { run_options: self.run_options.trusting(trusts), ..self.clone() }
    }

    /// All that are in use, as one.
    pub(super) fn promises(&self) -> Option<Promise> {
        let program = &self.rules.program;
        let source = &self.rules.source;
        let trusted = self.trusted();
        let mut promises = Vec::new();
        if let (true, Some(estimate)) = (trusted.estimate, &program.estimate) {
            let problem = self.false_estimate(estimate.span, "at some position,");
            promises.push(("the estimate", problem));
        }
        if let (true, Some(test)) = (trusted.hopeless, &program.hopeless) {
            let label = "the game can be ended from some position where this holds";
            let problem = Problem::new(test.span, "`hopeless` is a false promise", label);
            promises.push(("`hopeless`", problem.help(PLAIN_HELP)));
        }
        if trusted.unordered {
            for promise in &program.unordered {
                promises.push(("`unordered`", asymmetry(promise.span)));
            }
        }
        let name = |(what, problem): &(&str, Problem)| {
            format!("{what} at {}:{}", source.name, source.place(problem.span()).0)
        };
        let names: Vec<String> = promises.iter().map(name).collect();
        let mut broken = source.report(promises.into_iter().next()?.1);
        if names.len() > 1 {
            broken = broken.note(format!("the false promise may instead be {}", names[1..].join(" or ")));
        }
        Some(Promise { name: names.join(" and "), broken, without: Box::new(self.trusting(Trust::NONE)) })
    }

    /// `place` begins the label.
    pub(super) fn false_estimate(&self, span: Span, place: &str) -> Problem {
        let (side, way, rule) = match self.rules.program.scores[0].aim {
            Aim::Least => ("high", "costs less", "exceed"),
            Aim::Greatest => ("low", "scores more", "be less than"),
        };
        Problem::new(span, format!("the estimate is too {side}"), format!("{place} a way on {way}")).help(
            format!("it must never {rule} the best score still to come; --no-estimate searches without it"),
        )
    }

    /// The error for two positions that differ only in the order of `unordered` rows, and are not alike.
    pub(super) fn asymmetry(&self, positions: &[Vec<i64>; 2], budget: &Budget) -> Diagnostic {
        let program = &self.rules.program;
        let differs = |&id: &usize| {
            let cells = self.instance.homes[id]..self.instance.homes[id] + self.instance.cells_of(id);
            positions[0][cells.clone()] != positions[1][cells]
        };
        let promise = program.unordered.iter().find(|promise| promise.arrays.iter().any(differs));
        let span = promise.map_or(program.scores[0].span, |it| it.span);
        let mut error = self.in_case(self.rules.source.report(asymmetry(span)));
        let mut machine = Machine::new(program, &self.instance, budget);
        for (word, position) in ["one is", "the other is"].into_iter().zip(positions) {
            machine.set_state(position);
            let end = if matches!(machine.is_over(), Ok(true)) { ", where the game is over" } else { "" };
            error = error.note(format!("{word} {}{end}", machine.describe()));
        }
        error
    }
}

fn asymmetry(span: Span) -> Problem {
    let label = "two positions that differ only in this order do not have the same moves, scores or end";
    Problem::new(span, "`unordered` is a false promise", label).help(PLAIN_HELP)
}
