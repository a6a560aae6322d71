//! How work and time are shared between small and large inputs, and what "ok" says of them.

use super::reach::first_inputs;
use super::*;

#[test]
fn large_inputs_that_take_much_work_are_followed_by_many_small_ones() {
    let rules = "input n: 1..10000, a[1..3]: 0..99 assume sum(i in 1..n, j in 1..n: xor(i, j) % 3) >= 0";
    let inputs = first_inputs(rules, 150, "");
    let large = inputs.iter().filter(|input| input.starts_with("10000 ")).count();
    assert!((1..=6).contains(&large), "{large}");
}

#[test]
fn a_lone_number_that_makes_searches_large_is_tried_at_small_values() {
    let folder = with_script("read n\n[ $n = 6 ] || echo $((n * (n + 1) / 2))");
    let rules = "input n: 1..40 state used[1..n]: bool
                 move take(i: 1..n) { require not used[i]; used[i] = true; gain += count(j in 1..n: used[j]) }
                 goal all(i in 1..n: used[i]) maximize gain";
    folder.write("sum.game", rules);
    let report = report(&folder, "--threads 1", "wrong-answer");
    assert_eq!(
        (&report["input"], &report["runs"], &report["skipped"]),
        (&json!("6\n"), &json!(4), &json!(0))
    );
}

#[test]
fn the_duration_ends_a_generator_too() {
    let outcome = stress(&adding(""), "sum.game --duration 0.1 --generator 'sleep 600' -- sh program");
    outcome.fails(3, &["never run", "--duration"]);
}

#[test]
fn ok_says_how_many_inputs_were_large_and_which_limits_none_reached() {
    let folder = with_script("echo 0");
    folder.write("sum.game", "input n: 998..1003 assume n * n < 1002 * 1003 goal true minimize moves");
    let missed = "no test has `n` at its greatest: the nearest is 1002, where it may be 1003";
    assert_eq!(
        report(&folder, "", "ok"),
        json!({ "verdict": "ok", "runs": 5, "skipped": 0, "small": 3, "large": 2, "unreached": [missed] })
    );
    let said = stress(&folder, "sum.game -- sh program").answer();
    assert_eq!(said, format!("ok: no failure in 5 runs\ninputs: 3 small, 2 large\n{missed}\n"));
}

#[test]
fn an_assumption_that_nothing_meets_is_named() {
    let folder = with_script("echo 0");
    folder.write("sum.game", "input n: 1..9 assume n * n == 7 \"n is a root\" goal true minimize moves");
    stress(&folder, "sum.game -- sh program").fails(2, &["cannot meet the assumption", "n is a root"]);
}

#[test]
fn rules_with_a_promise_are_solved_on_small_inputs_before_anything_else() {
    let rules =
        "input n: 1..1000000 state x: 0..n move on { require x < n; x += 1; cost += 1 + 0 * (9 / (n - 7)) }
                 hopeless x > n goal x == n minimize cost";
    for words in [
        "stress my.game -- touch out",
        "stress my.game --generator 'sh large' -- touch out",
        "gen my.game --count 1 -o tests",
        "design my.game --size 1000 --rounds 1 -o out",
    ] {
        let folder = Folder::new();
        folder.write("my.game", rules);
        folder.write("large", "echo 900");
        folder.run(words, "").fails(2, &["division by zero", "on this generated input"]);
        assert!(!folder.path("out").exists() && !folder.path("tests/01.in").exists(), "{words}");
    }
}

#[test]
fn a_generator_leaves_the_programs_limit_on_the_stack_alone() {
    let folder = with_script("ulimit -s");
    folder.write("sum.game", "input n: 1..1 goal true minimize moves answer \"16384\"");
    report(&folder, "--stack-limit 16M --generator 'sh -c \"echo 1\"' --duration 0.5", "ok");
}
