//! The fewest moves to finish from every position, by a search from the ends against the moves.

use std::sync::OnceLock;

use bestplay_base::budget::{Limit, Stopped};
use bestplay_base::tuning::Tuning;
use bestplay_engine::stores::{Bitmap, Packing};

use super::post::Rounds;
use super::sent::Sent;
use super::share::hash;
use super::worker::Worker;
use crate::grounded::{GroundedTask, Regression, Ungrounded};
use crate::word_space::each_offer;

const LEVELS_BETWEEN_LOOKS: u64 = 16;
const NO_MOVE: u32 = u32::MAX;

/// The workers of a process derive it once.
pub(super) type Inverse = OnceLock<Result<Option<Box<dyn Regression>>, Stopped>>;

pub(super) struct Finishing {
    /// Of all workers, the positions from which the game can be finished.
    pub(super) positions: u64,
    /// The most moves that any of them needs, with those of this worker that need so many.
    pub(super) hardest: Option<(usize, Vec<u32>)>,
}

/// How to find the positions with a move into one.
enum Sources<'a> {
    Derived(&'a dyn Regression),
    Stored(StoredMoves),
}

/// The moves into each of a worker's positions, as linked lists.
struct StoredMoves {
    last: Vec<u32>,
    moves: Vec<StoredMove>,
}

struct StoredMove {
    previous: u32,
    worker: u32,
    source: u32,
}

