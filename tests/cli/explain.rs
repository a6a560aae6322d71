//! `explain`. The tests in `tests/browser` drive its pages.

use unicode_width::UnicodeWidthStr;

use crate::run::{Folder, Outcome, run};

const BOARD: &str = "7  0 -3 2 6 0 -2 1";
const SKY: &str = "3 2  010 222 212 222 111";
const LEVEL: &str = "#######\n#@ $ .#\n#######\n";

/// `expected` begins with a line break, so that its lines align in the source.
#[track_caller]
fn shows(arguments: &str, input: &str, expected: &str) {
    let shown = run(&format!("explain {arguments}"), input).answer();
    assert_eq!(shown, expected[1..], "it shows:\n{shown}");
}

fn page(game: &str, input: &str) -> String {
    let folder = Folder::new();
    folder.run(&format!("explain {game} --html page.html"), input).answer();
    folder.read("page.html")
}

/// The published sample: `4 2` takes 6 steps, as do `6` and `2 2`, and `1 2 1` takes 15.
#[test]
fn checker_shows_each_throw_with_its_pushes() {
    shows(
        "checker --moves '1 2 1'",
        BOARD,
        "
The checker game: a dice race in the fewest steps (LMIO 1999)
best: 6 steps, 3 best plays

A best play
square    1   2   3   4   5   6   7
number    0  -3   2   6   0  -2   1
at rest   o               o       o

1. throw 4: 1 -> 5 (4 steps)
2. throw 2: 5 -> 7 (6 steps)

Your play
square    1   2   3   4   5   6   7
number    0  -3   2   6   0  -2   1
at rest   o               o       o

1. throw 1: 1 -> 2, push -3 -> 1 (2 steps) <- first mistake
2. throw 2: 1 -> 3, push +2 -> 5 (6 steps)
3. throw 1: 5 -> 6, push -2 -> 4, push +6 -> 7 (15 steps)

finished with 15 steps; the best is 6
move 1, `1`, is the first that lost something: after it the best is 8
better from move 1: 4 2
",
    );
}

#[test]
fn hide_and_seek_shows_both_routes() {
    shows(
        "hide-and-seek",
        "5 17",
        "
Hide and seek: -1, +1 or *2 along the number line (BOJ 12851)
best: 4 seconds, 2 best plays

A best play
5 [-1] 4 [*2] 8 [*2] 16 [+1] 17

The best routes
├┬ 5 [-1] 4 [*2] 8 [*2] 16 [+1] 17
│└ 5 [*2] 10 [-1] 9 [*2] 18 [-1] 17
",
    );
}

/// From 20, three steps back make 5 seconds in all.
#[test]
fn the_best_play_agrees_with_the_own_one_until_its_mistake() {
    shows(
        "hide-and-seek --moves '*2 *2 -1 -1 -1'",
        "5 17",
        "
Hide and seek: -1, +1 or *2 along the number line (BOJ 12851)
best: 4 seconds, 2 best plays

A best play
5 [*2] 10 [-1] 9 [*2] 18 [-1] 17

The best routes
├┬ 5 [*2] 10 [-1] 9 [*2] 18 [-1] 17
│└ 5 [-1] 4 [*2] 8 [*2] 16 [+1] 17

Your play
5 [*2] 10 [*2] (first mistake) 20 [-1] 19 [-1] 18 [-1] 17

finished with 5 seconds; the best is 4
move 2, `*2`, is the first that lost something: after it the best is 5
better from move 2: -1 *2 -1
",
    );
}

