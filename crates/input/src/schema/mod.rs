//! What an input must look like.

mod allowed;
mod cases;
mod constraints;
mod domain;
mod graph;
mod linear;
mod word;

use std::ops::Range;
use std::sync::Arc;

pub use allowed::{Allowed, character};
pub use cases::{Cases, Framing};
pub use constraints::{Constraints, Premises};
pub use domain::Domain;
pub use graph::{Graph, GraphSizes, Properties, count_of};
pub use linear::{Constraint, Linear, Term};
pub use word::Word;

use super::values::{Axis, MOST_CELLS, Values};
use bestplay_base::budget::{Budget, Stopped};
use bestplay_text::{Diagnostic, quoted_character};

/// Why an input cannot be used.
#[derive(Debug)]
pub enum Error {
    Refused(Diagnostic),
    Stopped(Stopped),
}

/// The values given with `--set`. Of two for one name, the later holds.
#[derive(Clone, Debug, Default)]
pub struct Settings(pub Vec<(String, i64)>);

/// A number that follows from the values so far.
pub type Formula = Arc<dyn Fn(&Values, &Budget) -> Result<i64, Error> + Send + Sync>;
/// Works out some constants from the values so far.
pub type Definition = Box<dyn Fn(&mut Values, &Settings, &Budget) -> Result<(), Error> + Send + Sync>;

/// Makes a [`BatchTest`] for lines with these numbers, and at most so many at a time. That takes a while.
pub type BatchTester = Box<dyn Fn(&Values, Axis, usize, &Budget) -> Option<BatchTest> + Send + Sync>;

/// Takes the first of some lines, counted from 0, and their values. If it passes, each meets all assumptions
/// but those for tests.
pub type BatchTest = Box<dyn FnMut(usize, &[i64], &Budget) -> bool>;

pub struct Schema {
    pub cases: Cases,
    pub framing: Option<Framing>,
    /// The parts of one case, in order.
    pub items: Vec<Item>,
    pub slots: usize,
    /// What is understood of the assumptions.
    pub constraints: Constraints,
    /// Graphs that are only guessed at, and that no input is held to.
    pub implied: Vec<Graph>,
    pub lengths: Vec<Length>,
}

/// An axis of an array whose length is plain from its declaration.
#[derive(Clone, Copy)]
pub struct Length {
    pub array: usize,
    pub axis: usize,
    /// The slot of the number that it is, and what is added to that.
    pub size: Option<usize>,
    pub more: i64,
}

pub enum Item {
    Line(Vec<Field>),
    Lines(Lines),
    Assume(Assumption),
    Graph(Graph),
    Define(Definition),
}

/// A line for each value of an index. Each field is an array, whose first axis is the lines.
pub struct Lines {
    /// The slot that holds the index while a line is read.
    pub index: usize,
    pub extent: Extent,
    pub fields: Vec<Field>,
    pub assumptions: Vec<Assumption>,
    pub batch_tester: Option<BatchTester>,
}

pub struct Field {
    pub name: String,
    pub slot: usize,
    pub extents: Vec<Extent>,
    /// The indexes of each line's row, if they differ from line to line. Its one extent is then empty.
    pub ragged: Option<Extent>,
    /// Its one extent is then empty too. Within `input for`, its array is ragged.
    pub word: Option<Word>,
    pub domain: Domain,
    /// The domain differs from line to line.
    pub varies: bool,
    pub demands: Demands,
    /// The size of some later field depends on it.
    pub is_size: bool,
    /// It is the number of vertices of an implied graph.
    pub counts_vertices: bool,
    /// Its range depends on a count, as that of a vertex does.
    pub is_place: bool,
    pub layout: FieldLayout,
    /// For a single number that the largest input has as large as it may be.
    pub magnitude: Option<Magnitude>,
    /// The largest magnitude that is generated unless a size is asked for.
    pub usual: Option<u64>,
}

/// How an array departs from the usual layout when it is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldLayout {
    /// Whether a space stands between its cells. Otherwise that is so for numbers alone.
    pub is_spaced: Option<bool>,
    /// All its rows share one line.
    pub is_flat: bool,
}

/// Why a greater number is taken to make a larger case, though it sizes no input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Magnitude {
    /// It sizes a part of the position.
    OfPosition,
    /// No other input bounds it, as `n` bounds a vertex.
    Alone,
}

/// The indexes of an array. Without `high`, the input decides how many there are.
pub struct Extent {
    pub low: Formula,
    pub high: Option<Formula>,
}

/// What the cells of an array must satisfy together.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    pub distinct: bool,
    pub once: Vec<i64>,
    pub some: Vec<i64>,
    pub border: Option<i64>,
    /// The border is drawn, but not asked of any input.
    pub is_border_for_tests: bool,
    /// Sets of values of which exactly one cell holds any. A definition checks this, not the reader.
    pub one_of: Vec<Vec<i64>>,
}

