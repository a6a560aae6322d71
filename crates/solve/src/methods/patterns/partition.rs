//! Which tokens make a pattern. Tokens whose homes lie together get in each other's way, and that is what a table
//! knows beyond their distances.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::expansion::Threads;

use super::build::{self, MOST_BOARD, bytes_per_entry};
use super::tables::{Place, Tables};
use crate::permutation::{MOST_CELLS, Mechanism, members};

const MOST_ENTRIES: u64 = 1 << 28;
/// Of bounds that do not add up, further ones seldom pay for the look.
const MOST_COMPETING: usize = 4;
/// A table is built once the search has tried one move for so many that building will try.
const BUILT_PER_TRIED: u64 = 6;

pub(super) struct Partition<'a> {
    mechanism: &'a Mechanism,
    /// The most tokens in a pattern.
    pub(super) size: usize,
    pub(super) patterns: Vec<Vec<usize>>,
}

impl<'a> Partition<'a> {
    /// The next after patterns of `size` tokens, if there is one and its tables fit.
    pub(super) fn after(mechanism: &'a Mechanism, size: usize, budget: &Budget) -> Option<Partition<'a>> {
        if mechanism.cells > MOST_BOARD {
            return None;
        }
        let tokens = tokens_with_homes(mechanism);
        let widest = tokens.iter().map(|&(token, _)| mechanism.orbits[token].count_ones()).max()?;
        let first_entries = budget.tuning().batches.first_pattern_entries;
        let size = (size + 1).max(first_entries.ilog(widest.max(2).into()).min(tokens.len() as u32) as usize);
        if size > tokens.len() {
            return None;
        }
        let mut patterns = grouped(mechanism, tokens, size);
        if !mechanism.is_additive() {
            patterns.truncate(MOST_COMPETING);
        }
        let partition = Partition { mechanism, size, patterns };
        let largest = partition.patterns.iter().map(|pattern| partition.entries(pattern)).max()?;
        if largest > MOST_ENTRIES {
            return None;
        }
        let at_once = partition.patterns.len().min(budget.threads()) as u64;
        let bytes = largest * (at_once * bytes_per_entry(mechanism) + partition.patterns.len() as u64);
        (bytes < 1 << 20 || bytes <= budget.bytes_left() / 2).then_some(partition)
    }

    /// The length of a pattern's table. One past 64 bits is given as the largest.
    pub(super) fn entries(&self, pattern: &[usize]) -> u64 {
        let orbits = pattern.iter().map(|&token| u64::from(self.mechanism.orbits[token].count_ones()));
        orbits.fold(1, u64::saturating_mul)
    }

    /// The entries of all tables in which no two tokens share a cell.
    pub(super) fn placements(&self) -> u64 {
        let orbits = &self.mechanism.orbits;
        let mut total = 0;
        for pattern in &self.patterns {
            let mut product = 1;
            for (at, &token) in pattern.iter().enumerate() {
                let taken = pattern[..at].iter().filter(|&&other| orbits[other] == orbits[token]).count();
                product *= u64::from(orbits[token].count_ones()) - taken as u64;
            }
            total += product;
        }
        total
    }

    /// The moves that a search should try before these tables are built.
    pub(super) fn moves_to_pay(&self, budget: &Budget) -> u64 {
        let first_entries = budget.tuning().batches.first_pattern_entries;
        let is_first = self.patterns.iter().all(|pattern| self.entries(pattern) <= first_entries);
        let moves = self.placements() * self.mechanism.edges().count() as u64;
        if is_first || self.size == 1 { 0 } else { moves / BUILT_PER_TRIED }
    }
}

/// The hidden tokens that some ending keeps out of some cell, each with a cell where one wants it.
fn tokens_with_homes(mechanism: &Mechanism) -> Vec<(usize, usize)> {
    let mut tokens = Vec::new();
    for (token, &orbit) in mechanism.orbits.iter().enumerate() {
        'endings: for node in &mechanism.nodes {
            for ending in &node.endings {
                let is_allowed = |&cell: &usize| ending.allowed[cell] >> token & 1 == 1;
                let cells = orbit & node.hidden_cells;
                if let Some(home) = members(cells).find(is_allowed)
                    && !members(cells).all(|cell| is_allowed(&cell))
                {
                    tokens.push((token, home));
                    break 'endings;
                }
            }
        }
    }
    tokens
}

/// Each pattern begins with the most remote token that is left, and takes in the nearest.
fn grouped(mechanism: &Mechanism, mut left: Vec<(usize, usize)>, size: usize) -> Vec<Vec<usize>> {
    let distances = distances(mechanism);
    let total = |home: usize, others: &[(usize, usize)]| -> i64 {
        others.iter().map(|&(_, other)| distances[home][other]).sum()
    };
    let mut patterns = Vec::new();
    while !left.is_empty() {
        let mut pattern = Vec::new();
        while pattern.len() < size
            && let Some(at) =
                (0..left.len()).min_by_key(|&at| (total(left[at].1, &pattern), -total(left[at].1, &left)))
        {
            pattern.push(left.remove(at));
        }
        patterns.push(pattern.into_iter().map(|(token, _)| token).collect());
    }
    patterns
}

/// The moves that carry a token between each two cells, either way; the number of cells if none do.
fn distances(mechanism: &Mechanism) -> Vec<Vec<i64>> {
    let cells = mechanism.cells;
    let mut distances = vec![vec![cells as i64; cells]; cells];
    for &(from, to) in mechanism.edges().flat_map(|edge| edge.hidden()) {
        distances[from as usize][to as usize] = 1;
        distances[to as usize][from as usize] = 1;
    }
    for by in 0..cells {
        distances[by][by] = 0;
        for from in 0..cells {
            for to in 0..cells {
                distances[from][to] = distances[from][to].min(distances[from][by] + distances[by][to]);
            }
        }
    }
    distances
}

impl Partition<'_> {
    pub(super) fn tables(&self, budget: &Budget) -> Result<Tables, Stopped> {
        let mechanism = self.mechanism;
        let mut places = vec![Place::default(); MOST_CELLS];
        for (pattern, tokens) in (0..).zip(&self.patterns) {
            let mut stride = 1;
            for &token in tokens {
                places[token] = Place { pattern, stride };
                stride *= mechanism.orbits[token].count_ones();
            }
        }
        let mut tables = Tables {
            size: self.size,
            is_additive: mechanism.is_additive(),
            unit: build::unit(mechanism),
            costs: Vec::new(),
            places,
            ranks: ranks(mechanism),
        };
        let threads = Threads::new(budget);
        let at_once = threads.wanted_for(self.placements() as usize);
        for patterns in self.patterns.chunks(at_once) {
            let mut built = vec![Ok(Vec::new()); patterns.len()];
            threads.each(&mut built, |at, table| {
                *table = build::table(mechanism, &tables, &patterns[at], budget)
            });
            for table in built {
                tables.costs.push(table?);
            }
        }
        Ok(tables)
    }
}

/// Orbits that differ have no cell in common.
fn ranks(mechanism: &Mechanism) -> Vec<u8> {
    let mut ranks = vec![0; mechanism.cells];
    for &orbit in &mechanism.orbits {
        for (rank, cell) in (0..).zip(members(orbit)) {
            ranks[cell] = rank;
        }
    }
    ranks
}
