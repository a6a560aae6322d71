//! One routine as a function. Like native code, it loops over a list of positions.

use std::mem::offset_of;

use bestplay_compiler::ir::{Atom, Expr, For, Memory, Offer, Op, Routine, any, op_kind};
use bestplay_input::Cells;
use wasm_encoder::BlockType::Empty;
use wasm_encoder::{Function, InstructionSink, MemArg, MemArgTarget, ValType};

use crate::host::Context;
use crate::offers::EXTRA_WORDS;
use crate::target::{Purpose, Target, rounds_known_ahead};

/// Browsers allow a function 50,000 locals.
const MOST_LOCALS: u32 = 49_000;

/// The parameters. Then come the addresses of the position, of the next offer and of the arrays, in 32 bits.
const CONTEXT: u32 = 0;
const FIRST: u32 = 1;
const LAST: u32 = 2;
const POSITION: u32 = 3;
const OUT: u32 = 4;
const CELLS: u32 = 5;
/// The loop rounds so far and before this move, what the routine returns, and a spare. Temps and registers follow.
const ROUNDS: u32 = 6;
const ROUNDS_BEFORE: u32 = 7;
const RESULT: u32 = 8;
pub(super) const SPARE: u32 = 9;

/// The places of the services.
const GROW: u32 = 0;
const POLL: u32 = 1;
const REPORT_ACCESS: u32 = 2;

/// An open block, by how many enclose it.
type Depth = u32;
/// The outermost returns a fault, the next goes round the positions, and the third is the work on one.
const FAILED: Depth = 0;
const GIVEN: Depth = 2;

pub(super) struct Emitter<'a> {
    code: Vec<u8>,
    routine: &'a Routine<'a>,
    target: Target,
    /// The address of each table.
    tables: &'a [u64],
    has_rounds: bool,
    depth: Depth,
    /// Where a fault goes for now.
    fault: Depth,
    labels: Vec<Depth>,
    /// The local of each temp and then of each register, once it has one.
    locals: Vec<Option<u32>>,
    last_local: u32,
}

/// `None` if it has too many values.
pub(super) fn routine(routine: &Routine, target: Target, tables: &[u64]) -> Option<Function> {
    let mut emitter = Emitter {
        code: Vec::new(),
        routine,
        target,
        tables,
        has_rounds: any(&routine.ops, &|op| *op == Op::Round),
        depth: 0,
        fault: FAILED,
        labels: vec![0; routine.labels],
        locals: vec![None; routine.temps + routine.registers],
        last_local: SPARE,
    };
    emitter.all();
    let mut function =
        Function::new([(CELLS - LAST, ValType::I32), (emitter.last_local - CELLS, ValType::I64)]);
    function.raw(emitter.code);
    (emitter.last_local < MOST_LOCALS).then_some(function)
}

fn at(offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
}

