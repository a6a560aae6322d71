//! The best plays from one start of a game with parts: in order, and by their places.
//!
//! A play is written in preorder, and plays are ordered as those lists are. No play of a part begins another, so the plays
//! of several parts are ordered as numbers are whose highest digit is the play of the first part.

use dashu_int::UBig;
use dashu_int::ops::DivRem;

use super::forest::{Branch, Forest, Lengths, product};
use super::route::Route;
use crate::budget::{Budget, Stopped};

pub struct Trees {
    pub(super) forest: Forest,
    pub(super) lengths: Lengths,
    pub(super) roots: Vec<u32>,
}

impl Trees {
    /// Fails if some play would not fit in memory. Each move may double the moves that are left.
    pub fn new(forest: Forest, roots: Vec<u32>, budget: &Budget) -> Result<Trees, Stopped> {
        let lengths = forest.lengths(budget)?;
        budget.reserve::<[u64; 4]>(lengths.sum(&roots)[1])?;
        Ok(Trees { forest, lengths, roots })
    }

    pub fn first_route(&self) -> Route {
        self.forest.route(&self.roots, |node| self.forest.branches(node).start)
    }

    pub(super) fn plays(&self) -> impl Iterator<Item = Route> {
        // The branches with which the next play begins. It goes on with first branches.
        let mut beginning = Some(Vec::<Branch>::new());
        std::iter::from_fn(move || {
            let mut given = beginning.take()?.into_iter();
            let mut taken = Vec::new();
            let mut last_with_more = None;
            let route = self.forest.route(&self.roots, |node| {
                let branches = self.forest.branches(node);
                let branch = given.next().unwrap_or(branches.start);
                if branch + 1 < branches.end {
                    last_with_more = Some(taken.len());
                }
                taken.push(branch);
                branch
            });
            if let Some(last) = last_with_more {
                taken.truncate(last + 1);
                taken[last] += 1;
                beginning = Some(taken);
            }
            Some(route)
        })
    }

    /// The number of plays, and the play at each place below that. With `last`, nothing is counted past that place.
    pub(super) fn ranked(
        &self,
        last: Option<&UBig>,
        budget: &Budget,
    ) -> Result<(UBig, impl Fn(UBig) -> Route + use<'_>), Stopped> {
        let enough = last.map(|last| last + 1u8);
        let capped =
            move |ways: UBig| enough.as_ref().filter(|&enough| ways > *enough).cloned().unwrap_or(ways);
        let ways = self.forest.ways(&[&self.roots], &capped, false, budget)?;
        let total = product(&ways, &self.roots, &capped, budget)?;
        Ok((total, move |place| self.nth(place, &ways, &capped)))
    }

    fn nth(&self, place: UBig, ways: &[UBig], capped: &dyn Fn(UBig) -> UBig) -> Route {
        // The place of each waiting part's play among that part's own. The next part's is last.
        let mut places = Vec::new();
        let share_out = |mut place: UBig, parts: &[u32], places: &mut Vec<UBig>| {
            for &part in parts.iter().rev() {
                let (higher, own) = place.div_rem(&ways[part as usize]);
                places.push(own);
                place = higher;
            }
        };
        share_out(place, &self.roots, &mut places);
        self.forest.route(&self.roots, |node| {
            let mut place = places.pop().unwrap_or_default();
            let branches = self.forest.branches(node);
            let mut branch = branches.start;
            while branch + 1 < branches.end {
                let parts = self.forest.parts(branch).iter();
                let plays = parts.fold(UBig::ONE, |plays, &part| capped(plays * &ways[part as usize]));
                if place < plays {
                    break;
                }
                place -= plays;
                branch += 1;
            }
            share_out(place, self.forest.parts(branch), &mut places);
            branch
        })
    }
}
