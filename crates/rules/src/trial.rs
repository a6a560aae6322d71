//! Tests the promises of the rules by making a small search again without them.
//!
//! A promise goes stale when the rules around it change, and then gives a wrong answer with full confidence. So every
//! search from the start that rested on one is repeated, for a fixed amount of work. If that is too little, and
//! grounding gives cause to doubt the estimate, it gets much more. A search too large for that is trusted.

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::listener::Nobody;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{LengthRange, Score};
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep};
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Failure, Playable, Solvable};
use bestplay_solve::compiled::Trust;
use bestplay_text::plural;

use super::case::RulesCase;
use super::question::{Best, Question};

/// An input of many cases is not to pay for a whole trial with each. After so many, they get less and less, and after
/// `CASES_ALL_TRIED` only those whose number is a square are tried.
const CASES_TRIED_IN_FULL: u64 = 4;
const CASES_ALL_TRIED: u64 = 64;
/// The moves of a wider position take longer than is counted, so its trial is that much shorter.
const CELLS_OF_A_SMALL_POSITION: u64 = 16;
/// Two sets of plays are compared by their counts, modulo this prime, and by so many of their first plays.
const COMPARED_PLAYS: usize = 32;
const MODULUS: u64 = (1 << 61) - 1;

/// As much of an answer as was asked for.
#[derive(PartialEq)]
enum Gist {
    NoPlay,
    Unbounded,
    Best { score: Score, count: Option<Count>, first_plays: Vec<Route>, lengths: LengthRange },
}

impl RulesCase {
    /// Fails if a search without the promises gives another answer than `found`, or meets an error in the rules.
    pub(super) fn try_promises(
        &self,
        found: Option<&Best>,
        question: Question,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let trusted = self.trusted();
        let work = self.trial_work(budget);
        if trusted == Trust::NONE || work == Work::NONE {
            return Ok(());
        }
        let mut truth = self.truth(work, question, budget)?;
        if truth.is_none() && trusted.estimate && self.doubts_estimate(work, budget) {
            truth = self.truth(work * budget.tuning().doubted_trial_factor, question, budget)?;
        }
        let Some(truth) = truth else { return Ok(()) };
        let answer = gist(found, question, budget)?;
        if answer == truth {
            return Ok(());
        }
        // A trial that fails says nothing of its promise, since the error may lie beyond a hopeless position.
        let differs =
            |&alone: &Trust| matches!(self.trial(alone, work, question, budget), Ok(Some(it)) if it != truth);
        let culprit = trusted.each().find(differs).unwrap_or(trusted);
        let Some(promise) = self.trusting(culprit).promises() else { return Ok(()) };
        let error = self.in_case(promise.broken);
        let [with, without] = [self.in_words(&answer, budget)?, self.in_words(&truth, budget)?];
        Err(error
            .note(format!("a search that trusts it finds {with}"))
            .note(format!("one that does not finds {without}"))
            .into())
    }

    fn trial_work(&self, budget: &Budget) -> Work {
        let number = self.number as u64;
        if number > CASES_ALL_TRIED && number.isqrt().pow(2) != number {
            return Work::NONE;
        }
        let share = number.clamp(1, CASES_ALL_TRIED).div_ceil(CASES_TRIED_IN_FULL);
        budget.tuning().promise_trial
            / share
            / (1 + self.instance.state_cells as u64 / CELLS_OF_A_SMALL_POSITION)
    }

    /// The answer without the promises, or `None` if that is more than `work`.
    fn truth(&self, work: Work, question: Question, budget: &Budget) -> Result<Option<Gist>, Failure> {
        let trusted = self.trusted();
        let only_hopeless = Trust { hopeless: true, ..Trust::NONE };
        match self.trial(Trust::NONE, work, question, budget) {
            // The error may lie beyond a hopeless position, where the rules need not be right.
            Err(Failure::Refused(_)) if trusted == only_hopeless => Ok(None),
            Err(Failure::Refused(_)) if trusted.hopeless => self.trial(only_hopeless, work, question, budget),
            tried => tried,
        }
    }

    fn doubts_estimate(&self, work: Work, budget: &Budget) -> bool {
        let doubted = self.query(&self.start(), Objective::FIRST, budget, |game| game.doubts_estimate(work));
        doubted.unwrap_or(false)
    }

    /// The answer under only these promises, or `None` if that is more than `work`.
    fn trial(
        &self,
        trusts: Trust,
        work: Work,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Gist>, Failure> {
        let mut case = self.trusting(trusts);
        if case.run_options.choice != Choice::Plain {
            case.run_options.choice = Choice::Automatic;
        }
        let budget = budget.for_work(work).with_listener(&Nobody);
        let start = self.start();
        budget.weigh(start.0.len());
        match case.best(&start, question, &budget).and_then(|found| gist(found.as_ref(), question, &budget)) {
            Ok(gist) => Ok(Some(gist)),
            Err(Failure::Unbounded(..)) => Ok(Some(Gist::Unbounded)),
            Err(Failure::Stopped(..)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    fn in_words(&self, gist: &Gist, budget: &Budget) -> Result<String, Failure> {
        let (score, count, first_plays, lengths) = match gist {
            Gist::NoPlay => return Ok("no play".into()),
            Gist::Unbounded => return Ok("that the game is unbounded".into()),
            Gist::Best { score, count, first_plays, lengths } => (score, count, first_plays, lengths),
        };
        let mut words = self.scoring().in_words(score);
        if let Some(count) = count {
            words += &format!(", with the count {count}");
        }
        if lengths.shortest > 0 {
            words += &format!(", in {} at the fewest", plural(lengths.shortest, "move"));
        }
        if let Some(longest) = lengths.longest {
            words += &format!(", in {} at the most", plural(longest, "move"));
        }
        if let Some(route) = first_plays.first() {
            words += &format!(", first by {}", self.label(&self.start(), route.clone(), budget)?.brief());
        }
        Ok(words)
    }
}

fn gist(found: Option<&Best>, question: Question, budget: &Budget) -> Result<Gist, Failure> {
    let Some(Best { found: Found { best, graph, count }, lengths }) = found else { return Ok(Gist::NoPlay) };
    let request = question.request;
    let count = match (count, graph, request.count) {
        (Some(count), ..) => Some(count.clone()),
        (None, Some(graph), Some(counting)) => Some(graph.count(counting, budget)?),
        (None, Some(graph), None) if request.keep == Keep::AllPlays && request.most_plays == usize::MAX => {
            Some(graph.count(&Counting::Modulo(MODULUS.into()), budget)?)
        }
        _ => None,
    };
    let first_plays = match (graph, request.keep) {
        (Some(graph), Keep::FirstPlay) => vec![graph.first_route()],
        (Some(_), Keep::AllPlays) if request.most_plays < usize::MAX && count == Some(Count::INFINITE) => {
            Vec::new()
        }
        (Some(graph), Keep::AllPlays) => graph.plays().take(COMPARED_PLAYS.min(request.most_plays)).collect(),
        _ => Vec::new(),
    };
    Ok(Gist::Best { score: best.clone(), count, first_plays, lengths: *lengths })
}
