//! What to tell someone whose search has reached a limit: which methods ran, and what is large in the rules.

use bestplay_base::budget::Budget;
use bestplay_base::listener::{Obstacle, Report};
use bestplay_base::random::Random;
use bestplay_language::interpreter::RunError;
use bestplay_language::source::Span;
use bestplay_puzzle::Position;
use bestplay_text::plural;

use super::case::RulesCase;

/// The moves are counted at so many positions of a random play, within so many steps of the interpreter in all.
const SAMPLED_POSITIONS: usize = 16;
const MOST_STEPS: i64 = 1 << 20;
/// Fewer moves from one line are not worth a word.
const MANY_MOVES: u64 = 32;
const NAMED_VARIABLES: usize = 3;

impl RulesCase {
    pub(super) fn notes_at_limit(&self, report: &Report, from: &Position) -> Vec<String> {
        let mut notes = Vec::new();
        for (place, attempt) in report.attempts.iter().enumerate() {
            let what = match attempt.table {
                Some(table) if attempt.filled_memory => format!("has no room for its table of {table}"),
                Some(table) if attempt.end == "unfit" => {
                    format!("was not begun, since it is too large, with {table}")
                }
                Some(table) => format!("was filling a table of {table}"),
                None if attempt.filled_memory => {
                    format!("filled the memory with {}", plural(attempt.positions as usize, "position"))
                }
                None if place + 1 == report.attempts.len() && attempt.end == "stopped" => {
                    "was running".into()
                }
                None => continue,
            };
            notes.push(format!("`{}` {what}", attempt.method));
        }
        if let Some(obstacle @ Obstacle { line: Some(_), .. }) = report.no_deep {
            notes.push(format!("no deep method could take over, since {obstacle}"));
        }
        notes.extend(self.busiest_move(from));
        notes.extend(self.largest_variables());
        notes
    }

    fn line(&self, span: Span) -> impl std::fmt::Display {
        self.rules.source.place(span).0
    }

    fn busiest_move(&self, from: &Position) -> Option<String> {
        let moves = &self.rules.program.moves;
        // The budget of the search has run out.
        let budget = Budget::default();
        let mut machine = self.machine(from, &budget);
        machine.fuel = MOST_STEPS;
        let mut random = Random::new(0);
        // How many moves one line has offered at one position, its place, and whether they were all counted.
        let mut most = (0, 0, true);
        for _ in 0..SAMPLED_POSITIONS {
            let mut offered = vec![0u64; moves.len()];
            let mut onward = 0;
            let mut next = None;
            let listed = machine.each_move(&mut |machine, made, finishes| {
                offered[moves.iter().position(|it| std::ptr::eq(it, made)).unwrap_or(0)] += 1;
                onward += u64::from(!finishes);
                if !finishes && random.below(onward) == 0 {
                    next = Some(machine.state().to_vec());
                }
                Ok(false)
            });
            for (place, &count) in offered.iter().enumerate() {
                most = most.max((count, place, !matches!(listed, Err(RunError::Stopped(_)))));
            }
            let (Ok(_), Some(next)) = (listed, next) else { break };
            machine.set_state(&next);
        }
        let (count, place, is_whole) = most;
        if count < MANY_MOVES {
            return None;
        }
        let over = if is_whole { "" } else { "over " };
        let made = &moves[place];
        Some(format!(
            "`{}` on line {} gives some position {over}{count} moves",
            made.name,
            self.line(made.span)
        ))
    }

    /// The variables of the position that can take the most values.
    pub(super) fn largest_variables(&self) -> Option<String> {
        let mut variables = Vec::new();
        for (id, variable) in self.rules.program.variables.iter().enumerate() {
            if !variable.is_moved || variable.domain.is_none() {
                continue;
            }
            let values = u128::from(self.instance.allowed[id].last_index()) + 1;
            let cells = self.instance.cells_of(id);
            let each = if cells == 1 { String::new() } else { format!("{cells} cells of ") };
            let text =
                format!("`{}` (line {}: {each}{values} values)", variable.name, self.line(variable.span));
            variables.push(((values as f64).log2() * cells as f64, text));
        }
        variables.sort_by(|one, other| other.0.total_cmp(&one.0));
        let named: Vec<String> = variables.into_iter().take(NAMED_VARIABLES).map(|(_, text)| text).collect();
        (!named.is_empty()).then(|| format!("positions differ most in {}", named.join(", ")))
    }
}
