//! Both ends, IDA* and pattern tables, held to `--plain`.

pub(super) mod generator;
mod limits;
mod slips;

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_solve::compiled::Trust;

use super::answers::{Answers, Tally, answers};
use super::generator::{Filters, program};
use super::survey::Survey;
use super::{INTERPRETED, NATIVE, case, for_seeds, with_options};
use crate::RulesCase;
use crate::tests::tiny;

fn budget(seed: u64, tally: &Tally) -> Budget<'_> {
    let limits = Limits { threads: Some(if seed % 8 == 1 { 3 } else { 1 }), memory: None, time: None };
    Budget::new(limits, None).tuned(&Tuning::TINY).with_listener(tally)
}

/// Returns whether the game has a play.
fn assert_agree(case: &RulesCase, methods: &[Method], budget: &Budget) -> bool {
    let plain = answers(case, Choice::Plain, budget).unwrap();
    assert_eq!(answers(case, Choice::Automatic, budget).as_ref(), Ok(&plain));
    for &method in methods {
        match answers(case, Choice::Only(method), budget) {
            Err(error) if error.contains("cannot be used") && !error.contains("hopeless") => {}
            found => assert_eq!(found.as_ref(), Ok(&plain), "{method:?}"),
        }
    }
    plain.solved[0].is_some()
}

/// IDA* tries every way round the free moves, which only the smallest games allow.
fn depth_first_is_quick(case: &RulesCase, rules: &str) -> bool {
    !rules.contains("+= 0") && !rules.contains("+= 25") || Survey::new(case).entries.len() <= 12
}

#[test]
fn puzzles_that_permute_are_answered_as_by_the_plain_search() {
    let tally = Tally::default();
    let mut solved = [0; 2];
    for_seeds(160, generator::shuffle, |seed, rules| {
        let case = with_options(&case(rules), if seed % 8 == 0 { NATIVE } else { INTERPRETED });
        let methods = [Method::BothEnds, Method::Patterns, Method::IdaStar];
        let methods = if depth_first_is_quick(&case, rules) { &methods[..] } else { &methods[..1] };
        solved[usize::from(assert_agree(&case, methods, &budget(seed, &tally)))] += 1;
    });
    let paths = ["additive patterns", "competing patterns", "recalled patterns", "incremental estimate"]
        .map(|path| tally.taken(path));
    let tally = tally.0.into_inner().unwrap();
    println!("{tally:?}, {solved:?}, {paths:?}");
    for method in ["both-ends", "patterns", "ida-star"] {
        assert!(tally[&(method, true)] > 120, "{method}: {tally:?}");
    }
    assert!(tally[&("patterns", false)] > 20, "{tally:?}");
    assert!(solved[0] > 20 && solved[1] > 60 && paths.iter().all(|&uses| uses > 30));
}

#[test]
fn losses_that_are_maximised_get_the_same_methods_and_plays() {
    let tallies = [(); 2].map(|()| Tally::default());
    let write = |seed| {
        let rules = generator::shuffle(seed);
        rules.lines().filter(|line| !line.starts_with("estimate")).collect::<Vec<_>>().join("\n")
    };
    for_seeds(40, write, |_, rules| {
        let losing = rules.replace("cost +=", "cost -=").replace("minimize", "maximize");
        for (rules, tally) in [rules, &losing].into_iter().zip(&tallies) {
            assert_agree(&with_options(&case(rules), INTERPRETED), &[], &budget(0, tally));
        }
    });
    let [least, greatest] = tallies.map(|tally| tally.0.into_inner().unwrap());
    assert_eq!(least, greatest);
    assert!(least[&("both-ends", false)] > 5 && least[&("patterns", false)] > 5, "{least:?}");
}

#[test]
fn moves_that_overwrite_are_undone() {
    let tally = Tally::default();
    let mut solved = 0;
    for_seeds(120, generator::counters, |seed, rules| {
        let case = with_options(&case(rules), if seed % 8 == 0 { NATIVE } else { INTERPRETED });
        solved += usize::from(assert_agree(&case, &[Method::BothEnds], &budget(seed, &tally)));
    });
    let tally = tally.0.into_inner().unwrap();
    assert!(
        tally[&("both-ends", true)] > 400 && tally[&("both-ends", false)] > 10 && solved > 30,
        "{tally:?}, {solved}"
    );
}

