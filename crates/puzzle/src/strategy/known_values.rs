//! Advice in a game with no chance, from the values of its positions.

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::plays::{Graph, Score};
use hashbrown::HashMap;

use super::position_map::all_values;
use super::{Adviser, Choice, Reach, Worth};
use crate::{Case, Failure, Position, Want};

pub struct KnownValues<'a> {
    case: &'a dyn Case,
    /// A position that is not among them has no play, or lies on no best one. Without them, each is solved when it is met.
    values: Option<HashMap<Position, Score>>,
    budget: &'a Budget<'a>,
}

impl<'a> KnownValues<'a> {
    pub fn new(
        case: &'a dyn Case,
        values: impl IntoIterator<Item = (Position, Score)>,
        budget: &'a Budget<'a>,
    ) -> Self {
        KnownValues { case, values: Some(values.into_iter().collect()), budget }
    }

    pub(super) fn of_whole_game(
        case: &'a dyn Case,
        reach: Reach,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Failure> {
        let values = match reach {
            Reach::One | Reach::Match => None,
            Reach::BestPlay => match case.graph(budget)? {
                Some((best, graph)) => along_best_plays(case, best, &graph, budget)?,
                None => Some(HashMap::new()),
            },
            Reach::AnyPlay => match all_values(case, budget) {
                // The game is endless.
                Err(Failure::Stopped(Stopped { limit: Limit::Positions, .. }, _)) => None,
                values => Some(values?),
            },
        };
        Ok(KnownValues { case, values, budget })
    }
}

/// `None` if the graph stands for more positions than it has nodes.
fn along_best_plays(
    case: &dyn Case,
    best: Score,
    graph: &Graph,
    budget: &Budget,
) -> Result<Option<HashMap<Position, Score>>, Failure> {
    let scoring = case.scoring();
    let mut values = HashMap::from([(case.start(), best)]);
    let mut waiting = vec![(graph.start, case.start())];
    let mut walker = case.walker(budget);
    while let Some((node, at)) = waiting.pop() {
        budget.check()?;
        let edges = graph.edges(node);
        if edges.iter().any(|&edge| graph.repeats(node, edge).is_some()) {
            return Ok(None);
        }
        let Some(value) = values.get(&at).filter(|_| !edges.is_empty()).cloned() else { continue };
        let edge = |number: u32| edges.binary_search_by_key(&number, |edge| edge.number).ok();
        walker.each_move(&at, &mut |number| edge(number).is_some(), &mut |step| {
            let to = (step.to)();
            if let Some(place) = edge(step.number).filter(|_| !values.contains_key(&to)) {
                values.insert(to.clone(), scoring.rest(&value, step.points));
                waiting.push((edges[place].to, to));
            }
        })?;
    }
    Ok(Some(values))
}

impl Adviser for KnownValues<'_> {
    fn worth(&mut self, at: &Position) -> Result<Worth, Failure> {
        let value = match &self.values {
            Some(values) => values.get(at).cloned(),
            None => match self.case.solve(at, &Want::SCORE, self.budget) {
                Err(Failure::Unbounded(..)) => return Ok(Worth::Unbounded),
                solved => solved?.map(|solved| solved.best),
            },
        };
        Ok(value.map_or(Worth::NoPlay, Worth::Is))
    }

    fn best(&mut self, at: &Position, choices: &[Choice]) -> Result<Vec<usize>, Failure> {
        let scoring = self.case.scoring();
        let mut best = Vec::new();
        let Worth::Is(value) = self.worth(at)? else { return Ok(best) };
        'choices: for (place, choice) in choices.iter().enumerate() {
            let branch = &choice.branches[0];
            let mut total = scoring.after(&scoring.start(), branch.points);
            for part in &branch.parts {
                let Worth::Is(rest) = self.worth(part)? else { continue 'choices };
                total = scoring.joined(&total, &rest);
            }
            if total == value {
                best.push(place);
            }
        }
        Ok(best)
    }
}
