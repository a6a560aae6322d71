//! Scores, counts and plays.

use std::collections::HashMap;

use bestplay::{Count, Error, maximize, minimize};

use crate::games::{Digits, Plane, Swaps, map};

fn words(plays: impl Iterator<Item = Vec<char>>) -> Vec<String> {
    plays.map(String::from_iter).collect()
}

fn power_of_ten(zeros: usize) -> Count {
    format!("1{}", "0".repeat(zeros)).parse().unwrap()
}

#[test]
fn plays_to_every_best_end_are_counted() {
    let game = map(&[(0, 'a', 1, 2u32), (0, 'b', 2, 1), (2, 'c', 3, 1), (2, 'd', 4, 2)], &[1, 3, 4]);
    let solution = minimize(&game).unwrap();
    assert_eq!((solution.best(), solution.count().unwrap()), (2, 2u8.into()));
    assert_eq!(words(solution.plays()), ["a", "bc"]);
    assert_eq!(words(maximize(&game).unwrap().plays()), ["bd"]);
}

#[test]
fn two_moves_between_the_same_positions_are_both_counted() {
    let game = map(&[(0, 'a', 1, 1u32), (0, 'b', 1, 1), (1, 'c', 2, 1), (1, 'd', 2, 1)], &[2]);
    for solution in [minimize(&game).unwrap(), maximize(&game).unwrap()] {
        assert_eq!(solution.count().unwrap(), 4);
        assert_eq!(words(solution.plays()), ["ac", "ad", "bc", "bd"]);
    }
}

#[test]
fn a_free_move_can_tie_after_an_end_is_found() {
    let game = map(&[(0, 'a', 1, 1u32), (0, 'b', 2, 1), (1, 'c', 3, 0), (3, 'd', 2, 0)], &[2]);
    assert_eq!(words(minimize(&game).unwrap().plays()), ["acd", "b"]);
}

#[test]
fn a_game_that_starts_over_has_one_empty_play() {
    let game = map(&[(0, 'a', 1, 1u32)], &[0]);
    for solution in [minimize(&game).unwrap(), maximize(&game).unwrap()] {
        assert_eq!((solution.best(), solution.positions()), (0, vec![0]));
        assert_eq!(words(solution.plays()), [""]);
    }
}

#[test]
fn a_game_whose_end_is_out_of_reach_has_no_play() {
    let game = map(&[(0, 'a', 1, 1u32)], &[2]);
    assert_eq!(minimize(&game).unwrap_err(), Error::NoPlay);
    assert_eq!(maximize(&game).unwrap_err(), Error::NoPlay);
}

#[test]
fn a_free_cycle_on_a_best_play_makes_the_count_infinite_and_leaves_the_rest() {
    let game = map(&[(0, 'a', 1, 0u32), (1, 'b', 0, 0), (0, 'c', 2, 7)], &[2]);
    let solution = minimize(&game).unwrap();
    assert_eq!((solution.best(), solution.play()), (7, vec!['c']));
    assert!(solution.count().unwrap().is_infinite());
    assert!(solution.count_modulo(5u8).unwrap().is_infinite());
    assert_eq!(words(solution.plays().take(3)), ["c", "abc", "ababc"]);
    assert_eq!(solution.nth_play(0u8), Err(Error::InfinitelyMany));
    assert_eq!(solution.samples(1).err(), Some(Error::InfinitelyMany));
}

#[test]
fn a_free_cycle_off_the_best_plays_leaves_the_count_finite() {
    let game = map(&[(0, 'a', 1, 0u32), (1, 'b', 1, 0), (1, 'c', 2, 8), (0, 'd', 2, 7)], &[2]);
    assert_eq!(minimize(&game).unwrap().count().unwrap(), 1);
}

#[test]
fn a_cycle_is_an_error_only_where_it_improves_the_score() {
    let game = map(&[(0, 'a', 1, 1), (1, 'b', 3, 1), (1, 'c', 2, -3), (2, 'd', 1, 1)], &[3]);
    let Err(Error::Cycle(cycle)) = minimize(&game) else { panic!("going round lowers the score") };
    assert_eq!((cycle.lead_in(&game), cycle.moves(&game)), (vec!['a'], vec!['c', 'd']));
    assert_eq!(maximize(&game).unwrap().play(), ['a', 'b']);
}

#[test]
fn a_best_score_that_overflows_is_an_error() {
    for second in [200u8, 56] {
        let game = map(&[(0, 'a', 1, 200), (1, 'b', 2, second)], &[2]);
        assert_eq!(minimize(&game).unwrap_err(), Error::Overflow);
        assert_eq!(maximize(&game).unwrap_err(), Error::Overflow);
    }
    let game = map(&[(0, 'a', 1, -100i8), (1, 'b', 2, -29), (0, 'c', 2, 0)], &[2]);
    assert_eq!(minimize(&game).unwrap_err(), Error::Overflow);
}

