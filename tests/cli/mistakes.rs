//! `stress` on the programs in tests/programs, which make the mistakes that people publish.
//!
//! They need `g++`, `python3` and a JDK: `cargo test --test cli mistakes -- --ignored`.

use std::process::Command;

use serde_json::Value;

use crate::run::Folder;

/// A program for a game, ready to run.
struct Subject {
    folder: Folder,
    game: &'static str,
    command: String,
}

impl Subject {
    fn new(game: &'static str, file: &str, arguments: &str) -> Subject {
        let folder = Folder::new();
        std::fs::copy(format!("{}/tests/programs/{file}", env!("CARGO_MANIFEST_DIR")), folder.path(file))
            .unwrap();
        let build = |compiler: &str, flags: &[&str]| {
            let status = Command::new(compiler).args(flags).arg(file).current_dir(folder.path("")).status();
            assert!(status.unwrap().success(), "cannot compile {file}");
        };
        let program = match file.split_once('.').unwrap() {
            (_, "cpp") => {
                build("g++", &["-O1", "-std=c++17"]);
                "./a.out".to_owned()
            }
            (class, "java") => {
                build("javac", &[]);
                format!("java {class}")
            }
            _ => format!("python3 {file}"),
        };
        Subject { folder, game, command: format!("{program} {arguments}") }
    }

    fn stress(&self, flags: &str, mistake: &str) -> Value {
        let outcome = self
            .folder
            .run(&format!("stress {} --json {flags} -- {} {mistake}", self.game, self.command), "");
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"))
    }

    #[track_caller]
    fn passes(&self) {
        let report = self.stress("--duration 2 --time-limit 60", "");
        assert_eq!(report["verdict"], "ok", "{report}");
    }

    /// Asserts a wrong answer on an input of at most `numbers` numbers, none beyond `largest`.
    #[track_caller]
    fn is_caught(&self, mistake: &str, numbers: usize, largest: u64) {
        self.fails(mistake, "--time-limit 60", "wrong-answer", numbers, largest);
    }

    /// Asserts a verdict within the first 30 runs, which is all that a slow starter gets.
    #[track_caller]
    fn fails_early(&self, mistake: &str, flags: &str, verdict: &str) {
        self.fails_within(30, mistake, flags, verdict);
    }

    #[track_caller]
    fn fails_within(&self, runs: u64, mistake: &str, flags: &str, verdict: &str) {
        for seed in seeds() {
            let report =
                self.stress(&format!("--duration 120 --shrink-time 0 --seed {seed} {flags}"), mistake);
            assert_eq!(report["verdict"], verdict, "{mistake}, seed {seed}");
            assert!(report["runs"].as_u64().unwrap() <= runs, "{mistake}, seed {seed}: {}", report["runs"]);
        }
    }

    #[track_caller]
    fn fails(&self, mistake: &str, flags: &str, verdict: &str, numbers: usize, largest: u64) {
        let report = self.stress(&format!("--duration 120 {flags}"), mistake);
        println!("{} {mistake}: run {}, {}", self.game, report["runs"], report["input"]);
        assert_eq!((&report["verdict"], &report["flaky"]), (&verdict.into(), &false.into()), "{report}");
        let input: Vec<i64> =
            report["input"].as_str().unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect();
        assert!(input.len() <= numbers && input.iter().all(|it| it.unsigned_abs() <= largest), "{report}");
    }
}

