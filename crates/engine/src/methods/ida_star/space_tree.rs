//! The tree of a space's own moves, cut by its own estimate.

use std::borrow::Borrow;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;

use super::{PlayLabels, Threshold, Tree};
use crate::game::sealed::Integer;
use crate::methods::walk::cost_of;
use crate::space::Space;
use crate::stores::{Keys, hash};

/// In place of a key, after a move that finishes the game.
const FINISHED: usize = usize::MAX;

pub struct SpaceTree<'a, S: Space> {
    space: &'a S,
    has_estimate: bool,
    /// For moves, and for the estimates that are asked for while those are offered.
    scratches: [S::Scratch; 2],
    /// The start, and then the positions of `children`.
    keys: S::Keys,
    /// Those of the position that is being entered.
    targets: S::Keys,
    /// The moves from each position of the way that stay within the bound.
    children: Vec<Child>,
    frames: Vec<PathNode>,
}

#[derive(Clone, Copy)]
struct Child {
    key: usize,
    cost: u64,
    has_failed_estimate: bool,
}

struct PathNode {
    at: Child,
    untried: Range<usize>,
    /// The lengths of the two lists before this position was entered.
    keys: usize,
    children: usize,
}

impl<'a, S: Space> SpaceTree<'a, S> {
    pub fn new(space: &'a S) -> Self {
        let keys = space.start();
        SpaceTree {
            space,
            has_estimate: space.properties().has_estimate,
            scratches: [space.scratch(), space.scratch()],
            targets: keys.empty(),
            keys,
            children: Vec::new(),
            frames: Vec::new(),
        }
    }

    #[inline(always)]
    fn last(&self) -> Child {
        self.frames[self.frames.len() - 1].at
    }
}

/// Whether a move to `key`, which brings the cost to `cost`, undoes the last one or closes a cycle of free moves.
#[inline(always)]
fn comes_back<K: Keys>(frames: &[PathNode], keys: &K, key: &K::Key, cost: u64) -> bool {
    let [earlier @ .., last] = frames else { return false };
    if earlier.last().is_some_and(|before| keys.get(before.at.key) == key) {
        return true;
    }
    last.at.cost == cost
        && frames
            .iter()
            .rev()
            .take_while(|frame| frame.at.cost == cost)
            .any(|frame| keys.get(frame.at.key) == key)
}

impl<S: Space> Tree for SpaceTree<'_, S> {
    type Keys = S::Keys;

    fn restart(&mut self) {
        self.keys.truncate(1);
        self.children.clear();
        self.frames.clear();
        let at = Child { key: 0, cost: 0, has_failed_estimate: false };
        self.frames.push(PathNode { at, untried: 0..0, keys: 1, children: 0 });
    }

    #[inline(always)]
    fn enter(&mut self, threshold: &mut Threshold) -> Result<Option<u64>, Fault> {
        let Child { key, cost, has_failed_estimate } = self.last();
        if key == FINISHED {
            return Ok(Some(cost));
        }
        if has_failed_estimate {
            return Err(Fault::Rules);
        }
        let first = self.children.len();
        let SpaceTree {
            space,
            has_estimate,
            scratches: [scratch, for_estimates],
            keys,
            targets,
            children,
            frames,
        } = self;
        let mut stopped = Ok(());
        let is_over = space.expand_unless_over(
            keys.get(key),
            scratch,
            #[inline(always)]
            |_, next, points| {
                threshold.moves += 1;
                let mut child =
                    Child { key: FINISHED, cost: cost.saturating_add(cost_of(points)), has_failed_estimate };
                let mut estimate = S::Points::NOTHING;
                if let Some(next) = &next {
                    if comes_back(frames, keys, next.borrow(), child.cost) {
                        return;
                    }
                    child.key = keys.len() + targets.len();
                    match has_estimate.then(|| space.estimate(next.borrow(), for_estimates)) {
                        Some(Ok(value)) => estimate = estimate.max(value),
                        Some(Err(Fault::Stopped(limit))) => stopped = Err(limit),
                        Some(Err(_)) => child.has_failed_estimate = true,
                        None => {}
                    }
                }
                if threshold.admits(child.cost, cost_of(estimate)) {
                    children.push(child);
                    if let Some(next) = next {
                        targets.push(next);
                    }
                }
            },
        );
        for target in targets.run(0..targets.len()) {
            keys.push_copy(target);
        }
        targets.clear();
        let is_over = is_over?;
        stopped?;
        let kept = self.children.len();
        let depth = self.frames.len() - 1;
        self.frames[depth].untried = first..kept;
        Ok(is_over.then_some(cost))
    }

    #[inline(always)]
    fn descend(&mut self, _: &mut Threshold) -> bool {
        let Some(child) = self.frames.last_mut().and_then(|frame| frame.untried.next()) else { return false };
        let at = self.children[child];
        self.frames.push(PathNode {
            at,
            untried: 0..0,
            keys: self.keys.len(),
            children: self.children.len(),
        });
        true
    }

    #[inline(always)]
    fn ascend(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.keys.truncate(frame.keys);
            self.children.truncate(frame.children);
        }
    }

    fn cost(&self) -> u64 {
        self.last().cost
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        match self.last().key {
            FINISHED => 0,
            key => hash(self.keys.get(key)),
        }
    }

    fn label(&self, labels: &mut PlayLabels<S::Keys>, budget: &Budget) -> Result<(), Stopped> {
        for frame in self.frames.iter().filter(|frame| frame.at.key != FINISHED) {
            labels.add(self.keys.get(frame.at.key), frame.at.cost, budget)?;
        }
        Ok(())
    }
}
