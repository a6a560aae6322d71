//! Guards, wherever they stand. A `require` that is run early fails only where it would have in its written place.

mod lookups;
mod narrowing;
mod respelling;

use bestplay_compiler::ir::{Op, any};
use fastrand::Rng;

use super::shortcuts::{list, pick};
use super::survey::Survey;
use super::{agreement, case, for_seeds, passes};

/// Rules whose tests may fail with an error. `first` stands before them in the body.
fn rules(random: &mut Rng, first: &str) -> String {
    let len = random.usize(2..6);
    let range = pick(random, &["1..2", "0..2 where k != at", "1..n - at", "at..3", "1..2 where at < n"]);
    let with_parameter = ["k == 2 and at <= n", "at + k <= n", "k > 1", "at > 0 or k > 5", "k < 0"];
    let guards = [
        "a[at] > 0",
        "a[at + 1] != 1",
        "6 / (n - at) > 1",
        "big * (at + 1) > 0",
        "all(i in 1..at: a[i] >= 0)",
    ];
    let mut tests = String::new();
    for _ in 0..random.usize(1..3) {
        for _ in 0..random.usize(0..3) {
            tests += &format!("require {}; ", pick(random, &with_parameter));
        }
        tests += &format!("require {}; ", pick(random, &guards));
    }
    format!(
        "let a = {} let n = {len} let big = 4611686018427387904 state at: 0..n + 1 = {}
         move go(k: {range}) {{ {first} {tests} at = (at + k) % (n + 2) }}
         move on {{ at = (at + 1) % (n + 2) }} goal false minimize moves",
        list(random, len, 0, 3),
        random.usize(0..=1),
    )
}

#[test]
pub(in crate::tests) fn native_code_tries_the_written_order_as_the_interpreter_does() {
    let mut caught = 0;
    for_seeds(
        60,
        |seed| rules(&mut Rng::with_seed(seed), ""),
        |_, rules| {
            let case = case(rules);
            passes::check(&case, &agreement::check(rules));
            caught += usize::from(any(&passes::specialized(&case).ops, &|op| matches!(op, Op::Catch(..))));
        },
    );
    assert!(caught > 20, "only {caught} may fault early");
}

#[test]
fn guards_add_no_error_and_change_no_move() {
    let mut sound = 0;
    let compare = |seed, early: &str| {
        // After another statement, no test is run early.
        let written = Survey::new(&case(&rules(&mut Rng::with_seed(seed), "let unused = 0;")));
        if !written.has_fault() {
            sound += 1;
            assert_eq!(Survey::new(&case(early)).entries, written.entries);
        }
    };
    for_seeds(300, |seed| rules(&mut Rng::with_seed(seed), ""), compare);
    assert!(sound >= 30, "only {sound} games are sound");
}
