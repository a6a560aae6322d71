//! Whole numbers, one after another.

use std::fmt::Display;
use std::ops::RangeInclusive;

use dashu_int::UBig;

use super::diagnostic::Diagnostic;
use super::digits::leading_digits;
use super::place::Place;
use super::reader::Reader;
use super::separators::{character, ends_word, group_separator};

/// No number of 64 bits needs more bytes, even with some leading zeros.
pub(super) const LONGEST_WORD: usize = 100;
/// The bytes that the fast paths need at hand for each number.
const SPAN: usize = 24;

impl Reader<'_> {
    /// Reads one number. `what` names it in messages: "the number of squares".
    pub fn number(&mut self, range: RangeInclusive<i64>, what: impl Display) -> Result<i64, Diagnostic> {
        let mut found = 0;
        if self.clean_numbers(1, &range, |number| found = number)? == 1 {
            return Ok(found);
        }
        let place = self.expect_word(LONGEST_WORD, &what, &expected(&range))?;
        self.word_as_number(place, &range, &what)
    }

    /// Reads `count` numbers. `what(i)` names the one that has `i` before it.
    pub fn numbers(
        &mut self,
        count: usize,
        range: RangeInclusive<i64>,
        what: impl Fn(usize) -> String,
        mut keep: impl FnMut(i64),
    ) -> Result<(), Diagnostic> {
        let mut read = 0;
        while read < count {
            read += self.clean_numbers(count - read, &range, &mut keep)?;
            if read < count {
                keep(self.number(range.clone(), std::fmt::from_fn(|f| f.write_str(&what(read))))?);
                read += 1;
            }
        }
        Ok(())
    }

    /// Reads a number that is not negative and has at most `most_digits` digits.
    pub fn big_number(&mut self, most_digits: usize, what: &str) -> Result<UBig, Diagnostic> {
        let expected = "a whole number, 0 or more, was expected";
        let place = self.expect_word(most_digits + 4, &what, &expected)?;
        let (negative, digits) = self.signed_digits(place, &what, &expected)?;
        if digits.len() > most_digits {
            let limit = format!("the limit is {most_digits} digits");
            return Err(self.error(place, format!("{what} is too long"), limit));
        }
        match digits.parse::<UBig>() {
            Ok(number) if !negative || number.is_zero() => Ok(number),
            _ => {
                Err(self.error(place, format!("{what} is {}, which is out of range", self.shown()), expected))
            }
        }
    }

    /// Fails unless nothing is left. `after` names what came last.
    pub fn finish(&mut self, after: impl Display) -> Result<(), Diagnostic> {
        if !self.skip_blanks()? {
            return Ok(());
        }
        let place = self.next_word(LONGEST_WORD)?;
        let message = format!("`{}` is left over after {after}", self.shown());
        let error = self.blame_comma(self.error(place, message, "the end of the input was expected"));
        Err(self.surplus_help.iter().fold(error, Diagnostic::help))
    }

    /// Keeps `help` for the message that [`Reader::finish`] gives if something is left over.
    pub fn explain_surplus(&mut self, help: String) {
        self.surplus_help = Some(help);
    }

    /// The bytes of the word that was read last.
    pub fn word_length(&self) -> usize {
        self.word.len()
    }

    /// Adds to a message about too many numbers that a thousands separator may have made them.
    pub(super) fn blame_comma(&self, error: Diagnostic) -> Diagnostic {
        let Some((Place { line, column, .. }, separator)) = self.grouped else { return error };
        error.help(format!(
            "the {separator} at line {line}, column {} separates two numbers; if it is a thousands separator, remove it",
            column - 1
        ))
    }

    /// Reads the next word, which must be there, and returns its place.
    pub(super) fn expect_word(
        &mut self,
        longest: usize,
        what: &dyn Display,
        expected: &dyn Display,
    ) -> Result<Place, Diagnostic> {
        let last = self.place();
        if self.skip_blanks()? { self.next_word(longest) } else { Err(self.missing(last, what, expected)) }
    }

    /// Passes over blanks, and returns the place of `what`, which must follow.
    pub fn word_place(&mut self, what: &dyn Display) -> Result<Place, Diagnostic> {
        let last = self.place();
        if self.skip_blanks()? {
            Ok(self.place())
        } else {
            Err(self.missing(last, what, &"a number was expected"))
        }
    }

    /// The message for an input that ends at `last`, too soon.
    pub fn missing(&self, last: Place, what: &dyn Display, expected: &dyn Display) -> Diagnostic {
        let (place, state) = if self.is_blank { (Place::START, "is empty") } else { (last, "ends too soon") };
        let whole = if self.is_at_fence() { "list" } else { "input" };
        self.error(place, format!("the {whole} {state}: {what} is missing"), expected.to_string())
    }

    /// Reads the word at the cursor, and returns its place.
    pub(super) fn next_word(&mut self, longest: usize) -> Result<Place, Diagnostic> {
        let place = self.place();
        let separator = group_separator(self.behind(4));
        self.word(longest)?;
        if let Some((separator, follows_digit)) = separator
            && self.word.len() == 3
            && self.word.iter().all(u8::is_ascii_digit)
        {
            if self.word[0] == b'0' {
                let message =
                    format!("the {separator} before `{}` looks like a thousands separator", self.shown());
                let error = self.error(place, message, format!("a number without {separator}s was expected"));
                return Err(
                    error.help(format!("a {separator} separates two numbers; write 100000 without one"))
                );
            }
            if follows_digit {
                self.grouped.get_or_insert((place, separator));
            }
        }
        Ok(place)
    }

    /// The word that was just read at `place`, as a number.
    pub(super) fn word_as_number(
        &self,
        place: Place,
        range: &RangeInclusive<i64>,
        what: &dyn Display,
    ) -> Result<i64, Diagnostic> {
        let (negative, digits) = self.signed_digits(place, what, &expected(range))?;
        let magnitude = digits.parse::<i128>().ok().filter(|_| self.word.len() <= LONGEST_WORD);
        let number = magnitude.and_then(|size| i64::try_from(if negative { -size } else { size }).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let message = format!("{what} is {}, which is out of range", self.shown());
            self.error(place, message, expected(range).to_string())
        })
    }

    /// Whether the word is negative, and its digits.
    fn signed_digits(
        &self,
        place: Place,
        what: &dyn Display,
        expected: &dyn Display,
    ) -> Result<(bool, &str), Diagnostic> {
        let (negative, rest) = without_sign(&self.word);
        let text = str::from_utf8(rest).unwrap_or_default();
        if !text.is_empty() && rest.iter().all(u8::is_ascii_digit) {
            return Ok((negative, text));
        }
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"./eE+-".contains(byte);
        let kind = match rest.iter().any(u8::is_ascii_digit) && rest.iter().all(is_numeric) {
            true => "not written as a whole number",
            false => "not a number",
        };
        Err(self.error(place, format!("{what} is `{}`, which is {kind}", self.shown()), expected.to_string()))
    }

    /// The last word, cut to a length that fits in a message.
    pub(super) fn shown(&self) -> String {
        let head = String::from_utf8_lossy(&self.word[..self.word.len().min(40)]);
        format!("{head}{}", if self.word.len() > 40 { "..." } else { "" })
    }

    /// The fast path: reads up to `count` plain numbers between spaces and line ends, and leaves
    /// anything else, right or wrong, to the general path. Returns how many it read.
    #[inline]
    fn clean_numbers(
        &mut self,
        count: usize,
        range: &RangeInclusive<i64>,
        mut keep: impl FnMut(i64),
    ) -> Result<usize, Diagnostic> {
        let bytes = self.bulk(SPAN)?;
        let mut passed = Passage::default();
        let mut read = 0;
        while read < count
            && let Some(number) = passed.clean_number::<false>(bytes, range)
        {
            keep(number);
            read += 1;
        }
        self.pass_over(passed);
        Ok(read)
    }

    /// Looks ahead at up to `most` rows of plain numbers, with one for each of `ranges` in a row, and
    /// appends them to `numbers`. They count as read only once the result is passed over.
    pub fn look_at_rows(
        &mut self,
        most: usize,
        ranges: &[RangeInclusive<i64>],
        numbers: &mut Vec<i64>,
    ) -> Result<Passage, Diagnostic> {
        let bytes = self.bulk(SPAN)?;
        let mut whole_rows = Passage::default();
        for _ in 0..most {
            let mut passed = whole_rows;
            let before = numbers.len();
            for range in ranges {
                let Some(number) = passed.clean_number::<true>(bytes, range) else {
                    numbers.truncate(before);
                    return Ok(whole_rows);
                };
                numbers.push(number);
            }
            whole_rows = passed;
        }
        Ok(whole_rows)
    }

    #[inline]
    pub fn pass_over(&mut self, Passage { bytes, breaks, line_start }: Passage) {
        self.pass(bytes, breaks, line_start);
    }
}

