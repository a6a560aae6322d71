//! Whether a game moves through stages.

/// How the stage of a position changes with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stages {
    Unknown,
    Rising,
    RisingByOne,
}
