//! Operators, loads and stores as instructions.

use std::mem::offset_of;

use bestplay_compiler::ir::{Atom, Expr, Memory, Operator, Register};
use bestplay_input::Cells;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Type, Value};
use cranelift_frontend::Variable;

use super::{Emitter, TRUSTED, UNCHANGING, kind};
use crate::host;
use crate::host::Context;
use crate::native::services;

/// Longer positions are copied by a call.
const COPIED_INLINE: usize = 16;

impl Emitter<'_, '_> {
    pub(super) fn constant(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub(super) fn atom(&mut self, atom: Atom) -> Value {
        self.atom_as(I64, atom)
    }

    pub(super) fn register(&mut self, register: Register) -> Variable {
        *self.registers[register]
            .get_or_insert_with(|| self.builder.declare_var(kind(self.floats.registers[register])))
    }

    /// It is of the `wanted` type where that costs nothing.
    pub(super) fn expr(&mut self, expr: Expr, wanted: Type) -> Value {
        match expr {
            Expr::Get(register) => {
                let variable = self.register(register);
                self.builder.use_var(variable)
            }
            Expr::Binary(Operator::Subtract, Atom::Constant(-1), right) => {
                let right = self.atom(right);
                self.builder.ins().bnot(right)
            }
            Expr::Binary(operator, left, right) if operator.gives_float() => {
                self.float_binary(operator, left, right)
            }
            Expr::Binary(operator, left, right) => {
                let left = self.atom(left);
                let right = self.atom(right);
                self.binary(operator, left, right)
            }
            Expr::Select(test, then, otherwise) => {
                let test = self.atom(test);
                let [then, otherwise] = [then, otherwise].map(|atom| self.atom_as(wanted, atom));
                self.builder.ins().select(test, then, otherwise)
            }
            Expr::Load(memory, offset) => self.load(memory, offset, wanted),
            Expr::Codes { .. } | Expr::IsListed(..) => unreachable!("packing left {expr:?} in the routine"),
        }
    }

    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let ins = self.builder.ins();
        let comparison = match operator {
            Operator::Add => return ins.iadd(left, right),
            Operator::Subtract => return ins.isub(left, right),
            Operator::Multiply => return ins.imul(left, right),
            Operator::CheckedAdd | Operator::CheckedSubtract | Operator::CheckedMultiply => {
                let (value, overflows) = match operator {
                    Operator::CheckedAdd => ins.sadd_overflow(left, right),
                    Operator::CheckedSubtract => ins.ssub_overflow(left, right),
                    _ => ins.smul_overflow(left, right),
                };
                self.go_on_if(overflows, false, self.fault);
                return value;
            }
            Operator::Divide | Operator::Remainder => return self.divide_down(operator, left, right),
            Operator::DivideUnsigned => return ins.udiv(left, right),
            Operator::RemainderUnsigned => return ins.urem(left, right),
            Operator::Min => return ins.smin(left, right),
            Operator::Max => return ins.smax(left, right),
            Operator::And => return ins.band(left, right),
            Operator::Or => return ins.bor(left, right),
            Operator::ShiftLeft => return ins.ishl(left, right),
            Operator::ShiftRight => return ins.ushr(left, right),
            Operator::Xor => return ins.bxor(left, right),
            Operator::ShiftRightSigned => return ins.sshr(left, right),
            Operator::CountOnes => return ins.popcnt(left),
            Operator::SquareRoot => return self.ask(services::square_root, [left, right]),
            Operator::Gcd => return self.ask(services::gcd, [left, right]),
            Operator::Power => return self.ask(services::power, [left, right]),
            Operator::PowerFits => return self.ask(services::power_fits, [left, right]),
            Operator::Inverse => return self.ask(services::inverse, [left, right]),
            Operator::FloatAdd
            | Operator::FloatMultiply
            | Operator::FloatDivide
            | Operator::FloatMin
            | Operator::FloatMax
            | Operator::FloatAbs
            | Operator::FloatOf => unreachable!("{operator:?} was taken for an operator on whole numbers"),
            Operator::Equal => IntCC::Equal,
            Operator::Unequal => IntCC::NotEqual,
            Operator::Less => IntCC::SignedLessThan,
            Operator::AtMost => IntCC::SignedLessThanOrEqual,
            Operator::AtMostUnsigned => IntCC::UnsignedLessThanOrEqual,
        };
        let holds = ins.icmp(comparison, left, right);
        self.builder.ins().uextend(I64, holds)
    }

