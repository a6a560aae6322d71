//! Cuts the text into words, and passes over what lies between them.

use super::diagnostic::Diagnostic;
use super::place::Place;
use super::reader::{LOOK_AHEAD, Reader};
use super::separators::{blank, character, line_break};

impl Reader<'_> {
    /// Passes over all that separates numbers, and says whether anything follows.
    pub fn skip_blanks(&mut self) -> Result<bool, Diagnostic> {
        self.skip(false)
    }

    /// Says which characters can be in a word. Such a comma or semicolon still parts numbers, but no words.
    pub fn set_letters(&mut self, is_letter: impl Fn(char) -> bool) {
        self.letter_separators = b",;".iter().copied().filter(|&byte| is_letter(byte.into())).collect();
    }

    #[inline]
    fn skip(&mut self, may_meet_word: bool) -> Result<bool, Diagnostic> {
        let from_start = self.place().offset == 0;
        loop {
            match blank(self.peek(3)?) {
                0 if self.pass_line_break()? || self.pass_wrapper()? => {}
                0 if !self.unread().is_empty() => return Ok(!self.is_at_fence()),
                0 => {
                    self.is_blank |= from_start;
                    return self.must_be_closed().map(|()| false);
                }
                1 if may_meet_word && self.letter_separators.contains(&self.unread()[0]) => return Ok(true),
                1 if self.nesting.is_in_quotes() && self.unread()[0] == b',' => {
                    return Err(self.comma_in_quotes());
                }
                bytes => self.pass_character(bytes),
            }
        }
    }

    /// Passes over blanks, and says whether that was all.
    pub fn is_at_end(&mut self) -> Result<bool, Diagnostic> {
        let before = self.place();
        let more = self.skip(true)?;
        self.note_margin(before);
        Ok(!more)
    }

    /// Follows a look ahead that has passed over the blanks since `before`.
    pub(super) fn note_margin(&mut self, before: Place) {
        if before.is_line_start() || before.line != self.place().line {
            self.margin = self.place().offset;
        }
    }

    /// If nothing on this line has been read, the blanks of it that a look ahead has passed over.
    pub fn indent(&self) -> Option<usize> {
        let place = self.place();
        (place.is_line_start() || place.offset == self.margin).then_some(place.column - 1)
    }

    /// Passes over `words`, which are short, if they come next.
    pub fn eat_words(&mut self, words: &[String]) -> Result<bool, Diagnostic> {
        self.is_at_end()?;
        self.peek(LOOK_AHEAD)?;
        if !self.seems_to_start_with(words) {
            return Ok(false);
        }
        for word in words {
            self.skip_blanks()?;
            let place = self.place();
            self.word(word.len())?;
            // The look ahead takes any quote or bracket for a gap, but the one in `0'` closes nothing.
            if self.word != word.as_bytes() {
                let message = format!("a stray quote or bracket stands in `{}`", words.join(" "));
                return Err(self.error(place, message, format!("`{word}` was expected")));
            }
        }
        Ok(true)
    }

    fn seems_to_start_with(&self, words: &[String]) -> bool {
        let gap = |bytes: &[u8]| match bytes.first() {
            Some(&byte) if self.nesting.includes(byte) => 1,
            _ => blank(bytes).max(line_break(bytes)),
        };
        let mut rest = self.unread();
        for word in words {
            match rest.strip_prefix(word.as_bytes()) {
                Some(after) if after.is_empty() || gap(after) > 0 => rest = after,
                _ => return false,
            }
            while gap(rest) > 0 {
                rest = &rest[gap(rest)..];
            }
        }
        true
    }

    /// The next character of the word at the cursor, or `None` where that ends.
    pub fn letter(&mut self) -> Result<Option<char>, Diagnostic> {
        self.peek(4)?;
        let bytes = self.unread();
        let Some(&first) = bytes.first() else { return Ok(None) };
        let is_kept = self.letter_separators.contains(&first) || first == b',' && self.nesting.is_in_quotes();
        if blank(bytes) > 0 && !is_kept || line_break(bytes) > 0 {
            return Ok(None);
        }
        if self.nesting.ends_word(first) {
            if self.nesting.is_in_quotes() {
                self.pass_closer()?;
            }
            return Ok(None);
        }
        let (letter, width) = character(bytes);
        self.pass_character(width);
        Ok(Some(letter))
    }

    /// Reads up to the next blank into `self.word`, stopping once it is longer than `longest`.
    pub(super) fn word(&mut self, longest: usize) -> Result<(), Diagnostic> {
        let mut word = std::mem::take(&mut self.word);
        word.clear();
        while word.len() <= longest {
            self.peek(4)?;
            let bytes = self.unread();
            let digits =
                bytes.iter().take(longest + 1 - word.len()).take_while(|byte| byte.is_ascii_digit()).count();
            if digits > 0 {
                word.extend_from_slice(&bytes[..digits]);
                self.pass(digits, 0, 0);
            } else if bytes.is_empty() || blank(bytes) > 0 || line_break(bytes) > 0 {
                break;
            } else if !word.is_empty() && self.nesting.ends_word(bytes[0]) {
                // A field's own quote goes with it, whereas the end of a list is like a line break.
                if self.nesting.is_in_quotes() {
                    self.pass_closer()?;
                }
                break;
            } else {
                let (_, width) = character(bytes);
                word.extend_from_slice(&bytes[..width]);
                self.pass_character(width);
            }
        }
        self.word = word;
        Ok(())
    }
}