#[test]
fn random_programs_of_the_whole_language_are_searched_from_both_ends() {
    let tally = Tally::default();
    let write = |seed| program(seed, Filters::Where);
    for_seeds(100, write, |seed, rules| {
        let case = with_options(&case(rules), INTERPRETED.trusting(Trust { estimate: false, ..Trust::ALL }));
        let survey = Survey::new(&case);
        let budget = budget(seed, &tally);
        if !survey.is_complete {
            return;
        }
        let found = answers(&case, Choice::Only(Method::BothEnds), &budget);
        match (found, answers(&case, Choice::Plain, &budget)) {
            (Err(error), _) if error.contains("cannot be used") => {
                assert!(!error.contains("hopeless"), "{error}")
            }
            (Err(error), _) => {
                assert!(survey.errors.iter().any(|met| error.lines().next() == Some(met)), "{error}")
            }
            (Ok(found), Ok(plain)) => assert_eq!(found, plain),
            (Ok(_), Err(_)) => assert!(survey.has_fault()),
        }
    });
    assert!(tally.0.into_inner().unwrap()[&("both-ends", true)] > 20);
}

fn by(method: Method, rules: &str) -> Result<Answers, String> {
    answers(&case(rules), Choice::Only(method), &tiny())
}

#[test]
fn an_error_on_a_best_play_is_reported_with_the_way_there() {
    // It lies next to the start, or next to the goal.
    for (top, way) in [(2, "after the moves turn\n"), (4, "after the moves turn turn turn\n")] {
        let rules = format!(
            "state a[1..5]: 1..5 = [1, 2, 3, 4, 5]\nmove turn {{ for i in 1..4 {{ swap(a[i], a[i + 1]) }} }}\n\
             move bad {{ require a[1] == {top}; a[6] = 1 }}\ngoal a[1] == 5\nminimize moves"
        );
        let estimated = format!("{rules}\nestimate 0");
        for method in [Method::BothEnds, Method::IdaStar, Method::Patterns] {
            let error = by(method, &estimated).unwrap_err() + "\n";
            assert!(error.contains("index 6 is outside") && error.contains(way), "{method:?}: {error}");
        }
    }
}

#[test]
fn an_error_that_only_the_backward_side_comes_to_is_not_reported() {
    let rules = "state x: 0..9\nstate y: 0..9\nmove on { require x < 9; x += 1; y = x }\n\
                 move bad { require y != x; x = 10 }\ngoal x == 9\nminimize moves";
    assert_eq!(by(Method::BothEnds, rules), by(Method::Dijkstra, rules));
    assert!(by(Method::BothEnds, rules).is_ok());
}

#[test]
fn an_error_at_the_end_is_not_taken_for_no_play_or_a_worse_one() {
    let flips = "let fee = [1, 1, 1, 1, 1]\nstate a[1..6]: 1..6 = [2, 4, 6, 1, 5, 3]\nstate placed: 0..5\n\
                 fn flip(k) { for i in 1..k / 2 { swap(a[i], a[k + 1 - i]) } }\nminimize moves\n";
    let sorted = "all(i in 1..6: a[i] == i)";
    let plain = "move turn(k: 2..6) { flip(k) }\n";
    let serve = format!("{plain}move serve {{ require {sorted}; require fee[a[6]] > 0; finish }}\n");
    let slips = [
        (serve.clone(), "index 6 is outside"),
        (format!("{serve}goal a == [3, 1, 4, 6, 2, 5] and placed == 1"), "index 6 is outside"),
        (format!("{serve}estimate 1"), "index 6 is outside"),
        (format!("{plain}goal {sorted} and fee[a[6]] > 0"), "index 6 is outside"),
        (format!("move turn(k: 2..6) {{ flip(k); if {sorted} {{ placed = 6 }} }}\ngoal {sorted}"), "placed"),
    ];
    for (slip, message) in slips {
        let rules = format!("{flips}{slip}");
        let mut choices = vec![Choice::Plain, Choice::Automatic, Choice::Only(Method::BothEnds)];
        if !slip.contains("placed = 6") {
            choices.push(Choice::Only(Method::Patterns));
        }
        for choice in choices {
            let error = answers(&case(&rules), choice, &tiny()).unwrap_err();
            assert!(error.contains(message), "{slip}, {choice:?}: {error}");
        }
    }
}

