//! What follows from counting the bools of a position.
//!
//! Each jump of peg solitaire takes one peg off. So no play comes back to a position, and if the goal says how many pegs are left,
//! all plays are equally long.

use bestplay_language::operators::{Binary, Fold};
use bestplay_language::program::{Expression, Kind, Node, Role};

use super::ground::{GroundMove, GroundMoves};
use crate::ir::Bounds;

/// For the count in the goal.
const MOST_STEPS: u64 = 1 << 18;

impl GroundMove {
    /// The range of what it adds to a sum of the bools with these weights, none of which is negative.
    fn gain(&self, weight: impl Fn(usize) -> i64) -> Bounds {
        self.changes.iter().filter(|change| change.is_assigned).fold(Bounds::of(0), |sum, change| Bounds {
            low: sum.low + weight(change.cell) * (change.after.low - change.before.high),
            high: sum.high + weight(change.cell) * (change.after.high - change.before.low),
        })
    }
}

impl GroundMoves<'_> {
    /// Whether every move lowers the number of true bools, or every move raises it. With `only_free`, the moves that surely change the
    /// first score are left aside.
    pub fn use_something_up(&self, only_free: bool) -> bool {
        let counts = |made: &&GroundMove| !only_free || made.points.covers(Bounds::of(0));
        let gains = || self.onward().filter(counts).map(|made| made.gain(|_| 1));
        gains().all(|gain| gain.high < 0) || gains().all(|gain| gain.low > 0)
    }

    /// The first score, if it is the same for all plays.
    pub fn fixed_score(&self) -> Option<i64> {
        let (weights, at_goal) = self.goal_as_sum()?;
        let effect = |made: &GroundMove| {
            let gain =
                made.gain(|cell| weights[cell]).single().filter(|&gain| gain != 0 && !made.may_finish)?;
            Some((gain, made.points.single()?))
        };
        let (gain, points) = effect(self.moves.first()?)?;
        self.moves.iter().all(|made| effect(made) == Some((gain, points))).then_some(())?;
        let at_start: i64 = weights.iter().zip(self.subject.start).map(|(weight, cell)| weight * cell).sum();
        (at_goal.checked_sub(at_start)?.checked_div(gain)?).checked_mul(points)
    }

    /// Weights by cell, and what the bools add up to with those wherever the goal holds.
    fn goal_as_sum(&self) -> Option<(Vec<i64>, i64)> {
        let mut tests = vec![self.subject.program.goal.as_ref()?];
        while let Some(test) = tests.pop() {
            match &test.kind {
                Kind::Binary(Binary::And, parts) => tests.extend(parts.iter()),
                Kind::Binary(Binary::Equal, parts) if let Some(sum) = self.as_sum(parts) => return Some(sum),
                _ => {}
            }
        }
        let mut weights = vec![0; self.subject.start.len()];
        let required = self.required();
        for &(cell, _) in &required {
            weights[cell] = 1;
        }
        Some((weights, required.iter().map(|&(_, value)| value).sum()))
    }

    /// For a test such as `count(r in 1..7, c in 1..7: peg[r][c]) == 1`.
    fn as_sum(&self, [count, wanted]: &[Expression; 2]) -> Option<(Vec<i64>, i64)> {
        let (program, instance) = (self.subject.program, self.subject.instance);
        let Kind::Fold(Fold::Count, _, term) = &count.kind else { return None };
        let Kind::Read(place) = &term.kind else { return None };
        let reads_position = |node: &Node| {
            matches!(node, Node::Expression(Expression { kind: Kind::Read(read), .. })
                if program.variables[read.variable].role == Role::State)
        };
        // The term is its only look at the position, so the count is linear.
        if program.variables[place.variable].role != Role::State
            || program.nodes([Node::Expression(count)]).filter(reads_position).count() != 1
        {
            return None;
        }
        let mut machine = self.subject.machine(None, MOST_STEPS);
        let wanted = machine.value(wanted)?.single()?;
        let cells = instance.homes[place.variable]
            ..instance.homes[place.variable] + instance.cells_of(place.variable);
        self.subject.stored_bool(cells.start)?;
        cells.clone().for_each(|cell| machine.give(cell, 0.into()));
        let mut weights = vec![0; self.subject.start.len()];
        for cell in cells {
            machine.give(cell, 1.into());
            weights[cell] = machine.value(count)?.single()?;
            machine.give(cell, 0.into());
        }
        Some((weights, wanted))
    }
}
