//! The loops over parameters that need not make every round.

use foldhash::{HashMap, HashMapExt};

use super::grid::Dimension;
use super::ranges::{NearMiss, Ranged};
use super::subsets;
use crate::ir::{Op, Routine, visit};

/// Each has a sink of its own, as large as the table.
const MOST_RANGES: usize = 8;

#[derive(Clone, Default)]
pub struct Techniques {
    pub(super) ranges: Vec<Ranged>,
    pub lists_subsets: bool,
    pub near_miss: Option<NearMiss>,
}

impl Techniques {
    /// A range must lie along one of `dimensions`.
    pub fn of(moves: &Routine, dimensions: &[Dimension]) -> Techniques {
        let mut values = HashMap::new();
        let mut loops = Vec::new();
        visit(&moves.ops, &mut |op| {
            if let Op::Let(temp, expr) = op {
                values.insert(*temp, *expr);
            } else if let Op::For(each) = op
                && each.is_parameter
            {
                loops.push(each);
            }
        });
        let mut found = Techniques::default();
        let is_dimension = |array| dimensions.iter().any(|it| it.single_in(moves) == Some(array));
        for each in loops {
            if subsets::mask_of(&mut Routine { temps: moves.temps, ..Routine::default() }, each).is_some() {
                found.lists_subsets = true;
                continue;
            }
            match Ranged::of(each, moves, &values) {
                Some(Ok(ranged)) if is_dimension(ranged.axis) && found.ranges.len() < MOST_RANGES => {
                    found.ranges.push(ranged)
                }
                Some(Err(near_miss)) => drop(found.near_miss.get_or_insert(near_miss)),
                Some(Ok(_)) | None => {}
            }
        }
        found
    }

    /// The same, with a quicker envelope that fails unless the slopes of its lines come in order. It gives only the score.
    pub fn hoping_for_order(&self) -> Techniques {
        let mut hopeful = self.clone();
        hopeful.ranges.iter_mut().for_each(|ranged| ranged.hopes_for_order = true);
        hopeful
    }

    pub fn has_ranges(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// Whether the points of some range have a product of a term of each end.
    pub fn has_lines(&self) -> bool {
        self.ranges.iter().any(Ranged::has_product)
    }

    /// Whether some range lies along `dimension`.
    pub fn has_axis(&self, dimension: &Dimension, moves: &Routine) -> bool {
        self.ranges.iter().any(|ranged| dimension.single_in(moves) == Some(ranged.axis))
    }
}