    /// The processor rounds towards zero, which is one too high where something is left of the other sign.
    fn divide_down(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let rest = self.builder.ins().srem(left, right);
        let signs = self.builder.ins().bxor(rest, right);
        let differ = self.builder.ins().sshr_imm_u(signs, 63);
        let correction = self.builder.ins().select(rest, differ, rest);
        let (rounded, change) = match operator {
            Operator::Divide => (self.builder.ins().sdiv(left, right), correction),
            _ => (rest, self.builder.ins().band(correction, right)),
        };
        self.builder.ins().iadd(rounded, change)
    }

    fn load(&mut self, memory: Memory, offset: Atom, wanted: Type) -> Value {
        let offset = self.offset(memory, offset);
        let routine = self.routine;
        match (memory, &self.held[..]) {
            (Memory::Position, &[only]) => only,
            (Memory::Position, &[first, second]) => self.builder.ins().select(offset, second, first),
            (Memory::Table(table), _) => match &*routine.tables[table].cells {
                Cells::Bytes(cells) => {
                    let address = self.in_table(cells, offset);
                    self.builder.ins().uload8(I64, TRUSTED, address, 0)
                }
                Cells::Halves(cells) => {
                    let address = self.in_table(cells, offset);
                    self.builder.ins().sload32(TRUSTED, address, 0)
                }
                Cells::Words(cells) => {
                    let address = self.in_table(cells, offset);
                    self.builder.ins().load(I64, TRUSTED, address, 0)
                }
            },
            _ if self.is_narrow(memory) => {
                let address = self.of_cell(memory, offset);
                self.builder.ins().sload32(TRUSTED, address, 0)
            }
            _ => {
                let address = self.of_cell(memory, offset);
                self.builder.ins().load(wanted, TRUSTED, address, 0)
            }
        }
    }

    pub(super) fn store(&mut self, memory: Memory, offset: Atom, value: Atom) {
        let offset = self.offset(memory, offset);
        let address = self.of_cell(memory, offset);
        if self.is_narrow(memory) {
            let value = self.atom(value);
            self.builder.ins().istore32(TRUSTED, value, address, 0);
        } else {
            let value = self.atom_as(kind(value.temp().is_some_and(|temp| self.floats.temps[temp])), value);
            self.builder.ins().store(TRUSTED, value, address, 0);
        }
    }

    fn is_narrow(&self, memory: Memory) -> bool {
        matches!(memory, Memory::Array(array) if self.routine.arrays[array].is_narrow)
    }

    pub(super) fn copy_position(&mut self) {
        let words = self.routine.words;
        let out = self.next_offer();
        let position = self.builder.use_var(self.locals.address);
        if words > COPIED_INLINE {
            let bytes = self.constant(8 * words as i64);
            return self.builder.call_memcpy(self.isa.frontend_config(), out, position, bytes);
        }
        for at in (0..8 * words as i32).step_by(8) {
            let word = self.builder.ins().load(I64, TRUSTED, position, at);
            self.builder.ins().store(TRUSTED, word, out, at);
        }
    }

    fn offset(&mut self, memory: Memory, offset: Atom) -> Value {
        let offset = self.atom(offset);
        if self.target.checks_memory {
            let len = self.constant(self.routine.len_of(memory) as i64);
            self.check_below(offset, len);
        }
        offset
    }

    /// Reports a defect unless `value` is below `end`.
    pub(super) fn check_below(&mut self, value: Value, end: Value) {
        let is_outside = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, value, end);
        let resumed = std::mem::replace(&mut self.fault, self.locals.failed);
        self.rarely(is_outside, |this| {
            this.call(host::report_access, [value, end]);
        });
        self.fault = resumed;
    }

    fn in_table<T>(&mut self, cells: &[T], offset: Value) -> Value {
        let bytes = self.builder.ins().imul_imm_u(offset, size_of::<T>() as i64);
        self.builder.ins().iadd_imm_u(bytes, cells.as_ptr().expose_provenance() as i64)
    }

    fn of_cell(&mut self, memory: Memory, offset: Value) -> Value {
        let first = match memory {
            Memory::Position => self.builder.use_var(self.locals.address),
            Memory::Next => self.next_offer(),
            Memory::Array(array) => {
                let field = offset_of!(Context, cells) as i32;
                let cells = self.builder.ins().load(I64, UNCHANGING, self.locals.context, field);
                self.builder.ins().iadd_imm_u(cells, 8 * self.routine.arrays[array].home as i64)
            }
            Memory::Table(_) | Memory::State { .. } => {
                unreachable!("{memory:?} was addressed as an array of whole words")
            }
        };
        let shift = if self.is_narrow(memory) { 2 } else { 3 };
        let bytes = self.builder.ins().ishl_imm_u(offset, shift);
        self.builder.ins().iadd(first, bytes)
    }
}
