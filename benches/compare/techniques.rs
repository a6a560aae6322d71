//! The inputs of the problems that need a contest technique, each at its statement's largest size.

use std::io::{self, Write};

use fastrand::Rng;

const MANY: u32 = 200_000;
const BILLION: i64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Problem {
    Candies,
    Permutation,
    Flowers,
    Rising,
    BusyProjects,
    Intervals,
    Walk,
    Towers,
    Grouping,
    FarFrog,
}

impl Problem {
    /// A hard input has the longest ranges, the most moves or the most values that no other dominates.
    pub fn write(self, out: &mut impl Write, rng: &mut Rng, is_hard: bool) -> io::Result<()> {
        let mut heights: Vec<i64> = (1..=MANY.into()).collect();
        match is_hard {
            // Two rising halves.
            true => heights.sort_by_key(|height| height % 2),
            false => rng.shuffle(&mut heights),
        }
        let mut draw = |hard: i64, least: i64, most: i64| if is_hard { hard } else { rng.i64(least..=most) };
        let numbers: Vec<i64> = match self {
            Self::Candies => {
                [100, 100_000].into_iter().chain((0..100).map(|_| draw(100_000, 0, 100_000))).collect()
            }
            Self::Permutation => {
                let signs: String =
                    (0..2_999).map(|at| if draw(at % 2, 0, 1) == 0 { '<' } else { '>' }).collect();
                return writeln!(out, "3000\n{signs}");
            }
            Self::Flowers => [MANY.into()]
                .into_iter()
                .chain(heights)
                .chain((0..MANY).map(|_| draw(BILLION, 1, BILLION)))
                .collect(),
            Self::Rising => {
                [MANY.into()].into_iter().chain(heights.iter().map(|height| height * 5_000)).collect()
            }
            Self::BusyProjects => {
                let project = |height: &i64| {
                    let days = draw(BILLION / 4, 1, 1_000_000);
                    [height * 3_000, height * 3_000 + days, draw(days, 1, BILLION)]
                };
                [MANY.into()].into_iter().chain(heights.iter().flat_map(project)).collect()
            }
            Self::Intervals => {
                let interval = |&right: &i64| {
                    [draw(1 + right / 2, 1, right), right, draw(right % 7 - 3, -BILLION, BILLION)]
                };
                [MANY.into(); 2].into_iter().chain(heights.iter().flat_map(interval)).collect()
            }
            Self::Walk => [50, BILLION * BILLION]
                .into_iter()
                .chain((0..2_500).map(|at| draw(1, 0, 1) * i64::from(at % 51 != 0)))
                .collect(),
            Self::Towers => {
                [100].into_iter().chain((0..100).map(|at| draw(1_000_000 - at, 1, 1_000_000))).collect()
            }
            Self::Grouping => {
                let points: Vec<i64> = (0..256).map(|_| draw(0, -BILLION, BILLION)).collect();
                let pair = |at: usize| {
                    if at.is_multiple_of(17) { 0 } else { points[at.min(at % 16 * 16 + at / 16)] }
                };
                [16].into_iter().chain((0..256).map(pair)).collect()
            }
            Self::FarFrog => {
                let toll = draw(25, 1, 1_000_000_000);
                [MANY.into(), toll]
                    .into_iter()
                    .chain((0..MANY.into()).map(|at: i64| 5 * at + draw(1, 1, 5)))
                    .collect()
            }
        };
        numbers.iter().try_for_each(|number| writeln!(out, "{number}"))
    }
}
