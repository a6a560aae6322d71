//! Pictures as plain data, in shapes that know no game. A game builds a scene of some moves, and `view` draws it.
//!
//! Each list of `moves` has one entry for each move that the game was asked about, in that order.

use std::rc::Rc;

use crate::language::look::Look;

/// The most rows and columns of a position that a medium can show.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

pub(crate) struct Scene {
    pub(crate) figure: Figure,
    /// What was left out to make it fit.
    pub(crate) note: Option<String>,
}

pub(crate) enum Figure {
    Strip(Strip),
    NumberLine(NumberLine),
    Grid(Grid),
    Network(Network),
    Frames(Frames),
}

/// Numbered squares in a row, with a piece that hops between them.
pub(crate) struct Strip {
    /// The number of the first square that is shown.
    pub(crate) first: usize,
    pub(crate) squares: Vec<Square>,
    pub(crate) start: usize,
    pub(crate) moves: Vec<Journey>,
    /// In text, what stands before the squares' numbers, their contents, and the marks of the piece.
    pub(crate) headings: [&'static str; 3],
    pub(crate) legend: &'static str,
}

pub(crate) struct Square {
    /// What it holds, in text and as it is drawn.
    pub(crate) text: String,
    pub(crate) typeset: String,
    pub(crate) is_shaded: bool,
    pub(crate) is_goal: bool,
}

/// One move along a strip.
pub(crate) struct Journey {
    /// From square to square. The first is drawn above the strip with the `badge`, and the others below.
    pub(crate) hops: Vec<[usize; 2]>,
    pub(crate) badge: String,
    /// Where the piece ends, even if some hops are left out.
    pub(crate) end: usize,
    pub(crate) text: String,
}

pub(crate) struct NumberLine {
    pub(crate) start: Point,
    pub(crate) target: Point,
    pub(crate) moves: Vec<Jump>,
}

pub(crate) struct Jump {
    pub(crate) from: Point,
    pub(crate) to: Point,
    /// Its arc is higher, to stay clear of another move between the same points.
    pub(crate) is_raised: bool,
}

pub(crate) struct Point {
    pub(crate) text: String,
    /// If it is small.
    pub(crate) value: Option<u32>,
}

/// A window on a grid, which a piece descends a row a move. Rows and columns count from 1.
pub(crate) struct Grid {
    pub(crate) first_row: usize,
    pub(crate) first_column: usize,
    pub(crate) rows: Vec<Vec<Symbol>>,
    pub(crate) moves: Vec<Descent>,
    /// What the columns are called.
    pub(crate) columns_name: &'static str,
    /// What the symbols mean, in text and in a drawing.
    pub(crate) key: &'static str,
    pub(crate) legend: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symbol {
    Dot,
    Disc,
    Star,
}

/// A move into a row of a grid.
pub(crate) struct Descent {
    /// `None` if it comes from above the window.
    pub(crate) from_column: Option<usize>,
    pub(crate) row: usize,
    pub(crate) column: usize,
    /// The name of what it collects.
    pub(crate) prize: Option<&'static str>,
    pub(crate) band: Option<Band>,
    /// The name of a bad end that it comes to.
    pub(crate) alarm: Option<&'static str>,
}

/// Rows, from that of a move on, whose stars it fades.
pub(crate) struct Band {
    pub(crate) last_row: usize,
    /// In a drawing, beside the first row and beside each of the others.
    pub(crate) captions: [&'static str; 2],
    pub(crate) text: String,
}

/// A part of a graph, on which a piece goes from vertex to vertex. Vertices are given by their place in `names`.
pub(crate) struct Network {
    /// The piece begins on the first.
    pub(crate) names: Vec<String>,
    pub(crate) links: Vec<Link>,
    pub(crate) is_directed: bool,
    /// `None` for a move that is not in this part.
    pub(crate) moves: Vec<Option<[usize; 2]>>,
}

/// All edges between two vertices.
pub(crate) struct Link {
    pub(crate) ends: [usize; 2],
    pub(crate) weights: Vec<String>,
}

/// Whole positions, before and after each move.
pub(crate) struct Frames {
    /// They come from the rules' `draw`, and each symbol is one character.
    pub(crate) is_drawn: bool,
    pub(crate) looks: Vec<Look>,
    /// What a cell can show.
    pub(crate) symbols: Vec<String>,
    /// For each row, the variable that begins there, if any.
    pub(crate) names: Vec<String>,
    pub(crate) start: Rc<Frame>,
    pub(crate) moves: Vec<[Rc<Frame>; 2]>,
}

/// A window on a position. Each cell is the place of its symbol.
#[derive(Default)]
pub(crate) struct Frame {
    /// The rows above the window, and the columns to its left.
    pub(crate) origin: [usize; 2],
    pub(crate) rows: Vec<Vec<u32>>,
}

impl Frame {
    pub(crate) fn cell(&self, row: usize, column: usize) -> Option<u32> {
        self.rows.get(row)?.get(column).copied()
    }

    /// The cells of this window that `before` shows otherwise.
    pub(crate) fn changes(&self, before: &Frame) -> Vec<[usize; 2]> {
        let mut changes = Vec::new();
        for (row, cells) in self.rows.iter().enumerate() {
            for (column, &cell) in cells.iter().enumerate() {
                let [down, right] = [0, 1]
                    .map(|side| ([row, column][side] + self.origin[side]).wrapping_sub(before.origin[side]));
                if before.cell(down, right).is_some_and(|old| old != cell) {
                    changes.push([row, column]);
                }
            }
        }
        changes
    }
}
