//! The right answers to a case, as a grammar that is derived from the answer's template:
//!
//! ```text
//! answer = head(n)  ~ label ~ joint ~ label ~ … ~  tail(n)  space
//! ```
//!
//! The labels are the `n` of a best play. The head and the tail are the template before and after its first
//! `{play}`, filled in for that length; a template with no play is all head. Wherever these texts have space,
//! the output must have it too. It may have more at each `~`, and nowhere else.

use std::borrow::Cow;
use std::collections::HashMap;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Facts;
use bestplay_puzzle::{Failure, Format, Piece};
use bestplay_text::is_space;

use super::output::Output;

pub(super) struct Grammar<'a> {
    pub(super) output: &'a Output,
    pub(super) budget: &'a Budget<'a>,
    pub(super) pieces: Cow<'a, [Piece]>,
    pub(super) joint: &'a str,
    pub(super) facts: Facts,
    /// Every best play has this length, if that is known without a search.
    pub(super) only_length: Option<usize>,
    /// The number of pieces in the head.
    pub(super) head: usize,
    /// The answer is the last in the output.
    pub(super) is_last: bool,
    /// What follows the answer.
    pub(super) ending: &'a str,
    /// The number of the move with which the play must begin, if the answer shows that apart from the play.
    pub(super) first_move: Option<u32>,
    /// By piece: its text, unless that depends on the length.
    texts: Vec<Option<String>>,
    /// Only where the tail shows the play again.
    trails: Option<Trails>,
}

/// The labels and joints that were read so far, as far as the tail depends on them.
pub(super) type Trail = usize;
pub(super) const NO_LABELS: Trail = 0;

/// A trie: each trail is an earlier one and a label or a joint.
#[derive(Default)]
struct Trails {
    links: Vec<(Trail, String)>,
    known: HashMap<(Trail, String), Trail>,
}

impl Trails {
    fn link(&mut self, trail: Trail, text: &str) -> Trail {
        // Space after space adds nothing. So a cycle of moves that show nothing makes only a few trails.
        let is_blank = |text: &str| text.chars().all(is_space);
        if text.is_empty() || is_blank(text) && trail != NO_LABELS && is_blank(&self.links[trail - 1].1) {
            return trail;
        }
        *self.known.entry((trail, text.to_owned())).or_insert_with_key(|link| {
            self.links.push(link.clone());
            self.links.len()
        })
    }
}

