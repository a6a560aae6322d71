//! `for each` is held to the same rules with a `let` in its place, for each value, errors included.

use bestplay_base::budget::Budget;
use bestplay_base::tuning::{EachTuning, Tuning};
use bestplay_base::work::Work;
use bestplay_puzzle::{Case, EachAnswer, Failure, Format, Settings};
use bestplay_solve::compiled::RunOptions;
use bestplay_text::Reader;
use fastrand::Rng;

use super::answers::Tally;
use super::{CHECKED, budget, for_seeds, message};

const EACH: &str = "for each t in 1..7";
const VALUES: i64 = 7;

fn pick<'a>(rng: &mut Rng, texts: &[&'a str]) -> &'a str {
    texts[rng.usize(..texts.len())]
}

/// A walk on a small graph or along a line, with a load. Some of its moves, goals and tables fail.
fn rules(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let is_acyclic = rng.bool();
    let edges: Vec<(i64, i64)> = (0..14)
        .map(|_| {
            let from = rng.i64(1..VALUES + i64::from(!is_acyclic));
            (from, rng.i64(if is_acyclic { from + 1 } else { 1 }..=VALUES))
        })
        .collect();
    let (from, to): (Vec<_>, Vec<_>) = edges.into_iter().unzip();
    let (least, most) = [(1, 3), (1, 1), (0, 2), (0, 1), (-1, 6), (-3, 2)][rng.usize(..6)];
    let weights: Vec<i64> = (0..14).map(|_| rng.i64(least..=most)).collect();

    let (objective, scoring) = [
        ("minimize cost", "cost += w[e]"),
        ("minimize cost", "cost += w[e]"),
        ("maximize cost", "cost += w[e]"),
        ("maximize cost", "cost -= w[e]"),
        ("minimize moves", ""),
        ("count plays", ""),
        ("minimize cost then moves", "cost += w[e]"),
        ("minimize cost then maximize fun", "cost += w[e]; fun += e % 3 - 1"),
        ("minimize highest cost from 0", "cost = max(cost, w[e])"),
        ("maximize lowest cost from 2", "cost = min(cost, w[e])"),
    ][rng.usize(..10)];
    let going = pick(
        rng,
        &[
            "(e: 1..14 where a[e] == at) as \"{e}\" { at = b[e]",
            "(e: 1..14 where a[e] == at) as \"{e}\" { at = b[e]",
            "(e: 1..14 where a[e] == at) as \"{e}/{t}\" { at = b[e]; load = (load + e) % 3",
            "(e: at..at + 1) { at += 1; load = min(2, load + e % 2)",
            "(e: at..at + 1) { at += e % 2 + 1",
            "(e: at..at + 2) { at += e % 2 + 1; require at <= n; load = e % 3",
            "(e: at..at + 1) { at += 2 * (e % 2) - 1; require at >= 1",
        ],
    );
    let slip =
        if rng.u8(..6) == 0 { pick(rng, &["load = load / (at - 5)", "if e == 3 { finish }"]) } else { "" };
    let (mut start, mut goal, mut more) = ("1", "at == n", "");
    let starts = ["t", "t", "n + 1 - t", "half + 1", "t + 1", "a[d[2]]"];
    let goals = [
        "at == t",
        "at == t",
        "t == at",
        "at == t and load == t % 3",
        "load == 1 and at == t",
        "at == t and load == 1",
        "at >= t",
        "n - at < t",
        "at == n and load <= t - 3",
        "at - t == 0",
        "at == t or at == n",
        "load < 2 and 6 / (at - t + 2) == 3",
        "is_at(t)",
        "at == half + 1",
        "6 / (at - 4) == t",
        "at == b[2 * t + 1]",
        "load == t % 3",
        "at == d[3]",
    ];
    match rng.u8(..12) {
        0..4 => {
            (start, goal) = (pick(rng, &starts), pick(rng, &["at == n", "at >= 5", "at == 4 and load == 0"]))
        }
        4..9 => goal = pick(rng, &goals),
        9 => (start, goal) = (pick(rng, &starts), pick(rng, &goals)),
        10 => {
            more = pick(
                rng,
                &["require e != t", "require at != half", "let own[i in 1..t] = i; require own[t] != e"],
            )
        }
        _ => {}
    }
    let scores = if objective.contains(" then ") {
        "{best} {moves}".replace("moves", objective.rsplit(' ').next().unwrap())
    } else {
        "{best}".into()
    };
    let holes = pick(
        rng,
        &[
            "",
            "",
            "{count}",
            "{count % 3} {t}",
            "{count % t}",
            "{count > 1}",
            "{shortest} {longest}",
            "{move} {length} {count}",
        ],
    );
    let endings = pick(rng, &["otherwise \"none\" unbounded \"no end\"", "otherwise \"none for {t}\"", ""]);
    let extra = if rng.u8(..6) == 0 {
        pick(
            rng,
            &[
                "assume solvable",
                "hopeless load > 2",
                "state kept: 1..n = t; move stay { require kept == at; finish }",
            ],
        )
    } else {
        ""
    };
    format!(
        "let n = {VALUES}\nlet a = {from:?}\nlet b = {to:?}\nlet w = {weights:?}\n{EACH}\n\
         let half = t / 2\nlet d = order(i in 1..n: (i * t) % 5)\n\
         state at: 1..n = {start}\nstate load: 0..2\nfn is_at(place) = at == place\n\
         move go{going}; {scoring}; {more}; {slip} }}\n{extra}\ngoal {goal}\n{objective}\nanswer \"{scores} {holes}\" {endings}\n"
    )
}

