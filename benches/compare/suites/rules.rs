//! Rules files, their compiling included, against code written by hand and a model checker.

use std::env;

use crate::CASES;
use crate::input::Input;
use crate::job::Job;
use crate::row::{Agreement, Row};
use crate::rumur;
use crate::target::Target::{LessMemory, MegabytesUnder, MillisecondsBehind, Speedup, TimeAtMost};

/// The rows whose peer or data is at hand. A note names each of the others.
pub fn rows() -> Vec<Row> {
    let hanoi = Job::bestplay("solve hanoi", Input::Line("4 12"));
    let pancakes = Job::bestplay("solve pancakes", Input::Line("10  3 10 8 5 9 6 2 4 7 1"));
    let raiden = Job::bestplay("solve games/built-in/raiden.game --set start=501", Input::FlightSky);
    let labyrinth = Job::bestplay("solve labyrinth", Input::Maze { side: 1_000 });
    let flights = Job::bestplay("solve flights", Input::Flights { cities: 100_000, flights: 200_000 });
    let seek = |arguments| Job::bestplay(arguments, Input::Line("5 17"));
    let chase = Job::bestplay("solve boj-17071", Input::Line("27297 339652"));
    let mut rows = vec![
        Row::new("rules, hanoi, 4 pegs, 12 disks", hanoi)
            .against_baseline("hanoi")
            .must(&[Speedup(1.0), LessMemory]),
        Row::new("rules, 10 pancakes", pancakes).against_baseline("pancakes").must(&[Speedup(3.0)]),
        Row::new("rules, raiden, 1,000 x 1,000, cover 5", raiden)
            .against("pathfinding", Job::workload("flight peer"), Agreement::FirstLine)
            .must(&[Speedup(3.0)]),
        Row::new("rules, labyrinth, 1,000 x 1,000", labyrinth)
            .against("C++", Job::baseline("labyrinth", labyrinth.input), Agreement::AllButLastLine)
            .must(&[TimeAtMost(2.0)]),
        Row::new("rules, 200,000 flights", flights).against_baseline("flights").must(&[TimeAtMost(2.0)]),
        Row::new("rules, hide-and-seek, 5 to 17", seek("solve games/built-in/hide-and-seek.game"))
            .against("built-in", seek("solve hide-and-seek"), Agreement::Whole)
            .must(&[MillisecondsBehind(10.0)]),
        Row::new("rules, boj-17071, 27297 to 339652", chase).must(&[MegabytesUnder(2_000.0)]),
    ];
    match env::var_os(CASES) {
        Some(_) => rows.push(Row::new(
            "rules, rush-hour, every board",
            Job::bestplay("solve rush-hour", Input::RushHour),
        )),
        None => eprintln!("note: {CASES} is not set, so the row of rush-hour is skipped"),
    }
    match rumur::is_installed() {
        true => rows.push(
            Row::new("rules, 10 pancakes, against a model checker", pancakes)
                .against("rumur", Job::rumur("pancakes"), Agreement::FirstLine)
                .with_slow_peer()
                .must(&[Speedup(10.0)]),
        ),
        false => eprintln!("note: rumur is not installed, so its row is skipped"),
    }
    rows
}
