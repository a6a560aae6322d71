//! The levels that have been found, by their best scores, and the choice among them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bestplay_puzzle::Puzzle;

use super::brief::{Brief, distance, evenly};
use super::workshop::Level;

/// With so many scores, only a level that is of special use is added.
const MOST_SCORES: usize = 2048;

pub(super) struct Shelf<'a> {
    brief: &'a Brief,
    ideal: Option<Vec<i64>>,
    /// Those that meet the brief, the latest last, each with its text.
    levels: BTreeMap<i64, Vec<(String, Level)>>,
    /// Of the others, the one that comes nearest.
    pub(super) nearest: Option<Level>,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(brief: &'a Brief) -> Self {
        Shelf { brief, ideal: brief.ideal(), levels: BTreeMap::new(), nearest: None }
    }

    fn meets_brief(&self, level: &Level) -> bool {
        let may_be_over = self.brief.least.is_some() && self.brief.least == self.brief.most;
        self.brief.range().contains(&level.best) && level.ties == 0 && (may_be_over || !level.is_over_at_once)
    }

    /// Less is nearer.
    fn shortfall(&self, level: &Level) -> (bool, u64, u64) {
        (level.is_over_at_once, distance(level.best, &self.brief.range()), level.ties)
    }

    fn has(&self, best: i64) -> usize {
        self.levels.get(&best).map_or(0, Vec::len)
    }

    /// Whether the shelf would be the better for it.
    pub(super) fn lacks(&self, level: &Level) -> bool {
        if !self.meets_brief(level) {
            return self.levels.is_empty() && self.is_nearer(level);
        }
        match self.brief.count {
            1 => self.hardest().is_none_or(|hardest| level.best > hardest),
            _ => self.has(level.best) == 0 && self.has_room(level.best) || self.missing() == Some(level.best),
        }
    }

    fn is_nearer(&self, level: &Level) -> bool {
        self.nearest.as_ref().is_none_or(|nearest| self.shortfall(level) < self.shortfall(nearest))
    }

    fn has_room(&self, best: i64) -> bool {
        self.levels.len() < MOST_SCORES.max(self.brief.count)
            || Some(best) > self.hardest()
            || self.has(best) > 0
            || self.missing() == Some(best)
    }

    pub(super) fn add(&mut self, level: &Level, puzzle: &dyn Puzzle) {
        if !self.meets_brief(level) {
            if self.is_nearer(level) {
                self.nearest = Some(level.clone());
            }
        } else if self.has_room(level.best) {
            let text = puzzle.text(&level.values);
            let peers = self.levels.entry(level.best).or_default();
            peers.retain(|(other, _)| *other != text);
            // Later ones come from other climbs, and so are less like their neighbours.
            if peers.len() == self.brief.count {
                peers.remove(0);
            }
            peers.push((text, level.clone()));
        }
    }

    pub(super) fn hardest(&self) -> Option<i64> {
        self.levels.keys().next_back().copied()
    }

    /// The greatest score of a perfect pack that has too few levels.
    fn missing(&self) -> Option<i64> {
        let mut equal = self.ideal.as_ref()?.chunk_by(|one, other| one == other);
        equal.rfind(|scores| self.has(scores[0]) < scores.len()).map(|scores| scores[0])
    }

    /// The best scores to climb towards, or `None` once nothing could be better.
    pub(super) fn aim(&self) -> Option<RangeInclusive<i64>> {
        let Brief { is_hardest, count, most, .. } = *self.brief;
        if self.ideal.is_some() {
            return self.missing().map(|best| best..=best);
        }
        if is_hardest || count > 1 {
            let top = most.unwrap_or(i64::MAX);
            return (self.has(top) == 0 || self.levels.len() < count).then_some(top..=top);
        }
        self.levels.is_empty().then(|| self.brief.range())
    }

    /// As many as the brief asks for, if there are so many, rising.
    pub(super) fn pack(mut self) -> Vec<Level> {
        let count = self.brief.count;
        let (Some(&easiest), Some(hardest)) = (self.levels.keys().next(), self.hardest()) else {
            return Vec::new();
        };
        let has_enough_scores = self.levels.len() >= count;
        let first = if self.brief.is_hardest || count == 1 { hardest } else { easiest };
        let mut pack = Vec::new();
        for wanted in evenly(first, hardest, count).into_iter().rev() {
            let Some(&best) = self.levels.keys().min_by_key(|best| best.abs_diff(wanted)) else { break };
            let mut peers = self.levels.remove(&best).unwrap_or_default();
            pack.extend(peers.pop().map(|(_, level)| level));
            if !has_enough_scores && !peers.is_empty() {
                self.levels.insert(best, peers);
            }
        }
        pack.sort_by_key(|level| level.best);
        pack
    }
}
