//! Which rows are held when.
//!
//! A row is dropped once the last row that needs it is done. For plays, the rows are cut into parts. Those that
//! a later part needs are kept as checkpoints, and from them a part is filled again when the walk gets there.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::methods::walk::Distances;

use super::pricing::Rest;
use super::row_graph::RowGraph;

/// Some way to hold rows.
pub(super) trait Store {
    /// The rows that it leads to must be held.
    fn fill(&mut self, row: u32) -> Result<(), Stopped>;

    fn forget(&mut self, row: u32);

    fn rest(&self, row: u32, index: i64) -> Rest;
}

pub(super) struct Schedule<'a> {
    graph: &'a RowGraph,
    /// By row: the last that leads to it, or itself.
    last_users: Vec<u32>,
    /// The rows of a part; `None` if no play is wanted.
    part_rows: Option<u32>,
}

impl<'a> Schedule<'a> {
    /// `row_bytes` is given if plays are wanted.
    pub(super) fn new(graph: &'a RowGraph, row_bytes: Option<u64>, budget: &Budget) -> Self {
        let mut last_users: Vec<u32> = (0..graph.len()).collect();
        for row in 0..graph.len() {
            for to in graph.targets(row) {
                last_users[to as usize] = row;
            }
        }
        let kept_bytes = budget.tuning().batches.kept_row_bytes;
        let fitting =
            |bytes: u64| kept_bytes.checked_div(bytes).unwrap_or(u64::MAX).min(graph.len().into()) as u32;
        let part_rows = row_bytes.map(|bytes| fitting(bytes).max(graph.len().isqrt()));
        Schedule { graph, last_users, part_rows }
    }

    /// The rows that are needed for the last time by `row`, some more than once.
    pub(super) fn done_after(&self, row: u32) -> impl Iterator<Item = u32> {
        self.graph.targets(row).filter(move |&to| self.last_users[to as usize] == row)
    }

    /// Drops the rows that the first sweep no longer needs once `row` is filled.
    pub(super) fn forget_after(&self, row: u32, store: &mut impl Store) {
        self.done_after(row).filter(|&done| !self.keeps(done)).for_each(|done| store.forget(done));
    }

    /// Whether the first sweep keeps the row.
    pub(super) fn keeps(&self, row: u32) -> bool {
        self.part_rows.is_some() && (self.is_checkpoint(row) || self.part_of(row) == 0)
    }

    /// The most rows that a sweep needs at a time, and the most that are held beside them for plays.
    pub(super) fn most_rows(&self) -> (u64, u64) {
        let mut ending = vec![0; self.last_users.len()];
        let mut held = 0;
        let mut most = 0;
        for (row, &last_user) in self.last_users.iter().enumerate() {
            ending[last_user as usize] += 1;
            held += 1;
            most = most.max(held);
            held -= ending[row];
        }
        let checkpoints = || (0..self.graph.len()).filter(|&row| self.is_checkpoint(row)).count() as u64;
        (most, self.part_rows.map_or(0, |rows| u64::from(rows) + checkpoints()))
    }

    /// Counts from the part of the first position.
    fn part_of(&self, row: u32) -> u32 {
        self.part_rows.map_or(0, |rows| (self.graph.len() - 1 - row) / rows)
    }

    fn is_checkpoint(&self, row: u32) -> bool {
        self.part_of(row) != self.part_of(self.last_users[row as usize])
    }

    /// Those of a part that are no checkpoints, in the order of filling.
    fn passing_rows(&self, part: u32) -> impl Iterator<Item = u32> {
        let rows = self.part_rows.unwrap_or(0);
        let end = self.graph.len() - part * rows;
        (end.saturating_sub(rows)..end).filter(|&row| !self.is_checkpoint(row))
    }
}

/// A table after its first sweep.
pub(super) struct Swept<'a> {
    schedule: &'a Schedule<'a>,
    store: &'a mut dyn Store,
    loaded: u32,
}

impl<'a> Swept<'a> {
    pub(super) fn new(schedule: &'a Schedule<'a>, store: &'a mut dyn Store) -> Self {
        Swept { schedule, store, loaded: 0 }
    }

    fn locate(&self, position: &[u64]) -> Option<(u32, i64)> {
        let graph = self.schedule.graph;
        let (key, index) = graph.axis.locate(position);
        Some((*graph.numbers.get(&key)?, index))
    }

    fn last_part(&self) -> u32 {
        self.schedule.part_of(0)
    }
}

impl Distances<[u64]> for Swept<'_> {
    fn part(&self, position: &[u64]) -> usize {
        self.locate(position).map_or(0, |(row, _)| self.last_part() - self.schedule.part_of(row)) as usize
    }

    fn load(&mut self, part: usize) -> Result<(), Stopped> {
        let part = self.last_part() - part as u32;
        if part == self.loaded {
            return Ok(());
        }
        for row in self.schedule.passing_rows(self.loaded) {
            self.store.forget(row);
        }
        for row in self.schedule.passing_rows(part) {
            self.store.fill(row)?;
        }
        self.loaded = part;
        Ok(())
    }

    fn cost(&self, position: &[u64]) -> Option<i64> {
        let (row, index) = self.locate(position)?;
        if let Rest::Cost(cost) = self.store.rest(row, index) { Some(cost) } else { None }
    }
}
