//! A page on which to play. It knows no rules: it carries every position, with its moves and a hint.

use std::collections::HashMap;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;
use bestplay_puzzle::scene::Figure;
use bestplay_puzzle::{Case, Direction, Failure, PositionMap, Shot};
use serde_json::{Value, json};

use super::document::{document, paragraph, svg};
use super::film::film;
use crate::view::lines::shortened;
use crate::view::shapes::{Picture, escaped};
use crate::view::{grid, network, strip};

pub const MOST_PAGE_BYTES: usize = 50_000_000;

/// One level as JSON; `play.js` has its type.
pub fn level_data(
    name: &str,
    case: &dyn Case,
    map: &PositionMap,
    budget: &Budget,
) -> Result<String, Failure> {
    let scoring = case.scoring();
    let scores = scoring.units().count();
    // Most moves have the label and the points of many others.
    let mut kinds = Vec::new();
    let mut known = HashMap::new();
    let mut moves = Vec::new();
    for from in &map.moves {
        let mut listed = Vec::new();
        for made in from {
            let kind = *known.entry((&made.label, made.points.0)).or_insert_with(|| {
                let points: Vec<_> = made.points.0[..scores].iter().map(i64::to_string).collect();
                let direction = Direction::of(&made.label).map(Direction::name);
                kinds.push(
                    json!({ "label": shortened(&made.label, 40), "points": points, "direction": direction }),
                );
                kinds.len() - 1
            });
            listed.extend([kind, made.to]);
        }
        moves.push(listed);
    }
    let hints: Vec<i64> = map.hints.iter().map(|hint| hint.map_or(-1, |place| place as i64)).collect();
    let numbers = |score: &Score| score.iter().map(ToString::to_string).collect::<Vec<_>>();
    let mut level = json!({
        "name": shortened(name, 80),
        "units": if scoring.is_nominal() { Vec::new() } else { scoring.units().collect() },
        "hasBottleneck": scoring.has_bottleneck(),
        "start": numbers(&scoring.start()),
        "best": map.best.as_ref().map(numbers),
        "kinds": kinds,
        "moves": moves,
        "hints": hints,
        "ends": (0..map.moves.len()).filter(|&at| map.is_over[at]).collect::<Vec<_>>(),
    });
    add_pictures(&mut level, case, map, budget)?;
    Ok(level.to_string())
}

fn add_pictures(
    level: &mut Value,
    case: &dyn Case,
    map: &PositionMap,
    budget: &Budget,
) -> Result<(), Failure> {
    let legs: Vec<_> = map.arrivals.iter().collect();
    let first = case.start();
    let scene = case.scene(
        &Shot {
            first: &first,
            legs: &legs,
            focus: &legs,
            room: bestplay_puzzle::scene::Room::fixed(50, 200),
        },
        budget,
    )?;
    let picture = match &scene.figure {
        Figure::Frames(frames) => {
            let film = film(frames, "tile", "The position");
            level["picture"] = film.picture.into();
            level["legend"] = film.legend.into();
            level["film"] = film.data;
            return Ok(());
        }
        Figure::NumberLine(_) => None,
        // A window that stays put would lose the player.
        _ if scene.note.is_some() => None,
        Figure::Strip(strip) => Some(strip::picture(strip)),
        Figure::Grid(grid) => Some(grid::picture(grid)),
        Figure::Network(network) => Some(network::picture(network)),
    };
    if let Some(Picture { size, backdrop, start, layers, .. }) = picture {
        level["picture"] =
            svg("board", size, "img", "The position", &(backdrop.0 + r#"<g class="piece-at"/>"#)).into();
        level["markers"] =
            [start].into_iter().chain(layers.into_iter().map(|layer| layer.marker)).map(|it| it.0).collect();
    }
    let positions = [&first].into_iter().chain(map.arrivals.iter().map(|leg| &leg.to));
    level["texts"] = positions.map(|at| shortened(&case.describe(at), 200)).collect();
    Ok(())
}

pub fn play_page(title: &str, levels: &[String]) -> String {
    let heading = escaped(&shortened(title, 120));
    let no_script = paragraph("note", "This page needs JavaScript.");
    let body = format!(
        r#"<main class="game best">
<header><h1>{heading}</h1><select id="level" aria-label="Level" hidden></select></header>
<section>
<noscript>{no_script}</noscript>
<p id="score" class="headline"></p>
<div id="stage" class="scroll"></div>
<p id="text"></p>
<p id="message" class="status" role="status"></p>
<div id="pad" hidden>
<button type="button" data-direction="left" aria-label="Left">&#x2190;</button>
<button type="button" data-direction="up" aria-label="Up">&#x2191;</button>
<button type="button" data-direction="down" aria-label="Down">&#x2193;</button>
<button type="button" data-direction="right" aria-label="Right">&#x2192;</button>
</div>
<div id="list" hidden><input id="filter" type="text" autocomplete="off" autocapitalize="off" aria-label="Type a move" placeholder="Type a move, or choose one"><div id="choices" class="moves"></div></div>
<div id="actions">
<button id="undo" type="button">Undo</button>
<button id="restart" type="button">Restart</button>
<button id="hint" type="button">Hint</button>
<button id="winnable" type="button">Can I win?</button>
<button id="next" type="button" hidden>Next level</button>
</div>
<div id="legend"></div>
<p id="keys" class="note"></p>
</section>
</main>"#
    );
    document(
        title,
        &body,
        &format!("[{}]", levels.join(",")),
        &[include_str!("script/board.js"), include_str!("script/play.js")],
    )
}
