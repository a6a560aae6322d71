//! A row of the table, as data: what runs, against what, and what it must reach.

use crate::job::{Job, Program};
use crate::target::Target;

/// One workload.
pub struct Row {
    pub name: &'static str,
    pub ours: Job,
    pub peer: Option<Peer>,
    pub targets: &'static [Target],
}

impl Row {
    /// A row with no peer and no target.
    pub fn new(name: &'static str, ours: Job) -> Self {
        Self { name, ours, peer: None, targets: &[] }
    }

    /// Adds a peer, which the table calls `name`.
    pub fn against(self, name: &'static str, job: Job, agreement: Agreement) -> Self {
        Self { peer: Some(Peer { name, job, agreement, is_slow: false }), ..self }
    }

    /// Adds a C++ baseline that gets the same input in the same way, and must give the same answer.
    pub fn against_baseline(self, baseline: &'static str) -> Self {
        let job = Job { program: Program::Baseline(baseline), ..self.ours };
        self.against("C++", job, Agreement::Whole)
    }

    /// The same workload against an earlier build, on which it may lose a tenth. `None` if the program does not run it.
    pub fn against_earlier_build(self) -> Option<Self> {
        let (Program::Bestplay(_) | Program::Check(_)) = self.ours.program else { return None };
        let earlier = Job { is_earlier: true, ..self.ours };
        Some(self.against("earlier", earlier, Agreement::Whole).must(&[Target::TimeAtMost(1.1)]))
    }

    /// Has the peer run only once, for all the rows that share it.
    pub fn with_slow_peer(self) -> Self {
        Self { peer: self.peer.map(|peer| Peer { is_slow: true, ..peer }), ..self }
    }

    /// Sets the targets.
    pub fn must(self, targets: &'static [Target]) -> Self {
        Self { targets, ..self }
    }
}

/// What a row is compared with.
pub struct Peer {
    pub name: &'static str,
    pub job: Job,
    pub agreement: Agreement,
    pub is_slow: bool,
}

/// How much of the peer's output must equal ours.
#[derive(Clone, Copy)]
pub enum Agreement {
    Whole,
    /// The same, unless we print nothing, as at a limit.
    UnlessStopped,
    FirstLine,
    /// The last line is a play, and any best one will do.
    AllButLastLine,
    /// Each answer is a score and then a play, and any best one will do.
    EveryOtherLine,
    /// The peer answers only the first cases.
    Beginning,
    /// The two do different jobs, and each must only succeed.
    Nothing,
}

impl Agreement {
    /// Whether two outputs agree this far.
    pub fn holds(self, ours: &str, theirs: &str) -> bool {
        match self {
            Self::Nothing => true,
            Self::Whole => ours == theirs,
            Self::UnlessStopped => ours.is_empty() || ours == theirs,
            Self::FirstLine => ours.lines().next() == theirs.lines().next(),
            Self::EveryOtherLine => ours.lines().step_by(2).eq(theirs.lines().step_by(2)),
            Self::Beginning => ours.starts_with(theirs),
            Self::AllButLastLine => {
                ours.lines().count() == theirs.lines().count()
                    && ours.lines().rev().skip(1).eq(theirs.lines().rev().skip(1))
            }
        }
    }
}
