//! The rows that the start leads to, and the moves between them. Listing them depth first proves that they have an order.

use std::ops::Range;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::tuning::Tuning;
use bestplay_compiler::evaluator::pieces::Kind;
use bestplay_engine::methods::walk::signed_cost;
use bestplay_language::program::Id;

use super::listing::Lister;
use super::{Miss, TOO_WIDE};
use crate::word_space::NativeRules;

/// In place of a row: the game ends, or the rules fail.
pub(super) const END: u32 = u32::MAX;
pub(super) const FAULT: u32 = u32::MAX - 1;
/// In place of an index.
const KEEPS: i64 = -1;
/// In place of a rank.
const UNLISTED: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;
/// Each key of a row has a slot.
const MOST_KEY_BITS: u32 = 26;
const MOST_FREE_LINKS: u64 = 1 << 18;
/// No play costs more or less than this, so the sum of a few costs fits a word.
const MOST_SWING: u128 = 1 << 60;

/// Where the index lies in a position. The other bits that are in use, closed up, are the *key* of its row.
pub(super) struct Axis {
    index: Field,
    key: Vec<Field>,
    pub(super) key_bits: u32,
    indexes: u64,
}

/// Some bits of a position, which are at most 62.
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    bits: u32,
}

impl Field {
    #[inline]
    fn of(self, position: u128) -> u64 {
        (position >> self.shift) as u64 & ((1 << self.bits) - 1)
    }
}

impl Axis {
    /// `None` if there would be too many keys.
    pub(super) fn of(NativeRules { instance, layout, .. }: NativeRules, variable: Id) -> Option<Axis> {
        let field =
            |id: Id, cell| Field { shift: layout.spots[id].lowest_bit(cell), bits: layout.spots[id].bits };
        let others = layout.moved().iter().filter(|&&id| id != variable && layout.spots[id].bits > 0);
        let key: Vec<_> =
            others.flat_map(|&id| (0..instance.cells_of(id)).map(move |cell| field(id, cell))).collect();
        let key_bits = key.iter().map(|field| field.bits).sum();
        let indexes = instance.allowed[variable].last_index() + 1;
        (key_bits <= MOST_KEY_BITS).then(|| Axis { index: field(variable, 0), key, key_bits, indexes })
    }

    /// The key and the index.
    #[inline]
    pub(super) fn locate(&self, position: u128) -> (usize, i64) {
        let key = self.key.iter().rev().fold(0, |key, field| key << field.bits | field.of(position));
        (key as usize, self.index.of(position) as i64)
    }

    /// At the index 0.
    #[inline]
    fn position(&self, mut key: u32) -> u128 {
        let mut position = 0;
        for field in &self.key {
            position |= u128::from(key & ((1 << field.bits) - 1)) << field.shift;
            key >>= field.bits;
        }
        position
    }
}

/// A move on the indexes from `first` to `last`. In a row of a chain, those later become the leaves of its tree.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) first: i64,
    pub(super) last: i64,
    pub(super) cost: i64,
    /// The index that it leads to.
    pub(super) next: i64,
    pub(super) to: u32,
}

impl Link {
    pub(super) fn leaves(&self) -> Range<usize> {
        self.first as usize..(self.last + 1) as usize
    }

    pub(super) fn keeps(&self) -> bool {
        self.next == KEEPS
    }

    pub(super) fn next_from(&self, index: i64) -> i64 {
        if self.keeps() { index } else { self.next }
    }

    pub(super) fn has(&self, index: i64) -> bool {
        self.first <= index && index <= self.last
    }
}

struct Row {
    key: u32,
    /// Its place in the order.
    rank: u32,
    links: Range<u32>,
}

/// The start is in row 0.
pub(super) struct Rows {
    pub(super) axis: Axis,
    /// By key, 1 more than the number of the row.
    numbers: Vec<u32>,
    rows: Vec<Row>,
    links: Vec<Link>,
    /// Each comes after those that it leads to.
    pub(super) order: Vec<u32>,
    /// The sum, over the rows, of the size of the greatest cost. No play comes to a row twice.
    swing: u128,
    /// The rows that have been listed, and the indexes of all their links.
    listed: u64,
    covered: u64,
}

