//! The planner as a table, with the numbers that ship. Each row gives how the attempts end, and the steps that follow.

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limit};
use bestplay_base::leads::Leads;
use bestplay_base::listener::Obstacle;
use bestplay_base::stages::Stages;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;

use super::attempt::{Attempt, End, Job, PlanStep};
use super::choice::Choice;
use super::run::{Executor, run};
use super::situation::{Question, Situation};
use crate::methods::{Findings, Keep, Method, Reply};
use crate::space::{Form, Halt, Properties};

const PUZZLE: Properties = Properties {
    aim: Aim::Least,
    may_improve: false,
    gaining_line: None,
    equal_costs: true,
    are_moves_free: false,
    least_cost: 1,
    form: Form::Words,
    has_estimate: false,
    has_upper_bound: false,
    indexes: 0,
    stages: Stages::Unknown,
    is_sorted: false,
    leads: Leads::NONE,
};
const ESTIMATED: Properties = Properties { has_estimate: true, ..PUZZLE };
const KNAPSACK: Properties =
    Properties { aim: Aim::Greatest, may_improve: true, stages: Stages::RisingByOne, ..PUZZLE };
const STAGED: Properties = Properties { equal_costs: false, stages: Stages::RisingByOne, ..PUZZLE };

const NO: Obstacle = Obstacle { line: None, what: "no" };
const UNFIT: End = End::Unfit(NO);
const LARGE: End = End::Foresees(Work::millis(50));
/// Within a trial before `LARGE`, but not once its rows have been listed.
const NEARLY_FITS: End = End::Foresees(Work::micros(4990));
const REVERSIBLE: Findings = Findings {
    no_regression: None,
    no_patterns: Some(NO),
    are_patterns_additive: false,
    has_no_play: false,
    is_one_way: false,
    is_estimate_above_goal: false,
    is_partial: false,
};
const PERMUTED: Findings = Findings { no_patterns: None, ..REVERSIBLE };

/// The steps that are taken if attempts end so. At each pause there are `growth` times as many positions, and the bound is
/// a quarter higher.
fn steps_growing(growth: u64, properties: Properties, choice: Choice, ends: &[End]) -> String {
    let question = Question { choice, keep: Keep::Score, is_bottleneck: false };
    let mut attempts = Vec::new();
    let mut names = Vec::new();
    let (mut positions, mut bound) = (500, 7);
    loop {
        let tuning = &Tuning::SHIPPED;
        let situation =
            Situation { properties, question, attempts: &attempts, work_left: Work::UNLIMITED, tuning };
        let Some(step) = situation.next_step() else { return names.join(", ") + ", nothing" };
        names.push(name(&step));
        let Some(&end) = ends.get(attempts.len()) else { return names.join(", ") };
        attempts.push(Attempt { step, work: Work(1), positions, bound: Some(bound), table: None, end });
        if end == End::Paused {
            (positions, bound) = (positions * growth, bound + bound / 4 + 1);
        }
    }
}

fn name(step: &PlanStep) -> String {
    match step.cap {
        cap if cap == Work::UNLIMITED || step.job == Job::Ground => step.job.name().into(),
        cap => format!("{} for {} us", step.job.name(), cap.0 / 1000),
    }
}

fn assert_steps(rows: &[(Properties, &[End], &str)]) {
    for &(properties, ends, expected) in rows {
        assert_eq!(steps_growing(30, properties, Choice::Automatic, ends), expected, "{ends:?}");
    }
}

#[test]
fn a_large_table_waits_for_a_trial_of_the_later_methods() {
    use End::{OutOfMemory, OutOfWork};
    assert_steps(&[
        (KNAPSACK, &[UNFIT, LARGE, OutOfWork], "dominance, table, stages for 5000 us, table"),
        (
            KNAPSACK,
            &[UNFIT, LARGE, OutOfWork, OutOfMemory],
            "dominance, table, stages for 5000 us, table, stages",
        ),
        (
            KNAPSACK,
            &[UNFIT, LARGE, OutOfMemory, OutOfMemory],
            "dominance, table, stages for 5000 us, table, nothing",
        ),
        (
            KNAPSACK,
            &[LARGE, NEARLY_FITS, OutOfWork, NEARLY_FITS],
            "dominance, table for 5000 us, stages for 499 us, table for 5000 us, stages for 5000 us",
        ),
        (KNAPSACK, &[UNFIT; 5], "dominance, table, stages, memo, topological, bellman-ford"),
        (
            STAGED,
            &[UNFIT, UNFIT, UNFIT, LARGE, UNFIT, OutOfWork],
            "dominance, table, bfs, stages, memo for 5000 us, dijkstra for 5000 us, stages",
        ),
    ]);
}

