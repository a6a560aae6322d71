//! Labels and answers: text with holes.

use super::expressions::Value;
use super::scope::Meaning;
use super::scores::HOLES;
use super::{Checked, Checker};
use crate::operators::Binary;
use crate::program::{
    Answer, Exact, Expression, Fact, Kind, Node, Notation, Part, Program, Role, Text, Type,
};
use crate::source::{Problem, Span};
use crate::syntax::tree;

/// When a text of the answer is printed.
#[derive(Clone, Copy)]
enum Occasion {
    Best,
    NoPlay,
    Unbounded,
}

pub(super) fn default_answer(program: &Program, span: Span) -> Answer {
    let (counts_plays, has_chance) = (program.counts_plays, program.chance.is_some());
    let fact = match &program.players {
        _ if counts_plays => Fact::Count,
        Some(players) if players.stuck.is_some() && !has_chance => Fact::Winner,
        _ => Fact::Best,
    };
    let text = match has_chance {
        true => Text::Number(Exact::Mean(span), Answer::default().notation()),
        false => Text::Value(Expression::new(Kind::Fact(fact), span), Type::Integer),
    };
    let parts = vec![Part { text, reads: vec![fact], variables: Vec::new() }];
    Answer {
        otherwise: counts_plays.then(|| parts.clone()),
        unbounded: None,
        note: None,
        within: None,
        parts,
        joint: " ".into(),
    }
}

fn shows_play(part: &Part) -> bool {
    part.text.most_plays() > 0
        || part
            .reads
            .iter()
            .any(|fact| matches!(fact, Fact::Length | Fact::Shortest | Fact::Longest | Fact::Move))
}

