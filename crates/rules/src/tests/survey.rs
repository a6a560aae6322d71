//! All that a game says about its first positions, asked through a [`Space`] or through a [`Case`].

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use bestplay_base::stages::Stages;
use bestplay_compiler::objective::Objective;
use bestplay_engine::game::Game;
use bestplay_engine::space::{Halt, Key, Lent, Space};
use bestplay_engine::stores::Keys;
use bestplay_language::interpreter::Machine;
use bestplay_puzzle::{Playable, Position, Step};
use bestplay_solve::compiled::{RunOptions, Task};
use bestplay_solve::word_space::CompiledSpace;

use super::{as_told, budget, with_options};
use crate::case::{RulesCase, is_finished, position, state};

const MOST_POSITIONS: usize = 200;

/// What is said about a position. `None` stands for a fault.
#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub(super) is_over: Option<bool>,
    pub(super) estimate: Option<i64>,
    /// The number of the next position unless the move finishes, and the points.
    pub(super) moves: Option<Vec<(Option<usize>, i64)>>,
}

/// Positions are numbered as they are met, breadth first.
pub(super) struct Survey {
    pub(super) objective: Objective,
    pub(super) entries: Vec<Entry>,
    pub(super) positions: Vec<Position>,
    labels: Vec<Vec<String>>,
    pub(super) is_complete: bool,
    /// The first line of each error that the moves or the goal meet.
    pub(super) errors: Vec<String>,
}

impl Survey {
    pub(super) fn new(case: &RulesCase) -> Survey {
        Survey::of(case, Objective::FIRST)
    }

    /// By the interpreter alone, on positions that are not packed.
    pub(super) fn of(case: &RulesCase, objective: Objective) -> Survey {
        let budget = budget(None);
        // With the bottleneck at its best everywhere, each move shows its own points.
        let neutral = case.rules.program.base_points()[0];
        let plain = |at: &Position| position(&state(at), is_finished(at), neutral);
        let aim = case.rules.program.scores[0].aim;
        let is_offered =
            |step: &Step| objective.limit.is_none_or(|limit| !aim.prefers(limit, step.points.0[0]));
        let mut positions = vec![plain(&case.start())];
        let mut numbers = HashMap::from([(plain(&case.start()), 0)]);
        let mut entries = Vec::new();
        let mut labels = Vec::new();
        let mut errors = Vec::new();
        let mut note = |failure| errors.extend(super::message(failure).lines().next().map(String::from));
        while let Some(at) =
            positions[..].get(entries.len()).filter(|_| entries.len() < MOST_POSITIONS).cloned()
        {
            let is_over = case.is_over(&at, &budget).map_err(&mut note).ok();
            let steps = if is_over == Some(false) {
                let steps = case.moves(&at, &budget).map_err(&mut note).ok();
                steps.map(|steps| steps.into_iter().filter(is_offered).collect())
            } else {
                Some(Vec::new())
            };
            labels.push(steps.iter().flatten().map(|step| step.label.clone()).collect());
            let moves = steps.map(|steps| {
                let numbered = steps.into_iter().map(|step| {
                    let next = (!is_finished(&step.to)).then(|| {
                        *numbers.entry(plain(&step.to)).or_insert_with_key(|to| {
                            positions.push(to.clone());
                            positions.len() - 1
                        })
                    });
                    (next, step.points.0[objective.score])
                });
                numbered.collect()
            });
            entries.push(Entry { is_over, estimate: case.ask(&at, &budget, Machine::estimate).ok(), moves });
        }
        Survey {
            objective,
            is_complete: entries.len() == positions.len(),
            entries,
            positions,
            labels,
            errors,
        }
    }

    pub(super) fn has_fault(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_over.is_none() || entry.moves.is_none())
    }
}

/// A complete survey as a game, in which a fault is a dead end.
impl Game for Survey {
    type State = Option<usize>;
    type Move = String;
    type Points = i64;

    fn start(&self) -> Option<usize> {
        Some(0)
    }

