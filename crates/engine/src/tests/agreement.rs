//! Answers, faults and limits are the same by every method, store and number of threads.

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Limit;
use bestplay_base::exploration::Goals;

use super::maps::{COSTS, SHAPES, random_map, walk, widen};
use super::spaces::{Compiled, Interrupted, Listing, random_compiled};
use super::{adapter, assert_agrees, assert_every_store_agrees, budget};
use crate::explore::explore;
use crate::methods::Keep;
use crate::plain;
use crate::search::search;
use crate::space::Halt;

#[test]
fn least_scores_agree_with_the_plain_engine_and_with_pathfinding() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solved = 0;
    for round in 0..540 {
        let map = random_map(&mut random, SHAPES[round % 3], COSTS[round / 3 % 6]);
        solved += usize::from(assert_every_store_agrees::<u32>(&map, Aim::Least));
        let peer =
            pathfinding::prelude::dijkstra(&0, |&at: &usize| map.edges[at].clone(), |&at| map.over[at]);
        let ours = search(&adapter(&walk::<u32, u32>(&map), Aim::Least), Keep::Score, &budget(1));
        let ours = ours.unwrap().map(|found| i64::from(found.best));
        assert_eq!(ours, peer.map(|(_, cost)| cost));
    }
    assert!((150..500).contains(&solved), "both kinds of map must be tried: {solved}");
}

#[test]
fn an_estimate_that_is_admissible_but_not_consistent_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..450 {
        let mut map = random_map(&mut random, SHAPES[round % 3], COSTS[round / 3 % 6]);
        let to_come = |at| plain::solve_from(&walk::<u32, u32>(&map), at as u32, Aim::Least).unwrap();
        let exact =
            (0..map.over.len()).map(|at| to_come(at).map_or(u32::MAX.into(), |answer| answer.best as i64));
        let estimates = exact.map(|exact| [0, exact, random.i64(0..=exact)][random.usize(..3)]).collect();
        map.estimates = Some(estimates);
        assert_every_store_agrees::<u32>(&map, Aim::Least);
    }
}

#[test]
fn scores_that_moves_can_improve_agree_with_the_plain_engine() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..450 {
        let points: &[i64] = [&[0, 1][..], &[-2, -1, 0, 3], &[0], &[-1, 0], &[1]][round / 3 % 5];
        let map = random_map(&mut random, SHAPES[round % 3], points);
        assert_every_store_agrees::<i64>(&map, if random.bool() { Aim::Least } else { Aim::Greatest });
    }
}

#[test]
fn stages_and_finishing_moves_agree_with_the_plain_engine() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..1200 {
        let (map, properties) = random_compiled(&mut random);
        assert_agrees(&Compiled { map: &map, properties, finishes: true, faulty: None }, &map);
    }
}

#[test]
fn a_fault_comes_with_the_same_way_there_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut met = 0;
    for _ in 0..1000 {
        let (map, properties) = random_compiled(&mut random);
        let faulty = random.usize(..map.over.len());
        let space = Compiled { map: &map, properties, finishes: true, faulty: Some(faulty) };
        let halt = search(&space, Keep::FirstPlay, &budget(1)).err();
        assert_eq!(halt, search(&space, Keep::AllPlays, &budget(3)).err(), "{map:?}");
        // For the score alone, a search may end before the fault.
        let early = search(&space, Keep::Score, &budget(1)).err();
        assert_eq!(early, search(&space, Keep::Score, &budget(3)).err(), "{map:?}");
        assert!(early.is_none() || early == halt, "{map:?}");
        if let Some(Halt::Fault(route)) = halt {
            assert_eq!(route.iter().fold(0, |at, &number| map.edges[at][number as usize].0), faulty);
            met += 1;
        }
    }
    assert!(met > 100);
}

