//! Makes levels, changes them, and measures them.

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_input as input;
use bestplay_input::{Context, Leeway, Palette, Scale, Settings, Values, draw_case_with};
use bestplay_puzzle::scene::{Figure, Room};
use bestplay_puzzle::{Case, Failure, Position, Puzzle, Shot, Want};
use dashu_int::ops::BitTest;

use super::brief::Brief;
use crate::judge::on_input;

/// Without `--size`: the greatest count, such as of rows, and the greatest other number.
const USUAL_ITEMS: u64 = 8;
const USUAL_SIZE: u64 = 100;
/// The draws of which the largest becomes the frame of all levels.
const FRAMES: u64 = 12;
/// The changes that are tried for one that is valid.
const ATTEMPTS: usize = 60;
/// The changes that make a first level of the frame.
const MOST_FIRST_CHANGES: u64 = 64;

#[derive(Clone)]
pub(super) struct Level {
    pub(super) values: Arc<Values>,
    pub(super) best: i64,
    /// The bits of the count, less one: 0 for one best play, or if the brief does not ask for that.
    pub(super) ties: u64,
    pub(super) is_over_at_once: bool,
    /// The most positions that a search of it has visited.
    pub(super) positions: u64,
    /// The most moves that any of its positions needs, if it was explored.
    pub(super) depth: Option<usize>,
}

/// The cells of a level's picture, and where its first moves lead.
type Appearance = (Vec<String>, Vec<Position>);

pub(super) struct Workshop<'a> {
    pub(super) puzzle: &'a dyn Puzzle,
    pub(super) settings: &'a Settings,
    pub(super) brief: &'a Brief,
    pub(super) palettes: Vec<Palette>,
    /// A valid level of the size that is wanted.
    frame: Values,
}

impl<'a> Workshop<'a> {
    pub(super) fn new(
        puzzle: &'a dyn Puzzle,
        settings: &'a Settings,
        brief: &'a Brief,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let mut workshop = Workshop { puzzle, settings, brief, palettes: Vec::new(), frame: Values::new(0) };
        workshop.frame = match &brief.sketch {
            Some(sketch) => sketch.clone(),
            None => workshop.largest_draw(budget)?,
        };
        workshop.palettes = Palette::all(&workshop.context(budget), &workshop.frame)?;
        for palette in 0..workshop.palettes.len() {
            workshop.drop_synonyms(palette, budget)?;
        }
        Ok(workshop)
    }

