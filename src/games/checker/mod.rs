//! The checker game: a race along a row of squares that push the checker on or back.

mod chains;
mod rules;
mod scene;
mod schema;
mod sweep;
#[cfg(test)]
mod tests;
mod throws;
mod ties;
mod trail;

use std::sync::OnceLock;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::listener::Obstacle;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Graph, Score};
use bestplay_base::tally::with_tally;
use bestplay_engine::game::Game;
use bestplay_engine::methods::Keep;
use bestplay_engine::planner::Choice;
use bestplay_input::Schema;
use bestplay_puzzle::scene::{Room, Scene};
use bestplay_puzzle::{
    Case, Drawable, Failure, Format, Piece, Play, Playable, Position, Puzzle, Scoring, Settings, Shot,
    Solvable, Solved, Step, Variable, Walker, Want,
};
use bestplay_rules::wanted;
use bestplay_text::{Reader, plural};
use chains::Chains;
use rules::{Board, HIGHEST_THROW};
use sweep::sweep;
use throws::Throws;
use trail::{LastThrows, NoTrail, Plays};

use super::built_in::{BuiltIn, report_tuned};
use super::general_engine::{self, Engine};

pub(super) const ENTRY: BuiltIn = BuiltIn {
    name: "checker",
    title: "The checker game: a dice race in the fewest steps (LMIO 1999)",
    description: include_str!("description.txt"),
    rules: include_str!("../../../games/built-in/checker.game"),
    puzzle: |choice| Box::new(CheckerGame(choice)),
};

/// A square and a throw fit 32 bits together, and the steps of any best play fit 64.
const MOST_SQUARES: i64 = 500_000_000;

struct CheckerGame(Choice);

struct Race {
    board: Board,
    chains: OnceLock<Chains>,
    choice: Choice,
}

impl Puzzle for CheckerGame {
    fn title(&self) -> String {
        ENTRY.title.into()
    }

    fn schema(&self) -> &Schema {
        &schema::SCHEMA
    }

    fn description(&self) -> &str {
        ENTRY.description
    }

    fn input_hint(&self) -> Option<String> {
        Some("the number of squares, then their numbers, such as `7  0 -3 2 6 0 -2 1`".into())
    }

    fn read(&self, input: &mut Reader, _: &Settings, budget: &Budget) -> Result<Vec<Box<dyn Case>>, Failure> {
        const BATCH: usize = 1 << 16;
        let n = input.number(1..=MOST_SQUARES, "the number of squares")?;
        input.number(0..=0, "the number on square 1")?;
        let mut squares = vec![0];
        while squares.len() < n as usize {
            let before = squares.len();
            let batch = BATCH.min(n as usize - squares.len());
            budget.check()?;
            budget.grow(&mut squares, batch)?;
            let what = |index| format!("the number on square {} of {n}", before + index + 1);
            input.numbers(batch, -n..=n, what, |number| squares.push(number as i32))?;
        }
        input.finish(format_args!("the {}", plural(n, "square")))?;
        Ok(vec![Box::new(Race::new(Board(squares), self.0))])
    }
}

impl Race {
    fn new(board: Board, choice: Choice) -> Race {
        Race { board, chains: OnceLock::new(), choice }
    }

    fn engine<'a, G>(&self, game: &'a G) -> Engine<'a, G> {
        Engine { game, scoring: self.scoring(), choice: self.choice }
    }

    fn solve_by_engine(
        &self,
        game: &impl Game<State = usize, Move = u32, Points = u64>,
        start: usize,
        want: &Want,
        budget: &Budget,
    ) -> Result<Option<Solved>, Failure> {
        // The rule for ties does not pick the first play, so it needs them all.
        let request = if want.play { Keep::AllPlays.into() } else { wanted::request(want) };
        let Some(found) = self.engine(game).search(start, request, budget)? else { return Ok(None) };
        let route = match &found.graph {
            Some(graph) if want.play => Some(ties::preferred_route(&self.board, game, start, graph, budget)?),
            _ => None,
        };
        Ok(Some(Solved { route, ..wanted::solved(found, want, budget)? }))
    }

    /// Only the commands that look at single throws need the chains.
    fn chains(&self, budget: &Budget) -> Result<&Chains, Failure> {
        if let Some(chains) = self.chains.get() {
            return Ok(chains);
        }
        let chains = Chains::resolve(&self.board, budget)?;
        Ok(self.chains.get_or_init(|| chains))
    }
}

