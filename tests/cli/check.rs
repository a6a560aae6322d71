//! `bestplay check`

use crate::run::Folder;
use crate::samples::{LOOPING_BOARD, PUBLISHED_BOARD};

/// Strides of 1 and 2 cost their length, and one of 3 costs more.
const STRIDES: &str = r#"game "Strides"
cases 1..5
input n: 0..9
state x: 0..9 = 0
move one   as "1" { require x + 1 <= n; x += 1; cost += 1 }
move two   as "2" { require x + 2 <= n; x += 2; cost += 2 }
move three as "3" { require x + 3 <= n; x += 3; cost += 9 }
goal x == n
minimize cost
"#;

/// Asserts each output's exit status and a phrase of its message, in both protocols.
/// `game` is a name, or else the rules.
#[track_caller]
pub fn verdicts(game: &str, input: &str, outputs: &[(&str, usize, &str)]) {
    let folder = Folder::new();
    folder.write("my.game", game);
    let game = if game.contains('\n') { "my.game" } else { game };
    folder.write("in", input);
    folder.write("ans", folder.run(&format!("solve {game} in"), "").answer());
    for &(output, status, phrase) in outputs {
        folder.write("out", output);
        let prefix = ["ok ", "wrong answer ", "wrong output format "][status];
        let testlib = folder.run(&format!("check {game} in out ans"), "");
        assert!(testlib.stderr.starts_with(prefix), "{output:?}: {}", testlib.stderr);
        testlib.fails(status as i32, &[phrase]);

        let kattis = folder.run(&format!("check --protocol kattis {game} in ans ./"), output);
        kattis.fails(if status == 0 { 42 } else { 43 }, &[]);
        assert!(folder.read("judgemessage.txt").contains(phrase));
    }
}

#[test]
fn numbers_are_compared_token_by_token() {
    verdicts(
        "hide-and-seek",
        "5 17",
        &[
            ("4\n2\n", 0, ""),
            ("\u{feff} 4\t2\r\n\r\n", 0, ""),
            ("4 3", 1, "token 2 is 3, but 2 was expected"),
            ("42", 1, "token 1"),
            ("4", 2, "ends"),
            ("", 2, "ends"),
            ("4.0 2", 2, "`4.0`"),
            ("4 2 1", 2, "left over"),
        ],
    );
}

#[test]
fn every_best_play_is_accepted_and_any_other_is_told_why_not() {
    verdicts(
        "checker",
        PUBLISHED_BOARD,
        &[
            ("2\n2\n", 0, ""),
            ("4 2", 0, ""),
            ("6", 0, ""),
            ("4", 1, "unfinished"),
            ("", 1, "unfinished"),
            ("4 7", 1, "move 2"),
            ("6 1", 1, "after the end"),
            ("3", 1, "9 steps, but the best is 6"),
            ("six", 2, "six"),
        ],
    );
    verdicts("checker", LOOPING_BOARD, &[("1 6", 1, "move 1")]);
}

#[test]
fn each_case_has_its_own_play_and_length() {
    verdicts(
        &format!("{STRIDES}answer \"{{length}}\\n{{play}}\""),
        "3  3 0 2",
        &[
            ("3 1 1 1  0  1 2", 0, ""),
            ("2 2 1  0  2 1 1", 0, ""),
            ("2 1 1 1  0  1 2", 1, "case 1"),
            ("1 3  0  1 2", 1, "case 1: the play scores cost 9, but the best is 3"),
            ("2 1 2  0  1 1", 1, "case 3: the play is unfinished"),
            ("2 1 2  0  2 2", 1, "case 3"),
            ("2 1 2  0  1 2 1", 1, "case 3"),
            ("x 1 2  0  1 2", 2, "case 1"),
        ],
    );
}

#[test]
fn a_length_alone_may_be_that_of_any_best_play() {
    let rules = format!("{STRIDES}answer \"{{best}} {{length}}\"");
    verdicts(
        &rules,
        "1 4",
        &[("4 2", 0, ""), ("4 3", 0, ""), ("4 4", 0, ""), ("4 1", 1, ""), ("4 5", 1, "")],
    );
}

#[test]
fn a_label_that_fits_several_moves_is_read_in_every_way() {
    let shared = STRIDES.replace("as \"2\"", "as \"1\"") + "answer \"{play}\"";
    verdicts(
        &shared,
        "1 4",
        &[("1 1", 0, ""), ("1 1 1", 0, ""), ("1", 1, "unfinished"), ("1 1 1 1 1", 1, "")],
    );
    let prefixed = STRIDES.replace("as \"2\"", "as \"12\"") + "answer \"{play}\" joined \"\"";
    verdicts(&prefixed, "1 3", &[("112", 0, ""), ("121", 0, ""), ("21", 1, "move 1"), ("1212", 1, "")]);
}

