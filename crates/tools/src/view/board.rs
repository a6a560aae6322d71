//! Whole positions as a floor with a tile in each cell. Equal tiles are drawn once.

use std::collections::HashMap;

use bestplay_language::look::{Look, Shape};
use bestplay_puzzle::scene::{Frame, Frames};

use super::lines::shortened;
use super::shapes::{Shapes, Spot, width_of};
use super::tiles::{Joins, is_wall, look_of, tile};

pub(super) const SIDE: f64 = 28.0;
const EDGE: f64 = 2.0;

pub(super) struct Board<'a> {
    frames: &'a Frames,
    /// By symbol.
    looks: Vec<Option<Look>>,
    pub(super) cell: Spot,
    /// The room for the names of rows.
    left: f64,
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Each with its symbol. The first is empty.
    pub(super) tiles: Vec<(Shapes, Option<u32>)>,
    known: HashMap<(u32, Joins), usize>,
}

impl<'a> Board<'a> {
    pub(super) fn new(frames: &'a Frames) -> Self {
        let look = |symbol| look_of(&frames.looks, frames.character(symbol)?);
        let looks: Vec<_> = (0..frames.symbols.len()).map(look).collect();
        let is_slim = |look: &Look| matches!(look.shape, Shape::Bar | Shape::Pole);
        let wide = match frames.is_drawn {
            true if looks.iter().flatten().all(is_slim) && looks.iter().any(Option::is_some) => SIDE / 2.5,
            true => SIDE,
            false => frames.symbols.iter().map(|symbol| 14.0 * width_of(symbol) + 12.0).fold(SIDE, f64::max),
        };
        let names = frames.names.iter().map(|name| 12.0 * width_of(&shortened(name, 16)) + 8.0);
        Board {
            frames,
            looks,
            cell: (wide, SIDE),
            left: EDGE + names.fold(0.0, f64::max),
            rows: all(frames).map(|frame| frame.rows.len()).max().unwrap_or(0),
            columns: all(frames).flat_map(|frame| &frame.rows).map(Vec::len).max().unwrap_or(0),
            tiles: vec![(Shapes::default(), None)],
            known: HashMap::new(),
        }
    }

    pub(super) fn size(&self) -> Spot {
        let (right, bottom) = self.corner([self.rows, self.columns]);
        (right + EDGE, bottom + EDGE)
    }

    pub(super) fn corner(&self, [row, column]: [usize; 2]) -> Spot {
        (self.left + self.cell.0 * column as f64, EDGE + self.cell.1 * row as f64)
    }

    pub(super) fn middle(&self, at: [usize; 2]) -> Spot {
        let (x, y) = self.corner(at);
        (x + self.cell.0 / 2.0, y + self.cell.1 / 2.0)
    }

