//! The methods `tree`, `powers` and `ranges`, held to `--plain` on games that are built to suit them.

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::tally::Counting;
use bestplay_base::tuning::Tuning;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Failure, Playable, Solvable, Want};
use bestplay_solve::compiled::RunOptions;
use dashu_int::UBig;
use fastrand::Rng;

use crate::RulesCase;
use crate::tests::answers::{Tally, answers_modulo};
use crate::tests::{CHECKED, INTERPRETED, case, for_seeds, message, with_options};

/// Picks the parts of a game.
struct Picker(Rng);

impl Picker {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.0.usize(..options.len())]
    }

    /// The last line, and a statement that scores `_`.
    fn score(&mut self) -> (&'static str, &'static str) {
        match self.pick(&["minimize a", "maximize a", "count plays"]) {
            "count plays" => ("count plays", ""),
            aim => (aim, self.pick(&["a += _;", "a -= _;"])),
        }
    }
}

/// Each move keeps `x` or sets it. Some set it outside its range.
fn changed_in_place(seed: u64) -> String {
    let mut picker = Picker(Rng::with_seed(seed));
    let (score, scoring) = picker.score();
    let (first, advance, last) = if picker.0.bool() { (0, "i += 1", 9) } else { (9, "i -= 1", 0) };
    let mut rules = format!(
        "let h[k in 0..200] = (k * k * {} + {seed}) % 23 - 3\nstate i: 0..9 = {first}\nstate x: -3..{} = {}\nstate used: 0..2\n",
        picker.0.u8(1..23),
        picker.pick(&["19", "19", "19", "18", "1000000000000"]),
        picker.pick(&["-3", "0", "18"]),
    );
    for number in 0..picker.0.usize(2..5) {
        let change = match number {
            0 => picker.pick(&["", "", "used = 0;"]),
            _ => picker.pick(&[
                "",
                "x = h[i];",
                "x = h[i];",
                "x = max(x, h[i]);",
                "used += 1; require used <= 2; x = h[i];",
                "require used == 0; used = 1; x = h[i];",
                "if x < h[i] { x = h[i + 1] };",
            ]),
        };
        let test = picker.pick(&[
            "true",
            "true",
            "x < h[i]",
            "x >= h[i]",
            "x != h[i]",
            "x > h[i] and x < h[9 - i]",
            "i % 3 != 0",
            "2 * x - 5 <= h[i] or x == 18",
            "abs(x - h[i]) <= 4",
            "-3 * min(x, 11) < h[i] - 20",
        ]);
        let points = picker.pick(&[
            "0",
            "1",
            "h[i] % 3 - 1",
            "int(x > h[i]) * 2",
            "used",
            "sum(k in 0..i where h[k] <= x: h[k + 1] % 3 - 1)",
            "i - sum(k in i..9 where x != h[k]: k % 2)",
        ]);
        let scored = scoring.replace('_', points);
        let end = picker.pick(&["true", "true", "true", "true; if x == 4 { finish }"]);
        rules +=
            &format!("move m{number} {{ {advance}; require {test}; {scored} {change} require {end} }}\n");
    }
    format!("{rules}goal i == {last}{}\n{score}\n", picker.pick(&["", "", " and x > 5", " or x == 7"]))
}

