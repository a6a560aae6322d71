//! Lists the rows depth first, and gives up at a move that breaks their order, or once listing does not pay.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::listener::Obstacle;
use foldhash::HashSet;

use super::race::Race;
use super::{END, Effort, FAULT, Link, Miss, RowGraph, Terms};
use crate::rows::{Allowance, Listing, RowKey, RowMove, Rows, Target, Transition, Value};

/// With those of one more row, they can be numbered in 32 bits.
const MOST_LINKS: usize = 1 << 31;
/// Well below the limit on loop rounds, which listing therefore never meets.
const MOST_STEPS_A_ROW: u64 = 1 << 21;
/// What a row and a move cost beside their listing, in its steps.
const STEPS_A_ROW: u64 = 25;
const STEPS_A_MOVE: u64 = 12;
/// Other methods take about this long for one move of one position.
const STEPS_AN_INDEX: u64 = 2;
/// With more indexes than this in use, a row is worth listing.
const MOST_LANDINGS: usize = 64;
/// Two to this power of transitions are remembered, for later rows to share.
const RECENT_BITS: u32 = 11;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Left,
}

/// The most that can be gained, and the most that can be lost. What 64 bits cannot hold is given as the largest, which no cell allows.
type Swing = [u64; 2];

struct Discovery<'a> {
    graph: RowGraph,
    rows: &'a mut dyn Rows,
    budget: &'a Budget<'a>,
    /// By the high bits of its hash: the hash of a transition, and its number.
    recent: Vec<(u32, u32)>,
    /// By row.
    keys: Vec<RowKey>,
    visits: Vec<Visit>,
    /// By row: of one move that leaves it, and of all the moves of a play that stay in it.
    swings: Vec<[Swing; 2]>,
    /// Whether some link leads to a lower index, and whether some leads to a higher.
    directions: [bool; 2],
    /// While every move keeps its index or goes to a fixed one, no play comes to any index but these.
    landings: Option<HashSet<i64>>,
    moves: Vec<RowMove>,
    race: Option<Race>,
}

/// Fills an empty `graph`. Also returns the rows, each after those that it leads to.
pub(super) fn list_rows(
    graph: RowGraph,
    rows: &mut dyn Rows,
    (start, start_index): (RowKey, i64),
    Terms { effort, has_rival }: Terms,
    budget: &Budget,
) -> Result<(RowGraph, Vec<u32>), Miss> {
    let mut discovery = Discovery {
        graph,
        rows,
        budget,
        recent: vec![(0, 0); 1 << RECENT_BITS],
        keys: Vec::new(),
        visits: Vec::new(),
        swings: Vec::new(),
        directions: [false; 2],
        landings: Some(HashSet::from_iter([start_index])),
        moves: Vec::new(),
        race: has_rival.then(|| Race::new(budget.tuning())),
    };
    let left = discovery.depth_first(start, effort)?;
    discovery.bound_costs(&left)?;
    if discovery.rows.shared() > 0 {
        budget.listener().took("shared listing");
    }
    Ok((discovery.graph, left))
}

