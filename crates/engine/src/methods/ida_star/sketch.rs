//! Counts visits, and estimates how many positions they were to: Flajolet's HyperLogLog, good to about a tenth.
//!
//! See Flajolet, Fusy, Gandouet and Meunier, "HyperLogLog: the analysis of a near-optimal cardinality estimation
//! algorithm" (2007).

const INDEX_BITS: u32 = 7;
const REGISTERS: usize = 1 << INDEX_BITS;

pub(super) struct Sketch {
    pub(super) visits: u64,
    /// For the hashes that begin with each index: the latest place at which the rest has its first 1.
    ranks: [u8; REGISTERS],
}

impl Default for Sketch {
    fn default() -> Sketch {
        Sketch { visits: 0, ranks: [0; REGISTERS] }
    }
}

impl Sketch {
    #[inline(always)]
    pub(super) fn visit(&mut self, hash: u64) {
        // Hashes of similar positions are not independent enough as they come.
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let rank = &mut self.ranks[(hash >> (64 - INDEX_BITS)) as usize];
        *rank = (*rank).max((hash << INDEX_BITS | 2).leading_zeros() as u8 + 1);
        self.visits += 1;
    }

    pub(super) fn take_in(&mut self, other: &Sketch, visits: u64) {
        self.visits += visits;
        for (rank, &theirs) in self.ranks.iter_mut().zip(&other.ranks) {
            *rank = (*rank).max(theirs);
        }
    }

    pub(super) fn distinct(&self) -> f64 {
        let registers = REGISTERS as f64;
        let sum: f64 = self.ranks.iter().map(|&rank| 1.0 / (1u64 << rank) as f64).sum();
        let estimate = 0.715 * registers * registers / sum;
        let empty = self.ranks.iter().filter(|&&rank| rank == 0).count();
        if estimate < 2.5 * registers && empty > 0 {
            registers * (registers / empty as f64).ln()
        } else {
            estimate
        }
    }
}

#[test]
fn the_estimate_is_near_the_number_of_positions() {
    for positions in [10u64, 300, 100_000] {
        let mut sketch = Sketch::default();
        for visit in 0..3 * positions {
            sketch.visit(crate::stores::hash(&(visit % positions)));
        }
        assert!((0.7..1.4).contains(&(sketch.distinct() / positions as f64)), "{}", sketch.distinct());
    }
}
