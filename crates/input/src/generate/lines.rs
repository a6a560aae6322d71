//! Draws the lines of an `input for`.

use std::ops::Range;

use super::distribution::Distribution;
use super::{Generator, MOST_DRAWN, Miss, USUAL_TOTAL, too_large, unmet};
use crate::schema::{Allowed, Error, Field, Lines};
use crate::values::Array;

const ATTEMPTS: usize = 200;

/// How one field is drawn.
struct Column {
    /// Its cells on a line, if all lines have as many.
    width: usize,
    /// Known from its first cell on.
    distribution: Option<(Allowed, Distribution)>,
    /// Likewise for the lengths of words.
    lengths: Option<Distribution>,
}

impl Generator<'_> {
    /// Draws each line again until its own assumptions hold.
    pub(super) fn lines(&mut self, lines: &Lines) -> Result<(), Miss> {
        let mut axis = lines.extent.axis(&lines.fields[0].name, &self.values, self.budget)?;
        axis.len = if lines.extent.high.is_some() { axis.len } else { self.open_length() };
        for field in &lines.fields {
            self.plan_graph(field, &mut axis, &lines.extent)?;
        }
        let mut columns = Vec::new();
        for field in &lines.fields {
            let axes = self.axes(field, Some(axis))?;
            let width = self.size(field, &axes)? / axis.len.max(1);
            columns.push(Column { width, distribution: None, lengths: None });
            self.values.0[field.slot] = Array { axes, ..Array::default() };
        }
        for row in 0..axis.len {
            self.budget.pace(row)?;
            self.values.set(lines.index, axis.first.wrapping_add(row as i64));
            let mut attempt = 0;
            while let Err(miss) = self.line(lines, &mut columns, row, attempt) {
                attempt += 1;
                self.spend_on(lines.fields.len())?;
                if attempt == ATTEMPTS || matches!(miss, Error::Stopped(_)) {
                    self.blame_graphs(&lines.fields);
                    return Err(miss);
                }
            }
        }
        for (field, column) in lines.fields.iter().zip(columns) {
            let Array { axes, cells, .. } = self.values.0[field.slot].clone();
            if let Some((allowed, _)) = column.distribution {
                self.finish(field, &allowed, axes, &mut cells.iter().collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    fn line(
        &mut self,
        lines: &Lines,
        columns: &mut [Column],
        row: usize,
        attempt: usize,
    ) -> Result<(), Miss> {
        self.propose_edges(&lines.fields);
        for (field, column) in lines.fields.iter().zip(columns) {
            if let Some(word) = &field.word {
                let allowed = self.word_on_line(field, word, row, attempt, &mut column.lengths)?;
                column.distribution =
                    allowed.map(|it| (it, Distribution::Uniform)).or(column.distribution.take());
                continue;
            }
            let (own, all) = self.cells_of_line(field, column.width, row)?;
            self.values.0[field.slot].cells.truncate(own.start);
            if own.is_empty() {
                continue;
            }
            if let Some(end) = self.planned_end(field, row)? {
                self.values.0[field.slot].cells.push(end);
                continue;
            }
            let (allowed, distribution) = match column.distribution.take() {
                Some(known) if !field.varies && field.ragged.is_none() => known,
                known => {
                    let allowed = self.allowed_on_line(field, all)?;
                    let distribution = match known {
                        Some((_, distribution)) => distribution,
                        None => self.distribution(field, &allowed, all),
                    };
                    (allowed, distribution)
                }
            };
            let is_bound = self.bounds().binds(field.slot);
            let is_shared_out = self.total.is_some() || matches!(distribution, Distribution::Shares(_));
            for at in own {
                let value = match attempt {
                    0..3 if self.is_maximal(field) && !is_shared_out => self.single(field, &allowed),
                    0..3 => distribution.sample(&allowed, at, self.random),
                    // The field's own distribution may never give what the assumption needs.
                    _ => Distribution::Uniform.sample(&allowed, at, self.random),
                };
                let value = if is_bound { self.admitted(field, all, at, value)? } else { value };
                self.values.0[field.slot].cells.push(value);
            }
            column.distribution = Some((allowed, distribution));
        }
        for assumption in &lines.assumptions {
            if !assumption.holds(&self.values, self.budget)? {
                return Err(unmet(assumption));
            }
        }
        self.accept_edges(&lines.fields, row, attempt < ATTEMPTS / 2)
    }

    /// Which cells of `field` a line has, and how many all lines are known to have.
    fn cells_of_line(
        &mut self,
        field: &Field,
        width: usize,
        row: usize,
    ) -> Result<(Range<usize>, usize), Miss> {
        let rows = self.values.0[field.slot].axes[0].len;
        let Some((_, own)) = field.begin_row(row, &mut self.values, self.budget)? else {
            return Ok((row * width..(row + 1) * width, rows * width));
        };
        self.make_room_on_line(field, &own, row)?;
        Ok((own.clone(), own.end))
    }

    /// `own` are the cells of the line `row`.
    pub(super) fn make_room_on_line(
        &mut self,
        field: &Field,
        own: &Range<usize>,
        row: usize,
    ) -> Result<(), Miss> {
        let array = &mut self.values.0[field.slot];
        // Going by the lines so far spares drawing most of an input that will be too large.
        if own.end / (row + 1) > MOST_DRAWN / array.axes[0].len {
            return Err(too_large(field));
        }
        array.cells.grow(own.len(), self.budget)?;
        self.spend_on(own.len())
    }

    fn allowed_on_line(&self, field: &Field, cells: usize) -> Result<Allowed, Miss> {
        Ok(match self.allowed(field, cells, None)? {
            Allowed::Range(range) if field.is_size && !field.demands.distinct && !self.scale.is_max => {
                let most = range.start().saturating_add((USUAL_TOTAL / cells) as i64);
                Allowed::Range(*range.start()..=most.min(*range.end()))
            }
            allowed => allowed,
        })
    }
}
