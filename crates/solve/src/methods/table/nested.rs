//! Rows whose moves are those of a neighbouring row, and a few more.
//!
//! With `move add(i: last..n) { last = i; paid += coin[i] }` along `paid`, the row where `last` is 3 has every move of the row where
//! it is 4, and one of its own. So one free move to that row can stand for all the others. That is a prefix sum over the rows, and
//! turns "never a coin before the last one" into "take this coin, or go on to the next".

use bestplay_base::budget::Budget;

use crate::rows::{Allowance, Axis, Listing, Residuals, RowKey, RowMove, Rows, Target, Transition, Value};
use crate::word_space::WordSpace;

pub(super) const NESTED: &str =
    "each row has all the moves of a neighbouring one, so prefix sums over the rows make them once";

pub(super) struct Nested<'a> {
    rows: Box<dyn Rows + 'a>,
    space: &'a dyn WordSpace,
    axis: Axis,
    /// What is added to a key to raise or lower one variable by 1. The last that has served comes first.
    steps: Vec<RowKey>,
    /// The neighbours that may still be listed in vain. Each that serves earns one more.
    tries: usize,
    /// A row must lead to so many others.
    fewest_targets: usize,
    /// The neighbour that was listed last, which is likely to be asked for next.
    neighbour: Option<(RowKey, u64)>,
    its_moves: Vec<RowMove>,
    /// Some row leads to its neighbour in place of the rows that its real moves lead to.
    pub(super) is_used: bool,
}

impl<'a> Nested<'a> {
    /// It lists the `rows` as they are unless it `may_nest`.
    pub(super) fn new(
        rows: Box<dyn Rows + 'a>,
        space: &'a dyn WordSpace,
        axis: Axis,
        may_nest: bool,
        budget: &Budget,
    ) -> Self {
        let mut steps = Vec::new();
        if let Some(rules) = space.rules().filter(|_| may_nest) {
            for &id in rules.layout.moved().iter().filter(|&&id| rules.instance.cells_of(id) == 1) {
                let spot = &rules.layout.spots[id];
                if spot.bits > 1 && spot.lowest_bit(0) != axis.shift {
                    let step: RowKey = 1 << spot.lowest_bit(0);
                    steps.extend([step, step.wrapping_neg()]);
                }
            }
        }
        let fewest_targets = budget.tuning().evaluator.shortest_range.max(2) as usize;
        let tries = 3 * steps.len();
        Nested {
            rows,
            space,
            axis,
            steps,
            tries,
            fewest_targets,
            neighbour: None,
            its_moves: Vec::new(),
            is_used: false,
        }
    }

    fn is_row(&self, key: RowKey) -> bool {
        let words = [key as u64, (key >> 64) as u64];
        let position = &words[..self.space.start_words().len()];
        self.axis.locate(position).0 == key && self.space.is_position(position)
    }

    /// Puts a move to some neighbour of `row` in place of all that the two have in common, if that is all that the neighbour has.
    fn nest(&mut self, row: RowKey, allowance: Allowance, moves: &mut Vec<RowMove>) {
        for place in 0..self.steps.len() {
            let key = row.wrapping_add(self.steps[place]);
            if self.tries == 0 || !self.is_row(key) {
                continue;
            }
            self.its_moves.clear();
            let (listing, steps) = self.rows.list(key, allowance, &mut self.its_moves);
            self.neighbour = (listing == Listing::Complete).then_some((key, steps));
            let is_same = |one: &RowMove, other: &RowMove| {
                (one.transition, one.target) == (other.transition, other.target)
            };
            let mut own = moves.iter();
            // With a move back to this row, or as many moves, the two could lead to each other.
            let is_within = self.neighbour.is_some()
                && (moves.len() / 2..moves.len()).contains(&self.its_moves.len())
                && self
                    .its_moves
                    .iter()
                    .all(|its| its.target != Target::Row(row) && own.any(|own| is_same(own, its)));
            if !is_within {
                self.tries -= 1;
                continue;
            }
            let origin = moves[0].origin;
            let mut common = self.its_moves.iter().peekable();
            moves.retain(|own| common.next_if(|its| is_same(own, its)).is_none());
            let transition = Transition {
                first: 0,
                last: self.axis.indexes - 1,
                mask: Value::same(1),
                points: Value::same(0),
                next: Value::Affine { base: 0, step: 1 },
            };
            moves.insert(0, RowMove { transition, target: Target::Row(key), bounds: (0, 0), origin });
            self.steps.swap(0, place);
            self.tries += 1;
            self.is_used = true;
            return;
        }
    }
}

impl Rows for Nested<'_> {
    /// `moves` must be empty.
    fn list(&mut self, row: RowKey, allowance: Allowance, moves: &mut Vec<RowMove>) -> (Listing, u64) {
        let (listing, steps) = match self.neighbour.take() {
            Some((key, steps)) if key == row && steps <= allowance.steps => {
                moves.append(&mut self.its_moves);
                (Listing::Complete, steps)
            }
            _ => self.rows.list(row, allowance, moves),
        };
        if self.tries > 0
            && listing == Listing::Complete
            && moves.chunk_by(|one, next| one.target == next.target).count() > self.fewest_targets
        {
            self.nest(row, allowance, moves);
        }
        (listing, steps)
    }

    fn residuals(&self) -> &Residuals<'_> {
        self.rows.residuals()
    }

    fn shared(&self) -> u64 {
        self.rows.shared()
    }

    fn line(&self, origin: usize) -> Option<u32> {
        self.rows.line(origin)
    }

    fn irregular(&self) -> Option<usize> {
        self.rows.irregular()
    }
}
