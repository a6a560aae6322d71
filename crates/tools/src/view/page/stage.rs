//! The picture of a page, with the data by which its script shows any move. `stage.js` has its type.

use std::collections::HashMap;

use bestplay_puzzle::Leg;
use bestplay_puzzle::atlas::Atlas;
use bestplay_puzzle::scene::Figure;
use serde_json::{Value, json};

use super::document::{paragraph, svg};
use super::film::film;
use super::pool::{NONE, Pool};
use crate::view::shapes::Picture;
use crate::view::study::Style;

#[derive(Default)]
pub(super) struct Stage {
    pub(super) picture: String,
    pub(super) legend: String,
    pub(super) data: Value,
}

/// The moves of an atlas that get a picture. They are numbered after the edges of a story.
#[derive(Default)]
pub(super) struct Legs {
    pub(super) all: Vec<Leg>,
    /// Where positions are pictured whole: a leg that leads to each entry.
    pub(super) of_entries: Vec<i64>,
    /// By entry, move and outcome: those that finish the game, or on a board with marks, all.
    pub(super) of_outcomes: HashMap<[usize; 3], usize>,
}

impl Legs {
    /// `first` is the number of the first. A board gets marks for at most `most_marks` moves.
    pub(super) fn new(atlas: &Atlas, style: Style, first: usize, most_marks: usize) -> Legs {
        let mut legs = Legs::default();
        let has_frames = match style {
            Style::Bare | Style::NumberLine => return legs,
            Style::Marked | Style::Network => false,
            Style::Drawn(_) | Style::Arrays(_) => true,
        };
        legs.of_entries = vec![NONE; if has_frames { atlas.entries.len() } else { 0 }];
        for &part in atlas.start.iter().filter(|_| has_frames) {
            let at = &atlas.entries[part].position;
            legs.of_entries[part] = (first + legs.all.len()) as i64;
            legs.all.push(Leg { from: at.clone(), number: 0, to: at.clone() });
        }
        for (from, entry) in atlas.entries.iter().enumerate() {
            for (place, alternative) in entry.moves().iter().enumerate() {
                let leg = |to: &_| Leg {
                    from: entry.position.clone(),
                    number: alternative.choice.number,
                    to: Clone::clone(to),
                };
                for (outcome, (branch, parts)) in
                    alternative.choice.branches.iter().zip(&alternative.parts).enumerate()
                {
                    for (position, &part) in branch.parts.iter().zip(parts).filter(|_| has_frames) {
                        if legs.of_entries[part] == NONE {
                            legs.of_entries[part] = (first + legs.all.len()) as i64;
                            legs.all.push(leg(position));
                        }
                    }
                    let marked = branch.parts.first().filter(|_| !has_frames);
                    if let Some(to) =
                        branch.end.as_ref().or(marked).filter(|_| has_frames || legs.all.len() < most_marks)
                    {
                        legs.of_outcomes.insert([from, place, outcome], first + legs.all.len());
                        legs.all.push(leg(to));
                    }
                }
            }
        }
        legs
    }
}

impl Stage {
    /// `picture` is that of the figure, unless this is whole positions. Without script, it shows the legs of `play`.
    pub(super) fn new(figure: &Figure, picture: Picture, play: &[usize], id: &str, label: &str) -> Stage {
        if let Figure::Frames(frames) = figure {
            let film = film(frames, id, label);
            return Stage { picture: film.picture, legend: film.legend, data: json!({ "film": film.data }) };
        }
        let trails: String = play.iter().map(|&leg| &*picture.layers[leg].trail.0).collect();
        let body = format!(r#"{}<g class="layers">{trails}{}</g>"#, picture.backdrop.0, picture.start.0);
        let mut marks = Pool::new();
        let layers: Vec<_> = picture
            .layers
            .into_iter()
            .map(|layer| [layer.trail.0, layer.marker.0].map(|it| marks.place(it)))
            .collect();
        Stage {
            picture: svg("board", picture.size, "img", label, &body),
            legend: paragraph("note", picture.legend),
            data: json!({ "start": picture.start.0, "layers": layers, "marks": marks.items }),
        }
    }
}
