//! One slip in a valid game must never give a confident wrong answer.

use bestplay_base::budget::Budget;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_solve::compiled::Trust;
use fastrand::Rng;

use super::super::answers::{Tally, answers};
use super::super::survey::Survey;
use super::super::{INTERPRETED, NATIVE, case, for_seeds, read, tiny, with_options};
use super::generator;

/// A game with a bound off by one, a goal that is looser than its estimate knows, or a false `hopeless`.
fn with_slip(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    if seed % 4 == 3 {
        let slips =
            [("% 5", "% 6"), ("% 4 - 1", "% 4"), ("(k: 1..2)", "(k: 1..3)"), ("min(a[1], 3)", "a[1]")];
        let (right, wrong) = slips[random.usize(..slips.len())];
        return generator::counters(seed).replacen(right, wrong, 1);
    }
    let rules = generator::shuffle(seed);
    let n = rules.lines().next().unwrap().split(',').count();
    // It holds at one position, at a few, or at many.
    let pinned = random.usize(1..n);
    let tests: Vec<String> =
        (1..=pinned).map(|cell| format!("a[{cell}] == {}", (cell + seed as usize) % n)).collect();
    let test = tests.join(" and ");
    match random.u8(..6) {
        0 => format!(
            "{rules}move sort {{ require {test}; cost += 1; for i in 1..{n} + 1 {{ a[i] = solved[i] }} }}"
        ),
        1 => format!("{rules}move peek {{ require {test} and a[{n}] < a[{n} - 1]; cost += a[{n} + 1] }}"),
        2 => rules.replace("\ngoal ", &format!("\ngoal {test} and a[{n} + 1] == 0 or ")),
        3 => rules.replace("cost +=", "used += 1; cost +=") + &format!("state used: 0..{}", random.u8(1..6)),
        4 => format!("{rules}hopeless {test}"),
        _ => rules.replace("\ngoal ", &format!("\ngoal {test} or ")),
    }
}

#[test]
fn a_slip_is_reported_or_changes_nothing() {
    let tally = Tally::default();
    let tuning = Tuning { promise_trial: Work::UNLIMITED, ..Tuning::TINY };
    let mut reported = [0; 2];
    for_seeds(500, with_slip, |seed, rules| {
        let Ok(case) = read(rules, "", &tiny()) else { return };
        let case = with_options(&case, if seed % 8 == 0 { NATIVE } else { INTERPRETED });
        let budget = tiny().tuned(&tuning).with_listener(&tally);
        let plain = answers(&case.trusting(Trust::NONE), Choice::Plain, &tiny());
        match answers(&case, Choice::Automatic, &budget) {
            Err(error) if error.contains("false promise") || error.contains("too high") => reported[0] += 1,
            Err(error) => {
                assert!(plain.is_err() || Survey::new(&case).has_fault(), "{error}");
                reported[1] += 1;
            }
            // The rules need not be right beyond a hopeless position.
            Ok(_) if plain.is_err() && rules.contains("hopeless") => {}
            found => assert_eq!(found, plain),
        }
    });
    let tally = tally.0.into_inner().unwrap();
    assert!(reported[0] > 10 && reported[1] > 50, "{reported:?}");
    assert!(tally[&("both-ends", false)] > 30 && tally[&("patterns", false)] > 10, "{tally:?}");
}

fn error_of(rules: &str) -> String {
    answers(&case(rules), Choice::Automatic, &Budget::default()).unwrap_err()
}

const PANCAKES: &str = "state s[1..11]: 1..11 = [3, 10, 8, 5, 9, 11, 6, 2, 4, 7, 1]\n\
                        move flip(k: 2..11) { for i in 1..k / 2 { swap(s[i], s[k + 1 - i]) } }\n\
                        goal all(i in 1..11: s[i] == i)\nminimize moves\n";

#[test]
fn an_error_at_hundreds_of_positions_is_met_from_both_ends() {
    let sort = "move sort { require s[1] == 1 and s[2] == 2 and s[3] == 3 and s[4] == 4 and s[5] == 6\n\
                for i in 1..12 { s[i] = i } }";
    let error = error_of(&format!("{PANCAKES}{sort}"));
    assert!(error.contains("index 12 is outside"), "{error}");
}

