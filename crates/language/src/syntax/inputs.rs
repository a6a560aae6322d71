//! The declarations that describe the input.

use bestplay_input::Framing;
use bestplay_text::suggestion;

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::tree::{Assume, Cases, Declared, Extent, Field, Graph, Name, Variable};
use crate::source::{Problem, Span};

const WORD: &str = "a word names its lengths and its characters: `word 1..100 of 'a'..'z'`";
const LAYOUTS: [&str; 3] = ["spaced", "unspaced", "flat"];
const PROPERTIES: [&str; 4] = ["directed", "simple", "connected", "acyclic"];

impl Parser<'_> {
    pub(super) fn cases(&mut self) -> Parsed<Cases> {
        let is_to_end = self.eat("*");
        let framing = match is_to_end {
            true if self.is("numbered") => Some(Framing::Numbered),
            true => return Ok(Cases::ToEnd),
            false if self.is("paragraphs") => Some(Framing::Paragraphs),
            false => self.is("xsb").then_some(Framing::Xsb),
        };
        if let Some(framing) = framing {
            return Ok(Cases::Framed(framing, self.advance()));
        }
        if self.eat("until") {
            return self.quoted("the closing tokens, such as \"0 0\",").map(Cases::Until);
        }
        let low = self.bound()?;
        self.expect("..", " and the most cases")?;
        Ok(Cases::Counted(low, self.bound()?))
    }

    fn extent(&mut self) -> Parsed<Extent> {
        self.range("an array names its first and last index: `a[1..n]`")
    }

    /// `help` is for a range that has only one end.
    fn range(&mut self, help: &str) -> Parsed<Extent> {
        let low = self.bound()?;
        if !self.eat("..") {
            return Err(self.expected("`..`").help(help));
        }
        let high = if self.eat("*") { None } else { Some(self.bound()?) };
        Ok(Extent { span: self.since(low.span), low, high })
    }

    pub(super) fn variable(&mut self) -> Parsed<Variable> {
        let (name, extents) = self.up_to_type()?;
        Ok(Variable { name, extents, domain: self.domain()? })
    }

    fn up_to_type(&mut self) -> Parsed<(Name, Vec<Extent>)> {
        let name = self.name("a name")?;
        let mut extents = Vec::new();
        while self.eat("[") {
            extents.push(self.extent()?);
            self.expect("]", "")?;
        }
        if !self.eat(":") {
            let help = format!("every variable names the values that it can take: `{}: 0..100`", name.text);
            return Err(self.expected("`:` and a range").help(help));
        }
        Ok((name, extents))
    }

    /// Whether the type `word` comes next. In `word - 1..9` and `word(2)..9` it is a name of the file's.
    fn is_word_type(&self) -> bool {
        self.is("word")
            && match self.peek(1) {
                Token::Symbol("(") => !self.functions.contains("word"),
                Token::Symbol(symbol) => [",", ";", "}"].contains(symbol),
                _ => true,
            }
    }

    /// `word 1..9 of`, up to the characters.
    fn word_lengths(&mut self) -> Parsed<Extent> {
        self.advance();
        let is_characters = |ahead| matches!(self.peek(ahead), Token::Character(_) | Token::Text(_));
        if is_characters(0) || self.is("of") && is_characters(1) {
            return Err(self.expected("the range of its length").help(WORD));
        }
        let help = format!("{WORD}; for one length, write `10..10`");
        let lengths = self.range(&help).map_err(|problem| problem.help(help))?;
        self.expect("of", " and the word's characters").map_err(|problem| problem.help(WORD))?;
        Ok(lengths)
    }

    /// Whether `word` comes next, and not as the name of the next field of an `input for`.
    fn is_keyword(&self, word: &str) -> bool {
        self.is(word) && !self.is_at(1, ":") && !self.is_at(1, "[")
    }

    pub(super) fn field(&mut self) -> Parsed<Field> {
        let (name, extents) = self.up_to_type()?;
        let word = self.is_word_type().then(|| self.word_lengths()).transpose()?;
        let is_text = word.is_some() || ["string", "String", "str", "text"].iter().any(|it| self.is(it));
        let domain = self.domain().map_err(|problem| if is_text { problem.help(WORD) } else { problem })?;
        if self.is_keyword("of") {
            return Err(
                Problem::new(self.span(), "`of` follows only the lengths of a word", "here").help(WORD)
            );
        }
        let variable = Variable { name, extents, domain };
        let [mut once, mut some, mut border] = [None, None, None];
        let mut distinct = false;
        let mut is_border_for_tests = false;
        let mut layout = Vec::new();
        let mut scaled = None;
        loop {
            if self.eat("distinct") {
                distinct = true;
            } else if scaled.is_none() && self.is_keyword("scaled") {
                scaled = Some(self.scale()?);
            } else if LAYOUTS.iter().any(|word| self.is_keyword(word)) {
                layout.push(self.name("a layout")?);
            } else if once.is_none() && self.eat("once") {
                once = Some(self.quoted("characters in quotes")?);
            } else if some.is_none() && self.eat("some") {
                some = Some(self.quoted("characters in quotes")?);
            } else if border.is_none() && (self.is("border") || self.is("tests") && self.is_at(1, "border")) {
                is_border_for_tests = self.eat("tests");
                self.advance();
                border = Some(self.quoted("characters in quotes")?);
            } else {
                return Ok(Field {
                    variable,
                    distinct,
                    once,
                    some,
                    border,
                    is_border_for_tests,
                    word,
                    scaled,
                    layout,
                });
            }
        }
    }

    /// The decimal places of `scaled 100`.
    fn scale(&mut self) -> Parsed<(usize, Span)> {
        let word = self.advance();
        match *self.peek(0) {
            Token::Number(scale @ 1..=1_000_000_000_000_000_000) if scale == 10u64.pow(scale.ilog10()) => {
                Ok((scale.ilog10() as usize, word.to(self.advance())))
            }
            _ => Err(self.expected("a power of ten").help("`scaled 100` reads 0.57 as 57")),
        }
    }

    pub(super) fn input_for(&mut self) -> Parsed<Declared> {
        let index = self.name("a name for the line's number")?;
        self.expect("in", "")?;
        let extent = self.extent()?;
        let mut fields = Vec::new();
        let mut assumes = Vec::new();
        self.expect("{", "")?;
        while fields.is_empty() || !self.eat("}") {
            if !fields.is_empty() && !self.is_at(1, ":") && self.eat("assume") {
                assumes.push(self.assume(false)?);
            } else if !fields.is_empty() && self.is_at(1, "keep") && self.eat("tests") {
                self.advance();
                assumes.push(self.assume(true)?);
            } else if self.is("graph") && self.is_at(1, "(") {
                return Err(self.expected("`}`").help("`graph` speaks of all the records, and follows them"));
            } else {
                fields.push(self.field()?);
            }
            while self.eat(",") || self.eat(";") {}
        }
        Ok(Declared::InputFor { index, extent, fields, assumes })
    }

    pub(super) fn assume(&mut self, is_for_tests: bool) -> Parsed<Assume> {
        let test = self.test()?;
        let message = matches!(self.peek(0), Token::Text(_) | Token::Template(_))
            .then(|| self.quoted(""))
            .transpose()?;
        Ok(Assume { test, message: message.map(|message| message.text), is_for_tests })
    }

    pub(super) fn graph(&mut self) -> Parsed<Graph> {
        self.expect("(", " and the arrays of the edges' ends, as in `graph (a, b) on 1..n`,")?;
        let from = self.name("the name of an array")?;
        self.expect(",", " and the array of the other ends")?;
        let to = self.name("the name of an array")?;
        self.expect(")", "")?;
        self.expect("on", " and the range of the vertices")?;
        let vertices = self.range("name the first vertex and the last: `on 1..n`")?;
        let mut properties = Vec::new();
        while PROPERTIES.iter().any(|word| self.is(word)) {
            properties.push(self.name("a property")?);
        }
        match self.mistaken_property() {
            Some(help) => Err(self.expected("`directed`, `simple`, `connected` or `acyclic`").help(help)),
            None => Ok(Graph { ends: [from, to], vertices, properties }),
        }
    }

    /// Advice, if what comes next was meant for a property of the graph and begins no declaration.
    fn mistaken_property(&self) -> Option<String> {
        let word = match self.peek(0) {
            Token::Word(word) => word.to_lowercase(),
            Token::Symbol(symbol) => (*symbol).to_owned(),
            _ => return None,
        };
        let help = match &*word {
            "tree" => "a tree is `connected acyclic`",
            "forest" => "a forest is `acyclic`",
            "dag" => "write `directed acyclic`",
            "undirected" | "bidirectional" => "a graph is undirected unless it says `directed`",
            "weighted" => "a weight is one more field of the records, and needs no mention here",
            "cyclic" | "disconnected" | "multigraph" => "whatever no property forbids is allowed",
            "bipartite" | "planar" | "complete" | "strongly" | "rooted" => "say anything else with `assume`",
            "," | "and" => "only spaces stand between properties",
            _ => return suggestion(&word, PROPERTIES).map(|close| format!("did you mean `{close}`?")),
        };
        Some(help.to_owned())
    }
}
