//! Positions by the rules' `draw`, or else as a graph or by their variables.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bestplay_base::budget::Budget;
use bestplay_input::Axis;
use bestplay_language::interpreter::{ConstantCell, Machine, RunResult};
use bestplay_language::program::{Expression, Loop, Role, Type};
use bestplay_puzzle::scene::{Figure, Frame, Frames, Room, Scene};
use bestplay_puzzle::sheet::Sheet;
use bestplay_puzzle::{Drawable, Failure, Leg, Position, Shot};

use super::case::{RulesCase, is_finished};

/// The rows and the columns of the window on a picture that is too large to show whole.
const WINDOW: [usize; 2] = [21, 31];
/// The window moves when a change comes this near its edge.
const MARGIN: usize = 3;
/// So much of a picture is searched, at most so often, for a change outside the window.
const SEARCHED: [usize; 2] = [1024, 1024];
const SEARCHES: usize = 24;

struct Camera<'a> {
    case: &'a RulesCase,
    budget: &'a Budget<'a>,
    /// The rows and the columns of the picture, and of the window on it.
    whole: [usize; 2],
    window: [usize; 2],
    searches: usize,
    symbols: Vec<String>,
    known: HashMap<(bool, i64), u32>,
    names: Vec<String>,
    is_cut: bool,
}

impl Drawable for RulesCase {
    fn scene(&self, shot: &Shot, budget: &Budget) -> Result<Scene, Failure> {
        let program = &self.rules.program;
        if program.draw.is_none()
            && let Some(scene) = self.network(shot, budget)?
        {
            return Ok(scene);
        }
        let mut camera = Camera::new(self, shot, budget)?;
        let mut origin = [0; 2];
        if let Some(leg) = shot.focus.first() {
            origin = camera.search(leg, None)?.unwrap_or(origin);
        }
        let start = Rc::new(camera.frame(shot.first, origin, camera.window)?);
        let mut frames = HashMap::from([(shot.first, Rc::clone(&start))]);
        let mut moves = Vec::new();
        for leg in shot.legs {
            budget.check()?;
            let before = Rc::clone(frames.get(&leg.from).unwrap_or(&start));
            if !frames.contains_key(&leg.to) {
                let after = match camera.follow(leg, &before) {
                    // A move that finishes may leave a position that cannot be drawn.
                    Err(Failure::Refused(_)) if is_finished(&leg.to) => Rc::clone(&before),
                    after => Rc::new(after?),
                };
                frames.insert(&leg.to, after);
            }
            moves.push([before, Rc::clone(&frames[&leg.to])]);
        }
        let is_drawn = program.draw.is_some();
        let Camera { symbols, names, is_cut, window: [rows, columns], .. } = camera;
        let follows = if is_drawn { "; the window follows the moves" } else { "" };
        let note = is_cut
            .then(|| format!("Only {rows} rows and {columns} columns of a position are shown{follows}."));
        let frames = Frames { is_drawn, looks: program.looks.clone(), symbols, names, start, moves };
        Ok(Scene { figure: Figure::Frames(frames), note })
    }

    fn sheet(&self, focus: &[ConstantCell], room: Room) -> Sheet {
        self.input_sheet(focus, room)
    }

    fn item(&self, ConstantCell { array, offset }: ConstantCell) -> Option<[String; 2]> {
        let (variable, values) = (&self.rules.program.variables[array], &self.instance.values.0[array]);
        let is_item = values.axes.len() == 1 && offset < values.cells.len() && !variable.name.is_empty();
        is_item.then(|| [variable.name.clone(), self.constant_text(array, offset)])
    }
}

impl<'a> Camera<'a> {
    fn new(case: &'a RulesCase, shot: &Shot, budget: &'a Budget<'a>) -> Result<Self, Failure> {
        let Room { rows, columns, .. } = shot.room;
        let mut whole = [0; 2];
        let mut window = [rows.min(WINDOW[0]), columns.min(WINDOW[1])];
        if let Some((loops, _)) = &case.rules.program.draw {
            whole = case.ask(shot.first, budget, |machine| size(machine, loops))?;
            for (side, room) in [rows, columns].into_iter().enumerate() {
                if whole[side] <= room {
                    window[side] = room;
                }
            }
        }
        Ok(Camera {
            case,
            budget,
            whole,
            window,
            searches: 0,
            symbols: Vec::new(),
            known: HashMap::new(),
            names: Vec::new(),
            is_cut: false,
        })
    }

    fn shows_all(&self) -> bool {
        (0..2).all(|side| self.whole[side] <= self.window[side])
    }

    /// The position after a move, through the same window unless the move comes near its edge or leaves it.
    fn follow(&mut self, leg: &Leg, before: &Frame) -> Result<Frame, Failure> {
        let after = self.frame(&leg.to, before.origin, self.window)?;
        if self.shows_all() {
            return Ok(after);
        }
        let changes = after.changes(before);
        let shown: HashSet<u32> = after.rows.iter().flatten().copied().collect();
        let has_left = |&[row, column]: &[usize; 2]| !shown.contains(&before.rows[row][column]);
        let mut origin = None;
        if changes.is_empty() || changes.iter().any(has_left) {
            origin = self.search(leg, Some(before.origin))?;
        }
        let is_at_edge =
            |at: &&[usize; 2]| (0..2).any(|side| at[side] < MARGIN || at[side] + MARGIN >= self.window[side]);
        let near_edge = changes
            .iter()
            .find(is_at_edge)
            .map(|at| self.around([0, 1].map(|side| before.origin[side] + at[side])));
        match origin.or(near_edge) {
            Some(origin) if origin != before.origin => self.frame(&leg.to, origin, self.window),
            _ => Ok(after),
        }
    }