/// One seed, or those that `BESTPLAY_SEEDS` names.
fn seeds() -> std::ops::Range<u64> {
    let named = std::env::var("BESTPLAY_SEEDS").unwrap_or("0..1".into());
    let (first, end) = named.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
#[ignore = "needs g++"]
fn flights_with_large_values() {
    let program = Subject::new("flights", "flights.cpp", "");
    for mistake in ["sums-in-32-bits", "small-infinity"] {
        program.fails_early(mistake, "--time-limit 60", "wrong-answer");
        program.is_caught(mistake, 2 + 3 * 4, 1_000_000_000);
    }
    for mistake in ["larger-infinity", "never-reduces", "reduces-late"] {
        program.fails_early(mistake, "--time-limit 60", "wrong-answer");
    }
}

#[test]
#[ignore = "needs g++"]
fn flights_at_the_limits() {
    let program = Subject::new("flights", "flights.cpp", "");
    for mistake in ["one-city-short", "one-flight-short"] {
        program.fails_early(mistake, "--time-limit 60", "crash");
    }
    program.fails_early("recurses", "--time-limit 60 --stack-limit 8M", "crash");
    for mistake in ["keeps-stale", "bellman-ford"] {
        program.fails_early(mistake, "--time-limit 2", "time-limit");
    }
    for way in ["", "recurses"] {
        assert_eq!(program.stress("--duration 4 --time-limit 60", way)["verdict"], "ok");
    }
}

#[test]
#[ignore = "needs g++"]
fn shortest_path() {
    let program = Subject::new("path.game", "shortest_path.cpp", "");
    program.folder.write("path.game", include_str!("../programs/shortest-path.game"));
    program.fails_within(300, "free-cycle", "--time-limit 60", "wrong-answer");
    for mistake in ["queues-once", "small-label-first"] {
        program.fails_within(2000, mistake, "--time-limit 2", "time-limit");
    }
    program.passes();
}

#[test]
#[ignore = "needs g++"]
fn roads_with_a_limit_that_binds() {
    let program = Subject::new("poj-1724", "roads.cpp", "");
    program.fails_within(1000, "keeps-bests-apart", "--time-limit 60", "wrong-answer");
    program.passes();
}

#[test]
#[ignore = "needs g++"]
fn a_program_that_lacks_the_technique_is_too_slow() {
    for game in ["candies", "flowers", "walk", "grouping", "far-frog"] {
        let program = Subject::new(game, "every_move.cpp", game);
        program.fails_within(1000, "", "--time-limit 0.5", "time-limit");
    }
}

#[test]
#[ignore = "needs g++"]
fn labyrinth() {
    let program = Subject::new("labyrinth", "labyrinth.cpp", "");
    for mistake in ["no-play", "large-no-play", "one-column-short", "length-in-16-bits"] {
        program.fails_early(mistake, "--time-limit 60", "wrong-answer");
    }
    program.fails_early("recurses", "--time-limit 60 --stack-limit 8M", "crash");
    program.passes();
}

#[test]
#[ignore = "needs g++"]
fn hide_and_seek() {
    let program = Subject::new("hide-and-seek", "hide_and_seek.cpp", "");
    for mistake in ["never-revisits", "counts-parents", "merges-moves", "stops-at-k", "counts-late"] {
        program.is_caught(mistake, 2, 15);
    }
    program.passes();
}

#[test]
#[ignore = "needs a JDK"]
fn hide_and_seek_in_java() {
    let program = Subject::new("hide-and-seek", "HideAndSeek.java", "");
    program.is_caught("merges-moves", 2, 2);
    program.passes();
    // Java reserves far more address space than this, and holds far less.
    assert_eq!(
        program.stress("--size 1 --duration 1 --time-limit 60 --memory-limit 256M", "")["verdict"],
        "ok"
    );
}

#[test]
#[ignore = "needs python3"]
fn free_doubling_in_python() {
    let program = Subject::new("boj-13549", "free_doubling.py", "");
    program.is_caught("marks-on-push", 2, 6);
    program.passes();
}

#[test]
#[ignore = "needs g++"]
fn raiden() {
    let program = Subject::new("raiden", "raiden.cpp", "");
    program.is_caught("hands-weapon-back", 12, 3);
    program.is_caught("covers-extra-row", 2 + 3, 2);
    program.is_caught("crash-loses-coins", 6, 2);
    program.passes();
}

// A bomb clears five rows of five cells, so most mistakes need six or seven rows to show.
#[test]
#[ignore = "needs g++"]
fn airplane_with_costly_enemies() {
    let program = Subject::new("airplane-cost", "airplane.cpp", "cost");
    program.is_caught("hands-weapon-back", 2 + 8 * 5, 8);
    program.is_caught("covers-extra-row", 2 + 8 * 5, 8);
    program.is_caught("keeps-state", 3 + 2 * 5 * 5, 5);
    program.passes();
}

#[test]
#[ignore = "needs g++"]
fn airplane_with_deadly_enemies() {
    let program = Subject::new("airplane-crash", "airplane.cpp", "crash");
    program.is_caught("hands-weapon-back", 2 + 8 * 5, 8);
    program.is_caught("covers-extra-row", 2 + 8 * 5, 8);
    program.is_caught("crash-loses-coins", 2 + 8 * 5, 8);
    program.is_caught("keeps-state", 3 + 2 * 5 * 5, 5);
    program.passes();
}

#[test]
#[ignore = "needs g++"]
fn checker() {
    let program = Subject::new("checker", "checker.cpp", "");
    program.is_caught("fewest-throws", 6, 5);
    program.fails("hangs", "--time-limit 1", "time-limit", 8, 7);
    program.passes();
}

/// Asserts the verdict on a right program that recurses a million deep, with and without a small stack.
fn assert_may_recurse(file: &str, mode: &str) {
    let program = Subject::new("deep.game", file, mode);
    program.folder.write("deep.game", "input n: 1000000..1000000 goal true minimize moves");
    program.passes();
    assert_eq!(program.stress("--time-limit 60 --stack-limit 8M", "")["verdict"], "crash");
}

#[test]
#[ignore = "needs g++"]
fn deep_recursion_passes_on_any_thread() {
    assert_may_recurse("deep.cpp", "main");
    assert_may_recurse("deep.cpp", "thread");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs g++"]
fn a_stack_that_fills_the_memory_is_named() {
    let program = Subject::new("deep.game", "deep.cpp", "main");
    program.folder.write("deep.game", "input n: 1000000000..1000000000 goal true minimize moves");
    let report = program.stress("--time-limit 60 --memory-limit 32M --stack-limit 2G", "");
    assert!(report["why"].as_str().unwrap().contains("32 MB; its stack had grown to"), "{report}");
}

#[test]
#[ignore = "needs a JDK"]
fn deep_recursion_passes_in_java() {
    assert_may_recurse("Deep.java", "");
}

#[test]
#[ignore = "needs python3"]
fn threads_start_under_any_memory_limit() {
    let folder = Folder::new();
    folder.write("zero.game", "input n: 0..0 goal true minimize moves");
    let script = "import threading; threading.Thread(target=print, args=[0]).start()";
    for limit in ["1G", "1000T"] {
        let words =
            format!("stress zero.game --time-limit 60 --memory-limit {limit} -- python3 -c '{script}'");
        assert!(folder.run(&words, "").answer().starts_with("ok: no failure in 1 run\n"));
    }
}

#[test]
#[ignore = "needs python3"]
fn shrinking_shows_its_progress_on_a_terminal() {
    let folder = Folder::new();
    folder.write("zero.game", "input n: 5..99 goal true minimize moves");
    folder.write("slow", "read n; [ $n -lt 50 ] && echo 0 || sleep 0.15");
    let output = Command::new("python3")
        .args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", env!("CARGO_BIN_EXE_bestplay")])
        .args(["stress", "zero.game", "--time-limit=60", "--duration=60", "--", "sh", "slow"])
        .current_dir(folder.path(""))
        .env("TERM", "xterm")
        .output();
    let shown = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(shown.contains("\rshrinking: 3 bytes, ") && shown.contains(" of 30 s"), "{shown}");
}

#[test]
#[ignore = "needs g++"]
fn a_greedy_merge_of_slimes() {
    let program = Subject::new("slimes", "parts.cpp", "");
    program.passes();
    program.is_caught("greedy", 1 + 6, 10);
}

#[test]
#[ignore = "needs g++"]
fn a_recursion_as_deep_as_a_tree() {
    let program = Subject::new("independent-set", "parts.cpp", "tree");
    program.passes();
    let report =
        program.stress("--duration 120 --time-limit 60 --stack-limit 1M --shrink-time 5", "recurses");
    assert_eq!(report["verdict"], "crash");
    let vertices: u32 = report["input"].as_str().unwrap().split_whitespace().next().unwrap().parse().unwrap();
    assert!(vertices < 50_000, "{vertices}");
}

#[test]
#[ignore = "needs g++"]
fn means_that_are_too_rough() {
    let program = Subject::new("sushi", "sushi.cpp", "");
    program.passes();
    program.is_caught("float", 1 + 5, 5);
    program.is_caught("forgets-the-loop", 1 + 2, 2);
    program.is_caught("fixed-rounds", 1 + 20, 20);
}
