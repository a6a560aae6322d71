//! `bestplay explore`

use std::io::{self, Write};
use std::path::PathBuf;

use bestplay_base::budget::Budget;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::listener::{Obstacle, Report};
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Case, Failure, restart};
use bestplay_text::{plural, printable};
use clap::Args;
use serde_json::json;

use super::hosts::HostArgs;
use super::input::CaseArgs;
use super::limits::LimitArgs;
use super::output::{OutputArgs, save};
use super::replacing::keep_apart;
use super::{Status, is_silent, json, no_play};

/// With more distances than this, the chart puts several in a row.
const MOST_ROWS: usize = 100;
const BAR: usize = 40;

#[derive(Args)]
#[command(after_help = "Examples:
  echo 7  0 -3 2 6 0 -2 1 | bestplay explore checker
  bestplay explore rush-hour board.txt --past-goals --save-hardest harder.txt")]
pub(super) struct Explore {
    #[command(flatten)]
    case: CaseArgs,

    /// Go on through positions where the goal holds
    #[arg(long)]
    past_goals: bool,

    /// Write the hardest position to FILE, as an input
    #[arg(long, value_name = "FILE")]
    save_hardest: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    hosts: HostArgs,
}

impl Explore {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        self.hosts.join(&self.case.input.game, &self.limits, &budget)?;
        let sources = self.hosts.among(self.case.sources());
        if !is_silent() {
            keep_apart(&[self.output.output.as_deref(), self.save_hardest.as_deref()], &sources)?;
        }
        self.output.write(&sources, |out: &mut dyn Write| {
            let (puzzle, settings, case) = self.case.read(&budget)?;
            let options = [
                ("the command", "explore".into()),
                ("--case", self.case.number().to_string()),
                ("--past-goals", self.past_goals.to_string()),
                ("--save-hardest", self.save_hardest.is_some().to_string()),
            ];
            let cases = std::slice::from_ref(&case);
            self.hosts.agree(&self.case.input.game, &options, &*puzzle, cases, &budget)?;
            let (explored, note) = self.explore(&*case, &budget)?;
            let mut hardest = None;
            if explored.hardest.is_none() && self.save_hardest.is_some() {
                return Ok(no_play());
            }
            if let Some((moves, route)) = &explored.hardest {
                let position = case.after(route, &budget)?;
                let way = case.label(&case.start(), route.clone().into(), &budget)?;
                if let Some(path) = &self.save_hardest {
                    let text = restart(&*puzzle, &settings, &*case, &position, &budget)?;
                    save(&[(Some(path), text)], &sources)?;
                }
                hardest = Some((moves, case.describe(&position), way));
            }

            if self.output.json {
                let mut object = json!({
                    "positions": explored.positions(),
                    "dead_ends": explored.dead_ends,
                    "by_distance": explored.by_distance,
                    "hardest": null,
                    "note": note,
                });
                if let Some((moves, position, play)) = hardest {
                    object["hardest"] = json!({ "moves_to_finish": moves, "position": position });
                    object["hardest"]["reached_by"] = json::play(Some(&play), &budget)?;
                }
                json::write(out, object)?;
                return Ok(Status::Done);
            }
            writeln!(out, "positions  {}\ndead ends  {}", explored.positions(), explored.dead_ends)?;
            if let Some((moves, position, play)) = hardest {
                writeln!(out, "hardest    {}: {} from the end", printable(&position), plural(moves, "move"))?;
                let way = if play.route.moves.is_empty() {
                    "it is the start".into()
                } else {
                    format!("reached by {}", play.brief())
                };
                writeln!(out, "           {way}")?;
            }
            if let Some(note) = note {
                writeln!(out, "note       {note}")?;
            }
            chart(out, &explored.by_distance)?;
            Ok(Status::Done)
        })
    }

    fn explore(&self, case: &dyn Case, budget: &Budget) -> Result<(Exploration, Option<String>), Failure> {
        let reason = "`explore` visits every position, breadth first";
        let choice = self.case.input.game.choice();
        if !matches!(choice, Choice::Automatic | Choice::Plain | Choice::Only(Method::Bfs)) {
            return Err(choice.refusal(Obstacle::new(reason)).into());
        }
        let outcome = case.explore(if self.past_goals { Goals::Pass } else { Goals::Stop }, budget);
        let positions = match &outcome {
            Ok((explored, _)) => explored.positions() as u64,
            Err(_) => budget.progress().positions,
        };
        let method = Method::Bfs.name();
        budget.listener().searched(Report::new(method, reason, Some(positions)));
        match outcome {
            Err(Failure::Refused(error)) if self.past_goals => {
                let note = "--past-goals makes moves from goals too, so it fails on rules that need their goal to stop them";
                Err(error.note(note).into())
            }
            outcome => outcome,
        }
    }
}

fn chart(out: &mut dyn Write, by_distance: &[usize]) -> io::Result<()> {
    let span = by_distance.len().div_ceil(MOST_ROWS);
    let rows: Vec<(String, usize)> = (by_distance.chunks(span).enumerate())
        .map(|(row, counts)| match counts.len() {
            1 => ((row * span).to_string(), counts[0]),
            several => (format!("{}..{}", row * span, row * span + several - 1), counts.iter().sum()),
        })
        .collect();
    let most = rows.iter().map(|row| row.1).max().unwrap_or(1);
    let width = rows.iter().map(|row| row.0.len()).fold("moves".len(), usize::max);
    writeln!(out, "\n{:>width$}   positions", "moves")?;
    for (moves, count) in rows {
        writeln!(out, "{moves:>width$}  {count:10}  {}", "#".repeat((count * BAR).div_ceil(most)))?;
    }
    Ok(())
}
