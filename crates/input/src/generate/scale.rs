//! How large a drawn input is, in its counts and in its values. The two vary apart.

use bestplay_base::random::Random;

use super::distribution::Distribution;
use crate::schema::Allowed;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scale {
    /// What no size or magnitude exceeds, unless its range leaves no choice.
    pub size: Option<u64>,
    /// The same for counts alone: of cells, lines, letters, cases and vertices.
    pub items: Option<u64>,
    /// Sizes are as large as they may be.
    pub is_max: bool,
    /// The slot of one input that is as large as it may be, whatever `items` says.
    pub peak: Option<usize>,
    pub lean: Lean,
    /// `items` holds for lone numbers too, since in some games it is they that make a search large.
    pub counts_lone_numbers: bool,
}

/// Where in their ranges the numbers lie that are neither counts nor places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lean {
    #[default]
    Free,
    Greatest,
    /// In the top third.
    High,
    Least,
    /// Within a few of the plainest value.
    Low,
    /// Nearly all are the plainest value.
    Sparse,
    /// Each input has one of the others.
    Mixed,
    /// Plainly uniform, as a first test generator is. Counts lie in the upper half of what the scale allows.
    Even {
        /// The greatest value of a cell.
        cell: u64,
        /// That of a lone number. It is often a limit on a sum of cells, and then binds only if the two are alike.
        single: u64,
        /// A graph may have this many times as many edges as other things.
        density: u64,
    },
}

impl Scale {
    pub const ANY: Scale = Scale {
        size: None,
        items: None,
        is_max: false,
        peak: None,
        lean: Lean::Free,
        counts_lone_numbers: false,
    };

    pub const fn within(size: u64) -> Scale {
        Scale { size: Some(size), ..Scale::ANY }
    }

    /// What no count exceeds, where `usual` stands in for a size that is not given.
    pub(super) fn most_items(self, usual: Option<u64>) -> Option<u64> {
        self.size.or(usual).into_iter().chain(self.items).min()
    }
}

impl Lean {
    /// `None` if it leaves the values to chance.
    pub(super) fn distribution(self, allowed: &Allowed, random: &mut Random) -> Option<Distribution> {
        const KINDS: [Lean; 6] =
            [Lean::Free, Lean::Greatest, Lean::Greatest, Lean::High, Lean::Least, Lean::Low];
        Some(match self {
            Lean::Free => return None,
            Lean::Greatest => Distribution::Top(0),
            Lean::High => Distribution::Top(allowed.last_index() / 3),
            Lean::Least => Distribution::Weighted(vec![1]),
            Lean::Low => Distribution::Small(1 + random.below(4)),
            Lean::Sparse => Distribution::Sparse(85, Distribution::Small(3).into()),
            Lean::Even { .. } => Distribution::Uniform,
            Lean::Mixed => return random.pick(&KINDS)?.distribution(allowed, random),
        })
    }
}