/// Only a few stages read `t`. Some moves stay in their stage, some skip several, and some fail.
fn alike_for_long(seed: u64) -> String {
    let mut picker = Picker(Rng::with_seed(seed));
    let (score, scoring) = picker.score();
    let stages = picker.0.u8(20..90);
    let (first, sign, last) = if picker.0.bool() { (0, '+', stages) } else { (stages, '-', 0) };
    let mut rules = format!("state t: 0..{stages} = {first}\nstate x: 0..3\nstate up: bool\n");
    let scale = picker.pick(&["1", "1", "1", "1", "(1 << 57)"]);
    for number in 0..picker.0.usize(1..4) {
        let step = match picker.pick(&["1", "1", "k", "x + 1", "0"]) {
            "0" if number > 0 => "require not up; up = true".to_owned(),
            "0" => format!("t {sign}= 2"),
            step => format!("t {sign}= {step}"),
        };
        let change = picker.pick(&[
            "",
            "x = (x + k) % 4;",
            "require x != k; x = k;",
            "up = false;",
            "if t == 10 { x = 0 };",
            "require t > 3 or x < 2;",
            "if up and x == 3 { finish };",
            "if up { x += 1 };",
            "require t % 7 != 3;",
        ]);
        let change = if change == "up = false;" && !step.starts_with('t') { "" } else { change };
        let scored =
            scoring.replace('_', &format!("{} * {scale}", picker.pick(&["1", "k", "(x - 1)", "int(up)"])));
        rules += &format!(
            "move m{number}(k: 1..2) {{ {step}; require t in 0..{stages}; {scored} {change} require true }}\n"
        );
    }
    format!("{rules}goal t == {last}{}\n{score}\n", picker.pick(&["", "", " and x != 1"]))
}

/// A parameter sets or shifts `x`, in one stage or in many. Some games fail, and some have points of no useful form.
fn over_ranges(seed: u64) -> String {
    let mut picker = Picker(Rng::with_seed(seed));
    let (score, scoring) = picker.score();
    let is_staged = picker.0.bool();
    let (first, sign, last) = if picker.0.bool() { (0, '+', 20) } else { (20, '-', 0) };
    let mut rules = format!(
        "let h[k in 0..20] = (k * k * {} + {seed}) % 13 - 4\nstate i: 0..3\nstate x: 0..20 = {first}\nstate up: bool\n\
         fn is_near(one, other) = one - other <= 7 and other - one <= 7\n",
        picker.0.u8(1..13),
    );
    for number in 0..picker.0.usize(1..3) {
        let (range, target) = match (picker.0.bool(), is_staged, sign) {
            (true, true, _) => {
                (picker.pick(&["0..20 - i", "i..x", "x - 3..x + 5 + i", "x..20"]), "p".to_owned())
            }
            (true, false, '+') => (picker.pick(&["x + 1..20", "x + 1..x + 6 + h[x]"]), "p".to_owned()),
            (true, false, _) => (picker.pick(&["0..x - 1", "x - 9..x - 1"]), "p".to_owned()),
            (false, ..) => (picker.pick(&["1..9 + i", "1..7 + h[x]", "2..90"]), format!("x {sign} p")),
        };
        let guard =
            picker.pick(&["t in 0..20", "t in 0..20", "t >= 0 and t < 21", "t in 0..20", "t in 0..21"]);
        let test = picker.pick(&[
            "true",
            "true",
            "t != x + 2",
            "h[t] != 0",
            "is_near(t, x)",
            "abs(t - x) <= 6 + i",
            "up or t < 15",
            "p <= 11 + h[x]",
            "h[x] > -3",
            "h[t] != h[x]",
        ]);
        let points = picker.pick(&[
            "1",
            "h[x] + h[t]",
            "p",
            "(2 * p - h[x])",
            "h[t] * (i + 1)",
            "h[x] * h[t]",
            "(h[t] - h[x]) * (h[t] - h[x])",
            "(t * h[x] + i)",
            "abs(h[t] - h[x])",
            "(if up { h[t] } else { 2 })",
        ]);
        let scored = scoring.replace('_', points);
        let advance = if is_staged {
            picker.pick(&["i += 1;", "i += 1; up = h[x] > 2;"])
        } else {
            picker.pick(&["", "", "up = not up;"])
        };
        rules += &format!(
            "move m{number}(p: {range}) {{ let t = {target}; require {guard}; require {test}; {scored} {advance} x = t }}\n"
        );
    }
    let goal = if is_staged {
        format!("i == 3{}", picker.pick(&["", " or x == 9"]))
    } else {
        format!("x == {last}")
    };
    format!("{rules}goal {goal}\n{score}\n")
}

