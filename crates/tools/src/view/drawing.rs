//! A story as one SVG file.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::Figure;

use super::board::{Board, SIDE};
use super::lines::{shortened, wrapped};
use super::shapes::{Picture, Shapes, Spot, escaped, width_of};
use super::sheet::{SHEET, sheet};
use super::{Exhibit, Panel};

pub(super) const STYLE: &str = include_str!("drawing.css");
const MARGIN: f64 = 24.0;

pub(super) fn drawing(exhibit: &Exhibit) -> String {
    let story = exhibit.story;
    let title = shortened(exhibit.title, 80);
    let headline = story.headline();
    let pictures: Vec<_> = exhibit.panels.iter().map(|panel| panel.picture(story)).collect();
    let plates: Vec<_> =
        exhibit.panels.iter().zip(&pictures).map(|(panel, picture)| plate(story, panel, picture)).collect();
    let is_abreast = plates.iter().map(|(_, size)| size.0).sum::<f64>() <= SHEET;

    let mut shapes = Shapes::default();
    shapes.text((MARGIN, 32.0), &title, "title left");
    shapes.text((MARGIN, 58.0), &headline, "muted left");
    let mut corner = (MARGIN, 94.0);
    let mut wide = (19.0 * width_of(&title)).max(14.0 * width_of(&headline)).max(420.0);
    let mut bottom = 0.0_f64;
    for (panel, (plate, size)) in exhibit.panels.iter().zip(plates) {
        let (x, y) = corner;
        shapes.add(format_args!(r#"<g class="{}" transform="translate({x:.1} {y:.1})">"#, panel.name()));
        shapes.text((0.0, 0.0), panel.heading(story), "strong tinted left");
        shapes.add(format_args!(r#"<g transform="translate(0 16)">{}</g></g>"#, plate.0));
        wide = wide.max(x - MARGIN + size.0);
        bottom = bottom.max(y + 16.0 + size.1);
        corner = if is_abreast { (x + size.0.max(110.0) + MARGIN, y) } else { (MARGIN, bottom + MARGIN) };
    }
    if let Figure::Frames(frames) = &exhibit.panels[0].scene.figure {
        bottom += legend(&mut shapes, &Board::new(frames), (MARGIN, bottom), wide);
    }
    let mut small = vec![pictures[0].legend];
    if exhibit.panels.iter().any(|panel| panel.mistake.is_some()) {
        small.push("! marks the first move that lost something.");
    }
    let small = small.into_iter().chain(exhibit.notes()).map(|text| (text, "small muted left"));
    for (text, class) in exhibit.verdict().iter().map(|line| (&**line, "small left")).chain(small) {
        for line in wrapped(&text.replace('`', ""), (wide / 6.6) as usize, 0) {
            bottom += 19.0;
            shapes.text((MARGIN, bottom), &shortened(&line, (wide / 6.6) as usize), class);
        }
    }
    let wide = wide + 2.0 * MARGIN;
    let tall = bottom + MARGIN;
    let label = escaped(&format!("{title}: {headline}"));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="{wide:.0}" height="{tall:.0}" viewBox="0 0 {wide:.0} {tall:.0}" role="img" aria-label="{label}">
<title>{label}</title>
<style>{STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="10"/>
{}
</svg>
"#,
        shapes.0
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
