//! Games with chance, from their rules to their digits. The values are held to Bellman's equation, in fractions, over the
//! outcomes that the interpreter lists. `bestplay-chance` has the twin that tries every policy.

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Case, Digits, Reach, Solvable, Strategy, Want, Worth, adviser};
use dashu_int::IBig;
use dashu_ratio::RBig;
use fastrand::Rng;

use super::answers::Tally;
use super::{CHECKED, INTERPRETED, budget, case, for_seeds, message, with_options};
use crate::RulesCase;

fn game(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    let objective = pick(&[
        "expected cost",
        "minimize expected cost",
        "maximize expected cost",
        "probability y == 1",
        "maximize probability y == 1",
        "minimize probability y != 2",
    ]);
    let is_mean = objective.contains("expected");
    let mut rules =
        format!("state x: 0..5 = 0, y: 0..2 = 0\n{}\n", pick(&["", "", "start { y = random(0..2) }"]));
    let moves = if objective.contains("imize") { &["a", "b(k: 1..2)", "c"][..] } else { &["a"] };
    for name in moves {
        let guard = if moves.len() > 1 { pick(&["", "require y != 1", "require x != 2"]) } else { "" };
        let step = pick(&[
            "x = min(5, x + random(0..2))",
            "x = min(5, x + random(1..2) + random(0..1))",
            "if chance(y + 1, 4) { x += 1 } else { x /= 2 }",
            "x = random(v in 0..5 where v != 3: v + y)",
            "if chance(1, 2) { if chance(x, 8) { finish } } else { x += 1 }",
            "if chance(3037000500, 3037000501) and chance(1, 3037000502) { y = 2 } else { x += 1 }",
            "x = (x + 1) % 5",
        ]);
        let turn = pick(&["", "y = (y + 1) % 3", "y = random(0..y)", "if chance(1, 2) { y = 1 }"]);
        let points = pick(&["cost += 1", "cost += x * y", "cost += random(-1..2)", "cost += int(y == 2)"]);
        rules +=
            &format!("move {name} {{ {guard}\n{}\n{turn}\n{step} }}\n", if is_mean { points } else { "" });
    }
    format!("{rules}goal x == 5\n{objective}\nanswer \"{{best:.{}}}\"", pick(&["0", "1", "2", "9", "25"]))
}

/// Whether `digits` are those of `exact`, rounded half to even.
pub(super) fn are_digits_of(digits: &str, exact: &RBig) -> bool {
    let places = digits.split_once('.').map_or(0, |(_, places)| places.len());
    let units: IBig = digits.replace('.', "").parse().unwrap();
    let error = (exact * IBig::from(10).pow(places) - &units) * IBig::from(2);
    let error = error.clone().max(-error);
    error < RBig::ONE || error == RBig::ONE && units % 2 == 0
}

/// Returns how many positions have several best moves.
fn assert_bellman(case: &RulesCase, budget: &Budget) -> usize {
    let mut exact = adviser(case, Reach::One, budget).unwrap();
    let mut strategy = Strategy::new(case, Reach::BestPlay, budget).unwrap();
    let mut ties = 0;
    while let Some(advice) = strategy.next_advice().unwrap() {
        let Worth::Is(score) = advice.worth else { panic!("best play comes to a position with no value") };
        let value = exact.fraction(&advice.at).unwrap().unwrap();
        assert!(are_digits_of(&score.mean.unwrap().text, &value));
        let mut best = Vec::new();
        for choice in case.choices(&advice.at, budget).unwrap() {
            let mut mean = Some(RBig::ZERO);
            for branch in choice.branches {
                let mut total = Some(RBig::from(branch.points.0[0]));
                for part in &branch.parts {
                    total = total.zip(exact.fraction(part).unwrap()).map(|(total, rest)| total + rest);
                }
                mean = mean.zip(total).map(|(mean, total)| mean + total * branch.chance);
            }
            assert!(mean.as_ref().is_none_or(|mean| !case.rules.program.scores[0].aim.prefers(mean, &value)));
            best.extend((mean.as_ref() == Some(&value)).then_some(choice.label));
        }
        assert_eq!(advice.moves, best);
        ties += usize::from(best.len() > 1);
    }
    ties
}

#[test]
pub(in crate::tests) fn bounds_digits_and_best_moves_are_those_of_the_fractions() {
    let tally = Tally::default();
    let (mut solved, mut ties) = (0, 0);
    for_seeds(60, game, |_, rules| {
        let budget = budget(None).with_listener(&tally);
        let interpreted = with_options(&case(rules), INTERPRETED);
        let mean = |case: &RulesCase, digits| {
            let outcome = case.outcome(&Want { digits, ..Want::SCORE }, &budget).map_err(message)?;
            Ok::<_, String>(outcome.and_then(|outcome| outcome.best.mean))
        };
        let native = with_options(&interpreted, CHECKED);
        let exact = mean(&interpreted, Digits::All);
        assert_eq!(mean(&native, Digits::All), exact);
        match (mean(&native, Digits::Answer), exact) {
            (Ok(Some(rough)), Ok(Some(exact))) => {
                assert!(rough.low <= exact.low && exact.low == exact.high && exact.high <= rough.high);
                assert!(are_digits_of(&rough.text, &exact.low), "{} for {}", rough.text, exact.low);
                ties += assert_bellman(&native, &budget);
                solved += 1;
            }
            (rough, exact) => assert_eq!(rough, exact),
        }
    });
    assert!(solved >= 30 && ties >= 10, "{solved} games are solved, with {ties} ties");
    assert!(tally.taken("native code") >= 60 && tally.taken("elimination") >= 20);
}
