//! Walks the best flights row by row, and no others.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Builder, Graph};
use bestplay_base::tally::Tally;
use bestplay_engine::game::Game;
use dashu_int::UBig;
use fearless_simd::Level;

use super::outlook::Outlook;
use super::rules::{Plane, Sky};
use super::vector::Coins;

/// The best flights from one position.
pub(super) struct BestFlights<'a, T> {
    sky: &'a Sky,
    from: Plane,
    outlook: Outlook<'a, T>,
    budget: &'a Budget<'a>,
}

/// A best move into a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    plane: Plane,
    /// The index of the plane that it was, among the distinct planes of the row before.
    from: usize,
}

impl<'a, T: Coins> BestFlights<'a, T> {
    /// The game must not be over at `from`.
    pub(super) fn new(
        level: Level,
        sky: &'a Sky,
        from: Plane,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stopped> {
        Ok(BestFlights { sky, from, outlook: Outlook::new(level, sky, from.row, budget)?, budget })
    }

    pub(super) fn coins(&mut self) -> Result<i64, Stopped> {
        self.focus(&[self.from])?;
        let coins = self.outlook.coins(self.from.weapon, self.sky.lanes(&self.from));
        Ok(coins.iter().max().map_or(0, |&coins| coins.into()))
    }

    /// The best flight that keeps furthest left.
    pub(super) fn first_route(&mut self) -> Result<Route, Stopped> {
        let mut plane = self.from;
        let mut lanes = Vec::new();
        self.budget.grow(&mut lanes, self.sky.rows - plane.row)?;
        while !self.sky.is_over(&plane) {
            self.focus(&[plane])?;
            let Some(lane) = self.best_lanes(&plane).next() else { break };
            lanes.push(lane as u32);
            plane = self.sky.enter(&plane, lane);
        }
        Ok(lanes.into())
    }

    pub(super) fn count<C: Tally>(&mut self, tally: &C) -> Result<UBig, Stopped> {
        let sky = self.sky;
        let budget = self.budget;
        let mut ways = vec![tally.one()];
        let mut next = Vec::new();
        let mut total = C::Ways::default();
        self.walk(|arrivals| {
            for (index, same) in arrivals.chunk_by(|a, b| a.plane == b.plane).enumerate() {
                budget.pace(index)?;
                let mut sum = ways[same[0].from].clone();
                for arrival in &same[1..] {
                    tally.add(&mut sum, &ways[arrival.from]);
                }
                if sky.is_over(&same[0].plane) {
                    tally.add(&mut total, &sum);
                }
                next.push(sum);
            }
            std::mem::swap(&mut ways, &mut next);
            next.clear();
            Ok(())
        })?;
        Ok(total.into())
    }

    /// The most coins, and all flights that take them.
    pub(super) fn graph(&mut self) -> Result<(i64, Graph), Stopped> {
        let budget = self.budget;
        let mut builder = Builder::default();
        let start = builder.node(budget)?;
        let mut nodes = vec![start];
        self.walk(|arrivals| {
            let before = std::mem::take(&mut nodes);
            for same in arrivals.chunk_by(|a, b| a.plane == b.plane) {
                let node = builder.node(budget)?;
                nodes.push(node);
                for next in same {
                    builder.link(before[next.from], next.plane.lane as u32, node, budget)?;
                }
            }
            Ok(())
        })?;
        Ok((self.coins()?, builder.finish(start, budget)?))
    }

    /// Shows `each` the best moves into one row after another, sorted by plane.
    fn walk(&mut self, mut each: impl FnMut(&[Arrival]) -> Result<(), Stopped>) -> Result<(), Stopped> {
        let mut planes = vec![self.from];
        let mut arrivals = Vec::new();
        let mut rounds = 0;
        while planes.iter().any(|plane| !self.sky.is_over(plane)) {
            self.focus(&planes)?;
            arrivals.clear();
            for (from, plane) in planes.iter().enumerate().filter(|(_, plane)| !self.sky.is_over(plane)) {
                self.budget.pace(rounds)?;
                rounds += 1;
                arrivals.extend(
                    self.best_lanes(plane).map(|lane| Arrival { plane: self.sky.enter(plane, lane), from }),
                );
            }
            arrivals.sort();
            each(&arrivals)?;
            planes.clear();
            planes.extend(arrivals.iter().map(|arrival| arrival.plane));
            planes.dedup();
        }
        Ok(())
    }

    #[inline]
    fn focus(&mut self, planes: &[Plane]) -> Result<(), Stopped> {
        let lanes = planes.iter().map(|plane| self.sky.lanes(plane));
        let all =
            || lanes.reduce(|all, more| all.start.min(more.start)..all.end.max(more.end)).unwrap_or(0..0);
        self.outlook.focus(planes[0].row, all, self.budget)
    }

    #[inline]
    fn best_lanes(&self, plane: &Plane) -> impl Iterator<Item = usize> {
        let lanes = self.sky.lanes(plane);
        let coins = self.outlook.coins(plane.weapon, lanes.clone());
        let most = coins.iter().max();
        lanes.zip(coins).filter(move |&(_, coins)| Some(coins) == most).map(|(lane, _)| lane)
    }
}
