//! One slice of the table of values, for print: a window of its numbers, and a heat map of all of it.

use std::collections::{BTreeSet, HashMap};

use bestplay_puzzle::Worth;
use bestplay_puzzle::atlas::{Axis, Kind, Table};

use super::lines::shortened;
use super::matrix::{Field, Matrix};
use super::shapes::{Shapes, Spot};
use super::study::Values;

/// The tints of the best moves of a strategy. With more moves than these it has none.
const HUES: [&str; 6] = ["hue0", "hue1", "hue2", "hue3", "hue4", "hue5"];
const HEAT_SIDE: f64 = 420.0;
const HEAT_CELLS: usize = 100;

pub(super) struct Slice<'a> {
    values: &'a Values,
    table: &'a Table,
    /// The places of the variables that do not span it.
    pub(super) key: Vec<usize>,
    entries: HashMap<[usize; 2], usize>,
    /// The places on the two axes that some entry has, other than a sample.
    places: [Vec<usize>; 2],
}

impl<'a> Slice<'a> {
    pub(super) fn new(values: &'a Values, table: &'a Table, key: Vec<usize>) -> Self {
        let atlas = &values.atlas;
        let within = (0..atlas.entries.len()).filter(|&entry| table.slice_of(entry).as_ref() == Some(&key));
        let entries: HashMap<_, _> = within.map(|entry| (table.cell_of(entry), entry)).collect();
        let first_sample = atlas.samples.as_ref().map_or(usize::MAX, |samples| samples.first_entry);
        let places = [0, 1].map(|side| {
            let cells = entries.iter().filter(|(_, entry)| **entry < first_sample);
            Vec::from_iter(cells.map(|(cell, _)| cell[side]).collect::<BTreeSet<_>>())
        });
        Slice { values, table, key, entries, places }
    }

    /// Such as ` where fired = true`.
    pub(super) fn condition(&self) -> String {
        let axes = self.table.others().map(|axis| &self.table.axes[axis]).zip(&self.key);
        let parts: Vec<_> =
            axes.map(|(axis, &place)| format!("{} = {}", axis.name, axis.values[place])).collect();
        if parts.is_empty() { String::new() } else { format!(", where {}", parts.join(" and ")) }
    }

    pub(super) fn fits(&self, size: [usize; 2]) -> bool {
        self.values.atlas.is_whole && (0..2).all(|side| self.places[side].len() <= size[side])
    }

    /// The cells of the best play. It may leave the slice and come back.
    fn path(&self) -> Vec<Option<[usize; 2]>> {
        let cell =
            |&entry: &usize| (self.table.slice_of(entry)? == self.key).then(|| self.table.cell_of(entry));
        self.values.line.iter().map(cell).collect()
    }

    /// The labels that are best somewhere, if the player has a choice in a game with chance.
    pub(super) fn strategy(&self) -> Vec<(&'a str, &'static str)> {
        let atlas = &self.values.atlas;
        let chosen = atlas.entries.iter().filter(|entry| !entry.is_deal);
        let labels: BTreeSet<&str> = chosen.filter_map(|entry| entry.best_label()).collect();
        let has_map = atlas.kind == Kind::Chance && (2..=HUES.len()).contains(&labels.len());
        labels.into_iter().filter(|_| has_map).zip(HUES).collect()
    }

    /// Whether the heat map shows the strategy. The values say more where one move is best all over the slice, or where
    /// the best moves of most cells are not known.
    pub(super) fn maps_strategy(&self) -> bool {
        let entries = self.entries.values().map(|&entry| &self.values.atlas.entries[entry]);
        let open: Vec<_> = entries.filter(|entry| entry.worth.is_some() && !entry.is_over).collect();
        let labels: Vec<&str> = open.iter().filter_map(|entry| entry.best_label()).collect();
        let is_known = self.values.atlas.is_whole || 2 * labels.len() > open.len();
        is_known && labels.iter().any(|&label| label != labels[0]) && !self.strategy().is_empty()
    }

    /// At most `size` rows and columns, around where the play begins. With `shows_moves` it has the best moves in place of the values.
    pub(super) fn window(&self, size: [usize; 2], shows_moves: bool) -> Matrix {
        let (atlas, path, strategy) = (&self.values.atlas, self.path(), self.strategy());
        let centre = path.iter().flatten().next().copied().unwrap_or_default();
        let [rows, columns] = [0, 1].map(|side| {
            let (places, size) = (&self.places[side], size[side].min(self.places[side].len()));
            let first = places.partition_point(|&place| place < centre[side]).saturating_sub(size / 2);
            &places[first.min(places.len() - size)..][..size]
        });
        let is_play = atlas.kind != Kind::Chance && !(atlas.kind == Kind::Players && self.values.has_parts);
        let field = |cell: [usize; 2]| {
            let Some(entry) = self.entries.get(&cell).map(|&entry| &atlas.entries[entry]) else {
                return Field::default();
            };
            let best = entry.best_label().unwrap_or_default();
            let winner = entry.worth.as_ref().and_then(Worth::score).and_then(|score| score.winner());
            let hue = strategy.iter().find(|(label, _)| *label == best).map(|&(_, hue)| hue);
            Field {
                text: if shows_moves {
                    shortened(best, 8)
                } else {
                    entry.worth.as_ref().map_or("?".into(), |worth| atlas.brief(worth))
                },
                is_marked: is_play && path.contains(&Some(cell)),
                tint: winner.map(|winner| ["wins", "loses"][winner]).or(hue).unwrap_or_default(),
            }
        };
        let across = heads(&self.table.axes[self.table.across]);
        let down = self.table.down.map_or(Vec::new(), |down| heads(&self.table.axes[down]));
        let side = |row: usize| match down.is_empty() {
            true => vec![String::new()],
            false => down.iter().map(|(_, texts)| shortened(&texts[row], 24)).collect(),
        };
        let place = |cell: &Option<[usize; 2]>| {
            Some([rows.binary_search(&(*cell)?[0]).ok()?, columns.binary_search(&(*cell)?[1]).ok()?])
        };
        let has_arrows = is_play && !down.is_empty() && atlas.start.len() == 1 && !self.values.has_parts;
        let arrows = path
            .windows(2)
            .filter(|_| has_arrows)
            .filter_map(|pair| Some([place(&pair[0])?, place(&pair[1])?]));
        Matrix {
            top: across
                .iter()
                .map(|(name, texts)| {
                    (
                        shortened(name, 16),
                        columns.iter().map(|&column| shortened(&texts[column], 24)).collect(),
                    )
                })
                .collect(),
            side: if down.is_empty() {
                side(0)
            } else {
                down.iter().map(|(name, _)| shortened(name, 16)).collect()
            },
            rows: rows
                .iter()
                .map(|&row| (side(row), columns.iter().map(|&column| field([row, column])).collect()))
                .collect(),
            arrows: arrows.filter(|[from, to]| from != to).collect(),
        }
    }

