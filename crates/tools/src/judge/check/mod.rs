//! A verdict on someone's output: it is right if some reading of it is the answer with a best play.
//!
//! [`grammar`] says what an answer looks like. [`replay`] reads one by making its moves, and where that
//! settles nothing, [`best_plays`] reads it along the graph of best plays. [`refusal`] words the verdict.
//! [`unsolved`] finds the faults that need no search, and [`each`] reads the many answers of `for each`.

mod answer_key;
mod best_plays;
mod each;
mod grammar;
mod lengths;
mod output;
mod paths;
mod refusal;
mod replay;
#[cfg(test)]
mod tests;
mod unsolved;

use std::collections::BTreeSet;

use answer_key::AnswerKey;
use bestplay_base::budget::Budget;
use bestplay_puzzle::{Case, Failure, Promise, QUICK_SEARCH};
use each::EachKey;
use output::Output;
use refusal::Refusal;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    /// A wrong value, or a play that is illegal, unfinished, too long or worse than the best.
    Wrong(String),
    Unreadable(String),
}

impl Verdict {
    /// Names the case with `index` others before it, if there are several.
    fn in_case(mut self, index: usize, cases: usize) -> Verdict {
        if let Verdict::Wrong(why) | Verdict::Unreadable(why) = &mut self
            && cases > 1
        {
            *why = format!("case {}: {why}", index + 1);
        }
        self
    }
}

/// The cases of an input, solved.
pub struct Jury {
    cases: Vec<AnswerKey>,
    /// In their place, under `for each`.
    series: Vec<EachKey>,
}

/// The first case whose answer no reading gets past.
struct Stuck {
    case: usize,
    /// The furthest place where that answer can begin.
    start: usize,
    /// Some readings of earlier answers were not tried.
    is_partial: bool,
}

impl Jury {
    /// Fails with [`Failure::Unsolvable`] if a case has no answer in the game's format.
    pub fn new(cases: Vec<Box<dyn Case>>, budget: &Budget) -> Result<Jury, Failure> {
        Jury::solving(cases, true, budget)
    }

    /// The same, but quicker where [`Jury::answer`] is not needed: an output brings its own play.
    pub fn for_verdicts(cases: Vec<Box<dyn Case>>, budget: &Budget) -> Result<Jury, Failure> {
        Jury::solving(cases, false, budget)
    }

    /// A jury for this output. If the output is wrong whatever the best is, only a short search is made. Where that
    /// does not finish, the verdict takes the jury's place.
    pub fn for_output(
        cases: Vec<Box<dyn Case>>,
        output: &[u8],
        budget: &Budget,
    ) -> Result<Result<Jury, Verdict>, Failure> {
        let Some(fault) = unsolved::fault(&cases, output, budget)? else {
            return Jury::for_verdicts(cases, budget).map(Ok);
        };
        // A search can still show that the input or the jury's answer is at fault, which matters more.
        match Jury::for_verdicts(cases, &budget.for_trial(QUICK_SEARCH)) {
            Err(Failure::Stopped(..)) => Ok(Err(fault)),
            jury => jury.map(Ok),
        }
    }

    fn solving(cases: Vec<Box<dyn Case>>, answers: bool, budget: &Budget) -> Result<Jury, Failure> {
        if cases.iter().any(|case| case.each().is_some()) {
            let series =
                cases.into_iter().map(|case| EachKey::new(case, budget)).collect::<Result<_, _>>()?;
            return Ok(Jury { cases: Vec::new(), series });
        }
        let solve = |case: Box<dyn Case>| {
            let format = case.format();
            let mut want = format.want();
            want.play &= answers || !format.has_play() || format.reads_move || format.has_players;
            AnswerKey::new(case, want, budget)
        };
        Ok(Jury { cases: cases.into_iter().map(solve).collect::<Result<_, _>>()?, series: Vec::new() })
    }

