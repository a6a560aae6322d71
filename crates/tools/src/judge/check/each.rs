//! The answers to a case with `for each`.
//!
//! Only their texts are kept, since there may be millions. A value is solved again by itself only where the output departs
//! from our text, and some other text may be right: with `{move}`, `{length}` or `within`, or if a promise of the rules is false.

use std::collections::BTreeSet;

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Case, Each, Failure, Format, Piece, Promise};
use bestplay_text::Diagnostic;

use super::answer_key::AnswerKey;
use super::output::{Output, shown};
use super::refusal::{difference, left_over};
use super::{Verdict, change};

pub(super) struct EachKey {
    case: Box<dyn Case>,
    /// All answers, end to end, and where each begins and the last ends.
    text: String,
    bounds: Vec<usize>,
    /// Other best plays, or numbers that are near enough, may give other answers.
    may_vary: bool,
}

impl EachKey {
    /// Fails with [`Failure::Unsolvable`] if a value has no answer in the game's format.
    pub(super) fn new(case: Box<dyn Case>, budget: &Budget) -> Result<EachKey, Failure> {
        let mut text = String::new();
        let mut bounds = vec![0];
        each_of(&*case).solve_all(&Format::want, budget, &mut |answer| {
            if !answer.write(&mut text, budget)? {
                return Err(Failure::Unsolvable(Diagnostic::new(
                    "no play ends the game, so this input has no answer",
                )));
            }
            Ok(budget.push(&mut bounds, text.len())?)
        })?;
        let format = case.format();
        let is_near = format.pieces.iter().any(|piece| matches!(piece, Piece::Near(_)));
        Ok(EachKey {
            may_vary: format.want().play || format.has_chance || format.reads_move || is_near,
            case,
            text,
            bounds,
        })
    }

    /// Each answer, with what follows it.
    fn answers(&self) -> impl Iterator<Item = (&str, &str)> {
        let joint = each_of(&*self.case).joint();
        let last = self.bounds.len().saturating_sub(2);
        let answers = self.bounds.windows(2).enumerate();
        answers.map(move |(place, ends)| {
            (&self.text[ends[0]..ends[1]], if place == last { "\n" } else { joint })
        })
    }

    /// Appends our own answers.
    pub(super) fn write(&self, text: &mut Vec<u8>) {
        let before = text.len();
        for (answer, ending) in self.answers() {
            text.extend(answer.bytes().chain(ending.bytes()));
        }
        if text[before..] == *b"\n" {
            text.pop();
        }
    }

    fn alone(&self, place: u64, budget: &Budget) -> Result<AnswerKey, Failure> {
        let case = each_of(&*self.case).case(place, budget)?;
        let want = case.format().want();
        AnswerKey::new(case, want, budget)
    }

    /// Fails if the answer at `place` rests on a promise that is false.
    fn confirm(&self, place: u64, budget: &Budget) -> Result<(), Failure> {
        if self.case.promise().is_none() {
            return Ok(());
        }
        let ours = self.alone(place, budget)?;
        let Some(Promise { broken, without, .. }) = ours.case.promise() else { return Ok(()) };
        let theirs = AnswerKey::new(without, ours.want.clone(), budget).ok();
        theirs
            .and_then(|theirs| change(&ours, &theirs))
            .map_or(Ok(()), |proof| Err(broken.note(proof).into()))
    }
}

fn each_of(case: &dyn Case) -> &dyn Each {
    case.each().expect("all cases of a file have `for each`, or none has")
}

/// As [`Jury::judge`](super::Jury::judge).
pub(super) fn judge(keys: &[EachKey], output: &Output, budget: &Budget) -> Result<(Verdict, usize), Failure> {
    /// With more values, an answer that reads as our own is read in no other way unless it runs into the next.
    const MOST_READ_TWICE: usize = 1000;
    let quick = read(keys, output, false, budget)?;
    let may_differ = |key: &EachKey| {
        key.may_vary && (key.bounds.len() <= MOST_READ_TWICE || each_of(&*key.case).joint().is_empty())
    };
    if quick.0 != Verdict::Accepted && keys.iter().any(may_differ) {
        read(keys, output, true, budget)
    } else {
        Ok(quick)
    }
}

/// Unless `is_thorough`, an answer that is our own is read in no other way.
fn read(
    keys: &[EachKey],
    output: &Output,
    is_thorough: bool,
    budget: &Budget,
) -> Result<(Verdict, usize), Failure> {
    let mut starts = BTreeSet::from([0]);
    for (index, key) in keys.iter().enumerate() {
        for (place, (answer, ending)) in (0..).zip(key.answers()) {
            budget.pace(place as usize)?;
            let after = |&start: &usize| output.after(output.after(start, answer)?, ending);
            let mut ends: BTreeSet<usize> = starts.iter().filter_map(after).collect();
            if key.may_vary && (ends.is_empty() || is_thorough) {
                let mut alone = key.alone(place, budget)?;
                alone.ending = ending.into();
                ends.append(&mut alone.ends(output, false, &starts, true, budget)?.places);
            }
            if ends.is_empty() {
                key.confirm(place, budget)?;
                let each = each_of(&*key.case);
                let start = starts.last().copied().unwrap_or(0);
                let mut verdict = fault(output, start, answer, ending);
                if let Verdict::Wrong(why) | Verdict::Unreadable(why) = &mut verdict {
                    *why = format!("{}: {why}", each.in_words(each.value(place)));
                }
                return Ok((verdict.in_case(index, keys.len()), index + 1));
            }
            starts = ends;
        }
    }
    let end = starts.last().copied().unwrap_or(0);
    Ok((if end == output.len() { Verdict::Accepted } else { left_over(output, end) }, keys.len()))
}

/// What is wrong with the answer at `start`.
fn fault(output: &Output, start: usize, answer: &str, ending: &str) -> Verdict {
    let expected = [answer, ending].concat();
    if ending.starts_with(char::is_whitespace) {
        return difference(output, start, &expected).err().unwrap_or_else(|| left_over(output, start));
    }
    // The answers run into each other, so tokens tell nothing.
    match output.tokens_from(start).next() {
        Some(token) => Verdict::Wrong(format!(
            "the output goes on with {}, but {} was expected",
            shown(token),
            shown(&expected)
        )),
        None => Verdict::Unreadable(format!("the output ends where {} was expected", shown(&expected))),
    }
}
