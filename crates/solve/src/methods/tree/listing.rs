//! The moves of one row, from the native code that cuts it into pieces.

use bestplay_base::budget::Budget;
use bestplay_base::listener::Obstacle;
use bestplay_compiler::evaluator::NearMiss;
use bestplay_compiler::evaluator::pieces::{self, IRREGULAR, Kind, MOST_ADDED, Record};
use bestplay_compiler::ir::Routine;
use bestplay_jit::{Code, Ending, Routines};
use bestplay_language::limits::ROUNDS;

use super::{Miss, TOO_WIDE};
use crate::word_space::NativeRules;

pub(super) struct Lister<'a> {
    rules: NativeRules<'a>,
    moves: &'a Routine<'a>,
    axis: usize,
    code: Code<'a>,
    /// The records that `memory` has room for.
    room: usize,
    memory: Vec<i64>,
    /// Where the addends of the next move begin and end, each with the change that this makes to its points.
    steps: Vec<(i64, i64)>,
    budget: &'a Budget<'a>,
}

pub(super) fn obstacle_of(NearMiss { origin, what }: NearMiss, rules: NativeRules) -> Obstacle {
    match rules.line_of_move(origin) {
        None => Obstacle::new("the goal or a test differs from each position of a row to the next"),
        line => Obstacle { line, what },
    }
}

impl<'a> Lister<'a> {
    /// It has `room` for so many records, and makes more when a row needs that.
    pub(super) fn new(
        rules: NativeRules<'a>,
        moves: &'a Routine<'a>,
        axis: usize,
        room: usize,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Miss> {
        let routine = pieces::compile(moves, axis, room, rules.layout, budget)?;
        let routine = routine.map_err(|near_miss| Miss::Unfit(obstacle_of(near_miss, rules)))?;
        let memory = budget.filled(0, routine.cells())?;
        let routines = Routines { moves: None, goal: None, value: Some(routine) };
        let code = bestplay_jit::compile(routines, 16, rules.checks_memory, budget);
        let code = code.ok_or(Miss::unfit("the rules are too large"))?;
        Ok(Lister { rules, moves, axis, code, room, memory, steps: Vec::new(), budget })
    }

    /// Shows `see` the moves, ends and faults of the row in which `position` lies.
    #[inline]
    pub(super) fn list(
        &mut self,
        position: u128,
        mut see: impl FnMut(Record) -> Result<(), Miss>,
    ) -> Result<(), Miss> {
        let budget = self.budget;
        let words = [position as u64, (position >> 64) as u64];
        while !matches!(self.code.run(words, &mut self.memory, ROUNDS, budget)?, Ending::Value(1)) {
            budget.listener().took("tree with a longer listing");
            *self = Lister::new(self.rules, self.moves, self.axis, 16 * self.room, budget)?;
        }
        let output = &self.memory[self.moves.cells()..];
        let (records, rounds) = pieces::records(output);
        if rounds > 0 {
            budget.spend(budget.tuning().prices.loop_round * rounds);
        }
        let mut ends =
            pieces::records(output).0.filter(|record| record.kind == Kind::Closes).map(|record| record.last);
        let mut end = ends.next().unwrap_or(0);
        for mut record in records {
            match record.kind {
                Kind::Addend if record.points == 0 => self.steps.clear(),
                Kind::Addend => {
                    budget.grow(&mut self.steps, 2)?;
                    self.steps.extend([
                        (record.first, record.points),
                        (record.last + 1, record.points.saturating_neg()),
                    ]);
                }
                Kind::Closes => end = ends.next().unwrap_or(0),
                Kind::Irregular => {
                    let near_miss = NearMiss { origin: record.points as usize, what: IRREGULAR };
                    return Err(Miss::Unfit(obstacle_of(near_miss, self.rules)));
                }
                Kind::Sets | Kind::Keeps | Kind::Ends | Kind::Fails if record.first > end => {}
                Kind::Sets | Kind::Keeps | Kind::Ends | Kind::Fails => {
                    record.last = record.last.min(end);
                    if self.steps.is_empty() {
                        see(record)?;
                    } else {
                        budget.listener().took("tree with addends");
                        add_up(record, &mut self.steps, &mut see)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Shows `whole` in pieces, each with the sum of the addends that hold on it.
fn add_up(
    whole: Record,
    steps: &mut [(i64, i64)],
    see: &mut impl FnMut(Record) -> Result<(), Miss>,
) -> Result<(), Miss> {
    if steps.iter().fold(0u64, |sum, step| sum.saturating_add(step.1.unsigned_abs())) > 2 * MOST_ADDED as u64
    {
        return Err(Miss::unfit(TOO_WIDE));
    }
    steps.sort_unstable();
    let Record { mut first, mut points, .. } = whole;
    for &(index, change) in steps.iter().take_while(|step| step.0 <= whole.last) {
        if index > first {
            see(Record { first, last: index - 1, points, ..whole })?;
            first = index;
        }
        points += change;
    }
    see(Record { first, points, ..whole })
}
