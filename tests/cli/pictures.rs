//! Looks, graphs and long plays in `explain`.

use crate::run::{Folder, run};

const ROOM: &str = "  ####\n###  #\n#@$ .#\n# *  #\n######\n";
const FLIGHTS: &str = "4 5  1 2 7  1 3 20  2 3 8  3 4 9  2 1 5";

#[test]
fn a_legend_names_the_looks_that_are_shown() {
    let drawing = run("explain sokoban --svg -", ROOM).answer();
    for text in ["player", "box", "target", "box on a target", "2. r (2), solved"] {
        assert!(drawing.contains(&format!(">{text}</text>")), "{text}");
    }
    assert!(
        run("explain rush-hour --svg -", format!("{0}AA....{0}......", ".".repeat(12)))
            .answer()
            .contains(">exit<")
    );
}

#[test]
fn a_mistake_in_a_look_is_named() {
    let folder = Folder::new();
    for (look, message) in [
        ("look 'x' gren", "did you mean `green`?"),
        ("look 'x' zigzag", "the shapes are tile, block"),
        ("look 'x' red blue", "one colour"),
        ("look 'z'..'a'", "cannot have this range"),
        ("look 'x' on \"ab\"", "the character underneath"),
    ] {
        folder.write("a.game", format!("goal true  minimize moves  draw(c: 1..2) = 'x'  {look}"));
        folder.run("solve a.game", "").fails(2, &[message]);
    }
    folder.write("a.game", "look 'x' red  goal true  minimize moves");
    folder.run("solve a.game", "").fails(2, &["no picture for this `look`"]);
    folder.write(
        "a.game",
        "state look: 0..1, xsb: 0..1  move red { look = 1 }  goal look > xsb  minimize moves",
    );
    assert_eq!(folder.run("solve a.game", "").answer(), "1\n");
}

#[test]
fn the_name_of_a_look_stays_text() {
    let folder = Folder::new();
    folder.write(
        "a.game",
        "goal true  minimize moves  draw(c: 1..2) = '<'  look '<' lettered \"</script><b>\"",
    );
    for command in ["explain a.game --svg -", "explain a.game --html -", "play a.game --html -"] {
        let file = folder.run(command, "").answer();
        assert!(file.contains("&lt;/script&gt;&lt;b&gt;") && !file.contains("<b>"), "{file}");
    }
}

#[test]
fn a_game_on_a_graph_shows_its_route() {
    let shown = run("explain flights", FLIGHTS).answer();
    assert!(shown.contains("1. 1 -> 2: at = 2 (price 7)\n2. 2 -> 3: at = 3 (price 15)\n"), "{shown}");
    let drawing = run("explain flights --svg -", FLIGHTS).answer();
    assert_eq!(drawing.matches(r#"class="other""#).count(), 5);
    assert_eq!(drawing.matches(r#"class="move""#).count(), 3);
    assert!(drawing.contains(">20</text>"));
}

#[test]
fn a_wide_picture_is_shown_whole() {
    let shown = run("explain hanoi", "4 5").answer();
    let last = shown.lines().rfind(|line| line.contains('=')).unwrap();
    assert!(last.ends_with(&"=".repeat(11)) && last.matches('|').count() == 3, "{shown}");
}

#[test]
fn the_window_follows_a_play_through_a_large_picture() {
    let maze = format!("1 300  A{}B", ".".repeat(298));
    let shown = run("explain labyrinth", &maze).answer();
    assert_eq!(shown.matches('@').count(), 121, "{shown}");
}

#[test]
fn a_page_holds_a_thousand_moves() {
    let page = run("explain hanoi --html -", "3 10").answer();
    assert!(page.contains("best: 1023 moves") && !page.contains("Only moves") && page.len() < 1_000_000);
}

#[test]
fn backticks_are_not_shown() {
    let page = run("explain hide-and-seek --moves '*2 *2' --html -", "5 17").answer();
    assert!(page.contains("move 2, <code>*2</code>, is the first"));
    assert!(!run("explain hide-and-seek --moves '*2 *2' --svg -", "5 17").answer().contains('`'));
}
