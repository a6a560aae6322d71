//! How the rules are run. No score, count or move depends on it.

use crate::engine::methods::Choice;
use crate::engine::methods::distributed::Team;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunOptions {
    /// See [`RunOptions::trusted`].
    pub(crate) trusts: Trust,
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
    pub(crate) team: Option<&'static dyn Team>,
}

impl RunOptions {
    pub(crate) const DEFAULT: RunOptions = RunOptions {
        trusts: Trust::ALL,
        native: true,
        warms_up: true,
        choice: Choice::Automatic,
        checks_memory: false,
        second_labels: false,
        dump: None,
        team: None,
    };

    /// The promises that a search rests on. The plain choice keeps only the estimate.
    pub(crate) fn trusted(self) -> Trust {
        if self.choice == Choice::Plain {
            Trust { estimate: self.trusts.estimate, ..Trust::NONE }
        } else {
            self.trusts
        }
    }

    /// The same, with only these promises, and with no method that needs one of the others.
    pub(crate) fn trusting(self, trusts: Trust) -> RunOptions {
        let choice = if trusts.estimate { self.choice } else { self.choice.without_estimate() };
        RunOptions { trusts, choice, ..self }
    }
}

/// Which promises of the rules are believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trust {
    pub(crate) estimate: bool,
    pub(crate) hopeless: bool,
    pub(crate) unordered: bool,
}

impl Trust {
    pub(crate) const ALL: Trust = Trust { estimate: true, hopeless: true, unordered: true };
    pub(crate) const NONE: Trust = Trust { estimate: false, hopeless: false, unordered: false };

    /// Each of its promises by itself.
    pub(crate) fn each(self) -> impl Iterator<Item = Trust> {
        let Trust { estimate, hopeless, unordered } = self;
        let alone = [
            Trust { estimate, ..Trust::NONE },
            Trust { hopeless, ..Trust::NONE },
            Trust { unordered, ..Trust::NONE },
        ];
        alone.into_iter().filter(|&trust| trust != Trust::NONE)
    }
}

impl Default for RunOptions {
    fn default() -> RunOptions {
        RunOptions::DEFAULT
    }
}
