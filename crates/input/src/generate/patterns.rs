//! What statements often demand of a whole array, and cells that are drawn one by one never have.

use crate::schema::Allowed;
use crate::values::Axis;

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    StrictlyRising,
    StrictlyFalling,
    Symmetric,
    BlankDiagonal,
    SymmetricWithBlankDiagonal,
}

impl Pattern {
    pub(super) const ALL: [Pattern; 5] = {
        use Pattern::*;
        [StrictlyRising, StrictlyFalling, Symmetric, BlankDiagonal, SymmetricWithBlankDiagonal]
    };

    /// Changes `cells` by little. `None` if their shape or their type has no room for it.
    pub(super) fn impose(self, cells: &mut [i64], axes: &[Axis], allowed: &Allowed) -> Option<()> {
        match (self, axes) {
            (Pattern::StrictlyRising, [_]) => spread(cells, allowed)?,
            (Pattern::StrictlyFalling, [_]) => {
                spread(cells, allowed)?;
                cells.reverse();
            }
            (Pattern::StrictlyRising | Pattern::StrictlyFalling, _) => return None,
            (_, [rows, _]) if rows.len * rows.len == cells.len() => {
                for row in 0..rows.len {
                    if !matches!(self, Pattern::Symmetric) {
                        cells[row * rows.len + row] = allowed.plainest();
                    }
                    for column in (0..row).filter(|_| !matches!(self, Pattern::BlankDiagonal)) {
                        cells[row * rows.len + column] = cells[column * rows.len + row];
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// Sorts `cells`, and moves equal ones apart.
fn spread(cells: &mut [i64], allowed: &Allowed) -> Option<()> {
    let Allowed::Range(range) = allowed else { return None };
    let mut highest = i128::from(*range.end()) - cells.len() as i128;
    let mut before = i128::from(*range.start()) - 1;
    if highest < before {
        return None;
    }
    cells.sort_unstable();
    for cell in cells {
        highest += 1;
        before = i128::from(*cell).max(before + 1).min(highest);
        *cell = before as i64;
    }
    Some(())
}
