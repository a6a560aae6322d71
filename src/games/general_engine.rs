//! What a built-in game gets from the general engine, by way of its plain statement.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::plays::{Graph, Score};
use bestplay_engine::adapter::Adapter;
use bestplay_engine::game::Game;
use bestplay_engine::methods::{Found, Keep, Request};
use bestplay_engine::planner::Choice;
use bestplay_engine::search::search_by;
use bestplay_engine::space::{Halt, Space};
use bestplay_puzzle::{Failure, Position, Scoring, Solved, Step, Want};
use bestplay_rules::wanted;
use bestplay_text::Diagnostic;

pub(super) fn steps<G: Game<Move = u32, Points = u64>>(
    game: &G,
    from: &G::State,
    position: fn(&G::State) -> Position,
    label: fn(u32) -> String,
) -> Vec<Step> {
    let mut steps = Vec::new();
    game.moves(from, |number, next, points| {
        // No move of a built-in game is worth more than the square of its input's length.
        steps.push(Step {
            number,
            label: label(number),
            other_label: None,
            stand_in: None,
            points: points.cast_signed().into(),
            to: position(&next),
        });
    });
    steps
}

/// The general engine, set up for one built-in game.
pub(super) struct Engine<'a, G> {
    pub(super) game: &'a G,
    pub(super) scoring: Scoring,
    pub(super) choice: Choice,
}

impl<G: Game<Move = u32, Points = u64>> Engine<'_, G> {
    pub(super) fn solve(
        self,
        from: G::State,
        want: &Want,
        budget: &Budget,
    ) -> Result<Option<Solved>, Failure> {
        let Some(found) = self.search(from, wanted::request(want), budget)? else { return Ok(None) };
        Ok(Some(wanted::solved(found, want, budget)?))
    }

    pub(super) fn graph(self, budget: &Budget) -> Result<Option<(Score, Graph)>, Failure> {
        let start = self.game.start();
        let found = self.search(start, Keep::AllPlays.into(), budget)?;
        Ok(found.and_then(|found| Some((found.best.into(), found.graph?))))
    }

    pub(super) fn search(
        self,
        from: G::State,
        request: Request,
        budget: &Budget,
    ) -> Result<Option<Found<u64>>, Failure> {
        let (searched, report) =
            search_by(self.choice, &space(self.game, from, self.scoring.aim()), request, budget);
        if let Some(report) = report {
            budget.listener().searched(report);
        }
        searched.map_err(|halt| failure(halt, Some(self.scoring)))
    }
}

pub(super) fn explore<G: Game<Move = u32>>(
    game: &G,
    goals: Goals,
    budget: &Budget,
) -> Result<Exploration, Failure> {
    bestplay_engine::explore::explore(&space(game, game.start(), Aim::Least), goals, budget)
        .map_err(|halt| failure(halt, None))
}

fn space<G: Game<Move = u32>>(game: &G, start: G::State, aim: Aim) -> impl Space<Points = G::Points> {
    Adapter { game, start, aim, number: |number, _| number }
}

fn failure(halt: Halt, scoring: Option<Scoring>) -> Failure {
    match halt {
        Halt::Stopped(stopped) => Failure::stopped(stopped, scoring),
        Halt::Refused(refusal) => (*refusal).into(),
        other => Diagnostic::new(format!("a defect in bestplay: a built-in game ended in {other:?}")).into(),
    }
}