impl<'a> Grammar<'a> {
    /// `pieces` is one of the format's templates. `facts` is `None` if no play ends the game.
    pub(super) fn new(
        format: &'a Format,
        pieces: Cow<'a, [Piece]>,
        facts: Option<&Facts>,
        output: &'a Output,
        is_last: bool,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Failure> {
        let facts = facts.cloned().unwrap_or_default();
        let mut texts = Vec::new();
        for piece in pieces.iter() {
            texts.push(if piece.reads_length() { None } else { Some(piece.text(&facts, budget)?) });
        }
        let plays = pieces.iter().filter(|piece| piece.is_play()).count();
        Ok(Grammar {
            output,
            budget,
            joint: &format.joint,
            only_length: usize::try_from(&facts.best.first).ok().filter(|_| format.length_is_best),
            facts,
            head: pieces.iter().position(Piece::is_play).unwrap_or(pieces.len()),
            is_last,
            ending: "\n",
            first_move: None,
            pieces,
            texts,
            trails: (plays > 1).then(Trails::default),
        })
    }

    pub(super) fn shows_play(&self) -> bool {
        self.head < self.pieces.len()
    }

    pub(super) fn reads_length(&self) -> bool {
        self.texts.contains(&None)
    }

    pub(super) fn head_reads_length(&self) -> bool {
        self.texts[..self.head].contains(&None)
    }

    /// The text of a piece in the answer with a play of `length` moves.
    pub(super) fn text(&mut self, piece: usize, length: usize) -> Result<String, Failure> {
        self.facts.length = length.into();
        self.pieces[piece].text(&self.facts, self.budget)
    }

    /// Where the output goes on if it has this piece at `at`.
    fn after_piece(&mut self, at: usize, piece: usize, length: usize) -> Result<Option<usize>, Failure> {
        if let Piece::Near(fill) = &self.pieces[piece]
            && let (_, Some(tolerated)) = fill(&self.facts, self.budget)?
            && let Some((number, end)) = self.output.decimal_at(at)
            && (tolerated.low..=tolerated.high).contains(&number)
        {
            return Ok(Some(end));
        }
        if let Some(text) = &self.texts[piece] {
            return Ok(self.output.after(at, text));
        }
        match self.text(piece, length) {
            Ok(text) => Ok(self.output.after(at, &text)),
            // A hole such as `{6 / length}` has no text for some lengths.
            Err(Failure::Refused(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// How many of the first `pieces` stand at `start`, and where those end.
    pub(super) fn fitting(
        &mut self,
        start: usize,
        pieces: usize,
        length: usize,
    ) -> Result<(usize, usize), Failure> {
        let mut at = start;
        for piece in 0..pieces {
            let Some(next) = self.after_piece(at, piece, length)? else { return Ok((piece, at)) };
            at = next;
        }
        Ok((pieces, at))
    }

    /// Where the play begins if the head for `length` moves stands at `start`.
    pub(super) fn after_head(&mut self, start: usize, length: usize) -> Result<Option<usize>, Failure> {
        let (pieces, at) = self.fitting(start, self.head, length)?;
        Ok((pieces == self.head)
            .then(|| if self.shows_play() { self.output.after_any_space(at) } else { at }))
    }

    /// Where the play goes on if it has `text`, a label or a joint, at `at`.
    #[inline]
    fn after_link(&self, at: usize, text: &str) -> Option<usize> {
        Some(self.output.after_any_space(self.output.after(at, text)?))
    }

    pub(super) fn after_joint(&self, at: usize) -> Option<usize> {
        self.after_link(at, self.joint)
    }

    /// Where the play goes on if it has `label` at `at`, after `made` other moves.
    #[inline]
    pub(super) fn after_label(&self, at: usize, made: usize, label: &str) -> Option<usize> {
        let at = if made > 0 { self.after_joint(at)? } else { at };
        self.after_link(at, label)
    }

    /// Where the next answer begins, if the tail stands at `at`.
    pub(super) fn after_tail(
        &mut self,
        mut at: usize,
        length: usize,
        trail: Trail,
    ) -> Result<Option<usize>, Failure> {
        for piece in self.head + 1..self.pieces.len() {
            let next = match self.pieces[piece] {
                Piece::Play => self.after_repeat(at, trail),
                _ => self.after_piece(at, piece, length)?,
            };
            let Some(next) = next else { return Ok(None) };
            at = next;
        }
        Ok(self.output.after(at, self.ending).filter(|&end| !self.is_last || end == self.output.len()))
    }

    fn after_repeat(&self, at: usize, trail: Trail) -> Option<usize> {
        let mut at = self.output.after_any_space(at);
        for text in self.links(trail) {
            at = self.after_link(at, text)?;
        }
        Some(at)
    }

    /// `trail`, which has `made` moves, and one more label.
    #[inline]
    pub(super) fn extend(&mut self, trail: Trail, made: usize, label: &str) -> Trail {
        let Some(trails) = &mut self.trails else { return trail };
        let trail = if made > 0 { trails.link(trail, self.joint) } else { trail };
        trails.link(trail, label)
    }

    /// The labels and joints of a trail, in order.
    pub(super) fn links(&self, mut trail: Trail) -> Vec<&str> {
        let mut texts = Vec::new();
        while let Some(trails) = &self.trails
            && trail != NO_LABELS
        {
            let (earlier, text) = &trails.links[trail - 1];
            texts.push(text.as_str());
            trail = *earlier;
        }
        texts.reverse();
        texts
    }

    /// Every length that the head at `start` can stand for, if it says the bare number.
    pub(super) fn stated_lengths(&self, start: usize) -> Option<Vec<usize>> {
        let mut at = start;
        for (piece, text) in self.pieces.iter().zip(&self.texts).take(self.head) {
            match (piece, text) {
                (Piece::Length, _) => return Some(lengths_near(self.output.tokens_from(at).take(1))),
                (_, Some(text)) => match self.output.after(at, text) {
                    Some(next) => at = next,
                    None => return Some(Vec::new()),
                },
                _ => break,
            }
        }
        None
    }

    /// Lengths that the head at `start` may well stand for. They only decide what is tried first.
    pub(super) fn likely_lengths(&self, start: usize) -> Vec<usize> {
        if !self.head_reads_length() {
            return vec![0];
        }
        let words = |text: &Option<String>| text.as_ref().map_or(1, |text| text.split_whitespace().count());
        let tokens = self.texts[..self.head].iter().map(words).sum();
        let mut lengths = Vec::from_iter(self.only_length);
        lengths.extend(lengths_near(self.output.tokens_from(start).take(tokens)));
        // For a head that only tells "move" from "moves".
        lengths.extend([0, 1, 2]);
        lengths
    }
}

/// The numbers in `tokens` and their neighbours. A number may touch the next, so its first digits count too.
pub(super) fn lengths_near<'t>(tokens: impl Iterator<Item = &'t str>) -> Vec<usize> {
    const MOST_NUMBERS: usize = 64;
    const MOST_DIGITS: usize = 19;
    let runs = tokens.flat_map(|token| token.split(|character: char| !character.is_ascii_digit()));
    let mut lengths = Vec::new();
    for digits in runs.filter(|digits| !digits.is_empty()).take(MOST_NUMBERS) {
        for kept in (1..=digits.len().min(MOST_DIGITS)).rev() {
            if let Ok(number) = digits[..kept].parse::<usize>() {
                lengths.push(number);
                lengths.extend(number.checked_sub(1));
                lengths.extend(number.checked_add(1));
            }
        }
    }
    lengths
}