fn by_subsets(seed: u64) -> String {
    let mut picker = Picker(Rng::with_seed(seed));
    let (score, scoring) = picker.score();
    let (start, tests, change, end): (_, &[_], _, _) = match picker.0.bool() {
        true => (127, &["s & m == s", "s == m & s", "s | m == m", "s != 5 and s & m == s"], "m -= s", 0),
        false => (0, &["s & m == 0", "m & s == 0"], "m += s", 127),
    };
    let range = picker.pick(&["1..127", "1..127", "2..100", "1..200 - m", "1 + m % 3..127"]);
    let range = if start == 0 { range.replace("200", "127") } else { range.to_owned() };
    let scored = scoring.replace('_', &format!("(s * s + {seed}) % 7 - 2"));
    let test = picker.pick(tests);
    let header = if picker.0.bool() {
        format!("(s: {range} where {test}) {{")
    } else {
        format!("(s: {range}) {{ require {test};")
    };
    format!("state m: 0..127 = {start}\nmove take{header} {scored} {change} }}\ngoal m == {end}\n{score}\n")
}

/// A parameter sets `last`, never back, and shifts `x` by a number of its own. Some games fail, and some rows are not nested.
fn in_order(seed: u64) -> String {
    let mut picker = Picker(Rng::with_seed(seed));
    let (score, scoring) = picker.score();
    let (first, range) = match picker.0.bool() {
        true => {
            (1, picker.pick(&["last..9", "last + 1..9", "1..9 where i >= last", "last..min(9, last + 4)"]))
        }
        false => (9, picker.pick(&["1..last", "1..last - 1"])),
    };
    let (start, sign, end) = if picker.0.bool() { (0, '+', 24) } else { (24, '-', 0) };
    let scored = scoring.replace('_', picker.pick(&["1", "c[i] - 4", "x % 3", "last"]));
    format!(
        "let c[k in 1..9] = (k * k * {} + {seed}) % 7 + 2\nstate last: 1..9 = {first}\nstate x: 0..24 = {start}\nstate up: bool\n\
         move add(i: {range}) {{ {scored} last = i; x {sign}= c[i]; {} require x in 0..{} }}\n{}goal x == {end}{}\n{score}\n",
        picker.0.u8(1..7),
        picker.pick(&["", "", "up = not up;", "require x % 5 != 1;"]),
        picker.pick(&["24", "24", "24", "24", "25"]),
        picker.pick(&["", "", "move stop { require x == 11; finish }\n"]),
        picker.pick(&["", "", " and last > 3"]),
    )
}

/// Returns how often `method` has answered.
fn hold_to_plain<A: PartialEq + std::fmt::Debug>(
    seeds: u64,
    write: fn(u64) -> String,
    (method, options): (Method, RunOptions),
    tally: &Tally,
    answers: impl Fn(&RulesCase, Choice, &Budget) -> Result<A, String>,
) -> u64 {
    let mut answered = 0;
    for_seeds(seeds, write, |_, rules| {
        let budget = Budget::default().tuned(&Tuning::TINY).with_listener(tally);
        // No move of a few games scores.
        let Ok(case) = crate::tests::read(rules, "", &budget) else { return };
        let case = with_options(&case, options);
        // This method visits every position, so it meets every error that a play can.
        let expected = answers(&case, Choice::Only(Method::BellmanFord), &budget);
        match answers(&case, Choice::Only(method), &budget) {
            Err(error) if error.contains("cannot be used: the rules fail") => assert!(expected.is_err()),
            Err(error) if error.contains("cannot be used") => {}
            Err(error) => assert!(expected.is_err() && !error.contains("a defect"), "{error}"),
            found => {
                assert_eq!(found, expected);
                assert_eq!(found, answers(&case, Choice::Plain, &budget));
                assert_eq!(found, answers(&case, Choice::Automatic, &budget));
                answered += 1;
            }
        }
    });
    answered
}

