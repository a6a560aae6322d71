//! The planned set of `gen --count`, and the largest input.

use std::collections::BTreeSet;

use crate::run::{Folder, run};

const KNAPSACK: &str = include_str!("../../benches/games/tables/knapsack.game");

fn inputs(folder: &Folder, count: usize) -> Vec<String> {
    (1..=count).map(|number| folder.read(&format!("tests/{number:02}.in"))).collect()
}

#[test]
fn a_set_has_the_smallest_each_shape_and_the_largest_and_is_valid() {
    let folder = Folder::new();
    let table = folder.run("gen flights --size 200 --count 30 -o tests", "").answer();
    for purpose in ["smallest", "a chain", "a star", "layers", "a grid", "dense", "parallel", "bred for"] {
        assert!(table.contains(purpose), "{purpose}:\n{table}");
    }
    let inputs = inputs(&folder, 30);
    assert_eq!(inputs[0], "2 1\n1 2 1\n");
    assert!(inputs.iter().any(|input| input.starts_with("200 200\n")));
    assert_eq!(BTreeSet::from_iter(&inputs).len(), 30);
    for (number, row) in (1..).zip(table.lines().skip(1)) {
        let words: Vec<_> = row.split_whitespace().collect();
        assert_eq!(words[1], inputs[number - 1].len().to_string());
        assert!(
            folder.read(&format!("tests/{number:02}.ans")).starts_with(&format!("{} ", words[4])),
            "{row}"
        );
    }
    assert!(folder.run("validate flights tests", "").answer().starts_with("30 of 30 tests valid\n"));
}

#[test]
#[ignore = "slow"]
fn the_sets_of_problems_that_need_a_technique_reach_their_largest_size() {
    for (game, size) in [
        ("busy-projects", "n=200000"),
        ("candies", "n=100"),
        ("coins-in-order", "n=100"),
        ("far-frog", "n=200000"),
        ("flowers", "n=200000"),
        ("grouping", "n=16"),
        ("intervals", "m=200000"),
        ("permutation", "n=3000"),
        ("rising-count", "n=200000"),
        ("rising", "n=200000"),
        ("walk", "n=50"),
    ] {
        let folder = Folder::new();
        let path = format!("{}/benches/games/techniques/{game}.game", env!("CARGO_MANIFEST_DIR"));
        folder.write("my.game", std::fs::read(path).unwrap());
        let table = folder.run("gen my.game --count 3 -o tests", "").answer();
        assert!(!table.contains("(within"), "{game}:\n{table}");
        assert!(table.split_whitespace().any(|word| word == size), "{game}:\n{table}");
    }
}

#[test]
fn a_set_reaches_every_bound() {
    let folder = Folder::new();
    folder.write("my.game", KNAPSACK.replace("1..100000\n", "1..1000\n"));
    folder.run("gen my.game --count 12 -o tests", "").answer();
    assert_eq!(folder.run("validate my.game tests", "").answer(), "12 of 12 tests valid\n");
}

#[test]
fn inputs_repeat_only_where_there_are_too_few() {
    let folder = Folder::new();
    folder.write("my.game", "input a: 1..3, b: 1..3 goal true minimize moves");
    let table = folder.run("gen my.game --count 11 -o tests", "").answer();
    assert_eq!(BTreeSet::from_iter(&inputs(&folder, 11)[..9]).len(), 9);
    assert_eq!(table.matches("a repeat").count(), 2, "{table}");
}

#[test]
fn the_largest_input_has_every_limit_or_says_which_it_lacks() {
    let folder = Folder::new();
    folder.write("my.game", KNAPSACK);
    assert!(folder.run("gen my.game --max", "").answer().starts_with("100 100000\n"));

    folder.write(
        "my.game",
        "input n: 1..9, m: 1..9 input a[1..n][1..m]: 0..0 assume n + m <= 12 goal true minimize moves",
    );
    let outcome = folder.run("gen my.game --max", "");
    assert_eq!(outcome.status, Some(0));
    assert!(outcome.stderr.contains("short of 9"), "{outcome:?}");
    assert_eq!(run("gen labyrinth --size 9 --max", "").stderr, "");
}

#[test]
fn a_set_has_the_largest_sum_of_differences() {
    let folder = Folder::new();
    folder.write(
        "my.game",
        "input n: 2..1000, reach: 1..20\ninput height[1..n]: -1000..1000\nstate at: 1..n = 1\n\
         move jump(d: 1..reach) { require at + d <= n; cost += abs(height[at + d] - height[at]); at += d }\n\
         goal at == n\nminimize cost\nanswer \"{best}\"",
    );
    let table = folder.run("gen my.game --count 20 -o tests", "").answer();
    assert!(table.contains(" 1998000  largest: alternating extremes"), "{table}");
}
