//! The bytes that make a character, a blank or a line break.

/// The character that `bytes` start with, and its length. What is not UTF-8 is Windows-1252.
pub(super) fn character(bytes: &[u8]) -> (char, usize) {
    let head = &bytes[..bytes.len().min(4)];
    match head.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
        Some(character) => (character, character.len_utf8()),
        None => {
            let (text, _) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(head);
            (text.chars().next().unwrap_or(char::REPLACEMENT_CHARACTER), 1)
        }
    }
}

/// Whether `byte` is ASCII that ends a number.
#[inline(always)]
pub(super) fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t' | b',' | b';')
}

/// The length of the line break that `bytes` start with, or 0.
pub(super) fn line_break(bytes: &[u8]) -> usize {
    match bytes {
        // Text mode twice over on Windows leaves two carriage returns.
        [b'\r', b'\r', b'\n', ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => 3,
        [b'\r', b'\n', ..] | [0xc2, 0x85, ..] => 2,
        [b'\n' | b'\r', ..] => 1,
        _ => 0,
    }
}

/// The length of the separator within a line that `bytes` start with, or 0.
pub(super) fn blank(bytes: &[u8]) -> usize {
    match bytes {
        // 0x1a is the DOS end mark.
        [b' ' | b'\t' | b',' | b';' | 0x0b | 0x0c | 0x1a, ..] => 1,
        [] | [..0x80, ..] => 0,
        _ if line_break(bytes) > 0 => 0,
        _ => match character(bytes) {
            ('\u{feff}', width) => width,
            (other, width) if other.is_whitespace() => width,
            _ => 0,
        },
    }
}

/// If `before` ends in a separator that is also used to group thousands: its name, and whether it follows a digit.
/// A space counts only after a digit, since web pages indent with it too.
pub(super) fn group_separator(before: &[u8]) -> Option<(&'static str, bool)> {
    match before {
        [.., b'0'..=b'9', b','] => Some(("comma", true)),
        [.., b','] => Some(("comma", false)),
        // U+00A0, in UTF-8 and in Windows-1252.
        [.., b'0'..=b'9', 0xc2, 0xa0] | [.., b'0'..=b'9', 0xa0] => Some(("no-break space", true)),
        // U+2006 to U+200A, and U+202F.
        [.., b'0'..=b'9', 0xe2, 0x80, 0x86..=0x8a | 0xaf] => Some(("thin space", true)),
        _ => None,
    }
}
