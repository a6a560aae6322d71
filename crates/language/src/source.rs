//! The text of a rules file, and messages about places in it.

use bestplay_text::{Diagnostic, Excerpt};

/// A range of bytes of the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// Something wrong at a place in the rules.
#[derive(Clone, Debug)]
pub struct Problem(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    span: Span,
    message: String,
    label: String,
    help: Option<String>,
}

impl Problem {
    /// `label` stands under the caret.
    pub fn new(span: Span, message: impl Into<String>, label: impl Into<String>) -> Problem {
        Problem(Box::new(Parts { span, message: message.into(), label: label.into(), help: None }))
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    pub fn help(mut self, help: impl Into<String>) -> Problem {
        self.0.help = Some(help.into());
        self
    }

    /// Offers `close` as the name that was meant, if there is one.
    pub fn suggest(self, close: Option<&str>) -> Problem {
        match close {
            Some(close) => self.help(format!("did you mean `{close}`?")),
            None => self,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    /// With `\n` for every line break.
    pub text: String,
}

impl Source {
    pub fn quote(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The line and the column of a span's start.
    pub fn place(&self, span: Span) -> (usize, usize) {
        let before = &self.text[..span.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    pub fn report(&self, problem: Problem) -> Diagnostic {
        let Parts { span, message, label, help } = *problem.0;
        let (line, column) = self.place(span);
        let excerpt = Excerpt::new(&self.name, line, column, self.text.as_bytes(), span.start..span.end);
        help.into_iter().fold(Diagnostic::new(message).at(excerpt, label), Diagnostic::help)
    }
}
