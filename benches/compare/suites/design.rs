//! What `design` reaches in its default time, for ten seeds. Being scores, its figures have a table of their own.

use std::process::Command;

use crate::{Result, scratch};

pub const NAME: &str = "design, ten seeds";
const SEEDS: u64 = 10;

/// The arguments, and the best score that the hardest level is to have.
const BRIEFS: [(&str, u64); 3] = [
    ("ice --best 4..30 --unique --count 10 --force -o pack", 25),
    ("rush-hour", 30),
    ("sokoban --size 7", 60),
];

pub fn table() -> Result<String> {
    let mut table = String::from(
        "| `bestplay design` | The hardest level of each seed | Target | Seeds that meet it |\n|---|---|--:|--:|",
    );
    for (arguments, target) in BRIEFS {
        let scores = (0..SEEDS).map(|seed| hardest(arguments, seed)).collect::<Result<Vec<_>>>()?;
        let met = scores.iter().filter(|&&score| score >= target).count();
        let scores: Vec<_> = scores.iter().map(u64::to_string).collect();
        table += &format!("\n| `{arguments}` | {} | {target} | {met} |", scores.join(", "));
    }
    Ok(table)
}

fn hardest(arguments: &str, seed: u64) -> Result<u64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bestplay"));
    command.arg("design").args(arguments.split(' ')).args(["--seed", &seed.to_string()]);
    let output = command.current_dir(scratch("")?).output()?;
    let [level, notes] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    // A lone level has its score in a note, and a pack in the last row of its table.
    let score = match notes.strip_prefix("best: ") {
        Some(note) => note.split(',').next(),
        None => level.lines().last().and_then(|row| row.split_whitespace().nth(1)),
    };
    Ok(score
        .filter(|_| output.status.success())
        .ok_or_else(|| format!("{command:?}: {output:?}"))?
        .parse()?)
}
