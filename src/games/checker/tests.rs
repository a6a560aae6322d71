use bestplay_engine::game::Game;
use bestplay_engine::plain;

use super::*;
use crate::games::testing::assert_agrees;

fn agreed(board: &Board, start: usize) -> Option<(Vec<u32>, plain::Answer<u32>)> {
    assert_agrees(
        &Race::new(Board(board.0.clone()), Choice::Automatic),
        &position(&start),
        board,
        start,
        Aim::Least,
    )
}

fn random_board(random: &mut fastrand::Rng, most_squares: i32) -> Board {
    let n = random.i32(1..=most_squares);
    let reach = [n, n.min(3), n.min(8)][random.usize(..3)];
    let zeros = random.f32();
    let number = |square| if square == 0 || random.f32() < zeros { 0 } else { random.i32(-reach..=reach) };
    Board((0..n).map(number).collect())
}

#[test]
fn the_published_board_takes_six_steps_by_4_2() {
    let board = Board(vec![0, -3, 2, 6, 0, -2, 1]);
    let (play, answer) = agreed(&board, 0).unwrap();
    assert_eq!((answer.best, play), (6, vec![4, 2]));
    assert_eq!(answer.plays(9), [vec![2, 2], vec![4, 2], vec![6]]);
    assert_eq!(plain::replay(&board, &[1, 2, 1]), Some(15));
}

#[test]
fn one_square_is_over_at_once() {
    let (play, answer) = agreed(&Board(vec![0]), 0).unwrap();
    assert_eq!((answer.best, answer.count, play), (0, Count::finite(1u8), vec![]));
}

#[test]
fn a_board_whose_throws_all_come_back_has_no_play() {
    assert!(agreed(&Board(vec![0, -1, -2, -3, -4, -5, -6, 0]), 0).is_none());
}

#[test]
fn a_throw_that_never_rests_is_no_move() {
    let (_, answer) = agreed(&Board(vec![0, 1, -1, 0, 0, 0, 0, 0, 0]), 0).unwrap();
    assert_eq!((answer.best, answer.count), (8, Count::finite(30u8)));
}

#[test]
fn steps_past_32_bits_are_exact() {
    // One chain goes to and fro between the two ends of the board, then leaves from the middle.
    let n = 200_001;
    let mut squares = vec![0, -1, -2, -3, -4, -5];
    squares.extend((6..n).map(|at| if 2 * at < n + 4 { n + 4 - 2 * at } else { n + 5 - 2 * at }));
    squares[n as usize / 2 + 3] = n;
    let (play, answer) = agreed(&Board(squares), 0).unwrap();
    assert!(answer.best > 1 << 32);
    assert_eq!(play, [6]);
}

#[test]
fn the_sweep_agrees_with_the_plain_engine() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..3000 {
        let board = random_board(&mut random, if round % 10 == 0 { 200 } else { 25 });
        if let Some((play, answer)) = agreed(&board, 0) {
            assert_eq!(plain::replay(&board, &play), Some(answer.best), "{board:?}");
        }
        let resting = (0..board.0.len()).filter(|&square| board.holds(square));
        agreed(&board, random.choice(resting.collect::<Vec<_>>()).unwrap());
    }
}

#[test]
fn ties_go_to_the_furthest_square_then_the_highest_throw() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let board = random_board(&mut random, 13);
        let Some((play, answer)) = agreed(&board, 0) else { continue };
        let backwards = |play: &Vec<u32>| {
            let mut square = 0;
            let mut throws = Vec::new();
            for &pips in play {
                throws.insert(0, (square, pips));
                board.moves(&square.clone(), |offered, to, _| {
                    square = if offered == pips { to } else { square }
                });
            }
            throws
        };
        assert_eq!(Some(play), answer.plays(usize::MAX).into_iter().max_by_key(backwards), "{board:?}");
    }
}

#[test]
fn throws_that_are_followed_push_by_push_end_as_the_chains_say() {
    let mut random = fastrand::Rng::with_seed(3);
    let budget = Budget::default();
    let mut by_chains = 0;
    for _ in 0..600 {
        let race = Race::new(random_board(&mut random, 30), Choice::Automatic);
        let chains = Chains::resolve(&race.board, &budget).unwrap();
        let mut walker = race.walker(&budget);
        for from in (0..race.board.last()).step_by(5) {
            let mut expected = Vec::new();
            chains.moves(&from, |pips, rest, steps| expected.push((pips, rest, steps.cast_signed())));
            let mut found = Vec::new();
            let mut note = |step: bestplay_puzzle::StepRef| {
                found.push((step.number, square(&(step.to)()), step.points.0[0]));
            };
            walker.each_move(&position(&from), &mut |_| true, &mut note).unwrap();
            assert_eq!(found, expected, "{:?}", race.board.0);
        }
        by_chains += usize::from(race.chains.get().is_some());
    }
    assert!((100..500).contains(&by_chains), "{by_chains}");
}
