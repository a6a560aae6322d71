//! The offers of a routine, in their written order.

use crate::ir::{Offer, Op, visit};

pub(super) fn offers(moves: &[Op]) -> Vec<&Offer> {
    let mut offers: Vec<&Offer> = Vec::new();
    visit(moves, &mut |op| {
        if let Op::Offer(offer) = op {
            offers.push(offer);
        }
    });
    offers
}

/// Those that lead to a position.
pub(super) fn onward_offers(moves: &[Op]) -> Vec<&Offer> {
    offers(moves).into_iter().filter(|offer| !offer.finishes).collect()
}
