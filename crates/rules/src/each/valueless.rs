//! A case whose `for each` has no first game: its range is empty, or the rules fail before any move.
//!
//! That is no fault of the input, and the other cases can be answered. So it is told only when the game is asked for.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Graph, Score};
use bestplay_puzzle::scene::Scene;
use bestplay_puzzle::{
    Case, Drawable, Each, Failure, Format, Play, Playable, Position, Scoring, Shot, Solvable, Solved, Step,
    Variable, Want,
};

use super::series::{Cursor, Series};

pub(super) struct Valueless(pub(super) Arc<Series>);

impl Valueless {
    fn fail<T>(&self, budget: &Budget) -> Result<T, Failure> {
        Cursor::new(&self.0).instance(0, budget)?;
        Err(bestplay_text::Diagnostic::new("a defect in bestplay: an error in the rules is not met again")
            .into())
    }
}

impl Playable for Valueless {
    fn scoring(&self) -> Scoring {
        Scoring::nominal()
    }

    fn start(&self) -> Position {
        Position(Vec::new())
    }

    fn is_over(&self, _: &Position, budget: &Budget) -> Result<bool, Failure> {
        self.fail(budget)
    }

    fn moves(&self, _: &Position, budget: &Budget) -> Result<Vec<Step>, Failure> {
        self.fail(budget)
    }

    fn describe(&self, _: &Position) -> String {
        "the start".into()
    }
}

impl Solvable for Valueless {
    fn solve(&self, _: &Position, _: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        self.fail(budget)
    }

    fn graph(&self, budget: &Budget) -> Result<Option<(Score, Graph)>, Failure> {
        self.fail(budget)
    }

    fn explore(&self, _: Goals, budget: &Budget) -> Result<(Exploration, Option<String>), Failure> {
        self.fail(budget)
    }

    fn label(&self, _: &Position, _: Route, budget: &Budget) -> Result<Play, Failure> {
        self.fail(budget)
    }
}

impl Drawable for Valueless {
    fn scene(&self, _: &Shot, budget: &Budget) -> Result<Scene, Failure> {
        self.fail(budget)
    }
}

impl Case for Valueless {
    fn variables(&self, _: &Position) -> Vec<Variable> {
        Vec::new()
    }

    fn format(&self) -> Format {
        Format::new(Vec::new(), "")
    }

    fn each(&self) -> Option<&dyn Each> {
        Some(&*self.0)
    }

    fn hash_input(&self, mut hasher: &mut dyn Hasher) {
        self.0.values.hash(&mut hasher);
    }
}
