//! Does some counter do nothing but limit the moves?
//!
//! ```text
//! move go(d: 1..4) { require used < 50; used += 1; ... }
//! ```
//!
//! If `used` stayed at its start, the game would allow all that it allows now, at the same points, and have far fewer
//! positions. That is a *relaxation*: where its best plays keep within the limit, they are the best plays of the game.

mod trends;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::Allowed;
use bestplay_language::instance::{Implied, Instance};
use bestplay_language::operators::Binary;
use bestplay_language::program::{Expression, Id, Kind, Program};
use foldhash::{HashMap, HashMapExt};
use trends::Trends;

use super::Analysis;
use super::offers::onward_offers;
use crate::ir::{Atom, Bounds, Expr, Memory, Op, Operator, Routine, visit};
use crate::lower;
use crate::objective::Objective;
use crate::passes::simplify;

/// A counter that every move advances, and that only ever takes moves and goals away as it does.
#[derive(Clone, Copy, Debug)]
pub struct MoveLimit {
    pub variable: Id,
    /// The values that it takes from its start on. It begins at the low end, unless it `falls`.
    values: Bounds,
    falls: bool,
    /// No test keeps it within its type, so plays that are too long end in an error.
    pub may_overflow: bool,
    least_step: u64,
    /// No move costs more than so many points for so many steps of the counter.
    rate: (u64, u64),
    /// The most that any move costs, and that one which finishes does.
    pub dearest: u64,
    dearest_finish: u64,
}

impl MoveLimit {
    /// `moves` must be as they were lowered for `objective`.
    pub fn find(
        program: &Program,
        instance: &Instance,
        objective: Objective,
        mut moves: Routine,
        budget: &Budget,
    ) -> Result<Option<MoveLimit>, Stopped> {
        let stored = simplify::run(&mut moves, budget)?;
        let analysis = Analysis::of(&moves, objective.declared(program).aim);
        // With free moves, a play could go on through a goal that the limit has taken away, and still tie.
        if analysis.may_improve || analysis.points.is_none_or(|points| points.covers(Bounds::of(0))) {
            return Ok(None);
        }
        let onward = onward_offers(&moves.ops);
        for &(array, _) in onward.first().iter().flat_map(|offer| offer.rises.iter().flatten()) {
            let variable = moves.arrays[array].variable;
            let rise = onward.iter().map(|offer| offer.rise(array)).fold(onward[0].rise(array), Bounds::join);
            let falls = rise.high < 0;
            if rise.covers(Bounds::of(0)) || !matches!(instance.allowed[variable], Allowed::Range(_)) {
                continue;
            }
            let Some(Trends { may_overflow, .. }) = Trends::of(&moves, variable, falls) else { continue };
            // Only then does every overflow lie beyond each play that keeps within the type.
            let is_even =
                rise.single().is_some() && analysis.fixed_points().is_some() && !analysis.may_finish;
            if may_overflow && !is_even || !only_limits_ends(program, instance, variable, falls, budget)? {
                continue;
            }
            let start = Bounds::of(instance.start[instance.homes[variable]]);
            let Bounds { low, high } = stored[array].map_or(start, |stored| stored.join(start));
            let mut limit = MoveLimit {
                variable,
                values: if falls { Bounds { low, ..start } } else { Bounds { high, ..start } },
                falls,
                may_overflow,
                least_step: least_magnitude(rise),
                rate: (0, 1),
                dearest: 0,
                dearest_finish: 0,
            };
            limit.find_costs(&moves, array);
            return Ok(Some(limit));
        }
        Ok(None)
    }

    /// The same case, in which the counter stays at its start.
    pub fn relaxed(&self, instance: &Instance) -> Instance {
        let constant = instance.start[instance.homes[self.variable]];
        let implied = vec![Implied { variable: self.variable, constant, terms: Vec::new() }];
        Instance { implied, ..instance.clone() }
    }

    /// The most moves that lead on from a position where the counter has `value`, and the most that a play from there
    /// costs. `None` if no play gives it that value.
    pub fn room_from(&self, value: i64) -> Option<(u64, u64)> {
        self.values.meet(Bounds::of(value))?;
        let room = value.abs_diff(if self.falls { self.values.low } else { self.values.high });
        let cost = u128::from(room) * u128::from(self.rate.0) / u128::from(self.rate.1);
        Some((
            room / self.least_step,
            u64::try_from(cost).unwrap_or(u64::MAX).saturating_add(self.dearest_finish),
        ))
    }

    fn find_costs(&mut self, moves: &Routine, counter: usize) {
        let mut definitions = HashMap::new();
        // What the present move has stored to the counter.
        let mut stored = Atom::Constant(0);
        visit(&moves.ops, &mut |op| {
            if let Op::Let(temp, expr) = *op {
                definitions.insert(temp, expr);
            } else if let Op::Store(Memory::State { array, .. }, _, value) = *op
                && array == counter
            {
                stored = value;
            } else if let Op::Offer(offer) = op {
                let cost = offer.bounds.low.unsigned_abs().max(offer.bounds.high.unsigned_abs());
                self.dearest = self.dearest.max(cost);
                if offer.finishes {
                    self.dearest_finish = self.dearest_finish.max(cost);
                    return;
                }
                let definition = |atom: Atom| definitions.get(&atom.temp()?).copied();
                let rate = if steps_by_points(stored, offer.points, counter, definition) {
                    (1, 1)
                } else {
                    (cost, least_magnitude(offer.rise(counter)).max(1))
                };
                if u128::from(rate.0) * u128::from(self.rate.1) > u128::from(self.rate.0) * u128::from(rate.1)
                {
                    self.rate = rate;
                }
            }
        });
    }
}

/// Of bounds that do not hold 0.
fn least_magnitude(bounds: Bounds) -> u64 {
    bounds.low.unsigned_abs().min(bounds.high.unsigned_abs())
}

/// Whether `stored` is the counter plus or minus the very points of the move, as in `fuel -= toll[k]; cost += toll[k]`.
fn steps_by_points(
    stored: Atom,
    points: Atom,
    counter: usize,
    definition: impl Fn(Atom) -> Option<Expr>,
) -> bool {
    let amount = match definition(points) {
        Some(Expr::Binary(Operator::Subtract, Atom::Constant(0), loss)) => loss,
        _ => points,
    };
    let is_counter = |atom| matches!(definition(atom), Some(Expr::Load(Memory::State { array, .. }, _)) if array == counter);
    match definition(stored) {
        Some(Expr::Binary(Operator::Add | Operator::Subtract, left, right)) if is_counter(left) => {
            right == amount
        }
        Some(Expr::Binary(Operator::Add, left, right)) => is_counter(right) && left == amount,
        _ => false,
    }
}

/// Whether the counter only ever takes goals away, and has no part in the estimate.
fn only_limits_ends(
    program: &Program,
    instance: &Instance,
    counter: Id,
    falls: bool,
    budget: &Budget,
) -> Result<bool, Stopped> {
    let reads_counter = |test: &Routine| test.arrays.iter().any(|array| array.variable == counter);
    let mut parts: Vec<&Expression> = program.goal.iter().collect();
    while let Some(part) = parts.pop() {
        if let Kind::Binary(Binary::And, both) = &part.kind {
            parts.extend(&**both);
            continue;
        }
        let mut test = lower::test(program, instance, part);
        if reads_counter(&test) {
            simplify::run(&mut test, budget)?;
            if Trends::of(&test, counter, falls).is_none() {
                return Ok(false);
            }
        }
    }
    Ok(program
        .estimate
        .as_ref()
        .is_none_or(|estimate| !reads_counter(&lower::test(program, instance, estimate))))
}