#[test]
fn exploring_agrees_with_a_search_from_every_position() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..300 {
        let map = random_map(&mut random, SHAPES[round % 3], &[1]);
        let game = walk::<u32, u32>(&map);
        let mut seen = HashSet::from([0]);
        let mut layer = vec![0];
        let mut by_distance = Vec::new();
        while !layer.is_empty() {
            by_distance.push(layer.len());
            let moves = layer.iter().filter(|&&at| !map.over[at]).flat_map(|&at: &usize| &map.edges[at]);
            layer = moves.map(|edge| edge.0).filter(|&to| seen.insert(to)).collect();
        }
        let left = |at: usize| {
            plain::solve_from(&game, at as u32, Aim::Least).unwrap().map(|answer| answer.best as usize)
        };
        let found = explore(&adapter(&game, Aim::Least), Goals::Stop, &budget(3)).unwrap();
        assert_eq!(found.by_distance, by_distance);
        assert_eq!(found.dead_ends, seen.iter().filter(|&&at| left(at).is_none()).count());
        assert_eq!(
            found.hardest.as_ref().map(|hardest| hardest.0),
            seen.iter().filter_map(|&at| left(at)).max()
        );
        if let Some((moves, route)) = found.hardest {
            assert_eq!(
                left(route.iter().fold(0, |at, &number| map.edges[at][number as usize].0)),
                Some(moves)
            );
        }
    }
}

#[test]
fn positions_with_more_moves_than_a_buffer_holds_change_no_answer() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..180 {
        let mut map = random_map(&mut random, SHAPES[round % 3], COSTS[round / 3 % 2 * 4]);
        widen(&mut map, &mut random);
        assert_every_store_agrees::<u32>(&map, Aim::Least);
        assert_every_store_agrees::<i64>(&map, Aim::Greatest);
    }
}

#[test]
fn positions_with_more_moves_than_a_further_thread_can_list_change_no_answer_or_fault() {
    let mut random = fastrand::Rng::with_seed(8);
    let overflows = AtomicUsize::new(0);
    for _ in 0..900 {
        let (mut map, properties) = random_compiled(&mut random);
        widen(&mut map, &mut random);
        let compiled = |faulty| Compiled { map: &map, properties, finishes: true, faulty };
        assert_agrees(&Listing { space: compiled(None), overflows: &overflows }, &map);

        let space = Listing { space: compiled(Some(random.usize(..map.over.len()))), overflows: &overflows };
        let halt = search(&space.space, Keep::FirstPlay, &budget(1)).err();
        assert_eq!(halt, search(&space, Keep::AllPlays, &budget(3)).err(), "{map:?}");
        let early = search(&space.space, Keep::Score, &budget(1)).err();
        assert_eq!(early, search(&space, Keep::Score, &budget(3)).err(), "{map:?}");
        assert!(early.is_none() || early == halt, "{map:?}");
        assert_eq!(
            explore(&space.space, Goals::Stop, &budget(1)),
            explore(&space, Goals::Stop, &budget(3)),
            "{map:?}"
        );
    }
    assert!(overflows.into_inner() > 1000);
}

#[test]
fn a_limit_that_the_space_reaches_at_any_point_ends_the_search() {
    let mut random = fastrand::Rng::with_seed(9);
    let stopped = budget(1).stop(Limit::Cancelled);
    let mut met = 0;
    for _ in 0..4000 {
        let (map, mut properties) = random_compiled(&mut random);
        properties.has_estimate = random.usize(..4) == 0;
        let keep = [Keep::Score, Keep::FirstPlay, Keep::AllPlays][random.usize(..3)];
        let budget = budget(random.usize(1..4));
        let at = random.usize(..2 * map.over.len());
        let space = Compiled { map: &map, properties, finishes: true, faulty: None };
        let space = Interrupted { space, asked: AtomicUsize::new(0), at, stopped };
        let halt = search(&space, keep, &budget).err();
        let is_met = space.asked.into_inner() > at;
        assert_eq!(matches!(halt, Some(Halt::Stopped(it)) if it.limit == stopped.limit), is_met, "{map:?}");
        met += usize::from(is_met);
    }
    assert!(met > 1000, "{met}");
}
