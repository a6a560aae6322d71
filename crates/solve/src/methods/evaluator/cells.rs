//! The memory of the compiled loop, as the host reads and writes it.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_compiler::evaluator::{OUTPUTS, Output, Shape};
use bestplay_engine::methods::walk::Distances;

use super::Miss;

pub(super) struct Cells<'a> {
    shape: &'a Shape,
    /// What the moves use, then the outputs from `home` on, and then the table.
    pub(super) memory: Vec<i64>,
    home: usize,
}

impl<'a> Cells<'a> {
    pub(super) fn unreached(shape: &'a Shape, home: usize, budget: &Budget) -> Result<Self, Stopped> {
        Ok(Cells { shape, memory: budget.filled(0, home + OUTPUTS + shape.words() as usize)?, home })
    }

    /// A play comes to `index` in one way, and at no cost.
    pub(super) fn start_at(&mut self, index: u64) {
        let slot = index % self.shape.slots();
        let [cost, count] = self.places(slot);
        self.set(count, 1);
        if self.shape.format.aim.is_some() {
            self.set(cost, self.shape.format.zero());
        }
        self.set(self.flag(slot), 1);
    }

    pub(super) fn output(&self, output: Output) -> u64 {
        self.memory[self.home + output as usize].cast_unsigned()
    }

    /// The cost of the best plays and their number, which means nothing unless they were counted. `None` if there is no play.
    pub(super) fn ended(&self) -> Option<(i64, u64)> {
        let slot = self.shape.slots();
        Some((self.cost_in(slot)?, self.get(self.places(slot)[1]).cast_unsigned()))
    }

    /// Takes over the plays that have come to `blocks` in the table of another thread.
    pub(super) fn take_blocks(&mut self, other: &mut Cells, blocks: Range<u64>) -> Result<(), Miss> {
        let bits = self.shape.block_bits;
        let slots = self.shape.slots();
        for first in blocks.map(|block| (block << bits) % slots) {
            let flag = self.flag(first);
            if other.get(flag) != 0 {
                other.set(flag, 0);
                self.set(flag, 1);
                self.take_slots(other, first..first + (1 << bits))?;
            }
        }
        Ok(())
    }

    pub(super) fn take_ended(&mut self, other: &mut Cells) -> Result<(), Miss> {
        self.take_slots(other, self.shape.slots()..self.shape.slots() + 1)
    }

    fn take_slots(&mut self, other: &mut Cells, slots: Range<u64>) -> Result<(), Miss> {
        let format = self.shape.format;
        for slot in slots {
            let [cost, count] = self.places(slot);
            if other.get(cost) == 0 {
                continue;
            }
            let [own, new] =
                [&*self, &*other].map(|cells| if format.aim.is_some() { cells.get(cost) } else { 0 });
            if let Some(sum) = format.sum
                && new <= own
            {
                let known = if new == own { self.get(count) } else { 0 };
                self.set(count, sum.of(known, other.get(count), format.most_count()).ok_or(Miss::Unfit)?);
            }
            if new < own {
                self.set(cost, new);
            }
            other.set(cost, 0);
            other.set(count, 0);
        }
        Ok(())
    }

    fn cost_in(&self, slot: u64) -> Option<i64> {
        match self.get(self.places(slot)[0]) {
            0 => None,
            stored if self.shape.format.aim.is_some() => Some(stored - self.shape.format.zero()),
            _ => Some(0),
        }
    }

    /// Of the cost and of the count. They are the same if a value has one part.
    #[inline(always)]
    fn places(&self, slot: u64) -> [u64; 2] {
        let parts = self.shape.format.parts();
        [slot * parts, slot * parts + parts - 1]
    }

    fn flag(&self, slot: u64) -> u64 {
        self.shape.first_flag() + (slot >> self.shape.block_bits)
    }

    #[inline(always)]
    fn get(&self, place: u64) -> i64 {
        let table = &self.memory[self.home + OUTPUTS..];
        match self.shape.format.is_narrow {
            true => bytemuck::cast_slice::<_, i32>(table)[place as usize].into(),
            false => table[place as usize],
        }
    }

    /// `number` must fit the format.
    #[inline(always)]
    fn set(&mut self, place: u64, number: i64) {
        let table = &mut self.memory[self.home + OUTPUTS..];
        match self.shape.format.is_narrow {
            true => bytemuck::cast_slice_mut(table)[place as usize] = number as i32,
            false => table[place as usize] = number,
        }
    }
}

/// Once the loop has run backward.
impl Distances<[u64]> for Cells<'_> {
    fn cost(&self, position: &[u64]) -> Option<i64> {
        self.cost_in(self.shape.grid.index(position[0])?)
    }
}
