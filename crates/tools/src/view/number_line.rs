//! Arcs over the number line, or layers where the points are far apart.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::{NumberLine, Point};

use super::graph;
use super::lines::wrapped;
use super::panel::Panel;
use super::shapes::{Layer, Picture, Shapes, width_of};

const LONGEST_LINE: u32 = 44;
/// The ways through one stretch that the terminal lists.
const LISTED: usize = 6;

pub(super) fn text(line: &NumberLine, story: &Story, panel: &Panel, width: usize) -> Vec<String> {
    let hops = |edges: &[usize]| -> String {
        let mark = |edge| if panel.mistake == Some(edge) { " (first mistake)" } else { "" };
        let first = edges.first().map_or(&line.start, |&edge| &line.moves[edge].from);
        edges.iter().fold(first.text.clone(), |text, &edge| {
            format!("{text} [{}]{} {}", story.edges[edge].label, mark(edge), line.moves[edge].to.text)
        })
    };
    let mut lines = wrapped(&hops(panel.play), width, 2);
    let stretches = if panel.is_own { Vec::new() } else { stretches(story) };
    if stretches.iter().any(|ways| ways.len() > 1) {
        lines.extend([String::new(), "The best routes".into()]);
        for ways in stretches {
            for (index, way) in ways.iter().take(LISTED).enumerate() {
                let fork = match (index, ways.len() - index) {
                    (0, 1) => "\u{2502} ",
                    (0, _) => "\u{251c}\u{252c} ",
                    (_, 1) => "\u{2502}\u{2514} ",
                    _ => "\u{2502}\u{251c} ",
                };
                lines.extend(wrapped(&format!("{fork}{}", hops(way)), width, 5));
            }
            lines.extend((ways.len() > LISTED).then(|| "\u{2502}\u{2514} and more".into()));
        }
    }
    lines
}

/// The best routes, cut where they all meet: for each stretch, a few of the ways through it.
fn stretches(story: &Story) -> Vec<Vec<Vec<usize>>> {
    let onward = |node: usize| {
        story.edges.iter().enumerate().filter_map(move |(edge, it)| {
            it.nodes.filter(|nodes| nodes.0 == node).map(|nodes| (edge, nodes.1))
        })
    };
    let mut stretches: Vec<Vec<Vec<usize>>> = Vec::new();
    let mut ways = vec![(Vec::new(), 0)];
    // The way that is furthest behind moves on, so that all wait where they meet.
    while let Some(behind) = ways
        .iter()
        .map(|way| way.1)
        .filter(|&node| onward(node).next().is_some())
        .min_by_key(|&node| &story.nodes[node].score)
    {
        let extend = |(edges, at): (Vec<usize>, usize)| match at == behind {
            true => onward(at).map(|(edge, to)| ([&edges[..], &[edge]].concat(), to)).collect(),
            false => vec![(edges, at)],
        };
        ways = ways.into_iter().flat_map(extend).take(LISTED + 1).collect();
        let meeting = ways[0].1;
        if ways.iter().all(|way| way.1 == meeting) {
            let done: Vec<_> = std::mem::replace(&mut ways, vec![(Vec::new(), meeting)])
                .into_iter()
                .map(|way| way.0)
                .collect();
            match (stretches.last_mut().map(|last| &mut last[..]), &done[..]) {
                (Some([single]), [more]) => single.extend(more),
                _ => stretches.push(done),
            }
        }
    }
    stretches.extend((ways.len() > 1).then(|| ways.into_iter().map(|way| way.0).collect()));
    stretches
}

pub(super) fn picture(line: &NumberLine, story: &Story, panel: &Panel) -> Picture {
    let points = line.moves.iter().flat_map(|jump| [&jump.from, &jump.to]).chain([&line.start, &line.target]);
    let values = points.map(|point| point.value).collect::<Option<Vec<_>>>().unwrap_or_default();
    match values.iter().min().zip(values.iter().max()) {
        Some((&low, &high)) if high - low <= LONGEST_LINE => arcs(line, story, panel, low, high),
        _ => layers(line, story, panel),
    }
}

