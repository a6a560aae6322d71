//! Who wins a game of two players.

use bestplay_base::plays::{Score, Verdict};
use bestplay_puzzle::Want;

use super::error::Error;
use super::solution::Solution;

impl Solution {
    /// Their names, if its rules declare `players`.
    pub fn players(&self) -> Option<[String; 2]> {
        self.case().scoring().players().map(|players| players.names.clone())
    }

    /// The name of who wins with best play, or `None` for a draw. The game must have two players and no chance.
    ///
    /// ```
    /// use bestplay::rules::Rules;
    ///
    /// let solution = Rules::named("heaps")?.read("2  2 5  3  2 4 7")?[0].solve();
    /// assert_eq!(solution.winner()?.as_deref(), Some("First"));
    /// assert_eq!(solution.grundy()?, Some(1));
    /// # Ok::<(), bestplay::rules::Error>(())
    /// ```
    pub fn winner(&self) -> Result<Option<String>, Error> {
        Ok(self.case().scoring().winner(&self.contested()?).map(String::from))
    }

    /// The Grundy number of the start of such a game, or `None` unless it splits into parts.
    pub fn grundy(&self) -> Result<Option<u64>, Error> {
        Ok(self.contested()?.verdict.as_deref().and_then(|verdict: &Verdict| verdict.grundy))
    }

    fn contested(&self) -> Result<Score, Error> {
        if self.players().is_none() || self.has_chance() {
            return Err(Error::argument("only a game of two players with no chance has a winner"));
        }
        Ok(self.solved(&Want::SCORE)?.unwrap_or_default().best)
    }
}
