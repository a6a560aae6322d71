//! The fast path for `input for`: many lines of plain numbers at once.
//!
//! Whatever it does not take, right or wrong, is left to be read line by line.

use std::ops::{Range, RangeInclusive};

use bestplay_base::budget::Budget;
use bestplay_text::Reader;

use super::Purpose;
use super::fields::FieldReader;
use crate::schema::{BatchTest, Error, Lines};
use crate::values::{Axis, Values};

/// After this many blocks of lines, it pays to test their assumptions in batches.
const BATCHES_FROM: usize = 8;

pub(super) struct BulkReader<'a> {
    lines: &'a Lines,
    axis: Axis,
    purpose: Purpose,
    /// Empty once the lines are to be read one by one.
    ranges: Vec<RangeInclusive<i64>>,
    numbers: Vec<i64>,
    /// `None` until it is asked for.
    batch_test: Option<Option<BatchTest>>,
}

impl<'a> BulkReader<'a> {
    pub(super) fn new(lines: &'a Lines, axis: Axis, readers: &[FieldReader], purpose: Purpose) -> Self {
        let ranges = readers.iter().map(FieldReader::plain_range).collect::<Option<_>>().unwrap_or_default();
        BulkReader { lines, axis, purpose, ranges, numbers: Vec::new(), batch_test: None }
    }

    /// Reads some lines, of which `done` have been read, and returns how many.
    pub(super) fn read(
        &mut self,
        done: usize,
        input: &mut Reader,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<usize, Error> {
        if self.ranges.is_empty() || done >= self.axis.len {
            return Ok(0);
        }
        self.numbers.clear();
        let block = budget.tuning().batches.input_lines;
        let passage = input.look_at_rows(block.min(self.axis.len - done), &self.ranges, &mut self.numbers)?;
        let rows = done..done + self.numbers.len() / self.ranges.len();
        if rows.is_empty() {
            return Ok(0);
        }
        budget.check()?;
        for (column, field) in self.lines.fields.iter().enumerate() {
            let array = &mut values.0[field.slot];
            array.cells.grow(rows.len(), budget)?;
            array.cells.push_all(self.numbers[column..].iter().step_by(self.ranges.len()).copied());
            array.axes[0].len = rows.end;
        }
        if !self.meets_assumptions(rows.clone(), values, budget) {
            for field in &self.lines.fields {
                values.0[field.slot].cells.truncate(done);
            }
            self.ranges.clear();
            return Ok(0);
        }
        input.pass_over(passage);
        Ok(rows.len())
    }

    fn meets_assumptions(&mut self, rows: Range<usize>, values: &mut Values, budget: &Budget) -> bool {
        let Lines { index, assumptions, batch_tester, .. } = self.lines;
        let binding: Vec<_> = assumptions.iter().filter(|it| self.purpose.is_bound_by(it)).collect();
        if binding.is_empty() {
            return true;
        }
        let block = budget.tuning().batches.input_lines;
        if rows.start >= BATCHES_FROM * block && binding.iter().all(|assumption| !assumption.is_for_tests) {
            let make = || batch_tester.as_ref()?(values, self.axis, block, budget);
            if let Some(passes) = self.batch_test.get_or_insert_with(make)
                && passes(rows.start, &self.numbers, budget)
            {
                return true;
            }
        }
        for row in rows {
            values.set(*index, self.axis.first + row as i64);
            if !binding.iter().all(|it| it.holds(values, budget).unwrap_or(false)) {
                return false;
            }
        }
        true
    }
}
