//! Games with parts, held to a list of all their plays.

pub(super) mod generator;
mod twin;

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{LengthRange, Score};
use bestplay_base::tally::Counting;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Extremes, Playable, Solvable, Want};
use bestplay_solve::compiled::RunOptions;
use twin::Failed;

use super::answers::Tally;
use super::{CHECKED, INTERPRETED, budget, case, for_seeds, message, with_options};
use crate::RulesCase;

const BY_TABLE: RunOptions = RunOptions { choice: Choice::Only(Method::Table), ..CHECKED };
const BY_SEARCH: RunOptions = RunOptions { choice: Choice::Only(Method::Memo), ..CHECKED };

fn labels(case: &RulesCase, route: Route, budget: &Budget) -> Vec<String> {
    case.label(&case.start(), route, budget).unwrap().labels().map(String::from).collect()
}

fn assert_answers(case: &RulesCase, best: &Score, plays: &[Vec<String>], seed: u64, budget: &Budget) {
    let outcome = |want: Want| case.outcome(&want, budget).unwrap().unwrap();
    assert_eq!(outcome(Want::SCORE).best, *best);
    let countings = [
        Counting::Exact,
        Counting::Modulo(7u8.into()),
        Counting::Modulo((1u64 << 40).into()),
        Counting::Capped { cap: 3u8.into(), period: 4u8.into() },
    ];
    let counting = &countings[seed as usize % countings.len()];
    let found = outcome(Want::PLAY.and_count(counting.clone()));
    assert_eq!((&found.best, found.count), (best, Some(Count::finite(counting.reduce(plays.len().into())))));
    assert!(found.play.labels().eq(&plays[0]));

    let lengths = plays.iter().map(Vec::len);
    let range = LengthRange { shortest: lengths.clone().min().unwrap(), longest: lengths.max() };
    assert_eq!(outcome(Want { lengths: Extremes::BOTH, ..Want::SCORE }).lengths, range);
}

fn assert_order(case: &RulesCase, plays: &[Vec<String>], budget: &Budget) {
    let (_, all) = case.all_plays(budget).unwrap().unwrap();
    let routes: Vec<Route> = all.routes().collect();
    assert_eq!(routes.iter().map(|route| labels(case, route.clone(), budget)).collect::<Vec<_>>(), plays);
    for last in [None, Some(plays.len() / 2)] {
        let places = all.places(last.map(Into::into).as_ref(), budget).unwrap().unwrap();
        let known = last.map_or(plays.len(), |last| last + 1);
        let found: Vec<Route> = (0..=known).filter_map(|place| places.nth(place.into())).collect();
        assert_eq!(found, routes[..known]);
    }
    let (_, graph) = case.graph(budget).unwrap().unwrap();
    assert_eq!(graph.plays().collect::<Vec<_>>(), routes);
}

/// Makes the moves of the last best play one by one. The best score can be had after each, and only the last ends the game.
fn assert_playable(case: &RulesCase, best: &Score, play: &[String], budget: &Budget) {
    let scoring = case.scoring();
    let (mut at, mut score) = (case.start(), scoring.start());
    for label in play {
        assert!(!case.is_over(&at, budget).unwrap());
        let step = case.moves(&at, budget).unwrap().into_iter().find(|step| step.label == *label).unwrap();
        (at, score) = (step.to, scoring.after(&score, step.points));
        assert_eq!(
            scoring.joined(&score, &case.solve(&at, &Want::SCORE, budget).unwrap().unwrap().best),
            *best
        );
    }
    assert!(case.is_over(&at, budget).unwrap() && score == *best);
}

#[test]
pub(in crate::tests) fn every_method_gives_the_scores_and_plays_of_a_plain_recursion() {
    let tally = Tally::default();
    let mut met = [0; 4];
    for_seeds(80, generator::game, |seed, rules| {
        let budget = budget(None).with_listener(&tally);
        let interpreted = with_options(&case(rules), INTERPRETED);
        let expected = twin::best_plays(&interpreted);
        for options in [INTERPRETED, BY_SEARCH, BY_TABLE, CHECKED] {
            let case = with_options(&interpreted, options);
            match (case.outcome(&Want::SCORE, &budget).map_err(message), &expected) {
                (Err(error), _) if error.contains("`table` cannot be used") => {}
                (Err(error), _) if error.contains("the score does not fit") && rules.contains("<< 58") => {}
                (_, Err(Failed::TooMany)) => {}
                (Err(error), Err(failed)) => {
                    assert!(!error.contains("a defect"), "{error}");
                    assert_eq!(error.contains("a cycle"), *failed == Failed::Cycle, "{error}");
                    met[usize::from(*failed == Failed::Cycle)] += 1;
                }
                (Ok(None), Ok(None)) => met[2] += 1,
                (Ok(Some(_)), Ok(Some(_)))
                    if rules.contains("<< 58") && options.choice == BY_TABLE.choice => {}
                (Ok(Some(_)), Ok(Some((best, plays)))) => {
                    met[3] += usize::from(plays.len() > 1);
                    assert_answers(&case, best, plays, seed, &budget);
                    assert_order(&case, plays, &budget);
                    if !options.native {
                        assert_playable(&case, best, &plays[plays.len() - 1], &budget);
                    }
                }
                (found, expected) => panic!("{found:?} is found, and not {expected:?}"),
            }
        }
    });
    assert!(met.iter().all(|&games| games >= 4), "errors, cycles, no play and ties: {met:?}");
    for path in ["table of parts", "native code"] {
        assert!(tally.taken(path) >= 25, "{path}: {}", tally.taken(path));
    }
}

#[test]
fn a_chain_of_parts_may_be_longer_than_any_stack() {
    let rules = "state n: 0..200000 = 200000\nmove peel { split { n = 0 } and { n -= 1 } }\ngoal n == 0\nminimize moves";
    for options in [INTERPRETED, BY_SEARCH, BY_TABLE] {
        let case = with_options(&case(rules), options);
        let outcome =
            case.outcome(&Want::PLAY.and_count(Counting::Exact), &Budget::default()).unwrap().unwrap();
        assert_eq!((outcome.best, outcome.play.route.moves.len()), (200_000.into(), 200_000));
    }
}

#[test]
fn a_sum_over_an_interval_takes_no_loop() {
    let rules = "let a[i in 1..100000] = i % 7\nstate l: 1..1000 = 1\n\
                 move peel { cost += sum(i in l..100000: a[i]); split { l += 1 } }\ngoal l == 1000\nminimize cost";
    let work = |rules: &str| {
        let budget = Budget::default();
        let best =
            with_options(&case(rules), BY_SEARCH).outcome(&Want::SCORE, &budget).unwrap().unwrap().best;
        (best, budget.spent())
    };
    let [(best, with_sums), (same, with_loop)] = [rules, &rules.replace("a[i])", "a[i] + l - l)")].map(work);
    assert_eq!(best, same);
    assert!(with_sums * 10 < with_loop, "{with_sums:?} against {with_loop:?}");
}
