//! Someone's output as tokens.

use bestplay_puzzle::Format;
use bestplay_text::{Diagnostic, is_space, read_text, visible};
use dashu_int::IBig;
use dashu_ratio::RBig;

/// The tokens, with one space between them. A place in it is a byte offset.
pub(super) struct Output(String);

impl Output {
    pub(super) fn new(bytes: &[u8]) -> Output {
        let decoded = (!bytes.is_ascii() || bytes.contains(&0))
            .then(|| read_text("", bytes, bytes.len() * 2).ok())
            .flatten();
        let text = decoded.map_or_else(|| String::from_utf8_lossy(bytes), Into::into);
        let mut tokens = String::with_capacity(text.len());
        let mut is_in_token = false;
        for character in text.chars() {
            let was_in_token = std::mem::replace(&mut is_in_token, !is_space(character));
            if is_in_token || was_in_token {
                tokens.push(if is_in_token { character } else { ' ' });
            }
        }
        if !is_in_token {
            tokens.pop();
        }
        Output(tokens)
    }

    /// The same with its runs written out. `None` if it has none.
    pub(super) fn without_runs(&self, format: &Format) -> Result<Option<Output>, Diagnostic> {
        let expanded = format.without_runs(&self.0)?;
        Ok((expanded != self.0).then(|| Output::new(expanded.as_bytes())))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Where the output goes on if it has `text` at `at`. Any spacing in `text` parts two tokens.
    #[inline]
    pub(super) fn after(&self, mut at: usize, text: &str) -> Option<usize> {
        for character in text.chars() {
            if is_space(character) {
                at = self.is_between_tokens(at).then(|| self.after_any_space(at))?;
            } else if character.is_ascii() {
                at = (self.byte_at(at)? == character as u8).then_some(at + 1)?;
            } else {
                at = self.0[at..].starts_with(character).then_some(at + character.len_utf8())?;
            }
        }
        Some(at)
    }

    #[inline]
    pub(super) fn byte_at(&self, at: usize) -> Option<u8> {
        self.0.as_bytes().get(at).copied()
    }

    #[inline]
    pub(super) fn after_any_space(&self, at: usize) -> usize {
        at + usize::from(self.0.as_bytes().get(at) == Some(&b' '))
    }

    #[inline]
    pub(super) fn is_between_tokens(&self, at: usize) -> bool {
        let bytes = self.0.as_bytes();
        at == 0 || at == bytes.len() || bytes[at] == b' ' || bytes[at - 1] == b' '
    }

    pub(super) fn number_at(&self, at: usize) -> Option<IBig> {
        let rest = &self.0[at..];
        let after = rest.strip_prefix('-').unwrap_or(rest).trim_start_matches(|it: char| it.is_ascii_digit());
        rest[..rest.len() - after.len()].parse().ok()
    }

    /// The number at `at`, however it is spelled: `5`, `.50`, `+5.` or `5.0e-3`. With where it ends.
    pub(super) fn decimal_at(&self, at: usize) -> Option<(RBig, usize)> {
        /// No right answer needs a higher power of ten, which could take long to work out.
        const MOST_EXPONENT: isize = 100_000;
        let bytes = self.0.as_bytes();
        let after = |at: usize, marks: &[u8]| {
            at + usize::from(bytes.get(at).is_some_and(|byte| marks.contains(byte)))
        };
        let after_digits =
            |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let point = after_digits(after(at, b"+-"));
        let first_place = after(point, b".");
        let mut end = after_digits(first_place);
        let digits: IBig = [&self.0[at..point], &self.0[first_place..end]].concat().parse().ok()?;
        let mut exponent = -((end - first_place) as isize);
        let first = after(end, b"eE");
        let last = after_digits(after(first, b"+-"));
        if first > end
            && let Ok(written) = self.0[first..last].parse::<isize>()
        {
            (exponent, end) = (exponent.saturating_add(written), last);
        }
        let power = (-MOST_EXPONENT..=MOST_EXPONENT)
            .contains(&exponent)
            .then(|| RBig::from(IBig::from(10).pow(exponent.unsigned_abs())))?;
        Some((if exponent < 0 { RBig::from(digits) / power } else { RBig::from(digits) * power }, end))
    }

    pub(super) fn between(&self, start: usize, end: usize) -> &str {
        &self.0[start..end]
    }

    pub(super) fn tokens_from(&self, at: usize) -> impl DoubleEndedIterator<Item = &str> {
        self.0[at..].split(' ').filter(|token| !token.is_empty())
    }
}

/// Whether `token` is a whole number, written in the one usual way.
pub(super) fn is_number(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    token == "0"
        || digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.starts_with(|first| first != '0')
}

/// A token for a message.
pub(super) fn shown(token: &str) -> String {
    match token.parse::<IBig>() {
        Ok(number) if is_number(token) => bestplay_text::abridged(&number),
        _ => {
            let dots = if token.chars().nth(40).is_some() { "..." } else { "" };
            format!("`{}{dots}`", visible(&token.chars().take(40).collect::<String>()))
        }
    }
}
