//! The options of a game, and the values that are given for them.

use bestplay_language::program::Type;
use bestplay_text::{Diagnostic, suggestion};

use super::{Puzzle, Settings};

/// What an option holds.
#[derive(Clone, Copy, Debug)]
pub enum Holds {
    Number,
    Bool,
    Character,
}

impl From<Type> for Holds {
    fn from(of: Type) -> Holds {
        match of {
            Type::Integer => Holds::Number,
            Type::Bool => Holds::Bool,
            Type::Character => Holds::Character,
        }
    }
}

/// Reads each value by the type of the option that it is for. `game` stands for the puzzle in messages.
pub fn settings(puzzle: &dyn Puzzle, given: &[(String, String)], game: &str) -> Result<Settings, Diagnostic> {
    let options = puzzle.options();
    let read = |(name, text): &(String, String)| {
        let Some((_, holds)) = options.iter().find(|(known, _)| known == name) else {
            return Err(unknown(name, &options.iter().map(|option| option.0).collect::<Vec<_>>(), game));
        };
        let refusal =
            |expected| Diagnostic::new(format!("the option `{name}` is `{text}`, which is not {expected}"));
        Ok((name.clone(), holds.read(text).map_err(refusal)?))
    };
    given.iter().map(read).collect::<Result<_, _>>().map(Settings)
}

/// Among the settings, this stands for the only value of `for each` that is asked about. No option can have this name.
pub const EACH: &str = "for each";

/// The setting that picks one value of the puzzle's `for each`.
pub fn each_setting(puzzle: &dyn Puzzle, text: &str, game: &str) -> Result<(String, i64), Diagnostic> {
    let holds = puzzle.each().ok_or_else(|| Diagnostic::new(format!("{game} has no `for each`")))?;
    let refusal =
        |expected| Diagnostic::new(format!("the value for `for each` is `{text}`, which is not {expected}"));
    Ok((EACH.to_owned(), holds.read(text).map_err(refusal)?))
}

impl Holds {
    /// The value as the rules hold it, or what was expected.
    fn read(self, text: &str) -> Result<i64, &'static str> {
        match (self, &text.chars().collect::<Vec<_>>()[..]) {
            (Holds::Number, _) => text.trim().parse().map_err(|_| "a whole number of 64 bits"),
            (Holds::Bool, _) => match text.trim() {
                "true" | "1" => Ok(1),
                "false" | "0" => Ok(0),
                _ => Err("`true` or `false`"),
            },
            (Holds::Character, &[only] | &['\'', only, '\'']) => Ok(u32::from(only).into()),
            (Holds::Character, _) => Err("one character"),
        }
    }
}

fn unknown(name: &str, known: &[&str], game: &str) -> Diagnostic {
    let error = Diagnostic::new(format!("{game} has no option `{name}`"));
    match suggestion(name, known.iter().copied()) {
        Some(close) => error.help(format!("did you mean `{close}`?")),
        None if known.is_empty() => error.note("it has no options"),
        None => error.note(format!("its options are: {}", known.join(", "))),
    }
}
