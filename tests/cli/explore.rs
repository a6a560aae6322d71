//! `explore --past-goals`, and saving the hardest position.

use serde_json::json;

use crate::run::{Folder, run};

/// The stacks of 5 pancakes, by the flips that they need.
#[test]
fn from_a_solved_position_it_gives_the_table_of_the_whole_puzzle() {
    assert_eq!(run("explore pancakes --json", "5  1 2 3 4 5").json()["positions"], 1);
    for flag in ["", "--interpret", "--no-warm-up"] {
        let explored = run(&format!("explore pancakes --past-goals --json {flag}"), "5  1 2 3 4 5").json();
        assert_eq!(explored["by_distance"], json!([1, 4, 12, 35, 48, 20]));
        assert_eq!(explored["hardest"]["moves_to_finish"], 5);
    }
}

/// The stacks of 9 pancakes are OEIS A092113. Their 2.9 million moves would not fit.
#[test]
fn a_large_game_is_explored_without_storing_its_moves() {
    let (command, stack) = ("explore pancakes --past-goals --json --memory 40M", "9  1 2 3 4 5 6 7 8 9");
    for threads in [1, 2] {
        let explored = run(&format!("{command} --threads {threads}"), stack).json();
        assert_eq!(
            explored["by_distance"],
            json!([1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804])
        );
    }
    run(&format!("{command} --plain"), stack).fails(3, &["memory limit"]);
}

#[test]
fn an_error_past_a_goal_is_shown() {
    let folder = Folder::new();
    folder.write("walk.game", "state x: 0..2  move on { x += 1 }  goal x == 2  minimize moves");
    assert_eq!(folder.run("explore walk.game --json", "").json()["positions"], 3);
    folder
        .run("explore walk.game --past-goals", "")
        .fails(2, &["`x`", "after the moves on on", "from goals too"]);
}

#[test]
fn the_saved_position_needs_the_most_moves() {
    let ice = format!("S..#.... ........ ..E..... ..#..... {}", "........ ".repeat(4));
    for (game, input) in [
        ("pancakes", "5  1 2 3 4 5"),
        ("sokoban", "#######\n#.  $ #\n# $ #@#\n#.    #\n#######\n"),
        ("rush-hour", "....B. ....B. ..AA.. ...... ...... ......"),
        ("labyrinth", "2 4  .AB. .#.."),
        ("ice", &ice),
    ] {
        let folder = Folder::new();
        let explored =
            folder.run(&format!("explore {game} --past-goals --json --save-hardest hard.in"), input).json();
        assert_ne!(explored["hardest"]["reached_by"], json!([]), "{game}");
        let solved = folder.run(&format!("solve {game} hard.in --json"), "").json();
        assert_eq!(solved["best"], explored["hardest"]["moves_to_finish"].to_string(), "{game}");
    }
}

#[test]
fn a_position_that_no_input_gives_is_refused() {
    let folder = Folder::new();
    let rules = "input n: 0..9  state x: 0..20 = n  move back { require x > 0; x -= 1 }  move on { x += 1 }
                 goal x == n + 2  minimize moves";
    folder.write("walk.game", rules);
    folder.write("hard.in", "old");
    folder.run("explore walk.game --save-hardest hard.in", "3").fails(2, &["makes another game"]);
    folder
        .run("explore hide-and-seek --save-hardest hard.in", "3 5")
        .fails(2, &["cannot be written as an input"]);
    assert_eq!(folder.read("hard.in"), "old");
}

#[test]
fn a_command_for_one_case_says_which_of_several_it_took() {
    let folder = crate::run::Folder::new();
    let rules =
        "cases * input n: 1..9 state x: 0..9 move up { require x < n; x += 1 } goal x == n minimize moves";
    folder.write("my.game", rules);
    for command in ["explore", "replay --moves up", "plays", "explain"] {
        let first = folder.run(&format!("{command} my.game --case 1"), "2 3 4").answer();
        let unasked = folder.run(&format!("{command} my.game"), "2 3 4");
        assert_eq!((unasked.status, &unasked.stdout), (Some(0), &first));
        assert!(unasked.stderr.contains("case 1 of 3; --case"), "{unasked:?}");
        assert_eq!(folder.run(&format!("{command} my.game"), "2").answer(), first);
    }
}
