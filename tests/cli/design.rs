//! `design`. Its levels are held to `solve` and `count`.

use crate::run::{Folder, Outcome, run};

/// The level that a successful run printed.
#[track_caller]
fn level(outcome: Outcome) -> String {
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

/// The best score and the count.
fn answer(game: &str, level: &str) -> (Option<i64>, String) {
    let counted = run(&format!("count {game} --json"), level).json();
    (
        counted["best"].as_str().map(|best| best.parse().unwrap()),
        counted["count"].as_str().unwrap().to_owned(),
    )
}

#[test]
fn a_level_has_the_score_that_was_asked_for() {
    for (game, flags, best) in [
        ("ice", "--unique", 12),
        ("sokoban", "--size 6 --unique", 14),
        ("rush-hour", "", 6),
        ("pancakes", "--size 6", 7),
        ("hanoi", "", 9),
        ("flights", "--unique", 250),
        ("hide-and-seek", "", 9),
        ("raiden", "--size 6", 4),
    ] {
        let level = level(run(&format!("design {game} --best {best} --rounds 5000 {flags}"), ""));
        let (found, count) = answer(game, &level);
        assert_eq!(found, Some(best), "{game}");
        assert!(count == "1" || !flags.contains("unique"), "{game}");
        run(&format!("validate {game}"), &level).answer();
    }
}

#[test]
fn a_seed_and_its_rounds_repeat_a_result_on_any_threads() {
    let timed = run("design ice --seed 5 --duration 0.3", "");
    let flags = timed.stderr.split_once("; ").unwrap().1.strip_suffix(" repeats this\n").unwrap();
    for threads in [1, 3] {
        let again = run(&format!("design ice {flags} --threads {threads}"), "");
        assert_eq!((&again.stdout, &again.stderr), (&timed.stdout, &timed.stderr));
    }
    assert_ne!(run("design ice --seed 6 --rounds 200", "").stdout, run("design ice --rounds 200", "").stdout);
}

#[test]
fn a_pack_rises_and_can_be_played() {
    let folder = Folder::new();
    let table = level(folder.run("design ice --best 3..12 --unique --count 4 --rounds 20000 -o pack", ""));
    for (number, best) in [(1, 3), (2, 6), (3, 9), (4, 12)] {
        assert_eq!(answer("ice", &folder.read(&format!("pack/0{number}.in"))), (Some(best), "1".into()));
        let row: Vec<_> = table.lines().nth(number).unwrap().split_whitespace().collect();
        assert_eq!(row, [&format!("0{number}"), &best.to_string(), &best.to_string(), "1"]);
    }
    assert!(folder.run("play ice pack --html pack.html", "").answer().starts_with("4 levels"));
    let smaller = folder.run("design ice --count 2 --rounds 200 --force -o pack", "");
    assert!(smaller.stderr.contains("03.in are not of this pack"), "{smaller:?}");
}

#[test]
fn no_cell_of_a_minimal_level_can_be_blanked() {
    let level = level(run("design ice --best 10 --minimal --rounds 5000", ""));
    assert_eq!(answer("ice", &level).0, Some(10));
    assert!(level.contains('#'));
    for (at, _) in level.match_indices('#') {
        assert_ne!(answer("ice", &[&level[..at], ".", &level[at + 1..]].concat()).0, Some(10), "{level}");
    }
    run("design pancakes --minimal", "").fails(2, &["this input has none"]);
}

#[test]
fn a_sketch_is_the_first_level_and_sets_the_size() {
    let sketch = "2 5\nA...B\n.....\n";
    assert_eq!(level(run("design labyrinth --from - --best 4", sketch)), sketch);
    let harder = level(run("design labyrinth --from - --best 6 --rounds 5000", sketch));
    assert!(harder.starts_with("2 5\n") && answer("labyrinth", &harder).0 == Some(6), "{harder}");
}

/// A winding path through 3 by 3 cells has 6 steps.
#[test]
fn falling_short_gives_the_nearest_and_spares_an_old_file() {
    let folder = Folder::new();
    folder.write("level.in", "old");
    let short = folder.run("design labyrinth --size 3 --best 50 --rounds 3000 -o level.in", "");
    assert!(short.status == Some(1) && short.stderr.contains("this is the nearest"), "{short:?}");
    assert_eq!(answer("labyrinth", &short.stdout).0, Some(6));
    assert_eq!(folder.read("level.in"), "old");
}

/// Here the hardest position seems to be an input, but that input has another goal.
#[test]
fn a_moved_start_is_not_taken_on_trust() {
    let folder = Folder::new();
    let rules = "input n: 0..30  state x: 0..40 = n  move back { require x > 0; x -= 1 }
                 move on { require x < 40; x += 1 }  goal x == n + n / 10 + 3  minimize moves";
    folder.write("walk.game", rules);
    assert_eq!(level(folder.run("design walk.game --rounds 500", "")), "30\n");
}

#[test]
fn a_bad_range_is_refused() {
    run("design ice --best 9..3", "").fails(2, &["the range is empty"]);
    run("design ice --best ..", "").fails(2, &["such as 20"]);
}
