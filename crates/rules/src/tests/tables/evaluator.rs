//! The compiled loop of `stages`, held to `--plain`.

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::tuning::Tuning;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use fastrand::Rng;

use crate::tests::answers::{Tally, answers_modulo};
use crate::tests::{CHECKED, case, for_seeds, with_options};

/// A game of a counter, a set, some small numbers and a letter. Most have an order, which few plays may show.
fn game(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut pick = |options: &[&str]| options[random.usize(..options.len())].to_owned();
    let mut lines = vec![
        pick(&["state day: 0..9", "state day: -2..9 = -2", "state day: 0..9 = 3"]),
        pick(&["state has[1..3]: bool", "state has[1..2]: bool"]),
        "state left[1..2]: 0..2 = 2".to_owned(),
        "state mood: \"abc\"".to_owned(),
        pick(&["state x: 0..4 = 4", "state x: 0..4 = 4", "state x: -5000..5000 = 4"]),
    ];
    let scale = pick(&["1", "1", "1", "200000000", "200000000", "(1 << 59)"]);
    let [score, scoring] = match pick(&["minimize a", "maximize a", "maximize a", "count plays"]) {
        counts if counts == "count plays" => [counts, String::new()],
        aim => [aim, pick(&["a += _;", "a += _;", "a -= _;"])],
    };
    let is_staged = pick(&["yes", "no"]) == "yes";
    for number in 0..3 {
        let advance = match is_staged {
            true => pick(&["day += 1", "day += 1", "day += k"]),
            false => pick(&[
                "day += k",
                "require not has[k]; has[k] = true",
                "left[k] -= 1; require left[k] >= 0",
                "require x >= k; x -= k",
                "require mood == 'a'; mood = 'c'",
            ]),
        };
        let change = pick(&[
            "",
            "",
            "if day == 6 { x = 4 };",
            "if day > 4 and x == 2 { has[1] = false };",
            "if day == 7 and has[2] { finish };",
            "if day == 6 and not has[1] { has[1] = true; day = 3 };",
            "if day == 7 and left[2] > 0 { left[2] -= 1; day = 5 };",
            "x = (x + k) % 5;",
            "x += k * int(day % 3 == 1);",
            "if day == 8 { left[1] += 1 };",
            "if x == 1 { mood = 'b' };",
            "require x != k;",
        ]);
        let points = pick(&[
            "1",
            "k",
            "x % 3",
            "int(has[1])",
            "left[k]",
            "day % 2",
            "int(day == 8) * 3",
            "int(day > 6) * 900000000",
            "int(day == 5) * 600000000",
        ]);
        let scored = scoring.replace('_', &format!("{points} * {scale}"));
        let last = pick(&["2", "1 + day % 2"]);
        let parameter = format!("k: 1..{last}");
        lines.push(format!(
            "move m{number}({parameter}) {{ {advance}; require day <= 9; {scored} {change} require true }}"
        ));
    }
    let goal = pick(&[
        "day == 9",
        "day >= 8 and x > 1",
        "day == 9 or has[1] and has[2]",
        "left[1] + x == 0 or day == 9",
    ]);
    format!("{}\ngoal {goal}\n{score}\n", lines.join("\n"))
}

fn hold_to_plain(seeds: u64, write: fn(u64) -> String, paths: &[&str]) {
    let tally = Tally::default();
    for_seeds(seeds, write, |seed, rules| {
        let limits = Limits { threads: Some(1 + seed as usize % 3), memory: None, time: None };
        let budget = Budget::new(limits, None).tuned(&Tuning::TINY).with_listener(&tally);
        let case = with_options(&case(rules), CHECKED);
        let answers = |choice| answers_modulo(&case, choice, &[7, 3 << 40], &budget);
        // This method visits every position, as the loop does.
        let fails = answers(Choice::Only(Method::BellmanFord)).is_err();
        let runs = || tally.taken("evaluator") + tally.taken("evaluator on a ring");
        let before = runs();
        match answers(Choice::Only(Method::Stages)) {
            Err(error) if error.contains("cannot be used") => {}
            Err(error) => assert!(fails && !error.contains("a defect"), "{error}"),
            Ok(_) if fails => assert!(runs() == before || rules.contains("<< 5"), "it has missed an error"),
            found => assert_eq!(found, answers(Choice::Plain)),
        }
    });
    for path in paths {
        assert!(tally.taken(path) >= 5, "{path}: {}", tally.taken(path));
    }
}

#[test]
pub(in crate::tests) fn small_numbers_and_sets_give_what_the_plain_search_does() {
    let paths = [
        "evaluator",
        "evaluator on a ring",
        "evaluator on threads",
        "evaluator in another order",
        "evaluator with wider cells",
    ];
    hold_to_plain(80, game, &paths);
}

#[test]
fn a_range_that_is_guessed_too_narrow_is_widened() {
    // Range analysis cannot see that `x` stays small.
    let growing = |seed: u64| {
        let (start, sign) = if seed.is_multiple_of(2) { (0, '+') } else { (-3, '-') };
        format!(
            "state day: 0..20\nstate x: -1000000..1000000 = {start}\n\
             move grow(k: 0..1) {{ day += 1; x {sign}= k * (abs(x) / {} + 1); a += (x + {seed}) % 5 }}\ngoal day == 20\nmaximize a",
            7 + seed % 5
        )
    };
    hold_to_plain(6, growing, &["evaluator", "evaluator with wider ranges"]);
}

#[test]
pub(in crate::tests) fn rows_give_what_the_plain_search_does() {
    hold_to_plain(40, super::generator::game, &["evaluator", "evaluator on a ring"]);
}
