//! What there is to show of a case: a best play, the others around it, and someone's own.

mod branches;
mod builder;

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Graph, Score};
use builder::StoryBuilder;
use dashu_int::UBig;

use super::scene::{Room, Scene};
use super::{Case, Failure, Leg, Position, Review, Scoring, Shot, Want};

/// Where a tuned solver gives the play, the count is worth a search of only this many positions.
const QUICK: u64 = 300_000;
/// Plays are counted up to ten to this power.
pub const COUNTED_DIGITS: usize = 60;
/// The moves that are shown before a mistake which comes too late to show them all.
const LEAD_IN: usize = 3;
/// The other best plays that are shown leave the first within this many moves.
pub const BRANCHED_MOVES: usize = 300;

/// What a search has found for stories to tell.
pub struct Solution {
    pub best: Option<Score>,
    graph: Option<Arc<Graph>>,
    route: Route,
}

pub struct Story {
    pub scoring: Scoring,
    pub best: Option<Score>,
    /// In words: `2 best plays`.
    pub count: Option<String>,
    /// The positions on best plays. The first is where the pictures begin.
    pub nodes: Vec<Node>,
    /// The moves of best plays, and then those of the own play.
    pub edges: Vec<Edge>,
    /// The edges of the best play that is shown, and of the own play.
    pub play: Vec<usize>,
    pub own: Option<Own>,
    /// The moves that come before the pictures begin.
    pub skipped: usize,
    pub notes: Vec<String>,
    /// Some best plays are left out even among the moves that are shown.
    pub is_cut: bool,
}

pub struct Node {
    pub position: Position,
    pub score: Score,
    pub text: String,
    pub is_over: bool,
    /// The moves to it, in the play that added it.
    pub depth: usize,
    /// The best plays that go on from here, if they were counted.
    pub ways: Option<UBig>,
}

pub struct Edge {
    /// Its nodes, unless it is the own play's.
    pub nodes: Option<(usize, usize)>,
    pub label: String,
    /// The score after it, and the position.
    pub score: Score,
    pub text: String,
    pub is_over: bool,
    pub leg: Leg,
    /// It stands for a run of so many equal moves.
    pub repeats: Option<UBig>,
}

pub struct Own {
    pub play: Vec<usize>,
    /// The edge that first lost something.
    pub mistake: Option<usize>,
    pub verdict: Vec<String>,
}

impl Story {
    /// At most `most_moves` moves of a play are shown.
    pub fn new(
        case: &dyn Case,
        Solution { best, graph, route }: &Solution,
        review: Option<&Review>,
        most_moves: usize,
        room: Room,
        budget: &Budget,
    ) -> Result<Story, Failure> {
        let mut route = route.clone();
        let mistake = review.and_then(|review| review.mistake.as_ref()).map(|mistake| mistake.index);
        let steps = review.map_or(&[][..], |review| &review.steps);
        let before = |moves: usize| case.end_of(&steps[..moves]);
        let is_late = |at: usize| {
            at + LEAD_IN >= most_moves
                || !steps[..at].iter().all(|step| case.is_in_view(&case.start(), &step.to, room))
        };
        let skipped = mistake.filter(|&at| is_late(at)).map_or(0, |at| at.saturating_sub(LEAD_IN));
        // The best play that is shown agrees with the own one for as long as it can.
        let agreed = mistake.unwrap_or(steps.len());
        if best.is_some() && agreed > 0 {
            let rest = case
                .solve(&before(agreed), &Want::PLAY, budget)?
                .and_then(|solved| solved.route)
                .unwrap_or_default();
            let runs = rest.runs.into_iter().map(|(at, repeats)| (at + agreed - skipped, repeats)).collect();
            route = Route {
                moves: steps[skipped..agreed].iter().map(|step| step.number).chain(rest.moves).collect(),
                runs,
            };
        }

        let score = review.map_or_else(|| case.scoring().start(), |review| review.scores[skipped].clone());
        let mut builder = StoryBuilder::new(case, before(skipped), score, skipped, room, budget)?;
        builder.story.best.clone_from(best);
        builder.follow(&route, steps.len() - skipped, most_moves)?;
        if let Some(graph) = graph {
            branches::branch_out(&mut builder, graph, most_moves)?;
        } else if best.is_some() {
            let note = "The other best plays are too many to look at quickly; `count` counts them.";
            builder.story.notes.push(note.into());
        }
        if let Some(review) = review {
            builder.add_own(review, most_moves);
        }
        Ok(builder.story)
    }

