//! Whether the least score is best, or the greatest.

/// Which score is best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Least,
    Greatest,
}

impl Aim {
    /// Whether `score` is strictly better than `other`.
    #[inline(always)]
    pub fn prefers<P: Ord>(self, score: P, other: P) -> bool {
        match self {
            Aim::Least => score < other,
            Aim::Greatest => score > other,
        }
    }

    /// Replaces `known` by `score`, if that is better or the first.
    #[inline]
    pub fn improve<P: Copy + Ord>(self, known: &mut Option<P>, score: P) {
        if known.is_none_or(|known| self.prefers(score, known)) {
            *known = Some(score);
        }
    }
}
