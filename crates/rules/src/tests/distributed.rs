//! The search by layers, on teams of threads, held to the searches that have no team.

use std::collections::HashMap;
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bestplay_base::budget::{Budget, Limit, Limits, Stopped};
use bestplay_base::exploration::Goals;
use bestplay_base::listener::Listener;
use bestplay_base::tally::Counting;
use bestplay_base::tuning::Tuning;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Extremes, Playable, Solvable, Want};
use bestplay_solve::compiled::{RunOptions, Trust};
use bestplay_solve::methods::distributed::{Batch, Exchange, Team, Threads, Work};

use super::deep::generator::{counters, shuffle};
use super::generator::{Filters, program};
use super::survey::Survey;
use super::{CHECKED, INTERPRETED, NATIVE, budget, case, for_seeds, message, read, with_options};
use crate::RulesCase;

fn team(workers: usize) -> &'static Threads {
    Box::leak(Box::new(Threads(workers)))
}

/// How often each path was taken.
#[derive(Default)]
struct Paths(Mutex<HashMap<&'static str, usize>>);

impl Listener for Paths {
    fn took(&self, path: &'static str) {
        *self.0.lock().unwrap().entry(path).or_default() += 1;
    }
}

impl Paths {
    fn uses(&self, path: &str) -> usize {
        self.0.lock().unwrap().get(path).copied().unwrap_or(0)
    }

    fn budget(&self, threads: usize) -> Budget<'_> {
        let limits = Limits { threads: Some(threads), ..Limits::default() };
        Budget::new(limits, None).tuned(&Tuning::TINY).with_listener(self)
    }
}

fn plain(case: &RulesCase) -> RulesCase {
    with_options(case, RunOptions { choice: Choice::Plain, ..case.run_options })
}

fn shared(case: &RulesCase, team: &'static dyn Team, choice: Choice) -> RulesCase {
    with_options(case, RunOptions { team: Some(team), choice, ..case.run_options })
}

/// All that `solve` and `count` can print, or the message.
fn solved(case: &RulesCase, paths: &Paths) -> Result<Vec<String>, String> {
    let lengths = Want { lengths: Extremes::BOTH, ..Want::PLAY };
    let modulo = |modulus: u128| Want::SCORE.and_count(Counting::Modulo(modulus.into()));
    let wants = [Want::SCORE, lengths.and_count(Counting::Exact), modulo(3), modulo(1 << 70)];
    let answer =
        |want| Ok(format!("{:?}", case.solve(&case.start(), want, &paths.budget(1)).map_err(message)?));
    wants.iter().map(answer).collect()
}

