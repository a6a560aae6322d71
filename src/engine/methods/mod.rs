//! The ways to search, and the choice between them.
//!
//! [`list`] has the methods, and says for each when it can be used and when it pays. [`choice`] reads
//! that against what is known of a game. A method may rest on a guess, such as that all moves cost the
//! same. It checks that as it goes, and gives way to the next if it is wrong.

mod choice;
mod list;
mod turns;

mod bellman_ford;
mod best_first;
mod both_ends;
mod breadth_first;
mod deep;
#[cfg(feature = "cluster")]
pub(crate) mod distributed;
mod dynamic_programming;
mod ida_star;
mod labelled;
mod memo;
mod on_words;
mod patterns;
mod table;
mod topological_order;
mod unordered;
mod walk;

use both_ends::Backward;
pub(crate) use choice::{Choice, TUNED, unused_estimate};
#[cfg(test)]
pub(super) use dynamic_programming::ANSWERS as SWEEP_ANSWERS;
pub(crate) use list::Method;
#[cfg(all(test, feature = "rules"))]
pub(crate) use memo::ANSWERS as MEMO_ANSWERS;
#[cfg(all(test, feature = "rules"))]
pub(crate) use patterns::USES as PATTERN_USES;
#[cfg(all(test, feature = "rules"))]
pub(crate) use table::SEGMENTED_ROWS;
use turns::try_in_turn;
use unordered::Lifter;

use super::bottleneck;
use super::game::Aim;
use super::plays::Graph;
use super::space::{Form, Halt, Space};
use super::state_graph::StateGraph;
use super::word_space::WordSpace;
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::listener::{Obstacle, Report};
use crate::base::tally::Counting;

/// The best score, and the graph of best plays if it was asked for.
pub(crate) struct Found<P> {
    pub(crate) best: P,
    pub(crate) graph: Option<Graph>,
    /// If it was asked for, and the method has counted. If it has not, the graph has all best plays.
    pub(crate) count: Option<Count>,
}

impl<P> Found<P> {
    pub(crate) fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Found<Q> {
        Found { best: change(self.best), graph: self.graph, count: self.count }
    }
}

/// What a search is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Apart from what the count may need.
    keep: Keep,
    count: Option<&'a Counting>,
    /// The method is the only one, so it need not ask whether it pays.
    is_insisted: bool,
    /// The methods that visit positions one by one are known to need more than this.
    fewest_positions: u64,
}

/// The warm-up has tried about so many positions.
const SHORTEST_TRIAL: u64 = if cfg!(test) { 2 } else { 256 };

impl<'a> Request<'a> {
    pub(crate) fn new(keep: Keep, count: Option<&'a Counting>) -> Self {
        Request { keep, count, is_insisted: false, fewest_positions: 0 }
    }

    /// What a method must keep if it does not count by itself.
    pub(crate) fn keep_for_count(&self) -> Keep {
        if self.count.is_some() { Keep::AllPlays } else { self.keep }
    }

    /// Whether the later methods are still to have a try with so many positions.
    fn must_try(&self, positions: u64) -> bool {
        !self.is_insisted && positions > self.fewest_positions.max(SHORTEST_TRIAL)
    }
}

impl From<Keep> for Request<'_> {
    fn from(keep: Keep) -> Self {
        Request::new(keep, None)
    }
}

/// How much of the best plays is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// None: positions may be forgotten on the way.
    Score,
    /// A graph whose first play is the right one. It may lack the others.
    FirstPlay,
    AllPlays,
}

/// `None` if no play ends the game.
type Searched<S> = Result<Option<Found<<S as Space>::Points>>, Halt>;

/// The outcome of a method that rests on a guess.
enum Attempt<P> {
    Done(Option<Found<P>>),
    WrongGuess,
    Unfit(Obstacle),
    /// The later methods are to try first, with at most so many positions.
    UnlessSparse(u64),
    /// The guess that there is no cycle is wrong, and some move gains. Bellman and Ford's method can go on
    /// from the positions that were listed.
    GainAndCycle(StateGraph<P>),
}

impl<P> Attempt<P> {
    fn unfit(what: &'static str) -> Self {
        Attempt::Unfit(Obstacle::new(what))
    }
}

/// Searches by the method that suits the space.
pub(crate) fn search<S: Space>(space: &S, keep: Keep, budget: &Budget) -> Searched<S> {
    search_by(Choice::Automatic, space, keep.into(), budget).0
}

