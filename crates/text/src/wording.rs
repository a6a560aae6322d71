//! Small helpers for messages.

use std::fmt::Display;

use unicode_width::UnicodeWidthChar;

/// `1 cell`, `2 cells`.
pub fn plural(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// A number, with the middle left out if it is long: `12345678...87654321 (100 digits)`.
pub fn abridged(number: &impl Display) -> String {
    let text = number.to_string();
    match text.len() {
        ..=24 => text,
        len => {
            format!("{}...{} ({} digits)", &text[..8], &text[len - 8..], text.trim_start_matches('-').len())
        }
    }
}

/// `text` with nothing in it that a terminal would obey or reorder, but line breaks and tabs.
pub fn printable(text: &str) -> String {
    let visible = |character| match character {
        '\n' | '\t' => character,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// `text` with the code point in place of each character that cannot be seen: `5<U+200B>`. Spaces, tabs and line
/// breaks stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if is_invisible(character) && !matches!(character, '\n' | '\t') {
            shown += &format!("<U+{:04X}>", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// `'x'`, or `U+200B` for a character that cannot be seen by itself.
pub fn quoted_character(character: char) -> String {
    if is_invisible(character) || character.width() == Some(0) {
        format!("U+{:04X}", u32::from(character))
    } else {
        format!("'{character}'")
    }
}

/// Whether it shows as nothing, or passes for a plain space.
fn is_invisible(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_control();
    }
    // Variation selectors, fillers and the blank of Braille count as printable, but have no shape.
    let is_blank = matches!(
        character,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}'
    );
    // After a letter, Rust escapes controls, format characters and odd spaces, but no accents.
    is_blank || format!("a{character}").escape_debug().count() > 2
}

/// The name that `typed` most likely stands for, if any is close.
pub fn suggestion<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let close = names.into_iter().filter_map(|name| {
        let lower = name.to_lowercase();
        let edits = strsim::osa_distance(&typed, &lower);
        let is_part = length >= 3 && lower.contains(&typed);
        (is_part || edits <= (length + 1) / 3).then_some((edits, name))
    });
    close.min().map(|(_, name)| name)
}
