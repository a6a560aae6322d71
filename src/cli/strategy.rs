//! `bestplay strategy`

use std::io::Write;

use bestplay_input::Value as Held;
use bestplay_puzzle::{Advice, Case, Failure, Holds, Reach, Variable, Worth};
use bestplay_text::printable;
use clap::Args;
use serde_json::{Value, json};

use super::input::CaseArgs;
use super::limits::LimitArgs;
use super::output::OutputArgs;
use super::{Status, json, no_play};

#[derive(Args)]
#[command(after_help = "Examples:
  echo 5 17 | bestplay strategy hide-and-seek
  bestplay strategy pig-alone --limit 20 --json")]
pub(super) struct Strategy {
    #[command(flatten)]
    case: CaseArgs,

    /// List every position that can be reached, and not only those of best play
    #[arg(long)]
    all: bool,

    /// Only the first N positions
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Strategy {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        self.output.write(&self.case.sources(), |out: &mut dyn Write| {
            let (_, _, case) = self.case.read(&budget)?;
            let reach = if self.all { Reach::AnyPlay } else { Reach::BestPlay };
            let mut strategy = bestplay_puzzle::Strategy::new(&*case, reach, &budget)?;
            let mut has_play = true;
            for _ in 0..self.limit.unwrap_or(usize::MAX) {
                let Some(advice) = strategy.next_advice()? else { break };
                has_play &= self.all || !matches!(advice.worth, Worth::NoPlay);
                if self.output.json {
                    json::write(out, object(&*case, advice))?;
                } else {
                    writeln!(out, "{}", printable(&line(&*case, &advice)))?;
                }
            }
            out.flush()?;
            let is_answered = has_play || self.output.json || case.format().otherwise.is_some();
            Ok(if is_answered { Status::Done } else { no_play() })
        })
    }
}

fn line(case: &dyn Case, Advice { at, worth, moves }: &Advice) -> String {
    let value = worth.in_words(&case.scoring());
    let by = if moves.is_empty() { "" } else { " by " };
    let mut position = case.describe(at);
    if case.scoring().has_bottleneck()
        && let Some(Variable { name, value: Held::Integer(level), .. }) = case.variables(at).pop()
    {
        position += &format!(", {name} = {level}");
    }
    format!("{position}: {value}{by}{}", moves.join(" or ").replace('\n', " "))
}

fn object(case: &dyn Case, Advice { at, worth, moves }: Advice) -> Value {
    let position: Value =
        case.variables(&at).into_iter().map(|it| (it.name, held(it.value, it.holds))).collect();
    let mut object = json!({ "position": position, "value": null, "moves": moves });
    match worth {
        Worth::NoPlay => {}
        Worth::Unbounded => object["value"] = json::UNBOUNDED.into(),
        Worth::Is(ref score) if let Some(verdict) = &score.verdict => {
            object["value"] = case.scoring().bare(score).into();
            for (key, number) in [("length", verdict.length), ("grundy", verdict.grundy)] {
                if number.is_some() {
                    object[key] = json::decimal(number);
                }
            }
        }
        Worth::Is(score) => {
            for (key, value) in json::best(&case.scoring(), Some(&score)).as_object().into_iter().flatten() {
                object[if key == "best" { "value" } else { key }] = value.clone();
            }
        }
    }
    object
}

/// A number of over 64 bits is a string.
fn held(value: Held, holds: Holds) -> Value {
    match value {
        Held::Integer(number) if matches!(holds, Holds::Bool) => (number != 0).into(),
        Held::Integer(number) => number.to_i64().map_or_else(|| number.to_string().into(), Value::from),
        Held::Text(text) => text.into(),
        Held::List(items) => items.into_iter().map(|item| held(item, holds)).collect(),
        _ => Value::Null,
    }
}
