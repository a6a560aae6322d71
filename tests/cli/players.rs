//! The commands on games of two players.

use serde_json::json;

use crate::check::verdicts;
use crate::run::{Folder, Outcome, run};

const NIM: &str = "players Ann, Bob\ninput n: 0..99\nstate pile: 0..n = n\nmove take(k: 1..min(2, pile)) as \"{k}\" { pile -= k }\n";

fn with_rules(rules: &str, arguments: &str, input: &str) -> Outcome {
    let folder = Folder::new();
    folder.write("my.game", rules);
    folder.write("four.in", "4");
    folder.run(arguments, input)
}

#[test]
fn the_games_of_the_catalogue_give_their_published_values() {
    let samples = [
        ("stones", "3 20  1 2 3", "Second"),
        ("stones", "1 100000  1", "Second"),
        ("deque", "6  4 2 9 7 1 5", "2"),
        ("heaps", "5  1 2 3 4 5  3  2 4 7", "First 7"),
        ("grundys-game", "1222", "second"),
        ("grundys-game", "1223", "first"),
        ("token", "6 7  1 2  2 3  3 1  3 4  4 5  6 4  6 6", "draw draw draw First Second draw"),
        ("connect-four --set w=4 --set h=4", "", "draw"),
        ("connect-four --set w=4 --set h=3 --set line=3", "", "Red"),
        ("kalah --set holes=3 --set seeds=6", "", "-8"),
        ("kalah", "", "6"),
        ("pig --set target=20", "", "0.615559"),
        ("tic-tac-toe", "", "draw 1,1"),
    ];
    for (game, input, answer) in samples {
        assert_eq!(run(&format!("solve {game}"), input).answer(), format!("{answer}\n"), "{game} on {input}");
    }
}

#[test]
fn json_names_the_winner() {
    assert_eq!(run("solve deque --json", "3  10 100 10").json(), json!({ "best": "-80", "winner": "Jiro" }));
    assert_eq!(
        run("solve tic-tac-toe --json --play", "").json(),
        json!({ "winner": null, "move": "1,1", "play": null })
    );
    assert_eq!(run("solve heaps --json", "1 1  1 3").json(), json!({ "winner": "First", "grundy": "1" }));
    let first = run("strategy stones --json --limit 1", "2 4  2 3").json();
    assert_eq!(first, json!({ "position": { "stones": 4 }, "value": "win", "moves": ["3"], "length": "1" }));
}

#[test]
fn a_winner_hurries_and_a_loser_delays() {
    let rules = format!("{NIM}stuck loses\nanswer \"{{winner}} {{length}}: {{play}}\"");
    assert_eq!(with_rules(&rules, "solve my.game", "4").answer(), "Ann 3: 1 1 2\n");
    verdicts(
        &rules,
        "4",
        &[("Ann 3: 1 2 1", 0, ""), ("Ann 3: 2 1 1", 1, "no best play"), ("Bob 3: 1 1 2", 1, "")],
    );
    for hole in ["length", "play"] {
        let drawn = format!("{NIM}stuck draws\nanswer \"{{{hole}}}\"");
        with_rules(&drawn, "solve my.game", "4").fails(2, &["a draw has no"]);
    }
    let tested = format!("{NIM}stuck draws\nanswer \"{{if winner == 0 {{ -1 }} else {{ length }}}}\"");
    assert_eq!(with_rules(&tested, "solve my.game", "4").answer(), "-1\n");
    verdicts(&tested, "4", &[("-1", 0, ""), ("4", 1, "")]);
}

#[test]
fn check_accepts_any_move_that_keeps_the_value() {
    verdicts("tic-tac-toe", "", &[("draw 2,2", 0, ""), ("draw 4,4", 1, ""), ("X 1,1", 1, "")]);
    let rules = format!("{NIM}stuck wins\nanswer \"{{move}}\"");
    verdicts(&rules, "5", &[("1", 0, ""), ("2", 1, "")]);
    verdicts(&rules, "4", &[("1", 0, ""), ("2", 0, "")]);
}

#[test]
fn a_label_sees_who_has_moved() {
    let rules = "players L, R\nstate x: 0..3\nmove go as \"{turn}:{x}\" { require x < 3; x += 1; if x == 1 { again } }\nstuck loses";
    assert_eq!(with_rules(rules, "solve my.game --play", "").answer(), "R\n1:1 1:2 2:3\n");
}

