//! One cell of a drawn position, by the look of its character.

use bestplay_language::look::{Look, Shape};

use super::shapes::{Shapes, Spot, star};

/// For characters with no colour of their own. Red is left for the piece that matters.
const HUES: [&str; 8] = ["brown", "blue", "yellow", "green", "purple", "orange", "teal", "pink"];
/// A tile of these colours is a wall, and of the others a tint of the floor.
const SOLID: [&str; 3] = ["grey", "black", "brown"];

/// To the left, to the right, above and below.
pub(super) type Joins = [bool; 4];

/// The look that the rules give a character, or else a guess at one. A space has none unless they give it one.
pub(super) fn look_of(looks: &[Look], character: char) -> Option<Look> {
    let mut look = match looks.iter().rfind(|look| look.characters.contains(&character)) {
        Some(look) => look.clone(),
        None => match character {
            ' ' => return None,
            '#' => Look { shape: Shape::Tile, colour: Some("grey"), ..Look::default() },
            '.' => Look { shape: Shape::Dot, colour: Some("grey"), ..Look::default() },
            '@' => Look { shape: Shape::Person, colour: Some("blue"), ..Look::default() },
            _ => Look {
                colour: (character == 'A').then_some("red"),
                is_joined: character.is_uppercase(),
                is_lettered: true,
                ..Look::default()
            },
        },
    };
    look.colour = look.colour.or(Some(HUES[(u32::from(character) as usize + 7) % HUES.len()]));
    Some(look)
}

pub(super) fn is_wall(look: &Look) -> bool {
    look.shape == Shape::Tile && look.colour.is_some_and(|colour| SOLID.contains(&colour))
}

/// The character in a cell whose corner is the origin.
pub(super) fn tile(looks: &[Look], character: char, size: Spot, joins: Joins) -> Shapes {
    let mut shapes = Shapes::default();
    let Some(look) = look_of(looks, character) else { return shapes };
    if let Some(ground) = look.ground.and_then(|ground| look_of(looks, ground)) {
        draw(&mut shapes, &ground, size, [false; 4]);
    }
    draw(&mut shapes, &look, size, joins);
    let [left, _, above, _] = joins;
    if look.is_lettered && !left && !above {
        let ink = if look.colour == Some("black") || is_wall(&look) { "on-dark" } else { "on-piece" };
        shapes.text((size.0 / 2.0, size.1 / 2.0), &character.to_string(), ink);
    }
    shapes
}

