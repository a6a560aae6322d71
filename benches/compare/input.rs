//! Seeded inputs, generated once and kept.

use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use fastrand::Rng;

use crate::{CASES, Result, deep, parts, scratch, sets, statements, tables, techniques};

const SEED: u64 = 1999;
const COIN_PERCENT: u32 = 30;
const ZERO_PERCENT: u32 = 70;
const WALL_PERCENT: u32 = 25;

/// A recipe for an input file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    /// This line.
    Line(&'static str),
    /// A Raiden sky.
    Sky { width: u32, rows: u32, cover: u32, bomb_percent: u32 },
    /// A checker board that can be finished: mostly 0, the rest in `-6..=6`.
    Board { squares: u32 },
    /// A checker board on which every square pushes on to the next.
    Chain { squares: u32 },
    /// Hide and seek from 5 to a random point.
    FarPoint { digits: u32 },
    /// The sky of `benches/workloads/flight.rs`, after an empty row that stands for its starting place.
    FlightSky,
    /// A square maze of scattered walls, to be crossed from corner to corner.
    Maze { side: u32 },
    /// A chain of flights through every city, and the rest at random.
    Flights { cities: u32, flights: u32 },
    /// The lengths of two random words of the letters `a` to `d`, and the words.
    Words { letters: u32 },
    /// The weight and the worth of some items for a knapsack, which holds about half of them.
    Items { items: u32, limit: u32 },
    /// The heights of many stairs, each in `1..=30`.
    Stairs { cases: u32 },
    /// Projects that last up to a thousandth of the days.
    Projects { projects: u32 },
    /// A chain of tunnels through every room, and the rest at random. Many gain, but no cycle does.
    Tunnels { rooms: u32, tunnels: u32 },
    /// A square map of random heights.
    Heights { side: u32 },
    /// Distinct roads that join all places, and then some places to call at.
    Errands { places: u32, roads: u32, errands: u32 },
    /// Dishes of three pieces of sushi each.
    Dishes { dishes: u32 },
    /// The chances of some coins, to two places.
    Coins { coins: u32 },
    /// A dynamic program.
    Table(tables::Problem),
    /// One that needs a contest technique.
    Technique { problem: techniques::Problem, is_hard: bool },
    /// A game that splits into parts.
    Parts(parts::Problem),
    /// One of two players, or a further one of the two whole sets.
    Set(sets::Problem),
    /// The boards of `rush-hour.txt` in the folder that [`CASES`] names.
    RushHour,
    /// Several puzzles, each for a process of its own.
    Puzzles(deep::Puzzle),
    /// One of those.
    Puzzle(deep::Puzzle, u64),
}

impl Input {
    /// The inputs whose times are added up.
    pub fn parts(self) -> Vec<Self> {
        match self {
            Self::Puzzles(puzzle) => (0..puzzle.count()).map(|number| Self::Puzzle(puzzle, number)).collect(),
            _ => vec![self],
        }
    }

    /// The file that holds this input.
    pub fn path(self) -> Result<PathBuf> {
        // With this source in the name, a changed generator never meets a stale file.
        let mut hasher = DefaultHasher::new();
        (
            self,
            include_str!("input.rs"),
            include_str!("statements.rs"),
            include_str!("tables.rs"),
            include_str!("techniques.rs"),
            include_str!("deep.rs"),
            include_str!("parts.rs"),
            include_str!("sets.rs"),
        )
            .hash(&mut hasher);
        let path = scratch(&format!("{:016x}.txt", hasher.finish()))?;
        if !path.exists() || self == Self::RushHour {
            // An interrupted run must not leave half an input under the real name.
            let partial = path.with_extension("partial");
            let mut out = BufWriter::new(File::create(&partial)?);
            self.write(&mut out)?;
            // Writing back to disk would otherwise compete with the first runs.
            out.into_inner()?.sync_all()?;
            fs::rename(partial, &path)?;
        }
        Ok(path)
    }

