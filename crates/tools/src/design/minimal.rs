//! Blanks what a level does not need.

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_puzzle::Failure;

use super::workshop::{Level, Workshop};

/// A level with the same best score, and no more ties if those count, in which no cell can be blanked so.
pub(super) fn minimal(workshop: &Workshop, mut level: Level, budget: &Budget) -> Result<Level, Failure> {
    // One cell may be needed only while another is there.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for palette in &workshop.palettes {
            for at in palette.filled(&level.values) {
                let kind = level.values.0[palette.slot].cells.get(at);
                if kind == palette.blank {
                    continue;
                }
                let without_cell = palette.painted(&level.values, palette.blank, |place, _| place == at);
                let without_piece = palette.painted(&level.values, palette.blank, |_, cell| cell == kind);
                let context = workshop.context(budget);
                let valid = match context.valid(&without_cell)? {
                    None => context.valid(&without_piece)?,
                    valid => valid,
                };
                let Some(values) = valid else { continue };
                let case = workshop.case(&values, budget)?;
                if let Some(other) = workshop.measure(&Arc::new(values), &*case, &case.start(), budget)?
                    && other.best == level.best
                    && other.ties <= level.ties
                {
                    level = other;
                    has_changed = true;
                }
            }
        }
    }
    Ok(level)
}
