//! The squares, and each throw with its pushes.

use std::ops::Range;

use bestplay_puzzle::scene::{Figure, Journey, Room, Scene, Square, Strip};

use super::rules::Board;

const SHOWN_SQUARES: usize = 30;
const SHOWN_PUSHES: usize = 24;

/// The squares that are shown, if the pictures begin on `start`.
pub(super) fn window(board: &Board, start: usize, room: Room) -> Range<usize> {
    let squares = room.scrolled.max(SHOWN_SQUARES);
    let first = start.saturating_sub(6).min(board.0.len().saturating_sub(squares));
    first..board.0.len().min(first + squares)
}

/// Each throw is its square and its pips, and comes to rest.
pub(super) fn scene(
    board: &Board,
    start: usize,
    throws: impl Iterator<Item = (usize, u32)>,
    room: Room,
) -> Scene {
    let shown = window(board, start, room);
    let first = shown.start;
    let note = (shown.len() < board.0.len())
        .then(|| format!("Only squares {} to {} of {} are shown.", first + 1, shown.end, board.0.len()));
    let strip = Strip {
        first: first + 1,
        squares: shown.map(|at| square(board, at)).collect(),
        start: start + 1,
        moves: throws.map(|(from, pips)| journey(board, from, pips)).collect(),
        headings: ["square", "number", "at rest"],
        legend: "Above: throws, with their pips. Below, dashed: the pushes that follow. The ring is the checker.",
    };
    Scene { figure: Figure::Strip(strip), note }
}

fn square(board: &Board, at: usize) -> Square {
    let number = board.0[at];
    Square {
        text: number.to_string(),
        typeset: if number == 0 { "0".into() } else { format!("{number:+}").replace('-', "\u{2212}") },
        is_shaded: number != 0,
        is_goal: at == board.last(),
    }
}

fn journey(board: &Board, from: usize, pips: u32) -> Journey {
    let (mut at, _) = board.push(from, pips as i32);
    let mut hops = vec![[from + 1, at + 1]];
    let mut text = format!("throw {pips}: {} -> {}", from + 1, at + 1);
    let mut left_out = 0;
    while !board.holds(at) {
        let by = board.0[at];
        let (to, _) = board.push(at, by);
        if hops.len() <= SHOWN_PUSHES {
            hops.push([at + 1, to + 1]);
            text += &format!(", push {by:+} -> {}", to + 1);
        } else {
            left_out += 1;
        }
        at = to;
    }
    if left_out > 0 {
        let pushes = if left_out == 1 { "push" } else { "pushes" };
        text += &format!(", {left_out} {pushes} more -> {}", at + 1);
    }
    Journey { hops, badge: pips.to_string(), end: at + 1, text }
}
