//! Edits a grid whose cells are of a few kinds, as someone who designs a level would.

use bestplay_base::random::Random;

use super::{Context, is_grid};
use crate::schema::Error;
use crate::values::{Values, is_on_border};

/// A grid of numbers with more values than this is no map.
const MOST_NUMBERS: u64 = 12;
const MOST_CHARACTERS: u64 = 128;
/// The cells of one kind are taken for one piece if they are at most so many.
const PIECE: usize = 4;

/// A grid of an input, and what may be put in it.
#[derive(Clone)]
pub struct Palette {
    pub slot: usize,
    pub blank: i64,
    /// The other kinds, of which a grid may have any number.
    pub kinds: Vec<i64>,
    /// Kinds that must be there.
    needed: Vec<i64>,
    has_border: bool,
}

/// A grid that is being edited.
struct Canvas<'a> {
    palette: &'a Palette,
    cells: Vec<i64>,
    width: usize,
    /// The cells that may change, in order.
    open: Vec<usize>,
}

impl Palette {
    /// One for each such grid.
    pub fn all(context: &Context, values: &Values) -> Result<Vec<Palette>, Error> {
        let mut palettes = Vec::new();
        for field in context.schema.fields().filter(|field| is_grid(context.schema, field)) {
            let allowed = field.domain.allowed(values, context.budget)?;
            let most = if field.domain.is_numbers() { MOST_NUMBERS } else { MOST_CHARACTERS };
            if values.0[field.slot].cells.len() == 0 || allowed.last_index() >= most {
                continue;
            }
            let demands = &field.demands;
            let singles = [demands.once.clone(), demands.one_of.concat()].concat();
            let blank = allowed.plainest();
            let kinds = (0..=allowed.last_index()).map(|index| allowed.at(index));
            palettes.push(Palette {
                slot: field.slot,
                blank,
                kinds: kinds.filter(|kind| *kind != blank && !singles.contains(kind)).collect(),
                needed: [singles, demands.some.clone()].concat(),
                has_border: demands.border.is_some(),
            });
        }
        Ok(palettes)
    }

    /// The cells that are not blank, but for a border.
    pub fn filled(&self, values: &Values) -> Vec<usize> {
        self.canvas(values).filled()
    }

    /// `values` with `kind` in each cell that passes the test, which is given its place and its value.
    pub fn painted(&self, values: &Values, kind: i64, test: impl Fn(usize, i64) -> bool) -> Values {
        let mut canvas = self.canvas(values);
        for &at in &canvas.open {
            if test(at, canvas.cells[at]) {
                canvas.cells[at] = kind;
            }
        }
        canvas.put_into(values)
    }

    /// `values` with nothing in the grid that need not be there.
    pub fn cleared(&self, values: &Values) -> Values {
        self.painted(values, self.blank, |_, kind| !self.needed.contains(&kind))
    }

    /// `values` after one edit, which may leave them invalid or as they were.
    pub fn edited(&self, values: &Values, random: &mut Random) -> Values {
        let mut canvas = self.canvas(values);
        canvas.edit(random);
        canvas.put_into(values)
    }

    fn canvas(&self, values: &Values) -> Canvas<'_> {
        let array = &values.0[self.slot];
        let is_open = |&at: &usize| !self.has_border || !is_on_border(&array.axes, at);
        let open = (0..array.cells.len()).filter(is_open).collect();
        Canvas { palette: self, cells: array.cells.iter().collect(), width: array.axes[1].len, open }
    }
}

impl Canvas<'_> {
    fn put_into(self, values: &Values) -> Values {
        let mut values = values.clone();
        values.0[self.palette.slot].cells = self.cells.into_iter().collect();
        values
    }

    fn filled(&self) -> Vec<usize> {
        self.open.iter().copied().filter(|&at| self.cells[at] != self.palette.blank).collect()
    }

    fn piece(&self, kind: i64) -> Vec<usize> {
        self.open.iter().copied().filter(|&at| self.cells[at] == kind).collect()
    }

    /// The open cell beside `at` in one of four directions.
    fn beside(&self, at: usize, direction: u64) -> Option<usize> {
        let column = at % self.width;
        let next = match direction {
            0 => (column + 1 < self.width).then_some(at + 1),
            1 => Some(at + self.width),
            2 => (column > 0).then(|| at - 1),
            _ => at.checked_sub(self.width),
        };
        next.filter(|next| self.open.binary_search(next).is_ok())
    }

    fn edit(&mut self, random: &mut Random) -> Option<()> {
        let Palette { blank, ref kinds, .. } = *self.palette;
        let blanks = self.piece(blank);
        let filled = self.filled();
        let any = random.pick(&self.open)?;
        match random.below(32) {
            0 | 1 => self.cells[random.pick(&blanks)?] = random.pick(kinds)?,
            2 | 3 => self.cells[random.pick(&filled)?] = blank,
            4..=6 => self.cells.swap(random.pick(&filled)?, any),
            7 | 8 => {
                let at = random.pick(&filled)?;
                let next = self.beside(at, random.below(4))?;
                self.cells.swap(at, next);
            }
            // Some kinds come and go in pairs, as boxes and their targets do.
            9 => {
                self.cells[random.pick(&blanks)?] = random.pick(kinds)?;
                self.cells[random.pick(&blanks)?] = random.pick(kinds)?;
            }
            10 => {
                for _ in 0..2 {
                    self.cells[random.pick(&filled)?] =
                        if random.chance(60) { blank } else { random.pick(kinds)? };
                }
            }
            11 => self.erase(self.cells[random.pick(&filled)?]),
            12 => self.shift(self.cells[random.pick(&filled)?], random.below(4))?,
            _ => self.add_piece(if random.chance(75) { random.pick(&blanks)? } else { any }, random)?,
        }
        Some(())
    }

    /// Blanks a piece.
    fn erase(&mut self, kind: i64) {
        let piece = self.piece(kind);
        if piece.len() <= PIECE {
            piece.into_iter().for_each(|at| self.cells[at] = self.palette.blank);
        }
    }

    fn shift(&mut self, kind: i64, direction: u64) -> Option<()> {
        let piece = Some(self.piece(kind)).filter(|piece| piece.len() <= PIECE)?;
        let places = piece.into_iter().map(|at| self.beside(at, direction)).collect::<Option<Vec<_>>>()?;
        self.erase(kind);
        self.put(kind, &places);
        Some(())
    }

    /// A line of two or three cells, of a kind that the grid does not have yet.
    fn add_piece(&mut self, first: usize, random: &mut Random) -> Option<()> {
        let unused: Vec<i64> =
            self.palette.kinds.iter().copied().filter(|kind| !self.cells.contains(kind)).take(3).collect();
        let direction = random.below(4);
        let mut places = vec![first, self.beside(first, direction)?];
        if random.chance(40) {
            places.push(self.beside(places[1], direction)?);
        }
        self.put(random.pick(&unused)?, &places);
        Some(())
    }

    /// The pieces that are in the way go whole.
    fn put(&mut self, kind: i64, places: &[usize]) {
        for &at in places {
            self.erase(self.cells[at]);
        }
        for &at in places {
            self.cells[at] = kind;
        }
    }
}
