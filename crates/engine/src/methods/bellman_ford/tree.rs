//! The tree of the best ways found so far, for Tarjan's subtree disassembly.
//!
//! When a position gets a better way, all below it in the tree are about to get one too, so they are taken
//! out and not expanded until then. If the new way comes from one of those, it has closed a gaining cycle.
//! That is found as soon as it exists, where the textbook's method needs as many passes as there are positions.
//!
//! See Cherkassky and Goldberg, "Negative-cycle detection algorithms" (1999).

use bestplay_base::budget::{Budget, Stopped};

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its neighbours in preorder, which is a ring through the root.
    before: u32,
    after: u32,
    /// 0 for the root, and for a node that is out of the tree.
    depth: u32,
    parent: u32,
    /// The move from the parent.
    number: u32,
}

/// It has a node for each position, and then a root, below which the search enters a component.
pub(super) struct Tree {
    nodes: Vec<Node>,
    root: u32,
}

impl Tree {
    pub(super) fn new(positions: usize, budget: &Budget) -> Result<Tree, Stopped> {
        let root = positions as u32;
        let nodes = budget.filled(Node { before: root, after: root, ..Node::default() }, positions + 1)?;
        Ok(Tree { nodes, root })
    }

    #[inline]
    pub(super) fn contains(&self, at: u32) -> bool {
        self.nodes[at as usize].depth != 0
    }

    pub(super) fn add_entry(&mut self, at: u32) {
        self.attach(self.root, 0, at);
    }

    /// `at` must be out of the tree, and `parent` in it.
    #[inline]
    pub(super) fn attach(&mut self, parent: u32, number: u32, at: u32) {
        let Node { after, depth, .. } = self.nodes[parent as usize];
        self.nodes[at as usize] = Node { before: parent, after, depth: depth + 1, parent, number };
        self.nodes[parent as usize].after = at;
        self.nodes[after as usize].before = at;
    }

    /// Takes out `top` and all below it.
    #[inline]
    pub(super) fn remove(&mut self, top: u32) {
        let Node { before, mut after, depth, .. } = self.nodes[top as usize];
        if depth == 0 {
            return;
        }
        self.nodes[top as usize].depth = 0;
        while self.nodes[after as usize].depth > depth {
            self.nodes[after as usize].depth = 0;
            after = self.nodes[after as usize].after;
        }
        self.nodes[before as usize].after = after;
        self.nodes[after as usize].before = before;
    }

    /// The way from `top` down to `bottom`, as it was before their removal: each move, after its position.
    pub(super) fn way(&self, top: u32, mut bottom: u32) -> Vec<(u32, u32)> {
        let mut way = Vec::new();
        while bottom != top {
            let Node { parent, number, .. } = self.nodes[bottom as usize];
            way.push((parent, number));
            bottom = parent;
        }
        way.reverse();
        way
    }
}