/// Returns how many of the games were solved, refused and faulty.
fn hold_to_one_machine(games: u64, paths: &Paths, write: impl Fn(u64) -> String) -> [usize; 3] {
    let teams = [1, 2, 3, 5].map(team);
    let mut kinds = [0; 3];
    for_seeds(games, write, |seed, rules| {
        let options = if seed % 8 == 0 { NATIVE } else { INTERPRETED };
        // A few random programs fail in their constants.
        let Ok(case) = read(rules, "", &budget(None)) else { return };
        let alone = with_options(&case, options.trusting(Trust { estimate: false, ..Trust::ALL }));
        let survey = Survey::new(&alone);
        // Past its goals a game can be far larger.
        let is_small =
            |goals| plain(&alone).explore(goals, &budget(None).with_most_positions(300)).map_err(message);
        if !survey.is_complete || is_small(Goals::Pass).is_err_and(|error| error.contains("the limit")) {
            return;
        }
        // Not knowing that no move is free, `--plain` looks a layer further, and may meet an error there.
        let choice = if seed % 5 == 0 && !survey.has_fault() { Choice::Plain } else { Choice::Automatic };
        let together = shared(&alone, teams[(seed / 8 + seed) as usize % teams.len()], choice);
        for goals in [Goals::Stop, Goals::Pass] {
            let explore =
                |case: &RulesCase| case.explore(goals, &paths.budget(1 + seed as usize % 3)).map_err(message);
            let before = paths.uses("layers");
            let expected = explore(&plain(&alone));
            assert_eq!(paths.uses("layers"), before);
            assert_eq!(explore(&alone), expected, "{goals:?}");
            // Some errors are met in compiling, before any search.
            assert!(paths.uses("layers") == before + 1 || expected.is_err());
            assert_eq!(explore(&together), expected, "{goals:?}");
        }
        let by_bfs =
            with_options(&alone, RunOptions { choice: Choice::Only(Method::Bfs), ..alone.run_options });
        match (solved(&together, paths), solved(&by_bfs, paths)) {
            (Err(error), expected) if error.contains("all cost the same") => {
                assert!(expected.is_err_and(|error| error.contains("cannot be used")), "{error}");
                kinds[1] += 1;
            }
            // One machine takes its guess from the start's moves, even where the start is over.
            (found, Err(error)) if error.contains("cannot be used") => {
                assert_eq!(found, solved(&alone, paths))
            }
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
    let paths = &Paths::default();
    let [solved, refused, _] =
        hold_to_one_machine(
            240,
            paths,
            |seed| if seed % 3 == 0 { counters(seed / 3) } else { shuffle(seed) },
        );
    assert!(solved > 40 && refused > 40, "{solved}, {refused}");
    for path in ["layers", "regression", "stored moves", "sieve", "dropped duplicate"] {
        assert!(paths.uses(path) > 100, "{path}: {}", paths.uses(path));
    }
}

#[test]
fn random_programs_give_the_same_answers_and_errors() {
    let [solved, _, faulty] =
        hold_to_one_machine(400, &Paths::default(), |seed| program(seed, Filters::Where));
    assert!(solved > 20 && faulty > 3, "{solved}, {faulty}");
}

const ENDLESS: &str =
    "state a[1..40]: 0..1\nmove flip(i: 1..40) { a[i] = 1 - a[i] }\ngoal false\nminimize moves";

#[test]
fn only_a_large_game_of_wide_layers_is_explored_by_layers() {
    let counter = "state x: 0..100000\nmove on { x += 1 }\ngoal x == 100000\nminimize moves";
    let games = [
        (ENDLESS.replace("40", "6"), 1 << 6, [0, 0]),
        (ENDLESS.replace("40", "16"), 1 << 16, [1, 0]),
        (counter.into(), 100_001, [0, 1]),
    ];
    for (rules, positions, uses) in games {
        let paths = Paths::default();
        let (explored, _) =
            case(&rules).explore(Goals::Stop, &paths.budget(2).tuned(&Tuning::SHIPPED)).unwrap();
        assert_eq!(explored.positions(), positions);
        assert_eq!([paths.uses("layers"), paths.uses("thin layers")], uses, "{rules}");
    }
}

#[test]
fn every_limit_stops_the_whole_team() {
    let case = shared(&case(ENDLESS), team(3), Choice::Automatic);
    // Only one thread hears the watcher say no.
    let calls = AtomicUsize::new(0);
    let watcher = |_: &_| calls.fetch_add(1, Relaxed) > 0;
    for (budget, limit) in [
        (budget(None).with_most_positions(500), Limit::Positions),
        (budget(None).for_work(bestplay_base::work::Work::millis(1)), Limit::Cap),
        (Budget::new(Limits::default(), Some(&watcher)), Limit::Cancelled),
    ] {
        let error = message(case.explore(Goals::Stop, &budget).unwrap_err());
        assert!(error.contains(&limit.to_string()), "{error}");
    }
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
    team: &'static Threads,
    tap: Box<Tap>,
    /// The workers whose batches were found unsound.
    rejected: Mutex<Vec<usize>>,
}

type Tap = dyn Fn(usize, &mut [Batch]) + Sync;

struct Tampering<'a>(&'a mut dyn Exchange, &'a Tapped);

fn tapped(team: &'static Threads, tap: impl Fn(usize, &mut [Batch]) + Sync + 'static) -> &'static Tapped {
    Box::leak(Box::new(Tapped { team, tap: Box::new(tap), rejected: Mutex::default() }))
}

impl fmt::Debug for Tapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.team.fmt(f)
    }
}

impl Team for Tapped {
    fn run(&self, work: Work, budget: &Budget) -> Result<(), Stopped> {
        self.team.run(&|exchange| work(&mut Tampering(exchange, self)), budget)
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
        (self.1.tap)(self.index(), &mut batches);
        self.0.swap(batches, budget)
    }

    fn reject(&self, worker: usize, budget: &Budget) -> Stopped {
        self.1.rejected.lock().unwrap().push(worker);
        self.0.reject(worker, budget)
    }
}

#[test]
fn a_value_outside_its_range_never_reaches_native_code() {
    let rules = "let next = [2, 3, 4, 5, 1]\nstate a[1..30]: 1..5\n\
                 move turn(i: 1..4) { a[i] = next[a[i]]; a[30] = next[a[30]] }\ngoal false\nminimize moves";
    let case = with_options(&case(rules), CHECKED);
    for (words_before, bits) in [(0, 7), (3, 7), (10, 7 << 3), (20, 1 << 63), (21, 1 << 40)] {
        let words_before = AtomicUsize::new(words_before);
        let unsound = tapped(team(2), move |sender, batches| {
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
        assert_eq!(*unsound.rejected.lock().unwrap(), [1]);
    }
}
