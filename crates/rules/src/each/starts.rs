//! One table of values for many first positions.
//!
//! It is filled by memoised recursion, from one start after another. If that meets a cycle, all moves are stored, and a
//! search runs backwards from the ends of the game. Recursion over the moves of best plays alone then gives the rest.
//!
//! A position is *spoiled* if it leads to an error in the rules, or to a cycle of free moves where that changes what is
//! wanted. A value whose start is spoiled is solved alone.

use std::ops::Range;

use bestplay_base::budget::Budget;
use bestplay_base::exploration::Goals;
use bestplay_puzzle::Want;

use super::distances::Distances;
use super::positions::{Costs, GiveUp, Listed, Positions, Step, Tried, UNREACHED, cover};
use super::series::{Cursor, Series, start_alike};
use super::tallying::{Findings, FirstPlay, Tally, Verdict};
use super::walk::{Mark, Visitor, Walk};

struct Table<'a> {
    /// By position.
    costs: Vec<i64>,
    is_spoiled: Vec<bool>,
    tally: Option<Tally<'a>>,
    firsts: Vec<FirstPlay>,
    /// The search backwards has given the costs.
    has_costs: bool,
    has_met_cycle: bool,
    visited: usize,
    rule: Costs,
    budget: &'a Budget<'a>,
}

pub(super) fn search(
    mut positions: Positions,
    series: &Series,
    cursor: &mut Cursor,
    places: Range<u64>,
    want: &Want,
) -> Tried<Findings> {
    let budget = positions.budget;
    let first = series.first.as_ref().ok_or(GiveUp::Unfit)?;
    let mut table = Table::new(positions.costs, want, budget);
    let mut walk = Walk::new(Goals::Stop);
    let mut starts = Vec::new();
    for place in places {
        positions.pace()?;
        let instance =
            cursor.sound_instance(place, budget)?.filter(|it| start_alike(series.program(), first, it));
        let start = instance.map(|it| positions.add(&positions.space.packed(&it.start))).transpose()?;
        budget.push(&mut starts, start)?;
        if let Some(start) = start
            && !table.has_met_cycle
        {
            match walk.run(start, &mut positions, &mut table) {
                Err(GiveUp::Unfit) if table.has_met_cycle => {}
                walked => walked?,
            }
        }
    }
    let mut method = "memo";
    if table.has_met_cycle {
        table = Table::new(positions.costs, want, budget);
        walk = Walk::new(Goals::Stop);
        method = table.search_backwards(&mut positions, &starts)?;
        if table.tally.is_some() {
            starts.iter().flatten().try_for_each(|&start| walk.run(start, &mut positions, &mut table))?;
        }
    }

    budget.listener().took(if table.has_costs {
        "one search back to all starts"
    } else {
        "one table for all starts"
    });
    let mut findings = Findings { method, positions: table.visited, ..Findings::default() };
    for start in starts {
        let start = start.filter(|&start| !table.is_spoiled[start as usize]);
        let verdict = match start.map(|start| table.costs[start as usize]) {
            None => Verdict::Alone,
            Some(UNREACHED) => Verdict::NoPlay,
            Some(cost) => Verdict::Best(table.rule.of(cost)),
        };
        budget.push(&mut findings.verdicts, verdict)?;
        if let Some(tally) = &table.tally {
            budget.push(
                &mut findings.details,
                start.map(|start| tally.details(start, table.firsts[start as usize])),
            )?;
        }
    }
    Ok(findings)
}

impl<'a> Table<'a> {
    fn new(rule: Costs, want: &Want, budget: &'a Budget<'a>) -> Self {
        Table {
            costs: Vec::new(),
            is_spoiled: Vec::new(),
            tally: Tally::new(want, budget),
            firsts: Vec::new(),
            has_costs: false,
            has_met_cycle: false,
            visited: 0,
            rule,
            budget,
        }
    }

