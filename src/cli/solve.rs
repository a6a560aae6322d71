//! `bestplay solve`

use std::io::Write;
use std::num::NonZeroUsize;

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::tally::Counting;
use bestplay_puzzle::{Case, Extremes, Failure, Outcome, Want};
use clap::Args;
use serde_json::{Value, json};

use super::hosts::HostArgs;
use super::input::{InputArgs, chosen};
use super::limits::LimitArgs;
use super::output::OutputArgs;
use super::values::from_one;
use super::{Status, json, no_play_in};

#[derive(Args)]
#[command(after_help = "Examples:
  echo 5 17 | bestplay solve hide-and-seek
  bestplay solve checker board.in -o board.out
  bestplay solve raiden sky.txt --set start=4 --play")]
pub(super) struct Solve {
    #[command(flatten)]
    input: InputArgs,

    /// Answer only this case, where the input has several
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    case: Option<NonZeroUsize>,

    /// Add a line with a best play
    #[arg(long)]
    play: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    hosts: HostArgs,
}

impl Solve {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        self.hosts.join(&self.input.game, &self.limits, &budget)?;
        let (puzzle, settings) = self.input.game.load()?;
        self.output.write(&self.hosts.among(self.input.sources()), |out: &mut dyn Write| {
            let mut input = self.input.open(&*puzzle)?;
            if !self.play
                && !self.hosts.are_given()
                && self.case.is_none()
                && let Some(best) = puzzle.stream_best(&mut input, &settings, &budget)?
            {
                match self.output.json {
                    true => json::write(out, json!({ "best": best.to_string() }))?,
                    false => writeln!(out, "{best}")?,
                }
                return Ok(Status::Done);
            }
            let cases = chosen(puzzle.read(&mut input, &settings, &budget)?, self.case)?;
            let options = [
                ("the command", "solve".into()),
                ("--case", format!("{:?}", self.case)),
                ("--play", self.play.to_string()),
                ("--json", self.output.json.to_string()),
            ];
            self.hosts.agree(&self.input.game, &options, &*puzzle, &cases, &budget)?;
            let mut status = Status::Done;
            let count = cases.len();
            // Each case is dropped in its turn, and its code with it.
            for (index, case) in cases.into_iter().enumerate() {
                if self.answer(&*case, out, &budget)? == Status::No {
                    status = no_play_in(index, count);
                }
                self.hosts.flush_cases(out)?;
            }
            Ok(status)
        })
    }

    fn answer(&self, case: &dyn Case, out: &mut dyn Write, budget: &Budget) -> Result<Status, Failure> {
        let format = case.format();
        let mut want = format.want();
        let shows_play = self.play || format.has_play();
        want.play |= self.play;
        if self.output.json {
            want.count = format.reported_counting();
            want.lengths = if want.lengths.any() { Extremes::BOTH } else { Extremes::NONE };
        }
        let found = match case.outcome(&want, budget) {
            Ok(found) => found,
            Err(failure) => {
                let (Some(format), Failure::Unbounded(_, settled)) = (format.answering(&failure), &failure)
                else {
                    return Err(failure);
                };
                if self.output.json {
                    let mut object = json::unbounded(&case.scoring(), settled.as_ref());
                    add_wanted(&mut object, None, Value::Null, &want, shows_play, budget)?;
                    json::write(out, object)?;
                } else {
                    format.write(out, None, budget)?;
                }
                return Ok(Status::Done);
            }
        };
        if found.is_none()
            && let Some(note) = format.note(budget)?
        {
            super::tell(format_args!("note: {}", bestplay_text::printable(&note)));
        }

        if self.output.json {
            let mut object = json::best(&case.scoring(), found.as_ref().map(|found| &found.best));
            add_wanted(&mut object, found.as_ref(), "0".into(), &want, shows_play, budget)?;
            json::write(out, object)?;
            return Ok(Status::Done);
        }
        if found.is_none() && format.otherwise.is_none() {
            return Ok(Status::No);
        }
        format.write(out, found.as_ref(), budget)?;
        if self.play
            && let Some(found) = found
        {
            found.play.write(out, " ", budget)?;
            writeln!(out)?;
        }
        Ok(Status::Done)
    }
}

/// Adds the keys that follow the best score. Without a best play they are `null`, and the count is `no_count`.
fn add_wanted(
    object: &mut Value,
    found: Option<&Outcome>,
    no_count: Value,
    want: &Want,
    shows_play: bool,
    budget: &Budget,
) -> Result<(), Failure> {
    let count =
        found.and_then(|found| found.count.as_ref()).map_or(no_count, |count| count.to_string().into());
    match &want.count {
        Some(Counting::Modulo(modulus)) => {
            object["remainder"] = count;
            object["modulus"] = modulus.to_string().into();
        }
        Some(_) => object["count"] = count,
        None => {}
    }
    if want.lengths.any() {
        let lengths = found.map(|found| found.lengths);
        object["shortest"] = json::decimal(lengths.map(|lengths| lengths.shortest));
        object["longest"] =
            json::decimal(lengths.map(|lengths| lengths.longest.map_or(Count::INFINITE, Count::from)));
    }
    if shows_play {
        object["play"] = json::play(found.map(|found| &found.play), budget)?;
    }
    Ok(())
}
