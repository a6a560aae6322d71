//! Takes the plays in one stage on to the later ones, by the game's real moves.

use std::collections::BTreeMap;

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_engine::methods::walk::signed_cost;
use bestplay_engine::space::Form;

use super::{Miss, TOO_MANY};
use crate::methods::semiring::{Semiring, Value};
use crate::word_space::{Mover, NativeRules, WordSpace, each_offer};

/// Where a play stands, as seen from some stage.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// So many stages on. The cells are those of the interpreter, with the counter set to 0.
    At(u64, Vec<i64>),
    Ended,
}

/// The plays that have come to each place.
pub(super) type Front<S> = BTreeMap<Place, Value<<S as Semiring>::Ways>>;

/// Where each move leads, and what it adds to a play.
type Moves<S> = Vec<(Place, Value<<S as Semiring>::Ways>)>;

pub(super) struct Stepper<'a, S> {
    pub(super) space: &'a dyn WordSpace,
    pub(super) rules: NativeRules<'a>,
    pub(super) mover: Box<dyn Mover + 'a>,
    /// The cell of the counter.
    pub(super) home: usize,
    pub(super) semiring: &'a S,
    pub(super) budget: &'a Budget<'a>,
}

impl<S: Semiring> Stepper<'_, S> {
    /// The value of the counter in a packed position, and its other cells.
    pub(super) fn unpack(&self, words: &[u64]) -> (i64, Vec<i64>) {
        let mut cells = self.rules.instance.start.clone();
        self.rules.layout.unpack(self.rules.instance, words, &mut cells);
        (std::mem::take(&mut cells[self.home]), cells)
    }

    /// What `front`, seen from the stage where the counter is `stage`, has become when it is seen from the next.
    pub(super) fn step(&mut self, front: Front<S>, stage: i64) -> Result<Front<S>, Miss> {
        let semiring = self.semiring;
        let mut onward = Front::<S>::new();
        let mut arrive = |place: Place, value: &Value<S::Ways>| {
            let place = if let Place::At(ahead, cells) = place { Place::At(ahead - 1, cells) } else { place };
            semiring.join(onward.entry(place).or_insert_with(|| semiring.none()), value);
        };
        // Each round makes one more move within the stage. Without a cycle, no play makes more than there are places.
        let mut waiting = front;
        for _ in 0..self.budget.tuning().powers.most_places {
            let mut next_round = Front::<S>::new();
            for (place, value) in waiting {
                let Place::At(0, cells) = place else {
                    arrive(place, &value);
                    continue;
                };
                for (place, more) in self.moves(cells, stage)? {
                    let known = next_round.entry(place).or_insert_with(|| semiring.none());
                    semiring.join(known, &semiring.then(&value, &more));
                }
                if next_round.len() > self.budget.tuning().powers.most_places {
                    return Err(TOO_MANY);
                }
            }
            if next_round.is_empty() {
                semiring.settle(onward.values_mut(), self.budget)?;
                return Ok(onward);
            }
            waiting = next_round;
        }
        Err(Miss::unfit("too many moves in a row leave the counter as it is"))
    }

    fn moves(&mut self, mut cells: Vec<i64>, stage: i64) -> Result<Moves<S>, Miss> {
        let Stepper { space, rules, semiring, budget, .. } = *self;
        budget.check()?;
        cells[self.home] = stage;
        let mut words = space.start_words().to_vec();
        rules.layout.pack(rules.instance, &cells, &mut words);
        let offers = match self.mover.offers(&words) {
            Ok(Some(offers)) => offers.to_vec(),
            Ok(None) => return Ok(vec![(Place::Ended, semiring.one_play(0))]),
            Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) if space.properties().form == Form::WarmUp => {
                return Err(Miss::unfit("the warm-up is over"));
            }
            // It may be that no play comes here before the counter has run out.
            Err(_) => return Ok(vec![(Place::Ended, semiring.failure())]),
        };
        let mut moves = Vec::new();
        for (number, (next, points)) in (0..).zip(each_offer(&offers, words.len())) {
            let place = next.map_or(Place::Ended, |next| {
                let (counter, cells) = self.unpack(next);
                Place::At(counter.abs_diff(stage), cells)
            });
            moves
                .push((place, semiring.one_move(signed_cost(points.into(), space.properties().aim), number)));
        }
        budget.spend(budget.tuning().prices.stored_position * (1 + moves.len() as u64));
        Ok(moves)
    }
}
