//! Vectors that grow only within the limit on memory.

use std::sync::atomic::Ordering::Relaxed;

use super::{Budget, Limit, Stopped};
use crate::memory;

/// Smaller allocations are left for the next poll to notice.
const LARGE_BYTES: u64 = 1 << 20;

impl Budget<'_> {
    /// Fails unless `items` more values of `T` fit in memory.
    pub fn reserve<T>(&self, items: usize) -> Result<(), Stopped> {
        match bytes_of::<T>(items) {
            ..LARGE_BYTES => Ok(()),
            bytes => self.make_room(bytes).map(drop),
        }
    }

    /// `vec![value; len]`, if it fits in memory beside those that other threads are filling.
    pub fn filled<T: Clone>(&self, value: T, len: usize) -> Result<Vec<T>, Stopped> {
        let fill = || {
            let mut items = Vec::new();
            self.allocate(&mut items, len)?;
            items.resize(len, value);
            Ok(items)
        };
        let bytes = bytes_of::<T>(len);
        if bytes < LARGE_BYTES {
            return fill();
        }
        let others = self.granted.fetch_add(bytes, Relaxed);
        let items = self.make_room(bytes.saturating_add(others)).and_then(|_| fill());
        self.granted.fetch_sub(bytes, Relaxed);
        items
    }

    /// Makes room for `more` items, in steps that double.
    #[inline]
    pub fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stopped> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.enlarge(items, more) }
    }

    /// `items.push(item)`, if it fits in memory.
    #[inline]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), Stopped> {
        self.grow(items, 1)?;
        items.push(item);
        Ok(())
    }

    #[cold]
    fn enlarge<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stopped> {
        let doubling = more.max(2 * items.capacity() - items.len()).max(4);
        if bytes_of::<T>(doubling) < LARGE_BYTES {
            return self.allocate(items, doubling);
        }
        // Linux moves a large block without copying it; elsewhere it is held twice for a moment.
        let copied = if cfg!(target_os = "linux") { 0 } else { items.len() };
        let left = self.make_room(bytes_of::<T>(more.saturating_add(copied)))?;
        // Spare room is filled with no further look at the limit, so the steps shrink as it comes near.
        let spare = (left / 8).max(LARGE_BYTES / 8) / size_of::<T>() as u64;
        self.allocate(items, more + spare.min((doubling - more) as u64) as usize)
    }

    fn allocate<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stopped> {
        memory::fallibly(|| items.try_reserve_exact(more)).map_err(|_| self.refused())?;
        memory::prefer_huge_pages(items);
        Ok(())
    }

    /// The system has refused memory that the limits allowed.
    pub fn refused(&self) -> Stopped {
        self.stop(Limit::Memory(memory::address_space().map_or_else(memory::resident, |space| space.limit)))
    }
}

/// A size that 64 bits cannot hold is given as the largest, which no limit allows.
fn bytes_of<T>(items: usize) -> u64 {
    (items as u64).saturating_mul(size_of::<T>() as u64)
}
