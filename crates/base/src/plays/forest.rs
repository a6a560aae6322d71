//! The best plays of a game with parts. Such a play is a tree, and all of them together are a shared forest, as a
//! parser has for an ambiguous sentence.
//!
//! A node is a part, and its branches are its best moves. A play takes one branch, and then a play of each of that
//! branch's parts in turn.

use std::ops::Range;

use dashu_int::UBig;

use super::LengthRange;
use super::route::Route;
use crate::budget::{Budget, Stopped};
use crate::tally::Counting;

/// Each node comes after its parts. A part that is over at once is left out.
pub struct Forest {
    /// Where the branches of each node begin, and then where the last one's end. The same for the parts of each branch.
    first_branches: Vec<u32>,
    first_parts: Vec<u32>,
    /// By branch: its move.
    numbers: Vec<u32>,
    parts: Vec<u32>,
}

/// A place among all branches.
pub(super) type Branch = usize;

impl Default for Forest {
    fn default() -> Forest {
        Forest { first_branches: vec![0], first_parts: vec![0], numbers: Vec::new(), parts: Vec::new() }
    }
}

impl Forest {
    /// Gives the next node a branch.
    pub fn add_branch(
        &mut self,
        number: u32,
        parts: impl Iterator<Item = u32>,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        for part in parts {
            budget.push(&mut self.parts, part)?;
        }
        budget.push(&mut self.numbers, number)?;
        budget.push(&mut self.first_parts, budget.number(self.parts.len())?)
    }

    /// Makes a node of the branches that were added since the last.
    pub fn add_node(&mut self, budget: &Budget) -> Result<u32, Stopped> {
        let node = budget.number(self.nodes())?;
        budget.push(&mut self.first_branches, budget.number(self.numbers.len())?)?;
        Ok(node)
    }

    fn nodes(&self) -> usize {
        self.first_branches.len() - 1
    }

    pub(super) fn branches(&self, node: u32) -> Range<Branch> {
        self.first_branches[node as usize] as usize..self.first_branches[node as usize + 1] as usize
    }

    pub(super) fn number(&self, branch: Branch) -> u32 {
        self.numbers[branch]
    }

    pub(super) fn parts(&self, branch: Branch) -> &[u32] {
        &self.parts[self.first_parts[branch] as usize..self.first_parts[branch + 1] as usize]
    }

    /// The play of `roots` that takes at each node the branch that `choose` gives.
    pub(super) fn route(&self, roots: &[u32], mut choose: impl FnMut(u32) -> Branch) -> Route {
        let mut route = Route::default();
        let mut waiting: Vec<u32> = roots.iter().rev().copied().collect();
        while let Some(node) = waiting.pop() {
            let branch = choose(node);
            route.push(self.number(branch), None);
            waiting.extend(self.parts(branch).iter().rev());
        }
        route
    }

