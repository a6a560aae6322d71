//! Works out the lookups of some code for one case, and chooses the best for each loop.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::{Axis, Cells, Values};

use super::interpreter::{Machine, RunError};
use super::lookup::{Column, Matches};
use super::program::{Expression, Kind, Lookup, Node, Program};

/// Places among the matches have 32 bits.
const MOST_ENTRIES: usize = 1 << 30;

/// By lookup: its matches, if a loop within `code` is to use it.
pub fn matches_for<'p>(
    program: &'p Program,
    values: &Values,
    code: impl IntoIterator<Item = Node<'p>>,
    budget: &Budget,
) -> Result<Vec<Option<Matches>>, Stopped> {
    let mut all: Vec<_> = program.lookups.iter().map(|_| None).collect();
    if all.is_empty() {
        return Ok(all);
    }
    let mut loops = BTreeSet::new();
    for node in program.nodes(code) {
        if let Node::Loop(each) = node {
            loops.insert((each.lookups.start, each.lookups.end));
        }
    }
    let machine = Machine::for_constants(program, values, budget, Vec::new());
    let mut matcher = Matcher { program, values, budget, machine };
    for (first, end) in loops {
        if let Some((lookup, matches)) = matcher.best(first..end)? {
            budget.listener().took(if program.lookups[lookup].is_joint() {
                "joint lookup"
            } else {
                "lookup"
            });
            all[lookup] = Some(matches);
        }
    }
    Ok(all)
}

struct Matcher<'a> {
    program: &'a Program,
    values: &'a Values,
    budget: &'a Budget<'a>,
    machine: Machine<'a>,
}

impl<'a> Matcher<'a> {
    /// That of a loop's lookups which finds the fewest rounds. A joint one is the last of them.
    fn best(&mut self, numbers: Range<usize>) -> Result<Option<(usize, Matches)>, Stopped> {
        let joint_from = self.budget.tuning().compiler.joint_lookup_from;
        let mut best: Option<(usize, Matches)> = None;
        for number in numbers {
            let lookup = &self.program.lookups[number];
            let to_beat = best.as_ref().map(|(_, best)| (best.finds(), best.all().start as u64));
            if lookup.is_joint() && to_beat.is_some_and(|(finds, entries)| finds < joint_from * entries) {
                continue;
            }
            match self.matches(lookup) {
                Ok(Some(matches)) if to_beat.is_none_or(|(finds, _)| matches.finds() < finds) => {
                    best = Some((number, matches));
                }
                // Trying each round meets that error in its turn, if it is a real one.
                Ok(_) | Err(RunError::Problem(_)) => {}
                Err(RunError::Stopped(stopped)) => return Err(*stopped),
            }
        }
        Ok(best)
    }

    /// `None` if the lookup would not pay.
    fn matches(&mut self, lookup: &Lookup) -> Result<Option<Matches>, RunError> {
        let low = self.machine.reset_rounds().value(&lookup.ends[0])?;
        let high = self.machine.value(&lookup.ends[1])?;
        let tuning = &self.budget.tuning().compiler;
        let fewest =
            if lookup.is_parameter { tuning.fewest_looked_up_values } else { tuning.fewest_looked_up_rounds };
        let Some(rounds) = Axis::between(low, high).filter(|rounds| rounds.len >= fewest) else {
            return Ok(None);
        };
        if rounds.len > tuning.most_rounds_per_cell * self.largest_array(&lookup.columns)
            || rounds.len * lookup.columns.len() >= MOST_ENTRIES
        {
            return Ok(None);
        }
        let mut measures = Vec::new();
        for measured in &lookup.measured {
            measures.push(self.column(measured, lookup, rounds)?.bounds);
        }
        let mut columns = Vec::new();
        for written in &lookup.columns {
            let parts = written.iter().map(|column| self.column(column, lookup, rounds));
            let parts = parts.collect::<Result<Vec<_>, _>>()?;
            if lookup.is_joint() {
                columns.push(Column::hashed(&parts, rounds.len, self.budget)?);
            } else {
                columns.extend(parts);
            }
        }
        let matches = Matches::new(&columns, low, rounds.len, lookup.may_try_all, self.budget)?;
        // The value of the rest counts only if every key leaves a rest.
        if lookup.rest.is_some() && matches.sizes().any(|size| size == rounds.len as u64) {
            return Ok(None);
        }
        Ok(Some(Matches { measures, ..matches }))
    }

    fn largest_array(&self, columns: &[Vec<Expression>]) -> usize {
        let cells = |node| match node {
            Node::Expression(Expression { kind: Kind::Read(place), .. }) => {
                self.values.0[place.variable].cells.len()
            }
            _ => 0,
        };
        self.program.nodes(columns.iter().flatten().map(Node::Expression)).map(cells).max().unwrap_or(0)
    }

    fn column(
        &mut self,
        written: &Expression,
        lookup: &Lookup,
        rounds: Axis,
    ) -> Result<Column<'a>, RunError> {
        let last = rounds.first + (rounds.len as i64 - 1);
        if let Kind::Read(place) = &written.kind
            && let [Expression { kind: Kind::Read(index), .. }] = &*place.indexes
            && index.variable == lookup.counter
            && let array = &self.values.0[place.variable]
            && let (Some(first), Some(_)) = (array.axes[0].offset(rounds.first), array.axes[0].offset(last))
        {
            return Ok(Column::new(Cow::Borrowed(&array.cells), first, rounds.len));
        }
        let mut cells = Cells::default();
        self.budget.reserve::<i64>(rounds.len)?;
        for (round, index) in (rounds.first..=last).enumerate() {
            self.budget.pace(round)?;
            self.machine.locals[lookup.counter] = index;
            cells.push(self.machine.value(written)?);
        }
        Ok(Column::new(Cow::Owned(cells), 0, rounds.len))
    }
}
