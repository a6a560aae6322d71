//! Words and graphs, as they are read, drawn and shrunk.

mod graphs;
mod words;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::tuning::Tuning;
use bestplay_input as input;
use bestplay_input::{Scale, Schema, Settings, Values, draw_case, read_plainly, shrink};
use bestplay_language::CheckedRules;
use bestplay_solve::compiled::RunOptions;
use bestplay_text::Reader;

use super::schema;

const ANY: Scale = Scale::ANY;
const LARGEST: Scale = Scale { size: None, is_max: true, ..Scale::ANY };

fn within(size: u64) -> Scale {
    Scale::within(size)
}

fn load(declarations: &str) -> Schema {
    let rules = format!("{declarations} goal true minimize moves");
    let rules = CheckedRules::load("rules", rules.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    schema(&rules, RunOptions::DEFAULT)
}

#[track_caller]
fn draw(schema: &Schema, scale: Scale, seed: u64) -> String {
    match draw_case(schema, &Settings::default(), scale, &mut Random::new(seed), &Budget::default()) {
        Ok(case) => input::write(schema, &[case]),
        Err(error) => panic!("seed {seed}, {scale:?}: {error:?}"),
    }
}

/// The cases, or the cause and the place of the refusal.
fn read_from(schema: &Schema, mut input: Reader) -> Result<Vec<Values>, String> {
    input::read(schema, &mut input, &Settings::default(), &Budget::default().tuned(&Tuning::TINY)).map_err(
        |error| match error {
            input::Error::Refused(why) => why.to_string().lines().take(2).map(str::trim).collect(),
            input::Error::Stopped(stopped) => panic!("{stopped:?}"),
        },
    )
}

/// The input written tidily, or its refusal. The reader must agree with itself byte by byte, and with its twin.
#[track_caller]
fn read(schema: &Schema, bytes: &[u8]) -> Result<String, String> {
    let shown = String::from_utf8_lossy(bytes);
    let tidy = |cases: Vec<Values>| input::write(schema, &cases);
    let fast = read_from(schema, Reader::new("in", bytes).unwrap()).map(tidy);
    assert_eq!(fast, read_from(schema, Reader::plain("in", bytes).unwrap()).map(tidy), "{shown:?}");
    assert_eq!(fast.clone().ok(), read_plainly(schema, bytes).map(tidy), "{shown:?}: {fast:?}");
    fast
}

/// What `text` shrinks to while `fails` is true of it, and in how many tests.
fn shrunk(schema: &Schema, text: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
    assert!(fails(text));
    let cases = read_from(schema, Reader::new("in", text.as_bytes()).unwrap()).unwrap();
    let mut tests = 0;
    let mut test = |text: &str| {
        tests += 1;
        read_from(schema, Reader::new("in", text.as_bytes()).unwrap()).unwrap();
        Some(fails(text))
    };
    let deadline = Instant::now() + Duration::from_secs(600);
    let (cases, is_done) =
        shrink(schema, &Settings::default(), cases, &Budget::default(), deadline, &mut test);
    assert!(is_done);
    (input::write(schema, &cases), tests)
}

/// The kinds of thing that a test has met.
#[derive(Default)]
struct Seen(BTreeSet<&'static str>);

impl Seen {
    fn note(&mut self, kind: &'static str, is_met: bool) {
        self.0.extend(is_met.then_some(kind));
    }

    #[track_caller]
    fn assert_all(&self, kinds: &[&'static str]) {
        assert_eq!(self.0, kinds.iter().copied().collect());
    }
}
