//! A team of Timely's workers, here the threads of one process, held to one machine.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::deep::generator::{counters, shuffle};
use super::generator::{Filters, program};
use super::survey::Survey;
use super::{CHECKED, INTERPRETED, NATIVE, budget, case, for_seeds, message, read, with_options};
use crate::base::budget::{Budget, Stopped};
use crate::base::tally::Counting;
use crate::cluster::Cluster;
use crate::compile::RunOptions;
use crate::compile::Trust;
use crate::engine::explore::Goals;
use crate::engine::methods::distributed::coverage::{Path, uses};
use crate::engine::methods::distributed::{Batch, Exchange, Team, Work};
use crate::engine::methods::{Choice, Method};
use crate::games::rules::RulesCase;
use crate::puzzle::{Playable, Solvable, Want};

fn team(workers: usize) -> &'static Cluster {
    Box::leak(Box::new(Cluster::of_threads(workers)))
}

fn shared(case: &RulesCase, team: &'static dyn Team, choice: Choice) -> RulesCase {
    with_options(case, RunOptions { team: Some(team), choice, ..case.run_options })
}

/// All that `solve` and `count` can print, or the message.
fn solved(case: &RulesCase) -> Result<Vec<String>, String> {
    let lengths = Want { lengths: true, ..Want::PLAY };
    let modulo = |modulus: u128| Want::SCORE.and_count(Counting::Modulo(modulus.into()));
    let wants = [Want::SCORE, lengths.and_count(Counting::Exact), modulo(3), modulo(1 << 70)];
    let answer = |want| Ok(format!("{:?}", case.solve(&case.start(), want, &budget(None)).map_err(message)?));
    wants.iter().map(answer).collect()
}

/// Returns how many of the games were solved, refused and faulty.
fn hold_to_one_machine(games: u64, write: impl Fn(u64) -> String) -> [usize; 3] {
    let teams = [1, 2, 3, 5].map(team);
    let mut kinds = [0; 3];
    for_seeds(games, write, |seed, rules| {
        let options = if seed % 8 == 0 { NATIVE } else { INTERPRETED };
        // A few random programs fail in their constants.
        let Ok(case) = read(rules, "", &budget(None)) else { return };
        let alone = with_options(&case, options.trusting(Trust { estimate: false, ..Trust::ALL }));
        let survey = Survey::new(&alone);
        // Past its goals a game can be far larger.
        let is_small = |goals| alone.explore(goals, &budget(None).for_positions(300)).map_err(message);
        if !survey.is_complete || is_small(Goals::Pass).is_err_and(|error| error.contains("the limit")) {
            return;
        }
        // Not knowing that no move is free, `--plain` looks a layer further, and may meet an error there.
        let choice = if seed % 5 == 0 && !survey.has_fault() { Choice::Plain } else { Choice::Automatic };
        let together = shared(&alone, teams[(seed / 8 + seed) as usize % teams.len()], choice);
        for goals in [Goals::Stop, Goals::Pass] {
            let explore = |case: &RulesCase| case.explore(goals, &budget(None)).map_err(message);
            assert_eq!(explore(&together), explore(&alone), "{goals:?}");
        }
        let by_bfs =
            with_options(&alone, RunOptions { choice: Choice::Only(Method::Bfs), ..alone.run_options });
        match (solved(&together), solved(&by_bfs)) {
            (Err(error), expected) if error.contains("all cost the same") => {
                assert!(expected.is_err_and(|error| error.contains("cannot be used")), "{error}");
                kinds[1] += 1;
            }
            // One machine takes its guess from the start's moves, even where the start is over.
            (found, Err(error)) if error.contains("cannot be used") => assert_eq!(found, solved(&alone)),
            (found, expected) => {
                kinds[if found.is_ok() { 0 } else { 2 }] += 1;
                assert_eq!(found, expected);
            }
        }
    });
    kinds
}

#[test]
fn puzzles_are_explored_and_solved_as_on_one_machine() {
    let [solved, refused, _] =
        hold_to_one_machine(240, |seed| if seed % 3 == 0 { counters(seed / 3) } else { shuffle(seed) });
    assert!(solved > 40 && refused > 40, "{solved}, {refused}");
    for path in [Path::DerivedMoves, Path::StoredMoves, Path::Sieve, Path::DroppedDuplicate] {
        assert!(uses(path) > 100, "{path:?}: {}", uses(path));
    }
}