pub struct Assumption {
    /// Not 0 if it holds.
    pub test: Formula,
    pub message: String,
    /// Where it is stated, and how.
    pub origin: String,
    /// The slots that it depends on.
    pub reads: Vec<usize>,
    /// It binds only the inputs that we draw or shrink: `tests keep`.
    pub is_for_tests: bool,
}

impl Schema {
    /// Up to this, a cap on sizes can only make inputs smaller. `None` if some size has no limit to go by.
    pub fn harmless_cap(&self) -> Option<u64> {
        let lengths = self.fields().flat_map(|field| &field.word).map(|word| &word.lengths);
        let mut extents = self.fields().flat_map(|field| &field.extents).chain(lengths);
        let is_open = extents.any(Extent::is_open) || self.all_lines().any(|lines| lines.extent.is_open());
        if is_open || matches!(self.cases, Cases::ToEnd | Cases::Until(_)) {
            return None;
        }
        Some(self.fields().filter_map(|field| field.usual).min().unwrap_or(u64::MAX))
    }

    /// Whether `mark` can be a cell of some input, or part of the tokens that close it.
    pub(super) fn may_hold(&self, mark: char) -> bool {
        matches!(&self.cases, Cases::Until(tokens) if tokens.iter().any(|token| token.contains(mark)))
            || self.fields().any(|field| field.domain.may_hold(mark))
    }

    /// Whether `mark` can be a character of some word.
    pub(super) fn may_spell(&self, mark: char) -> bool {
        self.fields().any(|field| field.word.is_some() && field.domain.may_hold(mark))
    }

