//! The input of a case, laid out as its rules declare it.

use std::collections::BTreeSet;

use bestplay_base::budget::Budget;
use bestplay_input::Array;
use bestplay_language::program::{Definition, Graph, Id, Setup};
use bestplay_puzzle::scene::Room;
use bestplay_puzzle::sheet::{Block, Cell, ConstantCell, InputEdge, InputGraph, Row, Sheet};
use bestplay_text::{plural, with_point};

use super::case::RulesCase;
use super::implied;

/// A larger graph is shown only as its records.
const MOST_VERTICES: u64 = 40;
const MOST_EDGES: usize = 80;

impl RulesCase {
    pub(super) fn input_sheet(&self, focus: &[ConstantCell], room: Room) -> Sheet {
        let (program, values) = (&self.rules.program, &self.instance.values.0);
        let mut sheet = Sheet::default();
        let single = |id: Id| [program.variables[id].name.clone(), self.constant_text(id, 0)];
        for setup in &program.setup {
            if let Setup::Define(Definition::Option(id, ..)) = setup {
                sheet.singles.push(single(*id));
            }
            let mut ids: Vec<Id> = setup.fields().iter().map(|field| field.variable).collect();
            sheet.singles.extend(ids.extract_if(.., |id| values[*id].axes.is_empty()).map(single));
            let are_parallel = |&one: &Id, &other: &Id| {
                values[one].axes.len() == 1 && values[one].axes == values[other].axes
            };
            sheet.blocks.extend(ids.chunk_by(are_parallel).map(|ids| self.block(ids, focus, room)));
        }
        let is_input = |id: Id| program.fields().any(|field| field.variable == id);
        let read: BTreeSet<Id> = focus.iter().map(|cell| cell.array).collect();
        for id in read.into_iter().filter(|&id| !is_input(id) && !program.variables[id].name.is_empty()) {
            let block = self.block(&[id], focus, room);
            let note = format!(
                "The rules work `{}` out. {}",
                program.variables[id].name,
                block.note.unwrap_or_default()
            );
            sheet.blocks.push(Block { note: Some(note.trim_end().to_owned()), ..block });
        }
        sheet.blocks.retain(|block| !block.columns.is_empty());
        let scaled = program.fields().find(|field| field.places > 0);
        sheet.note = scaled.map(|field| {
            let name = &program.variables[field.variable].name;
            format!(
                "The rules, and so the values, count `{name}` in units of {}.",
                with_point(1, field.places)
            )
        });
        let implied = implied::graphs(&self.rules);
        sheet.graph = self.declared_graph().or(implied.first()).and_then(|graph| self.input_graph(graph));
        sheet
    }

    /// As the input has it.
    pub(super) fn constant_text(&self, id: Id, offset: usize) -> String {
        let value = self.instance.values.0[id].cells.get(offset);
        match self.rules.program.fields().find(|field| field.variable == id && field.places > 0) {
            Some(field) => with_point(value, field.places),
            None => self.rules.program.variables[id].of.plain(value),
        }
    }

    /// Lists with the same indexes, or one array with several.
    fn block(&self, ids: &[Id], focus: &[ConstantCell], room: Room) -> Block {
        let variable = &self.rules.program.variables[ids[0]];
        let array = &self.instance.values.0[ids[0]];
        let lines = Lines::of(array);
        let wanted =
            || focus.iter().filter(|cell| ids.contains(&cell.array)).map(|cell| lines.place_of(cell.offset));
        let rows = chosen(lines.starts.len(), wanted().map(|[row, _]| row), room.rows);
        let columns = chosen(lines.width, wanted().map(|[_, column]| column), room.columns);
        let index = |axis: usize, index: i128| variable.indexes[axis].plain(index as i64);
        let last = array.axes.len() - 1;

        let mut block = Block { corner: String::new(), columns: Vec::new(), rows: Vec::new(), note: None };
        block.columns =
            columns.iter().map(|column| Some(index(last, lines.first + (*column)? as i128))).collect();
        for &id in ids {
            let name = &self.rules.program.variables[id].name;
            for row in &rows {
                let Some(row) = *row else {
                    block.rows.push(Row { name: "\u{22ee}".into(), cells: Vec::new() });
                    continue;
                };
                let cell = |column: &Option<usize>| {
                    let offset = lines.offset_of(row, (*column)?)?;
                    let (at, text) = (ConstantCell { array: id, offset }, self.constant_text(id, offset));
                    Some(Cell { at, name: self.rules.program.variables[id].cell_name(array, offset), text })
                };
                let cells = columns.iter().map(cell).collect();
                let name = if last == 0 { name.clone() } else { lines.name_of(row, array, index) };
                block.rows.push(Row { name, cells });
            }
        }
        if last > 0 {
            block.corner.clone_from(&variable.name);
        }
        let shown = [&rows, &columns].map(|places| places.iter().flatten().count());
        block.note = (shown != [lines.starts.len(), lines.width]).then(|| match last {
            0 => format!("Only {} of {} are shown.", shown[1], lines.width),
            _ => format!(
                "Only {} of {} and {} of {} are shown.",
                shown[0],
                plural(lines.starts.len(), "row"),
                shown[1],
                plural(lines.width, "column")
            ),
        });
        block
    }

