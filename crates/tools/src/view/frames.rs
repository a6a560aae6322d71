//! Whole positions as text, with what each move changed.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::{Frame, Frames};
use unicode_width::UnicodeWidthStr;

use super::lines::{bracketed, padded, shortened};
use super::panel::Panel;

/// What stands over the frame after `moves` moves of the panel's play.
pub(super) fn caption(story: &Story, panel: &Panel, moves: usize) -> String {
    let Some(edge) = moves.checked_sub(1).map(|last| panel.play[last]) else {
        return if story.skipped == 0 { "start".into() } else { format!("after move {}", story.skipped) };
    };
    let number = story.skipped + moves;
    let label = shortened(&story.edges[edge].label, 18);
    let score = if story.scoring.units().eq(["moves"]) {
        String::new()
    } else {
        format!(" ({})", story.scoring.bare(&story.edges[edge].score))
    };
    let end = if story.edges[edge].is_over { ", solved" } else { "" };
    let mistake = if panel.mistake == Some(edge) { " <- first mistake" } else { "" };
    format!("{number}. {label}{score}{end}{mistake}")
}

/// The text of each symbol, all equally wide.
pub(super) fn cells(frames: &Frames) -> Vec<String> {
    let symbols: Vec<_> = frames.symbols.iter().map(|symbol| shortened(symbol, 24)).collect();
    let pitch = symbols.iter().map(|symbol| symbol.width()).max().unwrap_or(1);
    symbols.iter().map(|symbol| " ".repeat(pitch - symbol.width()) + symbol).collect()
}

/// What stands before a row.
pub(super) fn name(frames: &Frames, row: usize) -> String {
    let names = frames.names.iter().map(|name| shortened(name, 16).width()).max().unwrap_or(0);
    padded(&shortened(frames.names.get(row).map_or("", |name| name), 16), names)
}

/// Whether a picture fits only with no space between its cells.
pub(super) fn is_tight(frames: &Frames, width: usize) -> bool {
    frames.is_drawn && frames.start.rows.iter().any(|row| 2 * row.len() >= width)
}

pub(super) fn text(frames: &Frames, story: &Story, panel: &Panel, width: usize) -> Vec<String> {
    let cells = cells(frames);
    let is_tight = is_tight(frames, width);
    let block = |moves: usize, before: &Frame, after: &Frame| {
        let changes = after.changes(before);
        let mut lines = vec![caption(story, panel, moves)];
        for (row, symbols) in after.rows.iter().enumerate() {
            let texts = symbols.iter().map(|&symbol| &*cells[symbol as usize]);
            let line = match is_tight {
                true => texts.collect(),
                false => {
                    bracketed(texts.zip(0..).map(|(text, column)| (text, changes.contains(&[row, column]))))
                }
            };
            lines.push(shortened(&(name(frames, row) + &line), width));
        }
        lines
    };
    let mut blocks = vec![block(0, &frames.start, &frames.start)];
    for (index, &edge) in panel.play.iter().enumerate() {
        let [before, after] = &frames.moves[edge];
        blocks.push(block(index + 1, before, after));
    }
    let wide = 3 + blocks.iter().flatten().map(|line| line.width()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for blocks in blocks.chunks(((width + 3) / wide).max(1)) {
        for row in 0..=blocks.iter().map(Vec::len).max().unwrap_or(0) {
            lines.push(
                blocks.iter().map(|block| padded(block.get(row).map_or("", |line| line), wide)).collect(),
            );
        }
    }
    lines.extend((!is_tight).then(|| "[ ] changed".into()));
    lines
}
