//! Bounds on running totals, where every move advances some counter.
//!
//! If `i` has room for 100 moves, and each of them adds at most 40 to `x`, then `x` stays within 4000 of its start.

use std::collections::BTreeMap;

use bestplay_input::Allowed;

use crate::analyses::offers::onward_offers;
use crate::ir::{Bounds, Offer, Op};

/// A move can pass such a bound from positions that no play reaches, and methods must then allow for an error there. So the
/// bound must leave at most one value in so many.
const LEAST_GAIN: u64 = 2;

/// The offers that are put down to one counter, and the most moves that they can make in all.
#[derive(Default)]
struct Counted<'o> {
    offers: Vec<&'o Offer>,
    moves: u64,
}

/// `singles` are the arrays of one cell whose `types` are ranges, each with its value at the start.
pub(super) fn narrow(moves: &[Op], types: &mut [Option<Allowed>], singles: &[(usize, Bounds)]) {
    let offers = onward_offers(moves);
    let ends = |array: usize| types[array].as_ref().map_or((i64::MIN, i64::MAX), Allowed::ends);
    // By array: how far it can go from its start, if no move takes it back.
    let mut rooms = BTreeMap::new();
    for &(array, start) in singles {
        if offers.iter().all(|offer| offer.rise(array).low >= 0) {
            rooms.insert(array, ends(array).1.abs_diff(start.low));
        } else if offers.iter().all(|offer| offer.rise(array).high <= 0) {
            rooms.insert(array, ends(array).0.abs_diff(start.low));
        }
    }
    let mut counters = BTreeMap::<usize, Counted>::new();
    for &offer in &offers {
        let most_moves = |&(array, rise): &(usize, Bounds)| {
            let least_step = rise.low.unsigned_abs().min(rise.high.unsigned_abs());
            Some((rooms.get(&array)?.checked_div(least_step)?, array))
        };
        let Some((moves, array)) = offer.rises.iter().flatten().filter_map(most_moves).min() else { return };
        let counted = counters.entry(array).or_default();
        counted.offers.push(offer);
        counted.moves = counted.moves.max(moves);
    }
    for &(array, start) in singles {
        let (mut low, mut high) = start.ends();
        for Counted { offers, moves } in counters.values() {
            let rise = offers.iter().map(|offer| offer.rise(array)).fold(Bounds::of(0), Bounds::join);
            // An end of the integers stands for no bound.
            let total = |step: i64| match step {
                i64::MIN | i64::MAX => i128::from(step) << 64,
                _ => i128::from(step) * i128::from(*moves),
            };
            low = low.saturating_add(total(rise.low));
            high = high.saturating_add(total(rise.high));
        }
        let Some(known) = &mut types[array] else { continue };
        let total = Bounds::fitted(low, high).0;
        let tighter = Allowed::Range(total.low.max(known.ends().0)..=total.high.min(known.ends().1));
        if tighter.last_index() <= known.last_index() / LEAST_GAIN {
            *known = tighter;
        }
    }
}
