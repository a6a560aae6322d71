//! The loop of a dynamic program, with the moves written into it.
//!
//! The positions are the cells of a [`Grid`], in an order in which every move should lead to a higher index. That order is
//! only guessed, so each move tests it. For a frog that jumps one or two stones, the loop going forward is this:
//!
//! ```text
//! for at in 1..n
//!     skip unless cost[at] has been reached
//!     if at == n       end = min(end, cost[at])
//!     if at + 1 <= n   cost[at + 1] = min(cost[at + 1], cost[at] + points)
//!     if at + 2 <= n   cost[at + 2] = min(cost[at + 2], cost[at] + points)
//! ```
//!
//! The indexes come in *blocks*, each with a flag that a move into it sets. So cells that no play reaches cost next to nothing.

mod first_offers;
mod grid;
mod moves;
pub mod pieces;
mod ranges;
mod sinks;
mod spreading;
mod subsets;
mod techniques;
mod values;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
pub use first_offers::first_offers;
pub use grid::{Dimension, Grid};
use moves::Inliner;
pub use ranges::NearMiss;
use sinks::Spread;
pub use techniques::Techniques;
pub use values::{Format, Sum};
use values::{Value, Values};

use crate::ir::Operator::*;
use crate::ir::{Atom, Expr, Label, Memory, Op, Register, Routine, visit_mut};
use crate::layout::Layout;
use crate::passes::{Pass, Pipeline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Gives each position that can be reached the value of the plays from the start to it.
    Forward,
    /// Then replaces that by the cost from there to the end. The table must hold all positions.
    Backward,
}

/// Where the values lie. They take one *slot* each, and the plays that have ended take the one after the last.
pub struct Shape {
    pub grid: Grid,
    pub format: Format,
    /// A block has two to this power of indexes.
    pub block_bits: u32,
    /// Without flags, the loop looks at every index, and a move has one store less to make.
    pub has_flags: bool,
    /// A power of two that is more than a block longer than any move.
    pub window: u64,
    /// The window, if only so many slots are used again and again.
    pub ring: Option<u64>,
    /// The loop will also run backward.
    pub keeps_all: bool,
    /// The indexes past the grid, where the end of a range may be marked.
    pub margin: u64,
}

/// What a run of the loop leaves in the first words of its memory that the moves do not use. The table follows.
#[derive(Clone, Copy)]
pub enum Output {
    /// The last index that it has come to.
    Index,
    Positions,
    /// Of the loops over parameters.
    Rounds,
}

pub const OUTPUTS: usize = 3;
/// A run ends early, after a whole block, once it has made so many rounds.
const MOST_ROUNDS: i64 = 1 << 22;

impl Shape {
    pub fn blocks(&self) -> u64 {
        (self.grid.indexes() + self.margin).div_ceil(1 << self.block_bits)
    }

    #[inline]
    pub fn slots(&self) -> u64 {
        self.ring.unwrap_or(self.blocks() << self.block_bits)
    }

    /// The flags of the blocks follow the slots in the table.
    #[inline]
    pub fn first_flag(&self) -> u64 {
        (self.slots() + 1) * self.format.parts()
    }

    /// The numbers in the table.
    pub fn len(&self) -> u64 {
        self.first_flag() + (self.slots() >> self.block_bits)
    }

    pub fn words(&self) -> u64 {
        if self.format.is_narrow { self.len().div_ceil(2) } else { self.len() }
    }

    fn slot(&self, ir: &mut Routine, index: Atom) -> Atom {
        self.ring.map_or(index, |slots| ir.binary(And, index, slots as i64 - 1))
    }

    fn flag(&self, ir: &mut Routine, slot: Atom) -> Atom {
        let block = ir.binary(ShiftRight, slot, i64::from(self.block_bits));
        ir.binary(Add, block, self.first_flag() as i64)
    }
}

