//! The input as markup. `input.js` marks its cells, which it knows by their order.

use std::collections::{HashMap, HashSet};

use bestplay_puzzle::sheet::{Block, InputGraph, Sheet};

use super::document::{paragraph, svg};
use crate::view::input::{graph, singles};
use crate::view::lines::shortened;
use crate::view::shapes::escaped;

/// It is empty if the game reads nothing.
pub(super) fn input(sheet: &Sheet, shows_graph: bool) -> String {
    let mut html = String::new();
    if !sheet.singles.is_empty() {
        html += &format!(r#"<p class="singles">{}</p>"#, escaped(&singles(sheet)));
    }
    html.extend(sheet.graph.as_ref().filter(|_| shows_graph).map(|graph| graph_markup(graph, sheet)));
    html.extend(sheet.blocks.iter().map(block));
    html.extend(sheet.note.iter().map(|note| paragraph("note", note)));
    html
}

fn block(block: &Block) -> String {
    let text = |text: &str| escaped(&shortened(text, 40));
    let mut html = format!(
        r#"<div class="scroll" tabindex="-1"><table class="sheet"><tr><th>{}</th>"#,
        text(&block.corner)
    );
    for index in &block.columns {
        html += &format!(r#"<th scope="col">{}</th>"#, text(index.as_deref().unwrap_or("\u{2026}")));
    }
    for row in &block.rows {
        html += &format!(r#"</tr><tr><th scope="row">{}</th>"#, text(&row.name));
        for cell in &row.cells {
            html += &match cell {
                Some(cell) => format!(r#"<td title="{}">{}</td>"#, text(&cell.name), text(&cell.text)),
                None => "<td></td>".to_owned(),
            };
        }
    }
    html + "</tr></table></div>"
        + &block.note.as_ref().map(|note| paragraph("note", note)).unwrap_or_default()
}

/// `data-links` has the cells of each edge, and `data-walkers` the variables that name a vertex.
fn graph_markup(input: &InputGraph, sheet: &Sheet) -> String {
    let places: HashMap<_, usize> = sheet.cells().map(|cell| cell.at).zip(0..).collect();
    let links: Vec<Vec<usize>> = input
        .edges
        .iter()
        .map(|edge| edge.cells.iter().filter_map(|cell| places.get(cell).copied()).collect())
        .collect();
    let (shapes, size) = graph(input, &HashSet::new());
    let label = if input.is_tree { "The tree of the input" } else { "The graph of the input" };
    format!(
        r#"<div class="scroll best network" data-links="{links:?}" data-walkers="{}">{}</div>"#,
        escaped(&input.walkers.join(" ")),
        svg("board", size, "img", label, &shapes.0)
    )
}
