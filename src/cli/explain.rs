//! `bestplay explain`

use std::path::PathBuf;

use bestplay_puzzle::{Failure, Review};
use bestplay_tools::view::{Explanation, Medium};
use clap::Args;

use super::input::CaseArgs;
use super::limits::LimitArgs;
use super::output::{named, print, save};
use super::replay::refuse;
use super::{Status, no_play};

#[derive(Args)]
#[command(after_help = "Examples:
  echo 5 17 | bestplay explain hide-and-seek
  bestplay explain raiden sky.txt --svg flight.svg --html flight.html
  bestplay explain checker board.in --moves \"1 2 1\"")]
pub(super) struct Explain {
    #[command(flatten)]
    case: CaseArgs,

    /// Show these moves beside a best play, and mark the first that lost something
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,

    /// Write one drawing to FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Write a page to FILE, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Explain {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        let (puzzle, _, case) = self.case.read(&budget)?;
        if let Some(moves) = &self.moves
            && let Some(illegal) = Review::without_search(&*case, moves, &budget)?.illegal
        {
            return Ok(refuse(&illegal));
        }
        let review = self.moves.as_ref().map(|moves| Review::new(&*case, moves, &budget)).transpose()?;
        let title = puzzle.title_of(&*case);
        let explanation = Explanation::new(&title, &*case, None, review.as_ref(), &budget)?;
        let mut media = vec![(self.svg.as_deref(), Medium::Drawing), (self.html.as_deref(), Medium::Page)];
        media.retain(|(path, _)| path.is_some());
        if media.is_empty() {
            media.push((None, Medium::Terminal(width())));
        }
        let mut files = Vec::new();
        let mut headline = String::new();
        for (path, medium) in media {
            let text;
            (text, headline) = explanation.render(medium, &budget)?;
            files.push((path, text));
        }
        save(&files, &self.case.sources())?;
        if files.iter().all(|(path, _)| named(*path).is_some()) {
            print(&(headline + "\n"))?;
        }
        let is_answered = explanation.has_play() || case.format().otherwise.is_some();
        Ok(if is_answered { Status::Done } else { no_play() })
    }
}

pub(super) fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let found = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    asked.or_else(found).unwrap_or(80).clamp(30, 400)
}
