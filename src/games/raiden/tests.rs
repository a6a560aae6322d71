use bestplay_base::tuning::Tuning;
use bestplay_engine::plain;

use super::rules::{BOMB, COIN};
use super::*;
use crate::games::testing::assert_agrees;

/// Every set of vector instructions that this processor has, and the portable code.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [None];
    lower.into_iter().flatten().chain([Level::fallback(), best]).collect()
}

fn settings(start: usize) -> Settings {
    Settings(vec![("start".into(), start as i64)])
}

fn flight(level: Level, text: &str, start: usize) -> Flight {
    let mut input = Reader::new("sky", text.as_bytes()).unwrap();
    Flight {
        level,
        choice: Choice::Automatic,
        sky: read::sky(&mut input, &settings(start), &Budget::default().tuned(&Tuning::TINY)).unwrap(),
    }
}

/// The plain engine's answer, once every tuned path has agreed with it.
fn agreed(text: &str, start: usize) -> plain::Answer<u32> {
    let first = flight(Level::new(), text, start);
    let (_, answer) =
        assert_agrees(&first, &first.start(), &first.sky, first.sky.start(), Aim::Greatest).unwrap();
    assert_eq!(plain::replay(&first.sky, &answer.play), Some(answer.best));
    for level in levels() {
        let budget = Budget::default().tuned(&Tuning::TINY);
        let streamed =
            read::best(level, &mut Reader::new("sky", text.as_bytes()).unwrap(), &settings(start), &budget);
        assert_eq!(i128::from(streamed.unwrap()), answer.best, "{level:?} {start} {text}");

        let flight = flight(level, text, start);
        let want = Want::PLAY.and_count(bestplay_base::tally::Counting::Exact);
        let wide = flight.solve_in::<i32>(flight.sky.start(), &want, &budget).unwrap();
        for solved in [flight.solve(&flight.start(), &want, &budget).unwrap().unwrap(), wide] {
            let found = (solved.best, solved.count.unwrap(), solved.route.unwrap().moves);
            assert_eq!(
                found,
                (answer.best.into(), answer.count.clone(), answer.play.clone()),
                "{level:?} {start} {text}"
            );
        }
    }
    answer
}

fn random_sky(random: &mut fastrand::Rng, width: usize, rows: usize, cover: usize) -> String {
    let bombs = random.f32().powi(2);
    let coins = random.f32();
    let mut text = format!("{width} {cover}");
    for at in 0..width * rows {
        text.push(if at % width == 0 { '\n' } else { ' ' });
        text.push(if random.f32() < bombs {
            '2'
        } else if random.f32() < coins {
            '1'
        } else {
            '0'
        });
    }
    text
}

#[test]
fn the_known_answers_hold() {
    for (text, start, coins, plays) in [
        ("4 1  1222 2220 0222 2120", 4, 0, 3u8),
        ("4 1  1222 2220 0222 2120", 0, 2, 2),
        ("3 2  010 222 212 222 111", 0, 2, 9),
        ("3 3  010 222 212 222 111", 0, 3, 21),
    ] {
        let answer = agreed(text, start);
        assert_eq!((answer.best, answer.count), (coins, Count::finite(plays)));
    }
}

#[test]
fn every_vector_width_agrees_with_the_plain_engine() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..400 {
        let width = [1, 2, 5, 15, 16, 17, 32, 33, 70][random.usize(..9)];
        let rows = random.usize(1..if round % 8 == 0 { 90 } else { 20 });
        let cover = [0, 1, 2, 5, 16, 23, rows - 1, rows, i64::MAX as usize][random.usize(..9)];
        let start = if random.bool() { 0 } else { random.usize(1..=width) };
        agreed(&random_sky(&mut random, width, rows, cover), start);
    }
}

