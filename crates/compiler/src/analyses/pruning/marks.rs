//! The bools that every end of the game requires, and that no move takes back: when each must be set, and what that costs.
//!
//! On a round trip, `seen[j]` is such a *mark*. Only the move to `j` sets it, which costs at least the shortest road into `j`. If that
//! move needs `time + d[at][j] <= closes[j]`, and `time` never falls, then a position without the mark is hopeless once it is too late
//! to get there by any way.

use bestplay_base::aim::Aim;
use bestplay_language::program::Id;

use super::ground::{Change, GroundMove, GroundMoves};
use super::resources::Resource;
use crate::ir::Bounds;

pub struct Mark {
    /// Its place in the packed position.
    pub bit: u32,
    pub wanted: bool,
    /// The moves still to come cost at least the sum of this over the missing marks, if none may gain.
    pub cost: i64,
}

pub struct Marks {
    pub list: Vec<Mark>,
    /// What the move that finishes adds to that sum.
    pub last_cost: i64,
    pub control: Option<Id>,
    pub resource: Option<Resource>,
    /// By place and mark: the most of the resource that may be used while the mark is missing. It is empty if the resource can be regained.
    pub deadlines: Vec<Vec<i64>>,
}

impl GroundMove {
    fn cost(&self, aim: Aim) -> i64 {
        if aim == Aim::Least { self.points.low } else { self.points.high.saturating_neg() }.max(0)
    }
}

impl Change {
    fn may_turn_to(&self, value: i64) -> bool {
        self.is_assigned && self.before != Bounds::of(value) && self.after != Bounds::of(1 - value)
    }
}

impl GroundMoves<'_> {
    pub fn marks(&self) -> Marks {
        let aim = self.subject.program.scores[0].aim;
        // By cell: the place among the marks, and the value that is wanted.
        let mut marks: Vec<Option<(usize, i64)>> = vec![None; self.subject.start.len()];
        let mut list = Vec::new();
        for (cell, wanted) in self.needs() {
            let Some((id, offset)) = self.subject.stored_bool(cell) else { continue };
            marks[cell] = Some((list.len(), wanted));
            let bit = self.subject.layout.spots[id].lowest_bit(offset);
            list.push(Mark { bit, wanted: wanted == 1, cost: i64::MAX });
        }
        let mut direct = vec![vec![i64::MIN; list.len()]; self.places];
        let implied = self.implied(&marks);
        for made in self.onward() {
            let Some(implied) = &implied[made.from] else { continue };
            let sets = |change: &Change| {
                let (mark, wanted) = marks[change.cell]?;
                (change.may_turn_to(wanted) && !implied.contains(&change.cell)).then_some(mark)
            };
            let set: Vec<usize> = made.changes.iter().filter_map(sets).collect();
            for &mark in &set {
                list[mark].cost = list[mark].cost.min(made.cost(aim) / set.len() as i64);
                direct[made.from][mark] = direct[made.from][mark].max(made.deadline);
            }
        }
        let finishing = self.moves.iter().filter(|made| made.may_finish).map(|made| made.cost(aim));
        let last_cost = if self.goal.is_some() { 0 } else { finishing.min().unwrap_or(0) };
        let deadlines = self.least_rises().map(|rises| by_any_way(&direct, &rises)).unwrap_or_default();
        Marks { list, last_cost, control: self.control, resource: self.resource, deadlines }
    }

    pub(super) fn onward(&self) -> impl Iterator<Item = &GroundMove> {
        self.moves.iter().filter(|made| made.may_go_on)
    }

    /// The cells that every end requires to have a value, with that value.
    pub(super) fn required(&self) -> Vec<(usize, i64)> {
        let finishing = self.moves.iter().filter(|made| made.may_finish).map(|made| &made.changes);
        let mut ends = self.goal.iter().chain(finishing);
        let required = |change: &Change| Some((change.cell, change.before.single()?));
        let mut cells: Vec<_> = ends.next().into_iter().flatten().filter_map(required).collect();
        for end in ends {
            cells.retain(|&cell| end.iter().filter_map(required).any(|other| other == cell));
        }
        cells
    }

    /// Those of them that no move takes back.
    fn needs(&self) -> Vec<(usize, i64)> {
        let mut may_get = vec![[false; 2]; self.subject.start.len()];
        for change in self.onward().flat_map(|made| &made.changes) {
            for value in [0, 1] {
                may_get[change.cell][value as usize] |= change.may_turn_to(value);
            }
        }
        self.required().into_iter().filter(|&(cell, wanted)| !may_get[cell][1 - wanted as usize]).collect()
    }

    /// By place: the marks that every move into it leaves set. `None` for a place that is never reached.
    fn implied(&self, marks: &[Option<(usize, i64)>]) -> Vec<Option<Vec<usize>>> {
        let mut implied: Vec<Option<Vec<usize>>> = vec![None; self.places];
        let instance = self.subject.instance;
        let place_of =
            |id: Id| self.subject.start[instance.homes[id]].abs_diff(instance.allowed[id].ends().0);
        implied[self.control.map_or(0, place_of) as usize] = Some(Vec::new());
        for made in self.onward() {
            let is_set =
                |change: &&Change| marks[change.cell].is_some_and(|it| change.after == Bounds::of(it.1));
            let set: Vec<usize> = made.changes.iter().filter(is_set).map(|change| change.cell).collect();
            for to in made.to.clone().filter(|&to| to != made.from) {
                implied[to].get_or_insert_with(|| set.clone()).retain(|cell| set.contains(cell));
            }
        }
        implied
    }

    /// What any way from one place to another uses at least, by Floyd's algorithm. `None` if some move may regain the resource.
    fn least_rises(&self) -> Option<Vec<Vec<i64>>> {
        self.resource?;
        let mut rises = vec![vec![i64::MAX; self.places]; self.places];
        for made in self.onward() {
            let rise = made.rise.filter(|&rise| rise >= 0)?;
            for known in &mut rises[made.from][made.to.clone()] {
                *known = rise.min(*known);
            }
        }
        for via in 0..self.places {
            rises[via][via] = 0;
            let onward = rises[via].clone();
            for row in &mut rises {
                let there = row[via];
                for (known, &rest) in row.iter_mut().zip(&onward) {
                    *known = there.saturating_add(rest).min(*known);
                }
            }
        }
        Some(rises)
    }
}

/// `direct` has the deadlines for setting each mark from each place by one move.
fn by_any_way(direct: &[Vec<i64>], rises: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let from = |rises: &Vec<i64>| {
        let mut latest = vec![i64::MIN; direct[0].len()];
        for (&rise, deadlines) in rises.iter().zip(direct).filter(|(rise, _)| **rise < i64::MAX) {
            for (latest, &deadline) in latest.iter_mut().zip(deadlines) {
                *latest =
                    if deadline == i64::MAX { deadline } else { deadline.saturating_sub(rise).max(*latest) };
            }
        }
        latest
    };
    rises.iter().map(from).collect()
}
