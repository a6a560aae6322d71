//! Dynamic programs, written as their statements read, against the usual contest C++.

use crate::input::Input;
use crate::job::Job;
use crate::row::Row;
use crate::tables::{Problem, Worths};
use crate::target::Target::{MegabytesUnder, MemoryUnder, TimeAtMost};

/// Names a file of `benches/games/tables/`.
macro_rules! solve {
    ($game:literal) => {
        concat!("solve benches/games/tables/", $game, ".game")
    };
}

/// One row a problem, and more where the input changes the work.
pub fn rows() -> Vec<Row> {
    let row = |name, arguments, baseline, input| {
        Row::new(name, Job::bestplay(arguments, input)).against_baseline(baseline)
    };
    let of = Input::Table;
    let heavy = |name, worths| {
        row(name, solve!("heavy-knapsack"), "tables/heavy_knapsack", of(Problem::HeavyKnapsack(worths)))
            .must(&[TimeAtMost(2.0), MegabytesUnder(64.0)])
    };
    let coins = |name, most| {
        row(name, "solve coins", "tables/coins", of(Problem::Coins(most)))
            .must(&[TimeAtMost(2.0), MegabytesUnder(32.0)])
    };
    let further =
        |name, arguments, baseline, input| row(name, arguments, baseline, input).must(&[TimeAtMost(2.0)]);
    let description = |name, given| {
        further(
            name,
            solve!("array-description"),
            "tables/array_description",
            of(Problem::ArrayDescription(given)),
        )
    };
    let sky = Input::Sky { width: 1_000, rows: 1_000, cover: 5, bomb_percent: 20 };
    vec![
        row("tables, knapsack", solve!("knapsack"), "tables/knapsack", of(Problem::Knapsack))
            .must(&[TimeAtMost(1.0), MegabytesUnder(24.0)]),
        heavy("tables, heavy-knapsack", Worths::Random),
        heavy("tables, heavy-knapsack, equal worths", Worths::Equal),
        heavy("tables, heavy-knapsack, worth by weight", Worths::Proportional),
        coins("tables, coins up to 10,000", 10_000),
        coins("tables, coins up to 200", 200),
        row("tables, lcs, with its play", "solve lcs", "tables/lcs", of(Problem::Words(3_000, 'a')))
            .must(&[TimeAtMost(2.0), MegabytesUnder(50.0)]),
        row(
            "tables, edit-distance",
            "solve edit-distance",
            "tables/edit_distance",
            of(Problem::Words(5_000, 'A')),
        )
        .must(&[TimeAtMost(2.0), MegabytesUnder(24.0)]),
        row("tables, round-trip", solve!("round-trip"), "tables/round_trip", of(Problem::RoundTrip))
            .must(&[TimeAtMost(2.0), MemoryUnder(1.5)]),
        row("tables, raiden", "solve games/built-in/raiden.game", "raiden", sky)
            .must(&[TimeAtMost(1.0), MegabytesUnder(24.0)]),
        further("tables, two-sets", solve!("two-sets"), "tables/two_sets", Input::Line("500")),
        further("tables, book-shop", solve!("book-shop"), "tables/book_shop", of(Problem::BookShop)),
        further("tables, grid-paths", solve!("grid-paths"), "tables/grid_paths", of(Problem::GridPaths)),
        further("tables, matching", solve!("matching"), "tables/matching", of(Problem::Matching)),
        further("tables, dice", solve!("dice"), "tables/dice", Input::Line("1000000")),
        further("tables, vacation", solve!("vacation"), "tables/vacation", of(Problem::Vacation)),
        further(
            "tables, fewest-coins",
            solve!("fewest-coins"),
            "tables/fewest_coins",
            of(Problem::Coins(10_000)),
        ),
        further("tables, frog", solve!("frog"), "tables/frog", of(Problem::Frog)),
        further("tables, digit-sum", solve!("digit-sum"), "tables/digit_sum", of(Problem::DigitSum)),
        description("tables, array-description, a tenth given", 100),
        description("tables, array-description, none given", 0),
    ]
}
