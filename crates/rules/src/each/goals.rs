//! One search from the start for many goals.
//!
//! It runs on past each goal, where the game of that value would stop. So it vouches for a value only if that is proved to
//! change nothing:
//!
//! - No best way to a best goal passes another goal of the value. That is so if no move is free, if there is only one such
//!   goal, or if a key that has been left is never regained. Where no move gains, the score alone needs none of this.
//! - No play of the value meets an error. Each error lies past the best score where no move gains, or else behind the goal.
//!
//! A cycle that gains, a `finish` or a very large score leaves all values to be solved alone.

use std::ops::{Range, RangeInclusive};

use bestplay_base::exploration::Goals;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::Machine;
use bestplay_language::program::Program;
use bestplay_puzzle::Want;

use super::best_ways::{Best, BestWays, Order};
use super::distances::Distances;
use super::goal_index::{GoalIndex, unless_faulty};
use super::positions::{FINISHED, GiveUp, Listed, Positions, Step, Tried, UNREACHED};
use super::series::{Cursor, Series};
use super::tallying::{Findings, Tally, Verdict};
use super::walk::Walk;

struct Search<'a> {
    program: &'a Program,
    positions: Positions<'a>,
    start: u32,
    distances: Distances<'a>,
    index: GoalIndex<'a>,
    /// The positions whose costs are final. If no move may gain, they are all that cost no more than the last, by cost.
    settled: Vec<u32>,
    /// Those where the rules fail, by cost.
    faults: Vec<u32>,
    has_free_move: bool,
    /// The best goals of all values, one value after another, if more than their cost is wanted.
    goals: Option<Vec<u32>>,
    steps: Vec<Step>,
    method: &'static str,
}

/// What was found for one value.
struct Reached {
    cost: i64,
    key: i64,
    /// Where its best goals end among those of all values.
    end: u32,
    /// No other goal can lie on a best way to its best goal.
    is_lone: bool,
}

pub(super) fn search(
    mut positions: Positions,
    series: &Series,
    cursor: &mut Cursor,
    places: Range<u64>,
    want: &Want,
) -> Tried<Findings> {
    let budget = positions.budget;
    let rule = positions.costs;
    let program = series.program();
    let first = series.first.as_ref().ok_or(GiveUp::Unfit)?;
    let tally = Tally::new(want, budget);
    let distances = Distances::new(rule, budget);
    let mut search = Search {
        program,
        start: positions.add(positions.space.start_words())?,
        index: GoalIndex::new(program, &series.declared().goal, first, positions.most_direct, budget),
        positions,
        method: distances.method(),
        distances,
        settled: Vec::new(),
        faults: Vec::new(),
        has_free_move: false,
        goals: tally.is_some().then(Vec::new),
        steps: Vec::new(),
    };
    search.begin()?;
    let mut all = Vec::new();
    budget.grow(&mut all, (places.end - places.start) as usize)?;
    for place in places {
        let reached =
            cursor.sound_instance(place, budget)?.map(|instance| search.reach(instance)).transpose()?;
        budget.push(&mut all, reached.flatten())?;
    }

    let may_pass_goal = rule.may_gain || tally.is_some() && search.has_free_move;
    let nearest_fault = search.faults.first().map(|&at| search.distances.costs[at as usize]);
    let may_be_late = |reached: &Reached| may_pass_goal && !reached.is_lone && reached.cost != UNREACHED;
    let may_fail =
        |reached: &Reached| nearest_fault.is_some_and(|cost| rule.may_gain || cost <= reached.cost);
    let has_doubts = all.iter().flatten().any(|reached| may_be_late(reached) || may_fail(reached));
    let survey = if has_doubts { search.survey()? } else { Survey::default() };
    let mut ways = tally.map(|tally| search.best_ways(tally)).transpose()?;

    budget.listener().took(if rule.may_gain {
        "one search to all goals, with gains"
    } else {
        "one search to all goals"
    });
    let mut findings =
        Findings { method: search.method, positions: search.settled.len(), ..Findings::default() };
    budget.grow(&mut findings.verdicts, all.len())?;
    let mut begin = 0;
    for reached in all {
        let mut verdict = Verdict::Alone;
        let mut details = None;
        if let Some(reached) = reached {
            let own = std::mem::replace(&mut begin, reached.end as usize)..reached.end as usize;
            let goals = search.goals.as_ref().map_or(&[][..], |goals| &goals[own]);
            let is_before_faults =
                survey.before_faults.as_ref().is_some_and(|keys| keys.contains(&reached.key));
            if (!may_be_late(&reached) || survey.is_never_regained)
                && (!may_fail(&reached) || is_before_faults)
                && ways
                    .as_ref()
                    .is_none_or(|ways| goals.iter().all(|&goal| !ways.is_past_cycle[goal as usize]))
            {
                verdict = if reached.cost == UNREACHED {
                    Verdict::NoPlay
                } else {
                    Verdict::Best(rule.of(reached.cost))
                };
                details = ways.as_mut().and_then(|ways| ways.details(goals));
            }
        }
        budget.push(&mut findings.verdicts, verdict)?;
        if ways.is_some() {
            budget.push(&mut findings.details, details)?;
        }
    }
    Ok(findings)
}

