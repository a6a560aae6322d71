//! Grids of floor and wall that are hard for the usual programs. Each leads from the first corner to the furthest cell.

use std::collections::VecDeque;

use bestplay_base::random::Random;

use super::{Context, is_grid};
use crate::generate::shuffle;
use crate::schema::{Error, Field};
use crate::values::Values;

/// Of a type with more values, only the first so many are tried as walls.
const MOST_KINDS: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    Snake,
    OpenField,
    WalledOff,
    Maze,
    Spiral,
    /// Walls at random, but for one way down and to the right.
    Rubble,
}

impl Terrain {
    pub(super) const ALL: [Terrain; 6] = [
        Terrain::Snake,
        Terrain::OpenField,
        Terrain::WalledOff,
        Terrain::Maze,
        Terrain::Spiral,
        Terrain::Rubble,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Terrain::Snake => "a winding path",
            Terrain::OpenField => "an open field",
            Terrain::WalledOff => "a walled-off goal",
            Terrain::Maze => "a maze",
            Terrain::Spiral => "a spiral",
            Terrain::Rubble => "scattered walls",
        }
    }
}

/// The cells within the border.
struct Map {
    height: usize,
    width: usize,
    is_floor: Vec<bool>,
}

/// Replaces every grid. Nothing says which kind of cell is a wall, so each `attempt` guesses anew.
pub(super) fn lay_out(
    context: &Context,
    terrain: Terrain,
    attempt: usize,
    values: &mut Values,
    random: &mut Random,
) -> Result<bool, Error> {
    for field in context.schema.fields().filter(|field| is_grid(context.schema, field)) {
        let demands = &field.demands;
        let margin = usize::from(demands.border.is_some());
        let [height, width] =
            [0, 1].map(|axis| values.0[field.slot].axes[axis].len.saturating_sub(2 * margin));
        let Some([floor, wall]) = kinds(context, field, attempt, values)? else { return Ok(false) };
        if height * width == 0 {
            return Ok(false);
        }
        let map = Map::of(terrain, height, width, random);
        let mut inner: Vec<i64> =
            map.is_floor.iter().map(|&is_floor| if is_floor { floor } else { wall }).collect();

        // What must be there goes to the two ends, and then beside the first.
        let mut marks = demands.once.clone();
        marks.extend(demands.open_sets().flat_map(|set| set.first()));
        marks.extend(
            demands.some.iter().filter(|it| ![floor, wall].contains(it) && !demands.once.contains(it)),
        );
        marks.dedup();
        let mut places = map.by_distance();
        let furthest = if terrain == Terrain::WalledOff { Some(inner.len() - 1) } else { places.pop() };
        places.splice(places.len().min(1)..places.len().min(1), furthest);
        for (&place, mark) in places.iter().zip(marks) {
            inner[place] = mark;
        }

        let mut cells = vec![demands.border.unwrap_or(wall); values.0[field.slot].cells.len()];
        for (row, line) in inner.chunks(width).enumerate() {
            cells[(row + margin) * (width + 2 * margin) + margin..][..width].copy_from_slice(line);
        }
        values.0[field.slot].cells = cells.into_iter().collect();
    }
    Ok(true)
}

/// A floor and a wall. The likeliest are the plainest value, and `#` or the greatest.
fn kinds(
    context: &Context,
    field: &Field,
    attempt: usize,
    values: &Values,
) -> Result<Option<[i64; 2]>, Error> {
    let allowed = field.domain.allowed(values, context.budget)?;
    let (low, high) = context.range(field, values)?;
    if low > high {
        return Ok(None);
    }
    let demands = &field.demands;
    let mut kinds = vec![allowed.plainest()];
    if field.domain.is_numbers() {
        kinds.extend([high, low]);
    } else {
        kinds.extend(demands.border.into_iter().chain([b'#'.into()]).filter(|&wall| allowed.contains(wall)));
        kinds.extend((0..=allowed.last_index().min(MOST_KINDS)).rev().map(|index| allowed.at(index)));
    }
    let mut distinct = Vec::new();
    for kind in kinds {
        if !demands.is_single(&kind) && !distinct.contains(&kind) {
            distinct.push(kind);
        }
    }
    let [floor, ref walls @ ..] = distinct[..] else { return Ok(None) };
    let wall = walls.get(attempt / 2 % walls.len().max(1)).copied().unwrap_or(floor);
    Ok(Some(if attempt % 2 == 1 { [wall, floor] } else { [floor, wall] }))
}