fn all_answers(
    case: &RulesCase,
    choice: Choice,
    budget: &Budget,
) -> Result<impl PartialEq + std::fmt::Debug + use<>, String> {
    answers_modulo(case, choice, &[6, 3 << 40], budget)
}

fn scores_and_counts(
    case: &RulesCase,
    choice: Choice,
    budget: &Budget,
) -> Result<impl PartialEq + std::fmt::Debug + use<>, String> {
    let case = RulesCase { run_options: RunOptions { choice, ..case.run_options }, ..case.clone() };
    let capped = Counting::Capped { cap: 3u8.into(), period: 10u8.into() };
    let mut found = Vec::new();
    for counting in [Counting::Exact, Counting::Modulo(6u8.into()), Counting::Modulo(UBig::ONE << 32), capped]
    {
        let solved = case.solve(&case.start(), &Want::SCORE.and_count(counting), budget).map_err(message)?;
        found.push(solved.map(|solved| (solved.best, solved.count)));
    }
    found.push(case.solve(&case.start(), &Want::SCORE, budget).map_err(message)?.map(|it| (it.best, None)));
    Ok(found)
}

fn first_play(
    case: &RulesCase,
    choice: Choice,
    budget: &Budget,
) -> Result<impl PartialEq + std::fmt::Debug + use<>, String> {
    let case = RulesCase { run_options: RunOptions { choice, ..case.run_options }, ..case.clone() };
    let want = Want::PLAY.and_count(Counting::Modulo(6u8.into()));
    Ok(case.solve(&case.start(), &want, budget).map_err(message)?.map(|it| (it.best, it.count, it.route)))
}

/// The first play, with the count and without it, and the first few of all plays.
fn plays(
    case: &RulesCase,
    choice: Choice,
    budget: &Budget,
) -> Result<impl PartialEq + std::fmt::Debug + use<>, String> {
    answers_modulo(case, choice, &[], budget)
}

#[test]
fn a_row_changed_in_place_gives_what_the_plain_search_does() {
    let tally = Tally::default();
    assert!(hold_to_plain(300, changed_in_place, (Method::Tree, CHECKED), &tally, all_answers) > 100);
    for path in ["a row changed in place", "tree with addends", "tree with a longer listing"] {
        assert!(tally.taken(path) > 100, "{path}: {}", tally.taken(path));
    }
}

#[test]
fn a_power_of_a_matrix_gives_what_the_plain_search_does() {
    let tally = Tally::default();
    assert!(hold_to_plain(120, alike_for_long, (Method::Powers, CHECKED), &tally, scores_and_counts) > 40);
    assert!(tally.taken("a power of a matrix") > 150);
    assert!(hold_to_plain(120, alike_for_long, (Method::Powers, CHECKED), &tally, first_play) > 40);
}

#[test]
pub(in crate::tests) fn ranges_give_what_the_plain_search_does() {
    let tally = Tally::default();
    assert!(hold_to_plain(150, over_ranges, (Method::Ranges, CHECKED), &tally, scores_and_counts) > 40);
    assert!(hold_to_plain(100, over_ranges, (Method::Ranges, CHECKED), &tally, plays) > 25);
    for technique in ["prefix sums", "a table of minima", "a lower envelope"] {
        assert!(tally.taken_with(technique) >= 20, "{technique}: {}", tally.taken_with(technique));
    }
}

/// Every move is a jump to any later place, and the slopes of most games rise or fall, often with ties.
fn along_lines(seed: u64) -> String {
    let mut picker = Picker(Rng::with_seed(seed));
    let slope = picker.pick(&["k", "k / 3", "9 - k * k / 40", "k * k % 7"]);
    let flip = picker.pick(&["", "", "", "up = not up;", "up = h[x] > 0;"]);
    let (advance, goal) =
        if picker.0.u8(..4) > 0 { ("", "true") } else { ("require i < 3; i += 1;", "i == 3") };
    format!(
        "let s[k in 0..80] = {slope}\nlet h[k in 0..80] = (k * k * {} + {seed}) % 23 - 9\nstate i: 0..3\nstate x: 0..80, up: bool\n\
         move jump(to: x + 1..80) {{ {advance} {flip} a += s[x] * {} + h[x] * 5; x = to }}\ngoal x == 80 and {goal}\n{} a\n",
        picker.0.u8(1..23),
        picker.pick(&["h[to]", "s[to]", "(40 - to)"]),
        picker.pick(&["minimize", "maximize"]),
    )
}

