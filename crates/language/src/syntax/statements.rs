//! Blocks and their statements.

use bestplay_text::suggestion;

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::tree::{Binding, Kind, Let, Name, Statement};
use crate::operators::Binary;
use crate::source::Problem;

const ASSIGNMENTS: [(&str, Option<Binary>); 10] = [
    ("=", None),
    ("+=", Some(Binary::Add)),
    ("-=", Some(Binary::Subtract)),
    ("*=", Some(Binary::Multiply)),
    ("/=", Some(Binary::Divide)),
    ("%=", Some(Binary::Remainder)),
    ("|=", Some(Binary::BitOr)),
    ("&=", Some(Binary::BitAnd)),
    ("<<=", Some(Binary::ShiftLeft)),
    (">>=", Some(Binary::ShiftRight)),
];

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        let open = self.span();
        self.expect("{", "").map_err(|problem| problem.help("statements go in braces, even a single one"))?;
        let mut statements = Vec::new();
        loop {
            while self.eat(";") {}
            let begins_declaration =
                ["move", "goal", "minimize", "maximize", "state", "fn"].iter().any(|word| self.is(word))
                    && matches!(self.peek(1), Token::Word(_));
            if *self.peek(0) == Token::End || begins_declaration {
                return Err(Problem::new(
                    open,
                    "this `{` is not closed",
                    "a `}` was expected before the next declaration",
                ));
            }
            if self.eat("}") {
                return Ok(statements);
            }
            if matches!(statements.last(), Some(Statement::Split(..)))
                && !self.is("finish")
                && !self.is("return")
            {
                return Err(self.after_split());
            }
            statements.push(self.nested(Self::statement)?);
        }
    }

    /// What follows `let name`.
    pub(super) fn rest_of_let(&mut self, name: Name) -> Parsed<Let> {
        let mut indexes = Vec::new();
        while self.eat("[") {
            let unnamed = Name { text: String::new(), span: self.span() };
            indexes.push(match self.is_at(1, "in") {
                true => self.binding("in")?,
                false => Binding { name: unnamed, domain: self.domain()?, filter: None },
            });
            self.expect("]", "")?;
        }
        if self.is(":") {
            return Err(self
                .expected("`=`")
                .help("`let` takes its type from its value; a part of the position is a `state`"));
        }
        self.expect("=", " and the value")?;
        Ok(Let { name, indexes, value: self.test()? })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.span();
        Ok(if self.eat("let") {
            let name = self.name("a name")?;
            Statement::Let(self.rest_of_let(name)?)
        } else if self.eat("if") {
            let test = self.test()?;
            let then = self.block()?;
            let otherwise = match self.eat("else") {
                true if self.is("if") => vec![self.nested(Self::statement)?],
                true => self.block()?,
                false => Vec::new(),
            };
            Statement::If(test, then, otherwise)
        } else if self.eat("for") {
            if self.is("(") {
                return Err(self.expected("a name").help("a loop is written `for i in 1..n { ... }`"));
            }
            Statement::For(self.series(|this| this.filtered("in"))?, self.block()?)
        } else if self.eat("while") {
            Statement::While(self.test()?, self.block()?)
        } else if self.eat("require") {
            Statement::Require(self.test()?)
        } else if self.eat("break") {
            Statement::Break(start)
        } else if self.eat("finish") {
            Statement::Finish(start)
        } else if self.is_of_player() {
            Statement::OfPlayer(self.name("a statement")?)
        } else if self.is("split") && (self.is_at(1, "{") || self.is_at(1, "for")) {
            self.split()?
        } else if self.gives_value && self.eat("return") {
            if self.is("}") || self.is(";") {
                return Err(self.expected("the function's value"));
            }
            Statement::Give(self.test()?)
        } else if self.eat("return") {
            let is_on_same_line = !self.text[start.end..self.span().start.max(start.end)].contains('\n');
            let is_value = !matches!(self.peek(0), Token::Word(_))
                || ["}", ";", "+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "in", "and", "or"]
                    .iter()
                    .any(|next| self.is_at(1, next));
            if is_on_same_line && is_value && !self.is("}") && !self.is(";") {
                return Err(self.expected("`}`").help(
                    "`return` takes a value only in a function that names its type: `fn f(a) -> int { … }`",
                ));
            }
            Statement::Return(start)
        } else {
            self.call_or_assignment()?
        })
    }

    /// These words may be names too.
    fn is_of_player(&self) -> bool {
        let stands_alone = matches!(self.peek(1), Token::Word(_)) || self.is_at(1, ";") || self.is_at(1, "}");
        stands_alone && ["again", "win", "lose"].iter().any(|word| self.is(word))
    }

    fn split(&mut self) -> Parsed<Statement> {
        let word = self.advance();
        let is_loop = self.eat("for");
        if is_loop && self.is("each") && !self.is_at(1, "in") {
            return Err(self.expected("a name").help("write `split for i in 1..n { … }`"));
        }
        let bindings = if is_loop { self.series(|this| this.filtered("in"))? } else { Vec::new() };
        let mut blocks = vec![self.block()?];
        while self.is("and") {
            if !bindings.is_empty() || self.is_at(1, "for") {
                return Err(Problem::new(self.span(), "a `split for` has one block", "it takes no `and`")
                    .help("give the loop one more value, and tell that from the others with `if`"));
            }
            self.advance();
            blocks.push(self.block()?);
        }
        Ok(Statement::Split(word, bindings, blocks))
    }

    fn after_split(&self) -> Problem {
        if self.is(",") || self.is("or") || self.is("{") {
            return self
                .expected("`and`")
                .help("all parts are played; a choice is made by a move's parameter");
        }
        Problem::new(self.span(), "this is never run", "the `split` before it ends the move")
            .help("move it above the `split`, or into one of its blocks")
    }

    fn no_statement(&self, expected: &str) -> Problem {
        let problem = self.expected(expected);
        if self.gives_value {
            problem.help("to give the function's value, write `return` before it")
        } else {
            problem
        }
    }

    fn call_or_assignment(&mut self) -> Parsed<Statement> {
        if !matches!(self.peek(0), Token::Word(_)) || self.is("else") {
            return Err(self.no_statement("a statement"));
        }
        let target = self.indexed()?;
        if let Some((_, operator)) = ASSIGNMENTS.iter().find(|(symbol, _)| self.eat(symbol)) {
            return Ok(Statement::Assign(target, *operator, self.test()?));
        }
        let expected = self.no_statement("`=`, `+=` or another assignment");
        let unknown = |help: &str| Problem::new(target.span, "this is no statement", help);
        Err(match target.kind {
            Kind::Call(name, arguments) => return Ok(Statement::Call(name, arguments)),
            _ if self.is("==") => expected.help("write `=` to assign, or `require` before a test"),
            _ if self.is("-") && self.is_at(1, "-") => expected.help("write `-= 1`"),
            _ if self.is(",") => expected.help("assign one at a time, or write `swap(a, b)`"),
            Kind::Name(word) => match &*word {
                "elif" | "elseif" | "elsif" => unknown("write `else if`"),
                "split" => unknown("write `split { … } and { … }`, or `split for i in 1..n { … }`"),
                "continue" => unknown("put the rest of the round in an `if`"),
                "int" | "var" | "auto" | "long" | "const" => unknown("a local is declared with `let`"),
                "assume" | "assert" => unknown("in a move, write `require`"),
                _ => match suggestion(&word, ["require", "finish", "return", "break", "while"]) {
                    Some(close) => unknown("an assignment or a call was expected").suggest(Some(close)),
                    None => expected,
                },
            },
            _ => expected,
        })
    }
}
