//! A buffered stream of text, which knows its line and column.

use std::io::{self, Read};

use super::decode::to_utf8;
use super::diagnostic::{CONTEXT, Diagnostic, Excerpt};
use super::nesting::Nesting;
use super::place::Place;
use super::separators::line_break;

/// Small enough to stay in the cache, and large enough to make reads few.
const BUFFER: usize = 128 << 10;
/// Most inputs are tiny, and should not pay for the whole buffer.
const FIRST_BUFFER: usize = 4 << 10;
/// Bytes kept behind the cursor, for the excerpts in messages.
const HISTORY: usize = 8 * CONTEXT;
/// The most bytes that are looked at without being passed over.
pub(super) const LOOK_AHEAD: usize = 16 << 10;

/// Reads any amount of text in constant memory, even if it is all one line.
pub struct Reader<'a> {
    name: String,
    source: Option<Box<dyn Read + 'a>>,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[at..end]`.
    at: usize,
    end: usize,
    /// The offset in the input of `buffer[0]`.
    dropped: usize,
    line: usize,
    /// The offset of column 1, moved right as if every character since had been one byte.
    line_start: usize,
    /// The offset at which a look ahead last stopped with only blanks before it on its line.
    pub(super) margin: usize,
    /// The word that [`Reader::word`] read last.
    pub(super) word: Vec<u8>,
    /// The first place where a separator may have been meant to group thousands, and the separator's name.
    pub(super) grouped: Option<(Place, &'static str)>,
    /// What would explain it if something were left over.
    pub(super) surplus_help: Option<String>,
    pub(super) nesting: Nesting,
    /// The comma and the semicolon, if they can be characters of a word.
    pub(super) letter_separators: Vec<u8>,
    /// The whole input has been passed over, and it held no word.
    pub(super) is_blank: bool,
    /// Only tests turn the fast paths off.
    pub(super) has_fast_paths: bool,
}

impl<'a> Reader<'a> {
    /// `name` stands for the source in messages.
    pub fn new(name: &str, source: impl Read + 'a) -> Result<Self, Diagnostic> {
        Ok(Reader {
            name: name.to_owned(),
            source: Some(to_utf8(source).map_err(|cause| unreadable(name, &cause))?),
            buffer: vec![0; FIRST_BUFFER],
            at: 0,
            end: 0,
            dropped: 0,
            line: 1,
            line_start: 0,
            margin: 0,
            word: Vec::new(),
            grouped: None,
            surplus_help: None,
            nesting: Nesting::default(),
            letter_separators: Vec::new(),
            is_blank: false,
            has_fast_paths: true,
        })
    }

    /// For a part of a file, which begins on this line of it.
    pub fn starting_at(self, line: usize) -> Self {
        Reader { line, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn place(&self) -> Place {
        let offset = self.dropped + self.at;
        Place { line: self.line, column: offset - self.line_start + 1, offset }
    }

    /// A message about the text from `place` up to the cursor.
    pub fn error(&self, place: Place, message: impl AsRef<str>, label: impl AsRef<str>) -> Diagnostic {
        let (bytes, marked) = match place.offset.checked_sub(self.dropped) {
            Some(start) if place.line == self.line => (&self.buffer[..self.end], start..self.at),
            Some(start) => (&self.buffer[..self.end], start..start),
            None => (&[][..], 0..0),
        };
        Diagnostic::new(message).at(Excerpt::new(&self.name, place.line, place.column, bytes, marked), label)
    }

    pub fn error_here(&self, message: impl AsRef<str>, label: impl AsRef<str>) -> Diagnostic {
        self.error(self.place(), message, label)
    }

    /// `error`, at the cursor unless it has a place of its own.
    pub fn placed(&self, error: Diagnostic) -> Diagnostic {
        if error.place().is_some() {
            return error;
        }
        let Place { line, column, .. } = self.place();
        let excerpt = Excerpt::new(&self.name, line, column, &self.buffer[..self.end], self.at..self.at);
        error.at(excerpt, "the input was read up to here")
    }

    /// The unread bytes at hand: at least `wanted` (a small number), unless the input ends sooner.
    #[inline]
    pub(super) fn peek(&mut self, wanted: usize) -> Result<&[u8], Diagnostic> {
        if self.end - self.at < wanted {
            self.refill(wanted)?;
        }
        Ok(self.unread())
    }

    #[inline]
    pub(super) fn unread(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    /// [`Reader::peek`], for a fast path. It must do no harm that this gives nothing.
    #[inline]
    pub(super) fn bulk(&mut self, wanted: usize) -> Result<&[u8], Diagnostic> {
        if self.has_fast_paths && !self.nesting.is_in_quotes() { self.peek(wanted) } else { Ok(&[]) }
    }

    /// Up to `count` of the bytes before the cursor.
    pub(super) fn behind(&self, count: usize) -> &[u8] {
        &self.buffer[self.at.saturating_sub(count)..self.at]
    }

    /// Passes over `bytes` bytes of ASCII with `breaks` line breaks, the last ending at `line_start`.
    #[inline]
    pub(super) fn pass(&mut self, bytes: usize, breaks: usize, line_start: usize) {
        if breaks > 0 {
            self.line += breaks;
            self.line_start = self.dropped + self.at + line_start;
        }
        self.at += bytes;
    }

    /// Passes over one character of `bytes` bytes.
    pub(super) fn pass_character(&mut self, bytes: usize) {
        self.at += bytes;
        self.line_start += bytes - 1;
    }

    /// Passes over a line break, if one comes next.
    pub(super) fn pass_line_break(&mut self) -> Result<bool, Diagnostic> {
        let bytes = line_break(self.peek(3)?);
        self.pass(bytes, usize::from(bytes > 0), bytes);
        Ok(bytes > 0)
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<(), Diagnostic> {
        let Some(source) = &mut self.source else { return Ok(()) };
        let spent = self.at.saturating_sub(HISTORY);
        self.buffer.copy_within(spent..self.end, 0);
        self.at -= spent;
        self.end -= spent;
        self.dropped += spent;
        if spent > 0 || self.at + wanted > self.buffer.len() {
            self.buffer.resize(BUFFER, 0);
        }
        while self.end - self.at < wanted {
            match source.read(&mut self.buffer[self.end..]) {
                Ok(0) => {
                    self.source = None;
                    break;
                }
                Ok(bytes) => self.end += bytes,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(unreadable(&self.name, &cause)),
            }
        }
        Ok(())
    }
}

pub fn unreadable(name: &str, cause: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot read {name}: {cause}"))
}
