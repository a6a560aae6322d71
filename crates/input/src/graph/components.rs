//! Connected components, as a disjoint-set forest with union by size and path halving.

use bestplay_base::budget::{Budget, Stopped};

pub(crate) struct Components {
    /// By vertex: its parent, or at a root, minus the size of its component.
    parents: Vec<i32>,
    count: usize,
}

impl Components {
    /// There are fewer than 2^31 vertices.
    pub(crate) fn new(vertices: usize, budget: &Budget) -> Result<Components, Stopped> {
        Ok(Components { parents: budget.filled(-1, vertices)?, count: vertices })
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn root(&mut self, mut vertex: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.parents[vertex]) {
            let Ok(grandparent) = usize::try_from(self.parents[parent]) else { return parent };
            self.parents[vertex] = grandparent as i32;
            vertex = grandparent;
        }
        vertex
    }

    /// Says whether the two were apart.
    #[inline]
    pub(crate) fn join(&mut self, one: usize, other: usize) -> bool {
        let mut larger = self.root(one);
        let mut smaller = self.root(other);
        if larger == smaller {
            return false;
        }
        if self.parents[larger] > self.parents[smaller] {
            std::mem::swap(&mut larger, &mut smaller);
        }
        self.parents[larger] += self.parents[smaller];
        self.parents[smaller] = larger as i32;
        self.count -= 1;
        true
    }
}
