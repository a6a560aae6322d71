//! Makes one change to a case, and fits the rest of it to the schema again.

use bestplay_base::budget::Budget;
use bestplay_text::Diagnostic;

use super::minor::{Minor, Selection};
use crate::bounds::{Bounds, fit_sum};
use crate::read::check_case;
use crate::schema::{Allowed, Error, Field, Item, Schema, Settings, Term, Word};
use crate::values::{Array, Axis, Values};

/// A change to one case, after which it is fitted to the schema again.
#[derive(Clone, Copy)]
pub(super) enum Edit<'a> {
    /// A size goes down by `by`, and the slices from `at` on go. The single number `along` goes down with it.
    Shorten { size: Size, by: usize, at: usize, renumbers: bool, along: Option<usize> },
    /// `len` cells from `at` on go towards the plainest value.
    Simplify { slot: usize, at: usize, len: usize, step: Reduction },
    /// All single numbers that are no sizes do so together.
    SimplifyAll { step: Reduction },
    /// All numbers that are neither counts nor places are halved together, as a limit and the weights under it.
    HalveAll,
    /// In all words, one letter takes the place of another.
    Respell { from: i64, to: i64 },
    /// A graph becomes this one.
    Graph(&'a Minor<'a>),
}

/// How far a cell goes towards the plainest value.
#[derive(Clone, Copy)]
pub(super) enum Reduction {
    AllTheWay,
    Halfway,
    By(u64),
    /// By the greatest multiple of this.
    ByMultiple(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    /// A single number, or one cell of an array of sizes.
    Number { slot: usize, cell: usize },
    /// An axis whose length the input decides.
    Open { slot: usize, axis: usize },
    /// The length of a word, or within `input for` of that on one line.
    Word { slot: usize, row: Option<usize> },
    /// The lengths of all words together, which keeps what they share.
    AllWords,
}

/// Says which slices of an array stay.
#[derive(Clone, Copy)]
struct Cut<'a> {
    /// For an axis that none of `selections` fits, the slices from here on go.
    at: usize,
    selections: [Option<&'a Selection>; 2],
}

pub(super) struct Editor<'a> {
    pub(super) schema: &'a Schema,
    pub(super) settings: &'a Settings,
    pub(super) budget: &'a Budget<'a>,
}

