//! The assumption that two arrays are the ends of a graph's edges.

use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;

use super::{Error, Formula};
use crate::values::Values;

pub struct Graph {
    /// The slots of the two arrays.
    pub ends: [usize; 2],
    pub names: [String; 2],
    /// The first and the last.
    pub vertices: [Formula; 2],
    /// The vertices are characters.
    pub is_lettered: bool,
    /// The slots that `vertices` depend on.
    pub reads: Vec<usize>,
    pub properties: Properties,
    /// Where it is stated, and how.
    pub origin: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Properties {
    pub is_directed: bool,
    pub is_simple: bool,
    pub is_connected: bool,
    pub is_acyclic: bool,
}

/// The slots of the single inputs that go up by one with each further vertex, and each further edge.
#[derive(Clone, Copy, Default)]
pub struct GraphSizes {
    pub vertices: Option<usize>,
    pub edges: Option<usize>,
}

impl Graph {
    pub fn vertex_range(&self, values: &Values, budget: &Budget) -> Result<RangeInclusive<i64>, Error> {
        let [low, high] = &self.vertices;
        Ok(low(values, budget)?..=high(values, budget)?)
    }
}

pub fn count_of(vertices: &RangeInclusive<i64>) -> i128 {
    (i128::from(*vertices.end()) - i128::from(*vertices.start()) + 1).max(0)
}

impl Properties {
    pub fn is_forest(self) -> bool {
        self.is_acyclic && !self.is_directed
    }

    pub fn allows_loops(self) -> bool {
        !self.is_simple && !self.is_acyclic
    }

    /// What two edges that count as the same have in common.
    pub fn key<T: Ord>(self, [from, to]: [T; 2]) -> [T; 2] {
        if self.is_directed || from < to { [from, to] } else { [to, from] }
    }

    pub fn fewest_edges(self, vertices: i128) -> i128 {
        if self.is_connected { (vertices - 1).max(0) } else { 0 }
    }

    /// `i64::MAX` stands for that many or more.
    pub fn most_edges(self, vertices: i128) -> i128 {
        let ordered_pairs = vertices.saturating_mul(vertices - 1);
        let most = match vertices {
            ..=0 => 0,
            1 if !self.allows_loops() => 0,
            _ if self.is_forest() => vertices - 1,
            _ if !self.is_simple => i128::MAX,
            _ if self.is_directed && !self.is_acyclic => ordered_pairs,
            _ => ordered_pairs / 2,
        };
        most.min(i64::MAX.into())
    }

    /// The fewest that have room for `edges`.
    pub fn fewest_vertices(self, edges: i128) -> i128 {
        let mut low = 0;
        let mut high = edges.max(0) + 1;
        while low < high {
            let middle = low.midpoint(high);
            if self.most_edges(middle) >= edges {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }
}