#[test]
fn whether_there_is_a_play_is_part_of_the_answer() {
    verdicts(
        "labyrinth",
        "2 2\nA.\n.B\n",
        &[("YES\n2\nRD", 0, ""), ("YES\n2\nDR", 0, ""), ("YES\n2\nDD", 1, "move 2"), ("NO", 1, "no play")],
    );
    verdicts("labyrinth", "1 3\nA#B\n", &[("NO", 0, ""), ("YES\n2\nRR", 1, "`NO`")]);
}

const PLURAL: &str = r#"input n: 1..9
state at: 0..n
move step as "S" { at += 1 }
goal at == n
minimize moves
answer "{length} {if length == 1 { "move" } else { "moves" }}: {play}""#;

#[test]
fn the_words_around_a_play_may_depend_on_its_length() {
    verdicts(
        PLURAL,
        "3",
        &[("3 moves: S S S", 0, ""), ("3 move: S S S", 1, "`moves:`"), ("2 moves: S S", 1, "")],
    );
    verdicts(PLURAL, "1", &[("1 move: S", 0, ""), ("1 moves: S", 1, "`move:`")]);
}

#[test]
fn a_length_may_touch_a_play_of_numbers_and_empty_labels() {
    let rules = r#"input n: 1..9
input a[1..n]: 0..1
state seen: 0..n
move skip as "" { seen += 1 }
move take as "{seen}" { seen += 1; require a[seen] == 1; ones += 1 }
goal seen == n
maximize ones
answer "{length}{play}""#;
    verdicts(rules, "3  1 0 0", &[("31", 0, ""), ("3 1", 0, ""), ("3", 1, ""), ("32", 1, ""), ("21", 1, "")]);
}

#[test]
fn space_is_free_between_labels_and_never_inside_one() {
    verdicts("labyrinth", "2 2  A.  .B", &[("YES 2 D R", 0, ""), ("Y ES 2 DR", 1, ""), ("YES2 DR", 1, "")]);
    let rules =
        STRIDES.replace("as \"2\"", "as \"22\"").replace("as \"1\"", "as \"a b\"") + "answer \"{play}\"";
    verdicts(
        &rules,
        "1 3",
        &[
            ("22 a b", 0, ""),
            ("a\nb 22", 0, ""),
            ("a b22", 1, ""),
            ("2 2 a b", 1, "move 1"),
            ("22 ab", 1, "move 2"),
        ],
    );
}

#[test]
fn labels_that_the_answer_parts_may_not_touch() {
    verdicts(
        "boj-13913",
        "5 17",
        &[("4  5 4 8 16 17", 0, ""), ("4  5 481617", 1, "move 1"), ("4 54 8 16 17", 1, "")],
    );
    verdicts("checker", PUBLISHED_BOARD, &[("42", 1, "move 1, `42`"), ("22", 1, "move 1")]);
    let arrows = format!("{STRIDES}answer \"{{play}}\" joined \" -> \"");
    verdicts(&arrows, "1 3", &[("1\n->  2", 0, ""), ("1->2", 2, ""), ("1 ->2", 2, ""), ("1-> 2", 2, "")]);
    let commas = format!("{STRIDES}answer \"{{play}}\" joined \",\"");
    verdicts(&commas, "1 3", &[("1,2", 0, ""), ("1 , 2", 0, "")]);
    let own_spaces = STRIDES.replace("\" {", " \" {") + "answer \"{play}\" joined \"\"";
    verdicts(&own_spaces, "1 3", &[("1 2", 0, ""), ("12", 1, "")]);
}

