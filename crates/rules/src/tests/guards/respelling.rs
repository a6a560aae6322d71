//! Two files that say the same game give the same answer, for about the same work.

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::count::Count;
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_puzzle::{Playable, Solvable, Want};
use fastrand::Rng;

use crate::tests::{for_seeds, message, read};

/// A game of `n` moves, which `step` counts. No guard fails at a position that is not over, so they may come in any order.
struct Game {
    constants: String,
    /// The other variables, each with its greatest value. They start at 0.
    variables: Vec<(&'static str, u64)>,
    /// The values of the move's parameter, `k`.
    values: (i64, i64),
    guards: Vec<&'static str>,
    /// A guard that the plain spelling says by its range, with that range.
    as_range: Option<(&'static str, &'static str)>,
    points: &'static str,
    /// Ways to say what the move does, the plain one first.
    effects: &'static [&'static str],
    is_maximized: bool,
}

fn knapsack(random: &mut Rng) -> Game {
    let (items, limit) = (random.u32(30..50), random.u64(8_000..12_000));
    Game {
        constants: format!(
            "let n = {items} let most = {limit} let w[i in 1..n] = 100 + i * i * {} % 400",
            random.u8(3..99)
        ),
        variables: vec![("load", limit)],
        values: (0, 2),
        guards: vec!["k != 1 or STEP % 2 == 0", "w[STEP + 1] > 0", "load + k * w[STEP + 1] <= most"],
        as_range: None,
        points: "k * (STEP % 7 + 1)",
        effects: &["load += k * w[STEP + 1]", "load = w[STEP + 1] * k + load"],
        is_maximized: true,
    }
}

fn stock(random: &mut Rng) -> Game {
    let (items, limit) = (random.u32(200..300), random.u64(500..1000));
    Game {
        constants: format!(
            "let n = {items} let most = {limit} let c[i in 1..n] = 1 + i * {} % 4",
            random.u8(3..99)
        ),
        variables: vec![("load", limit)],
        values: (0, 1000),
        guards: vec!["load + k * (STEP % 50 + 3) <= most"],
        as_range: Some(("k <= c[STEP + 1]", "0..c[STEP + 1]")),
        points: "k * (STEP % 7 + 1)",
        effects: &["load += k * (STEP % 50 + 3)"],
        is_maximized: true,
    }
}

fn slope(random: &mut Rng) -> Game {
    let (steps, heights) = (random.u32(200..300), random.u64(300..500));
    Game {
        constants: format!(
            "let n = {steps} let top = {heights} let h[i in 1..n] = i * i * {} % top",
            random.u8(3..99)
        ),
        variables: vec![("last", heights)],
        values: (0, heights as i64),
        guards: vec!["h[STEP + 1] >= 0", "k != h[STEP + 1]"],
        as_range: Some(("abs(k - last) <= 2", "max(0, last - 2)..min(top, last + 2)")),
        points: "abs(k - h[STEP + 1])",
        effects: &["last = k", "last += k - last"],
        is_maximized: random.bool(),
    }
}

fn walk(random: &mut Rng) -> Game {
    let cities = random.u64(500..800);
    Game {
        constants: format!(
            "let n = 30 let m = 4 * {cities} let a[e in 1..m] = e % {cities} let b[e in 1..m] = (e * e / 7 + e * {}) % {cities}",
            random.u8(3..99)
        ),
        variables: vec![("at", cities - 1)],
        values: (1, 4 * cities as i64),
        guards: vec![
            if random.bool() { "a[k] == at" } else { "a[k] == at or b[k] == at" },
            "b[k] + STEP != 50",
        ],
        as_range: None,
        points: "k % 97 + 1",
        effects: &["at = a[k] + b[k] - at"],
        is_maximized: random.bool(),
    }
}

fn tour(random: &mut Rng) -> Game {
    Game {
        constants: format!("let n = 12 let mix = {}", random.u16(100..9999)),
        variables: vec![("seen", (1 << 12) - 1), ("at", 11)],
        values: (0, 11),
        guards: vec![
            random.choice(["not bit(seen, k)", "seen & 1 << k == 0", "seen >> k & 1 != 1"]).unwrap(),
            "k != 5 or STEP > 0",
        ],
        as_range: None,
        points: "(at + 3) * (k + 11) * mix % 997",
        effects: &["at = k; seen |= 1 << k", "at = k; seen += 1 << k", "at = k; seen = xor(seen, 1 << k)"],
        is_maximized: random.bool(),
    }
}

/// What a spelling does otherwise than the plain one.
#[derive(Default)]
struct Spelling {
    scatters_guards: bool,
    splits_move: bool,
    widens: bool,
    counts_down: bool,
    negates: bool,
}

