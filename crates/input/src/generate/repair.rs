//! Makes an assumption hold where drawing again would rarely help: by a small change, or else by
//! building an array up from a blank one.

use bestplay_base::random::Random;
use bestplay_base::work::Work;

use super::distribution::Distribution;
use super::patterns::Pattern;
use super::{Generator, Miss, demands};
use crate::graph;
use crate::schema::{Assumption, Error, Field, Item};
use crate::values::{Axis, Cells};

/// The cells that the tries on one field may copy in all.
const WORK: usize = 1 << 22;
/// The [steps](bestplay_base::budget::Budget::metered) after which an array that is being built up gets no more strokes.
const STROKE_WORK: Work = Work::millis(10);
/// The values next below a number that are tried in turn.
const STEPS_DOWN: i64 = 64;

/// An assumption that is to hold, and the items before it, which must go on holding.
#[derive(Clone, Copy)]
struct Goal<'a> {
    assumption: &'a Assumption,
    before: &'a [Item],
}

impl Generator<'_> {
    /// `before` has the items so far. Says whether the assumption holds now.
    pub(super) fn repair(&mut self, assumption: &Assumption, before: &[Item]) -> Result<bool, Miss> {
        let goal = Goal { assumption, before };
        let fields = before.iter().flat_map(Item::fields).rev();
        for field in
            fields.filter(|field| !field.is_size && !field.varies && assumption.reads.contains(&field.slot))
        {
            // What so many letters fail is most likely a limit on their number, which a total then meets.
            if field.word.is_some() && self.values.0[field.slot].cells.len() > WORK / 64 {
                continue;
            }
            let original = self.values.0[field.slot].cells.clone();
            if original.len() > 0
                && (self.lower(field, &original, goal)?
                    || self.try_changes(field, &original, goal)?
                    || self.build_up(field, goal)?)
            {
                return Ok(true);
            }
            self.values.0[field.slot].cells = original;
        }
        Ok(false)
    }

    /// Lowers a number that should be large, by little: step by step, and then by bisection.
    fn lower(&mut self, field: &Field, original: &Cells, goal: Goal) -> Result<bool, Miss> {
        if self.fall(field).is_none() {
            return Ok(false);
        }
        let (mut low, _) = self.allowed(field, 1, None)?.ends();
        let mut high = original.get(0);
        for value in (low.max(high.saturating_sub(STEPS_DOWN))..high).rev() {
            if self.holds_with(field, &[value], goal)? {
                return Ok(true);
            }
        }
        // The assumption fails at `high`, and holds at `low` if that has moved.
        while low.abs_diff(high) > 1 {
            let middle = low.midpoint(high);
            if self.holds_with(field, &[middle], goal)? {
                low = middle;
            } else {
                high = middle;
            }
        }
        self.holds_with(field, &[low], goal)
    }

    fn try_changes(&mut self, field: &Field, original: &Cells, goal: Goal) -> Result<bool, Miss> {
        let allowed = self.allowed(field, original.len(), None)?;
        let len = original.len();
        let special = [allowed.plainest_index(), 0, allowed.last_index()].map(|index| allowed.at(index));
        for attempt in 0..(WORK / len).clamp(8, 64) + Pattern::ALL.len() {
            let mut cells: Vec<_> = original.iter().collect();
            match attempt {
                0..6 => cells[attempt / 3 * (len - 1)] = special[attempt % 3],
                6 => cells.sort_unstable(),
                7 => cells.sort_unstable_by(|one, other| other.cmp(one)),
                _ if let Some(pattern) = Pattern::ALL.get(attempt - 8) => {
                    if pattern.impose(&mut cells, &self.values.0[field.slot].axes, &allowed).is_none() {
                        continue;
                    }
                }
                _ if field.demands.distinct => {
                    cells.swap(self.random.below(len as u64) as usize, self.random.below(len as u64) as usize)
                }
                _ => {
                    cells[self.random.below(len as u64) as usize] =
                        Distribution::Uniform.sample(&allowed, 0, self.random)
                }
            }
            if self.holds_with(field, &cells, goal)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Starts from a blank array with only what is demanded, and adds each stroke that keeps the
    /// assumptions true. This finds boards of pieces, which cells drawn one by one never form.
    fn build_up(&mut self, field: &Field, goal: Goal) -> Result<bool, Miss> {
        let axes = self.values.0[field.slot].axes.clone();
        let len = self.values.0[field.slot].cells.len();
        if field.demands.distinct || self.values.0[field.slot].ragged.is_some() || len == 1 {
            return Ok(false);
        }
        let allowed = self.allowed(field, len, None)?;
        let blank = allowed.plainest();
        let may_repeat = |value: &i64| !field.demands.is_single(value);

        let mut start = None;
        for _ in 0..(WORK / len).clamp(2, 16) {
            let mut cells = vec![blank; len];
            if !demands::meet(&field.demands, &allowed, &axes, &mut cells, self.random) {
                return Ok(false);
            }
            for value in field.demands.some.iter().filter(|value| may_repeat(value)) {
                if let Some(at) = cells.iter().position(|cell| cell == value) {
                    lengthen(&mut cells, &axes, at, blank, self.random);
                }
            }
            if self.holds_with(field, &cells, goal)? {
                start = Some(cells);
                break;
            }
        }
        let Some(mut cells) = start else { return Ok(false) };

        let enough = self.budget.spent() + STROKE_WORK;
        for _ in 0..self.random.up_to(4 * len as u64) {
            if self.budget.spent() > enough {
                break;
            }
            let at = self.random.below(len as u64) as usize;
            let value = Distribution::Uniform.sample(&allowed, 0, self.random);
            if cells[at] == blank && may_repeat(&value) {
                let mut more = cells.clone();
                more[at] = value;
                lengthen(&mut more, &axes, at, blank, self.random);
                if self.holds_with(field, &more, goal)? {
                    cells = more;
                }
            }
        }
        // The last stroke may have been refused, and be in the values still.
        self.holds_with(field, &cells, goal)
    }

    /// Gives the field these cells, and says whether this assumption and all before it hold.
    fn holds_with(&mut self, field: &Field, cells: &[i64], goal: Goal) -> Result<bool, Miss> {
        self.budget.spend(Work(5) * cells.len() as u64);
        self.budget.check()?;
        self.values.0[field.slot].cells = cells.iter().copied().collect();
        if !field.has_its_border(&self.values) {
            return Ok(false);
        }
        match self.all_hold(goal) {
            Err(Error::Refused(_)) => Ok(false),
            holds => holds,
        }
    }

    fn all_hold(&mut self, Goal { assumption, before }: Goal) -> Result<bool, Error> {
        let mut holds = true;
        for item in before {
            match item {
                Item::Define(define) => define(&mut self.values, self.settings, self.budget)?,
                Item::Assume(earlier) => holds = holds && earlier.holds(&self.values, self.budget)?,
                Item::Graph(declared) if holds => graph::check(declared, &self.values, self.budget)?,
                _ => {}
            }
        }
        Ok(holds && assumption.holds(&self.values, self.budget)?)
    }
}

/// Copies the cell at `at` onto up to two blank cells after it, along one axis.
fn lengthen(cells: &mut [i64], axes: &[Axis], at: usize, blank: i64, random: &mut Random) {
    let axis = random.below(axes.len() as u64) as usize;
    let stride: usize = axes[axis + 1..].iter().map(|axis| axis.len).product();
    let room = axes[axis].len - 1 - at / stride % axes[axis].len;
    for step in 1..=room.min([0, 1, 1, 2][random.below(4) as usize]) {
        if cells[at + step * stride] != blank {
            break;
        }
        cells[at + step * stride] = cells[at];
    }
}
