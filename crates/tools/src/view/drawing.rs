//! A study as one SVG file.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::Figure;

use super::board::{Board, SIDE};
use super::figures::picture_of_play;
use super::lines::{shortened, wrapped};
use super::panel::Panel;
use super::plates::{Paper, Plate, Printed, plates};
use super::shapes::{Picture, Shapes, Spot, escaped, width_of};
use super::sheet::{SHEET, sheet};
use super::study::Study;
use super::tree;

pub(super) const STYLE: &str = include_str!("drawing.css");
const MARGIN: f64 = 24.0;
const TABLE: Paper = Paper { rows: 40, columns: 30, has_colour: true };

/// A drawing that grows downwards.
struct Canvas {
    shapes: Shapes,
    /// Without the margins.
    wide: f64,
    bottom: f64,
}

impl Canvas {
    fn prose(&mut self, text: &str, class: &str) {
        let letters = (self.wide / 6.6) as usize;
        for line in wrapped(&text.replace('`', ""), letters, 0) {
            self.bottom += 19.0;
            self.shapes.text((MARGIN, self.bottom), &shortened(&line, letters), class);
        }
    }

    fn figure(&mut self, (shapes, size): (Shapes, Spot)) {
        let top = self.bottom + 14.0;
        self.shapes.add(format_args!(
            r#"<g class="best" transform="translate({MARGIN} {top:.1})">{}</g>"#,
            shapes.0
        ));
        self.wide = self.wide.max(size.0);
        self.bottom = top + size.1;
    }

    /// Side by side, if they fit.
    fn panels(&mut self, story: &Story, panels: &[Panel]) {
        let pictures: Vec<_> = panels.iter().map(|panel| picture_of_play(panel, story)).collect();
        let plates: Vec<_> =
            panels.iter().zip(&pictures).map(|(panel, picture)| plate(story, panel, picture)).collect();
        let is_abreast = plates.iter().map(|(_, size)| size.0).sum::<f64>() <= SHEET;
        let mut corner = (MARGIN, self.bottom + 28.0);
        for (panel, (plate, size)) in panels.iter().zip(plates) {
            let (x, y) = corner;
            self.shapes
                .add(format_args!(r#"<g class="{}" transform="translate({x:.1} {y:.1})">"#, panel.name()));
            self.shapes.text((0.0, 0.0), panel.heading(story), "strong tinted left");
            self.shapes.add(format_args!(r#"<g transform="translate(0 16)">{}</g></g>"#, plate.0));
            self.wide = self.wide.max(x - MARGIN + size.0);
            self.bottom = self.bottom.max(y + 16.0 + size.1);
            corner =
                if is_abreast { (x + size.0.max(110.0) + MARGIN, y) } else { (MARGIN, self.bottom + MARGIN) };
        }
        if let Figure::Frames(frames) = &panels[0].scene.figure {
            self.bottom += legend(&mut self.shapes, &Board::new(frames), (MARGIN, self.bottom), self.wide);
        }
        self.prose(pictures[0].legend, "small muted left");
        if panels.iter().any(|panel| panel.mistake.is_some()) {
            self.prose("! marks the first move that lost something.", "small muted left");
        }
    }
}

pub(super) fn drawing(study: &Study) -> String {
    let title = shortened(study.title, 80);
    let headline = &study.headline;
    let wide = (19.0 * width_of(&title)).max(14.0 * width_of(headline)).max(420.0);
    let mut canvas = Canvas { shapes: Shapes::default(), wide, bottom: 66.0 };
    canvas.shapes.text((MARGIN, 32.0), &title, "title left");
    canvas.shapes.text((MARGIN, 58.0), headline, "muted left");
    if let Some(story) = study.story.as_ref().filter(|_| !study.panels.is_empty()) {
        canvas.panels(story, &study.panels);
    }
    for Plate { heading, figure } in plates(study, TABLE) {
        canvas.bottom += if heading.is_empty() { 0.0 } else { 12.0 };
        canvas.prose(&heading, "small bold left");
        match figure {
            Printed::Words(words) => words.iter().for_each(|line| canvas.prose(line, "small left")),
            Printed::Matrix(matrix) => canvas.figure(matrix.shapes()),
            Printed::Tree(limbs) => canvas.figure(tree::shapes(&limbs)),
            Printed::Shapes(shapes, size) => canvas.figure((shapes, size)),
        }
    }
    study.verdict.iter().for_each(|line| canvas.prose(line, "small left"));
    study.notes().iter().for_each(|line| canvas.prose(line, "small muted left"));
    let wide = canvas.wide + 2.0 * MARGIN;
    let tall = canvas.bottom + MARGIN;
    let label = escaped(&format!("{title}: {headline}"));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="{wide:.0}" height="{tall:.0}" viewBox="0 0 {wide:.0} {tall:.0}" role="img" aria-label="{label}">
<title>{label}</title>
<style>{STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="10"/>
{}
</svg>
"#,
        canvas.shapes.0
    )
}

/// Draws the names of the tiles from `corner` on, and returns how tall they are.
fn legend(shapes: &mut Shapes, board: &Board, corner: Spot, wide: f64) -> f64 {
    const SCALE: f64 = 0.75;
    let mut right = wide;
    let mut tall = 0.0;
    for (tile, name) in board.legend() {
        let width = SCALE * SIDE + 24.0 + 12.0 * width_of(&name);
        if right + width > wide {
            right = 0.0;
            tall += SIDE;
        }
        let x = corner.0 + right;
        let y = corner.1 + tall - SIDE;
        shapes.place((x, y), &Shapes(format!(r#"<g transform="scale({SCALE})">{}</g>"#, tile.0)));
        shapes.text((x + SCALE * SIDE + 6.0, y + SCALE * SIDE / 2.0), &name, "small muted left");
        right += width;
    }
    tall
}

/// A panel's whole play, and its size.
fn plate(story: &Story, panel: &Panel, picture: &Picture) -> (Shapes, Spot) {
    if let Figure::Frames(frames) = &panel.scene.figure {
        return sheet(frames, story, panel);
    }
    let mut shapes = picture.backdrop.clone();
    for &edge in panel.play {
        shapes.0 += &picture.layers[edge].trail.0;
    }
    shapes.0 += &panel.play.last().map_or(&picture.start, |&edge| &picture.layers[edge].marker).0;
    (shapes, picture.size)
}
