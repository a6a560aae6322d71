//! Quoted fields, bracketed lists, and grids whose sizes are swapped.

use crate::run::{Folder, Outcome, run};

const NUMBERS: &str = "input h: 1..99, w: 1..99, g[1..h][1..w]: 0..99";
const DIGITS: &str = "input h: 1..99, w: 1..99, g[1..h][1..w]: 0..9";
const LETTERS: &str = "input h: 1..99, w: 1..99, g[1..h][1..w]: 'a'..'z'";

/// Prints the last row of `g`.
fn read(declarations: &str, input: &str) -> Outcome {
    let folder = Folder::new();
    folder.write("g.game", format!("{declarations} goal true minimize moves answer \"{{g[len(g)]}}\""));
    folder.run("solve g.game", input)
}

#[test]
fn a_grid_whose_sizes_are_swapped_is_refused() {
    run("solve labyrinth", "3 2\nA#.\n..B\n").refused_at(
        "3:4",
        "3 rows of 2, but has 2 lines of 3",
        "swapped",
    );
    let lines = "input h: 1..9, w: 1..9 input for i in 1..h { g[1..w]: 0..99 }";
    let wide = format!("70 2\n{0}\n{0}\n", "a".repeat(70));
    for (declarations, input) in [
        (NUMBERS, "3 2\n1 2 3\n4 5 6\n"),
        (NUMBERS, "2 3\r\n1,2,\r\n\r\n3,4,\r\n5,6,\r\n"),
        (NUMBERS, "2 4\n1 2\n3 4\n5 6\n7 8"),
        (NUMBERS, "3 2 [[1,2,3],[4,5,6]]"),
        (NUMBERS, "2 3 [[1,2],[3,4],[5,6]]"),
        (&format!("{NUMBERS} distinct"), "3 2\n1 2 3\n4 5 6\n"),
        (&format!("cases * {LETTERS}"), "1 1 a\n3 2\na b c\nd e f\n1 1 a"),
        (LETTERS, "3 2 [\"abc\", \"def\"]"),
        (LETTERS, &wide),
        (lines, "3 2\n1 2 3\n4 5 6\n"),
    ] {
        read(declarations, input).fails(2, &["`g` should have", "the grid that ends here is transposed"]);
    }
    run("solve poj-2251", "2 3 2\nS..\n...\n\n...\n..E\n0 0 0").fails(2, &["transposed"]);
}

#[test]
fn a_transposed_grid_that_breaks_another_rule_is_named_too() {
    let spaces = "input h: 1..9, w: 1..9, g[1..h][1..w]: \" #\"";
    read(DIGITS, "3 2\n123\n456\n").fails(2, &["transposed"]);
    read(spaces, "3 2\n# #\n###\n").fails(2, &["transposed"]);
    read(spaces, "2 3\n##\n##\n##\n").fails(2, &["transposed"]);
    read("input w: 1..9, g[1..*][1..w]: 'a'..'z'", "3\nab\ncd\nef\n").fails(2, &["transposed"]);
    for command in ["solve raiden", "solve raiden --play"] {
        for sky in ["3 1\n0 1\n2 0\n1 1\n", "2 1\n0 1 2\n0 1 1", "2 1\n0 1 2 0\n0 1 1 0", "3 1\n01\n20\n11"] {
            run(command, sky).fails(2, &["transposed"]);
        }
        let outcome = run(command, "3 1\n0 1\n2 0\n");
        assert!(outcome.status == Some(2) && !outcome.stderr.contains("transposed"), "{outcome:?}");
    }
}

#[test]
fn every_other_layout_of_a_grid_is_read() {
    for cells in [
        "\n1 2\n3 4\n5 6",
        " 1 2 3 4 5 6",
        "\n1\n2\n3\n4\n5\n6",
        "\n1 2 3 4\n5 6",
        "\n1 2 3\n4\n5 6",
        "\n1 2 3\n4 5\n6",
        " 1 2 3\n4 5 6",
    ] {
        assert_eq!(read(NUMBERS, &format!("3 2{cells}")).answer(), "5 6\n", "{cells}");
        let letters = cells.replace(['1', '2', '3', '4', '5'], "a").replace('6', "b");
        assert_eq!(read(LETTERS, &format!("3 2{letters}")).answer(), "ab\n", "{letters}");
    }
    assert_eq!(read(NUMBERS, "1 3\n1\n2\n3").answer(), "1 2 3\n");
    assert_eq!(read(NUMBERS, "3 1\n1 2 3").answer(), "3\n");
    assert_eq!(read(DIGITS, "4 2\n12 34\n56 78").answer(), "7 8\n");
    assert_eq!(read(&format!("{NUMBERS}, k: 0..9"), "3 2\n1 2 3\n4 5 6 7").answer(), "5 6\n");
}

