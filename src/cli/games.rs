//! `bestplay games`

use std::io::Write;

use bestplay_puzzle::Failure;
use clap::Args;
use serde_json::json;

use super::output::OutputArgs;
use super::{Status, json};
use crate::games::catalogue;

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay games
  bestplay games raiden")]
pub(super) struct Games {
    /// The game whose rules to print
    name: Option<String>,

    #[command(flatten)]
    output: OutputArgs,
}

impl Games {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        self.output.write(&[], |out: &mut dyn Write| {
            match &self.name {
                Some(name) => self.describe(name, out)?,
                None => self.list(out)?,
            }
            Ok(Status::Done)
        })
    }

    fn describe(&self, name: &str, out: &mut dyn Write) -> Result<(), Failure> {
        let rules = catalogue::description(name)?;
        Ok(match self.output.json {
            true => json::write(out, json!({ "name": name, "rules": rules })),
            false => out.write_all(rules.as_bytes()),
        }?)
    }

    fn list(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let games = catalogue::list();
        let width = games.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, title) in games {
            match self.output.json {
                true => json::write(out, json!({ "name": name, "title": title }))?,
                false => writeln!(out, "{name:width$}  {title}")?,
            }
        }
        Ok(())
    }
}
