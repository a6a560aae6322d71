//! The verdict on an output against a list of all right answers.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bestplay_base::budget::Budget;
use bestplay_base::work::Work;
use bestplay_input::{Scale, Settings};
use bestplay_puzzle::{Failure, Outcome, Puzzle};
use bestplay_tools::judge::{Inputs, Jury, Verdict};

use super::{budget, compared, game, settled};

const INPUTS_A_GAME: u8 = 8;
const MOST_PLAYS: usize = 300;
/// A game with no input cannot be drawn small, and under a fuzzer its work may take far longer than is counted.
const LONGEST_SETTING: Duration = Duration::from_secs(3);

struct Problem {
    jury: Jury,
    ours: String,
    /// The answer with each best play, if the input has one case and those are few.
    right: Option<Vec<String>>,
}

/// The first line names a game. Three bytes choose an input, and how much of our answer to keep at its
/// start and its end. The rest goes between the two.
pub fn checker(bytes: &[u8]) {
    static PROBLEMS: Mutex<BTreeMap<(&str, u8), Option<Problem>>> = Mutex::new(BTreeMap::new());
    let Some((name, puzzle, rest)) = game(bytes) else { return };
    let Some((&[seed, start, end], middle)) = rest.split_first_chunk() else { return };
    let mut problems = PROBLEMS.lock().unwrap_or_else(PoisonError::into_inner);
    let problem = problems.entry((name, seed % INPUTS_A_GAME));
    let Some(Problem { jury, ours, right }) = problem.or_insert_with_key(|&(_, seed)| set(puzzle, seed).ok())
    else {
        return;
    };
    let [start, end] = [start, end].map(|kept| usize::from(kept).min(ours.len()));
    let output = [&ours.as_bytes()[..start], middle, &ours.as_bytes()[ours.len() - end..]].concat();

    let Some(judged) = settled(jury.judge(&output, &budget())) else { return };
    let is_accepted = judged.expect("no output is the jury's failure").0 == Verdict::Accepted;
    compared();
    // Other bytes may be an encoding, or a mark that the checker passes over.
    let is_plain = output.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let Some(right) = right.as_ref().filter(|_| is_plain) else { return };
    let output = String::from_utf8_lossy(&output);
    if right.iter().any(|answer| answer.split_whitespace().eq(output.split_whitespace())) {
        assert!(is_accepted, "{output:?} is rejected");
    } else if is_accepted {
        let expanded =
            jury.single().and_then(|case| case.format().without_runs(&output).ok()).unwrap_or_default();
        let is_right = |answer: &String| is_spread(&output, answer) || is_spread(&expanded, answer);
        assert!(right.iter().any(is_right), "{output:?} passes for {ours:?}");
    }
}

/// Whether `output` is `answer` with more space. Moves that an answer joins may stand apart, but no others may touch.
fn is_spread(output: &str, answer: &str) -> bool {
    let mut tokens = output.split_whitespace();
    for mut word in answer.split_whitespace() {
        while !word.is_empty() {
            let Some(rest) = tokens.next().and_then(|token| word.strip_prefix(token)) else { return false };
            word = rest;
        }
    }
    tokens.next().is_none()
}

fn set(puzzle: &dyn Puzzle, seed: u8) -> Result<Problem, Failure> {
    let settings = Settings::default();
    let budget = Budget::default().with_time(LONGEST_SETTING).for_work(Work::millis(10));
    let inputs = Inputs::new(puzzle, &settings);
    let input = inputs.draw(seed.into(), 0, Scale::within(6), false, &budget)?;
    let jury = Jury::new(inputs.read(&input.text, &budget)?, &budget)?;
    let ours = jury.answer(&budget)?;
    let mut right = None;
    if let Some(case) = jury.single()
        && let Some(outcome) = case.outcome(&case.format().want(), &budget)?
        && let Some((_, graph)) = case.graph(&budget)?
        && graph.plays().nth(MOST_PLAYS).is_none()
    {
        let answer = |route| {
            let play = case.label(&case.start(), route, &budget)?;
            let mut text = Vec::new();
            case.format().write(&mut text, Some(&Outcome { play, ..outcome.clone() }), &budget)?;
            Ok(String::from_utf8_lossy(&text).into_owned())
        };
        right = Some(graph.plays().map(answer).collect::<Result<_, Failure>>()?);
    }
    Ok(Problem { jury, ours, right })
}
