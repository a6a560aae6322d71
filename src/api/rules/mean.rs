//! The value of a game with chance.

use std::sync::Arc;

use bestplay_base::plays;
use bestplay_input::integer::Integer;
use bestplay_puzzle::{Digits, Want};
use dashu_ratio::RBig;

use super::error::Error;
use super::solution::Solution;

/// A mean score or a probability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mean {
    /// As a hole with no format writes it. Every digit is right.
    pub digits: String,
    /// It is proved to lie between these two.
    pub low: f64,
    /// See [`Mean::low`].
    pub high: f64,
}

impl Mean {
    pub(super) fn of(mean: &plays::Mean) -> Mean {
        let (low, high) = (mean.low.to_f64().value().next_down(), mean.high.to_f64().value().next_up());
        Mean { digits: mean.text.clone(), low, high }
    }
}

pub(super) fn parts_of(fraction: RBig) -> (Integer, Integer) {
    let (numerator, denominator) = fraction.into_parts();
    (Integer(numerator), Integer(denominator.into()))
}

impl Solution {
    /// Whether its rules ask for a mean or a probability.
    pub fn has_chance(&self) -> bool {
        self.case().format().has_chance
    }

    /// The value of a game with chance, or `None` if no way of choosing is sure to end it. It is not kept.
    ///
    /// ```
    /// use bestplay::rules::Rules;
    ///
    /// let solution = Rules::named("sushi")?.read("3  1 1 1")?[0].solve();
    /// let mean = solution.mean()?.unwrap();
    /// assert!(mean.digits == "5.5000000000" && mean.low <= 5.5 && 5.5 <= mean.high);
    /// assert_eq!(solution.fraction()?, Some((11.into(), 2.into())));
    /// # Ok::<(), bestplay::rules::Error>(())
    /// ```
    pub fn mean(&self) -> Result<Option<Mean>, Error> {
        Ok(self.value(Digits::Bounds)?.as_deref().map(Mean::of))
    }

    /// The same exactly: a numerator and a denominator, in lowest terms. That may take far longer.
    pub fn fraction(&self) -> Result<Option<(Integer, Integer)>, Error> {
        Ok(self.value(Digits::All)?.map(|mean| parts_of(mean.low.clone())))
    }

    pub(super) fn must_have_chance(&self) -> Result<(), Error> {
        if self.has_chance() {
            Ok(())
        } else {
            Err(Error::argument("the game has no chance; `best` gives its score"))
        }
    }

    fn value(&self, digits: Digits) -> Result<Option<Arc<plays::Mean>>, Error> {
        self.must_have_chance()?;
        let case = self.case();
        let solved = self.ask(|budget| case.solve(&case.start(), &Want { digits, ..Want::SCORE }, budget))?;
        Ok(solved.and_then(|solved| solved.best.mean))
    }
}
