//! Finds the faults that need no search: a play that is illegal or unfinished, or an answer that misstates its
//! own play. So a case that is too large to solve can still get a verdict.

use bestplay_base::budget::Budget;
use bestplay_base::plays::Facts;
use bestplay_puzzle::{Case, Failure, Piece, text_without_play};

use super::Verdict;
use super::grammar::Grammar;
use super::output::Output;
use super::refusal::{SPARE_READINGS, after_denial, fault_of_play, misfit_of};
use super::replay::replay;

enum Finding {
    /// The answer is wrong whatever the best is.
    Fault(Verdict),
    /// If the answer is right, the next begins here.
    EndsAt(usize),
    /// Only a search can tell more.
    Nothing,
}

/// The verdict, if the output is wrong whatever the best plays are.
pub(super) fn fault(
    cases: &[Box<dyn Case>],
    output: &[u8],
    budget: &Budget,
) -> Result<Option<Verdict>, Failure> {
    // A tuned solver takes no longer than this reading would.
    let Some(first) = cases.first().filter(|first| !first.has_tuned_solver()) else { return Ok(None) };
    let format = first.format();
    if !format.has_play() || format.reads_move {
        return Ok(None);
    }
    let output = Output::new(output);
    let fault = first_fault(cases, &output, budget)?;
    match output.without_runs(&format) {
        Ok(Some(expanded)) if fault.is_some() => first_fault(cases, &expanded, budget),
        _ => Ok(fault),
    }
}

fn first_fault(
    cases: &[Box<dyn Case>],
    output: &Output,
    budget: &Budget,
) -> Result<Option<Verdict>, Failure> {
    let mut start = 0;
    for (index, case) in cases.iter().enumerate() {
        budget.pace(index)?;
        match examine(&**case, output, start, index + 1 == cases.len(), budget) {
            Ok(Finding::EndsAt(end)) => start = end,
            Ok(Finding::Fault(verdict)) => return Ok(Some(verdict.in_case(index, cases.len()))),
            // A hole may have no text for the score of a play that is not best.
            Ok(Finding::Nothing) | Err(Failure::Refused(_)) => break,
            Err(failure) => return Err(failure),
        }
    }
    Ok(None)
}

fn examine(
    case: &dyn Case,
    output: &Output,
    start: usize,
    is_last: bool,
    budget: &Budget,
) -> Result<Finding, Failure> {
    let format = case.format();
    let mut ends = Vec::new();
    for denial in [&format.otherwise, &format.unbounded] {
        // An empty text stands anywhere.
        if let Some(pieces) = denial
            && text_without_play(pieces, budget)?.trim().is_empty()
        {
            return Ok(Finding::Nothing);
        }
        ends.extend(after_denial(denial, output, start, budget));
    }
    let shows_play_once = format.pieces.iter().filter(|piece| piece.is_play()).count() == 1;
    if !shows_play_once {
        return Ok(Finding::Nothing);
    }
    let first = match start_of_play(&format.pieces, output, start, budget)? {
        Head::EndsAt(first) => first,
        Head::Absent if ends.len() == 1 => return Ok(Finding::EndsAt(ends[0])),
        Head::Absent | Head::Unknown => return Ok(Finding::Nothing),
    };
    let grammar_for =
        |facts: &Facts| Grammar::new(&format, format.pieces[..].into(), Some(facts), output, is_last, budget);
    let mut grammar = grammar_for(&Facts { best: case.scoring().start(), ..Facts::default() })?;
    let replay = replay(case, &mut grammar, first, SPARE_READINGS, None)?;
    let needs_other_plays = format.counting.is_some() || format.extremes.any();
    if !replay.is_complete || needs_other_plays && !replay.best.is_empty() {
        return Ok(Finding::Nothing);
    }

    // Each reading that ends the game is taken for a best play, and the text around it must then fit.
    let mut misfit = None;
    for reading in &replay.best {
        let mut grammar = grammar_for(&Facts { best: reading.score.clone(), ..Facts::default() })?;
        if grammar.after_head(start, reading.length)? == Some(first) {
            ends.extend(grammar.after_tail(reading.at, reading.length, reading.trail)?);
        }
        if ends.is_empty() {
            misfit = misfit_of(&mut grammar, start, first, reading)?.or(misfit);
        }
    }
    ends.dedup();
    let furthest = replay.furthest.iter().chain(&replay.best).max_by_key(|reading| reading.at);
    Ok(match (&ends[..], misfit, furthest) {
        (&[end], ..) => Finding::EndsAt(end),
        ([], Some(Verdict::Wrong(why)), _) => {
            Finding::Fault(Verdict::Wrong(format!("the answer does not fit its own play: {why}")))
        }
        ([], Some(verdict), _) => Finding::Fault(verdict),
        ([], None, Some(reading)) => {
            grammar.facts.best = reading.score.clone();
            Finding::Fault(fault_of_play(case, &mut grammar, reading, reading.length)?)
        }
        _ => Finding::Nothing,
    })
}

/// What can be said, without the facts, of the text before the play.
enum Head {
    EndsAt(usize),
    Absent,
    Unknown,
}

fn start_of_play(pieces: &[Piece], output: &Output, mut at: usize, budget: &Budget) -> Result<Head, Failure> {
    for (piece, next) in pieces.iter().zip(&pieces[1..]).take_while(|(piece, _)| !piece.is_play()) {
        let text = match piece {
            Piece::Text(_) | Piece::Hole { is_constant: true, .. } => {
                piece.text(&Facts::default(), budget)?
            }
            Piece::Best | Piece::Length | Piece::Count if next.ends_number() => match output.number_at(at) {
                Some(number) => number.to_string(),
                None if matches!(piece, Piece::Count) => "infinite".to_owned(),
                None => return Ok(Head::Absent),
            },
            _ => return Ok(Head::Unknown),
        };
        let Some(end) = output.after(at, &text) else { return Ok(Head::Absent) };
        at = end;
    }
    Ok(Head::EndsAt(output.after_any_space(at)))
}