    /// By node: the fewest and the most moves of a play. The largest number stands for more.
    pub fn lengths(&self, budget: &Budget) -> Result<Lengths, Stopped> {
        let mut lengths = Lengths(budget.filled([0; 2], self.nodes())?);
        for node in 0..self.nodes() {
            budget.pace(node)?;
            let onward = self.branches(node as u32).map(|branch| lengths.sum(self.parts(branch)));
            let ends = onward.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]);
            lengths.0[node] = ends.unwrap_or_default().map(|moves| moves.saturating_add(1));
        }
        Ok(lengths)
    }

    /// The first move of the first play of a node.
    pub fn first_move(&self, node: u32) -> u32 {
        self.number(self.branches(node).start)
    }

    /// By node: the moves of its first play.
    pub fn first_lengths(&self, budget: &Budget) -> Result<Vec<UBig>, Stopped> {
        let mut lengths = budget.filled(UBig::ONE, self.nodes())?;
        for node in 0..self.nodes() {
            budget.pace(node)?;
            let parts = self.parts(self.branches(node as u32).start);
            lengths[node] = parts.iter().fold(UBig::ONE, |moves, &part| moves + &lengths[part as usize]);
        }
        Ok(lengths)
    }

    /// The number of plays of each of some lists of roots.
    pub fn counts(
        &self,
        games: &[&[u32]],
        counting: &Counting,
        budget: &Budget,
    ) -> Result<Vec<UBig>, Stopped> {
        if let Some(modulus) = counting.modulus_up_to(u32::MAX.into()) {
            return self.remainders(games, modulus, budget);
        }
        let reduce = |number| counting.reduce(number);
        let ways = self.ways(games, &reduce, *counting == Counting::Exact, budget)?;
        games.iter().map(|roots| product(&ways, roots, &reduce, budget)).collect()
    }

    fn remainders(&self, games: &[&[u32]], modulus: u64, budget: &Budget) -> Result<Vec<UBig>, Stopped> {
        let product = |ways: &[u32], parts: &[u32]| {
            let factors = parts.iter().map(|&part| u64::from(ways[part as usize]));
            factors.reduce(|product, factor| product * factor % modulus).unwrap_or(1)
        };
        let mut ways = budget.filled(0, self.nodes())?;
        for node in 0..self.nodes() {
            budget.pace(node)?;
            let sum: u64 = self.branches(node as u32).map(|branch| product(&ways, self.parts(branch))).sum();
            ways[node] = (sum % modulus) as u32;
        }
        Ok(games.iter().map(|roots| (product(&ways, roots) % modulus).into()).collect())
    }

    /// By node, for those that `games` lead to: the number of its plays, with `reduce` applied after each step.
    /// If it `forgets`, only the numbers of the roots are kept.
    pub(super) fn ways(
        &self,
        games: &[&[u32]],
        reduce: &dyn Fn(UBig) -> UBig,
        forgets: bool,
        budget: &Budget,
    ) -> Result<Vec<UBig>, Stopped> {
        let all_parts = |node: usize| self.branches(node as u32).flat_map(|branch| self.parts(branch));
        let mut uses = budget.filled(0u32, self.nodes())?;
        for &root in games.iter().copied().flatten() {
            uses[root as usize] = 1;
        }
        for node in (0..self.nodes()).rev() {
            if uses[node] > 0 {
                all_parts(node).for_each(|&part| uses[part as usize] += 1);
            }
        }

        let mut ways = budget.filled(UBig::ZERO, self.nodes())?;
        for node in 0..self.nodes() {
            if uses[node] == 0 {
                continue;
            }
            let mut sum = UBig::ZERO;
            for branch in self.branches(node as u32) {
                budget.pace(branch)?;
                sum += product(&ways, self.parts(branch), reduce, budget)?;
            }
            ways[node] = reduce(sum);
            for &part in all_parts(node).filter(|_| forgets) {
                uses[part as usize] -= 1;
                if uses[part as usize] == 0 {
                    ways[part as usize] = UBig::ZERO;
                }
            }
        }
        Ok(ways)
    }
}

/// The number of plays of some parts, one after another.
pub(super) fn product(
    ways: &[UBig],
    parts: &[u32],
    reduce: &dyn Fn(UBig) -> UBig,
    budget: &Budget,
) -> Result<UBig, Stopped> {
    let Some((&first, rest)) = parts.split_first() else { return Ok(reduce(UBig::ONE)) };
    let mut product = ways[first as usize].clone();
    for &part in rest {
        let factor = &ways[part as usize];
        // Two equal parts square the count, so a few dozen moves can ask for more digits than memory holds.
        let words = product.as_words().len() + factor.as_words().len();
        if words > 2 {
            budget.spend_on_sums(factor.as_words().len().isqrt(), &product);
            budget.reserve::<[u64; 4]>(words)?;
            budget.check()?;
        }
        product = reduce(product * factor);
    }
    Ok(product)
}

/// See [`Forest::lengths`].
pub struct Lengths(Vec<[usize; 2]>);

impl Lengths {
    pub(super) fn sum(&self, parts: &[u32]) -> [usize; 2] {
        [0, 1]
            .map(|end| parts.iter().fold(0usize, |sum, &part| sum.saturating_add(self.0[part as usize][end])))
    }

    /// Of the plays of some parts, one after another.
    pub fn of(&self, parts: &[u32]) -> LengthRange {
        let [shortest, longest] = self.sum(parts);
        LengthRange { shortest, longest: Some(longest) }
    }
}
