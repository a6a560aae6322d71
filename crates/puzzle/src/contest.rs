//! A game that two players are in the middle of.

use std::sync::Arc;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::plays::{Score, Verdict};
use bestplay_language::program::AGAIN;
use dashu_int::IBig;

use super::{Adviser, Branch, Case, Choice, Failure, Position, Worth};

#[derive(Clone)]
pub struct Standing {
    /// A turn is one move in any of them. There are none once a move has finished the game.
    pub parts: Vec<Position>,
    /// 0 for the first player.
    pub mover: usize,
    /// The first player's points less the second's.
    pub lead: IBig,
}

/// A move in one part.
pub struct Offer {
    pub part: usize,
    /// Its place among the moves of that part.
    pub place: usize,
    pub choice: Choice,
}

impl Standing {
    /// After one outcome of `start`.
    pub fn new(opening: &Branch) -> Standing {
        Standing { parts: opening.parts.clone(), mover: 0, lead: IBig::ZERO }
    }

    /// There are none if the game is over.
    pub fn offers(&self, case: &dyn Case, budget: &Budget) -> Result<Vec<Offer>, Failure> {
        let mut offers = Vec::new();
        for (part, at) in self.parts.iter().enumerate() {
            let choices = case.choices(at, budget)?.into_iter().enumerate();
            offers.extend(choices.map(|(place, choice)| Offer { part, place, choice }));
        }
        Ok(offers)
    }

    /// Its label, and if there are several parts, `@` and the number of its own.
    pub fn name(&self, offer: &Offer) -> String {
        let label = offer.choice.label.trim();
        if self.parts.len() > 1 { format!("{label}@{}", offer.part + 1) } else { label.to_owned() }
    }

    /// `branch` is an outcome of `offer`.
    pub fn after(&self, offer: &Offer, branch: &Branch) -> Standing {
        let mut parts = self.parts.clone();
        parts.splice(offer.part..=offer.part, branch.parts.iter().cloned());
        let mover = if branch.points.0[AGAIN] == 1 { self.mover } else { 1 - self.mover };
        Standing { parts, mover, lead: &self.lead + self.for_first(branch.points.0[0].into()) }
    }

    /// What is worth so much to the mover is worth this to the first player.
    fn for_first(&self, value: IBig) -> IBig {
        if self.mover == 0 { value } else { -value }
    }

    pub fn describe(&self, case: &dyn Case) -> String {
        let numbered = |(part, at): (usize, _)| format!("@{}: {}", part + 1, case.describe(at));
        match &self.parts[..] {
            [] => "the end".to_owned(),
            [only] => case.describe(only),
            parts => parts.iter().enumerate().map(numbered).collect::<Vec<_>>().join("; "),
        }
    }

    /// For the first player, where there is no move.
    pub fn result(&self, case: &dyn Case, budget: &Budget) -> Result<Score, Failure> {
        let is_stuck = case.has_parts()
            || self.parts.first().map_or(Ok(false), |at| case.is_over(at, budget).map(|is_over| !is_over))?;
        let stuck = case.scoring().players().and_then(|players| players.stuck).filter(|_| is_stuck);
        Ok(self.with_rest(stuck.unwrap_or(0).into(), case))
    }

    /// For the first player, if both play best from here on. The game has no chance.
    pub fn outlook(&self, case: &dyn Case, adviser: &mut dyn Adviser) -> Result<Score, Failure> {
        let (mut rest, mut grundy) = (IBig::ZERO, 0);
        for part in &self.parts {
            if let Worth::Is(score) = adviser.worth(part)? {
                grundy ^= score.verdict.and_then(|verdict| verdict.grundy).unwrap_or(0);
                rest = score.first;
            }
        }
        if case.has_parts() {
            rest = if grundy == 0 { IBig::NEG_ONE } else { IBig::ONE };
        }
        Ok(self.with_rest(rest, case))
    }

    /// The first player's score in the end, if the mover gets `rest` from here on.
    fn with_rest(&self, rest: IBig, case: &dyn Case) -> Score {
        let (scoring, total) = (case.scoring(), &self.lead + self.for_first(rest));
        let result =
            if scoring.aim() == Aim::Greatest { total.cmp(&IBig::ZERO) } else { IBig::ZERO.cmp(&total) };
        let verdict = Verdict {
            result,
            has_score: !scoring.is_under_stuck(),
            length: None,
            grundy: None,
            first_moves: Vec::new(),
        };
        Score { verdict: Some(Arc::new(verdict)), ..total.into() }
    }

    /// The places of the best among all its `offers`. Those that end the game come first.
    pub fn best(
        &self,
        offers: &[Offer],
        case: &dyn Case,
        adviser: &mut dyn Adviser,
    ) -> Result<Vec<usize>, Failure> {
        let mut best = Vec::new();
        if let ([only], false) = (&self.parts[..], case.has_parts()) {
            best = adviser.best(only, &[])?;
        } else {
            let outlook = self.outlook(case, adviser)?;
            for (place, offer) in offers.iter().enumerate() {
                if self.after(offer, &offer.choice.branches[0]).outlook(case, adviser)? == outlook {
                    best.push(place);
                }
            }
        }
        best.sort_by_key(|&place| {
            offers[place].choice.branches.iter().any(|branch| !branch.parts.is_empty())
        });
        Ok(best)
    }
}