#[test]
fn quoted_fields_are_read() {
    for input in ["\"5\",\"17\"\r\n", "\"5\";17;\"\"", "'5' '17'", "\"5 17\"", "[\"5\", \"17\"]"] {
        assert_eq!(run("solve hide-and-seek", input).answer(), "4\n2\n", "{input}");
        assert_eq!(run("solve boj-1697", input).answer(), "4\n", "{input}");
    }
    assert_eq!(read(LETTERS, "\"2\",\"2\"\n\"a\",\"b\"\n\"c\",\"d\"\n").answer(), "cd\n");
    let dungeon = "\"1\",\"1\",\"2\"\n\"SE\"\n\"0\",\"0\",\"0\"\n";
    assert_eq!(run("solve poj-2251", dungeon).answer(), "Escaped in 1 minute(s).\n");
}

#[test]
fn bracketed_lists_are_read() {
    assert!(run("solve eight-puzzle", "[[8,6,7],[2,5,4],[3,0,1]]").answer().starts_with("31\n"));
    assert_eq!(run("solve checker", "7 [0, -3, 2, 6, 0, -2, 1]").answer(), "4\n2\n");
    assert_eq!(run("solve raiden", "3 2 [[0,1,0],[2,2,2],[2,1,2]]").answer(), "2\n");
    assert_eq!(run("solve flights", "3 3 [(1, 2, 1), (2, 3, 1), (1, 3, 2)]").answer(), "2 2\n");
    for grid in [
        "[[1,2,3],[4,5,6]]",
        "[[1 2 3]\n [4 5 6]]",
        "{{1, 2, 3}, {4, 5, 6}}",
        "[\n[\n1,\n2,\n3\n],\n[\n4,\n5,\n6\n]\n]",
    ] {
        assert_eq!(read(NUMBERS, &format!("2 3\n{grid}")).answer(), "4 5 6\n", "{grid}");
        assert_eq!(read("input g[1..*][1..*]: 0..99", grid).answer(), "4 5 6\n", "{grid}");
        assert_eq!(read("input for i in 1..* { a: 0..9, g[1..2]: 0..99 }", grid).answer(), "5 6\n", "{grid}");
    }
    for grid in ["[\"abc\",\"def\"]", "[['a', 'b', 'c'], ['d', 'e', 'f']]"] {
        assert_eq!(read(LETTERS, &format!("2 3\n{grid}")).answer(), "def\n", "{grid}");
        assert_eq!(read("input g[1..*][1..*]: 'a'..'z'", grid).answer(), "def\n", "{grid}");
    }
    assert_eq!(read("input h: 1..9, w: 1..9, g[1..h][1..w]: \" #\"", "[1, 3]\n # \n").answer(), " # \n");
}

#[test]
fn quotes_and_brackets_that_leave_a_doubt_are_refused() {
    for (game, input, place, cause) in [
        ("hide-and-seek", "\"12,500\"", "1:4", "a quoted number has a comma"),
        ("hide-and-seek", "12'500", "1:1", "not a number"),
        ("hide-and-seek", "\"5\"17", "1:4", "after its closing quote"),
        ("hide-and-seek", "5 \"17", "1:3", "this quote is not closed"),
        ("hide-and-seek", "(5) 17", "1:1", "not a number"),
        ("hide-and-seek", "5 17]", "1:5", "closes no list"),
        ("hide-and-seek", "[5 17}", "1:6", "`]` was expected"),
        ("raiden", "2 1 [[0,1],[1,1],", "1:5", "this list is not closed"),
        ("raiden", "2 1 [[0,1],[1],[1]]", "1:14", "row 2 has 1 cell"),
        ("eight-puzzle", "[[8,6],[7,2,5,4],[3,0,1]]", "1:10", "a list ends within a row"),
        ("flights", "3 2 [[1,2],[1,2,3,1]]", "1:14", "a list ends before its `fare`"),
    ] {
        run(&format!("solve {game}"), input).refused_at(place, cause, "");
    }
    run("solve checker", "[".repeat(100_000)).fails(2, &["nested too deeply"]);
}

