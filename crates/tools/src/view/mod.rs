//! A story and its scenes in the terminal, as a drawing and as a page.
//!
//! Each kind of figure has a file that gives both its text and its shapes.

mod board;
mod drawing;
mod explanation;
mod frames;
mod graph;
mod grid;
mod lines;
mod network;
mod number_line;
mod page;
mod shapes;
mod sheet;
mod spread;
mod strip;
mod terminal;
mod tiles;

pub use explanation::{Explanation, Medium};
pub use lines::{shortened, wrapped};
pub use page::{MOST_PAGE_BYTES, level_data, play_page};
use shapes::Picture;
pub use shapes::escaped;
pub use terminal::{Line, position_lines};

use bestplay_base::budget::Budget;
use bestplay_puzzle::scene::{Figure, Room, Scene};
use bestplay_puzzle::{Case, Failure, Story};

/// What a drawing or a page shows of a position.
const PICTURE: Room = Room { rows: 50, columns: 200 };
const CUT: &str = "Some of the other best plays are left out.";

/// A story with a panel for each play that is shown.
struct Exhibit<'a> {
    title: &'a str,
    story: &'a Story,
    panels: Vec<Panel<'a>>,
}

struct Panel<'a> {
    is_own: bool,
    play: &'a [usize],
    mistake: Option<usize>,
    scene: Scene,
}

impl<'a> Exhibit<'a> {
    /// With `shows_all`, the window on the best play holds the others too.
    fn new(
        title: &'a str,
        story: &'a Story,
        case: &dyn Case,
        room: Room,
        shows_all: bool,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let best: Vec<usize> =
            (0..story.edges.len()).filter(|&edge| story.edges[edge].nodes.is_some()).collect();
        let scene = story.scene(case, if shows_all { &best } else { &story.play }, room, budget)?;
        let mut panels = vec![Panel { is_own: false, play: &story.play, mistake: None, scene }];
        if let Some(own) = &story.own {
            let scene = story.scene(case, &own.play, room, budget)?;
            panels.push(Panel { is_own: true, play: &own.play, mistake: own.mistake, scene });
        }
        Ok(Exhibit { title, story, panels })
    }

    /// The verdict on the own play.
    fn verdict(&self) -> &[String] {
        self.story.own.as_ref().map_or(&[], |own| &own.verdict)
    }

    /// All that was left out.
    fn notes(&self) -> Vec<&str> {
        let of_scenes = self.panels.iter().flat_map(|panel| &panel.scene.note);
        let mut notes: Vec<_> = self.story.notes.iter().chain(of_scenes).map(String::as_str).collect();
        notes.dedup();
        // Only the number line shows the other plays in every form. The page's graph has its own note.
        if self.story.is_cut && matches!(self.panels[0].scene.figure, Figure::NumberLine(_)) {
            notes.push(CUT);
        }
        notes
    }
}

impl Panel<'_> {
    fn heading(&self, story: &Story) -> &'static str {
        match (self.is_own, &story.best) {
            (true, _) => "Your play",
            (false, Some(_)) => "A best play",
            (false, None) => "The start",
        }
    }

    /// The name of its colour, and of its parts on a page.
    fn name(&self) -> &'static str {
        if self.is_own { "own" } else { "best" }
    }

    /// Whole positions have none: they are drawn on a [`Board`](board::Board).
    fn picture(&self, story: &Story) -> Picture {
        let mut picture = match &self.scene.figure {
            Figure::Strip(strip) => strip::picture(strip),
            Figure::NumberLine(line) => number_line::picture(line, story, self),
            Figure::Grid(grid) => grid::picture(grid),
            Figure::Network(network) => network::picture(network),
            Figure::Frames(_) => return Picture::default(),
        };
        if let Some(edge) = self.mistake {
            picture.mark_mistake(edge);
        }
        picture
    }
}
