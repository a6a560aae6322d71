//! `bestplay replay`

use std::io::Write;

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Case, Failure, QUICK_SEARCH, Review, Scoring};
use bestplay_text::{Diagnostic, printable};
use clap::Args;
use serde_json::{Value, json};

use super::input::CaseArgs;
use super::limits::LimitArgs;
use super::output::OutputArgs;
use super::{Status, column_width, json, no_play, report, tell};

#[derive(Args)]
#[command(after_help = "Examples:
  echo 7  0 -3 2 6 0 -2 1 | bestplay replay checker --moves \"1 2 1\"
  echo 5 17 | bestplay replay hide-and-seek --moves \"-1 *2\"")]
pub(super) struct Replay {
    #[command(flatten)]
    case: CaseArgs,

    /// The moves, with spaces between them; they need not finish the game
    #[arg(long, allow_hyphen_values = true)]
    moves: String,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Replay {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        self.output.write(&self.case.sources(), |out: &mut dyn Write| {
            let (_, _, case) = self.case.read(&budget)?;
            let played = Review::without_search(&*case, &self.moves, &budget)?;
            match Review::new(&*case, &self.moves, &budget.for_trial(QUICK_SEARCH)) {
                Err(Failure::Stopped(..)) => self.report_before_search(out, &*case, &played, &budget),
                review => {
                    let review = review?;
                    if !self.output.json {
                        table(out, &*case, &review)?;
                    }
                    self.conclude(out, &*case, &review, &budget)
                }
            }
        })
    }

    /// For a search that is long: tells what is known without it, and makes it only if all moves are legal.
    fn report_before_search(
        &self,
        out: &mut dyn Write,
        case: &dyn Case,
        played: &Review,
        budget: &Budget,
    ) -> Result<Status, Failure> {
        if !self.output.json {
            table(out, case, played)?;
            out.flush()?;
        }
        let state = played.state(&case.scoring());
        let mut stopped = None;
        if played.illegal.is_none() {
            if !self.output.json {
                tell(format_args!("{state}; searching for the best"));
            }
            match Review::new(case, &self.moves, budget) {
                Err(failure @ Failure::Stopped(..)) => stopped = Some(failure),
                review => return self.conclude(out, case, &review?, budget),
            }
        }
        if !self.output.json {
            writeln!(out, "{state}")?;
            out.flush()?;
        }
        let status = match (&played.illegal, stopped) {
            (Some(illegal), _) => refuse(illegal),
            (None, stopped) => stopped.map_or(Status::Stopped, report),
        };
        if self.output.json {
            let mut object = object(played, &case.scoring());
            object["searched"] = false.into();
            json::write(out, object)?;
        }
        Ok(status)
    }

    /// Writes what follows the table.
    fn conclude(
        &self,
        out: &mut dyn Write,
        case: &dyn Case,
        review: &Review,
        budget: &Budget,
    ) -> Result<Status, Failure> {
        if self.output.json {
            let mut object = object(review, &case.scoring());
            let way_on = review.way_on.as_ref().filter(|(total, _)| !case.scoring().is_unbounded(total));
            object["way_on"] = json::play(way_on.map(|(_, play)| play), budget)?;
            json::write(out, object)?;
        } else {
            for line in review.verdict(&case.scoring()) {
                writeln!(out, "{}", printable(&line))?;
            }
        }
        out.flush()?;
        if let Some(illegal) = &review.illegal {
            return Ok(refuse(illegal));
        }
        let is_answered = review.best.is_some() || self.output.json || case.format().otherwise.is_some();
        Ok(if is_answered { Status::Done } else { no_play() })
    }
}

/// Says why a move that was given cannot be made.
pub(super) fn refuse(illegal: &str) -> Status {
    tell(Diagnostic::new(illegal).styled());
    Status::No
}

fn table(out: &mut dyn Write, case: &dyn Case, review: &Review) -> std::io::Result<()> {
    if review.steps.is_empty() {
        return Ok(());
    }
    let scoring = case.scoring();
    let mut units: Vec<String> =
        scoring.units().filter(|_| !scoring.is_under_stuck()).map(String::from).collect();
    let scores = units.len();
    units.extend(scoring.players().map(|_| "by".to_owned()));
    let mut rows =
        vec![[&["#".to_owned(), "move".to_owned()], &units[..], &["position".to_owned()]].concat()];
    for (index, (step, score)) in review.steps.iter().zip(&review.scores[1..]).enumerate() {
        let is_mistake = review.mistake.as_ref().is_some_and(|mistake| mistake.index == index);
        let turn = review.turns.get(index);
        let mut row = vec![(index + 1).to_string(), step.label.replace('\n', " ")];
        row.extend(score.iter().take(scores).map(ToString::to_string));
        row.extend(turn.map(|turn| turn.player.clone()));
        let position = turn.map_or_else(|| case.describe(&step.to), |turn| turn.after.clone());
        row.push(position + if is_mistake { "  <- first mistake" } else { "" });
        rows.push(row);
    }
    let widths: Vec<_> = (0..2 + units.len()).map(|column| column_width(&rows, column)).collect();
    for row in &rows {
        let mut line = String::new();
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            line += &if column == 1 { format!("{cell:width$}  ") } else { format!("{cell:>width$}  ") };
        }
        line += &row[widths.len()];
        writeln!(out, "{}", printable(&line))?;
    }
    Ok(())
}

fn object(review: &Review, scoring: &Scoring) -> Value {
    let mut moves = Vec::new();
    for (step, score) in review.steps.iter().zip(&review.scores[1..]) {
        let mut made = json!({ "move": step.label, "score": score.first.to_string() });
        json::add_scores(&mut made, "scores", scoring, Some(score));
        moves.push(made);
    }
    for (made, turn) in moves.iter_mut().zip(&review.turns) {
        made["player"] = turn.player.clone().into();
    }
    let reachable = review.way_on.as_ref().map(|(total, _)| total);
    let mut object = json!({
        "score": review.score().first.to_string(),
        "finished": review.is_finished,
        "best": json::decimal(review.best.as_ref().map(|best| &best.first)),
        "moves": moves,
        "mistake": review.mistake.as_ref().map(|mistake| mistake.index + 1),
        "best_reachable": json::decimal(reachable.map(|total| &total.first)),
        "way_on": null,
        "illegal": review.illegal,
    });
    json::add_scores(&mut object, "scores", scoring, review.best.as_ref());
    json::add_scores(&mut object, "scores_reachable", scoring, reachable);
    if scoring.players().is_some() {
        for (key, score) in [("winner", review.best.as_ref()), ("winner_reachable", reachable)] {
            object[key] = score.and_then(|score| scoring.winner(score)).into();
        }
    }
    object
}
