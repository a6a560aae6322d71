//! Branch and bound for scheduling, routing and packing, after Kuroiwa and Beck, "Solving Domain-Independent Dynamic Programming
//! Problems with Anytime Heuristic Search" (2023).
//!
//! A label is left out if another dominates it, if it is hopeless, or if its bound cannot beat the best play so far. A beam that doubles
//! its width finds such plays, and takes turns with a best-first search, which is the quicker to prove one best. Unless all best plays are
//! wanted, ties are left out too, and the first play is then found depth first.

mod depth_first;
mod derived;
mod fronts;
mod labels;
mod orders;
mod outlook;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::listener::Unproved;
use bestplay_base::plays::Graph;
use bestplay_base::work::Work;
use bestplay_engine::methods::{Found, Keep, Reply, Request};
use bestplay_engine::space::Halt;
use derived::Derived;
use fronts::Splitter;
use labels::{Labels, Tally};
use orders::{BestFirst, beam};
use outlook::{OVERFLOW, Outlook, Stop};

use super::estimate::test_estimate;
use crate::word_space::WordSpace;

const LOST_PLAY: Stop = Stop::Unfit("a promise is false on a best play");

struct Play {
    cost: i64,
    route: Vec<u32>,
}

/// What the searches of one attempt have in common.
struct Shared<'a> {
    space: &'a dyn WordSpace,
    budget: &'a Budget<'a>,
    outlook: Outlook<'a>,
    splitter: Splitter,
    keeps_ties: bool,
    /// It gives way where it prunes too little.
    may_give_way: bool,
    best: Option<Play>,
    /// No play costs less, unless `best` does.
    proved: Option<i64>,
    /// The latest search has passed over no label that matters.
    is_complete: bool,
    positions: usize,
    visits: usize,
    /// The rules that have pruned something.
    used: Vec<&'static str>,
}

/// What it has found by the time that it gives way, or reaches a limit, is left in `unproved`.
pub(super) fn search(
    space: &dyn WordSpace,
    request: &Request,
    unproved: &mut Unproved,
    budget: &Budget,
) -> Result<Reply<i64>, Halt> {
    let keep = request.keep_for_count();
    let (mut shared, derived) = Shared::new(space, budget)?;
    let fixed_score = derived.fixed_score.filter(|_| keep != Keep::AllPlays);
    shared.keeps_ties = keep == Keep::AllPlays || keep == Keep::FirstPlay && !derived.has_no_free_cycle;
    shared.may_give_way = !request.is_insisted();
    // A* would expand the same positions as a search that keeps ties.
    let gains_by_estimate = space.properties().has_upper_bound
        || shared.outlook.has_estimate && (request.is_insisted() || !shared.keeps_ties);
    if !gains_by_estimate && fixed_score.is_none() && !shared.has_derived_rules() {
        return Ok(Reply::unfit(if derived.may_fail {
            "the ranges do not prove that the rules never fail; a `require` before each sum or index may"
        } else {
            "no variable is proved to be a resource, and the goal needs no bools that have a cost or a deadline"
        }));
    }
    let found = match fixed_score {
        Some(score) => shared.any_play(score),
        None => shared.best_plays(keep),
    };
    *unproved = shared.unproved();
    budget.note_total(shared.positions);
    match found {
        Ok(mut found) => {
            if let Some(found) = &mut found {
                if shared.outlook.has_estimate {
                    test_estimate(space, found, budget)?;
                }
                found.graph.take_if(|_| keep == Keep::Score);
            }
            Ok(Reply::Answer(found))
        }
        Err(Stop::Unfit(what)) => Ok(Reply::unfit(what)),
        Err(Stop::Limit(stopped)) => Err(stopped.into()),
    }
}

/// The best play that ever wider beams find within `budget`, in any game. It also says if they have reached a limit.
pub fn good_play(space: &dyn WordSpace, budget: &Budget) -> (Unproved, Option<Stopped>) {
    let mut shared = match Shared::new(space, budget) {
        Ok((shared, _)) => shared,
        Err(stopped) => return (Unproved::default(), Some(stopped)),
    };
    let mut width = 1;
    let stopped = loop {
        match beam(&mut shared, width, Work::UNLIMITED) {
            Ok(_) if !shared.is_settled() => width *= 2,
            Ok(_) | Err(Stop::Unfit(_)) => break None,
            Err(Stop::Limit(stopped)) => break Some(stopped),
        }
    };
    (shared.unproved(), stopped)
}

impl<'a> Shared<'a> {
    /// It takes the rules for pruning out of what is derived, and returns the rest.
    fn new(space: &'a dyn WordSpace, budget: &'a Budget<'a>) -> Result<(Self, Derived), Stopped> {
        let mut outlook = Outlook::new(space);
        let mut derived = Derived::new(space, &outlook, budget)?;
        outlook.missing = derived.missing.take();
        let shared = Shared {
            space,
            budget,
            outlook,
            splitter: std::mem::take(&mut derived.splitter),
            keeps_ties: false,
            may_give_way: false,
            best: None,
            proved: None,
            is_complete: false,
            positions: 0,
            visits: 0,
            used: Vec::new(),
        };
        Ok((shared, derived))
    }

    fn has_derived_rules(&self) -> bool {
        !self.splitter.is_empty() || self.outlook.missing.is_some()
    }

