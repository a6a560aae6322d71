//! The inputs of the problems whose games split into parts, each at its statement's largest size.

use std::io::{self, Write};

use fastrand::Rng;

const VERTICES: u32 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Problem {
    Slimes,
    /// Not a square, which would need no cut.
    Rectangle,
    SearchTree,
    TreeKnapsack(Shape),
    IndependentSet(Shape),
    Subtree(Shape),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Random,
    Path,
    Star,
}

impl Shape {
    /// Some vertex before this one, counting from 0.
    fn parent(self, vertex: u32, rng: &mut Rng) -> u32 {
        match self {
            Shape::Random => rng.u32(..vertex),
            Shape::Path => vertex - 1,
            Shape::Star => 0,
        }
    }

    fn write_edges(self, out: &mut impl Write, rng: &mut Rng) -> io::Result<()> {
        let mut names: Vec<u32> = (1..=VERTICES).collect();
        rng.shuffle(&mut names[1..]);
        let mut edges: Vec<_> = (1..VERTICES).map(|vertex| [self.parent(vertex, rng), vertex]).collect();
        rng.shuffle(&mut edges);
        edges.iter().try_for_each(|&[x, y]| writeln!(out, "{} {}", names[x as usize], names[y as usize]))
    }
}

impl Problem {
    pub fn write(self, out: &mut impl Write, rng: &mut Rng) -> io::Result<()> {
        match self {
            Self::Slimes => {
                writeln!(out, "400")?;
                (0..400).try_for_each(|_| writeln!(out, "{}", rng.u32(1..=1_000_000_000)))
            }
            Self::Rectangle => writeln!(out, "500 499"),
            Self::SearchTree => {
                writeln!(out, "1000")?;
                (0..1000).try_for_each(|_| writeln!(out, "{}", rng.u32(0..=1_000_000)))
            }
            Self::TreeKnapsack(shape) => {
                writeln!(out, "3000 1500")?;
                (1..=3000).try_for_each(|course| {
                    writeln!(out, "{} {}", shape.parent(course, rng), rng.u32(0..=1_000_000))
                })
            }
            Self::IndependentSet(shape) => {
                writeln!(out, "{VERTICES}")?;
                shape.write_edges(out, rng)
            }
            Self::Subtree(shape) => {
                writeln!(out, "{VERTICES} 1000000000")?;
                shape.write_edges(out, rng)
            }
        }
    }
}
