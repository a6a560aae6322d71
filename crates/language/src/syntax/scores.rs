//! What follows `minimize`, `maximize`, `expected`, `probability`, `players` and `stuck`.

use bestplay_base::aim::Aim;

use super::declarations::WORDS;
use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::tree::{Declared, Score};
use crate::source::Problem;

/// The words that, before `from`, name a bottleneck and begin no declaration.
const NAMELESS: [&str; 9] =
    ["game", "start", "answer", "draw", "tests", "graph", "count", "hopeless", "unordered"];

impl Parser<'_> {
    pub(super) fn objective(&mut self, aim: Aim) -> Parsed<Declared> {
        // A score may be called `expected` or `probability`.
        let names_score = match self.peek(1) {
            Token::Word(next) if next == "count" => self.is_at(2, "plays"),
            Token::Word(next) => next == "then" || WORDS.contains(&&**next),
            next => *next == Token::End || self.is_at(1, ";"),
        };
        match ["expected", "probability"].into_iter().find(|word| !names_score && self.eat(word)) {
            Some(word) => self.chance(word, Some(aim)),
            None => self.scores(aim).map(Declared::Scores),
        }
    }

    /// What follows `word`, which is `expected` or `probability`.
    pub(super) fn chance(&mut self, word: &str, aim: Option<Aim>) -> Parsed<Declared> {
        let declared = match word {
            "expected" => Declared::Expected(aim, self.name("`moves`, or a name for the score,")?),
            _ => Declared::Probability(aim, self.test()?),
        };
        if self.is("then") {
            return Err(Problem::new(
                self.span(),
                "a game with chance has one score",
                "the next declaration was expected",
            ));
        }
        Ok(declared)
    }

    pub(super) fn players(&mut self) -> Parsed<Declared> {
        let start = self.span();
        let names = self.series(|this| this.name("a player's name"))?;
        names.try_into().map(Declared::Players).map_err(|_| {
            Problem::new(self.since(start), "`players` takes two names", "such as `players Alice, Bob`")
        })
    }

    pub(super) fn stuck(&mut self) -> Parsed<Declared> {
        let ending = [("wins", 1), ("draws", 0), ("loses", -1)].into_iter().find(|(word, _)| self.eat(word));
        ending
            .map(|(_, result)| Declared::Stuck(result))
            .ok_or_else(|| self.expected("`loses`, `wins` or `draws`"))
    }

    fn scores(&mut self, mut aim: Aim) -> Parsed<Vec<Score>> {
        let mut scores = vec![self.score(aim)?];
        while self.eat("then") {
            if self.eat("minimize") {
                aim = Aim::Least;
            } else if self.eat("maximize") {
                aim = Aim::Greatest;
            }
            scores.push(self.score(aim)?);
        }
        Ok(scores)
    }

    /// A score may be called `highest`, and `state from: 0..3` may follow it.
    fn is_bottleneck(&self) -> bool {
        let Token::Word(next) = self.peek(1) else { return false };
        let is_name = !WORDS.contains(&&**next) || NAMELESS.contains(&&**next) && self.is_at(2, "from");
        (self.is("highest") || self.is("lowest")) && is_name && next != "then" && next != "and"
    }

    fn bottleneck(&mut self, aim: Aim) -> Parsed<Score> {
        let (word, form) = match aim {
            Aim::Least => ("highest", "minimize highest effort from 0"),
            Aim::Greatest => ("lowest", "maximize lowest width from 1000"),
        };
        if !self.eat(word) {
            let message = "a bottleneck is `minimize highest` or `maximize lowest`";
            return Err(Problem::new(self.span(), message, format!("`{word}` was expected")).help(
                "for the best single value on the way, keep it in a `state`, and score each change of it",
            ));
        }
        let name = self.name("a name for the bottleneck")?;
        self.expect("from", " and the value before any move")
            .map_err(|problem| problem.help(format!("a bottleneck says where it starts: `{form}`")))?;
        Ok(Score { aim, name, from: Some(self.expression()?) })
    }

    fn score(&mut self, aim: Aim) -> Parsed<Score> {
        if self.is_bottleneck() {
            return self.bottleneck(aim);
        }
        let what =
            if aim == Aim::Least { "`moves`, or a name for the score," } else { "a name for the score" };
        let name = self.name(what)?;
        let label = "`then` or the next declaration was expected";
        if let Token::Word(second) = self.peek(1)
            && (self.is(",") || self.is("and"))
        {
            let second = if second == "then" { "moves" } else { second };
            return Err(Problem::new(self.span(), "several scores are joined by `then`", label).help(
                format!("to let `{second}` settle ties in `{0}`, write `{0} then {second}`", name.text),
            ));
        }
        if ["+", "-", "*", "/", "%", "(", "["].iter().any(|symbol| self.is(symbol)) {
            return Err(Problem::new(self.span(), "a score is a single name", label).help(
                "a score is no formula: name it, as in `minimize cost`, and write `cost += ...` in the moves",
            ));
        }
        Ok(Score { aim, name, from: None })
    }
}
