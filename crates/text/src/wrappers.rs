//! The quotes of a spreadsheet's fields, and the brackets of a program's lists.
//!
//! They part values as blanks do, but must pair up. Lists also give the layout, as lines do.

use super::diagnostic::Diagnostic;
use super::nesting::DEEPEST;
use super::place::Place;
use super::reader::{LOOK_AHEAD, Reader};
use super::separators::{blank, line_break};

impl Reader<'_> {
    /// Says which characters can be values. Such a quote is no quote, and with such a bracket there are no lists.
    pub fn set_literal(&mut self, is_value: impl Fn(char) -> bool) {
        self.nesting.set_literal(is_value);
    }

    /// A number that goes up at the end of each line or list. Line breaks within an inner list do not count.
    #[inline]
    pub fn logical_line(&self) -> usize {
        let line = if self.is_in_inner_list() { self.nesting.inner_line } else { self.place().line };
        line + self.nesting.ended
    }

    pub fn lists_ended(&self) -> usize {
        self.nesting.ended
    }

    pub fn is_in_list(&self) -> bool {
        self.nesting.depth > 0
    }

    #[inline]
    pub fn is_in_inner_list(&self) -> bool {
        self.nesting.depth > 1
    }

    /// Passes over blanks and the ends of quotes and lists, and says whether a list begins next.
    pub fn is_at_list(&mut self) -> Result<bool, Diagnostic> {
        let before = self.place();
        loop {
            match blank(self.peek(3)?) {
                0 if self.pass_line_break()? || self.pass_closer()? => {}
                0 => break,
                1 if self.letter_separators.contains(&self.unread()[0]) => break,
                bytes => self.pass_character(bytes),
            }
        }
        self.note_margin(before);
        Ok(matches!(self.unread().first(), Some(b'[' | b'{')) && !self.nesting.is_in_quotes())
    }

    /// Enters the list of the array `name`, which must come next. Until [`Reader::leave_list`], the input seems to end
    /// where that list does.
    pub fn enter_list(&mut self, name: &str) -> Result<(), Diagnostic> {
        if !self.is_at_list()? || !self.pass_wrapper()? {
            let message = format!("`{name}` must stand in brackets, since more input follows it");
            return Err(self.error_here(message, "a list such as `[1,2,3]` was expected"));
        }
        self.nesting.fence = Some(self.nesting.levels());
        Ok(())
    }

    pub fn has_entered_list(&self) -> bool {
        self.nesting.fence.is_some()
    }

    pub fn leave_list(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.finish(format_args!("`{name}`"))?;
        self.nesting.fence = None;
        self.pass_closer().map(drop)
    }

    /// Whether the list that was entered ends at the cursor. The next byte must have been peeked at.
    #[inline]
    pub(super) fn is_at_fence(&self) -> bool {
        self.unread().first().is_some_and(|&byte| self.nesting.is_fence(byte))
    }

    /// Passes over a quote or a bracket, if one comes next.
    #[inline]
    pub(super) fn pass_wrapper(&mut self) -> Result<bool, Diagnostic> {
        match self.peek(1)?.first() {
            Some(&byte @ (b'"' | b'\'' | b'[' | b']' | b'{' | b'}' | b'(' | b')')) => {
                self.open_or_close(byte)
            }
            _ => Ok(false),
        }
    }

    /// [`Reader::pass_wrapper`] among characters, where a string of several ends as a list does.
    pub fn pass_wrapper_of_characters(&mut self) -> Result<bool, Diagnostic> {
        let place = self.place();
        let quote = self.nesting.innermost().filter(|_| self.nesting.is_in_quotes());
        let depth = self.nesting.levels();
        if !self.pass_wrapper()? {
            return Ok(false);
        }
        if let Some((_, start)) = quote
            && self.nesting.levels() < depth
            && (place.line != start.line || place.column > start.column + 2)
        {
            self.nesting.ended += 1;
        }
        Ok(true)
    }

    /// Passes over the end of the innermost quote or list, if that comes next.
    pub fn pass_closer(&mut self) -> Result<bool, Diagnostic> {
        match self.peek(1)?.first().copied() {
            Some(byte) if self.nesting.closes(byte) => self.open_or_close(byte),
            _ => Ok(false),
        }
    }

    fn open_or_close(&mut self, byte: u8) -> Result<bool, Diagnostic> {
        // Outside a list, `(5)` is how accounts write -5.
        if !self.nesting.includes(byte)
            || matches!(byte, b'(' | b')') && !self.is_in_list()
            || self.is_at_fence()
        {
            return Ok(false);
        }
        let place = self.place();
        self.pass(1, 0, 0);
        if self.nesting.closes(byte) {
            return self.close().map(|()| true);
        }
        let closer = match byte {
            b'[' => b']',
            b'{' => b'}',
            b'(' => b')',
            b'"' | b'\'' => byte,
            _ => return Err(self.unpaired(place, byte)),
        };
        if self.nesting.levels() == DEEPEST {
            let limit = format!("the limit is {DEEPEST} levels");
            return Err(self.error(place, "the lists are nested too deeply", limit));
        }
        self.nesting.open(closer, place);
        Ok(true)
    }

    fn close(&mut self) -> Result<(), Diagnostic> {
        let was_quote = self.nesting.is_in_quotes();
        self.nesting.close();
        if !was_quote {
            return Ok(());
        }
        let rest = self.peek(3)?;
        let Some(&next) = rest.first() else { return Ok(()) };
        if blank(rest) > 0 || line_break(rest) > 0 || self.nesting.closes(next) {
            return Ok(());
        }
        Err(self.error_here("a field goes on after its closing quote", "a separator was expected"))
    }

    fn unpaired(&self, place: Place, byte: u8) -> Diagnostic {
        let found = char::from(byte);
        match self.nesting.innermost() {
            None => self.error(place, format!("this `{found}` closes no list"), "brackets come in pairs"),
            Some((closer, Place { line, column, .. })) => self.error(
                place,
                format!("`{found}` does not close what opens at line {line}, column {column}"),
                format!("`{}` was expected", char::from(closer)),
            ),
        }
    }

    /// At the end of the input, fails if a quote or a list is open, as in a file that was cut short.
    pub(super) fn must_be_closed(&self) -> Result<(), Diagnostic> {
        let Some((closer, start)) = self.nesting.innermost() else { return Ok(()) };
        let what = if self.nesting.is_in_quotes() { "quote" } else { "list" };
        let label = format!("the input ends before its `{}`", char::from(closer));
        Err(self.error(start, format!("this {what} is not closed"), label))
    }

    /// The message for a comma at the cursor, between quotes. That is how spreadsheets save 12,500 and 1,5.
    pub(super) fn comma_in_quotes(&self) -> Diagnostic {
        self.error_here("a quoted number has a comma", "a whole number without commas was expected")
            .help("remove a thousands separator; if these are two numbers, quote each by itself")
    }

    /// Whether this line or list ends before any other value. Nothing is passed over.
    pub fn is_line_used_up(&mut self) -> Result<bool, Diagnostic> {
        if self.is_in_list() {
            return Ok(true);
        }
        self.peek(LOOK_AHEAD + 4)?;
        let ahead = self.unread();
        let mut depth = 0;
        let mut at = 0;
        while at < ahead.len().min(LOOK_AHEAD) {
            let rest = &ahead[at..];
            let is_wrapper = self.nesting.includes(rest[0]);
            at += match rest[0] {
                b']' | b'}' | b')' if is_wrapper => return Ok(depth > 0),
                b'[' | b'{' | b'(' if is_wrapper => {
                    depth += 1;
                    1
                }
                _ if is_wrapper => 1,
                _ if line_break(rest) > 0 && depth < 2 => return Ok(true),
                _ if line_break(rest) > 0 => line_break(rest),
                _ if blank(rest) > 0 => blank(rest),
                _ => return Ok(false),
            };
        }
        Ok(at == ahead.len())
    }
}
