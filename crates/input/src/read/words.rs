//! Reads a word.

use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;
use bestplay_text::{Reader, plural};

use super::fields::{BATCH, FieldReader};
use crate::schema::{Error, Word, too_large};
use crate::values::{Array, MOST_CELLS, Values};

impl FieldReader<'_> {
    pub(super) fn read_word(
        &mut self,
        word: &Word,
        input: &mut Reader,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<(), Error> {
        let lengths = word.allowed_lengths(values, budget)?;
        let array = &mut values.0[self.field.slot];
        let before = array.cells.len();
        let last = input.place();
        if lengths != (0..=0) && !input.is_at_end()? {
            self.read_letters(input, array, &lengths, budget)?;
        } else if !lengths.contains(&0) {
            return Err(input.missing(last, &self.word_name(array), &expected(&lengths)).into());
        }
        if array.cells.len() > MOST_CELLS {
            return Err(too_large(&self.field.name).into());
        }
        let len = array.cells.len() - before;
        self.field.set_length(self.row, len, values, budget).map(drop)
    }

    fn read_letters(
        &mut self,
        input: &mut Reader,
        array: &mut Array,
        lengths: &RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<(), Error> {
        if self.plain_bytes.is_none() && !self.field.varies {
            self.plain_bytes = Some(self.table_of_plain_bytes().into());
        }
        let start = input.place();
        let mut len = 0;
        loop {
            if let Some(plain) = &self.plain_bytes {
                let room = (lengths.end() - len).clamp(0, BATCH as i64);
                let run = input.take_bytes(plain, room as usize)?;
                self.make_room(array, run.len(), budget)?;
                array.cells.push_bytes(run);
                len += run.len() as i64;
            }
            let place = input.place();
            let Some(letter) = input.letter()? else { break };
            self.make_room(array, 1, budget)?;
            self.keep(input, place, array, letter)?;
            len += 1;
            if len > *lengths.end() {
                let message =
                    format!("{} has more than {}", self.word_name(array), plural(len - 1, "character"));
                return Err(input.error(place, message, expected(lengths)).into());
            }
        }
        if len < *lengths.start() {
            let message = format!("{} has only {}", self.word_name(array), plural(len, "character"));
            return Err(input.error(start, message, expected(lengths)).into());
        }
        Ok(())
    }

    fn word_name(&self, array: &Array) -> String {
        match self.row {
            Some(_) => format!("`{}[{}]`", self.field.name, array.axes[0].last()),
            None => format!("`{}`", self.field.name),
        }
    }
}

fn expected(lengths: &RangeInclusive<i64>) -> String {
    match (*lengths.start(), *lengths.end()) {
        (least, i64::MAX) => format!("a word of at least {} was expected", plural(least, "character")),
        (least, most) if least == most => format!("a word of {} was expected", plural(most, "character")),
        (least, most) => format!("a word of {least}..{most} characters was expected"),
    }
}