impl Emitter<'_> {
    pub(super) fn ins(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn all(&mut self) {
        let (bytes, is_test) = (self.target.bytes as i32, self.target.purpose == Purpose::Test);
        self.ins().local_get(FIRST).i32_wrap_i64().local_set(POSITION);
        self.field(offset_of!(Context, first)).i32_wrap_i64().local_set(OUT);
        self.field(offset_of!(Context, cells)).i32_wrap_i64().local_set(CELLS);
        self.field(offset_of!(Context, rounds)).local_set(ROUNDS);
        self.block(|this, _| {
            this.repeated(|this| {
                this.step(&Op::ResetRounds);
                this.block(|this, _| {
                    this.list(&this.routine.ops);
                    this.step(&Op::Return(Atom::Constant(0)));
                });
                this.ins().local_get(POSITION).i32_const(bytes).i32_add().local_tee(POSITION);
                this.ins().local_get(LAST).i32_wrap_i64().i32_le_u();
                if is_test {
                    this.ins().local_get(RESULT).i64_eqz();
                } else {
                    this.ins().local_get(OUT).i64_extend_i32_u().local_tee(RESULT);
                    this.field(offset_of!(Context, enough)).i64_lt_u();
                }
                this.ins().i32_and().br_if(0);
            });
            for (local, field) in
                [(RESULT, offset_of!(Context, result)), (ROUNDS, offset_of!(Context, rounds))]
            {
                this.ins().local_get(CONTEXT).local_get(local).i64_store(at(field));
            }
            this.ins().local_get(POSITION).i64_extend_i32_u().return_();
        });
        self.ins().i64_const(0).end();
    }

    /// What `write` writes is given the depth by which it can leave.
    fn block(&mut self, write: impl FnOnce(&mut Self, Depth)) {
        self.ins().block(Empty);
        self.within(|this| write(this, this.depth - 1));
    }

    fn repeated(&mut self, write: impl FnOnce(&mut Self)) {
        self.ins().loop_(Empty);
        self.within(write);
    }

    /// Takes a test from the stack.
    pub(super) fn when(&mut self, write: impl FnOnce(&mut Self)) {
        self.ins().if_(Empty);
        self.within(write);
    }

    fn within(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.ins().end();
    }

    fn leave(&mut self, block: Depth) {
        let outward = self.depth - 1 - block;
        self.ins().br(outward);
    }

    /// Takes a test from the stack, and so does the next.
    fn leave_if(&mut self, block: Depth) {
        let outward = self.depth - 1 - block;
        self.ins().br_if(outward);
    }

    pub(super) fn fault_if(&mut self) {
        self.leave_if(self.fault);
    }

    fn local(&mut self, place: usize) -> u32 {
        *self.locals[place].get_or_insert_with(|| {
            self.last_local += 1;
            self.last_local
        })
    }

    /// Puts it on the stack.
    pub(super) fn atom(&mut self, atom: Atom) -> InstructionSink<'_> {
        match atom {
            Atom::Constant(value) => {
                self.ins().i64_const(value);
            }
            Atom::Temp(temp) => {
                let local = self.local(temp);
                self.ins().local_get(local);
            }
        }
        self.ins()
    }

    fn set(&mut self, place: usize) {
        let local = self.local(place);
        self.ins().local_set(local);
    }

    fn field(&mut self, offset: usize) -> InstructionSink<'_> {
        self.ins().local_get(CONTEXT).i64_load(at(offset));
        self.ins()
    }

    fn list(&mut self, ops: &[Op]) {
        for op in ops {
            match op {
                Op::Block(label, body) => self.block(|this, depth| {
                    this.labels[*label] = depth;
                    this.list(body);
                }),
                Op::Loop(body) => self.repeated(|this| {
                    this.list(body);
                    this.ins().br(0);
                }),
                Op::For(each) => self.count(each),
                Op::Catch(body, handler) => self.block(|this, end| {
                    this.block(|this, caught| {
                        let outer = std::mem::replace(&mut this.fault, caught);
                        this.list(body);
                        this.fault = outer;
                        this.leave(end);
                    });
                    this.list(handler);
                }),
                Op::Move(..) | op_kind!(Assign | Check | Jump | Offer | Hint) => self.step(op),
            }
        }
    }

    #[inline(never)]
    fn count(&mut self, each: &For) {
        let index = self.local(each.index);
        self.atom(each.low).local_tee(index);
        self.atom(each.high).i64_le_s();
        self.when(|this| {
            let ahead = rounds_known_ahead(each).inspect(|&rounds| this.count_rounds(rounds));
            this.repeated(|this| {
                this.list(&each.body[usize::from(ahead.is_some())..]);
                this.ins().local_get(index);
                this.atom(each.high)
                    .i64_lt_s()
                    .local_get(index)
                    .i64_const(1)
                    .i64_add()
                    .local_set(index)
                    .br_if(0);
            });
        });
    }

    /// An operation with no others within it.
    #[inline(never)]
    fn step(&mut self, op: &Op) {
        match *op {
            Op::Let(temp, expr) => {
                self.expr(expr);
                self.set(temp);
            }
            Op::Declare(register, value) | Op::Set(register, value) => {
                self.atom(value);
                self.set(self.routine.temps + register);
            }
            Op::Store(memory, offset, value) => {
                let (first, bytes) = self.address(memory, offset);
                let mut ins = self.atom(value);
                if bytes == 4 {
                    ins.i64_store32(first)
                } else {
                    ins.i64_store(first)
                };
            }
            Op::Check(test) => {
                self.atom(test).i64_eqz();
                self.fault_if();
            }
            Op::Exit(label) => self.leave(self.labels[label]),
            Op::ExitUnless(test, label) => {
                self.atom(test).i64_eqz();
                self.leave_if(self.labels[label]);
            }
            Op::Return(value) => {
                self.atom(value).local_set(RESULT);
                self.leave(GIVEN);
            }
            Op::Round => self.count_rounds(1),
            Op::ResetRounds if self.has_rounds => {
                self.ins().local_get(ROUNDS).local_set(ROUNDS_BEFORE);
            }
            Op::Offer(ref offer) => self.offer(offer),
            Op::CopyPosition => {
                for word in 0..self.routine.words as i64 {
                    let (first, _) = self.address(Memory::Next, word.into());
                    self.expr(Expr::Load(Memory::Position, word.into()));
                    self.ins().i64_store(first);
                }
            }
            Op::ResetRounds | Op::Pin(_) | Op::Score(_) => {}
            Op::CheckCells | Op::Move(..) => unreachable!("packing left {op:?} in the routine"),
            Op::Block(..) | Op::Loop(_) | Op::For(_) | Op::Catch(..) => {
                unreachable!("{op:?} has a body, so it is no single step")
            }
        }
    }

    fn expr(&mut self, expr: Expr) {
        match expr {
            Expr::Get(register) => {
                let local = self.local(self.routine.temps + register);
                self.ins().local_get(local);
            }
            Expr::Binary(operator, left, right) => self.binary(operator, left, right),
            Expr::Select(test, then, otherwise) => {
                self.atom(otherwise);
                self.atom(then);
                self.atom(test).i64_eqz().select();
            }
            Expr::Load(Memory::Position, _) if self.target.bytes == 4 => {
                self.ins().local_get(POSITION).i64_load32_u(at(0));
            }
            Expr::Load(memory, offset) => {
                let (first, bytes) = self.address(memory, offset);
                let mut ins = self.ins();
                match bytes {
                    1 => ins.i64_load8_u(first),
                    4 => ins.i64_load32_s(first),
                    _ => ins.i64_load(first),
                };
            }
            Expr::Codes { .. } | Expr::IsListed(..) => unreachable!("packing left {expr:?} in the routine"),
        }
    }

    /// Puts a part of a cell's address on the stack. Returns the rest, and the bytes of the cell.
    fn address(&mut self, memory: Memory, offset: Atom) -> (MemArg, i32) {
        if self.target.checks_memory {
            let len = self.routine.len_of(memory) as i64;
            self.atom(offset).i64_const(len);
            self.check_below();
        }
        let (base, first, bytes) = match memory {
            Memory::Table(table) => {
                let bytes = match *self.routine.tables[table].cells {
                    Cells::Bytes(_) => 1,
                    Cells::Halves(_) => 4,
                    Cells::Words(_) => 8,
                };
                (None, self.tables[table] as usize, bytes)
            }
            Memory::Array(array) => {
                let array = &self.routine.arrays[array];
                (Some(CELLS), 8 * array.home, if array.is_narrow { 4 } else { 8 })
            }
            Memory::Position => (Some(POSITION), 0, 8),
            Memory::Next => (Some(self.next_offer()), 0, 8),
            Memory::State { .. } => unreachable!("{memory:?} was addressed as an array of whole words"),
        };
        self.atom(offset).i32_wrap_i64().i32_const(bytes).i32_mul();
        if let Some(base) = base {
            self.ins().local_get(base).i32_add();
        }
        (at(first), bytes)
    }

    /// Takes two values from the stack, and reports a defect unless the first is below the second.
    fn check_below(&mut self) {
        self.ins().i64_ge_u();
        self.when(|this| {
            this.ins().local_get(CONTEXT).i64_const(0).i64_const(0).call(REPORT_ACCESS).drop();
            this.leave(FAILED);
        });
    }

    /// The local with its address. There is always room for it, since a move works there.
    fn next_offer(&mut self) -> u32 {
        if self.target.checks_memory {
            self.ins().local_get(OUT).i64_extend_i32_u();
            self.field(offset_of!(Context, end));
            self.check_below();
        }
        OUT
    }

    fn count_rounds(&mut self, more: i64) {
        self.ins().local_get(ROUNDS).i64_const(more).i64_add().local_tee(ROUNDS);
        self.field(offset_of!(Context, next_poll)).i64_ge_u();
        self.when(|this| {
            this.ins().local_get(CONTEXT).local_get(ROUNDS).local_get(ROUNDS_BEFORE).call(POLL).i64_eqz();
            this.fault_if();
        });
    }

    fn offer(&mut self, offer: &Offer) {
        let (words, out) = (self.routine.words, self.next_offer());
        for (word, value) in [(words, offer.points), (words + 1, Atom::Constant(offer.finishes.into()))] {
            self.ins().local_get(out);
            self.atom(value).i64_store(at(8 * word));
        }
        self.ins().local_get(out).local_get(out).i32_const(8 * (words + EXTRA_WORDS) as i32).i32_add();
        self.atom(offer.only_if.unwrap_or(Atom::Constant(1))).i64_eqz().select().local_set(out);
        if self.target.purpose == (Purpose::Moves { has_room: true }) {
            return;
        }
        self.ins().local_get(out).i64_extend_i32_u();
        self.field(offset_of!(Context, end)).i64_eq();
        self.when(|this| {
            this.ins().local_get(CONTEXT).i64_const(0).i64_const(0).call(GROW).local_tee(SPARE).i64_eqz();
            this.fault_if();
            this.ins().local_get(SPARE).i32_wrap_i64().local_set(out);
        });
    }
}