fn position(square: &usize) -> Position {
    Position(vec![*square as u64])
}

fn square(position: &Position) -> usize {
    position.0[0] as usize
}

impl Case for Race {
    fn variables(&self, at: &Position) -> Vec<Variable> {
        vec![Variable::number("square", at.0[0] + 1)]
    }

    fn twin(&self, budget: &Budget) -> Result<Option<Box<dyn Case>>, Failure> {
        let squares: Vec<_> = self.board.0.iter().map(ToString::to_string).collect();
        super::built_in::twin(
            &ENTRY,
            &format!("{}\n{}", squares.len(), squares.join(" ")),
            &Settings::default(),
            budget,
        )
    }

    fn format(&self) -> Format {
        Format::new(vec![Piece::Play], "\n")
    }
}

impl Playable for Race {
    fn scoring(&self) -> Scoring {
        Scoring::new(Aim::Least, "steps")
    }

    fn start(&self) -> Position {
        position(&0)
    }

    fn is_over(&self, position: &Position, _: &Budget) -> Result<bool, Failure> {
        Ok(square(position) == self.board.last())
    }

    fn moves(&self, from: &Position, budget: &Budget) -> Result<Vec<Step>, Failure> {
        Ok(general_engine::steps(self.chains(budget)?, &square(from), position, |pips| pips.to_string()))
    }

    fn walker<'a>(&'a self, budget: &'a Budget<'a>) -> Box<dyn Walker + 'a> {
        Box::new(Throws::new(self, budget))
    }

    fn describe(&self, position: &Position) -> String {
        format!("square {}", square(position) + 1)
    }
}

impl Solvable for Race {
    fn solve(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        let board = &self.board;
        let start = square(from);
        match self.choice {
            Choice::Plain => return self.solve_by_engine(board, start, want, budget),
            Choice::Only(_) => return self.solve_by_engine(self.chains(budget)?, start, want, budget),
            Choice::Automatic | Choice::Tuned => report_tuned(budget),
        }
        let mut steps = None;
        let mut route = None;
        let mut count = None;
        if want.play {
            let mut throws = LastThrows::new(board.0.len(), budget)?;
            let found = sweep(board, start, &mut throws, budget)?;
            (steps, route) = found.map(|(steps, mark)| (steps, throws.route(mark))).unzip();
        }
        if let Some(counting) = &want.count {
            (steps, count) = with_tally!(counting, tally => {
                let found = sweep(board, start, &mut Plays::new(tally), budget)?;
                found.map(|(steps, ways)| (steps, Count::finite(ways))).unzip()
            });
        } else if !want.play {
            steps = sweep(board, start, &mut NoTrail, budget)?.map(|(steps, ())| steps);
        }
        Ok(steps.map(|steps| Solved { best: steps.into(), route, count, ..Solved::default() }))
    }

    fn graph(&self, budget: &Budget) -> Result<Option<(Score, Graph)>, Failure> {
        match self.choice {
            Choice::Tuned => {
                Err(self.choice.refusal(Obstacle::new("it does not keep all best plays")).into())
            }
            Choice::Plain => self.engine(&self.board).graph(budget),
            Choice::Automatic | Choice::Only(_) => self.engine(self.chains(budget)?).graph(budget),
        }
    }

    fn explore(&self, goals: Goals, budget: &Budget) -> Result<(Exploration, Option<String>), Failure> {
        Ok((general_engine::explore(self.chains(budget)?, goals, budget)?, None))
    }

    fn label(&self, _: &Position, route: Route, _: &Budget) -> Result<Play, Failure> {
        Ok(Play::new(route, (0..=HIGHEST_THROW).map(|pips| pips.to_string()).collect()))
    }
}

impl Drawable for Race {
    fn scene(&self, &Shot { first, legs, room, .. }: &Shot, _: &Budget) -> Result<Scene, Failure> {
        let throws = legs.iter().map(|leg| (square(&leg.from), leg.number));
        Ok(scene::scene(&self.board, square(first), throws, room))
    }

    fn is_in_view(&self, first: &Position, at: &Position, room: Room) -> bool {
        scene::window(&self.board, square(first), room).contains(&square(at))
    }
}
