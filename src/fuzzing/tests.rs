//! The fuzzers' checks on a few seeded inputs, and on those saved in `tests/fuzzed`.

use std::path::Path;
use std::time::Duration;

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::tuning::Tuning;
use bestplay_input as input;
use bestplay_input::{Scale, Settings, draw_case};
use bestplay_text::Reader;
use fastrand::Rng;

use super::{COMPARISONS, PATIENCE, checker, game, reader, rules};
use crate::games::catalogue;

/// Runs `check`, and says whether it compared anything. It does not if it cannot use `bytes`.
fn compares(check: fn(&[u8]), bytes: &[u8]) -> bool {
    // A test must not lose its comparisons on a busy machine.
    PATIENCE.set(Duration::from_secs(60));
    let before = COMPARISONS.get();
    check(bytes);
    COMPARISONS.get() > before
}

fn noise(random: &mut Rng, most: usize) -> Vec<u8> {
    (0..random.usize(..=most))
        .map(|_| *random.choice(b"    \n\n0001112236-,.#AB\r\xa0\"[]").unwrap())
        .collect()
}

fn games_with_input() -> Vec<&'static str> {
    let has_input =
        |name: &&str| game(format!("{name}\n").as_bytes()).unwrap().1.schema().fields().count() > 0;
    catalogue::names().filter(has_input).collect()
}

fn any_game(random: &mut Rng) -> Vec<u8> {
    format!("{}\n", random.choice(games_with_input()).unwrap()).into_bytes()
}

#[test]
fn the_reader_agrees_with_its_twin_on_noise() {
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        assert!(compares(reader, &[any_game(&mut random), noise(&mut random, 60)].concat()));
    }
}

/// `tidy` with other separators, with quotes or brackets, or with its lines broken elsewhere.
fn restyled(tidy: &str, random: &mut Rng) -> String {
    let mut lines: Vec<Vec<String>> = Vec::new();
    let splits_rows = random.bool();
    for line in tidy.lines() {
        if splits_rows && line.contains(['.', '#']) {
            lines.push(line.chars().map(String::from).collect());
        } else {
            lines.push(line.split(' ').map(String::from).collect());
        }
    }
    if random.u8(..4) == 0 {
        lines[0].reverse();
    }
    if random.u8(..4) == 0 && lines.len() > 2 {
        let rest = lines.split_off(random.usize(1..3)).concat();
        lines.extend(rest.chunks(random.usize(1..6)).map(<[_]>::to_vec));
    }
    let quote = *random.choice(&["", "", "\"", "'"]).unwrap();
    let comma = *random.choice(&[" ", ",", ", ", ";", "\t", ",\n  "]).unwrap();
    let styles = [
        ("", "\n", ""),
        ("", "\r\n", ""),
        ("", " ", ""),
        ("[", "]\n[", "]"),
        ("[[", "],[", "]]"),
        ("[(", "),\n (", ")]"),
    ];
    let (open, between, close) = *random.choice(&styles).unwrap();
    let write = |line: &Vec<String>| {
        line.iter().map(|it| format!("{quote}{it}{quote}")).collect::<Vec<_>>().join(comma)
    };
    let lines: Vec<_> = lines.iter().map(write).collect();
    match random.bool() && lines.len() > 1 {
        true => format!("{}\n{open}{}{close}", lines[0], lines[1..].join(between)),
        false => format!("{open}{}{close}\n", lines.join(between)),
    }
}

