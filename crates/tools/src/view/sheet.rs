//! A play of whole positions in one drawing: as a route if one piece travels, and otherwise frame by frame.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::{Frame, Frames};

use super::board::Board;
use super::frames::caption;
use super::panel::Panel;
use super::shapes::{Shapes, Spot, heading, width_of};

/// The width that frames fill before they start a new row, and that two panels may share.
pub(super) const SHEET: f64 = 1100.0;
/// The moves of a route that get their numbers.
const NUMBERED: usize = 50;

/// The drawing, and its size.
pub(super) fn sheet(frames: &Frames, story: &Story, panel: &Panel) -> (Shapes, Spot) {
    let mut board = Board::new(frames);
    let mut shown = vec![&*frames.start];
    shown.extend(panel.play.iter().map(|&edge| &*frames.moves[edge][1]));
    match board.traveller() {
        Some(symbol) => route(&mut board, symbol, &shown, story, panel),
        None => frame_by_frame(&mut board, &shown, story, panel),
    }
}

fn route(board: &mut Board, symbol: u32, shown: &[&Frame], story: &Story, panel: &Panel) -> (Shapes, Spot) {
    let mut shapes = board.floor();
    for (at, tile) in board.places().zip(board.tiles_of(shown[0])) {
        shapes.place(board.corner(at), &board.tiles[tile].0);
    }
    let stops: Vec<Spot> = shown.iter().map(|frame| board.middle(board.place_of(frame, symbol))).collect();
    let length = |pair: &[Spot]| (pair[1].0 - pair[0].0).hypot(pair[1].1 - pair[0].1);
    let has_numbers =
        panel.play.len() <= NUMBERED && stops.windows(2).any(|pair| length(pair) > 1.5 * board.cell.0);
    let mut numbers = Shapes::default();
    for (index, pair) in stops.windows(2).enumerate() {
        let (dx, dy) = heading(pair[0], pair[1]);
        let along = |(x, y): Spot, by: f64| (x + by * dx, y + by * dy);
        let is_last = index + 1 == panel.play.len();
        let is_mistake = panel.mistake == Some(panel.play[index]);
        let has_number = has_numbers && !is_last || is_mistake;
        let tail = along(pair[0], if index == 0 { 11.0 } else { 0.0 });
        let gap = match (is_last, has_number) {
            (true, _) => -9.0,
            (false, true) => -6.0,
            (false, false) => 0.0,
        };
        let tip = along(pair[1], gap);
        shapes.line(tail, along(tip, -3.0), "step");
        shapes.head(tip, (dx, dy), (5.5, 3.0), "step");
        if has_number {
            numbers.circle(pair[1], 6.0, if is_mistake { "flag" } else { "badge" });
            let number = if is_mistake { "!".into() } else { (story.skipped + index + 1).to_string() };
            numbers.text(pair[1], &number, "minute badge-text");
        }
    }
    let (wide, tall) = board.size();
    let scale = (480.0 / wide.max(tall)).clamp(0.6, 1.9);
    let mut sheet = Shapes(format!(r#"<g transform="scale({scale:.3})">{}{}</g>"#, shapes.0, numbers.0));
    let is_over = panel.play.last().is_some_and(|&edge| story.edges[edge].is_over);
    let end =
        format!("{} move {}", if is_over { "Solved at" } else { "Up to" }, story.skipped + panel.play.len());
    sheet.text((2.0, tall * scale + 14.0), &end, "small left");
    (sheet, (wide * scale, tall * scale + 30.0))
}

fn frame_by_frame(board: &mut Board, shown: &[&Frame], story: &Story, panel: &Panel) -> (Shapes, Spot) {
    let tiles: Vec<Vec<usize>> = shown.iter().map(|frame| board.tiles_of(frame)).collect();
    let is_fixed: Vec<bool> =
        (0..tiles[0].len()).map(|at| tiles.iter().all(|each| each[at] == tiles[0][at])).collect();
    let mut fixed = board.floor();
    for (index, at) in board.places().enumerate().filter(|&(index, _)| is_fixed[index]) {
        fixed.place(board.corner(at), &board.tiles[tiles[0][index]].0);
    }
    let id = panel.name();
    let mut shapes = Shapes(format!(r#"<defs><g id="{id}-board">{}</g>"#, fixed.0));
    for (number, (tile, _)) in board.tiles.iter().enumerate() {
        shapes.add(format_args!(r#"<g id="{id}{number}">{}</g>"#, tile.0));
    }
    shapes.0 += "</defs>";

    let caption = |moves| caption(story, panel, moves).replace(" <- first mistake", " !");
    let size = board.size();
    let scale = (260.0 / size.0).clamp(0.4, 0.7);
    let captions = (0..shown.len()).map(|moves| 12.0 * width_of(&caption(moves)));
    let wide = captions.fold(size.0 * scale, f64::max) + 16.0;
    let tall = size.1 * scale + 34.0;
    let columns = ((SHEET / wide) as usize).clamp(1, shown.len());
    for (moves, frame) in shown.iter().enumerate() {
        let x = wide * (moves % columns) as f64;
        let y = tall * (moves / columns) as f64;
        let is_mistake = moves > 0 && panel.mistake == Some(panel.play[moves - 1]);
        if is_mistake {
            shapes.rect((x - 5.0, y - 2.0), (wide - 6.0, tall - 6.0), 6.0, "mistake");
        }
        let class = if is_mistake { "small alarm left" } else { "small left" };
        shapes.text((x + 2.0, y + 9.0), &caption(moves), class);
        let top = y + 19.0;
        shapes.add(format_args!(
            r##"<g transform="translate({x:.1} {top:.1}) scale({scale:.3})"><use href="#{id}-board"/>"##
        ));
        for at in frame.changes(shown[moves.saturating_sub(1)]) {
            shapes.rect(board.corner(at), board.cell, 0.0, "changed");
        }
        for (index, at) in board.places().enumerate() {
            let number = tiles[moves][index];
            if !is_fixed[index] && !board.tiles[number].0.0.is_empty() {
                let (x, y) = board.corner(at);
                shapes.add(format_args!(r##"<use href="#{id}{number}" x="{x:.1}" y="{y:.0}"/>"##));
            }
        }
        shapes.0 += "</g>";
    }
    (shapes, (wide * columns as f64 - 16.0, tall * shown.len().div_ceil(columns) as f64))
}
