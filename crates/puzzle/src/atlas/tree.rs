//! A best play of a game with parts, as a tree.

use super::Atlas;

/// A part. A list of them is in preorder.
pub struct Limb {
    pub entry: usize,
    pub depth: usize,
    /// It has parts below it that the list leaves out.
    pub is_cut: bool,
}

impl Atlas {
    /// The parts that hints lead to, level by level while they are at most `most` in all.
    pub fn tree(&self, most: usize) -> Vec<Limb> {
        let below = |entry: usize| self.entries[entry].hinted().map_or(&[][..], |best| &best.parts[0]);
        let roots = &self.start[..self.start.len().min(most)];
        let (mut level, mut size, mut deepest) = (roots.to_vec(), roots.len(), 0);
        loop {
            level = level.into_iter().flat_map(below).copied().take(most + 1).collect();
            size += level.len();
            if level.is_empty() || size > most {
                break;
            }
            deepest += 1;
        }
        let mut limbs = Vec::new();
        let mut waiting: Vec<_> = roots.iter().rev().map(|&entry| (entry, 0)).collect();
        while let Some((entry, depth)) = waiting.pop() {
            let is_cut = depth == deepest && !below(entry).is_empty() || self.entries[entry].moves.is_none();
            limbs.push(Limb { entry, depth, is_cut });
            if !is_cut {
                waiting.extend(below(entry).iter().rev().map(|&part| (part, depth + 1)));
            }
        }
        limbs
    }
}
