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
    listed: Vec<Record>,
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
        Ok(Lister { rules, moves, axis, code, room, memory, listed: Vec::new(), steps: Vec::new(), budget })
    }

    /// The moves, ends and faults of the row in which `position` lies. Also returns the rounds of loops that this took.
    #[inline]
    pub(super) fn list(&mut self, position: u128) -> Result<(&[Record], u64), Miss> {
        let words = [position as usize, (position >> 64) as usize];
        while !matches!(self.code.run(words, &mut self.memory, ROUNDS, self.budget)?, Ending::Value(1)) {
            self.budget.listener().took("tree with a longer listing");
            *self = Lister::new(self.rules, self.moves, self.axis, 16 * self.room, self.budget)?;
        }
        let Lister { listed, steps, budget, .. } = self;
        listed.clear();
        let (records, rounds) = pieces::records(&self.memory[self.moves.cells()..]);
        let mut closed = 0;
        for record in records {
            match record.kind {
                Kind::Addend if record.points == 0 => steps.clear(),
                Kind::Addend => {
                    budget.grow(steps, 2)?;
                    steps.extend([
                        (record.first, record.points),
                        (record.last + 1, record.points.saturating_neg()),
                    ]);
                }
                Kind::Sets | Kind::Keeps | Kind::Ends if !steps.is_empty() => {
                    add_up(record, steps, listed, budget)?
                }
                Kind::Sets | Kind::Keeps | Kind::Ends | Kind::Fails => budget.push(listed, record)?,
                Kind::Closes => {
                    for place in closed..listed.len() {
                        if listed[place].first <= record.last {
                            listed[place].last = listed[place].last.min(record.last);
                            listed.swap(closed, place);
                            closed += 1;
                        }
                    }
                    listed.truncate(closed);
                }
                Kind::Irregular => {
                    let near_miss = NearMiss { origin: record.points as usize, what: IRREGULAR };
                    return Err(Miss::Unfit(obstacle_of(near_miss, self.rules)));
                }
            }
        }
        Ok((listed, rounds))
    }
}

/// Lists `whole` in pieces, each with the sum of the addends that hold on it.
fn add_up(
    whole: Record,
    steps: &mut [(i64, i64)],
    listed: &mut Vec<Record>,
    budget: &Budget,
) -> Result<(), Miss> {
    budget.listener().took("tree with addends");
    if steps.iter().fold(0u64, |sum, step| sum.saturating_add(step.1.unsigned_abs())) > 2 * MOST_ADDED as u64
    {
        return Err(Miss::unfit(TOO_WIDE));
    }
    steps.sort_unstable();
    let Record { mut first, mut points, .. } = whole;
    for &(index, change) in steps.iter().take_while(|step| step.0 <= whole.last) {
        if index > first {
            budget.push(listed, Record { first, last: index - 1, points, ..whole })?;
            first = index;
        }
        points += change;
    }
    Ok(budget.push(listed, Record { first, points, ..whole })?)
}
