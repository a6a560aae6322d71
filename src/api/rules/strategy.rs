//! The value of a position, and its best moves.

use bestplay_input::Value;
use bestplay_input::integer::Integer;
use bestplay_puzzle::{self as puzzle, Reach, Strategy, Worth, adviser};

use super::error::Error;
use super::mean::{Mean, parts_of};
use super::solution::Solution;

/// What best play gets from one position on. It has neither `scores` nor a `mean` if no play is best.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The variables that moves assign, by name.
    pub position: Vec<(String, Value)>,
    /// In a game with no chance: what is still to be scored, in the order of the rules. With two players, each value is that of the
    /// one who is to move, as [`Solution::best`] is the first one's.
    pub scores: Option<Vec<Integer>>,
    /// In a game with chance: the value.
    pub mean: Option<Mean>,
    /// Under `stuck` with no parts: the moves to a win or a loss.
    pub length: Option<u64>,
    /// With two players and parts: the Grundy number.
    pub grundy: Option<u64>,
    /// Plays end the game, but there is always a better one.
    pub is_unbounded: bool,
    /// The labels of the moves that keep the value.
    pub moves: Vec<String>,
}

impl Solution {
    /// The first `limit` lines of `bestplay strategy`: the positions that best play can reach, or with `all` that any play can.
    pub fn strategy(&self, all: bool, limit: usize) -> Result<Vec<Advice>, Error> {
        self.ask(|budget| {
            let reach = if all { Reach::AnyPlay } else { Reach::BestPlay };
            let mut strategy = Strategy::new(self.case(), reach, budget)?;
            let mut lines = Vec::new();
            while lines.len() < limit
                && let Some(advice) = strategy.next_advice()?
            {
                budget.push(&mut lines, self.public(advice))?;
            }
            Ok(lines)
        })
    }

    /// For one position. The variables that it does not name are as at the start.
    ///
    /// ```
    /// use bestplay::rules::Rules;
    ///
    /// let solution = Rules::named("cf-520b")?.read("4 6")?[0].solve();
    /// let advice = solution.advice([("x", 3)])?;
    /// assert_eq!(advice.scores, Some(vec![1.into()]));
    /// assert_eq!(advice.moves.len(), 1);
    /// # Ok::<(), bestplay::rules::Error>(())
    /// ```
    pub fn advice(
        &self,
        position: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>,
    ) -> Result<Advice, Error> {
        let at = self.position(position)?;
        self.ask(|budget| Ok(self.public(Strategy::new(self.case(), Reach::One, budget)?.advice(at)?)))
    }

    /// [`Solution::fraction`] for such a position.
    pub fn fraction_at(
        &self,
        position: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>,
    ) -> Result<Option<(Integer, Integer)>, Error> {
        self.must_have_chance()?;
        let at = self.position(position)?;
        self.ask(|budget| Ok(adviser(self.case(), Reach::One, budget)?.fraction(&at)?.map(parts_of)))
    }

    fn position(
        &self,
        named: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>,
    ) -> Result<puzzle::Position, Error> {
        let named: Vec<_> = named.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        self.case().position_of(&named).map_err(Error::of_argument)
    }

    fn public(&self, puzzle::Advice { at, worth, moves }: puzzle::Advice) -> Advice {
        let score = worth.score();
        Advice {
            position: self.case().variables(&at).into_iter().map(|it| (it.name, it.value)).collect(),
            scores: score.filter(|it| it.mean.is_none()).map(|it| it.iter().cloned().map(Integer).collect()),
            mean: score.and_then(|score| score.mean.as_deref()).map(Mean::of),
            length: score.and_then(|score| score.verdict.as_ref()?.length),
            grundy: score.and_then(|score| score.verdict.as_ref()?.grundy),
            is_unbounded: matches!(worth, Worth::Unbounded),
            moves,
        }
    }
}
