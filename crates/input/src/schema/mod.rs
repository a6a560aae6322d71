//! What an input must look like.

mod allowed;
mod cases;
mod constraints;
mod domain;
mod field;
mod graph;
mod linear;
mod word;

use std::sync::Arc;

pub use allowed::{Allowed, character};
pub use cases::{Cases, Framing};
pub use constraints::{Constraints, Premises};
pub use domain::Domain;
pub use field::{Demands, Extent, Field, FieldLayout, Magnitude};
pub use graph::{Graph, GraphSizes, Properties, count_of};
pub use linear::{Constraint, Linear, Term};
pub use word::Word;

use super::values::{Axis, MOST_CELLS, Values};
use bestplay_base::budget::{Budget, Stopped};
use bestplay_text::Diagnostic;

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

/// A formula that cannot fail.
pub fn formula(value: impl Fn(&Values) -> i64 + Send + Sync + 'static) -> Formula {
    Arc::new(move |values, _| Ok(value(values)))
}

impl Settings {
    pub fn get(&self, name: &str) -> Option<i64> {
        self.0.iter().rev().find(|(given, _)| given == name).map(|&(_, value)| value)
    }
}

impl Assumption {
    pub(super) fn holds(&self, values: &Values, budget: &Budget) -> Result<bool, Error> {
        Ok((self.test)(values, budget)? != 0)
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
