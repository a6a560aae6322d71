//! The reader against its plain twin, and its fast paths against its general ones.

use bestplay_input as input;
use bestplay_input::Settings;
use bestplay_puzzle::{Failure, Puzzle, Want};
use bestplay_text::{Diagnostic, Reader};

use super::{budget, compared, game, settled, uncapped_budget};

type Way = fn(&dyn Puzzle, Reader) -> Result<String, Failure>;

/// The first line names a game, and the rest is its input.
pub fn reader(bytes: &[u8]) {
    let Some((name, puzzle, text)) = game(bytes) else { return };
    // A game that declares no input does not look at any.
    if puzzle.schema().fields().next().is_none() {
        return;
    }
    let shown = format!("{name} on {:?}", String::from_utf8_lossy(text));
    for read in [by_schema, by_tuned_reader, streaming] {
        let fast = outcome(read, puzzle, Reader::new("in", text));
        let general = outcome(read, puzzle, Reader::plain("in", text));
        if let (Some(fast), Some(general)) = (fast, general) {
            assert_eq!(fast, general, "{shown}");
        }
    }

    let Some(found) = outcome(by_schema, puzzle, Reader::new("in", text)) else { return };
    let expected =
        input::read_plainly(puzzle.schema(), text).map(|cases| input::write(puzzle.schema(), &cases));
    assert_eq!(found.as_ref().ok(), expected.as_ref(), "{shown}: {found:?}");
    compared();

    // A tuned reader takes more than the schema does, so it is held only to what the twin accepts.
    let Some(tidy) = expected else { return };
    for read in [by_tuned_reader, streaming] {
        let found = outcome(read, puzzle, Reader::new("in", text));
        let expected = outcome(read, puzzle, Reader::new("in", tidy.as_bytes()));
        if let (Some(found), Some(expected)) = (found, expected) {
            assert_eq!(found.ok(), expected.ok(), "{shown}");
        }
    }
}

fn outcome(
    read: Way,
    puzzle: &dyn Puzzle,
    input: Result<Reader, Diagnostic>,
) -> Option<Result<String, String>> {
    let outcome = settled(input.map_err(Failure::from).and_then(|input| read(puzzle, input)))?;
    // The excerpt under a message shows what was at hand, so only the cause and the place count.
    Some(outcome.map_err(|message| message.lines().take(2).map(str::trim).collect()))
}

fn by_schema(puzzle: &dyn Puzzle, mut input: Reader) -> Result<String, Failure> {
    let cases = input::read(puzzle.schema(), &mut input, &Settings::default(), &uncapped_budget())?;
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