/// All best plays, by IDA*. Where that cannot be used, this is [`search`].
pub(crate) fn search_by_ida_star<S: Space>(space: &S, budget: &Budget) -> Searched<S> {
    if !space.traits().may_improve {
        let attempt = ida_star::search(space, Keep::AllPlays, u64::MAX, None, budget);
        if let Attempt::Done(found) = ida_star::or_out_of_work(attempt, budget)? {
            return Ok(found);
        }
    }
    search(space, Keep::AllPlays, budget)
}

/// The same from both ends. `None` if `backward` is seen not to fit the moves.
pub(crate) fn search_from_both_ends<S: Space>(
    space: &S,
    backward: &impl Backward<S::Keys>,
    budget: &Budget,
) -> Option<Searched<S>> {
    if !space.traits().may_improve {
        match both_ends::search(space, backward, Keep::AllPlays, budget) {
            Ok(Attempt::Done(found)) => return Some(Ok(found)),
            Ok(Attempt::WrongGuess) => return None,
            Ok(_) => {}
            Err(halt) => return Some(Err(halt)),
        }
    }
    Some(search(space, Keep::AllPlays, budget))
}

/// Also returns how the search went, unless the method that was insisted on is refused.
pub(crate) fn search_by<S: Space>(
    choice: Choice,
    space: &S,
    request: Request,
    budget: &Budget,
) -> (Searched<S>, Option<Report>) {
    let Some(symmetry) = space.as_words().and_then(WordSpace::symmetry) else {
        return search_as_given(choice, space, request, budget);
    };
    let (searched, report) = search_as_given(choice, space, unordered::request_for(request), budget);
    (Lifter::new(symmetry, budget).found(searched, request), report)
}

fn search_as_given<S: Space>(
    choice: Choice,
    space: &S,
    request: Request,
    budget: &Budget,
) -> (Searched<S>, Option<Report>) {
    let traits = space.traits();
    let search = |request: Request| match space.as_words() {
        Some(words) if choice == Choice::Automatic && deep::is_watched(&traits) => {
            deep::search_watched(words, &traits, &request, budget, &|budget| {
                try_in_turn(choice, space, request, budget)
            })
        }
        _ => try_in_turn(choice, space, request, budget),
    };
    budget.note_gain(traits.lines.gain);
    let outcome = match search(request) {
        // The way to the fault was not kept.
        (Err(Halt::Fault(_)), _) if request.keep == Keep::Score => {
            search(Request { keep: Keep::FirstPlay, ..request })
        }
        outcome => outcome,
    };
    budget.note_gain(None);
    outcome
}

/// The best of `plays` by another score, of which `points` has the points of each edge.
pub(crate) fn best_among(
    plays: Graph,
    points: Vec<i64>,
    aim: Aim,
    keep: Keep,
    budget: &Budget,
) -> Result<Option<Found<i64>>, Halt> {
    let states = StateGraph::of_plays(&plays, &points, budget)?;
    drop((plays, points));
    bellman_ford::solve(&states, aim, keep, budget)
}

/// The value of a bottleneck that begins at `start`, with the reason for how it was found.
pub(crate) fn bottleneck_value<S: Space<Points = i64>>(
    choice: Choice,
    space: &S,
    start: i64,
    budget: &Budget,
) -> (Result<Option<i64>, Halt>, &'static str) {
    const BEST_FIRST: &str = "the first score is the worst value on the way";
    const BY_TABLE: &str = "the first score is the worst value on the way, and a table of rows holds it";
    let traits = space.traits();
    let is_insisted = choice == Choice::Only(Method::Table);
    let allows_table = traits.form == Form::Words && (choice == Choice::Automatic || is_insisted);
    let mut request = Request { is_insisted, ..Keep::Score.into() };
    while let Some(words) = space.as_words().filter(|_| allows_table) {
        match table::bottleneck(words, traits.aim, start, &request, budget) {
            Ok(Attempt::Done(found)) => return (Ok(found.map(|found| found.best)), BY_TABLE),
            Ok(Attempt::UnlessSparse(positions)) if positions < budget.most_positions() => {
                let trial = budget.for_trial(positions);
                let value = bottleneck::best_value(space, start, &trial);
                if !value.as_ref().is_err_and(turns::is_out_of_room) {
                    budget.note_total(trial.progress().positions as usize);
                    return (value, BEST_FIRST);
                }
                request.fewest_positions = positions;
            }
            Err(halt) if !turns::is_out_of_room(&halt) => return (Err(halt), BY_TABLE),
            _ => break,
        }
    }
    let value = bottleneck::best_value(space, start, budget);
    match space.as_words().and_then(WordSpace::symmetry) {
        Some(symmetry) => (Lifter::new(symmetry, budget).checked(value), BEST_FIRST),
        None => (value, BEST_FIRST),
    }
}
