//! Games of two players. Each method is held to a plain fixed point over the moves that the interpreter lists.

use std::collections::HashMap;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limits};
use bestplay_base::tuning::Tuning;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_language::program::AGAIN;
use bestplay_puzzle::{Branch, Case, Playable, Position, Reach, Solvable, Strategy, Want, Worth, adviser};
use bestplay_solve::compiled::RunOptions;
use dashu_ratio::RBig;
use fastrand::Rng;

use super::answers::Tally;
use super::chance::are_digits_of;
use super::{CHECKED, INTERPRETED, budget, case, for_seeds, message, with_options};
use crate::RulesCase;

/// A win in `n` moves is worth this less `n`.
const WIN: i64 = 10_000;

fn game(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    let objective =
        pick(&["stuck loses", "stuck loses", "stuck wins", "stuck draws", "maximize cost", "minimize cost"]);
    let has_score = objective.contains("cost");
    let mut rules =
        format!("players A, B\nstate x: 0..12 = 12, y: 0..3 = {}, on[1..3]: bool\n", pick(&["0", "3"]));
    for name in ["a(k: 1..3)", "b(k: 1..y + 1)", "c(k: 1..2)"] {
        let guard = pick(&[
            "",
            "",
            "require not on[min(k, 3)]",
            "require (x + k) % 3 != 0",
            "require turn == A or k == 1",
        ]);
        let step = pick(&[
            "require k <= x; x -= k",
            "require k <= x; x -= k; y = (y + k) % 4",
            "require x > 0; x -= 1; on[min(k, 3)] = not on[min(k, 3)]",
            "require k <= y; y -= k; x = max(0, x - 1)",
            "require k < x; x /= k + 1",
            "require k <= x; x -= k; on[1 + x % 3] = true",
            "x = (x + 5 * k) % 13",
        ]);
        let again = pick(&["", "", "if x % 4 == k { again }", "if on[1] { again; return }"]);
        let end = match has_score {
            true => pick(&[
                "cost += k",
                "cost += x % 5 - y",
                "cost += 1; if x == 3 { finish }",
                "cost += 40 * (x * k % 7)",
            ]),
            false => {
                pick(&["", "", "if x == 2 and y == 1 { win }", "if x == 5 { lose }", "if x == 1 { finish }"])
            }
        };
        rules += &format!("move {name} {{ {guard}\n{step}\n{again}\n{end} }}\n");
    }
    format!(
        "{rules}{}\n{objective}\nanswer \"{{winner}} {{move}}\"",
        pick(&["", "", "goal x == 0 and y == 2"])
    )
}

/// The moves of all positions that can be reached, the start first.
fn reachable(case: &RulesCase, budget: &Budget) -> Vec<(Position, Vec<Branch>)> {
    let mut all = Vec::new();
    let mut positions = vec![case.start()];
    while let Some(at) = positions.get(all.len()).cloned() {
        let moves: Vec<Branch> =
            case.choices(&at, budget).unwrap().into_iter().flat_map(|it| it.branches).collect();
        for to in moves.iter().flat_map(|made| &made.parts) {
            if !positions.contains(to) {
                positions.push(to.clone());
            }
        }
        all.push((at, moves));
    }
    all
}

/// By position: the values of its moves for the mover, and its own. After round `n` those are right for plays of `n` moves.
/// `None` if a play for a score can be endless.
fn plain(case: &RulesCase, budget: &Budget) -> Option<HashMap<Position, (Vec<i64>, i64)>> {
    let program = &case.rules.program;
    let stuck = program.players.as_ref().unwrap().stuck;
    let all = reachable(case, budget);
    let mut known: HashMap<Position, (Vec<i64>, i64)> = HashMap::new();
    loop {
        let mut next = HashMap::new();
        for (at, moves) in &all {
            let value = |made: &Branch| {
                let rest = made
                    .parts
                    .first()
                    .map_or(Some(0), |to| known.get(to).map(|it| it.1).or(stuck.map(|_| 0)))?;
                let (points, rest) = (made.points.0[0], if made.points.0[AGAIN] == 1 { rest } else { -rest });
                Some(match (stuck, program.scores[0].aim) {
                    (Some(_), _) => points * (WIN - 1) + rest - rest.signum(),
                    (None, Aim::Greatest) => rest + points,
                    (None, Aim::Least) => rest - points,
                })
            };
            let Some(values) = moves.iter().map(value).collect::<Option<Vec<_>>>() else { continue };
            let at_end = if case.is_over(at, budget).unwrap() { 0 } else { stuck.unwrap_or(0) * WIN };
            let best = values.iter().copied().max().unwrap_or(at_end);
            next.insert(at.clone(), (values, best));
        }
        if next == known {
            return (known.len() == all.len()).then_some(known);
        }
        known = next;
    }
}

fn places(values: &[i64], is_wanted: impl Fn(i64) -> bool) -> Vec<usize> {
    (0..values.len()).filter(|&place| is_wanted(values[place])).collect()
}

