//! Breadth-first search, for moves that all cost the same. Only the positions are kept, in layers.
//! See Moore, "The shortest path through a maze" (1959).

mod deduplicate;
mod layer_workers;
mod layers;
mod parent_hints;
mod successors;
mod visited;

use std::ops::Range;

use bestplay_base::budget::Budget;
use bestplay_base::stages::Stages;
use bestplay_base::work::Work;
use layer_workers::LayerWorkers;
use layers::Layers;
use successors::Notes;
use visited::Visited;

use super::{Found, Keep, Reply};
use crate::expansion::Threads;
use crate::game::sealed::Integer;
use crate::space::{Halt, Space};
use crate::stores::Keys;
use crate::traceback::{Ends, Traceback};

const COUNTED_LAYERS: u64 = 256;

/// A search that can pause between two layers.
pub(crate) struct BreadthFirst<'a, S: Space> {
    layers: Layers<'a, S>,
    workers: LayerWorkers<'a, S>,
    visited: Visited<S::Keys>,
    /// The positions that are to be expanded next, and their score.
    layer: Range<usize>,
    score: S::Points,
    /// The layers that are done.
    depth: u64,
    /// The positions that have been dropped, since only the score is wanted.
    forgotten: usize,
    /// A move from the layer before has finished the game.
    has_finished: bool,
    /// What a position of the layer before took.
    work_per_position: Work,
}

/// What the last layer has shown.
pub(crate) enum LastLayer {
    Play,
    Fault,
    DeadEnd,
    /// Two moves differ in cost, or one is free.
    OtherCost,
}

impl<'a, S: Space> BreadthFirst<'a, S> {
    pub(crate) fn new(space: &'a S, keep: Keep, budget: &'a Budget<'a>) -> Result<Self, Halt> {
        Self::with(Threads::new(budget), space, keep, budget)
    }

    fn with(threads: Threads<'a>, space: &'a S, keep: Keep, budget: &'a Budget<'a>) -> Result<Self, Halt> {
        let layers = Layers::new(space, budget);
        let workers = LayerWorkers::new(threads, space, keep, budget)?;
        Ok(BreadthFirst {
            visited: Visited::new(&layers.keys, &workers)?,
            layers,
            workers,
            layer: 0..1,
            score: S::Points::NOTHING,
            depth: 0,
            forgotten: 0,
            has_finished: false,
            work_per_position: Work::NONE,
        })
    }

    /// `None` if it has paused before a layer that would take the budget past `pause_at`.
    pub(crate) fn run(&mut self, pause_at: Work) -> Result<Option<LastLayer>, Halt> {
        let LayerWorkers { space, budget, cost, .. } = self.workers;
        let properties = space.properties();
        if cost == S::Points::NOTHING {
            return Ok(Some(LastLayer::OtherCost));
        }
        loop {
            let mut notes = self.workers.find_ends(&self.layers.keys, self.layer.clone())?;
            let is_last = self.has_finished || notes.ends;
            if is_last && !properties.equal_costs && !notes.fault {
                // A free move from the last layer could still tie.
                notes = self.workers.check_costs(&self.layers.keys, self.layer.clone())?;
            }
            let before = budget.spent();
            if !is_last && !notes.fault {
                let bound = if properties.equal_costs { self.score.plus(cost) } else { Some(self.score) };
                let bound = bound.map(Integer::magnitude);
                if before + self.work_per_position * self.layer.len() as u64 > pause_at {
                    budget.note(self.forgotten + self.layers.keys.len(), bound);
                    return Ok(None);
                }
                notes = self.expand(bound)?;
            }
            budget.note_total(self.forgotten + self.layers.keys.len());
            self.work_per_position = (budget.spent() - before) / self.layer.len().max(1) as u64;
            // The meter may be shared, so thin layers come to it only now and then.
            self.depth += 1;
            if self.depth.is_multiple_of(COUNTED_LAYERS) {
                budget.spend(budget.tuning().prices.bfs_layer * COUNTED_LAYERS);
            }
            match notes {
                Notes { bad_index: true, .. } => return Err(Halt::BadIndex),
                Notes { unequal: true, .. } => return Ok(Some(LastLayer::OtherCost)),
                Notes { fault: true, .. } => return Ok(Some(LastLayer::Fault)),
                _ if is_last => return Ok(Some(LastLayer::Play)),
                Notes { ends: false, .. } if self.layers.keys.len() == self.layer.end => {
                    return Ok(Some(LastLayer::DeadEnd));
                }
                Notes { ends, .. } => self.has_finished = ends,
            }
            if self.has_finished {
                // A move that ends the game leaves no position to show where it was made.
                self.layers.hints.forget_from(self.layer.start);
            }
            self.score = self.score.plus(cost).ok_or(Halt::Overflow)?;
            self.layer = self.layer.end..self.layers.keys.len();
            budget.push(&mut self.layers.starts, (self.layer.start, self.score))?;
        }
    }

    /// Adds the next layer. No play costs less than `bound`.
    #[inline]
    fn expand(&mut self, bound: Option<u128>) -> Result<Notes, Halt> {
        let BreadthFirst { layers, workers, visited, layer, forgotten, .. } = self;
        workers.report(*forgotten, bound);
        // Positions of one layer cannot come again if a stage rises by one with every move.
        let is_alone = workers.space.properties().stages == Stages::RisingByOne;
        visited.prepare(&layers.keys, *forgotten, is_alone, workers)?;
        if workers.keep == Keep::Score && visited.may_forget(is_alone) {
            layers.keys.drop_first(layer.start);
            layers.starts = vec![(0, self.score)];
            layers.hints.forget_from(0);
            *forgotten += layer.start;
            *layer = 0..layer.len();
            workers.report(*forgotten, bound);
        }
        Ok(visited.expand(&mut layers.keys, layer.clone(), &mut layers.hints, workers)?)
    }

    pub(crate) fn reply(self, last: LastLayer) -> Result<Reply<S::Points>, Halt> {
        let BreadthFirst { layers, workers, visited, layer, score, .. } = self;
        let LayerWorkers { space, budget, keep, is_in_order, .. } = workers;
        drop((visited, workers));
        match last {
            LastLayer::Play => {}
            LastLayer::DeadEnd => return Ok(Reply::Answer(None)),
            LastLayer::OtherCost => return Ok(Reply::unfit("two moves differ in cost, or one is free")),
            LastLayer::Fault => {
                let mut traceback = Traceback::new(space, Ends::Faults, false, true, budget);
                layers.trace_back(&mut traceback, layer.end)?;
                return Err(Halt::Fault(traceback.finish()?.first_route().moves));
            }
        }
        let graph = match keep {
            Keep::Score => None,
            Keep::FirstPlay if is_in_order => Some(layers.first_play(layer)?),
            _ => {
                let mut traceback =
                    Traceback::new(space, Ends::Scoring(score), keep == Keep::AllPlays, true, budget);
                if keep == Keep::FirstPlay {
                    let bytes =
                        budget.bytes_left().div_ceil(2).min(budget.tuning().searches.first_play_bytes);
                    traceback.most_bytes = bytes as usize;
                }
                layers.trace_back(&mut traceback, layer.end)?;
                if traceback.has_given_up {
                    drop((traceback, layers));
                    let mut alone = Self::with(Threads::alone(budget), space, keep, budget)?;
                    let last = alone.run(Work::UNLIMITED)?.ok_or(Halt::Defect("a search paused unasked"))?;
                    return alone.reply(last);
                }
                Some(traceback.finish()?)
            }
        };
        Ok(Reply::Answer(Some(Found { best: score, graph, count: None })))
    }
}