    /// The origin of a window on a change that a move makes outside the window at `old`.
    fn search(&mut self, leg: &Leg, old: Option<[usize; 2]>) -> Result<Option<[usize; 2]>, Failure> {
        if self.shows_all() || self.searches == SEARCHES || is_finished(&leg.to) {
            return Ok(None);
        }
        self.searches += 1;
        let before = self.frame(&leg.from, [0; 2], SEARCHED)?;
        let changes = self.frame(&leg.to, [0; 2], SEARCHED)?.changes(&before);
        let is_outside = |at: &[usize; 2]| {
            old.is_none_or(|old| {
                (0..2).any(|side| !(old[side]..old[side] + self.window[side]).contains(&at[side]))
            })
        };
        Ok(changes.into_iter().find(is_outside).map(|at| self.around(at)))
    }

    fn around(&self, at: [usize; 2]) -> [usize; 2] {
        let first = |side: usize| at[side].saturating_sub(self.window[side] / 2);
        [0, 1].map(|side| first(side).min(self.whole[side].saturating_sub(self.window[side])))
    }

    fn frame(&mut self, at: &Position, origin: [usize; 2], sides: [usize; 2]) -> Result<Frame, Failure> {
        let Camera { case, budget, .. } = *self;
        let rows = case.ask(at, budget, |machine| match &case.rules.program.draw {
            Some((loops, look)) => self.drawn(machine, loops, look, origin, sides),
            None => Ok(self.variables(machine)),
        })?;
        budget.reserve::<u32>(rows.iter().map(Vec::len).sum())?;
        Ok(Frame { origin, rows })
    }

    fn symbol(&mut self, of: Type, value: i64) -> u32 {
        // A `bool` is a character that no code has.
        let key = (of != Type::Integer, if of == Type::Bool { -1 - value } else { value });
        *self.known.entry(key).or_insert_with(|| {
            self.symbols.push(of.plain(value));
            self.symbols.len() as u32 - 1
        })
    }

    fn variables(&mut self, machine: &Machine) -> Vec<Vec<u32>> {
        let RulesCase { rules, instance, .. } = self.case;
        let [most_rows, most_columns] = self.window;
        let mut rows = Vec::new();
        self.names.clear();
        for (id, variable) in rules.program.with_role(Role::State).filter(|(_, variable)| variable.is_moved) {
            let cells = &machine.state()[instance.homes[id]..][..instance.cells_of(id)];
            let width = instance.values.0[id].axes.last().map_or(1, |axis: &Axis| axis.len.max(1));
            let is_bits = variable.of == Type::Bool && !variable.indexes.is_empty();
            let of = if is_bits { Type::Integer } else { variable.of };
            self.is_cut |= width > most_columns || rows.len() + cells.len() / width > most_rows;
            for (index, row) in cells.chunks(width).take(most_rows - rows.len()).enumerate() {
                self.names.push(if index == 0 { variable.name.clone() } else { String::new() });
                rows.push(row.iter().take(most_columns).map(|&cell| self.symbol(of, cell)).collect());
            }
        }
        rows
    }

    fn drawn(
        &mut self,
        machine: &mut Machine,
        loops: &[Loop],
        look: &Expression,
        origin: [usize; 2],
        sides: [usize; 2],
    ) -> RunResult<Vec<Vec<u32>>> {
        let mut is_cut = false;
        let mut indexes = |machine: &mut Machine, each: &Loop, side: usize| -> RunResult<Vec<i64>> {
            let all = machine.reset_rounds().value(&each.low)?..=machine.value(&each.high)?;
            is_cut |= origin[side] > 0 || all.clone().nth(sides[side]).is_some();
            Ok(all.skip(origin[side]).take(sides[side]).collect())
        };
        let rows = if loops.len() > 1 { loops.first() } else { None };
        let columns = &loops[loops.len() - 1];
        let mut picture = Vec::new();
        for row in rows.map_or(Ok(vec![0]), |rows| indexes(machine, rows, 0))? {
            if let Some(rows) = rows {
                machine.bind(rows, row);
            }
            let mut cells = Vec::new();
            for column in indexes(machine, columns, 1)? {
                machine.bind(columns, column);
                cells.push(self.symbol(Type::Character, machine.reset_rounds().value(look)?));
            }
            picture.push(cells);
        }
        self.is_cut |= is_cut;
        Ok(picture)
    }
}

/// The rows of a picture, and the columns of its first.
fn size(machine: &mut Machine, loops: &[Loop]) -> RunResult<[usize; 2]> {
    let mut size = [1; 2];
    for (side, each) in size[2 - loops.len()..].iter_mut().zip(loops) {
        let low = machine.reset_rounds().value(&each.low)?;
        *side = (low..=machine.value(&each.high)?).size_hint().0;
        if *side == 0 {
            break;
        }
        machine.bind(each, low);
    }
    Ok(size)
}
