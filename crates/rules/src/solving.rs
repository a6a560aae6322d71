//! Runs the engine's searches on a case of a rules file.

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{AllPlays, Graph, Score};
use bestplay_base::tally::Counting;
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep, Request};
use bestplay_language::source::Problem;
use bestplay_puzzle::{Extremes, Failure, Play, Playable, Position, Promise, Solvable, Solved, Want};
use bestplay_solve::compiled::Trust;
use bestplay_text::Diagnostic;

use super::case::RulesCase;
use super::distributed::team_request;
use super::players::Contest;
use super::question::{Best, Question};
use super::sums::FINITENESS;
use crate::wanted;

impl RulesCase {
    /// The refusal of what needs the best plays of one player. `what` is the subject of its sentence.
    pub(super) fn must_have_best_plays(&self, what: &str) -> Result<(), Diagnostic> {
        let program = &self.rules.program;
        let (span, kind, label, note) = match (&program.chance, &program.players) {
            (Some(_), _) => (
                program.scores[0].span,
                "with chance",
                "this depends on rolls",
                "no one play of it is best, since the rolls have a say",
            ),
            (_, Some(players)) => (
                players.span,
                "of two players",
                "they are declared here",
                "no one play of it is best; `strategy` gives the best moves of each position",
            ),
            _ => return Ok(()),
        };
        Err(self
            .rules
            .source
            .report(Problem::new(span, format!("{what} cannot serve a game {kind}"), label))
            .note(note))
    }

