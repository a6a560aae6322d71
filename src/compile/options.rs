//! How the rules are run. No score, count or move depends on it.

use crate::engine::methods::Choice;
#[cfg(feature = "cluster")]
use crate::engine::methods::distributed::Team;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunOptions {
    pub(crate) estimate: bool,
    /// `hopeless` and `unordered` are believed, unless the choice is the plain one.
    pub(crate) promises: bool,
    pub(crate) native: bool,
    /// Work starts in the interpreter, and is compiled only once it has run long enough to pay for that.
    pub(crate) warms_up: bool,
    pub(crate) choice: Choice,
    /// For tests and fuzzers: native code checks each offset that it uses, and a bad one is a panic.
    pub(crate) checks_memory: bool,
    /// Plays are written with second labels.
    pub(crate) second_labels: bool,
    /// Is given the IR of each case that is searched, as text.
    pub(crate) dump: Option<fn(&str)>,
    /// Those who share every search. They must all pack positions alike, so there can be no warm-up.
    #[cfg(feature = "cluster")]
    pub(crate) team: Option<&'static dyn Team>,
}

impl RunOptions {
    pub(crate) const DEFAULT: RunOptions = RunOptions {
        estimate: true,
        promises: true,
        native: true,
        warms_up: true,
        choice: Choice::Automatic,
        checks_memory: false,
        second_labels: false,
        dump: None,
        #[cfg(feature = "cluster")]
        team: None,
    };

    pub(crate) fn uses_promises(self) -> bool {
        self.promises && self.choice != Choice::Plain
    }
}

impl Default for RunOptions {
    fn default() -> RunOptions {
        RunOptions::DEFAULT
    }
}
