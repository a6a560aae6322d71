//! The cells of the input that a move reads, for `explain` to mark.

use super::Machine;
use crate::program::{Id, Role};

/// A move that reads more is marked by its first so many.
const MOST_READS: usize = 10_000;

/// A cell of an array of the input, or of one that a `let` defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConstantCell {
    pub array: Id,
    pub offset: usize,
}

impl Machine<'_> {
    pub fn trace_reads(&mut self) {
        self.reads = Some(Vec::new());
    }

    /// Those of the move that is being made, in order and once each. A round of a loop that fails its `where` does not count.
    pub fn reads(&self) -> Vec<ConstantCell> {
        let mut reads = self.reads.clone().unwrap_or_default();
        reads.sort_unstable();
        reads.dedup();
        reads
    }

    #[inline]
    pub(super) fn note_read(&mut self, array: Id, offset: usize) {
        if let Some(reads) = &mut self.reads
            && reads.len() < MOST_READS
            && let variable = &self.program.variables[array]
            && variable.role == Role::Constant
            && !variable.indexes.is_empty()
        {
            reads.push(ConstantCell { array, offset });
        }
    }

    #[inline]
    pub(super) fn reads_so_far(&self) -> usize {
        self.reads.as_ref().map_or(0, Vec::len)
    }

    #[inline]
    pub(super) fn forget_reads_after(&mut self, kept: usize) {
        if let Some(reads) = &mut self.reads {
            reads.truncate(kept);
        }
    }
}
