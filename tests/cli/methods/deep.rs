//! Deep puzzles get their method unasked, however they are spelled.

use serde_json::Value;

use crate::run::{Folder, run};

/// The best score, the count and the method.
fn facts(found: &Value) -> [&str; 3] {
    [&found["best"], &found["count"], &found["stats"]["method"]].map(|fact| fact.as_str().unwrap_or("none"))
}

/// Asserts that `method` runs, and gives the answer and the first play of `--plain`.
fn assert_chosen(rules: &str, method: &str) {
    let folder = Folder::new();
    folder.write("a.game", rules);
    let [found, plain] =
        ["", "--plain"].map(|flag| folder.run(&format!("solve a.game --stats --json {flag}"), "").json());
    assert_eq!(facts(&found), [facts(&plain)[0], facts(&plain)[1], method]);
    assert_eq!(found["play"], plain["play"]);
}

const ANSWER: &str = "minimize moves\nanswer \"{best} {count} {play}\"";

#[test]
fn burnt_pancakes_are_searched_from_both_ends() {
    let rules = "state stack[1..7]: -7..7 = [-3, 7, -1, -5, 2, 4, 6]
        move flip(k: 1..7) { let old = stack; for i in 1..k { stack[i] = -old[k + 1 - i] } }
        goal stack[1] == 1 and all(i in 2..7: stack[i - 1] < stack[i])\n";
    assert_chosen(&(rules.to_owned() + ANSWER), "both-ends");
}

#[test]
fn a_sliding_puzzle_that_searches_for_its_gap_gets_pattern_tables() {
    let rules = "state t[0..9]: 0..9 = [0, 9, 8, 7, 6, 5, 4, 3, 2, 1]
        move slide(to: 0..9) {
            let gap = sum(i in 0..9: if t[i] == 0 { i } else { 0 })
            require abs(gap / 5 - to / 5) + abs(gap % 5 - to % 5) == 1
            t[gap] = t[to]; t[to] = 0
        }
        goal all(i in 0..9: t[i] == (i + 1) % 10)\n";
    assert_chosen(&(rules.to_owned() + ANSWER), "patterns");
}

#[test]
fn an_estimate_gets_ida_star_where_values_change() {
    let rules = "state stack[1..13]: -13..13 = [-3, 7, -12, 10, -1, -5, 13, 2, -9, 4, 11, 6, -8]
        move flip(k: 1..13) { let old = stack; for i in 1..k { stack[i] = -old[k + 1 - i] } }
        goal all(i in 1..13: stack[i] == i)
        estimate count(i in 2..13: stack[i] != stack[i - 1] + 1) + int(stack[13] != 13)\n";
    assert_chosen(&(rules.to_owned() + ANSWER), "ida-star");
}

#[test]
fn a_search_that_grows_slowly_is_left_alone() {
    let found = run("count hanoi --stats --json", "3 11").json();
    assert_eq!(facts(&found), ["2047", "1", "bfs"]);
}

#[test]
fn the_wrong_parity_has_no_play_at_once() {
    let odd_ring = format!("19  1 0 {}", (2..19).map(|token| format!("{token} ")).collect::<String>());
    for (game, input) in [("fifteen", "2 1 3 4 5 6 7 8 9 10 11 12 13 14 15 0"), ("topspin", &odd_ring)] {
        let outcome = run(&format!("solve {game} --memory 200M"), input);
        assert_eq!((outcome.status, &*outcome.stdout), (Some(0), "-1\n"));
    }
}

#[test]
fn a_method_that_cannot_be_used_says_why() {
    run("solve hanoi --method patterns", "3 3").fails(2, &["no array's values are only permuted"]);
    run("solve hanoi --method ida-star", "3 3").fails(2, &["there is no estimate"]);
    run("solve boj-1697 --method both-ends", "5 17").fails(2, &["more than 128 values"]);
}

#[test]
fn check_solves_without_a_promise_before_it_accuses() {
    let folder = Folder::new();
    let rules =
        "state x: 0..2\nmove step { x += 1; cost += 1 }\nmove jump { require x == 0; x = 2; cost += 5 }
        hopeless x == 1\ngoal x == 2\nminimize cost";
    folder.write("a.game", rules);
    folder.write("input", "");
    folder.write("output", "2\n");
    folder.run("check a.game input output", "").fails(3, &["`hopeless` is a false promise"]);
}
