//! The Markdown table, a line at a time, so that results show as they come.

use crate::cost::{Cost, Outcome};
use crate::row::Row;

/// The ratio is the peer's time over ours: above 1, `bestplay` is faster.
pub const HEADER: &str = "\
| Workload | Time | MB | Peer | Peer's time | Peer's MB | Ratio | Target | Met |
|---|--:|--:|---|--:|--:|--:|---|---|";

/// The line of a measured row.
pub fn line(row: &Row, outcome: &Outcome) -> String {
    let peer = match row.peer.as_ref().zip(outcome.peer) {
        Some((peer, cost)) => {
            let ratio = cost.seconds / outcome.ours.seconds;
            format!("{} | {} | {ratio:.2}x", peer.name, cost_cells(cost))
        }
        None => "| | |".to_owned(),
    };
    let targets: Vec<_> = row.targets.iter().map(ToString::to_string).collect();
    let met = match row.targets {
        [] => "",
        targets if targets.iter().all(|target| target.is_met(outcome)) => "yes",
        _ => "**no**",
    };
    let ours = cost_cells(outcome.ours);
    format!("| {} | {ours} | {peer} | {} | {met} |", row.name, targets.join(", "))
}

/// The line of a row that gave no figures.
pub fn failed_line(row: &Row) -> String {
    format!("| {} | | | | | | | | **failed** |", row.name)
}

/// The time and the memory.
pub fn cost_cells(Cost { seconds, megabytes }: Cost) -> String {
    let time = match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    };
    format!("{time} | {megabytes:.1}")
}
