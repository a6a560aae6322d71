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

#[test]
fn a_row_whose_walls_are_boxes_may_have_runs_and_letters() {
    let plain = "########\n#@#. $ #\n# #### #\n* **** *\n*      *\n########\n";
    let answer = run("solve sokoban", plain).answer();
    assert!(answer.starts_with("13\n"), "{answer}");
    for rows in ["*-4*-*\n*6-*", "B-BBBB-B\nB6_B", "*-4B-*|*3(2-)*"] {
        let level = format!("1.\n8#\n#@#.-$-#\n#-4#-#\n{rows}\n8#\n");
        assert_eq!(run("solve sokoban", level).answer(), answer, "{rows}");
    }
    for level in ["5*\n*pb.*\n5*", "2b\n5#\n-pb.-\n5#"] {
        assert_eq!(run("solve sokoban", level).answer(), "1\nr\n", "{level}");
    }
}

#[test]
fn a_comment_with_no_end_hides_no_level() {
    for (first, last) in [
        ("Comment:\n\n", "Comment: a long\nremark\nComment-End:\n"),
        ("Comment:\nTwo\n", "Comment:\nComment-End:\n"),
        ("Comment: short\n\n", "Comment-End:\n"),
    ] {
        let text = [CORRIDOR, first, SHAFT, "\nThree\n", CORRIDOR, last].concat();
        assert_eq!(run("solve sokoban", &text).answer(), "3\nrrr\n3\nrdd\n3\nrrr\n", "{text}");
    }
}

#[test]
fn a_board_with_no_player_is_refused() {
    for board in ["#####\n# $.#\n#####\n", "#####\n# * #\n#####\n", "5#|#3-#|5#\n"] {
        for between in ["\n", "\n; 2\n"] {
            run("solve sokoban", [CORRIDOR, between, board].concat()).fails(2, &["'@'", "in case 2"]);
            run("solve sokoban", [board, between, CORRIDOR].concat()).fails(2, &["'@'", "in case 1"]);
        }
    }
}

#[test]
fn levels_in_xml_are_cases_with_titles() {
    let level = |title: &str, board: &str| {
        let rows: String = board.lines().map(|row| format!("<L>{row}</L>\r\n")).collect();
        format!("<Level Id=\"{title}\">\r\n{rows}</Level>\r\n")
    };
    let text = format!(
        "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\r\n<SokobanLevels><Description>\r\n#@$.#\r\n</Description>\
         <LevelCollection>\r\n{}{}</LevelCollection></SokobanLevels>",
        level("Hall", CORRIDOR),
        level("Up &amp; down", SHAFT),
    );
    assert_eq!(run("solve sokoban", &text).answer(), "3\nrrr\n3\nrdd\n");
    assert!(run("explain sokoban --case 2", &text).answer().starts_with("Sokoban: Up & down\n"));
    run("solve sokoban", text.replace("##$#", "##x#")).refused_at("13:3", "cannot hold 'x'", "in case 2");
    run("solve sokoban", text.replace("##$#</L>", "##$#</M>")).refused_at("13:8", "not well-formed XML", "");
    run("solve sokoban", "<?xml version=\"1.0\"?><a/>").fails(2, &["no `<Level>`"]);
}

#[test]
fn the_notes_of_puzzlescript_part_levels_unless_they_could_be_input() {
    let folder = Folder::new();
    let rules = "cases paragraphs  input g[1..*][1..*]: \"#.P\"  goal true  minimize moves
                 answer \"{len(g)}x{len(g[1])}\"";
    folder.write("sizes.game", rules);
    let levels =
        "=======\nLEVELS\n=======\n\nmessage Go!\n##\n.P\nMESSAGE Well done\n(too easy?)\n#P.\n\nMessage\n";
    assert_eq!(folder.run("solve sizes.game", levels).answer(), "2x2\n1x3\n");
    folder.write("sizes.game", rules.replace("\"#.P\"", "'a'..'z'"));
    assert_eq!(folder.run("solve sizes.game", "message\nlevels\n").answer(), "2x7\n");
}

#[test]
fn solutions_may_have_runs() {
    let folder = Folder::new();
    folder.write("level", CORRIDOR);
    for (play, is_right) in
        [("r2R", true), ("3(r)", true), ("r 2(1R)", true), ("2r", false), ("4r", false), ("3(r", false)]
    {
        let replayed = folder.run(&format!("replay sokoban level --json --moves '{play}'"), "");
        assert_eq!(replayed.status == Some(0) && replayed.json()["finished"] == true, is_right, "{play}");
        folder.run("check sokoban level -", format!("3\n{play}\n")).fails(i32::from(!is_right), &[]);
    }
    folder.run("replay sokoban level --moves '9999(9999r)'", "").fails(2, &["which is the limit"]);
    folder.run("check sokoban level -", "3 9999(9999r)").fails(2, &["which is the limit"]);
    // Other games' judges know no runs.
    folder.write("maze", "1 3  A.B");
    folder.run("check labyrinth maze -", "YES 2 2R").fails(1, &["move 1"]);
}

#[test]
fn a_level_too_large_to_solve_still_has_its_moves_judged() {
    let folder = Folder::new();
    folder.write("wide", "13#|#@10-#|#-9$-#|5(#11-#|)#-9.-#|13#");
    let solution = "8(r6D6u)r6D";
    let run = |command: &str, input: &str| folder.run(&format!("{command} --memory 40M"), input);

    let legal = run(&format!("replay sokoban wide --moves {solution}"), "");
    assert!(legal.status == Some(3) && legal.stdout.ends_with("finished with cost 111\n"), "{legal:?}");
    let legal = run(&format!("replay sokoban wide --json --moves {solution}"), "");
    let object: serde_json::Value = serde_json::from_str(&legal.stdout).unwrap();
    assert!(
        object["score"] == "111" && object["finished"] == true && object["searched"] == false,
        "{object}"
    );
    let illegal = run("replay sokoban wide --moves u", "");
    assert!(illegal.status == Some(1) && illegal.stderr.contains("move 1, `u`, is not legal"), "{illegal:?}");

    run("check sokoban wide -", &format!("112 u{solution}")).fails(1, &["move 1, `u`, is not legal"]);
    run("check sokoban wide -", "2 rD").fails(1, &["unfinished"]);
    run("check sokoban wide -", &format!("100 {solution}")).fails(1, &["does not fit its own play", "111"]);
    run("check sokoban wide -", &format!("111 {solution}")).fails(3, &["FAIL"]);
}
