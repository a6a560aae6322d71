//! Finds the positions of an atlas, and their moves.

use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;
use bestplay_input::Value;
use hashbrown::HashMap;

use super::{Alternative, Atlas, Entry, Kind, Lead, Merit, Samples, Size};
use crate::{Branch, Case, Choice, Failure, Position, Worth};

/// The positions of each play of a lead that get their moves before any others do.
const LED_MOVES: usize = 400;
/// A window reaches this far to each side of a position.
const WINDOW_REACH: i64 = 6;
/// The samples along each side of a table, and of one that has a single row.
const SAMPLES: u64 = 64;
const SAMPLES_IN_A_ROW: u64 = 512;

pub(super) struct Survey<'a> {
    pub(super) case: &'a dyn Case,
    pub(super) atlas: Atlas,
    /// The entries of the lead, in order.
    pub(super) led: Vec<usize>,
    /// How many more it may add.
    pub(super) room: Size,
}

impl<'a> Survey<'a> {
    /// It has the start and the positions of `lead`, but no moves yet.
    pub(super) fn new(case: &'a dyn Case, lead: &Lead, size: Size, budget: &Budget) -> Result<Self, Failure> {
        let (format, scoring) = (case.format(), case.scoring());
        let kind = match (format.has_chance, format.has_players) {
            (true, _) => Kind::Chance,
            (false, true) => Kind::Players,
            _ if scoring.is_nominal() => Kind::Count,
            _ => Kind::Score,
        };
        let (entries, start, numbers) = (Vec::new(), Vec::new(), HashMap::new());
        let atlas = Atlas { kind, scoring, entries, start, is_whole: false, samples: None, numbers };
        let mut survey = Survey { case, atlas, led: Vec::new(), room: size };
        survey.add_start(case.openings(budget)?, budget);
        for play in &lead.plays {
            for (moves, (position, value)) in play.iter().enumerate() {
                if case.is_over(position, budget)? {
                    continue;
                }
                let entry = survey.add(position, budget);
                if let Some(value) = value.as_ref().filter(|_| kind == Kind::Score) {
                    survey.atlas.entries[entry].worth = Some(Worth::Is(value.clone()));
                }
                survey.led.extend((moves < LED_MOVES).then_some(entry));
            }
        }
        survey.room = size;
        survey.follow(&lead.route, budget);
        Ok(survey)
    }

    fn add_start(&mut self, openings: Vec<Branch>, budget: &Budget) {
        if let [only] = &openings[..] {
            self.atlas.start = only.parts.iter().map(|part| self.add(part, budget)).collect();
            return;
        }
        self.atlas.start = vec![0];
        self.atlas.entries.push(Entry { is_deal: true, ..blank(self.case.start(), false) });
        let label = "start".to_owned();
        let deal = Choice {
            number: 0,
            name: label.clone(),
            label,
            stand_in: None,
            reads: Vec::new(),
            branches: openings,
        };
        self.add_moves(0, vec![deal], budget);
    }

    pub(super) fn add(&mut self, position: &Position, budget: &Budget) -> usize {
        if let Some(entry) = self.atlas.entry_of(position) {
            return entry;
        }
        // Where the goal fails, so does the look for moves.
        let is_over = self.case.is_over(position, budget).unwrap_or(false);
        self.atlas.numbers.insert(position.clone(), self.atlas.entries.len());
        self.atlas.entries.push(blank(position.clone(), is_over));
        self.room.positions = self.room.positions.saturating_sub(1);
        self.atlas.entries.len() - 1
    }

    pub(super) fn is_full(&self) -> bool {
        self.room.positions == 0 || self.room.branches == 0
    }

    /// Gives an entry its moves, unless the rules fail there or they do not fit.
    pub(super) fn expand(&mut self, entry: usize, budget: &Budget) {
        if self.atlas.entries[entry].moves.is_none()
            && !self.is_full()
            && let Ok(choices) = self.case.choices(&self.atlas.entries[entry].position, budget)
        {
            self.add_moves(entry, choices, budget);
        }
    }

    fn add_moves(&mut self, entry: usize, choices: Vec<Choice>, budget: &Budget) {
        let branches = choices.iter().flat_map(|choice| &choice.branches);
        let size: usize = branches.map(|branch| branch.parts.len().max(1)).sum();
        let Some(left) = self.room.branches.checked_sub(size) else {
            self.room.branches = 0;
            return;
        };
        self.room.branches = left;
        let mut moves = Vec::new();
        for choice in choices {
            let entries = |branch: &Branch| branch.parts.iter().map(|part| self.add(part, budget)).collect();
            let parts = choice.branches.iter().map(entries).collect();
            moves.push(Alternative { choice, parts, worth: None, merit: Merit::Unknown });
        }
        self.atlas.entries[entry].moves = Some(moves);
    }

    /// Makes the moves of a best play with parts, and notes them as hints.
    fn follow(&mut self, route: &[u32], budget: &Budget) {
        let mut waiting: Vec<usize> = self.atlas.start.iter().rev().copied().collect();
        for &number in route.iter().take(LED_MOVES) {
            while waiting.pop_if(|part| self.atlas.entries[*part].is_over).is_some() {}
            let Some(entry) = waiting.pop() else { return };
            self.expand(entry, budget);
            let Some(place) = self.atlas.place_of(entry, number) else { return };
            self.led.push(entry);
            self.atlas.entries[entry].hint = Some(place);
            waiting.extend(self.atlas.entries[entry].moves()[place].parts[0].iter().rev());
        }
    }

