//! Makes an input smaller while something stays true of it.

mod edit;
mod minor;

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use bestplay_base::Instant;
use bestplay_base::budget::Budget;
use edit::{Edit, Editor, Reduction, Size};
use minor::{Minor, Operation};

use super::schema::{Cases, Field, Graph, Item, Schema, Settings};
use super::values::{Array, Values};
use super::write::write;

/// Says whether a valid input, as text, still has the property; `None` to stop.
pub type Test<'a> = dyn FnMut(&str) -> Option<bool> + 'a;

struct Shrinker<'a> {
    editor: Editor<'a>,
    cases: Vec<Values>,
    deadline: Instant,
    /// Hashes, since thousands of large inputs would fill the memory.
    tried: HashSet<u64>,
    hasher: RandomState,
    test: &'a mut Test<'a>,
    /// Something has helped since this round began.
    has_shrunk: bool,
}

/// The smallest input that was found, which is the last for which `test` said yes, and whether
/// everything was tried.
pub fn shrink<'a>(
    schema: &'a Schema,
    settings: &'a Settings,
    cases: Vec<Values>,
    budget: &'a Budget<'a>,
    deadline: Instant,
    test: &'a mut Test<'a>,
) -> (Vec<Values>, bool) {
    let hasher = RandomState::new();
    let tried = HashSet::from([hasher.hash_one(write(schema, &cases))]);
    let editor = Editor { schema, settings, budget };
    let mut shrinker = Shrinker { editor, cases, deadline, tried, hasher, test, has_shrunk: true };
    while std::mem::take(&mut shrinker.has_shrunk) {
        if shrinker.round().is_none() {
            return (shrinker.cases, false);
        }
    }
    (shrinker.cases, true)
}

/// `len`, half of it, and so on down to 1.
fn halves(len: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(len), |len| Some(len / 2)).take_while(|&len| len > 0)
}

fn longest_word(array: &Array) -> usize {
    let Some(ragged) = &array.ragged else { return array.cells.len() };
    ragged.lengths.iter().max().unwrap_or(0) as usize
}

