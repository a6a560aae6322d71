//! Ways to draw values. Each field of each input gets one, since uniform values miss most mistakes.

use bestplay_base::random::Random;

use crate::schema::Allowed;

/// A range of at most this many values is a set of kinds, each with a density of its own.
const FEW: u64 = 12;

#[derive(Clone, Debug)]
pub(super) enum Distribution {
    Uniform,
    /// Every order of magnitude as often.
    AnyMagnitude,
    /// Within this much of the plainest value.
    Small(u64),
    /// Within this much of the greatest.
    Top(u64),
    /// At the ends of the range, or next to them.
    Extreme,
    /// A few values, over and over.
    Repeating(Vec<u64>),
    /// Rising by one from this far into the range, which makes chains and sorted lists.
    Rising(u64),
    /// The plainest value this often in 100, and otherwise the other distribution.
    Sparse(u64, Box<Distribution>),
    /// A weight for each kind.
    Weighted(Vec<u64>),
    /// How far into the range each cell lies.
    Shares(Vec<u64>),
}

impl Distribution {
    pub(super) fn for_one(random: &mut Random) -> Distribution {
        match random.below(10) {
            0..=4 => Distribution::Uniform,
            5..=7 => Distribution::AnyMagnitude,
            8 => Distribution::Small(3),
            _ => Distribution::Extreme,
        }
    }

    pub(super) fn for_many(allowed: &Allowed, random: &mut Random) -> Distribution {
        let last = allowed.last_index();
        if last < FEW || matches!(allowed, Allowed::Listed(_)) {
            let weight = |random: &mut Random| [0, 1, 2, 4, 4, 8, 8, 16][random.below(8) as usize];
            let kinds = match random.below(4) {
                0 => Distribution::Uniform,
                _ => Distribution::Weighted((0..=last).map(|_| weight(random)).collect()),
            };
            return if random.chance(40) {
                Distribution::Sparse(30 + random.below(68), kinds.into())
            } else {
                kinds
            };
        }
        let plain = |random: &mut Random| match random.below(4) {
            0 | 1 => Distribution::Uniform,
            2 => Distribution::AnyMagnitude,
            _ => Distribution::Small(1 + random.below(8)),
        };
        match random.below(12) {
            0 => Distribution::Extreme,
            1 => Distribution::Repeating((0..1 + random.below(3)).map(|_| random.word()).collect()),
            2 => Distribution::Rising(random.below(2)),
            3..=5 => Distribution::Sparse(30 + random.below(68), plain(random).into()),
            _ => plain(random),
        }
    }

    /// A value of `allowed`, which must have one, for the cell that has `before` others before it.
    pub(super) fn sample(&self, allowed: &Allowed, before: usize, random: &mut Random) -> i64 {
        let last = allowed.last_index();
        let plainest = allowed.plainest_index();
        let near = |reach: u64, random: &mut Random| {
            let low = plainest - reach.min(plainest);
            let high = plainest + reach.min(last - plainest);
            low + random.up_to(high - low)
        };
        let wrapped = |index: u64| last.checked_add(1).map_or(index, |count| index % count);
        allowed.at(match self {
            Distribution::Uniform => random.up_to(last),
            Distribution::AnyMagnitude => near(random.magnitude(plainest.max(last - plainest)), random),
            Distribution::Small(reach) => near(*reach, random),
            Distribution::Top(reach) => last - random.up_to(last.min(*reach)),
            Distribution::Extreme => {
                let inward = u64::from(random.chance(25)).min(last);
                if random.chance(50) { inward } else { last - inward }
            }
            Distribution::Repeating(words) => wrapped(words[random.below(words.len() as u64) as usize]),
            Distribution::Rising(start) => wrapped(start + before as u64),
            Distribution::Sparse(percent, _) if random.chance(*percent) => plainest,
            Distribution::Sparse(_, other) => return other.sample(allowed, before, random),
            Distribution::Weighted(weights) => weighted(weights, random).map_or(plainest, wrapped),
            Distribution::Shares(shares) => shares[before].min(last),
        })
    }
}

fn weighted(weights: &[u64], random: &mut Random) -> Option<u64> {
    let mut left = random.up_to(weights.iter().sum::<u64>().checked_sub(1)?);
    for (kind, &weight) in (0..).zip(weights) {
        if left < weight {
            return Some(kind);
        }
        left -= weight;
    }
    None
}

pub fn shuffle<T>(items: &mut [T], random: &mut Random) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.up_to(last as u64) as usize);
    }
}
