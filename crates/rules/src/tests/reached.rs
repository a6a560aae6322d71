//! The types that plays reach, held to the declared ones.

use bestplay_compiler::analyses::narrowed;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_input::Allowed;
use bestplay_language::instance::Implied;
use bestplay_puzzle::{Playable, Solvable, Want};
use bestplay_solve::compiled::Trust;
use fastrand::Rng;

use super::answers::{Tally, answers};
use super::deep::generator::shuffle;
use super::{INTERPRETED, NATIVE, agreement, budget, case, for_seeds, with_options};
use crate::case::{position, state};

/// The type that the variable `x` gets.
fn type_of_x(rules: &str) -> Allowed {
    let case = case(&format!("let w = [3, 40, 7, 12]\n{rules}\nminimize moves"));
    let program = &case.rules.program;
    let x = program.variables.iter().position(|variable| variable.name == "x").unwrap();
    let narrowed = narrowed(program, &case.instance, &budget(None)).unwrap();
    narrowed.as_ref().unwrap_or(&case.instance).allowed[x].clone()
}

#[test]
fn guards_goals_and_counters_bound_a_variable() {
    let wide = "state x: -1000000..1000000 = 0\n";
    let counted = "state i: 0..99999\ngoal i == 4\n";
    let rows = [
        ("move a { x += 1 }\ngoal x == 100".into(), 0..=100),
        ("move a { x -= 1 }\ngoal x + 1 == -99".into(), -100..=0),
        ("move a(k: 1..3) { x += k }\ngoal x >= 100".into(), 0..=102),
        ("move a { x += 1; if x == 100 { finish } }".into(), 0..=99),
        ("move a(k: 1..4) { x += w[k]; require x <= 500 }\ngoal x == 77".into(), 0..=500),
        ("move a { x = (x * 7 + 1) % 90 }\ngoal x == 77".into(), 0..=89),
        ("move a(k: 1..4) { x = max(x, w[k] + 1) }\ngoal x == 77".into(), 0..=41),
        (format!("{counted}move a {{ i += 1 }}\nmove b {{ i += 1; x += w[i] }}"), 0..=160),
        (format!("{counted}move a(k: -1..2) {{ i += 1; x += k }}"), -4..=8),
        // These may pass the goal, or go on without the counter.
        ("move a(k: 1..2) { x += k }\ngoal x == 100".into(), 0..=1000000),
        (format!("{counted}move a {{ i += 1 }}\nmove b {{ x += 1 }}"), 0..=1000000),
    ];
    for (rules, range) in rows {
        let rules: String = rules;
        assert_eq!(type_of_x(&format!("{wide}{rules}")), Allowed::Range(range), "{rules}");
    }
}

#[test]
fn cells_that_are_only_copied_keep_their_values() {
    let rules = |body| {
        format!("state x[1..3]: 0..999 = [5, 900, 70]\nstate y: 0..999 = 8\nmove a {{ {body} }}\ngoal y == 1")
    };
    for (body, values) in [
        ("swap(x[1], x[3])", vec![5, 70, 900]),
        ("let old = x; x[1] = old[2]; x[2] = 0", vec![0, 5, 70, 900]),
        ("swap(x[1], y)", vec![5, 8, 70, 900]),
    ] {
        assert_eq!(type_of_x(&rules(body)), Allowed::Listed(values));
    }
    assert_eq!(type_of_x(&rules("x[1] += 1")), Allowed::Range(0..=999));
}

#[test]
fn a_variable_that_follows_from_others_takes_no_room() {
    let implied = |rules: &str| {
        let case = case(&format!("let w = [3, 40, 7, 12]\n{rules}\nminimize moves"));
        let program = &case.rules.program;
        let name = |id: usize| program.variables[id].name.clone();
        let narrowed = narrowed(program, &case.instance, &budget(None)).unwrap();
        let mut written = String::new();
        for Implied { variable, constant, terms } in narrowed.iter().flat_map(|it| &it.implied) {
            written += &format!("{} = {constant}", name(*variable));
            written.extend(terms.iter().map(|&(id, factor)| format!(" {factor:+} {}", name(id))));
        }
        written
    };
    let grid = "state r: 1..9\nstate c: 1..9\nstate s: 0..16\ngoal r == 9 and c == 9\n\
                move a { require r < 9; r += 1; s += 1 }\nmove b { require c < 9; c += 1; s += 1 }";
    assert_eq!(implied(grid), "s = -2 +1 r +1 c");
    assert_eq!(implied(&format!("{grid}\nmove rest {{ require s < 3; s += 1 }}")), "");
    let bag = "state load: 0..50\nstate free: 0..50 = 50\ngoal load == 50\n\
               move a(i: 1..4) { require w[i] <= free; load += w[i]; free -= w[i] }";
    assert_eq!(implied(bag), "free = 50 -1 load");
}

