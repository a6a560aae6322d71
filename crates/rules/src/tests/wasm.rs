//! The tests of native code again, with WebAssembly in its place.

use bestplay_compiler::ir::{Atom, Expr, Memory, Op, Operator, Routine};
use bestplay_jit::wasm::emulated;
use bestplay_jit::{Ending, Routines};

use super::budget;

macro_rules! again {
    ($($($module:ident)::+ => $test:ident,)*) => {$(
        #[test]
        fn $test() {
            assert!(emulated::run(super::$($module)::+::$test) > 0, "no module was made");
        }
    )*};
}

again! {
    agreement => native_code_agrees_with_the_interpreter_and_the_plain_engine,
    warm_up => random_starts_and_tables_are_the_same_compiled,
    warm_up => records_are_held_to_the_same_assumptions_in_batches,
    regressions => a_loop_whose_first_round_always_leaves_it,
    regressions => a_range_test_on_a_value_that_always_faults,
    ragged => a_ragged_array_gives_the_same_as_a_padded_one,
    sweeps => a_sweep_gives_the_digits_and_the_remainder_of_the_fraction,
    chance => bounds_digits_and_best_moves_are_those_of_the_fractions,
    players => every_method_finds_the_values_of_the_fixed_point,
    parts => every_method_gives_the_scores_and_plays_of_a_plain_recursion,
    guards => native_code_tries_the_written_order_as_the_interpreter_does,
    tables::evaluator => small_numbers_and_sets_give_what_the_plain_search_does,
    tables::evaluator => rows_give_what_the_plain_search_does,
    tables::techniques => ranges_give_what_the_plain_search_does,
    tables::techniques => lines_in_any_order_give_what_the_plain_search_does,
}

/// An array of the operators that are named. It does not compile if one is missing.
macro_rules! all_operators {
    ($($name:ident)*) => {{
        let _ = |operator| match operator {
            $(Operator::$name)|* => (),
        };
        [$(Operator::$name),*]
    }};
}

#[test]
fn each_operator_is_as_the_ir_defines_it() {
    let operators = all_operators! {
        Add Subtract Multiply CheckedAdd CheckedSubtract CheckedMultiply Divide Remainder DivideUnsigned
        RemainderUnsigned Min Max And Or Xor ShiftLeft ShiftRight ShiftRightSigned CountOnes SquareRoot
        Gcd Power PowerFits Equal Unequal Less AtMost AtMostUnsigned Inverse FloatAdd FloatMultiply
        FloatDivide FloatMin FloatMax FloatAbs FloatOf
    };
    let mut random = fastrand::Rng::with_seed(1);
    let mut values = vec![0, 3, 7, 63, 65, 1 << 31, 1 << 32, 3_037_000_499, 1_000_000_007, i64::MAX];
    values.extend((0..6).map(|_| random.i64(0..3_037_000_499).pow(2)));
    let values: Vec<i64> =
        values.into_iter().flat_map(|value| [value, value - 1, -value, -value - 1]).collect();
    let modules = emulated::run(|| {
        for operator in operators {
            let mut routine = Routine { words: 2, ..Routine::default() };
            let [left, right] = [0, 1].map(|word| routine.load(Memory::Position, word));
            let result: Atom = routine.value(Expr::Binary(operator, left, right));
            routine.push(Op::Return(result));
            let budget = budget(None);
            let code = bestplay_jit::compile(
                Routines { moves: None, goal: None, value: Some(routine) },
                16,
                true,
                &budget,
            )
            .unwrap();
            for (left, right) in
                values.iter().flat_map(|&left| values.iter().map(move |&right| (left, right)))
            {
                let expected = operator.apply(left, right);
                let is_nan = operator.gives_float()
                    && expected.is_some_and(|bits| f64::from_bits(bits as u64).is_nan());
                if expected.is_none() && operator.divides() || is_nan {
                    continue;
                }
                let ending = code.run([left as u64, right as u64], &mut Vec::new(), 0, &budget).unwrap();
                let found = if let Ending::Value(value) = ending { Some(value) } else { None };
                assert_eq!(found, expected, "{operator:?} of {left} and {right}");
            }
        }
    });
    assert_eq!(modules, operators.len());
}
