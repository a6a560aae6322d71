//! What is known of each position, in the narrowest cells that have held everything so far.

use bestplay_base::budget::{Budget, Stopped};

/// Marks lie between the negative costs and the others, so a cell means the same in any width.
pub(super) const UNSEEN: i64 = 0;
/// The search has entered the position, and not yet left it.
pub(super) const OPEN: i64 = 1;
pub(super) const NO_PLAY: i64 = 2;
const MARKS: i64 = 3;

pub(super) fn cell_of(cost: i64) -> Option<i64> {
    if cost < 0 { Some(cost) } else { cost.checked_add(MARKS) }
}

/// `None` for a mark.
#[inline(always)]
pub(super) fn cost_in(cell: i64) -> Option<i64> {
    (!(0..MARKS).contains(&cell)).then_some(if cell < 0 { cell } else { cell - MARKS })
}

pub(super) enum Cells {
    Quarters(Vec<i16>),
    Halves(Vec<i32>),
    Words(Vec<i64>),
}

impl Cells {
    pub(super) fn unseen(len: usize, budget: &Budget) -> Result<Cells, Stopped> {
        budget.filled(0, len).map(Cells::Quarters)
    }

    #[inline]
    pub(super) fn push_unseen(&mut self, budget: &Budget) -> Result<(), Stopped> {
        match self {
            Cells::Quarters(cells) => budget.push(cells, 0),
            Cells::Halves(cells) => budget.push(cells, 0),
            Cells::Words(cells) => budget.push(cells, 0),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, at: usize) -> i64 {
        match self {
            Cells::Quarters(cells) => cells[at].into(),
            Cells::Halves(cells) => cells[at].into(),
            Cells::Words(cells) => cells[at],
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, cell: i64, budget: &Budget) -> Result<(), Stopped> {
        loop {
            match (&mut *self, i16::try_from(cell), i32::try_from(cell)) {
                (Cells::Quarters(cells), Ok(cell), _) => cells[at] = cell,
                (Cells::Halves(cells), _, Ok(cell)) => cells[at] = cell,
                (Cells::Words(cells), ..) => cells[at] = cell,
                _ => {
                    self.widen(budget)?;
                    continue;
                }
            }
            return Ok(());
        }
    }

    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<(), Stopped> {
        match self {
            Cells::Quarters(cells) => *self = Cells::Halves(widened(cells, budget)?),
            Cells::Halves(cells) => *self = Cells::Words(widened(cells, budget)?),
            Cells::Words(_) => {}
        }
        Ok(())
    }
}

fn widened<N: Copy, W: From<N>>(narrow: &[N], budget: &Budget) -> Result<Vec<W>, Stopped> {
    let mut wide = Vec::new();
    budget.grow(&mut wide, narrow.len())?;
    wide.extend(narrow.iter().map(|&cell| W::from(cell)));
    Ok(wide)
}
