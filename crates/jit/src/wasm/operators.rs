//! Operators as instructions. Each leaves its result on the stack.

use bestplay_compiler::ir::{Atom, Operator};

use super::emit::{Emitter, SPARE};
use super::subroutines::Subroutine;

impl Emitter<'_> {
    pub(super) fn binary(&mut self, operator: Operator, left: Atom, right: Atom) {
        use Operator::*;
        match operator {
            CheckedAdd | CheckedSubtract | CheckedMultiply => return self.checked(operator, left, right),
            Divide | Remainder => return self.divide_down(operator, left, right),
            CountOnes => {
                self.atom(left).i64_popcnt();
                return;
            }
            FloatOf => {
                self.atom(left).f64_convert_i64_s().i64_reinterpret_f64();
                return;
            }
            FloatAbs => {
                self.atom(left).i64_const(i64::MAX).i64_and();
                return;
            }
            // These choose between their operands, by the comparison that follows.
            Min | Max | FloatMin | FloatMax => {
                self.atom(left);
                self.atom(right);
            }
            _ => {}
        }
        for operand in [left, right] {
            let mut ins = self.atom(operand);
            if operator.gives_float() {
                ins.f64_reinterpret_i64();
            }
        }
        let mut ins = self.ins();
        match operator {
            Add => ins.i64_add(),
            Subtract => ins.i64_sub(),
            Multiply => ins.i64_mul(),
            DivideUnsigned => ins.i64_div_u(),
            RemainderUnsigned => ins.i64_rem_u(),
            Min => ins.i64_lt_s().select(),
            Max => ins.i64_gt_s().select(),
            And => ins.i64_and(),
            Or => ins.i64_or(),
            Xor => ins.i64_xor(),
            ShiftLeft => ins.i64_shl(),
            ShiftRight => ins.i64_shr_u(),
            ShiftRightSigned => ins.i64_shr_s(),
            Equal => ins.i64_eq().i64_extend_i32_u(),
            Unequal => ins.i64_ne().i64_extend_i32_u(),
            Less => ins.i64_lt_s().i64_extend_i32_u(),
            AtMost => ins.i64_le_s().i64_extend_i32_u(),
            AtMostUnsigned => ins.i64_le_u().i64_extend_i32_u(),
            SquareRoot => ins.call(Subroutine::SquareRoot.index()),
            Gcd => ins.call(Subroutine::Gcd.index()),
            Power => ins.call(Subroutine::Power.index()),
            PowerFits => ins.call(Subroutine::PowerFits.index()),
            Inverse => ins.call(Subroutine::Inverse.index()),
            FloatAdd => ins.f64_add().i64_reinterpret_f64(),
            FloatMultiply => ins.f64_mul().i64_reinterpret_f64(),
            FloatDivide => ins.f64_div().i64_reinterpret_f64(),
            FloatMin => ins.f64_lt().select(),
            FloatMax => ins.f64_gt().select(),
            CheckedAdd | CheckedSubtract | CheckedMultiply | Divide | Remainder | CountOnes | FloatOf
            | FloatAbs => {
                unreachable!("{operator:?} was written already")
            }
        };
    }

    fn checked(&mut self, operator: Operator, left: Atom, right: Atom) {
        self.binary(operator.unchecked(), left, right);
        self.ins().local_set(SPARE);
        if operator == Operator::CheckedMultiply {
            // Two factors of 32 bits always fit.
            self.atom(left).i64_const(1 << 31).i64_add();
            self.atom(right).i64_const(1 << 31).i64_add().i64_or().i64_const(1 << 32).i64_ge_u();
            self.when(|this| {
                this.atom(left);
                this.atom(right).call(Subroutine::ProductFits.index()).i64_eqz();
                this.fault_if();
            });
        } else {
            // A sum is less than its left operand exactly when the right is negative, and a difference when that is positive.
            self.ins().local_get(SPARE);
            self.atom(left).i64_lt_s();
            let mut ins = self.atom(right);
            ins.i64_const(0);
            if operator == Operator::CheckedAdd { ins.i64_lt_s() } else { ins.i64_gt_s() }.i32_ne();
            self.fault_if();
        }
        self.ins().local_get(SPARE);
    }

    /// The instructions round towards zero, which is one too high where something is left of the other sign.
    fn divide_down(&mut self, operator: Operator, left: Atom, right: Atom) {
        self.atom(left);
        self.atom(right).i64_rem_s().local_tee(SPARE);
        // This leaves -1 in that case, and else 0.
        self.atom(right)
            .i64_xor()
            .i64_const(63)
            .i64_shr_s()
            .i64_const(0)
            .local_get(SPARE)
            .i64_const(0)
            .i64_ne()
            .select();
        if operator == Operator::Divide {
            self.atom(left);
            self.atom(right).i64_div_s().i64_add();
        } else {
            self.atom(right).i64_and().local_get(SPARE).i64_add();
        }
    }
}