#[test]
pub(in crate::tests) fn lines_in_any_order_give_what_the_plain_search_does() {
    let tally = Tally::default();
    let score = |case: &RulesCase, choice, budget: &Budget| {
        let case = RulesCase { run_options: RunOptions { choice, ..case.run_options }, ..case.clone() };
        Ok(case.solve(&case.start(), &Want::SCORE, budget).map_err(message)?.map(|it| it.best))
    };
    assert!(hold_to_plain(50, along_lines, (Method::Ranges, CHECKED), &tally, score) >= 45);
    assert!(hold_to_plain(10, along_lines, (Method::Ranges, CHECKED), &tally, first_play) >= 9);
    assert!(tally.taken("lines in order") > 20 && tally.taken("lines out of order") > 4);
}

#[test]
fn nested_rows_give_what_the_plain_search_does() {
    for method in [Method::Table, Method::Dominance] {
        let tally = Tally::default();
        assert!(hold_to_plain(80, in_order, (method, INTERPRETED), &tally, all_answers) > 8, "{method:?}");
        assert!(tally.taken_with("prefix sums over the rows") > 50, "{method:?}");
    }
}

/// `top` is set and only compared, but a tree over it would have a row for each sum, with a move for each coin.
#[test]
fn a_tree_that_does_not_pay_gives_way() {
    let case = case(
        "state top: 1..40 = 40, left: 0..30000 = 30000\nmove add(i: 1..40 where i <= top) { top = i; left -= 9 * i; \
         require left >= 0; a += 1 }\ngoal left < 9\nmaximize a",
    );
    let tally = Tally::default();
    let solved = case.solve(&case.start(), &Want::SCORE, &Budget::default().with_listener(&tally));
    assert_eq!(solved.map_err(message).unwrap().unwrap().best.first.to_string(), (30000 / 9).to_string());
    assert_eq!(tally.taken("a row changed in place"), 0);
}

#[test]
fn listed_subsets_give_what_the_plain_search_does() {
    assert!(hold_to_plain(16, by_subsets, (Method::Ranges, CHECKED), &Tally::default(), all_answers) >= 16);
}

#[test]
fn ten_to_the_18_stages_have_a_count_and_a_score_that_must_fit() {
    let steps = |points: &str, score: &str| {
        case(&format!(
            "let n = pow(10, 18)\nstate at: 0..n\nmove on(k: 1..2) {{ at += k; require at <= n; {points} }}\ngoal at == n\n{score}"
        ))
    };
    let solve = |case: RulesCase, want| case.solve(&case.start(), &want, &Budget::default()).map_err(message);
    // The Fibonacci numbers repeat modulo 10 after 60, and 10^18 + 1 leaves 41: F(41) = 165580141.
    let last_digit = Want::SCORE.and_count(Counting::Modulo(10u8.into()));
    assert_eq!(
        solve(steps("", "count plays"), last_digit).unwrap().unwrap().count,
        Some(Count::finite(UBig::ONE))
    );
    let best = solve(steps("a += 9", "maximize a"), Want::SCORE).unwrap().unwrap().best;
    assert_eq!(best.first.to_string(), "9000000000000000000");
    let too_long = steps("a += 1", "maximize a");
    assert!(
        too_long
            .solve(&too_long.start(), &Want::PLAY, &Budget::default())
            .is_err_and(|it| matches!(it, Failure::Stopped(..)))
    );
    assert!(solve(steps("a += 10", "maximize a"), Want::SCORE).is_err_and(|error| error.contains("64 bits")));
}
