//! A grid with a path down it. The first row is on top.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::{Descent, Grid, Symbol};

use super::lines::bracketed;
use super::panel::Panel;
use super::shapes::{Layer, Picture, Shapes, star, width_of};

const SIDE: f64 = 34.0;
const TOP: f64 = 26.0;

pub(super) fn text(grid: &Grid, story: &Story, panel: &Panel, width: usize) -> Vec<String> {
    let descents: Vec<_> = panel.play.iter().map(|&edge| (edge, &grid.moves[edge])).collect();
    let band_rows =
        descents.iter().find_map(|(_, descent)| Some(descent.row..=descent.band.as_ref()?.last_row));
    let margin = (grid.first_row + grid.rows.len()).to_string().len();
    let columns = grid.rows.first().map_or(0, Vec::len);
    // On a narrow terminal the columns nearest the descent are kept.
    let fits = (width.saturating_sub(margin + 30) / 2).clamp(5, 25).min(columns);
    let visited = descents.iter().map(|(_, descent)| descent.column.saturating_sub(grid.first_column));
    let middle = visited.clone().min().unwrap_or(0).midpoint(visited.max().unwrap_or(0));
    let first = middle.saturating_sub(fits / 2).min(columns - fits);
    let leftmost = grid.first_column + first;
    let mut lines =
        vec![format!("{:margin$}  {} {leftmost} to {}", "", grid.columns_name, leftmost + fits - 1)];
    for (row, cells) in (grid.first_row..).zip(&grid.rows) {
        let here = descents.iter().find(|(_, descent)| descent.row == row);
        let is_in_band = band_rows.as_ref().is_some_and(|rows| rows.contains(&row));
        let glyph = |symbol: &Symbol| match symbol {
            Symbol::Dot => ".",
            Symbol::Disc => "o",
            Symbol::Star if is_in_band => "x",
            Symbol::Star => "#",
        };
        let cells = (grid.first_column..).zip(cells).skip(first).take(fits).map(|(column, symbol)| {
            (glyph(symbol), here.is_some_and(|(_, descent)| descent.column == column))
        });
        let mut remarks = Vec::new();
        if let Some(&(edge, descent)) = here {
            if let Some(prize) = descent.prize {
                remarks.push(format!("{prize} {}", story.scoring.bare(&story.edges[edge].score)));
            }
            remarks.extend(descent.band.as_ref().map(|band| band.text.clone()));
            remarks.extend(descent.alarm.map(String::from));
            remarks.extend((panel.mistake == Some(edge)).then(|| "<- first mistake".into()));
        }
        let band = if is_in_band { "|" } else { " " };
        lines.push(format!("{row:>margin$} {} {band} {}", bracketed(cells), remarks.join(", ")));
    }
    lines.push(grid.key.into());
    lines
}

pub(super) fn picture(grid: &Grid) -> Picture {
    let rows = grid.first_row..grid.first_row + grid.rows.len();
    let columns = grid.first_column..grid.first_column + grid.rows.first().map_or(0, Vec::len);
    let left = 16.0 + 10.0 * width_of(&rows.end.to_string());
    let wide = SIDE * columns.len() as f64;
    let right = 74.0;
    let at = |row: usize, column: usize| {
        (
            left + SIDE * (column as f64 - columns.start as f64 + 0.5),
            TOP + SIDE * (row as f64 - rows.start as f64 + 0.5),
        )
    };

    let mut backdrop = Shapes::default();
    backdrop.rect((left, TOP), (wide, SIDE * rows.len() as f64), 8.0, "sky");
    let every = if columns.end > 9999 { 5 } else { 1 };
    for column in columns.clone().step_by(every) {
        backdrop.text((at(0, column).0, TOP - 11.0), &column.to_string(), "tiny muted");
    }
    for (row, cells) in rows.clone().zip(&grid.rows) {
        backdrop.text((left - 7.0, at(row, 0).1), &row.to_string(), "tiny muted right");
        for (column, symbol) in columns.clone().zip(cells) {
            match symbol {
                Symbol::Dot => backdrop.circle(at(row, column), 1.5, "dot"),
                Symbol::Disc => backdrop.circle(at(row, column), 7.5, "coin"),
                Symbol::Star => backdrop.polygon(at(row, column), &star(8, 10.5, 6.5), "bomb"),
            }
        }
    }
    let layer = |descent: &Descent| {
        let mut layer = Layer::default();
        let spot = at(descent.row, descent.column);
        if !rows.contains(&descent.row) || !columns.contains(&descent.column) {
            return layer;
        }
        if let Some(band) = &descent.band {
            let last = band.last_row;
            let top = spot.1 - SIDE / 2.0;
            let tall = SIDE * (last.min(rows.end - 1) + 1 - descent.row) as f64;
            layer.trail.rect((left, top), (wide, tall), 6.0, "cleared");
            // The band fades the stars, and must not fade the discs.
            for (row, cells) in
                rows.clone().zip(&grid.rows).filter(|(row, _)| (descent.row..=last).contains(row))
            {
                for (column, &symbol) in columns.clone().zip(cells) {
                    if symbol == Symbol::Disc {
                        layer.trail.circle(at(row, column), 7.5, "coin");
                    }
                }
            }
            layer.trail.text((left + wide + 8.0, spot.1), band.captions[0], "small tinted left");
            for row in descent.row + 1..=last.min(rows.end - 1) {
                layer.trail.text((left + wide + 8.0, at(row, 0).1), band.captions[1], "small muted left");
            }
        }
        let from =
            descent.from_column.map_or((spot.0, spot.1 - SIDE / 2.0), |column| at(descent.row - 1, column));
        layer.trail.line(from, spot, "move");
        if let Some(alarm) = descent.alarm {
            layer.trail.polygon(spot, &star(10, 18.0, 10.0), "crash");
            layer.trail.text((left + wide + 8.0, spot.1), alarm, "small alarm left");
        } else if descent.prize.is_some() {
            layer.trail.circle(spot, 11.5, "ring");
        } else {
            layer.trail.circle(spot, 3.5, "move-head");
        }
        layer.marker.polygon(spot, &[(0.0, 12.0), (-10.0, -7.0), (0.0, -2.0), (10.0, -7.0)], "plane");
        Layer { anchor: Some(spot), ..layer }
    };
    Picture {
        size: (left + wide + right, TOP + SIDE * rows.len() as f64 + 8.0),
        backdrop,
        start: Shapes::default(),
        layers: grid.moves.iter().map(layer).collect(),
        legend: grid.legend,
    }
}
