//! How the rules are run. No score, count or move depends on it.

use bestplay_engine::planner::Choice;

use crate::methods::distributed::Team;

#[derive(Clone, Copy, Debug)]
pub struct RunOptions {
    /// See [`RunOptions::trusted`].
    pub trusts: Trust,
    pub native: bool,
    /// Work starts in the interpreter, and is compiled only once it has run long enough to pay for that.
    pub warms_up: bool,
    pub choice: Choice,
    /// For tests and fuzzers: native code checks each offset that it uses, and a bad one is a panic.
    pub checks_memory: bool,
    /// Plays are written with second labels.
    pub second_labels: bool,
    /// Is given the IR of each case that is searched, as text.
    pub dump: Option<fn(&str)>,
    /// Those who share every search. They must all pack positions alike, so there can be no warm-up.
    pub team: Option<&'static dyn Team>,
}

impl RunOptions {
    pub const DEFAULT: RunOptions = RunOptions {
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
    pub fn trusted(self) -> Trust {
        if self.choice == Choice::Plain {
            Trust { estimate: self.trusts.estimate, ..Trust::NONE }
        } else {
            self.trusts
        }
    }

    /// The same, with only these promises, and with no method that needs one of the others.
    pub fn trusting(self, trusts: Trust) -> RunOptions {
        let choice = if trusts.estimate { self.choice } else { self.choice.without_estimate() };
        RunOptions { trusts, choice, ..self }
    }
}

/// Which promises of the rules are believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trust {
    pub estimate: bool,
    pub hopeless: bool,
    pub unordered: bool,
}

impl Trust {
    pub const ALL: Trust = Trust { estimate: true, hopeless: true, unordered: true };
    pub const NONE: Trust = Trust { estimate: false, hopeless: false, unordered: false };

    /// Each of its promises by itself.
    pub fn each(self) -> impl Iterator<Item = Trust> {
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