impl<K: Packing> Worker<'_, K> {
    /// All workers together hold `positions`.
    pub(super) fn finishing(&mut self, positions: u64, inverse: &Inverse) -> Result<Finishing, Stopped> {
        if self.post.sum([self.goals.len() as u32, self.finishers.len() as u32])? == [0, 0] {
            return Ok(Finishing { positions: 0, hardest: None });
        }
        let sources = match self.ground(positions, inverse)? {
            Some(backward) => Sources::Derived(backward),
            None => Sources::Stored(self.store_moves()?),
        };
        let reached = Bitmap::new(self.share.len(), self.budget)?;
        let is_new = |&at: &u32| reached.bits().insert::<false>(at as usize) == Some(true);
        let mut level = std::mem::take(&mut self.goals);
        level.retain(is_new);
        let mut next = std::mem::take(&mut self.finishers);
        next.retain(is_new);
        let mut own = 0;
        let mut deepest = (0, Vec::new());
        for moves in 0.. {
            // Asking takes a round of its own, and so does an empty level. Level 0 is empty if only moves finish.
            if moves % LEVELS_BETWEEN_LOOKS == 1 && self.post.sum([level.len() as u32])? == [0] {
                break;
            }
            match &sources {
                Sources::Derived(backward) => self.undo_moves(*backward, &level, &reached, &mut next)?,
                Sources::Stored(stored) => self.follow_moves(stored, &level, &reached, &mut next)?,
            }
            own += level.len() as u32;
            if !level.is_empty() {
                deepest = (moves, level);
            }
            level = std::mem::take(&mut next);
        }
        let [positions] = self.post.sum([own])?;
        let most = self.post.gather([deepest.0])?.into_iter().map(|[moves]| moves).max().unwrap_or(0);
        let hardest = if deepest.0 == most { deepest.1 } else { Vec::new() };
        Ok(Finishing { positions, hardest: Some((most as usize, hardest)) })
    }

    /// `None` unless every worker has it.
    fn ground<'i>(
        &mut self,
        positions: u64,
        inverse: &'i Inverse,
    ) -> Result<Option<&'i dyn Regression>, Stopped> {
        if self.is_plain {
            return Ok(None);
        }
        let Tuning { deep, layers, .. } = self.budget.tuning();
        let work =
            (deep.least_grounding + layers.grounding_per_position * positions).min(deep.most_grounding);
        let grounded = inverse.get_or_init(|| match self.space.ground(work, self.budget) {
            Ok(GroundedTask { backward, .. }) => Ok(backward.ok()),
            Err(Ungrounded::OutOfFuel | Ungrounded::Impossible(_)) => Ok(None),
            Err(Ungrounded::Stopped(stopped)) => Err(stopped),
        });
        let backward = grounded.as_ref().map_err(|stopped| *stopped)?.as_deref();
        let [without] = self.post.sum([backward.is_none().into()])?;
        Ok(if without == 0 { backward } else { None })
    }

    /// Adds to `next` the positions with a move into `level` that were not yet reached.
    fn undo_moves(
        &mut self,
        backward: &dyn Regression,
        level: &[u32],
        reached: &Bitmap,
        next: &mut Vec<u32>,
    ) -> Result<(), Stopped> {
        self.budget.listener().took("regression");
        let width = self.share.width();
        let mut entries = Vec::new();
        let mut sent = Sent::<K>::new(width);
        let mut rounds = Rounds::over(0..level.len());
        while !rounds.are_over {
            while let Some(at) = rounds.next(&self.post)? {
                self.share.read(level[at] as usize, |position| backward.moves_into(position, &mut entries));
                for entry in entries.chunks_exact(width + 1) {
                    sent.send(&entry[..width], &mut self.post, self.budget)?;
                }
            }
            sent.end_round(&self.post);
            for positions in rounds.swap(&mut self.post, width)? {
                // What no play reaches is not found.
                self.share.find_all(&positions, width, |at, _| match reached.bits().insert::<false>(at) {
                    Some(true) => self.budget.push(next, at as u32),
                    _ => Ok(()),
                })?;
            }
        }
        // Reading the keys in order is far quicker.
        next.sort_unstable();
        Ok(())
    }

    /// Makes every move again, and tells the owner of its target where it came from.
    fn store_moves(&mut self) -> Result<StoredMoves, Stopped> {
        let width = self.share.width();
        let mut last = self.budget.filled(NO_MOVE, self.share.len())?;
        let mut moves = Vec::new();
        let mut rounds = Rounds::over(0..self.share.len());
        while !rounds.are_over {
            while let Some(at) = rounds.next(&self.post)? {
                let offers = self.share.read(at, |position| self.rules.offers(position))?;
                for next in each_offer(offers.unwrap_or_default(), width).filter_map(|(next, _)| next) {
                    let owner = self.post.owner(hash(next));
                    self.post.put(owner, next);
                    self.post.put(owner, &[at as u64]);
                }
            }
            for (worker, records) in rounds.swap(&mut self.post, width + 1)?.iter().enumerate() {
                let stored = moves.len();
                self.share.find_all(records, width + 1, |at, source| {
                    let source = u32::try_from(source[0]).map_err(|_| self.post.reject(worker))?;
                    // A budget for few positions allows them any number of moves here, as with derived moves.
                    if moves.len() == NO_MOVE as usize {
                        return Err(self.budget.stop(Limit::Positions));
                    }
                    let previous = std::mem::replace(&mut last[at], moves.len() as u32);
                    self.budget.push(&mut moves, StoredMove { previous, worker: worker as u32, source })
                })?;
                if (moves.len() - stored) * (width + 1) != records.len() {
                    return Err(self.post.reject(worker));
                }
            }
        }
        Ok(StoredMoves { last, moves })
    }

    /// [`Worker::undo_moves`] by stored moves.
    fn follow_moves(
        &mut self,
        stored: &StoredMoves,
        level: &[u32],
        reached: &Bitmap,
        next: &mut Vec<u32>,
    ) -> Result<(), Stopped> {
        self.budget.listener().took("stored moves");
        // One position can have any number of moves into it, so a round may end within its list.
        let mut links = level.iter().flat_map(|&at| stored.moves_into(at));
        let mut has_more = true;
        while has_more {
            let mut link_count = 0;
            for link in links.by_ref().take(self.post.round_words) {
                self.post.put(link.worker as usize, &[link.source.into()]);
                link_count += 1;
            }
            let (batches, has_any_more) = self.post.swap(1, link_count == self.post.round_words)?;
            has_more = has_any_more;
            for (sender, sources) in batches.into_iter().enumerate() {
                for source in sources {
                    if source >= self.share.len() as u64 {
                        return Err(self.post.reject(sender));
                    }
                    if reached.bits().insert::<false>(source as usize) == Some(true) {
                        self.budget.push(next, source as u32)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl StoredMoves {
    fn moves_into(&self, position: u32) -> impl Iterator<Item = &StoredMove> {
        let get = |at: u32| self.moves.get(at as usize);
        std::iter::successors(get(self.last[position as usize]), move |link| get(link.previous))
    }
}
