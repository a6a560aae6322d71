//! What a designer asks for.

use std::ops::RangeInclusive;

use bestplay_input::Values;

pub struct Brief {
    /// The least and the greatest best score that will do.
    pub least: Option<i64>,
    pub most: Option<i64>,
    pub is_hardest: bool,
    pub is_unique: bool,
    pub is_minimal: bool,
    pub count: usize,
    pub size: Option<u64>,
    pub seed: u64,
    pub sketch: Option<Values>,
}

impl Brief {
    pub(super) fn range(&self) -> RangeInclusive<i64> {
        self.least.unwrap_or(i64::MIN)..=self.most.unwrap_or(i64::MAX)
    }

    /// The best scores of a perfect pack, rising, if the brief settles them.
    pub(super) fn ideal(&self) -> Option<Vec<i64>> {
        let most = self.most?;
        match self.least {
            _ if self.is_hardest => Some(vec![most; self.count]),
            Some(least) if self.count > 1 => Some(evenly(least, most, self.count)),
            _ => None,
        }
    }
}

/// `count` numbers from `least` to `most`.
pub(super) fn evenly(least: i64, most: i64, count: usize) -> Vec<i64> {
    let gaps = (count as i128 - 1).max(1);
    let span = i128::from(most) - i128::from(least);
    // Each lies between two `i64`s.
    (0..count as i128).map(|place| (i128::from(least) + (span * place + gaps / 2) / gaps) as i64).collect()
}

pub(super) fn distance(score: i64, range: &RangeInclusive<i64>) -> u64 {
    score.abs_diff(score.clamp(*range.start(), *range.end()))
}
