//! The input, the table and the tree in `explain`.

use crate::run::{Folder, run};

/// Without the spaces that line columns up.
fn lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn assert_has(shown: &str, wanted: &[&str]) {
    for line in wanted {
        assert!(lines(shown).iter().any(|other| other == line), "no line `{line}` in\n{shown}");
    }
}

#[test]
fn a_blank_label_is_shown_by_the_name_of_its_move() {
    assert_has(&run("explain lcs", "axyb abyxb").answer(), &["a drop_s drop_t y drop_t b"]);
    let folder = Folder::new();
    folder.write(
        "a.game",
        "state x: 0..3\nmove small as \"s\" { x += 1; cost += 1 }\nmove big(k: 2..2) as \"\" { require x == 0; x += k; cost += 1 }\n\
         goal x == 3\nminimize cost",
    );
    assert_has(
        &folder.run("explain a.game --moves 's s s'", "").answer(),
        &["better from move 1: big(k = 2) s"],
    );
}

#[test]
fn a_count_has_a_table_of_the_plays_from_each_position() {
    assert_has(&run("explain coins", "3 9  2 3 5").answer(), &["3 plays", "1 2 [3][2] [2] [1] 0"]);
}

#[test]
fn a_remainder_is_not_shown_as_the_probability() {
    assert_eq!(run("solve sugoroku", "6 6 4").answer(), "937394582\n");
    assert_has(&run("explain sugoroku", "6 6 4").answer(), &["probability 0.517747"]);
    let page = run("play sugoroku --html -", "6 6 4").stdout;
    assert!(page.contains(r#""mean":"0.517747""#) && !page.contains("937394582"));
}

#[test]
fn an_array_of_two_numbers_spans_a_table() {
    let folder = Folder::new();
    let rules = "state p['x'..'y'][0..0]: 0..1 = 1  move m(c: \"xy\") { p[c][0] = 0 }  goal p['x'][0] + p['y'][0] == 0";
    folder.write("a.game", format!("{rules}  minimize moves"));
    assert_has(&folder.run("explain a.game", "").answer(), &["p['y'][0] 0 1", "p['x'][0]"]);
}

#[test]
fn a_map_of_samples_shows_the_strategy_or_else_the_values() {
    let folder = Folder::new();
    let drawn = |game: &str| folder.run(&format!("explain {game} --svg -"), "").answer();
    let alone = drawn("pig-alone --set target=200");
    assert!(alone.contains(": the best moves") && !alone.contains(r#"<rect class="heat""#));
    // From more successes than tries, `won` would leave its range many moves later.
    folder.write(
        "a.game",
        "state tried: 0..200, won: 0..200  goal tried == 200  maximize expected points\n\
         move bold { tried += 1; if chance(1, 2) { won += 1; points += 3 } }  move safe { tried += 1; points += 1 }",
    );
    assert!(drawn("a.game").contains("darker is greater"));
    // With nothing at stake, the only move is to roll.
    assert!(drawn("pig --set target=40").contains("darker is greater"));
}

#[test]
fn two_players_and_chance_have_their_first_moves_weighed() {
    let stones = run("explain stones", "2 9  2 3").answer();
    assert_has(&stones, &["2: loss in 4, gives up the win", "3: win in 3, best", "3 2 3"]);
    assert_has(&run("explain deque", "4  10 80 90 30").answer(), &["with best play, Taro wins by 10"]);
    let pig = run("explain pig-alone --set target=30", "").answer();
    assert!(pig.contains("A best move there") && pig.contains("roll"), "{pig}");
    assert!(run("explain pig-alone --svg -", "").answer().contains(">hold</text>"));
}

#[test]
fn a_route_shows_the_fares_that_are_paid() {
    let drawing = run("explain flights --svg -", "3 6  1 2 9  1 2 8  1 2 7  1 2 2  2 3 5  2 3 1").answer();
    let paid =
        drawing.split("class=\"small toll-text\"").skip(1).filter_map(|rest| rest.split(['>', '<']).nth(1));
    assert_eq!(paid.collect::<Vec<_>>(), ["2", "1"]);
}

#[test]
fn the_input_is_laid_out_as_it_is_declared() {
    assert_has(
        &run("explain poj-1163", "3  7  3 8  8 1 0").answer(),
        &["number 1 2 3", "1 [7]", "2 [3] 8", "3 [8] 1 0"],
    );
    assert_has(&run("explain biased-coins", "3  0.30 0.60 0.80").answer(), &["p 0.30 0.60 0.80"]);
    let tree = run("explain independent-set --svg -", "3  1 2  2 3").answer();
    assert_eq!(tree.matches("data-vertex").count(), 3);
}

#[test]
fn a_large_table_says_what_it_leaves_out() {
    let input = format!("{} {}", "abcab".repeat(60), "bacba".repeat(60));
    let shown = run("explain lcs", &input).answer();
    assert!(shown.contains("Only 24 of 300 are shown") && shown.contains("only around the start"), "{shown}");
    assert!(run("explain lcs --svg -", &input).answer().contains("class=\"heat\""));
    assert!(run("explain lcs --html -", &input).answer().len() < 2_000_000);
}

#[test]
fn an_error_beyond_the_best_plays_leaves_only_a_gap() {
    let folder = Folder::new();
    let rules = "state x: 0..9\nmove near { require x == 0; x = 9 }\nmove far { require x < 9; x += 1; require 6 / (3 - x) < 99 }\n\
                 goal x == 9\nminimize moves";
    folder.write("a.game", rules);
    assert_has(&folder.run("explain a.game", "").answer(), &["best: 1 move, 1 best play", "near"]);
}

#[test]
fn a_sky_of_forty_rows_is_whole_on_a_page() {
    let page = run("explain raiden --html -", format!("2 0\n{}", "10\n".repeat(40))).answer();
    assert!(
        page.contains("best: 40 coins") && !page.contains("Only moves") && !page.contains("Only a window")
    );
}
