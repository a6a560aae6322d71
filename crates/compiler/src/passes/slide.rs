//! Lets a short loop around a variable run past the ends to which it is clamped, and tests those in each round.
//!
//! ```text
//! for to in max(1, lane - 1)..min(9, lane + 1)        for to in lane - 1..lane + 1
//!     offer                                               exit unless 1 <= to and to <= 9
//!                                                         offer
//! ```
//!
//! With `lane` as the axis of a table, each round is then one shift of the whole row. The ends of the row need no moves of their own.

use foldhash::HashMap;

use crate::ir::{Atom, Expr, For, Memory, Op, Operator, Routine, Temp, visit};

/// A wider window may be far longer than what the clamps leave of it.
const MOST_ROUNDS: i128 = 64;
/// It looks through so many clamps and choices.
const MOST_DEPTH: u32 = 4;

struct Slider<'r, 'a> {
    routine: &'r mut Routine<'a>,
    axis: usize,
    definitions: HashMap<Temp, Expr>,
    has_changed: bool,
}

/// One end of a loop, without its clamps.
struct FreeEnd {
    end: Atom,
    /// From the variable, unless a test has chosen some other end.
    distance: i128,
    /// What the index must not pass.
    limits: Vec<Atom>,
}

/// `axis` is the array of the variable. Says whether any loop was changed. It leaves dead code either way.
pub(super) fn run(routine: &mut Routine, axis: usize) -> bool {
    let ops = std::mem::take(&mut routine.ops);
    let mut definitions = HashMap::default();
    visit(&ops, &mut |op| {
        if let Op::Let(temp, expr) = *op {
            definitions.insert(temp, expr);
        }
    });
    let mut slider = Slider { routine, axis, definitions, has_changed: false };
    slider.list(ops);
    slider.has_changed
}

impl Slider<'_, '_> {
    fn list(&mut self, ops: Vec<Op>) {
        for mut op in ops {
            if let Op::For(each) = &mut op {
                self.slide(each);
            }
            for body in op.bodies_mut() {
                let outer = self.routine.begin();
                self.list(std::mem::take(body));
                *body = self.routine.end(outer);
            }
            self.routine.push(op);
        }
    }

    #[inline(never)]
    fn slide(&mut self, each: &mut For) {
        let Some(low) = self.free(each.low, Operator::Max, MOST_DEPTH) else { return };
        let Some(high) = self.free(each.high, Operator::Min, MOST_DEPTH) else { return };
        if high.distance - low.distance >= MOST_ROUNDS || low.limits.is_empty() && high.limits.is_empty() {
            return;
        }
        let index = Atom::Temp(each.index);
        let next = self.routine.label();
        let outer = self.routine.begin();
        let above_low = low.limits.iter().map(|&limit| (limit, index));
        for (less, greater) in above_low.chain(high.limits.iter().map(|&limit| (index, limit))) {
            let is_within = self.routine.binary(Operator::AtMost, less, greater);
            self.routine.push(Op::ExitUnless(is_within, next));
        }
        self.routine.ops.append(&mut each.body);
        each.body = vec![Op::Block(next, self.routine.end(outer))];
        (each.low, each.high) = (low.end, high.end);
        self.has_changed = true;
    }

    /// `None` unless `end` lies at a fixed distance from the variable before `clamp` is applied.
    fn free(&mut self, end: Atom, clamp: Operator, depth: u32) -> Option<FreeEnd> {
        if let Some(distance) = self.distance(end) {
            return Some(FreeEnd { end, distance, limits: Vec::new() });
        }
        let depth = depth.checked_sub(1)?;
        let (test, one, other) = match self.definition(end)? {
            Expr::Binary(operator, one, other) if operator == clamp => (None, one, other),
            Expr::Select(test, then, otherwise) => (Some(test), then, otherwise),
            _ => return None,
        };
        let (mut free, rest, is_first) = match self.free(one, clamp, depth) {
            Some(free) => (free, other, true),
            None => (self.free(other, clamp, depth)?, one, false),
        };
        let Some(test) = test else {
            free.limits.push(rest);
            return Some(free);
        };
        // Where the test chooses the other end, that is also each limit.
        for atom in free.limits.iter_mut().chain([&mut free.end]) {
            let (then, otherwise) = if is_first { (*atom, rest) } else { (rest, *atom) };
            *atom = self.routine.select(test, then, otherwise);
        }
        Some(free)
    }

    fn definition(&self, atom: Atom) -> Option<Expr> {
        self.definitions.get(&atom.temp()?).copied()
    }

    /// How far `atom` lies above the variable, if that is a constant.
    fn distance(&self, mut atom: Atom) -> Option<i128> {
        let mut distance = 0;
        loop {
            let (rest, more) = match self.definition(atom)? {
                Expr::Load(Memory::State { array, .. }, _) if array == self.axis => return Some(distance),
                Expr::Binary(Operator::Add, rest, Atom::Constant(more))
                | Expr::Binary(Operator::Add, Atom::Constant(more), rest) => (rest, i128::from(more)),
                Expr::Binary(Operator::Subtract, rest, Atom::Constant(less)) => (rest, -i128::from(less)),
                _ => return None,
            };
            atom = rest;
            distance += more;
        }
    }
}
