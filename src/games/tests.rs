//! The built-in games against their rules files.

use bestplay_base::budget::Budget;
use bestplay_base::tally::Counting;
use bestplay_puzzle::{Puzzle, Settings, Want};
use bestplay_solve::compiled::RunOptions;
use bestplay_text::Reader;
use fastrand::Rng;

use super::catalogue::BUILT_IN;

fn agree(name: &str, seeds: u64, input: impl Fn(&mut Rng) -> String) {
    let game = BUILT_IN.iter().find(|game| game.name == name).unwrap();
    let native = RunOptions { warms_up: false, ..RunOptions::DEFAULT };
    let written = bestplay_rules::load(name, game.rules.as_bytes(), native).ok().unwrap();
    let built_in = (game.puzzle)(Default::default());
    for seed in 0..seeds {
        let input = input(&mut Rng::with_seed(seed));
        let answer = |puzzle: &dyn Puzzle| {
            let budget = Budget::default();
            let mut reader = Reader::new("input", input.as_bytes()).ok().unwrap();
            let cases = puzzle.read(&mut reader, &Settings::default(), &budget).unwrap();
            let outcome = cases[0].outcome(&Want::PLAY.and_count(Counting::Exact), &budget).unwrap();
            outcome.map(|outcome| (outcome.best, outcome.count))
        };
        assert_eq!(answer(&*built_in), answer(&*written), "{input}");
    }
}

#[test]
fn checker() {
    agree("checker", 40, |random| {
        let n = random.i32(1..=80);
        let pushes = random.u8(..10);
        let square = |_| if random.u8(..10) < pushes { random.i32(-n.min(9)..=n.min(9)) } else { 0 };
        (1..n).map(square).fold(format!("{n}\n0\n"), |input, push| input + &format!("{push}\n"))
    });
}

#[test]
fn hide_and_seek() {
    agree("hide-and-seek", 30, |random| {
        let most = [3, 30, 1000, 100_000][random.usize(..4)];
        format!("{} {}\n", random.u32(..=most), random.u32(..=most))
    });
}

#[test]
fn raiden() {
    agree("raiden", 40, |random| {
        let width = random.u8(1..=6);
        let mut input = format!("{width} {}\n", random.u8(..5));
        for _ in 0..random.u8(1..=14) {
            input.extend((0..width).map(|_| ["0 ", "1 ", "2 "][random.usize(..3)]).chain(["\n"]));
        }
        input
    });
}