#[test]
fn a_quote_or_a_bracket_that_a_type_holds_is_a_cell() {
    for of in ["\"[]\\\"a\"", "'!'..'z'", "low..'z'"] {
        let declarations = format!("cases * let low = '!' input g[1..2][1..2]: {of}");
        assert_eq!(read(&declarations, "[a\n\"]\n\"a\n[[\n]]\n\"\"").answer(), "\"]\n[[\n\"\"\n", "{of}");
    }
    assert_eq!(read("cases until \"[end]\" input g[1..1]: 0..9", "4 [end]").answer(), "4\n");
}

/// Declarations, an input as LeetCode prints it, what to show of it, and what that gives.
const LISTS: [[&str; 4]; 10] = [
    ["input a[1..*]: 0..9  input k: 1..9", "[1,2,3]\n1\n", "{a}|{k}", "1 2 3|1\n"],
    ["input a[1..*]: -9..99, k: 1..len(a)", "[-1,20] 2\n", "{a}|{k}", "-1 20|2\n"],
    ["input a[1..*]: 0..9  input b[1..*]: 0..9  input k: bool", "[1]\n[2,3]\n0\n", "{a}|{b}", "1|2 3\n"],
    ["input g[1..*][1..*]: 0..9  input k: 1..9", "[[1,2],[3,4],[5,6]]\n7\n", "{g[3]}|{k}", "5 6|7\n"],
    ["input g[1..*][1..2]: 0..99  input k: 1..9", "[[1,2]]\n7\n", "{g[1]}|{k}", "1 2|7\n"],
    [
        "input g[1..*][1..*]: \"01\"  input k: 1..9",
        "[[\"1\",\"0\"],[\"0\",\"1\"]]\n7\n",
        "{g[2]}|{k}",
        "01|7\n",
    ],
    ["input s[1..*]: 'A'..'Z'  input k: 1..9", "[\"A\",\"B\"]\n2\n", "{s}|{k}", "AB|2\n"],
    ["input for i in 1..* { a: 1..9, b: 1..9 }  input k: 1..9", "[[1,2],[3,4]]\n5\n", "{b}|{k}", "2 4|5\n"],
    [
        "input for i in 1..* { w: word 1..9 of 'a'..'z' }  input k: 1..9",
        "[\"ab\",\"c\"]\n5\n",
        "{w[2]}|{k}",
        "c|5\n",
    ],
    ["cases *  input a[1..*]: 0..9", "[1,2]\n[3]\n", "{a}", "1 2\n3\n"],
];

#[test]
fn a_closing_bracket_ends_a_list_that_more_input_follows() {
    let folder = Folder::new();
    for [declarations, input, shown, answer] in LISTS {
        folder.write("g.game", format!("{declarations} goal true minimize moves answer \"{shown}\""));
        let pretty = input.replace('[', "[\r\n  ").replace(',', ",\r\n  ").replace(']', "\r\n]");
        for input in [input, &input.replace('\n', ", "), &pretty] {
            assert_eq!(folder.run("solve g.game", input).answer(), answer, "{declarations} on {input}");
        }
        folder.write("in", input);
        assert_eq!(folder.run("validate g.game in", "").status, Some(0), "{input} is not what `gen` writes");
        folder.write("g.game", format!("{declarations} goal true minimize moves"));
        for seed in 0..4 {
            let drawn = folder.run(&format!("gen g.game --seed {seed} --size 5"), "").answer();
            assert!(folder.run("solve g.game", &drawn).answer().starts_with('0'), "{drawn}");
        }
    }
}

#[test]
fn such_a_list_needs_its_brackets_and_a_value() {
    let declarations = "input g[1..*]: 0..9  input k: 1..9";
    read(declarations, "1 2 3\n1").refused_at("1:1", "`g` must stand in brackets", "[1,2,3]");
    read(declarations, "[]\n1").refused_at("1:2", "the list ends too soon", "");
    read(declarations, "[10]\n1").refused_at("1:2", "single digits", "");
    read(declarations, "[1,2\n1").refused_at("1:1", "not closed", "");
    read(declarations, "[1,2]").refused_at("1:6", "`k` is missing", "");
}
