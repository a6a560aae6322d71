//! Games that split into parts, against the usual contest C++.

use crate::input::Input;
use crate::job::Job;
use crate::parts::Problem::*;
use crate::parts::Shape::*;
use crate::row::Row;
use crate::target::Target::{self, TimeAtMost};

const TWICE: &[Target] = &[TimeAtMost(2.0)];
const THRICE: &[Target] = &[TimeAtMost(3.0)];

pub fn rows() -> Vec<Row> {
    let rows = [
        ("parts, slimes", "solve slimes", Slimes, "parts/slimes", TWICE),
        ("parts, rectangle-cutting", "solve rectangle-cutting", Rectangle, "parts/rectangle_cutting", TWICE),
        ("parts, search-tree", "solve search-tree", SearchTree, "parts/search_tree", TWICE),
        ("parts, tree-knapsack", "solve tree-knapsack", TreeKnapsack(Random), "parts/tree_knapsack", THRICE),
        (
            "parts, independent-set",
            "solve independent-set",
            IndependentSet(Random),
            "parts/independent_set",
            THRICE,
        ),
        (
            "parts, independent-set, path",
            "solve independent-set",
            IndependentSet(Path),
            "parts/independent_set",
            THRICE,
        ),
        (
            "parts, independent-set, star",
            "solve independent-set",
            IndependentSet(Star),
            "parts/independent_set",
            THRICE,
        ),
        ("parts, subtree", "solve subtree", Subtree(Random), "parts/subtree", THRICE),
        ("parts, subtree, path", "solve subtree", Subtree(Path), "parts/subtree", THRICE),
        (
            "parts, subtree by arcs, star",
            "solve benches/games/subtree-by-arcs.game",
            Subtree(Star),
            "parts/subtree",
            THRICE,
        ),
    ];
    let row = |(name, arguments, problem, baseline, targets)| {
        Row::new(name, Job::bestplay(arguments, Input::Parts(problem)))
            .against_baseline(baseline)
            .must(targets)
    };
    rows.into_iter().map(row).collect()
}
