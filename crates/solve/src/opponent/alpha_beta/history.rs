//! Learns which moves to try first (Schaeffer, "The history heuristic", 1989).
//!
//! A move is known by the bits of the position that it changes, such as a red disc in one cell. Its promise is the share of its
//! tries in which it was the move that reached the target. A try counts for more where more work hung on it.

use bestplay_engine::stores::hash;

const KINDS: usize = 1 << 12;

#[derive(Clone)]
pub(super) struct History(Vec<Record>);

#[derive(Clone, Copy)]
struct Record {
    successes: f32,
    tries: f32,
}

impl History {
    pub(super) fn new() -> History {
        History(vec![Record { successes: 0.5, tries: 1.0 }; KINDS])
    }

    #[inline]
    pub(super) fn kind(from: &[u64], to: &[u64]) -> usize {
        let changes = from.iter().zip(to).fold(0u64, |all, (from, to)| all.rotate_left(23) ^ from ^ to);
        hash(&changes) as usize % KINDS
    }

    /// From 0 to 1.
    #[inline]
    pub(super) fn promise(&self, kind: usize) -> f32 {
        self.0[kind].successes / self.0[kind].tries
    }

    /// The last of the moves that were `tried` has succeeded, after so many `positions` in all.
    #[inline]
    pub(super) fn learn(&mut self, tried: impl Iterator<Item = usize>, positions: u64) {
        /// Past this a sum would lose small terms, so it is halved.
        const MOST_TRIES: f32 = 1e6;
        let weight = (positions as f32).sqrt();
        let mut tried = tried.peekable();
        while let Some(kind) = tried.next() {
            let record = &mut self.0[kind];
            record.tries += weight;
            record.successes += if tried.peek().is_none() { weight } else { 0.0 };
            if record.tries > MOST_TRIES {
                *record = Record { successes: record.successes / 2.0, tries: record.tries / 2.0 };
            }
        }
    }
}
