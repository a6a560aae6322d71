//! How much memory work may still take.
//!
//! Memory is the growth of the process's resident size, so that positions' own heap data counts.

use std::sync::OnceLock;

use super::limits::Limit;
use crate::memory;

#[derive(Clone)]
pub(super) struct Allowance(OnceLock<Terms>);

/// The limits on memory, fixed when work begins.
#[derive(Clone, Copy)]
struct Terms {
    /// The resident size that does not count.
    before: u64,
    /// The bytes allowed on top of it.
    bytes: u64,
    /// Under a limit on addresses, those that must stay free for what happens between two polls.
    spare_addresses: Option<u64>,
}

/// What is left under one limit.
struct Room {
    /// `None` if the limit has been passed.
    left: Option<u64>,
    limit: u64,
}

impl Allowance {
    /// Allows `bytes`, or else most of what is free at the first poll, which small searches never reach.
    pub(super) fn new(bytes: Option<u64>) -> Allowance {
        Allowance(bytes.map_or_else(OnceLock::new, |bytes| Terms::new(bytes).into()))
    }

    /// What is left once `bytes` more are taken, if they fit. A look takes some microseconds.
    pub(super) fn left_after(&self, bytes: u64) -> Result<u64, Limit> {
        let Room { left, limit } = self.0.get_or_init(|| Terms::new(memory::available())).least_room();
        left.and_then(|left| left.checked_sub(bytes)).ok_or(Limit::Memory(limit))
    }
}

impl Terms {
    fn new(bytes: u64) -> Terms {
        let spare_addresses = memory::address_space().map(|space| space.free / 8);
        Terms { before: memory::resident(), bytes, spare_addresses }
    }

    fn least_room(&self) -> Room {
        let used = memory::resident().saturating_sub(self.before);
        let resident = Room { left: self.bytes.checked_sub(used), limit: self.bytes };
        let addresses = self.spare_addresses.and_then(|spare| {
            let space = memory::address_space()?;
            Some(Room { left: space.free.checked_sub(spare), limit: space.limit })
        });
        addresses.filter(|addresses| addresses.left < resident.left).unwrap_or(resident)
    }
}
