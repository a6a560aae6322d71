//! Builds a field's demands into its cells.

use std::collections::HashSet;

use bestplay_base::random::Random;

use crate::schema::{Allowed, Demands};
use crate::values::{Axis, is_on_border};

/// Changes `cells` as little as it takes. Says whether there was room for all that is demanded.
pub(super) fn meet(
    demands: &Demands,
    allowed: &Allowed,
    axes: &[Axis],
    cells: &mut [i64],
    random: &mut Random,
) -> bool {
    if demands.distinct && !make_distinct(allowed, cells, random) {
        return false;
    }
    let mut single: Vec<_> = demands.once.iter().map(|&value| vec![value]).collect();
    single.extend(demands.open_sets().cloned());
    single.dedup();
    if single.is_empty() && demands.some.is_empty() && demands.border.is_none() {
        return true;
    }
    if demands.distinct {
        return place_among_distinct(&single, &demands.some, cells, random);
    }

    let is_single = |value: &i64| demands.is_single(value);
    let others: Vec<_> = cells.iter().copied().filter(|value| !is_single(value)).take(1000).collect();
    let indexes = [allowed.plainest_index()].into_iter().chain(0..=allowed.last_index().min(1000));
    let spare = indexes.map(|index| allowed.at(index)).find(|value| !is_single(value));
    let mut free = Vec::new();
    for (at, cell) in cells.iter_mut().enumerate() {
        match demands.border {
            Some(border) if is_on_border(axes, at) => *cell = border,
            _ => free.push(at),
        }
        if is_single(cell) {
            *cell = random.pick(&others).or(spare).unwrap_or(*cell);
        }
    }
    let is_wanted = |value: &&i64| !is_single(value) && Some(**value) != demands.border;
    let some = demands.some.iter().filter(is_wanted).map(|&value| vec![value]);
    for set in single.into_iter().chain(some) {
        // The corners are where off-by-one mistakes show.
        let last = free.len().saturating_sub(1);
        let at = if random.chance(20) {
            last * random.below(2) as usize
        } else {
            random.up_to(last as u64) as usize
        };
        let Some(value) = random.pick(&set).filter(|_| !free.is_empty()) else { return false };
        cells[free.remove(at)] = value;
    }
    true
}

fn make_distinct(allowed: &Allowed, cells: &mut [i64], random: &mut Random) -> bool {
    let last = allowed.last_index();
    if cells.len().saturating_sub(1) as u64 > last {
        return false;
    }
    let mut seen = HashSet::new();
    let repeats: Vec<_> = (0..cells.len()).filter(|&at| !seen.insert(cells[at])).collect();
    // Where most values are needed, drawing until one is new would take too long.
    let is_crowded = last / 4 < cells.len() as u64;
    let mut unused = Vec::new();
    if is_crowded {
        unused.extend((0..=last).map(|index| allowed.at(index)).filter(|value| !seen.contains(value)));
    }
    for at in repeats {
        cells[at] = loop {
            let value = match is_crowded {
                true => unused.swap_remove(random.below(unused.len() as u64) as usize),
                false => allowed.at(random.up_to(last)),
            };
            if seen.insert(value) {
                break value;
            }
        };
    }
    true
}

fn place_among_distinct(single: &[Vec<i64>], some: &[i64], cells: &mut [i64], random: &mut Random) -> bool {
    let wanted: Vec<_> =
        single.iter().filter_map(|set| random.pick(set)).chain(some.iter().copied()).collect();
    for &value in &wanted {
        if cells.contains(&value) {
            continue;
        }
        let free: Vec<_> = (0..cells.len()).filter(|&at| !wanted.contains(&cells[at])).collect();
        let Some(at) = random.pick(&free) else { return false };
        cells[at] = value;
    }
    true
}
