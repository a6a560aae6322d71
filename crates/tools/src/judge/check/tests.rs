//! The checker against a plain reading of its rule, on random games, labels and templates.

use std::collections::BTreeSet;

use bestplay_base::budget::{Budget, Limits};
use bestplay_puzzle::Settings;
use bestplay_rules::load;
use bestplay_solve::compiled::RunOptions;
use bestplay_text::Reader;
use fastrand::Rng;

use super::{Jury, Verdict};

/// Labels that are empty, begin one another, look like the numbers around them, or hold spaces.
const LABELS: [&str; 12] = ["", "", "a", "a", "b", "ab", "a b", "a ", " 1", "1", "12", "2"];
const JOINTS: [&str; 6] = [" ", " ", "", "", ",", " -> "];
const PARTS: [&str; 17] = [
    "{best}",
    "{length}",
    "{length}",
    "{length + 1}",
    "{count}",
    PLURAL,
    BY_BEST,
    BY_LENGTH,
    NESTED,
    "{play}",
    " ",
    " ",
    " ",
    "\n",
    ":",
    "a",
    "1",
];
const PLURAL: &str = r#"{if length == 1 { "move" } else { "moves" }}"#;

const BY_BEST: &str = r#"{if best > 2 { "{best}:{play}" } else { "b" }}"#;
const BY_LENGTH: &str = r#"{if length % 2 == 0 { "{length} {play}" } else { "b{best}" }}"#;
const NESTED: &str = r#"{if length > 1 { "{if best > 1 { "{length}" } else { "'" }}:" } else { "{count}" }}"#;

/// A game on a row of squares, in which every move goes forward.
struct Game {
    /// Each with its label, its stride and its cost.
    moves: Vec<(&'static str, usize, i64)>,
    /// The score counts the moves.
    counts_moves: bool,
    parts: Vec<&'static str>,
    joint: &'static str,
}

/// An answer, as the texts that stand in it. The output may have more space between them.
type Chunks = Vec<String>;

impl Game {
    fn new(random: &mut Rng) -> Game {
        let mut moves = Vec::new();
        for _ in 0..random.usize(1..=4) {
            moves.push((LABELS[random.usize(..LABELS.len())], random.usize(1..=3), random.i64(0..=2)));
        }
        let mut parts: Vec<_> = (0..random.usize(0..5)).map(|_| PARTS[random.usize(..PARTS.len())]).collect();
        if parts.is_empty() || random.u8(..5) > 0 {
            parts.insert(random.usize(..=parts.len()), "{play}");
        }
        Game { moves, counts_moves: random.u8(..4) == 0, parts, joint: JOINTS[random.usize(..JOINTS.len())] }
    }

    fn rules(&self) -> String {
        let mut rules = "cases 1..3\ninput n: 0..9\nstate x: 0..9\n".to_owned();
        for (index, (label, stride, cost)) in self.moves.iter().enumerate() {
            let score = if self.counts_moves { String::new() } else { format!("cost += {cost}") };
            rules += &format!("move m{index} as \"{label}\" {{ x += {stride}; require x <= n; {score} }}\n");
        }
        let score = if self.counts_moves { "moves" } else { "cost" };
        let template = self.parts.concat().replace('\n', "\\n");
        rules
            + &format!(
                "goal x == n minimize {score}\nanswer \"{template}\" joined \"{}\" otherwise \"no\"",
                self.joint
            )
    }

    /// Every play over `squares`, with its score.
    fn plays(&self, squares: usize) -> Vec<(i64, Vec<&'static str>)> {
        let mut plays = vec![Vec::new(); squares + 1];
        plays[0].push((0, Vec::new()));
        for to in 1..=squares {
            for &(label, stride, cost) in self.moves.iter().filter(|(_, stride, _)| *stride <= to) {
                for (score, labels) in plays[to - stride].clone() {
                    let points = if self.counts_moves { 1 } else { cost };
                    plays[to].push((score + points, [labels, vec![label]].concat()));
                }
            }
        }
        plays.swap_remove(squares)
    }

    /// The answers with a best play, and those with a worse one.
    fn answers(&self, squares: usize) -> [BTreeSet<Chunks>; 2] {
        let plays = self.plays(squares);
        let Some(best) = plays.iter().map(|(score, _)| *score).min() else {
            return ["no", "0"].map(|text| BTreeSet::from([vec![text.to_owned()]]));
        };
        let count = plays.iter().filter(|(score, _)| *score == best).count();
        let mut answers = [BTreeSet::new(), BTreeSet::new()];
        for (score, labels) in &plays {
            answers[usize::from(*score != best)].insert(self.chunks(best, count, labels));
        }
        answers
    }

    fn chunks(&self, best: i64, count: usize, labels: &[&str]) -> Chunks {
        let mut chunks = vec![String::new()];
        let branch = |&part: &&'static str| match part {
            BY_BEST if best > 2 => vec!["{best}", ":", "{play}"],
            BY_BEST => vec!["b"],
            BY_LENGTH if labels.len().is_multiple_of(2) => vec!["{length}", " ", "{play}"],
            BY_LENGTH => vec!["b", "{best}"],
            NESTED if labels.len() > 1 => vec![if best > 1 { "{length}" } else { "'" }, ":"],
            NESTED => vec!["{count}"],
            _ => vec![part],
        };
        for part in self.parts.iter().flat_map(branch) {
            let text = match part {
                "{best}" => best.to_string(),
                "{count}" => count.to_string(),
                "{length}" => labels.len().to_string(),
                "{length + 1}" => (labels.len() + 1).to_string(),
                PLURAL => if labels.len() == 1 { "move" } else { "moves" }.to_owned(),
                "{play}" => {
                    for (index, &label) in labels.iter().enumerate() {
                        chunks.extend((index > 0).then(|| self.joint.to_owned()));
                        chunks.push(label.to_owned());
                    }
                    chunks.push(String::new());
                    continue;
                }
                text => text.to_owned(),
            };
            *chunks.last_mut().unwrap() += &text;
        }
        chunks
    }
}

