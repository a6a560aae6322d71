//! What the sweep carries along with the checker: nothing, the last throw, or a number of plays.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::route::Route;
use bestplay_base::tally::Tally;

/// Sums up the best ways to a square in a mark.
pub(super) trait Trail {
    type Mark: Default;

    fn start(&self) -> Self::Mark {
        Self::Mark::default()
    }

    /// A new stretch begins: no square is at rest within a throw.
    fn forget(&mut self) {}

    /// The throws that land on `square`, given the furthest square at rest. Asked of each square of
    /// a stretch in turn.
    fn throws_onto(&mut self, _square: usize, _rested: Option<usize>) -> Self::Mark {
        Self::Mark::default()
    }

    /// One throw from a square with `_mark`.
    fn throw(&self, _from: usize, _pips: usize, _mark: &Self::Mark) -> Self::Mark {
        Self::Mark::default()
    }

    fn merge(&self, _mark: &mut Self::Mark, _other: Self::Mark) {}

    fn rest(&mut self, _square: usize, _mark: Self::Mark) {}
}

/// For the score alone.
pub(super) struct NoTrail;

impl Trail for NoTrail {
    type Mark = ();
}

/// For each square at rest, the throw that the tie rule picks.
///
/// A mark is `8 * square + pips`, so the greatest is from the furthest square, then the highest.
pub(super) struct LastThrows(Vec<u32>);

impl LastThrows {
    pub(super) fn new(squares: usize, budget: &Budget) -> Result<LastThrows, Stopped> {
        budget.filled(0, squares).map(LastThrows)
    }

    /// The play that ends with the throw `mark`.
    pub(super) fn route(self, mut mark: u32) -> Route {
        // The throws need not go forward, so they cannot overwrite the marks as they are read.
        let mut throws = Vec::with_capacity(self.0.len());
        bestplay_base::memory::prefer_huge_pages(&mut throws);
        while mark != 0 {
            throws.push(mark % 8);
            mark = self.0[mark as usize / 8];
        }
        throws.reverse();
        throws.into()
    }
}

impl Trail for LastThrows {
    type Mark = u32;

    #[inline]
    fn throws_onto(&mut self, square: usize, rested: Option<usize>) -> u32 {
        rested.map_or(0, |from| self.throw(from, square - from, &0))
    }

    #[inline]
    fn throw(&self, from: usize, pips: usize, _: &u32) -> u32 {
        (8 * from + pips) as u32
    }

    #[inline]
    fn merge(&self, mark: &mut u32, other: u32) {
        *mark = other.max(*mark);
    }

    #[inline]
    fn rest(&mut self, square: usize, mark: u32) {
        self.0[square] = mark;
    }
}

/// The numbers of plays. Only those of the squares within a throw are kept.
pub(super) struct Plays<'a, T: Tally> {
    tally: &'a T,
    /// By square modulo 8.
    recent: [T::Ways; 8],
    sum: T::Ways,
}

impl<'a, T: Tally> Plays<'a, T> {
    pub(super) fn new(tally: &'a T) -> Self {
        Plays { tally, recent: Default::default(), sum: Default::default() }
    }
}

impl<T: Tally> Trail for Plays<'_, T> {
    type Mark = T::Ways;

    fn start(&self) -> T::Ways {
        self.tally.one()
    }

    fn forget(&mut self) {
        *self = Plays::new(self.tally);
    }

    #[inline]
    fn throws_onto(&mut self, square: usize, _: Option<usize>) -> T::Ways {
        // The square seven back has gone out of reach.
        let gone = std::mem::take(&mut self.recent[(square + 1) % 8]);
        self.tally.remove(&mut self.sum, &gone);
        self.sum.clone()
    }

    fn throw(&self, _: usize, _: usize, ways: &T::Ways) -> T::Ways {
        ways.clone()
    }

    #[inline]
    fn merge(&self, ways: &mut T::Ways, other: T::Ways) {
        self.tally.add(ways, &other);
    }

    #[inline]
    fn rest(&mut self, square: usize, ways: T::Ways) {
        self.tally.add(&mut self.sum, &ways);
        self.recent[square % 8] = ways;
    }
}
