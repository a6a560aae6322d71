//! What the commands need of any game, built in or not.
//!
//! A [`Puzzle`] reads an input into cases. A [`Case`] can be played, solved and pictured, each by a trait of its own.

mod answer;
mod answers;
pub mod atlas;
mod contest;
mod direction;
mod each;
mod failure;
mod options;
mod parse_moves;
mod picturing;
mod play;
mod playing;
pub mod portable;
mod promise;
mod restart;
mod review;
pub mod scene;
mod scoring;
mod session;
pub mod sheet;
mod solving;
mod story;
mod strategy;

use std::hash::Hasher;
use std::ops::RangeInclusive;

use dashu_int::IBig;

pub use answer::{Branching, Format, Piece, must_have_play, text_without_play};
pub use answers::Answers;
pub use contest::{Offer, Standing};
pub use direction::Direction;
pub use each::{Each, EachAnswer, EachValue, write_each};
pub use failure::{Failure, INFINITELY_MANY};
pub use options::{EACH, Holds, each_setting, settings};
pub use parse_moves::illegal_move;
pub use picturing::{Drawable, Leg, Shot};
pub use play::Play;
pub use playing::{Playable, Position, Step, StepRef, Walker};
pub use promise::{Promise, beaten};
pub use restart::restart;
pub use review::{QUICK_SEARCH, Review, Turn};
pub use scoring::{MovePoints, Players, Scoring};
pub use session::Session;
pub use solving::{Digits, Extremes, Outcome, Solvable, Solved, Want};
pub use story::{BRANCHED_MOVES, COUNTED_DIGITS, Solution, Story, headline, ways_in_words};
pub use strategy::{
    Advice, Adviser, Branch, Choice, Frontier, KnownValues, Reach, Strategy, Variable, Worth, adviser,
};

use bestplay_base::budget::Budget;
pub use bestplay_input::Settings;
use bestplay_input::{Schema, Value, Values};
use bestplay_text::{Diagnostic, Reader};

/// A game before its input is read.
pub trait Puzzle: Send + Sync {
    fn title(&self) -> String;

    /// With the case's own, if it has one.
    fn title_of(&self, case: &dyn Case) -> String {
        case.title().map_or(self.title(), |own| format!("{}: {own}", self.title()))
    }

    /// What to type, in a line, for someone at a terminal. `None` if the game reads nothing.
    fn input_hint(&self) -> Option<String>;

    /// `None` for a game that is built in.
    fn rules_text(&self) -> Option<&str> {
        None
    }

    /// Its rules, for someone who is to play it.
    fn description(&self) -> &str {
        self.rules_text().unwrap_or_default()
    }

    /// The names that `--set` takes.
    fn options(&self) -> Vec<(&str, Holds)> {
        Vec::new()
    }

    /// What the constant of its `for each` holds, if it has one.
    fn each(&self) -> Option<Holds> {
        None
    }

    /// Reads the whole input. `settings` name only this puzzle's options.
    fn read(
        &self,
        input: &mut Reader,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Vec<Box<dyn Case>>, Failure>;

    /// The inputs that the game's judge can give.
    fn schema(&self) -> &Schema;

    /// Whether an input that no play ends is invalid.
    fn assumes_solvable(&self) -> bool {
        false
    }

    /// Whether its rules have an `estimate`, a `hopeless` or an `unordered`.
    fn has_promises(&self) -> bool {
        false
    }

    /// The input that has just this case.
    fn text(&self, values: &Values) -> String {
        bestplay_input::write(self.schema(), std::slice::from_ref(values))
    }

    /// One case, from values that the schema accepts.
    fn case(&self, values: &Values, settings: &Settings, budget: &Budget) -> Result<Box<dyn Case>, Failure> {
        let text = self.text(values);
        Ok(self.read(&mut Reader::new("<generated>", text.as_bytes())?, settings, budget)?.swap_remove(0))
    }

    /// For a puzzle whose answer is the best score alone: finds it without keeping the input.
    /// `None`, with nothing read, if this puzzle cannot.
    fn stream_best(&self, _: &mut Reader, _: &Settings, _: &Budget) -> Result<Option<IBig>, Failure> {
        Ok(None)
    }
}

/// One game to be played: a puzzle with its input.
pub trait Case: Solvable + Drawable + Send + Sync {
    /// How the judge wants the answer.
    fn format(&self) -> Format;

    /// All its games, if its rules have `for each`. The case itself is then the first of those.
    fn each(&self) -> Option<&dyn Each> {
        None
    }

    /// What its collection calls it.
    fn title(&self) -> Option<&str> {
        None
    }

    /// Gives `_hasher` the values that were read, if it is a case of a rules file.
    fn hash_input(&self, _hasher: &mut dyn Hasher) {}

    fn variables(&self, at: &Position) -> Vec<Variable>;

    /// The start, with these variables changed.
    fn position_of(&self, named: &[(String, Value)]) -> Result<Position, Diagnostic> {
        if named.is_empty() {
            return Ok(self.start());
        }
        Err(Diagnostic::new("a built-in game takes no position by name").help("its strategy lists them all"))
    }

    /// The outcomes of `start`.
    fn openings(&self, _: &Budget) -> Result<Vec<Branch>, Failure> {
        Ok(vec![Branch::sure(0.into(), self.start())])
    }

    /// The moves from a position, each with all its outcomes. There are none if it is over.
    fn choices(&self, at: &Position, budget: &Budget) -> Result<Vec<Choice>, Failure> {
        let steps = if self.is_over(at, budget)? { Vec::new() } else { self.moves(at, budget)? };
        Ok(steps.into_iter().map(Choice::from).collect())
    }

    /// For a game that is not one graph of positions.
    fn own_adviser<'a>(
        &'a self,
        _: Reach,
        _: &'a Budget<'a>,
    ) -> Result<Option<Box<dyn Adviser + 'a>>, Failure> {
        Ok(None)
    }

    /// The values of many positions of one player, from one search. Under `count plays` they are the numbers of plays.
    /// `None` if the game has no such search, or if that meets a cycle or an error.
    fn worths(&self, _of: &[&Position], _: &Budget) -> Result<Option<Vec<Worth>>, Failure> {
        Ok(None)
    }

    /// What each of its [variables](Case::variables) can be, if all are single numbers that [`Case::position_of`] takes.
    fn ranges(&self) -> Option<Vec<RangeInclusive<i64>>> {
        None
    }

    /// Its rules as a module that a page can run. `None` unless it has a rules file for one player, with no chance and no parts.
    fn portable(&self, _: &Budget) -> Result<Option<portable::Portable>, Failure> {
        Ok(None)
    }

    /// For a built-in game: the same case, of its rules file.
    fn twin(&self, _: &Budget) -> Result<Option<Box<dyn Case>>, Failure> {
        Ok(None)
    }

    /// Input that seems to start at `_at`. It may be invalid, or make another game: see [`restart`].
    fn as_input(&self, _at: &Position, _: &Budget) -> Result<Option<Values>, Failure> {
        Ok(None)
    }
}