#[test]
fn solving_from_the_middle_of_a_flight_agrees_with_the_plain_engine() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let width = random.usize(1..40);
        let cover = [0, 3, 17, 99][random.usize(..4)];
        let flight = flight(Level::new(), &random_sky(&mut random, width, 25, cover), 0);
        let mut plane = flight.sky.start();
        for _ in 0..random.usize(..26) {
            if !flight.sky.is_over(&plane) {
                plane = flight.sky.enter(&plane, random.usize(flight.sky.lanes(&plane)));
            }
        }
        let (play, answer) =
            assert_agrees(&flight, &position(&plane), &flight.sky, plane, Aim::Greatest).unwrap();
        assert_eq!(play, answer.play);
    }
}

/// The coins of every path on from a cell, by the statement alone.
fn every_path(
    sky: &Sky,
    (row, lane): (usize, usize),
    mut fired: Option<usize>,
    coins: i128,
    ends: &mut Vec<i128>,
) {
    let coins = coins + i128::from(sky.cell(row, lane) == COIN);
    let crashed = sky.cell(row, lane) == BOMB && row >= *fired.get_or_insert(row) + sky.header.cover;
    if crashed || row + 1 == sky.rows {
        return ends.push(coins);
    }
    for next in (0..sky.header.width).filter(|next| next.abs_diff(lane) <= 1) {
        every_path(sky, (row + 1, next), fired, coins, ends);
    }
}

#[test]
fn small_skies_agree_with_a_walk_of_every_path() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..1000 {
        let width = random.usize(1..6);
        let rows = random.usize(1..8);
        let cover = random.usize(..5);
        let text = random_sky(&mut random, width, rows, cover);
        let start = random.usize(..=width);
        let sky = flight(Level::new(), &text, start).sky;
        let mut ends = Vec::new();
        for lane in (0..width).filter(|lane| start == 0 || lane + 1 == start) {
            every_path(&sky, (0, lane), None, 0, &mut ends);
        }
        let best = *ends.iter().max().unwrap();
        let answer = agreed(&text, start);
        assert_eq!(
            (answer.best, answer.count),
            (best, Count::finite(ends.iter().filter(|&&end| end == best).count()))
        );
    }
}

#[test]
fn a_lane_seventy_thousand_coins_behind_can_still_win() {
    // A wall of bombs keeps the outer lanes apart. The left one leads, then the right one overtakes.
    let text = format!("5 1\n{}{}", "1 2 2 2 0\n".repeat(70_000), "0 2 2 2 1\n".repeat(70_001));
    for level in levels() {
        let budget = Budget::default().tuned(&Tuning::TINY);
        let streamed =
            read::best(level, &mut Reader::new("sky", text.as_bytes()).unwrap(), &settings(0), &budget);
        assert_eq!(streamed.unwrap(), 70_001);
        let flight = flight(level, &text, 0);
        let solved = flight.solve(&flight.start(), &Want::PLAY, &budget).unwrap().unwrap();
        assert_eq!(solved.best, 70_001.into());
        assert_eq!(plain::replay(&flight.sky, &solved.route.unwrap().moves), Some(70_001));
    }
}

#[test]
fn tall_skies_stream_to_the_same_score_as_the_plain_engine() {
    let mut random = fastrand::Rng::with_seed(4);
    for (width, cover) in [(1, 40_000), (2, 0), (3, 2), (4, 1)] {
        let mut text = format!("{width} {cover}\n");
        for at in 0..width * 36_000 {
            let is_bomb = random.usize(..if width == 1 { 9000 } else { 300 }) == 0;
            text += ["0", "1", "2"][if is_bomb { 2 } else { usize::from(random.u8(..) > 9) }];
            text.push(if at % width + 1 == width { '\n' } else { ' ' });
        }
        let expected = plain::solve(&flight(Level::new(), &text, 0).sky, Aim::Greatest).unwrap().unwrap();
        let mut input = Reader::new("sky", text.as_bytes()).unwrap();
        let streamed =
            read::best(Level::new(), &mut input, &settings(0), &Budget::default().tuned(&Tuning::TINY));
        assert_eq!(i128::from(streamed.unwrap()), expected.best);
    }
}