    /// Row by row.
    pub(super) fn places(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| [row, column]))
    }

    /// The tile of each place.
    pub(super) fn tiles_of(&mut self, frame: &Frame) -> Vec<usize> {
        self.places().map(|at| self.tile_at(frame, at)).collect()
    }

    fn tile_at(&mut self, frame: &Frame, [row, column]: [usize; 2]) -> usize {
        let Some(symbol) = frame.cell(row, column) else { return 0 };
        let mut joins = [false; 4];
        if self.looks[symbol as usize].as_ref().is_some_and(|look| look.is_joined) {
            joins = neighbours([row, column]).map(|[row, column]| frame.cell(row, column) == Some(symbol));
        }
        if let Some(&known) = self.known.get(&(symbol, joins)) {
            return known;
        }
        let text = &self.frames.symbols[symbol as usize];
        let (wide, tall) = self.cell;
        let mut shapes = Shapes::default();
        match self.frames.character(symbol as usize) {
            Some(character) => shapes = tile(&self.frames.looks, character, self.cell, joins),
            None => shapes.text((wide / 2.0, tall / 2.0), text, ""),
        }
        self.known.insert((symbol, joins), self.tiles.len());
        self.tiles.push((shapes, Some(symbol)));
        self.tiles.len() - 1
    }

    /// What lies under the tiles of every position.
    pub(super) fn floor(&self) -> Shapes {
        let mut floor = Shapes::default();
        for (row, name) in self.frames.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            floor.text((self.left - 6.0, self.middle([row, 0]).1), &shortened(name, 16), "small muted right");
        }
        let (wide, tall) = self.cell;
        if wide < SIDE {
            floor.line(self.corner([self.rows, 0]), self.corner([self.rows, self.columns]), "axis");
            return floor;
        }
        let mut path = String::new();
        for (at, is_floor) in self.places().zip(self.inside()) {
            let (x, y) = self.corner(at);
            if self.frames.is_drawn && is_floor {
                path += &format!("M{x:.0} {y:.0}h{wide:.0}v{tall:.0}h-{wide:.0}z");
            } else if !self.frames.is_drawn && self.frames.start.cell(at[0], at[1]).is_some() {
                floor.rect((x + 1.0, y + 1.0), (wide - 2.0, tall - 2.0), 4.0, "cell");
            }
        }
        floor.add(format_args!(r#"<path class="floor" d="{path}"/>"#));
        floor
    }

    /// For each place, whether it has a floor. Spaces that walls part from everything else are only padding.
    fn inside(&self) -> Vec<bool> {
        let start = &self.frames.start;
        let mut is_inside =
            vec![all(self.frames).any(|frame| frame.origin != start.origin); self.rows * self.columns];
        let look =
            |frame: &Frame, [row, column]: [usize; 2]| self.looks[frame.cell(row, column)? as usize].as_ref();
        let is_open = |at: [usize; 2]| {
            at[0] < self.rows && at[1] < self.columns && !look(start, at).is_some_and(is_wall)
        };
        let is_used =
            |&at: &[usize; 2]| all(self.frames).any(|frame| look(frame, at).is_some_and(|it| !is_wall(it)));
        let mut waiting: Vec<_> = self.places().filter(is_used).collect();
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_inside[at[0] * self.columns + at[1]], true) {
                waiting.extend(neighbours(at).into_iter().filter(|&next| is_open(next)));
            }
        }
        is_inside
    }

    /// A tile and a name for each look that has a name, and that some position shows.
    pub(super) fn legend(&self) -> Vec<(Shapes, String)> {
        let mut legend = Vec::new();
        for look in &self.frames.looks {
            let is_shown = |character: &&char| self.frames.symbols.contains(&character.to_string());
            if let Some((name, &character)) = look.name.as_ref().zip(look.characters.iter().find(is_shown)) {
                let mut shapes = Shapes::default();
                shapes.rect((0.0, 0.0), (SIDE, SIDE), 0.0, "floor");
                shapes.0 += &tile(&self.frames.looks, character, (SIDE, SIDE), [false; 4]).0;
                legend.push((shapes, shortened(name, 40)));
            }
        }
        legend
    }

    /// The symbol of one piece, if moving that over an unchanging board is all that the moves do.
    pub(super) fn traveller(&self) -> Option<u32> {
        let [before, after] = self.frames.moves.first()?;
        let candidates =
            after.changes(before).into_iter().filter_map(|[row, column]| after.cell(row, column));
        candidates.take(2).find(|&symbol| self.frames.is_drawn && self.only_travels(symbol))
    }

    fn only_travels(&self, symbol: u32) -> bool {
        let mut ground = HashMap::new();
        all(self.frames).all(|frame| {
            let mut pieces = 0;
            for [row, column] in self.places() {
                let cell = frame.cell(row, column);
                if cell == Some(symbol) {
                    pieces += 1;
                } else if *ground.entry([row, column]).or_insert(cell) != cell {
                    return false;
                }
            }
            pieces == 1 && frame.origin == self.frames.start.origin
        })
    }

    pub(super) fn place_of(&self, frame: &Frame, symbol: u32) -> [usize; 2] {
        self.places().find(|&[row, column]| frame.cell(row, column) == Some(symbol)).unwrap_or_default()
    }
}

/// The first frame, and that after each move.
fn all(frames: &Frames) -> impl Iterator<Item = &Frame> {
    [&*frames.start].into_iter().chain(frames.moves.iter().map(|[_, after]| &**after))
}

/// In the order of [`Joins`].
fn neighbours([row, column]: [usize; 2]) -> [[usize; 2]; 4] {
    [[row, column.wrapping_sub(1)], [row, column + 1], [row.wrapping_sub(1), column], [row + 1, column]]
}
