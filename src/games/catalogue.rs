//! From a game's name, or the path of its rules, to its puzzle.

use std::fs::File;
use std::path::Path;

use bestplay_language::limits::FILE_BYTES;
use bestplay_puzzle::Puzzle;
use bestplay_rules as rules;
use bestplay_solve::compiled::RunOptions;
use bestplay_text::{Diagnostic, read_text, suggestion, unreadable};

use super::built_in::BuiltIn;
use super::{checker, hide_and_seek, raiden};

pub(crate) const BUILT_IN: [BuiltIn; 3] = [checker::ENTRY, hide_and_seek::ENTRY, raiden::ENTRY];

/// The name and the text of each file in `games/`.
const RULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

/// Each game's name and title.
pub(crate) fn list() -> Vec<(&'static str, String)> {
    let built_in = BUILT_IN.iter().map(|game| (game.name, game.title.to_owned()));
    let title = |name, text: &str| {
        rules::load(name, text.as_bytes(), RunOptions::default()).map(|puzzle| puzzle.title())
    };
    built_in.chain(RULES.iter().map(|&(name, text)| (name, title(name, text).unwrap_or_default()))).collect()
}

/// A name that is both in the list and that of a rules file here is refused.
pub(crate) fn puzzle(name: &str, run_options: RunOptions) -> Result<Box<dyn Puzzle>, Diagnostic> {
    let path = Path::new(name);
    if names().any(|known| known == name) {
        if holds_rules(path) {
            let message = format!("`{name}` is both a game that comes with bestplay and a rules file here");
            return Err(Diagnostic::new(message)
                .help(format!("`./{name}` is the file; rename it to get the game of the catalogue")));
        }
        return listed(name, run_options);
    }
    if !name.ends_with(".game") && !name.contains(std::path::is_separator) && !path.is_file() {
        return Err(unknown(name));
    }
    let file = File::open(path).map_err(|cause| {
        let error = unreadable(name, &cause);
        match name.strip_suffix(".game").filter(|stem| names().any(|known| known == *stem)) {
            Some(stem) => error.help(format!("the game that comes with bestplay is called `{stem}`")),
            None => error,
        }
    })?;
    rules::load(name, file, run_options).map_err(|error| match name.ends_with(".game") {
        true => error,
        false => error.note("this file was read as rules: the game comes first, and then its input"),
    })
}

/// Whether a file is rules, perhaps with a mistake. A contestant's program or an input is often named for its game too.
fn holds_rules(path: &Path) -> bool {
    // Opening a pipe could wait for ever.
    if !path.is_file() {
        return false;
    }
    let Some(text) = File::open(path).ok().and_then(|file| read_text("", file, FILE_BYTES).ok()) else {
        return false;
    };
    if rules::load("", text.as_bytes(), RunOptions::default()).is_ok() {
        return true;
    }
    // `state x: 0..9` declares, where a script's `state = 0` assigns.
    let declares = |word: &&str| {
        let mut rests =
            text.lines().filter_map(|line| line.trim_start().strip_prefix(*word)?.strip_prefix(' '));
        rests.any(|rest| rest.starts_with(char::is_alphabetic))
    };
    let words = ["input", "state", "move", "goal", "minimize", "maximize"];
    !text.starts_with("#!") && !text.contains('\0') && words.into_iter().filter(declares).count() >= 2
}

/// A game of the list, and never a file.
pub(crate) fn listed(name: &str, run_options: RunOptions) -> Result<Box<dyn Puzzle>, Diagnostic> {
    if let Some(game) = BUILT_IN.iter().find(|game| game.name == name) {
        return Ok((game.puzzle)(run_options.choice));
    }
    rules::load(&format!("{name}.game"), catalogued(name)?.as_bytes(), run_options)
}

/// A game's rules, ready to be saved and changed.
pub(crate) fn description(name: &str) -> Result<String, Diagnostic> {
    let Some(game) = BUILT_IN.iter().find(|game| game.name == name) else {
        return catalogued(name).map(String::from);
    };
    let comment: String =
        game.description.lines().map(|line| format!("{}\n", format!("# {line}").trim_end())).collect();
    Ok(format!(
        "{comment}#\n# The same game as a rules file, which has the smaller limits that it states:\n\n{}",
        game.rules
    ))
}

fn catalogued(name: &str) -> Result<&'static str, Diagnostic> {
    RULES.iter().find(|(known, _)| *known == name).map(|&(_, text)| text).ok_or_else(|| unknown(name))
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|game| game.name).chain(RULES.iter().map(|&(name, _)| name))
}

fn unknown(name: &str) -> Diagnostic {
    let error = Diagnostic::new(format!("there is no game called `{name}`"));
    let file = format!("{name}.game");
    match Path::new(&file).is_file().then_some(&*file).or_else(|| suggestion(name, names())) {
        Some(close) => error.help(format!("did you mean `{close}`?")),
        None => error.help("`bestplay games` lists the games"),
    }
}
