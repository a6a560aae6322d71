//! The methods that fill tables, held to `--plain`, and the moves of rows to those of their positions.

pub(super) mod evaluator;
pub(super) mod generator;
mod rows;
pub(super) mod techniques;

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::count::Count;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Playable, Solvable, Want};
use bestplay_solve::compiled::RunOptions;
use dashu_int::UBig;

use super::answers::{Answers, Tally, answers_modulo};
use super::{INTERPRETED, NATIVE, case, for_seeds, message, with_options};
use crate::RulesCase;
use crate::tests::tiny;

/// With counts in each width of word.
fn answers(case: &RulesCase, choice: Choice, budget: &Budget) -> Result<Answers, String> {
    answers_modulo(case, choice, &[7, 3 << 40, 3 << 70], budget)
}

#[test]
fn every_table_gives_what_the_plain_search_does() {
    let tally = Tally::default();
    let mut errors = 0;
    let compare = |seed, rules: &str| {
        let limits = Limits { threads: Some(if seed % 4 == 1 { 2 } else { 1 }), memory: None, time: None };
        let budget = Budget::new(limits, None).tuned(&Tuning::TINY).with_listener(&tally);
        let case = with_options(&case(rules), if seed % 8 == 0 { NATIVE } else { INTERPRETED });
        let plain = answers(&case, Choice::Plain, &budget);
        // This method visits every position, as a table does.
        let fails = answers(&case, Choice::Only(Method::BellmanFord), &budget).is_err();
        let automatic = answers(&case, Choice::Automatic, &budget);
        if !fails || plain.is_ok() && automatic.is_ok() {
            assert_eq!(automatic, plain);
        } else if rules.contains("maximize a") && !rules.contains("a -= ") && rules.contains("a += 1") {
            assert_eq!(automatic.is_err(), plain.is_err());
        }
        for method in [Method::Table, Method::Dominance, Method::Memo, Method::Stages] {
            match answers(&case, Choice::Only(method), &budget) {
                Err(error) if error.contains("cannot be used: the rules fail") => {
                    assert!(fails, "{method:?}");
                    errors += 1;
                }
                Err(error) if error.contains("cannot be used") => {}
                Err(error) => assert!(fails && !error.contains("a defect"), "{method:?}: {error}"),
                found => {
                    assert!(!fails || method == Method::Stages, "{method:?} has missed an error");
                    assert!(found == plain || fails, "{method:?} gives {found:?}, not {plain:?}");
                }
            }
        }
    };
    for_seeds(400, generator::game, compare);
    let paths =
        ["memo by hash", "memo by array", "segmented row", "shared listing"].map(|path| tally.taken(path));
    let tally = tally.0.into_inner().unwrap();
    println!("{tally:?}, {errors} errors, {paths:?}");
    for method in ["table", "dominance", "memo", "bottleneck"] {
        assert!(tally[&(method, true)] > 200 && tally[&(method, false)] > 10, "{method}: {tally:?}");
    }
    assert!(errors > 30 && paths.iter().all(|&taken| taken > 200));
}

/// Only such rows are scanned by vectors, and have their vectors worked out in several pieces.
#[test]
fn long_rows_give_what_the_plain_search_does() {
    let write = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let last = if seed % 4 == 0 { random.u32(1030..1200) } else { random.u32(33..200) };
        let (start, sign) = if random.bool() { (0, '+') } else { (last, '-') };
        // The dearer steps need wider cells.
        let step = random.u32(1..4) * if seed % 3 == 0 { 1000 } else { 1 };
        let (stride, mix) = (random.u32(2..30), random.u32(2..30));
        format!(
            "state r: 0..2\nstate x: 0..{last} = {start}\n\
             move along {{ require x != {last} - {start}; x {sign}= 1; a += {step} }}\n\
             move down {{ require r < 2; r += 1; a += (x * {mix} + 5) % 97 * {step}; x = (x * {stride} + 1) % {last} }}\n\
             goal r == 2 and x == {last} - {start}\nminimize a"
        )
    };
    for_seeds(40, write, |_, rules| {
        let case = case(rules);
        let [table, plain] = [Choice::Only(Method::Table), Choice::Plain]
            .map(|choice| answers_modulo(&case, choice, &[], &Budget::default()).unwrap());
        assert_eq!(table, plain);
    });
}

