//! From a game's name, or the path of its rules, to its puzzle.

use std::fs::File;
use std::path::Path;

use super::built_in::BuiltIn;
use super::{checker, hide_and_seek, raiden, rules};
use crate::compile::RunOptions;
use crate::puzzle::Puzzle;
use crate::text::{Diagnostic, suggestion, unreadable};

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

/// A name from the list wins over a file of that name, which `./NAME` reaches.
pub(crate) fn puzzle(name: &str, run_options: RunOptions) -> Result<Box<dyn Puzzle>, Diagnostic> {
    if names().any(|known| known == name) {
        return listed(name, run_options);
    }
    let path = Path::new(name);
    if !name.ends_with(".game") && !name.contains(std::path::is_separator) && !path.is_file() {
        return Err(unknown(name));
    }
    let file = File::open(path).map_err(|cause| {
        let listed = name.strip_suffix(".game").filter(|stem| names().any(|known| known == *stem));
        listed
            .map(|stem| format!("the game that comes with bestplay is called `{stem}`"))
            .into_iter()
            .fold(unreadable(name, &cause), Diagnostic::help)
    })?;
    rules::load(name, file, run_options).map_err(|error| match name.ends_with(".game") {
        true => error,
        false => error.note("this file was read as rules: the game comes first, and then its input"),
    })
}

/// A game of the list, and never a file.
pub(crate) fn listed(name: &str, run_options: RunOptions) -> Result<Box<dyn Puzzle>, Diagnostic> {
    if let Some(game) = BUILT_IN.iter().find(|game| game.name == name) {
        return Ok((game.puzzle)(run_options.choice));
    }
    rules::load(
        &format!("{name}.game"),
        catalogued(name).ok_or_else(|| unknown(name))?.as_bytes(),
        run_options,
    )
}

/// A game's rules, ready to be saved and changed.
pub(crate) fn description(name: &str) -> Result<String, Diagnostic> {
    let Some(game) = BUILT_IN.iter().find(|game| game.name == name) else {
        return catalogued(name).map(String::from).ok_or_else(|| unknown(name));
    };
    let comment: String =
        game.description.lines().map(|line| format!("{}\n", format!("# {line}").trim_end())).collect();
    Ok(format!(
        "{comment}#\n# The same game as a rules file, which has the smaller limits that it states:\n\n{}",
        game.rules
    ))
}

fn catalogued(name: &str) -> Option<&'static str> {
    RULES.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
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
