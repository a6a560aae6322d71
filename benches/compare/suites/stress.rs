//! `stress` against the usual shell loop, in runs a second. Being rates, its figures have a table of their own.

use std::process::Command;
use std::time::Instant;

use crate::{Result, cpp, scratch};

pub const NAME: &str = "stress, trivial program";
const TARGET: f64 = 10.0;
const ROUNDS: usize = 5;
const LOOP_RUNS: u32 = 400;

/// Measures both sides in turn, and returns the table of their medians.
pub fn table() -> Result<String> {
    let generator = cpp::build("stress", "generator")?;
    let program = cpp::build("stress", "small_search")?;
    let mut stress = Command::new(env!("CARGO_BIN_EXE_bestplay"));
    stress.args("stress hide-and-seek --size 1000 --duration 2 --json --".split(' ')).arg(&program);
    let mut shell = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/stress/loop.sh"));
    // The program is its own brute force, since no other would be quicker.
    shell.arg(LOOP_RUNS.to_string()).args([&generator, &program, &program]);

    let mut rates = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        let (seconds, report) = timed(&mut stress)?;
        let runs = serde_json::from_slice::<serde_json::Value>(&report)?["runs"].as_f64();
        rates[0].push(runs.ok_or("the report has no runs")? / seconds);
        rates[1].push(f64::from(LOOP_RUNS) / timed(&mut shell)?.0);
    }
    let [ours, theirs] = rates.map(|mut rates| {
        rates.sort_by(f64::total_cmp);
        rates[ROUNDS / 2]
    });
    let ratio = ours / theirs;
    Ok(format!(
        "| Workload | bestplay, runs/s | Shell loop, runs/s | Ratio | Target |\n|---|--:|--:|--:|---|\n\
         | {NAME} | {ours:.0} | {theirs:.0} | {ratio:.1}x | {TARGET}x: {} |",
        if ratio >= TARGET { "met" } else { "**missed**" }
    ))
}

/// The seconds that a command takes, and what it prints.
fn timed(command: &mut Command) -> Result<(f64, Vec<u8>)> {
    // Cargo's library path would add failed look-ups to every start.
    command.current_dir(scratch("")?).env_remove("LD_LIBRARY_PATH");
    let started = Instant::now();
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {output:?}").into());
    }
    Ok((started.elapsed().as_secs_f64(), output.stdout))
}
