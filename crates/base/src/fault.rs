//! What a question about a position can fail with.

use crate::budget::Stopped;

/// Why a space has no answer to a question about a position.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The rules fail there. The engine finds the way there; the space can then say why.
    Rules,
    /// It has more moves than a bounded scratch holds.
    NoRoom,
    /// A limit was reached while the rules ran.
    Stopped(Stopped),
}

impl Fault {
    /// Fails with the limit, if it is one.
    pub fn check_limit(self) -> Result<(), Stopped> {
        if let Fault::Stopped(stopped) = self { Err(stopped) } else { Ok(()) }
    }
}

impl From<Stopped> for Fault {
    fn from(stopped: Stopped) -> Fault {
        Fault::Stopped(stopped)
    }
}
