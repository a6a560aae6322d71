//! The labels of one search, and how one is expanded. The order in which that happens is the caller's.

use std::cmp::Reverse;

use bestplay_base::plays::{Builder, End, Graph};

use super::Shared;
use super::fronts::{Fronts, Standing, Stored};
use super::outlook::{Prospect, Stop};
use crate::word_space::each_offer;

struct Label {
    stored: Stored,
    cost: i64,
    moves: u32,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Expanded,
    Ousted,
}

/// A label that waits to be expanded. The least is the most promising: of equal bounds, it is the nearest to an end, then the one with the most
/// to spare, and then the newest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Open {
    /// No play through it costs less.
    pub(super) bound: i64,
    rest: i64,
    used: u64,
    label: Reverse<u32>,
}

/// How much the pruning is worth.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) stored: u64,
    /// The labels that a search without derived rules would have stored.
    pub(super) pruned: u64,
    /// Those that were expanded, and whose position was then reached for less.
    pub(super) wasted: u64,
    /// The labels of fronts that new ones have been compared with.
    pub(super) compared: u64,
}

pub(super) struct Labels {
    pub(super) fronts: Fronts,
    labels: Vec<Label>,
    /// A node for each label.
    arrivals: Builder,
    /// The best of the plays that this search has found, and their cost.
    ends: Vec<End>,
    cost_of_ends: Option<i64>,
    /// The labels that have been stored since the caller last took them.
    pub(super) fresh: Vec<Open>,
    pub(super) tally: Tally,
    position: Vec<u64>,
    offers: Vec<u64>,
}

impl Labels {
    /// With the label of the start.
    pub(super) fn new(shared: &mut Shared) -> Result<Labels, Stop> {
        let start = shared.space.start_words();
        let mut labels = Labels {
            fronts: Fronts::new(&shared.splitter, start.len(), !shared.keeps_ties),
            labels: Vec::new(),
            arrivals: Builder::default(),
            ends: Vec::new(),
            cost_of_ends: None,
            fresh: Vec::new(),
            tally: Tally::default(),
            position: start.to_vec(),
            offers: Vec::new(),
        };
        labels.reach(shared, start, 0, None)?;
        Ok(labels)
    }

    pub(super) fn is_waiting(&self, open: &Open) -> bool {
        self.labels[open.label.0 as usize].state == State::Waiting
    }

    pub(super) fn expand(&mut self, shared: &mut Shared, open: Open) -> Result<(), Stop> {
        let from = open.label.0;
        let label = &mut self.labels[from as usize];
        label.state = State::Expanded;
        let Label { stored, cost, moves, .. } = *label;
        if shared.outlook.may_gain()
            && moves as usize > self.fronts.keys() + shared.budget.tuning().pruning.longest_gain
        {
            return Err(Stop::Unfit("a play may go round a cycle that gains"));
        }
        self.fronts.position(stored, &mut self.position);
        let mut offers = std::mem::take(&mut self.offers);
        offers.clear();
        shared.outlook.list(&self.position, &mut offers)?;
        for (number, (next, points)) in (0..).zip(each_offer(&offers, self.position.len())) {
            let cost = shared.outlook.after(cost, points)?;
            match next {
                Some(next) => self.reach(shared, next, cost, Some((from, number)))?,
                None => self.end(shared, cost, End { at: from, by: Some(number) })?,
            }
        }
        self.offers = offers;
        self.tally.compared += self.fronts.compared;
        shared.count_visit(std::mem::take(&mut self.fronts.compared))
    }

    /// `by` has the label before and the number of the move. The cheapest tests come first.
    #[inline]
    fn reach(
        &mut self,
        shared: &mut Shared,
        position: &[u64],
        cost: i64,
        by: Option<(u32, u32)>,
    ) -> Result<(), Stop> {
        let budget = shared.budget;
        let Some(derived) = shared.outlook.derived(position) else {
            self.tally.pruned += 1;
            shared.took("derived hopeless");
            return Ok(());
        };
        if !shared.outlook.may_gain() && shared.is_beaten(cost.saturating_add(derived)) {
            if derived > 0 {
                self.tally.pruned += 1;
                shared.took("derived bound");
            }
            return Ok(());
        }
        match (self.fronts.standing(position, cost), by) {
            (Standing::New, _) => {}
            (Standing::Known(label), Some((from, number))) if shared.keeps_ties => {
                return Ok(self.arrivals.link(from, number, label, budget)?);
            }
            (Standing::Known(_) | Standing::Dearer, _) => return Ok(()),
            (Standing::Dominated, _) => {
                self.tally.pruned += 1;
                shared.took("dominated label");
                return Ok(());
            }
        }
        let rest = match shared.outlook.prospect(position, derived)? {
            Prospect::Hopeless => return Ok(()),
            Prospect::Open(rest) if shared.is_beaten(cost.saturating_add(rest)) => {
                shared.took("beaten by a play");
                return Ok(());
            }
            Prospect::Open(rest) => Some(rest),
            Prospect::Over => None,
        };

        let label = self.arrivals.node(budget)?;
        let mut moves = 0;
        if let Some((from, number)) = by {
            self.arrivals.link(from, number, label, budget)?;
            moves = self.labels[from as usize].moves + 1;
        }
        let oust = |other: u32, is_same_position: bool| match std::mem::replace(
            &mut self.labels[other as usize].state,
            State::Ousted,
        ) {
            State::Expanded => self.tally.wasted += u64::from(is_same_position),
            _ => self.tally.pruned += u64::from(!is_same_position),
        };
        let stored = self.fronts.add(position, (cost, label), oust, budget)?;
        budget.push(&mut self.labels, Label { stored, cost, moves, state: State::Waiting })?;
        self.tally.stored += 1;
        shared.positions += 1;
        let Some(rest) = rest else { return self.end(shared, cost, End { at: label, by: None }) };
        // With an estimate, going deep matters more than a good order for dominance.
        let used = if shared.outlook.has_estimate { 0 } else { stored.used };
        Ok(budget.push(
            &mut self.fresh,
            Open { bound: cost.saturating_add(rest), rest, used, label: Reverse(label) },
        )?)
    }

    fn end(&mut self, shared: &mut Shared, cost: i64, end: End) -> Result<(), Stop> {
        if shared.best.as_ref().is_none_or(|best| cost < best.cost) {
            let mut route = self.arrivals.route_to(end.at);
            route.extend(end.by);
            shared.improve(cost, route);
        }
        if self.cost_of_ends.is_none_or(|known| cost < known) {
            self.cost_of_ends = Some(cost);
            self.ends.clear();
        }
        if shared.keeps_ties && self.cost_of_ends == Some(cost) {
            shared.budget.push(&mut self.ends, end)?;
        }
        Ok(())
    }

    /// Of all plays with this cost, once a search that keeps ties has proved it to be the best.
    pub(super) fn graph(self, cost: i64, shared: &Shared) -> Result<Graph, Stop> {
        if self.cost_of_ends != Some(cost) {
            return Err(super::LOST_PLAY);
        }
        drop((self.fronts, self.labels));
        Ok(self.arrivals.finish_at(&self.ends, shared.budget)?)
    }
}
