//! `bestplay validate`, and the words that declare a layout.

use crate::run::{Folder, run};

fn with_inputs(inputs: &str) -> Folder {
    let folder = Folder::new();
    folder.write("my.game", format!("{inputs}\ngoal true\nminimize moves\n"));
    folder
}

#[test]
fn any_departure_from_the_layout_is_named_with_its_place() {
    assert_eq!(run("validate flights", "2 1\n1 2 10\n").answer(), "");
    for (input, place, cause) in [
        ("2 1\n1 2 10", "2:7", "no line break"),
        ("2 1\n1 2 10\n\n", "3:1", "a blank line"),
        ("\n2 1\n1 2 10\n", "1:1", "a blank line"),
        ("2 1\r\n1 2 10\r\n", "1:4", "a carriage return"),
        ("2 1 \n1 2 10\n", "1:4", "a space at the end"),
        ("2  1\n1 2 10\n", "1:3", "a stray space"),
        (" 2 1\n1 2 10\n", "1:1", "a stray space"),
        ("2\t1\n1 2 10\n", "1:2", "a tab"),
        ("2 1\n1 2 010\n", "2:5", "a leading zero"),
        ("2 1\n1 2 +10\n", "2:5", "a plus sign"),
        ("2 1 1 2 10\n", "1:4", "goes on too long"),
        ("2 1\n1 2\n10\n", "2:4", "ends too soon"),
        ("2,1\n1 2 10\n", "1:2", "a stray character"),
        ("\u{feff}2 1\n1 2 10\n", "1:1", "byte-order mark"),
        ("2 1\n1 3 10\n", "2:3", "3"),
    ] {
        run("validate flights", input).fails(1, &[&format!("<stdin>:{place}\n"), cause]);
    }
}

#[test]
fn assumptions_and_what_tests_keep_are_held() {
    run("validate flights", "2 1\n2 1 10\n").fails(1, &["play"]);
    let folder = with_inputs("input n: 1..99\ntests keep n <= 9");
    folder.run("validate my.game", "9\n").answer();
    folder.run("validate my.game", "10\n").fails(1, &["n <= 9"]);
    folder.run("solve my.game", "10\n").answer();
}

#[test]
fn the_exit_status_tells_a_bad_input_from_bad_usage() {
    assert_eq!(run("validate --protocol kattis hide-and-seek", "5 17\n").status, Some(42));
    assert_eq!(run("validate --protocol kattis hide-and-seek", "5 17").status, Some(43));
    run("validate hide-and-seek", "").fails(1, &[]);
    run("validate hide-and-seek missing.in", "").fails(2, &["missing.in"]);
    run("validate hide-and-seek .", "").fails(2, &["holds no tests"]);
}

#[test]
fn a_folder_is_told_which_bounds_it_misses() {
    let folder = with_inputs("input n: 1..3\ninput a[1..n]: 0..9");
    std::fs::create_dir_all(folder.path("data/secret")).unwrap();
    folder.write("data/1.in", "1\n0\n");
    folder.write("data/1.ans", "no input");
    folder.write("data/secret/2.in", "2\n9 9\n");
    let missed = "no test has `n` at its greatest: the nearest is 2, where it may be 3\n";
    assert_eq!(folder.run("validate my.game data", "").answer(), format!("2 of 2 tests valid\n{missed}"));

    // An invalid test reaches nothing.
    folder.write("data/3.in", "3\n1 1 1 \n");
    let outcome = folder.run("validate my.game data", "");
    assert_eq!((outcome.status, outcome.stdout), (Some(1), format!("2 of 3 tests valid\n{missed}")));
    assert!(outcome.stderr.contains("3.in:2:6"), "{}", outcome.stderr);
}

