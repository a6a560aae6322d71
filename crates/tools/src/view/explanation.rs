//! Fits a story to each medium.

use bestplay_base::budget::Budget;
use bestplay_base::exploration::Goals;
use bestplay_base::work::Work;
use bestplay_puzzle::scene::{Figure, Room};
use bestplay_puzzle::{Case, Failure, Review, Solution, Story};

use super::drawing::drawing;
use super::page::page;
use super::terminal::terminal;
use super::{Exhibit, PICTURE};

/// The moves of a play that are shown, and fewer if a file would be too large.
const SHOWN_MOVES: usize = 120;
const LARGEST_FILE: usize = 4_000_000;
/// A page gets whole positions as data, and so has room for this many, of so many cells in all.
const STEPPED_MOVES: usize = 10_000;
const STEPPED_CELLS: usize = 6_000_000;
/// A game of more positions gets no chart.
const CHARTED: u64 = 400_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Of this width.
    Terminal(usize),
    Drawing,
    Page,
}

pub struct Explanation<'a> {
    pub title: &'a str,
    pub case: &'a dyn Case,
    pub solution: &'a Solution,
    pub review: Option<&'a Review>,
}

impl Explanation<'_> {
    /// The text of the file, and the story that it tells.
    pub fn render(&self, medium: Medium, budget: &Budget) -> Result<(String, Story), Failure> {
        let is_page = medium == Medium::Page;
        let room = match medium {
            Medium::Terminal(width) => Room { rows: 21, columns: width },
            _ => PICTURE,
        };
        let by_distance = if is_page { self.positions_by_distance(budget)? } else { None };
        let mut most_moves = SHOWN_MOVES;
        let mut may_grow = is_page;
        loop {
            let story = Story::new(self.case, self.solution, self.review, most_moves, budget)?;
            let exhibit = Exhibit::new(self.title, &story, self.case, room, is_page, budget)?;
            if let Figure::Frames(frames) = &exhibit.panels[0].scene.figure
                && std::mem::take(&mut may_grow)
                && (!story.notes.is_empty() || story.is_cut)
            {
                let cells: usize = frames.start.rows.iter().map(Vec::len).sum();
                most_moves = (STEPPED_CELLS / cells.max(1)).clamp(SHOWN_MOVES, STEPPED_MOVES);
                continue;
            }
            may_grow = false;
            let text = match medium {
                Medium::Terminal(width) => terminal(&exhibit, width),
                Medium::Drawing => drawing(&exhibit),
                Medium::Page => page(&exhibit, by_distance.as_deref()),
            };
            if most_moves == 1 || text.len() <= LARGEST_FILE {
                return Ok((text, story));
            }
            let longest = story.own.iter().map(|own| own.play.len()).fold(story.play.len(), usize::max);
            most_moves = (most_moves.min(longest) / 2).max(1);
        }
    }

    /// The positions at each distance, if they are few. An error beyond the best plays costs only the chart.
    fn positions_by_distance(&self, budget: &Budget) -> Result<Option<Vec<usize>>, Failure> {
        let explored =
            self.case.explore(Goals::Stop, &budget.for_work(Work::UNLIMITED).with_most_positions(CHARTED));
        budget.check()?;
        Ok(explored.ok().map(|(explored, _)| explored.by_distance))
    }
}