/// The characters of a text that are not space, and whether space stands before each and after the last.
fn solid(text: &str) -> (Vec<char>, Vec<bool>) {
    let mut characters = Vec::new();
    let mut spaces = vec![false];
    for character in text.chars() {
        if character.is_whitespace() {
            spaces[characters.len()] = true;
        } else {
            characters.push(character);
            spaces.push(false);
        }
    }
    (characters, spaces)
}

/// Where the output goes on if it has `answer` after `start` characters.
fn after((characters, spaces): &(Vec<char>, Vec<bool>), start: usize, answer: &Chunks) -> Option<usize> {
    let is_spaced = |at: usize| spaces[at] || at == 0 || at == characters.len();
    let mut at = start;
    for chunk in answer {
        let (wanted, gaps) = solid(chunk);
        if !characters[at..].starts_with(&wanted) {
            return None;
        }
        for (offset, &has_gap) in gaps.iter().enumerate() {
            let is_inside = 0 < offset && offset < wanted.len();
            if (has_gap || is_inside) && has_gap != is_spaced(at + offset) {
                return None;
            }
        }
        at += wanted.len();
    }
    is_spaced(at).then_some(at)
}

fn is_right(output: &str, right: &[BTreeSet<Chunks>]) -> bool {
    let output = solid(output);
    let mut starts = BTreeSet::from([0]);
    for answers in right {
        let mut ends = BTreeSet::new();
        for &start in &starts {
            ends.extend(answers.iter().filter_map(|answer| after(&output, start, answer)));
        }
        starts = ends;
    }
    starts.contains(&output.0.len())
}

fn spaced(random: &mut Rng, answer: &Chunks) -> String {
    let mut text = String::new();
    for chunk in answer {
        text += chunk;
        text += ["", "", " ", "\r\n"][random.usize(..4)];
    }
    text + "\n"
}

fn mistyped(random: &mut Rng, text: &str) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    let at = random.usize(..characters.len());
    if random.bool() {
        characters.remove(at);
    }
    if random.bool() {
        characters.insert(at, random.choice("ab012  ,".chars().collect::<Vec<_>>()).unwrap());
    }
    characters.into_iter().collect()
}

#[test]
fn an_output_is_accepted_exactly_if_some_reading_of_it_is_a_best_play() {
    let budget = Budget::new(Limits { threads: Some(1), ..Limits::default() }, None);
    let mut refused = 0;
    let mut without_search = 0;
    let mut by_graph = 0;
    let mut by_replay = 0;
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let game = Game::new(random);
        let rules = game.rules();
        let sizes: Vec<_> = (0..random.usize(1..=2)).map(|_| random.usize(0..=6)).collect();
        let input =
            format!("{} {}", sizes.len(), sizes.iter().map(|size| format!("{size} ")).collect::<String>());
        let puzzle =
            load("rules", rules.as_bytes(), RunOptions { native: false, ..RunOptions::default() }).unwrap();
        let read = || {
            let mut input = Reader::new("input", input.as_bytes()).unwrap();
            puzzle.read(&mut input, &Settings::default(), &budget).unwrap()
        };
        let jury = Jury::for_verdicts(read(), &budget).unwrap();
        let (right, worse): (Vec<_>, Vec<_>) = sizes.iter().map(|&size| game.answers(size).into()).unzip();
        let mut judge = |output: &str, is_right: bool| {
            let (verdict, _) = jury.judge(output.as_bytes(), &budget).unwrap();
            assert_eq!(verdict == Verdict::Accepted, is_right, "{rules}\n{input}\n{output:?}: {verdict:?}");
            refused += usize::from(!is_right);
            let fault = super::unsolved::fault(&read(), output.as_bytes(), &budget).unwrap();
            assert!(!is_right || fault.is_none(), "{rules}\n{input}\n{output:?}: {fault:?}");
            without_search += usize::from(fault.is_some());
        };

        let ours = Jury::new(read(), &budget).unwrap().answer(&budget).unwrap();
        assert!(is_right(&ours, &right), "{rules}\n{input}\n{ours:?}");
        judge(&ours, true);
        for round in 0..right.iter().map(BTreeSet::len).max().unwrap().clamp(8, 60) {
            let nth = |answers: &BTreeSet<Chunks>| answers.iter().cycle().nth(round).cloned();
            let mut best = String::new();
            let mut other = String::new();
            for (right, worse) in right.iter().zip(&worse) {
                best += &spaced(random, &nth(right).unwrap());
                other += &spaced(random, &nth(worse).or(nth(right)).unwrap());
            }
            judge(&best, true);
            for output in [mistyped(random, &best), mistyped(random, &best), best.replace(' ', ""), other] {
                judge(&output, is_right(&output, &right));
            }
        }
        if jury.cases.iter().any(super::AnswerKey::has_graph) {
            by_graph += 1;
        } else {
            by_replay += 1;
        }
    }
    assert!(refused > 3000 && by_graph > 60 && by_replay > 60, "{refused} {by_graph} {by_replay}");
    assert!(without_search > 300, "{without_search}");
}
