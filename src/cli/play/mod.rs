//! `bestplay play`

mod by_keys;
mod by_lines;
mod player;
mod screen;
mod with_chance;
mod with_opponent;

use std::io::{IsTerminal, stdin, stdout};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use bestplay_base::budget::{Budget, Limits};
use bestplay_puzzle::{Failure, Puzzle, Settings, Want};
use bestplay_text::{Diagnostic, plural, printable};
use bestplay_tools::view::{Level, PlayPage, play_page};
use clap::Args;
use player::Player;

use super::Status;
use super::input::{GameArgs, chosen, input_files, open_input};
use super::limits::LimitArgs;
use super::output::{named, print, save};
use super::values::from_one;

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay play sokoban levels.xsb --case 3
  bestplay play ice pack --html pack.html
  bestplay play tic-tac-toe --as O
  echo hint | bestplay play sokoban level.xsb")]
pub(super) struct Play {
    #[command(flatten)]
    game: GameArgs,

    /// Files, or folders of .in files; each case in them is a level. Without one, or with -, standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Play only this level
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    case: Option<NonZeroUsize>,

    /// Write a page to FILE on which anyone can play, offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// What the rolls of a game with chance are drawn by
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// In a game of two players, the one that you are; by default the first
    #[arg(long = "as", value_name = "NAME")]
    side: Option<String>,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Play {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let (puzzle, settings) = self.game.load()?;
        let paths = input_files(&self.inputs)?;
        if let Some(page) = &self.html {
            let budget = self.limits.budget();
            let levels = self.levels(&*puzzle, &settings, &paths, &budget)?;
            return self.write_page(&*puzzle, &levels, page, &paths, &budget);
        }

        let reads_stdin =
            puzzle.input_hint().is_some() && paths.iter().any(|path| named(Some(path)).is_none());
        let is_dumb = std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        let has_keys = stdout().is_terminal() && !is_dumb && (stdin().is_terminal() || reads_stdin);
        if reads_stdin && !has_keys {
            let error =
                Diagnostic::new("with no terminal, the moves come from standard input, so the level cannot");
            return Err(error.help("name the level's file, or write a page with --html").into());
        }
        // A player may think for as long as they like, so the limits are those of each search.
        let limits = self.limits.limits();
        let levels = self.levels(&*puzzle, &settings, &paths, &Budget::new(limits, None))?;
        let format = levels[0].case.format();
        with_opponent::side(&*levels[0].case, self.side.as_deref())?;
        if !format.has_best_plays() {
            return self.play_against(&puzzle.title(), &levels, reads_stdin);
        }
        let player = Player::new(puzzle.title(), &levels, limits);
        if has_keys { by_keys::run(player) } else { by_lines::run(player) }
    }

    /// Against the dice, or an opponent.
    fn play_against(&self, title: &str, levels: &[Level], reads_stdin: bool) -> Result<Status, Failure> {
        let ([Level { case, .. }], false) = (levels, reads_stdin) else {
            let error =
                Diagnostic::new("a game with chance or two players is played by lines, one case at a time");
            return Err(error.help("name the input's file, and with --case one of its cases").into());
        };
        // The values are kept from move to move, under one budget. A player may think for as long as they like, so the
        // time is held to its limit beforehand.
        let limits = self.limits.limits();
        if limits.time.is_some() {
            case.solve(&case.start(), &Want::SCORE, &Budget::new(limits, None))?;
        }
        let budget = Budget::new(Limits { time: None, ..limits }, None);
        if case.format().has_players {
            return with_opponent::run(title, &**case, self.side.as_deref(), self.seed, &budget);
        }
        with_chance::run(title, &**case, self.seed, &budget)
    }

    /// There is at least one.
    fn levels(
        &self,
        puzzle: &dyn Puzzle,
        settings: &Settings,
        paths: &[PathBuf],
        budget: &Budget,
    ) -> Result<Vec<Level>, Failure> {
        let mut levels = Vec::new();
        for path in paths {
            for case in puzzle.read(&mut open_input(Some(path), puzzle)?, settings, budget)? {
                levels.push(Level::new(levels.len() + 1, case));
            }
        }
        if levels.is_empty() {
            return Err(Diagnostic::new("the input has no case to play").into());
        }
        Ok(chosen(levels, self.case)?)
    }

    fn write_page(
        &self,
        puzzle: &dyn Puzzle,
        levels: &[Level],
        page: &Path,
        inputs: &[PathBuf],
        budget: &Budget,
    ) -> Result<Status, Failure> {
        let side = with_opponent::side(&*levels[0].case, self.side.as_deref())?;
        let PlayPage { html, unsolved } = match play_page(puzzle, levels, side, budget)? {
            Ok(page) => page,
            Err(refusal) => {
                super::tell(refusal.styled());
                return Ok(Status::Stopped);
            }
        };
        save(&[(Some(page), html)], &self.game.sources(inputs.iter().map(PathBuf::as_path)))?;
        for name in unsolved {
            super::tell(format_args!(
                "note: no best play was found for {}",
                printable(&name.replacen('L', "l", 1))
            ));
        }
        match named(Some(page)) {
            Some(_) => print(&format!("{}\n", plural(levels.len(), "level"))),
            None => Ok(Status::Done),
        }
    }
}