    /// Our own answer.
    pub fn answer(&self, budget: &Budget) -> Result<String, Failure> {
        let mut text = Vec::new();
        for solved in &self.cases {
            solved.write(&mut text, budget)?;
        }
        for solved in &self.series {
            solved.write(&mut text);
        }
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// The best score, or why there is none, if there is just one case.
    pub fn best_in_words(&self) -> Option<String> {
        let [solved] = &self.cases[..] else { return None };
        Some(best_in_words(solved))
    }

    /// The only case, if there is just one and it is not unbounded.
    pub fn single(&self) -> Option<&dyn Case> {
        match &self.cases[..] {
            [solved] if !solved.is_unbounded => Some(&*solved.case),
            _ => None,
        }
    }

    /// The verdict, and the number of the case that it is about. Fails if a promise of the rules is
    /// found to be false.
    pub fn judge(&self, output: &[u8], budget: &Budget) -> Result<(Verdict, usize), Failure> {
        let mut output = Output::new(output);
        if !self.series.is_empty() {
            return each::judge(&self.series, &output, budget);
        }
        let Some(first) = self.cases.first() else {
            let is_blank = output.len() == 0;
            return Ok((if is_blank { Verdict::Accepted } else { refusal::left_over(&output, 0) }, 1));
        };
        let mut stuck = self.read(&output, budget)?;
        if stuck.is_some() {
            match output.without_runs(&first.format) {
                Ok(None) => {}
                Ok(Some(expanded)) => {
                    output = expanded;
                    stuck = self.read(&output, budget)?;
                }
                Err(too_long) => return Ok((Verdict::Unreadable(too_long.headline().into()), 1)),
            }
        }
        let Some(Stuck { case, start, .. }) = stuck else {
            return Ok((Verdict::Accepted, self.cases.len()));
        };
        let mut grammar = self.cases[case].own_grammar(&output, case + 1 == self.cases.len(), budget)?;
        let Refusal { mut verdict, is_proved } = refusal::explain(&self.cases[case], &mut grammar, start)?;
        let doubt = if is_proved { None } else { self.confirm(case, &output, budget)? };
        if let Verdict::Wrong(why) | Verdict::Unreadable(why) = &mut verdict {
            why.push_str(&doubt.unwrap_or_default());
        }
        Ok((verdict.in_case(case, self.cases.len()), case + 1))
    }

    /// `None` if the output is right.
    fn read(&self, output: &Output, budget: &Budget) -> Result<Option<Stuck>, Failure> {
        match self.read_cases(output, false, budget)? {
            Some(Stuck { is_partial: true, .. }) => self.read_cases(output, true, budget),
            read => Ok(read),
        }
    }

    fn read_cases(
        &self,
        output: &Output,
        is_thorough: bool,
        budget: &Budget,
    ) -> Result<Option<Stuck>, Failure> {
        let mut starts = BTreeSet::from([0]);
        let mut is_partial = false;
        for (case, solved) in self.cases.iter().enumerate() {
            budget.pace(case)?;
            let ends = solved.ends(output, case + 1 == self.cases.len(), &starts, is_thorough, budget)?;
            if ends.places.is_empty() {
                return Ok(Some(Stuck { case, start: starts.last().copied().unwrap_or(0), is_partial }));
            }
            is_partial |= ends.is_partial;
            starts = ends.places;
        }
        Ok(None)
    }

    /// Solves the cases up to `stuck` again without the promises of their rules, and fails if that changes
    /// anything. If it cannot be done, returns what the verdict must add.
    fn confirm(&self, stuck: usize, output: &Output, budget: &Budget) -> Result<Option<String>, Failure> {
        let Some(Promise { name, broken, .. }) = self.cases[stuck].case.promise() else { return Ok(None) };
        match self.refutation(stuck, output, budget) {
            Ok(None) => Ok(None),
            Ok(Some(proof)) => Err(broken.note(proof).into()),
            Err(failure) => {
                let cause = failure.message().cause();
                let cause = cause.lines().next().unwrap_or_default();
                Ok(Some(format!("; this rests on {name}, since a search without it failed: {cause}")))
            }
        }
    }

    /// What shows the promise to be false, if anything does.
    fn refutation(&self, stuck: usize, output: &Output, budget: &Budget) -> Result<Option<String>, Failure> {
        let mut plain = Vec::new();
        for (index, ours) in self.cases[..=stuck].iter().enumerate() {
            let Some(Promise { without, .. }) = ours.case.promise() else { return Ok(None) };
            let theirs = AnswerKey::new(without, ours.want.clone(), budget)?;
            if let Some(change) = change(ours, &theirs) {
                let case =
                    if self.cases.len() > 1 { format!("in case {}, ", index + 1) } else { String::new() };
                return Ok(Some(case + &change));
            }
            plain.push(theirs);
        }
        // The facts agree, but some best plays may have been missed.
        let mut starts = BTreeSet::from([0]);
        for (case, solved) in plain.iter().enumerate() {
            starts = solved.ends(output, case + 1 == self.cases.len(), &starts, true, budget)?.places;
        }
        Ok((!starts.is_empty()).then(|| "it hides a best play, which the output has".into()))
    }
}

fn best_in_words(solved: &AnswerKey) -> String {
    match &solved.facts {
        Some(facts) => solved.case.scoring().bare(&facts.best),
        None if solved.is_unbounded => "unbounded".into(),
        None => "no play".into(),
    }
}

/// How the answer with a promise differs from the one without.
fn change(with: &AnswerKey, without: &AnswerKey) -> Option<String> {
    let [best, true_best] = [with, without].map(best_in_words);
    if best != true_best {
        return Some(format!("the best is {true_best} without it, and {best} with it"));
    }
    let (with, without) = with.facts.as_ref().zip(without.facts.as_ref())?;
    if with.count != without.count {
        return Some("it hides some best plays from the count".into());
    }
    (with.lengths != without.lengths).then(|| "it hides the shortest or the longest best play".into())
}