#[test]
fn a_worse_play_may_overflow() {
    let game = map(&[(0, 'a', 1, 200u8), (1, 'b', 2, 200), (0, 'c', 2, 255)], &[2]);
    assert_eq!(minimize(&game).unwrap().best(), 255);
    let signed = |points: i8| map(&[(0, 'a', 1, points), (1, 'b', 2, points), (0, 'c', 3, 5)], &[2, 3]);
    assert_eq!(minimize(&signed(100)).unwrap().play(), ['c']);
    assert_eq!(maximize(&signed(-100)).unwrap().play(), ['c']);
}

#[test]
fn a_dead_end_may_overflow() {
    let game = map(&[(0, 'a', 1, 200u8), (1, 'b', 2, 200), (0, 'c', 3, 5)], &[3]);
    assert_eq!(maximize(&game).unwrap().best(), 5);
}

#[test]
fn a_score_that_overflows_and_comes_back_can_be_best() {
    let moves = [(0, 'a', 1, 100i8), (1, 'b', 2, 100), (2, 'c', 3, -128), (0, 'd', 3, 72), (0, 'e', 3, 73)];
    let game = map(&moves, &[3]);
    let solution = minimize(&game).unwrap();
    assert_eq!(solution.best(), 72);
    assert_eq!(words(solution.plays()), ["abc", "d"]);
}

#[test]
fn an_endless_game_is_minimized() {
    for climb in [1, 4] {
        let game = Plane { climb };
        let solution = minimize(&game).unwrap();
        // Two of the five steps go up.
        assert_eq!((solution.best(), solution.count().unwrap()), (3 + 2 * climb, 10u8.into()));
    }
}

#[test]
fn points_use_all_128_bits() {
    let half = 1u128 << 127;
    let game = map(&[(0, 'a', 1, half), (1, 'b', 2, half - 2), (0, 'c', 2, u128::MAX)], &[2]);
    assert_eq!(minimize(&game).unwrap().best(), u128::MAX - 1);
    assert_eq!(maximize(&game).unwrap().best(), u128::MAX);
}

#[test]
fn states_may_own_heap_data() {
    let game = Swaps(vec![6, 5, 4, 3, 2, 1]);
    let solution = minimize(&game).unwrap();
    // The reduced words of the longest permutation of six: OEIS A005118.
    assert_eq!((solution.best(), solution.count().unwrap()), (15, 292_864u32.into()));
    assert_eq!(solution.positions().last().unwrap(), &[1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_play_is_found_by_an_index_of_a_hundred_digits() {
    let solution = minimize(&Digits { ways: 10, end: 100 }).unwrap();
    let index = "3141592653".repeat(10);
    let digits = index.bytes().map(|digit| digit - b'0').collect();
    assert_eq!(solution.count().unwrap(), power_of_ten(100));
    assert_eq!(solution.nth_play(index.parse::<Count>().unwrap()), Ok(Some(digits)));
    assert_eq!(solution.nth_play(power_of_ten(100)), Ok(None));
}

#[test]
fn samples_are_uniform_over_plays_and_not_over_moves() {
    // A fair choice at each position would take `a` half of the time.
    let mut moves = vec![(0, 'a', 3, 3u32), (0, 'b', 1, 1)];
    moves.extend("cde".chars().flat_map(|label| [(1, label, 2, 1), (2, label, 3, 1)]));
    let game = map(&moves, &[3]);
    let solution = minimize(&game).unwrap();
    let draw = |seed| words(solution.samples(seed).unwrap().take(10_000));

    let mut drawn = HashMap::new();
    draw(1).into_iter().for_each(|play| *drawn.entry(play).or_insert(0.0) += 1.0);
    assert_eq!(drawn.len(), 10);
    let chi_square: f64 = drawn.values().map(|times: &f64| (times - 1000.0).powi(2) / 1000.0).sum();
    // With nine degrees of freedom, chance exceeds this once in a thousand.
    assert!(chi_square < 27.88, "{drawn:?}");
    assert!(draw(1) == draw(1) && draw(1) != draw(2));
}

#[test]
fn a_modulus_may_have_any_size_but_0() {
    let solution = minimize(&Digits { ways: 2, end: 200 }).unwrap();
    assert_eq!(solution.count_modulo(1u8).unwrap(), 0);
    // 2^k is 1 modulo 2^k - 1.
    assert_eq!(solution.count_modulo(7u8).unwrap(), 1 << (200 % 3));
    assert_eq!(solution.count_modulo(u64::MAX).unwrap(), 1 << (200 % 64));
    assert_eq!(solution.count_modulo(u128::MAX).unwrap().to_u128(), Some(1 << (200 % 128)));
    assert_eq!(solution.count_modulo(power_of_ten(100)), solution.count());
    assert_eq!(solution.count_modulo(0u8), Err(Error::BadModulus));
}
