//! `solve --anytime`: the answer for the best play so far, where a search reaches a limit.

use bestplay_puzzle::{Case, Failure, Outcome};
use bestplay_text::Diagnostic;

type Found = Result<Option<Outcome>, Failure>;

/// Fails unless one play is enough for the answer.
pub(super) fn must_suit(case: &dyn Case) -> Result<(), Diagnostic> {
    let format = case.format();
    let cause = if format.counting.is_some() {
        "the answer shows a count"
    } else if format.extremes.any() {
        "the answer shows the shortest or the longest of all best plays"
    } else if case.each().is_some() {
        "`for each` has many answers"
    } else if !format.has_best_plays() {
        "no one play is best with chance or two players"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("--anytime cannot be used, since {cause}"))
        .help("it answers for one play that is not proved to be best"))
}

/// Takes the best play so far in place of a limit, and says so on standard error. The second value is then `Some`, with the bound if there is one.
pub(super) fn settled_for(found: Found) -> (Found, Option<Option<i64>>) {
    let Err(Failure::Stopped(_, at_limit)) = &found else { return (found, None) };
    let Some(outcome) = at_limit.unproved.clone() else { return (found, None) };
    let bound = at_limit.bound;
    if let Err(failure) = found {
        super::report(failure.noting("the answer is that of the best play found, and is not proved".into()));
    }
    (Ok(Some(outcome)), Some(bound))
}