#[test]
fn a_play_within_a_branch_may_be_any_best_play() {
    let by_best =
        format!(r#"{STRIDES}answer "{{if best > 0 {{ "{{best}}: {{play}}" }} else {{ "none" }}}}""#);
    let outputs = [
        ("3: 2 1 none", 0, ""),
        ("3: 1 1 1 none", 0, ""),
        ("3: 3 none", 1, "cost 9"),
        ("3: 1 2 0:", 1, "case 2"),
    ];
    verdicts(&by_best, "2  3 0", &outputs);
    let by_length =
        format!(r#"{STRIDES}answer "{{if length < 3 {{ "{{play}}" }} else {{ "over {{length - 1}}" }}}}""#);
    verdicts(&by_length, "1 3", &[("1 2", 0, ""), ("over 2", 0, ""), ("1 1 1", 1, ""), ("over 1", 1, "")]);
}

#[test]
fn a_long_play_whose_labels_are_mostly_empty_gets_its_verdict() {
    let rules = r#"input n: 1..3000
input a[1..n]: "abcd"
input b[1..n]: "abcd"
state i: 0..n
state j: 0..n
move left as "" { require i < n; i += 1 }
move right as "" { require j < n; j += 1 }
move both as "{a[i]}" { require i < n and j < n; i += 1; j += 1; require a[i] == b[j]; letters += 1 }
goal i == n and j == n
maximize letters
answer "{play}" joined """#;
    // Each letter of a block but the `c` and the `d` can be kept, and only one of those.
    let input = format!("400 {} {}", "abcd".repeat(100), "abdc".repeat(100));
    let right = "abc".repeat(50) + &"abd".repeat(50);
    verdicts(rules, &input, &[(&right, 0, ""), (&right[1..], 1, ""), (&(right.clone() + "a"), 1, "")]);
}

/// The best play for 6 goes through 3, where the estimate is too high.
pub const HIGH_ESTIMATE: &str = "input n: 1..100
state at: 0..n
move one   { at += 1; cost += 2 }
move three { at += 3; require at <= n; cost += 3 }
goal at == n
estimate if at == 3 and n > 3 { 100 } else { 0 }
minimize cost
";

#[test]
fn a_false_estimate_is_blamed_in_place_of_the_output() {
    let folder = Folder::new();
    folder.write("in", "6");
    for (answer, right) in [("{best}", "6"), ("{play}", "three three"), ("{count}", "1")] {
        folder.write("my.game", format!("{HIGH_ESTIMATE}answer \"{answer}\""));
        folder.run("check my.game in -", right).fails(3, &["FAIL the estimate is too high", "my.game:6"]);
        folder.run("check my.game in - --no-estimate", right).fails(0, &[]);
    }
    // The play of cost 9 that the estimate leads to is not accepted either.
    folder.write("my.game", HIGH_ESTIMATE);
    folder.run("check my.game in -", "9").fails(3, &["FAIL the estimate is too high"]);
}

#[test]
fn a_true_estimate_changes_no_verdict() {
    let rules = HIGH_ESTIMATE.replace("{ 100 }", "{ 1 }");
    verdicts(&rules, "6", &[("6", 0, ""), ("5", 1, "but 6 was expected"), ("7", 1, "but 6 was expected")]);
}

#[test]
fn a_verdict_names_the_estimate_if_there_is_no_room_to_do_without_it() {
    let folder = Folder::new();
    folder.write(
        "my.game",
        "state at[1..12]: 0..9
move add(i: 1..12) { require at[i] < 9; at[i] += 1 }
goal all(i in 1..4: at[i] == 9)
estimate sum(i in 1..4: 9 - at[i])
minimize moves",
    );
    folder.write("in", "");
    folder
        .run("check my.game in - --memory 30M", "35")
        .fails(1, &["this rests on the estimate at my.game:4"]);
}

#[test]
fn the_first_move_of_any_best_play_is_accepted() {
    let alone = format!("{STRIDES} answer \"{{best}} {{move}}\"");
    let outputs = [("3 1 0", 0, ""), ("3 2 0", 0, ""), ("3 3 0", 1, "token 2"), ("3 1 0 1", 2, "left over")];
    verdicts(&alone, "2  3 0", &outputs);
    let with_length = format!("{STRIDES} answer \"{{move}} {{length}}\"");
    verdicts(&with_length, "1  3", &[("1 3", 0, ""), ("1 2", 0, ""), ("2 2", 0, ""), ("2 3", 1, "")]);
    let with_play = format!("{STRIDES} answer \"{{move}}: {{play}}\"");
    verdicts(
        &with_play,
        "1  3",
        &[("2: 2 1", 0, ""), ("1: 1 2", 0, ""), ("1: 2 1", 1, ""), ("2: 1 2", 1, "")],
    );
}

#[test]
fn every_value_of_for_each_is_judged() {
    let outputs = [
        ("0\n5\n2", 0, ""),
        ("0 6 2", 1, "target = 2: token 1 is 6, but 5 was expected"),
        ("0 5", 2, "target = 3: the output ends"),
        ("0 5 2 2", 2, "left over"),
        ("0 52", 1, "target = 2"),
    ];
    verdicts("shortest-routes", "3 4  1 2 6  1 3 2  3 2 3  1 3 4", &outputs);

    let rules =
        STRIDES.replace("state x: 0..9 = 0", "for each from in 0..n - 1 joined \",\" state x: 0..9 = from");
    let outputs = [
        ("1,1,1 1", 0, ""),
        ("2,2,1 1", 0, ""),
        ("3,2,1 1", 1, "case 1: from = 0"),
        ("2,2,2 1", 1, "case 1: from = 2"),
        ("2,2,1 2", 1, "case 2: from = 0"),
    ];
    verdicts(&format!("{rules} answer \"{{move}}\""), "2  3 1", &outputs);
}