/// A few counters and totals in types that are far too wide. Some leave even those.
fn wide_game(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let n = random.i64(2..6);
    let top = [9, 60, 1_000_000, i64::MAX][random.usize(..4)];
    let mut rules = format!(
        "let w = [3, 0, 7, 2, 5]\nstate i: -{top}..{top} = 0\nstate x: -{top}..{top} = {}\n\
         state c[1..2]: -{top}..{top} = [{}, -4]\nstate y: -{top}..{top} = 1\n",
        random.i64(0..4),
        top - random.i64(0..3),
    );
    for number in 0..random.usize(1..4) {
        let step =
            ["i += 1", "i += 1", "i += 1; require i < 5", "i = min(i + k, 5)", "require i < 4; i += k"];
        let effects = [
            "x += w[i]",
            "x -= k",
            "x += k; require x <= 6",
            "x = max(x, w[i])",
            "x = (x * 3 + k) % 7",
            "swap(c[1], c[2])",
            "c[k] = if x > 2 { 8 } else { c[3 - k] }",
            "c[k] = 77; require x < 3; c[k] = 1",
            "c[2] = i",
            "if x == 5 { finish }",
        ];
        let [one, other] = [(); 2].map(|()| effects[random.usize(..effects.len())]);
        let step = step[random.usize(..step.len())];
        let cost = ["1", "k", "w[i]", "abs(y) % 3"][random.usize(..4)];
        // In most games `y` follows from `i` and `x`.
        let (step, other) = match random.u8(..8) {
            0 => (step.to_owned(), other.to_owned()),
            _ => (format!("y -= 2 * i - x; {step}"), format!("{other}; y += 2 * i - x")),
        };
        rules += &format!("move m{number}(k: 1..2) {{ {step}; cost += {cost}; {one}; {other} }}\n");
    }
    let goals = [
        format!("i == {n}"),
        format!("i >= {n}"),
        format!("i == {n} or x == 9"),
        format!("i == {n} and c[1] < 9"),
    ];
    rules
        + &format!("goal {}\n{} cost", goals[random.usize(..4)], ["minimize", "maximize"][random.usize(..2)])
}

#[test]
fn narrowed_types_change_no_move_and_no_error() {
    let mut narrower = 0;
    let mut implying = 0;
    for_seeds(60, wide_game, |_, rules| {
        let case = case(rules);
        if let Some(narrowed) = narrowed(&case.rules.program, &case.instance, &budget(None)).unwrap() {
            narrower += 1;
            implying += usize::from(!narrowed.implied.is_empty());
        }
        agreement::check_case(case);
    });
    assert!(narrower > 50 && implying > 10, "{narrower}, {implying}");
}

#[test]
fn only_another_method_meets_another_error() {
    for seed in [1048, 1145, 1221, 1293, 1428, 1531, 1595] {
        assert!(agreement::check(&wide_game(seed)).has_fault());
    }
}

#[test]
fn values_that_lie_far_apart_get_the_deep_methods() {
    // Each value of the array becomes a large number of its own, in the same order.
    let write = |seed| {
        let rules = shuffle(seed);
        let (first, rest) = rules.split_once("state gap").unwrap();
        let values = |line: usize| {
            let listed = first.lines().nth(line).unwrap().rsplit_once('[').unwrap().1.trim_end_matches(']');
            listed.split(", ").map(|it| it.parse::<i64>().unwrap().pow(13)).collect::<Vec<_>>()
        };
        let n = values(0).len();
        format!(
            "let solved = {:?}\nstate a[1..{n}]: 0..(1 << 40) = {:?}\nstate gap{rest}",
            values(0),
            values(1)
        )
    };
    let tally = Tally::default();
    for_seeds(40, write, |seed, rules| {
        let options = if seed % 2 == 0 { NATIVE } else { INTERPRETED };
        let case = with_options(&case(rules), options.trusting(Trust::NONE));
        let budget = budget(None).with_listener(&tally);
        let plain = answers(&case, Choice::Plain, &budget);
        assert_eq!(answers(&case, Choice::Only(Method::BothEnds), &budget), plain);
    });
    assert!(tally.taken("narrowed types") >= 40);
}

#[test]
fn a_search_from_a_position_that_no_play_reaches_keeps_the_declared_types() {
    let case =
        case("state i: 0..99\nstate x: 0..999\nmove a { i += 1; x += 2 }\ngoal i == 4\nminimize moves");
    assert_eq!(state(&case.start()), [0, 0]);
    // The first lies within the narrowed types, and leaves them.
    for from in [[1, 8], [1, 500]] {
        let solved = case.solve(&position(&from, false, 0), &Want::SCORE, &budget(None));
        assert_eq!(solved.ok().flatten().map(|it| it.best), Some(3i64.into()));
    }
}