fn assert_start(
    case: &RulesCase,
    known: &HashMap<Position, (Vec<i64>, i64)>,
    budget: &Budget,
) -> Result<(), String> {
    let (moves, value) = &known[&case.start()];
    let best = case.solve(&case.start(), &Want::SCORE, budget).map_err(message)?.unwrap().best;
    let result = |value: i64| if case.scoring().is_under_stuck() { value.signum() } else { value };
    let sign = if case.scoring().aim() == Aim::Greatest { 1 } else { -1 };
    assert_eq!(
        (&best.first, best.verdict.as_ref().unwrap().result),
        (&(sign * result(*value)).into(), value.cmp(&0))
    );
    let first_moves: Vec<usize> =
        best.first_moves().unwrap().iter().map(|made| made.number as usize).collect();
    assert_eq!(first_moves, places(moves, |after| result(after) == result(*value)));
    Ok(())
}

fn assert_plays(case: &RulesCase, known: &HashMap<Position, (Vec<i64>, i64)>, budget: &Budget) {
    let mut strategy = Strategy::new(case, Reach::BestPlay, budget).unwrap();
    while let Some(advice) = strategy.next_advice().unwrap() {
        let ((moves, value), Worth::Is(score)) = (&known[&advice.at], advice.worth) else { panic!() };
        let length = (case.scoring().is_under_stuck() && *value != 0).then(|| WIN.abs_diff(value.abs()));
        assert_eq!(score.verdict.as_ref().map(|it| (it.result, it.length)), Some((value.cmp(&0), length)));
        assert_eq!(advice.moves.len(), places(moves, |after| after == *value).len());
    }
    let solved = case.solve(&case.start(), &Want::PLAY, budget).unwrap().unwrap();
    let mut at = Some(case.start()).filter(|_| !solved.best.is_bare_draw());
    for number in solved.route.unwrap().moves {
        let (moves, value) = &known[at.as_ref().unwrap()];
        assert_eq!(number as usize, places(moves, |after| after == *value)[0]);
        at = case
            .choices(&at.unwrap(), budget)
            .unwrap()
            .swap_remove(number as usize)
            .branches
            .remove(0)
            .parts
            .pop();
    }
    assert!(at.is_none_or(|at| known[&at].0.is_empty()));
}

#[test]
pub(in crate::tests) fn every_method_finds_the_values_of_the_fixed_point() {
    let tally = Tally::default();
    let limits = Limits { threads: Some(2), memory: None, time: None };
    let (mut cycles, mut draws) = (0, 0);
    for_seeds(80, game, |_, rules| {
        let budget = Budget::new(limits, None).tuned(&Tuning::TINY).with_listener(&tally);
        let interpreted = with_options(&case(rules), RunOptions { choice: Choice::Plain, ..INTERPRETED });
        let Some(known) = plain(&interpreted, &budget) else {
            let error =
                interpreted.solve(&interpreted.start(), &Want::SCORE, &budget).map_err(message).unwrap_err();
            cycles += 1;
            return assert!(error.contains("can go round a cycle"), "{error}");
        };
        draws += usize::from(known[&interpreted.start()].1 == 0);
        let native = with_options(&interpreted, CHECKED);
        for case in [&interpreted, &native] {
            assert_start(case, &known, &budget).unwrap();
            assert_plays(case, &known, &budget);
        }
        for method in [Method::Table, Method::AlphaBeta] {
            let insisting = with_options(&native, RunOptions { choice: Choice::Only(method), ..CHECKED });
            match assert_start(&insisting, &known, &budget) {
                Ok(()) if method == Method::Table => assert_plays(&insisting, &known, &budget),
                Ok(()) => {}
                Err(error) => assert!(error.contains("cannot be used"), "{error}"),
            }
        }
    });
    let taken = ["sweep", "alpha-beta", "alpha-beta on threads"].map(|path| tally.taken(path));
    assert!(
        cycles >= 3 && draws >= 3 && taken.iter().all(|&times| times >= 20),
        "{cycles} {draws} {taken:?}"
    );
}

/// An octal game: a move takes some beans from one heap, and may leave the rest as two heaps.
fn heaps(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let [whole, halved] = [0; 2].map(|_| random.u8(1..16));
    let sizes = [random.u8(..7), random.u8(..6)];
    let constants = format!(
        "let whole = {whole}\nlet halved = {halved}\nlet size = {sizes:?}\nplayers A, B\nstuck loses\n"
    );
    let apart = "state heap: 0..6\nstart { split for i in 1..2 { heap = size[i] } }
        move take(k: 1..min(4, heap) where bit(whole, k - 1)) { heap -= k }
        move part(k: 1..4 where bit(halved, k - 1), left: 1..heap - k - 1) { split { heap = left } and { heap -= k + left } }";
    let together = "state heaps[0..6]: 0..11\nstart { for i in 1..2 { heaps[size[i]] += 1 } }
        move take(heap: 1..6 where heaps[heap] > 0, k: 1..min(4, heap) where bit(whole, k - 1)) { heaps[heap] -= 1; heaps[heap - k] += 1; heaps[0] = 0 }
        move part(heap: 1..6 where heaps[heap] > 0, k: 1..4 where bit(halved, k - 1), left: 1..heap - k - 1) {
            heaps[heap] -= 1; heaps[left] += 1; heaps[heap - k - left] += 1
        }";
    format!("{constants}{apart}\n---\n{constants}{together}")
}