fn draw(shapes: &mut Shapes, look: &Look, (wide, tall): Spot, joins: Joins) {
    let colour = look.colour.unwrap_or("grey");
    let class = format!("piece {colour}");
    let middle = (wide / 2.0, tall / 2.0);
    let (x, y) = middle;
    let [left, right, above, below] = joins;
    match look.shape {
        Shape::Tile if is_wall(look) => {
            shapes.rect((0.0, 0.0), (wide, tall), 0.0, &format!("wall wall-{colour}"))
        }
        Shape::Tile => shapes.rect((0.0, 0.0), (wide, tall), 0.0, &format!("tint {colour}")),
        Shape::Block => block(shapes, (wide, tall), (2.5, 2.5), joins, colour),
        Shape::Bar => block(shapes, (wide, tall), (0.5, 1.5), [left, right, false, false], colour),
        Shape::Pole => block(shapes, (wide, tall), (x - 2.5, 1.5), [false, false, above, below], colour),
        Shape::Crate => {
            shapes.rect((3.0, 3.0), (wide - 6.0, tall - 6.0), 2.5, &class);
            shapes.rect((6.5, 6.5), (wide - 13.0, tall - 13.0), 0.0, &class);
            shapes.line((6.5, 6.5), (wide - 6.5, tall - 6.5), &class);
            shapes.line((6.5, tall - 6.5), (wide - 6.5, 6.5), &class);
        }
        Shape::Disc => shapes.circle(middle, y - 3.5, &class),
        Shape::Ring => {
            shapes.circle(middle, y - 5.0, &format!("hoop {colour}"));
            shapes.circle(middle, 2.5, &class);
        }
        Shape::Dot => shapes.circle(middle, 2.2, &format!("face {colour}")),
        Shape::Diamond => shapes.polygon(middle, &star(2, y - 2.5, y - 5.5), &class),
        Shape::Star => shapes.polygon((x, y + 1.0), &star(5, y - 2.0, y / 2.0 - 1.5), &class),
        Shape::Rock => {
            let corners = [
                (-11.5, 6.0),
                (-9.0, -4.0),
                (-2.0, -10.5),
                (7.0, -8.0),
                (11.5, 1.0),
                (9.0, 10.0),
                (-6.5, 10.5),
            ];
            shapes.polygon(middle, &corners, &class);
            shapes.polygon(middle, &[(-7.5, -3.0), (-1.5, -8.5), (5.5, -6.5), (0.0, -2.0)], "glint");
        }
        Shape::Flag => {
            shapes.line((x - 6.0, y - 10.0), (x - 6.0, y + 10.5), "staff");
            shapes.polygon(middle, &[(-6.0, -10.5), (10.0, -4.5), (-6.0, 1.5)], &class);
        }
        Shape::Person => {
            let shoulders = format!("M{:.1} {:.1}c0-13 17-13 17 0z", x - 8.5, y + 10.5);
            shapes.add(format_args!(r#"<path class="{class}" d="{shoulders}"/>"#));
            shapes.circle((x, y - 5.5), 5.2, &class);
        }
        Shape::Arrow => {
            let corners =
                [(-10.0, -3.5), (0.0, -3.5), (0.0, -9.0), (10.5, 0.0), (0.0, 9.0), (0.0, 3.5), (-10.0, 3.5)];
            shapes.polygon(middle, &corners, &class);
        }
    }
}

/// A rounded box, `inset` from each side of the cell but those where it joins a neighbour.
fn block(
    shapes: &mut Shapes,
    (wide, tall): Spot,
    inset: Spot,
    [left, right, above, below]: Joins,
    colour: &str,
) {
    // Joined cells overlap a little, so that no seam shows between them.
    let edge = |is_joined: bool, inset: f64| if is_joined { -0.4 } else { inset };
    let west = edge(left, inset.0);
    let east = wide - edge(right, inset.0);
    let north = edge(above, inset.1);
    let south = tall - edge(below, inset.1);
    let round = 5f64.min((east - west) / 2.0);
    let radius = |one: bool, other: bool| if one || other { 0.0 } else { round };
    // Clockwise: each corner with its radius, the direction of the side after it, and whether that is open.
    let corners = [
        ((west, north), radius(left, above), (1.0, 0.0), above),
        ((east, north), radius(above, right), (0.0, 1.0), right),
        ((east, south), radius(right, below), (-1.0, 0.0), below),
        ((west, south), radius(below, left), (0.0, -1.0), left),
    ];
    let first = format!("M{:.1} {north:.1}", west + corners[0].1);
    let mut face = first.clone();
    let mut outline = first;
    for side in 0..4 {
        let (_, _, (dx, dy), is_open) = corners[side];
        let ((x, y), radius, (next_dx, next_dy), _) = corners[(side + 1) % 4];
        let mut path = format!("{:.1} {:.1}", x - radius * dx, y - radius * dy);
        if radius > 0.0 {
            path += &format!("Q{x:.1} {y:.1} {:.1} {:.1}", x + radius * next_dx, y + radius * next_dy);
        }
        face += &format!("L{path}");
        outline += &format!("{}{path}", if is_open { 'M' } else { 'L' });
    }
    shapes.add(format_args!(
        r#"<path class="face {colour}" d="{face}"/><path class="outline {colour}" d="{outline}"/>"#
    ));
}
