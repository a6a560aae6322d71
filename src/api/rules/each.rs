//! The answers for all values of `for each`.

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::tally::Counting;
use bestplay_input::Value;
use bestplay_input::integer::Integer;
use bestplay_puzzle::{EachAnswer, EachValue, Failure, Format, Holds, Want};

use super::error::Error;
use super::mean::Mean;
use super::solution::Solution;

/// The answer for one value of `for each`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Each {
    /// A number, 0 or 1 for a `bool`, or the text of a character.
    pub value: Value,
    /// The best score, the first if there are several, or `None` if no play is best, as with chance.
    pub best: Option<Integer>,
    /// All scores of a best play, in the order of the rules.
    pub scores: Option<Vec<Integer>>,
    /// The value, in a game with chance. If the answer shows only a remainder, there may be none.
    pub mean: Option<Mean>,
    /// Its part of what `bestplay solve` prints, or `None` if no play ends a game that has no `otherwise`.
    pub answer: Option<String>,
}

impl Solution {
    /// Whether its rules have a `for each`.
    pub fn has_each(&self) -> bool {
        self.case().each().is_some()
    }

    /// The answer for each value of the rules' `for each`, in their order. They share what work they can.
    ///
    /// ```
    /// use bestplay::rules::Rules;
    ///
    /// let solution = Rules::named("shortest-routes")?.read("3 4  1 2 6  1 3 2  3 2 3  1 3 4")?[0].solve();
    /// let distances: Vec<_> = solution.each()?.into_iter().map(|each| each.best.unwrap()).collect();
    /// assert_eq!(distances, [0, 5, 2]);
    /// # Ok::<(), bestplay::rules::Error>(())
    /// ```
    pub fn each(&self) -> Result<Vec<Each>, Error> {
        self.for_each(&Format::want, |answer, budget| {
            let facts = answer.found.as_ref().ok().copied().flatten();
            let mean =
                facts.and_then(|it| it.best.mean.as_deref()).filter(|it| it.stand_in.is_none()).map(Mean::of);
            let facts = facts.filter(|facts| facts.best.mean.is_none());
            let scores: Option<Vec<_>> = facts.map(|facts| facts.best.iter().cloned().map(Integer).collect());
            let best = facts.map(|facts| Integer(facts.best.first.clone()));
            let value = value_of(answer.value);
            let mut text = String::new();
            let is_answered = answer.write(&mut text, budget)?;
            Ok(Each { value, best, scores, mean, answer: is_answered.then_some(text) })
        })
    }

    /// Each of those values, with its number of best plays.
    pub fn each_count(&self) -> Result<Vec<(Value, Count)>, Error> {
        self.for_each(&|_| Want::SCORE.and_count(Counting::Exact), |answer, _| {
            Ok((value_of(answer.value), answer.found?.map_or(0u8.into(), |facts| facts.count.clone())))
        })
    }

    fn for_each<T>(
        &self,
        want: &dyn Fn(&Format) -> Want,
        keep: impl Fn(EachAnswer, &Budget) -> Result<T, Failure>,
    ) -> Result<Vec<T>, Error> {
        let each = self.case().each().ok_or_else(|| Error::argument("the game has no `for each`"))?;
        self.ask(|budget| {
            let mut all = Vec::new();
            each.solve_all(want, budget, &mut |answer| Ok(budget.push(&mut all, keep(answer, budget)?)?))?;
            Ok(all)
        })
    }
}

fn value_of(value: EachValue) -> Value {
    match value.holds {
        Holds::Number | Holds::Bool => value.number.into(),
        Holds::Character => Value::Text(value.to_string()),
    }
}
