//! A page on which to play. `play.js` has the type of its data.
//!
//! A level of one player carries its compiled rules. One with chance, two players or parts carries an atlas of all its positions, and so does a
//! built-in game that fits its picture.

mod level;
mod tiles;

use std::hash::{DefaultHasher, Hash, Hasher};

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Case, Failure, Puzzle};
use bestplay_text::Diagnostic;
use level::level;
use serde_json::{Value, json};
use tiles::Tiles;

use super::document::{document, paragraph};
use crate::view::lines::shortened;
use crate::view::shapes::escaped;

const MOST_BYTES: usize = 50_000_000;

const MODULES: [&str; 12] = [
    include_str!("../script/scoring.js"),
    include_str!("../script/atlas.js"),
    include_str!("../script/board.js"),
    include_str!("../script/stage.js"),
    include_str!("../script/input.js"),
    include_str!("../script/listed.js"),
    include_str!("../script/search.js"),
    include_str!("../script/compiled.js"),
    include_str!("../script/gestures.js"),
    include_str!("../script/field.js"),
    include_str!("../script/progress.js"),
    include_str!("../script/play.js"),
];

pub struct Level {
    pub name: String,
    pub case: Box<dyn Case>,
}

impl Level {
    /// `number` counts from 1.
    pub fn new(number: usize, case: Box<dyn Case>) -> Level {
        let title = case.title().filter(|title| *title != number.to_string());
        let name = title.map_or(format!("Level {number}"), |title| format!("Level {number}: {title}"));
        Level { name, case }
    }
}

pub struct PlayPage {
    pub html: String,
    /// The names of the levels whose search has reached a limit.
    pub unsolved: Vec<String>,
}

/// With two players, the reader is at first the one in the place `side`. The inner error says which level does not fit.
pub fn play_page(
    puzzle: &dyn Puzzle,
    levels: &[Level],
    side: usize,
    budget: &Budget,
) -> Result<Result<PlayPage, Diagnostic>, Failure> {
    let mut tiles = Tiles::default();
    let (mut data, mut unsolved, mut bytes) = (Vec::new(), Vec::new(), 0);
    for Level { name, case } in levels {
        let refusal = |why: String| {
            let error = Diagnostic::new(format!("{} does not fit a page: {why}", name.replacen('L', "l", 1)));
            Ok(Err(error.help("--case picks one level; in a terminal, `play` has no such limit")))
        };
        let mut level = match level(&**case, &mut tiles, budget)? {
            Ok(level) => level,
            Err(why) => return refusal(why),
        };
        level["name"] = shortened(name, 80).into();
        if level["isSolved"] == false {
            unsolved.push(name.clone());
        }
        let text = level.to_string();
        bytes += text.len();
        if bytes > MOST_BYTES {
            return refusal(format!(
                "with it the levels take more than the limit of {} MB",
                MOST_BYTES / 1_000_000
            ));
        }
        data.push(text);
    }
    let mut hasher = DefaultHasher::new();
    data.hash(&mut hasher);
    let common =
        json!({ "id": format!("{:016x}", hasher.finish()), "side": side, "tiles": Value::from(tiles) });
    let json = format!(r#"{{"common":{common},"levels":[{}]}}"#, data.join(","));
    Ok(Ok(PlayPage { html: document(&puzzle.title(), &markup(puzzle), &json, &MODULES), unsolved }))
}

fn markup(puzzle: &dyn Puzzle) -> String {
    let heading = escaped(&shortened(&puzzle.title(), 120));
    let no_script = paragraph("note", "This page needs JavaScript.");
    let rules = escaped(puzzle.description());
    let opening = puzzle
        .description()
        .lines()
        .map_while(|line| line.strip_prefix('#'))
        .map(str::trim)
        .take_while(|line| !line.is_empty());
    let opening = paragraph("note", &opening.collect::<Vec<_>>().join(" "));
    format!(
        r#"<main class="game best">
<header><h1>{heading}</h1><select id="level" aria-label="Level" hidden></select><select id="side" aria-label="Your side" hidden></select></header>
<section class="table">
<noscript>{no_script}</noscript>
<p id="score" class="headline"></p>
<div id="stage" class="scroll"></div>
<p id="text"></p>
</section>
<section class="hands">
<p id="message" class="status" role="status"></p>
<div id="pad" hidden>
<button type="button" data-direction="left" aria-label="Left">&#x2190;</button>
<button type="button" data-direction="up" aria-label="Up">&#x2191;</button>
<button type="button" data-direction="down" aria-label="Down">&#x2193;</button>
<button type="button" data-direction="right" aria-label="Right">&#x2192;</button>
</div>
<div id="list" hidden><input id="filter" type="text" autocomplete="off" autocapitalize="off" aria-label="Type a move" placeholder="Type a move, or choose one"><div id="legal" class="moves"></div></div>
<div id="actions">
<button id="undo" type="button">Undo</button>
<button id="restart" type="button">Restart</button>
<button id="hint" type="button">Hint</button>
<button id="winnable" type="button">Can I win?</button>
<button id="next" type="button" hidden>Next level</button>
</div>
</section>
<section class="about">
<p id="goal"></p>
{opening}
<div id="given"></div>
<div id="legend"></div>
<p id="touch" class="note"></p>
<p id="keys" class="note"></p>
<details><summary>The rules</summary><pre>{rules}</pre></details>
</section>
</main>"#
    )
}
