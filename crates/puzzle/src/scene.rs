//! Pictures as plain data, in shapes that know no game. A game builds a scene of some moves, and `view` draws it.
//!
//! Each list of `moves` has one entry for each move that the game was asked about, in that order.

use std::rc::Rc;

use bestplay_language::look::Look;

/// The most rows and columns of a position that a medium can show.
#[derive(Clone, Copy)]
pub struct Room {
    pub rows: usize,
    pub columns: usize,
    /// The squares of a strip and the rows of a grid, if the medium scrolls, and otherwise 0.
    pub scrolled: usize,
}

impl Room {
    pub const fn fixed(rows: usize, columns: usize) -> Room {
        Room { rows, columns, scrolled: 0 }
    }
}

pub struct Scene {
    pub figure: Figure,
    /// What was left out to make it fit.
    pub note: Option<String>,
}

pub enum Figure {
    Strip(Strip),
    NumberLine(NumberLine),
    Grid(Grid),
    Network(Network),
    Frames(Frames),
}

/// Numbered squares in a row, with a piece that hops between them.
pub struct Strip {
    /// The number of the first square that is shown.
    pub first: usize,
    pub squares: Vec<Square>,
    pub start: usize,
    pub moves: Vec<Journey>,
    /// In text, what stands before the squares' numbers, their contents, and the marks of the piece.
    pub headings: [&'static str; 3],
    pub legend: &'static str,
}

pub struct Square {
    /// What it holds, in text and as it is drawn.
    pub text: String,
    pub typeset: String,
    pub is_shaded: bool,
    pub is_goal: bool,
}

/// One move along a strip.
pub struct Journey {
    /// From square to square. The first is drawn above the strip with the `badge`, and the others below.
    pub hops: Vec<[usize; 2]>,
    pub badge: String,
    /// Where the piece ends, even if some hops are left out.
    pub end: usize,
    pub text: String,
}

pub struct NumberLine {
    pub start: Point,
    pub target: Point,
    pub moves: Vec<Jump>,
}

pub struct Jump {
    pub from: Point,
    pub to: Point,
    /// Its arc is higher, to stay clear of another move between the same points.
    pub is_raised: bool,
}

pub struct Point {
    pub text: String,
    /// If it is small.
    pub value: Option<u32>,
}

/// A window on a grid, which a piece descends a row a move. Rows and columns count from 1.
pub struct Grid {
    pub first_row: usize,
    pub first_column: usize,
    pub rows: Vec<Vec<Symbol>>,
    pub moves: Vec<Descent>,
    /// What the columns are called.
    pub columns_name: &'static str,
    /// What the symbols mean, in text and in a drawing.
    pub key: &'static str,
    pub legend: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Dot,
    Disc,
    Star,
}

/// A move into a row of a grid.
pub struct Descent {
    /// `None` if it comes from above the window.
    pub from_column: Option<usize>,
    pub row: usize,
    pub column: usize,
    /// The name of what it collects.
    pub prize: Option<&'static str>,
    pub band: Option<Band>,
    /// The name of a bad end that it comes to.
    pub alarm: Option<&'static str>,
}

/// Rows, from that of a move on, whose stars it fades.
pub struct Band {
    pub last_row: usize,
    /// In a drawing, beside the first row and beside each of the others.
    pub captions: [&'static str; 2],
    pub text: String,
}

/// A part of a graph, on which a piece goes from vertex to vertex. Vertices are given by their place in `names`.
pub struct Network {
    /// The piece begins on the first.
    pub names: Vec<String>,
    pub links: Vec<Link>,
    pub is_directed: bool,
    /// `None` for a move that is not in this part.
    pub moves: Vec<Option<Hop>>,
}

pub struct Hop {
    pub ends: [usize; 2],
    /// That of the edge that the move has read, if it has read just one between these ends.
    pub weight: Option<String>,
}

/// All edges between two vertices.
pub struct Link {
    pub ends: [usize; 2],
    pub weights: Vec<String>,
}

/// Whole positions, before and after each move.
pub struct Frames {
    /// They come from the rules' `draw`, and each symbol is one character.
    pub is_drawn: bool,
    pub looks: Vec<Look>,
    /// What a cell can show.
    pub symbols: Vec<String>,
    /// For each row, the variable that begins there, if any.
    pub names: Vec<String>,
    pub start: Rc<Frame>,
    pub moves: Vec<[Rc<Frame>; 2]>,
}

impl Frames {
    /// The character that a symbol is, if the rules draw it.
    pub fn character(&self, symbol: usize) -> Option<char> {
        if self.is_drawn { self.symbols[symbol].chars().next() } else { None }
    }
}

/// A window on a position. Each cell is the place of its symbol.
#[derive(Default)]
pub struct Frame {
    /// The rows above the window, and the columns to its left.
    pub origin: [usize; 2],
    pub rows: Vec<Vec<u32>>,
}

impl Frame {
    pub fn cell(&self, row: usize, column: usize) -> Option<u32> {
        self.rows.get(row)?.get(column).copied()
    }

    /// The cells of this window that `before` shows otherwise.
    pub fn changes(&self, before: &Frame) -> Vec<[usize; 2]> {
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
