//! `split`: the parts that a move or `start` leaves.

use super::{Flow, Machine, RunResult};
use crate::instance::Parts;
use crate::program::{Loop, Statement};

impl Machine<'_> {
    /// What is left to play after the move that has just been made: its parts, or the one position that it leads to.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &[i64]> {
        let whole = self.parts.is_none().then(|| self.state());
        self.parts.iter().flat_map(Parts::iter).chain(whole)
    }

    /// Runs `start`, and returns its parts if it splits. Of several outcomes it tests all, and is left at the first.
    pub fn start(&mut self) -> RunResult<Option<Parts>> {
        if self.program.chance.as_ref().is_some_and(|chance| chance.start_rolls) {
            self.each_start(&mut |_| Ok(false))?;
        }
        self.each_start(&mut |_| Ok(true))?;
        Ok(self.parts.take())
    }

    /// Shows `visit` each outcome of `start`, until that says to stop.
    pub fn each_start(&mut self, visit: &mut dyn FnMut(&mut Self) -> RunResult<bool>) -> RunResult<bool> {
        self.each_outcome(|this| {
            this.undo();
            this.parts = None;
            this.reset_rounds();
            if this.run(&this.program.start)? != Flow::Split {
                this.check_ranges("at the start")?;
            }
            visit(this)
        })
    }

    /// Leaves the position as it stands now.
    pub(super) fn split(&mut self, loops: &[Loop], blocks: &[Vec<Statement>]) -> RunResult<Flow> {
        let whole = self.state().to_vec();
        let journal = self.journal.clone();
        let mut parts = Parts::default();
        // A later block may still withdraw the move.
        let mut in_range = Ok(());
        let flow = self.each(loops, &mut |this| {
            for block in blocks {
                match this.run(block)? {
                    Flow::Dropped => return Ok(Flow::Dropped),
                    Flow::Finished => {}
                    _ => {
                        if in_range.is_ok() {
                            in_range = this.check_ranges("at the end of a part");
                        }
                        parts.push(this.state(), this.budget)?;
                    }
                }
                this.memory[..whole.len()].copy_from_slice(&whole);
                for (cell, ..) in this.journal.drain(journal.len()..) {
                    this.entries[cell] = None;
                }
                this.journal.copy_from_slice(&journal);
            }
            Ok(Flow::Next)
        })?;
        if flow == Flow::Dropped {
            return Ok(flow);
        }
        in_range?;
        self.parts = Some(parts);
        Ok(Flow::Split)
    }
}