    /// Gives every position its cost, and spoils those that lead to an error. Returns the name of the method.
    fn search_backwards(&mut self, positions: &mut Positions, starts: &[Option<u32>]) -> Tried<&'static str> {
        const NONE: u32 = u32::MAX;
        let budget = self.budget;
        let mut distances = Distances::new(self.rule, budget);
        // The moves into each position are a linked list: each has its origin, the move before it, and its cost.
        let mut last_into = Vec::new();
        let mut moves: Vec<(u32, u32, i64)> = Vec::new();
        let mut spoiled = Vec::new();
        let mut steps = Vec::new();
        let mut waiting: Vec<u32> = starts.iter().rev().flatten().copied().collect();
        let mut is_listed = budget.filled(false, positions.len())?;
        while let Some(from) = waiting.pop() {
            if std::mem::replace(&mut is_listed[from as usize], true) {
                continue;
            }
            self.visited += 1;
            let listed = positions.list(from, Goals::Stop, &mut steps)?;
            distances.cover(positions.len())?;
            cover(&mut is_listed, positions.len(), false, budget)?;
            cover(&mut last_into, positions.len(), NONE, budget)?;
            match listed {
                Listed::Over => distances.add_source(from)?,
                Listed::Fault => budget.push(&mut spoiled, from)?,
                Listed::Moves => {}
            }
            for Step { to, cost } in steps.drain(..) {
                let before = std::mem::replace(&mut last_into[to as usize], budget.number(moves.len())?);
                budget.push(&mut moves, (from, before, cost))?;
                if before == NONE {
                    budget.push(&mut waiting, to)?;
                }
            }
        }
        let moves = &moves;
        let backwards = |to: u32| {
            let into = std::iter::successors(moves.get(last_into[to as usize] as usize), |it| {
                moves.get(it.1 as usize)
            });
            into.map(|&(from, _, cost)| Step { to: from, cost })
        };

        self.is_spoiled = budget.filled(false, positions.len())?;
        while let Some(at) = spoiled.pop() {
            if !std::mem::replace(&mut self.is_spoiled[at as usize], true) {
                backwards(at).try_for_each(|step| budget.push(&mut spoiled, step.to))?;
            }
        }
        while let Some(at) = distances.next(i64::MAX)? {
            for step in backwards(at) {
                positions.pace()?;
                distances.relax(at, step)?;
            }
        }
        let method = distances.method();
        (self.costs, self.has_costs) = (distances.costs, true);
        Ok(method)
    }

    /// Whether a best play from `from` can begin with `step`. The score is a sum.
    fn is_best(&self, from: u32, step: Step) -> bool {
        let rest = self.costs[step.to as usize];
        rest != UNREACHED && rest + step.cost == self.costs[from as usize]
    }
}

impl Visitor for Table<'_> {
    #[inline]
    fn follows(&self, from: u32, step: Step) -> bool {
        !self.has_costs || self.is_best(from, step)
    }

    fn leave(&mut self, at: u32, listed: Listed, steps: &[Step], marks: &[Mark]) -> Tried<()> {
        cover(&mut self.costs, marks.len(), UNREACHED, self.budget)?;
        cover(&mut self.is_spoiled, marks.len(), false, self.budget)?;
        self.visited += usize::from(!self.has_costs);
        let mut is_spoiled = listed == Listed::Fault;
        let mut least = if listed == Listed::Over { self.rule.nothing } else { UNREACHED };
        for &step in steps {
            if !self.follows(at, step) {
                continue;
            }
            let is_open = marks[step.to as usize] == Mark::Open;
            if is_open && !self.has_costs {
                self.has_met_cycle = true;
                return Err(GiveUp::Unfit);
            }
            is_spoiled |= is_open || self.is_spoiled[step.to as usize];
            let rest = self.costs[step.to as usize];
            if rest != UNREACHED {
                least = least.min(self.rule.join(rest, step.cost)?);
            }
        }
        self.costs[at as usize] = least;
        self.is_spoiled[at as usize] |= is_spoiled;

        let Some(mut tally) = self.tally.take() else { return Ok(()) };
        tally.cover(marks.len())?;
        cover(&mut self.firsts, marks.len(), FirstPlay::default(), self.budget)?;
        if listed == Listed::Over {
            tally.add_empty(at);
        }
        for (number, &step) in steps.iter().enumerate().rev() {
            if !is_spoiled && self.is_best(at, step) {
                tally.add(at, step.to, 1);
                let length = self.firsts[step.to as usize].length + 1;
                self.firsts[at as usize] = FirstPlay { length, first_move: number as u32 };
            }
        }
        self.tally = Some(tally);
        Ok(())
    }
}
