//! Cases with blank lines or notes between them, as in the `LEVELS` section of a PuzzleScript file.

use std::ops::Range;

use super::{is_blank, runs};
use crate::schema::Schema;

/// The lines of each case, and its text. Of each of PuzzleScript's notes, `lines` keeps what could be a title.
pub(super) fn cases(schema: &Schema, lines: &mut [&str]) -> Vec<(Range<usize>, String)> {
    let mut is_in_case: Vec<bool> = Vec::new();
    for line in lines.iter_mut() {
        let note = puzzlescript_note(schema, line.trim(), is_in_case.last() == Some(&true));
        is_in_case.push(note.is_none() && !is_blank(line) && !line.trim_start().starts_with(';'));
        *line = note.unwrap_or(line);
    }
    runs(lines.len(), |line| is_in_case[line])
        .into_iter()
        .map(|run| (run.clone(), lines[run].join("\n")))
        .collect()
}

/// The text of a `message`, or nothing for the section's heading and for a comment between levels. A line that the
/// game could read as its input is no note.
fn puzzlescript_note<'a>(schema: &Schema, line: &'a str, follows_row: bool) -> Option<&'a str> {
    let is_foreign = |word: &str| !word.chars().all(|mark| schema.may_hold(mark));
    if let Some((word, text)) = line.split_at_checked("message".len())
        && word.eq_ignore_ascii_case("message")
        && is_foreign(word)
    {
        return Some(text);
    }
    let is_heading = line.eq_ignore_ascii_case("levels") || line.chars().all(|mark| mark == '=');
    // Among numbers, parentheses are a list.
    let is_comment = line.starts_with('(')
        && line.ends_with(')')
        && !schema.fields().any(|field| field.domain.is_numbers());
    let is_note = is_heading && is_foreign(line) || is_comment && is_foreign("(");
    (is_note && !follows_row).then_some("")
}
