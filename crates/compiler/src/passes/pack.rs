//! Turns the cells of the position into shifts and masks on its words.
//!
//! A move may take a cell outside its type, as long as it brings it back or is dropped. Such a *stray* cell's
//! bits say 0, and its home in memory, which is otherwise 0, says how far off that is.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use bestplay_input::Allowed;

use crate::ir::Operator::*;
use crate::ir::{Atom, Expr, Label, Memory, Op, Operator, Register, Routine, Temp, any, op_kind, visit};
use crate::layout::{Layout, Spot};

/// A longer position is changed in place, in the next offer.
const MOST_WORDS_IN_REGISTERS: usize = 2;

struct Packer<'r, 'a> {
    ir: &'r mut Routine<'a>,
    layout: &'r Layout,
    /// What stands for each temp from before this pass.
    renamed: Vec<Atom>,
    words: Words,
    /// The arrays whose cells may stray in this move, and the count of those that do.
    strays: Option<(BTreeSet<usize>, Register)>,
    /// For an array of listed values: the table of their codes, and that of the values.
    listings: BTreeMap<usize, (Memory, Memory)>,
    /// The temps that were looked up in such a table of values, each with the array and the code.
    decoded: BTreeMap<Temp, (usize, Atom)>,
}

/// Where the words of the position are.
#[derive(Clone)]
enum Words {
    In(Memory),
    Registers(Vec<Register>),
}

pub(super) fn run(routine: &mut Routine, layout: &Layout) {
    let ops = std::mem::take(&mut routine.ops);
    routine.words = layout.words();
    let renamed = (0..routine.temps).map(Atom::Temp).collect();
    let words = Words::In(Memory::Position);
    let (listings, decoded) = Default::default();
    let mut packer = Packer { ir: routine, layout, renamed, words, strays: None, listings, decoded };
    for op in ops {
        packer.op(op);
    }
}

