//! Doubles. To the IR they are words like any other, but the processor has registers of their own for them.

use bestplay_compiler::ir::{Atom, Expr, Op, Operator, Routine, visit};
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};

use super::Emitter;

/// Which temps and registers are best kept as doubles. A wrong guess only costs a move between registers.
pub(super) struct Floats {
    pub(super) temps: Vec<bool>,
    pub(super) registers: Vec<bool>,
}

impl Floats {
    pub(super) fn of(routine: &Routine) -> Floats {
        let mut temps = vec![false; routine.temps];
        let mut registers = vec![false; routine.registers];
        visit(&routine.ops, &mut |op| match *op {
            Op::Let(temp, Expr::Binary(operator, left, right)) if operator.gives_float() => {
                temps[temp] = true;
                if operator != Operator::FloatOf {
                    [left, right]
                        .into_iter()
                        .filter_map(Atom::temp)
                        .for_each(|operand| temps[operand] = true);
                }
            }
            Op::Let(temp, Expr::Select(_, then, otherwise)) => {
                temps[temp] = [then, otherwise].into_iter().filter_map(Atom::temp).any(|arm| temps[arm]);
            }
            Op::Declare(register, Atom::Temp(temp)) | Op::Set(register, Atom::Temp(temp)) => {
                registers[register] |= temps[temp];
            }
            _ => {}
        });
        Floats { temps, registers }
    }
}

impl Emitter<'_, '_> {
    /// The bits of `atom`, as a whole number or as a double.
    pub(super) fn atom_as(&mut self, kind: Type, atom: Atom) -> Value {
        let value = match atom {
            Atom::Constant(bits) if kind == F64 => {
                return self.builder.ins().f64const(f64::from_bits(bits.cast_unsigned()));
            }
            Atom::Constant(value) => return self.constant(value),
            Atom::Temp(temp) => self.temps[temp].expect("a temp is set before it is read"),
        };
        if self.builder.func.dfg.value_type(value) == kind {
            return value;
        }
        self.builder.ins().bitcast(kind, MemFlagsData::new(), value)
    }

    pub(super) fn float_binary(&mut self, operator: Operator, left: Atom, right: Atom) -> Value {
        if operator == Operator::FloatOf {
            let whole = self.atom(left);
            return self.builder.ins().fcvt_from_sint(F64, whole);
        }
        let [left, right] = [left, right].map(|atom| self.atom_as(F64, atom));
        let ins = self.builder.ins();
        let (less, greater) = match operator {
            Operator::FloatAdd => return ins.fadd(left, right),
            Operator::FloatMultiply => return ins.fmul(left, right),
            Operator::FloatDivide => return ins.fdiv(left, right),
            Operator::FloatMin => (left, right),
            Operator::FloatMax => (right, left),
            _ => return ins.fabs(left),
        };
        let takes_left = ins.fcmp(FloatCC::LessThan, less, greater);
        self.builder.ins().select(takes_left, left, right)
    }
}
