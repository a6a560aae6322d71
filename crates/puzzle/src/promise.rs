//! What the rules promise and a search takes on trust, such as an `estimate`.

use bestplay_base::plays::Score;
use bestplay_text::Diagnostic;

use super::{Case, Failure};

pub struct Promise {
    /// Such as "the estimate at maze.game:7".
    pub name: String,
    /// The error, should it be false.
    pub broken: Diagnostic,
    /// The same case, searched without it.
    pub without: Box<dyn Case>,
}

/// The error for a play that scores `better` than the `best` which the search found.
pub fn beaten(case: &dyn Case, best: &Score, better: &Score) -> Failure {
    let error = match case.promise() {
        Some(promise) => promise.broken,
        None => Diagnostic::new("a defect in bestplay: a play beats the best score"),
    };
    let scoring = case.scoring();
    let (better, best) = (scoring.in_words(better), scoring.bare(best));
    error.note(format!("a play scores {better}, but the search found none better than {best}")).into()
}
