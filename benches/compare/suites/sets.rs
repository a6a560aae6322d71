//! All 26 problems of AtCoder's DP contest and 19 of CSES's section, against the judges' limits. Most are rows of other suites.

use Written::{AsItReads, ByRecipe, InTables};

use crate::input::Input::{self, Line, Set, Table};
use crate::job::Job;
use crate::row::{Agreement, Row};
use crate::sets::Problem::*;
use crate::table::cost_cells;
use crate::tables::Problem::Coins;
use crate::{Result, race};

pub const NAME: &str = "sets";

#[derive(Clone, Copy, PartialEq)]
enum Written {
    AsItReads,
    /// It is a game, but its spelling takes an idea that the statement does not give.
    ByRecipe,
    /// The program is written out in `let` tables, and nothing is searched.
    InTables,
}

/// Each problem has a name, and the name of its row.
const ATCODER: [(&str, Written, &str); 26] = [
    ("A, Frog 1", AsItReads, "small-frog"),
    ("B, Frog 2", AsItReads, "tables, frog"),
    ("C, Vacation", AsItReads, "tables, vacation"),
    ("D, Knapsack 1", AsItReads, "tables, knapsack"),
    ("E, Knapsack 2", AsItReads, "tables, heavy-knapsack, worth by weight"),
    ("F, LCS", AsItReads, "tables, lcs, with its play"),
    ("G, Longest Path", AsItReads, "longest-path"),
    ("H, Grid 1", AsItReads, "walled-grid"),
    ("I, Coins", AsItReads, "chance, biased-coins"),
    ("J, Sushi", ByRecipe, "chance, sushi"),
    ("K, Stones", AsItReads, "opponents, stones"),
    ("L, Deque", AsItReads, "opponents, deque"),
    ("M, Candies", AsItReads, "techniques, candies, hard"),
    ("N, Slimes", ByRecipe, "parts, slimes"),
    ("O, Matching", AsItReads, "tables, matching"),
    ("P, Independent Set", AsItReads, "parts, independent-set"),
    ("Q, Flowers", AsItReads, "techniques, flowers, hard"),
    ("R, Walk", AsItReads, "techniques, walk, hard"),
    ("S, Digit Sum", ByRecipe, "tables, digit-sum"),
    ("T, Permutation", ByRecipe, "techniques, permutation, hard"),
    ("U, Grouping", AsItReads, "techniques, grouping, hard"),
    ("V, Subtree", ByRecipe, "parts, subtree by arcs, star"),
    ("W, Intervals", ByRecipe, "techniques, intervals, hard"),
    ("X, Tower", ByRecipe, "tower"),
    ("Y, Grid 2", InTables, "huge-grid"),
    ("Z, Frog 3", AsItReads, "techniques, far-frog, hard"),
];

const CSES: [(&str, Written, &str); 19] = [
    ("Dice Combinations", AsItReads, "tables, dice"),
    ("Minimizing Coins", AsItReads, "tables, fewest-coins"),
    ("Coin Combinations I", AsItReads, "coins-any-order"),
    ("Coin Combinations II", AsItReads, "techniques, coins-in-order, hard"),
    ("Removing Digits", AsItReads, "removing-digits"),
    ("Array Description", AsItReads, "tables, array-description, a tenth given"),
    ("Counting Towers", ByRecipe, "techniques, counting-towers, hard"),
    ("Edit Distance", AsItReads, "tables, edit-distance"),
    ("Rectangle Cutting", AsItReads, "parts, rectangle-cutting"),
    ("Minimal Grid Path", ByRecipe, "least-word"),
    ("Money Sums", InTables, "money-sums"),
    ("Two Sets II", AsItReads, "tables, two-sets"),
    ("Mountain Range", ByRecipe, "mountain-range"),
    ("Increasing Subsequence", AsItReads, "techniques, rising, hard"),
    ("Increasing Subsequence II", AsItReads, "techniques, rising-count, hard"),
    ("Projects", AsItReads, "techniques, busy-projects, hard"),
    ("Elevator Rides", AsItReads, "elevator-rides"),
    ("Counting Tilings", ByRecipe, "tilings"),
    ("Counting Numbers", ByRecipe, "counting-numbers"),
];

/// A file of `benches/games/sets/`. It is stopped well past the judges' limits.
macro_rules! row {
    ($game:literal, $baseline:literal, $input:expr) => {{
        let input: Input = $input;
        let ours = Job::bestplay(
            concat!("solve benches/games/sets/", $game, ".game --timeout 5 --memory 2G"),
            input,
        );
        Row::new($game, ours).against(
            "C++",
            Job::baseline(concat!("sets/", $baseline), input),
            Agreement::UnlessStopped,
        )
    }};
}

fn own_rows() -> Vec<Row> {
    vec![
        row!("small-frog", "small_frog", Set(SmallFrog)),
        row!("longest-path", "longest_path", Set(LongestPath)),
        row!("walled-grid", "walled_grid", Set(WalledGrid)),
        row!("tower", "tower", Set(Tower)),
        row!("huge-grid", "huge_grid", Set(HugeGrid)),
        row!("coins-any-order", "coins_any_order", Table(Coins(200))),
        row!("removing-digits", "removing_digits", Line("1000000")),
        row!("least-word", "least_word", Set(LeastWord)),
        row!("money-sums", "money_sums", Set(MoneySums)),
        row!("mountain-range", "mountain_range", Set(MountainRange)),
        row!("elevator-rides", "elevator_rides", Set(ElevatorRides)),
        row!("tilings", "tilings", Line("10 1000")),
        row!("counting-numbers", "counting_numbers", Line("123456789 1000000000000000000")),
    ]
}

/// `others` are the rows of all other suites.
pub fn table(others: impl Iterator<Item = Row>) -> Result<String> {
    let rows: Vec<Row> = others.chain(own_rows()).collect();
    let mut text = String::new();
    for (judge, problems, seconds, megabytes) in
        [("AtCoder", &ATCODER[..], 2.0, 1024.0), ("CSES", &CSES, 1.0, 512.0)]
    {
        text += &format!(
            "| {judge} | Written | Time | MB | C++ | Its MB | Within {seconds} s and {megabytes} MB |\n|---|---|--:|--:|--:|--:|---|\n"
        );
        let mut fitting = Vec::new();
        for &(problem, written, name) in problems {
            let row = rows
                .iter()
                .find(|row| row.name == name)
                .ok_or_else(|| format!("there is no row `{name}`"))?;
            let outcome =
                race::run(row, &mut race::SlowPeers::new()).map_err(|error| format!("{name}: {error}"))?;
            let fits =
                outcome.is_answered && outcome.ours.seconds <= seconds && outcome.ours.megabytes <= megabytes;
            fitting.extend(fits.then_some(written));
            let written = ["as it reads", "by a recipe", "in tables"][written as usize];
            let (ours, peer) = (cost_cells(outcome.ours), outcome.peer.map(cost_cells).unwrap_or_default());
            text += &format!(
                "| {problem} | {written} | {ours} | {peer} | {} |\n",
                if fits { "yes" } else { "**no**" }
            );
        }
        let [reads, recipes, tables] =
            [AsItReads, ByRecipe, InTables].map(|how| fitting.iter().filter(|&&it| it == how).count());
        text += &format!(
            "\n{} of {} fit: {reads} as they read, {recipes} by a recipe, and {tables} in tables.\n\n",
            fitting.len(),
            problems.len()
        );
    }
    Ok(text)
}
