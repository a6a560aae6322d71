//! Which input each turn gets. That depends on the seed and the turn alone.
//!
//! A round is one leading input, followed by small ones until those have taken as much work. So small and large
//! inputs take turns, whatever the large ones cost. The smallest inputs lead first, then the corner cases, and then the
//! large inputs of the plan, so that a program which is slow to start meets every limit too. After that most are small
//! and random, since those are quick and show most mistakes.

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_input::Scale;
use bestplay_puzzle::Failure;

use super::Stress;
use crate::judge::inputs::{Drawn, IfTooBig, Input, LITTLE_WORK, MOST_WORK, Miss};
use crate::judge::plan::{Plan, Recipe};

/// The small inputs before the first that is planned, and the planned ones that then come in a row.
pub(super) const OPENING: u64 = 12;
/// Up to this many, some of the small inputs grow steadily.
const STEADY: u64 = 72;
/// What a run of the program is taken to cost.
pub(super) const RUN: Work = Work::micros(1250);

/// Inputs are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    pub(super) round: u64,
    /// 0 for the input that leads the round.
    pub(super) place: u64,
}

/// The input that leads a round, and the work of the small ones that are to follow it.
pub(super) struct Lead {
    pub(super) input: Result<Input, Miss>,
    pub(super) owed: Work,
}

enum Kind {
    /// A random input, after this many others.
    Random(u64),
    Planned(Recipe),
}

impl Stress<'_> {
    pub(super) fn lead(&self, plan: &Plan, round: u64, budget: &Budget) -> Result<Lead, Failure> {
        let mut kind = self.kind(plan, round);
        let first_large = OPENING + plan.corners.len() as u64;
        // The ceiling is found for whichever round asks first, so it must count for none.
        if let Kind::Planned(recipe) = &mut kind
            && recipe.is_largest()
        {
            *recipe = recipe.within(self.inputs.ceiling(self.size, budget)?);
        }
        let work = if round < OPENING { LITTLE_WORK } else { MOST_WORK };
        let (input, spent) = budget.metered(Work::UNLIMITED, |budget| {
            (self.make(kind, Turn { round, place: 0 }, work, budget), budget.spent())
        });
        let input = input?;
        let mut owed = spent - RUN * 4;
        if (first_large - 1..3 * OPENING).contains(&round) {
            if self.inputs.are_quick(self.size, budget)? {
                // The first large inputs cost little time, and come in a row.
                owed = spent - MOST_WORK;
            } else if round < first_large {
                // Small inputs have a turn before the first slow one too.
                owed += MOST_WORK;
            }
        } else if round < first_large {
            owed = spent - MOST_WORK / 4;
        }
        Ok(Lead { input, owed })
    }

    /// One of the small inputs after a lead.
    pub(super) fn follower(&self, plan: &Plan, turn: Turn, budget: &Budget) -> Drawn<Input> {
        let random = &mut Random::nth(self.stream(turn).word(), 0);
        let kind = match random.below(100) {
            0..35 => Kind::Planned(plan.uniform(random)),
            35..55 => Kind::Planned(plan.any(Some(2 + random.below(10)), random)),
            _ => Kind::Random(random.below(STEADY)),
        };
        self.make(kind, turn, LITTLE_WORK, budget)
    }

    /// One of another sequence, all of whose inputs are small.
    pub(super) fn small(&self, number: u64, budget: &Budget) -> Drawn<Input> {
        let scale = Scale { size: Some(self.size.unwrap_or(u64::MAX).min(2 + number % 8)), ..Scale::ANY };
        let random = &mut Random::nth(!self.seed, number);
        self.inputs.try_draw(scale, LITTLE_WORK, IfTooBig::GiveUp, random, budget)
    }

    fn stream(&self, Turn { round, place }: Turn) -> Random {
        Random::nth(Random::nth(self.seed, round).word(), place)
    }

    fn make(&self, kind: Kind, turn: Turn, work: Work, budget: &Budget) -> Drawn<Input> {
        let random = &mut self.stream(turn);
        let number = match kind {
            Kind::Random(number) => number,
            Kind::Planned(recipe) => match self.inputs.follow(&recipe, work, random, budget)? {
                Some(input) => return Ok(Ok(input)),
                None => random.below(STEADY),
            },
        };
        // What is too big for a little work is not too big for us, and must not be counted as skipped.
        let if_too_big = if work < MOST_WORK { IfTooBig::GiveUp } else { IfTooBig::Keep };
        let mut size = self.size_of(number, random);
        // Where no input is this small, a larger one takes its place.
        let mut factors = [8, 8, 64].into_iter();
        loop {
            let is_largest = size == self.size;
            match self.inputs.try_draw(Scale { size, ..Scale::ANY }, work, if_too_big, random, budget)? {
                Err(Miss::Invalid(_)) if !is_largest => {}
                drawn => return Ok(drawn),
            }
            let larger = size.zip(factors.next()).map(|(size, factor)| size.saturating_mul(factor));
            size = larger.into_iter().chain(self.size).min();
        }
    }

    fn kind(&self, plan: &Plan, round: u64) -> Kind {
        let Some(later) = round.checked_sub(OPENING) else { return Kind::Random(round) };
        let mut planned = plan.corners.iter().chain(&plan.large).chain(&plan.guided);
        let count = planned.clone().count() as u64;
        // The first dozen come in a row, and the rest take turns with small inputs.
        let (turn, is_planned) = match later.checked_sub(OPENING) {
            None => (later, true),
            Some(more) => (OPENING + more / 4, more % 4 == 3),
        };
        if is_planned && let Some(recipe) = planned.nth(turn as usize) {
            return Kind::Planned(recipe.clone());
        }
        let number = round - turn.min(count);
        let random = &mut Random::nth(self.seed.rotate_left(32) ^ 1, round);
        // Each kind is about as much rarer as it is slower.
        Kind::Planned(match random.below(1000) {
            700.. => plan.uniform(random),
            _ if number < STEADY => return Kind::Random(number),
            0..4 => plan.any(None, random),
            4..10 => plan.any_guided(3 + random.below(22), random),
            10..40 => plan.any(Some(32 << random.below(7)), random),
            40..200 => plan.any(Some(2 + random.below(12)), random),
            _ => return Kind::Random(number),
        })
    }

    fn size_of(&self, number: u64, random: &mut Random) -> Option<u64> {
        let size = match number.checked_sub(STEADY) {
            // Most mistakes are likeliest where a play has little choice.
            None if number > OPENING && !number.is_multiple_of(3) => Some(2 + random.below(3)),
            None => Some(1 + number.div_ceil(6)),
            Some(_) if random.chance(70) => Some(3 + random.below(14)),
            Some(later) if later >= 200 && random.chance(15) => None,
            Some(later) => Some(16 << random.up_to((later / 16).min(13))),
        };
        // Sizes that the game does not limit stop at what it usually has.
        let cap = self.inputs.puzzle.schema().harmless_cap().unwrap_or(20);
        size.filter(|&size| self.size.is_some() || size <= cap).into_iter().chain(self.size).min()
    }
}
