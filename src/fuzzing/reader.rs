//! The fast paths of reading against the general ones.

use super::{budget, game, settled};
use crate::input::{self, Settings};
use crate::puzzle::{Failure, Puzzle, Want};
use crate::text::Reader;

/// The first line names a game, and the rest is its input.
pub fn reader(bytes: &[u8]) {
    let Some((_, puzzle, text)) = game(bytes) else { return };
    for read in [by_schema, by_tuned_reader, streaming] {
        let readers = [Reader::new("in", text), Reader::plain("in", text)];
        // The excerpt under a message shows what was at hand, so only the cause and the place count.
        let headline = |message: String| message.lines().take(2).map(str::trim).collect::<String>();
        let outcomes = readers.map(|reader| {
            let outcome = reader.map_err(Failure::from).and_then(|it| read(puzzle, it));
            settled(outcome).map(|outcome| outcome.map_err(headline))
        });
        if let [Some(fast), Some(plain)] = outcomes {
            assert_eq!(fast, plain);
        }
    }
}

fn by_schema(puzzle: &dyn Puzzle, mut input: Reader) -> Result<String, Failure> {
    let cases = input::read(puzzle.schema(), &mut input, &Settings::default(), &budget())?;
    Ok(input::write(puzzle.schema(), &cases))
}

fn by_tuned_reader(puzzle: &dyn Puzzle, mut input: Reader) -> Result<String, Failure> {
    let cases = puzzle.read(&mut input, &Settings::default(), &budget())?;
    let best = cases.iter().filter(|case| case.has_tuned_solver()).map(|case| {
        Ok(format!("{:?}", case.outcome(&Want::default(), &budget())?.map(|outcome| outcome.best)))
    });
    best.collect()
}

fn streaming(puzzle: &dyn Puzzle, mut input: Reader) -> Result<String, Failure> {
    Ok(format!("{:?}", puzzle.stream_best(&mut input, &Settings::default(), &budget())?))
}
