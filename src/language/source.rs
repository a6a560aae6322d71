//! The text of a rules file, and messages about places in it.

use crate::text::{Diagnostic, Excerpt};

/// A range of bytes of the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// Something wrong at a place in the rules.
#[derive(Clone, Debug)]
pub(crate) struct Problem(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    span: Span,
    message: String,
    label: String,
    help: Option<String>,
}

impl Problem {
    /// `label` stands under the caret.
    pub(crate) fn new(span: Span, message: impl Into<String>, label: impl Into<String>) -> Problem {
        Problem(Box::new(Parts { span, message: message.into(), label: label.into(), help: None }))
    }

    pub(crate) fn span(&self) -> Span {
        self.0.span
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Problem {
        self.0.help = Some(help.into());
        self
    }

    /// Offers `close` as the name that was meant, if there is one.
    pub(crate) fn suggest(self, close: Option<&str>) -> Problem {
        match close {
            Some(close) => self.help(format!("did you mean `{close}`?")),
            None => self,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// With `\n` for every line break.
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn quote(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The line and the column of a span's start.
    pub(crate) fn place(&self, span: Span) -> (usize, usize) {
        let before = &self.text[..span.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    pub(crate) fn report(&self, problem: Problem) -> Diagnostic {
        let Parts { span, message, label, help } = *problem.0;
        let (line, column) = self.place(span);
        let excerpt = Excerpt::new(&self.name, line, column, self.text.as_bytes(), span.start..span.end);
        help.into_iter().fold(Diagnostic::new(message).at(excerpt, label), Diagnostic::help)
    }
}
