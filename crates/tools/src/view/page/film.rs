//! Whole positions as data: each lists the tiles in which it differs from an earlier one. `board.js` shows them.

use std::collections::HashMap;
use std::rc::Rc;

use bestplay_puzzle::scene::Frames;
use serde_json::{Value, json};

use super::document::svg;
use crate::view::board::{Board, SIDE};
use crate::view::shapes::escaped;

pub(super) struct Film {
    /// It shows the first position.
    pub(super) picture: String,
    pub(super) legend: String,
    /// `board.js` has its type.
    pub(super) data: Value,
}

/// `id` tells its tiles from those of other pictures on the page.
pub(super) fn film(frames: &Frames, id: &str, label: &str) -> Film {
    let mut board = Board::new(frames);
    let first = board.tiles_of(&frames.start);
    let mut numbers = HashMap::from([(Rc::as_ptr(&frames.start), 0)]);
    let mut kept = vec![&frames.start];
    let mut differences = vec![vec![0]];
    let mut after_moves = Vec::new();
    for [before, after] in &frames.moves {
        let earlier = numbers.get(&Rc::as_ptr(before)).copied().unwrap_or(0);
        let number = *numbers.entry(Rc::as_ptr(after)).or_insert(kept.len());
        after_moves.push(number);
        if number < kept.len() {
            continue;
        }
        let mut difference = vec![earlier];
        let old = board.tiles_of(kept[earlier]);
        for (cell, tile) in
            board.tiles_of(after).into_iter().enumerate().filter(|&(cell, tile)| old[cell] != tile)
        {
            difference.extend([cell, tile]);
        }
        differences.push(difference);
        kept.push(after);
    }

    let mut body = String::from("<defs>");
    for (number, (tile, _)) in board.tiles.iter().enumerate() {
        body += &format!(r#"<g id="{id}-{number}">{}</g>"#, tile.0);
    }
    body += &format!(r#"</defs>{}<path class="changed"/><g class="cells">"#, board.floor().0);
    for (at, tile) in board.places().zip(&first) {
        let (x, y) = board.corner(at);
        body += &format!(r##"<use href="#{id}-{tile}" x="{x:.1}" y="{y:.0}"/>"##);
    }
    body += r#"</g><path class="step route"/>"#;

    let is_still = kept.iter().all(|frame| frame.origin == frames.start.origin);
    let data = json!({
        "id": id,
        "columns": board.columns,
        "corner": <[f64; 2]>::from(board.corner([0, 0])),
        "cell": <[f64; 2]>::from(board.cell),
        "symbols": board.tiles.iter().map(|(_, symbol)| *symbol).collect::<Vec<_>>(),
        "traveller": board.traveller(),
        "first": first,
        "differences": differences,
        "origins": (!is_still).then(|| kept.iter().map(|frame| frame.origin).collect::<Vec<_>>()),
        "afterMoves": after_moves,
    });
    let picture = svg(
        if board.cell.0 < SIDE { "board tiled slim" } else { "board tiled" },
        board.size(),
        "img",
        label,
        &body,
    );
    Film { picture, legend: legend(&board), data }
}

pub(super) fn legend(board: &Board) -> String {
    let mut legend = String::new();
    for (tile, name) in board.legend() {
        let icon = format!(
            r#"<svg class="drawing" viewBox="0 0 {SIDE} {SIDE}" aria-hidden="true">{}</svg>"#,
            tile.0
        );
        legend += &format!("<li>{icon}{}</li>", escaped(&name));
    }
    format!(r#"<ul class="legend">{legend}</ul>"#)
}
