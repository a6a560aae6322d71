//! The best plays as the paths of a graph. For a game with parts, that is unfolded only where an output leads.

use std::borrow::Cow;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::{AllPlays, Edge, Graph, Unfolding};

use super::lengths::Lengths;

pub(super) struct BestPlays {
    pub(super) all: AllPlays,
    /// The answer depends on the length of its play.
    pub(super) reads_length: bool,
    /// If it does, and the plays are a graph.
    lengths: Option<Lengths>,
}

pub(super) enum Paths<'a> {
    Whole(&'a Graph, Option<&'a Lengths>),
    Unfolding(Unfolding<'a>),
}

impl BestPlays {
    pub(super) fn new(all: AllPlays, reads_length: bool, budget: &Budget) -> Result<BestPlays, Stopped> {
        let lengths = match &all {
            AllPlays::Paths(graph) if reads_length => Some(Lengths::new(graph, budget)?),
            _ => None,
        };
        Ok(BestPlays { all, reads_length, lengths })
    }

    pub(super) fn paths(&self) -> Paths<'_> {
        match &self.all {
            AllPlays::Paths(graph) => Paths::Whole(graph, self.lengths.as_ref()),
            AllPlays::Trees(trees) => Paths::Unfolding(Unfolding::new(trees)),
        }
    }
}

impl<'a> Paths<'a> {
    pub(super) fn start(&self) -> u32 {
        match self {
            Paths::Whole(graph, _) => graph.start,
            Paths::Unfolding(unfolding) => unfolding.start,
        }
    }

    /// Or else the most moves of a play, where the nodes are not known yet.
    pub(super) fn nodes(&self) -> usize {
        match self {
            Paths::Whole(graph, _) => graph.len(),
            Paths::Unfolding(unfolding) => unfolding.lengths(unfolding.start)[1],
        }
    }

    pub(super) fn edges(&mut self, node: u32) -> Cow<'a, [Edge]> {
        match self {
            Paths::Whole(graph, _) => graph.edges(node).into(),
            Paths::Unfolding(unfolding) => unfolding.edges(node).into(),
        }
    }

    /// Bounds on the moves from `node` to an end.
    pub(super) fn lengths(&self, node: u32) -> (usize, Option<usize>) {
        match self {
            Paths::Whole(_, Some(lengths)) => (lengths.shortest(node), lengths.longest(node)),
            Paths::Whole(_, None) => (0, None),
            Paths::Unfolding(unfolding) => {
                let [shortest, longest] = unfolding.lengths(node);
                (shortest, Some(longest))
            }
        }
    }

    /// `false` only if no way from `node` has this many moves.
    pub(super) fn may_have(&self, node: u32, moves: usize) -> bool {
        let (shortest, longest) = self.lengths(node);
        let period = if let Paths::Whole(_, Some(lengths)) = self { lengths.period } else { 1 };
        moves.checked_sub(shortest).is_some_and(|extra| extra % period == 0)
            && longest.is_none_or(|longest| moves <= longest)
    }
}
