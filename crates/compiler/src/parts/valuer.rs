//! Works out the value of a position from a table of the values of its parts. For slimes that are combined, it is this:
//!
//! ```text
//! for m in l..r - 1
//!     left, right = table[l, m], table[m + 1, r]
//!     fail unless both are known
//!     best = min(best, points + left + right), if both have a play
//! ```

use bestplay_base::aim::Aim;

use super::sink::Sink;
use super::valuation::{Scores, Valuation};
use crate::ir::Operator::*;
use crate::ir::{Atom, Label, Memory, Op, Operator, Register, Routine};

/// The lowest bits of a cell's first word. A table of zeros knows nothing.
const FLAG_BITS: i64 = 2;
const IS_KNOWN: i64 = 1;
const HAS_PLAY: i64 = 2;
/// Alone, the second flag marks a position whose parts are being solved.
const IS_OPEN: i64 = HAS_PLAY;

/// A count that the table holds in a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordCount {
    /// The routine fails if it does not fit.
    Exact,
    /// At most [`WordCount::MOST_MODULUS`].
    Modulo(i64),
}

impl WordCount {
    /// A product of two remainders fits a word, and so does the sum over all moves.
    pub const MOST_MODULUS: u64 = 1 << 31;
}

/// What a cell says of its position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Nothing,
    Open,
    NoPlay,
    /// With the count, if there is one.
    Value(Scores, i64),
}

/// A cell has a word for each score that is compared, and then one for the count. It has at least one.
#[derive(Clone)]
pub struct CellFormat {
    pub valuation: Valuation,
    pub count: Option<WordCount>,
}

impl CellFormat {
    #[inline]
    fn numbers(&self) -> usize {
        self.valuation.places.len() + usize::from(self.count.is_some())
    }

    #[inline]
    pub fn words(&self) -> usize {
        self.numbers().max(1)
    }

    /// Whether the cell says [`Known::NoPlay`] or has a value.
    #[inline]
    pub fn is_solved(cell: &[i64]) -> bool {
        cell[0] & IS_KNOWN != 0
    }

    #[inline]
    pub fn read(&self, cell: &[i64]) -> Known {
        match cell[0] & (IS_KNOWN | HAS_PLAY) {
            0 => Known::Nothing,
            IS_OPEN => Known::Open,
            IS_KNOWN => Known::NoPlay,
            _ => self.value_of(|word| if word == 0 { cell[0] >> FLAG_BITS } else { cell[word] }),
        }
    }

    #[inline]
    fn value_of(&self, number: impl Fn(usize) -> i64) -> Known {
        let mut scores = Scores::default();
        for (word, place) in self.valuation.places.clone().enumerate() {
            scores[place] = number(word);
        }
        Known::Value(scores, if self.count.is_some() { number(self.words() - 1) } else { 0 })
    }

    /// Says whether it fits.
    #[inline]
    pub fn write(&self, known: Known, cell: &mut [i64]) -> bool {
        let Known::Value(scores, count) = known else {
            cell[0] = if known == Known::Open { IS_OPEN } else { IS_KNOWN };
            return true;
        };
        cell[self.words() - 1] = match self.count {
            Some(WordCount::Modulo(modulus)) => count % modulus,
            _ => count,
        };
        for (word, place) in self.valuation.places.clone().enumerate() {
            cell[word] = scores[place];
        }
        let first = cell[0];
        cell[0] = first << FLAG_BITS | IS_KNOWN | HAS_PLAY;
        cell[0] >> FLAG_BITS == first
    }
}

pub struct Valuer {
    format: CellFormat,
    /// The values that parameters have taken, whether some move has a play, and then the numbers of the best.
    outputs: Memory,
    outputs_home: usize,
    table: Memory,
    /// Where the table begins in the routine's memory.
    pub table_home: usize,
    has_play: Register,
    /// The best scores so far, and then their count.
    best: Vec<Register>,
}

impl Valuer {
    pub fn new(ir: &mut Routine, format: CellFormat, indexes: usize) -> Valuer {
        let outputs_home = ir.cells();
        let outputs = ir.add_array("outputs", 2 + format.words(), false);
        let table_home = ir.cells();
        let table = ir.add_array("table", indexes * format.words(), false);
        let Valuation { places, aims, .. } = &format.valuation;
        let worst = places.clone().map(|place| if aims[place] == Aim::Least { i64::MAX } else { i64::MIN });
        let best = worst.chain(format.count.map(|_| 0)).map(|first| ir.declare(first)).collect();
        Valuer { outputs, outputs_home, table, table_home, has_play: ir.declare(0), best, format }
    }

    /// After a run that is done: what it has found, and how many values its parameters have taken.
    #[inline]
    pub fn found(&self, memory: &[i64]) -> (Known, u64) {
        let outputs = &memory[self.outputs_home..];
        let known =
            if outputs[1] == 0 { Known::NoPlay } else { self.format.value_of(|word| outputs[2 + word]) };
        (known, outputs[0].cast_unsigned())
    }

    /// How the points of a move and the scores of its parts are put together.
    fn joining(&self) -> Operator {
        match self.format.valuation {
            Valuation { worst_from: None, .. } => CheckedAdd,
            Valuation { ref aims, .. } if aims[0] == Aim::Least => Max,
            _ => Min,
        }
    }