impl Rows {
    /// Unless it `is_insisted`, it gives up once a tree does not pay.
    pub(super) fn discover(
        lister: &mut Lister,
        axis: Axis,
        start: usize,
        aim: Aim,
        is_insisted: bool,
        budget: &Budget,
    ) -> Result<Rows, Miss> {
        budget.reserve::<u32>(1 << axis.key_bits)?;
        // Only the pages that are written take memory.
        let numbers = vec![0; 1 << axis.key_bits];
        let mut rows = Rows {
            axis,
            numbers,
            rows: Vec::new(),
            links: Vec::new(),
            order: Vec::new(),
            swing: 0,
            listed: 0,
            covered: 0,
        };
        let first = rows.number(start, budget)?;
        let mut path = vec![(first, rows.list(first, lister, aim, budget)?)];
        while let Some((row, untried)) = path.last_mut() {
            if !is_insisted && !rows.pay(budget) {
                return Err(Miss::unfit("its rows have too many moves for their length"));
            }
            let Some(link) = untried.next() else {
                rows.rows[*row as usize].rank = rows.order.len() as u32;
                budget.push(&mut rows.order, *row)?;
                path.pop();
                continue;
            };
            let to = rows.links[link as usize].to;
            match rows.rows.get(to as usize).map(|row| row.rank) {
                Some(OPEN) => {
                    return Err(Miss::unfit(
                        "the other variables may come back to earlier values, so whole rows have no order",
                    ));
                }
                Some(UNLISTED) => budget.push(&mut path, (to, rows.list(to, lister, aim, budget)?))?,
                _ => {}
            }
        }
        if rows.swing > MOST_SWING { Err(Miss::unfit(TOO_WIDE)) } else { Ok(rows) }
    }

    /// Whether the links so far are long enough to beat a compiled loop, and far fewer than the positions of their rows.
    #[inline]
    fn pay(&self, budget: &Budget) -> bool {
        let Tuning { prices, batches, .. } = budget.tuning();
        // One row may lead to every index, as where a play can start anywhere.
        let free = batches.free_listing_steps + self.axis.indexes.min(MOST_FREE_LINKS);
        let links = (self.links.len() as u64).saturating_sub(free);
        prices.tree_update * links <= prices.evaluated_move * self.covered
            && links <= self.listed.saturating_mul(self.axis.indexes / 4)
    }

    /// Returns the places of its links.
    fn list(&mut self, row: u32, lister: &mut Lister, aim: Aim, budget: &Budget) -> Result<Range<u32>, Miss> {
        let first = self.links.len() as u32;
        let mut swing = 0;
        lister.list(self.axis.position(self.rows[row as usize].key), |record| {
            let (key, index) = self.axis.locate(record.position);
            let (to, next) = match record.kind {
                Kind::Sets => (self.number(key, budget)?, index),
                Kind::Keeps => (self.number(key, budget)?, KEEPS),
                Kind::Ends => (END, 0),
                _ => (FAULT, 0),
            };
            self.covered = self.covered.saturating_add(record.last.abs_diff(record.first) + 1);
            swing = swing.max(record.points.unsigned_abs());
            let cost = signed_cost(record.points.into(), aim) as i64;
            budget.grow(&mut self.links, 1)?;
            self.links.push(Link { first: record.first, last: record.last, cost, next, to });
            Ok(())
        })?;
        self.listed += 1;
        self.swing += u128::from(swing);
        let links = first..budget.number(self.links.len())?;
        budget.spend(budget.tuning().prices.tree_update * links.len().max(1) as u64);
        if first >> 10 != links.end >> 10 || row.is_multiple_of(1024) {
            budget.check()?;
        }
        self.rows[row as usize].rank = OPEN;
        self.rows[row as usize].links = links.clone();
        Ok(links)
    }

    #[inline]
    fn number(&mut self, key: usize, budget: &Budget) -> Result<u32, Miss> {
        if self.numbers[key] == 0 {
            budget.push(&mut self.rows, Row { key: key as u32, rank: UNLISTED, links: 0..0 })?;
            self.numbers[key] = self.rows.len() as u32;
        }
        Ok(self.numbers[key] - 1)
    }

    pub(super) fn row_of(&self, key: usize) -> Option<u32> {
        self.numbers[key].checked_sub(1)
    }

    pub(super) fn rank(&self, row: u32) -> usize {
        self.rows[row as usize].rank as usize
    }

    pub(super) fn links(&self, row: u32) -> &[Link] {
        let Range { start, end } = self.rows[row as usize].links;
        &self.links[start as usize..end as usize]
    }

    pub(super) fn links_mut(&mut self, row: u32) -> &mut [Link] {
        let Range { start, end } = self.rows[row as usize].links;
        &mut self.links[start as usize..end as usize]
    }
}
