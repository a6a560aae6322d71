//! A graph's edges, with its vertices numbered from 0 so that flat arrays can be indexed by them.

use std::ops::RangeInclusive;

use bestplay_base::budget::{Budget, Stopped};
use hashbrown::HashMap;

use crate::schema::count_of;
use crate::values::Cells;

pub(super) struct Numbered {
    pub(super) from: Vec<u32>,
    pub(super) to: Vec<u32>,
    pub(super) vertices: usize,
    first: i64,
    /// Where the vertices far outnumber the edges, only those on an edge have numbers.
    sparse: Option<HashMap<i64, u32>>,
}

impl Numbered {
    /// All `ends` lie within `vertices`.
    pub(super) fn new(
        ends: [&Cells; 2],
        vertices: &RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<Numbered, Stopped> {
        let first = *vertices.start();
        let edges = ends[0].len();
        let count = count_of(vertices);
        if count <= 8 * edges as i128 + 64 {
            let from = ends[0].offsets_from(first, budget)?;
            let to = ends[1].offsets_from(first, budget)?;
            return Ok(Numbered { from, to, vertices: count as usize, first, sparse: None });
        }
        // A hash table has up to twice the slots that it is asked for.
        budget.reserve::<[(i64, u32); 5]>(edges)?;
        let mut numbers = HashMap::new();
        numbers.try_reserve(2 * edges).map_err(|_| budget.refused())?;
        let mut numbered = |cells: &Cells| -> Result<Vec<u32>, Stopped> {
            let mut column = Vec::new();
            budget.grow(&mut column, edges)?;
            for (at, vertex) in cells.iter().enumerate() {
                budget.pace(at)?;
                let next = numbers.len() as u32;
                column.push(*numbers.entry(vertex).or_insert(next));
            }
            Ok(column)
        };
        let from = numbered(ends[0])?;
        let to = numbered(ends[1])?;
        Ok(Numbered { from, to, vertices: numbers.len(), first, sparse: Some(numbers) })
    }

    /// The number of one of the graph's vertices, if it has one.
    pub(super) fn number(&self, vertex: i64) -> Option<usize> {
        match &self.sparse {
            Some(numbers) => numbers.get(&vertex).map(|&number| number as usize),
            None => Some(vertex.abs_diff(self.first) as usize),
        }
    }

    pub(super) fn edges(&self) -> impl DoubleEndedIterator<Item = [u32; 2]> + ExactSizeIterator + Clone {
        self.from.iter().zip(&self.to).map(|(&from, &to)| [from, to])
    }
}
