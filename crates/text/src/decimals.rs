//! Numbers with a decimal point, as whole numbers of their last place: with two places, `0.57` is 57.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::diagnostic::Diagnostic;
use super::numbers::{LONGEST_WORD, without_sign};
use super::reader::Reader;

/// So many `units` of the last of `places` decimal places.
pub fn with_point(units: impl Display, places: usize) -> String {
    let text = units.to_string();
    let size = text.trim_start_matches('-');
    let digits = format!("{size:0>0$}", places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    format!("{}{whole}{}{decimals}", &text[..text.len() - size.len()], if places > 0 { "." } else { "" })
}

/// The reverse. The error completes the sentence "It is 0.123, which ...".
pub fn without_point(text: &[u8], places: usize) -> Result<i64, &'static str> {
    let (is_negative, size) = without_sign(text);
    let size = str::from_utf8(size).unwrap_or_default();
    let (whole, decimals) = size.split_once('.').unwrap_or((size, ""));
    if size.len() > LONGEST_WORD {
        return Err("is too long");
    }
    if matches!(size, "" | ".") || !whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit()) {
        return Err("is not written with digits and a point");
    }
    let decimals = decimals.trim_end_matches('0');
    if decimals.len() > places {
        return Err("has too many decimal places");
    }
    let sign = if is_negative { "-" } else { "" };
    format!("{sign}0{whole}{decimals:0<places$}").parse().map_err(|_| "is out of range")
}

impl Reader<'_> {
    /// Reads one number with up to so many `places`. `range` is in units of the last.
    pub fn decimal(
        &mut self,
        places: usize,
        range: &RangeInclusive<i64>,
        what: impl Display,
    ) -> Result<i64, Diagnostic> {
        let expected = std::fmt::from_fn(|f| {
            let [low, high] = [range.start(), range.end()].map(|end| with_point(end, places));
            write!(f, "a number from {low} to {high} was expected")
        });
        let place = self.word_place(&what)?;
        self.word(LONGEST_WORD + 4)?;
        // Within brackets a comma parts the items, as in JSON.
        if self.nesting.levels() == 0 && !self.word.contains(&b'.') && self.is_at_decimal_comma()? {
            let error =
                self.error(place, format!("{what} seems to have a decimal comma"), expected.to_string());
            return Err(error.help("write a point, as in 0.57; between two numbers, put a space"));
        }
        let number = without_point(&self.word, places);
        let number = number
            .and_then(|number| if range.contains(&number) { Ok(number) } else { Err("is out of range") });
        number.map_err(|fault| {
            self.error(place, format!("{what} is `{}`, which {fault}", self.shown()), expected.to_string())
        })
    }

    /// In `1,0.5` the comma cannot be one.
    fn is_at_decimal_comma(&mut self) -> Result<bool, Diagnostic> {
        let [b',', rest @ ..] = self.peek(24)? else { return Ok(false) };
        let digits = rest.iter().take(20).take_while(|byte| byte.is_ascii_digit()).count();
        Ok(digits > 0 && rest.get(digits) != Some(&b'.'))
    }
}
