//! A position as the text of an input.

use bestplay_base::budget::Budget;
use bestplay_base::tally::Counting;
use bestplay_text::{Diagnostic, Reader};

use super::{Case, Failure, Position, Puzzle, Settings, Want};

/// An input that begins at `at`, and has the best score, the count and the first play that `case` has from there.
pub fn restart(
    puzzle: &dyn Puzzle,
    settings: &Settings,
    case: &dyn Case,
    at: &Position,
    budget: &Budget,
) -> Result<String, Failure> {
    let refusal = |why: &str| Diagnostic::new("this position cannot be written as an input").note(why);
    let Some(values) = case.as_input(at, budget)? else {
        let help = "that needs each `state` that moves to begin as a copy of an input or by `find`, or else a `draw` \
                    that shows the input's grid";
        return Err(refusal(&format!("it is {}", case.describe(at))).help(help).into());
    };
    let text = puzzle.text(&values);
    let other = match puzzle.read(&mut Reader::new("<position>", text.as_bytes())?, settings, budget) {
        Err(Failure::Refused(why)) => return Err(refusal(why.headline()).into()),
        read => read?.pop(),
    };
    let want = Want::PLAY.and_count(Counting::Exact);
    let answer = |case: &dyn Case, from: &Position| -> Result<_, Failure> {
        Ok(case.solve_anyhow(from, &want, budget)?.map(|solved| (solved.best, solved.count, solved.route)))
    };
    match other {
        Some(other) if other.start() == *at && answer(&*other, at)? == answer(case, at)? => Ok(text),
        _ => Err(refusal("the input that shows it makes another game").into()),
    }
}