impl Game {
    fn text(&self, spelling: &Spelling, random: &mut Rng) -> String {
        let mut text = self.constants.clone() + "\n";
        let slack = if spelling.widens { 5 } else { 1 };
        text += &format!("state step: 0..{slack} * n = {}\n", if spelling.counts_down { "n" } else { "0" });
        for (name, most) in &self.variables {
            text += &format!("state {name}: 0..{}\n", slack * most);
        }

        let (low, high) = self.values;
        let mut ranges = vec![format!("{low}..{high}")];
        if spelling.splits_move {
            let middle = random.i64(low..high);
            ranges = vec![format!("{low}..{middle}"), format!("{}..{high}", middle + 1)];
        }
        let mut guards = self.guards.clone();
        match self.as_range {
            Some((_, range)) if !spelling.scatters_guards && !spelling.splits_move => {
                ranges = vec![range.into()]
            }
            other => guards.extend(other.map(|(guard, _)| guard)),
        }
        let (mut filter, mut tests) = (format!("where {}", joined(&guards)), String::new());
        let mut effect = self.effects[0];
        if spelling.scatters_guards {
            (filter, tests) = scattered(guards, &mut text, random);
            effect = random.choice(self.effects).unwrap();
        }

        let sign = if spelling.negates { '-' } else { '+' };
        let (advance, end, step) =
            if spelling.counts_down { ('-', "0", "(n - step)") } else { ('+', "n", "step") };
        for (number, range) in ranges.iter().enumerate() {
            let body = format!("{tests} score {sign}= {}; {effect}; step {advance}= 1", self.points);
            text += &format!("move go{number}(k: {range} {filter}) {{ {body} }}\n");
        }
        let aim = if self.is_maximized != spelling.negates { "maximize" } else { "minimize" };
        format!("{text}goal step == {end}\n{aim} score").replace("STEP", step)
    }
}

fn joined(guards: &[&str]) -> String {
    guards.iter().map(|guard| format!("({guard})")).collect::<Vec<_>>().join(" and ")
}

/// A `where` and statements that say `guards` in any order and grouping. Their functions are added to `text`.
fn scattered(mut guards: Vec<&str>, text: &mut String, random: &mut Rng) -> (String, String) {
    random.shuffle(&mut guards);
    let (mut filter, mut tests) = (String::new(), String::new());
    while !guards.is_empty() {
        let test = joined(&guards.split_off(random.usize(..guards.len())));
        let name = format!("guard{}", guards.len());
        let (function, statement) = match random.u8(..8) {
            0 if filter.is_empty() => {
                filter = format!("where {test}");
                continue;
            }
            1 => (String::new(), format!("if not ({test}) {{ require false }}")),
            2 => (String::new(), format!("let {name} = {test}; require {name};")),
            3 => (format!("fn {name}(k) = {test}\n"), format!("require {name}(k);")),
            4 => (format!("fn {name}(k) {{ require {test} }}\n"), format!("{name}(k);")),
            5 => (
                format!("fn {name}(k) -> bool {{ if {test} {{ return true }} return false }}\n"),
                format!("require {name}(k);"),
            ),
            _ => (String::new(), format!("require {test};")),
        };
        *text += &function;
        tests += &statement;
    }
    (filter, tests)
}

/// The best score, the count, and the work that they took.
fn solved(rules: &str) -> (i128, Option<Count>, Work) {
    let budget = Budget::new(Limits { threads: Some(1), memory: None, time: None }, None);
    let case = read(rules, "", &budget).unwrap();
    let want = Want::SCORE.and_count(Counting::Modulo(1_000_000_007u32.into()));
    let found = case.solve(&case.start(), &want, &budget).map_err(message).unwrap().unwrap();
    (found.best.first.try_into().unwrap(), found.count, budget.spent())
}

/// The game of a seed as it is plainly spelled, then another way, and whether that negates its score.
fn spellings(seed: u64) -> (String, String, bool) {
    let random = &mut Rng::with_seed(seed);
    let game = [knapsack, stock, slope, walk, tour][seed as usize % 5](random);
    let mut sometimes = || random.u8(..3) == 0;
    let spelling = Spelling {
        scatters_guards: !sometimes(),
        splits_move: sometimes(),
        widens: sometimes(),
        counts_down: sometimes(),
        negates: sometimes(),
    };
    (game.text(&Spelling::default(), random), game.text(&spelling, random), spelling.negates)
}

#[test]
fn another_spelling_gives_the_same_answer_for_about_the_same_work() {
    for_seeds(
        40,
        |seed| spellings(seed).1,
        |seed, rules| {
            let (plain, _, negates) = spellings(seed);
            let (best, count, work) = solved(&plain);
            let (other_best, other_count, other_work) = solved(rules);
            assert_eq!((if negates { -other_best } else { other_best }, other_count), (best, count));
            assert!(other_work <= work * 3 && work <= other_work * 3, "{other_work:?} against {work:?}");
        },
    );
}
