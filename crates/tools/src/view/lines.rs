//! Lines of text that fit a width.

use bestplay_text::printable;
use unicode_width::UnicodeWidthStr;

/// `text` in lines of at most `width`, the later ones indented.
pub fn wrapped(text: &str, width: usize, indent: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => line.extend([" ", word]),
            Some(_) => lines.push(" ".repeat(indent) + word),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// Cells with a space between them, and brackets in place of the spaces around those that are marked.
pub(super) fn bracketed<'a>(cells: impl Iterator<Item = (&'a str, bool)>) -> String {
    let mut line = String::new();
    let mut is_open = false;
    for (text, is_marked) in cells.chain([("", false)]) {
        line.push(match (is_open, is_marked) {
            (false, true) => '[',
            (true, false) => ']',
            _ => ' ',
        });
        line += text;
        is_open = is_marked;
    }
    line
}

pub(super) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// `text` on one line and in at most `most` columns.
pub fn shortened(text: &str, most: usize) -> String {
    let mut text = printable(&text.chars().take(4 * most).collect::<String>().replace(['\n', '\t'], " "));
    if text.width() > most {
        while text.width() >= most && text.pop().is_some() {}
        text.push('\u{2026}');
    }
    text
}
