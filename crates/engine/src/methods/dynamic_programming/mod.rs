//! Dynamic programming, stage by stage: one small table for each stage, and no global one. This is the forward
//! recursion of Bellman, *Dynamic Programming* (1957).
//!
//! A [`Sweep`] costs about a fifth of Dijkstra's method for each position, but visits them all. Where no move improves
//! the score, only those that score no worse than the best play are needed, and they may be very few. So there it
//! tells the planner as soon as it foresees much work.

mod history;
mod stage;
mod sweep;

use bestplay_base::budget::Budget;
use bestplay_base::stages::Stages;
use sweep::{Sweep, Swept};

use super::{Reply, Request};
use crate::expansion::MoveLists;
use crate::space::{Halt, Space};

pub(crate) fn search<S: Space>(
    space: &S,
    request: &Request,
    budget: &Budget,
) -> Result<Reply<S::Points>, Halt> {
    let properties = space.properties();
    let may_need_few =
        !properties.may_improve && !properties.are_moves_free && properties.stages != Stages::Unknown;
    let began = budget.spent();
    let mut lists = MoveLists::new(space, budget);
    let mut sweep = Sweep::new(space, request, budget)?;
    loop {
        budget.note(sweep.positions + sweep.width(), None);
        if may_need_few && !sweep.has_play() {
            let done = budget.spent() - began;
            let foreseen = done / (sweep.positions + sweep.width()) as u64 * sweep.positions_ahead() as u64;
            if foreseen > request.most_foreseen
                && foreseen > done * budget.tuning().searches.early_sweep_share
            {
                return Ok(Reply::Foresees(foreseen));
            }
        }
        match sweep.step(&mut lists)? {
            Swept::Partly => {}
            Swept::Wholly => break,
            Swept::Unfit(what) => return Ok(Reply::unfit(what)),
        }
    }
    drop(lists);
    Ok(Reply::Answer(sweep.found()?))
}
