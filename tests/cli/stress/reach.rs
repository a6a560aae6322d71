//! The inputs that `stress` comes to early, and how far it shrinks them.

use super::*;

/// The first `count` inputs that a program is given for these rules, whose answer must always be 0.
pub(super) fn first_inputs(inputs: &str, count: usize, flags: &str) -> Vec<String> {
    let keep = format!("cat >>seen; echo ';' >>seen; [ $(grep -c ';' seen) -lt {count} ] && echo 0");
    let folder = with_script(&keep);
    folder.write("sum.game", format!("{inputs}\ngoal true\nminimize moves"));
    report(&folder, &format!("--threads 1 --shrink-time 0 {flags}"), "crash");
    folder.read("seen").split(";\n").take(count).map(String::from).collect()
}

#[test]
fn every_bound_is_reached_within_30_runs() {
    let rules = "input n: 1..3000, k: 1..1000000000000 input a[1..n]: -999999..999999 input s: word 1..500 of 'a'..'z'";
    for seed in 0..3 {
        let folder = Folder::new();
        folder.write("my.game", format!("{rules} goal true minimize moves"));
        for (number, input) in first_inputs(rules, 30, &format!("--seed {seed}")).iter().enumerate() {
            folder.write(&format!("{number}.in"), input);
        }
        assert_eq!(folder.run("validate my.game .", "").stdout, "30 of 30 tests valid\n");
    }
}

#[test]
fn the_inputs_depend_on_the_seed_alone() {
    let rules = "input n: 2..300, m: 1..600 input for i in 1..m { a: 1..n, b: 1..n, w: 1..99 }";
    let inputs = first_inputs(rules, 60, "--seed 5 --duration 100");
    assert_eq!(inputs, first_inputs(rules, 60, "--seed 5 --duration 900"));
    assert_ne!(inputs, first_inputs(rules, 60, "--seed 6"));
}

#[test]
fn arrays_that_are_used_as_a_graph_get_its_shapes_and_shrink_as_one() {
    // It fails where the cheapest way has three flights or more.
    let folder = with_script("");
    let rules = "input n: 2..2000, m: 1..4000 input for i in 1..m { a: 1..n, b: 1..n } state at: 1..n
                 move go(i: 1..m where a[i] == at) { at = b[i] } goal at == n minimize moves";
    folder.write("sum.game", format!("{rules} answer \"{{best}}\" otherwise \"no\""));
    folder.write("short.game", format!("{rules} answer \"{{min(best, 2)}}\" otherwise \"no\""));
    folder.write("program", format!("exec '{}' solve short.game", crate::run::program().display()));
    fs::create_dir(folder.path("tests")).unwrap();
    let links: String = (1..200).map(|link| format!("{link} {}\n", link + 1)).collect();
    folder.write("tests/chain.in", format!("200 199\n{links}"));
    for flags in ["", "--inputs tests"] {
        let input = report(&folder, flags, "wrong-answer")["input"].to_string();
        assert!(input.starts_with("\"4 3\\n"), "{input}");
    }
}

#[test]
fn a_failure_that_needs_a_remainder_is_shrunk() {
    let folder = adding("[ $((a % 4)) = 3 ] && a=0");
    fs::create_dir(folder.path("tests")).unwrap();
    folder.write("tests/1.in", "835 0\n");
    assert_eq!(report(&folder, "--inputs tests", "wrong-answer")["input"], "3 0\n");
}