#[test]
fn work_that_no_method_can_do_within_the_cap_is_a_limit() {
    /// Only the method with this name fits, or all do.
    struct Foreseeing(Option<&'static str>);

    impl Executor<i64> for Foreseeing {
        fn attempt(&mut self, step: &PlanStep, _: Work) -> Result<Reply<i64>, Halt> {
            let fits = self.0.is_none_or(|name| name == step.job.name());
            Ok(if fits { Reply::Foresees(Work::millis(50)) } else { Reply::Unfit(NO) })
        }
    }

    for name in [None, Some("table")] {
        let question = Question { choice: Choice::Automatic, keep: Keep::Score, is_bottleneck: false };
        let budget = Budget::default().for_work(Work::millis(1));
        let (result, report) = run(KNAPSACK, question, &mut Foreseeing(name), &budget);
        assert!(matches!(result, Err(Halt::Stopped(stopped)) if stopped.limit == Limit::Cap));
        assert!(report.is_some());
    }
}

#[test]
fn a_search_that_grows_quickly_is_handed_over() {
    use End::{Grounded, OutOfMemory, OutOfWork, Paused};
    let after = |ends: &[End]| [&[UNFIT, UNFIT, Paused, Paused], ends].concat();
    let rows = [
        (after(&[Grounded(REVERSIBLE)]), "both-ends"),
        (after(&[Grounded(REVERSIBLE), UNFIT]), "both-ends, bfs"),
        (after(&[Grounded(REVERSIBLE), OutOfMemory]), "both-ends, nothing"),
        (after(&[Grounded(PERMUTED), OutOfWork, UNFIT]), "both-ends for 10000000 us, patterns, both-ends"),
        (after(&[Grounded(Findings { are_patterns_additive: true, ..PERMUTED })]), "patterns"),
        (after(&[Grounded(Findings { has_no_play: true, ..REVERSIBLE })]), "patterns"),
        (after(&[Grounded(Findings { is_one_way: true, ..REVERSIBLE }), OutOfMemory]), "bfs, both-ends"),
        (after(&[OutOfWork, Paused]), "bfs, grounding"),
        (after(&[UNFIT, Paused, OutOfMemory]), "bfs, bfs, nothing"),
    ];
    for (ends, expected) in rows {
        assert_steps(&[(PUZZLE, &ends, &format!("dominance, table, bfs, bfs, grounding, {expected}"))]);
    }
}

#[test]
fn to_maximise_losses_is_to_minimise() {
    let losing = Properties { aim: Aim::Greatest, ..PUZZLE };
    let ends = [UNFIT, UNFIT, End::Paused, End::Paused, End::Grounded(REVERSIBLE)];
    assert_steps(&[(losing, &ends, "dominance, table, bfs, bfs, grounding, both-ends")]);
}

#[test]
fn an_estimate_is_used_unless_it_is_above_a_goal() {
    use End::{Grounded, OutOfWork, Paused};
    let too_high = Findings { is_estimate_above_goal: true, ..REVERSIBLE };
    assert_steps(&[
        (
            ESTIMATED,
            &[Paused, Paused, UNFIT, UNFIT, Grounded(REVERSIBLE), OutOfWork],
            "a-star, a-star, dominance, table, grounding, ida-star for 250 us, ida-star",
        ),
        (
            ESTIMATED,
            &[Paused, Paused, UNFIT, UNFIT, Grounded(REVERSIBLE), UNFIT],
            "a-star, a-star, dominance, table, grounding, ida-star for 250 us, a-star",
        ),
        (
            ESTIMATED,
            &[Paused, Paused, UNFIT, UNFIT, Grounded(too_high)],
            "a-star, a-star, dominance, table, grounding, both-ends",
        ),
    ]);
}

#[test]
fn a_search_by_the_estimate_gets_only_a_trial_before_a_table() {
    use End::{OutOfWork, Paused};
    let staged = Properties { has_estimate: true, ..STAGED };
    assert_steps(&[
        (
            ESTIMATED,
            &[Paused, Paused, UNFIT, LARGE, OutOfWork, UNFIT],
            "a-star, a-star, dominance, table, a-star for 5000 us, table, a-star",
        ),
        (
            staged,
            &[Paused, UNFIT, UNFIT, LARGE, OutOfWork],
            "a-star, dominance, table, stages, pruning for 5000 us, stages",
        ),
        (
            staged,
            &[Paused, UNFIT, UNFIT, UNFIT, UNFIT, UNFIT],
            "a-star, dominance, table, stages, pruning, stages, a-star",
        ),
    ]);
}

#[test]
fn pruning_comes_between_a_compiled_loop_and_hashed_stages() {
    let leads = Leads { has_resource: true, ..Leads::NONE };
    let routing = Properties { leads, equal_costs: false, ..PUZZLE };
    assert_steps(&[
        (routing, &[UNFIT; 3], "dominance, table, pruning, bfs"),
        (Properties { indexes: 1 << 20, ..routing }, &[UNFIT; 2], "dominance, table, bfs"),
        (
            Properties { leads, equal_costs: false, ..KNAPSACK },
            &[UNFIT; 4],
            "dominance, table, stages, pruning, stages",
        ),
    ]);
}

#[test]
fn a_search_that_grows_slowly_is_left_alone() {
    let ends = [UNFIT, UNFIT, End::Paused, End::Paused, End::Paused];
    assert_eq!(steps_growing(2, PUZZLE, Choice::Automatic, &ends), "dominance, table, bfs, bfs, bfs, bfs");
}

#[test]
fn the_user_can_rule_out_shortcuts_or_insist_on_one() {
    let steps = |properties, choice, ends: &[End]| steps_growing(30, properties, choice, ends);
    assert_eq!(steps(PUZZLE, Choice::Plain, &[End::OutOfMemory]), "dijkstra, nothing");
    assert_eq!(steps(KNAPSACK, Choice::Plain, &[UNFIT]), "topological, bellman-ford");
    assert_eq!(steps(KNAPSACK, Choice::Only(Method::Memo), &[UNFIT]), "memo, nothing");
    assert_eq!(
        steps(PUZZLE, Choice::Only(Method::Patterns), &[End::Grounded(PERMUTED)]),
        "grounding, patterns"
    );
}