/// Knapsacks, by the load or by the room that is left, in which an item may also empty the sack or end the game.
#[test]
fn rows_by_their_costs_give_what_the_plain_search_does() {
    let write = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (items, room, mix) = (random.u32(2..8), random.u32(20..400), random.u32(3..90));
        let (start, sign) = if random.bool() { (0, '+') } else { (room, '-') };
        let more = [
            String::new(),
            format!("move empty {{ i += 1; x = {start}; a -= 3 }}"),
            format!("move stop {{ require i > 1 and abs(x - {start}) < {room} / 2; a += 2; finish }}"),
            format!("move two {{ i += 1; x {sign}= 2 * w[i]; require x in 0..{room}; a += 2 * v[i] - 1 }}"),
        ];
        format!(
            "let w[i in 1..{items}] = 1 + i * i * {mix} % ({room} / 2)\nlet v[i in 1..{items}] = i * {mix} % 7 - 1\n\
             state i: 0..{items}\nstate x: 0..{room} = {start}\nmove leave {{ require (i + {mix}) % 9 > 0; i += 1 }}\n\
             move take {{ i += 1; x {sign}= w[i]; require x in 0..{room}; a += v[i] }}\n{}\n\
             goal i == {items}\n{} a",
            more[random.usize(..more.len())],
            if seed % 5 == 0 { "minimize" } else { "maximize" }
        )
    };
    let tally = Tally::default();
    for_seeds(80, write, |_, rules| {
        let case = with_options(&case(rules), INTERPRETED);
        let budget = tiny().with_listener(&tally);
        let [levels, plain] = [Choice::Only(Method::Dominance), Choice::Plain]
            .map(|choice| answers_modulo(&case, choice, &[], &budget).unwrap());
        assert_eq!(levels, plain);
    });
    assert!(tally.taken("rows by their costs") > 80);
}

/// A flight over a grid, as in Raiden. Each of its 300 rows has the same three moves, but for the offset into the grid.
#[test]
fn rows_that_differ_in_an_offset_are_listed_once() {
    let rules = "let g[r in 1..300][c in 1..300] = (r * r * 7 + c * c * 3 + r * c) % 11 % 3\n\
        state row: 0..300\nstate lane: 1..300 = 150\n\
        move fly(to: max(1, lane - 1)..min(300, lane + 1)) {\n\
            row += 1; lane = to; if g[row][lane] == 1 { coins += 1 }; if g[row][lane] == 2 and row > 200 { finish }\n\
        }\ngoal row == 300\nmaximize coins";
    let tally = Tally::default();
    let budget = Budget::default().with_listener(&tally);
    let best = |choice| {
        let case = with_options(&case(rules), RunOptions { choice, ..NATIVE });
        case.solve(&case.start(), &Want::SCORE, &budget).map_err(message).unwrap().unwrap().best
    };
    let by_table = best(Choice::Automatic);
    assert!(budget.spent() < Work(150_000), "{:?}", budget.spent());
    assert!(tally.taken("shared listing") > 0 && tally.taken("no tree, at a glance") > 0);
    assert_eq!(by_table, best(Choice::Plain));
}

#[test]
fn a_count_that_passes_a_word_is_exact() {
    // The middle of the rows of Pascal's triangle, on both sides of 2^64.
    for half in [33u32, 34, 70] {
        let rules = format!(
            "state i: 0..{half}\nstate j: 0..{half}\nmove a {{ require i < {half}; i += 1 }}\n\
             move b {{ require j < {half}; j += 1 }}\ngoal i + j == 2 * {half}\ncount plays"
        );
        let expected = (1..=half).fold(UBig::ONE, |ways, step| ways * (half + step) / step);
        for method in [Method::Table, Method::Memo, Method::Stages] {
            let found = answers(&case(&rules), Choice::Only(method), &tiny()).unwrap();
            assert_eq!(found.solved[1].as_ref().unwrap().1, Some(Count::finite(expected.clone())));
        }
    }
}

#[test]
fn costs_at_the_edge_of_each_width_of_cell_are_exact() {
    for most in [i16::MAX.into(), i32::MAX.into(), i64::MAX] {
        for (points, sign) in (most / 8 - 1..most / 8 + 2).flat_map(|points| [(points, "+"), (points, "-")]) {
            // Only the last index has a play, and the first has an error that no play meets.
            let rules = format!(
                "state r: 0..4\nstate x: 0..5 = 5\nmove on {{ r += 1; require r <= 4; a {sign}= {points} }}\n\
                 move off {{ require x == 0 and r == 3; x -= 1 }}\ngoal r == 4 and x == 5\nminimize a"
            );
            for start in ["= 5", "= 3"] {
                let case = case(&rules.replace("0..5 = 5", &format!("0..5 {start}")));
                let found = answers(&case, Choice::Only(Method::Table), &tiny());
                let is_refused = found.as_ref().is_err_and(|error| error.contains("64 bits"));
                assert!(found == answers(&case, Choice::Plain, &tiny()) || is_refused && most == i64::MAX);
            }
        }
    }
}