impl<'a> Search<'a> {
    /// Where a move may gain, no cost is final until all are.
    fn begin(&mut self) -> Tried<()> {
        self.distances.cover(self.positions.len())?;
        self.distances.add_source(self.start)?;
        if !self.positions.costs.may_gain {
            return Ok(());
        }
        let mut order = Order::new(None, self.positions.budget);
        Walk::new(Goals::Pass).run(self.start, &mut self.positions, &mut order)?;
        self.distances.cover(self.positions.len())?;
        if order.on_cycles.is_empty() {
            self.method = "topological";
            for &from in order.last_first.iter().rev() {
                self.list(from)?;
                let costs = &mut self.distances.costs;
                for step in &self.steps {
                    let cost = self.positions.costs.join(costs[from as usize], step.cost)?;
                    costs[step.to as usize] = cost.min(costs[step.to as usize]);
                }
            }
        } else {
            while let Some(from) = self.distances.next(i64::MAX)? {
                self.expand(from)?;
            }
        }
        self.faults = order.faults;
        self.settled = order.last_first;
        // Often few are candidates, and only those need to be sorted.
        let mut passed_over = 0;
        for place in 0..self.settled.len() {
            self.positions.pace()?;
            if !self.index.heeds(self.positions.cells(self.settled[place]))? {
                self.settled.swap(passed_over, place);
                passed_over += 1;
            }
        }
        self.settled[passed_over..].sort_unstable_by_key(|&at| self.distances.costs[at as usize]);
        self.take_in(passed_over)
    }

    /// Leaves the moves of a position in `steps`.
    fn list(&mut self, from: u32) -> Tried<Listed> {
        self.steps.clear();
        let listed = self.positions.list(from, Goals::Pass, &mut self.steps)?;
        if self.steps.iter().any(|step| step.to == FINISHED) { Err(GiveUp::Unfit) } else { Ok(listed) }
    }

    fn expand(&mut self, from: u32) -> Tried<Listed> {
        let listed = self.list(from)?;
        self.distances.cover(self.positions.len())?;
        for &step in &self.steps {
            self.has_free_move |= step.cost == 0;
            self.distances.relax(from, step)?;
        }
        Ok(listed)
    }

    /// Settles an eighth more positions, and all that tie with the last of them. Returns whether there were any.
    fn go_on(&mut self) -> Tried<bool> {
        if self.positions.costs.may_gain {
            return Ok(false);
        }
        let budget = self.positions.budget;
        let before = self.settled.len();
        let mut most = i64::MAX;
        while let Some(from) = self.distances.next(most)? {
            budget.push(&mut self.settled, from)?;
            if self.expand(from)? == Listed::Fault {
                budget.push(&mut self.faults, from)?;
            }
            if self.settled.len() > before + before / 8 {
                most = self.distances.costs[from as usize];
            }
        }
        self.take_in(before)?;
        Ok(self.settled.len() > before)
    }

    /// Gives the index the settled positions from this place on.
    fn take_in(&mut self, first: usize) -> Tried<()> {
        for &at in &self.settled[first..] {
            self.positions.pace()?;
            if !self.index.add(at, self.positions.cells(at))? {
                self.positions.budget.push(&mut self.faults, at)?;
            }
        }
        self.faults.sort_by_key(|&at| self.distances.costs[at as usize]);
        Ok(())
    }