    pub(super) fn context<'b>(&'b self, budget: &'b Budget<'b>) -> Context<'b> {
        let size = self.brief.size.or(self.brief.sketch.is_none().then_some(USUAL_SIZE));
        Context { schema: self.puzzle.schema(), settings: self.settings, size, budget }
    }

    fn draw(&self, random: &mut Random, budget: &Budget) -> Result<Values, Failure> {
        let size = self.brief.size;
        let scale = Scale {
            size: size.or(Some(USUAL_SIZE)),
            items: size.or(Some(USUAL_ITEMS)),
            is_max: true,
            ..Scale::ANY
        };
        let leeway = Leeway { frees_lone_numbers: true, ..Leeway::default() };
        let schema = self.puzzle.schema();
        Ok(draw_case_with(leeway, Work::UNLIMITED, schema, self.settings, scale, random, budget)?)
    }

    /// A draw gives way in its sizes when it has trouble with an assumption.
    fn largest_draw(&self, budget: &Budget) -> Result<Values, Failure> {
        let cells = |values: &Values| self.puzzle.schema().cells(values);
        let mut random = Random::new(self.brief.seed);
        let mut largest = self.draw(&mut random, budget)?;
        for _ in 1..FRAMES {
            let drawn = self.draw(&mut random, budget)?;
            if cells(&drawn) > cells(&largest) {
                largest = drawn;
            }
        }
        Ok(largest)
    }

    /// Does without the kinds that are drawn as a blank is, such as Rush Hour's `o`. Rounds spent on them are lost.
    fn drop_synonyms(&mut self, place: usize, budget: &Budget) -> Result<(), Failure> {
        let mut palette = self.palettes[place].clone();
        let empty = palette.cleared(&self.frame);
        let Some(look) = self.look(&empty, budget)? else { return Ok(()) };
        for kind in palette.kinds.clone() {
            let filled = palette.painted(&empty, kind, |_, cell| cell == palette.blank);
            let differs = self.puzzle.text(&filled) != self.puzzle.text(&empty);
            if differs && self.look(&filled, budget)?.as_ref() == Some(&look) {
                palette.kinds.retain(|other| *other != kind);
                self.frame = palette.painted(&self.frame, palette.blank, |_, cell| cell == kind);
            }
        }
        self.palettes[place] = palette;
        Ok(())
    }

    /// `None` unless it is valid, and drawn.
    fn look(&self, values: &Values, budget: &Budget) -> Result<Option<Appearance>, Failure> {
        let Some(values) = self.context(budget).valid(values)? else { return Ok(None) };
        let look = || {
            let case = self.puzzle.case(&values, self.settings, budget)?;
            let first = case.start();
            let shot = Shot { first: &first, legs: &[], focus: &[], room: Room::fixed(64, 64) };
            let Figure::Frames(frames) = case.scene(&shot, budget)?.figure else { return Ok(None) };
            let cells = frames.start.rows.iter().flatten().map(|&cell| frames.symbols[cell as usize].clone());
            let steps = case.moves(&first, budget)?.into_iter().map(|step| step.to);
            Ok(frames.is_drawn.then(|| (cells.collect(), steps.collect())))
        };
        match look() {
            Err(Failure::Refused(_)) => Ok(None),
            look => look,
        }
    }

    /// A level to begin a climb from: the sketch as it is, or else something new.
    pub(super) fn fresh(
        &self,
        is_sketch: bool,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Values>, Failure> {
        if is_sketch {
            return Ok(self.context(budget).valid(&self.frame)?);
        }
        let mut values = self.frame.clone();
        if self.brief.sketch.is_none() && self.palettes.is_empty() {
            // A draw has its numbers at their greatest, where no level may be small enough to solve.
            values = self.draw(random, budget)?;
            if random.chance(50) {
                return Ok(Some(values));
            }
        }
        if self.brief.sketch.is_none() {
            for palette in &self.palettes {
                values = self.context(budget).valid(&palette.cleared(&values))?.unwrap_or(values);
            }
        }
        for _ in 0..random.magnitude(MOST_FIRST_CHANGES) {
            values = self.changed(&values, random, budget)?.unwrap_or(values);
        }
        self.changed(&values, random, budget)
    }

    pub(super) fn changed(
        &self,
        values: &Values,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Values>, Failure> {
        let context = self.context(budget);
        let is_painted = |slot: usize| self.palettes.iter().any(|palette| palette.slot == slot);
        let has_others = context.schema.fields().any(|field| !field.is_count() && !is_painted(field.slot));
        let text = self.puzzle.text(values);
        for _ in 0..ATTEMPTS {
            let changed = if self.palettes.is_empty() || has_others && random.chance(30) {
                let keeps_grids = |other: &Values| {
                    self.palettes
                        .iter()
                        .all(|it| other.0[it.slot].cells.iter().eq(values.0[it.slot].cells.iter()))
                };
                input::mutated(&context, values, random)?.filter(keeps_grids)
            } else {
                let palette = &self.palettes[random.below(self.palettes.len() as u64) as usize];
                let mut edited = palette.edited(values, random);
                if random.chance(25) {
                    edited = palette.edited(&edited, random);
                }
                if self.puzzle.text(&edited) == text { None } else { context.valid(&edited)? }
            };
            if let Some(changed) = changed.filter(|changed| self.puzzle.text(changed) != text) {
                return Ok(Some(changed));
            }
        }
        Ok(None)
    }

    pub(super) fn case(&self, values: &Values, budget: &Budget) -> Result<Box<dyn Case>, Failure> {
        let case = self.puzzle.case(values, self.settings, budget);
        case.map_err(|failure| on_input(failure, &self.puzzle.text(values)))
    }

    /// `values` as a level, if `case` has a best play from `from` that a search within `budget` finds.
    pub(super) fn measure(
        &self,
        values: &Arc<Values>,
        case: &dyn Case,
        from: &Position,
        budget: &Budget,
    ) -> Result<Option<Level>, Failure> {
        let is_nominal = case.scoring().is_nominal();
        let want =
            Want { play: is_nominal, count: self.brief.is_unique.then_some(Counting::Exact), ..Want::SCORE };
        let solved = match case.solve(from, &want, budget) {
            Err(Failure::Unsolvable(_) | Failure::Unbounded(..)) => None,
            Err(failure) if failure.is_too_large() => None,
            solved => solved.map_err(|failure| on_input(failure, &self.puzzle.text(values)))?,
        };
        let Some(solved) = solved else { return Ok(None) };
        // Where no score is named, the moves of the first play stand in for it.
        let best = match solved.route {
            Some(route) if is_nominal => route.length().into(),
            _ => solved.best.first,
        };
        let Ok(best) = i64::try_from(best) else { return Ok(None) };
        let ties =
            solved.count.map_or(0, |count| count.number().map_or(64, |count| count.bit_len() as u64 - 1));
        let positions = budget.progress().positions;
        let is_over_at_once = case.is_over(from, budget)?;
        Ok(Some(Level { values: Arc::clone(values), best, ties, is_over_at_once, positions, depth: None }))
    }
}