impl Shrinker<'_> {
    /// Tries everything once. Like all steps, it gives `None` to stop.
    fn round(&mut self) -> Option<()> {
        let least = match &self.editor.schema.cases {
            Cases::Counted(range) => range.start().unsigned_abs().max(1) as usize,
            _ => 1,
        };
        for by in halves(self.cases.len().saturating_sub(least)) {
            let mut at = 0;
            while at + by <= self.cases.len() && self.cases.len() - by >= least {
                if !self.offer([&self.cases[..at], &self.cases[at + by..]].concat())? {
                    at += by;
                }
            }
        }
        for case in 0..self.cases.len() {
            for graph in self.editor.schema.graphs() {
                self.shrink_graph(case, graph)?;
            }
            self.shorten(case)?;
        }
        for case in 0..self.cases.len() {
            self.respell(case)?;
            self.simplify(case)?;
        }
        Some(())
    }

    /// Removes, or else contracts, ever smaller blocks of edges.
    fn shrink_graph(&mut self, case: usize, graph: &Graph) -> Option<()> {
        let edges = |this: &Self| this.cases[case].0[graph.ends[0]].cells.len();
        self.take_minor(case, graph, &Operation::Compact)?;
        for by in halves(edges(self)) {
            let mut end = edges(self);
            while let Some(at) = end.checked_sub(by) {
                for operation in [Operation::Remove, Operation::Contract, Operation::Merge] {
                    if self.take_minor(case, graph, &operation(at..end))? {
                        break;
                    }
                }
                end = at.min(edges(self));
            }
            self.take_minor(case, graph, &Operation::Compact)?;
        }
        Some(())
    }

    fn take_minor(&mut self, case: usize, graph: &Graph, operation: &Operation) -> Option<bool> {
        self.go_on()?;
        match Minor::new(self.editor.schema, graph, &self.cases[case], operation, self.editor.budget) {
            Ok(minor) if minor.kept_edges.gone() + minor.kept_vertices.gone() > 0 => {
                self.edit(case, Edit::Graph(&minor))
            }
            _ => Some(false),
        }
    }

    /// Replaces each letter, wherever it stands, by the first that will do of the plainest few.
    fn respell(&mut self, case: usize) -> Option<()> {
        const PLAINEST: usize = 4;
        for field in self.editor.schema.fields().filter(|field| field.word.is_some()) {
            let Some(allowed) = self.editor.allowed(field, &self.cases[case]) else { continue };
            for from in self.cases[case].0[field.slot].cells.iter().collect::<BTreeSet<_>>() {
                for index in (allowed.plainest_index()..=allowed.last_index()).take(PLAINEST) {
                    if self.edit(case, Edit::Respell { from, to: allowed.at(index) })? {
                        break;
                    }
                }
            }
        }
        Some(())
    }

    fn length(&self, case: usize, size: Size) -> usize {
        let arrays = &self.cases[case].0;
        let words = self.editor.schema.fields().filter(|field| field.word.is_some());
        match size {
            Size::Number { slot, cell } => match &arrays[slot].cells {
                cells if cell < cells.len() => usize::try_from(cells.get(cell)).unwrap_or(0),
                _ => 0,
            },
            Size::Open { slot, axis } => arrays[slot].axes[axis].len,
            Size::Word { slot, row: None } => arrays[slot].cells.len(),
            Size::Word { slot, row: Some(row) } if row < arrays[slot].axes[0].len => {
                arrays[slot].slice(1, row).0.len
            }
            Size::Word { .. } => 0,
            Size::AllWords => words.map(|field| longest_word(&arrays[field.slot])).max().unwrap_or(0),
        }
    }

    fn shorten(&mut self, case: usize) -> Option<()> {
        /// Each multiplies the runs.
        const MOST_SINGLES: usize = 3;
        let is_single = |field: &&Field| {
            field.domain.is_numbers() && !field.is_count() && self.cases[case].0[field.slot].axes.is_empty()
        };
        let singles = self.editor.schema.fields().filter(is_single).map(|field| field.slot);
        let singles: Vec<usize> = singles.take(MOST_SINGLES).collect();
        for size in self.sizes(case) {
            let length = |this: &Self| this.length(case, size);
            let is_word = matches!(size, Size::Word { .. } | Size::AllWords);
            for by in halves(length(self)) {
                // Taking out the very middle keeps a palindrome one.
                while is_word && let Some(rest) = length(self).checked_sub(by) {
                    let middle = Edit::Shorten { size, by, at: rest / 2, renumbers: false, along: None };
                    if !self.edit(case, middle)? {
                        break;
                    }
                }
                // From the end, since what comes first is more often needed.
                let mut end = length(self);
                while let Some(at) = end.checked_sub(by) {
                    let mut shorten =
                        |renumbers, along| self.edit(case, Edit::Shorten { size, by, at, renumbers, along });
                    let mut is_shorter = shorten(false, None)? || !is_word && shorten(true, None)?;
                    for &slot in &singles {
                        is_shorter = is_shorter || shorten(false, Some(slot))?;
                    }
                    end = at.min(length(self));
                }
            }
        }
        Some(())
    }

    fn simplify(&mut self, case: usize) -> Option<()> {
        while self.edit(case, Edit::HalveAll)? {}
        self.lower(case, |step| Edit::SimplifyAll { step })?;
        let fields = self.editor.schema.fields().filter(|field| !field.is_size || !field.extents.is_empty());
        for slot in fields.map(|field| field.slot) {
            let cells = self.cases[case].0[slot].cells.len();
            for len in halves(cells) {
                for at in (0..cells).step_by(len) {
                    let edit = |step| Edit::Simplify { slot, at, len, step };
                    self.edit(case, edit(Reduction::AllTheWay))?;
                    if len == 1 || len == cells {
                        self.lower(case, edit)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Halves numbers while that helps, then gallops down, so that a threshold takes O(log n) tests.
    fn lower(&mut self, case: usize, edit: impl Fn(Reduction) -> Edit<'static>) -> Option<()> {
        while self.edit(case, edit(Reduction::Halfway))? {}
        // A failure that needs a number to be odd, or a multiple, is lost by halving and by small steps.
        for multiple in [4, 12, 60] {
            self.edit(case, edit(Reduction::ByMultiple(multiple)))?;
        }
        let mut by: u64 = 1;
        while self.edit(case, edit(Reduction::By(by)))? {
            by = by.checked_mul(2).unwrap_or(by);
        }
        for shift in 1..=by.ilog2() {
            self.edit(case, edit(Reduction::By(by >> shift)))?;
        }
        Some(())
    }

    fn sizes(&self, case: usize) -> Vec<Size> {
        let mut sizes = Vec::new();
        let all_cells = self.weight(&self.cases[case]).0;
        for item in &self.editor.schema.items {
            if let Item::Lines(lines) = item
                && lines.extent.is_open()
            {
                sizes.push(Size::Open { slot: lines.fields[0].slot, axis: 0 });
            }
            for &Field { slot, ref extents, is_size, ref word, .. } in item.fields() {
                if word.is_some() {
                    sizes.extend((!sizes.contains(&Size::AllWords)).then_some(Size::AllWords));
                    match self.cases[case].0[slot].axes[..] {
                        [lines, _] => {
                            sizes.extend((0..lines.len).map(|row| Size::Word { slot, row: Some(row) }))
                        }
                        _ => sizes.push(Size::Word { slot, row: None }),
                    }
                    continue;
                }
                let cells = &self.cases[case].0[slot].cells;
                // An array may give a size by its own length, and then hold numbers far too large to be one.
                let is_length = |&cell: &usize| extents.is_empty() || cells.get(cell) <= all_cells as i64;
                let lengths = (0..if is_size { cells.len() } else { 0 }).filter(is_length);
                sizes.extend(lengths.map(|cell| Size::Number { slot, cell }));
                let open = (0..extents.len()).filter(|&axis| extents[axis].is_open());
                sizes.extend(open.map(|axis| Size::Open { slot, axis }));
            }
        }
        sizes
    }

    /// On a large input, many edits in a row may be invalid and never come to the test.
    fn go_on(&self) -> Option<()> {
        self.editor.budget.check().ok().filter(|()| Instant::now() < self.deadline)
    }

    fn edit(&mut self, case: usize, edit: Edit) -> Option<bool> {
        self.go_on()?;
        let Ok(edited) = self.editor.fitted(&self.cases[case], edit) else { return Some(false) };
        if self.weight(&edited) >= self.weight(&self.cases[case]) {
            return Some(false);
        }
        let mut cases = self.cases.clone();
        cases[case] = edited;
        self.offer(cases)
    }

    fn offer(&mut self, cases: Vec<Values>) -> Option<bool> {
        self.go_on()?;
        let text = write(self.editor.schema, &cases);
        let is_kept = self.tried.insert(self.hasher.hash_one(&text)) && (self.test)(&text)?;
        if is_kept {
            self.cases = cases;
            self.has_shrunk = true;
        }
        Some(is_kept)
    }

    /// What shrinking lowers: the cells, and then how far they are from plain.
    fn weight(&self, values: &Values) -> (usize, u128) {
        let mut distance = 0;
        for field in self.editor.schema.fields() {
            let plainest = match self.editor.allowed(field, values) {
                Some(allowed) if !field.domain.is_numbers() => allowed.plainest(),
                _ => 0,
            };
            let cells = values.0[field.slot].cells.iter();
            distance += cells.map(|cell| u128::from(cell.abs_diff(plainest))).sum::<u128>();
        }
        (self.editor.schema.cells(values), distance)
    }
}
