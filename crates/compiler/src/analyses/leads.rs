//! Which contest techniques are worth a closer look?

use bestplay_base::leads::Leads;

use super::counter::counters;
use super::offers::onward_offers;
use crate::ir::{Bounds, Op, Routine, any};

pub fn leads(moves: &Routine) -> Leads {
    let values = |array: usize| moves.arrays[array].allowed.map_or(0, |allowed| allowed.last_index());
    let offers = onward_offers(&moves.ops);
    // A number that moves only shift by a little is not set by them.
    let may_be_set = |&array: &usize| {
        let Bounds { low, high } =
            offers.iter().map(|offer| offer.rise(array)).fold(Bounds::of(0), Bounds::join);
        moves.arrays[array].is_single() && high.abs_diff(low) > (values(array) / 4).max(1)
    };
    let has_short_steps = |counter: &super::Counter| counter.longest_step <= values(counter.array).isqrt();
    Leads {
        has_parameter_loop: any(&moves.ops, &|op| matches!(op, Op::For(each) if each.is_parameter)),
        longest_counter: counters(moves)
            .into_iter()
            .filter(has_short_steps)
            .map(|it| values(it.array))
            .max()
            .unwrap_or(0),
        widest_set_number: (0..moves.arrays.len()).filter(may_be_set).map(values).max().unwrap_or(0),
        ..Leads::NONE
    }
}
