//! From what a command wants to what the engine must keep, and back.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::Score;
use bestplay_engine::methods::{Found, Keep, Request};
use bestplay_puzzle::{Solved, Want};

/// Apart from the lengths of the best plays.
pub fn request(want: &Want) -> Request<'_> {
    Request::new(if want.play { Keep::FirstPlay } else { Keep::Score }, want.count.as_ref())
}

pub fn solved<P: Into<Score>>(
    Found { best, graph, count }: Found<P>,
    want: &Want,
    budget: &Budget,
) -> Result<Solved, Stopped> {
    let Some(graph) = graph else { return Ok(Solved { best: best.into(), count, ..Solved::default() }) };
    // Some methods count as they search.
    let rest = Want { count: if count.is_none() { want.count.clone() } else { None }, ..*want };
    let solved = Solved::of_graph(best.into(), &graph, &rest, budget)?;
    Ok(Solved { count: count.or(solved.count), ..solved })
}
