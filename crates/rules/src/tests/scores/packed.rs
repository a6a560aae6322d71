//! Packed scores, lengths by further searches and the first few plays, held to the graph of the plain search.

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{LengthRange, Score};
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Extremes, Failure, Playable, Solvable, Want};
use bestplay_solve::compiled::RunOptions;
use fastrand::Rng;

use super::twin::Map;
use crate::RulesCase;
use crate::tests::answers::Tally;
use crate::tests::{INTERPRETED, NATIVE, budget, case, for_seeds, message, promises, with_options};

#[derive(Debug, PartialEq)]
enum Reply {
    Solved(Option<(Score, Option<Count>, Option<Route>, LengthRange)>),
    Plays(Option<(Score, Option<Vec<Route>>)>),
    /// Its first line, since which gaining cycle is shown may differ.
    Error(String),
}

fn replies(case: &RulesCase, choice: Choice, budget: &Budget) -> Vec<Reply> {
    let case = RulesCase { run_options: RunOptions { choice, ..case.run_options }, ..case.clone() };
    let error = |failure| Reply::Error(message(failure).lines().next().unwrap().into());
    let wants = [
        Want::SCORE,
        Want { lengths: Extremes { shortest: true, longest: false }, ..Want::SCORE },
        Want { lengths: Extremes { shortest: false, longest: true }, ..Want::PLAY },
        Want { lengths: Extremes::BOTH, ..Want::SCORE.and_count(Counting::Exact) },
    ];
    let solved = wants.iter().map(|want| {
        let solved = case.solve(&case.start(), want, budget);
        solved.map_or_else(error, |it| Reply::Solved(it.map(|it| (it.best, it.count, it.route, it.lengths))))
    });
    let plays = [1, 3].into_iter().map(|limit| {
        case.first_plays(limit, budget).map_or_else(error, |found| {
            Reply::Plays(found.map(|(best, graph)| (best, graph.map(|it| it.routes().take(limit).collect()))))
        })
    });
    solved.chain(plays).collect()
}

fn hold_to_plain(games: u64, write: impl Fn(u64) -> String) -> Tally {
    let tally = Tally::default();
    for_seeds(games, write, |seed, rules| {
        let case = with_options(&case(rules), if seed % 8 == 0 { NATIVE } else { INTERPRETED });
        let budget = budget(None).with_listener(&tally);
        assert_eq!(replies(&case, Choice::Automatic, &budget), replies(&case, Choice::Plain, &budget));
    });
    tally
}

#[test]
fn packing_changes_nothing_in_games_with_cycles_and_bottlenecks() {
    let tally = hold_to_plain(300, |seed| Map::random(seed).rules());
    assert!(tally.taken("scores packed") > 100 && tally.taken("length packed") > 50);
}

/// Walks through a grid with many ties. In some, a score comes near the end of 64 bits, or passes it.
fn grid(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let names = &["a", "b", "c"][..random.usize(1..=3)];
    let mut rules = String::from("state i: 0..3, x: 0..9\n");
    let scales: Vec<i64> =
        names.iter().map(|_| random.choice([1, 1, 1, 1, -1, 1 << 28, 1 << 54, 1 << 60]).unwrap()).collect();
    for (number, step) in ["i += 1", "x += 1", "x += 2", "i += 1; x += 3"].into_iter().enumerate() {
        rules += &format!("move m{number} {{ {step}; require i <= 3 and x <= 9");
        for (name, scale) in names.iter().zip(&scales) {
            let points = random.choice(["0", "1", "1", "2", "x % 2", "int(i == 1) - 1"]).unwrap();
            rules += &format!("; {name} += ({points}) * {scale}");
        }
        rules += " }\n";
    }
    let scores =
        names.iter().map(|name| format!("{} {name}", random.choice(["minimize", "maximize"]).unwrap()));
    rules + "goal i == 3 and x == 9\n" + &scores.collect::<Vec<_>>().join(" then ")
}

#[test]
fn packing_changes_no_answer_of_a_table_and_no_overflow() {
    let tally = hold_to_plain(120, grid);
    assert!(tally.taken("scores packed") > 100 && tally.taken("length packed") > 50);
}

#[test]
fn a_sorted_game_gives_the_lengths_and_the_first_plays_of_the_real_one() {
    let tally = hold_to_plain(60, |seed| promises::game(3 * seed));
    assert!(tally.taken("scores packed by a guess") > 5);
}

#[test]
fn ties_that_cannot_be_packed_are_settled_in_the_sorted_game() {
    let tally = hold_to_plain(60, |seed| {
        let random = &mut Rng::with_seed(seed);
        let [b, c] = [(); 2].map(|()| random.choice(["size[i]", "t[j][2]", "t[i][1] % 2 - 1", "0"]).unwrap());
        let aim = random.choice(["minimize", "minimize", "maximize"]).unwrap();
        promises::game(3 * seed)
            .replace("j != i) {", &format!("j != i) {{ b += ({b}) << 50; c += ({c}) << 50;"))
            .replace("\n# promises", &format!(" then {aim} b then minimize c\n# promises"))
    });
    assert!(tally.taken("ties settled in the sorted game") > 100);
}

#[test]
fn the_bound_at_a_limit_is_on_the_first_score() {
    let case = case(
        "state x: 0..999, y: 0..999 goal x + y == 1998 minimize a then moves
        move go(d: -1..1, e: -1..1) { x += d; y += e; require x in 0..999 and y in 0..999; a += 1 + x % 2 }",
    );
    let stopped = case.solve(&case.start(), &Want::SCORE, &Budget::default().for_work(Work::millis(3)));
    let Err(Failure::Stopped(stopped, _)) = stopped else { panic!("{stopped:?}") };
    // The diagonal has 999 moves of 1 or 2 points.
    assert!(stopped.progress.bound.is_some_and(|bound| (1..1998).contains(&bound)), "{stopped:?}");
}

#[test]
fn a_further_question_takes_little_more_work_however_many_plays_tie() {
    let knapsack = "let w[k in 1..30] = k * k * 37 % 199 + 1 state i: 0..30, x: 0..2000 move skip { i += 1 }
        move take { i += 1; x += w[i]; require x <= 2000; a += w[i]; SECOND } goal i == 30 maximize a";
    let piles = "state pile[1..7]: 0..6 = 6 unordered pile goal all(i in 1..7: pile[i] == 0)
        move take(i: 1..7) { require pile[i] > 0; pile[i] -= 1; a += 1 + pile[i] % 2; SECOND } minimize a";
    let work = |rules: &str, want: &Want| -> Work {
        let (case, budget) = (case(rules), Budget::default());
        case.solve(&case.start(), want, &budget).unwrap().unwrap();
        budget.spent()
    };
    for rules in [knapsack, piles] {
        let one_score = rules.replace("SECOND", "");
        let least = work(&one_score, &Want::SCORE);
        assert!(work(&(rules.replace("SECOND", "b += 1") + " then minimize b"), &Want::SCORE) < least * 3);
        assert!(work(&one_score, &Want { lengths: Extremes::BOTH, ..Want::SCORE }) < least * 4);
    }
    // These cannot be packed. The real game has 7^7 positions, all on best plays, and the sorted one 1,716.
    let least = work(&piles.replace("SECOND", ""), &Want::PLAY);
    for (second, rest) in [("b += 1 << 55", ""), ("b += 1", " estimate int(pile[1] + pile[2] > 12)")] {
        let rules = format!("{} then minimize b{rest}", piles.replace("SECOND", second));
        assert!(work(&rules, &Want::PLAY) < least * 4, "{rules}");
    }
}
