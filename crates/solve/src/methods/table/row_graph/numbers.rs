//! The number of each row, by its key: in a hash table at first, and in an array once that pays.

use bestplay_base::budget::{Budget, Stopped};
use foldhash::HashMap;

use crate::rows::{Axis, RowKey};

/// The array has at most so many cells for each row that has been listed. A row takes about as much memory otherwise.
const CELLS_A_ROW: usize = 64;
const UNKNOWN: u32 = u32::MAX;

pub(in crate::methods::table) struct Numbers {
    axis: Axis,
    hashed: HashMap<RowKey, u32>,
    /// By [`Numbers::place`]. A row whose place lies beyond it is hashed.
    array: Vec<u32>,
}

impl Numbers {
    pub(super) fn new(axis: Axis) -> Numbers {
        Numbers { axis, hashed: HashMap::default(), array: Vec::new() }
    }

    /// The key without the gap that the index leaves in it.
    #[inline(always)]
    fn place(&self, key: RowKey) -> usize {
        let Ok(key) = u64::try_from(key) else { return usize::MAX };
        let Axis { shift, bits, .. } = self.axis;
        let above = key.unbounded_shr(shift + bits);
        let place = key - above.unbounded_shl(shift + bits) + above.unbounded_shl(shift);
        place.try_into().unwrap_or(usize::MAX)
    }

    #[inline]
    pub(in crate::methods::table) fn get(&self, key: &RowKey) -> Option<&u32> {
        match self.array.get(self.place(*key)) {
            Some(&UNKNOWN) => None,
            Some(number) => Some(number),
            None => self.hashed.get(key),
        }
    }

    /// The number of a row, which is `next` if it has none yet. That many rows have one.
    #[inline]
    pub(super) fn get_or(&mut self, key: RowKey, next: u32, budget: &Budget) -> Result<u32, Stopped> {
        let place = self.place(key);
        if place >= self.array.len() {
            if place / CELLS_A_ROW >= next as usize / 2 {
                return Ok(*self.hashed.entry(key).or_insert(next));
            }
            self.lengthen(place, budget)?;
        }
        if self.array[place] == UNKNOWN {
            self.array[place] = next;
        }
        Ok(self.array[place])
    }

    #[cold]
    fn lengthen(&mut self, place: usize, budget: &Budget) -> Result<(), Stopped> {
        let len = (place + 1).next_power_of_two();
        let more = len - self.array.len();
        budget.grow(&mut self.array, more)?;
        self.array.resize(len, UNKNOWN);
        let mut hashed = std::mem::take(&mut self.hashed);
        hashed.retain(|&key, &mut number| {
            let place = self.place(key);
            self.array.get_mut(place).map(|cell| *cell = number).is_none()
        });
        self.hashed = hashed;
        Ok(())
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.array.iter_mut().filter(|number| **number != UNKNOWN).chain(self.hashed.values_mut())
    }
}
