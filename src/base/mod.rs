//! What all work shares: limits on time and memory, progress, seeded random numbers and counts.

pub(crate) mod avx2;
pub(crate) mod budget;
pub(crate) mod count;
#[cfg(feature = "rules")]
pub(crate) mod integer;
pub(crate) mod listener;
pub(crate) mod memory;
pub(crate) mod random;
pub(crate) mod tallies;
pub(crate) mod tally;
pub(crate) mod tuning;
pub(crate) mod work;
