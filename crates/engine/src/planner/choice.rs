//! What the user can say about the choice of method.

use bestplay_base::listener::{Obstacle, Refusal};

use crate::methods::Method;

/// The name of the method that is a built-in game's own solver.
pub const TUNED: &str = "tuned";

/// How the user wants the method to be chosen. No answer depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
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
    pub fn insisting() -> impl Iterator<Item = Choice> {
        Method::ALL.iter().map(|&method| Choice::Only(method)).chain([Choice::Tuned])
    }

    /// The name of the method that is insisted on.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Choice::Automatic | Choice::Plain => None,
            Choice::Only(method) => Some(method.name()),
            Choice::Tuned => Some(TUNED),
        }
    }

    pub fn refusal(self, obstacle: Obstacle) -> Refusal {
        Refusal { method: self.name().unwrap_or_default(), obstacle }
    }

    pub fn allows_tuned(self) -> bool {
        matches!(self, Choice::Automatic | Choice::Tuned)
    }

    /// The nearest choice that needs no estimate.
    pub fn without_estimate(self) -> Choice {
        if matches!(self, Choice::Only(Method::AStar | Method::IdaStar)) { Choice::Automatic } else { self }
    }
}