#[test]
fn an_estimate_above_a_loosened_goal_is_an_error_in_a_large_search_too() {
    let rules = "state t[0..2][0..2]: 0..8 = [[8, 6, 7], [2, 5, 4], [3, 0, 1]]\nstate r: 0..2 = 2\nstate c: 0..2 = 1\n\
                 move slide(d: -1..1, e: -1..1 where abs(d) + abs(e) == 1) {\n\
                 require r + d in 0..2 and c + e in 0..2; swap(t[r][c], t[r + d][c + e]); r += d; c += e }\n\
                 fn away(v, y, x) = if v == 0 { 0 } else { abs((v - 1) / 3 - y) + abs((v - 1) % 3 - x) }\n\
                 goal all(y in 1..2, x in 0..2: t[y][x] == (3 * y + x + 1) % 9)\n\
                 estimate sum(y in 0..2, x in 0..2: away(t[y][x], y, x))\nminimize moves";
    let error = error_of(rules);
    assert!(error.contains("the estimate is too high"), "{error}");
}

#[test]
fn a_false_promise_in_a_small_game_is_named() {
    let steps = "state x: 0..40\nmove one { x += 1; require x <= 10 }\nmove five { x += 5; require x <= 10 }\n\
                 goal x == 10\nminimize moves\n";
    let piles = "state p[1..3]: 0..40\nunordered p\nmove add(i: 1..3) { require p[i] < 40; p[i] += 1 }\n\
                 move leap { require p[1] == 7 and p[2] == 0 and p[3] == 0; p = 20 }\n\
                 goal all(i in 1..3: p[i] == 20)\nminimize moves";
    let cases = [
        (format!("{steps}hopeless x == 5\nestimate 0"), "`hopeless` is a false promise", "does not finds 2"),
        (format!("{steps}hopeless x > 10\nestimate 9 * int(x == 5)"), "the estimate is too high", "finds 2"),
        (piles.into(), "`unordered` is a false promise", "does not finds 8"),
    ];
    for (rules, blame, truth) in cases {
        let error = error_of(&rules);
        assert!(error.contains(blame) && error.contains(truth), "{error}");
    }
}

#[test]
fn an_error_beyond_a_hopeless_position_blames_nobody() {
    let rules = "state x: -3..9 = 0\nmove up { x += 1 }\nmove down { x -= 1 }\nhopeless x < -1\n\
                 goal x == 9\nminimize moves\nestimate 0";
    let found = answers(&case(rules), Choice::Automatic, &Budget::default()).unwrap();
    assert_eq!(found.solved[0].as_ref().unwrap().0, 9.into());
}

#[test]
fn an_estimate_is_doubted_where_the_search_by_it_is_short() {
    let rules = "state s[1..9]: 1..9 = [8, 4, 7, 5, 3, 1, 6, 9, 2]\nmove turn(k: 1..8) { swap(s[k], s[k + 1]) }\n\
                 goal s[1] == 7 and s[9] == 4 and s[8] == 5 or all(i in 1..9: s[i] == i)\n\
                 minimize moves\nestimate sum(i in 1..9: abs(s[i] - i)) / 2";
    let error = error_of(rules);
    assert!(error.contains("the estimate is too high"), "{error}");
}

#[test]
fn a_sum_that_never_changes_rules_out_an_overflow() {
    let stones = |first: u8| {
        format!(
            "state a[1..16]: 0..5 = [5, {first}, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]\n\
             move carry(i: 1..15) {{ require a[i] > 0; a[i] -= 1; a[i + 1] += 1 }}\n\
             goal a == [0, {first}, 0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]\nminimize moves"
        )
    };
    let by_both_ends =
        |first| answers(&case(&stones(first)), Choice::Only(Method::BothEnds), &Budget::default());
    // Each of five stones goes three piles on.
    assert_eq!(by_both_ends(0).unwrap().solved[0].as_ref().unwrap().0, 15.into());
    let refusal = by_both_ends(1).unwrap_err();
    assert!(refusal.contains("line 2 may leave a range"), "{refusal}");
}
