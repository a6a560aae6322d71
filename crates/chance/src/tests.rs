//! Every precision, held to a plain twin that tries each policy in exact fractions.

use std::sync::Mutex;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_base::listener::Listener;
use dashu_ratio::RBig;
use fastrand::Rng;

use crate::{END, Entry, Link, Model, Objective, Precision, Trouble, Worth, solver};

/// The weight, the points and the target of each outcome.
type Move = Vec<(i64, i64, u32)>;

/// The moves of each position.
#[derive(Debug)]
struct Game(Vec<Vec<Move>>);

impl Model for Game {
    fn list(&mut self, position: u32, entries: &mut Vec<Entry>) -> Result<(), Fault> {
        for made in &self.0[position as usize] {
            let total = made.iter().map(|outcome| outcome.0).sum();
            for (place, &(weight, points, to)) in made.iter().enumerate() {
                entries.push(Entry {
                    link: if place == 0 { Link::Move } else { Link::Outcome },
                    weight,
                    total,
                    points,
                    to,
                    passes: false,
                });
                // The same chance, as a product.
                if place == 1 {
                    entries.last_mut().unwrap().total *= 2;
                    entries.push(Entry {
                        link: Link::Same,
                        weight: 6,
                        total: 3,
                        points: 0,
                        to: END,
                        passes: false,
                    });
                }
            }
        }
        Ok(())
    }
}

fn random_game(rng: &mut Rng, positions: u32, most_moves: usize, is_probability: bool) -> Game {
    let points: &[i64] =
        [&[0, 0, 1][..], &[0, 0, -1], &[-2, -1, 0, 1, 3], &[1], &[0, 0, 0, 5, 1 << 55]][rng.usize(..5)];
    let outcome = |rng: &mut Rng| {
        let to = if rng.u8(..5) == 0 { END } else { rng.u32(..positions) };
        let points = if is_probability {
            i64::from(to == END && rng.bool())
        } else {
            points[rng.usize(..points.len())]
        };
        (rng.i64(1..4), points, to)
    };
    let made = |rng: &mut Rng| (0..rng.usize(1..=3)).map(|_| outcome(rng)).collect();
    let moves = |rng: &mut Rng| if rng.u8(..12) == 0 { 0 } else { rng.usize(1..=most_moves) };
    Game((0..positions).map(|_| (0..moves(rng)).map(|_| made(rng)).collect()).collect())
}

/// Each row ends with its right side.
fn gauss(mut rows: Vec<Vec<RBig>>) -> Vec<RBig> {
    for column in 0..rows.len() {
        let pivot = (column..rows.len()).find(|&row| !rows[row][column].is_zero()).unwrap();
        rows.swap(column, pivot);
        let own: Vec<RBig> = rows[column].iter().map(|cell| cell / &rows[column][column]).collect();
        for row in &mut rows {
            let times = row[column].clone();
            row.iter_mut().zip(&own).for_each(|(cell, own)| *cell -= &times * own);
        }
        rows[column] = own;
    }
    rows.into_iter().map(|mut row| row.pop().unwrap()).collect()
}

/// One move, or none, for each position.
struct Chain<'g>(Vec<Option<&'g Move>>);

impl Chain<'_> {
    /// With `from` itself, and with `END` if it can be reached.
    fn reach(&self, from: u32) -> Vec<u32> {
        let mut reached = vec![from];
        let mut done = 0;
        while let Some(&at) = reached.get(done) {
            done += 1;
            for &(.., to) in self.0.get(at as usize).copied().flatten().into_iter().flatten() {
                reached.extend((!reached.contains(&to)).then_some(to));
            }
        }
        reached
    }

    fn can_end(&self, from: u32) -> bool {
        self.reach(from).contains(&END)
    }

    fn is_sure(&self, from: u32) -> bool {
        self.reach(from).into_iter().all(|at| self.can_end(at))
    }

    /// The mean points from each position, up to the end or to a position where `stops` holds. One where `is_lost` holds gets 0.
    fn means(&self, stops: impl Fn(u32) -> bool, is_lost: impl Fn(u32) -> bool) -> Vec<RBig> {
        let len = self.0.len();
        let row = |at: usize| {
            let mut row = vec![RBig::ZERO; len + 1];
            row[at] = RBig::ONE;
            let Some(made) = self.0[at].filter(|_| !is_lost(at as u32)) else { return row };
            for &(weight, points, to) in made {
                let chance =
                    RBig::from(weight) / RBig::from(made.iter().map(|outcome| outcome.0).sum::<i64>());
                row[len] += &chance * RBig::from(points);
                if to != END && !stops(to) {
                    row[to as usize] -= chance;
                }
            }
            row
        };
        gauss((0..len).map(row).collect())
    }
}

