//! Pages that need nothing else: one that steps through a story, and one to play on.

mod chart;
mod document;
mod film;
mod play;
mod routes;

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::Figure;
use document::{document, paragraph, svg};
use serde_json::{Value, json};

use super::lines::shortened;
use super::shapes::{Shapes, escaped};
use super::{Exhibit, Panel};
pub use play::{MOST_PAGE_BYTES, level_data, play_page};

/// A panel as the page has it.
struct Stage {
    figure: String,
    moves: String,
    legend: String,
    film: Value,
}

/// `by_distance` has the positions at each distance, if the game is small enough to explore.
pub(super) fn page(exhibit: &Exhibit, by_distance: Option<&[usize]>) -> String {
    let story = exhibit.story;
    let title = escaped(&shortened(exhibit.title, 120));
    let headline = escaped(&story.headline());
    let longest = exhibit.panels.iter().map(|panel| panel.play.len()).max().unwrap_or(0);
    let mistake =
        story.own.as_ref().and_then(|own| own.play.iter().position(|&edge| Some(edge) == own.mistake));
    // A board can show a whole play at once. Whole positions begin at the start.
    let has_frames = matches!(exhibit.panels[0].scene.figure, Figure::Frames(_));
    let step = mistake.map_or(if has_frames { 0 } else { longest }, |before| before + 1);
    let stages: Vec<_> = exhibit.panels.iter().map(|panel| stage(story, panel, step)).collect();
    let figures: String = stages.iter().map(|stage| &*stage.figure).collect();
    let moves: String = stages.iter().map(|stage| &*stage.moves).collect();
    let legend = &stages[0].legend;
    let verdict: String = exhibit.verdict().iter().map(|line| paragraph("verdict", line)).collect();
    let notes: String = exhibit.notes().iter().map(|line| paragraph("note", line)).collect();
    let routes = routes::routes(story);
    let chart =
        by_distance.map_or(paragraph("note", "The game has too many positions to chart."), chart::chart);
    let body = format!(
        r#"<header><h1>{title}</h1><p class="headline">{headline}</p></header>
<main id="story">
<section class="player" aria-label="The play">
<div class="stages">{figures}</div>
<div id="controls" hidden>
<button id="back" type="button" aria-label="Previous move">&#x2039;</button>
<button id="run" type="button">Play</button>
<button id="forward" type="button" aria-label="Next move">&#x203a;</button>
<input id="scrub" type="range" min="0" max="{longest}" value="{step}" aria-label="Moves made">
</div>
</section>
<section class="details" aria-label="The moves">{moves}{verdict}{legend}{notes}</section>
{routes}
<section class="spread"><h2>Positions at each distance</h2>{chart}</section>
</main>"#
    );
    let mut data = data(story, step);
    data["films"] = stages.into_iter().map(|stage| stage.film).collect();
    data["end"] = if has_frames { "solved" } else { "finished" }.into();
    document(exhibit.title, &body, &data.to_string(), include_str!("page.js"))
}

fn stage(story: &Story, panel: &Panel, step: usize) -> Stage {
    let name = panel.name();
    let heading = panel.heading(story);
    let label = format!("{heading}, as a picture; its moves follow");
    let (picture, legend, film) = match &panel.scene.figure {
        Figure::Frames(frames) => {
            let film::Film { picture, legend, data } = film::film(frames, name, &label);
            (picture, legend, data)
        }
        _ => {
            let (picture, legend) = layers(story, panel, step, &label);
            (picture, paragraph("note", legend), Value::Null)
        }
    };
    let figure = format!(
        r#"<figure class="{name}" id="{name}"><figcaption><h2>{heading}</h2><p class="status" role="status"></p></figcaption><div class="scroll" role="group" aria-label="{heading}">{picture}</div></figure>"#
    );
    let labels: Vec<_> = panel.play.iter().map(|&edge| shortened(&story.edges[edge].label, 40)).collect();
    let labels = escaped(&labels.join(" "));
    let moves = format!(
        r#"<h2 class="{name}">{heading}</h2><div class="moves {name}" id="{name}-moves" tabindex="-1" role="toolbar" aria-label="{heading}: its moves">{labels}</div>"#
    );
    Stage { figure, moves, legend, film }
}

/// A board with a layer for each move, as it looks after `step` of them; and its legend.
fn layers(story: &Story, panel: &Panel, step: usize, label: &str) -> (String, &'static str) {
    let picture = panel.picture(story);
    let made = &panel.play[..step.min(panel.play.len())];
    let edges = || (0..story.edges.len()).filter(|&edge| story.edges[edge].nodes.is_none() == panel.is_own);
    let group = |kind: &str, edge: isize, is_shown: bool, shapes: &Shapes| match &*shapes.0 {
        "" => String::new(),
        shapes => format!(
            r#"<g class="{kind}{}" data-edge="{edge}">{shapes}</g>"#,
            if is_shown { " shown" } else { "" }
        ),
    };
    let mut body = picture.backdrop.0.clone();
    for edge in edges() {
        body += &group("trail", edge as isize, made.contains(&edge), &picture.layers[edge].trail);
    }
    for edge in edges() {
        body += &group("marker", edge as isize, made.last() == Some(&edge), &picture.layers[edge].marker);
    }
    body += &group("marker", -1, made.is_empty(), &picture.start);
    (svg("board", picture.size, "img", label, &body), picture.legend)
}

/// What the script needs; `page.js` has its type.
fn data(story: &Story, step: usize) -> Value {
    let score = |score| story.scoring.in_brief(score);
    let edges = story.edges.iter().map(|edge| {
        let (from, to) = edge.nodes.unzip();
        let label = shortened(&edge.label, 40);
        json!([from, to, label, score(&edge.score), shortened(&edge.text, 120), edge.is_over])
    });
    let first = &story.nodes[0];
    json!({
        "edges": edges.collect::<Value>(),
        "start": { "score": score(&first.score), "text": shortened(&first.text, 120), "isOver": first.is_over },
        "play": story.play,
        "own": story.own.as_ref().map(|own| &own.play),
        "mistake": story.own.as_ref().and_then(|own| own.mistake),
        "skipped": story.skipped,
        "step": step,
    })
}