    /// `None` if only some cells are known, and no samples.
    pub(super) fn heat(&self) -> Option<(Shapes, Spot)> {
        let atlas = &self.values.atlas;
        let [rows, columns]: [Vec<usize>; 2] = match &atlas.samples {
            Some(samples) if self.table.slice_of(samples.rows[0][0])? == self.key => [
                samples.rows.iter().map(|row| self.table.cell_of(row[0])[0]).collect(),
                samples.rows[0].iter().map(|&entry| self.table.cell_of(entry)[1]).collect(),
            ],
            _ if atlas.is_whole => self
                .places
                .each_ref()
                .map(|places| places.iter().copied().step_by(places.len().div_ceil(HEAT_CELLS)).collect()),
            _ => return None,
        };
        let number = |entry: &usize| Some(atlas.entries[*entry].worth.as_ref()?.score()?.approximately());
        let (low, high) = self
            .entries
            .values()
            .filter_map(number)
            .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let (left, top) = (70.0, 20.0);
        let strategy = if self.maps_strategy() { self.strategy() } else { Vec::new() };
        let tall = if rows.len() == 1 { 30.0 } else { HEAT_SIDE };
        let cell = (HEAT_SIDE / columns.len() as f64, tall / rows.len() as f64);
        let mut shapes = Shapes(r#"<g shape-rendering="crispEdges">"#.into());
        for (y, &row) in rows.iter().enumerate() {
            for (x, &column) in columns.iter().enumerate() {
                let Some((entry, value)) =
                    self.entries.get(&[row, column]).and_then(|entry| Some((*entry, number(entry)?)))
                else {
                    continue;
                };
                let best = atlas.entries[entry].best_label();
                let paint = match strategy.iter().find(|(label, _)| Some(*label) == best) {
                    Some((_, hue)) => format!(r#"class="{hue}""#),
                    None => format!(
                        r#"class="heat" opacity="{:.2}""#,
                        0.06 + 0.7 * (value - low) / (high - low).max(f64::MIN_POSITIVE)
                    ),
                };
                let (x, y) = (left + cell.0 * x as f64, top + cell.1 * y as f64);
                shapes.add(format_args!(
                    r#"<rect {paint} x="{x:.2}" y="{y:.2}" width="{:.2}" height="{:.2}"/>"#,
                    cell.0, cell.1
                ));
            }
        }
        shapes.0 += "</g>";
        let along = |places: &[usize], place: usize| {
            places.partition_point(|&other| other <= place).max(1) as f64 - 0.5
        };
        let mut stops: Vec<_> = (self.path().into_iter().flatten())
            .map(|[row, column]| {
                format!(
                    "{:.0} {:.0}",
                    left + cell.0 * along(&columns, column),
                    top + cell.1 * along(&rows, row)
                )
            })
            .collect();
        stops.dedup();
        if stops.len() > 1 && rows.len() > 1 && atlas.kind != Kind::Chance && !self.values.has_parts {
            shapes.add(format_args!(r#"<path class="own move" d="M{}"/>"#, stops.join("L")));
        }
        let end = |axis: &Axis, place: usize| shortened(&axis.values[place], 9);
        let across = &self.table.axes[self.table.across];
        shapes.text(
            (left, 8.0),
            &format!("{} = {}", shortened(&across.name, 16), end(across, columns[0])),
            "small muted left",
        );
        shapes.text((left + HEAT_SIDE, 8.0), &end(across, columns[columns.len() - 1]), "small muted right");
        if let Some(down) = self.table.down.map(|down| &self.table.axes[down]) {
            shapes.text((left - 6.0, top + 6.0), &end(down, rows[0]), "small muted right");
            shapes.text((left - 6.0, top + tall / 2.0), &shortened(&down.name, 9), "small muted right");
            shapes.text(
                (left - 6.0, top + tall - 6.0),
                &end(down, rows[rows.len() - 1]),
                "small muted right",
            );
        }
        Some((shapes, (left + HEAT_SIDE, top + tall)))
    }
}

/// The lines that head an axis, each with its name.
fn heads(axis: &Axis) -> Vec<(&String, &Vec<String>)> {
    [(&axis.name, &axis.values)]
        .into_iter()
        .chain(axis.lists.iter().map(|(name, items)| (name, items)))
        .collect()
}