/// Some of the text that lies just ahead.
#[derive(Clone, Copy, Default)]
pub struct Passage {
    bytes: usize,
    breaks: usize,
    /// Where its last line break ends.
    line_start: usize,
}

impl Passage {
    /// Takes in a space or a line end and then a plain number in `range`, if `ahead` goes on so.
    /// `IS_RAGGED` says that the lengths of numbers are hard to predict.
    #[inline(always)]
    fn clean_number<const IS_RAGGED: bool>(
        &mut self,
        ahead: &[u8],
        range: &RangeInclusive<i64>,
    ) -> Option<i64> {
        let span = ahead[self.bytes..].first_chunk::<SPAN>()?;
        let (gap, is_break) = match span {
            [b' ' | b'\r', b'\n', ..] => (2, true),
            [first @ (b' ' | b'\n' | b'\t'), ..] => (1, *first == b'\n'),
            _ => return None,
        };
        let negative = span[gap] == b'-';
        let first = gap + usize::from(negative);
        let (digits, mut size) =
            if IS_RAGGED { leading_digits(*span[first..].first_chunk()?) } else { (0, 0) };
        let mut end = first + digits;
        // 18 digits cannot overflow.
        while end < first + 18 && span[end].is_ascii_digit() {
            size = size * 10 + i64::from(span[end] - b'0');
            end += 1;
        }
        let number = if negative { -size } else { size };
        if end == first || !ends_word(span[end]) || !range.contains(&number) {
            return None;
        }
        self.breaks += usize::from(is_break);
        self.line_start = if is_break { self.bytes + gap } else { self.line_start };
        self.bytes += end;
        Some(number)
    }
}

/// Whether a word is negative, and what follows its sign.
pub(super) fn without_sign(word: &[u8]) -> (bool, &[u8]) {
    match character(word) {
        ('-' | '\u{2212}' | '\u{2010}'..='\u{2013}', width) => (true, &word[width..]),
        ('+', _) => (false, &word[1..]),
        _ => (false, word),
    }
}

pub(super) fn expected(range: &RangeInclusive<i64>) -> impl Display {
    std::fmt::from_fn(move |f| match (range.start(), range.end()) {
        (low, high) if low == high => write!(f, "{low} was expected"),
        (low, high) => write!(f, "a whole number in {low}..{high} was expected"),
    })
}
