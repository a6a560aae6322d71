//! The table of a game with chance, held to `--plain` in fractions.

use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Digits, Solvable, Want};
use bestplay_solve::compiled::RunOptions;
use fastrand::Rng;

use super::answers::Tally;
use super::chance::are_digits_of;
use super::{CHECKED, INTERPRETED, budget, case, for_seeds, message, with_options};

/// Most have no cycle but for loops on one position. Some have an error, or a long step that few plays take.
fn game(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    let objective = pick(&[
        "expected cost",
        "expected cost",
        "minimize expected cost",
        "maximize expected cost",
        "probability y == 1",
        "maximize probability y >= 1",
        "players A, B  maximize expected cost",
        "players A, B  stuck loses",
    ]);
    let mut rules = format!("{}\n", pick(&["state x: 0..9, y: 0..3 = 3", "state y: 0..3 = 3, x: 0..9"]));
    rules += pick(&["", "", "start { y = random(1..3) }\n", "state seen[1..2]: bool\n"]);
    let has_choices = objective.contains("imize") || objective.contains("players");
    for name in if has_choices { &["a", "b(k: 1..2)"][..] } else { &["a"] } {
        let guard = if has_choices { pick(&["", "", "require y != 1"]) } else { "" };
        let step = pick(&[
            "x = min(9, x + random(0..2))",
            "x = min(9, x + random(1..y + 1))",
            "x = min(9, x + random(1..2) + random(0..y))",
            "if chance(y + 1, 5) { x += 1 } else { y = max(0, y - 1) }",
            "x = min(9, x + random(v in 1..4 where v != 3: v + y - 1)); y = (y + 1) % 4",
            "if x % 3 == 1 { x += 1 } else if chance(x, 8) { finish } else { x += 1 }",
            "if chance(1, 99) and y == 2 { x = 9; y = 0 } else { x += 1; y = (y + x) % 4 }",
            "x += random(1..2)",
        ]);
        let mark = if rules.contains("seen") { "seen[1 + x % 2] = not seen[1] or seen[2]" } else { "" };
        let points = pick(&["cost += 1", "cost += x * y - 7", "cost -= int(y == 2)"]);
        let points = if objective.contains("cost") { points } else { "" };
        let again = if objective.contains("players") { pick(&["", "if x % 2 == 0 { again }"]) } else { "" };
        rules += &format!("move {name} {{ {guard}\n{mark}\n{step}\n{points}\n{again} }}\n");
    }
    let shown = if has_choices {
        pick(&["{best:.7}", "{best:.3}"])
    } else {
        pick(&["{best:.9}", "{best % 998244353}"])
    };
    format!("{rules}goal x == 9\n{objective}\nanswer \"{shown}\"")
}

#[test]
pub(in crate::tests) fn a_sweep_gives_the_digits_and_the_remainder_of_the_fraction() {
    let tally = Tally::default();
    let mut remainders = 0;
    for_seeds(150, game, |_, rules| {
        let budget = budget(None).with_listener(&tally);
        let plain = with_options(&case(rules), RunOptions { choice: Choice::Plain, ..INTERPRETED });
        let swept = with_options(&plain, CHECKED);
        let mean = |case: &dyn Solvable, digits| {
            let outcome = case.outcome(&Want { digits, ..Want::SCORE }, &budget).map_err(message)?;
            Ok::<_, String>(outcome.and_then(|outcome| outcome.best.mean))
        };
        let before = tally.taken("sweep");
        match (mean(&swept, Digits::Answer), mean(&plain, Digits::All)) {
            (Ok(Some(ref found)), Ok(Some(ref exact))) if let Some(rest) = &found.stand_in => {
                assert!((rest - &exact.low).numerator() % 998_244_353 == 0);
                remainders += tally.taken("sweep") - before;
            }
            (Ok(Some(found)), Ok(Some(exact))) => {
                assert!(found.low <= exact.low && exact.high <= found.high);
                assert!(are_digits_of(&found.text, &exact.low));
            }
            (found, exact) => assert_eq!(found, exact),
        }
    });
    assert!(
        tally.taken("sweep") >= 40 && remainders >= 5,
        "{} sweeps, {remainders} remainders",
        tally.taken("sweep")
    );
}
