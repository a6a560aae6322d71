//! `split`, and what cannot go with it.

use super::lookups::Body;
use super::{Checked, Checker};
use crate::program::Statement;
use crate::source::{Problem, Span};
use crate::syntax::tree::{self, Declared};

/// `for c in 1..n { split { at = c } }` looks like a part for each `c`, but the first round would end the move.
pub(super) fn must_not_stop_at_one_part(loop_body: &[tree::Statement]) -> Checked<()> {
    match loop_body.last() {
        Some(tree::Statement::Split(word, bindings, blocks)) if bindings.is_empty() && blocks.len() == 1 => {
            Err(Problem::new(
                *word,
                "this loop would make only one part",
                "its first round ends the move here",
            )
            .help("for a part in each round, write `split for i in 1..n where … { … }`"))
        }
        _ => Ok(()),
    }
}

impl Checker<'_> {
    /// `span` is that of the word.
    pub(super) fn split(
        &mut self,
        span: Span,
        bindings: &[tree::Binding],
        blocks: &[Vec<tree::Statement>],
    ) -> Checked<Statement> {
        self.note_split(span)?;
        if bindings.is_empty() {
            return Ok(Statement::Split(Vec::new(), self.blocks_of_split(blocks)?));
        }
        self.effects.may_leave_no_part = true;
        self.looping(bindings, span, |this, mut loops| {
            let blocks = this.blocks_of_split(blocks)?;
            // Each round that passes the filters makes a part, and leaves the position as it was.
            this.find_lookups(&mut loops, Body::Statements(&[Statement::Finish]));
            Ok(Statement::Split(loops, blocks))
        })
    }

    /// For a `split`, or the call of a procedure that has one.
    pub(super) fn note_split(&mut self, span: Span) -> Checked<()> {
        if self.first_of_part.is_some() {
            return Err(Problem::new(span, "a block of a `split` cannot split again", "this splits")
                .help("add a block with `and`, or let the part's own move split"));
        }
        self.effects.splits.get_or_insert(span);
        Ok(())
    }

    fn blocks_of_split(&mut self, blocks: &[Vec<tree::Statement>]) -> Checked<Vec<Vec<Statement>>> {
        let outer_loops = std::mem::take(&mut self.loops);
        let assigned_before = self.effects.assigns.len();
        self.first_of_part = Some(self.program.variables.len());
        let checked = blocks.iter().map(|block| self.block(block)).collect();
        self.first_of_part = None;
        self.loops = outer_loops;
        self.effects.assigns_in_parts.extend(&self.effects.assigns[assigned_before..]);
        checked
    }

    /// After a move or a `start`.
    pub(super) fn keep_split(&mut self) {
        self.program.split = self.program.split.or(self.effects.splits);
        self.can_finish |= self.effects.may_leave_no_part;
        // Parts differ in these, even if no move assigns them.
        for &id in &self.effects.assigns_in_parts {
            self.program.variables[id].is_moved = true;
        }
    }

    pub(super) fn must_go_with_parts(&self) -> Checked<()> {
        if self.program.split.is_none() {
            return Ok(());
        }
        for tree::Declaration { word, kind } in self.declarations {
            match kind {
                Declared::Estimate(_) | Declared::Hopeless(_) | Declared::Unordered(_) => {
                    return Err(word.problem("cannot go with `split`", "every part is solved in full"));
                }
                Declared::State(_) | Declared::Start(_) | Declared::Find { is_state: true, .. }
                    if self.program.split_at_start.is_some_and(|split| split.start < word.span.start) =>
                {
                    let problem =
                        word.problem("comes after the `start` that splits", "the parts are made by then");
                    return Err(problem.help("move it above that `start`"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
