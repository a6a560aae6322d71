//! The tiles of all levels. A page draws positions that nobody has seen yet, so it gets each character with every way of joining its neighbours.

use std::collections::{BTreeMap, BTreeSet};

use bestplay_language::look::Shape;
use bestplay_puzzle::scene::Frames;
use serde_json::{Value, json};

use crate::view::board::Board;
use crate::view::page::film::legend;
use crate::view::tiles::{look_of, tile};

/// By the width of a cell, the joins as bits, and the character, with a space between them.
#[derive(Default)]
pub(super) struct Tiles(BTreeMap<String, String>);

impl From<Tiles> for Value {
    fn from(tiles: Tiles) -> Value {
        json!(tiles.0)
    }
}

impl Tiles {
    /// Adds those of the characters that the frames have or their looks name. Returns what `field.js` needs to draw the level, whose
    /// floor is known only if the frames are `whole`.
    pub(super) fn field(&mut self, frames: &Frames, is_whole: bool) -> Value {
        let board = Board::new(frames);
        let shown = (0..frames.symbols.len()).filter_map(|symbol| frames.character(symbol));
        let characters: BTreeSet<char> =
            shown.chain(frames.looks.iter().flat_map(|look| look.characters.clone())).collect();
        let (mut grounds, mut joined, mut bars) = (String::from(" "), String::new(), String::new());
        for character in characters {
            let Some(look) = look_of(&frames.looks, character) else { continue };
            let is_ground = matches!(
                look.shape,
                Shape::Tile | Shape::Dot | Shape::Ring | Shape::Pole | Shape::Flag | Shape::Arrow
            );
            if is_ground {
                grounds.push(character);
            }
            if look.is_joined {
                joined.push(character);
            }
            if look.shape == Shape::Bar {
                bars.push(character);
            }
            let ways = if !look.is_joined {
                1
            } else if look.shape == Shape::Bar {
                4
            } else {
                16
            };
            for bits in 0..ways {
                let joins = [1, 2, 4, 8].map(|bit| bits & bit != 0);
                let key = format!("{} {bits} {character}", board.cell.0);
                self.0.entry(key).or_insert_with(|| tile(&frames.looks, character, board.cell, joins).0);
            }
        }
        json!({
            "cell": <[f64; 2]>::from(board.cell),
            "corner": <[f64; 2]>::from(board.corner([0, 0])),
            "floor": is_whole.then(|| board.floor().0),
            "legend": legend(&board),
            "grounds": grounds,
            "joined": joined,
            "bars": bars,
        })
    }
}
