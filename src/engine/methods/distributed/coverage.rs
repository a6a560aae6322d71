//! Which paths the workers have taken, for tests. They run on threads of their own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Path {
    DerivedMoves,
    StoredMoves,
    Sieve,
    DroppedDuplicate,
}

static USES: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];

pub(super) fn note(path: Path) {
    USES[path as usize].fetch_add(1, Relaxed);
}

pub(crate) fn uses(path: Path) -> usize {
    USES[path as usize].load(Relaxed)
}
