//! Finds the best plays by making the game's real moves, against what is still to pay from each position.

use super::Keep;
use crate::base::budget::{Budget, Stopped};
use crate::engine::game::Aim;
use crate::engine::plays::{Builder, Graph};
use crate::engine::space::{Fault, Halt};
use crate::engine::stores::WordSet;
use crate::engine::word_space::{WordSpace, each_offer};

const DEFECT: Halt = Halt::Defect("a best play left the table");

/// The best score from each position on. They may come in parts, of which one is at hand at a time.
pub(super) trait Distances {
    /// No move leads to a higher part.
    fn part(&self, position: &[u64]) -> usize;

    /// Brings the positions of `part` to hand, and all that are one move from them.
    fn load(&mut self, part: usize) -> Result<(), Stopped>;

    /// `None` if no play ends the game from there.
    fn cost(&self, position: &[u64]) -> Option<i64>;
}

/// Points as something to be minimised, or the other way round.
pub(super) fn cost_of(points: i128, aim: Aim) -> i128 {
    if aim == Aim::Least { points } else { -points }
}

/// Some play must end the game. If the distances do not fit the moves, this fails with [`Halt::Defect`].
pub(super) fn best_plays(
    space: &dyn WordSpace,
    distances: &mut dyn Distances,
    aim: Aim,
    keep: Keep,
    budget: &Budget,
) -> Result<Graph, Halt> {
    let start = space.start_words();
    let mut mover = space.mover();
    let mut builder = Builder::default();
    let mut positions = WordSet::new(start.len());
    positions.add(start, budget)?;
    // By the number of a position.
    let mut nodes = vec![builder.node(budget)?];
    let mut waiting = vec![Vec::new(); distances.part(start) + 1];
    waiting[distances.part(start)].push(0);
    for part in (0..waiting.len()).rev() {
        while let Some(from) = waiting[part].pop() {
            distances.load(part)?;
            let node = nodes[from as usize];
            let cost = distances.cost(positions.get(from)).ok_or(DEFECT)?;
            let offers = match mover.offers(positions.get(from)) {
                Ok(Some(offers)) => offers,
                Ok(None) if cost == 0 => continue,
                Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
                _ => return Err(DEFECT),
            };
            let mut has_move = false;
            for (number, (next, points)) in (0..).zip(each_offer(offers, start.len())) {
                let Some(rest) = next.map_or(Some(0), |next| distances.cost(next)) else { continue };
                if cost_of(points.into(), aim) + i128::from(rest) != cost.into() {
                    continue;
                }
                if let Some(next) = next {
                    let (to, is_new) = positions.add(next, budget)?;
                    if is_new {
                        budget.push(&mut nodes, builder.node(budget)?)?;
                        budget.push(&mut waiting[distances.part(next)], to)?;
                    }
                    builder.link(node, number, nodes[to as usize], budget)?;
                } else {
                    builder.link_to_end(node, number, budget)?;
                }
                has_move = true;
                if keep != Keep::AllPlays {
                    break;
                }
            }
            if !has_move {
                return Err(DEFECT);
            }
        }
    }
    drop(positions);
    Ok(builder.finish(0, budget)?)
}