fn arcs(line: &NumberLine, story: &Story, panel: &Panel, low: u32, high: u32) -> Picture {
    let pitch =
        (720.0 / f64::from(high - low + 1)).clamp(32.0, 64.0).max(14.0 * width_of(&high.to_string()) + 12.0);
    let x = |point: &Point| 34.0 + pitch * f64::from(point.value.unwrap_or(low) - low);
    let rise = |edge: usize| {
        let jump = &line.moves[edge];
        (16.0 + 0.3 * (x(&jump.to) - x(&jump.from)).abs()).min(130.0)
            + if jump.is_raised { 18.0 } else { 0.0 }
    };
    let reach = |forward: bool| {
        (0..line.moves.len())
            .filter(|&edge| (x(&line.moves[edge].to) >= x(&line.moves[edge].from)) == forward)
            .map(rise)
            .fold(0.0, f64::max)
            + 42.0
    };
    let y = reach(true);
    let arc = |shapes: &mut Shapes, edge: usize, class: &str| {
        let from = x(&line.moves[edge].from);
        let to = x(&line.moves[edge].to);
        let (side, inward) = if to >= from { (1.0, 3.0) } else { (-1.0, -3.0) };
        shapes.arc(from + inward, to - inward, y - 15.0 * side, side * rise(edge), class)
    };

    let mut backdrop = Shapes::default();
    let wide = 68.0 + pitch * f64::from(high - low);
    backdrop.line((8.0, y), (wide - 8.0, y), "axis");
    for value in low..=high {
        let point = Point { text: String::new(), value: Some(value) };
        let is_end = [line.start.value, line.target.value].contains(&Some(value));
        backdrop.pill((x(&point), y), &value.to_string(), if is_end { "end" } else { "tick" });
    }
    for edge in (0..story.edges.len()).filter(|&edge| !panel.is_own && story.edges[edge].nodes.is_some()) {
        let apex = arc(&mut backdrop, edge, "other");
        backdrop.pill(apex, &story.edges[edge].label, "tick");
    }
    let ring = |point| {
        let mut marker = Shapes::default();
        marker.rect((x(point) - pitch / 2.0 + 1.0, y - 14.0), (pitch - 2.0, 28.0), 14.0, "ring");
        marker
    };
    let layer = |edge: usize| {
        let mut trail = Shapes::default();
        let apex = arc(&mut trail, edge, "move");
        trail.pill(apex, &story.edges[edge].label, "badge");
        Layer { trail, marker: ring(&line.moves[edge].to), anchor: Some(apex) }
    };
    let legend =
        "Moves forward arc above the line, and moves back below it. Thin arcs are the other best routes.";
    Picture {
        size: (wide, y + reach(false)),
        backdrop,
        start: ring(&line.start),
        layers: (0..line.moves.len()).map(layer).collect(),
        legend,
    }
}

fn layers(line: &NumberLine, story: &Story, panel: &Panel) -> Picture {
    let mut texts = vec![line.start.text.clone()];
    let mut links = vec![None; story.edges.len()];
    if panel.is_own {
        for (index, &edge) in panel.play.iter().enumerate() {
            texts.push(line.moves[edge].to.text.clone());
            links[edge] = Some((index, index + 1));
        }
    } else {
        texts.resize(story.nodes.len(), String::new());
        links = story.edges.iter().map(|edge| edge.nodes).collect();
        for (link, jump) in links.iter().zip(&line.moves) {
            if let Some((_, to)) = link {
                texts[*to].clone_from(&jump.to.text);
            }
        }
    }
    Picture {
        legend: "Each row is one move on. Thin lines are the other best routes.",
        ..graph::Layout::new(&texts, &links).picture(story)
    }
}
