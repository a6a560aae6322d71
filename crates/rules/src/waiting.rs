//! Playing a game with parts. A position is the part that is being played, with a stack of the parts that wait their turn.
//!
//! It holds only the number of that stack, so a move takes time for its own parts alone.

use std::sync::{Arc, PoisonError};

use bestplay_base::budget::Budget;
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_puzzle::{Play, Position};

use super::case::{RulesCase, is_finished, position, state, waiting, with_waiting};

impl RulesCase {
    /// Where the move that `machine` has just made from `from` leads.
    pub(super) fn after_move(
        &self,
        from: &Position,
        machine: &Machine,
        finishes: bool,
        level: i64,
    ) -> Position {
        if self.rules.program.split.is_none() {
            return position(machine.state(), finishes, level);
        }
        self.first_open(machine.parts(), waiting(from), machine.state(), level, machine.budget())
    }

    /// The position at the first part that is not over, of `parts` and then of the stack `below`. If all are, it is finished,
    /// and shows the last of them, or else `whole`.
    pub(super) fn first_open<'p>(
        &self,
        parts: impl DoubleEndedIterator<Item = &'p [i64]>,
        below: u32,
        whole: &[i64],
        level: i64,
        budget: &Budget,
    ) -> Position {
        let mut stacks = self.stacks.lock().unwrap_or_else(PoisonError::into_inner);
        let mut stack = stacks.push(parts.map(Arc::from), below);
        let mut machine = Machine::new(&self.rules.program, &self.instance, budget);
        machine.set_state(whole);
        while let Some((part, below)) = stacks.pop(stack) {
            machine.set_state(part);
            stack = *below;
            // If the goal fails here, whoever asks whether this position is over meets that again.
            if !matches!(machine.is_over(), Ok(true)) {
                return with_waiting(position(part, false, level), stack);
            }
        }
        position(machine.state(), true, level)
    }

    /// [`RulesCase::walk`] for moves in preorder.
    pub(super) fn walk_parts(
        &self,
        machine: &mut Machine,
        from: &Position,
        numbers: &[u32],
        play: &mut Play,
    ) -> RunResult<()> {
        let mut waiting = self.open_parts(from);
        waiting.reverse();
        let mut has_moved = false;
        self.walk_with(machine, numbers, play, |machine| {
            if std::mem::replace(&mut has_moved, true) {
                waiting.extend(machine.parts().rev().map(Arc::from));
            }
            while let Some(part) = waiting.pop() {
                machine.set_state(&part);
                if !machine.is_over()? {
                    break;
                }
            }
            Ok(())
        })
    }

    /// All parts that are still to be played, in their order.
    pub(super) fn open_parts(&self, at: &Position) -> Vec<Arc<[i64]>> {
        if is_finished(at) {
            return Vec::new();
        }
        let stacks = self.stacks.lock().unwrap_or_else(PoisonError::into_inner);
        let others = std::iter::successors(stacks.pop(waiting(at)), |(_, below)| stacks.pop(*below));
        [state(at).into()].into_iter().chain(others.map(|(part, _)| Arc::clone(part))).collect()
    }
}