impl<'r> Packer<'r, '_> {
    fn op(&mut self, mut op: Op) {
        for atom in op.atoms_mut() {
            if let Atom::Temp(temp) = *atom {
                *atom = self.renamed[temp];
            }
        }
        if let Op::Move(label, body) = op {
            return self.make(label, body);
        }
        for body in op.bodies_mut() {
            let outer = self.ir.begin();
            for inner in std::mem::take(body) {
                self.op(inner);
            }
            *body = self.ir.end(outer);
        }
        self.step(op);
    }

    #[inline(never)]
    fn step(&mut self, op: Op) {
        match op {
            Op::Let(temp, Expr::Load(Memory::State { array, in_range }, offset)) => {
                self.renamed[temp] = self.load(array, in_range, offset);
            }
            Op::Let(temp, Expr::Codes { array, first, count }) => {
                self.renamed[temp] = self.codes(array, first, count)
            }
            Op::Let(temp, Expr::IsListed(array, value)) => {
                self.renamed[temp] = self.encode_any(array, value).1
            }
            Op::Store(Memory::State { array, in_range: true }, offset, value) => {
                let code = self.encode(array, value);
                self.write(array, offset, code);
            }
            Op::Store(Memory::State { array, .. }, offset, value) => self.store_stray(array, offset, value),
            Op::CheckCells => {
                if let Some((_, count)) = self.strays {
                    let count = self.ir.get(count);
                    self.ir.check(Equal, count, 0);
                }
            }
            Op::Offer(ref offer) if !offer.finishes => {
                if let Words::Registers(registers) = &self.words {
                    for (word, &register) in (0..).zip(registers) {
                        let value = self.ir.get(register);
                        self.ir.push(Op::Store(Memory::Next, Atom::Constant(word), value));
                    }
                }
                self.ir.push(op);
            }
            Op::Check(_) | Op::Round | Op::ResetRounds | op_kind!(Assign | Jump | Nest | Offer | Hint) => {
                self.ir.push(op)
            }
        }
    }

    #[inline(never)]
    fn make(&mut self, label: Label, body: Vec<Op>) {
        let mut straying = BTreeSet::new();
        visit(&body, &mut |op| {
            if let Op::Store(Memory::State { array, in_range: false }, ..) = op {
                straying.insert(*array);
            }
        });
        self.strays = (!straying.is_empty()).then(|| (straying, self.ir.declare(0)));

        let outer = self.ir.begin();
        let needs_copy = |op: &Op| matches!(op, Op::Store(Memory::State { .. }, ..) | Op::Offer(_));
        for op in body {
            // A move that is dropped before this point has copied nothing.
            if matches!(self.words, Words::In(Memory::Position))
                && any(std::slice::from_ref(&op), &needs_copy)
            {
                self.copy_position();
            }
            self.op(op);
        }
        self.ir.end_block(outer, label);
        self.words = Words::In(Memory::Position);
        if let Some((arrays, count)) = self.strays.take() {
            self.clear_strays(&arrays, count);
        }
    }

    fn copy_position(&mut self) {
        if self.layout.words() > MOST_WORDS_IN_REGISTERS {
            self.ir.push(Op::CopyPosition);
            self.words = Words::In(Memory::Next);
            return;
        }
        let mut registers = Vec::new();
        for word in 0..self.layout.words() {
            let value = self.ir.load(Memory::Position, word as i64);
            registers.push(self.ir.declare(value));
        }
        self.words = Words::Registers(registers);
    }

    fn clear_strays(&mut self, arrays: &BTreeSet<usize>, count: Register) {
        let end = self.ir.label();
        let outer = self.ir.begin();
        let count = self.ir.get(count);
        self.ir.push(Op::ExitUnless(count, end));
        for &array in arrays {
            let index = self.ir.temp();
            let high = Atom::Constant(self.ir.arrays[array].len as i64 - 1);
            let inner = self.ir.begin();
            self.ir.push(Op::Store(Memory::Array(array), Atom::Temp(index), Atom::Constant(0)));
            self.ir.end_for(inner, index, [Atom::Constant(0), high], false);
        }
        self.ir.end_block(outer, end);
    }

    fn load(&mut self, array: usize, in_range: bool, offset: Atom) -> Atom {
        let code = self.read(array, offset, 1);
        let value = self.decode(array, code);
        if in_range || self.strays.as_ref().is_none_or(|(arrays, _)| !arrays.contains(&array)) {
            return value;
        }
        let excess = self.ir.load(Memory::Array(array), offset);
        self.ir.binary(Add, value, excess)
    }

    fn store_stray(&mut self, array: usize, offset: Atom, value: Atom) {
        let (code, _) = self.encode_any(array, value);
        self.write(array, offset, code);
        let packed = self.decode(array, code);
        let excess = self.ir.binary(Subtract, value, packed);
        let before = self.ir.load(Memory::Array(array), offset);
        self.ir.push(Op::Store(Memory::Array(array), offset, excess));

        let Some((_, register)) = self.strays else { return };
        let was_stray = self.ir.binary(Unequal, before, 0);
        let is_stray = self.ir.binary(Unequal, excess, 0);
        let count = self.ir.get(register);
        let count = self.chain(count, [(Add, is_stray), (Subtract, was_stray)]);
        self.ir.push(Op::Set(register, count));
    }

    /// See [`Expr::Codes`]. The cells may lie in several words.
    fn codes(&mut self, array: usize, first: usize, count: usize) -> Atom {
        let spot = self.spot(array);
        let cells: Vec<usize> = (first..first + count).collect();
        let mut codes = Atom::Constant(0);
        for in_word in cells.chunk_by(|&one, &next| spot.locate(one).0 == spot.locate(next).0) {
            let part = self.read(array, Atom::Constant(in_word[0] as i64), in_word.len() as u32);
            let raised = self.ir.binary(ShiftLeft, part, (in_word[0] - first) as i64 * i64::from(spot.bits));
            codes = self.ir.binary(Or, codes, raised);
        }
        codes
    }

    /// The bits for a value that is within its type.
    fn encode(&mut self, array: usize, value: Atom) -> Atom {
        // A value that is only copied keeps its code.
        if let Some(&(source, code)) = value.temp().and_then(|temp| self.decoded.get(&temp))
            && self.ir.arrays[source].allowed == self.ir.arrays[array].allowed
        {
            return code;
        }
        let above = self.ir.binary(Subtract, value, self.ir.arrays[array].bounds().low);
        match self.listing(array) {
            Some((codes, _)) => self.look_up_code(array, codes, above),
            None => above,
        }
    }

    /// See [`Spot::codes`].
    fn look_up_code(&mut self, array: usize, codes: Memory, mut above: Atom) -> Atom {
        let spot = self.spot(array);
        if spot.is_hashed {
            above = self.ir.binary(RemainderUnsigned, above, spot.codes.len() as i64);
        }
        self.look_up(codes, above)
    }

    /// The bits for any value, which are 0 for one outside its type, and whether it is within.
    fn encode_any(&mut self, array: usize, value: Atom) -> (Atom, Atom) {
        let bounds = self.ir.arrays[array].bounds();
        let above = self.ir.binary(Subtract, value, bounds.low);
        let is_between = self.ir.binary(AtMostUnsigned, above, bounds.high.wrapping_sub(bounds.low));
        let above = self.ir.select(is_between, above, 0);
        let Some((codes, _)) = self.listing(array) else { return (above, is_between) };
        let code = self.look_up_code(array, codes, above);
        if self.spot(array).is_hashed {
            // Other values have the same remainder.
            let code = self.ir.binary(Max, code, 0);
            let listed = self.decode(array, code);
            let is_listed = self.ir.binary(Equal, listed, value);
            return (self.ir.select(is_listed, code, 0), is_listed);
        }
        let has_code = self.ir.binary(AtMost, 0, code);
        let is_listed = self.ir.binary(And, is_between, has_code);
        (self.ir.select(is_listed, code, 0), is_listed)
    }

    fn decode(&mut self, array: usize, code: Atom) -> Atom {
        match self.listing(array) {
            Some((_, values)) => {
                let value = self.look_up(values, code);
                self.decoded.extend(value.temp().map(|temp| (temp, (array, code))));
                value
            }
            None => self.ir.binary(Add, code, self.ir.arrays[array].bounds().low),
        }
    }

    fn look_up(&mut self, table: Memory, offset: Atom) -> Atom {
        if let (Memory::Table(table), Atom::Constant(offset)) = (table, offset)
            && let Some(cell) = self.ir.tables[table].get(offset)
        {
            return cell.into();
        }
        self.ir.load(table, offset)
    }

    fn listing(&mut self, array: usize) -> Option<(Memory, Memory)> {
        let Some(Allowed::Listed(listed)) = self.ir.arrays[array].allowed else { return None };
        let name = self.ir.arrays[array].name;
        let codes = &self.spot(array).codes;
        Some(*self.listings.entry(array).or_insert_with(|| {
            let codes =
                self.ir.add_table(format!("{name}.codes"), Cow::Owned(codes.iter().copied().collect()));
            let values =
                self.ir.add_table(format!("{name}.values"), Cow::Owned(listed.iter().copied().collect()));
            (codes, values)
        }))
    }

    /// The codes of `count` cells that share a word.
    fn read(&mut self, array: usize, offset: Atom, count: u32) -> Atom {
        let mask = u64::MAX.checked_shr(64 - count * self.spot(array).bits).unwrap_or(0);
        let (word, shift) = self.locate(array, offset);
        let value = self.word(word);
        let mut lowered = self.ir.binary(ShiftRight, value, shift);
        if self.spot(array).straddles {
            // What comes down from the second word lies above the mask, unless the cell reaches into it.
            let second = self.word(Atom::Constant(1));
            let rest = self.ir.binary(Subtract, 63, shift);
            let carried = self.chain(second, [(ShiftLeft, 1.into()), (ShiftLeft, rest)]);
            lowered = self.ir.binary(Or, lowered, carried);
        }
        self.ir.binary(And, lowered, mask.cast_signed())
    }

    fn write(&mut self, array: usize, offset: Atom, code: Atom) {
        let (word, shift) = self.locate(array, offset);
        let mask = Atom::Constant(self.spot(array).mask().cast_signed());
        let [raised_mask, raised_code] = [mask, code].map(|bits| self.ir.binary(ShiftLeft, bits, shift));
        self.replace(word, raised_mask, raised_code);
        if self.spot(array).straddles {
            let rest = self.ir.binary(Subtract, 63, shift);
            let [mask, code] =
                [mask, code].map(|bits| self.chain(bits, [(ShiftRight, 1.into()), (ShiftRight, rest)]));
            self.replace(Atom::Constant(1), mask, code);
        }
    }

    fn replace(&mut self, word: Atom, mask: Atom, bits: Atom) {
        let others = self.ir.binary(Subtract, -1, mask);
        let value = self.word(word);
        let value = self.chain(value, [(And, others), (Or, bits)]);
        let Words::Registers(registers) = &self.words else {
            return self.ir.push(Op::Store(Memory::Next, word, value));
        };
        for (index, &register) in (0..).zip(registers) {
            let is_here = self.ir.binary(Equal, word, index);
            if is_here != Atom::Constant(0) {
                let old = self.ir.get(register);
                let new = self.ir.select(is_here, value, old);
                self.ir.push(Op::Set(register, new));
            }
        }
    }

    fn word(&mut self, word: Atom) -> Atom {
        match (&self.words, word) {
            (Words::In(memory), _) => self.ir.load(*memory, word),
            (Words::Registers(registers), Atom::Constant(word)) => {
                // An offset outside its array is found only after a check that fails.
                registers.get(word as usize).map_or(Atom::Constant(0), |&register| self.ir.get(register))
            }
            (Words::Registers(registers), _) => {
                let first = self.ir.get(registers[0]);
                let last = self.ir.get(registers[registers.len() - 1]);
                self.ir.select(word, last, first)
            }
        }
    }

    /// The word that has a cell, and the cell's lowest bit.
    fn locate(&mut self, array: usize, mut cell: Atom) -> (Atom, Atom) {
        let spot = self.spot(array);
        let mut word = Atom::Constant(spot.word as i64);
        if let Some(per_word) = spot.per_word {
            // A division by multiplication, which is exact for cells below 2^26.
            let inverse = (1u64 << 32).div_ceil(per_word as u64).cast_signed();
            let words = self.chain(cell, [(Multiply, inverse.into()), (ShiftRight, 32.into())]);
            let before = self.ir.binary(Multiply, words, per_word as i64);
            cell = self.ir.binary(Subtract, cell, before);
            word = self.ir.binary(Add, words, word);
        }
        let shift =
            self.chain(cell, [(Multiply, i64::from(spot.bits).into()), (Add, i64::from(spot.shift).into())]);
        if spot.straddles {
            // Shifts look only at the lowest six bits of their distance.
            word = self.ir.binary(ShiftRight, shift, 6);
        }
        (word, shift)
    }

    fn chain(&mut self, mut value: Atom, steps: [(Operator, Atom); 2]) -> Atom {
        for (operator, operand) in steps {
            value = self.ir.binary(operator, value, operand);
        }
        value
    }

    fn spot(&self, array: usize) -> &'r Spot {
        &self.layout.spots[self.ir.arrays[array].variable]
    }
}
