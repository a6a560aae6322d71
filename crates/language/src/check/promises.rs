//! The promise that some rows of the position can stand in any order.

use super::scope::Meaning;
use super::{Checked, Checker};
use crate::program::{Role, Unordered};
use crate::source::Span;
use crate::syntax::tree::Name;

impl Checker<'_> {
    /// `span` is that of the word `unordered`.
    pub(super) fn unordered(&mut self, names: &[Name], span: Span) -> Checked<()> {
        let mut promise = Unordered { arrays: Vec::new(), span };
        for name in names {
            let refuse = |what, label| Err(name.problem(what, label));
            let expected = "an array of the position was expected";
            let id = match self.meaning(&name.text) {
                Some(Meaning::Variable(id)) if !self.program.variables[id].indexes.is_empty() => id,
                Some(_) => return refuse("is no array", expected),
                None => return Err(self.unknown(&name.text, name.span)),
            };
            if self.program.variables[id].role != Role::State {
                return refuse("is no `state`", expected);
            }
            if self.program.unordered.iter().chain([&promise]).any(|other| other.arrays.contains(&id)) {
                return refuse("is `unordered` twice", "name all arrays whose rows go together in one line");
            }
            // Sorting moves it, even if no move does.
            self.program.variables[id].is_moved = true;
            promise.arrays.push(id);
            promise.span = span.to(name.span);
        }
        self.program.unordered.push(promise);
        Ok(())
    }
}
