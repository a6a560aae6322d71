//! Bad input exits 2 with the line, the column, and what was expected.

use crate::run::{Folder, run};
use crate::samples::PUBLISHED_SKY;

/// The score alone is streamed; the other two keep the sky.
const RAIDEN: [&str; 3] = ["solve raiden", "solve raiden --play", "count raiden"];

#[test]
fn an_empty_input_is_refused() {
    for game in ["checker", "hide-and-seek", "raiden"] {
        for input in ["", " \r\n\n", "\u{feff}"] {
            run(&format!("solve {game}"), input).refused_at("1:1", "is empty", "a whole number");
        }
    }
}

#[test]
fn too_few_numbers_are_refused() {
    run("solve checker", "3\n0 0\n").refused_at("2:4", "square 3 of 3 is missing", "in -3..3");
    run("solve hide-and-seek", "5\n").refused_at("1:2", "k is missing", "0 or more");
    run("solve raiden", "3 1\n").refused_at("1:4", "the first row is missing", "a row of 3 cells");
}

#[test]
fn too_many_numbers_are_refused() {
    run("solve checker", "3\n0 0 0 1\n").refused_at("2:7", "`1` is left over", "the end of the input");
    run("solve hide-and-seek", "5 17\n9\n").refused_at("2:1", "`9` is left over", "the end of the input");
}

#[test]
fn a_word_is_refused() {
    run("solve checker", "3\n0 one 0").refused_at("2:3", "`one`, which is not a number", "in -3..3");
    run("solve hide-and-seek", "n k").refused_at("1:1", "`n`, which is not a number", "0 or more");
    run("solve raiden", "2 1\n0 x").refused_at("2:3", "`x`, which is not a number", "in 0..2");
}

#[test]
fn a_fraction_is_refused() {
    run("solve checker", "3\n0 1/2 0").refused_at("2:3", "`1/2`", "a whole number in -3..3");
    run("solve hide-and-seek", "5 17.0").refused_at("1:3", "`17.0`", "a whole number, 0 or more");
    run("solve raiden", "2 1\n0 1.5").refused_at("2:3", "`1.5`", "a whole number in 0..2");
}

#[test]
fn a_value_out_of_range_is_refused() {
    for (game, input, place, expected) in [
        ("checker", "0", "1:1", "in 1..500000000"),
        ("checker", "3\n0 4 0", "2:3", "in -3..3"),
        ("checker", "3\n0 0 -4", "2:5", "in -3..3"),
        ("hide-and-seek", "5 -17", "1:3", "0 or more"),
        ("raiden", "0 1", "1:1", "in 1..100000000"),
        ("raiden", "2 -1\n0 0", "1:3", "in 0.."),
        ("raiden", "2 1\n0 0\n0 3", "3:3", "in 0..2"),
        ("raiden", "2 1\n00\n03", "3:2", "in 0..2"),
    ] {
        run(&format!("solve {game}"), input).refused_at(place, "out of range", expected);
    }
}

#[test]
fn rows_of_unequal_length_are_refused() {
    for command in RAIDEN {
        run(command, "3 1\n0 1 0\n0 1\n0 1 0 0\n").refused_at("3:4", "row 2 has 2 cells", "one more cell");
        run(command, "3 1\n0 1 0\n0 1 0 0\n0 1\n").refused_at("3:7", "row 2 has more", "the end of the line");
    }
}

#[test]
fn a_fault_on_the_last_row_of_a_tall_sky_is_found_though_every_flight_has_crashed() {
    let sky = format!("2 0\n{}2 7\n", "2 2\n".repeat(300_000));
    for command in RAIDEN {
        run(command, &sky).refused_at("300002:3", "cell 2 of row 300001", "in 0..2");
    }
}

#[test]
fn a_first_square_that_is_not_0_is_refused() {
    run("solve checker", "3\n1 0 0").refused_at("2:1", "square 1 is 1", "0 was expected");
}

#[test]
fn a_lane_outside_the_sky_is_refused() {
    for command in RAIDEN {
        for lane in [5, -1] {
            let outcome = run(&format!("{command} --set start={lane}"), PUBLISHED_SKY);
            outcome.refused_at("1:1", "outside the sky", "a lane in 1..4");
        }
    }
}

#[test]
fn a_thousands_separator_is_named() {
    run("solve hide-and-seek", "100,000").refused_at("1:5", "thousands separator", "without commas");
    run("solve hide-and-seek", "5 12,500").refused_at("1:6", "thousands separator", "the end of the input");
}

#[test]
fn a_size_in_a_header_is_not_trusted_for_an_allocation() {
    run("solve checker --memory 16M", "500000000\n0 0").refused_at("2:4", "ends too soon", "a whole number");
    for command in RAIDEN {
        let outcome = run(&format!("{command} --memory 16M"), "100000000 5\n0 1");
        outcome.refused_at("2:4", "row 1 has 2 cells", "more cells");
    }
}

#[test]
fn a_size_past_the_limit_is_told_the_limit() {
    run("solve checker", "500000001 0").refused_at("1:1", "out of range", "in 1..500000000");
    run("solve raiden", "99999999999999999999 1").refused_at("1:1", "out of range", "in 1..100000000");
}

#[test]
fn a_message_names_the_file() {
    let folder = Folder::new();
    folder.write("board.in", "3\n0 x 0");
    folder.run("solve checker board.in", "").fails(2, &["--> board.in:2:3"]);
    folder.run("solve checker missing.in", "").fails(2, &["cannot read missing.in"]);
}

#[test]
fn a_message_off_a_terminal_has_no_escape_codes_even_from_the_input() {
    let outcome = run("solve checker", "3 0 \x1b[31m 0");
    assert!(!outcome.stderr.contains('\x1b'), "{outcome:?}");
    outcome.fails(2, &["not a number"]);
}

#[test]
fn a_space_that_groups_thousands_is_refused_as_a_comma_is() {
    let folder = crate::run::Folder::new();
    folder.write("g.game", "cases *  input n: 0..999999  goal true  minimize moves  answer \"{n}\"");
    for space in
        ["\u{a0}".as_bytes(), b"\xa0", "\u{2007}".as_bytes(), "\u{2009}".as_bytes(), "\u{202f}".as_bytes()]
    {
        let with = |before: &str, after: &str| [before.as_bytes(), space, after.as_bytes()].concat();
        folder.run("solve g.game", with("100", "000")).refused_at("1:5", "thousands separator", "100000");
        assert_eq!(folder.run("solve g.game", with("100", "0")).answer(), "100\n0\n");
        run("solve hide-and-seek", with("5 12", "500")).refused_at(
            "1:6",
            "left over",
            "space at line 1, column 5",
        );
    }
}

#[test]
fn a_character_that_cannot_be_seen_is_named_by_its_code_point() {
    run("solve labyrinth", "1 3 A\u{200b}.B").fails(2, &["cannot hold U+200B"]);
    run("solve labyrinth", "1 3 A\u{301}.B").fails(2, &["cannot hold U+0301"]);
    run("solve labyrinth", "1 3 A\u{e9}B").fails(2, &["cannot hold '\u{e9}'"]);
    run("solve hide-and-seek", "5 1\u{2060}7").fails(2, &["`1<U+2060>7`"]);
    let replayed = run("replay hide-and-seek --moves \u{ad}-1", "5 17");
    assert!(replayed.stderr.contains("`<U+00AD>-1`"), "{}", replayed.stderr);
    let folder = crate::run::Folder::new();
    folder.write("in", "5 17");
    folder.run("check hide-and-seek in -", "4\u{200e} 2").fails(2, &["`4<U+200E>`"]);
}
