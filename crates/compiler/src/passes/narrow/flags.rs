//! Tests whose outcome is kept in a register, as after `let fits = a and b`, or a function with several `return`s.

use foldhash::{HashMap, HashMapExt};

use super::ranges::{Range, Ranges};
use crate::ir::{Expr, Label, Op, Register, Temp, any, op_kind};

/// A range for where the register is 0, and one for where it is not.
type Split = [Range; 2];

struct Flag {
    register: Register,
    /// What holds after each block.
    exits: HashMap<Label, Split>,
}

impl Ranges<'_, '_> {
    /// [`Ranges::branch`] on a temp that reads `register`. `None` unless the round has done setting it by then.
    pub(super) fn branch_on_flag(
        &mut self,
        temp: Temp,
        register: Register,
        then: Range,
        otherwise: Range,
    ) -> Option<Range> {
        let scope = self.values.scope_of(register)?;
        let last = scope.iter().rposition(|op| sets(op, register))?;
        let (setting, later) = scope.split_at(last + 1);
        if !any(later, &|op| *op == Op::Let(temp, Expr::Get(register))) {
            return None;
        }
        // The first operation declares it, so both parts come out the same.
        Some(Flag { register, exits: HashMap::new() }.before(setting, [otherwise, then], self)[0])
    }
}

impl Flag {
    fn before(&mut self, ops: &[Op], mut split: Split, ranges: &mut Ranges) -> Split {
        // A round that leaves these operations never comes to the test.
        let after = |this: &Self, label| this.exits.get(&label).copied().unwrap_or([Range::Nothing; 2]);
        for op in ops.iter().rev() {
            split = match *op {
                Op::Declare(register, value) | Op::Set(register, value) if register == self.register => {
                    [ranges.branch(value, split[1], split[0]); 2]
                }
                Op::Exit(label) => after(self, label),
                Op::ExitUnless(test, label) => {
                    let otherwise = after(self, label);
                    [0, 1].map(|part| ranges.branch(test, split[part], otherwise[part]))
                }
                Op::Block(label, ref body) => {
                    self.exits.insert(label, split);
                    self.before(body, split, ranges)
                }
                Op::Move(..) | Op::Loop(_) | Op::For(_) | Op::Catch(..) => [Range::All; 2],
                Op::Return(_) | op_kind!(Assign | Check | Offer | Hint) => split,
            };
        }
        split
    }
}

fn sets(op: &Op, register: Register) -> bool {
    any(std::slice::from_ref(op), &|op| matches!(*op, Op::Set(set, _) if set == register))
}
