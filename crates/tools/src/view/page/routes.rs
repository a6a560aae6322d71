//! The graph of best plays. Nodes and the labels of moves take turns, a row each, so that none covers another
//! and each is large enough to touch.

use std::collections::BTreeMap;

use bestplay_puzzle::{BRANCHED_MOVES, Story, ways_in_words};
use bestplay_text::plural;

use super::document::svg;
use crate::view::graph::Layout;
use crate::view::lines::shortened;
use crate::view::shapes::{Shapes, Spot, escaped, width_of};
use crate::view::study::CUT;

const TARGET: f64 = 44.0;
const ROW: f64 = 2.0 * TARGET;
/// How far a move that passes rows swings wide of them.
const SWING: f64 = 58.0;

/// A move that is drawn.
struct Branch {
    edge: usize,
    from: usize,
    to: usize,
    label: String,
    spot: Spot,
}

pub(super) fn routes(story: &Story) -> String {
    if story.play.is_empty() {
        return String::new();
    }
    let nodes: Vec<usize> =
        (0..story.nodes.len()).filter(|&node| story.nodes[node].depth <= BRANCHED_MOVES).collect();
    let place = |node: usize| nodes.binary_search(&node).ok();
    let links: Vec<_> =
        story.edges.iter().map(|edge| edge.nodes.and_then(|(from, to)| place(from).zip(place(to)))).collect();
    let dots: Vec<_> =
        nodes.iter().map(|&node| story.nodes[node].ways.as_ref().map(ways_in_words)).map(dot).collect();
    let layout = Layout::new(&dots, &links);
    let in_row = |(spot, &row): (&Spot, &usize)| (spot.0, TARGET / 2.0 + ROW * row as f64);
    let spots: Vec<Spot> = layout.spots.iter().zip(&layout.depths).map(in_row).collect();
    let branches = branches(story, &links, &spots, &layout.depths);

    let mut body = Shapes::default();
    let ways =
        |place: usize| story.nodes[nodes[place]].ways.as_ref().map_or(1.0, |ways| ways.to_f64().value());
    let chosen = |edge: usize| if story.play.contains(&edge) { " chosen" } else { "" };
    for &Branch { edge, from, to, spot, .. } in &branches {
        let thickness = 1.5 + 4.5 * (ways(to) / ways(0).max(ways(from))).min(1.0).sqrt();
        let (x, y) = spots[from];
        let path = format!("M{x:.0} {y:.0}{}{}", curve(spots[from], spot), curve(spot, spots[to]));
        body.add(format_args!(
            r#"<path class="flow{}" data-edge="{edge}" style="stroke-width:{thickness:.1}" d="{path}"/>"#,
            chosen(edge)
        ));
    }
    let mut extent = (f64::MAX, f64::MIN, 0f64);
    let mut button = |attributes: String, name: String, (x, y): Spot, text: &str, class: &str| {
        let name = escaped(&name);
        let wide = width(text);
        body.add(format_args!(r#"<g {attributes} role="button" aria-label="{name}"><title>{name}</title>"#));
        body.rect((x - wide / 2.0, y - TARGET / 2.0), (wide, TARGET), 10.0, "reach");
        body.pill((x, y), text, class);
        body.0 += "</g>";
        extent = (extent.0.min(x - wide / 2.0), extent.1.max(x + wide / 2.0), extent.2.max(y + TARGET / 2.0));
    };
    for Branch { edge, from, label, spot, .. } in &branches {
        let made = &story.edges[*edge];
        let number = story.skipped + story.nodes[nodes[*from]].depth + 1;
        let name = format!("Move {number}: {}", shortened(&made.label, 40));
        button(format!(r#"class="branch{}" data-edge="{edge}""#, chosen(*edge)), name, *spot, label, "tick");
    }
    for (place, &node) in nodes.iter().enumerate() {
        let ways = story.nodes[node].ways.as_ref();
        let onward = ways.map(|ways| format!("; {} from here", plural(ways_in_words(ways), "best play")));
        let name = match story.skipped + story.nodes[node].depth {
            0 => "The start".to_owned(),
            moves => format!("A position after {}", plural(moves, "move")),
        } + &onward.unwrap_or_default();
        button(format!(r#"class="node" data-node="{node}""#), name, spots[place], &dots[place], "end");
    }
    let mut placed = Shapes::default();
    placed.place((4.0 - extent.0, 2.0), &body);
    let size = (extent.1 - extent.0 + 8.0, extent.2 + 4.0);
    let picture = svg("graph", size, "group", "The graph of best plays", &placed.0);
    let cut = if story.is_cut { CUT } else { "" };
    let short = match nodes.len() < story.nodes.len() {
        true => format!(
            " The graph ends at move {BRANCHED_MOVES}; the play goes on, and a hollow node is the last that it has passed."
        ),
        false => String::new(),
    };
    format!(
        r#"<section class="best routes"><h2>All best plays</h2><div class="scroll" id="graph" tabindex="-1">{picture}</div><p class="note">Each node is a position, with the number of best plays that go on from it. The solid line is the play that is shown. Choose a node or a move to see another; within the graph, the arrow keys do that too. {cut}{short}</p></section>"#
    )
}

/// A number of plays, in few characters.
fn dot(ways: Option<String>) -> String {
    match ways {
        None => "\u{b7}".into(),
        Some(ways) if ways.starts_with("more") => "many".into(),
        Some(ways) if ways.len() > 6 => format!("{}.{}e{}", &ways[..1], &ways[1..2], ways.len() - 1),
        Some(ways) => ways,
    }
}

fn width(text: &str) -> f64 {
    (14.0 * width_of(text) + 12.0).max(TARGET)
}

/// Each label lies in the row below the node that its move leaves, as near its line as the others allow.
fn branches(
    story: &Story,
    links: &[Option<(usize, usize)>],
    spots: &[Spot],
    depths: &[usize],
) -> Vec<Branch> {
    let mut rows = BTreeMap::<usize, Vec<Branch>>::new();
    for (edge, link) in links.iter().enumerate() {
        let Some((from, to)) = *link else { continue };
        let swing = if depths[to] == depths[from] + 1 { 0.0 } else { SWING };
        let spot = (spots[from].0.midpoint(spots[to].0) + swing, spots[from].1 + TARGET);
        let label = shortened(&story.edges[edge].label, 10);
        rows.entry(depths[from]).or_default().push(Branch { edge, from, to, label, spot });
    }
    for row in rows.values_mut() {
        row.sort_by(|one, other| one.spot.0.total_cmp(&other.spot.0));
        let mut free = f64::MIN;
        let mut pushed = 0.0;
        for branch in row.iter_mut() {
            let half = width(&branch.label) / 2.0;
            let x = branch.spot.0.max(free + half);
            pushed += x - branch.spot.0;
            branch.spot.0 = x;
            free = x + half;
        }
        let back = pushed / row.len() as f64;
        for branch in row {
            branch.spot.0 -= back;
        }
    }
    rows.into_values().flatten().collect()
}

/// A curve that leaves and arrives downwards.
fn curve((x, y): Spot, (to_x, to_y): Spot) -> String {
    let bend = (to_y - y).abs().min(2.0 * ROW) * 0.55;
    format!("C{x:.0} {:.0} {to_x:.0} {:.0} {to_x:.0} {to_y:.0}", y + bend, to_y - bend)
}
