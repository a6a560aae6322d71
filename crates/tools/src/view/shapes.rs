//! The parts that drawings are made of, as SVG. Their looks are in `drawing.css`.

use std::fmt::Write;

use bestplay_text::printable;
use unicode_width::UnicodeWidthStr;

pub(super) type Spot = (f64, f64);

/// SVG elements. All text goes in through [`escaped`].
#[derive(Clone, Default, PartialEq)]
pub(super) struct Shapes(pub(super) String);

/// A board, and what each edge of the story adds to it.
#[derive(Default)]
pub(super) struct Picture {
    pub(super) size: Spot,
    pub(super) backdrop: Shapes,
    /// Shown before the first move.
    pub(super) start: Shapes,
    pub(super) layers: Vec<Layer>,
    /// What the marks mean.
    pub(super) legend: &'static str,
}

#[derive(Clone, Default)]
pub(super) struct Layer {
    /// Stays once the move is made.
    pub(super) trail: Shapes,
    /// Shown until the next move.
    pub(super) marker: Shapes,
    /// Where to point at the move, if it is in the picture.
    pub(super) anchor: Option<Spot>,
}

impl Picture {
    pub(super) fn mark_mistake(&mut self, edge: usize) {
        let layer = &mut self.layers[edge];
        if let Some((x, y)) = layer.anchor {
            layer.trail.circle((x, y), 15.0, "mistake");
            layer.trail.circle((x - 15.0, y - 12.0), 8.0, "flag");
            layer.trail.text((x - 15.0, y - 12.0), "!", "flag-text");
        }
    }
}

/// `text` as it must be written in an element or an attribute, to stay text.
pub fn escaped(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#39;"),
        ('\u{fffe}', "\u{fffd}"),
        ('\u{ffff}', "\u{fffd}"),
    ];
    entities.into_iter().fold(printable(text), |text, (character, entity)| text.replace(character, entity))
}

/// About how wide `text` is at a font size of 1.
pub(super) fn width_of(text: &str) -> f64 {
    0.6 * text.width() as f64
}

/// The corners of a star with this many points.
pub(super) fn star(points: usize, outer: f64, inner: f64) -> Vec<Spot> {
    let corner = |index: usize| {
        let angle = std::f64::consts::PI * index as f64 / points as f64;
        let radius = if index.is_multiple_of(2) { outer } else { inner };
        (radius * angle.sin(), -radius * angle.cos())
    };
    (0..2 * points).map(corner).collect()
}

/// The direction from one spot to another, with a length of at most 1.
pub(super) fn heading(from: Spot, to: Spot) -> Spot {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    ((to.0 - from.0) / length, (to.1 - from.1) / length)
}

impl Shapes {
    pub(super) fn add(&mut self, element: std::fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.0.write_fmt(element);
    }

    pub(super) fn rect(&mut self, (x, y): Spot, (width, height): Spot, radius: f64, class: &str) {
        self.add(format_args!(r#"<rect class="{class}" x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"/>"#));
    }

    pub(super) fn circle(&mut self, (x, y): Spot, radius: f64, class: &str) {
        self.add(format_args!(r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#));
    }

    /// Centred on the spot, unless the class says `left` or `right`.
    pub(super) fn text(&mut self, (x, y): Spot, text: &str, class: &str) {
        self.add(format_args!(
            r#"<text class="{class}" x="{x:.1}" y="{y:.1}" dy=".35em">{}</text>"#,
            escaped(text)
        ));
    }

    pub(super) fn line(&mut self, (x, y): Spot, (to_x, to_y): Spot, class: &str) {
        self.add(format_args!(r#"<path class="{class}" d="M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}"/>"#));
    }

    /// A closed shape whose corners are given from `spot`.
    pub(super) fn polygon(&mut self, (x, y): Spot, corners: &[Spot], class: &str) {
        let points: Vec<_> = corners.iter().map(|(dx, dy)| format!("{:.1},{:.1}", x + dx, y + dy)).collect();
        self.add(format_args!(r#"<polygon class="{class}" points="{}"/>"#, points.join(" ")));
    }

    /// The head of an arrow, which points along `(dx, dy)`.
    pub(super) fn head(&mut self, tip: Spot, (dx, dy): Spot, (length, half_width): Spot, class: &str) {
        let corner = |side: f64| (-length * dx + side * dy, -length * dy - side * dx);
        self.polygon(tip, &[(0.0, 0.0), corner(half_width), corner(-half_width)], &format!("{class}-head"));
    }

    /// A straight arrow whose tip is at `to`.
    pub(super) fn arrow(&mut self, from: Spot, to: Spot, class: &str) {
        let (dx, dy) = heading(from, to);
        self.line(from, (to.0 - 6.0 * dx, to.1 - 6.0 * dy), class);
        self.head(to, (dx, dy), (9.0, 4.5), class);
    }

    /// Other shapes, with their origin at the spot.
    pub(super) fn place(&mut self, (x, y): Spot, shapes: &Shapes) {
        if !shapes.0.is_empty() {
            self.add(format_args!(r#"<g transform="translate({x:.1} {y:.1})">{}</g>"#, shapes.0));
        }
    }

    /// Text in a rounded box around the spot.
    pub(super) fn pill(&mut self, spot: Spot, text: &str, class: &str) {
        self.pill_as_wide_as(text, spot, text, class);
    }

    pub(super) fn pill_as_wide_as(&mut self, other: &str, (x, y): Spot, text: &str, class: &str) {
        let width = (14.0 * width_of(text).max(width_of(other)) + 9.0).max(20.0);
        self.rect((x - width / 2.0, y - 10.0), (width, 20.0), 10.0, class);
        self.text((x, y), text, &format!("small {class}-text"));
    }

    /// An arrow from `from` to `to` on the line `y`, which bulges by `rise`, upwards if that is
    /// positive. Returns its top.
    pub(super) fn arc(&mut self, from: f64, to: f64, y: f64, rise: f64, class: &str) -> Spot {
        let bend = y - rise * 4.0 / 3.0;
        let lean = (to - from) * 0.14;
        let length = lean.hypot(y - bend).max(1.0);
        let dx = lean / length;
        let dy = (y - bend) / length;
        let end_x = to - 7.0 * dx;
        let end_y = y - 7.0 * dy;
        self.add(format_args!(r#"<path class="{class}" d="M{from:.1} {y:.1}C{:.1} {bend:.1} {:.1} {bend:.1} {end_x:.1} {end_y:.1}"/>"#, from + lean, to - lean));
        self.head((to, y), (dx, dy), (10.0, 4.5), class);
        (from.midpoint(to), y - rise)
    }
}
