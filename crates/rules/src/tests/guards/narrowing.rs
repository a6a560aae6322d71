//! A loop that is narrowed to what its tests let through gives the same moves and the same errors.

use bestplay_compiler::passes::{Pass, for_rows};
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use fastrand::Rng;

use crate::tests::answers::answers;
use crate::tests::shortcuts::{list, pick};
use crate::tests::survey::Survey;
use crate::tests::{INTERPRETED, agreement, case, for_seeds, passes, tiny, with_options};

const WINDOWS: [&str; 6] = [
    "abs(v - last) <= 1",
    "done == 0 or abs(last - v) < 3",
    "v in last - 2..last + w[done + 1]",
    "v == last + 1 or v == last - 2",
    "v > last - 3 and not (v >= last + 2)",
    "abs(v - last) == 2",
];

const TESTS: [&str; 19] = [
    "v <= last",
    "v > last",
    "last + v * w[done + 1] <= 9",
    "3 * v - 7 >= last",
    "last - 2 * v > -9",
    "(w[done + 1] - 1) * v < last - 5",
    "v * v <= last",
    "(v - last) * (v - last) < 5",
    "w[done + 1] == 0 or w[done + 1] == v",
    "min(v, 9) < last",
    "max(v, done) >= 2 * last",
    "if done == 1 { v < 4 } else { v > last }",
    "v != last",
    "v % 3 != done",
    "done == 0 or w[done] < v",
    "w[done] < v + 2",
    "v > 2 or w[v + 1] > 0",
    "v < 60 or 9 / (v - 66 - last) > 0",
    "v * (1 << 57) + last > 0",
];

fn game(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut tests = Vec::new();
    for _ in 0..random.usize(1..=3) {
        tests.push(if random.u8(..3) == 0 { pick(random, &WINDOWS) } else { pick(random, &TESTS) });
    }
    let range = pick(random, &["1..70", "-3..66", "done..15", "0..last + 9"]);
    let each = |form: &str| tests.iter().map(|test| form.replace("TEST", test)).collect::<String>();
    let all = each("(TEST) and ") + "true";
    let effect = "last = v % 14; cost += abs(v) % 5; done += 1";
    let moves = match random.u8(..8) {
        0 => format!("(v: {range} where {all}) {{ {effect} }}"),
        1 => format!(
            "(v: {range}, twice: bool) {{ {} {effect} }}",
            each("if not (TEST) { require twice and done == 2 }")
        ),
        2 => format!(
            "(v: {range}) {{ let fits = {all}; mark[1] = 1; require fits and v > mark[1]; {effect} }}"
        ),
        3 => format!("{{ let v = sum(v in {range} where {all}: v); {effect} }}"),
        4 => format!(
            "{{ for v in {range} {{ if {all} and v > mark[1] {{ mark[1] = 1; last = v % 14 }} }} let v = last + 5; {effect} }}"
        ),
        5 => format!("(v: {range}) {{ require allows(v); {effect} }}"),
        _ => format!("(v: {range}) {{ {} {effect} }}", each("require TEST; ")),
    };
    let weights = random.usize(2..=4);
    format!(
        "let w = {} state done: 0..3 state last: 0..13 = {} state mark[1..2]: 0..1
         fn allows(v) -> bool {{ if v == 40 + done {{ return true }} {} return v > 0 }}
         move go{moves} goal done == 3 maximize cost",
        list(random, weights, 0, 3),
        random.u8(..14),
        each("if not (TEST) { return false }"),
    )
}

#[test]
fn narrowing_a_loop_changes_no_move_and_no_error() {
    let (mut all, mut windows, mut by_row, mut narrowed, mut faulty) = (0, 0, 0, 0, 0);
    for_seeds(120, game, |seed, rules| {
        let case = case(rules);
        let survey = Survey::new(&case);
        let changers = passes::check(&case, &survey);
        if seed % 4 == 0 {
            agreement::check_spaces(&case, &survey);
        }
        let moves = passes::specialized(&case);
        let is_by_row = (0..moves.arrays.len()).any(|axis| for_rows(&moves, axis, tiny().tuning()).is_some());
        if (is_by_row || changers.contains(&Pass::Windows)) && survey.is_complete {
            let case = with_options(&case, INTERPRETED);
            let [table, plain] =
                [Choice::Only(Method::Table), Choice::Plain].map(|it| answers(&case, it, &tiny()));
            assert!(table == plain || table.as_ref().is_err_and(|error| error.contains("cannot be used")));
            assert!(table.is_err() || !survey.has_fault(), "the table has missed an error");
            windows += usize::from(table.is_ok() && changers.contains(&Pass::Windows));
            by_row += usize::from(table.is_ok() && is_by_row);
        }
        all += 1;
        narrowed += usize::from(changers.contains(&Pass::Narrow));
        faulty += usize::from(survey.has_fault());
    });
    println!(
        "of {all} games, {narrowed} are narrowed, {windows} have a table with a window, {by_row} one narrowed by row, and {faulty} fail"
    );
    assert!(2 * narrowed > all && 15 * windows > all && 15 * by_row > all && 15 * faulty > all);
}