#[test]
fn the_reader_agrees_with_its_twin_on_valid_inputs_restyled_and_damaged() {
    // `BESTPLAY_ROUNDS=12000` makes a longer run.
    let rounds: u64 = std::env::var("BESTPLAY_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let mut random = Rng::with_seed(1);
    for name in games_with_input() {
        let head = format!("{name}\n").into_bytes();
        let schema = game(&head).unwrap().1.schema();
        let mut accepted = 0;
        for seed in 0..rounds / 20 {
            let scale = Scale::within(if seed % 10 == 0 { 12 } else { 4 });
            let drawn =
                draw_case(schema, &Settings::default(), scale, &mut Random::new(seed), &Budget::default());
            let tidy = input::write(schema, &[drawn.unwrap()]);
            for round in 0..20 {
                let mut text =
                    if round < 2 { tidy.clone() } else { restyled(&tidy, &mut random) }.into_bytes();
                for _ in 0..round % 2 * random.usize(1..3) {
                    let at = random.usize(..text.len());
                    text.splice(
                        at..at + random.usize(..2),
                        [*random.choice(b" \n,;01-+.#\"'[](){}\xa0\x1a").unwrap()],
                    );
                }
                assert!(compares(reader, &[&head[..], &text].concat()));
                accepted += u64::from(input::read_plainly(schema, &text).is_some());
            }
        }
        assert!(
            (rounds / 20..rounds * 9 / 10).contains(&accepted),
            "{name}: {accepted} inputs were accepted"
        );
    }
}

#[test]
fn reading_many_lines_at_once_gives_the_same_as_one_by_one() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1000 {
        let lines = random.usize(1..25);
        let cities = *random.choice(&[3, 60, 60]).unwrap();
        let mut text = format!("{cities} {lines}").into_bytes();
        for _ in 0..lines + random.usize(..9) / 8 {
            let [from, to, fare] = [cities, cities, 1_010_000_000].map(|most| random.u32(1..=most));
            text.extend(format!("\n{from} {to} {fare}").bytes());
        }
        let at = random.usize(..=text.len());
        text.splice(at..at, noise(&mut random, 1));
        assert!(compares(reader, &[b"flights\n".to_vec(), text].concat()));
    }
}

#[test]
fn the_reader_agrees_with_its_twin_on_lists_that_brackets_end() {
    let rules = "input a[1..*]: 0..999, g[1..*][1..2]: 0..999, k: 0..999  goal true  minimize moves";
    let puzzle = bestplay_rules::load("rules", rules.as_bytes(), Default::default()).unwrap();
    let (schema, settings, budget) =
        (puzzle.schema(), Settings::default(), Budget::default().tuned(&Tuning::TINY));
    let mut random = Rng::with_seed(1);
    let mut accepted = 0;
    for seed in 0..3000 {
        let drawn = draw_case(schema, &settings, Scale::within(12), &mut Random::new(seed), &budget).unwrap();
        let comma = *random.choice(&[",", ", ", " ", "\u{a0}", "\u{2009}", ",\n"]).unwrap();
        let mut text = input::write(schema, &[drawn]).replace(',', comma).into_bytes();
        for _ in 0..random.usize(..3) {
            let at = random.usize(..text.len());
            text.splice(at..at + random.usize(..2), [*random.choice(b" \n,00[]").unwrap()]);
        }
        let expected = input::read_plainly(schema, &text).map(|cases| input::write(schema, &cases));
        for reader in [Reader::new("", &text[..]), Reader::plain("", &text)] {
            let found = input::read(schema, &mut reader.unwrap(), &settings, &budget);
            let found = found.ok().map(|cases| input::write(schema, &cases));
            assert_eq!(found, expected, "{:?}", String::from_utf8_lossy(&text));
        }
        accepted += usize::from(expected.is_some());
    }
    assert!((1000..2700).contains(&accepted), "{accepted}");
}

#[test]
fn native_code_agrees_with_the_interpreter_on_the_catalogue() {
    let mut passed_over = Vec::new();
    for name in catalogue::names() {
        if !compares(rules, catalogue::description(name).unwrap().as_bytes()) {
            passed_over.push(name);
        }
    }
    // Some puzzles have too many positions at any size.
    assert!(passed_over.len() <= catalogue::names().count() / 3, "{passed_over:?}");
}

#[test]
fn only_the_answers_of_best_plays_are_accepted() {
    let mut random = Rng::with_seed(1);
    let mut judged = 0;
    for _ in 0..3000 {
        let head = vec![0, random.u8(..20), random.u8(..20)];
        judged +=
            usize::from(compares(checker, &[any_game(&mut random), head, noise(&mut random, 2)].concat()));
    }
    assert!(judged > 2000, "only {judged} outputs were judged");
}

#[test]
fn the_saved_inputs_pass() {
    let finds = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzzed");
    let files: Vec<_> = std::fs::read_dir(&finds).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty(), "{} is empty", finds.display());
    for file in files {
        let check = match file.file_name().and_then(|name| name.to_str()?.split('-').next()) {
            Some("reader") => reader,
            Some("rules") => rules,
            Some("checker") => checker,
            _ => panic!("the name of {} does not start with a fuzzer's", file.display()),
        };
        println!("{}", file.display());
        assert!(compares(check, &std::fs::read(&file).unwrap()), "{} tests nothing", file.display());
    }
}
