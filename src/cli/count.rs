//! `bestplay count`

use std::io::Write;
use std::num::NonZeroUsize;

use bestplay_base::plays::Facts;
use bestplay_base::tally::Counting;
use bestplay_puzzle::{Failure, Format, Outcome, Want};
use clap::Args;
use dashu_int::UBig;

use super::each::{Unanswered, with_value};
use super::hosts::HostArgs;
use super::input::{InputArgs, chosen};
use super::limits::LimitArgs;
use super::output::OutputArgs;
use super::values::{from_one, positive};
use super::{Status, json, no_play_in};

#[derive(Args)]
#[command(after_help = "Examples:
  echo 0 100000 | bestplay count hide-and-seek
  bestplay count raiden sky.txt --mod 1000000007")]
pub(super) struct Count {
    #[command(flatten)]
    input: InputArgs,

    /// Answer only this case, where the input has several
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    case: Option<NonZeroUsize>,

    /// Count modulo M, which is much faster when the count is long
    #[arg(long = "mod", value_name = "M", value_parser = positive, allow_negative_numbers = true)]
    modulus: Option<UBig>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    hosts: HostArgs,
}

impl Count {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        self.hosts.join(&self.input.game, &self.limits, &budget)?;
        let (puzzle, settings) = self.input.game.load()?;
        let want = Want::SCORE.and_count(self.modulus.clone().map_or(Counting::Exact, Counting::Modulo));
        self.output.write(&self.hosts.among(self.input.sources()), |out: &mut dyn Write| {
            let mut status = Status::Done;
            let cases = chosen(puzzle.read(&mut self.input.open(&*puzzle)?, &settings, &budget)?, self.case)?;
            let options = [
                ("the command", "count".into()),
                ("--case", format!("{:?}", self.case)),
                ("--mod", format!("{:?}", self.modulus.as_ref().map(UBig::to_string))),
            ];
            self.hosts.agree(&self.input.game, &options, &*puzzle, &cases, &budget)?;
            for (index, case) in cases.iter().enumerate() {
                self.hosts.flush_cases(out)?;
                let scoring = case.scoring();
                // Returns whether that leaves the game without an answer.
                let mut write = |found: Option<&Facts>, format: &Format, value| -> Result<bool, Failure> {
                    let count = found.map_or("0".into(), |found| found.count.to_string());
                    if !self.output.json {
                        writeln!(out, "{count}")?;
                        return Ok(found.is_none() && format.otherwise.is_none());
                    }
                    let mut object = json::best(&scoring, found.map(|found| &found.best));
                    object["count"] = count.into();
                    json::write(out, with_value(object, value))?;
                    Ok(false)
                };
                if let Some(each) = case.each() {
                    let mut unanswered = Unanswered::default();
                    each.solve_all(&|_| want.clone(), &budget, &mut |answer| {
                        if write(answer.found?, answer.format, Some(answer.value))? {
                            unanswered.add(answer.value);
                        }
                        Ok(())
                    })?;
                    status = status.max(unanswered.status(each, index, cases.len()));
                } else if write(
                    case.outcome(&want, &budget)?.as_ref().map(Outcome::facts).as_ref(),
                    &case.format(),
                    None,
                )? {
                    status = no_play_in(index, cases.len());
                }
            }
            Ok(status)
        })
    }
}