    fn moves(&self, at: &Option<usize>, mut offer: impl FnMut(String, Option<usize>, i64)) {
        let at = at.unwrap();
        for (&(next, points), label) in self.entries[at].moves.iter().flatten().zip(&self.labels[at]) {
            offer(label.clone(), next, points);
        }
    }

    fn is_over(&self, at: &Option<usize>) -> bool {
        at.is_none_or(|at| self.entries[at].is_over == Some(true))
    }
}

/// The entries as the engine gets them, and a hash of each packed position. Panics if a move breaks
/// what the space's properties promise.
pub(super) fn through_space(case: &RulesCase, run_options: RunOptions) -> (Vec<Entry>, Vec<u64>) {
    through_space_of(case, Objective::FIRST, run_options)
}

pub(super) fn through_space_of(
    case: &RulesCase,
    objective: Objective,
    run_options: RunOptions,
) -> (Vec<Entry>, Vec<u64>) {
    let game = with_options(case, run_options).game;
    as_told(run_options, |budget| {
        game.run(objective, &case.instance.start, run_options, budget, &Surveying).unwrap().unwrap()
    })
}

struct Surveying;

impl Task for Surveying {
    type Output = (Vec<Entry>, Vec<u64>);

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Self::Output, Halt> {
        let properties = space.properties();
        let mut scratch = space.scratch();
        let mut keys = space.start();
        let mut numbers = HashMap::from([(hash(keys.get(0)), 0)]);
        let mut entries = Vec::new();
        let mut cost = None;
        while entries.len() < keys.len().min(MOST_POSITIONS) {
            let mut held = keys.empty();
            held.push_copy(keys.get(entries.len()));
            let key = held.get(0);
            let mut moves = Vec::new();
            assert!(properties.indexes == 0 || space.index(key) < properties.indexes);
            let is_over = space.is_over(key, &mut scratch).ok();
            let offer = |number, next: Option<Lent<'_, S>>, points| {
                assert_eq!(number as usize, moves.len());
                assert!(
                    properties.may_improve || !properties.aim.prefers(points, 0),
                    "a move improves the score"
                );
                assert!(!properties.equal_costs || (points != 0 && points == *cost.get_or_insert(points)));
                let next = next.map(|next| {
                    let next: &Key<S> = next.borrow();
                    match properties.stages {
                        Stages::Unknown => {}
                        Stages::Rising => assert!(space.stage(next) > space.stage(key)),
                        Stages::RisingByOne => assert_eq!(space.stage(next), space.stage(key) + 1),
                    }
                    *numbers.entry(hash(next)).or_insert_with(|| {
                        keys.push_copy(next);
                        keys.len() - 1
                    })
                });
                moves.push((next, points));
            };
            let is_sound = is_over != Some(false) || space.expand(key, &mut scratch, offer).is_ok();
            let estimate = space.estimate(key, &mut scratch).ok();
            entries.push(Entry { is_over, estimate, moves: is_sound.then_some(moves) });
        }
        assert_same_at_once(space, &keys, entries.len());
        Ok((entries, keys.run(0..keys.len()).map(hash).collect()))
    }
}

/// Asking about the first `count` of `keys` together must give the same as asking about each.
fn assert_same_at_once<S: Space<Points = i64>>(space: &S, keys: &S::Keys, count: usize) {
    let seen = |next: Option<Lent<'_, S>>, points| (next.map(|next| hash::<Key<S>>(next.borrow())), points);
    let mut scratch = space.scratch();
    let mut singly = Vec::new();
    let mut together = Vec::new();
    let mut is_sound = true;
    let mut any_over = Some(false);
    for key in keys.run(0..count) {
        is_sound &=
            space.expand(key, &mut scratch, |_, next, points| singly.push(seen(next, points))).is_ok();
        any_over = any_over.zip(space.is_over(key, &mut scratch).ok()).map(|(any, over)| any | over);
    }
    let expanded =
        space.expand_all(keys, 0..count, &mut scratch, |next, points| together.push(seen(next, points)));
    assert_eq!((expanded.is_ok(), together), (is_sound, singly));
    assert_eq!(space.is_any_over(keys, 0..count, &mut scratch).ok(), any_over);
}

fn hash<K: Hash + ?Sized>(key: &K) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(key)
}