fn plain(game: &Game, objective: Objective) -> Worth {
    let mut chains = vec![Chain(Vec::new())];
    for moves in &game.0 {
        let options: Vec<_> = if moves.is_empty() { vec![None] } else { moves.iter().map(Some).collect() };
        chains = chains
            .iter()
            .flat_map(|chain| options.iter().map(|&made| Chain([&chain.0[..], &[made]].concat())))
            .collect();
    }
    let can_be_sure: Vec<bool> =
        (0..game.0.len() as u32).map(|at| chains.iter().any(|chain| chain.is_sure(at))).collect();
    let mut best: Option<RBig> = None;
    for chain in &chains {
        let reached = || chain.reach(0).into_iter().filter(|&at| at != END);
        if objective.is_probability || chain.is_sure(0) {
            let mean = chain.means(|_| false, |at| !chain.can_end(at)).swap_remove(0);
            best = Some(best.filter(|best| objective.aim.prefers(best, &mean)).unwrap_or(mean));
        } else if reached().all(|at| can_be_sure[at as usize]) {
            // A position that is always come back to, and the mean points of one round.
            for at in reached()
                .filter(|&at| chain.reach(at).into_iter().all(|other| chain.reach(other).contains(&at)))
            {
                let round = chain
                    .means(|to| to == at, |other| !chain.reach(at).contains(&other))
                    .swap_remove(at as usize);
                if objective.aim.prefers(&round, &RBig::ZERO) {
                    return Worth::Unbounded;
                }
            }
        }
    }
    best.map_or(Worth::NoPlay, |best| Worth::Between(best.clone(), best))
}

const LEAST_MEAN: Objective =
    Objective { aim: Aim::Least, is_probability: false, splits: false, has_players: false, is_result: false };