    /// Breadth first from the lead, while there is room. `visit` is shown each entry once it has its moves, and says whether to go on.
    pub(super) fn spread(&mut self, budget: &Budget, mut visit: impl FnMut(&mut Self, usize) -> bool) {
        let mut order: Vec<usize> = self.led.iter().chain(&self.atlas.start).copied().collect();
        let mut is_visited = Vec::new();
        let mut next = 0;
        while let Some(&entry) = order.get(next) {
            next += 1;
            is_visited.resize(self.atlas.entries.len(), false);
            if std::mem::replace(&mut is_visited[entry], true) {
                continue;
            }
            self.expand(entry, budget);
            if budget.check().is_err() || !visit(self, entry) {
                return;
            }
            order.extend(self.atlas.entries[entry].moves().iter().flat_map(|it| it.parts.iter().flatten()));
        }
        self.atlas.is_whole = self.atlas.entries.iter().all(|entry| entry.moves.is_some());
    }

    /// Adds the cells of the table around the first positions of the lead, with their moves.
    pub(super) fn add_windows(&mut self, frame: &Frame, budget: &Budget) {
        for centre in self.led.clone() {
            let Some(mut values) = self.values_at(centre) else { return };
            let [rows, columns] = frame.variables.map(|variable| {
                let (range, value) = (&frame.ranges[variable], values[variable]);
                value.saturating_sub(WINDOW_REACH).max(*range.start())
                    ..=value.saturating_add(WINDOW_REACH).min(*range.end())
            });
            for row in rows {
                for column in columns.clone() {
                    (values[frame.variables[0]], values[frame.variables[1]]) = (row, column);
                    let Some(entry) = self.add_cell(frame, &values, budget) else { return };
                    self.expand(entry, budget);
                }
            }
            if self.is_full() {
                return;
            }
        }
    }

    /// All other variables are as at the start.
    pub(super) fn add_samples(&mut self, frame: &Frame, budget: &Budget) -> Option<Samples> {
        let mut values = self.values_at(*self.led.first()?)?;
        let [down, across] = frame.variables;
        let counts = if down == across { [1, SAMPLES_IN_A_ROW] } else { [SAMPLES; 2] };
        let first_entry = self.atlas.entries.len();
        let mut rows = Vec::new();
        for row in evenly(&frame.ranges[down], counts[0]) {
            let mut cells = Vec::new();
            for column in evenly(&frame.ranges[across], counts[1]) {
                (values[down], values[across]) = (row, column);
                cells.push(self.add_cell(frame, &values, budget)?);
            }
            rows.push(cells);
        }
        Some(Samples { variables: frame.variables, rows, first_entry })
    }

    fn values_at(&self, entry: usize) -> Option<Vec<i64>> {
        let number = |value| if let Value::Integer(number) = value { number.to_i64() } else { None };
        self.case
            .variables(&self.atlas.entries[entry].position)
            .into_iter()
            .map(|it| number(it.value))
            .collect()
    }

    fn add_cell(&mut self, frame: &Frame, values: &[i64], budget: &Budget) -> Option<usize> {
        let named: Vec<_> =
            frame.names.iter().cloned().zip(values.iter().map(|&value| value.into())).collect();
        Some(self.add(&self.case.position_of(&named).ok()?, budget))
    }
}

/// The box of all values that the variables of a game can have, and the two of them that have the most.
pub(super) struct Frame {
    names: Vec<String>,
    ranges: Vec<RangeInclusive<i64>>,
    variables: [usize; 2],
}

impl Frame {
    pub(super) fn of(case: &dyn Case) -> Option<Frame> {
        let ranges = case.ranges()?;
        let mut widest: Vec<usize> =
            (0..ranges.len()).filter(|&variable| span(&ranges[variable]) > 0).collect();
        widest.sort_by_key(|&variable| std::cmp::Reverse(span(&ranges[variable])));
        widest.truncate(2);
        let variables = [*widest.iter().min()?, *widest.iter().max()?];
        let names = case.variables(&case.start()).into_iter().map(|variable| variable.name).collect();
        Some(Frame { names, ranges, variables })
    }

    pub(super) fn cells(&self) -> u64 {
        self.ranges.iter().fold(1, |cells, range| cells.saturating_mul(span(range).saturating_add(1)))
    }
}

fn span(range: &RangeInclusive<i64>) -> u64 {
    range.end().abs_diff(*range.start())
}

/// At most `count` values, from its first to its last.
fn evenly(range: &RangeInclusive<i64>, count: u64) -> impl Iterator<Item = i64> {
    let gaps = (count - 1).min(span(range));
    let offset = move |place: u64| u128::from(span(range)) * u128::from(place) / u128::from(gaps.max(1));
    (0..=gaps).map(move |place| range.start().wrapping_add_unsigned(offset(place) as u64))
}

fn blank(position: Position, is_over: bool) -> Entry {
    Entry {
        position,
        is_over,
        is_deal: false,
        worth: None,
        moves: is_over.then(Vec::new),
        hint: None,
        best_unlisted: None,
    }
}
