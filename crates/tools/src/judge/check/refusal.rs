//! Says why an answer that no reading accepts is wrong. Nothing here decides whether it is.

use std::collections::BTreeSet;

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Case, Failure, Piece, illegal_move, text_without_play};
use bestplay_text::plural;

use super::Verdict;
use super::answer_key::AnswerKey;
use super::grammar::Grammar;
use super::output::{Output, is_number, shown};
use super::replay::Prefix;

/// The readings that may lead nowhere while the fault of a play is sought.
pub(super) const SPARE_READINGS: usize = 10_000;

pub(super) struct Refusal {
    pub(super) verdict: Verdict,
    /// It stands even if our search has missed some plays: the play is illegal, or we hold a better one.
    pub(super) is_proved: bool,
}

pub(super) fn explain(key: &AnswerKey, grammar: &mut Grammar, start: usize) -> Result<Refusal, Failure> {
    if let Some(refusal) = denial(key, grammar, start) {
        return Ok(refusal);
    }
    // The length that the output seems to claim is the one with which the most of the head fits.
    let ours = key.length_to_try(grammar, start)?;
    let mut length = ours;
    let mut fitting = grammar.fitting(start, grammar.head, ours)?;
    for other in grammar.likely_lengths(start) {
        let more = grammar.fitting(start, grammar.head, other)?;
        if more > fitting {
            length = other;
            fitting = more;
        }
    }
    let (pieces, at) = fitting;
    if pieces < grammar.head || !grammar.shows_play() {
        let is_proved = claims_worse(key, grammar, start, length)?;
        let ending = if grammar.shows_play() { "" } else { "\n" };
        let mut head = text_of_head(grammar, length).or_else(|_| text_of_head(grammar, ours))? + ending;
        // Numbers that are near enough need not be ours.
        if grammar.pieces[..pieces].iter().any(|piece| matches!(piece, Piece::Near(_))) {
            head = grammar.output.between(start, at).to_owned();
            for piece in pieces..grammar.head {
                head += &grammar.text(piece, length)?;
            }
            head += ending;
        }
        let verdict = match difference(grammar.output, start, &head) {
            Err(Verdict::Wrong(why) | Verdict::Unreadable(why)) if key.is_unbounded => {
                Verdict::Wrong(format!("the game is unbounded: {why}"))
            }
            Err(verdict) => verdict,
            Ok(_) if length != ours => Verdict::Wrong(format!("no best play has {}", plural(length, "move"))),
            Ok(end) => left_over(grammar.output, end),
        };
        return Ok(Refusal { verdict, is_proved });
    }

    let first = grammar.output.after_any_space(at);
    let replay = key.replay(grammar, first, SPARE_READINGS)?;
    let mut misfit = None;
    for reading in &replay.best {
        misfit = misfit_of(grammar, start, first, reading)?.or(misfit);
    }
    if let Some(verdict) = misfit {
        return Ok(Refusal { verdict, is_proved: false });
    }
    let readings = replay.furthest.iter().chain(&replay.best);
    if replay.is_complete
        && let Some(reading) = readings.max_by_key(|reading| reading.at)
    {
        return Ok(Refusal { verdict: fault_of_play(&*key.case, grammar, reading, ours)?, is_proved: true });
    }
    let reached = key.read_by_graph(grammar, start, &mut BTreeSet::new())?.max(first);
    Ok(Refusal { verdict: departure(grammar.output, first, reached), is_proved: false })
}

/// Saying that no play is best is a wrong answer, however unlike the right one it looks.
fn denial(key: &AnswerKey, grammar: &mut Grammar, start: usize) -> Option<Refusal> {
    let says = |pieces| after_denial(pieces, grammar.output, start, grammar.budget).is_some();
    let scoring = key.case.scoring();
    let amount = scoring.in_words(&key.facts.as_ref()?.best);
    let (why, is_proved) = if says(&key.format.otherwise) {
        let detail = match scoring.is_nominal() {
            false => format!(", with {amount}"),
            true if grammar.shows_play() || grammar.reads_length() => String::new(),
            true => {
                let answer = text_of_head(grammar, 0).ok()?;
                format!(": {} was expected", shown(&answer.split_whitespace().collect::<Vec<_>>().join(" ")))
            }
        };
        (format!("it says that no play ends the game, but one does{detail}"), true)
    } else if says(&key.format.unbounded) {
        (format!("it says that the game is unbounded, but the best is {amount}"), false)
    } else {
        return None;
    };
    Some(Refusal { verdict: Verdict::Wrong(why), is_proved })
}

/// Where the output goes on if it has, at `start`, this text for a game with no best play.
pub(super) fn after_denial(
    pieces: &Option<Vec<Piece>>,
    output: &Output,
    start: usize,
    budget: &Budget,
) -> Option<usize> {
    let text = text_without_play(pieces.as_ref()?, budget).ok().filter(|text| !text.trim().is_empty())?;
    output.after(start, &(text + "\n"))
}

/// Whether the number in the place of `{best}` is a worse score than ours.
fn claims_worse(
    key: &AnswerKey,
    grammar: &mut Grammar,
    start: usize,
    length: usize,
) -> Result<bool, Failure> {
    let head = &grammar.pieces[..grammar.head];
    let Some(best) = head.iter().position(|piece| matches!(piece, Piece::Best)) else { return Ok(false) };
    let (pieces, at) = grammar.fitting(start, best, length)?;
    if pieces < best || !grammar.pieces.get(best + 1).is_none_or(Piece::ends_number) {
        return Ok(false);
    }
    let aim = key.case.scoring().aim();
    Ok(grammar.output.number_at(at).is_some_and(|claimed| aim.prefers(&grammar.facts.best.first, &claimed)))
}

