//! The rules compiler, and its native code against the interpreter.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bestplay_base::budget::Budget;
use bestplay_base::exploration::Goals;
use bestplay_base::listener::Listener;
use bestplay_base::random::Random;
use bestplay_base::tally::Counting;
use bestplay_input as input;
use bestplay_input::{Scale, Settings, Values, draw_case};
use bestplay_puzzle::{Failure, Puzzle, Want};
use bestplay_rules::load;
use bestplay_solve::compiled::RunOptions;

use super::{budget, compared, settled};

/// Hears whether native code has run. If none has, the interpreter was only compared with itself.
#[derive(Default)]
struct RanNative(AtomicBool);

impl Listener for RanNative {
    fn took(&self, path: &'static str) {
        self.0.fetch_or(path == "native code", Relaxed);
    }
}

/// The bytes are a rules file. If it is accepted, it is played on a small input that is made for it.
pub fn rules(text: &[u8]) {
    let loaded = |native| {
        settled(
            load(
                "rules",
                text,
                RunOptions { native, warms_up: false, checks_memory: true, ..RunOptions::DEFAULT },
            )
            .map_err(Failure::from),
        )
    };
    let Some(Ok(native)) = loaded(true) else { return };
    let Some(Ok(interpreted)) = loaded(false) else { panic!("the file is accepted only once") };
    let scale = Scale::within(5);
    let mut random = Random::new(text.len() as u64);
    let drawn = draw_case(native.schema(), &Settings::default(), scale, &mut random, &budget());
    let Some(Ok(values)) = settled(drawn.map_err(Failure::from)) else { return };
    for ask in [answer, shape] {
        let Some(expected) = settled(ask(&*interpreted, &values, &budget())) else { return };
        let ran_native = RanNative::default();
        if let Some(found) = settled(ask(&*native, &values, &budget().with_listener(&ran_native))) {
            assert_eq!(found, expected, "on {}", input::write(native.schema(), &[values]));
            if ran_native.0.load(Relaxed) {
                compared();
            }
        }
    }
}

fn answer(puzzle: &dyn Puzzle, values: &Values, budget: &Budget) -> Result<String, Failure> {
    let mut text = Vec::new();
    let case = puzzle.case(values, &Settings::default(), budget)?;
    let outcome = case.outcome(&Want::PLAY.and_count(Counting::Exact), budget)?;
    case.format().write(&mut text, outcome.as_ref(), budget)?;
    Ok(format!("{outcome:?} {}", String::from_utf8_lossy(&text)))
}

/// Exploring reaches the positions that lie beyond the best plays.
fn shape(puzzle: &dyn Puzzle, values: &Values, budget: &Budget) -> Result<String, Failure> {
    Ok(format!("{:?}", puzzle.case(values, &Settings::default(), budget)?.explore(Goals::Stop, budget)?))
}