impl Checker<'_> {
    pub(super) fn label(&mut self, written: &tree::Template) -> Checked<Vec<Text>> {
        let text = |part: &tree::Part| match part {
            tree::Part::Text(text) => Ok(Text::Plain(text.clone())),
            tree::Part::Hole(hole) => self.hole(hole),
        };
        written.iter().map(text).collect()
    }

    pub(super) fn answer(&mut self, written: &tree::Answer) -> Checked<()> {
        let tree::Answer { text, joint, otherwise, unbounded, note, within } = written;
        self.program.answer.within = *within;
        let parts = self.parts(text, Occasion::Best)?;
        self.program.answer.otherwise = match otherwise {
            Some(text) => Some(self.parts(text, Occasion::NoPlay)?),
            None if self.program.counts_plays && !parts.iter().any(shows_play) => Some(parts.clone()),
            None => None,
        };
        self.program.answer.unbounded =
            unbounded.as_ref().map(|text| self.parts(text, Occasion::Unbounded)).transpose()?;
        self.program.answer.note =
            note.as_ref().map(|text| self.parts(text, Occasion::NoPlay)).transpose()?;
        self.program.answer.parts = parts;
        self.program.answer.joint = joint.clone().unwrap_or_else(|| " ".into());
        Ok(())
    }

    fn parts(&mut self, written: &tree::Template, occasion: Occasion) -> Checked<Vec<Part>> {
        let part = |part: &tree::Part| match part {
            tree::Part::Text(text) => {
                Ok(Part { text: Text::Plain(text.clone()), reads: Vec::new(), variables: Vec::new() })
            }
            tree::Part::Hole(hole) => self.hole_of_answer(hole, occasion),
        };
        written.iter().map(part).collect()
    }

    fn hole_of_answer(&mut self, hole: &tree::Expression, occasion: Occasion) -> Checked<Part> {
        let mark = self.mark();
        self.facts = Some(Vec::new());
        let text = self.hole(hole)?;
        let variables = self.read_since(mark).collect();
        let part = Part { text, reads: self.facts.take().unwrap_or_default(), variables };
        self.must_keep_mean_exact(&part.text)?;
        if let Some(id) = self.reads_any(mark, Role::State) {
            return Err(position_in_answer(&self.program.variables[id].name, hole.span));
        }
        let is_score =
            |fact: &Fact| matches!(fact, Fact::Best | Fact::Later(_) | Fact::Winner | Fact::Grundy);
        let message = match occasion {
            Occasion::NoPlay if shows_play(&part) || part.reads.iter().any(is_score) => {
                "`otherwise` is printed when no play ends the game"
            }
            Occasion::Unbounded if shows_play(&part) || part.reads.iter().any(|&fact| fact != Fact::Case) => {
                "`unbounded` is printed when no play is best"
            }
            _ => return Ok(part),
        };
        Err(Problem::new(hole.span, message, "so there is no such value"))
    }

    fn hole(&mut self, written: &tree::Expression) -> Checked<Text> {
        Ok(match &written.kind {
            tree::Kind::Text(text) => Text::Plain(text.clone()),
            tree::Kind::Template(parts) => {
                Text::Parts(self.deeper(1, written.span, |this| this.label(parts))?)
            }
            _ if is_named(written, "play") && self.facts.is_some() => {
                self.must_have_one_meaning("play", written.span)?;
                self.must_have_fact(None, "play", written.span)?;
                if self.declarations.iter().any(|it| matches!(it.kind, tree::Declared::Each(..))) {
                    return Err(Problem::new(
                        written.span,
                        "under `for each`, an answer shows no `{play}`",
                        "here",
                    )
                    .help(
                        "`{move}` is its first move, and `plays --each VALUE` lists the plays for one value",
                    ));
                }
                Text::Play
            }
            _ if is_named(written, "move") && self.is_free_hole("move", written.span) => {
                self.facts.get_or_insert_default().push(Fact::Move);
                Text::Value(Expression::new(Kind::Fact(Fact::Move), written.span), Type::Integer)
            }
            tree::Kind::Formatted(value, notation) => {
                Text::Number(self.exact_of(value, Type::Integer)?, *notation)
            }
            tree::Kind::If(parts) if self.reads_mean(&parts[0]) => self.deeper(1, written.span, |this| {
                let test = this.exact_of(&parts[0], Type::Bool)?;
                Ok(Text::ChoiceByMean(test, Box::new([this.hole(&parts[1])?, this.hole(&parts[2])?])))
            })?,
            // The branches of a hole need not have one type, since both become text.
            tree::Kind::If(parts) => self.deeper(1, written.span, |this| {
                Ok(Text::Choice(
                    this.typed(&parts[0], Type::Bool)?,
                    Box::new([this.hole(&parts[1])?, this.hole(&parts[2])?]),
                ))
            })?,
            _ => match self.value(written)? {
                Value::Single(_, Type::Bool) if self.reads_mean(written) => {
                    let words = ["true", "false"].map(|word| Text::Plain(word.into()));
                    Text::ChoiceByMean(self.exact_of(written, Type::Bool)?, words.into())
                }
                _ if self.reads_mean(written) => {
                    let is_whole = matches!(written.kind, tree::Kind::Binary(Binary::Remainder, ..));
                    let notation = if is_whole { Notation::Fraction } else { self.program.answer.notation() };
                    Text::Number(self.exact_of(written, Type::Integer)?, notation)
                }
                Value::Single(value, of) => Text::Value(value, of),
                Value::Array(place) if self.axes(&place).count() == 1 => Text::Row(place),
                Value::Array(place) => return Err(self.not_single(written, &place)),
            },
        })
    }

    /// Fails if the value of a game with chance is read where only a whole number can stand.
    fn must_keep_mean_exact(&self, text: &Text) -> Checked<()> {
        let (wholes, inner): (Vec<&Expression>, &[Text]) = match text {
            _ if self.program.chance.is_none() => return Ok(()),
            Text::Value(value, _) => (vec![value], &[]),
            Text::Number(number, _) => (number.leaves(), &[]),
            Text::Row(place) => (place.indexes.iter().collect(), &[]),
            Text::Choice(test, branches) => (vec![test], &**branches),
            Text::ChoiceByMean(test, branches) => (test.leaves(), &**branches),
            Text::Parts(parts) => (Vec::new(), parts),
            Text::Plain(_) | Text::Play => return Ok(()),
        };
        for node in self.program.nodes(wholes.into_iter().map(Node::Expression)) {
            if let Node::Expression(Expression { kind: Kind::Fact(Fact::Best), span, .. }) = node {
                return Err(Problem::new(
                    *span,
                    "the value of a game with chance is a fraction",
                    "a whole number was expected",
                )
                .help("it can stand in arithmetic, comparisons, `min`, `max`, `abs` and `sum`"));
            }
        }
        inner.iter().try_for_each(|text| self.must_keep_mean_exact(text))
    }

    /// Whether `name` stands in an answer, and the file declares nothing that wins over that hole.
    fn is_free_hole(&self, name: &str, span: Span) -> bool {
        self.facts.is_some() && self.meaning(name).is_none() && !self.is_declared_later(name, span)
    }

    /// Fails if `name`, in a hole of the answer, is both one of the answer's own names and something that the file
    /// declares.
    pub(super) fn must_have_one_meaning(&mut self, name: &str, span: Span) -> Checked<()> {
        if !HOLES.contains(&name) {
            return Ok(());
        }
        let own = match name {
            "best" => "the best score",
            "case" => "the number of the case",
            "count" => "the number of best plays",
            "length" => "the number of moves in the play",
            _ => "the moves of the play",
        };
        let problem = |other: &str| {
            let label = format!("this is {own}, but `{name}` is also {other}");
            Problem::new(span, format!("`{name}` has two meanings in the answer"), label)
        };
        match self.meaning(name) {
            Some(Meaning::Score(_)) if name == "best" => {}
            Some(Meaning::Score(_)) => {
                let help = format!("for the score, write `{{best}}`; for {own}, give the score another name");
                self.hidden_score.get_or_insert(problem("the score").help(help));
            }
            None if !self.is_declared_later(name, span) || self.has_function(name) => {}
            _ => {
                let help = format!(
                    "rename the variable, say to `my_{name}`; then `{{my_{name}}}` is its value, and `{{{name}}}` is {own}"
                );
                return Err(problem("a variable").help(help));
            }
        }
        Ok(())
    }

    /// What `name` stands for, if it is one of the names that an answer's holes have.
    pub(super) fn fact(&mut self, name: &str, span: Span) -> Checked<Option<Expression>> {
        if self.facts.is_none() {
            return Ok(None);
        }
        self.must_have_one_meaning(name, span)?;
        let fact = match name {
            "best" => Fact::Best,
            "count" => Fact::Count,
            "length" => Fact::Length,
            "case" => Fact::Case,
            _ if name == "play" || name == "move" && self.is_free_hole(name, span) => {
                let label = format!("it stands alone in its hole: `{{{name}}}`");
                return Err(Problem::new(span, format!("`{name}` is no value"), label));
            }
            // Any other name that the file declares wins over a hole.
            _ => match self.meaning(name) {
                Some(Meaning::Score(0)) => Fact::Best,
                Some(Meaning::Score(place)) => Fact::Later(place - 1),
                _ if name == "shortest" && self.is_free_hole(name, span) => Fact::Shortest,
                _ if name == "longest" && self.is_free_hole(name, span) => Fact::Longest,
                _ if self.program.players.is_none() || !self.is_free_hole(name, span) => return Ok(None),
                _ if name == "winner" => Fact::Winner,
                _ if name == "grundy" => Fact::Grundy,
                _ => return Ok(None),
            },
        };
        self.must_have_fact(Some(fact), name, span)?;
        self.facts.get_or_insert_default().push(fact);
        Ok(Some(Expression::new(Kind::Fact(fact), span)))
    }
}

fn position_in_answer(name: &str, span: Span) -> Problem {
    let label = format!("this reads `{name}`, which is part of the position");
    Problem::new(span, "an answer cannot read the position", label).help(format!(
        "to print `{name}` after each move, write `move m as \"{{{name}}}\"` and `answer \"{{play}}\"`; for its best \
         value at the end, let moves add its changes to the score, and write `answer \"{{best}}\"`"
    ))
}

pub(super) fn is_named(written: &tree::Expression, wanted: &str) -> bool {
    matches!(&written.kind, tree::Kind::Name(name) if name == wanted)
}
