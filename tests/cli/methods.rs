//! `--method`, `--plain` and `--stats`, and the warning about an estimate that is not used.

mod agreement;
mod deep;
mod tables;

use serde_json::{Value, json};

use crate::run::{Folder, Outcome, run};

/// A walk of `n` steps. Line 4 gains if a toll is negative, and line 7 is a true estimate unless it does.
const TOLLS: &str = "\
input n: 1..9, toll[1..n]: -1..9
state at: 0..n
move walk { at += 1
    cost += toll[at] }
goal at == n
minimize cost
estimate 0
answer \"{best}\"
";
const UNUSED: &str = "warning: the estimate at tolls.game:7 is not used, since line 4 may improve the score";

fn tolls() -> Folder {
    let folder = Folder::new();
    folder.write("tolls.game", TOLLS);
    folder.write("many.game", format!("cases *\n{TOLLS}"));
    folder.write("gains.in", "3  2 -1 4");
    folder.write("right.out", "5");
    folder
}

/// The objects that a run with exit 0 printed.
#[track_caller]
fn objects(outcome: &Outcome) -> Vec<Value> {
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn first_words(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.split(' ').next()).collect()
}

#[test]
fn stats_go_to_standard_error_and_leave_the_answer_alone() {
    let outcome = run("solve hanoi --stats", "3 3");
    assert_eq!(outcome.stdout, run("solve hanoi", "3 3").answer());
    assert_eq!(
        first_words(&outcome.stderr),
        ["method", "positions", "no", "no", "attempt", "time", "memory"]
    );
    assert!(outcome.stderr.starts_with("method     bfs: every move costs the same\n"), "{}", outcome.stderr);
}

#[test]
fn every_method_counts_the_positions_of_a_game_that_it_must_visit_whole() {
    let folder = Folder::new();
    let grid = "state x: 0..99 state y: 0..99
        move east { require x < 99; x += 1 } move south { require y < 99; y += 1 }
        goal x == 99 and y == 99 minimize moves estimate 0";
    folder.write("grid.game", grid);
    for method in ["a-star", "bfs", "dijkstra", "memo", "stages", "table", "topological"] {
        for command in ["solve", "count", "solve --play"] {
            let outcome = folder.run(&format!("{command} grid.game --method {method} --stats --json"), "");
            let stats = &objects(&outcome)[0]["stats"];
            assert_eq!(stats["method"], method);
            assert_eq!(stats["positions"], 10_000, "{command} by {method}");
            assert!(stats["seconds"].as_f64().unwrap() > 0.0 && stats["memory"].as_u64().unwrap() > 1 << 20);
        }
    }
}

#[test]
fn only_a_star_uses_the_estimate() {
    let positions = |flags: &str| {
        let outcome = run(&format!("solve eight-puzzle --stats --json {flags}"), "8 6 7 2 5 4 3 0 1");
        objects(&outcome)[0]["stats"]["positions"].as_u64().unwrap()
    };
    assert_eq!(positions("--method dijkstra"), positions("--plain --no-estimate"));
    assert_eq!(positions("--plain"), positions("--method a-star"));
    assert!(2 * positions("") < positions("--method dijkstra"));
}

#[test]
fn stats_name_the_line_that_prevented_a_faster_method() {
    let folder = tolls();
    let outcome = folder.run("solve tolls.game gains.in --stats --json", "");
    let prevented = &objects(&outcome)[0]["stats"]["prevented"];
    assert_eq!(
        prevented[0],
        json!({ "method": "a-star", "line": 4, "reason": "line 4 may improve the score" })
    );
    let told = folder.run("solve tolls.game gains.in --stats", "").stderr;
    assert!(
        told.lines().any(|line| line.starts_with("prevented  a-star") && line.contains("line 4")),
        "{told}"
    );

    let stats = &folder.run("solve tolls.game --stats --json", "3  2 1 4").json()["stats"];
    assert_eq!(stats["method"], "a-star");
    assert_eq!(stats["prevented"], json!([]));
}

