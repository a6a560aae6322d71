//! The errors of a game with chance, with the moves and the rolls that lead to them.

use bestplay_chance::{Trail, Trouble};
use bestplay_language::source::Problem;
use bestplay_puzzle::Failure;
use bestplay_solve::chance::Rolled;
use bestplay_solve::parts::{self, Chain};

use super::Evaluation;

impl Evaluation<'_> {
    pub(super) fn explain(&mut self, trouble: Trouble) -> Failure {
        let trouble = match trouble {
            Trouble::Stopped(stopped) => parts::Trouble::Stopped(stopped),
            Trouble::Cycle { lead_in, cycle } => {
                parts::Trouble::Cycle { lead_in: self.chain(lead_in), cycle: self.chain(cycle) }
            }
            Trouble::Endless(cycle) => {
                parts::Trouble::Cycle { lead_in: Chain::new(), cycle: self.chain(cycle) }
            }
            Trouble::Rules { trail, at } if at != Rolled::START => {
                parts::Trouble::Rules { chain: self.chain(trail), at: self.model.state(at).to_vec() }
            }
            Trouble::Rules { .. } | Trouble::Unsettled => {
                return self
                    .case
                    .rules
                    .source
                    .report(self.case.defect("`start` fails only the second time"))
                    .into();
            }
        };
        self.case.explain_trouble(trouble, self.budget)
    }

    fn chain(&mut self, trail: Trail) -> Chain {
        let steps = trail.into_iter().filter(|&(position, _)| position != Rolled::START);
        steps.map(|(position, outcome)| (self.model.state(position).to_vec(), outcome)).collect()
    }

    pub(super) fn unbounded(&self) -> Failure {
        let case = self.case;
        let problem = Problem::new(
            case.rules.program.scores[0].span,
            "the game is unbounded: the player can stay in a loop whose mean gain improves the score",
            "this has no best mean",
        );
        let help = "give the answer for such a game, as in `answer \"{best}\" unbounded \"-1\"`, or make every play end";
        Failure::Unbounded(case.in_case(case.rules.source.report(problem.help(help))), None)
    }
}
