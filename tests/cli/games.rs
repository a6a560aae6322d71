//! `bestplay games`, and choosing a game and its options.

use serde_json::Value;

use crate::run::{Folder, run};
use crate::samples::{PUBLISHED_BOARD, PUBLISHED_SKY};
use crate::shell::Shell;

const BUILT_IN: [&str; 3] = ["checker", "hide-and-seek", "raiden"];

#[test]
fn the_list_names_every_built_in_game() {
    let list = run("games", "").answer();
    let objects = run("games --json", "").answer();
    for game in BUILT_IN {
        assert!(list.lines().any(|line| line.starts_with(game)), "{list}");
        assert!(objects.lines().any(|line| line.parse::<Value>().unwrap()["name"] == game), "{objects}");
    }
}

#[test]
fn each_game_gives_its_formats_and_an_example_that_runs() {
    for game in BUILT_IN {
        let rules = run(&format!("games {game}"), "").answer();
        assert!(rules.contains("Input:") && rules.contains("Output:"), "{rules}");
        let example = rules.lines().find_map(|line| line.strip_prefix("# Example:")).unwrap();
        let mut shell = Shell::new(Folder::new());
        shell.run(example).unwrap();
        assert_eq!(shell.status, 0, "{example}");
    }
}

#[test]
fn a_mistyped_game_gets_a_suggestion() {
    run("solve raidn", "").fails(2, &["did you mean `raiden`?"]);
    run("count hide_and_seek", "").fails(2, &["did you mean `hide-and-seek`?"]);
    run("games Checkers", "").fails(2, &["did you mean `checker`?"]);
}

#[test]
fn an_unknown_game_points_to_the_list() {
    run("solve backgammon", "").fails(2, &["`backgammon`", "`bestplay games`"]);
}

#[test]
fn an_unknown_or_malformed_option_is_refused() {
    run("solve raiden --set strat=4", PUBLISHED_SKY).fails(2, &["did you mean `start`?"]);
    run("solve checker --set start=4", "1 0").fails(2, &["checker has no option `start`"]);
    run("solve raiden --set start", PUBLISHED_SKY).fails(2, &["NAME=VALUE"]);
    run("solve raiden --set start=left", PUBLISHED_SKY).fails(2, &["not a whole number"]);
}

#[test]
fn the_later_of_two_settings_holds() {
    assert_eq!(run("solve raiden --set start=1 --set start=4", PUBLISHED_SKY).answer(), "0\n");
}

#[test]
fn a_setting_is_read_by_the_type_of_its_option() {
    let folder = Folder::new();
    folder.write(
        "options.game",
        r#"option n: 0..99 = 0  option hard: bool = false  option mark: "7x" = 'x'
           goal true  minimize moves  answer "{n} {int(hard)} {mark}""#,
    );
    let solve = |flags| folder.run(&format!("solve options.game {flags}"), "");
    assert_eq!(solve("--set n=7 --set hard=true --set mark=7").answer(), "7 1 7\n");
    assert_eq!(solve(r#"--set "mark='7'""#).answer(), "0 0 7\n");
    solve("--set n=true").fails(2, &["not a whole number"]);
    assert_eq!(solve("--set hard=1").answer(), "0 1 x\n");
    solve("--set hard=2").fails(2, &["`true` or `false`"]);
    solve("--set mark=55").fails(2, &["one character"]);
    solve("--set mark=y").fails(2, &["mark='y' is out of range"]);
}

#[test]
fn every_command_says_the_same_of_a_built_in_game_and_of_its_rules_file() {
    for (game, input, moves) in [
        ("checker", PUBLISHED_BOARD, "1 2 1"),
        ("hide-and-seek", "5 17", "-1 *2"),
        ("raiden", PUBLISHED_SKY, "1 2"),
    ] {
        let folder = Folder::new();
        folder.write("my.game", run(&format!("games {game}"), "").answer());
        folder.write("in", input);
        folder.write("out", run(&format!("solve {game}"), input).answer());
        let both = |command: &str, rest: &str| {
            [game, "my.game"]
                .map(|game| folder.run(&format!("{command} {game} in {rest} --threads 2 --timeout 600"), ""))
        };
        let replay = format!("--json --moves '{moves}'");
        for (command, rest) in [
            ("count", "--json"),
            ("count", "--mod 2"),
            ("plays", "--limit 2 --case 1"),
            ("plays", "--nth 2 --json"),
            ("plays", "--sample 5 --seed 3"),
            ("replay", &replay),
            ("check", "out"),
        ] {
            let [built_in, written] = both(command, rest).map(|it| (it.status, it.stdout, it.stderr));
            assert_eq!((built_in.0, &built_in), (Some(0), &written), "{command} {game} {rest}");
        }
    }
}

#[test]
fn a_name_that_is_also_a_rules_file_here_is_refused() {
    let folder = Folder::new();
    let rules = run("games cf-520b", "").answer();
    let broken = rules.replace("goal x", "goal y ==");
    for (name, text) in [("coins", &*rules), ("checker", &broken), ("raiden", "goal true minimize moves")] {
        folder.write(name, text);
        folder.run(&format!("solve {name}"), "4 6").fails(2, &["comes with bestplay", &format!("./{name}")]);
    }
    assert_eq!(folder.run("solve ./coins", "4 6").answer(), "2\n");
}

#[test]
fn a_file_of_a_games_name_that_is_no_rules_changes_nothing() {
    let folder = Folder::new();
    for text in [
        &b"\x7fELF\x02\x01\0\0\nmove on\ngoal reached\n"[..],
        b"#!/bin/sh\nexec bestplay check --protocol cms checker \"$@\"\n",
        b"input = open(0).read\nstate = 0\ngoal = 9\n",
        b"5 17\n",
        b"",
    ] {
        folder.write("checker", text);
        assert_eq!(folder.run("solve checker", PUBLISHED_BOARD).answer(), "4\n2\n");
    }
}