    fn write(self, out: &mut impl Write) -> io::Result<()> {
        let rng = &mut Rng::with_seed(SEED);
        match self {
            Self::Line(line) => writeln!(out, "{line}"),
            Self::Dishes { dishes } => writeln!(out, "{dishes}\n{}", "3 ".repeat(dishes as usize)),
            Self::Coins { coins } => {
                writeln!(out, "{coins}")?;
                (0..coins).try_for_each(|_| writeln!(out, "0.{:02}", rng.u32(1..100)))
            }
            Self::Sky { width, rows, cover, bomb_percent } => {
                writeln!(out, "{width} {cover}")?;
                for _ in 0..rows {
                    write_sky_row(out, rng, width, bomb_percent)?;
                }
                Ok(())
            }
            Self::Board { squares } => write_board(out, rng, squares),
            Self::Chain { squares } => {
                writeln!(out, "{squares}\n0{}", " 1".repeat(squares as usize - 1))
            }
            Self::FarPoint { digits } => {
                let tail: String = (1..digits).map(|_| rng.digit(10)).collect();
                writeln!(out, "5 {}{tail}", rng.u8(1..=9))
            }
            Self::Parts(problem) => problem.write(out, rng),
            Self::Set(problem) => problem.write(out, rng),
            Self::FlightSky => write_flight_sky(out, rng),
            Self::Maze { side } => write_maze(out, rng, side),
            Self::Flights { cities, flights } => write_flights(out, rng, cities, flights),
            Self::Words { letters } => {
                writeln!(out, "{letters} {letters}")?;
                for _ in 0..2 {
                    let word: String = (0..letters).map(|_| rng.char('a'..='d')).collect();
                    writeln!(out, "{word}")?;
                }
                Ok(())
            }
            Self::Items { items, limit } => {
                writeln!(out, "{items} {limit}")?;
                for _ in 0..items {
                    writeln!(out, "{} {}", rng.u32(1..=4 * limit / items), rng.u32(1..=1_000))?;
                }
                Ok(())
            }
            Self::Stairs { cases } => {
                for _ in 0..cases {
                    writeln!(out, "{}", rng.u32(1..=30))?;
                }
                Ok(())
            }
            Self::Projects { projects } => statements::projects(out, rng, projects),
            Self::Tunnels { rooms, tunnels } => statements::tunnels(out, rng, rooms, tunnels),
            Self::Heights { side } => statements::heights(out, rng, side),
            Self::Errands { places, roads, errands } => statements::errands(out, rng, places, roads, errands),
            Self::Table(problem) => problem.write(out, rng),
            Self::Technique { problem, is_hard } => problem.write(out, rng, is_hard),
            Self::Puzzles(puzzle) => {
                (0..puzzle.count()).try_for_each(|number| Self::Puzzle(puzzle, number).write(out))
            }
            Self::Puzzle(puzzle, number) => puzzle.write(out, number, &mut Rng::with_seed(SEED + number)),
            Self::RushHour => {
                let folder = PathBuf::from(env::var_os(CASES).unwrap_or_default());
                let cases = fs::read_to_string(folder.join("rush-hour.txt"))?;
                for board in cases.lines().filter_map(|line| line.split(' ').nth(1)) {
                    writeln!(out, "{board}")?;
                }
                Ok(())
            }
        }
    }
}

fn write_sky_row(out: &mut impl Write, rng: &mut Rng, width: u32, bomb_percent: u32) -> io::Result<()> {
    for lane in 1..=width {
        let cell = match rng.u32(0..100) {
            roll if roll < COIN_PERCENT => b'1',
            roll if roll < COIN_PERCENT + bomb_percent => b'2',
            _ => b'0',
        };
        out.write_all(&[cell, if lane == width { b'\n' } else { b' ' }])?;
    }
    Ok(())
}

fn write_board(out: &mut impl Write, rng: &mut Rng, squares: u32) -> io::Result<()> {
    write!(out, "{squares}\n0")?;
    let mut last_zero = 1;
    for square in 2..=squares {
        // A 0 is always within one throw, or a long board would surely have a wall.
        let number = if square - last_zero == 6 || rng.u32(0..100) < ZERO_PERCENT {
            last_zero = square;
            0
        } else {
            rng.i8(1..=6) * if rng.bool() { 1 } else { -1 }
        };
        write!(out, " {number}")?;
    }
    writeln!(out)
}

fn write_flight_sky(out: &mut impl Write, rng: &mut Rng) -> io::Result<()> {
    const SIDE: usize = 1_000;
    let mut rolls = vec![0; SIDE * SIDE];
    rng.fill(&mut rolls);
    let cell = |roll: &u8| match roll {
        0..77 => "1",
        77..128 => "2",
        _ => "0",
    };
    writeln!(out, "{SIDE} 5\n{}", ["0"; SIDE].join(" "))?;
    for row in rolls.chunks(SIDE) {
        writeln!(out, "{}", row.iter().map(cell).collect::<Vec<_>>().join(" "))?;
    }
    Ok(())
}

fn write_maze(out: &mut impl Write, rng: &mut Rng, side: u32) -> io::Result<()> {
    writeln!(out, "{side} {side}")?;
    let far = 2 * (side - 1);
    for row in 0..side {
        for column in 0..side {
            let cell = match row + column {
                0 => 'A',
                steps if steps == far => 'B',
                // The two corners are kept open, so that neither end is walled in.
                steps if steps.min(far - steps) > 10 && rng.u32(0..100) < WALL_PERCENT => '#',
                _ => '.',
            };
            write!(out, "{cell}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_flights(out: &mut impl Write, rng: &mut Rng, cities: u32, flights: u32) -> io::Result<()> {
    const TOP_FARE: u32 = 1_000_000_000;
    let mut chain: Vec<_> = (1..=cities).collect();
    rng.shuffle(&mut chain[1..cities as usize - 1]);
    let mut legs: Vec<_> = chain.windows(2).map(|pair| (pair[0], pair[1])).collect();
    while legs.len() < flights as usize {
        let from = rng.u32(1..=cities);
        let to = rng.u32(1..cities);
        if from != to {
            legs.push((from, to));
        }
    }
    rng.shuffle(&mut legs);
    writeln!(out, "{cities} {flights}")?;
    // Only the chain's end leads to the last city, and at the top fare, so that most cities are reached first.
    for (from, to) in legs {
        let fare = if to == cities { TOP_FARE } else { rng.u32(1..=TOP_FARE / 10) };
        writeln!(out, "{from} {to} {fare}")?;
    }
    Ok(())
}
