//! Adds the other best plays to a story. Each is added whole or not at all, so every way through the story
//! goes as far as the first.

use std::collections::{HashMap, HashSet, VecDeque};

use bestplay_base::plays::{Edge, Graph, Ranking};
use bestplay_text::plural;
use dashu_int::UBig;

use super::builder::StoryBuilder;
use super::{BRANCHED_MOVES, COUNTED_DIGITS, ways_in_words};
use crate::Failure;

/// The positions besides those of the first play: in all, and after the same number of moves.
const OTHER_NODES: usize = 480;
const OTHERS_IN_A_ROW: usize = 8;
/// The moves that are tried for them.
const MOST_TRIED: usize = 12_000;

struct Branches<'b, 'a> {
    builder: &'b mut StoryBuilder<'a>,
    graph: &'b Graph,
    /// For a graph with a cycle, the fewest moves from each node to an end.
    moves_left: Option<Vec<u32>>,
    /// The nodes of the graph that the story has.
    reached: HashSet<u32>,
    widths: HashMap<usize, usize>,
    most_moves: usize,
    most_nodes: usize,
    most_edges: usize,
    tried: usize,
}

/// Counts the best plays, and adds those that fit.
pub(super) fn branch_out(
    builder: &mut StoryBuilder,
    graph: &Graph,
    most_moves: usize,
) -> Result<(), Failure> {
    let budget = builder.budget;
    let ranking = Ranking::new(graph, Some(&UBig::from(10u8).pow(COUNTED_DIGITS)), budget)?;
    builder.story.count = Some(match &ranking {
        Some(ranking) => plural(ways_in_words(ranking.total()), "best play"),
        None => "infinitely many best plays".into(),
    });
    if builder.story.skipped > 0 {
        return Ok(());
    }
    let others = OTHER_NODES.min(4 * most_moves);
    let mut branches = Branches {
        most_nodes: builder.story.nodes.len() + others,
        most_edges: builder.story.edges.len() + 3 * others,
        builder,
        graph,
        moves_left: graph.order().is_none().then(|| graph.moves_left(budget)).transpose()?,
        reached: HashSet::from([graph.start]),
        widths: HashMap::new(),
        most_moves,
        tried: 0,
    };
    branches.note_first_play();

    let mut waiting = VecDeque::from([(graph.start, 0)]);
    // With a bottleneck, a node of the graph has a position for each value that it is reached with.
    let mut queued = HashSet::from([(graph.start, 0)]);
    while let Some((node, at)) = waiting.pop_front() {
        branches.builder.story.nodes[at].ways =
            ranking.as_ref().map(|ranking| ranking.ways_from(node).clone());
        for &edge in graph.edges(node) {
            if let Some(to) = branches.take(node, at, edge)?
                && queued.insert((edge.to, to))
            {
                waiting.push_back((edge.to, to));
            }
        }
    }
    Ok(())
}

impl Branches<'_, '_> {
    fn note_first_play(&mut self) {
        let story = &self.builder.story;
        let (mut node, mut at) = (self.graph.start, 0);
        for edge in story.play.iter().map(|&edge| &story.edges[edge]) {
            // A run of the graph can be several edges of the story.
            if edge.nodes.is_none_or(|(from, _)| from != at) {
                continue;
            }
            let number = edge.leg.number;
            let Some(&taken) = self.graph.edges(node).iter().find(|it| it.number == number) else { return };
            let Some(to) = self.builder.end_of_run(at, number, self.graph.repeats(node, taken)) else {
                return;
            };
            (node, at) = (taken.to, to);
            self.reached.insert(node);
        }
    }

    /// The story's node that an edge of the graph leads to from `at`, if the play through it fits.
    fn take(&mut self, node: u32, at: usize, edge: Edge) -> Result<Option<usize>, Failure> {
        let repeats = self.graph.repeats(node, edge);
        if self.builder.end_of_run(at, edge.number, repeats).is_none() {
            // Among cycles, the plays that linger would only tangle the picture.
            if self.moves_left.as_ref().is_some_and(|left| left[edge.to as usize] >= left[node as usize]) {
                self.builder.story.is_cut = true;
                return Ok(None);
            }
            let from = &self.builder.story.nodes[at];
            if from.depth >= self.most_moves || !self.builder.is_in_view(&from.position) {
                return Ok(None);
            }
            let Some(detour) = self.detour(node, at, edge)? else {
                self.builder.story.is_cut = true;
                return Ok(None);
            };
            let mut from = at;
            for (node, edge) in detour {
                let known = self.builder.story.nodes.len();
                (_, from) = self.builder.edge(from, edge.number, self.graph.repeats(node, edge))?;
                self.reached.insert(edge.to);
                *self.widths.entry(self.builder.story.nodes[from].depth).or_default() +=
                    usize::from(from == known);
            }
        }
        Ok(self.builder.end_of_run(at, edge.number, repeats))
    }

    /// The edges from `edge` on, up to a position of the story or to the end.
    fn detour(
        &mut self,
        mut node: u32,
        at: usize,
        mut edge: Edge,
    ) -> Result<Option<Vec<(u32, Edge)>>, Failure> {
        let StoryBuilder { case, budget, ref story, ref numbers, .. } = *self.builder;
        let mut position = story.nodes[at].position.clone();
        let mut depth = story.nodes[at].depth;
        let mut detour = Vec::new();
        while depth < BRANCHED_MOVES || !detour.is_empty() {
            self.tried += 1;
            if self.tried > MOST_TRIED || story.edges.len() + detour.len() >= self.most_edges {
                break;
            }
            position = case.leap(&position, edge.number, self.graph.repeats(node, edge), budget)?.to;
            depth += 1;
            detour.push((node, edge));
            if numbers.contains_key(&position) {
                return Ok(Some(detour));
            }
            let has_room = story.nodes.len() + detour.len() <= self.most_nodes
                && self.widths.get(&depth).is_none_or(|&width| width < OTHERS_IN_A_ROW)
                && (depth > 1
                    || story.nodes.get(1).is_none_or(|first| case.is_beside(&first.position, &position)));
            if !has_room {
                break;
            }
            node = edge.to;
            let moves_left = |edge: &Edge| self.moves_left.as_ref().map_or(0, |left| left[edge.to as usize]);
            let onward = self.graph.edges(node).iter();
            let Some(&next) = onward.min_by_key(|edge| (!self.reached.contains(&edge.to), moves_left(edge)))
            else {
                return Ok(Some(detour));
            };
            if depth >= self.most_moves || !self.builder.is_in_view(&position) {
                // It may stop short only if a note says that the plays do.
                return Ok((!story.is_whole()).then_some(detour));
            }
            edge = next;
        }
        Ok(None)
    }
}
