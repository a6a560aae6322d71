//! The entry of a built-in game. Each is stated twice: plainly, as a `Game`, and as a tuned solver.

use bestplay_base::budget::Budget;
use bestplay_base::listener::Report;
use bestplay_engine::planner::{Choice, TUNED};
use bestplay_input::{Cases, Constraints, Item, Length, Schema};
use bestplay_puzzle::Puzzle;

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
