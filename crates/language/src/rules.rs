//! A rules file that has been read and checked.

use std::io::Read;
use std::sync::Arc;

use bestplay_input as input;
use bestplay_text::{Diagnostic, read_text};

use super::interpreter::RunError;
use super::program::{Program, Role};
use super::source::{Source, Span};
use super::{check, limits, syntax};

pub struct CheckedRules {
    pub source: Source,
    pub program: Program,
}

impl CheckedRules {
    pub fn load(name: &str, text: impl Read) -> Result<Arc<CheckedRules>, Diagnostic> {
        let source = Source { name: name.to_owned(), text: read_text(name, text, limits::FILE_BYTES)? };
        CheckedRules::check(source).map(Arc::new)
    }

    fn check(source: Source) -> Result<CheckedRules, Diagnostic> {
        let end = Span { start: source.text.trim_end().len(), end: source.text.trim_end().len() };
        match syntax::parse(&source.text).and_then(|declarations| check::check(&declarations, end)) {
            Ok(program) => Ok(CheckedRules { source, program }),
            Err(problem) => Err(source.report(problem)),
        }
    }

    /// The same rules, with the constant of `for each` as one more variable of the position. Nothing else changes, so this
    /// is the same game only if no table or lookup that it uses is made from the constant.
    pub fn with_each_in_position(&self) -> Option<CheckedRules> {
        let mut rules = CheckedRules::check(self.source.clone()).ok()?;
        let each = rules.program.each.take()?;
        let variable = &mut rules.program.variables[each.variable];
        variable.role = Role::State;
        variable.domain = Some(each.domain);
        variable.is_moved = true;
        Some(rules)
    }

    pub fn refusal(&self, run_error: RunError) -> input::Error {
        match run_error {
            RunError::Problem(problem) => self.source.report(problem).into(),
            RunError::Stopped(stopped) => (*stopped).into(),
        }
    }
}
