//! What a method is asked, and what it replies.

use bestplay_base::count::Count;
use bestplay_base::listener::Obstacle;
use bestplay_base::plays::Graph;
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;

use crate::space::Halt;

/// What a search is asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Apart from what the count may need.
    pub keep: Keep,
    pub count: Option<&'a Counting>,
    /// Of all best plays, only so many of the first are needed, with a shortest and a longest. Where that spares work, the
    /// graph may lack the others, and then only the count tells whether there are infinitely many.
    pub most_plays: usize,
    /// See [`PlanStep::most_foreseen`](crate::planner::PlanStep::most_foreseen).
    pub most_foreseen: Work,
}

impl<'a> Request<'a> {
    pub fn new(keep: Keep, count: Option<&'a Counting>) -> Self {
        Request { keep, count, most_plays: usize::MAX, most_foreseen: Work::UNLIMITED }
    }

    /// What a method must keep if it does not count by itself.
    pub fn keep_for_count(&self) -> Keep {
        if self.count.is_some() { Keep::AllPlays } else { self.keep }
    }

    /// The method is the only one, so it need not ask whether it pays.
    pub fn is_insisted(&self) -> bool {
        self.most_foreseen == Work::UNLIMITED
    }
}

impl From<Keep> for Request<'_> {
    fn from(keep: Keep) -> Self {
        Request::new(keep, None)
    }
}

/// How much of the best plays is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    /// None: positions may be forgotten on the way.
    Score,
    /// A graph whose first play is the right one. It may lack the others.
    FirstPlay,
    AllPlays,
}

/// `None` if no play ends the game.
pub type Searched<P> = Result<Option<Found<P>>, Halt>;

/// The best score, and the graph of best plays if it was asked for.
pub struct Found<P> {
    pub best: P,
    pub graph: Option<Graph>,
    /// If it was asked for, and the method has counted. If it has not, the graph has all best plays.
    pub count: Option<Count>,
}

impl<P> Found<P> {
    pub fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Found<Q> {
        Found { best: change(self.best), graph: self.graph, count: self.count }
    }
}

/// How a method ends, short of a limit or an error in the rules.
pub enum Reply<P> {
    /// `None` if no play ends the game.
    Answer(Option<Found<P>>),
    Unfit(Obstacle),
    /// It has not begun, since it foresees this much work.
    Foresees(Work),
    Paused,
    /// `None` if grounding has run out of work.
    Grounded(Option<Findings>),
}

impl<P> Reply<P> {
    pub fn unfit(what: &'static str) -> Self {
        Reply::Unfit(Obstacle::new(what))
    }
}

/// What grounding has shown of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Findings {
    /// Why the game cannot be searched from its ends.
    pub no_regression: Option<Obstacle>,
    /// Why it has no pattern databases.
    pub no_patterns: Option<Obstacle>,
    /// Each move carries at most one token, so the bounds of disjoint patterns add up.
    pub are_patterns_additive: bool,
    /// The parity of the permutation allows no play.
    pub has_no_play: bool,
    /// Every move uses something up, so the positions thin out toward the end anyway.
    pub is_one_way: bool,
    /// The estimate is too high at some position where the game ends.
    pub is_estimate_above_goal: bool,
    /// More work may yet give pattern databases.
    pub is_partial: bool,
}
