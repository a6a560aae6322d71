//! The inputs of the deep puzzles.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;

use crate::CASES;

/// The levels that a search from the start found hard.
const MICROBAN: [u32; 5] = [78, 98, 99, 111, 117];

/// A kind of puzzle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Puzzle {
    /// A random stack of this height.
    Pancakes(u32),
    /// A random ring of this even length that can be solved.
    TopSpin(u32),
    /// Tubes of this many colours, filled at random.
    WaterSort(u32),
    /// One of the first ten boards of `korf100.tsv`, in the folder that [`CASES`] names.
    Korf,
    /// All its boards.
    AllKorf,
    /// A level of `microban-more.xsb` there.
    Microban,
}

impl Puzzle {
    /// How many make a row.
    pub fn count(self) -> u64 {
        match self {
            Self::AllKorf => 1,
            Self::Microban => MICROBAN.len() as u64,
            _ => 10,
        }
    }

    /// Writes the one with this number.
    pub fn write(self, out: &mut impl Write, number: u64, rng: &mut Rng) -> io::Result<()> {
        let case_file =
            |name| fs::read_to_string(PathBuf::from(env::var_os(CASES).unwrap_or_default()).join(name));
        let (size, mut values): (u32, Vec<u32>) = match self {
            Self::Pancakes(height) => (height, (1..=height).collect()),
            Self::TopSpin(length) => (length, (0..length).collect()),
            Self::WaterSort(colours) => (colours, (0..4 * colours).map(|at| at / 4 + 1).collect()),
            Self::Korf | Self::AllKorf => {
                let wanted = if self == Self::Korf { 1 } else { usize::MAX };
                for line in case_file("korf100.tsv")?.lines().skip(1 + number as usize).take(wanted) {
                    writeln!(out, "{}", line.rsplit('\t').next().unwrap_or_default())?;
                }
                return Ok(());
            }
            Self::Microban => {
                let levels = case_file("microban-more.xsb")?;
                let heading = format!("; {}", MICROBAN[number as usize]);
                let onward =
                    levels.lines().skip_while(|line| *line != heading).skip_while(|line| !line.contains('#'));
                return onward
                    .take_while(|line| line.contains('#'))
                    .try_for_each(|line| writeln!(out, "{line}"));
            }
        };
        rng.shuffle(&mut values);
        // A spin is two swaps, so it cannot undo an odd permutation.
        if matches!(self, Self::TopSpin(_)) && inversions(&values) % 2 == 1 {
            values.swap(0, 1);
        }
        let values: Vec<String> = values.iter().map(u32::to_string).collect();
        writeln!(out, "{size}\n{}", values.join(" "))
    }
}

fn inversions(values: &[u32]) -> usize {
    (0..values.len()).map(|at| values[..at].iter().filter(|&&earlier| earlier > values[at]).count()).sum()
}
