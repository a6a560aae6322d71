//! A rules file that has been read and checked.

use std::io::Read;
use std::sync::Arc;

use bestplay_input as input;
use bestplay_text::{Diagnostic, read_text};

use super::interpreter::RunError;
use super::program::Program;
use super::source::{Source, Span};
use super::{check, limits, syntax};

pub struct CheckedRules {
    pub source: Source,
    pub program: Program,
}

impl CheckedRules {
    pub fn load(name: &str, text: impl Read) -> Result<Arc<CheckedRules>, Diagnostic> {
        let source = Source { name: name.to_owned(), text: read_text(name, text, limits::FILE_BYTES)? };
        let end = Span { start: source.text.trim_end().len(), end: source.text.trim_end().len() };
        match syntax::parse(&source.text).and_then(|declarations| check::check(&declarations, end)) {
            Ok(program) => Ok(Arc::new(CheckedRules { source, program })),
            Err(problem) => Err(source.report(problem)),
        }
    }

    pub fn refusal(&self, run_error: RunError) -> input::Error {
        match run_error {
            RunError::Problem(problem) => self.source.report(problem).into(),
            RunError::Stopped(stopped) => (*stopped).into(),
        }
    }
}
