//! A cursor over tokens.

use std::collections::HashSet;
use std::ops::Range;

use super::lexer::{Token, tokens};
use super::tree::Name;
use crate::limits::NESTING;
use crate::source::{Problem, Span};

const RESERVED: [&str; 15] = [
    "let", "if", "else", "for", "while", "in", "break", "return", "require", "finish", "and", "or", "not",
    "true", "false",
];

pub(super) type Parsed<T> = Result<T, Problem>;

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    depth: usize,
    /// The functions declared so far, which hide built-in ones.
    pub(super) functions: HashSet<String>,
    /// Within a function whose `return` takes a value.
    pub(super) gives_value: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, range: Range<usize>) -> Parsed<Self> {
        let tokens = tokens(text, range)?;
        Ok(Parser { text, tokens, at: 0, depth: 0, functions: HashSet::new(), gives_value: false })
    }

    /// Parses another part of the text, such as a hole.
    pub(super) fn within<T>(
        &mut self,
        range: Range<usize>,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer =
            (std::mem::replace(&mut self.tokens, tokens(self.text, range)?), std::mem::take(&mut self.at));
        let parsed = parse(self);
        (self.tokens, self.at) = outer;
        parsed
    }

    pub(super) fn peek(&self, ahead: usize) -> &Token {
        self.tokens.get(self.at + ahead).map_or(&Token::End, |(token, _)| token)
    }

    pub(super) fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    /// From `start` to the end of the last token read.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
    }

    pub(super) fn advance(&mut self) -> Span {
        let span = self.span();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    /// Whether the token `ahead` is this word or symbol.
    pub(super) fn is_at(&self, ahead: usize, wanted: &str) -> bool {
        match self.peek(ahead) {
            Token::Word(word) => word == wanted,
            Token::Symbol(symbol) => *symbol == wanted,
            _ => false,
        }
    }

    pub(super) fn is(&self, wanted: &str) -> bool {
        self.is_at(0, wanted)
    }

    /// Whether the last token read is this word.
    pub(super) fn follows(&self, wanted: &str) -> bool {
        matches!(self.tokens[..self.at].last(), Some((Token::Word(word), _)) if word == wanted)
    }

    pub(super) fn eat(&mut self, wanted: &str) -> bool {
        self.is(wanted).then(|| self.advance()).is_some()
    }

    /// `why` completes "`x` was expected": " after the name".
    pub(super) fn expect(&mut self, wanted: &str, why: &str) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`{why}"))) }
    }

    pub(super) fn expected(&self, what: &str) -> Problem {
        let span = self.span();
        let message = match self.peek(0) {
            Token::End if self.text[span.end..].trim_start().starts_with('}') => {
                "the hole ends too soon".to_owned()
            }
            Token::End => "the file ends too soon".to_owned(),
            _ => format!(
                "`{}` cannot come here",
                self.text[span.start..span.end].chars().take(30).collect::<String>()
            ),
        };
        Problem::new(span, message, format!("{what} was expected"))
    }

    /// `what` says what the name is for.
    pub(super) fn name(&mut self, what: &str) -> Parsed<Name> {
        match self.peek(0) {
            Token::Word(word) if RESERVED.contains(&&**word) => {
                Err(self.expected(what).help(format!("`{word}` is a reserved word")))
            }
            Token::Word(word) => Ok(Name { text: word.clone(), span: self.advance() }),
            _ => Err(self.expected(what)),
        }
    }

    /// Text in double quotes, or one character in single ones.
    pub(super) fn quoted(&mut self, what: &str) -> Parsed<Name> {
        let text = match self.peek(0) {
            Token::Text(text) => text.clone(),
            Token::Character(character) => character.to_string(),
            // After a variable that is called `answer`, plain text was taken to have holes.
            Token::Template(_) => {
                let span = self.advance();
                return self.within(span.start..span.end, |this| this.quoted(what));
            }
            _ => return Err(self.expected(what)),
        };
        Ok(Name { text, span: self.advance() })
    }

    /// Items between commas, up to and with `close`.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.is(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// One or more items between commas.
    pub(super) fn series<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == NESTING {
            return Err(too_deep(self.span()));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}

pub fn too_deep(span: Span) -> Problem {
    Problem::new(
        span,
        "this is nested too deeply",
        format!("the limit is {NESTING} levels, calls and chained operators included"),
    )
}
