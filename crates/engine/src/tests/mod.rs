//! Holds every method, hint and number of threads against the plain engine, on random graphs.

mod agreement;
mod deep;
mod maps;
mod spaces;
mod sweeps;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limits};
use bestplay_base::plays::Ranking;
use bestplay_base::tally::Counting;
use bestplay_base::tuning::Tuning;
use dashu_int::UBig;
use maps::{Colliding, Map, walk};

use super::adapter::Adapter;
use super::game::{Game, Points};
use super::methods::Keep;
use super::plain;
use super::search::search;
use super::space::{Halt, Space};

fn budget(threads: usize) -> Budget<'static> {
    Budget::new(Limits { threads: Some(threads), ..Limits::default() }, None).tuned(&Tuning::TINY)
}

fn adapter<G: Game>(
    game: &G,
    aim: Aim,
) -> impl Space<Points = G::Points, Keys = Vec<G::State>, Scratch = ()> {
    Adapter { game, start: game.start(), aim, number: |_, place| place }
}

/// Returns whether there was a best play.
fn assert_agrees<S: Space>(space: &S, map: &Map) -> bool {
    let game = walk::<u32, i64>(map);
    let expected = plain::solve(&game, space.properties().aim);
    for threads in [1, 2, 5] {
        let budget = budget(threads);
        for keep in [Keep::Score, Keep::FirstPlay, Keep::AllPlays] {
            let (found, expected) = match (search(space, keep, &budget), &expected) {
                (Ok(Some(found)), Ok(Some(expected))) => (found, expected),
                (Ok(None), Ok(None)) => continue,
                (Err(Halt::Cycle { lead_in, cycle }), Err(plain::HasCycle)) => {
                    let follow = |at: usize, number: &u32| map.edges[at][*number as usize].0;
                    let entry = lead_in.iter().fold(0, follow);
                    assert!(!cycle.is_empty() && cycle.iter().fold(entry, follow) == entry, "{map:?}");
                    continue;
                }
                (found, _) => panic!("{:?} for {map:?}", found.map(|found| found.map(|found| found.best))),
            };
            assert_eq!(found.best.to_string(), expected.best.to_string(), "{map:?}");
            let Some(graph) = found.graph.filter(|_| keep != Keep::Score) else { continue };
            assert_eq!(graph.first_route().moves, expected.play, "{map:?}");
            if keep == Keep::FirstPlay {
                continue;
            }
            assert_eq!(graph.count(&Counting::Exact, &budget).unwrap(), expected.count, "{map:?}");
            let plays: Vec<_> = graph.plays().take(30).map(|route| route.moves).collect();
            let Some(count) = expected.count.number() else {
                assert_eq!(plays.len(), 30);
                assert!(plays.is_sorted_by(|a, b| (a.len(), a) < (b.len(), b)));
                assert!(plays.iter().all(|play| plain::replay(&game, play) == Some(expected.best)));
                continue;
            };
            assert_eq!(plays, expected.plays(30), "{map:?}");
            let modulo = graph.count(&Counting::Modulo(5u8.into()), &budget).unwrap();
            assert_eq!(modulo, u64::from(count % 5u8));
            for place in (0..=plays.len().min(29)).map(UBig::from) {
                let ranking = Ranking::new(&graph, Some(&place), &budget).unwrap().unwrap();
                let listed = plays.get(usize::try_from(&place).unwrap());
                assert_eq!(ranking.nth(place).map(|route| route.moves).as_ref(), listed);
            }
        }
    }
    matches!(expected, Ok(Some(_)))
}

fn assert_every_store_agrees<P: Points + TryFrom<i64>>(map: &Map, aim: Aim) -> bool {
    assert_agrees(&adapter(&walk::<String, P>(map), aim), map);
    assert_agrees(&adapter(&walk::<Colliding, P>(map), aim), map);
    assert_agrees(&adapter(&walk::<[u64; 2], P>(map), aim), map);
    assert_agrees(&adapter(&walk::<u32, P>(map), aim), map)
}
