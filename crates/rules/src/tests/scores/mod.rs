//! Several scores, bottlenecks and gaining cycles, held to a list of all plays and to the interpreter.

mod packed;
pub(super) mod twin;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use bestplay_base::count::Count;
use bestplay_base::listener::{Listener, Report};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{LengthRange, Score};
use bestplay_base::tally::Counting;
use bestplay_compiler::objective::Objective;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::scene::Room;
use bestplay_puzzle::{Extremes, Failure, Playable, Review, Solution, Solvable, Story, Want};
use bestplay_solve::compiled::RunOptions;
use fastrand::Rng;
use twin::{Answer, Map};

use super::agreement::check_spaces;
use super::generator::{Filters, Scores, program_of};
use super::survey::Survey;
use super::{INTERPRETED, NATIVE, budget, case, for_seeds, message, passes, with_options};
use crate::RulesCase;

/// The methods that have run.
#[derive(Default)]
struct Methods(Mutex<BTreeSet<&'static str>>);

impl Listener for Methods {
    fn searched(&self, report: Report) {
        self.0.lock().unwrap().insert(report.method);
    }
}

fn values(score: &Score) -> Vec<i64> {
    score.iter().map(|value| value.try_into().unwrap()).collect()
}

fn edges(case: &RulesCase, route: Route) -> Vec<usize> {
    let play = case.label(&case.start(), route, &budget(None)).unwrap();
    play.labels().map(|label| label[1..].parse().unwrap()).collect()
}

/// Asks every question, unless the method that is insisted on cannot be used.
fn assert_answers(case: &RulesCase, expected: &Answer, methods: &Methods) {
    let budget = budget(None).with_listener(methods);
    let everything = Want { lengths: Extremes::BOTH, ..Want::PLAY.and_count(Counting::Exact) };
    for want in [everything, Want::PLAY, Want::SCORE] {
        let (solved, scores, plays, is_infinite) = match (case.solve(&case.start(), &want, &budget), expected)
        {
            (Ok(Some(solved)), Answer::Best { scores, plays, is_infinite }) => {
                (solved, scores, plays, *is_infinite)
            }
            (Ok(None), Answer::NoPlay) => continue,
            (Err(Failure::Unbounded(_, settled)), Answer::Unbounded(scores)) => {
                assert_eq!(settled.as_ref().map(values).unwrap_or_default(), *scores);
                continue;
            }
            (Err(failure), _) if case.run_options.choice.name().is_some() => {
                return assert!(message(failure).contains("cannot be used"));
            }
            (found, _) => panic!("{found:?} is not {expected:?}"),
        };
        assert_eq!(values(&solved.best), *scores);
        if want.play {
            assert_eq!(edges(case, solved.route.unwrap()), plays[0]);
        }
        if want.lengths.any() {
            let count = if is_infinite { Count::INFINITE } else { Count::finite(plays.len()) };
            let shortest = plays.iter().map(Vec::len).min().unwrap();
            let longest = plays.iter().map(Vec::len).max().filter(|_| !is_infinite);
            assert_eq!((solved.count, solved.lengths), (Some(count), LengthRange { shortest, longest }));
        }
        if want.lengths.any() && !is_infinite {
            let (_, graph) = case.graph(&budget).unwrap().unwrap();
            assert_eq!(graph.plays().map(|route| edges(case, route)).collect::<Vec<_>>(), *plays);
        }
    }
}

#[test]
fn every_method_finds_the_best_of_all_plays_that_are_listed() {
    let methods = Methods::default();
    let mut kinds = BTreeMap::new();
    let compare = |seed, rules: &str| {
        let expected = Map::random(seed).answer(&[]);
        let case = case(rules);
        let options = if seed % 8 == 0 { NATIVE } else { INTERPRETED };
        let case = with_options(&case, options);
        for choice in [Choice::Automatic, Choice::Plain].into_iter().chain(Choice::insisting()) {
            let case = RulesCase { run_options: RunOptions { choice, ..options }, ..case.clone() };
            assert_answers(&case, &expected, &methods);
        }
        let kind = match expected {
            Answer::NoPlay => "no play",
            Answer::Unbounded(settled) if settled.is_empty() => "unbounded",
            Answer::Unbounded(_) => "unbounded later",
            Answer::Best { is_infinite: true, .. } => "infinite",
            Answer::Best { plays, .. } if plays.len() > 1 => "tied",
            Answer::Best { .. } => "single",
        };
        *kinds.entry(kind).or_insert(0) += 1;
    };
    for_seeds(800, |seed| Map::random(seed).rules(), compare);
    assert!(kinds.len() == 6 && kinds.values().all(|&games| games >= 10), "{kinds:?}");
    let ran = methods.0.into_inner().unwrap();
    assert!(
        ran.is_superset(&["bellman-ford", "bfs", "bottleneck", "dijkstra", "stages", "topological"].into()),
        "{ran:?}"
    );
}

#[test]
fn a_review_finds_the_first_move_that_loses_something_in_any_score() {
    let mut mistakes = 0;
    let compare = |seed, rules: &str| {
        let map = Map::random(seed);
        let reachable = |made: &[usize]| match map.answer(made) {
            Answer::NoPlay => None,
            Answer::Unbounded(scores) | Answer::Best { scores, .. } => Some(scores),
        };
        let Answer::Best { scores: best, .. } = map.answer(&[]) else { return };
        let mut random = Rng::with_seed(seed);
        let mut made = Vec::new();
        while let Some(at) = map.position(&made).filter(|_| random.u8(..5) > 0) {
            let legal: Vec<_> = (0..map.edges.len()).filter(|&number| map.edges[number].from == at).collect();
            made.extend(random.choice(legal));
        }

        let case = with_options(&case(rules), INTERPRETED);
        let text: String = made.iter().map(|number| format!("e{number} ")).collect();
        let review = Review::new(&case, &text, &budget(None)).unwrap();
        let mistake = (0..made.len()).find(|&index| reachable(&made[..=index]).as_ref() != Some(&best));
        assert_eq!(review.mistake.as_ref().map(|mistake| mistake.index), mistake, "after {text}");
        assert_eq!(review.way_on.as_ref().map(|(total, _)| values(total)), reachable(&made), "after {text}");
        let solution = Solution::new(&case, &budget(None)).unwrap();
        let story =
            Story::new(&case, &solution, Some(&review), 100, Room::fixed(9, 9), &budget(None)).unwrap();
        // Every play that the story shows goes on to the end, and is best.
        for (node, it) in story.nodes.iter().enumerate() {
            let goes_on = story.edges.iter().any(|edge| edge.nodes.is_some_and(|(from, _)| from == node));
            assert_eq!(goes_on, !it.is_over, "after {text}");
            assert!(goes_on || values(&it.score) == best, "after {text}");
        }
        let shown = story.play.last().map(|&edge| values(&story.edges[edge].score));
        assert_eq!(shown, Some(best));
        mistakes += usize::from(mistake.is_some());
    };
    for_seeds(400, |seed| Map::random(seed).rules(), compare);
    assert!(mistakes > 50, "{mistakes}");
}

#[test]
fn native_code_and_each_pass_give_the_points_of_every_score() {
    const SCORES: [Scores; 4] = [
        ("minimize highest a from 0 then b", &["a = max(a, _)", "a = max(1, _, a)", "b += _"]),
        ("maximize lowest a from 2", &["a = min(a, _)"]),
        ("minimize a then maximize b", &["a += _", "b += _", "b -= _"]),
        ("maximize a then moves then minimize b then c", &["a -= _", "b += _", "c += _"]),
    ];
    let write = |seed| program_of(seed, Filters::Where, Some(SCORES[seed as usize % SCORES.len()]));
    for_seeds(24, write, |_, rules| {
        let case = case(rules);
        let limited = case.bottleneck.map(|_| Objective::within(1));
        for objective in (0..case.rules.program.scores.len()).map(Objective::of).chain(limited) {
            let survey = Survey::of(&case, objective);
            check_spaces(&case, &survey);
            passes::check(&case, &survey);
        }
    });
}