    /// A story of at most one move, from a position that `skipped` moves have reached with `score`.
    pub fn of_move(
        case: &dyn Case,
        from: Position,
        score: Score,
        skipped: usize,
        number: Option<u32>,
        budget: &Budget,
    ) -> Result<Story, Failure> {
        let mut builder = StoryBuilder::new(case, from, score, skipped, Room::fixed(0, 0), budget)?;
        if let Some(number) = number {
            let (edge, _) = builder.edge(0, number, None)?;
            builder.story.play.push(edge);
        }
        Ok(builder.story)
    }

    /// Whether the best play is shown to its end.
    pub fn is_whole(&self) -> bool {
        self.best.is_none()
            || self.play.last().map_or(self.nodes[0].is_over, |&edge| self.edges[edge].is_over)
    }

    /// What the game shows of all edges, with its window placed for those of `focus`.
    pub fn scene(
        &self,
        case: &dyn Case,
        focus: &[usize],
        room: Room,
        budget: &Budget,
    ) -> Result<Scene, Failure> {
        let legs: Vec<_> = self.edges.iter().map(|edge| &edge.leg).collect();
        let focus: Vec<_> = focus.iter().map(|&edge| legs[edge]).collect();
        case.scene(&Shot { first: &self.nodes[0].position, legs: &legs, focus: &focus, room }, budget)
    }

    /// The best score and the count, in a line.
    pub fn headline(&self) -> String {
        headline(&self.scoring, self.best.as_ref(), self.count.as_deref())
    }
}

/// `count` is in words.
pub fn headline(scoring: &Scoring, best: Option<&Score>, count: Option<&str>) -> String {
    match (best, count) {
        (None, _) => "no play ends the game".into(),
        (Some(_), Some(count)) if scoring.is_nominal() => count.replace("best ", ""),
        (Some(best), Some(count)) => format!("best: {}, {count}", scoring.in_brief(best)),
        (Some(best), None) => format!("best: {}", scoring.in_brief(best)),
    }
}

/// A number of plays, which may be only a lower bound.
pub fn ways_in_words(ways: &UBig) -> String {
    if *ways > UBig::from(10u8).pow(COUNTED_DIGITS) {
        format!("more than 10^{COUNTED_DIGITS}")
    } else {
        ways.to_string()
    }
}

impl Solution {
    /// From all best plays, or from `None` if there is no play.
    pub fn of_graph(found: Option<(Score, Arc<Graph>)>) -> Solution {
        let (best, graph) = found.unzip();
        let route = graph.as_deref().map(Graph::first_route).unwrap_or_default();
        Solution { best, graph, route }
    }

    pub fn new(case: &dyn Case, budget: &Budget) -> Result<Solution, Failure> {
        if !case.has_tuned_solver() {
            return Ok(Solution::of_graph(case.graph(budget)?.map(|(best, graph)| (best, Arc::new(graph)))));
        }
        let Some(solved) = case.solve(&case.start(), &Want::PLAY, budget)? else {
            return Ok(Solution::of_graph(None));
        };
        let route = solved.route.unwrap_or_default();
        let quick = budget.tuning().prices.stored_position * QUICK;
        let graph = match (route.moves.len() as u64 <= QUICK).then(|| case.graph(&budget.for_work(quick))) {
            None => None,
            Some(Err(failure)) if failure.is_too_large() => None,
            Some(graph) => graph?.map(|(_, graph)| Arc::new(graph)),
        };
        Ok(Solution { best: Some(solved.best), graph, route })
    }
}
