//! Reads a play by making the legal moves whose labels stand in the output.
//!
//! This needs no search, and can say what is wrong with a play. But where labels are empty or fit many
//! moves, the readings are as many as the positions, and it gives up.

use bestplay_base::plays::Score;
use bestplay_puzzle::{Case, Failure, Position, Scoring, Walker};
use dashu_int::ops::UnsignedAbs;
use hashbrown::HashMap;

use super::grammar::{Grammar, NO_LABELS, Trail};

/// The readings that are tried for each byte of the play that one of them gets past.
const READINGS_A_BYTE: usize = 8;

/// Some moves whose labels are the play's text up to `at`.
pub(super) struct Prefix {
    pub(super) at: usize,
    pub(super) length: usize,
    pub(super) score: Score,
    pub(super) position: Position,
    pub(super) trail: Trail,
    pub(super) is_over: bool,
}

#[derive(Default)]
pub(super) struct Replay {
    /// The readings that end the game with the best score, or with one that is better still.
    pub(super) best: Vec<Prefix>,
    /// Of the others, the one that gets furthest.
    pub(super) furthest: Option<Prefix>,
    /// No reading was left out.
    pub(super) is_complete: bool,
}

/// Reads the play that begins at `first`. `spare` readings may lead nowhere. Without a `best` score, every reading
/// that ends the game counts as best.
pub(super) fn replay(
    case: &dyn Case,
    grammar: &mut Grammar,
    first: usize,
    spare: usize,
    best: Option<&Score>,
) -> Result<Replay, Failure> {
    let mut replay = Replay::default();
    match replay.read(case, grammar, first, spare, best) {
        // The rules have an error off the best plays, where the search did not look.
        Err(Failure::Refused(_)) => Ok(replay),
        read => read.map(|()| replay),
    }
}

impl Replay {
    fn read(
        &mut self,
        case: &dyn Case,
        grammar: &mut Grammar,
        first: usize,
        spare: usize,
        best: Option<&Score>,
    ) -> Result<(), Failure> {
        let walker = &mut *case.walker(grammar.budget);
        let scoring = case.scoring();
        // No output is long enough for such a play.
        if best.is_some_and(|best| i128::try_from(&best.first).is_err()) {
            return Ok(());
        }
        let tells_lengths_apart = grammar.reads_length() && grammar.only_length.is_none();
        let is_spaced = grammar.joint.starts_with(char::is_whitespace);
        // A message should name the `25` of `1 25`, not its `5`.
        let output = grammar.output;
        let rank = |reading: &Prefix| {
            let is_whole = !is_spaced || output.is_between_tokens(reading.at);
            (is_whole, reading.at, reading.is_over)
        };
        let distance =
            |reading: &Prefix| best.map(|best| (&reading.score.first - &best.first).unsigned_abs());
        let is_further = |reading: &Prefix, other: &Prefix| {
            rank(reading).cmp(&rank(other)).then_with(|| distance(other).cmp(&distance(reading))).is_gt()
        };

        let (score, position) = (scoring.start(), case.start());
        let start = Prefix { at: first, length: 0, score, position, trail: NO_LABELS, is_over: false };
        let mut waiting = vec![start];
        let mut scores = HashMap::new();
        let mut reached = first;
        let mut tried = 0;
        while let Some(mut reading) = waiting.pop() {
            tried += 1;
            grammar.budget.pace(tried)?;
            reached = reached.max(reading.at);
            if tried > spare + READINGS_A_BYTE * (reached - first) {
                return Ok(());
            }
            reading.is_over = walker.is_over(&reading.position)?;
            if reading.is_over && best.is_none_or(|best| !scoring.prefers(best, &reading.score)) {
                self.best.push(reading);
                continue;
            }
            let others = waiting.len();
            if !reading.is_over {
                extend(&reading, &scoring, walker, grammar, &mut waiting)?;
            }
            // A lone reading that gets on in the text can meet no other.
            if !matches!(&waiting[..], [only] if only.at > reading.at) {
                for next in waiting.split_off(others).into_iter().rev() {
                    let length = if tells_lengths_apart { next.length } else { 0 };
                    let key = (next.position.clone(), next.at, length, next.trail);
                    if scores.get(&key).is_none_or(|known| scoring.prefers(&next.score, known)) {
                        scores.insert(key, next.score.clone());
                        waiting.push(next);
                    }
                }
            }
            if self.furthest.as_ref().is_none_or(|furthest| is_further(&reading, furthest)) {
                self.furthest = Some(reading);
            }
        }
        self.is_complete = true;
        Ok(())
    }
}

/// Adds to `longer` the readings that make one more move.
fn extend(
    reading: &Prefix,
    scoring: &Scoring,
    walker: &mut dyn Walker,
    grammar: &mut Grammar,
    longer: &mut Vec<Prefix>,
) -> Result<(), Failure> {
    let next = if reading.length > 0 { grammar.after_joint(reading.at) } else { Some(reading.at) };
    let Some(next) = next else { return Ok(()) };
    walker.each_move_beginning(&reading.position, grammar.output.byte_at(next), &mut |step| {
        if let Some(at) = grammar.after_label(next, 0, step.label) {
            longer.push(Prefix {
                at,
                length: reading.length + 1,
                score: scoring.after(&reading.score, step.points),
                position: (step.to)(),
                trail: grammar.extend(reading.trail, reading.length, step.label),
                is_over: false,
            });
        }
    })
}
