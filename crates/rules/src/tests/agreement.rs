//! Every way to run a random program gives the same.

use bestplay_engine::plain;
use bestplay_engine::plain::HasCycle;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Solvable, Want};
use bestplay_solve::compiled::{RunOptions, Trust};

use super::answers::Tally;
use super::generator::{Filters, program};
use super::survey::{Survey, through_space, through_space_of};
use super::{CHECKED, INTERPRETED, NATIVE, Verdict, budget, case, for_seeds, verdict, with_options};
use crate::case::RulesCase;

/// Holds native code and the packed interpreter against the plain interpreter, position by position,
/// and then their answers against the plain engine.
pub(super) fn check(rules: &str) -> Survey {
    check_case(case(rules))
}

pub(super) fn check_case(case: RulesCase) -> Survey {
    let survey = Survey::new(&case);
    check_spaces(&case, &survey);
    if survey.is_complete {
        check_answers(&case, &survey);
    }
    survey
}

pub(super) fn check_spaces(case: &RulesCase, survey: &Survey) {
    // The checked code goes first, so that a stray access is caught before one is made.
    let [checked, native, interpreted] = [CHECKED, NATIVE, INTERPRETED].map(|run_options| {
        let (entries, keys) = through_space_of(case, survey.objective, run_options);
        for (at, (found, expected)) in entries.iter().zip(&survey.entries).enumerate() {
            assert_eq!(found, expected, "at position {at}, with {run_options:?}");
        }
        keys
    });
    assert!(checked == interpreted && native == interpreted, "the packed positions differ");
}

/// Only native code can be compiled into a loop, so the interpreter may get another method. Which of several errors is met, and
/// by which moves, depends on the method and on nothing else.
fn check_answers(case: &RulesCase, survey: &Survey) {
    let estimate = case.rules.program.estimate.is_some() && keeps_its_promise(case, survey);
    let trusts = Trust { estimate, ..Trust::ALL };
    let solve = |options: RunOptions, choice| {
        let case = with_options(case, RunOptions { trusts, choice, ..options });
        let tally = Tally::default();
        let found = verdict(&case, &budget(None).with_listener(&tally));
        (case, found, tally.0.into_inner().unwrap())
    };
    let [(case, native, methods), (_, interpreted, other_methods)] =
        [NATIVE, INTERPRETED].map(|options| solve(options, Choice::Automatic));
    if methods != other_methods && native.is_err() && interpreted.is_err() {
        assert_eq!(solve(NATIVE, Choice::Plain).1, solve(INTERPRETED, Choice::Plain).1);
        check_verdict(&case, survey, interpreted);
    } else {
        assert_eq!(native, interpreted);
    }
    check_verdict(&case, survey, native);
}

fn check_verdict(case: &RulesCase, survey: &Survey, found: Verdict) {
    let expected = plain::solve(survey, case.rules.program.scores[0].aim);
    let mut moves = survey.entries.iter().flat_map(|entry| entry.moves.iter().flatten());
    let may_overflow = moves.any(|(_, points)| points.unsigned_abs() > 1 << 50);
    match (found, expected) {
        (Err(error), expected) => {
            let is_due = match &error {
                _ if error.contains("a defect") || error.contains("estimate is too high") => false,
                _ if error.contains("is unbounded") => matches!(expected, Err(HasCycle)),
                _ if error.contains("the score does not fit") => may_overflow,
                _ => survey.errors.iter().any(|met| error.lines().next() == Some(met)),
            };
            assert!(is_due, "{error}");
        }
        (Ok(_), Err(HasCycle)) => panic!("a cycle was missed"),
        (Ok(found), Ok(expected)) => {
            assert_eq!(found, expected.map(|it| (it.best, it.count, it.play)));
            if !survey.has_fault() && !may_overflow {
                let alone = case.outcome(&Want::default(), &budget(None)).ok().unwrap();
                assert_eq!(alone.map(|it| it.best), found.map(|(best, ..)| best.into()));
            }
        }
    }
}

fn keeps_its_promise(case: &RulesCase, survey: &Survey) -> bool {
    survey.entries.iter().enumerate().all(|(at, entry)| {
        match (entry.estimate, plain::solve_from(survey, Some(at), case.rules.program.scores[0].aim)) {
            (Some(estimate), Ok(rest)) => rest.is_none_or(|rest| i128::from(estimate) <= rest.best),
            _ => false,
        }
    })
}

#[test]
pub(in crate::tests) fn native_code_agrees_with_the_interpreter_and_the_plain_engine() {
    let mut all = 0;
    let mut large = 0;
    let mut faulty = 0;
    let mut solved = 0;
    let tally = |_, rules: &str| {
        let survey = check(rules);
        all += 1;
        large += usize::from(survey.entries.len() >= 10);
        faulty += usize::from(survey.has_fault());
        solved += usize::from(survey.is_complete && !survey.has_fault());
    };
    for_seeds(100, |seed| program(seed, Filters::Where), tally);
    println!("of {all} programs, {large} are large, {faulty} fault and {solved} are solved");
    // Programs that all fail at once would prove nothing.
    assert!(all < 100 || (2 * large > all && 6 * faulty > all && 6 * solved > all));
}

#[test]
fn where_gives_the_same_as_require() {
    let compare = |seed, rules: &str| {
        let [filtered, required] =
            [rules, &program(seed, Filters::Require)].map(|it| through_space(&case(it), NATIVE).0);
        // A filter is tested before the ranges that follow it, so the two may fault in different places.
        let pairs = filtered.iter().zip(&required);
        for (filtered, required) in
            pairs.take_while(|(one, other)| one.moves.is_some() && other.moves.is_some())
        {
            assert_eq!(filtered, required);
        }
    };
    for_seeds(20, |seed| program(seed, Filters::Where), compare);
}
