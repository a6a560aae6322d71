//! The best plays of a case whose game splits into parts, and its errors.

use bestplay_base::budget::Budget;
use bestplay_base::plays::{AllPlays, Forest, Graph, Score, Trees, Unfolding};
use bestplay_compiler::parts::Valuation;
use bestplay_engine::methods::{Found, Keep};
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_language::source::Problem;
use bestplay_puzzle::{Failure, Play, Playable, Position};
use bestplay_solve::compiled::setup::Runner;
use bestplay_solve::parts::{self, Answer, Answers, Chain, Game, Trouble};
use bestplay_text::Diagnostic;

use super::case::{RulesCase, level};
use super::question::{Best, Question};

impl RulesCase {
    /// `None` if no play ends the game.
    pub(super) fn best_of_parts(
        &self,
        from: &Position,
        Question { request, lengths }: Question,
        budget: &Budget,
    ) -> Result<Option<Best>, Failure> {
        let question = parts::Question { keep: request.keep, count: request.count, lengths: lengths.any() };
        let Some((answer, forest)) = self.answer_of_parts(from, question, budget)? else { return Ok(None) };
        let best = self.score_of(&answer);
        let trees = || Trees::new(forest, answer.roots, budget);
        let graph = match request.keep {
            Keep::Score => None,
            Keep::FirstPlay => Some(Graph::of_play(&trees()?.first_route().moves, budget)?),
            Keep::AllPlays => Some(Unfolding::new(&trees()?).graph(budget)?),
        };
        Ok(Some(Best {
            found: Found { best, graph, count: answer.count },
            lengths: lengths.of(answer.lengths),
        }))
    }

    /// The best plays from the start, or with [`Keep::FirstPlay`] only the first.
    pub(super) fn trees(&self, keep: Keep, budget: &Budget) -> Result<Option<(Score, AllPlays)>, Failure> {
        let question = parts::Question { keep, count: None, lengths: false };
        let Some((answer, forest)) = self.answer_of_parts(&self.start(), question, budget)? else {
            return Ok(None);
        };
        Ok(Some((self.score_of(&answer), AllPlays::Trees(Trees::new(forest, answer.roots, budget)?.into()))))
    }

    pub(super) fn score_of(&self, answer: &Answer) -> Score {
        let later = &answer.best[1..self.rules.program.scores.len()];
        Score::new(answer.best[0].into(), later.iter().map(|&score| score.into()).collect())
    }

    fn answer_of_parts(
        &self,
        from: &Position,
        question: parts::Question,
        budget: &Budget,
    ) -> Result<Option<(Answer, Forest)>, Failure> {
        self.ask_parts(budget, |game| {
            game.add_start(self.open_parts(from).iter().map(|part| &**part));
            let program = &self.rules.program;
            let mut limit = None;
            if self.bottleneck.is_some() {
                let only_score = parts::Question { keep: Keep::Score, count: None, lengths: false };
                let found = only(game.solve(&Valuation::of_bottleneck(program, level(from)), only_score)?)?;
                let needs_no_more =
                    question.keep == Keep::Score && question.count.is_none() && !question.lengths;
                if found.is_none() || needs_no_more && program.scores.len() == 1 {
                    return Ok(found);
                }
                limit = found.map(|(answer, _)| answer.best[0]);
            }
            let mut found = only(game.solve(&Valuation::of_sums(program, limit), question)?)?;
            if let (Some((answer, _)), Some(limit)) = (&mut found, limit) {
                answer.best[0] = limit;
            }
            Ok(found)
        })
    }

    /// Asks the game, and tells the listener how that went.
    pub(super) fn ask_parts<T>(
        &self,
        budget: &Budget,
        ask: impl FnOnce(&mut Game) -> Result<T, Trouble>,
    ) -> Result<T, Failure> {
        let runner = Runner { program: &self.rules.program, options: self.run_options, budget };
        let mut game = Game::new(runner, &self.instance);
        let answered = ask(&mut game);
        let mut answered = answered.map_err(|trouble| self.explain_trouble(trouble, budget));
        if let Err(Failure::Stopped(_, at_limit)) = &mut answered {
            at_limit
                .notes
                .extend(game.report.no_table.map(|obstacle| format!("there is no table, since {obstacle}")));
            at_limit.notes.extend(self.largest_variables());
        }
        if !game.report.attempts.is_empty() {
            budget.listener().searched(game.report);
        }
        answered
    }

