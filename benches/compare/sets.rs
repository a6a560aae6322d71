//! The inputs of the games of two players, and of the problems that only the two whole sets have. Each is at its statement's largest size.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use fastrand::Rng;

const BILLION: u32 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Problem {
    Stones,
    Deque,
    Heaps,
    Token,
    SmallFrog,
    LongestPath,
    WalledGrid,
    Tower,
    HugeGrid,
    LeastWord,
    MoneySums,
    MountainRange,
    ElevatorRides,
}

impl Problem {
    pub fn write(self, out: &mut impl Write, rng: &mut Rng) -> io::Result<()> {
        let numbers = match self {
            Self::Stones => [vec![100, 100_000], rng.choose_multiple(1..=1_000, 100)].concat(),
            Self::Deque => counted(rng, 3_000, 1..=BILLION),
            Self::Heaps => [counted(rng, 100, 1..=1_000), counted(rng, 100, 0..=10_000)].concat(),
            Self::Token => [vec![100_000, 200_000], drawn(rng, 400_000, 1..=100_000)].concat(),
            Self::SmallFrog => counted(rng, 100_000, 1..=10_000),
            Self::LongestPath => {
                let mut names: Vec<u32> = (1..=100_000).collect();
                rng.shuffle(&mut names);
                let edges = (0..100_000)
                    .flat_map(|edge: usize| [edge / 2, edge / 2 + 1 + edge % 2 * 9 + rng.usize(..9)]);
                [100_000; 2].into_iter().chain(edges.map(|vertex| names[vertex])).collect()
            }
            Self::WalledGrid => {
                let mut cell = |row, col| {
                    if (20..1_980).contains(&(row + col)) && rng.u8(..10) == 0 { '#' } else { '.' }
                };
                return grid(out, "1000 1000", 1_000, &mut cell);
            }
            Self::Tower => {
                let blocks =
                    (0..1_000).flat_map(|_| [rng.u32(1..=100), rng.u32(1..=10_000), rng.u32(1..=BILLION)]);
                [1_000].into_iter().chain(blocks).collect()
            }
            Self::HugeGrid => {
                let walls = (1..=3_000).flat_map(|wall| [33 * wall, 33 * wall + rng.u32(..900)]);
                [100_000, 100_000, 3_000].into_iter().chain(walls).collect()
            }
            // With few other letters, many paths tie.
            Self::LeastWord => {
                return grid(out, "3000", 3_000, &mut |_, _| if rng.u8(..5) == 0 { 'B' } else { 'A' });
            }
            Self::MoneySums => counted(rng, 100, 1..=1_000),
            Self::MountainRange => counted(rng, 200_000, 1..=BILLION),
            Self::ElevatorRides => [vec![20, BILLION], drawn(rng, 20, 1..=BILLION / 2)].concat(),
        };
        numbers.iter().try_for_each(|number| writeln!(out, "{number}"))
    }
}

fn drawn(rng: &mut Rng, count: u32, values: RangeInclusive<u32>) -> Vec<u32> {
    (0..count).map(|_| rng.u32(values.clone())).collect()
}

fn counted(rng: &mut Rng, count: u32, values: RangeInclusive<u32>) -> Vec<u32> {
    [vec![count], drawn(rng, count, values)].concat()
}

fn grid(
    out: &mut impl Write,
    head: &str,
    side: u32,
    cell: &mut dyn FnMut(u32, u32) -> char,
) -> io::Result<()> {
    writeln!(out, "{head}")?;
    (0..side).try_for_each(|row| writeln!(out, "{}", (0..side).map(|col| cell(row, col)).collect::<String>()))
}