#[test]
fn a_declared_layout_is_written_and_demanded() {
    for (inputs, written, usual) in [
        ("input a[1..3]: 1..1 unspaced", "111\n", "1 1 1\n"),
        ("input g[1..2][1..2]: 1..1 unspaced", "11\n11\n", "1 1\n1 1\n"),
        ("input g[1..2][1..2]: \"x\" spaced", "x x\nx x\n", "xx\nxx\n"),
        ("input g[1..2][1..2]: 1..1 flat", "1 1 1 1\n", "1 1\n1 1\n"),
        ("input a: 1..1 input \"\" input b: 2..2", "1\n\n2\n", "1\n2\n"),
    ] {
        let folder = with_inputs(inputs);
        assert_eq!(folder.run("gen my.game", "").answer(), written);
        folder.run("validate my.game", written).answer();
        folder.run("validate my.game", usual).fails(1, &["<stdin>:"]);
        folder.run("solve my.game", usual).answer();
    }
    with_inputs("input a[1..3]: 0..10 unspaced").run("gen my.game", "").fails(2, &["within `0..9`"]);
    with_inputs("input a[1..3]: 0..9 flat").run("gen my.game", "").fails(2, &["needs a grid"]);
}

#[test]
fn the_words_of_a_layout_are_still_names() {
    let folder = with_inputs("input for i in 1..1 { spaced: 1..1\nflat: 2..2\nunspaced[1..1]: 3..3 }");
    assert_eq!(folder.run("gen my.game", "").answer(), "1 2 3\n");
}

#[cfg(unix)]
#[test]
fn no_file_of_a_folder_is_passed_over_in_silence() {
    let folder = with_inputs("input n: 1..3");
    for name in ["tests", "more"] {
        std::fs::create_dir(folder.path(name)).unwrap();
    }
    for name in ["01.in", "01.ans", "02.IN", "02.OUT", "03.txt", ".04.in", "../more/05.in"] {
        folder.write(&format!("tests/{name}"), "1\n");
    }
    for (target, link) in [("../more", "tests/linked"), ("../tests", "more/back")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    for (command, shown) in [
        ("validate my.game tests", "3 of 3 tests valid"),
        ("play my.game tests --html page", "3 levels"),
        ("stress my.game --inputs tests -- echo 0", "linked/05.in"),
    ] {
        let outcome = folder.run(command, "");
        assert!(outcome.stdout.contains(shown), "{outcome:?}");
        assert_eq!(outcome.stderr, "note: passed over 2 files: tests/03.txt, tests/.04.in\n");
    }
    std::os::unix::fs::symlink("gone", folder.path("tests/06.in")).unwrap();
    folder.run("validate my.game tests", "").fails(2, &["06.in"]);
}

/// As `registerValidation` and `getBoundsHitLog` in testlib.h have it.
#[test]
fn testlibs_flags_are_taken_and_its_overview_is_written() {
    let folder = with_inputs("input n: 1..3\ninput a[1..n]: 0..9\ninput k: 1..5");
    let command =
        "validate my.game --testset tests --group '' --testMarkupFileName markup --testOverviewLogFileName";
    folder.run(&format!("{command} log"), "3\n0 9\n2\n").fails(1, &[]);
    assert_eq!(folder.files(), ["my.game"]);
    let valid = "3\n0 9 4\n2\n";
    let log = "\"a\": min-value-hit max-value-hit\n\"k\":\n\"n\": max-value-hit\n";
    assert_eq!(folder.run(&format!("{command} log"), valid).answer(), "");
    assert_eq!(folder.read("log"), log);
    assert_eq!(folder.run(&format!("{command} stdout"), valid).answer(), log);
    assert_eq!(folder.run(&format!("{command} stderr"), valid).stderr, log);
    folder.run(&format!("{command} my.game"), valid).fails(2, &["both the input and the output"]);
}

#[test]
fn a_kattis_input_validator_takes_arguments() {
    let folder = with_inputs("option most: 1..9 = 9\ninput n: 1..most");
    folder.write("small", "1\n");
    let command = "validate --protocol kattis my.game";
    for arguments in ["max_n=5", "--strict -n 5", "-h", "--help", "- small", "-x small", "- -- --sett"] {
        folder.run(&format!("{command} {arguments}"), "7\n").fails(42, &[]);
        folder.run(&format!("{command} --set most=5 {arguments}"), "7\n").fails(43, &[]);
    }
    folder.run(&format!("{command} - easy --set most=5"), "7\n").fails(43, &[]);
    folder.run(&format!("{command} - --sett most=5"), "7\n").fails(2, &["`--set`"]);
    folder.run(&format!("{command} small"), "").fails(42, &[]);
}
