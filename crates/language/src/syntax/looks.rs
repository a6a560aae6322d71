//! `look '*' green crate on '.' "box on a target"`

use bestplay_text::suggestion;

use super::declarations::WORDS;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::look::{COLOURS, Look, SHAPES};
use crate::source::Problem;

/// The characters of one range.
const MOST: usize = 1024;

impl Parser<'_> {
    pub(super) fn look(&mut self) -> Parsed<Look> {
        let mut look = Look { characters: self.drawn_characters()?, ..Look::default() };
        let mut shape = None;
        loop {
            let word = match self.peek(0) {
                Token::Text(_) if look.name.is_none() => {
                    look.name = Some(self.quoted("")?.text);
                    continue;
                }
                Token::Word(word) if !WORDS.contains(&&**word) => word.replace("gray", "grey"),
                _ => return Ok(Look { shape: shape.unwrap_or_default(), ..look }),
            };
            let span = self.advance();
            let is_second = if let Some(colour) = COLOURS.into_iter().find(|colour| *colour == word) {
                look.colour.replace(colour).is_some()
            } else if let Some((_, named)) = SHAPES.into_iter().find(|(name, _)| *name == word) {
                shape.replace(named).is_some()
            } else {
                match &*word {
                    "joined" => std::mem::replace(&mut look.is_joined, true),
                    "lettered" => std::mem::replace(&mut look.is_lettered, true),
                    "on" => look
                        .ground
                        .replace(self.character("the character underneath, such as '.',")?)
                        .is_some(),
                    _ => {
                        let shapes = SHAPES.map(|(name, _)| name);
                        let words = [&COLOURS[..], &shapes, &["joined", "lettered", "on"], &WORDS].concat();
                        let problem = Problem::new(
                            span,
                            format!("`{word}` is no colour and no shape"),
                            "in this `look`",
                        );
                        return Err(match suggestion(&word, words) {
                            None => problem.help(format!(
                                "the colours are {}; the shapes are {}",
                                COLOURS.join(", "),
                                shapes.join(", ")
                            )),
                            close => problem.suggest(close),
                        });
                    }
                }
            };
            if is_second {
                let label = "for two shapes in one cell, give the lower a character and write `on`";
                return Err(Problem::new(span, "a look has one colour, one shape and one ground", label));
            }
        }
    }

    fn drawn_characters(&mut self) -> Parsed<Vec<char>> {
        let start = self.span();
        if !self.is_at(1, "..") {
            return Ok(self.quoted("characters, such as '#', \"ab\" or 'A'..'Z',")?.text.chars().collect());
        }
        let first = self.character("a character in single quotes")?;
        self.advance();
        let last = self.character("a character in single quotes")?;
        if !(1..=MOST).contains(&(first..=last).count()) {
            let label = format!("1 to {MOST} characters were expected");
            return Err(Problem::new(self.since(start), "a look cannot have this range", label));
        }
        Ok((first..=last).collect())
    }

    fn character(&mut self, what: &str) -> Parsed<char> {
        let &Token::Character(character) = self.peek(0) else { return Err(self.expected(what)) };
        self.advance();
        Ok(character)
    }
}
