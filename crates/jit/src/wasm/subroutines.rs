//! The operators that WebAssembly has no instruction for, as functions of two words. [`Operator::apply`] defines them.
//!
//! [`Operator::apply`]: bestplay_compiler::ir::Operator::apply

use wasm_encoder::BlockType::Empty;
use wasm_encoder::{Function, InstructionSink, ValType};

use super::SERVICES;

#[derive(Clone, Copy)]
pub(super) enum Subroutine {
    ProductFits,
    SquareRoot,
    Gcd,
    Power,
    PowerFits,
    Inverse,
}

pub(super) const ALL: [Subroutine; 6] = [
    Subroutine::ProductFits,
    Subroutine::SquareRoot,
    Subroutine::Gcd,
    Subroutine::Power,
    Subroutine::PowerFits,
    Subroutine::Inverse,
];

/// The operands. The other locals are named where they are used.
const LEFT: u32 = 0;
const RIGHT: u32 = 1;

impl Subroutine {
    pub(super) fn index(self) -> u32 {
        SERVICES.len() as u32 + self as u32
    }

    pub(super) fn function(self) -> Function {
        let mut function = Function::new([(4, ValType::I64)]);
        let ins = &mut function.instructions();
        match self {
            Subroutine::ProductFits => product_fits(ins),
            Subroutine::SquareRoot => square_root(ins),
            Subroutine::Gcd => gcd(ins),
            Subroutine::Power => power(ins, false),
            Subroutine::PowerFits => power(ins, true),
            Subroutine::Inverse => inverse(ins),
        }
        ins.end();
        function
    }
}

/// Takes a test from the stack.
fn return_if(ins: &mut InstructionSink, value: i64) {
    ins.if_(Empty).i64_const(value).return_().end();
}

/// Runs `body` while a local is not 0.
fn while_not_zero(ins: &mut InstructionSink, local: u32, body: impl FnOnce(&mut InstructionSink)) {
    ins.block(Empty).loop_(Empty).local_get(local).i64_eqz().br_if(1);
    body(ins);
    ins.br(0).end().end();
}

/// It does if dividing it by one factor gives the other back.
fn product_fits(ins: &mut InstructionSink) {
    return_if(ins.local_get(LEFT).i64_eqz(), 1);
    ins.local_get(LEFT).i64_const(-1).i64_eq().if_(Empty);
    ins.local_get(RIGHT).i64_const(i64::MIN).i64_ne().i64_extend_i32_u().return_().end();
    ins.local_get(LEFT)
        .local_get(RIGHT)
        .i64_mul()
        .local_get(LEFT)
        .i64_div_s()
        .local_get(RIGHT)
        .i64_eq()
        .i64_extend_i32_u();
}

/// A double comes within 1 of it, and is never too low.
fn square_root(ins: &mut InstructionSink) {
    const ROOT: u32 = 2;
    ins.local_get(LEFT)
        .f64_convert_i64_u()
        .f64_sqrt()
        .f64_const(f64::from(u32::MAX).into())
        .f64_min()
        .i64_trunc_f64_u();
    ins.local_tee(ROOT)
        .local_get(ROOT)
        .local_get(ROOT)
        .i64_mul()
        .local_get(LEFT)
        .i64_gt_u()
        .i64_extend_i32_u()
        .i64_sub();
}

fn gcd(ins: &mut InstructionSink) {
    for operand in [LEFT, RIGHT] {
        ins.i64_const(0).local_get(operand).i64_sub().local_get(operand);
        ins.local_get(operand).i64_const(0).i64_lt_s().select().local_set(operand);
    }
    while_not_zero(ins, RIGHT, |ins| {
        ins.local_get(RIGHT).local_get(LEFT).local_get(RIGHT).i64_rem_u().local_set(RIGHT).local_set(LEFT);
    });
    return_if(ins.local_get(LEFT).i64_const(0).i64_lt_s(), -1);
    ins.local_get(LEFT);
}

/// With `tests_fit` it gives whether the power fits, and not the power.
fn power(ins: &mut InstructionSink, tests_fit: bool) {
    const PRODUCT: u32 = 2;
    let misfit = if tests_fit { 0 } else { -1 };
    return_if(ins.local_get(RIGHT).i64_const(0).i64_lt_s(), misfit);
    ins.local_get(RIGHT).i64_const(1).i64_and().i64_const(64).i64_add().local_get(RIGHT);
    ins.local_get(RIGHT).i64_const(64).i64_gt_s().select().local_set(RIGHT);
    ins.i64_const(1).local_set(PRODUCT);
    while_not_zero(ins, RIGHT, |ins| {
        return_if(
            ins.local_get(PRODUCT).local_get(LEFT).call(Subroutine::ProductFits.index()).i64_eqz(),
            misfit,
        );
        ins.local_get(PRODUCT).local_get(LEFT).i64_mul().local_set(PRODUCT);
        ins.local_get(RIGHT).i64_const(1).i64_sub().local_set(RIGHT);
    });
    if tests_fit {
        ins.i64_const(1)
    } else {
        ins.local_get(PRODUCT)
    };
}

/// The extended algorithm of Euclid.
fn inverse(ins: &mut InstructionSink) {
    const LESS: u32 = LEFT;
    const GREATER: u32 = 2;
    const OF_LESS: u32 = 3;
    const OF_GREATER: u32 = 4;
    const TIMES: u32 = 5;
    return_if(
        ins.local_get(LEFT).i64_const(0).i64_lt_s().local_get(LEFT).local_get(RIGHT).i64_ge_s().i32_or(),
        0,
    );
    ins.local_get(RIGHT).local_set(GREATER).i64_const(1).local_set(OF_LESS);
    while_not_zero(ins, LESS, |ins| {
        ins.local_get(GREATER).local_get(LESS).i64_div_s().local_set(TIMES);
        for (greater, less) in [(GREATER, LESS), (OF_GREATER, OF_LESS)] {
            ins.local_get(less).local_get(greater).local_get(TIMES).local_get(less).i64_mul().i64_sub();
            ins.local_set(less).local_set(greater);
        }
    });
    return_if(ins.local_get(GREATER).i64_const(1).i64_ne(), 0);
    ins.local_get(OF_GREATER)
        .local_get(OF_GREATER)
        .i64_const(63)
        .i64_shr_s()
        .local_get(RIGHT)
        .i64_and()
        .i64_add();
}
