//! The entry of a built-in game. Each is stated twice: plainly, as a `Game`, and as a tuned solver.

use bestplay_base::budget::Budget;
use bestplay_base::listener::Report;
use bestplay_engine::planner::{Choice, TUNED};
use bestplay_input::{Cases, Constraints, Item, Length, Schema};
use bestplay_puzzle::{Case, Failure, Puzzle, Settings};
use bestplay_solve::compiled::RunOptions;
use bestplay_text::Reader;

pub(crate) struct BuiltIn {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// The rules and the formats, in words.
    pub(crate) description: &'static str,
    /// The same game in the rules language.
    pub(crate) rules: &'static str,
    pub(crate) puzzle: fn(Choice) -> Box<dyn Puzzle>,
}

/// The schema of an input that is one case, of whose assumptions nothing is derived.
pub(super) fn schema(items: Vec<Item>, slots: usize, lengths: Vec<Length>) -> Schema {
    let constraints = Constraints::default();
    Schema { cases: Cases::One, framing: None, items, slots, constraints, implied: Vec::new(), lengths }
}

/// Tells the listener that a tuned solver answers.
pub(super) fn report_tuned(budget: &Budget) {
    let reason = "this game has a solver of its own";
    budget.listener().searched(Report::new(TUNED, reason, None));
}

/// The case that the rules file of a built-in game makes of `input`.
pub(super) fn twin(
    game: &BuiltIn,
    input: &str,
    settings: &Settings,
    budget: &Budget,
) -> Result<Option<Box<dyn Case>>, Failure> {
    let puzzle =
        bestplay_rules::load(&format!("{}.game", game.name), game.rules.as_bytes(), RunOptions::default())?;
    let cases = puzzle.read(&mut Reader::new("<input>", input.as_bytes())?, settings, budget);
    Ok(cases
        .map_err(|failure| failure.noting("a page has the smaller limits of the game's rules file".into()))?
        .pop())
}