#[test]
fn replay_finds_the_first_move_that_changed_the_result() {
    let review = run("replay tic-tac-toe --json --moves 1,1;1,2;2,2", "").json();
    assert_eq!(
        (&review["mistake"], &review["winner"], &review["winner_reachable"]),
        (&json!(2), &json!(null), &json!("X"))
    );
    assert_eq!(run("replay heaps --json --moves 1@2,1,1", "1 1  2 1 2").json()["finished"], true);
    assert_eq!(run("replay deque --moves front,up", "2  1 5").status, Some(1));
}

#[test]
fn the_opponent_plays_either_side_and_says_when_a_win_has_slipped() {
    let rules = format!("{NIM}stuck loses");
    let first = with_rules(&rules, "play my.game four.in", "2\n").answer();
    assert!(
        first.contains("2 lets a win slip") && first.contains("Bob plays 2") && first.ends_with("Bob wins\n"),
        "{first}"
    );
    let second = with_rules(&rules, "play my.game four.in --as Bob", "1\nundo\n2\n").answer();
    assert!(
        second.contains("Ann plays 1") && !second.contains("slip") && second.ends_with("Ann wins\n"),
        "{second}"
    );
    with_rules(&rules, "play my.game four.in --as Eve", "").fails(2, &["Ann or Bob"]);
    assert!(run("play pig --set target=9 --seed 1", "roll\n").answer().contains("rolled"));
}

#[test]
fn what_needs_the_best_plays_of_one_player_says_so() {
    for command in ["count", "plays", "explore"] {
        run(&format!("{command} stones"), "1 1 1").fails(2, &["cannot serve a game of two players"]);
    }
}

#[test]
fn rules_that_do_not_suit_two_players_are_refused() {
    let refused = [
        ("", "do not say who wins"),
        ("stuck loses\nmaximize points", "stands in place of a score"),
        ("stuck loses\nanswer \"{best}\"", "has no `best`"),
        ("stuck loses\nanswer \"{count}\"", "has no `count`"),
        ("stuck loses\nanswer \"{grundy}\"", "only a game with `split`"),
        ("move go { turn = 1 }\nstuck loses", "`turn` cannot be assigned"),
        ("move go { points += 1; win }\nmaximize points", "goes only with `stuck`"),
        ("move go { points += 1 }\nmaximize points", "can go round a cycle"),
        ("move go { split { pile = 0 } }\nstuck wins", "only under `stuck loses`"),
        ("move go { again; split { pile = 0 } }\nstuck loses", "cannot use `again`"),
        (
            "answer \"{winner}\"\nmove go { pile = random(0..pile) }\nstuck loses",
            "with chance has no `winner`",
        ),
        ("move go { pile = random(pile..pile) }\nstuck loses", "every way of playing must end"),
        ("move go { pile += 1 }\nstuck loses", "outside 0..4"),
    ];
    for (rest, cause) in refused {
        with_rules(&format!("{NIM}{rest}"), "solve my.game", "4").fails(2, &[cause]);
    }
}

#[test]
fn the_new_words_are_still_names() {
    let rules = "state win: 0..2, again[1..1]: bool, turn: bool, players: bool\nmove stuck { win += 1\nagain[1] = true\nlose += 1 }
        goal win == 2\nminimize lose\nlet winner = 7\nanswer \"{lose} {winner}\"";
    assert_eq!(with_rules(rules, "solve my.game", "").answer(), "2 7\n");
}

#[test]
fn the_values_of_for_each_share_the_lengths_of_their_plays() {
    let rules = "players Ann, Bob\ninput n: 0..99999\nfor each s in 0..n joined \" \"\nstate pile: 0..n = s\n\
                 move take(k: 1..min(3, pile)) { pile -= k }\nstuck loses\nanswer \"{length}\"";
    let lengths: Vec<String> =
        (0..=30_000).map(|s| (s / 4 * 2 + i32::from(s % 4 != 0)).to_string()).collect();
    assert_eq!(with_rules(rules, "solve my.game", "30000").answer(), lengths.join(" ") + "\n");
}
