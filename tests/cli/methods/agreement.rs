//! Every method gives the same score, count, first play, order of plays and samples, on seeded games.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::objects;
use crate::run::{Folder, run};

const METHODS: [&str; 17] = [
    "a-star",
    "bellman-ford",
    "bfs",
    "both-ends",
    "dijkstra",
    "dominance",
    "ida-star",
    "memo",
    "patterns",
    "powers",
    "pruning",
    "ranges",
    "stages",
    "table",
    "topological",
    "tree",
    "tuned",
];
const QUESTIONS: [&str; 5] =
    ["solve", "count", "solve --play", "plays --limit 50", "plays --sample 4 --seed 9"];
const GOAL: usize = 7;

/// For each of [`QUESTIONS`], the objects that were printed, without their stats.
type Answers = Vec<Vec<Value>>;

/// How often each method has answered.
type Tally = BTreeMap<String, usize>;

/// `None` if `--method` is refused. Asserts that the method which ran is one that `flags` allow.
fn answers(folder: &Folder, game: &str, flags: &str, tally: &mut Tally) -> Option<Answers> {
    let mut answers = Vec::new();
    for question in QUESTIONS {
        let outcome = folder.run(&format!("{question} {game} input {flags} --stats --json"), "");
        if flags.starts_with("--method") && outcome.status == Some(2) {
            outcome.fails(2, &["cannot be used"]);
            return None;
        }
        let mut objects = objects(&outcome);
        let stats = objects[0].as_object_mut().unwrap().remove("stats").unwrap();
        let method = stats["method"].as_str().unwrap();
        match flags.strip_prefix("--method ") {
            Some(name) => assert_eq!(method, name),
            None if flags == "--plain" => {
                assert!(["a-star", "bellman-ford", "dijkstra", "topological"].contains(&method))
            }
            None => {}
        }
        *tally.entry(method.to_owned()).or_default() += 1;
        answers.push(objects);
    }
    Some(answers)
}

/// Returns the answers under `--plain`.
fn assert_all_methods_agree(folder: &Folder, game: &str, tally: &mut Tally, shown: &str) -> Answers {
    let plain = answers(folder, game, "--plain", &mut Tally::new()).unwrap();
    let assert_same = |found: Answers, flags: &str| {
        for (question, (found, plain)) in QUESTIONS.iter().zip(found.iter().zip(&plain)) {
            assert!(found == plain, "`{question} {flags}` differs from --plain on\n{shown}");
        }
    };
    assert_same(answers(folder, game, "", &mut Tally::new()).unwrap(), "");
    for method in METHODS {
        let flags = format!("--method {method}");
        if let Some(found) = answers(folder, game, &flags, tally) {
            assert_same(found, &flags);
        }
    }
    plain
}

struct Edge {
    from: usize,
    to: usize,
    cost: i64,
}

/// Edges go back only where every cost is positive, so the best plays are finitely many.
fn random_edges(random: &mut Rng, costs: &[i64], may_go_back: bool) -> Vec<Edge> {
    let mut edges = Vec::new();
    for from in 0..GOAL {
        for _ in 0..random.usize(2..4) {
            let goes_back = may_go_back && costs[0] > 0 && random.u8(..4) == 0;
            let to = if goes_back { random.usize(..=from) } else { GOAL.min(from + random.usize(1..3)) };
            edges.push(Edge { from, to, cost: costs[random.usize(..costs.len())] });
        }
    }
    edges
}

/// The least cost from each node to the goal, by Bellman and Ford's method.
fn costs_to_goal(edges: &[Edge]) -> Vec<Option<i64>> {
    let mut least = vec![None; GOAL + 1];
    least[GOAL] = Some(0);
    for _ in 0..GOAL {
        for edge in edges {
            let by_edge = least[edge.to].map(|rest| rest + edge.cost);
            least[edge.from] = least[edge.from].into_iter().chain(by_edge).min();
        }
    }
    least
}

fn best_plays(edges: &[Edge], least: &[Option<i64>], at: usize) -> Vec<Vec<String>> {
    if at == GOAL {
        return vec![Vec::new()];
    }
    let mut plays = Vec::new();
    for (number, edge) in edges.iter().enumerate() {
        if edge.from == at && least[edge.to].is_some_and(|rest| Some(rest + edge.cost) == least[at]) {
            for rest in best_plays(edges, least, edge.to) {
                plays.push([vec![format!("e{number}")], rest].concat());
            }
        }
    }
    plays
}

/// With a `sign` of -1 the game maximises the negated costs.
fn rules(random: &mut Rng, edges: &[Edge], least: &[Option<i64>], sign: i64) -> String {
    let mut rules = format!("state at: 0..{GOAL}\ngoal at == {GOAL}\n");
    // A sum shows the analyses that a move advances.
    let adds = random.bool();
    for (number, &Edge { from, to, cost }) in edges.iter().enumerate() {
        let step = if adds { format!("at += {}", to as i64 - from as i64) } else { format!("at = {to}") };
        rules += &format!("move e{number} {{ require at == {from}; {step}; cost += {} }}\n", sign * cost);
    }
    if sign < 0 {
        return rules + "maximize cost\n";
    }
    let bounds: Vec<_> = least.iter().map(|cost| cost.unwrap_or(9) - random.i64(0..3)).collect();
    rules + &format!("minimize cost\nlet bound = {bounds:?}\nestimate bound[at + 1]\n")
}

#[test]
fn every_method_that_answers_gives_the_best_plays_of_a_random_graph() {
    const COSTS: [&[i64]; 4] = [&[2], &[1, 2], &[0, 1], &[-1, 0, 1]];
    let mut random = Rng::with_seed(12);
    let mut tally = Tally::new();
    let folder = Folder::new();
    for round in 0..24 {
        let edges = random_edges(&mut random, COSTS[round % 4], round / 4 % 2 == 0);
        let least = costs_to_goal(&edges);
        let sign = if round / 8 == 2 { -1 } else { 1 };
        let rules = rules(&mut random, &edges, &least, sign);
        folder.write("a.game", &rules);

        let answers = assert_all_methods_agree(&folder, "a.game", &mut tally, &rules);
        let plays = best_plays(&edges, &least, 0);
        let best = least[0].map(|cost| (sign * cost).to_string());
        assert_eq!(answers[1], [json!({ "best": best, "count": plays.len().to_string() })], "{rules}");
        assert_eq!(answers[2][0]["play"], json!(plays.first()), "{rules}");
        for (listed, play) in answers[3].iter().zip(&plays) {
            assert_eq!(listed["play"], json!(play), "{rules}");
        }
    }
    for method in [
        "a-star",
        "bellman-ford",
        "bfs",
        "both-ends",
        "dijkstra",
        "ida-star",
        "memo",
        "stages",
        "table",
        "topological",
    ] {
        assert!(tally[method] >= 5 * QUESTIONS.len(), "{tally:?}");
    }
}

#[test]
fn the_built_in_games_answer_the_same_by_every_method() {
    let folder = Folder::new();
    for (game, methods) in [
        ("checker", &["dijkstra", "tuned"][..]),
        ("hide-and-seek", &["bfs", "dijkstra", "tuned"]),
        ("raiden", &["stages", "topological", "tuned"]),
    ] {
        let mut tally = Tally::new();
        for seed in 0..6 {
            let input = run(&format!("gen {game} --size 14 --seed {seed}"), "").answer();
            folder.write("input", &input);
            assert_all_methods_agree(&folder, game, &mut tally, &input);
        }
        for method in methods {
            assert!(tally[*method] >= 6 * 3, "{game}: {tally:?}");
        }
    }
}
