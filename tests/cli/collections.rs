//! Files of levels as they are published, and Sokoban's notation for moves.

use crate::run::{Folder, run};

const CORRIDOR: &str = "#######\n#@ $ .#\n#######\n";
/// The box goes down twice, after a step to the right.
const SHAFT: &str = "####\n#@ #\n##$#\n## #\n##.#\n####\n";

#[test]
fn every_spelling_of_a_level_gives_its_answer() {
    for level in [
        "#######\n#@-$_.#\n#######",
        "7#|#@-$-.#|7#|",
        "7#\n#p-b-.#\n3(2#)#",
        "; 1\n\n#######\n#@ $ .#\n#######\nTitle: One\nAuthor: Nobody\n\nSolution\nrRR\n",
        "::::::\n:: Wall: #  # ::\n######\n\nLevel 1\n'A name'\n#######\n\n#@ $ .#\n\n#######\n-----\n",
        "# Level 1\n#######\n#@ $ .#\n#######\nComment:\n#####\n#@$.#\n#####\nComment-End:\n",
        "\u{feff}1\r\n#######\r\n#@ $ .#\r\n#######\r\n",
    ] {
        assert_eq!(run("solve sokoban", level).answer(), "3\nrrr\n", "{level}");
    }
}

#[test]
fn each_level_of_a_collection_is_a_case() {
    for between in ["\n", "; 2\n", "Title: First\n\nSecond\n", "\n\n; 2\n\n"] {
        let both = [CORRIDOR, between, SHAFT].concat();
        assert_eq!(run("solve sokoban", &both).answer(), "3\nrrr\n3\nrdd\n", "{both}");
        assert_eq!(run("solve sokoban --case 2", &both).answer(), "3\nrdd\n");
        assert_eq!(run("count sokoban --case 1", &both).answer(), "1\n");
        run("solve sokoban --case 3", &both).fails(2, &["no case 3: the input has 2 cases"]);
    }
}

#[test]
fn a_title_stands_above_its_level_or_is_stated_below() {
    let text = format!("Author: Nobody\n\n; Hall\n\n{CORRIDOR}\n{SHAFT}Title: Shaft\n\nLast\n{CORRIDOR}");
    for (case, title) in [(1, "Hall"), (2, "Shaft"), (3, "Last")] {
        let shown = run(&format!("explain sokoban --case {case}"), &text).answer();
        assert_eq!(shown.lines().next().unwrap(), format!("Sokoban: {title}"));
    }
}

/// What is left of each could be solved.
#[test]
fn a_row_with_a_slip_is_not_taken_for_a_note() {
    for (level, place) in [
        ("#####\n#@$.#\n# x #\n#####\n", "7:3"),
        ("#####\n#@$.#\nxxxxx\n#####\n", "7:1"),
        ("##x##\n#@$.#\n#####\n", "5:3"),
        ("#####\n#@$.#\n####x\n", "7:5"),
    ] {
        run("solve sokoban", [CORRIDOR, "\n", level].concat()).refused_at(
            place,
            "cannot hold 'x'",
            "in case 2",
        );
    }
    run("solve sokoban", "A title\nand no level\n").fails(2, &["cannot hold 'A'"]);
    run("solve sokoban", "9999(9999(#))\n").fails(2, &["too many cells"]);
}

#[test]
fn capitals_are_read_for_pushes_only_and_written_on_request() {
    assert_eq!(run("solve sokoban --second-labels", CORRIDOR).answer(), "3\nrRR\n");
    assert_eq!(run("plays sokoban --second-labels", SHAFT).answer(), "r D D\n");
    assert_eq!(run("replay sokoban --moves rRR --json", CORRIDOR).json()["finished"], true);
    assert_eq!(run("replay sokoban --moves RRR", CORRIDOR).status, Some(1));
    let folder = Folder::new();
    folder.write("level", CORRIDOR);
    for (play, status) in [("rRR", 0), ("rrr", 0), ("rRr", 0), ("RRR", 1)] {
        for flag in ["", "--second-labels"] {
            let checked = folder.run(&format!("check sokoban level - {flag}"), format!("3\n{play}\n"));
            assert_eq!(checked.status, Some(status), "{play}: {}", checked.stderr);
        }
    }
}

#[test]
fn drawn_rooms_are_closed() {
    for seed in 0..8 {
        let room = run(&format!("gen sokoban --seed {seed} --size 7"), "").answer();
        let rows: Vec<&str> = room.lines().collect();
        assert!([rows[0], rows[rows.len() - 1]].concat().chars().all(|cell| cell == '#'), "{room}");
        assert!(rows.iter().all(|row| row.starts_with('#') && row.ends_with('#')), "{room}");
        assert_eq!(room.matches('$').count(), room.matches(['.', '+']).count(), "{room}");
    }
}

#[test]
fn the_numbers_around_a_rush_hour_board_are_passed_over() {
    let board = "......"; // A slides out at once.
    let board = [board, board, "AA....", board, board, board].concat();
    let lines = format!("01 {board} 5\n{board}\n\"1\",\"{board}\",\"5\"\n");
    assert_eq!(run("solve rush-hour", lines).answer(), "1\nA+4\n".repeat(3));
    run("solve rush-hour", format!("01 7 {board}")).refused_at("1:4", "cannot hold '7'", "");
}

#[test]
fn paragraphs_let_each_case_have_its_own_size() {
    let folder = Folder::new();
    let rules = "cases paragraphs  input g[1..*][1..*]: \"#.\"  goal true  minimize moves
                 answer \"{len(g)}x{len(g[1])}\"";
    folder.write("sizes.game", rules);
    assert_eq!(
        folder.run("solve sizes.game", "; one\n##\n..\n##\n\n\n#..\n; three\n.\n").answer(),
        "3x2\n1x3\n1x1\n"
    );
    folder.run("solve sizes.game", "##\n\n#x\n").refused_at("3:2", "cannot hold 'x'", "in case 2");
}
