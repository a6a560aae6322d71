//! Times `bestplay` against its peers, whole process against whole process, and prints a
//! Markdown table for each suite.
//!
//! `cargo bench -- WORD` runs the rows whose name has `WORD`. Running needs a Unix with `g++`.
//! A wrong answer or a crash fails the run; a missed target only shows in the table.

mod cargo;
mod cost;
mod cpp;
mod deep;
mod input;
mod job;
mod parts;
mod process;
mod race;
mod row;
mod rumur;
mod sets;
mod statements;
mod suites;
mod table;
mod tables;
mod target;
mod techniques;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let (flags, words): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|arg| arg.starts_with("--"));
    // `cargo test --all-targets` runs this too, without the flag and unoptimised.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }

    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let is_race = env::var_os(EARLIER).is_some();
    let mut status = ExitCode::SUCCESS;
    let mut matched = false;
    let mut slow_peers = race::SlowPeers::new();
    for mut rows in suites::all() {
        rows.retain(|row| is_wanted(row.name));
        if is_race {
            rows = rows.into_iter().filter_map(row::Row::against_earlier_build).collect();
        }
        if rows.is_empty() {
            continue;
        }
        matched = true;
        println!("\n{}", table::HEADER);
        for row in &rows {
            match race::run(row, &mut slow_peers) {
                Ok(outcome) => println!("{}", table::line(row, &outcome)),
                Err(error) => {
                    eprintln!("error: {}: {error}", row.name);
                    println!("{}", table::failed_line(row));
                    status = ExitCode::FAILURE;
                }
            }
        }
    }
    let own_tables = [
        (suites::stress::NAME, suites::stress::table as fn() -> Result<String>),
        (suites::sets::NAME, || suites::sets::table(suites::all().into_iter().flatten())),
        (suites::design::NAME, suites::design::table),
        #[cfg(feature = "cluster")]
        (suites::hosts::NAME, suites::hosts::table),
    ];
    for (name, table) in own_tables.into_iter().filter(|(name, _)| is_wanted(name) && !is_race) {
        matched = true;
        match table() {
            Ok(table) => println!("\n{table}"),
            Err(error) => {
                eprintln!("error: {name}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    if !matched {
        eprintln!("error: no row's name has any of {words:?}");
        return ExitCode::FAILURE;
    }
    status
}

/// The variable that names a folder of other people's cases.
const CASES: &str = "BESTPLAY_CASES";

/// The variable that names an earlier build of the program, which then takes the place of every peer.
const EARLIER: &str = "BESTPLAY_EARLIER";

/// The path of a file that is kept between runs, until `cargo clean`.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("compare");
    fs::create_dir_all(&folder)?;
    Ok(folder.join(name))
}
