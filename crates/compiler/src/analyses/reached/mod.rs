//! Which values can plays give to each variable of the position?
//!
//! A type that is declared wider than that costs bits in every position and cells in every table. So a search from the
//! start packs its positions by these narrower types:
//!
//! ```text
//! state s[1..3]: 1..1000 = [5, 900, 70]   moves only swap its cells          5, 70 or 900   `copies`
//! state i: 0..1000000                     i += 1, with `goal i == 100`       0..100         `intervals`
//! state x: 0..1000000000                  x += w[i] with that, and w <= 40   0..4000        `totals`
//! state left: 0..100 = 100                left -= 1 with each i += 1         100 - i        `implied`
//! ```
//!
//! The narrower types make no error that a play could meet, and hide none: a move from a position that a play reaches ends
//! outside them only if it ends outside the declared types too. The interpreter then describes it by the declared ones.

mod copies;
mod implied;
mod intervals;
mod totals;

use std::collections::BTreeSet;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::Allowed;
use bestplay_language::instance::Instance;
use bestplay_language::program::Program;
use copies::Copies;

use crate::ir::{Array, Bounds};
use crate::lower;
use crate::objective::Objective;
use crate::passes::simplify;

/// An end of a range stays where it was declared, unless that takes a further bit or adds more than one value in so many.
/// Such an end is often 0, from which codes need no subtraction and sets keep their bits.
const SPARE_SHARE: u64 = 8;

/// The same case with the types that plays reach and the variables that follow from others, or `None` if that changes nothing.
/// No play goes on from a goal.
pub fn narrowed(
    program: &Program,
    instance: &Instance,
    budget: &Budget,
) -> Result<Option<Instance>, Stopped> {
    // The moves under any other objective are among these.
    let mut moves = lower::moves_unless(program.goal.as_ref(), program, instance, Objective::FIRST);
    simplify::run(&mut moves, budget)?;
    let start_of = |array: &Array| &instance.start[instance.homes[array.variable]..][..array.len];

    // By array. Those that are still open get their bounds by induction, from the bounds at the start.
    let mut types: Vec<Option<Allowed>> = moves.arrays.iter().map(|array| array.allowed.cloned()).collect();
    let mut open = Vec::new();
    let mut copies = Copies::new(&moves);
    for (place, array) in moves.arrays.iter().enumerate() {
        let Some(declared) = array.allowed else { continue };
        if instance.implied(array.variable).is_some() {
            continue;
        }
        let Some(start) = start_of(array).iter().map(|&value| Bounds::of(value)).reduce(Bounds::join) else {
            continue;
        };
        if let Some(values) = copies.values_of(place, start_of) {
            types[place] = Some(type_of_set(declared, values));
        } else if matches!(declared, Allowed::Range(_)) {
            open.push((place, start));
        }
    }
    let bounded = intervals::prove(&moves, &mut types, &open, budget)?;
    let singles: Vec<_> = open.iter().copied().filter(|&(array, _)| moves.arrays[array].len == 1).collect();
    totals::narrow(&bounded, &mut types, &singles);

    let mut allowed = instance.allowed.clone();
    for (array, reached) in moves.arrays.iter().zip(types) {
        if let Some(reached) = reached {
            allowed[array.variable] = with_spare_ends(&instance.allowed[array.variable], reached);
        }
    }
    let can_follow = |&array: &usize| {
        let variable = moves.arrays[array].variable;
        program.variables[variable].indexes.is_empty() && allowed[variable].bits() > 0
    };
    let mut implied =
        implied::find(&moves, instance, &allowed, singles.iter().map(|it| it.0).filter(can_follow).collect());
    if implied.is_empty() && allowed == instance.allowed {
        return Ok(None);
    }
    implied.extend_from_slice(&instance.implied);
    Ok(Some(Instance { allowed, implied, ..instance.clone() }))
}

/// Values outside the declared type are left out, since no move can end with one. A list must save bits, to pay for
/// its lookups.
fn type_of_set(declared: &Allowed, values: BTreeSet<i64>) -> Allowed {
    let listed = Allowed::Listed(values.into_iter().filter(|&value| declared.contains(value)).collect());
    let (low, high) = listed.ends();
    let unlisted =
        if matches!(declared, Allowed::Range(_)) { Allowed::Range(low..=high) } else { declared.clone() };
    if listed.bits() < unlisted.bits() { listed } else { unlisted }
}

/// See [`SPARE_SHARE`].
fn with_spare_ends(declared: &Allowed, reached: Allowed) -> Allowed {
    let (Allowed::Range(wide), Allowed::Range(tight)) = (declared, &reached) else { return reached };
    let most = reached.last_index().saturating_add(reached.last_index() / SPARE_SHARE);
    for (&low, &high) in
        [(wide.start(), wide.end()), (wide.start(), tight.end()), (tight.start(), wide.end())]
    {
        let spare = Allowed::Range(low..=high);
        if spare.bits() == reached.bits() && spare.last_index() <= most {
            return spare;
        }
    }
    reached
}
