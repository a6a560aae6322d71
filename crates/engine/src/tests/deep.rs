//! What Rust users get when they ask for IDA*, or for a search from both ends.

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limit};
use bestplay_base::count::Count;
use bestplay_base::plays::Ranking;
use bestplay_base::random::Random;
use bestplay_base::tally::Counting;

use super::maps::{COSTS, Colliding, Map, SHAPES, random_map, walk};
use super::{adapter, budget};
use crate::game::{Game, Reversible};
use crate::methods::{Found, Keep};
use crate::plain;
use crate::search::{search, search_by_ida_star, search_from_both_ends};
use crate::space::Halt;

/// The best score, the count, the first plays and some samples.
type Facts<P> = (P, Count, Vec<Vec<u32>>, Vec<Vec<u32>>);
type Answer<P> = Result<Option<Facts<P>>, Halt>;

fn facts<P>(searched: Result<Option<Found<P>>, Halt>) -> Answer<P> {
    let Some(Found { best, graph, .. }) = searched? else { return Ok(None) };
    let (graph, budget) = (graph.unwrap(), budget(1));
    let mut random = Random::new(3);
    let mut samples = Vec::new();
    if let Some(ranking) = Ranking::new(&graph, None, &budget)? {
        samples.extend((0..4).map(|_| ranking.sample(&mut random).moves));
    }
    let plays = graph.plays().take(30).map(|route| route.moves).collect();
    Ok(Some((best, graph.count(&Counting::Exact, &budget)?, plays, samples)))
}

fn from_start<G: Game>(game: &G) -> Answer<G::Points> {
    facts(search(&adapter(game, Aim::Least), Keep::AllPlays, &Budget::default()))
}

/// `None` if the moves backwards are seen to be false.
fn from_both_ends<G: Reversible>(game: &G, budget: &Budget) -> Option<Answer<G::Points>> {
    search_from_both_ends(&adapter(game, Aim::Least), game, budget).map(facts)
}

fn by_ida_star<G: Game>(game: &G, budget: &Budget) -> Answer<G::Points> {
    facts(search_by_ida_star(&adapter(game, Aim::Least), budget))
}

#[test]
fn both_ends_give_what_the_search_from_the_start_does() {
    let mut random = fastrand::Rng::with_seed(21);
    let mut solved = 0;
    for round in 0..1200 {
        let costs = COSTS[round / 3 % 6];
        let mut map = random_map(&mut random, SHAPES[round % 3], costs);
        map.least_points = if random.bool() { 0 } else { *costs.iter().min().unwrap() };
        let expected = Some(from_start(&walk::<u32, u32>(&map)));
        assert_eq!(from_both_ends(&walk::<u32, u32>(&map), &Budget::default()), expected, "{map:?}");
        assert_eq!(from_both_ends(&walk::<String, u32>(&map), &budget(1 + round % 4)), expected, "{map:?}");
        assert_eq!(from_both_ends(&walk::<Colliding, u32>(&map), &Budget::default()), expected, "{map:?}");
        solved += usize::from(matches!(expected, Some(Ok(Some(_)))));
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
        let expected = from_start(&game);
        assert_eq!(by_ida_star(&game, &Budget::default()), expected, "{map:?}");
        assert_eq!(by_ida_star(&game, &budget(1 + round % 4)), expected, "{map:?}");
        solved += usize::from(matches!(expected, Ok(Some(_))));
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
    let found = from_both_ends(&walk::<u32, u64>(&map), &budget(1));
    assert_eq!(found.unwrap().unwrap().unwrap().0, (6 << 30) + 1);
    let map = chain(&[200, 200]);
    let game = walk::<u32, u8>(&map);
    assert_eq!(from_both_ends(&game, &budget(1)), Some(Err(Halt::Overflow)));
    assert_eq!(by_ida_star(&game, &budget(1)), Err(Halt::Overflow));
}

#[test]
fn false_hints_are_errors_where_they_are_seen() {
    let map = Map { least_points: 2, ..chain(&[1, 1, 1, 1]) };
    assert_eq!(from_both_ends(&walk::<u32, u32>(&map), &budget(1)), None);
    let map = Map { estimates: Some(vec![2, 5, 0]), ..chain(&[1, 1]) };
    assert!(matches!(by_ida_star(&walk::<u32, u32>(&map), &budget(1)), Err(Halt::HighEstimate(_))));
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