/// A cover of 2 clears rows 2 and 3, so every flight crashes in row 4. Lane 1 misses the first coin.
#[test]
fn raiden_shows_the_coins_the_weapon_and_the_crash() {
    shows(
        "raiden --moves '1 1 2 1'",
        SKY,
        "
Raiden: the most coins on a flight through a sky of bombs
best: 2 coins, 9 best plays

A best play
   lanes 1 to 3
1  .[o].    coin 1
2 [x]x x  | fires: clears to row 3
3  x[o]x  | coin 2
4 [#]# #    crash
5  o o o
[ ] plane  o coin  # bomb  x cleared

Your play
   lanes 1 to 3
1 [.]o .    <- first mistake
2 [x]x x  | fires: clears to row 3
3  x[o]x  | coin 1
4 [#]# #    crash
5  o o o
[ ] plane  o coin  # bomb  x cleared

finished with 1 coin; the best is 2
move 1, `1`, is the first that lost something: after it the best is 1
better from move 1: 2 1 2 1
",
    );
}

#[test]
fn a_game_with_draw_shows_its_pictures() {
    shows(
        "sokoban",
        LEVEL,
        "
Sokoban
best: cost 3, 1 best play

A best play
start              1. r (1)           2. r (2)           3. r (3), solved
 # # # # # # #      # # # # # # #      # # # # # # #      # # # # # # #
 # @   $   . #      #[  @]$   . #      #  [  @ $]. #      #    [  @ *]#
 # # # # # # #      # # # # # # #      # # # # # # #      # # # # # # #

[ ] changed
",
    );
}

/// Pots of 3 and 5 litres, and 4 are wanted.
#[test]
fn a_game_without_draw_shows_its_variables() {
    shows(
        "poj-3414",
        "3 5 4",
        "
Pots (POJ 3414)
best: 6 moves, 1 best play

A best play
start                  1. FILL(2)             2. POUR(2,1)
water 0 0              water 0[5]             water[3 2]

3. DROP(1)             4. POUR(2,1)           5. FILL(2)
water[0]2              water[2 0]             water 2[5]

6. POUR(2,1), solved
water[3 4]

[ ] changed

The input, with what the play reads
wanted = 4
       1  2
 size [3][5]

The fewest moves from each position on
 water[2]  0  1  2  3  4  5
 water[1]
        0 [6] 2 [3] 6  0 [5]
        1  3              4
        2 [2]            [1]
        3  7  1 [4] 5 [0] 6
",
    );
}

#[test]
fn an_illegal_move_is_named() {
    run("explain hide-and-seek --moves '-1 x'", "5 17").fails(1, &["move 2, `x`, is not legal at point 4"]);
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    let long_board = format!("40 {}", "0 ".repeat(40));
    let far = format!("1 1{}", "0".repeat(99));
    let wide_sky = format!("30 1\n{}", ("012".repeat(10) + "\n").repeat(10));
    for (game, moves, input) in [
        ("checker", "1 2 1", BOARD),
        ("checker", "1", &long_board),
        ("hide-and-seek", "*2 *2 -1 -1 -1", "5 17"),
        ("hide-and-seek", "-1", &far),
        ("raiden", "1 1 2 1", SKY),
        ("raiden", "1", &wide_sky),
        ("sokoban", "r l", LEVEL),
        ("poj-3414", "FILL(1)", "3 5 4"),
    ] {
        let folder = Folder::new();
        let mut command = folder.command(&["explain", game, "--moves", moves], input);
        let shown = Outcome::from(command.env("COLUMNS", "40").output().unwrap()).answer();
        assert!(shown.lines().all(|line| line.width() <= 40), "{shown}");
        assert!(shown.contains("Your play"), "{shown}");
    }
}

#[test]
fn titles_and_labels_stay_text() {
    let folder = Folder::new();
    let rules = r#"game "</script><b>\"T\" & 'U' ESC[31m"
input n: 1..9
state x: 0..n
move step as "</script>\"&'ESC[2J" { x += 1; require x <= n }
goal x == n
minimize moves
"#;
    folder.write("odd.game", rules.replace("ESC", "\x1b"));

    let shown = folder.run("explain odd.game", "1").answer();
    assert!(shown.starts_with("</script><b>\"T\" & 'U' \u{fffd}[31m\n"), "{shown}");
    assert!(shown.contains("play\n</script>\"&'\u{fffd}[2J") && !shown.contains('\x1b'), "{shown}");

    folder.run("explain odd.game --svg odd.svg --html odd.html", "1").answer();
    for (name, scripts) in [("odd.svg", 0), ("odd.html", 2)] {
        let file = folder.read(name);
        assert!(
            file.contains("&lt;/script&gt;&lt;b&gt;&quot;T&quot; &amp; &#39;U&#39; \u{fffd}[31m"),
            "{file}"
        );
        assert!(file.contains("&lt;/script&gt;&quot;&amp;&#39;\u{fffd}[2J"), "{file}");
        assert_eq!(file.matches("</script>").count(), scripts, "{file}");
        assert!(!file.contains("<b>") && !file.contains('\x1b'), "{file}");
    }
}

#[test]
fn a_hundred_digit_target_gives_a_small_page_that_says_what_is_left_out() {
    let page = page("hide-and-seek", &format!("1 1{}", "0".repeat(99)));
    assert!(page.len() < 5_000_000);
    assert!(page.contains("Only moves 1 to 120 of the best play&#39;s 408 are shown"));
    assert!(page.contains("too many positions to chart"));
}

#[test]
fn a_long_walk_is_one_move_with_its_length() {
    let page = page("hide-and-seek", "1000000000000000000 0");
    assert!(page.len() < 5_000_000);
    assert!(page.contains("best: 1000000000000000000 seconds, 1 best play"));
    assert!(page.contains("-1 \u{d7}99999999999999999"));
    assert!(page.contains("too many positions to chart"));
}

#[cfg(unix)]
#[test]
fn stress_prints_a_command_that_explains_its_counterexample() {
    let folder = Folder::new();
    let found = folder.run("stress hide-and-seek -- echo 0", "");
    let command = found.stdout.lines().last().unwrap().strip_prefix("to see the answer: bestplay ").unwrap();
    assert_eq!(command, "explain hide-and-seek counterexample.in");
    assert!(folder.run(command, "").answer().contains("best: 0 seconds, 1 best play"));
    let with_chance = folder.run("stress sushi -- echo 0", "").stdout;
    assert!(with_chance.ends_with("bestplay explain sushi counterexample-2.in\n"), "{with_chance}");
}

#[test]
fn the_readmes_picture_is_what_the_program_draws() {
    let drawn = run("explain raiden --svg -", include_str!("../../docs/flight.in")).answer();
    let saved = include_str!("../../docs/flight.svg").replace('\r', "");
    assert!(
        drawn.replace('\r', "") == saved,
        "run: bestplay explain raiden docs/flight.in --svg docs/flight.svg"
    );
}
