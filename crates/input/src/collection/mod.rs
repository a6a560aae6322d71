//! Takes the cases out of a file that holds other things too. The common reader then reads them.

mod paragraphs;
mod slc;
mod titles;
mod xsb;

use std::ops::Range;

use bestplay_text::{Diagnostic, is_space};

use super::schema::{Framing, Schema};

pub(super) const MOST_BYTES: usize = 256 << 20;

/// Text for the common reader.
pub(super) struct Piece {
    pub(super) text: String,
    /// The line of the file on which it begins.
    pub(super) line: usize,
    pub(super) title: Option<String>,
}

/// There is at least one, so that the reader says what is missing from a file with no case.
pub(super) fn pieces(
    schema: &Schema,
    framing: Framing,
    name: &str,
    text: &str,
) -> Result<Vec<Piece>, Diagnostic> {
    let whole = |text| Ok(vec![Piece { text, line: 1, title: None }]);
    let mut lines: Vec<&str> = text.split('\n').collect();
    let cases = match framing {
        Framing::Numbered => return whole(lines.into_iter().map(unnumbered).collect::<Vec<_>>().join("\n")),
        Framing::Paragraphs => paragraphs::cases(schema, &mut lines),
        Framing::Xsb if slc::is_slc(text) => return slc::levels(name, text),
        Framing::Xsb => xsb::levels(name, &lines)?,
    };
    if cases.is_empty() {
        return whole(text.to_owned());
    }
    let mut pieces = Vec::new();
    for (index, (own, text)) in cases.iter().enumerate() {
        let first_note = index.checked_sub(1).map_or(0, |before| cases[before].0.end);
        let last_note = cases.get(index + 1).map_or(lines.len(), |next| next.0.start);
        let title = titles::title(&lines[first_note..own.start], &lines[own.end..last_note], index == 0);
        pieces.push(Piece { text: text.clone(), line: own.start + 1, title });
    }
    Ok(pieces)
}

fn is_blank(line: &str) -> bool {
    line.chars().all(is_space)
}

/// The runs of lines for which `belongs` holds.
fn runs(lines: usize, belongs: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for line in (0..lines).filter(|&line| belongs(line)) {
        match runs.last_mut() {
            Some(run) if run.end == line => run.end += 1,
            _ => runs.push(line..line + 1),
        }
    }
    runs
}

/// The line with spaces in place of a first and a last word that are numbers, so that columns stay.
fn unnumbered(line: &str) -> String {
    let is_separator = |character: char| is_space(character) || ",;\"'".contains(character);
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut kept = line.to_owned();
    let from_first = line.trim_start_matches(is_separator);
    if let Some(number) = from_first.split(is_separator).next().filter(is_number) {
        let start = line.len() - from_first.len();
        kept.replace_range(start..start + number.len(), &" ".repeat(number.len()));
    }
    let to_last = line.trim_end_matches(is_separator);
    if let Some(number) = to_last.rsplit(is_separator).next().filter(is_number) {
        kept.replace_range(to_last.len() - number.len()..to_last.len(), &" ".repeat(number.len()));
    }
    kept
}
