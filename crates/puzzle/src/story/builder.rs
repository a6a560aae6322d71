//! Adds plays to a story, move by move.

use std::collections::HashMap;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;
use bestplay_base::plays::route::Route;
use bestplay_text::abridged;
use dashu_int::UBig;

use super::{Edge, Node, Own, Story};
use crate::scene::Room;
use crate::{Case, Failure, Leg, Position, Review, Step};

pub(super) struct StoryBuilder<'a> {
    pub(super) case: &'a dyn Case,
    pub(super) budget: &'a Budget<'a>,
    pub(super) room: Room,
    pub(super) story: Story,
    pub(super) numbers: HashMap<Position, usize>,
    /// The edge of each move from each node.
    pub(super) made: HashMap<(usize, u32, bool), usize>,
}

impl<'a> StoryBuilder<'a> {
    /// The story begins at `first`, which `skipped` moves have reached with `score`.
    pub(super) fn new(
        case: &'a dyn Case,
        first: Position,
        score: Score,
        skipped: usize,
        room: Room,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Failure> {
        let story = Story {
            scoring: case.scoring(),
            best: None,
            count: None,
            nodes: Vec::new(),
            edges: Vec::new(),
            play: Vec::new(),
            own: None,
            skipped,
            notes: Vec::new(),
            is_cut: false,
        };
        let mut builder =
            StoryBuilder { case, budget, room, story, numbers: HashMap::new(), made: HashMap::new() };
        builder.node(first, score, 0)?;
        Ok(builder)
    }

    fn node(&mut self, position: Position, score: Score, depth: usize) -> Result<usize, Failure> {
        if let Some(&node) = self.numbers.get(&position) {
            return Ok(node);
        }
        let node = self.story.nodes.len();
        self.numbers.insert(position.clone(), node);
        let text = self.case.describe(&position);
        let is_over = self.case.is_over(&position, self.budget)?;
        self.story.nodes.push(Node { position, score, text, is_over, depth, ways: None });
        Ok(node)
    }

    /// The edge of a best move, and the node that it leads to.
    pub(super) fn edge(
        &mut self,
        from: usize,
        number: u32,
        repeats: Option<&UBig>,
    ) -> Result<(usize, usize), Failure> {
        if let Some(&edge) = self.made.get(&(from, number, repeats.is_some())) {
            return Ok((edge, self.story.edges[edge].nodes.map_or(from, |(_, to)| to)));
        }
        let Node { position, score, depth, .. } = &self.story.nodes[from];
        let depth = depth + 1;
        let Step { label, stand_in, points, to, .. } =
            self.case.leap(position, number, repeats, self.budget)?;
        let label = stand_in.unwrap_or(label);
        let score = self.story.scoring.after_run(score, points, repeats.unwrap_or(&UBig::ONE));
        let leg = Leg { from: position.clone(), number, to: to.clone() };
        let label =
            repeats.iter().fold(label, |label, repeats| format!("{label} \u{d7}{}", abridged(repeats)));
        let to = self.node(to, score.clone(), depth)?;
        self.made.insert((from, number, repeats.is_some()), self.story.edges.len());
        self.story.edges.push(Edge {
            nodes: Some((from, to)),
            label,
            score,
            text: self.story.nodes[to].text.clone(),
            is_over: self.story.nodes[to].is_over,
            leg,
            repeats: repeats.cloned(),
        });
        Ok((self.story.edges.len() - 1, to))
    }

    /// Where a run of one move leads from `at`, if the story has that whole run, perhaps in several edges.
    pub(super) fn end_of_run(&self, mut at: usize, number: u32, repeats: Option<&UBig>) -> Option<usize> {
        let mut left = repeats.cloned().unwrap_or(UBig::ONE);
        while left > UBig::ZERO {
            let edges = [true, false].into_iter().filter_map(|is_run| self.made.get(&(at, number, is_run)));
            let mut edges = edges.map(|&edge| &self.story.edges[edge]);
            let edge = edges.find(|edge| *edge.repeats.as_ref().unwrap_or(&UBig::ONE) <= left)?;
            left -= edge.repeats.as_ref().unwrap_or(&UBig::ONE);
            at = edge.nodes?.1;
        }
        Some(at)
    }

    pub(super) fn is_in_view(&self, position: &Position) -> bool {
        self.case.is_in_view(&self.story.nodes[0].position, position, self.room)
    }

    /// Its first `singles` moves are made one at a time, to keep in step with another play.
    pub(super) fn follow(&mut self, route: &Route, singles: usize, most_moves: usize) -> Result<(), Failure> {
        let mut at = 0;
        let mut shown = UBig::ZERO;
        'route: for (index, &number) in route.moves.iter().enumerate() {
            let run = route.runs.iter().find(|(run, _)| *run == index);
            let mut left = run.map_or(UBig::ONE, |(_, repeats)| repeats.clone());
            while left > UBig::ZERO {
                if self.story.play.len() == most_moves || !self.is_in_view(&self.story.nodes[at].position) {
                    break 'route;
                }
                let repeats = if self.story.play.len() < singles { UBig::ONE } else { left.clone() };
                let (edge, to) = self.edge(at, number, Some(&repeats).filter(|&it| *it > UBig::ONE))?;
                self.story.play.push(edge);
                at = to;
                left -= &repeats;
                shown += repeats;
            }
        }
        let skipped = self.story.skipped;
        if skipped > 0 || shown < route.length() {
            let [last, all] = [shown, route.length()].map(|moves| abridged(&(moves + skipped)));
            self.story.notes.push(format!(
                "Only moves {} to {last} of the best play's {all} are shown; `plays` prints them all.",
                skipped + 1
            ));
        }
        Ok(())
    }

    pub(super) fn add_own(&mut self, review: &Review, most_moves: usize) {
        let Node { position, score, .. } = &self.story.nodes[0];
        let mut from = position.clone();
        let mut score = score.clone();
        let skipped = self.story.skipped;
        let mut play = Vec::new();
        for step in review.steps[skipped..].iter().take(most_moves) {
            if !self.is_in_view(&from) {
                break;
            }
            score = self.story.scoring.after(&score, step.points);
            play.push(self.story.edges.len());
            let leg = Leg {
                from: std::mem::replace(&mut from, step.to.clone()),
                number: step.number,
                to: step.to.clone(),
            };
            self.story.edges.push(Edge {
                nodes: None,
                label: step.shown().to_owned(),
                score: score.clone(),
                text: self.case.describe(&step.to),
                is_over: review.is_finished && skipped + play.len() == review.steps.len(),
                leg,
                repeats: None,
            });
        }
        if play.len() < review.steps.len() {
            self.story.notes.push(format!(
                "Only moves {} to {} of your {} are shown.",
                skipped + 1,
                skipped + play.len(),
                review.steps.len()
            ));
        }
        let mistake = review.mistake.as_ref().and_then(|mistake| play.get(mistake.index - skipped).copied());
        self.story.own = Some(Own { play, mistake, verdict: review.verdict(&self.story.scoring) });
    }
}
