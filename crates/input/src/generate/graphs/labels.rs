//! Names the vertices of a graph that was built on 0, 1, 2 and so on.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use bestplay_base::random::Random;

use crate::generate::distribution::shuffle;

/// `count` different vertices, at least one. Plays tend to run from the first vertex to the last, so
/// those two mostly stay at the ends.
pub(super) fn labels(
    count: usize,
    vertices: &RangeInclusive<i64>,
    is_in_order: bool,
    random: &mut Random,
) -> Vec<i64> {
    let last = vertices.end().abs_diff(*vertices.start());
    let mut offsets = if is_in_order { (0..count as u64).collect() } else { sample(count, last, random) };
    if is_in_order || random.chance(70) {
        for (place, offset) in [(count - 1, last), (0, 0)] {
            match offsets.iter().position(|&it| it == offset) {
                Some(known) => offsets.swap(known, place),
                None => offsets[place] = offset,
            }
        }
    }
    offsets.into_iter().map(|offset| vertices.start().wrapping_add_unsigned(offset)).collect()
}

/// `count` different numbers up to `last`, in any order.
fn sample(count: usize, last: u64, random: &mut Random) -> Vec<u64> {
    if last / 2 < count as u64 {
        let mut all: Vec<_> = (0..=last).collect();
        shuffle(&mut all, random);
        all.truncate(count);
        return all;
    }
    let mut seen = HashSet::new();
    let mut sample = Vec::with_capacity(count);
    while sample.len() < count {
        let offset = random.up_to(last);
        if seen.insert(offset) {
            sample.push(offset);
        }
    }
    sample
}