#[test]
fn parity_rules_out_a_play_whatever_the_moves_cost() {
    let rules = |start| {
        format!(
            "state a[0..15]: 0..15 = [{start}, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]\nstate gap: 0..15 = 1\n\
             move slide(to: 0..15) {{ require abs(to / 4 - gap / 4) + abs(to % 4 - gap % 4) == 1\n\
             cost += a[to]; swap(a[gap], a[to]); gap = to }}\ngoal all(i in 0..15: a[i] == i)\nminimize cost"
        )
    };
    let budget = tiny();
    for (start, has_play) in [("1, 0, 3, 2", false), ("1, 0, 2, 3", true)] {
        let found =
            answers(&case(&rules(start)), Choice::Automatic, &budget.for_work(Work::millis(100))).unwrap();
        assert_eq!(found.solved[0].is_some(), has_play);
    }
}

#[test]
fn a_bound_that_is_proved_outlasts_the_search_that_proved_it() {
    let rules = "state a[1..12]: 1..12 = [3, 10, 8, 5, 9, 11, 6, 2, 12, 4, 7, 1]\n\
                 move flip(k: 2..12) { for i in 1..k / 2 { swap(a[i], a[k + 1 - i]) } }\n\
                 goal all(i in 1..12: a[i] == i)\nminimize moves";
    let budget = tiny();
    let bounds = [90, 101, 110, 150, 300].map(|most| {
        let error =
            answers(&case(rules), Choice::Automatic, &budget.for_work(Work::micros(most))).unwrap_err();
        let (_, bound) = error.split_once("no play under ").expect(&error);
        bound.split(' ').next().unwrap().parse::<u64>().unwrap()
    });
    assert!(bounds[0] > 1 && bounds.is_sorted(), "{bounds:?}");
}

#[test]
fn a_rare_error_that_is_nearer_than_the_best_score_is_always_met() {
    let mut met = [0; 2];
    for_seeds(80, generator::shuffle, |seed, rules| {
        let n = rules.lines().next().unwrap().split(',').count();
        let test = format!("a[1] == 1 and a[2] == 0 and all(i in 3..{n}: a[i] == solved[i])");
        let with_move = |body| case(&format!("{rules}move odd {{ require {test}; {body} }}"));
        let budget = tiny();
        let best = |case: &RulesCase| {
            let case = with_options(case, INTERPRETED.trusting(Trust { estimate: false, ..Trust::ALL }));
            answers(&case, Choice::Plain, &budget).unwrap().solved.swap_remove(0).map(|(best, ..)| best)
        };
        let sound = case(rules);
        let is_nearer = best(&with_move("cost += 1; finish")) != best(&sound);
        let failing = with_options(&with_move("gap = 0"), INTERPRETED);
        let methods = [Method::BothEnds, Method::Patterns];
        let methods = if depth_first_is_quick(&sound, rules) { &methods[..] } else { &methods[..1] };
        for &method in methods {
            match answers(&failing, Choice::Only(method), &budget) {
                Err(error) if error.contains("cannot be used") && !error.contains("hopeless") => {}
                Err(error) => {
                    assert!(error.contains("`gap` is 0"), "{seed}, {method:?}: {error}");
                    met[usize::from(method == Method::Patterns)] += 1;
                }
                found => {
                    assert!(!is_nearer, "{method:?}");
                    assert_eq!(found, answers(&sound, Choice::Plain, &budget), "{method:?}");
                }
            }
        }
    });
    assert!(met.iter().all(|&times| times > 5), "{met:?}");
}
