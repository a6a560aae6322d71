//! Several scores as the digits of one number, so that one search settles them all.
//!
//! If a play has at most 100 moves, and each adds 0 or 1 to the second score, then `101 * first + second` puts plays in
//! the order of both. Where a game has cycles, the bound need hold only for plays that pass no position twice: going
//! round a cycle then improves the sum just if it improves the scores in their order.
//!
//! See Sherali, "Equivalent weights for lexicographic multi-objective programs" (1982).

use bestplay_base::aim::Aim;
use bestplay_compiler::ir::Bounds;
use bestplay_compiler::objective::Weights;
use bestplay_engine::methods::walk::signed_cost;

/// No play of a length that is allowed for has a greater sum, so that a table has room for its marks beside them.
const MOST_SUM: i128 = 1 << 60;

/// A score, or the number of moves.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// The place of the score among those of the rules.
    pub(super) score: Option<usize>,
    pub(super) aim: Aim,
    /// Of one move.
    pub(super) points: Bounds,
}

impl Term {
    /// The least and the most by which a move makes it worse.
    pub(super) fn costs(self) -> (i128, i128) {
        let (low, high) = self.points.ends();
        if self.aim == Aim::Least { (low, high) } else { (-high, -low) }
    }
}

/// What a term is in the packed number, as a cost.
struct Digit {
    aim: Aim,
    /// Its least total, and how many totals it may have. `None` for the highest digit, which takes all that is left.
    totals: Option<(i128, i128)>,
}

pub(super) struct Packing {
    pub(super) weights: Weights,
    /// Of the packed number.
    aim: Aim,
    /// By term, from the last.
    digits: Vec<Digit>,
    /// Whether a move may make the packed number better.
    pub(super) may_gain: bool,
}

impl Packing {
    /// For plays of up to `most_moves`. `None` if the sum of so many moves as are `likely` may not fit a word.
    pub(super) fn new(terms: &[Term], aim: Aim, most_moves: u128, likely: u128) -> Option<Packing> {
        let highest = terms.iter().position(|term| term.costs() != (0, 0)).unwrap_or(0);
        let mut weights = Weights::default();
        let mut digits = Vec::new();
        let (mut weight, mut least, mut most) = (1, 0, 0);
        for (place, term) in terms.iter().enumerate().rev() {
            if place < highest {
                digits.push(Digit { aim: term.aim, totals: None });
                continue;
            }
            let (low, high) = term.costs();
            let within_word = |number: Option<i128>| number.filter(|number| number.abs() <= MOST_SUM);
            least += within_word(low.checked_mul(weight))?;
            most += within_word(high.checked_mul(weight))?;
            let signed = i64::try_from(if term.aim == aim { weight } else { -weight }).ok()?;
            *term.score.map_or(&mut weights.of_move, |score| &mut weights.of_scores[score]) = signed;
            let mut totals = None;
            if place > highest {
                let total = |cost: i128| within_word(cost.checked_mul(most_moves.try_into().ok()?));
                let lowest = total(low.min(0))?;
                let radix = total(high.max(0))? - lowest + 1;
                weight = within_word(weight.checked_mul(radix))?;
                totals = Some((lowest, radix));
            }
            digits.push(Digit { aim: term.aim, totals });
        }
        let sum = least.abs().max(most.abs()).checked_mul(likely.max(1).try_into().ok()?)?;
        (sum <= MOST_SUM).then_some(Packing { weights, aim, digits, may_gain: least < 0 })
    }

    /// By term: the totals of a play with this packed score.
    pub(super) fn unpack(&self, packed: i64) -> Vec<i128> {
        let mut rest = signed_cost(packed.into(), self.aim);
        let mut totals = Vec::new();
        for Digit { aim, totals: range } in &self.digits {
            let total = range.map_or(rest, |(lowest, radix)| (rest - lowest).rem_euclid(radix) + lowest);
            rest = range.map_or(0, |(_, radix)| (rest - total) / radix);
            totals.push(signed_cost(total, *aim));
        }
        totals.reverse();
        totals
    }
}
