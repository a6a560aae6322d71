//! The inputs of the dynamic programs, each at its statement's largest size.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Problem {
    Knapsack,
    HeavyKnapsack(Worths),
    /// 100 coins of at most this value.
    Coins(u32),
    /// Two words of this length, from the 26 letters that begin with this one.
    Words(usize, char),
    RoundTrip,
    BookShop,
    GridPaths,
    Matching,
    Vacation,
    Frog,
    DigitSum,
    /// So many in a thousand of the values are given.
    ArrayDescription(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Worths {
    Random,
    Equal,
    Proportional,
}

impl Problem {
    pub fn write(self, out: &mut impl Write, rng: &mut Rng) -> io::Result<()> {
        match self {
            Self::Knapsack => {
                writeln!(out, "100 100000")?;
                (0..100)
                    .try_for_each(|_| writeln!(out, "{} {}", rng.u32(1..=4_000), rng.u32(1..=1_000_000_000)))
            }
            Self::HeavyKnapsack(worths) => heavy_knapsack(out, rng, worths),
            Self::Coins(most) => {
                let coins: Vec<_> = rng.choose_multiple(1..=most, 100).iter().map(u32::to_string).collect();
                writeln!(out, "100 1000000\n{}", coins.join(" "))
            }
            Self::Words(letters, first) => {
                let mut word =
                    || (0..letters).map(|_| char::from(first as u8 + rng.u8(..26))).collect::<String>();
                writeln!(out, "{}\n{}", word(), word())
            }
            Self::RoundTrip => grid(out, rng, "20", [20, 20], 0..=1_000),
            Self::BookShop => grid(out, rng, "1000 100000", [2, 1_000], 1..=1_000),
            Self::GridPaths => {
                writeln!(out, "1000")?;
                for row in 0..1_000 {
                    let mut is_trap = |col| (20..1_980).contains(&(row + col)) && rng.u8(..10) == 0;
                    let cells: String = (0..1_000).map(|col| if is_trap(col) { '*' } else { '.' }).collect();
                    writeln!(out, "{cells}")?;
                }
                Ok(())
            }
            Self::Matching => grid(out, rng, "21", [21, 21], 0..=1),
            Self::Vacation => grid(out, rng, "100000", [100_000, 3], 1..=10_000),
            Self::Frog => grid(out, rng, "100000 100", [1, 100_000], 1..=10_000),
            Self::DigitSum => {
                let digits: String = (1..10_000).map(|_| rng.digit(10)).collect();
                writeln!(out, "{}{digits} 100", rng.u8(1..=9))
            }
            Self::ArrayDescription(given) => {
                writeln!(out, "100000 100")?;
                let mut value = 50;
                for _ in 0..100_000 {
                    value = (value + rng.i32(-1..=1)).clamp(1, 100);
                    write!(out, "{} ", if rng.u32(..1_000) < given { value } else { 0 })?;
                }
                writeln!(out)
            }
        }
    }
}

/// About half the items fit.
fn heavy_knapsack(out: &mut impl Write, rng: &mut Rng, worths: Worths) -> io::Result<()> {
    writeln!(out, "100 1000000000")?;
    for _ in 0..100 {
        let weight = rng.u32(1..=40_000_000);
        let worth = match worths {
            Worths::Random => rng.u32(1..=1_000),
            Worths::Equal => 1_000,
            Worths::Proportional => weight.div_ceil(40_000),
        };
        writeln!(out, "{weight} {worth}")?;
    }
    Ok(())
}

fn grid(
    out: &mut impl Write,
    rng: &mut Rng,
    head: &str,
    [rows, columns]: [usize; 2],
    values: RangeInclusive<u32>,
) -> io::Result<()> {
    writeln!(out, "{head}")?;
    for _ in 0..rows {
        let row: Vec<_> = (0..columns).map(|_| rng.u32(values.clone()).to_string()).collect();
        writeln!(out, "{}", row.join(" "))?;
    }
    Ok(())
}
