//! `bestplay plays`

use std::io::Write;

use bestplay_base::budget::Budget;
use bestplay_base::plays::AllPlays;
use bestplay_base::plays::route::Route;
use bestplay_base::random::Random;
use bestplay_puzzle::{Failure, INFINITELY_MANY};
use bestplay_text::{Diagnostic, abridged};
use clap::Args;
use dashu_int::UBig;
use serde_json::Value;

use super::input::CaseArgs;
use super::limits::LimitArgs;
use super::output::OutputArgs;
use super::values::positive;
use super::{Status, json, no_play, tell};

#[derive(Args)]
#[command(after_help = "Examples:
  echo 5 17 | bestplay plays hide-and-seek
  bestplay plays checker board.in --nth 1000000000000
  bestplay plays raiden sky.txt --sample 3 --seed 1")]
pub(super) struct Plays {
    #[command(flatten)]
    case: CaseArgs,

    /// Only the first N
    #[arg(long, value_name = "N", group = "which")]
    limit: Option<usize>,

    /// Only the one in place I, counted from 1; I may have any size
    #[arg(long, value_name = "I", value_parser = positive, group = "which")]
    nth: Option<UBig>,

    /// N plays, each drawn from all with the same chance
    #[arg(long, value_name = "N", group = "which")]
    sample: Option<usize>,

    /// What --sample draws by [default: 0]
    #[arg(long, value_name = "S", requires = "sample", conflicts_with_all = ["limit", "nth"])]
    seed: Option<u64>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

fn endless() -> Diagnostic {
    Diagnostic::new(INFINITELY_MANY).help("`solve --play` gives one with the fewest moves")
}

impl Plays {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        self.output.write(&self.case.sources(), |out: &mut dyn Write| {
            let (_, _, case) = self.case.read(&budget)?;
            let Some((best, plays)) = case.first_plays(self.limit.unwrap_or(usize::MAX), &budget)? else {
                if self.output.json {
                    let mut object = json::best(&case.scoring(), None);
                    object["play"] = Value::Null;
                    json::write(out, object)?;
                    return Ok(Status::Done);
                }
                let refusal = no_play();
                let is_answered = case.format().otherwise.is_some() && self.nth.is_none();
                return Ok(if is_answered { Status::Done } else { refusal });
            };
            let best = json::best(&case.scoring(), Some(&best));
            self.each_route(&plays.ok_or_else(endless)?, &budget, |route| {
                budget.check()?;
                let play = case.label(&case.start(), route, &budget)?;
                if self.output.json {
                    let mut object = best.clone();
                    object["play"] = json::play(Some(&play), &budget)?;
                    return Ok(json::write(out, object)?);
                }
                play.write(out, " ", &budget)?;
                Ok(writeln!(out)?)
            })
        })
    }

    fn each_route(
        &self,
        plays: &AllPlays,
        budget: &Budget,
        mut each: impl FnMut(Route) -> Result<(), Failure>,
    ) -> Result<Status, Failure> {
        if let Some(place) = self.nth.as_ref().map(|nth| nth - 1u8) {
            let places = plays.places(Some(&place), budget)?.ok_or_else(endless)?;
            let Some(route) = places.nth(place) else {
                let total = abridged(&places.total);
                tell(format_args!("there is no such play: the best plays number {total}"));
                return Ok(Status::No);
            };
            each(route)?;
        } else if let Some(samples) = self.sample {
            let places = plays.places(None, budget)?.ok_or_else(endless)?;
            let mut random = Random::new(self.seed.unwrap_or(0));
            for _ in 0..samples {
                each(places.sample(&mut random))?;
            }
        } else {
            for route in plays.routes().take(self.limit.unwrap_or(usize::MAX)) {
                each(route)?;
            }
        }
        Ok(Status::Done)
    }
}
