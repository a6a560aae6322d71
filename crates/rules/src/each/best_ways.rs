//! The order of the positions that one search from the start has settled, and the count and the first of the best ways to each.

use bestplay_base::budget::Budget;
use bestplay_base::exploration::Goals;

use super::positions::{FINISHED, GiveUp, Listed, Positions, Step, Tried};
use super::tallying::{Details, FirstPlay, Tally};
use super::walk::{Mark, Visitor, Walk};

/// The moves of best ways from the start to settled positions.
#[derive(Clone, Copy)]
pub(super) struct Best<'a> {
    pub(super) costs: &'a [i64],
    pub(super) frontier: i64,
}

impl Best<'_> {
    fn has(self, from: u32, step: Step) -> bool {
        let cost = self.costs[step.to as usize];
        cost <= self.frontier && self.costs[from as usize] + step.cost == cost
    }
}

/// The order in which a walk from the start leaves the positions, by all moves or by the best.
pub(super) struct Order<'a> {
    best: Option<Best<'a>>,
    pub(super) last_first: Vec<u32>,
    /// Each cycle passes one of these.
    pub(super) on_cycles: Vec<u32>,
    pub(super) faults: Vec<u32>,
    /// By position, for best moves: its turn in the walk, and the way by which that came. The walk takes the moves in their
    /// order, so the way is the first, and the turns are the order of those ways.
    firsts: Vec<(u32, FirstPlay)>,
    turns: u32,
    budget: &'a Budget<'a>,
}

impl<'a> Order<'a> {
    pub(super) fn new(best: Option<Best<'a>>, budget: &'a Budget<'a>) -> Self {
        Order {
            best,
            last_first: Vec::new(),
            on_cycles: Vec::new(),
            faults: Vec::new(),
            firsts: Vec::new(),
            turns: 0,
            budget,
        }
    }
}

impl Visitor for Order<'_> {
    fn follows(&self, from: u32, step: Step) -> bool {
        self.best.is_none_or(|best| best.has(from, step))
    }

    fn enter(&mut self, from: u32, number: u32, to: u32) {
        if let Some(&(_, FirstPlay { length, first_move })) = self.firsts.get(from as usize) {
            self.turns += 1;
            let first_move = if length == 0 { number } else { first_move };
            self.firsts[to as usize] = (self.turns, FirstPlay { length: length + 1, first_move });
        }
    }

    fn leave(&mut self, at: u32, listed: Listed, steps: &[Step], marks: &[Mark]) -> Tried<()> {
        match listed {
            Listed::Over => return Err(GiveUp::Unfit),
            Listed::Fault => self.budget.push(&mut self.faults, at)?,
            Listed::Moves => {}
        }
        for &step in steps {
            if marks[step.to as usize] == Mark::Open && self.follows(at, step) {
                self.budget.push(&mut self.on_cycles, step.to)?;
            }
        }
        Ok(self.budget.push(&mut self.last_first, at)?)
    }
}

pub(super) struct BestWays<'a> {
    tally: Tally<'a>,
    firsts: Vec<(u32, FirstPlay)>,
    /// A best way to it can go round a cycle of free moves.
    pub(super) is_past_cycle: Vec<bool>,
}

impl<'a> BestWays<'a> {
    pub(super) fn new(
        best: Best,
        start: u32,
        positions: &mut Positions<'a>,
        mut tally: Tally<'a>,
    ) -> Tried<Self> {
        let budget = positions.budget;
        let mut steps = Vec::new();
        let mut order = Order::new(Some(best), budget);
        order.firsts = budget.filled((0, FirstPlay::default()), positions.len())?;
        Walk::new(Goals::Pass).run(start, positions, &mut order)?;
        let mut is_past_cycle = budget.filled(false, positions.len())?;
        order.on_cycles.iter().for_each(|&at| is_past_cycle[at as usize] = true);
        tally.cover(positions.len())?;
        tally.add_empty(start);
        for &from in order.last_first.iter().rev() {
            steps.clear();
            positions.list(from, Goals::Pass, &mut steps)?;
            for step in steps.iter().filter(|&&step| best.has(from, step)) {
                if is_past_cycle[from as usize] {
                    is_past_cycle[step.to as usize] = true;
                } else {
                    tally.add(step.to, from, 1);
                }
            }
        }
        Ok(BestWays { tally, firsts: order.firsts, is_past_cycle })
    }

    /// Of the plays that end at one of `goals`.
    pub(super) fn details(&mut self, goals: &[u32]) -> Option<Details> {
        let (_, first) =
            goals.iter().map(|&goal| self.firsts[goal as usize]).min_by_key(|&(turn, _)| turn)?;
        // No move leads there, so its place is free for the sum.
        self.tally.clear(FINISHED);
        goals.iter().for_each(|&goal| self.tally.add(FINISHED, goal, 0));
        Some(self.tally.details(FINISHED, first))
    }
}
