//! The sky around a flight.

use bestplay_puzzle::scene::{Band, Descent, Figure, Grid, Room, Scene, Symbol};
use bestplay_text::plural;

use super::rules::{Plane, Sky, Weapon};

const SHOWN_ROWS: usize = 24;
pub(super) const SHOWN_LANES: usize = 25;
/// Flights that begin within [`SHOWN_LANES`] of one lane stay within this many.
const MOST_LANES: usize = 2 * (SHOWN_LANES + SHOWN_ROWS) + 3;

pub(super) fn shown_rows(room: Room) -> usize {
    room.scrolled.max(SHOWN_ROWS)
}

/// The window begins at `first`, and holds the lanes of `focus`.
pub(super) fn scene(
    sky: &Sky,
    first: &Plane,
    focus: &[Plane],
    moves: impl Iterator<Item = [Plane; 2]>,
    room: Room,
) -> Scene {
    let width = sky.header.width;
    let lanes = focus.iter().map(|plane| plane.lane);
    let leftmost = lanes.clone().min().unwrap_or(0);
    let rightmost = lanes.max().unwrap_or(0);
    let shown = (rightmost - leftmost + 2).clamp(SHOWN_LANES, MOST_LANES);
    let first_lane =
        leftmost.midpoint(rightmost + 1).saturating_sub(shown / 2).min(width.saturating_sub(shown));
    let rows = first.row..sky.rows.min(first.row + shown_rows(room));
    let lanes = first_lane..width.min(first_lane + shown);
    let note = (rows.len() < sky.rows || lanes.len() < width).then(|| {
        let size = [plural(sky.rows, "row"), plural(width, "lane")].join(" and ");
        format!("Only a window on the sky's {size} is shown.")
    });
    let grid = Grid {
        first_row: first.row + 1,
        first_column: first_lane + 1,
        rows: rows.map(|row| lanes.clone().map(|lane| symbol(sky, row, lane)).collect()).collect(),
        moves: moves.map(|[from, to]| descent(sky, first, &from, &to)).collect(),
        columns_name: "lanes",
        key: "[ ] plane  o coin  # bomb  x cleared",
        legend: "Discs are coins, ringed when taken. Stars are bombs. The band is what the weapon cleared.",
    };
    Scene { figure: Figure::Grid(grid), note }
}

fn symbol(sky: &Sky, row: usize, lane: usize) -> Symbol {
    [Symbol::Dot, Symbol::Disc, Symbol::Star][usize::from(sky.cell(row, lane))]
}

fn descent(sky: &Sky, first: &Plane, from: &Plane, to: &Plane) -> Descent {
    let fires = from.weapon == Weapon::Ready && to.weapon != Weapon::Ready;
    let band = fires.then(|| {
        let last_row = sky.last_covered(from.row) + 1;
        Band { last_row, captions: ["fires", "cleared"], text: format!("fires: clears to row {last_row}") }
    });
    Descent {
        from_column: (from.row > first.row).then_some(from.lane + 1),
        row: to.row,
        column: to.lane + 1,
        prize: (symbol(sky, from.row, to.lane) == Symbol::Disc).then_some("coin"),
        band,
        alarm: (to.weapon == Weapon::Crashed).then_some("crash"),
    }
}
