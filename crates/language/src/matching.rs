//! Works out the lookups of some code for one case, and chooses the best for each loop.

use std::borrow::Cow;
use std::collections::BTreeSet;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::{Axis, Cells, Values};

use super::interpreter::{Machine, RunError};
use super::lookup::{Column, Matches};
use super::program::{Expression, Kind, Lookup, Node, Program};

/// A parameter with fewer values, or another loop with fewer rounds, is better unrolled.
const FEWEST_VALUES: usize = 12;
const FEWEST_ROUNDS: usize = 65;
/// A loop with more rounds for each cell of the arrays in its columns gets no lookup, which could outgrow the input.
const MOST_ROUNDS_A_CELL: usize = 4;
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
        let mut built = Vec::new();
        for lookup in first..end {
            match matcher.matches(&program.lookups[lookup]) {
                Ok(matches) => built.extend(matches.map(|matches| (lookup, matches))),
                // Trying each round meets that error in its turn, if it is a real one.
                Err(RunError::Problem(_)) => {}
                Err(RunError::Stopped(stopped)) => return Err(*stopped),
            }
        }
        if built.len() > 1 {
            // This is how many rounds are found, if each round's value is the key once.
            built.sort_by_cached_key(|(_, matches)| matches.sizes().map(|size| size * size).sum::<u64>());
        }
        if let Some((lookup, matches)) = built.into_iter().next() {
            budget.listener().took("lookup");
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
    /// `None` if the lookup would not pay.
    fn matches(&mut self, lookup: &Lookup) -> Result<Option<Matches>, RunError> {
        let low = self.machine.reset_rounds().value(&lookup.ends[0])?;
        let high = self.machine.value(&lookup.ends[1])?;
        let fewest = if lookup.is_parameter { FEWEST_VALUES } else { FEWEST_ROUNDS };
        let Some(rounds) = Axis::between(low, high).filter(|rounds| rounds.len >= fewest) else {
            return Ok(None);
        };
        if rounds.len > MOST_ROUNDS_A_CELL * self.largest_array(&lookup.columns)
            || rounds.len * lookup.columns.len() >= MOST_ENTRIES
        {
            return Ok(None);
        }
        let mut measures = Vec::new();
        for measured in &lookup.measured {
            measures.push(self.column(measured, lookup, rounds)?.bounds);
        }
        let columns = lookup.columns.iter().map(|column| self.column(column, lookup, rounds));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let matches = Matches::new(&columns, low, rounds.len, lookup.may_try_all, self.budget)?;
        // The value of the rest counts only if every key leaves a rest.
        if lookup.rest.is_some() && matches.sizes().any(|size| size == rounds.len as u64) {
            return Ok(None);
        }
        Ok(Some(Matches { measures, ..matches }))
    }

    fn largest_array(&self, columns: &[Expression]) -> usize {
        let cells = |node| match node {
            Node::Expression(Expression { kind: Kind::Read(place), .. }) => {
                self.values.0[place.variable].cells.len()
            }
            _ => 0,
        };
        self.program.nodes(columns.iter().map(Node::Expression)).map(cells).max().unwrap_or(0)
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
