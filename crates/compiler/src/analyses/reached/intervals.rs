//! Bounds that hold at the start, and that every move keeps.
//!
//! Range analysis says what the moves store if all variables lie within some bounds. Beginning with the start, the bounds
//! are widened until that lies within them, and then tightened to it. See Cousot and Cousot, "Abstract Interpretation" (1977).
//!
//! A counter that only `goal i == 100` ends would keep no bound above 100. So on its way to the declared end, a bound
//! first stops at the constants that the variable is tested to equal.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::Allowed;
use foldhash::{HashMap, HashMapExt};

use crate::ir::{Atom, Bounds, Expr, Memory, Op, Operator, Routine, visit};
use crate::passes::simplify;

/// In so many rounds the bounds grow no more than they must, which is all that `most = max(most, height[i])` needs.
const EXACT_ROUNDS: usize = 3;
/// Bounds that still grow after so many rounds are given up for the declared ones.
const MOST_ROUNDS: usize = 12;
const TIGHTENING_ROUNDS: usize = 3;

/// Narrows the `types` of the `open` arrays, which are given with their bounds at the start. Returns the moves as range
/// analysis sees them within those types.
pub(super) fn prove(
    moves: &Routine,
    types: &mut [Option<Allowed>],
    open: &[(usize, Bounds)],
    budget: &Budget,
) -> Result<Vec<Op>, Stopped> {
    let declared = |array: usize| moves.arrays[array].bounds();
    // The bounds at the start and after any move from within `bounds`.
    let mut after = |bounds: &[Bounds]| {
        for (&(array, _), bounds) in open.iter().zip(bounds) {
            types[array] = Some(Allowed::Range(bounds.low..=bounds.high));
        }
        let mut within = moves.clone();
        for (array, allowed) in within.arrays.iter_mut().zip(&*types) {
            array.allowed = allowed.as_ref();
        }
        let stored = simplify::run(&mut within, budget)?;
        let reached = |&(array, start): &(usize, Bounds)| {
            stored[array].and_then(|stored| stored.meet(declared(array))).map_or(start, |it| it.join(start))
        };
        Ok::<_, Stopped>((open.iter().map(reached).collect::<Vec<_>>(), within.ops))
    };
    let are_kept =
        |bounds: &[Bounds], next: &[Bounds]| bounds.iter().zip(next).all(|(old, new)| old.covers(*new));

    let landmarks = landmarks(moves);
    let mut bounds: Vec<Bounds> = open.iter().map(|&(_, start)| start).collect();
    let (mut next, mut ops) = after(&bounds)?;
    let mut round = 0;
    while !are_kept(&bounds, &next) {
        round += 1;
        for ((bounds, &next), &(array, _)) in bounds.iter_mut().zip(&next).zip(open) {
            *bounds = match round {
                ..=EXACT_ROUNDS => bounds.join(next),
                MOST_ROUNDS.. => declared(array),
                _ => {
                    let widened = bounds.widen(next, landmarks[array].unwrap_or(Bounds::ANY));
                    widened.meet(declared(array)).unwrap_or(declared(array))
                }
            };
        }
        (next, ops) = after(&bounds)?;
    }
    // All that plays reach lies within `bounds`, and so within `next`.
    for _ in 0..TIGHTENING_ROUNDS {
        if next == bounds || !are_kept(&bounds, &next) {
            break;
        }
        bounds = next;
        (next, ops) = after(&bounds)?;
    }
    Ok(ops)
}

/// By array: the least and the greatest value within its type for which a test of equality holds.
fn landmarks(moves: &Routine) -> Vec<Option<Bounds>> {
    let mut landmarks: Vec<Option<Bounds>> = vec![None; moves.arrays.len()];
    // The temps that hold a cell of an array plus a constant.
    let mut shifted = HashMap::new();
    visit(&moves.ops, &mut |op| {
        let Op::Let(temp, expr) = *op else { return };
        if let Expr::Load(Memory::State { array, .. }, _) = expr {
            shifted.insert(temp, (array, 0i64));
        }
        let Expr::Binary(operator, Atom::Temp(left), Atom::Constant(right)) = expr else { return };
        let Some(&(array, shift)) = shifted.get(&left) else { return };
        match operator.unchecked() {
            Operator::Add => drop(shifted.insert(temp, (array, shift.saturating_add(right)))),
            Operator::Subtract => drop(shifted.insert(temp, (array, shift.saturating_sub(right)))),
            Operator::Equal | Operator::Unequal => {
                if let Some(value) =
                    Bounds::of(right.saturating_sub(shift)).meet(moves.arrays[array].bounds())
                {
                    landmarks[array] = Some(landmarks[array].map_or(value, |known| known.join(value)));
                }
            }
            _ => {}
        }
    });
    landmarks
}
