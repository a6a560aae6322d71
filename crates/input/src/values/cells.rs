//! The cells of an array, in the narrowest of three widths.

use std::hash::{Hash, Hasher};

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::{Budget, Stopped};

/// Numbers, each in as few bytes as all of them fit.
#[derive(Clone, Debug)]
pub enum Cells {
    Bytes(Vec<u8>),
    Halves(Vec<i32>),
    Words(Vec<i64>),
}

/// By the numbers, however they are held.
impl Hash for Cells {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for value in self.iter() {
            hasher.write_i64(value);
        }
    }
}

impl Default for Cells {
    fn default() -> Cells {
        Cells::Bytes(Vec::new())
    }
}

macro_rules! with_vector {
    ($cells:expr, $vector:ident => $body:expr) => {
        match $cells {
            Cells::Bytes($vector) => $body,
            Cells::Halves($vector) => $body,
            Cells::Words($vector) => $body,
        }
    };
}

// One body serves all three widths, and for the widest its conversions change nothing.
#[allow(clippy::useless_conversion)]
impl Cells {
    pub fn len(&self) -> usize {
        with_vector!(self, cells => cells.len())
    }

    #[inline]
    pub fn get(&self, at: usize) -> i64 {
        with_vector!(self, cells => cells[at].into())
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> + Clone {
        (0..self.len()).map(|at| self.get(at))
    }

    /// The least cell and the greatest.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        with_vector!(self, cells => {
            let first = *cells.first()?;
            let (least, most) = with_avx2!(cells.iter().fold((first, first), |(least, most), &it| (least.min(it), most.max(it))));
            Some((least.into(), most.into()))
        })
    }

    /// How far each cell lies above `low`. That must fit 32 bits.
    pub fn offsets_from(&self, low: i64, budget: &Budget) -> Result<Vec<u32>, Stopped> {
        let mut offsets = Vec::new();
        budget.grow(&mut offsets, self.len())?;
        with_vector!(self, cells => offsets.extend(cells.iter().map(|&cell| (i64::from(cell) - low) as u32)));
        Ok(offsets)
    }

    /// Where the first `most` cells that hold `value` are.
    pub fn find(&self, value: i64, most: usize) -> Vec<usize> {
        const BLOCK: usize = 256;
        with_vector!(self, cells => {
            let Some(value) = narrowed(cells, value) else { return Vec::new() };
            let blocks = cells.chunks(BLOCK).enumerate().filter(|(_, block)| block.contains(&value));
            let near = blocks.flat_map(|(index, block)| index * BLOCK..index * BLOCK + block.len());
            near.filter(|&at| cells[at] == value).take(most).collect()
        })
    }

    /// Where `value` is, if the cells rise.
    pub fn binary_search(&self, value: i64) -> Option<usize> {
        with_vector!(self, cells => cells.binary_search(&narrowed(cells, value)?).ok())
    }

    /// The cells at `offsets`, if there is one at each.
    pub fn gather(&self, offsets: impl Iterator<Item = Option<usize>>) -> Option<Cells> {
        fn gathered<T: Copy>(cells: &[T], offsets: impl Iterator<Item = Option<usize>>) -> Option<Vec<T>> {
            let mut gathered = Vec::with_capacity(offsets.size_hint().0);
            for at in offsets {
                gathered.push(*cells.get(at?)?);
            }
            Some(gathered)
        }
        match self {
            Cells::Bytes(cells) => gathered(cells, offsets).map(Cells::Bytes),
            Cells::Halves(cells) => gathered(cells, offsets).map(Cells::Halves),
            Cells::Words(cells) => gathered(cells, offsets).map(Cells::Words),
        }
    }

    /// Makes room for `more` cells of the present width.
    pub fn grow(&mut self, more: usize, budget: &Budget) -> Result<(), Stopped> {
        with_vector!(self, cells => budget.grow(cells, more))
    }

    #[inline]
    pub fn push(&mut self, value: i64) {
        while !with_vector!(self, cells => push_if_it_fits(cells, value)) {
            self.widen();
        }
    }

    #[inline]
    pub fn push_all(&mut self, values: impl Iterator<Item = i64> + Clone) {
        let before = self.len();
        while !with_vector!(self, cells => push_if_all_fit(cells, values.clone())) {
            self.truncate(before);
            self.widen();
        }
    }

    pub fn truncate(&mut self, len: usize) {
        with_vector!(self, cells => cells.truncate(len));
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) {
        match self {
            Cells::Bytes(cells) => cells.extend_from_slice(bytes),
            _ => self.push_all(bytes.iter().map(|&byte| byte.into())),
        }
    }

    #[cold]
    fn widen(&mut self) {
        *self = match &*self {
            Cells::Bytes(cells) => Cells::Halves(cells.iter().map(|&cell| cell.into()).collect()),
            wider => Cells::Words(wider.iter().collect()),
        };
    }
}

#[inline]
fn narrowed<T: TryFrom<i64>>(_like: &[T], value: i64) -> Option<T> {
    T::try_from(value).ok()
}

#[inline]
fn push_if_it_fits<T: TryFrom<i64>>(cells: &mut Vec<T>, value: i64) -> bool {
    let Ok(value) = T::try_from(value) else { return false };
    cells.push(value);
    true
}

/// Says whether all fit. If not, some of the new cells are wrong.
#[inline]
fn push_if_all_fit<T: TryFrom<i64> + Default>(
    cells: &mut Vec<T>,
    values: impl Iterator<Item = i64> + Clone,
) -> bool {
    // With no early exit, both loops get vector instructions.
    with_avx2!({
        cells.extend(values.clone().map(|value| T::try_from(value).unwrap_or_default()));
        values.fold(true, |all_fit, value| all_fit & T::try_from(value).is_ok())
    })
}

impl FromIterator<i64> for Cells {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Cells {
        let mut cells = Cells::default();
        for value in values {
            cells.push(value);
        }
        cells
    }
}
