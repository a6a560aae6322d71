//! Which module pictures which figure.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::Figure;

use super::panel::Panel;
use super::shapes::Picture;
use super::{grid, network, number_line, strip};

pub(super) fn picture_of_play(panel: &Panel, story: &Story) -> Picture {
    let mut picture = match &panel.scene.figure {
        Figure::NumberLine(line) => number_line::picture(line, story, panel),
        other => picture_of(other),
    };
    if let Some(edge) = panel.mistake.filter(|&edge| edge < picture.layers.len()) {
        picture.mark_mistake(edge);
    }
    picture
}

/// A number line has one only with a story, and whole positions are drawn on a [`Board`](super::board::Board).
pub(super) fn picture_of(figure: &Figure) -> Picture {
    match figure {
        Figure::Strip(strip) => strip::picture(strip),
        Figure::Grid(grid) => grid::picture(grid),
        Figure::Network(network) => network::picture(network),
        Figure::NumberLine(_) | Figure::Frames(_) => Picture::default(),
    }
}