impl Discovery<'_> {
    /// Returns the rows, each after those that it leads to.
    fn depth_first(&mut self, start: RowKey, effort: Effort) -> Result<Vec<u32>, Miss> {
        let mut left = Vec::new();
        let first = self.number(start)?;
        let mut path = vec![(first, self.enter(first, effort)?)];
        while let Some((row, untried)) = path.last_mut() {
            match untried.next().map(|at| self.graph.links[at as usize].to) {
                Some(to) if self.visits.get(to as usize) == Some(&Visit::Never) => {
                    let links = self.enter(to, effort)?;
                    self.budget.push(&mut path, (to, links))?;
                }
                Some(_) => {}
                None => {
                    self.visits[*row as usize] = Visit::Left;
                    self.budget.push(&mut left, *row)?;
                    path.pop();
                }
            }
        }
        Ok(left)
    }

    /// Lists the moves of a row, and returns the places of its links.
    fn enter(&mut self, row: u32, effort: Effort) -> Result<Range<u32>, Miss> {
        self.visits[row as usize] = Visit::Open;
        let tuning = &self.budget.tuning().batches;
        let steps_before = self.graph.steps;
        let most_steps = match effort {
            Effort::FirstLook => tuning.free_listing_steps.saturating_sub(steps_before),
            Effort::WhileItPays | Effort::Whole => MOST_STEPS_A_ROW,
        };
        let mut moves = std::mem::take(&mut self.moves);
        let lone_steps = (effort != Effort::Whole).then_some(tuning.free_lone_steps);
        let allowance = Allowance { steps: most_steps, lone_steps };
        let (listing, steps) = self.rows.list(self.keys[row as usize], allowance, &mut moves);
        self.graph.steps += steps + STEPS_A_ROW + STEPS_A_MOVE * moves.len() as u64;

        self.budget.spend(self.budget.tuning().prices.listing_step * (self.graph.steps - steps_before));

        let first = self.graph.links.len() as u32;
        let mut direction = 0;
        for listed in moves.drain(..) {
            self.link(row, listed, &mut direction)?;
        }
        self.moves = moves;
        let RowGraph { steps: all_steps, covered, .. } = self.graph;
        let pays =
            all_steps <= covered.saturating_mul(STEPS_AN_INDEX).saturating_add(tuning.free_listing_steps);
        match (listing, effort) {
            (Listing::TooLong, Effort::FirstLook)
                if most_steps < MOST_STEPS_A_ROW && covered >= all_steps / (2 * STEPS_AN_INDEX) =>
            {
                return Err(Miss::Unfinished);
            }
            (Listing::Complete, _) if pays || effort == Effort::Whole => {}
            _ => return Err(self.does_not_pay()),
        }
        if self.race.as_ref().is_some_and(|race| race.is_lost(all_steps)) {
            return Err(Miss::Unfit(Obstacle::new("a compiled loop is quicker than its rows would be")));
        }
        if self.graph.links.len() >= MOST_LINKS {
            return Err(Miss::Unfit(Obstacle::new("its rows have too many moves")));
        }
        if all_steps >> 16 != steps_before >> 16 {
            self.budget.check()?;
        }
        self.graph.spans[row as usize] = first..self.graph.links.len() as u32;
        Ok(self.graph.spans[row as usize].clone())
    }

    fn does_not_pay(&self) -> Miss {
        Miss::Unfit(match self.rows.irregular().and_then(|origin| self.rows.line(origin)) {
            None if self.landings.is_some() => Obstacle::new("too few of its cells are needed"),
            None => Obstacle::new("the moves differ too much from each position of a row to the next"),
            line => Obstacle { line, what: "does something else at each position of a row" },
        })
    }

    /// `direction` is the sign of the moves that stay in this row.
    fn link(&mut self, row: u32, listed: RowMove, direction: &mut i64) -> Result<(), Miss> {
        let RowMove { mut transition, target, bounds: (least, most), origin } = listed;
        let pricing = self.graph.pricing;
        let mut costs = [pricing.cost(least), pricing.cost(most)];
        let to = match target {
            Target::Row(_) if !clip(&mut transition, self.graph.axis.indexes) => return Ok(()),
            Target::Row(key) => self.number(key)?,
            Target::Finish => END,
            Target::Over | Target::Fault => {
                transition.points = Value::same(pricing.free());
                costs = [0; 2];
                if target == Target::Over { END } else { FAULT }
            }
        };
        let shift = if let Value::Affine { base, step: 1 } = transition.next { Some(base) } else { None };
        if to < FAULT {
            self.directions[0] |= shift.is_none_or(|shift| shift < 0);
            self.directions[1] |= shift.is_none_or(|shift| shift > 0);
        }
        let mut repeats = 1u64;
        if to == row {
            let Some(shift) = shift.filter(|&shift| shift != 0 && shift.signum() != -*direction) else {
                return Err(
                    self.unfit(origin, "does not move along its row by a fixed step, and all one way")
                );
            };
            *direction = shift.signum();
            repeats = (self.graph.axis.indexes as u64).div_ceil(shift.unsigned_abs());
        } else if self.visits.get(to as usize) == Some(&Visit::Open) {
            return Err(self.unfit(origin, "may bring the variables other than the row's back to earlier values, so whole rows have no order"));
        }
        let [gain, loss] = &mut self.swings[row as usize][usize::from(to == row)];
        for cost in costs {
            let swing = if cost < 0 { &mut *gain } else { &mut *loss };
            *swing = repeats.saturating_mul(cost.unsigned_abs().try_into().unwrap_or(u64::MAX)).max(*swing);
        }

        let indexes = self.useful_indexes(&transition, to);
        let graph = &mut self.graph;
        graph.covered = graph.covered.saturating_add(indexes);
        let hash = hash_of(&transition);
        let (known_hash, number) = &mut self.recent[(hash >> (u32::BITS - RECENT_BITS)) as usize];
        let is_new = *known_hash != hash || graph.transitions.get(*number as usize) != Some(&transition);
        if is_new {
            (*known_hash, *number) = (hash, graph.transitions.len() as u32);
            self.budget.push(&mut graph.transitions, transition)?;
        }
        if let Some(race) = &mut self.race {
            race.add(&transition, indexes, to == row, is_new.then(|| self.rows.residuals()));
        }
        Ok(self.budget.push(&mut graph.links, Link { transition: *number, to })?)
    }

    /// The most indexes on which a play can make this move, by what has been listed so far.
    fn useful_indexes(&mut self, transition: &Transition, to: u32) -> u64 {
        match (&mut self.landings, transition.next) {
            _ if to >= FAULT => {}
            (None, _) | (_, Value::Affine { base: 0, step: 1 }) => {}
            (Some(landings), Value::Affine { base, step: 0 }) if landings.len() < MOST_LANDINGS => {
                landings.insert(base);
            }
            _ => self.landings = None,
        }
        let indexes = transition.last.abs_diff(transition.first) + 1;
        self.landings.as_ref().map_or(indexes, |landings| indexes.min(landings.len() as u64))
    }

    fn unfit(&self, origin: usize, what: &'static str) -> Miss {
        Miss::Unfit(Obstacle { line: self.rows.line(origin), what })
    }

    fn number(&mut self, key: RowKey) -> Result<u32, Stopped> {
        let row = self.graph.numbers.get_or(key, self.keys.len() as u32, self.budget)?;
        if row as usize == self.keys.len() {
            self.budget.push(&mut self.keys, key)?;
            self.budget.push(&mut self.visits, Visit::Never)?;
            self.budget.push(&mut self.swings, [[0; 2]; 2])?;
            self.budget.push(&mut self.graph.spans, 0..0)?;
        }
        Ok(row)
    }

    fn bound_costs(&mut self, left: &[u32]) -> Result<(), Stopped> {
        // If no move goes back along the axis, a play crosses each index once, whatever rows it takes.
        let crosses_once = self.directions != [true; 2];
        let mut bounds = [0; 2];
        for (side, bound) in bounds.iter_mut().enumerate() {
            let mut onward = self.budget.filled(0u64, left.len())?;
            let mut along = 0;
            for &row in left {
                let [leaving, staying] = self.swings[row as usize].map(|swing| swing[side]);
                let after = self.graph.targets(row).map(|to| onward[to as usize]).max().unwrap_or(0);
                let here = if crosses_once { leaving } else { leaving.saturating_add(staying) };
                onward[row as usize] = after.saturating_add(here);
                along = along.max(if crosses_once { staying } else { 0 });
                *bound = onward[row as usize].max(*bound);
            }
            *bound = bound.saturating_add(along);
        }
        [self.graph.gain, self.graph.loss] = bounds;
        Ok(())
    }
}

/// Each word has a factor of its own, so no product waits for another.
#[inline(always)]
fn hash_of(transition: &Transition) -> u32 {
    let Transition { first, last, mask, points, next } = *transition;
    let words = [[first.cast_unsigned(), last.cast_unsigned()], mask.words(), points.words(), next.words()];
    let mut sum = 0u64;
    let mut factor = 1u64;
    for &word in words.as_flattened() {
        factor = factor.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        sum = sum.wrapping_add(word.wrapping_mul(factor));
    }
    (sum >> u32::BITS) as u32
}

/// Leaves out the indexes from which a line would lead off the row, where its mask must be 0 anyway. Says whether
/// any are left.
fn clip(transition: &mut Transition, indexes: i64) -> bool {
    let Value::Affine { base, step } = transition.next else { return true };
    if step == 1 && base.unsigned_abs() < indexes as u64 {
        transition.first = transition.first.max(-base);
        transition.last = transition.last.min(indexes - 1 - base);
        return transition.first <= transition.last;
    }
    if step == 1 || step == 0 && !(0..indexes).contains(&base) {
        return false;
    }
    if step == 0 && transition.first == transition.last {
        transition.next = Value::Affine { base: base - transition.first, step: 1 };
    }
    true
}
