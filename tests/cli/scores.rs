//! The commands on games with several scores, a bottleneck, no score, or no best one.

use bestplay::rules::Rules;
use serde_json::json;

use crate::run::Folder;

/// From 1 to `n` over one-way roads. `BEST` stands for the scores, and `CHANGE` for what a road does to them.
const ROADS: &str = r#"input n: 2..9, m: 1..9
input for i in 1..m { a: 1..n, b: 1..n, x: -9..9 }
state at: 1..n = 1
move go(i: 1..m where a[i] == at) as "{at}" { at = b[i]; CHANGE }
goal at == n
BEST
"#;

/// The ways 2 3 4, 2 4 and 3 4 have the sum 5, and the highest values 2, 3 and 3. The way 4 has 6.
const DIAMOND: &str = "4 6  1 2 2  2 3 1  3 4 2  1 3 3  2 4 3  1 4 6";
/// The cycle 2 1 has the sum 1.
const GAINING: &str = "3 3  1 2 5  2 1 -4  2 3 1";

fn roads(change: &str, best: &str) -> String {
    ROADS.replace("CHANGE", change).replace("BEST", best)
}

fn cheap_then_short() -> String {
    roads("price += x[i]", r#"minimize price then moves answer "{price}: {play}""#)
}

fn high_score() -> String {
    roads("points += x[i]", r#"maximize points answer "{best}" unbounded "INF" otherwise "none""#)
}

fn folder(rules: &str, input: &str) -> Folder {
    let folder = Folder::new();
    folder.write("my.game", rules);
    folder.write("in", input);
    folder
}

#[track_caller]
fn verdicts(rules: &str, input: &str, outputs: &[(&str, i32, &str)]) {
    let folder = folder(rules, input);
    for &(output, status, phrase) in outputs {
        folder.run("check my.game in -", output).fails(status, &[phrase]);
    }
}

#[test]
fn a_play_must_be_best_in_a_later_score_that_the_answer_does_not_show() {
    verdicts(
        &cheap_then_short(),
        DIAMOND,
        &[
            ("5: 2 4", 0, "ok"),
            ("5: 3 4", 0, "ok"),
            ("5: 2 3 4", 1, "scores price 5, 3 moves, but the best is price 5, 2 moves"),
            ("5: 4", 1, "scores price 6, 1 move"),
        ],
    );
}

#[test]
fn every_play_within_a_bottleneck_is_accepted() {
    let rules = roads("top = max(top, x[i])", r#"minimize highest top from 3 answer "{top}: {play}""#);
    let outputs =
        [("3: 2 3 4", 0, "ok"), ("3: 2 4", 0, "ok"), ("3: 3 4", 0, "ok"), ("3: 4", 1, "scores top 6")];
    verdicts(&rules, DIAMOND, &outputs);
}

#[test]
fn the_count_and_the_lengths_of_all_plays_are_checked() {
    let rules = roads("", r#"count plays answer "{count} {shortest} {longest}""#);
    verdicts(&rules, DIAMOND, &[("4 1 3", 0, "ok"), ("4 1 2", 1, "token 3")]);
    verdicts(&roads("", "count plays"), "2 1  2 1 0", &[("0", 0, "ok"), ("1", 1, "token 1")]);
}

#[test]
fn whether_a_game_is_unbounded_is_part_of_the_answer() {
    let outputs = [("INF", 0, "ok"), ("6", 1, "the game is unbounded"), ("none", 1, "the game is unbounded")];
    verdicts(&high_score(), GAINING, &outputs);
    verdicts(&high_score(), DIAMOND, &[("6", 0, "ok"), ("INF", 1, "it says that the game is unbounded")]);
    verdicts(&roads("points += x[i]", "maximize points"), GAINING, &[("6", 3, "the game is unbounded")]);
}

#[test]
fn generated_tests_are_bounded_and_unbounded() {
    let folder = folder(&high_score(), "");
    folder.run("gen my.game --count 60 -o tests", "").answer();
    let answers: Vec<_> = (1..=60).map(|number| folder.read(&format!("tests/{number:02}.ans"))).collect();
    assert!(answers.iter().any(|answer| answer == "INF\n"), "{answers:?}");
    assert!(answers.iter().filter(|answer| answer.trim().parse::<i64>().is_ok()).count() > 30, "{answers:?}");
}

#[cfg(unix)]
#[test]
fn stress_finds_a_program_that_knows_no_unbounded_game() {
    let rules = r#"input gain: -1..1 move dig { coins += gain } move leave { finish }
                   maximize coins answer "{best}" unbounded "INF""#;
    let outcome = folder(rules, "").run("stress my.game --duration 120 --time-limit 120 -- echo 0", "");
    assert_eq!(outcome.status, Some(1), "{outcome:?}");
    assert!(outcome.stdout.contains("INF"), "{outcome:?}");
}

#[test]
fn a_replay_gives_all_scores_as_json() {
    let object =
        folder(&cheap_then_short(), DIAMOND).run("replay my.game in --json --moves '2 3'", "").json();
    assert_eq!(object["scores"], json!({ "price": "5", "moves": "2" }));
    assert_eq!(object["scores_reachable"], json!({ "price": "5", "moves": "3" }));
    assert_eq!(object["moves"][1]["scores"], json!({ "price": "3", "moves": "2" }));
    assert_eq!((&object["score"], &object["mistake"]), (&json!("3"), &json!(2)));
}

#[test]
fn a_bottleneck_is_explained_and_explored_and_its_searches_are_named() {
    let folder = folder(&roads("top = max(top, x[i])", "minimize highest top from 3 then moves"), DIAMOND);
    let headline = folder.run("explain my.game in --svg a.svg --html a.html", "").answer();
    assert_eq!(headline, "best: top 3, 2 moves, 2 best plays\n");
    assert_eq!(folder.run("explore my.game in --json", "").json()["positions"], 4);
    for (flags, second) in [("", "bfs"), ("--plain", "dijkstra"), ("--method bellman-ford", "bellman-ford")] {
        let object = folder.run(&format!("count my.game in --json --stats {flags}"), "").json();
        let methods = &object["stats"]["methods"];
        assert_eq!(
            [&methods[0]["method"], &methods[1]["method"], &object["count"]],
            ["bottleneck", second, "2"]
        );
    }
}

#[test]
fn the_library_gives_all_scores_and_tells_an_unbounded_game() {
    let read = |rules: &str, input: &str| Rules::parse(rules).unwrap().read(input).unwrap().remove(0);
    let case = read(&cheap_then_short(), DIAMOND);
    assert_eq!((case.best().unwrap(), case.scores().unwrap()), (Some(5), Some(vec![5, 2])));

    let case = read(&high_score(), GAINING);
    assert!(case.best().unwrap_err().is_unbounded() && case.count().unwrap_err().is_unbounded());
    assert_eq!(case.answer().unwrap().as_deref(), Some("INF\n"));
    assert!(read(&roads("points += x[i]", "maximize points"), GAINING).answer().unwrap_err().is_unbounded());
}

/// Any cycle through three or more of 25 cities, each of which has a road to every other.
const ROUND_TRIP: &str = r#"state at: 1..25, seen[1..25]: bool, roads: 0..3
move go(to: 1..25) as "{to}" {
    require not seen[to] and (to != 1 or roads >= 2)
    at = to; seen[to] = true; roads = min(3, roads + 1)
}
goal roads == 3 and at == 1
count plays
answer "{length}\n{play}" otherwise "IMPOSSIBLE"
"#;

#[test]
fn any_valid_play_is_accepted_without_a_visit_of_every_position() {
    let folder = folder(ROUND_TRIP, "");
    for output in ["3  2 3 1", "5  25 7 9 4 1"] {
        folder.run("check my.game in - --memory 200M", output).fails(0, &["ok"]);
    }
    for output in ["2  2 1", "4  2 3 2 1", "4  2 3 1"] {
        folder.run("check my.game in - --memory 200M", output).fails(1, &["wrong"]);
    }
}

#[test]
fn messages_under_count_plays_name_no_score() {
    verdicts(&roads("", "count plays"), DIAMOND, &[("0", 1, "one does: 4 was expected\n")]);
    verdicts(ROUND_TRIP, "", &[("IMPOSSIBLE", 1, "but one does\n")]);
    folder(ROUND_TRIP, "").run("solve my.game --plain --timeout 0.2", "").fails(3, &[" positions\n"]);
    let folder = folder(&roads("", "count plays"), DIAMOND);
    for (moves, verdict) in [("2 4", "finished\n"), ("2", "not finished\na way on: 3 4\n")] {
        let replay = folder.run(&format!("replay my.game in --moves '{moves}'"), "").stdout;
        assert!(replay.ends_with(verdict), "{replay}");
    }
}