    /// Whether `tests keep` or a graph may leave no input that is as small as the ranges allow.
    pub(super) fn may_forbid_small_inputs(&self) -> bool {
        self.items.iter().any(|item| match item {
            Item::Graph(_) => true,
            Item::Assume(assumption) => assumption.is_for_tests,
            Item::Lines(lines) => lines.assumptions.iter().any(|assumption| assumption.is_for_tests),
            Item::Line(fields) => fields.iter().any(|field| field.demands.is_border_for_tests),
            Item::Define(_) => false,
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.items.iter().flat_map(Item::fields)
    }

    /// Whether the input decides the length of `field` and goes on after it, so that only a `]` can end it.
    pub(super) fn is_bracketed(&self, field: &Field) -> bool {
        field.extents.first().is_some_and(Extent::is_open) && self.goes_on_after(field)
    }

    /// The same for the records of an `input for`.
    pub(super) fn are_bracketed(&self, lines: &Lines) -> bool {
        lines.extent.is_open() && lines.fields.last().is_some_and(|last| self.goes_on_after(last))
    }

    fn goes_on_after(&self, field: &Field) -> bool {
        self.cases != Cases::One || self.fields().last().is_some_and(|last| last.slot != field.slot)
    }

    /// Whether each case begins with a bracket.
    pub(super) fn begins_with_list(&self) -> bool {
        match self.items.iter().find(|item| !item.fields().is_empty()) {
            Some(Item::Line(fields)) => self.is_bracketed(&fields[0]),
            Some(Item::Lines(lines)) => self.are_bracketed(lines),
            _ => false,
        }
    }

    /// The cells of all inputs of a case.
    pub fn cells(&self, values: &Values) -> usize {
        self.fields().map(|field| values.0[field.slot].cells.len()).sum()
    }

    /// The input in a slot, unless that holds some other constant.
    pub(super) fn field(&self, slot: usize) -> Option<&Field> {
        self.fields().find(|field| field.slot == slot)
    }

    fn all_lines(&self) -> impl Iterator<Item = &Lines> {
        self.items.iter().filter_map(|item| if let Item::Lines(lines) = item { Some(lines) } else { None })
    }

    /// The `input for` that a field stands in.
    pub(super) fn lines_of(&self, field: &Field) -> Option<&Lines> {
        self.all_lines().find(|lines| lines.fields.iter().any(|other| other.slot == field.slot))
    }

    /// The indexes of a field, with that of its `input for`.
    pub(super) fn rank(&self, field: &Field) -> usize {
        field.extents.len() + usize::from(self.lines_of(field).is_some())
    }

    /// The declared ones, and then the implied.
    pub(super) fn graphs(&self) -> impl Iterator<Item = &Graph> {
        let declared = self
            .items
            .iter()
            .filter_map(|item| if let Item::Graph(graph) = item { Some(graph) } else { None });
        declared.chain(&self.implied)
    }
}

impl Item {
    pub fn fields(&self) -> &[Field] {
        match self {
            Item::Line(fields) | Item::Lines(Lines { fields, .. }) => fields,
            _ => &[],
        }
    }
}

impl Field {
    /// A number, or an array of them, with no demands.
    pub fn numbers(name: &str, slot: usize, extents: Vec<Extent>, low: Formula, high: Formula) -> Field {
        Field {
            name: name.to_owned(),
            slot,
            extents,
            ragged: None,
            word: None,
            domain: Domain::Numbers(low, high),
            varies: false,
            demands: Demands::default(),
            is_size: false,
            counts_vertices: false,
            is_place: false,
            layout: FieldLayout::default(),
            magnitude: None,
            usual: None,
        }
    }

    /// One of its values, as messages show it.
    pub(super) fn quoted(&self, value: i64) -> String {
        if self.domain.is_numbers() { value.to_string() } else { quoted_character(character(value)) }
    }

    /// Whether its cells have the border that it declares, if any.
    pub(super) fn has_its_border(&self, values: &Values) -> bool {
        self.demands.border.is_none_or(|border| values.0[self.slot].breach_of_border(border).is_none())
    }

    /// Whether it says how many there are of something.
    pub fn is_count(&self) -> bool {
        self.is_size || self.counts_vertices
    }

    /// Gives the line `row` its indexes, in place of any that it or later lines had.
    /// `None` if the field's rows are all alike.
    pub(super) fn begin_row(
        &self,
        row: usize,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<Option<(Axis, Range<usize>)>, Error> {
        let Some(extent) = &self.ragged else { return Ok(None) };
        let axis = extent.axis(&self.name, values, budget)?;
        Ok(Some((axis, self.set_row(row, axis, values, budget)?)))
    }

    /// Gives a word its length, or within `input for` that of the line `row`. Returns where its cells lie.
    pub(super) fn set_length(
        &self,
        row: Option<usize>,
        len: usize,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<Range<usize>, Error> {
        let axis = Axis { first: 1, len };
        let Some(row) = row else {
            values.0[self.slot].axes = vec![axis];
            return Ok(0..len);
        };
        self.set_row(row, axis, values, budget)
    }

    fn set_row(
        &self,
        row: usize,
        axis: Axis,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<Range<usize>, Error> {
        let ragged = values.0[self.slot].ragged.get_or_insert_default();
        let start = row.checked_sub(1).map_or(0, |before| ragged.cells_of(before).end);
        if start + axis.len > MOST_CELLS {
            return Err(too_large(&self.name).into());
        }
        ragged.set_row(row, axis, start, budget)?;
        Ok(start..start + axis.len)
    }

    /// Within `input for`, whether each line has its own number of cells.
    pub(super) fn is_uneven(&self) -> bool {
        self.ragged.is_some() || self.word.is_some()
    }

    /// Whether it is written as one number, character or word.
    pub(super) fn is_one_token(&self) -> bool {
        self.extents.is_empty() || self.word.is_some()
    }

    /// A grid, or characters with the space among them, cannot share a line with what follows.
    pub(super) fn has_own_lines(&self) -> bool {
        self.extents.len() > 1 || matches!(&self.domain, Domain::Characters(listed) if listed.contains(&' '))
    }
}

/// A formula that cannot fail.
pub fn formula(value: impl Fn(&Values) -> i64 + Send + Sync + 'static) -> Formula {
    Arc::new(move |values, _| Ok(value(values)))
}

impl Settings {
    pub fn get(&self, name: &str) -> Option<i64> {
        self.0.iter().rev().find(|(given, _)| given == name).map(|&(_, value)| value)
    }
}

impl Demands {
    /// Whether at most one cell may hold `value`.
    pub(super) fn is_single(&self, value: &i64) -> bool {
        self.once.contains(value) || self.one_of.iter().any(|set| set.contains(value))
    }

    /// Those of `one_of` that no value of `once` meets already.
    pub(super) fn open_sets(&self) -> impl Iterator<Item = &Vec<i64>> {
        self.one_of.iter().filter(|set| !set.iter().any(|value| self.once.contains(value)))
    }
}

impl Assumption {
    pub(super) fn holds(&self, values: &Values, budget: &Budget) -> Result<bool, Error> {
        Ok((self.test)(values, budget)? != 0)
    }
}

impl Extent {
    /// Whether the input decides its length.
    pub(super) fn is_open(&self) -> bool {
        self.high.is_none()
    }

    /// The axis, which is empty if the input decides its length. `name` is the array's.
    pub(super) fn axis(&self, name: &str, values: &Values, budget: &Budget) -> Result<Axis, Error> {
        let first = (self.low)(values, budget)?;
        let Some(high) = &self.high else { return Ok(Axis { first, len: 0 }) };
        Ok(Axis::between(first, high(values, budget)?).ok_or_else(|| too_large(name))?)
    }
}

pub(super) fn too_large(name: &str) -> Diagnostic {
    Diagnostic::new(format!("`{name}` is too large: an array has at most {MOST_CELLS} cells"))
}

impl From<Diagnostic> for Error {
    fn from(cause: Diagnostic) -> Error {
        Error::Refused(cause)
    }
}

impl From<Stopped> for Error {
    fn from(cause: Stopped) -> Error {
        Error::Stopped(cause)
    }
}