    /// Searches until it has the best goals for the value of `instance`. `None` if its goal fails.
    fn reach(&mut self, instance: &Instance) -> Tried<Option<Reached>> {
        let budget = self.positions.budget;
        self.positions.pace()?;
        let Some(sought) = self.index.sought(instance)? else { return Ok(None) };
        let may_gain = self.positions.costs.may_gain;
        let mut machine = self.index.terms.has_rest.then(|| Machine::new(self.program, instance, budget));
        // With gains, every position counts, so the rest of the goal must fail at none.
        let tests_all = may_gain && machine.is_some();
        let begin = self.goals.as_ref().map_or(0, Vec::len);
        let (mut best, mut found) = (UNREACHED, 0);
        let mut before = None;
        loop {
            let Some(at) = self.index.member(sought, before) else {
                if best == UNREACHED && self.go_on()? {
                    continue;
                }
                break;
            };
            before = Some(at);
            let cost = self.distances.costs[at as usize];
            if !tests_all && (cost > best || found > 0 && self.goals.is_none() && machine.is_none()) {
                break;
            }
            self.positions.pace()?;
            if !self.index.reaches(at, sought) {
                continue;
            }
            if let Some(machine) = &mut machine {
                budget.spend(budget.tuning().prices.stored_position);
                machine.set_state(self.positions.cells(at));
                match unless_faulty(machine.is_over())? {
                    Some(true) => {}
                    Some(false) => continue,
                    None => {
                        self.goals.iter_mut().for_each(|goals| goals.truncate(begin));
                        return Ok(None);
                    }
                }
            }
            found += 1;
            best = best.min(cost);
            if let Some(goals) = &mut self.goals
                && cost == best
            {
                budget.push(goals, at)?;
            }
        }
        let is_lone = if may_gain && !tests_all { self.index.has_one_member(sought) } else { found == 1 };
        let end = budget.number(self.goals.as_ref().map_or(0, Vec::len))?;
        Ok(Some(Reached { cost: best, key: sought.key, end, is_lone }))
    }

    /// The costs up to this are final.
    fn frontier(&self) -> i64 {
        match self.settled.last() {
            Some(&last) if !self.positions.costs.may_gain => self.distances.costs[last as usize],
            _ => UNREACHED - 1,
        }
    }

    fn has_move_from_candidate(&mut self) -> Tried<bool> {
        for place in 0..self.settled.len() {
            if self.index.is_candidate(self.settled[place]) {
                self.list(self.settled[place])?;
                if !self.steps.is_empty() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Looks at how the moves between settled positions change their keys.
    fn survey(&mut self) -> Tried<Survey> {
        let leaves_candidate = self.has_move_from_candidate()?;
        if !leaves_candidate && self.faults.is_empty() {
            return Ok(Survey { is_never_regained: true, before_faults: None });
        }
        let terms = self.index.terms;
        let mut width = terms.keys.len();
        let mut keys = self.positions.budget.filled(0, width * self.positions.len())?;
        for &at in &self.settled {
            self.positions.pace()?;
            match self.index.key_of(self.positions.cells(at))? {
                Some(key) => keys[at as usize * width..][..width]
                    .iter_mut()
                    .zip(key)
                    .for_each(|(to, word)| *to = word.cast_signed()),
                None => width = 0,
            }
        }
        let key = |at: u32, word: usize| keys[at as usize * width + word];
        // By word of the key: whether a move lowers it, keeps it at a candidate, and raises it.
        let mut changes = vec![[false; 3]; width];
        let mut is_gradual = width == 1;
        let frontier = self.frontier();
        for place in 0..self.settled.len() {
            let from = self.settled[place];
            let is_candidate = self.index.is_candidate(from);
            self.list(from)?;
            for step in self.steps.iter().filter(|step| self.distances.costs[step.to as usize] <= frontier) {
                for (word, [falls, stays, rises]) in changes.iter_mut().enumerate() {
                    let (before, after) = (key(from, word), key(step.to, word));
                    *falls |= after < before;
                    *stays |= after == before && is_candidate;
                    *rises |= after > before;
                    is_gradual &= after.abs_diff(before) <= 1;
                }
            }
        }
        let is_key_alone = terms.guards.is_empty()
            && terms.tests.is_empty()
            && terms.comparison.is_none()
            && !terms.has_rest;
        let before_faults = (is_gradual && is_key_alone).then(|| {
            let ways = self.faults.iter().map(|&at| [key(self.start, 0), key(at, 0)]);
            let (low, high) = ways.fold((i64::MIN, i64::MAX), |(low, high), [one, other]| {
                (low.max(one.min(other)), high.min(one.max(other)))
            });
            low..=high
        });
        let is_one_way = |&[falls, stays, rises]: &[bool; 3]| !(stays || falls && rises);
        self.positions.budget.listener().took("a survey of the keys of goals");
        Ok(Survey { is_never_regained: !leaves_candidate || changes.iter().any(is_one_way), before_faults })
    }

    /// Counts and measures the best ways to each settled position.
    fn best_ways(&mut self, tally: Tally<'a>) -> Tried<BestWays<'a>> {
        let best = Best { costs: &self.distances.costs, frontier: self.frontier() };
        BestWays::new(best, self.start, &mut self.positions, tally)
    }
}

#[derive(Default)]
struct Survey {
    /// No way leads from a candidate to another with the same key.
    is_never_regained: bool,
    /// The keys that every way to an error passes, if the goal is one key alone. A key that changes by 1 at most passes all
    /// values between that of the start and that of the error.
    before_faults: Option<RangeInclusive<i64>>,
}
