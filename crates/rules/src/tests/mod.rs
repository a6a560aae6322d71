//! The compiler held against the interpreter, and the answers against the plain engine.
//!
//! The random tests are seeded. `BESTPLAY_SEEDS=1000..5000` runs other seeds than the usual ones.

mod agreement;
mod answers;
mod chance;
mod costs;
mod counts;
mod deep;
mod distributed;
mod each;
mod extremes;
mod generator;
mod guards;
mod mutations;
mod parts;
mod passes;
mod players;
mod promises;
mod pruning;
mod ragged;
mod reached;
mod regressions;
mod relations;
mod scores;
mod shortcuts;
mod strategy;
mod survey;
mod sweeps;
mod tables;
mod warm_up;
mod wasm;
mod work;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::count::Count;
use bestplay_base::tally::Counting;
use bestplay_base::tuning::Tuning;
use bestplay_language::CheckedRules;
use bestplay_puzzle::{Case, Failure, Settings, Want};
use bestplay_solve::compiled::{CompiledGame, RunOptions};
use bestplay_text::Reader;

use super::{RulesCase, RulesPuzzle};

/// The best score, the count and the first best play, or the text of the error.
type Verdict = Result<Option<(i128, Count, Vec<String>)>, String>;

const NATIVE: RunOptions = RunOptions { warms_up: false, ..RunOptions::DEFAULT };
const CHECKED: RunOptions = RunOptions { checks_memory: true, ..NATIVE };
const INTERPRETED: RunOptions = RunOptions { native: false, ..NATIVE };

/// Runs `work`, and asserts that native code ran in it if `run_options` says so, and else not.
fn as_told<T>(run_options: RunOptions, work: impl FnOnce(&Budget) -> T) -> T {
    let tally = answers::Tally::default();
    let done = work(&budget(None).with_listener(&tally));
    assert_eq!(tally.taken("native code") > 0, run_options.native, "whether native code ran");
    done
}

fn seeds(usual: u64) -> Range<u64> {
    let Ok(given) = std::env::var("BESTPLAY_SEEDS") else { return 0..usual };
    let (first, end) = given.split_once("..").expect("BESTPLAY_SEEDS is a range, such as 0..5000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Runs `check` on the rules that `write` makes of each seed. Shows the shortest that fail.
fn for_seeds(usual: u64, write: impl Fn(u64) -> String, mut check: impl FnMut(u64, &str)) {
    let mut fails =
        |(seed, rules): &(u64, String)| catch_unwind(AssertUnwindSafe(|| check(*seed, rules))).is_err();
    let failed: Vec<_> = seeds(usual).map(|seed| (seed, write(seed))).filter(&mut fails).take(10).collect();
    if let Some((seed, rules)) = failed.iter().min_by_key(|(_, rules)| rules.len()) {
        let all: Vec<_> = failed.iter().map(|(seed, _)| seed).collect();
        panic!("the seeds {all:?} fail, and {seed} gives:\n{rules}");
    }
}

fn budget(time: Option<Duration>) -> Budget<'static> {
    Budget::new(Limits { threads: Some(1), memory: None, time }, None).tuned(&Tuning::TINY)
}

fn tiny() -> Budget<'static> {
    Budget::default().tuned(&Tuning::TINY)
}

fn message(failure: impl Into<Failure>) -> String {
    failure.into().message().to_string()
}

/// The first case of `input`.
fn read(rules: &str, input: &str, budget: &Budget) -> Result<RulesCase, String> {
    read_with(rules, input, INTERPRETED, budget).map(|case| with_options(&case, NATIVE))
}

/// The same case, to be searched otherwise.
fn with_options(case: &RulesCase, run_options: RunOptions) -> RulesCase {
    let game =
        CompiledGame::new(Arc::clone(&case.rules), Arc::clone(&case.instance), run_options, Arc::default());
    RulesCase { game: Arc::new(game), run_options, ..case.clone() }
}

fn read_with(
    rules: &str,
    input: &str,
    run_options: RunOptions,
    budget: &Budget,
) -> Result<RulesCase, String> {
    let puzzle =
        RulesPuzzle::new(CheckedRules::load("rules", rules.as_bytes()).map_err(message)?, run_options);
    let mut input = Reader::new("input", input.as_bytes()).map_err(message)?;
    let cases = puzzle.cases(&mut input, &Settings::default(), budget).map_err(message)?;
    cases.into_iter().next().ok_or_else(|| "there is no case".to_owned())
}

/// Reads rules that are valid and have no input.
fn case(rules: &str) -> RulesCase {
    read(rules, "", &budget(None)).unwrap_or_else(|error| panic!("{error}"))
}

fn verdict(case: &dyn Case, budget: &Budget) -> Verdict {
    let outcome = case.outcome(&Want::PLAY.and_count(Counting::Exact), budget).map_err(message)?;
    Ok(outcome.map(|it| {
        (it.best.first.try_into().unwrap(), it.count.unwrap(), it.play.labels().map(String::from).collect())
    }))
}
