//! `bestplay gen`

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;

use super::Status;
use super::input::GameArgs;
use super::limits::LimitArgs;
use super::output::{named, save};
use super::values::from_one;
use crate::input::Scale;
use crate::judge::{Inputs, Jury};
use crate::puzzle::Failure;
use crate::text::Diagnostic;

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay gen raiden --seed 7 --size 8
  bestplay gen labyrinth --max > largest.in
  bestplay gen checker --count 20 -o tests")]
pub(super) struct Generate {
    #[command(flatten)]
    game: GameArgs,

    /// The same seed gives the same input
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Keep every size and magnitude within N [default: the judge's limits]
    #[arg(long, value_name = "N")]
    size: Option<u64>,

    /// Make the sizes as large as they may be
    #[arg(long)]
    max: bool,

    /// Write N inputs and their answers, as .in and .ans files, to the folder that -o names
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroU64>, requires = "output")]
    count: Option<NonZeroU64>,

    /// Write to this file, or with --count to this folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Generate {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        let (puzzle, settings) = self.game.load()?;
        let inputs = Inputs::new(&*puzzle, &settings);
        let draw = |index| {
            inputs
                .draw(self.seed, index, Scale { size: self.size, is_max: self.max }, true, &budget)
                .map(|input| input.text)
        };
        let Some((count, folder)) = self.count.zip(self.output.as_ref()) else {
            return save(&[(self.output.as_deref(), draw(0)?)], &self.game.sources());
        };
        if named(Some(folder)).is_none() {
            return Err(Diagnostic::new("--count writes files, so -o must name a folder").into());
        }
        std::fs::create_dir_all(folder).map_err(|cause| {
            Diagnostic::new(format!("cannot make the folder {}: {cause}", folder.display()))
        })?;
        let width = count.to_string().len().max(2);
        for index in 0..count.get() {
            let input = draw(index)?;
            let answer = Jury::new(inputs.read(&input, &budget)?, &budget)?.answer(&budget)?;
            let path = |ending| folder.join(format!("{:0width$}.{ending}", index + 1));
            save(&[(Some(&path("in")), input), (Some(&path("ans")), answer)], &self.game.sources())?;
        }
        Ok(Status::Done)
    }
}
