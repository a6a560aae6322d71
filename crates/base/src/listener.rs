//! What work has to say beside its answer: how each search went, and what it left unused.

use std::fmt;

use super::work::Work;

/// It hears nothing unless it says otherwise.
pub trait Listener: Sync {
    /// A method begins. If the program is ended from outside, that is all there is to report.
    fn attempting(&self, _method: &'static str, _reason: &'static str) {}

    /// A fast path with this name has been taken. Tests listen, to show that they have tried it.
    fn took(&self, _path: &'static str) {}

    /// A table is left out for its size, and other methods run.
    fn too_large(&self, _table: TableSize) {}

    /// A search has ended, with an answer or at a limit.
    fn searched(&self, _report: Report) {}

    /// A search begins without the estimate of its rules. `warning` says why, in one line.
    fn unused_estimate(&self, _warning: &dyn fmt::Display) {}
}

pub struct Nobody;

impl Listener for Nobody {}

/// How one search went.
#[derive(Clone, Debug)]
pub struct Report {
    /// The name that `--method` takes.
    pub method: &'static str,
    /// Why that method ran.
    pub reason: &'static str,
    /// `None` for a method that does not visit positions one by one.
    pub positions: Option<u64>,
    /// The faster methods that a line of the rules prevented.
    pub prevented: Vec<(&'static str, Obstacle)>,
    /// Why a rules file did not get a table.
    pub no_table: Option<Obstacle>,
    /// Why it got no method for deep puzzles.
    pub no_deep: Option<Obstacle>,
    /// All that was tried, in order.
    pub attempts: Vec<AttemptReport>,
    pub unproved: Unproved,
}

/// What a search has found short of an answer.
#[derive(Clone, Debug, Default)]
pub struct Unproved {
    /// The moves of its best play.
    pub route: Option<Vec<u32>>,
    /// No play has a better score.
    pub bound: Option<i64>,
}

impl Report {
    pub fn new(method: &'static str, reason: &'static str, positions: Option<u64>) -> Report {
        let [no_table, no_deep] = [None; 2];
        Report {
            method,
            reason,
            positions,
            prevented: Vec::new(),
            no_table,
            no_deep,
            attempts: Vec::new(),
            unproved: Unproved::default(),
        }
    }
}

/// How one attempt of a search went.
#[derive(Clone, Debug)]
pub struct AttemptReport {
    pub method: &'static str,
    pub work: Work,
    pub positions: u64,
    /// One of the few lasting words that `docs/methods.md` lists.
    pub end: &'static str,
    /// What more there is to say of that end.
    pub reason: Option<String>,
    /// It reached the limit on memory.
    pub filled_memory: bool,
    /// Its table, if that was too large to begin or has reached a limit.
    pub table: Option<TableSize>,
}

/// How large a table is, and what makes it so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableSize {
    /// The largest number stands for more.
    pub cells: u64,
    /// The lines that declare its variables, those with the most values first.
    pub lines: [Option<u32>; 3],
}

impl TableSize {
    /// Such as `lines 3, 4`.
    pub fn source(&self) -> String {
        let mut lines: Vec<u32> = self.lines.into_iter().flatten().collect();
        lines.sort_unstable();
        lines.dedup();
        let numbers: Vec<String> = lines.iter().map(u32::to_string).collect();
        format!("{} {}", if lines.len() == 1 { "line" } else { "lines" }, numbers.join(", "))
    }
}

impl fmt::Display for TableSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let over = if self.cells == u64::MAX { "over " } else { "" };
        write!(f, "{over}{} cells, from the ranges on {}", self.cells, self.source())
    }
}

/// Why a method cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub line: Option<u32>,
    /// A clause, whose subject is the line if there is one.
    pub what: &'static str,
}

impl Obstacle {
    pub fn new(what: &'static str) -> Obstacle {
        Obstacle { line: None, what }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line} {}", self.what),
            None => f.write_str(self.what),
        }
    }
}

/// Why the method that was insisted on cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub method: &'static str,
    pub obstacle: Obstacle,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the method `{}` cannot be used: {}", self.method, self.obstacle)
    }
}