fn objective(rng: &mut Rng) -> Objective {
    Objective {
        aim: if rng.bool() { Aim::Least } else { Aim::Greatest },
        is_probability: rng.u8(..3) == 0,
        ..LEAST_MEAN
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(given) = std::env::var("BESTPLAY_SEEDS") else { return 0..usual };
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn all_bounds_hold_the_best_mean_of_any_policy() {
    let budget = Budget::default();
    // No play, unbounded, settled by doubles, and not.
    let mut met = [0; 4];
    for seed in seeds(1500) {
        let rng = &mut Rng::with_seed(seed);
        let objective = objective(rng);
        let positions = rng.u32(1..=5);
        let mut game = random_game(rng, positions, 3, objective.is_probability);
        let expected = plain(&game, objective);
        for (precision, digits) in Precision::RISING.into_iter().zip([9, 24, 140, 1000]) {
            match (solver(objective, precision, &budget).worth(&mut game, 0), &expected) {
                (Err(Trouble::Unsettled), Worth::Between(..)) if precision != Precision::Fractions => {
                    met[3] += 1
                }
                (Err(Trouble::Unsettled), Worth::Unbounded) if precision != Precision::Fractions => {}
                (Ok(Worth::Between(low, high)), Worth::Between(exact, _)) => {
                    assert!(low <= *exact && *exact <= high, "seed {seed}, {precision:?}: {game:?}");
                    let is_large = game.0.iter().flatten().flatten().any(|outcome| outcome.1 > 5);
                    let width = (high - low) * RBig::from(10).pow(digits);
                    assert!(is_large || width < RBig::from(10), "seed {seed}, {precision:?}: {game:?}");
                    met[2] += 1;
                }
                (found, _) => {
                    assert_eq!(found.unwrap(), expected, "seed {seed}, {precision:?}: {game:?}");
                    met[usize::from(expected == Worth::Unbounded)] += 1;
                }
            }
        }
    }
    assert!(met[..3].iter().all(|&games| games > 100) && met[3] * 50 < met[2], "{met:?}");
}

#[test]
fn a_remainder_is_that_of_the_fraction() {
    let budget = Budget::default();
    let mut met = [0; 2];
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let objective = objective(rng);
        let mut game = random_game(rng, 6, 1, objective.is_probability);
        let modulus = [1, 35, 998_244_353, (1 << 61) - 1][rng.usize(..4)];
        match (
            solver(objective, Precision::Remainder(modulus), &budget).worth(&mut game, 0),
            plain(&game, objective),
        ) {
            (Ok(Worth::Between(rest, _)), Worth::Between(exact, _)) => {
                assert!(((rest - exact).numerator() % modulus) == 0, "seed {seed}");
                met[0] += 1;
            }
            (Err(Trouble::Unsettled), _) if modulus == 35 => met[1] += 1,
            (found, expected) => assert_eq!(found.unwrap(), expected, "seed {seed}"),
        }
    }
    assert!(met[0] > 100 && met[1] > 5, "{met:?}");
}

#[derive(Default)]
struct Paths(Mutex<Vec<&'static str>>);

impl Listener for Paths {
    fn took(&self, path: &'static str) {
        self.0.lock().unwrap().push(path);
    }
}

/// Each position of a large random graph has a chance of 1 in 8 to end the game with its cheaper move, so the mean is 8.
#[test]
fn a_large_component_is_swept_and_its_bounds_are_proved() {
    let rng = &mut Rng::with_seed(0);
    let mut made =
        |points| [(1, points, END), (3, points, rng.u32(..3000)), (4, points, rng.u32(..3000))].to_vec();
    let mut game = Game((0..3000).map(|_| vec![made(2), made(1), made(1)]).collect());
    let paths = Paths::default();
    let budget = Budget::default().with_listener(&paths);
    let objective = LEAST_MEAN;
    let Ok(Worth::Between(low, high)) = solver(objective, Precision::Double, &budget).worth(&mut game, 0)
    else {
        panic!()
    };
    assert!(low <= 8.into() && high >= 8.into() && (high - low) * RBig::from(10).pow(10) < RBig::ONE);
    assert!(paths.0.lock().unwrap().contains(&"sweeps"));
}

#[test]
fn each_operation_is_as_exact_as_its_kind_of_number_says() {
    use crate::number::{Long, Number};

    fn hold<N: Number>(zero: N) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = || zero.of((random.i64(..) >> random.u32(..62)) | 1) / zero.of(random.i64(1..1 << 40));
        let size = |number: RBig| number.clone().max(-number);
        for _ in 0..300 {
            let (one, other) = (draw(), draw());
            let (a, b) = (one.fraction().unwrap(), other.fraction().unwrap());
            let operations = [N::add, N::sub, N::mul, N::div];
            for (operation, exact) in operations.into_iter().zip([&a + &b, &a - &b, &a * &b, &a / &b]) {
                let error = operation(one.clone(), other.clone()).fraction().unwrap() - &exact;
                assert!(size(error) <= size(exact) * RBig::try_from(N::UNIT).unwrap());
            }
        }
    }
    hold(0.0);
    hold(crate::double_double::DoubleDouble::default());
    hold(Long::ZERO);
}

/// A game whose rules fail at one position, half way through its moves.
struct Broken(Game, u32);

impl Model for Broken {
    fn list(&mut self, position: u32, entries: &mut Vec<Entry>) -> Result<(), Fault> {
        self.0.list(position, entries)?;
        if position == self.1 { Err(Fault::Rules) } else { Ok(()) }
    }
}

#[test]
fn a_solver_that_has_met_an_error_answers_as_a_new_one_does() {
    const POSITIONS: u32 = 8;
    let (mut rng, budget) = (Rng::with_seed(1), Budget::default());
    let mut answers_after_errors = 0;
    for _ in 0..500 {
        let mut game = Broken(random_game(&mut rng, POSITIONS, 2, false), rng.u32(..POSITIONS));
        let mut used = solver(LEAST_MEAN, Precision::Fractions, &budget);
        let mut has_failed = false;
        for position in 0..POSITIONS {
            let expected =
                solver(LEAST_MEAN, Precision::Fractions, &budget).worth_of_moves(&mut game, position).ok();
            assert_eq!(
                used.worth_of_moves(&mut game, position).ok(),
                expected,
                "at {position} of {:?}",
                game.0
            );
            answers_after_errors += usize::from(has_failed && expected.is_some());
            has_failed |= expected.is_none();
        }
    }
    assert!(answers_after_errors > 200, "{answers_after_errors}");
}
