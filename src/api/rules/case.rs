//! One case of an input.

use std::fmt;

use bestplay_base::count::Count;

use super::error::Error;
use super::solution::Solution;

/// One case of an input. Its own questions are the commonest of its [`Solution`]'s, with scores of 64 bits.
pub struct Case(pub(super) Solution);

impl Case {
    /// Its solution. Nothing is searched until that is asked something.
    pub fn solve(&self) -> Solution {
        self.0.clone()
    }

    /// The best score, the first if there are several, or `None` if no play ends the game.
    pub fn best(&self) -> Result<Option<i64>, Error> {
        Ok(self.scores()?.map(|scores| scores[0]))
    }

    /// All scores of a best play, in the order of the rules, or `None` if no play ends the game.
    pub fn scores(&self) -> Result<Option<Vec<i64>>, Error> {
        let Some(scores) = self.0.scores()? else { return Ok(None) };
        let too_large = || Error::argument("the score has over 64 bits; `solve().best()` gives it");
        scores.iter().map(|score| score.to_i64().ok_or_else(too_large)).collect::<Result<_, _>>().map(Some)
    }

    /// See [`Solution::count`].
    pub fn count(&self) -> Result<Count, Error> {
        self.0.count()
    }

    /// See [`Solution::play`].
    pub fn play(&self) -> Result<Option<Vec<String>>, Error> {
        self.0.play()
    }

    /// See [`Solution::answer`].
    pub fn answer(&self) -> Result<Option<String>, Error> {
        self.0.answer()
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case").finish_non_exhaustive()
    }
}
