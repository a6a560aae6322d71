//! A story as text that fits a width, which needs no colour; and a position for someone who plays.

use bestplay_base::budget::Budget;
use bestplay_puzzle::scene::{Figure, Room};
use bestplay_puzzle::{Case, Failure, Story};

use super::lines::{shortened, wrapped};
use super::panel::Panel;
use super::plates::{Paper, Plate, Printed, plates};
use super::study::Study;
use super::tiles::look_of;
use super::{frames, grid, network, number_line, strip, tree};

const TABLE: Paper = Paper { rows: 25, columns: 25, has_colour: false };

/// Pieces of text, each with one of the colours that a look can have.
pub type Line = Vec<(String, Option<&'static str>)>;

pub(super) fn terminal(study: &Study, width: usize) -> String {
    let prose = |text: &str| wrapped(text, width, 2);
    let mut lines = [vec![shortened(study.title, width)], prose(&study.headline)].concat();
    if let Some(story) = &study.story {
        for panel in &study.panels {
            lines.extend([String::new(), panel.heading(story).into()]);
            lines.extend(text(story, panel, width));
        }
    }
    for Plate { heading, figure } in plates(study, TABLE) {
        lines.extend((!heading.is_empty()).then(String::new));
        lines.extend(prose(&heading));
        match figure {
            Printed::Words(words) => lines.extend(words.iter().flat_map(|line| prose(line))),
            Printed::Matrix(matrix) => lines.extend(matrix.text(width)),
            Printed::Tree(limbs) => lines.extend(tree::text(&limbs)),
            Printed::Shapes(..) => {}
        }
    }
    for block in [study.verdict.iter().map(|line| &**line).collect(), study.notes()] {
        lines.extend((!block.is_empty()).then(String::new));
        lines.extend(block.into_iter().flat_map(prose));
    }
    lines.dedup_by(|one, other| one.trim().is_empty() && other.trim().is_empty());
    lines.iter().map(|line| shortened(line.trim_end(), width) + "\n").collect()
}

fn text(story: &Story, panel: &Panel, width: usize) -> Vec<String> {
    match &panel.scene.figure {
        Figure::Strip(strip) => strip::text(strip, story, panel, width),
        Figure::NumberLine(line) => number_line::text(line, story, panel, width),
        Figure::Grid(grid) => grid::text(grid, story, panel, width),
        Figure::Network(network) => network::text(network, story, panel, width),
        Figure::Frames(frames) => frames::text(frames, story, panel, width),
    }
}

/// The last position of a story of at most one move. With no move made, `ahead` is one from there, if there is
/// one: it shows where in a large picture the player is.
pub fn position_lines(
    case: &dyn Case,
    story: &Story,
    ahead: Option<&Story>,
    room: Room,
    budget: &Budget,
) -> Result<Vec<Line>, Failure> {
    let framed = ahead.unwrap_or(story);
    let scene = framed.scene(case, &framed.play, room, budget)?;
    let panel = Panel { is_own: true, play: &story.play, mistake: None, scene };
    let here = story.play.first().map_or(&story.nodes[0].text, |&edge| &story.edges[edge].text);
    let frames = match &panel.scene.figure {
        Figure::Frames(frames) => frames,
        Figure::NumberLine(line) => {
            return Ok(vec![vec![(format!("{here}; the target is {}", line.target.text), None)]]);
        }
        Figure::Network(_) => return Ok(vec![vec![(shortened(here, room.columns), None)]]),
        Figure::Strip(_) | Figure::Grid(_) => {
            let lines = text(story, &panel, room.columns).into_iter().take(room.rows);
            return Ok(lines.map(|line| vec![(shortened(&line, room.columns), None)]).collect());
        }
    };
    let cells = frames::cells(frames);
    let gap = if frames::is_tight(frames, room.columns) { "" } else { " " };
    let frame = story.play.first().map_or(&frames.start, |&edge| &frames.moves[edge][1]);
    let mut lines = Vec::new();
    for (row, symbols) in frame.rows.iter().enumerate() {
        let mut line = vec![(frames::name(frames, row), None)];
        for &symbol in symbols {
            let character = frames.character(symbol as usize);
            let colour = character.and_then(|character| look_of(&frames.looks, character)?.colour);
            line.push((format!("{gap}{}", cells[symbol as usize]), colour));
        }
        lines.push(line);
    }
    Ok(lines)
}
