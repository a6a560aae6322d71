//! Work starts in the interpreter, is compiled when it proves large, and gives the same either way.

use bestplay_base::budget::Budget;
use bestplay_base::exploration::Goals;
use bestplay_puzzle::Solvable;
use bestplay_solve::compiled::{RunOptions, Trust};
use fastrand::Rng;

use super::answers::Tally;
use super::generator::{Filters, program};
use super::shortcuts::pick;
use super::survey::Survey;
use super::{CHECKED, INTERPRETED, NATIVE, budget, for_seeds, read_with, verdict};

const USUAL: RunOptions = RunOptions::DEFAULT;

/// What `work` gives, and how often it compiled.
fn compiling<T>(work: impl FnOnce(&Budget) -> T) -> (T, u64) {
    let tally = Tally::default();
    let done = work(&budget(None).with_listener(&tally));
    (done, tally.taken("compilation"))
}

/// The constants and the first position, or the error.
fn set_up(
    rules: &str,
    input: &str,
    options: RunOptions,
    budget: &Budget,
) -> Result<(Vec<Vec<i64>>, Vec<i64>), String> {
    let instance = read_with(rules, input, options, budget)?.instance;
    let constants = instance.values.0.iter().filter(|array| !array.axes.is_empty());
    Ok((constants.map(|array| array.cells.iter().collect()).collect(), instance.start.clone()))
}

#[test]
fn a_case_is_compiled_only_if_that_pays_and_never_twice() {
    let rules = "input n: 1..99999 state at: 0..n move go(k: 1..3) { at += k; require at <= n }
                 goal at == n minimize moves";
    for (n, compilations) in [(30, 0), (30_000, 1)] {
        let ask = |budget: &Budget| {
            let case = read_with(rules, &n.to_string(), USUAL, budget).unwrap();
            assert!(case.explore(Goals::Stop, budget).is_ok());
            [(); 2].map(|()| verdict(&case, budget).unwrap().unwrap().0)
        };
        assert_eq!(compiling(ask), ([n / 3; 2], compilations));
    }
    let case = read_with(rules, "30", USUAL, &budget(None)).unwrap();
    let ask_often = |budget: &Budget| (0..500).all(|_| verdict(&case, budget).is_ok());
    assert_eq!(compiling(ask_often), (true, 1));
}

#[test]
fn the_interpreter_gives_up_in_the_middle_of_a_move() {
    let rules =
        "state x: 0..1 move m { cost += sum(i in 1..20000000: i % 2 + x); x = 1 } goal x == 1 minimize cost";
    let case = read_with(rules, "", USUAL, &budget(None)).unwrap();
    assert_eq!(compiling(|budget| verdict(&case, budget).unwrap().unwrap().0), (10_000_000, 1));
}

#[test]
fn the_warm_up_changes_no_answer() {
    let mut compiled = [0, 0];
    for_seeds(
        100,
        |seed| program(seed, Filters::Where),
        |_, rules| {
            let case = |options: RunOptions, budget: &Budget| {
                read_with(rules, "", options.trusting(Trust { estimate: false, ..Trust::ALL }), budget)
                    .unwrap()
            };
            let survey = Survey::new(&case(INTERPRETED, &budget(None)));
            if survey.is_complete && !survey.has_fault() {
                let expected = verdict(&case(NATIVE, &budget(None)), &budget(None));
                let (found, compilations) = compiling(|budget| verdict(&case(USUAL, budget), budget));
                assert_eq!(found, expected);
                compiled[usize::from(compilations > 0)] += 1;
            }
        },
    );
    assert!(compiled[0] > 5 && compiled[1] > 0, "{compiled:?}");
}

#[test]
fn large_starts_tables_and_assumptions_are_compiled_and_small_ones_are_not() {
    for part in [
        "state a[1..n]: 0..9 start { for i in 2..n { a[i] = (a[i - 1] + i) % 10 } }",
        "let t[i in 1..n][j in 0..1] = i * i % 1000 - j",
        "let total = sum(i in 1..n: i % 7) state s: 0..total = total",
        "assume all(i in 1..n: i * i >= i)",
        "assume all(i in 1..n: i < n) \"at the last\"",
        "let t[i in 1..n] = 5 / (n - i)",
        "state a[1..n]: 0..n - 1 start { for i in 1..n { a[i] = i } }",
    ] {
        let rules = format!("input n: 1..99999 {part} goal true minimize moves");
        for (input, compilations) in [("20", 0), ("50000", 1)] {
            assert_eq!(
                compiling(|budget| set_up(&rules, input, USUAL, budget)),
                (set_up(&rules, input, INTERPRETED, &budget(None)), compilations)
            );
        }
    }
}

#[test]
pub(in crate::tests) fn random_starts_and_tables_are_the_same_compiled() {
    let tally = Tally::default();
    for_seeds(
        150,
        |seed| program(seed, Filters::Where),
        |_, rules| {
            assert_eq!(
                set_up(rules, "", CHECKED, &budget(None).with_listener(&tally)),
                set_up(rules, "", INTERPRETED, &budget(None))
            );
        },
    );
    assert!(tally.taken("native code") > 100);
}

#[test]
pub(in crate::tests) fn records_are_held_to_the_same_assumptions_in_batches() {
    let write = |seed| {
        let random = &mut Rng::with_seed(seed);
        let tests =
            ["a != b", "a + b < i + 190", "w[b] != a", "900 / (a - b) < 901", "any(k in 1..a: k != b)"];
        let lines = pick(random, &["1..m", "-3..m - 4", "1..*"]);
        format!(
            "input m: 1..99 let w[k in 1..98] = k * 7 % 99
             input for i in {lines} {{ a: 1..99, b: 1..99; assume {}; assume {} }} goal true minimize moves",
            pick(random, &tests),
            pick(random, &tests),
        )
    };
    let mut batched = [0, 0];
    for_seeds(100, write, |seed, rules| {
        let mut random = Rng::with_seed(seed);
        let lines: Vec<_> = (0..60).map(|_| format!("{} {}", random.u8(1..100), random.u8(1..100))).collect();
        let input = format!("60\n{}\n", lines.join("\n"));
        let options = RunOptions { checks_memory: true, ..USUAL };
        let (found, compilations) = compiling(|budget| set_up(rules, &input, options, budget));
        assert_eq!(found, set_up(rules, &input, INTERPRETED, &budget(None)));
        batched[usize::from(found.is_ok())] += compilations;
    });
    assert!(batched[0] > 5 && batched[1] > 5, "{batched:?}");
}