impl Editor<'_> {
    /// A field's values, if they are the same on all lines and there are any.
    pub(super) fn allowed(&self, field: &Field, values: &Values) -> Option<Allowed> {
        if field.varies {
            return None;
        }
        let allowed = field.domain.allowed(values, self.budget).ok()?;
        (allowed.ends().0 <= allowed.ends().1).then_some(allowed)
    }

    fn bounds<'a>(&'a self, values: &'a Values) -> Bounds<'a> {
        Bounds { constraints: &self.schema.constraints, values, size: None, budget: self.budget }
    }

    /// `old` after the edit, with later arrays cut to their new sizes and values moved into range.
    pub(super) fn fitted(&self, old: &Values, edit: Edit) -> Result<Values, Error> {
        let mut new = Values::new(self.schema.slots);
        for item in &self.schema.items {
            let cut = Cut::new(edit, item);
            let open = |slot: usize, axis: usize| match edit {
                Edit::Shorten { size, by, .. } if size == (Size::Open { slot, axis }) => {
                    old.0[slot].axes[axis].len - by
                }
                Edit::Graph(minor) if axis == 0 && holds_edges(item, minor) => minor.edges.len(),
                _ => old.0[slot].axes[axis].len,
            };
            let lines = match item {
                Item::Lines(lines) => Some((&lines.extent, lines.fields[0].slot)),
                _ => None,
            };
            for field in item.fields() {
                let extents =
                    lines.into_iter().chain(field.extents.iter().map(|extent| (extent, field.slot)));
                let axes = extents.enumerate().map(|(index, (extent, slot))| {
                    let axis = extent.axis(&field.name, &new, self.budget)?;
                    Ok(Axis { len: if extent.is_open() { open(slot, index) } else { axis.len }, ..axis })
                });
                new.0[field.slot].axes = axes.collect::<Result<_, Error>>()?;
                let array = &old.0[field.slot];
                let mut cells = match (item, &field.word) {
                    (Item::Lines(lines), _) if field.is_uneven() => {
                        self.cut_rows(field, lines.index, array, &mut new, edit, cut)?
                    }
                    (_, Some(word)) => {
                        let len = self.word_length(field, word, None, array.cells.len(), &new, edit)?;
                        field.set_length(None, len, &mut new, self.budget)?;
                        cut.cells(array, &new.0[field.slot].axes)?
                    }
                    _ => cut.cells(array, &new.0[field.slot].axes)?,
                };
                if let Edit::Graph(minor) = edit
                    && holds_edges(item, minor)
                    && field.domain.is_numbers()
                    && !field.is_place
                    && array.axes == old.0[minor.graph.ends[0]].axes
                {
                    minor.hand_on(&array.cells, &mut cells);
                }
                change(field, &mut cells, edit, self.allowed(field, old), self.allowed(field, &new));
                self.meet_constraints(field, &mut cells, &new);
                new.0[field.slot].cells = cells.into_iter().collect();
            }
            if let Item::Define(define) = item {
                define(&mut new, self.settings, self.budget)?;
            }
        }
        // The tested program may count on a border that the reader does not ask for.
        if self.schema.fields().any(|field| field.has_its_border(old) && !field.has_its_border(&new)) {
            return Err(Diagnostic::new("the border is lost").into());
        }
        check_case(self.schema, &new, self.settings, self.budget)
    }

    /// Moves `cells` as little as the constraints demand, so that values which are tied shrink together.
    fn meet_constraints(&self, field: &Field, cells: &mut [i64], values: &Values) {
        let Some(Allowed::Range(range)) = self.allowed(field, values) else { return };
        let bounds = self.bounds(values);
        if bounds.binds(field.slot) {
            for (at, cell) in cells.iter_mut().enumerate() {
                let left = bounds.narrow(field.slot, Some(at), range.clone());
                *cell = (*cell).clamp(*left.start(), *left.end());
            }
        }
        if !self.schema.constraints.on(Term::Sum(field.slot)).is_empty() {
            let (least, most) = bounds.sums(field.slot, cells.len(), &range);
            let sum: i128 = cells.iter().map(|&cell| i128::from(cell)).sum();
            fit_sum(cells, &range, sum.clamp(least, most));
        }
    }

    /// [`Cut::cells`], for rows that each have their own length. `index` is the slot of the line's number.
    fn cut_rows(
        &self,
        field: &Field,
        index: usize,
        old: &Array,
        new: &mut Values,
        edit: Edit,
        cut: Cut,
    ) -> Result<Vec<i64>, Error> {
        let lines = new.0[field.slot].axes[0];
        let mut cells = Vec::new();
        for (row, old_row) in cut.kept(old.axes[0].len, lines.len)?.into_iter().enumerate() {
            new.set(index, lines.first + row as i64);
            let (before, start) = old.slice(1, old_row);
            let after = match &field.word {
                Some(word) => {
                    let len = self.word_length(field, word, Some(old_row), before.len, new, edit)?;
                    field.set_length(Some(row), len, new, self.budget)?.len()
                }
                None => field.begin_row(row, new, self.budget)?.map_or(before.len, |(axis, _)| axis.len),
            };
            cells.extend(cut.kept(before.len, after)?.into_iter().map(|along| old.cells.get(start + along)));
        }
        Ok(cells)
    }

    /// What the edit, and the values before it, leave of a word of `len` letters.
    fn word_length(
        &self,
        field: &Field,
        word: &Word,
        row: Option<usize>,
        len: usize,
        values: &Values,
        edit: Edit,
    ) -> Result<usize, Error> {
        let mut lengths = word.allowed_lengths(values, self.budget)?;
        if row.is_none() && !lengths.is_empty() {
            lengths = self.bounds(values).lengths(field.slot, lengths);
        }
        let len = match edit {
            Edit::Shorten { size, by, .. } if size == (Size::Word { slot: field.slot, row }) => len - by,
            Edit::Shorten { size: Size::AllWords, by, .. } => {
                len.saturating_sub(by).max(*lengths.start() as usize)
            }
            _ => len,
        };
        Ok(len.min(usize::try_from(*lengths.end()).unwrap_or(0)))
    }
}

fn holds_edges(item: &Item, minor: &Minor) -> bool {
    item.fields().iter().any(|field| minor.graph.ends.contains(&field.slot))
}

