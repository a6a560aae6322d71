//! Other people's programs: inputs for them, verdicts on their output, and inputs on which they fail.

use bestplay_input::Scale;
use bestplay_tools::judge;
use bestplay_tools::judge::{Inputs, Jury};

use super::error::Error;
use super::game::{INPUT, Rules};

/// What [`Rules::check`] makes of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is the answer, with any best play.
    Accepted,
    /// It has a wrong value, or a play that is not best. The text says which.
    Wrong(String),
    /// It is not in the form of the game's answer.
    Unreadable(String),
}

impl Rules {
    /// Judges someone's output for an input, as `bestplay check` does.
    pub fn check(&self, input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Result<Verdict, Error> {
        let budget = self.control.budget();
        let cases = self.bare_cases(INPUT, input.as_ref(), &budget)?;
        let verdict = match Jury::for_output(cases, output.as_ref(), &budget).map_err(Error::in_rules)? {
            Ok(jury) => jury.judge(output.as_ref(), &budget).map_err(Error::in_rules)?.0,
            Err(verdict) => verdict,
        };
        Ok(match verdict {
            judge::Verdict::Accepted => Verdict::Accepted,
            judge::Verdict::Wrong(why) => Verdict::Wrong(why),
            judge::Verdict::Unreadable(why) => Verdict::Unreadable(why),
        })
    }

    /// A valid input, as `bestplay gen` draws it. No size or magnitude passes `size`, unless its range demands that.
    pub fn generate(&self, seed: u64, size: Option<u64>) -> Result<String, Error> {
        let inputs = Inputs::new(&*self.puzzle, &self.settings);
        let drawn = inputs.draw(seed, 0, Scale { size, ..Scale::ANY }, true, &self.control.budget());
        Ok(drawn.map_err(Error::in_rules)?.text)
    }
}
