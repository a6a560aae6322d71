//! Follows the best plays of a relaxed game through the real one, and keeps those that its limit lets through.

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_base::plays::{Builder, End, Graph};
use bestplay_engine::methods::Keep;
use bestplay_engine::space::Halt;
use bestplay_engine::stores::{Keys, Table, Words, hash};

use crate::word_space::{Mover, WordSpace, each_offer};

/// The graph of those `plays` of the `relaxed` game that the `real` one allows too, in its own move numbers. The two differ
/// only in the cell `counter`. `None` if there is no such play, or if `plays` is only the first and cannot be told from another.
pub(super) fn within_limit(
    plays: &Graph,
    keep: Keep,
    [real, relaxed]: [&dyn WordSpace; 2],
    counter: usize,
    budget: &Budget,
) -> Result<Option<Graph>, Halt> {
    let (real_start, mut real_mover) = unsorted(real);
    let (relaxed_start, mut relaxed_mover) = unsorted(relaxed);
    let widths = [real_start.len(), relaxed_start.len()];
    // The caller searches the real game after any error, so the way there is not needed.
    let halt = |fault: Fault| Halt::after(fault, Vec::new());
    let outcome = |space: &dyn WordSpace, (next, points): (Option<&[u64]>, i64)| {
        let mut cells = next.map(|next| space.cells(next));
        if let Some(cells) = &mut cells {
            cells[counter] = 0;
        }
        (cells, points)
    };

    // Each key is a node of `plays`, a real position and the relaxed one. Its number is that of its node in `builder`.
    let mut key = [&[plays.start.into()], real_start, relaxed_start].concat();
    let mut keys = Words::new(key.len());
    let mut table = Table::default();
    let mut builder = Builder::default();
    table.add(&mut keys, &key, hash(&key[..]), budget)?;
    builder.node(budget)?;
    let mut ends = Vec::new();
    let mut done = 0;
    while done < keys.len() {
        let at = done as u32;
        let edges = plays.edges(keys.get(done)[0] as u32);
        let (position, relaxed_position) = keys.get(done)[1..].split_at(widths[0]);
        done += 1;
        if edges.is_empty() {
            if real_mover.is_over(position).map_err(halt)? {
                budget.push(&mut ends, End { at, by: None })?;
            }
            continue;
        }
        let offers = real_mover.offers_past_goal(position).map_err(halt)?;
        let all = relaxed_mover.offers_past_goal(relaxed_position).map_err(halt)?;
        let all: Vec<_> = each_offer(all, widths[1]).collect();
        let is_limited = each_offer(offers, widths[0]).count() < all.len();
        let mut best = Vec::new();
        for edge in edges {
            let offer =
                *all[..].get(edge.number as usize).ok_or(Halt::Defect("a best play has no such move"))?;
            if is_limited
                && keep == Keep::FirstPlay
                && all.iter().filter(|&&other| other == offer).count() > 1
            {
                return Ok(None);
            }
            best.push((edge, offer.0, is_limited.then(|| outcome(relaxed, offer))));
        }
        for (number, offer) in (0..).zip(each_offer(offers, widths[0])) {
            // Where the limit has taken moves away the numbers differ, and a move is known by what it does.
            let does = is_limited.then(|| outcome(real, offer));
            let same = best.iter().find(|it| if is_limited { it.2 == does } else { it.0.number == number });
            let Some(&(edge, relaxed_next, _)) = same else { continue };
            let Some((next, relaxed_next)) = offer.0.zip(relaxed_next) else {
                budget.push(&mut ends, End { at, by: Some(number) })?;
                continue;
            };
            key.clear();
            key.extend([&[edge.to.into()], next, relaxed_next].into_iter().flatten());
            let (to, is_new) = table.add(&mut keys, &key, hash(&key[..]), budget)?;
            if is_new {
                builder.node(budget)?;
            }
            builder.link(at, number, to, budget)?;
        }
    }
    drop((keys, table));
    Ok(if ends.is_empty() { None } else { Some(builder.finish_at(&ends, budget)?) })
}

/// The start and the moves by which plays are numbered.
fn unsorted(space: &dyn WordSpace) -> (&[u64], Box<dyn Mover + '_>) {
    match space.symmetry() {
        Some(symmetry) => (symmetry.unsorted_start(), symmetry.unsorted_mover()),
        None => (space.start_words(), space.mover()),
    }
}