    /// The refusal of what needs a game to be one graph of positions. `what` is the subject of its sentence.
    pub(super) fn must_be_whole(&self, what: &str) -> Result<(), Diagnostic> {
        self.must_have_best_plays(what)?;
        let Some(split) = self.rules.program.split else { return Ok(()) };
        let problem =
            Problem::new(split, format!("{what} cannot serve a game with parts"), "the game splits here");
        Err(self
            .rules
            .source
            .report(problem)
            .note("a play of it is a tree, and no path from one position to the next"))
    }

    pub(super) fn explain_trouble(&self, trouble: Trouble, budget: &Budget) -> Failure {
        let program = &self.rules.program;
        let overflow = |what: &str| {
            let problem = Problem::new(
                program.scores[0].span,
                format!("overflow: {what} does not fit 64 bits"),
                "in this game",
            );
            self.in_case(self.rules.source.report(problem)).into()
        };
        let mut machine = self.machine(&self.start(), budget);
        let mut lead_in = Play::default();
        let knows_way = !(matches!(trouble, Trouble::Cycle { .. })
            && program.players.is_some()
            && program.chance.is_some());
        let found = match trouble {
            Trouble::Stopped(stopped) => return Failure::stopped(stopped, None),
            Trouble::Refused(refusal) => return self.in_case(Failure::from(refusal).message()).into(),
            Trouble::Overflow => return overflow("the score"),
            Trouble::LongPlay => return overflow("the number of moves in a best play"),
            Trouble::Rules { chain, at } => {
                self.name_chain(&mut machine, &chain, &mut lead_in).and_then(|()| {
                    machine.set_state(&at);
                    self.fail_again(&mut machine)
                })
            }
            Trouble::Cycle { lead_in: chain, cycle } => self
                .name_chain(&mut machine, &chain, &mut lead_in)
                .and_then(|()| self.cycle(&mut machine, &cycle)),
        };
        let run_error = found.map_or_else(|run_error| run_error, Into::into);
        let after = if program.split.is_some() { "in a part that is left by" } else { "after" };
        match self.explain(run_error, &mut machine, None) {
            failure if !knows_way => failure,
            Failure::Refused(error) if lead_in.route.moves.is_empty() => {
                error.note("before any other move").into()
            }
            Failure::Refused(error) => error.note(format!("{after} the moves {}", lead_in.brief())).into(),
            failure => failure,
        }
    }

    /// Leaves `machine` where the cycle begins.
    fn cycle(&self, machine: &mut Machine, cycle: &Chain) -> RunResult<Problem> {
        let program = &self.rules.program;
        let mut around = Play::default();
        self.name_chain(machine, cycle, &mut around)?;
        machine.set_state(&cycle[0].0);
        let (label, help) = match (program.split, &program.chance) {
            (Some(_), _) => (
                "a game with `split` must have no cycle",
                "make each part a smaller game than the position that it comes from",
            ),
            (None, None) => (
                "two players cannot play for a score on a cycle",
                "make every play end, such as by a `state` that counts the turns",
            ),
            (None, Some(_)) => (
                "with two players and chance, every way of playing must end",
                "rule such a move out, or let a roll end it",
            ),
        };
        let message = format!(
            "a play can go round a cycle: the moves {} lead back to where they began",
            around.brief()
        );
        Ok(Problem::new(program.split.unwrap_or(program.scores[0].span), message, label).help(help))
    }

    fn name_chain(&self, machine: &mut Machine, chain: &Chain, play: &mut Play) -> RunResult<()> {
        let numbers: Vec<u32> = chain.iter().map(|&(_, number)| number).collect();
        let mut states = chain.iter().map(|(state, _)| state);
        self.walk_with(machine, &numbers, play, |machine| {
            states.next().into_iter().for_each(|state| machine.set_state(state));
            Ok(())
        })
    }
}

/// The answer of a game that has one start.
fn only(Answers { mut each, trouble, forest }: Answers) -> Result<Option<(Answer, Forest)>, Trouble> {
    trouble.map_or_else(|| Ok(each.pop().flatten().map(|answer| (answer, forest))), Err)
}
