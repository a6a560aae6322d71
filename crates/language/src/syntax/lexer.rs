//! From text to tokens.

use std::ops::Range;

use bestplay_text::quoted_character;

use crate::limits::NESTING;
use crate::source::{Problem, Span};

/// The longest first.
const SYMBOLS: [&str; 36] = [
    "<<=", ">>=", "<<", ">>", "->", "|=", "&=", "|", "&", "..", "==", "!=", "<=", ">=", "+=", "-=", "*=",
    "/=", "%=", "+", "-", "*", "/", "%", "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ":", ";",
];

/// What people bring from other languages, and what is written here.
const FOREIGN: [(&str, &str); 15] = [
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("..=", "write `..`: a range includes both its ends"),
    ("...", "a range has two dots: `1..n`"),
    ("++", "write `+= 1`"),
    ("//", "a comment starts with `#`, and `/` already rounds down"),
    ("/*", "a comment starts with `#` and runs to the end of the line"),
    ("**", "write `pow(a, b)`"),
    ("<>", "write `!=`"),
    ("===", "write `==`"),
    (":=", "write `=`"),
    ("^", "write `pow(10, 9)` for a power, or `xor(a, b)` for bits"),
    ("~", "write `xor(a, -1)` to flip all bits"),
    ("?", "write `if test { a } else { b }`"),
    (".", "there are no fractions and no methods; a range is `1..n`, a length is `len(a)`"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(String),
    /// Without a sign, so that the least integer can be written.
    Number(u64),
    /// The 9 of `within 1e-9`.
    Tolerance(u64),
    Character(char),
    Text(String),
    Template(Vec<StringPart>),
    Symbol(&'static str),
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum StringPart {
    Text(String),
    Hole(Range<usize>),
}

#[derive(Clone)]
struct Lexer<'a> {
    text: &'a str,
    at: usize,
    end: usize,
    /// The holes around the cursor.
    holes: usize,
}

/// The tokens of `text[range]`, the last being [`Token::End`].
pub(super) fn tokens(text: &str, range: Range<usize>) -> Result<Vec<(Token, Span)>, Problem> {
    // A part of the file is a hole.
    let mut lexer = Lexer { text, at: range.start, end: range.end, holes: usize::from(range.start > 0) };
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    while lexer.skip_blanks() {
        let start = lexer.at;
        // The format of a hole is the only place for a lone dot.
        let may_be_format = lexer.holes > 0 && matches!(tokens.last(), Some((Token::Symbol(":"), _)));
        let token = if may_be_format && lexer.eat(".") {
            Token::Symbol(".")
        } else {
            lexer.token(precede_template(&tokens))?
        };
        tokens.push((token, lexer.since(start)));
    }
    let end = tokens.last().map_or(range.start, |(_, span)| span.end);
    tokens.push((Token::End, Span { start: end, end }));
    Ok(tokens)
}

/// Whether text in quotes after these tokens has holes.
fn precede_template(tokens: &[(Token, Span)]) -> bool {
    match tokens {
        // Anywhere else, each of these is a name, and the message of an `assume` may follow it.
        [.., (Token::Template(_) | Token::Text(_) | Token::Character(_), _), (Token::Word(word), _)]
            if word == "unbounded" || word == "noting" =>
        {
            true
        }
        [.., (Token::Template(_), _), (Token::Word(word), _)] if word == "or" => true,
        [.., (Token::Word(word), _)] => ["as", "answer", "otherwise"].contains(&&**word),
        _ => false,
    }
}

fn is_in_word(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..self.end]
    }

    fn since(&self, start: usize) -> Span {
        Span { start, end: self.at }
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|character| !test(character)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    /// The next character of this line.
    fn next_in_line(&mut self) -> Option<char> {
        let character = self.rest().chars().next().filter(|&character| character != '\n')?;
        self.at += character.len_utf8();
        Some(character)
    }

    fn skip_blanks(&mut self) -> bool {
        loop {
            self.take_while(|character| {
                character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\x1a')
            });
            if !self.eat("#") {
                return self.at < self.end;
            }
            self.take_while(|character| character != '\n');
        }
    }

    fn token(&mut self, has_holes: bool) -> Result<Token, Problem> {
        let start = self.at;
        if let Some((symbol, help)) = FOREIGN.iter().find(|(symbol, _)| self.rest().starts_with(symbol))
            && (*symbol != "." || !self.rest().starts_with(".."))
        {
            self.at += symbol.len();
            return Err(Problem::new(
                self.since(start),
                format!("`{symbol}` is not part of the language"),
                *help,
            ));
        }
        if let Some(symbol) = SYMBOLS.iter().find(|symbol| self.eat(symbol)) {
            return Ok(Token::Symbol(symbol));
        }
        let first = self.next_in_line().unwrap_or('\n');
        let help = match first {
            '0'..='9' => return self.number(start),
            '"' if has_holes || self.begins_branch_with_holes() => return self.template(start),
            '"' => return self.string(start).map(Token::Text),
            '\'' => return self.character(start),
            '\u{2212}' | '\u{2013}' => return Ok(Token::Symbol(if self.eat("=") { "-=" } else { "-" })),
            _ if first == '_' || unicode_ident::is_xid_start(first) => {
                self.take_while(is_in_word);
                return Ok(Token::Word(self.text[start..self.at].to_owned()));
            }
            '!' => "write `not`",
            '\u{201c}' | '\u{201d}' | '\u{201e}' => "write the straight quote \"",
            '\u{2018}' | '\u{2019}' | '`' => "write the straight quote '",
            '\u{2026}' => "a range has two dots: `1..n`",
            '≤' | '≥' | '≠' | '×' => "write `<=`, `>=`, `!=` or `*`",
            _ => "a name, a number or an operator was expected",
        };
        let message = match quoted_character(first) {
            _ if first == '!' => "`!` is not part of the language".into(),
            code if code.starts_with('U') => format!("{code} is not part of the language"),
            _ => format!("`{first}` (U+{:04X}) is not part of the language", u32::from(first)),
        };
        Err(Problem::new(self.since(start), message, help))
    }

    fn number(&mut self, start: usize) -> Result<Token, Problem> {
        self.take_while(is_in_word);
        let digits = self.text[start..self.at].replace('_', "");
        let follows_within = self.text[..start].trim_end().ends_with("within");
        if follows_within && matches!(&*digits, "1e" | "1E") && self.eat("-") {
            let first = self.at;
            self.take_while(is_in_word);
            if let Ok(places) = self.text[first..self.at].parse() {
                return Ok(Token::Tolerance(places));
            }
        }
        let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
        if follows_within && (!is_whole || self.rest().starts_with('.') && !self.rest().starts_with("..")) {
            return Err(Problem::new(
                self.since(start),
                "a tolerance is a power of ten",
                "write it as `1e-6` is",
            ));
        }
        if !is_whole {
            let help = match self.text[..start].ends_with(":.") {
                true => "a format has only the number of digits, as in `{best / 2:.1}`",
                false => "write all its digits, and `*` for a product: `1_000_000`, `2 * x`",
            };
            return Err(Problem::new(self.since(start), "this is not a number", help));
        }
        digits.parse().map(Token::Number).map_err(|_| too_large(self.since(start)))
    }

    fn character(&mut self, start: usize) -> Result<Token, Problem> {
        let character = self.next_in_line().map(|first| self.unescape(first)).transpose()?;
        match character {
            Some(character) if self.eat("'") => Ok(Token::Character(character)),
            _ => Err(Problem::new(
                self.since(start),
                "single quotes hold one character",
                "a closing ' was expected",
            )
            .help("text of any other length goes in double quotes")),
        }
    }

    fn string(&mut self, start: usize) -> Result<String, Problem> {
        let mut text = String::new();
        loop {
            match self.next_in_line().ok_or_else(|| self.unclosed(start))? {
                '"' => return Ok(text),
                character => text.push(self.unescape(character)?),
            }
        }
    }

    fn template(&mut self, start: usize) -> Result<Token, Problem> {
        let mut pieces = Vec::new();
        let mut text = String::new();
        loop {
            match self.next_in_line().ok_or_else(|| self.unclosed(start))? {
                '"' => break,
                '{' if self.eat("{") => text.push('{'),
                '}' if self.eat("}") => text.push('}'),
                '{' => pieces
                    .extend([StringPart::Text(std::mem::take(&mut text)), StringPart::Hole(self.hole()?)]),
                '}' => {
                    return Err(Problem::new(
                        self.since(self.at - 1),
                        "this `}` closes no hole",
                        "write `}}` for a brace",
                    ));
                }
                character => text.push(self.unescape(character)?),
            }
        }
        pieces.push(StringPart::Text(text));
        pieces.retain(|piece| *piece != StringPart::Text(String::new()));
        Ok(Token::Template(pieces))
    }

    /// The inside of a hole whose `{` has been read.
    fn hole(&mut self) -> Result<Range<usize>, Problem> {
        let start = self.at;
        let mut depth = 1;
        let unclosed = Problem::new(self.since(start - 1), "this hole is not closed", "a `}` was expected")
            .help("write `{{` for a brace");
        if self.holes == NESTING {
            let label = format!("the limit is {NESTING} levels");
            return Err(Problem::new(self.since(start - 1), "this is nested too deeply", label));
        }
        self.holes += 1;
        while depth > 0 {
            match self.next_in_line() {
                Some('{') => depth += 1,
                Some('}') => depth -= 1,
                Some('"') if self.begins_branch_with_holes() => drop(self.template(self.at - 1)?),
                Some('"') if self.string(start).is_err() => return Err(unclosed),
                Some('\'') => drop(self.character(self.at - 1)?),
                Some(_) => {}
                None => return Err(unclosed),
            }
        }
        self.holes -= 1;
        Ok(start..self.at - 1)
    }

    /// Whether the quote that has just been read begins a branch within a hole, and that branch has holes itself.
    ///
    /// A branch such as `"{"` or `"{}"` has none, and its braces are printed. Nor has a string that is only indexed or
    /// compared, as in `{ "([{<"[i] }`.
    fn begins_branch_with_holes(&self) -> bool {
        if self.holes == 0 || !self.text[..self.at - 1].trim_end().ends_with('{') {
            return false;
        }
        // This stops at the next quote, which may lie within one of the branch's holes.
        let mut ahead = self.clone();
        let Ok(text) = ahead.string(self.at) else { return false };
        let text = text.replace("{{", "");
        let mut holes = text.split('{').skip(1).map(str::trim_start);
        match ahead.rest().trim_start().chars().next() {
            None | Some('}') => holes.any(|hole| !hole.is_empty() && !hole.starts_with('}')),
            Some('[' | '=' | '!') => holes.any(|hole| hole.starts_with("if ")),
            Some(_) => holes.next().is_some(),
        }
    }

    fn unescape(&mut self, first: char) -> Result<char, Problem> {
        if first != '\\' {
            return Ok(first);
        }
        let start = self.at - 1;
        match self.next_in_line() {
            Some('n') => Ok('\n'),
            Some('t') => Ok('\t'),
            Some(same @ ('\\' | '"' | '\'')) => Ok(same),
            _ => Err(Problem::new(
                self.since(start),
                "this escape is not known",
                r#"\n, \t, \\, \" or \' was expected"#,
            )),
        }
    }

    fn unclosed(&self, start: usize) -> Problem {
        Problem::new(self.since(start), "this text is not closed", "a \" was expected on the same line")
            .help("write \\n for a line break")
    }
}

pub(super) fn too_large(span: Span) -> Problem {
    Problem::new(span, "this number is too large", format!("integers have 64 bits, and end at {}", i64::MAX))
}
