//! What Rust users get when they ask for IDA*, or for a search from both ends.

use super::maps::{COSTS, Colliding, Map, Node, SHAPES, random_map, walk};
use super::{adapter, budget};
use crate::base::tally::Counting;
use crate::engine::game::{Aim, Game};
use crate::engine::methods::{Found, search_by_ida_star, search_from_both_ends};
use crate::engine::plain;
use crate::engine::space::Halt;
use crate::{Count, Error, Limit, Search, Solution};

type Facts = (u32, Count, Vec<Vec<u32>>, Vec<Vec<u32>>);

fn facts<G: Game<Move = u32, Points = u32>>(found: Result<Solution<G>, Error>) -> Result<Facts, Error> {
    let solution = found?;
    let samples = solution.samples(3).into_iter().flat_map(|samples| samples.take(4)).collect();
    Ok((solution.best(), solution.count()?, solution.plays().take(30).collect(), samples))
}

fn from_both_ends<N: Node>(map: &Map) -> Result<Facts, Error> {
    facts(Search::new(&walk::<N, u32>(map)).minimize_from_both_ends())
}

/// For a search under the tuning of tests, which the public interface cannot ask for.
fn assert_finds(found: Option<Found<u32>>, expected: &Result<Facts, Error>, map: &Map) {
    let found = found.map(|Found { best, graph, .. }| {
        let graph = graph.unwrap();
        let plays: Vec<_> = graph.plays().take(30).map(|route| route.moves).collect();
        (best, graph.count(&Counting::Exact, &budget(1)).unwrap(), plays)
    });
    assert_eq!(found, expected.clone().ok().map(|(best, count, plays, _)| (best, count, plays)), "{map:?}");
}

#[test]
fn both_ends_give_what_the_search_from_the_start_does() {
    let mut random = fastrand::Rng::with_seed(21);
    let mut solved = 0;
    for round in 0..1200 {
        let costs = COSTS[round / 3 % 6];
        let mut map = random_map(&mut random, SHAPES[round % 3], costs);
        map.least_points = if random.bool() { 0 } else { *costs.iter().min().unwrap() };
        let expected = facts(crate::minimize(&walk::<u32, u32>(&map)));
        assert_eq!(from_both_ends::<u32>(&map), expected, "{map:?}");
        let game = walk::<String, u32>(&map);
        let found = search_from_both_ends(&adapter(&game, Aim::Least), &game, &budget(1 + round % 4));
        assert_finds(found.unwrap().unwrap(), &expected, &map);
        assert_eq!(from_both_ends::<Colliding>(&map), expected, "{map:?}");
        solved += usize::from(expected.is_ok());
    }
    assert!((300..1100).contains(&solved), "{solved}");
}

#[test]
fn ida_star_gives_what_the_search_from_the_start_does() {
    let mut random = fastrand::Rng::with_seed(22);
    let mut solved = 0;
    for round in 0..900 {
        let mut map = random_map(&mut random, SHAPES[round % 3], COSTS[round / 3 % 6]);
        if map.over.len() > 16 {
            continue;
        }
        let to_come = |at| plain::solve_from(&walk::<u32, u32>(&map), at as u32, Aim::Least).unwrap();
        let exact = (0..map.over.len()).map(|at| to_come(at).map_or(9, |answer| answer.best as i64));
        map.estimates = Some(exact.map(|exact| random.i64(0..=exact)).collect()).filter(|_| round % 5 > 0);
        let game = walk::<String, u32>(&map);
        let expected = facts(crate::minimize(&game));
        assert_eq!(facts(Search::new(&game).minimize_by_ida_star()), expected, "{map:?}");
        let found = search_by_ida_star(&adapter(&game, Aim::Least), &budget(1 + round % 4));
        assert_finds(found.unwrap(), &expected, &map);
        solved += usize::from(expected.is_ok());
    }
    assert!(solved > 150, "{solved}");
}

fn chain(costs: &[i64]) -> Map {
    let mut edges: Vec<_> = costs.iter().enumerate().map(|(from, &cost)| vec![(from + 1, cost)]).collect();
    edges.push(Vec::new());
    Map { edges, over: (0..=costs.len()).map(|node| node == costs.len()).collect(), ..Map::default() }
}

#[test]
fn a_score_past_32_bits_is_still_found_and_one_past_its_type_is_an_error() {
    let map = chain(&[3 << 30, 3 << 30, 1]);
    let best = Search::new(&walk::<u32, u64>(&map)).minimize_from_both_ends().map(|solution| solution.best());
    assert_eq!(best, Ok((6 << 30) + 1));
    let map = chain(&[200, 200]);
    let game = walk::<u32, u8>(&map);
    assert_eq!(Search::new(&game).minimize_from_both_ends().err(), Some(Error::Overflow));
    assert_eq!(Search::new(&game).minimize_by_ida_star().err(), Some(Error::Overflow));
}

#[test]
fn false_hints_are_errors_where_they_are_seen() {
    let map = Map { least_points: 2, ..chain(&[1, 1, 1, 1]) };
    assert_eq!(from_both_ends::<u32>(&map), Err(Error::FalseReverse));
    let map = Map { estimates: Some(vec![2, 5, 0]), ..chain(&[1, 1]) };
    assert_eq!(Search::new(&walk::<u32, u32>(&map)).minimize_by_ida_star().err(), Some(Error::FalseEstimate));
}

#[test]
fn ida_star_stops_in_an_endless_game_with_no_play_and_gives_its_bound() {
    struct Endless;

    impl Game for Endless {
        type State = u64;
        type Move = ();
        type Points = u32;

        fn start(&self) -> u64 {
            1
        }
        fn moves(&self, &x: &u64, mut offer: impl FnMut((), u64, u32)) {
            (0..8).for_each(|digit| offer((), 8 * x + digit, 1));
        }
        fn is_over(&self, _: &u64) -> bool {
            false
        }
    }

    let Err(Halt::Stopped(stopped)) = search_by_ida_star(&adapter(&Endless, Aim::Least), &budget(2)) else {
        panic!("it must stop")
    };
    // The iterations up to a bound of 6 try fewer than 2^22 moves, and the next tries more.
    assert_eq!((stopped.limit, stopped.progress.bound), (Limit::Work(1 << 22), Some(7)));
}
