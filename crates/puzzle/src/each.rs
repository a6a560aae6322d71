//! A case whose rules have `for each`: one game, and one answer, for each value of a constant.

use std::fmt;
use std::io::Write;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Facts;

use super::{Failure, Format, Holds, Piece, Want};

pub trait Each: Send + Sync {
    /// That of the constant.
    fn name(&self) -> &str;

    /// What stands between the answers.
    fn joint(&self) -> &str;

    /// How many values there are.
    fn count(&self) -> u64;

    /// The one that has `place` others before it.
    fn value(&self, place: u64) -> EachValue;

    /// The game with that value alone.
    fn case(&self, place: u64, budget: &Budget) -> Result<Box<dyn super::Case>, Failure>;

    /// Solves the game for each value in turn, sharing what work it can, and shows `visit` the result. `want` says what is
    /// asked for an answer of some format. A failure ends all, and is told which value it belongs to.
    fn solve_all(
        &self,
        want: &dyn Fn(&Format) -> Want,
        budget: &Budget,
        visit: &mut dyn FnMut(EachAnswer) -> Result<(), Failure>,
    ) -> Result<(), Failure>;

    /// Such as `target = 3`.
    fn in_words(&self, value: EachValue) -> String {
        format!("{} = {value}", self.name())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct EachValue {
    pub number: i64,
    pub holds: Holds,
}

/// As `--each` takes it.
impl fmt::Display for EachValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.holds {
            Holds::Number => self.number.fmt(f),
            Holds::Bool => (self.number != 0).fmt(f),
            Holds::Character => bestplay_input::character(self.number).fmt(f),
        }
    }
}

/// What was found for one value.
pub struct EachAnswer<'a> {
    pub value: EachValue,
    pub format: &'a Format,
    /// `None` if no play ends the game.
    pub found: Result<Option<&'a Facts>, Failure>,
}

impl EachAnswer<'_> {
    /// Appends the answer, with no line break. Returns whether the rules have one.
    pub fn write(self, text: &mut String, budget: &Budget) -> Result<bool, Failure> {
        let blank = &Facts::default();
        let (pieces, facts) = match self.found {
            Ok(Some(facts)) => (&self.format.pieces, facts),
            Ok(None) => match &self.format.otherwise {
                Some(pieces) => (pieces, blank),
                None => return Ok(false),
            },
            Err(failure) => match (&self.format.unbounded, &failure) {
                (Some(pieces), Failure::Unbounded(..)) => (pieces, blank),
                _ => return Err(failure),
            },
        };
        for piece in pieces {
            match (piece, i64::try_from(&facts.best.first)) {
                // There may be millions of answers, and most are this alone.
                (Piece::Best, Ok(best)) => drop(fmt::Write::write_fmt(text, format_args!("{best}"))),
                _ => *text += &piece.text(facts, budget)?,
            }
        }
        Ok(true)
    }
}

/// Writes all answers with their joint between them, and a line break unless that comes to nothing. `no_play` is shown each
/// value for which no play ends the game.
pub fn write_each(
    each: &dyn Each,
    out: &mut dyn Write,
    budget: &Budget,
    no_play: &mut dyn FnMut(&EachAnswer) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut text = String::new();
    let mut joint = "";
    let mut needs_break = false;
    let solved = each.solve_all(&Format::want, budget, &mut |answer| {
        if matches!(answer.found, Ok(None)) {
            no_play(&answer)?;
        }
        text.clear();
        text += joint;
        if answer.write(&mut text, budget)? {
            out.write_all(text.as_bytes())?;
            needs_break |= !text.is_empty();
            joint = each.joint();
        }
        Ok(())
    });
    // The answers before a failure stand, as those of earlier cases do.
    let ended = if needs_break { writeln!(out) } else { Ok(()) };
    solved.and(ended.map_err(Failure::from))
}
