//! A whole file as the characters that can make values, each with its place in the layout.

pub(super) struct Mark {
    pub(super) character: char,
    /// Equal for characters of one line, or of one inner list.
    pub(super) line: usize,
    /// The lists that end before it.
    pub(super) lists: usize,
    pub(super) is_in_list: bool,
    /// A blank, a quote or a bracket comes before it.
    pub(super) begins_word: bool,
    /// A comma comes before it, or a digit and then a no-break or thin space.
    pub(super) follows_group_separator: bool,
    /// Where the lists around it open.
    pub(super) open_lists: Vec<usize>,
    /// Where the first list opens of those since the last mark's own have closed.
    pub(super) first_list: Option<usize>,
    /// Since the last mark, there has been a comma within quotes.
    pub(super) follows_quoted_comma: bool,
    /// Since the last mark, a quote has closed on several characters.
    pub(super) follows_string: bool,
    /// Such a quote did not touch the last mark. One that touches a number goes with it.
    pub(super) follows_detached_string: bool,
    /// A quote or a `(` opens right after it, as in `1'000`.
    pub(super) touches_opener: bool,
}

/// The text, with `\n` for every line break.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => {
            let mut text = String::new();
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                text += &encoding_rs::WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            }
            text
        }
    };
    Some(text.replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>()).ok()
}

pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{feff}' | '\x1a')
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';') || is_invisible(character)
}

/// The marks, and a last one that stands for the end. `None` if quotes or brackets do not pair up.
pub(super) fn marks(text: &str) -> Option<Vec<Mark>> {
    let characters: Vec<char> = text.chars().collect();
    let mut marks: Vec<Mark> = Vec::new();
    // What closes each open quote or list, and where it opened.
    let mut open: Vec<(char, usize)> = Vec::new();
    let mut line = 0;
    let mut lists = 0;
    let mut follows_quoted_comma = false;
    let mut follows_string = false;
    let mut follows_detached_string = false;
    let mut is_in_word = false;
    let mut first_list = None;
    for at in 0..=characters.len() {
        let character = characters.get(at).copied().unwrap_or('\0');
        let depth = open.iter().filter(|(closer, _)| !"\"'".contains(*closer)).count();
        let closer = open.last().map(|&(closer, _)| closer);
        let is_in_quotes = matches!(closer, Some('"' | '\''));
        let was_in_word = std::mem::take(&mut is_in_word);
        if closer == Some(character) {
            let (_, start) = open.pop()?;
            if is_in_quotes {
                follows_string |= at - start > 2;
                follows_detached_string |= at - start > 2 && !was_in_word;
                let next = characters.get(at + 1).copied().unwrap_or(' ');
                if !is_blank(next) && open.last().is_none_or(|&(closer, _)| closer != next) {
                    return None;
                }
            } else {
                line += 1;
                lists += 1;
                first_list.take_if(|first| *first > start);
            }
        } else if let Some(kind) = "\"'[{(".find(character).filter(|_| character != '(' || depth > 0) {
            open.push((['"', '\'', ']', '}', ')'][kind], at));
            if "[{".contains(character) {
                first_list.get_or_insert(at);
            }
            if open.len() > 32 {
                return None;
            }
            if was_in_word && !"[{".contains(character) {
                marks.last_mut()?.touches_opener = true;
            }
        } else if "]}()".contains(character) {
            return None;
        } else if is_blank(character) {
            line += usize::from(character == '\n' && depth < 2);
            follows_quoted_comma |= character == ',' && is_in_quotes;
        } else {
            marks.push(Mark {
                character,
                line,
                lists,
                is_in_list: depth > 0,
                begins_word: !was_in_word || at == characters.len(),
                follows_group_separator: matches!(
                    characters[..at],
                    [.., ','] | [.., '0'..='9', '\u{a0}' | '\u{2006}'..='\u{200a}' | '\u{202f}']
                ),
                open_lists: open.iter().map(|&(_, start)| start).collect(),
                first_list: first_list.take(),
                follows_quoted_comma: std::mem::take(&mut follows_quoted_comma),
                follows_string: std::mem::take(&mut follows_string),
                follows_detached_string: std::mem::take(&mut follows_detached_string),
                touches_opener: false,
            });
            is_in_word = true;
        }
    }
    open.is_empty().then_some(marks)
}