    /// What was found from `from`, held to the promises and to `assume solvable`.
    fn held(
        &self,
        found: Option<Best>,
        from: &Position,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Best>, Failure> {
        if *from != self.start() {
            return Ok(found);
        }
        self.try_promises(found.as_ref(), question, budget)?;
        self.solvable(found)
    }

    /// What was found from the start, held to `assume solvable`.
    fn solvable<T>(&self, found: Option<T>) -> Result<Option<T>, Failure> {
        match (found, self.rules.program.solvable) {
            (None, Some(span)) => {
                let problem = Problem::new(
                    span,
                    "the input breaks an assumption: no play ends the game",
                    "the rules assume that one does",
                );
                Err(Failure::Unsolvable(self.rules.source.report(problem)))
            }
            (found, _) => Ok(found),
        }
    }

    fn held_best(
        &self,
        from: &Position,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Best>, Failure> {
        self.held(self.best(from, question, budget)?, from, question, budget)
    }

    fn solved_by_team(
        &self,
        found: Option<Found<Score>>,
        from: &Position,
        want: &Want,
        budget: &Budget,
    ) -> Result<Option<Solved>, Failure> {
        let best = self.held(found.map(Best::from), from, team_request(want).into(), budget)?;
        Ok(best.map(|best| wanted::solved(best.found, want, budget)).transpose()?)
    }

    fn solve_alone(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        if want.count.is_some() {
            self.must_have_best_plays("a count of best plays")?;
        }
        if self.rules.program.chance.is_some() {
            if want.play || *from != self.start() {
                self.must_have_best_plays("a search for a best play")?;
            }
            return Ok(self
                .solvable(self.mean(want.digits, budget)?)?
                .map(|best| Solved { best, ..Solved::default() }));
        }
        if self.format.has_players {
            return Contest::new(self, want, budget).solved(self, from, want).map(Some);
        }
        if let Some(capped @ Counting::Capped { cap, period }) = &want.count
            && cap.is_one()
            && !period.is_one()
        {
            // Where there is a best play, the count has reached this cap, so its remainder tells the rest.
            let remainder = want.clone().and_count(Counting::Modulo(period.clone()));
            let lifted = |count: Count| {
                count.number().map_or(Count::INFINITE, |rest| Count::finite(capped.reduce(rest + period)))
            };
            let solved = self.solve_alone(from, &remainder, budget)?;
            return Ok(solved.map(|solved| Solved { count: solved.count.map(lifted), ..solved }));
        }
        budget.weigh(from.0.len());
        let question = Question { request: wanted::request(want), lengths: want.lengths };
        let best = match self.held_best(from, question, budget) {
            Err(failure) if *from == self.start() => Err(self.with_unproved(failure, budget)),
            best => best,
        };
        let Some(Best { found, lengths }) = best? else { return Ok(None) };
        let rest = Want { lengths: Extremes::NONE, ..want.clone() };
        Ok(Some(Solved { lengths, ..wanted::solved(found, &rest, budget)? }))
    }
}

impl Solvable for RulesCase {
    fn solve(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        if let Some(team) = self.run_options.team {
            self.must_be_whole("`--hosts`")?;
            let found = self.best_with(team, from, want, budget)?;
            let found = found.map_err(|obstacle| self.unfit_for_team(obstacle))?;
            return self.solved_by_team(found, from, want, budget);
        }
        self.solve_alone(from, want, budget)
    }

    fn solve_anyhow(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        if let Some(team) = self.run_options.team
            && self.must_be_whole("").is_ok()
            && let Ok(found) = self.best_with(team, from, want, budget)?
        {
            return self.solved_by_team(found, from, want, budget);
        }
        self.solve_alone(from, want, budget)
    }

    fn graph(&self, budget: &Budget) -> Result<Option<(Score, Graph)>, Failure> {
        self.must_have_best_plays("a search for best plays")?;
        let best = self.held_best(&self.start(), Request::from(Keep::AllPlays).into(), budget)?;
        Ok(best.and_then(|Best { found, .. }| Some((found.best, found.graph?))))
    }

    fn all_plays(&self, budget: &Budget) -> Result<Option<(Score, AllPlays)>, Failure> {
        self.must_have_best_plays("a list of best plays")?;
        if self.has_parts() {
            return self.solvable(self.trees(Keep::AllPlays, budget)?);
        }
        Ok(self.graph(budget)?.map(|(best, graph)| (best, AllPlays::Paths(graph.into()))))
    }

    fn accepted_plays(&self, budget: &Budget) -> Result<Option<AllPlays>, Failure> {
        if self.format.has_players && !self.format.has_chance {
            let graph = Contest::new(self, &Want::PLAY, budget).best_plays()?;
            return Ok(Some(AllPlays::Paths(graph.into())));
        }
        Ok(self.all_plays(budget)?.map(|(_, plays)| plays))
    }

    fn first_plays(
        &self,
        limit: usize,
        budget: &Budget,
    ) -> Result<Option<(Score, Option<AllPlays>)>, Failure> {
        self.must_have_best_plays("a list of best plays")?;
        if self.has_parts() {
            let found = self
                .solvable(self.trees(if limit <= 1 { Keep::FirstPlay } else { Keep::AllPlays }, budget)?)?;
            return Ok(found.map(|(best, plays)| (best, Some(plays))));
        }
        let finiteness = FINITENESS;
        let mut request = Request::from(Keep::AllPlays);
        if limit <= 1
            && self.outline(&self.start(), budget)?.is_some_and(|outline| outline.most_moves.is_some())
        {
            request.keep = Keep::FirstPlay;
        } else if limit < usize::MAX && self.trusted().unordered {
            request = Request { most_plays: limit, count: Some(&finiteness), ..request };
        }
        let Some(Best { found, .. }) = self.held_best(&self.start(), request.into(), budget)? else {
            return Ok(None);
        };
        let graph = found.graph.ok_or_else(|| self.lost_plays())?;
        let is_finite = graph.order().is_some() && found.count != Some(Count::INFINITE);
        Ok(Some((found.best, is_finite.then(|| AllPlays::Paths(graph.into())))))
    }

    fn explore(&self, goals: Goals, budget: &Budget) -> Result<(Exploration, Option<String>), Failure> {
        self.must_be_whole("a visit of every position")?;
        let whole = self.trusting(Trust::NONE);
        if let Some(team) = self.run_options.team {
            return Ok((whole.explore_with(team, goals, budget)?, None));
        }
        Ok((whole.query(&self.start(), Objective::FIRST, budget, |game| game.explore(goals))?, None))
    }

    fn explore_hopefully(&self, budget: &Budget) -> Result<Exploration, Failure> {
        self.must_be_whole("a visit of every position")?;
        self.query(&self.start(), Objective::FIRST, budget, |game| game.explore(Goals::Pass))
    }

    fn label(&self, from: &Position, route: Route, budget: &Budget) -> Result<Play, Failure> {
        let mut machine = self.machine(from, budget);
        let mut play = Play::default();
        let walked = match self.has_parts() {
            true => self.walk_parts(&mut machine, from, &route.moves, &mut play),
            false => self.walk(&mut machine, &route.moves, &mut play),
        };
        walked.map_err(|run_error| self.explain(run_error, &mut machine, Some(&play)))?;
        Ok(play)
    }

    fn promise(&self) -> Option<Promise> {
        self.promises()
    }

    fn has_tuned_solver(&self) -> bool {
        self.has_parts() || self.format.has_players
    }

    fn has_parts(&self) -> bool {
        self.rules.program.split.is_some()
    }
}
