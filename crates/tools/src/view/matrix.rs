//! Values in rows and columns with their heads, as text and as shapes: a part of the input, or of the table.

use unicode_width::UnicodeWidthStr;

use super::shapes::{Shapes, Spot, heading, width_of};

const ROW: f64 = 28.0;
const HEAD_ROW: f64 = 18.0;
/// A single row that is wider than this is broken into several.
const WIDEST_ROW: f64 = 900.0;

#[derive(Default)]
pub(super) struct Matrix {
    /// The lines over the columns, each with its name.
    pub(super) top: Vec<(String, Vec<String>)>,
    /// The names of what stands before each row.
    pub(super) side: Vec<String>,
    pub(super) rows: Vec<(Vec<String>, Vec<Field>)>,
    /// The moves of a play, each from a row and a column to another.
    pub(super) arrows: Vec<[[usize; 2]; 2]>,
}

#[derive(Clone, Default)]
pub(super) struct Field {
    pub(super) text: String,
    pub(super) is_marked: bool,
    /// A class of `drawing.css`.
    pub(super) tint: &'static str,
}

impl Matrix {
    fn columns(&self) -> usize {
        self.top[0].1.len()
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        let fields = self.rows.iter().flat_map(|(_, fields)| fields).map(|field| &*field.text);
        self.top.iter().flat_map(|(_, heads)| heads).map(String::as_str).chain(fields)
    }

    /// In letters. The names of the top lines stand in the last.
    fn side_widths(&self) -> Vec<usize> {
        let width = |place: usize| {
            let top = self.top.iter().map(|(name, _)| name).filter(|_| place + 1 == self.side.len());
            let heads = self.rows.iter().map(|(heads, _)| &heads[place]);
            heads.chain([&self.side[place]]).chain(top).map(|text| text.width()).max().unwrap_or(0)
        };
        (0..self.side.len()).map(width).collect()
    }

    fn has_side_names(&self) -> bool {
        self.side.iter().any(|name| !name.is_empty())
    }

    /// Marked fields are in brackets. Columns that do not fit follow below.
    pub(super) fn text(&self, width: usize) -> Vec<String> {
        let right = |text: &str, width: usize| " ".repeat(width.saturating_sub(text.width())) + text;
        let widths = self.side_widths();
        let side = |heads: &[String]| {
            heads.iter().zip(&widths).map(|(head, &width)| right(head, width + 1)).collect::<String>()
        };
        let margin = widths.iter().map(|width| width + 1).sum::<usize>();
        let pitch = 2 + self.texts().map(UnicodeWidthStr::width).max().unwrap_or(1);
        let fits = (width.saturating_sub(margin + 1) / pitch).max(1);
        let mut lines = Vec::new();
        for first in (0..self.columns()).step_by(fits) {
            for (name, heads) in &self.top {
                let heads: String = heads
                    .iter()
                    .skip(first)
                    .take(fits)
                    .map(|head| right(&format!("{head} "), pitch))
                    .collect();
                lines.push(right(name, margin) + " " + &heads);
            }
            lines.extend(self.has_side_names().then(|| side(&self.side)));
            for (heads, fields) in &self.rows {
                let text = |Field { text, is_marked, .. }: &Field| {
                    if *is_marked { format!("[{text}]") } else { format!("{text} ") }
                };
                let fields: String =
                    fields.iter().skip(first).take(fits).map(|field| right(&text(field), pitch)).collect();
                lines.push(side(heads) + " " + &fields);
            }
            lines.push(String::new());
        }
        lines.pop();
        lines
    }

    pub(super) fn shapes(&self) -> (Shapes, Spot) {
        let pitch = self.texts().map(|text| 13.0 * width_of(text) + 16.0).fold(36.0, f64::max);
        let fits = if self.rows.len() > 4 || !self.arrows.is_empty() {
            self.columns()
        } else {
            (WIDEST_ROW / pitch) as usize
        };
        let mut all = Shapes::default();
        let mut size = (0f64, 0.0);
        for first in (0..self.columns()).step_by(fits.max(1)) {
            let (shapes, (wide, tall)) = self.part(first..self.columns().min(first + fits.max(1)), pitch);
            all.place((0.0, size.1), &shapes);
            size = (size.0.max(wide), size.1 + tall + 6.0);
        }
        (all, size)
    }

    fn part(&self, columns: std::ops::Range<usize>, pitch: f64) -> (Shapes, Spot) {
        let mut shapes = Shapes::default();
        let mut left = 0.0;
        let mut rights = Vec::new();
        for width in self.side_widths() {
            left += 7.4 * width as f64 + 10.0;
            rights.push(left - 8.0);
        }
        let top = HEAD_ROW * (self.top.len() + usize::from(self.has_side_names())) as f64;
        let middle = |[row, column]: [usize; 2]| {
            (left + pitch * ((column - columns.start) as f64 + 0.5), top + ROW * (row as f64 + 0.5))
        };
        let class = |place: usize| if place == 0 { "small muted" } else { "small bold" };
        for (line, (name, heads)) in self.top.iter().enumerate() {
            let y = HEAD_ROW * (line as f64 + 0.5);
            shapes.text((left - 8.0, y), name, "small muted right");
            columns
                .clone()
                .for_each(|column| shapes.text((middle([0, column]).0, y), &heads[column], class(line)));
        }
        for (name, &x) in self.side.iter().zip(&rights) {
            shapes.text((x, top - HEAD_ROW / 2.0), name, "small muted right");
        }
        let mut marks = Shapes::default();
        let mut texts = Shapes::default();
        for (row, (heads, fields)) in self.rows.iter().enumerate() {
            for (place, (head, &x)) in heads.iter().zip(&rights).enumerate() {
                shapes.text((x, top + ROW * (row as f64 + 0.5)), head, &format!("{} right", class(place)));
            }
            for (column, field) in fields.iter().enumerate().filter(|(column, _)| columns.contains(column)) {
                let (x, y) = middle([row, column]);
                let corner = (x - pitch / 2.0, y - ROW / 2.0);
                match field.is_marked {
                    true => marks.rect(corner, (pitch, ROW), 0.0, &format!("marked {}", field.tint)),
                    false => shapes.rect(corner, (pitch, ROW), 0.0, &format!("field {}", field.tint)),
                }
                texts.text((x, y), &field.text, if field.is_marked { "small bold" } else { "small" });
            }
        }
        for ends in &self.arrows {
            let [from, to] = ends.map(middle);
            let (dx, dy) = heading(from, to);
            // An arrow keeps clear of the numbers at its ends.
            let gap = ((pitch / 2.0 - 6.0) / dx.abs()).min((ROW / 2.0 - 5.0) / dy.abs());
            let tip = (to.0 - gap * dx, to.1 - gap * dy);
            marks.line((from.0 + gap * dx, from.1 + gap * dy), tip, "step");
            marks.head(tip, (dx, dy), (6.0, 3.5), "step");
        }
        shapes.0 += &(marks.0 + &texts.0);
        (shapes, (left + pitch * columns.len() as f64, top + ROW * self.rows.len() as f64))
    }
}
