//! What the planner asks for, and what it hears back.

use bestplay_base::listener::{Obstacle, TableSize};
use bestplay_base::work::Work;

use crate::methods::{Findings, Method};

/// The next thing to try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanStep {
    pub job: Job,
    /// Why it is tried. It must be true if the method answers.
    pub reason: &'static str,
    /// It is given up after this much work.
    pub cap: Work,
    /// A search from the start pauses once all attempts together have done this much. It can then go on.
    pub pause_at: Work,
    /// A method that can foresee its work reports that, and does not begin, if it is more than this.
    pub most_foreseen: Work,
    /// IDA* gives way once it has come to the average position this often.
    pub most_visits: Option<f64>,
    /// `stages` is to give way unless it can compile its loop.
    pub needs_loop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Search(Method),
    /// Runs the rules on symbols, to find the actions that the deep methods need.
    Ground,
}

impl PlanStep {
    /// One with no bounds on its work.
    pub(super) fn new(job: Job, reason: &'static str) -> PlanStep {
        let [cap, pause_at, most_foreseen] = [Work::UNLIMITED; 3];
        PlanStep { job, reason, cap, pause_at, most_foreseen, most_visits: None, needs_loop: false }
    }

    /// Whether it is a short look at the rules, through which a paused search keeps its positions.
    pub fn is_brief(&self) -> bool {
        self.job == Job::Ground || self.job == Job::Search(Method::IdaStar) && self.cap != Work::UNLIMITED
    }
}

impl Job {
    pub(super) fn name(self) -> &'static str {
        match self {
            Job::Search(method) => method.name(),
            Job::Ground => "grounding",
        }
    }

    /// Whether it fills an array, and foresees how much work that is before it begins.
    pub fn is_tabular(self) -> bool {
        matches!(self, Job::Search(Method::Tree | Method::Dominance | Method::Table | Method::Stages))
    }

    pub(super) fn is_deep(self) -> bool {
        matches!(self, Job::Ground | Job::Search(Method::BothEnds | Method::IdaStar | Method::Patterns))
    }
}

/// A step that has been taken.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt {
    pub(super) step: PlanStep,
    pub(super) work: Work,
    /// With those from before it was paused.
    pub(super) positions: u64,
    /// No play costs less.
    pub(super) bound: Option<i64>,
    /// Of a table that was too large to begin, or has reached a limit.
    pub(super) table: Option<TableSize>,
    pub(super) end: End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    /// It has the answer, or has found an error in the rules.
    Done,
    Grounded(Findings),
    Unfit(Obstacle),
    /// It has reached [`PlanStep::cap`].
    OutOfWork,
    /// It has reached [`PlanStep::pause_at`].
    Paused,
    /// It foresees this much work, which is more than [`PlanStep::most_foreseen`].
    Foresees(Work),
    OutOfMemory,
    /// The whole search has reached its limit.
    Stopped,
}
