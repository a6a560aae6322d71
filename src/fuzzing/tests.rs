//! The fuzzers' checks on a few seeded inputs, and on those saved in `tests/fuzzed`.

use std::path::Path;

use fastrand::Rng;

use super::{checker, reader, rules};
use crate::catalogue;

fn noise(random: &mut Rng, most: usize) -> Vec<u8> {
    (0..random.usize(..=most)).map(|_| *random.choice(b"    \n\n0001112236-,.#AB\r\xa0").unwrap()).collect()
}

fn any_game(random: &mut Rng) -> Vec<u8> {
    format!("{}\n", random.choice(catalogue::names().collect::<Vec<_>>()).unwrap()).into_bytes()
}

#[test]
fn reading_noise_at_once_gives_the_same_as_byte_by_byte() {
    let mut random = Rng::with_seed(1);
    (0..2000).for_each(|_| reader(&[any_game(&mut random), noise(&mut random, 60)].concat()));
}

#[test]
fn reading_many_lines_at_once_gives_the_same_as_one_by_one() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1000 {
        let (lines, cities) = (random.usize(1..25), *random.choice(&[3, 60, 60]).unwrap());
        let mut text = format!("{cities} {lines}").into_bytes();
        for _ in 0..lines + random.usize(..9) / 8 {
            let [from, to, fare] = [cities, cities, 1_010_000_000].map(|most| random.u32(1..=most));
            text.extend(format!("\n{from} {to} {fare}").bytes());
        }
        let at = random.usize(..=text.len());
        text.splice(at..at, noise(&mut random, 1));
        reader(&[b"flights\n".to_vec(), text].concat());
    }
}

#[test]
fn native_code_agrees_with_the_interpreter_on_the_catalogue() {
    catalogue::names().for_each(|name| rules(catalogue::description(name).unwrap().as_bytes()));
}

#[test]
fn only_the_answers_of_best_plays_are_accepted() {
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let head = vec![0, random.u8(..20), random.u8(..20)];
        checker(&[any_game(&mut random), head, noise(&mut random, 2)].concat());
    }
}

#[test]
fn the_saved_inputs_pass() {
    let finds = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzzed");
    for file in std::fs::read_dir(finds).unwrap().map(|entry| entry.unwrap().path()) {
        let check = match file.file_name().and_then(|name| name.to_str()?.split('-').next()) {
            Some("reader") => reader,
            Some("rules") => rules,
            Some("checker") => checker,
            _ => panic!("the name of {} does not start with a fuzzer's", file.display()),
        };
        println!("{}", file.display());
        check(&std::fs::read(file).unwrap());
    }
}