fn read(rules: &str, options: RunOptions, budget: &Budget) -> Result<Box<dyn Case>, Failure> {
    let puzzle = crate::load("rules", rules.as_bytes(), options).unwrap_or_else(|error| panic!("{error}"));
    Ok(puzzle.read(&mut Reader::new("input", &b""[..])?, &Settings::default(), budget)?.swap_remove(0))
}

/// The text of an answer, `None` if there is none, or the error.
type Printed = Result<Option<String>, String>;

fn printed(answer: EachAnswer, budget: &Budget) -> Printed {
    let mut text = String::new();
    Ok(answer.write(&mut text, budget).map_err(message)?.then_some(text))
}

/// `paths` must each be taken, and more than `fewest_errors` values must fail.
fn hold_to_each_alone(seeds: u64, rules: fn(u64) -> String, fewest_errors: usize, paths: &[&str]) {
    let tally = Tally::default();
    let each = EachTuning { first_try: Work::NONE, share: Work(100), batch: 5, ..Tuning::TINY.each };
    let hasty = Tuning { each, ..Tuning::TINY };
    let mut errors = 0;
    for_seeds(seeds, rules, |seed, rules| {
        let options =
            if seed % 50 == 0 { CHECKED } else { RunOptions { native: false, ..RunOptions::DEFAULT } };
        let alone = &budget(None);
        let shared =
            &budget(None).with_listener(&tally).tuned(if seed % 7 == 0 { &hasty } else { &Tuning::TINY });
        let case = read(rules, options, shared).unwrap();
        let each = case.each().unwrap();
        let mut all = Vec::new();
        let ended = each.solve_all(&Format::want, shared, &mut |answer| {
            all.push(printed(answer, shared));
            Ok(())
        });
        match ended {
            Ok(()) => assert_eq!(all.len() as i64, VALUES),
            Err(failure) => all.push(Err(message(failure))),
        }
        for (place, found) in (0..).zip(all) {
            let value = each.value(place);
            let expected =
                read(&rules.replace(EACH, &format!("let t = {value}")), options, alone).map_err(message);
            let expected = expected.and_then(|case| {
                let format = &case.format();
                let mut facts = None;
                let found =
                    case.outcome(&format.want(), alone).map(|it| it.map(|it| &*facts.insert(it.facts())));
                printed(EachAnswer { value, format, found }, alone)
            });
            match (&found, &expected) {
                (Err(found), Err(expected)) => {
                    errors += 1;
                    assert_eq!(
                        found.lines().take(2).collect::<String>(),
                        expected.lines().take(2).collect::<String>(),
                        "for {value}"
                    );
                }
                _ => assert_eq!(found, expected, "for {value}"),
            }
        }
    });
    assert!(errors > fewest_errors, "{errors} errors");
    for path in paths {
        assert!(tally.taken(path) >= 10, "{path} ran {} times", tally.taken(path));
    }
}

#[test]
fn each_value_gets_the_answer_or_the_error_that_it_gets_alone() {
    let paths = [
        "one table for all starts",
        "one search back to all starts",
        "one search to all goals",
        "one search to all goals, with gains",
        "a survey of the keys of goals",
        "one outcome for all values",
        "the code of the first value",
        "one code for all values",
    ];
    hold_to_each_alone(400, rules, 100, &paths);
}

#[test]
fn so_does_each_value_of_a_game_with_parts() {
    let rules = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let start = pick(
            rng,
            &["n = t - 1", "n = t % 5; x = t % 2", "split { n = t / 2 } and { n = t % 3 }", "n = 3"],
        );
        let holes = pick(rng, &["", "{count % 5}", "{count} {move} {length}", "{shortest} {longest} {t}"]);
        let game = super::parts::generator::game(seed);
        let game: Vec<&str> = game.lines().filter(|line| !line.starts_with("start")).collect();
        format!(
            "{EACH}\n{}\nstart {{ {start} }}\nanswer \"{{best}} {holes}\" otherwise \"none\"",
            game.join("\n")
        )
    };
    hold_to_each_alone(100, rules, 10, &["one memo for all parts"]);
}

/// Alone, each of these values would visit about as many positions as there are values.
#[test]
fn thousands_of_values_take_one_search() {
    let hop = "move hop(k: 1..3) { at += k; require at <= n; cost += w[at] }";
    let step = "move step(k: 1..2) { at += 1; cost += k * w[at] }";
    let ring = "move turn(k: 1..3) { at = (at * k + 1) % n + 1; cost += w[at] }";
    for (start, moves, goal, objective) in [
        ("1", hop, "at == t", "minimize cost"),
        ("1", hop, "at == t", "maximize cost"),
        ("1", hop, "at >= t", "minimize cost"),
        ("1", hop, "at == t", "minimize cost then moves"),
        ("1", step, "t == at", "maximize cost"),
        ("1", ring, "at == n + 1 - t", "minimize cost"),
        ("t", hop, "at == n", "maximize cost"),
        ("t", ring, "at == 1", "minimize cost"),
    ] {
        let rules = format!(
            "let n = 3000\nlet w[i in 1..n] = i * i % 17 + 1\n{EACH}\nstate at: 1..n = {start}\n{moves}\ngoal {goal}\n{objective}\n\
             answer \"{{best}} {{count % 7}} {{move}}\" otherwise \"none\""
        );
        let tally = Tally::default();
        let budget = &Budget::default().with_listener(&tally);
        let case = read(&rules, RunOptions::DEFAULT, budget).unwrap();
        case.each().unwrap().solve_all(&Format::want, budget, &mut |answer| answer.found.map(drop)).unwrap();
        assert_eq!(tally.0.lock().unwrap().values().sum::<usize>(), 1, "{rules}");
    }
}