#[test]
fn random_programs_give_the_same_answers_and_errors() {
    let [solved, _, faulty] = hold_to_one_machine(400, |seed| program(seed, Filters::Where));
    assert!(solved > 20 && faulty > 3, "{solved}, {faulty}");
}

#[test]
fn counts_of_many_words_cross_between_workers() {
    let rules =
        "state x: 0..140\nstate y: 0..3\nmove on(k: 0..3) { x += 1; y = k }\ngoal x == 140\nminimize moves";
    let case = shared(&case(rules), team(3), Choice::Automatic);
    let found = case.solve(&case.start(), &Want::SCORE.and_count(Counting::Exact), &budget(None));
    assert_eq!(format!("{:x}", found.unwrap().unwrap().count.unwrap()), format!("1{}", "0".repeat(70)));
}

#[test]
fn long_counts_are_sent_in_rounds_of_the_usual_size() {
    let rules = "state x: 0..201\nmove many(k: 1..300) { require x == 0; x = 1 }\n\
                 move on(k: 1..16) { require x > 0; x += 1 }\ngoal x == 201\nminimize moves";
    let most_words = &*Box::leak(Box::new(AtomicUsize::new(0)));
    let note = move |_, batches: &mut [Batch]| {
        for batch in batches {
            most_words.fetch_max(batch.words.len(), Relaxed);
        }
    };
    let case = shared(&case(rules), tapped(team(2), note), Choice::Automatic);
    case.solve(&case.start(), &Want::SCORE.and_count(Counting::Exact), &budget(None)).unwrap();
    // The questions of one position are not split, but their replies are 13 times as long.
    assert_eq!(most_words.load(Relaxed), 2 * 300);
}

/// A team that shows what each worker sends to a function, which may change it.
struct Tapped {
    team: &'static Cluster,
    tap: Box<Tap>,
}

type Tap = dyn Fn(usize, &mut [Batch]) + Sync;

struct Tampering<'a>(&'a mut dyn Exchange, &'a Tap);

fn tapped(team: &'static Cluster, tap: impl Fn(usize, &mut [Batch]) + Sync + 'static) -> &'static Tapped {
    Box::leak(Box::new(Tapped { team, tap: Box::new(tap) }))
}

impl fmt::Debug for Tapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.team.fmt(f)
    }
}

impl Team for Tapped {
    fn run(&self, work: Work, budget: &Budget) -> Result<(), Stopped> {
        self.team.run(&|exchange| work(&mut Tampering(exchange, &self.tap)), budget)
    }
}

impl Exchange for Tampering<'_> {
    fn index(&self) -> usize {
        self.0.index()
    }

    fn workers(&self) -> usize {
        self.0.workers()
    }

    fn swap(&mut self, mut batches: Vec<Batch>, budget: &Budget) -> Result<Vec<Batch>, Stopped> {
        (self.1)(self.index(), &mut batches);
        self.0.swap(batches, budget)
    }

    fn reject(&self, worker: usize, budget: &Budget) -> Stopped {
        self.0.reject(worker, budget)
    }
}

#[test]
fn a_value_outside_its_range_never_reaches_native_code() {
    let rules = "let next = [2, 3, 4, 5, 1]\nstate a[1..30]: 1..5\n\
                 move turn(i: 1..4) { a[i] = next[a[i]]; a[30] = next[a[30]] }\ngoal false\nminimize moves";
    let case = with_options(&case(rules), CHECKED);
    for (words_before, bits) in [(0, 7), (3, 7), (10, 7 << 3), (20, 1 << 63), (21, 1 << 40)] {
        let team = team(2);
        let words_before = AtomicUsize::new(words_before);
        let unsound = tapped(team, move |sender, batches| {
            // A position of this game has two words, and no other record has.
            if sender == 1 && batches[0].stride == 2 {
                for word in &mut batches[0].words {
                    if words_before.fetch_sub(1, Relaxed) == 0 {
                        *word |= bits;
                    }
                }
            }
        });
        assert!(shared(&case, unsound, Choice::Automatic).explore(Goals::Stop, &budget(None)).is_err());
        assert!(team.watch.breakdown().unwrap().message.contains("sent a malformed batch"));
    }
}
