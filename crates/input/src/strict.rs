//! Holds a file to the one layout that `gen` writes.

use bestplay_text::{Diagnostic, Excerpt};

/// The first place where `given` is not `expected`, which is how its own values are written.
pub fn layout_fault(name: &str, given: &[u8], expected: &str) -> Option<Diagnostic> {
    let expected = expected.as_bytes();
    if given == expected {
        return None;
    }
    let mut at = given.iter().zip(expected).take_while(|(one, other)| one == other).count();
    let is_continuation = |byte: &u8| byte & 0xc0 == 0x80;
    while given.get(at).is_some_and(is_continuation) && at > 0 {
        at -= 1;
    }
    let start = given[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let line = 1 + given[..start].iter().filter(|&&byte| byte == b'\n').count();
    let column = 1 + given[start..at].iter().filter(|byte| !is_continuation(byte)).count();
    let width = 1 + given.iter().skip(at + 1).take_while(|byte| is_continuation(byte)).count();
    let label = match expected.get(at) {
        None => "the end of the file was expected",
        Some(b'\n') => "a line break was expected",
        Some(b' ') => "one space was expected",
        Some(_) if at > start && !expected[at - 1].is_ascii_whitespace() => {
            "the rest of the value was expected"
        }
        Some(_) => "a value was expected",
    };
    let error = Diagnostic::new(cause(given, at, start, expected.get(at).copied()));
    Some(error.at(Excerpt::new(name, line, column, given, at..at + width), label))
}

/// `start` is that of the line.
fn cause(given: &[u8], at: usize, start: usize, expected: Option<u8>) -> &'static str {
    let is_at_value = at == start || matches!(given[at - 1], b' ' | b'-');
    match (&given[at..], expected) {
        ([], _) => "the last line has no line break",
        ([0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) if at == 0 => {
            "the file has a byte-order mark"
        }
        ([b'\r', ..], _) => "a carriage return",
        ([b'\t', ..], _) => "a tab",
        ([b'\n', ..], _) if at == start => "a blank line",
        ([b'\n', ..], _) => "the line ends too soon",
        ([b' ', b'\n' | b'\r', ..] | [b' '], _) => "a space at the end of a line",
        ([b' ', next, ..], Some(b'\n')) if !next.is_ascii_whitespace() => "the line goes on too long",
        ([b' ', ..], _) => "a stray space",
        ([b'+', ..], _) => "a plus sign",
        ([b'-', b'0', ..], _) => "a minus sign before 0",
        ([b'0', b'0'..=b'9', ..], _) if is_at_value => "a leading zero",
        ([b'0'..=b'9', ..], Some(b' ' | b'\n'))
            if given[..at].ends_with(b"0") && is_lone_zero(given, at - 1) =>
        {
            "a leading zero"
        }
        (_, Some(b'\n')) if at == start => "a blank line is missing",
        ([next, ..], Some(b' ')) if next.is_ascii_alphanumeric() => "a space is missing",
        _ => "a stray character",
    }
}

fn is_lone_zero(given: &[u8], at: usize) -> bool {
    given[at + 1] == b'0' && (at == 0 || given[at - 1].is_ascii_whitespace())
}
