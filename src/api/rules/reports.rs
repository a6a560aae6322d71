//! What `replay`, `explore` and `explain` say of a case.

use bestplay_base::exploration::Goals;
use bestplay_input::integer::Integer;
use bestplay_puzzle as puzzle;
use bestplay_puzzle::Review;
use bestplay_tools::view::{Explanation, Level, Medium, play_page};

use super::error::{Error, ErrorKind};
use super::game::{INPUT, Rules};
use super::solution::{Solution, listed};

/// Someone's moves, held against the best.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replay {
    /// The labels of the moves, up to the first that is illegal.
    pub moves: Vec<String>,
    /// What they score, for each score of the game.
    pub scores: Vec<Integer>,
    /// Whether they end the game.
    pub is_finished: bool,
    /// The index of the first that lost something.
    pub mistake: Option<usize>,
    /// Why the next move that was given cannot be made.
    pub illegal: Option<String>,
    /// The best moves from there to the end, if the game can still be finished.
    pub way_on: Option<Vec<String>>,
    /// The same in a few lines.
    pub verdict: String,
}

/// The shape of a whole game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exploration {
    /// How many positions are first reached after 0, 1, 2, … moves.
    pub by_distance: Vec<usize>,
    /// The positions from which the game cannot be finished.
    pub dead_ends: usize,
    /// `None` if that is all of them.
    pub hardest: Option<Hardest>,
    /// What was left out, if the game is endless.
    pub note: Option<String>,
}

/// The first of the positions that need the most moves to finish.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardest {
    /// Those moves.
    pub moves_to_finish: usize,
    /// The position in words.
    pub position: String,
    /// The moves from the start to it.
    pub reached_by: Vec<String>,
}

/// The forms of [`Solution::picture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// Plain text of 80 columns.
    Text,
    /// One drawing.
    Svg,
    /// A page to step through, which works offline.
    Html,
}

impl Rules {
    /// The page of `bestplay play --html`, with a level for each case of the input.
    pub fn play_page(&self, input: impl AsRef<[u8]>) -> Result<String, Error> {
        let budget = self.control.budget();
        let cases = self.bare_cases(INPUT, input.as_ref(), &budget)?;
        let levels: Vec<Level> = (1..).zip(cases).map(|(number, case)| Level::new(number, case)).collect();
        if levels.is_empty() {
            return Err(Error::argument("the input has no case to play"));
        }
        let page = play_page(&*self.puzzle, &levels, 0, &budget).map_err(Error::in_rules)?;
        Ok(page.map_err(|refusal| Error::new(ErrorKind::Argument, refusal))?.html)
    }
}

impl Solution {
    /// Scores the moves, which are labels between spaces or commas and need not finish the game.
    pub fn replay(&self, moves: &str) -> Result<Replay, Error> {
        self.ask(|budget| {
            let review = Review::new(self.case(), moves, budget)?;
            let scoring = self.case().scoring();
            let way_on = review.way_on.as_ref().filter(|(total, _)| !scoring.is_unbounded(total));
            Ok(Replay {
                moves: review.steps.iter().map(|step| step.label.clone()).collect(),
                scores: review.score().iter().cloned().map(Integer).collect(),
                is_finished: review.is_finished,
                mistake: review.mistake.as_ref().map(|mistake| mistake.index),
                way_on: way_on.map(|(_, play)| listed(play, budget)).transpose()?,
                verdict: review.verdict(&scoring).join("\n"),
                illegal: review.illegal,
            })
        })
    }

    /// Visits every position. With `past_goals` it goes on through those where the goal holds.
    pub fn explore(&self, past_goals: bool) -> Result<Exploration, Error> {
        self.ask(|budget| {
            let case = self.case();
            let (explored, note) =
                case.explore(if past_goals { Goals::Pass } else { Goals::Stop }, budget)?;
            let mut hardest = None;
            if let Some((moves_to_finish, route)) = explored.hardest {
                let position = case.describe(&case.after(&route, budget)?);
                let reached_by = self.labels(route.into(), budget)?;
                hardest = Some(Hardest { moves_to_finish, position, reached_by });
            }
            Ok(Exploration {
                by_distance: explored.by_distance,
                dead_ends: explored.dead_ends,
                hardest,
                note,
            })
        })
    }

    /// A best play as `bestplay explain` shows it, beside `moves` if there are any.
    pub fn picture(&self, form: Picture, moves: Option<&str>) -> Result<String, Error> {
        let case = self.case();
        let review = moves.map(|moves| self.ask(|budget| Review::new(case, moves, budget))).transpose()?;
        if let Some(illegal) = review.as_ref().and_then(|review| review.illegal.as_ref()) {
            return Err(Error::argument(illegal));
        }
        let medium = match form {
            Picture::Text => Medium::Terminal(80),
            Picture::Svg => Medium::Drawing,
            Picture::Html => Medium::Page,
        };
        self.ask(|budget| {
            let known = match Explanation::needs_graph(case) {
                true => Some(puzzle::Solution::of_graph(self.answers.graph(budget)?)),
                false => None,
            };
            let title = self.puzzle.title_of(case);
            Ok(Explanation::new(&title, case, known, review.as_ref(), budget)?.render(medium, budget)?.0)
        })
    }
}
