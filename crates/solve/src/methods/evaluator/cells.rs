//! The memory of the compiled loop, as the host reads and writes it.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_compiler::evaluator::{Format, OUTPUTS, Output, Shape};
use bestplay_engine::methods::walk::Distances;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Miss;

pub(super) struct Cells<'a> {
    shape: &'a Shape,
    /// What the moves use, then the outputs from `home` on, and then the table.
    pub(super) memory: Vec<i64>,
    home: usize,
}

impl<'a> Cells<'a> {
    /// The loop's memory has so many `words` in all.
    pub(super) fn unreached(
        shape: &'a Shape,
        home: usize,
        words: usize,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        Ok(Cells { shape, memory: budget.filled(0, words)?, home })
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
        let places = (slots.start * format.parts()) as usize..(slots.end * format.parts()) as usize;
        let own = &mut self.memory[self.home + OUTPUTS..];
        let new = &mut other.memory[other.home + OUTPUTS..];
        let joined = match format.is_narrow {
            true => join::<i32>(
                &mut cast_slice_mut(own)[places.clone()],
                &mut cast_slice_mut(new)[places],
                format,
            ),
            false => join(&mut own[places.clone()], &mut new[places], format),
        };
        joined.ok_or(Miss::Unfit)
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
            true => cast_slice::<_, i32>(table)[place as usize].into(),
            false => table[place as usize],
        }
    }

    /// `number` must fit the format.
    #[inline(always)]
    fn set(&mut self, place: u64, number: i64) {
        let table = &mut self.memory[self.home + OUTPUTS..];
        match self.shape.format.is_narrow {
            true => cast_slice_mut(table)[place as usize] = number as i32,
            false => table[place as usize] = number,
        }
    }
}

/// Joins the values of `new` to those of `own`, as the loop does, and empties `new`. `None` if a count does not fit.
fn join<N>(own: &mut [N], new: &mut [N], format: Format) -> Option<()>
where
    N: Copy + Ord + Default + Into<i64> + TryFrom<i64>,
{
    let add =
        |one: N, other: N| N::try_from(format.sum?.of(one.into(), other.into(), format.most_count())?).ok();
    match (format.aim, format.sum) {
        (_, None) => {
            for (cost, &new) in own.iter_mut().zip(&*new) {
                *cost = new.min(*cost);
            }
        }
        (None, Some(_)) => {
            for (count, &new) in own.iter_mut().zip(&*new) {
                *count = add(*count, new)?;
            }
        }
        (Some(_), Some(_)) => {
            for (own, &[cost, count]) in own.as_chunks_mut().0.iter_mut().zip(new.as_chunks().0) {
                let [own_cost, own_count] = *own;
                if cost < own_cost {
                    *own = [cost, count];
                } else if cost == own_cost {
                    *own = [cost, add(own_count, count)?];
                }
            }
        }
    }
    new.fill(N::default());
    Some(())
}

/// Once the loop has run backward.
impl Distances<[u64]> for Cells<'_> {
    fn cost(&self, position: &[u64]) -> Option<i64> {
        self.cost_in(self.shape.grid.index(position[0])?)
    }
}