/// What the parts of the loop share.
#[derive(Clone, Copy)]
struct Frame<'s> {
    shape: &'s Shape,
    direction: Direction,
    values: Values,
    /// The index that is being evaluated.
    index: Register,
    rounds: Register,
    spreads: &'s [Spread<'s>],
}

/// The loop over the blocks from the first argument to the second. It returns 0 if it has failed at some index: the rules
/// fail there, a value does not fit the format, or a move leads to no higher index of the grid.
///
/// `moves` must come from [`lower::ends_and_moves`](crate::lower::ends_and_moves), and be finished but for packing.
pub fn compile<'a>(
    moves: &Routine<'a>,
    techniques: &Techniques,
    layout: &Layout,
    shape: &Shape,
    direction: Direction,
    budget: &Budget,
) -> Result<Routine<'a>, Stopped> {
    let mut ir = moves.clone();
    let body = std::mem::take(&mut ir.ops);
    let outputs = ir.add_array("outputs", OUTPUTS, false);
    let memory = ir.add_array("table", shape.len() as usize, shape.format.is_narrow);
    let [index, positions, rounds, position] = [(); 4].map(|()| ir.register());
    let spreads: Vec<_> =
        techniques.ranges.iter().filter_map(|ranged| Spread::new(&mut ir, shape, ranged)).collect();
    let mut format = shape.format;
    if direction == Direction::Backward && format.aim.is_none() {
        // No move scores, and a cost of 0 takes the place of each count.
        format = Format { aim: Some(Aim::Least), sum: None, ..format };
    }
    let values = Values { format, memory };
    let frame = Frame { shape, direction, values, index, rounds, spreads: &spreads };

    let skipped = ir.label();
    let outer = ir.begin();
    frame.evaluate(&mut ir, body, position, skipped);
    increase(&mut ir, positions, Atom::Constant(1));
    ir.end_block(outer, skipped);

    let mut pipeline = Pipeline::new(budget);
    pipeline.run(Pass::Pack, &mut ir, Some(layout))?;
    let mut one_index = std::mem::take(&mut ir.ops);
    visit_mut(&mut one_index, &mut |op| {
        if let Op::Let(_, expr @ Expr::Load(Memory::Position, _)) = op {
            *expr = Expr::Get(position);
        }
    });

    // From here on, the words of the "position" are the two arguments.
    ir.words = 2;
    let written = [(Output::Index, index), (Output::Positions, positions), (Output::Rounds, rounds)];
    ir.ops.extend(written.map(|(_, register)| Op::Declare(register, Atom::Constant(0))));
    let has_succeeded = ir.declare(1);
    let outer = ir.begin();
    frame.each_index(&mut ir, one_index);
    let all_blocks = ir.end(outer);
    ir.push(Op::Catch(all_blocks, vec![Op::Set(has_succeeded, Atom::Constant(0))]));
    for (output, register) in written {
        let value = ir.get(register);
        ir.push(Op::Store(outputs, Atom::Constant(output as i64), value));
    }
    let has_succeeded = ir.get(has_succeeded);
    ir.push(Op::Return(has_succeeded));
    pipeline.run(Pass::DeadCode, &mut ir, None)?;
    Ok(ir)
}

fn increase(ir: &mut Routine, register: Register, more: Atom) {
    let before = ir.get(register);
    let after = ir.binary(Add, before, more);
    ir.push(Op::Set(register, after));
}