impl Map {
    fn of(terrain: Terrain, height: usize, width: usize, random: &mut Random) -> Map {
        let is_floor = |at: usize| {
            let (row, column) = (at / width, at % width);
            match terrain {
                Terrain::Snake => row % 2 == 0 || row + 1 == height || column == [width - 1, 0][row / 2 % 2],
                Terrain::OpenField => true,
                // The corner is closed on the diagonal too, for moves that go that way.
                Terrain::WalledOff => {
                    row + 2 < height || column + 2 < width || at == 0 || at + 1 == height * width
                }
                Terrain::Maze | Terrain::Spiral | Terrain::Rubble => at == 0,
            }
        };
        let mut map = Map { height, width, is_floor: (0..height * width).map(is_floor).collect() };
        match terrain {
            Terrain::Maze => map.dig(Some(random)),
            Terrain::Spiral => map.dig(None),
            Terrain::Rubble => map.scatter(random),
            _ => {}
        }
        map
    }

    /// The cell so many steps on in one of the four directions, clockwise from the right.
    fn step(&self, at: usize, direction: usize, steps: isize) -> Option<usize> {
        let (down, right) = [(0, 1), (1, 0), (0, -1), (-1, 0)][direction % 4];
        let row = (at / self.width).checked_add_signed(down * steps).filter(|&row| row < self.height)?;
        let column =
            (at % self.width).checked_add_signed(right * steps).filter(|&column| column < self.width)?;
        Some(row * self.width + column)
    }

    fn scatter(&mut self, random: &mut Random) {
        self.is_floor[1..].fill_with(|| random.chance(70));
        let mut way = [vec![1; self.width - 1], vec![self.width; self.height - 1]].concat();
        shuffle(&mut way, random);
        let mut at = 0;
        for stride in way {
            at += stride;
            self.is_floor[at] = true;
        }
    }

    /// Digs depth first. Without chance it goes straight on while it can, and so in a spiral.
    fn dig(&mut self, mut random: Option<&mut Random>) {
        let mut way = vec![(0, 0)];
        while let Some(&(at, heading)) = way.last() {
            let mut directions = [heading, heading + 1, heading + 2, heading + 3];
            if let Some(random) = &mut random {
                shuffle(&mut directions, random);
            }
            let onward =
                |direction| Some((direction, self.step(at, direction, 2).filter(|&to| !self.is_floor[to])?));
            let Some((direction, to)) = directions.into_iter().find_map(onward) else {
                way.pop();
                continue;
            };
            self.is_floor[at.midpoint(to)] = true;
            self.is_floor[to] = true;
            way.push((to, direction % 4));
        }
        // Where a side is even, the last corner lies beyond what was dug.
        let (row, column) = (self.height - 1, self.width - 1);
        self.is_floor[row / 2 * 2 * self.width + column] = true;
        self.is_floor[row * self.width + column] = true;
    }

    /// The floor that can be reached from the first corner, the nearest first.
    fn by_distance(&self) -> Vec<usize> {
        let mut is_open = self.is_floor.clone();
        let mut waiting = VecDeque::from([0]);
        let mut order = Vec::new();
        is_open[0] = false;
        while let Some(at) = waiting.pop_front() {
            order.push(at);
            for to in (0..4).filter_map(|direction| self.step(at, direction, 1)) {
                if std::mem::take(&mut is_open[to]) {
                    waiting.push_back(to);
                }
            }
        }
        order
    }
}
