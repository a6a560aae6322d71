//! Small changes to a game that must not cost much, each against the game without the change.

use crate::input::Input;
use crate::job::Job;
use crate::row::{Agreement, Row};
use crate::target::Target::{MemoryUnder, TimeAtMost};

/// The rows of respelled games, of wide positions, and of the aim of a staged game.
pub fn rows() -> Vec<Row> {
    [twins(), wide_positions(), aims()].into_iter().flatten().collect()
}

/// A file of `benches/games/cliffs` against its twin, on the input in its first line. Each may have flags.
macro_rules! twin {
    ($name:literal, $agreement:ident) => {
        twin!($name, $agreement, "", "")
    };
    ($name:literal, $agreement:ident, $flags:literal, $twin_flags:literal) => {{
        let input = input_of(include_str!(concat!("../../games/cliffs/", $name, ".game")));
        let ours = Job::bestplay(concat!("solve benches/games/cliffs/", $name, ".game", $flags), input);
        let twin =
            Job::bestplay(concat!("solve benches/games/cliffs/", $name, "-twin.game", $twin_flags), input);
        Row::new(concat!("cliffs, ", $name), ours)
            .against("its twin", twin, Agreement::$agreement)
            .must(&[TimeAtMost(2.0), MemoryUnder(2.0)])
    }};
}

fn input_of(rules: &'static str) -> Input {
    let line = rules.lines().next().and_then(|line| line.strip_prefix("# Input:")).unwrap_or("");
    Input::Line(if line.trim() == "none" { "" } else { line })
}

fn twins() -> Vec<Row> {
    let flags = |arguments| Job::bestplay(arguments, Input::Line("1000000"));
    let wide_modulus =
        flags("count benches/games/cliffs/exact-count-keeps-row.game --mod 18446744073709551616");
    let modulus = flags("count benches/games/cliffs/exact-count-keeps-row.game --mod 1000000000000000000");
    vec![
        twin!("two-requires", Whole),
        twin!("edge-lookup-spelling", Whole),
        twin!("array-description", Whole),
        twin!("mask-by-plus", Whole),
        twin!("estimate-hides-table", Whole),
        twin!("deep-maximize", Nothing),
        twin!("deep-move-limit", Whole),
        twin!("count-allocates-declared-row", Whole),
        twin!("second-axis-untried", Whole),
        twin!("deep-wide-type", Whole),
        twin!("json-drops-modulus", Nothing, " --json", ""),
        twin!("count-compared", Whole),
        twin!("exact-count-keeps-row", Whole, "", " --method stages"),
        twin!("second-score-ties", Nothing),
        twin!("shortest-walks-all", Nothing),
        twin!("unordered-second-score", Nothing),
        Row::new("cliffs, a count modulo 2^64", wide_modulus)
            .against("modulo 10^18", modulus, Agreement::Nothing)
            .must(&[TimeAtMost(2.0), MemoryUnder(2.0)]),
    ]
}

/// The arguments that solve a game of `benches/games` by a method, in 64 bits and then in more.
macro_rules! padded {
    ($game:literal, $method:literal, $fitting:literal) => {
        [
            padded!(@ $game, $method, $fitting),
            padded!(@ $game, $method, "4611686018427387903"),
        ]
    };
    (@ $game:literal, $method:literal, $most:literal) => {
        concat!("solve benches/games/", $game, ".game --method ", $method, " --set most_padding=", $most)
    };
}

fn wide_positions() -> Vec<Row> {
    let pancakes = Input::Line("10  3 10 8 5 9 6 2 4 7 1");
    let items = Input::Items { items: 60, limit: 60_000 };
    let row = |name, [narrow, wide]: [&'static str; 2], input| {
        Row::new(name, Job::bestplay(wide, input))
            .against("64 bits", Job::bestplay(narrow, input), Agreement::Whole)
            .must(&[TimeAtMost(1.6)])
    };
    vec![
        row("cliffs, 102 bits, bfs", padded!("padded-pancakes", "bfs", "16777215"), pancakes),
        row("cliffs, 102 bits, dijkstra", padded!("padded-pancakes", "dijkstra", "16777215"), pancakes),
        row("cliffs, 84 bits, stages", padded!("knapsack-taken", "stages", "4398046511103"), items),
        row("cliffs, 84 bits, topological", padded!("knapsack-taken", "topological", "4398046511103"), items),
    ]
}

fn aims() -> Vec<Row> {
    let items = Input::Items { items: 100, limit: 100_000 };
    let row = |name, least, greatest| {
        Row::new(name, Job::bestplay(least, items))
            .against("maximised", Job::bestplay(greatest, items), Agreement::FirstLine)
            .must(&[TimeAtMost(1.3), MemoryUnder(1.3)])
    };
    vec![
        row(
            "cliffs, a staged game minimised",
            "solve benches/games/knapsack-left.game --method stages",
            "solve benches/games/knapsack-taken.game --method stages",
        ),
        row(
            "cliffs, a staged game minimised, with the count",
            "count benches/games/knapsack-left.game --method stages",
            "count benches/games/knapsack-taken.game --method stages",
        ),
    ]
}
