//! A loop that looks its rounds up gives the moves, the values and the errors of one that tries each.

use bestplay_base::budget::Budget;
use bestplay_engine::planner::Choice;
use bestplay_solve::compiled::RunOptions;
use fastrand::Rng;

use crate::tests::answers::Tally;
use crate::tests::shortcuts::{list, pick};
use crate::tests::survey::Survey;
use crate::tests::{
    CHECKED, INTERPRETED, agreement, budget, for_seeds, passes, read, read_with, verdict, with_options,
};

/// Ways to say that the edge `e` touches `at`, and a few that only look so.
const TESTS: [&str; 17] = [
    "a[e] == at",
    "at == a[e]",
    "not (a[e] != at)",
    "a[e] == at or b[e] == at",
    "leaves(e, at)",
    "touches(e)",
    "a[e] - 1 == at - 1",
    "a[e] == next[at]",
    "a[e] * 1000003 == at * 1000003",
    "(if e % 2 == 0 { a[e] } else { b[e] }) == at",
    "(if load > 1 { a[e] } else { b[e] }) == at",
    "load == 0 or a[e] == at",
    "w[e] == load and a[e] == at",
    "a[e] == at and w[e] == 1",
    "a[e] == at or w[e] > 2",
    "a[e] == at or b[e] == load",
    "a[e] != at",
];

/// Tests of two or three keys, which may fail, or only look as if all must match.
const JOINT_TESTS: [&str; 10] = [
    "a[e] == at and w[e] == load",
    "not (w[e] - 1 != load - 1 or at != a[e])",
    "leaves(e, at) and b[e] == next[at]",
    "a[e] == at and b[e] == next[at + load]",
    "a[e] == at and b[e] == load + 1 or a[e] == load + 1 and b[e] == at",
    "a[e] == at and b[e] == next[at] and w[e] == load",
    "touches(e) and w[e] * -big == load * -big and w[e] == load",
    "load == 0 or a[e] == at and w[e] == load",
    "a[e] == at and (w[e] == load or b[e] == 2)",
    "a[e] == at and w[e] != load",
];

/// Tests that come before, many of which may fail.
const EARLIER: [&str; 18] = [
    "true",
    "true",
    "true",
    "w[e] > 0",
    "b[e] != at",
    "load + w[e] <= 4",
    "load * w[e] - b[e] < 5",
    "abs(load - w[e]) < 3",
    "not bit(load, b[e])",
    "(load + e) % (w[e] + 1) != 1",
    "mark[b[e]] + w[e] != 2",
    "not any(i in 1..2: mark[i] == w[e])",
    "next[load + 1] > 0",
    "next[w[e] + load + 1] > 0",
    "e > 1 and b[e - 1] != 2",
    "12 / (w[e] + load) > 2",
    "big * w[e] + load * big > 0",
    "e < m or 6 / w[e] > 0",
];

fn declarations(random: &mut Rng) -> String {
    let (edges, nexts) = (random.usize(65..70), random.usize(5..=7));
    let least = random.i64(0..=1);
    format!(
        "let m = {edges} let a = {} let b = {} let w = {} let next = {} let big = 1 << 60
         fn leaves(edge, from) = a[edge] == from",
        list(random, edges, 1, 6),
        list(random, edges, 1, 6),
        list(random, edges, least, 3),
        list(random, nexts, 1, 6),
    )
}

fn fold(random: &mut Rng, earlier: &str, test: &str) -> String {
    let both = format!("({earlier}) and ({test})");
    match random.u8(..9) {
        0 => format!("sum(e in EDGES where {both}: w[e])"),
        1 => format!("sum(e in EDGES: if {both} {{ e }} else {{ 0 }})"),
        2 => format!("sum(e in EDGES, i in 1..2: int({both}) * w[e])"),
        3 => format!("count(e in EDGES: {both})"),
        4 => format!("int(any(e in EDGES: {both}))"),
        5 => format!("int(all(i in 1..2, e in EDGES: not ({both}) or w[e] >= i))"),
        6 => format!("min(e in EDGES where {both}: w[e])"),
        7 => format!("max(e in EDGES: if {both} {{ w[e] }} else {{ 2 }})"),
        _ => format!("min(e in EDGES: if {both} {{ w[e] }} else {{ load }})"),
    }
}

