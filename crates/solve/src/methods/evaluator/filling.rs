//! Runs the compiled loop over a whole table.
//!
//! Threads can share a stage if no move stays within it. Each has a table of its own, so none waits for another while it makes
//! moves. Before a stage begins, each thread takes over what the others have written to its pieces of that stage.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bestplay_base::budget::Budget;
use bestplay_base::work::Work;
use bestplay_compiler::evaluator::{Direction, Output, Shape};
use bestplay_engine::expansion::Threads;
use bestplay_jit::{Code, Ending};
use bestplay_language::limits::ROUNDS;

use super::Miss;
use super::cells::Cells;

pub(super) struct Filling<'a> {
    pub(super) shape: &'a Shape,
    pub(super) code: Code<'a>,
    /// The words of memory that it needs.
    pub(super) words: usize,
    pub(super) direction: Direction,
    /// The index of the first position.
    pub(super) start: u64,
    /// Of the moves from one position.
    pub(super) price: Work,
    pub(super) positions: AtomicU64,
    pub(super) budget: &'a Budget<'a>,
}

impl Filling<'_> {
    pub(super) fn alone(&self, cells: &mut Cells) -> Result<(), Miss> {
        self.run(cells, self.start >> self.shape.block_bits..self.shape.blocks())
    }

    /// There is a table for each thread, and the first gets all plays that have ended. Every move must leave its stage.
    pub(super) fn shared(&self, tables: &mut [Cells], threads: &Threads) -> Result<(), Miss> {
        self.budget.listener().took("evaluator on threads");
        let stage = self.shape.grid.stride(0);
        let block = 1 << self.shape.block_bits;
        let mut done = self.start / block;
        while done < self.shape.blocks() {
            // A block with positions of two stages is run by itself.
            let end_of_stage = (done * block / stage + 1) * stage;
            let end = (end_of_stage / block).max(done + 1);
            self.share(done..end, tables, threads)?;
            done = end;
        }
        // The threads may have noted their totals out of order.
        self.budget.note_total(self.positions.load(Relaxed) as usize);
        let [first, others @ ..] = tables else { return Ok(()) };
        others.iter_mut().try_for_each(|other| first.take_ended(other))
    }

    /// No move leads from one of `blocks` to another.
    fn share(&self, blocks: Range<u64>, tables: &mut [Cells], threads: &Threads) -> Result<(), Miss> {
        let count = tables.len();
        // Few moves lead from one long piece to another. A second piece evens out a stage whose positions lie to one side.
        let size = (blocks.end - blocks.start).div_ceil(2 * count as u64);
        let pieces_of = |thread: usize| {
            let firsts = blocks.clone().step_by(size as usize).skip(thread).step_by(count);
            firsts.map(|first| first..blocks.end.min(first + size))
        };
        // In each round, every thread is paired with one other, or with none.
        for round in 0..count {
            let mut unpaired: Vec<_> = tables.iter_mut().map(Some).collect();
            let mut pairs = Vec::new();
            for one in 0..count {
                let other = (round + count - one) % count;
                if one < other {
                    pairs.extend(
                        unpaired[one].take().zip(unpaired[other].take()).map(|pair| ([one, other], pair)),
                    );
                }
            }
            threads.try_each(&mut pairs, |_, ([one, other], (its_table, other_table))| {
                pieces_of(*one).try_for_each(|piece| its_table.take_blocks(other_table, piece))?;
                pieces_of(*other).try_for_each(|piece| other_table.take_blocks(its_table, piece))
            })?;
        }
        threads
            .try_each(tables, |thread, cells| pieces_of(thread).try_for_each(|piece| self.run(cells, piece)))
    }

    fn run(&self, cells: &mut Cells, mut blocks: Range<u64>) -> Result<(), Miss> {
        let Filling { shape, direction, budget, .. } = *self;
        while !blocks.is_empty() {
            let size = budget.tuning().evaluator.run_blocks.min(blocks.end - blocks.start);
            let first = if direction == Direction::Forward { blocks.start } else { blocks.end - size };
            let arguments = [first, first + size - 1];
            let ending = self.code.run(arguments, &mut cells.memory, ROUNDS, budget)?;
            let [index, positions, rounds] =
                [Output::Index, Output::Positions, Output::Rounds].map(|it| cells.output(it));
            budget.spend((self.price * positions).max(budget.tuning().prices.loop_round * rounds));
            if direction == Direction::Forward {
                budget.note_total((self.positions.fetch_add(positions, Relaxed) + positions) as usize);
            }
            budget.check()?;
            if !matches!(ending, Ending::Value(1)) {
                return Err(Miss::FailsAt(shape.grid.position(index)));
            }
            match direction {
                Direction::Forward => blocks.start = (index >> shape.block_bits) + 1,
                Direction::Backward => blocks.end = index >> shape.block_bits,
            }
        }
        Ok(())
    }
}