    fn input_graph(&self, graph: &Graph) -> Option<InputGraph> {
        let (program, values) = (&self.rules.program, &self.instance.values.0);
        let (low, high) = self.vertices(graph, &Budget::default())?;
        if high < low || high.abs_diff(low) >= MOST_VERTICES || values[graph.ends[0]].cells.len() > MOST_EDGES
        {
            return None;
        }
        let mut edges = Vec::new();
        for (offset, [from, to]) in self.edges(graph).enumerate() {
            let mut cells = Vec::from(graph.ends.map(|array| ConstantCell { array, offset }));
            for setup in &program.setup {
                let Setup::Define(Definition::Parents { id, .. }) = *setup else { continue };
                let to_parent = |[child, parent]: [i64; 2]| {
                    let offset =
                        values[id].axes[0].offset(child).filter(|&at| values[id].cells.get(at) == parent)?;
                    Some(ConstantCell { array: id, offset })
                };
                cells.extend(to_parent([from, to]).or(to_parent([to, from])));
            }
            let place = |vertex: i64| (low..=high).position(|other| other == vertex);
            edges.push(InputEdge {
                ends: [place(from)?, place(to)?],
                weight: self.weight(graph, offset),
                cells,
            });
        }
        let of = program.variables[graph.ends[0]].of;
        let properties = graph.properties;
        Some(InputGraph {
            vertices: (low..=high).map(|vertex| of.plain(vertex)).collect(),
            edges,
            is_declared: self.declared_graph().is_some(),
            is_directed: properties.is_directed,
            is_tree: properties.is_acyclic && properties.is_connected && !properties.is_directed,
            walkers: self.walkers((low, high)).map(|id| program.variables[id].name.clone()).collect(),
        })
    }
}

/// An array as lines along its last index.
struct Lines {
    /// By line: the offset of its first cell, its length, and its first column.
    starts: Vec<[usize; 3]>,
    /// The index of the first column, and the columns.
    first: i128,
    width: usize,
}

impl Lines {
    fn of(array: &Array) -> Lines {
        let (last, earlier) = (array.axes.len() - 1, &array.axes[..array.axes.len() - 1]);
        let lines = (0..earlier.iter().map(|axis| axis.len).product()).map(|line| array.slice(last, line));
        let first = lines.clone().map(|(axis, _)| axis.first).min().unwrap_or(0);
        let column = |index: i64| usize::try_from(index.abs_diff(first)).unwrap_or(usize::MAX);
        let starts: Vec<_> = lines.map(|(axis, start)| [start, axis.len, column(axis.first)]).collect();
        let width = starts.iter().map(|[_, len, column]| column.saturating_add(*len)).max().unwrap_or(0);
        Lines { starts, first: first.into(), width }
    }

    fn place_of(&self, offset: usize) -> [usize; 2] {
        let row = self.starts.partition_point(|&[start, len, _]| start + len <= offset);
        let [start, _, column] = self.starts[row];
        [row, column.saturating_add(offset - start)]
    }

    fn offset_of(&self, row: usize, column: usize) -> Option<usize> {
        let [start, len, first] = self.starts[row];
        Some(start + column.checked_sub(first).filter(|&along| along < len)?)
    }

    /// All its indexes but the last.
    fn name_of(&self, mut row: usize, array: &Array, index: impl Fn(usize, i128) -> String) -> String {
        let mut indexes = Vec::new();
        for (place, axis) in array.axes.iter().enumerate().rev().skip(1) {
            indexes.insert(0, index(place, i128::from(axis.first) + (row % axis.len) as i128));
            row /= axis.len;
        }
        indexes.join(",")
    }
}

/// At most `most` of `len` places: the first few, then those that are `wanted`, and then more of the first. `None` stands in each gap.
fn chosen(len: usize, wanted: impl Iterator<Item = usize>, most: usize) -> Vec<Option<usize>> {
    let mut places = BTreeSet::new();
    for place in (0..len.min(most / 4)).chain(wanted).chain(0..len) {
        if places.len() == most {
            break;
        }
        places.insert(place);
    }
    let mut chosen = Vec::new();
    let mut next = 0;
    for place in places {
        chosen.extend((place > next).then_some(None));
        chosen.push(Some(place));
        next = place + 1;
    }
    chosen.extend((next < len).then_some(None));
    chosen
}
