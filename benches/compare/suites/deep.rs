//! Deep puzzles from their rules alone, against C++ that was written for the method.

use std::env;

use crate::CASES;
use crate::deep::Puzzle;
use crate::input::Input;
use crate::job::Job;
use crate::row::{Agreement, Row};
use crate::target::Target::{LessMemory, MegabytesUnder, Speedup, TimeAtMost};

/// Each row but those of Hanoi adds up several puzzles.
pub fn rows() -> Vec<Row> {
    let job = |arguments, puzzle| Job::bestplay(arguments, Input::Puzzles(puzzle));
    let pancakes = |name, height| {
        Row::new(name, job("solve pancakes", Puzzle::Pancakes(height)))
            .against_baseline("deep/pancakes")
            .must(&[TimeAtMost(1.0), LessMemory])
    };
    let topspin = |name, length| {
        Row::new(name, job("solve topspin", Puzzle::TopSpin(length)))
            .against_baseline("deep/topspin")
            .must(&[TimeAtMost(1.0)])
    };
    let hanoi = |name, line| {
        Row::new(name, Job::bestplay("solve hanoi", Input::Line(line)))
            .against_baseline("deep/hanoi")
            .must(&[TimeAtMost(1.0), LessMemory])
    };
    let library = |name, ours, peer| {
        Row::new(name, Job::workload(ours))
            .against("pathfinding", Job::workload(peer), Agreement::Whole)
            .with_slow_peer()
            .must(&[Speedup(2.0)])
    };
    let by_hand = job("solve benches/games/deep/water-sort-by-hand.game", Puzzle::WaterSort(12));
    let mut rows = vec![
        pancakes("deep, 12 pancakes", 12),
        pancakes("deep, 14 pancakes", 14),
        topspin("deep, topspin, 12 tokens", 12),
        topspin("deep, topspin, 14 tokens", 14),
        hanoi("deep, hanoi, 14 disks", "4 14"),
        hanoi("deep, hanoi, 16 disks", "4 16"),
        Row::new("deep, tall-pancakes, 50 each", job("solve tall-pancakes", Puzzle::Pancakes(50)))
            .against_baseline("deep/tall_pancakes")
            .must(&[TimeAtMost(20.0), MegabytesUnder(50.0)]),
        Row::new("deep, water-sort, 12 colours", job("solve water-sort", Puzzle::WaterSort(12)))
            .against("sorted by hand", by_hand, Agreement::EveryOtherLine)
            .must(&[TimeAtMost(1.5)]),
        library("deep, engine, both ends, 1 thread", "both-ends ours 1", "both-ends peer"),
        library("deep, engine, both ends, 2 threads", "both-ends ours 2", "both-ends peer"),
        library("deep, engine, IDA*, 1 thread", "ida-star ours 1", "ida-star peer"),
        library("deep, engine, IDA*, 2 threads", "ida-star ours 2", "ida-star peer"),
    ];
    if env::var_os(CASES).is_none() {
        eprintln!("note: {CASES} is not set, so the rows of fifteen and sokoban are skipped");
        return rows;
    }
    let first_ten = Job::baseline("deep/fifteen", Input::Puzzles(Puzzle::Korf));
    rows.extend([
        Row::new("deep, fifteen, Korf's first ten", job("solve fifteen --set gap_first=true", Puzzle::Korf))
            .against("C++", first_ten, Agreement::Whole)
            .with_slow_peer()
            .must(&[TimeAtMost(1.0), MegabytesUnder(1_000.0)]),
        Row::new(
            "deep, fifteen, all 100 in one run",
            job("solve fifteen --set gap_first=true", Puzzle::AllKorf),
        )
        .against("C++, first ten", first_ten, Agreement::Beginning)
        .with_slow_peer()
        .must(&[TimeAtMost(4.0), MegabytesUnder(2_000.0)]),
        Row::new("deep, sokoban, five levels", job("solve sokoban", Puzzle::Microban))
            .against(
                "--plain, up to 1 GB",
                job("solve sokoban --plain --memory 1G", Puzzle::Microban),
                Agreement::Nothing,
            )
            .must(&[TimeAtMost(0.25)]),
    ]);
    rows
}
