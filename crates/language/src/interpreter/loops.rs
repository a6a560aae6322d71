//! The rounds of a loop: all of them, or those that a lookup finds.

use std::ops::{Range, RangeInclusive};

use bestplay_input::Cells;

use super::{Flow, Machine, RunError, RunResult};
use crate::lookup::{Matches, chosen};
use crate::program::{Lookup, Loop};

pub(super) enum Indexes<'a> {
    All(RangeInclusive<i64>),
    /// Some places among the indexes of a lookup.
    Found(&'a Cells, Range<usize>),
}

impl Iterator for Indexes<'_> {
    type Item = i64;

    #[inline]
    fn next(&mut self) -> Option<i64> {
        match self {
            Indexes::All(indexes) => indexes.next(),
            Indexes::Found(indexes, places) => places.next().map(|place| indexes.get(place)),
        }
    }
}

impl<'a> Machine<'a> {
    /// Runs `body` for each value of `loops`, until it ends otherwise than with [`Flow::Next`].
    pub fn each(
        &mut self,
        loops: &[Loop],
        body: &mut dyn FnMut(&mut Self) -> RunResult<Flow>,
    ) -> RunResult<Flow> {
        let Some((first, rest)) = loops.split_first() else { return body(self) };
        for index in self.indexes(first, true)? {
            self.round(first.low.span.to(first.high.span))?;
            self.bind(first, index);
            let reads = self.reads_so_far();
            if !first.filter.as_ref().map_or(Ok(true), |filter| self.holds(filter))? {
                self.forget_reads_after(reads);
                continue;
            }
            match self.each(rest, body)? {
                Flow::Next => {}
                other => return Ok(other),
            }
        }
        Ok(Flow::Next)
    }

    pub fn bind(&mut self, each: &Loop, index: i64) {
        // The characters of a text are numbered from 1.
        self.locals[each.variable] =
            each.through.map_or(index, |text| self.values.0[text].cells.get(index as usize - 1));
    }

    /// The rounds that must be tried. `runs_body` says that each will run the loop's own body.
    #[inline(never)]
    pub(super) fn indexes(&mut self, each: &Loop, runs_body: bool) -> RunResult<Indexes<'a>> {
        if let Some((number, matches)) = chosen(self.matches, each)
            && let lookup = &self.program.lookups[number]
            && (runs_body || lookup.is_by_filter)
        {
            let reads = self.reads_so_far();
            let found = self.look_up(lookup, matches);
            self.forget_reads_after(reads);
            match found {
                Ok(Some(places)) => return Ok(Indexes::Found(&matches.indexes, places)),
                // If the error is real, one of the rounds meets it in its turn.
                Ok(None) | Err(RunError::Problem(_)) => {}
                Err(stopped) => return Err(stopped),
            }
        }
        Ok(Indexes::All(self.value(&each.low)?..=self.value(&each.high)?))
    }

    fn look_up(&mut self, lookup: &Lookup, matches: &Matches) -> RunResult<Option<Range<usize>>> {
        for exception in &lookup.exceptions {
            if self.holds(exception)? {
                return Ok(None);
            }
        }
        for probe in &lookup.probes {
            self.value(probe)?;
        }
        Ok(Some(matches.span(self.value(&lookup.key)?)))
    }
}