/// The range of the edges is written `EDGES`.
fn game(seed: u64, tests: &[&'static str]) -> String {
    let random = &mut Rng::with_seed(seed);
    let declarations = declarations(random);
    let (earlier, test) = (pick(random, &EARLIER), pick(random, tests));
    let effect = "at = b[e]; load = (load + w[e]) % 3; cost += e";
    let on = "at = at % 6 + 1; load = (load + cost_of) % 3; cost += cost_of";
    let moves = match random.u8(..14) {
        0 => format!("(e: EDGES where ({earlier}) and ({test})) {{ {effect} }}"),
        1 => format!("(e: EDGES where {test}) {{ require {earlier}; require next[at + 1] > 1; {effect} }}"),
        2 => {
            format!("(e: EDGES) {{ require {earlier}; require {test}; require next[at + 1] > 1; {effect} }}")
        }
        3 => format!(
            "(e: EDGES) {{ let fits = {earlier}; cost += w[e]; let is_here = {test}; require is_here; {effect} }}"
        ),
        4 => format!("(e: EDGES) {{ check(e); {effect} }}"),
        5 => format!(
            "(e: EDGES, back: bool) {{ let from = if back {{ b[e] }} else {{ a[e] }}; require from == at; {effect} }}"
        ),
        6 => format!(
            "(e: EDGES) {{ load = (load + 1) % 3; mark[b[e]] = 1; if {test} {{ {effect} }} else {{ require false }} }}"
        ),
        7 => format!("(e: EDGES) {{ if {earlier} {{ at = at % 6 + 1 }} require {test}; {effect} }}"),
        8 => format!(
            "{{ let cost_of = 0; for e in EDGES {{ let fits = {earlier}; if {test} {{ cost_of += e }} }} {on} }}"
        ),
        9 => {
            let body = pick(
                random,
                &["at = b[e]", "cost += e; break", "load = w[e] % 3", "require w[e] < 9; mark[b[e]] = 1"],
            );
            format!("{{ for e in EDGES where ({earlier}) and ({test}) {{ {body} }} let cost_of = 1; {on} }}")
        }
        _ => format!("{{ let cost_of = {}; {on} }}", fold(random, earlier, test)),
    };
    format!(
        "{declarations} state at: 1..6 state load: 0..2 state mark[1..6]: 0..1
         fn touches(e) -> bool {{ if a[e] == at {{ return true }} return b[e] == at }}
         fn check(e) {{ require {earlier}; if not ({test}) {{ require false }} }}
         move go{moves}
         move wait {{ load = (load + 1) % 3; cost += 1 }}
         goal at == 6 and load == 2 minimize cost"
    )
}

/// With a range that is a constant, and with one that only has the same value, which gets no lookup.
fn twins(rules: &str) -> [String; 2] {
    ["1..m", "1..m + 0 * at"].map(|range| rules.replace("EDGES", range))
}

/// Over half of the games must take the `path`.
fn hold_to_trying_each(games: u64, tests: &[&'static str], path: &str) {
    let (mut all, mut looked_up, mut faulty) = (0, 0, 0);
    for_seeds(
        games,
        |seed| game(seed, tests),
        |seed, rules| {
            let [(found, lookups), (tried, none)] = twins(rules).map(|rules| {
                let tally = Tally::default();
                let case = read(&rules, "", &budget(None).with_listener(&tally)).unwrap();
                (case, tally.taken_with(path))
            });
            assert_eq!(none, 0);
            all += 1;
            if lookups == 0 {
                return;
            }
            let [survey, expected] = [&found, &tried].map(Survey::new);
            assert_eq!((&survey.entries, &survey.errors), (&expected.entries, &expected.errors));
            passes::check(&found, &survey);
            if seed % 3 == 0 {
                agreement::check_spaces(&found, &survey);
            }
            looked_up += 1;
            faulty += usize::from(survey.has_fault());
        },
    );
    println!("of {all} games, {looked_up} have a lookup, and {faulty} of those fail");
    assert!(2 * looked_up > all && 20 * faulty > all);
}

#[test]
fn looking_rounds_up_changes_no_move_and_no_error() {
    hold_to_trying_each(150, &TESTS, "lookup");
}

#[test]
fn nor_does_looking_them_up_by_several_keys() {
    hold_to_trying_each(80, &JOINT_TESTS, "joint lookup");
}

#[test]
fn two_keys_find_a_cell_of_a_grid_in_about_the_work_of_one() {
    let work = |test: &str| {
        let rules = format!(
            "let a[e in 0..9999] = e / 100 let b[e in 0..9999] = e % 100 let both[e in 0..9999] = e
             state x: 0..99, y: 0..99 move go(down: bool) {{ x += int(down); y += int(not down); require x < 100 and y < 100
             cost += sum(e in 0..9999 where {test}: e % 7) }} goal x + y == 198 minimize cost"
        );
        let budget = Budget::default();
        let case = with_options(
            &read(&rules, "", &budget).unwrap(),
            RunOptions { choice: Choice::Plain, ..INTERPRETED },
        );
        (verdict(&case, &budget), budget.spent())
    };
    let (expected, least) = work("both[e] == 100 * x + y");
    for test in ["a[e] == x and b[e] == y", "a[e] == x and b[e] == y or a[e] == y and b[e] == x and false"] {
        let (found, spent) = work(test);
        assert!(found == expected && spent < least * 3, "{test}: {spent:?}, {least:?}");
    }
}

#[test]
fn tables_of_constants_look_their_rounds_up_too() {
    let write = |seed| {
        let random = &mut Rng::with_seed(seed);
        let (earlier, test) = (pick(random, &EARLIER), pick(random, &TESTS[..5]));
        let fold = fold(random, earlier, test);
        let table = match random.bool() {
            true => format!("= {fold}"),
            false => format!("= 0 {{ for at in 1..7 {{ t[at] = {fold} }} }}"),
        };
        format!(
            "{} let load = 1 let mark = [0, 1, 0, 1, 1, 0] let t[at in 1..7] {table}
             state cells[1..7]: 0..9999 = t goal true minimize moves",
            declarations(random)
        )
    };
    let tally = Tally::default();
    for_seeds(40, write, |_, rules| {
        let [found, tried] = twins(rules);
        let start =
            |rules: &str, options| match read_with(rules, "", options, &budget(None).with_listener(&tally)) {
                Ok(case) => Ok(case.instance.start.clone()),
                Err(error) => Err(error.lines().next().map(String::from)),
            };
        let expected = start(&tried, INTERPRETED);
        assert_eq!(start(&found, INTERPRETED), expected);
        assert_eq!(start(&found, CHECKED), expected);
    });
    assert!(tally.taken("lookup") > 40);
}