impl<'a> Cut<'a> {
    fn new(edit: Edit<'a>, item: &Item) -> Cut<'a> {
        match edit {
            Edit::Shorten { at, .. } => Cut { at, selections: [None; 2] },
            Edit::Graph(minor) => {
                // There may be as many vertices as edges.
                let mut selections = [Some(&minor.kept_vertices), Some(&minor.kept_edges)];
                if holds_edges(item, minor) {
                    selections.reverse();
                }
                Cut { at: usize::MAX, selections }
            }
            _ => Cut { at: 0, selections: [None; 2] },
        }
    }

    /// The places that stay of an axis whose length goes from `old` to `new`.
    fn kept(self, old: usize, new: usize) -> Result<Vec<usize>, Error> {
        let fits = |selection: &&Selection| selection.of == old as i128 && selection.kept.len() == new;
        if let Some(selection) = self.selections.into_iter().flatten().find(fits) {
            return Ok(selection.kept.clone());
        }
        let gone = old.checked_sub(new).ok_or_else(|| Diagnostic::new("the input would grow"))?;
        let first = self.at.min(new);
        Ok((0..first).chain(first + gone..old).collect())
    }

    /// The cells of `array` without the slices that `axes` no longer have.
    fn cells(self, array: &Array, axes: &[Axis]) -> Result<Vec<i64>, Error> {
        let mut offsets = vec![0];
        for (&old, &new) in array.axes.iter().zip(axes) {
            let kept = self.kept(old.len, new.len)?;
            let slice = |offset: usize| kept.iter().map(move |along| offset * old.len + along);
            offsets = offsets.into_iter().flat_map(slice).collect();
        }
        Ok(offsets.into_iter().map(|offset| array.cells.get(offset)).collect())
    }
}

/// Gives a field its part in `minor`: ends of edges, other vertices, or the number of either.
fn follow_minor(slot: usize, cells: &mut [i64], minor: &Minor) {
    if let Some(side) = minor.graph.ends.iter().position(|&end| end == slot) {
        for (cell, edge) in cells.iter_mut().zip(&minor.edges) {
            *cell = edge[side];
        }
    } else if minor.places.contains(&slot) {
        for cell in cells {
            *cell = minor.new_name(*cell);
        }
    } else if let [size] = cells {
        let gone = match Some(slot) {
            counter if counter == minor.sizes.vertices => minor.kept_vertices.gone(),
            counter if counter == minor.sizes.edges => minor.kept_edges.gone(),
            _ => 0,
        };
        *size = i64::try_from(i128::from(*size) - gone).unwrap_or(*size);
    }
}

fn change(field: &Field, cells: &mut [i64], edit: Edit, before: Option<Allowed>, allowed: Option<Allowed>) {
    let plainest = allowed.as_ref().map_or(0, Allowed::plainest);
    let simplify = |cell: &mut i64, step: Reduction| match step {
        Reduction::AllTheWay => *cell = plainest,
        _ if !field.domain.is_numbers() => {}
        Reduction::Halfway if cell.abs_diff(plainest) > 1 => *cell = cell.midpoint(plainest),
        Reduction::Halfway => {}
        Reduction::By(by) if *cell > plainest => *cell = cell.saturating_sub_unsigned(by).max(plainest),
        Reduction::By(by) => *cell = cell.saturating_add_unsigned(by).min(plainest),
        Reduction::ByMultiple(of) => {
            *cell =
                (i128::from(plainest) + (i128::from(*cell) - i128::from(plainest)) % i128::from(of)) as i64
        }
    };
    match edit {
        Edit::Simplify { slot, at, len, step } if slot == field.slot => {
            for cell in cells.iter_mut().skip(at).take(len) {
                simplify(cell, step);
            }
        }
        Edit::SimplifyAll { step } if !field.is_size && cells.len() == 1 => simplify(&mut cells[0], step),
        Edit::Shorten { size: Size::Number { slot, cell }, by, .. } if slot == field.slot => {
            cells[cell] -= by as i64
        }
        Edit::Shorten { by, along: Some(slot), .. } if slot == field.slot => {
            simplify(&mut cells[0], Reduction::By(by as u64))
        }
        Edit::HalveAll if !field.is_count() && !field.is_place => {
            cells.iter_mut().for_each(|cell| simplify(cell, Reduction::Halfway))
        }
        Edit::Respell { from, to } if field.word.is_some() => {
            for cell in cells.iter_mut().filter(|cell| **cell == from) {
                *cell = to;
            }
        }
        Edit::Graph(minor) => follow_minor(field.slot, cells, minor),
        _ => {}
    }
    let Some(Allowed::Range(range)) = allowed else { return };
    let low = *range.start();
    let high = *range.end();
    // Where the values are places, such as cities, those after the ones that went move down.
    if let (Edit::Shorten { at, by, renumbers: true, .. }, Some(before)) = (edit, before)
        && before.ends().1 > high
    {
        for cell in cells.iter_mut() {
            if cell.abs_diff(low) >= (at + by) as u64 && *cell > low {
                *cell -= by as i64;
            }
        }
    }
    if field.demands.distinct && cells.iter().any(|cell| !range.contains(cell)) {
        let mut sorted = cells.to_vec();
        sorted.sort_unstable();
        for cell in cells.iter_mut() {
            *cell = low.saturating_add(sorted.partition_point(|other| other < cell) as i64);
        }
    }
    for cell in cells {
        *cell = (*cell).clamp(low, high);
    }
}
