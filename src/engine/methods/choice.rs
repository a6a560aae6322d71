//! Chooses the method from what is known of a game, and gives the reasons.

use super::list::{Fit, Method};
use crate::base::listener::Obstacle;
use crate::engine::game::Aim;
use crate::engine::space::{Refusal, Traits};

/// The name of the method that is a built-in game's own solver.
pub(crate) const TUNED: &str = "tuned";

/// How the user wants the method to be chosen. No answer depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Choice {
    #[default]
    Automatic,
    /// Without any derived shortcut.
    Plain,
    Only(Method),
    /// Only a built-in game's own solver.
    Tuned,
}

impl Choice {
    /// Every way to insist on a method.
    pub(crate) fn insisting() -> impl Iterator<Item = Choice> {
        Method::ALL.iter().map(|&method| Choice::Only(method)).chain([Choice::Tuned])
    }

    /// The name of the method that is insisted on.
    pub(crate) fn name(self) -> Option<&'static str> {
        match self {
            Choice::Automatic | Choice::Plain => None,
            Choice::Only(method) => Some(method.name()),
            Choice::Tuned => Some(TUNED),
        }
    }

    pub(crate) fn refusal(self, obstacle: Obstacle) -> Refusal {
        Refusal { method: self.name().unwrap_or_default(), obstacle }
    }

    pub(crate) fn allows_tuned(self) -> bool {
        matches!(self, Choice::Automatic | Choice::Tuned)
    }

    /// The nearest choice that needs no estimate.
    pub(crate) fn without_estimate(self) -> Choice {
        if matches!(self, Choice::Only(Method::AStar | Method::IdaStar)) { Choice::Automatic } else { self }
    }
}

/// The methods to try in turn, each with the reason to give if it answers.
pub(super) fn choose(choice: Choice, traits: &Traits) -> Result<Vec<(Method, &'static str)>, Obstacle> {
    match choice {
        Choice::Tuned => return Err(Obstacle::new("only the built-in games have a tuned solver")),
        Choice::Only(method) => {
            return match (method.entry().fit)(traits) {
                Fit::Impossible(obstacle) => Err(obstacle),
                Fit::Suits(_) | Fit::Possible => Ok(vec![(method, "--method asks for it")]),
            };
        }
        Choice::Automatic | Choice::Plain => {}
    }
    let mut candidates = Vec::new();
    for method in allowed(choice) {
        if let Fit::Suits(reason) = (method.entry().fit)(traits) {
            candidates.push((method, reason));
        }
    }
    if traits.may_improve {
        // This is what `topological` has proved if it gives way.
        candidates.push((Method::Dijkstra, "a visit of every position met a cycle, and no move that gains"));
    }
    Ok(candidates)
}

/// The methods that would have been tried before the one that `ran`, but for a line of the rules.
pub(super) fn prevented(choice: Choice, ran: Method, traits: &Traits) -> Vec<(&'static str, Obstacle)> {
    let mut prevented = Vec::new();
    for method in allowed(choice).take_while(|&method| method != ran) {
        // A game that maximises is meant to gain, so there a gain is no near miss.
        if let Fit::Impossible(obstacle @ Obstacle { line: Some(_), .. }) = (method.entry().fit)(traits)
            && (traits.aim == Aim::Least || obstacle.line != traits.lines.gain)
        {
            prevented.push((method.name(), obstacle));
        }
    }
    prevented
}

/// Why the search will run without the estimate that the game has.
pub(crate) fn unused_estimate(choice: Choice, traits: &Traits) -> Option<Obstacle> {
    if !traits.has_estimate || choose(choice, traits).ok()?.first()?.0.takes_estimate() {
        return None;
    }
    match (Method::AStar.entry().fit)(traits) {
        Fit::Impossible(obstacle) => Some(obstacle),
        Fit::Suits(_) | Fit::Possible => Some(Obstacle::new("--method names a method that takes none")),
    }
}

fn allowed(choice: Choice) -> impl Iterator<Item = Method> {
    Method::ALL.iter().copied().filter(move |method| choice != Choice::Plain || !method.entry().is_shortcut)
}
