//! The rules compiler, and its native code against the interpreter.

use super::{budget, compared, settled};
use crate::base::random::Random;
use crate::base::tally::Counting;
use crate::compile::RunOptions;
use crate::engine::explore::Goals;
use crate::games::rules::load;
use crate::input::{self, Scale, Settings, Values, draw_case};
use crate::puzzle::{Failure, Puzzle, Want};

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
        let Some(expected) = settled(ask(&*interpreted, &values)) else { return };
        if let Some(found) = settled(ask(&*native, &values)) {
            assert_eq!(found, expected, "on {}", input::write(native.schema(), &[values]));
            compared();
        }
    }
}

fn answer(puzzle: &dyn Puzzle, values: &Values) -> Result<String, Failure> {
    let budget = budget();
    let mut text = Vec::new();
    let case = puzzle.case(values, &Settings::default(), &budget)?;
    let outcome = case.outcome(&Want::PLAY.and_count(Counting::Exact), &budget)?;
    case.format().write(&mut text, outcome.as_ref(), &budget)?;
    Ok(format!("{outcome:?} {}", String::from_utf8_lossy(&text)))
}

/// Exploring reaches the positions that lie beyond the best plays.
fn shape(puzzle: &dyn Puzzle, values: &Values) -> Result<String, Failure> {
    let budget = budget();
    Ok(format!("{:?}", puzzle.case(values, &Settings::default(), &budget)?.explore(Goals::Stop, &budget)?))
}