#[test]
fn each_case_has_its_own_stats_in_json_and_text_sums_them() {
    let folder = tolls();
    let input = "1 5  2 1 -1  3 1 1 1";
    let cases = objects(&folder.run("count many.game --stats --json", input));
    let column = |key: &str| cases.iter().map(|case| case["stats"][key].clone()).collect::<Value>();
    assert_eq!(column("method"), json!(["a-star", "stages", "a-star"]));
    assert_eq!(column("positions"), json!([2, 3, 4]));

    let told = folder.run("count many.game --stats", input).stderr;
    for phrase in ["a-star, in 2 of 3 searches: ", "stages, in 1 of 3 searches: ", "\npositions  9\n"] {
        assert!(told.contains(phrase), "{told}");
    }
}

#[test]
fn of_many_plays_only_the_first_has_stats() {
    let outcome = run("plays hide-and-seek --stats --json", "5 17");
    let has_stats: Vec<_> = objects(&outcome).iter().map(|play| play.get("stats").is_some()).collect();
    assert_eq!(has_stats, [true, false]);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_search_that_reaches_a_limit_still_has_stats() {
    run("solve hanoi --stats --plain --memory 8M", "4 12")
        .fails(3, &["memory limit", "method     dijkstra: "]);
}

#[test]
fn every_command_that_searches_takes_the_three_flags() {
    let folder = Folder::new();
    folder.write("in", "5 17");
    folder.write("out", "4 2");
    let commands = ["solve @ in", "count @ in", "plays @ in", "replay @ in --moves -1", "explain @ in"];
    for command in commands.into_iter().chain(["check @ in out", "gen @ --size 20"]) {
        let command = command.replace('@', "hide-and-seek");
        let usual = folder.run(&command, "").stdout;
        for (flags, method) in [("", "tuned"), ("--plain", "dijkstra"), ("--method bfs", "bfs")] {
            let outcome = folder.run(&format!("{command} {flags} --stats"), "");
            assert_eq!(outcome.status, Some(0), "{command} {flags}: {}", outcome.stderr);
            assert_eq!(outcome.stdout, usual, "{command} {flags}");
            let methods: Vec<_> =
                outcome.stderr.lines().filter_map(|it| it.strip_prefix("method     ")).collect();
            assert!(methods.len() == 1 && methods[0].starts_with(method), "{command} {flags}: {methods:?}");
        }
    }
    for flags in ["", "--plain", "--method bfs"] {
        let explored = run(&format!("explore hanoi --stats --json {flags}"), "3 3").json();
        assert_eq!(explored["stats"]["method"], "bfs");
        assert_eq!(explored["stats"]["positions"], 27);
    }
}

#[test]
fn a_method_that_cannot_be_used_is_refused_with_the_cause() {
    let folder = tolls();
    for (arguments, input, cause) in [
        ("solve tolls.game --method dijkstra", "1 -1", "line 4 may improve the score"),
        ("solve tolls.game --method bfs --no-estimate", "2 1 2", "two moves differ in cost"),
        ("solve tolls.game --method a-star --no-estimate", "1 1", "there is no estimate"),
        ("solve hanoi --method topological", "3 3", "the game has a cycle"),
        ("solve hanoi --method stages", "3 3", "a position comes again"),
        ("solve hanoi --method tuned", "3 3", "only the built-in games"),
        ("plays checker --method tuned", "2 0 0", "does not keep all best plays"),
        ("solve raiden --method bfs", "1 1\n1\n", "a move may improve the score"),
        ("explore hanoi --method dijkstra", "3 3", "breadth first"),
    ] {
        folder.run(arguments, input).fails(2, &["cannot be used", cause]);
    }
    run("solve hanoi --method quick", "3 3").fails(2, &["a-star", "tuned"]);
    run("solve hanoi --method bfs --plain", "3 3").fails(2, &["--plain"]);
    // To a judge, 2 would blame the contestant.
    folder.run("check tolls.game gains.in right.out --method bfs", "").fails(3, &["FAIL", "cannot be used"]);
}

#[test]
fn an_estimate_that_is_not_used_is_reported_once() {
    let folder = tolls();
    for command in ["solve", "count --json", "plays", "replay --moves walk", "explain"] {
        let outcome = folder.run(&format!("{command} tolls.game gains.in"), "");
        assert_eq!(outcome.status, Some(0));
        assert_eq!(outcome.stderr, format!("{UNUSED}\n"), "{command}");
    }
    let outcome = folder.run("solve many.game", "1 -1  1 1  2 -1 -1");
    assert_eq!(outcome.stdout, "-1\n1\n-2\n");
    assert_eq!(first_words(&outcome.stderr), ["warning:"]);
    assert!(
        folder.run("solve tolls.game --method dijkstra", "1 1").stderr.contains("not used, since --method")
    );

    assert_eq!(folder.run("solve tolls.game gains.in --no-estimate", "").answer(), "5\n");
    assert_eq!(folder.run("solve tolls.game", "3  2 1 4").answer(), "7\n");
}

#[test]
fn check_gives_its_verdict_first_and_its_report_is_unchanged() {
    let folder = tolls();
    let testlib = folder.run("check tolls.game gains.in right.out right.out report --stats", "");
    assert_eq!(testlib.status, Some(0));
    assert_eq!(first_words(&testlib.stderr)[..3], ["ok", "warning:", "method"]);
    assert_eq!(folder.read("report"), "the answer is right");

    let kattis = folder.run("check --protocol kattis tolls.game gains.in right.out .", "5");
    assert_eq!(kattis.status, Some(42));
    assert_eq!(kattis.stderr, format!("ok the answer is right\n{UNUSED}\n"));
    assert_eq!(folder.read("judgemessage.txt"), "ok the answer is right\n");

    let cms = folder.run("check --protocol cms tolls.game gains.in right.out right.out --stats", "");
    assert_eq!(cms.stdout, "1.0\n");
    assert_eq!(first_words(&cms.stderr), ["translate:success", "ADMIN_MESSAGE:"]);
    assert!(cms.stderr.contains(UNUSED));
}

#[test]
fn check_confirms_a_verdict_without_the_estimate_even_where_a_star_is_insisted_on() {
    let folder = tolls();
    folder.write("in", "1 4");
    let outcome = folder.run("check tolls.game in right.out --method a-star", "");
    assert_eq!(outcome.status, Some(1));
    assert!(!outcome.stderr.contains("rests on"), "{}", outcome.stderr);
}

#[cfg(unix)]
#[test]
fn stress_warns_once_and_sums_the_searches_of_all_its_inputs() {
    let folder = tolls();
    folder.write(
        "sum",
        "total=0; set -- $(cat); shift; for toll; do total=$((total + toll)); done; echo $total",
    );
    folder.write("tolls.game", TOLLS.replace("-1..9", "-9..-1"));
    let outcome = folder.run("stress tolls.game --duration 0.3 --plain --stats --json -- sh sum", "");
    assert_eq!(outcome.stderr, format!("{UNUSED}\n"));
    let report = &objects(&outcome)[0];
    assert_eq!(report["verdict"], "ok");
    assert_eq!(report["stats"]["method"], "topological");
    assert!(report["stats"]["searches"].as_u64() >= report["runs"].as_u64());
}

#[test]
fn english_peg_solitaire_gets_its_first_play_depth_first() {
    let folder = crate::run::Folder::new();
    folder.write(
        "pegs.game",
        "fn hole(r, c) = r in 1..7 and c in 1..7 and (r in 3..5 or c in 3..5)
        let filled[r in 1..7][c in 1..7] = hole(r, c) and not (r == 4 and c == 4)
        let dr = [0, 0, 1, -1]
        let dc = [1, -1, 0, 0]
        state peg[1..7][1..7]: bool = filled
        move jump(r: 1..7, c: 1..7, d: 1..4) {
            require hole(r + 2 * dr[d], c + 2 * dc[d])
            require peg[r][c] and peg[r + dr[d]][c + dc[d]] and not peg[r + 2 * dr[d]][c + 2 * dc[d]]
            swap(peg[r][c], peg[r + 2 * dr[d]][c + 2 * dc[d]])
            peg[r + dr[d]][c + dc[d]] = false
        }
        goal count(r in 1..7, c in 1..7: peg[r][c]) == 1 and peg[4][4]
        minimize moves",
    );
    let found = folder.run("solve pegs.game --play --json --stats --memory 500M", "").json();
    assert_eq!((&found["best"], &found["stats"]["method"]), (&"31".into(), &"pruning".into()));
    assert_eq!(found["play"].as_array().unwrap().len(), 31);
}
