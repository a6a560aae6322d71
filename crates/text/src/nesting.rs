//! The quotes and brackets that are open at some place in the text.

use super::place::Place;

const BRACKETS: &str = "[]{}()";
/// Keeps the memory constant, whatever the input.
pub(super) const DEEPEST: usize = 32;

#[derive(Default)]
pub(super) struct Nesting {
    /// Quotes and brackets that are values in this input.
    literal: Vec<u8>,
    /// What closes each one that is open, and where it opened. The innermost is last.
    open: Vec<(u8, Place)>,
    /// How many of those are brackets.
    pub(super) depth: usize,
    /// The lists that have ended so far, and the strings of several characters.
    pub(super) ended: usize,
    /// The line on which the outermost of the open inner lists began.
    pub(super) inner_line: usize,
    /// The level of the list whose end counts as the end of the input, if there is one.
    pub(super) fence: Option<usize>,
}

impl Nesting {
    pub(super) fn set_literal(&mut self, is_value: impl Fn(char) -> bool) {
        self.literal = b"\"'".iter().copied().filter(|&quote| is_value(quote.into())).collect();
        if BRACKETS.chars().any(is_value) {
            self.literal.extend(BRACKETS.bytes());
        }
    }

    /// What closes the innermost quote or list, and where that opened.
    pub(super) fn innermost(&self) -> Option<(u8, Place)> {
        self.open.last().copied()
    }

    pub(super) fn levels(&self) -> usize {
        self.open.len()
    }

    #[inline]
    pub(super) fn is_in_quotes(&self) -> bool {
        matches!(self.open.last(), Some((b'"' | b'\'', _)))
    }

    /// Whether `byte` ends the word before it. A quote within a word, as in `1'000`, is part of it.
    pub(super) fn ends_word(&self, byte: u8) -> bool {
        self.closes(byte) || b"[]{}".contains(&byte) && !self.literal.contains(&byte)
    }

    /// Whether `byte` can be a quote or a bracket around values.
    pub(super) fn includes(&self, byte: u8) -> bool {
        b"\"'[]{}()".contains(&byte) && !self.literal.contains(&byte)
    }

    pub(super) fn closes(&self, byte: u8) -> bool {
        self.open.last().is_some_and(|&(closer, _)| closer == byte)
    }

    /// Whether `byte` closes the list whose end counts as the end of the input.
    #[inline]
    pub(super) fn is_fence(&self, byte: u8) -> bool {
        self.fence == Some(self.open.len()) && self.closes(byte)
    }

    pub(super) fn open(&mut self, closer: u8, place: Place) {
        self.open.push((closer, place));
        if !self.is_in_quotes() {
            self.depth += 1;
            if self.depth == 2 {
                self.inner_line = place.line;
            }
        }
    }

    pub(super) fn close(&mut self) {
        if !self.is_in_quotes() {
            self.depth -= 1;
            self.ended += 1;
        }
        self.open.pop();
    }
}
