//! Problems for which the expert does not try every move, against the usual contest C++.

use crate::input::Input;
use crate::job::Job;
use crate::row::Row;
use crate::tables;
use crate::target::Target::TimeAtMost;
use crate::techniques::Problem;

/// The rows of a file of `benches/games/techniques/`, on a random input and on a hard one.
macro_rules! rows {
    ($game:literal, $baseline:literal, $inputs:expr) => {{
        let names = [concat!("techniques, ", $game), concat!("techniques, ", $game, ", hard")];
        let arguments = concat!("solve benches/games/techniques/", $game, ".game");
        [0, 1].map(|at| {
            Row::new(names[at], Job::bestplay(arguments, $inputs[at]))
                .against_baseline($baseline)
                .must(&[TimeAtMost(3.0)])
        })
    }};
}

/// Two rows a problem.
pub fn rows() -> Vec<Row> {
    let of = |problem| [false, true].map(|is_hard| Input::Technique { problem, is_hard });
    let coins = [10_000, 200].map(|most| Input::Table(tables::Problem::Coins(most)));
    let pairs = [
        rows!("candies", "techniques/candies", of(Problem::Candies)),
        rows!("permutation", "techniques/permutation", of(Problem::Permutation)),
        rows!("coins-in-order", "tables/coins", coins),
        rows!("flowers", "techniques/flowers", of(Problem::Flowers)),
        rows!("rising", "techniques/rising", of(Problem::Rising)),
        rows!("rising-count", "techniques/rising_count", of(Problem::Rising)),
        rows!("busy-projects", "projects", of(Problem::BusyProjects)),
        rows!("intervals", "techniques/intervals", of(Problem::Intervals)),
        rows!("walk", "techniques/walk", of(Problem::Walk)),
        rows!("counting-towers", "techniques/counting_towers", of(Problem::Towers)),
        rows!("grouping", "techniques/grouping", of(Problem::Grouping)),
        rows!("far-frog", "techniques/far_frog", of(Problem::FarFrog)),
    ];
    pairs.into_iter().flatten().collect()
}
