//! Text one character at a time, for grids of characters and for rules files.

use std::io::Read;

use super::decode::to_utf8;
use super::diagnostic::Diagnostic;
use super::reader::{Reader, unreadable};
use super::separators::{character, line_break};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    Mark(char),
    Space,
    Tab,
    /// A byte-order mark or a DOS end mark.
    Nothing,
    LineBreak,
    End,
}

impl Reader<'_> {
    pub fn glyph(&mut self) -> Result<Glyph, Diagnostic> {
        if self.pass_line_break()? {
            return Ok(Glyph::LineBreak);
        }
        if self.peek(4)?.is_empty() || self.is_at_fence() {
            return Ok(Glyph::End);
        }
        let (found, width) = character(self.unread());
        self.pass_character(width);
        Ok(match found {
            '\t' => Glyph::Tab,
            '\u{feff}' | '\x1a' => Glyph::Nothing,
            _ if found.is_whitespace() => Glyph::Space,
            _ => Glyph::Mark(found),
        })
    }

    /// All that is left, as [`read_text`] gives it.
    pub fn whole_text(&mut self, most: usize) -> Result<String, Diagnostic> {
        let mut bytes = Vec::new();
        while bytes.len() <= most && !self.peek(1)?.is_empty() {
            bytes.extend_from_slice(self.unread());
            self.pass(self.unread().len(), 0, 0);
        }
        read_text(self.name(), &bytes[..], most)
    }

    pub fn is_at_line_end(&mut self) -> Result<bool, Diagnostic> {
        Ok(self.peek(3)?.is_empty() || line_break(self.unread()) > 0 || self.is_at_fence())
    }

    /// For a message: how many characters are left on this line, if they are few.
    pub fn rest_of_line(&mut self) -> Result<usize, Diagnostic> {
        const MOST: usize = 1 << 16;
        let mut count = 0;
        while count < MOST && !matches!(self.glyph()?, Glyph::LineBreak | Glyph::End) {
            count += 1;
        }
        Ok(count)
    }

    /// The fast path: up to `most` bytes that `table` has, which must all be printable ASCII.
    pub fn take_bytes(&mut self, table: &[bool; 256], most: usize) -> Result<&[u8], Diagnostic> {
        let bytes = self.bulk(1)?;
        let is_taken = |byte: &u8| table[usize::from(*byte)];
        let bytes = &bytes[..most.min(bytes.len())];
        let blocks = bytes.as_chunks::<16>().0.iter();
        let whole =
            16 * blocks.take_while(|block| block.iter().fold(true, |all, byte| all & is_taken(byte))).count();
        let count = whole + bytes[whole..].iter().take_while(|byte| is_taken(byte)).count();
        self.pass(count, 0, 0);
        Ok(self.behind(count))
    }
}

/// A whole file of at most `most` bytes, with `\n` for every line break.
pub fn read_text(name: &str, source: impl Read, most: usize) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    let read = to_utf8(source).and_then(|source| source.take(most as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| unreadable(name, &cause))? > most {
        return Err(Diagnostic::new(format!("{name} is too large: the limit is {most} bytes")));
    }
    let mut text = String::with_capacity(bytes.len());
    let mut rest = &bytes[..];
    while !rest.is_empty() {
        let (next, width) = match line_break(rest) {
            0 => character(rest),
            width => ('\n', width),
        };
        text.push(next);
        rest = &rest[width..];
    }
    Ok(text)
}

/// Ctrl-Z and a byte-order mark come from how a file was saved.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\x1a' | '\u{feff}')
}