    fn multiply(&self, ir: &mut Routine, ways: Atom, more: Atom) -> Atom {
        let Some(WordCount::Modulo(modulus)) = self.format.count else {
            return ir.binary(CheckedMultiply, ways, more);
        };
        // These two change nothing. They show range analysis that the first part's count needs no remainder.
        let more = ir.binary(And, more, WordCount::MOST_MODULUS as i64 - 1);
        let more = ir.binary(Min, more, modulus - 1);
        let product = ir.binary(Multiply, ways, more);
        ir.binary(RemainderUnsigned, product, modulus)
    }

    /// Exits to `next` if `totals` are worse than the best so far. Otherwise returns whether they are better.
    fn compare(&self, ir: &mut Routine, totals: &[Atom], next: Label) -> Atom {
        let Valuation { places, aims, .. } = &self.format.valuation;
        let mut is_better = Atom::Constant(0);
        let mut is_tied = Atom::Constant(1);
        for ((place, &total), &best) in places.clone().zip(totals).zip(&self.best) {
            let best = ir.get(best);
            let (less, greater) = if aims[place] == Aim::Least { (total, best) } else { (best, total) };
            let wins = ir.binary(Less, less, greater);
            let decides = ir.binary(And, is_tied, wins);
            is_better = ir.binary(Or, is_better, decides);
            let is_equal = ir.binary(Equal, total, best);
            is_tied = ir.binary(And, is_tied, is_equal);
        }
        let is_no_worse = ir.binary(Or, is_better, is_tied);
        ir.push(Op::ExitUnless(is_no_worse, next));
        is_better
    }
}

impl Sink for Valuer {
    /// The flags that all its parts have, their scores, and then the product of their counts.
    fn begin_move(&self, ir: &mut Routine) -> Vec<Register> {
        let valuation = &self.format.valuation;
        let scores = valuation.places.clone().map(|place| valuation.of_end()[place]);
        let firsts = [-1].into_iter().chain(scores).chain(self.format.count.map(|_| 1));
        firsts.map(|first| ir.declare(first)).collect()
    }

    fn part(&self, ir: &mut Routine, kept: &[Register], key: &[Atom]) {
        let cell = ir.binary(Multiply, key[0], self.format.words() as i64);
        let first = ir.load(self.table, cell);
        let flags = ir.get(kept[0]);
        let flags = ir.binary(And, flags, first);
        ir.push(Op::Set(kept[0], flags));
        for (word, &register) in kept[1..].iter().enumerate() {
            let offset = ir.binary(Add, cell, word as i64);
            let number = if word == 0 {
                ir.binary(ShiftRightSigned, first, FLAG_BITS)
            } else {
                ir.load(self.table, offset)
            };
            let mut so_far = ir.get(register);
            if word < self.format.valuation.places.len() {
                so_far = ir.binary(self.joining(), so_far, number);
            } else {
                so_far = self.multiply(ir, so_far, number);
            }
            ir.push(Op::Set(register, so_far));
        }
    }

    fn end_move(&self, ir: &mut Routine, kept: &[Register], points: &[Atom], next: Label) {
        let Valuation { places, aims, limit, .. } = &self.format.valuation;
        if let Some(limit) = limit.map(Atom::Constant) {
            let (less, greater) = if aims[0] == Aim::Least { (points[0], limit) } else { (limit, points[0]) };
            let is_within = ir.binary(AtMost, less, greater);
            ir.push(Op::ExitUnless(is_within, next));
        }
        let flags = ir.get(kept[0]);
        ir.check(And, flags, IS_KNOWN);
        let has_play = ir.binary(And, flags, HAS_PLAY);
        ir.ops.extend([Op::ExitUnless(has_play, next), Op::Set(self.has_play, Atom::Constant(1))]);

        let mut totals = Vec::new();
        for (place, &register) in places.clone().zip(&kept[1..]) {
            let of_parts = ir.get(register);
            totals.push(ir.binary(self.joining(), of_parts, points[place]));
        }
        if let (&[total], &[best]) = (&totals[..], &self.best[..]) {
            let so_far = ir.get(best);
            let better = ir.binary(if aims[places.start] == Aim::Least { Min } else { Max }, so_far, total);
            return ir.push(Op::Set(best, better));
        }
        let is_better = self.compare(ir, &totals, next);
        ir.ops.extend(self.best.iter().zip(totals).map(|(&best, total)| Op::Set(best, total)));
        if let Some(count) = self.format.count {
            let register = self.best[places.len()];
            let [so_far, ways] = [register, kept[1 + places.len()]].map(|register| ir.get(register));
            let so_far = ir.select(is_better, 0, so_far);
            let sum = ir.binary(if count == WordCount::Exact { CheckedAdd } else { Add }, so_far, ways);
            ir.push(Op::Set(register, sum));
        }
    }

    fn end(&self, ir: &mut Routine, tried: Atom) {
        ir.push(Op::Store(self.outputs, Atom::Constant(0), tried));
        for (word, &register) in (1..).zip([&self.has_play].into_iter().chain(&self.best)) {
            let value = ir.get(register);
            ir.push(Op::Store(self.outputs, Atom::Constant(word), value));
        }
    }
}
