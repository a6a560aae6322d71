//! Squares in a row, with an arrow for each hop.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::{Journey, Strip};
use unicode_width::UnicodeWidthStr;

use super::lines::wrapped;
use super::panel::Panel;
use super::shapes::{Layer, Picture, Shapes, width_of};

const SIDE: f64 = 46.0;
const MARGIN: f64 = 30.0;

pub(super) fn text(strip: &Strip, story: &Story, panel: &Panel, width: usize) -> Vec<String> {
    let ends: Vec<_> = panel.play.iter().map(|&edge| strip.moves[edge].end).chain([strip.start]).collect();
    let mut columns = Vec::new();
    for (number, square) in (strip.first..).zip(&strip.squares) {
        let mark = if ends.contains(&number) { "o" } else { "" };
        columns.push([number.to_string(), square.text.clone(), mark.into()]);
    }
    let pitch = 2 + columns.iter().flatten().map(|cell| cell.width()).max().unwrap_or(1);
    let margin = strip.headings.iter().map(|heading| heading.width()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for columns in columns.chunks((width.saturating_sub(margin) / pitch).max(1)) {
        for (row, heading) in strip.headings.into_iter().enumerate() {
            let mut line = format!("{heading:margin$}");
            for column in columns {
                line += &format!("{:>pitch$}", column[row]);
            }
            lines.push(line);
        }
        lines.push(String::new());
    }
    for (index, &edge) in panel.play.iter().enumerate() {
        lines.extend(wrapped(&move_line(story, panel, index, &strip.moves[edge].text), width, 5));
    }
    lines
}

/// A move of the panel's play with its number, the score after it, and a mark if it is the mistake.
pub(super) fn move_line(story: &Story, panel: &Panel, index: usize, text: &str) -> String {
    let edge = panel.play[index];
    let mark = if panel.mistake == Some(edge) { " <- first mistake" } else { "" };
    let score = story.scoring.in_words(&story.edges[edge].score);
    format!("{}. {text} ({score}){mark}", story.skipped + index + 1)
}

fn rise(squares: usize) -> f64 {
    (4.0 + 22.0 * squares as f64).min(66.0 + 5.0 * squares.min(12) as f64)
}

pub(super) fn picture(strip: &Strip) -> Picture {
    let shown = strip.first..strip.first + strip.squares.len();
    let side =
        strip.squares.iter().map(|square| 15.0 * width_of(&square.typeset) + 12.0).fold(SIDE, f64::max);
    // A square outside the window stands at its edge.
    let x = |square: usize| {
        MARGIN + side * (square as f64 - strip.first as f64 + 0.5).clamp(-0.3, shown.len() as f64 + 0.3)
    };
    let rise = |&[from, to]: &[usize; 2]| rise(from.abs_diff(to).min(shown.len()));
    let room = |hop| rise(hop) + 26.0;
    let top = strip.moves.iter().flat_map(|it| it.hops.first()).map(room).fold(8.0, f64::max);
    let bottom = strip.moves.iter().flat_map(|it| it.hops.iter().skip(1)).map(room).fold(8.0, f64::max);

    let mut backdrop = Shapes::default();
    for (number, square) in shown.clone().zip(&strip.squares) {
        let shade = if square.is_shaded { " busy" } else { "" };
        let outline = if square.is_goal { " goal" } else { "" };
        let corner = (x(number) - side / 2.0 + 2.0, top);
        backdrop.rect(corner, (side - 4.0, SIDE + 4.0), 7.0, &format!("cell{shade}{outline}"));
        backdrop.text((x(number), top + 11.0), &number.to_string(), "tiny muted");
        backdrop.text((x(number), top + 31.0), &square.typeset, "strong");
    }
    let piece = |square: usize| {
        let mut marker = Shapes::default();
        if shown.contains(&square) {
            marker.circle((x(square), top + 31.0), 15.5, "ring");
        }
        marker
    };
    let layer = |journey: &Journey| {
        let mut layer = Layer { marker: piece(journey.end), ..Layer::default() };
        for (index, hop @ &[from, to]) in journey.hops.iter().enumerate() {
            if !shown.contains(&from) && !shown.contains(&to) {
                continue;
            }
            let inward = if to > from { 6.0 } else { -6.0 };
            let from = x(from) + inward;
            let to = x(to) - inward;
            if index == 0 {
                let apex = layer.trail.arc(from, to, top - 3.0, rise(hop), "move");
                layer.trail.pill(apex, &journey.badge, "badge");
                layer.anchor = Some(apex);
            } else {
                layer.trail.arc(from, to, top + SIDE + 7.0, -rise(hop), "push");
            }
        }
        layer
    };
    Picture {
        size: (2.0 * MARGIN + side * shown.len() as f64, top + SIDE + bottom),
        backdrop,
        start: piece(strip.start),
        layers: strip.moves.iter().map(layer).collect(),
        legend: strip.legend,
    }
}