fn text_of_head(grammar: &mut Grammar, length: usize) -> Result<String, Failure> {
    (0..grammar.head).map(|piece| grammar.text(piece, length)).collect()
}

fn text_of_tail(grammar: &mut Grammar, reading: &Prefix, length: usize) -> Result<String, Failure> {
    let mut text = String::new();
    for piece in grammar.head + 1..grammar.pieces.len() {
        text += &match grammar.pieces[piece] {
            Piece::Play => grammar.links(reading.trail).concat(),
            _ => grammar.text(piece, length)?,
        };
    }
    Ok(text + "\n")
}

/// What is wrong with the text around a best play. `None` if the fault is that the play goes on.
pub(super) fn misfit_of(
    grammar: &mut Grammar,
    start: usize,
    first: usize,
    reading: &Prefix,
) -> Result<Option<Verdict>, Failure> {
    let output = grammar.output;
    let tail = text_of_tail(grammar, reading, reading.length)?;
    let is_followed = grammar.is_last && reading.at < output.len() || !output.is_between_tokens(reading.at);
    if tail.trim().is_empty() && is_followed {
        return Ok(None);
    }
    let head = text_of_head(grammar, reading.length)?;
    let gap = if output.is_between_tokens(first) { " " } else { "" };
    let whole = [&head, gap, output.between(first, reading.at), &tail].concat();
    Ok(Some(match difference(output, start, &whole) {
        Ok(end) => left_over(output, end),
        Err(verdict) => verdict,
    }))
}

/// `ours` is a length for which the tail has a text.
pub(super) fn fault_of_play(
    case: &dyn Case,
    grammar: &mut Grammar,
    reading: &Prefix,
    ours: usize,
) -> Result<Verdict, Failure> {
    let output = grammar.output;
    let tail =
        text_of_tail(grammar, reading, reading.length).or_else(|_| text_of_tail(grammar, reading, ours))?;
    let best = &grammar.facts.best;
    let is_closed = match tail.trim() {
        "" => reading.is_over && !grammar.is_last && output.is_between_tokens(reading.at),
        _ => output.after(reading.at, &tail).is_some() || reading.is_over && *best != reading.score,
    };
    let at = grammar.after_joint(reading.at).filter(|_| reading.length > 0).unwrap_or(reading.at);
    let next = output.tokens_from(at).next().or_else(|| output.tokens_from(reading.at).next());
    let Some(word) = next.filter(|_| !is_closed) else {
        return Ok(Verdict::Wrong(if reading.is_over {
            let scoring = case.scoring();
            let score = scoring.in_words(&reading.score);
            format!("the play scores {score}, but the best is {}", scoring.bare(best))
        } else {
            let moves = plural(reading.length, "move");
            format!("the play is unfinished: after {moves} it is at {}", case.describe(&reading.position))
        }));
    };
    let label = if grammar.joint.is_empty() { &word[..word.ceil_char_boundary(1)] } else { word };
    let legal = if reading.is_over { None } else { Some(case.moves(&reading.position, grammar.budget)?) };
    let why = illegal_move(case, &reading.position, reading.length + 1, label, legal.as_deref());
    let legal = legal.unwrap_or_default();
    let wants_number = !legal.is_empty() && legal.iter().all(|step| is_number(&step.label));
    Ok(if wants_number && !is_number(word) { Verdict::Unreadable(why) } else { Verdict::Wrong(why) })
}

/// For a play with too many readings to name one. Some best play fits it from `first` to `reached`.
fn departure(output: &Output, first: usize, reached: usize) -> Verdict {
    let agreed = output.between(first, reached).chars().filter(|&character| character != ' ').count();
    let agreed = plural(agreed, "character");
    Verdict::Wrong(match output.tokens_from(reached).next() {
        Some(word) => {
            format!("the play is no best play: after {agreed} of it, none goes on with {}", shown(word))
        }
        None => format!("the play is no best play: none ends after its {agreed}"),
    })
}

pub(super) fn left_over(output: &Output, end: usize) -> Verdict {
    match output.tokens_from(end).next() {
        Some(token) => Verdict::Unreadable(format!("{} is left over after the answer", shown(token))),
        None => Verdict::Wrong("the answer does not fit its play".into()),
    }
}

/// Where the output goes on after `expected`, or the first token that differs.
pub(super) fn difference(output: &Output, start: usize, expected: &str) -> Result<usize, Verdict> {
    if let Some(end) = output.after(start, expected) {
        return Ok(end);
    }
    let mut tokens = output.tokens_from(start);
    for (number, wanted) in (1..).zip(expected.split_whitespace()) {
        let Some(found) = tokens.next() else {
            return Err(Verdict::Unreadable(format!("the output ends where {} was expected", shown(wanted))));
        };
        if found != wanted {
            let why = format!("token {number} is {}, but {} was expected", shown(found), shown(wanted));
            let is_decimal = |token: &str| token.contains('.') && token.parse::<f64>().is_ok();
            let is_unreadable = is_number(wanted) && !is_number(found)
                || is_decimal(wanted) && !found.parse().is_ok_and(f64::is_finite);
            return Err(if is_unreadable { Verdict::Unreadable(why) } else { Verdict::Wrong(why) });
        }
    }
    Err(Verdict::Unreadable("the output is spaced otherwise than the answer".into()))
}