    fn any_play(&mut self, score: i64) -> Result<Option<Found<i64>>, Stop> {
        self.took("any play");
        let cost = self.outlook.signed(score).ok_or(OVERFLOW)?;
        let Some(route) = depth_first::first_play(self, cost, None)? else { return Ok(None) };
        Ok(Some(Found { best: score, graph: Some(Graph::of_play(&route, self.budget)?), count: None }))
    }

    /// Even for the score alone it has a graph, of some best play.
    fn best_plays(&mut self, keep: Keep) -> Result<Option<Found<i64>>, Stop> {
        let labels = self.settle()?;
        let Some(&Play { cost, ref route }) = self.best.as_ref() else { return Ok(None) };
        let graph = if self.keeps_ties {
            labels.graph(cost, self)?
        } else if keep == Keep::Score {
            Graph::of_play(route, self.budget)?
        } else {
            self.took("first play, depth first");
            let route = depth_first::first_play(self, cost, Some(labels.fronts))?.ok_or(LOST_PLAY)?;
            Graph::of_play(&route, self.budget)?
        };
        Ok(Some(Found { best: self.outlook.signed(cost).ok_or(OVERFLOW)?, graph: Some(graph), count: None }))
    }

    /// Searches until `best` is proved. Returns the labels of the search that has done that.
    fn settle(&mut self) -> Result<Labels, Stop> {
        if !self.outlook.has_bound() {
            // No play would prune another.
            return beam(self, usize::MAX, Work::UNLIMITED)?.ok_or(LOST_PLAY);
        }
        let tuning = &self.budget.tuning().pruning;
        let mut best_first = BestFirst::new(self)?;
        let (mut width, mut allowed) = (1, tuning.first_beam);
        loop {
            let before = self.budget.spent();
            match beam(self, width, allowed)? {
                Some(labels) if self.is_settled() => return Ok(labels),
                Some(_) => width *= 2,
                None => {}
            }
            let spent = self.budget.spent() - before;
            let share = if self.waits_for_play() { 1 } else { tuning.best_first_share };
            best_first.run(self, spent * share)?;
            if self.is_settled() {
                return Ok(best_first.labels);
            }
            allowed = allowed.max(spent * tuning.beam_growth);
        }
    }

    fn is_settled(&self) -> bool {
        self.is_complete || !self.keeps_ties && self.proved.is_some_and(|bound| self.is_beaten(bound))
    }

    /// Whether a better play is likely to end the search, since the bound is near and ties do not matter.
    fn waits_for_play(&self) -> bool {
        let gap = self.best.as_ref().zip(self.proved).map(|(best, bound)| best.cost.saturating_sub(bound));
        !self.keeps_ties && gap.is_some_and(|gap| gap <= self.budget.tuning().pruning.small_gap)
    }

    /// Whether no play with this bound on its cost matters.
    #[inline]
    fn is_beaten(&self, bound: i64) -> bool {
        let is_worse = |best: &Play| bound > best.cost || bound == best.cost && !self.keeps_ties;
        self.best.as_ref().is_some_and(is_worse) && self.outlook.has_bound()
    }

    fn improve(&mut self, cost: i64, route: Vec<u32>) {
        self.budget.spend(Work(route.len() as u64));
        self.best = Some(Play { cost, route });
    }

    #[inline]
    fn prove(&mut self, bound: i64) {
        if self.outlook.has_bound() {
            self.proved = self.proved.max(Some(bound));
        }
    }

    /// No play costs less.
    fn bound(&self) -> Option<i64> {
        let best = self.best.as_ref().map(|best| best.cost);
        if self.is_complete { best } else { self.proved.map(|bound| bound.min(best.unwrap_or(bound))) }
    }

    fn unproved(&self) -> Unproved {
        Unproved {
            route: self.best.as_ref().map(|best| best.route.clone()),
            bound: self.bound().and_then(|bound| self.outlook.signed(bound)),
        }
    }

    /// Counts the work of one expansion, in which so many labels were `compared`.
    fn count_visit(&mut self, compared: u64) -> Result<(), Stop> {
        self.budget.spend(self.budget.tuning().pruning.visit + Work(compared));
        self.visits += 1;
        if self.visits.is_multiple_of(64) {
            let bound = self.bound().filter(|_| !self.outlook.may_gain());
            self.budget.note(self.positions, bound.and_then(|bound| bound.try_into().ok()));
            self.budget.check()?;
        }
        Ok(())
    }

    /// Fails if the usual methods, which take less for each position, are likely to be quicker.
    fn must_pay(&self, Tally { stored, pruned, wasted, compared }: Tally) -> Result<(), Stop> {
        let tuning = &self.budget.tuning().pruning;
        if self.may_give_way && compared > tuning.most_compared * stored.max(tuning.judged_from / 8) {
            return Err(Stop::Unfit("too many positions differ only in their resources"));
        }
        if !self.may_give_way || stored < tuning.judged_from {
            return Ok(());
        }
        let has_own_gain =
            self.space.properties().has_upper_bound || self.outlook.has_estimate && self.waits_for_play();
        if wasted > stored / 2 {
            Err(Stop::Unfit("too many positions are reached again for less"))
        } else if pruned < stored / tuning.stored_per_pruned && !has_own_gain {
            Err(Stop::Unfit("it prunes too little"))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn took(&mut self, rule: &'static str) {
        if !self.used.iter().any(|&known| std::ptr::eq(known, rule)) {
            self.used.push(rule);
            self.budget.listener().took(rule);
        }
    }
}