#[test]
fn a_sum_of_parts_is_won_as_the_same_game_in_one_position_is() {
    let tally = Tally::default();
    let mut wins = [0; 2];
    for_seeds(40, heaps, |_, rules| {
        let budget = budget(None).with_listener(&tally);
        let (apart, together) = rules.split_once("---").unwrap();
        let best = |case: &RulesCase| case.solve(&case.start(), &Want::SCORE, &budget).unwrap().unwrap().best;
        let native = with_options(&case(apart), CHECKED);
        assert_eq!(best(&native), best(&with_options(&native, INTERPRETED)));
        let together = case(together);
        let value = plain(&together, &budget).unwrap()[&together.start()].1;
        assert_eq!(best(&native).winner(), Some(usize::from(value < 0)));
        wins[usize::from(value < 0)] += 1;
    });
    assert!(wins.iter().all(|&games| games >= 5) && tally.taken("sweep") >= 20, "{wins:?}");
}

fn dice(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    let objective = pick(&["stuck loses", "stuck draws", "maximize expected cost", "minimize expected cost"]);
    let mut rules = "players A, B\nstate x: 0..4, y: 0..2\n".to_owned();
    for name in ["a", "b(k: 1..2)"] {
        let guard = pick(&["", "", "require x != 3", "require turn == B or y == 0"]);
        let step = pick(&[
            "x = min(4, x + random(0..2))",
            "if chance(y + 1, 4) { x += 1 } else { x /= 2; y = (y + 1) % 3 }",
            "x = random(v in 0..4: v + y)",
            "if chance(1, 3) { x += 1; again } else { y = random(0..2) }",
            "y = (y + 1) % 3; if chance(y, 3) { finish }",
            "y = 2 - y",
        ]);
        let end = match objective.contains("cost") {
            true => pick(&["cost += 1", "cost += x - y"]),
            false => pick(&["", "if x == 4 { win }", "if x == 4 and y == 1 { lose }"]),
        };
        rules += &format!("move {name} {{ {guard}\n{step}\n{end} }}\n");
    }
    format!("{rules}goal x == 4\n{objective}")
}

/// Every way of playing ends, so Shapley's equation has only one solution.
#[test]
fn with_chance_the_values_solve_their_equation() {
    let (mut solved, mut endless) = (0, 0);
    for_seeds(60, dice, |_, rules| {
        let (budget, case) = (budget(None), with_options(&case(rules), CHECKED));
        let (program, all) = (&case.rules.program, reachable(&case, &budget));
        let mut lasting: Vec<&Position> = all.iter().map(|(at, _)| at).collect();
        for _ in 0..all.len() {
            let stays = |made: &Branch| made.parts.first().is_some_and(|to| lasting.contains(&to));
            let may_stay = |at: &&Position| {
                case.choices(at, &budget).unwrap().iter().any(|it| it.branches.iter().all(stays))
            };
            lasting = lasting.iter().copied().filter(may_stay).collect();
        }
        if program.chance.is_none() {
            return;
        }
        if let Err(error) = case.solve(&case.start(), &Want::SCORE, &budget).map_err(message) {
            endless += 1;
            return assert!(
                !lasting.is_empty() && error.contains("every way of playing must end"),
                "{error}"
            );
        }
        assert!(lasting.is_empty());
        let stuck = program.players.as_ref().unwrap().stuck;
        let [mut rough, mut exact] = [0; 2].map(|_| adviser(&case, Reach::One, &budget).unwrap());
        let mut value_at =
            |at: &Position| {
                let value = exact.fraction(at).unwrap().unwrap();
                let Worth::Is(score) = rough.worth(at).unwrap() else { panic!() };
                assert!(score.mean.is_some_and(|it| it.low <= value
                    && value <= it.high
                    && are_digits_of(&it.text, &value)));
                if stuck.is_some() { value * RBig::from(2) - RBig::ONE } else { value }
            };
        for (at, _) in &all {
            let mut best = None;
            for choice in case.choices(at, &budget).unwrap() {
                let mut mean = RBig::ZERO;
                for made in choice.branches {
                    let rest = made.parts.first().map_or(RBig::ZERO, &mut value_at);
                    mean += made.chance
                        * (RBig::from(made.points.0[0])
                            + if made.points.0[AGAIN] == 1 { rest } else { -rest });
                }
                if best.as_ref().is_none_or(|best| program.scores[0].aim.prefers(&mean, best)) {
                    best = Some(mean);
                }
            }
            let at_end = stuck.filter(|_| !case.is_over(at, &budget).unwrap()).unwrap_or(0);
            assert_eq!(value_at(at), best.unwrap_or(at_end.into()));
        }
        solved += 1;
    });
    assert!(solved >= 25 && endless >= 5, "{solved} {endless}");
}
