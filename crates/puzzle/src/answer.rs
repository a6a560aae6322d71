//! The answer as a game's judge wants it.

use std::borrow::Cow;
use std::io::Write;
use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::plays::{Facts, Score};
use bestplay_base::tally::Counting;
use bestplay_language::interpreter::Interval;
use bestplay_text::{Diagnostic, MOST_REPEATED, TooLong, expand_runs};
use dashu_int::UBig;

use super::{Extremes, Failure, Outcome, Want};

/// Text with holes.
#[derive(Clone)]
pub struct Format {
    pub pieces: Vec<Piece>,
    /// Stands in place of `pieces` if a `{play}` lies within a branch.
    pub branching: Option<Branching>,
    /// What stands between the moves of a play.
    pub joint: String,
    /// The answer when no play ends the game.
    pub otherwise: Option<Vec<Piece>>,
    /// The answer when the game is unbounded.
    pub unbounded: Option<Vec<Piece>>,
    /// A remark for the user, beside the answer, when no play ends the game.
    pub note: Option<Vec<Piece>>,
    /// The labels, each of one character, if someone's play may give them in runs such as `3r`.
    pub run_labels: Option<String>,
    /// How the holes need the count, if they do.
    pub counting: Option<Counting>,
    /// If they take remainders of the count and do not need all of it: a multiple of each modulus.
    pub modulus: Option<UBig>,
    /// Whether they need the fewest and the most moves of a best play.
    pub extremes: Extremes,
    /// A hole shows the first move.
    pub reads_move: bool,
    /// No play is best, and the score is a mean.
    pub has_chance: bool,
    pub has_players: bool,
    /// The mean is a probability.
    pub is_probability: bool,
    /// The score counts the moves, so all best plays have that length.
    pub length_is_best: bool,
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    Best,
    Count,
    Length,
    Play,
    /// Text that is worked out from the facts.
    Hole {
        reads_length: bool,
        /// It reads nothing that a search finds.
        is_constant: bool,
        fill: Arc<Fill<String>>,
    },
    /// The same under `within`, for a hole that does not read the length. If its text is a decimal number, it comes with all numbers
    /// that would do in its place.
    Near(Arc<Fill<(String, Option<Interval>)>>),
}

/// An answer whose facts decide how often it shows the play.
#[derive(Clone)]
pub struct Branching {
    pub most_plays: usize,
    pub reads_length: bool,
    /// Gives the texts before, between and after the plays.
    pub texts: Arc<Fill<Vec<String>>>,
}

pub type Fill<T> = dyn Fn(&Facts, &Budget) -> Result<T, Failure> + Send + Sync;

impl Branching {
    /// The template that shows the play so often. For a length with which the answer shows it more or less often,
    /// its holes have no text.
    pub fn showing(&self, plays: usize) -> Vec<Piece> {
        between_plays((0..=plays).map(|index| {
            let texts = Arc::clone(&self.texts);
            let fill = move |facts: &Facts, budget: &Budget| match texts(facts, budget)? {
                mut texts if texts.len() == plays + 1 => Ok(texts.swap_remove(index)),
                _ => Err(Diagnostic::new("the answer takes another branch").into()),
            };
            Piece::Hole { reads_length: true, is_constant: false, fill: Arc::new(fill) }
        }))
    }
}

fn between_plays(texts: impl Iterator<Item = Piece>) -> Vec<Piece> {
    texts.flat_map(|text| [Piece::Play, text]).skip(1).collect()
}

impl Piece {
    /// Its text. That of a play is not known from the facts, and is left out.
    pub fn text(&self, facts: &Facts, budget: &Budget) -> Result<String, Failure> {
        Ok(match self {
            Piece::Text(text) => text.clone(),
            Piece::Best => facts.best.first.to_string(),
            Piece::Count => facts.count.to_string(),
            Piece::Length => facts.length.to_string(),
            Piece::Hole { fill, .. } => fill(facts, budget)?,
            Piece::Near(fill) => fill(facts, budget)?.0,
            Piece::Play => String::new(),
        })
    }

    pub fn is_play(&self) -> bool {
        matches!(self, Piece::Play)
    }

    /// Whether a number that stands before it is sure to end there.
    pub fn ends_number(&self) -> bool {
        matches!(self, Piece::Text(text) if text.starts_with(|first: char| !first.is_ascii_digit()))
    }

    pub fn reads_length(&self) -> bool {
        matches!(self, Piece::Length | Piece::Hole { reads_length: true, .. })
    }
}

impl Format {
    pub fn new(pieces: Vec<Piece>, joint: &str) -> Format {
        let counting = pieces.iter().any(|piece| matches!(piece, Piece::Count)).then_some(Counting::Exact);
        Format {
            pieces,
            branching: None,
            joint: joint.to_owned(),
            note: None,
            run_labels: None,
            otherwise: None,
            unbounded: None,
            counting,
            modulus: None,
            extremes: Extremes::NONE,
            reads_move: false,
            has_chance: false,
            has_players: false,
            is_probability: false,
            length_is_best: false,
        }
    }

