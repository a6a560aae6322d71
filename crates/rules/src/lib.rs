//! A rules file as a puzzle.

mod answer;
mod at_limit;
mod best;
mod case;
mod chance;
mod constants;
mod counting;
mod distributed;
mod each;
mod implied;
mod lengths;
mod making;
mod network;
mod outline;
mod packing;
mod parents;
mod parts;
mod players;
mod playing;
mod portable;
mod premises;
mod promises;
mod puzzle;
mod question;
mod restart;
mod runtime_errors;
mod scene;
mod schema;
mod sheet;
mod solving;
mod strategy;
mod sums;
#[cfg(test)]
mod tests;
mod trial;
mod unproved;
mod waiting;
pub mod wanted;

use std::io::Read;

#[cfg(test)]
use case::RulesCase;
use puzzle::RulesPuzzle;

use bestplay_language::CheckedRules;
use bestplay_puzzle::Puzzle;
use bestplay_solve::compiled::RunOptions;
use bestplay_text::Diagnostic;

/// Reads and checks a rules file. `name` stands for it in messages.
pub fn load(name: &str, text: impl Read, run_options: RunOptions) -> Result<Box<dyn Puzzle>, Diagnostic> {
    Ok(Box::new(RulesPuzzle::new(CheckedRules::load(name, text)?, run_options)))
}
