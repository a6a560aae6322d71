//! Someone's output as tokens.

use bestplay_puzzle::Format;
use bestplay_text::{Diagnostic, is_space, read_text, visible};
use dashu_int::IBig;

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