    /// Whether the game has one player and no chance.
    pub fn has_best_plays(&self) -> bool {
        !self.has_chance && !self.has_players
    }

    /// How a table of `explain` counts plays: by the remainders that the answer takes, or else exactly.
    pub fn counting_in_tables(&self) -> Counting {
        self.modulus.clone().map_or(Counting::Exact, Counting::Modulo)
    }

    pub fn has_play(&self) -> bool {
        self.branching.is_some() || self.pieces.iter().any(Piece::is_play)
    }

    pub fn reads_length(&self) -> bool {
        self.branching.as_ref().is_some_and(|branching| branching.reads_length)
            || self.pieces.iter().any(Piece::reads_length)
    }

    /// The template for a best play with these facts, or without them for a game that no play ends.
    pub fn pieces_for(&self, facts: Option<&Facts>, budget: &Budget) -> Result<Cow<'_, [Piece]>, Failure> {
        let pieces: Cow<[Piece]> = match (facts, &self.branching) {
            (None, _) => self.otherwise.as_deref().unwrap_or_default().into(),
            (Some(_), None) => self.pieces[..].into(),
            (Some(facts), Some(branching)) => {
                between_plays((branching.texts)(facts, budget)?.into_iter().map(Piece::Text)).into()
            }
        };
        if let Some(facts) = facts.filter(|_| pieces.iter().any(Piece::is_play)) {
            must_have_play(&facts.best)?;
        }
        Ok(pieces)
    }

    /// The remark for a game that no play ends.
    pub fn note(&self, budget: &Budget) -> Result<Option<String>, Failure> {
        self.note.as_deref().map(|pieces| text_without_play(pieces, budget)).transpose()
    }

    /// Someone's text with its runs written out, if this game's plays may have runs.
    pub fn without_runs<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, Diagnostic> {
        let Some(labels) = &self.run_labels else { return Ok(text.into()) };
        match expand_runs(text, |mark| labels.contains(mark)) {
            Ok(expanded) => Ok(expanded.into()),
            Err(TooLong) => {
                Err(Diagnostic::new(format!("the runs make over {MOST_REPEATED} moves, which is the limit")))
            }
        }
    }

    /// If the game has an answer for `failure`: a format that gives it where there is no outcome.
    pub fn answering(&self, failure: &Failure) -> Option<Format> {
        let Failure::Unbounded(..) = failure else { return None };
        Some(Format { otherwise: Some(self.unbounded.clone()?), ..self.clone() })
    }

    /// How the count is told apart from the answer's text, if the answer has it: as a remainder, or else exactly.
    pub fn reported_counting(&self) -> Option<Counting> {
        self.counting.as_ref().map(|_| self.modulus.clone().map_or(Counting::Exact, Counting::Modulo))
    }

    /// What must be solved for to fill the holes.
    pub fn want(&self) -> Want {
        Want {
            play: self.has_play() || self.reads_length() || self.reads_move && self.has_best_plays(),
            count: self.counting.clone(),
            lengths: self.extremes,
            ..Want::SCORE
        }
    }

    /// Writes the answer, and a line break unless it is empty.
    pub fn write(
        &self,
        out: &mut dyn Write,
        outcome: Option<&Outcome>,
        budget: &Budget,
    ) -> Result<(), Failure> {
        // A hole can fail, and must do so before half an answer is out.
        let facts = outcome.map(Outcome::facts).unwrap_or_default();
        let pieces = self.pieces_for(outcome.map(|_| &facts), budget)?;
        let texts = pieces.iter().map(|piece| piece.text(&facts, budget)).collect::<Result<Vec<_>, _>>()?;
        let mut needs_break = false;
        for (piece, text) in pieces.iter().zip(texts) {
            match (piece, outcome) {
                (Piece::Play, Some(Outcome { play, .. })) => {
                    play.write(out, &self.joint, budget)?;
                    needs_break |= play
                        .labels()
                        .enumerate()
                        .any(|(index, label)| !label.is_empty() || index > 0 && !self.joint.is_empty());
                }
                _ => {
                    out.write_all(text.as_bytes())?;
                    needs_break |= !text.is_empty();
                }
            }
        }
        Ok(if needs_break { writeln!(out) } else { Ok(()) }?)
    }
}

/// Fails for a draw under `stuck`.
pub fn must_have_play(best: &Score) -> Result<(), Diagnostic> {
    if !best.is_bare_draw() {
        return Ok(());
    }
    Err(Diagnostic::new("a draw has no best play")
        .help("`{move}` is a move that keeps the draw, and `strategy` lists all"))
}

/// The text of a template for a game that has no best play.
pub fn text_without_play(pieces: &[Piece], budget: &Budget) -> Result<String, Failure> {
    pieces.iter().map(|piece| piece.text(&Facts::default(), budget)).collect()
}
