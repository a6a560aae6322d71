//! How a technique ends without an answer.

use bestplay_base::budget::Stopped;
use bestplay_base::listener::Obstacle;
use bestplay_engine::space::Halt;

pub(super) enum Miss {
    Halted(Halt),
    /// Another variable may still serve, or else another method.
    Unfit(Obstacle),
}

impl Miss {
    pub(super) const fn unfit(what: &'static str) -> Miss {
        Miss::Unfit(Obstacle { line: None, what })
    }
}

impl From<Stopped> for Miss {
    fn from(stopped: Stopped) -> Miss {
        Miss::Halted(stopped.into())
    }
}
