//! The declarations of a file.

use bestplay_base::aim::Aim;
use bestplay_text::suggestion;

use super::lexer::{StringPart, Token};
use super::parser::{Parsed, Parser};
use super::tree::{Answer, Body, Declaration, Declared, Kind, Name, Part, Template};
use crate::limits::PLACES;
use crate::program::Notation;
use crate::source::Problem;

pub(super) const WORDS: [&str; 23] = [
    "game",
    "cases",
    "input",
    "assume",
    "option",
    "let",
    "state",
    "start",
    "fn",
    "move",
    "goal",
    "minimize",
    "maximize",
    "estimate",
    "answer",
    "draw",
    "tests",
    "graph",
    "count",
    "hopeless",
    "unordered",
    "look",
    "for",
];

impl Parser<'_> {
    pub(super) fn declarations(&mut self) -> Parsed<Vec<Declaration>> {
        let mut declarations = Vec::new();
        loop {
            while self.eat(";") {}
            let word = match self.peek(0) {
                Token::End => return Ok(declarations),
                Token::Word(word) => Name { text: word.clone(), span: self.advance() },
                _ => return Err(self.expected("a declaration, such as `input`, `state`, `move` or `goal`,")),
            };
            declarations.push(Declaration { kind: self.declaration(&word)?, word });
        }
    }

    fn declaration(&mut self, word: &Name) -> Parsed<Declared> {
        Ok(match &*word.text {
            "game" => Declared::Title(self.quoted("a title in quotes")?.text),
            "cases" => Declared::Cases(self.cases()?),
            "input" if self.eat("for") => self.input_for()?,
            "input" if matches!(self.peek(0), Token::Text(text) if text.is_empty()) => {
                self.advance();
                Declared::Input(Vec::new())
            }
            "input" => Declared::Input(self.series(Self::field)?),
            "graph" => Declared::Graph(self.graph()?),
            "assume" if self.is("solvable") && self.ends_test(1) => {
                self.advance();
                // A message needs no keeping, since the error shows its line.
                if matches!(self.peek(0), Token::Text(_)) {
                    self.advance();
                }
                Declared::Solvable
            }
            "assume" => Declared::Assume(self.assume(false)?),
            "tests" => {
                self.expect("keep", " and a limit, as in `tests keep n != m`,")?;
                Declared::Assume(self.assume(true)?)
            }
            "option" => {
                let binding = self.binding(":")?;
                self.expect("=", " and the option's default")?;
                Declared::Option(binding.name, binding.domain, self.expression()?)
            }
            "for" if self.eat("each") => {
                let binding = self.binding("in")?;
                if self.is(",") || self.is("where") {
                    let help = "it takes one range; number the questions, and look each up with `let`";
                    return Err(self.expected("the end of `for each`").help(help));
                }
                let joint = self.eat("joined").then(|| self.quoted("the text between answers, in quotes,"));
                Declared::Each(binding, joint.transpose()?.map(|joint| joint.text))
            }
            "let" | "state" if self.is_find() => self.find(word.text == "state")?,
            "let" => {
                let name = self.name("a name")?;
                let declared = self.rest_of_let(name)?;
                if self.is("{") {
                    Declared::Computed(declared, self.block()?)
                } else {
                    Declared::Let(declared)
                }
            }
            "state" => Declared::State(self.series(|this| {
                Ok((this.variable()?, this.eat("=").then(|| this.expression()).transpose()?))
            })?),
            "start" => Declared::Start(self.block()?),
            "fn" => self.function()?,
            "move" => self.a_move()?,
            "goal" => Declared::Goal(self.test()?),
            "minimize" => self.objective(Aim::Least)?,
            "maximize" => self.objective(Aim::Greatest)?,
            "expected" | "probability" => self.chance(&word.text, None)?,
            "count" => {
                let help =
                    "`count plays` counts all plays; with a score, `answer \"{count}\"` counts the best";
                self.expect("plays", "").map_err(|problem| problem.help(help))?;
                if self.is("%") || self.is_modulo_word() {
                    return Err(self
                        .expected("the next declaration")
                        .help("a modulus goes in the answer: `answer \"{count % 1000000007}\"`"));
                }
                Declared::CountPlays
            }
            "players" => self.players()?,
            "stuck" => self.stuck()?,
            "estimate" => Declared::Estimate(self.expression()?),
            "hopeless" => Declared::Hopeless(self.test()?),
            "unordered" => Declared::Unordered(self.series(|this| this.name("the name of a `state` array"))?),
            "look" => Declared::Look(self.look()?),
            "answer" => self.answer()?,
            "draw" => {
                self.expect("(", "")?;
                let bindings = self.list(")", |this| this.binding(":"))?;
                self.expect("=", " and the character to draw")?;
                Declared::Draw(bindings, self.expression()?)
            }
            other => {
                let label = "`input`, `state`, `move`, `goal` or another declaration was expected";
                let problem = Problem::new(word.span, format!("`{other}` begins no declaration"), label);
                return Err(match other {
                    "def" | "function" | "func" => problem.suggest(Some("fn")),
                    "const" => problem.suggest(Some("let")),
                    "var" | "int" => problem.suggest(Some("state")),
                    "output" | "print" => problem.suggest(Some("answer")),
                    "joined" | "otherwise" | "unbounded" => problem.help(format!(
                        "it stands once, after the answer and before any `within`: `answer \"{{best}}\" {other} \"…\"`"
                    )),
                    "within" => problem.help("it comes last in an `answer`"),
                    "noting" => problem.help("it stands once, after `otherwise \"…\"`"),
                    "require" => problem.help("`require` belongs in a move; about the input, write `assume`"),
                    "for" => problem.help(
                        "statements belong in a `move`, an `fn` or `start { }`; for one answer to each value, write \
                         `for each x in 1..n`",
                    ),
                    "if" | "while" => {
                        problem.help("statements belong in a `move`, an `fn` or `start { }`")
                    }
                    _ => problem.suggest(suggestion(other, WORDS.into_iter().chain(["players", "stuck", "expected", "probability"]))),
                });
            }
        })
    }

    fn ends_test(&self, ahead: usize) -> bool {
        match self.peek(ahead) {
            Token::Symbol(symbol) => *symbol == ";",
            Token::Word(word) => !["and", "or", "in"].contains(&&**word),
            _ => true,
        }
    }

    fn is_modulo_word(&self) -> bool {
        self.is("mod") || self.is("modulo")
    }

    fn is_find(&self) -> bool {
        self.is_at(1, ",")
            || self.is_at(1, "=")
                && self.is_at(2, "find")
                && self.is_at(3, "(")
                && !self.functions.contains("find")
    }

    fn find(&mut self, is_state: bool) -> Parsed<Declared> {
        let names = self.series(|this| this.name("a name"))?;
        let help = "several names at once take their values from `find`; otherwise declare each by itself";
        self.expect("=", "").map_err(|problem| problem.help(help))?;
        let start = self.span();
        self.expect("find", "").map_err(|problem| problem.help(help))?;
        self.expect("(", "")?;
        let array = self.expression()?;
        self.expect(",", " and the value to find")?;
        let wanted = self.expression()?;
        self.expect(")", "")?;
        Ok(Declared::Find { names, is_state, array, wanted, span: self.since(start) })
    }

    fn function(&mut self) -> Parsed<Declared> {
        let name = self.name("the function's name")?;
        self.expect("(", "")?;
        let parameters = self.list(")", |this| {
            Ok((
                this.name("a parameter")?,
                this.eat(":").then(|| this.name("`int`, `bool` or `char`")).transpose()?,
            ))
        })?;
        let body = match () {
            () if self.eat("=") => Body::Value(self.test()?),
            () if self.eat("->") => self.giving_body()?,
            () if self.is("{") => Body::Block(self.block()?),
            () => return Err(self.expected("`=` and a value, or `{` and statements,")),
        };
        self.functions.insert(name.text.clone());
        Ok(Declared::Function(name, parameters, body))
    }

    fn giving_body(&mut self) -> Parsed<Body> {
        let of = self.name("`int`, `bool` or `char`")?;
        if self.is("=") {
            return Err(self
                .expected("`{`")
                .help("after `=`, the type follows from the value: `fn f(a) = a + 1`"));
        }
        self.gives_value = true;
        let block = self.block();
        self.gives_value = false;
        Ok(Body::Giving(of, block?))
    }

    fn a_move(&mut self) -> Parsed<Declared> {
        let name = self.name("the move's name")?;
        let parameters = if self.eat("(") { self.list(")", |this| this.filtered(":"))? } else { Vec::new() };
        let label = self.eat("as").then(|| self.template()).transpose()?;
        let mut second_label = None;
        if label.is_some() && self.eat("or") {
            second_label = Some((self.template()?, self.eat("if").then(|| self.test()).transpose()?));
        }
        Ok(Declared::Move { name, parameters, label, second_label, body: self.block()? })
    }

    fn answer(&mut self) -> Parsed<Declared> {
        let text = self.template()?;
        let mut joint = None;
        let mut otherwise = None;
        let mut unbounded = None;
        let mut note = None;
        loop {
            if joint.is_none() && self.eat("joined") {
                joint = Some(self.quoted("the text between moves, in quotes,")?.text);
            } else if otherwise.is_none() && self.eat("otherwise") {
                otherwise = Some(self.template()?);
            } else if unbounded.is_none() && self.eat("unbounded") {
                unbounded = Some(self.template()?);
            } else if note.is_none() && otherwise.is_some() && self.eat("noting") {
                note = Some(self.template()?);
            } else {
                let within = self.eat("within").then(|| self.tolerance()).transpose()?;
                return Ok(Declared::Answer(Answer { text, joint, otherwise, unbounded, note, within }));
            }
        }
    }

    fn tolerance(&mut self) -> Parsed<usize> {
        let &Token::Tolerance(places @ ..=PLACES) = self.peek(0) else {
            return Err(self.expected("an error such as `1e-9`"));
        };
        self.advance();
        Ok(places as usize)
    }

    /// What follows the colon of a hole.
    fn notation(&mut self) -> Parsed<Notation> {
        if self.eat("fraction") {
            return Ok(Notation::Fraction);
        }
        let (true, &Token::Number(places)) = (self.eat("."), self.peek(0)) else {
            return Err(self.expected("a format, such as `.2` for two places or `fraction`,"));
        };
        let span = self.advance();
        if places > PLACES {
            return Err(Problem::new(span, "these are too many places", format!("the limit is {PLACES}")));
        }
        Ok(Notation::Places(places as usize))
    }

    pub(super) fn template(&mut self) -> Parsed<Template> {
        let Token::Template(pieces) = self.peek(0).clone() else {
            return Err(self.expected("text in double quotes").help("values go in holes: \"{best}\""));
        };
        self.advance();
        let hole = |this: &mut Self| {
            let mut value = this.test()?;
            if this.eat(":") {
                let (start, notation) = (value.span, this.notation()?);
                value = this.node(Kind::Formatted(value.into(), notation), start)?;
            }
            match this.peek(0) {
                Token::End => Ok(Part::Hole(value)),
                _ if this.is_modulo_word() => Err(this.expected("`}`").help("write `%` for a remainder")),
                _ => Err(this.expected("`}`")),
            }
        };
        let parts = pieces.into_iter().map(|piece| match piece {
            StringPart::Text(text) => Ok(Part::Text(text)),
            StringPart::Hole(range) => self.within(range, hole),
        });
        parts.collect()
    }
}
