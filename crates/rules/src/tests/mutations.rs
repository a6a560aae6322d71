//! Valid files with a few tokens changed. They may be refused, but nothing may panic or disagree.

use std::time::Duration;

use fastrand::Rng;

use super::generator::{Filters, program};
use super::{budget, for_seeds, read, verdict};

const FILES: [(&str, &str); 3] = [
    (include_str!("../../../../games/built-in/checker.game"), "5 0 1 -1 0 0"),
    (include_str!("../../../../games/built-in/hide-and-seek.game"), "5 17"),
    (include_str!("../../../../games/built-in/raiden.game"), "2 1\n1 2\n2 0\n0 1"),
];

const STRANGERS: &str = "0 1 9223372036854775807 99999999999999999999 - * .. ( ) [ ] { } \" ' , : = é \
    let state fn move in where break return finish require if else len find sum bool";

/// Words, numbers, and each other character on its own.
fn tokens(text: &str) -> Vec<String> {
    let characters: Vec<_> = text.chars().collect();
    let is_joined = |one: &char, next: &char| one.is_alphanumeric() && next.is_alphanumeric();
    characters.chunk_by(is_joined).map(String::from_iter).collect()
}

fn mutant(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut tokens = tokens(
        &FILES.get(seed as usize % 6).map_or_else(|| program(seed, Filters::Where), |file| file.0.into()),
    );
    for _ in 0..random.u8(1..=2) {
        let solid: Vec<_> = (0..tokens.len()).filter(|&at| !tokens[at].trim().is_empty()).collect();
        let [here, there] = [(); 2].map(|()| solid[random.usize(..solid.len())]);
        match random.u8(..5) {
            0 => tokens[here].clear(),
            1 => tokens.swap(here, there),
            2 => tokens[here] = tokens[there].clone(),
            3 => tokens.insert(here, tokens[there].clone() + " "),
            _ => tokens[here] = random.choice(STRANGERS.split(' ').collect::<Vec<_>>()).unwrap().into(),
        }
    }
    tokens.concat()
}

#[test]
fn mutants_never_panic() {
    for_seeds(900, mutant, |seed, rules| {
        let budget = budget(Some(Duration::from_millis(30)));
        let input = FILES.get(seed as usize % 6).map_or("", |file| file.1);
        if let Err(error) = read(rules, input, &budget).and_then(|case| verdict(&case, &budget)) {
            assert!(!error.contains("a defect"), "{error}");
        }
    });
}