impl Frame<'_> {
    /// Makes the loop come to `index`, and returns its slot.
    fn reach(&self, ir: &mut Routine, index: Atom) -> Atom {
        let slot = self.shape.slot(ir, index);
        if self.shape.has_flags {
            let flag = self.shape.flag(ir, slot);
            ir.push(Op::Store(self.values.memory, flag, Atom::Constant(1)));
        }
        slot
    }

    /// Runs `body` for each index of the blocks whose flag is set.
    fn each_index(&self, ir: &mut Routine, body: Vec<Op>) {
        let Frame { shape, direction, values, .. } = *self;
        let [first, last] = [0, 1].map(|word| ir.load(Memory::Position, word));
        let [block_round, index_round] = [(); 2].map(|()| ir.temp());
        let in_order = |ir: &mut Routine, round, [low, high]: [Atom; 2]| {
            if direction == Direction::Forward {
                return Atom::Temp(round);
            }
            let done = ir.binary(Subtract, Atom::Temp(round), low);
            ir.binary(Subtract, high, done)
        };
        let [unreached, enough] = [(); 2].map(|()| ir.label());
        let all = ir.begin();
        let blocks = ir.begin();
        let one_block = ir.begin();
        let block = in_order(ir, block_round, [first, last]);
        let low = ir.binary(ShiftLeft, block, i64::from(shape.block_bits));
        let high = ir.binary(Add, low, (1 << shape.block_bits) - 1);
        let slot = shape.slot(ir, low);
        let flag = shape.flag(ir, slot);
        if shape.has_flags {
            let is_reached = ir.load(values.memory, flag);
            ir.push(Op::ExitUnless(is_reached, unreached));
        }

        let indexes = ir.begin();
        let index = in_order(ir, index_round, [low, high]);
        ir.push(Op::Set(self.index, index));
        ir.ops.extend(body);
        ir.end_for(indexes, index_round, [low, high], false);
        if shape.ring.is_some() {
            ir.push(Op::Store(values.memory, flag, Atom::Constant(0)));
        }
        let rounds = ir.get(self.rounds);
        let goes_on = ir.binary(Less, rounds, MOST_ROUNDS);
        ir.push(Op::ExitUnless(goes_on, enough));
        ir.end_block(one_block, unreached);
        ir.end_for(blocks, block_round, [first, last], false);
        let end = if direction == Direction::Forward { last } else { first };
        let end = ir.binary(ShiftLeft, end, i64::from(shape.block_bits));
        ir.push(Op::Set(self.index, end));
        ir.end_block(all, enough);
    }

    /// The work on one index, whose word it leaves in `position`. It exits to `skipped` if no play comes there.
    fn evaluate(&self, ir: &mut Routine, moves: Vec<Op>, position: Register, skipped: Label) {
        let Frame { shape, values, .. } = *self;
        let index = ir.get(self.index);
        let slot = shape.slot(ir, index);
        let here = values.load(ir, slot);
        let arrivals: Vec<Atom> = self.spreads.iter().filter_map(|spread| spread.come(ir, self)).collect();
        let is_reached =
            arrivals.iter().fold(values.has_play(here), |any, &arrived| ir.binary(Or, any, arrived));
        ir.push(Op::ExitUnless(is_reached, skipped));
        if shape.ring.is_some() {
            values.store(ir, slot, Value::NO_PLAY);
        }
        let least = ir.declare(0);
        let mut inliner = Inliner::new(*self, ir, index, here, least, position);
        if !arrivals.is_empty() {
            let joined = values.declare(inliner.ir, here);
            for (&spread, arrived) in self.spreads.iter().zip(arrivals) {
                inliner.gather(spread, arrived, joined);
            }
            inliner.here = joined.get(inliner.ir);
            inliner.ir.push(Op::ExitUnless(values.has_play(inliner.here), skipped));
            if shape.keeps_all {
                values.store(inliner.ir, slot, inliner.here);
            }
        }
        if self.direction == Direction::Forward {
            values.check_cost(inliner.ir, inliner.here.cost);
        }
        inliner.list(moves);
        if self.direction == Direction::Backward {
            let ir = &mut *inliner.ir;
            let cost = ir.get(least);
            let checked = ir.select(cost, cost, shape.format.zero());
            values.check_cost(ir, checked);
            values.store(ir, slot, Value { cost, ..Value::NO_PLAY });
            self.spreads.iter().for_each(|&spread| inliner.leave(spread, cost));
        }
    }
}
