//! Games with a counter that limits the moves, held to `--plain`.

use bestplay_engine::planner::Choice;
use fastrand::Rng;

use super::super::answers::{Tally, answers};
use super::super::survey::Survey;
use super::super::{INTERPRETED, NATIVE, case, for_seeds, with_options};
use super::budget;
use super::generator::{counters, shuffle};

/// Gives each move of a random puzzle a counter, in one of many spellings. Some of them do more than to limit it.
fn limited(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let rules = if seed % 4 == 3 { counters(seed | 1) } else { shuffle(seed) };
    let most = random.u32(1..9);
    let rising = format!("state used: 0..{}", most + random.u32(..2) * 90);
    let falling = format!("state used: 0..{most} = {most}");
    // The declaration, what each move does with `_` for its cost, and what the goal adds.
    let spellings = [
        (&rising, format!("require used < {most}; used += 1"), ""),
        (&rising, format!("used += 1; require 2 * used <= 2 * {most}"), ""),
        (&falling, "require used > 0; used -= 1".into(), ""),
        (&falling, "used -= _; require used >= 0".into(), ""),
        (&rising, format!("require used + _ <= {most}; used += _"), ""),
        (&rising, format!("require used < {most} - #; used += 1"), ""),
        (&rising, format!("require used < {most}; used += 1"), " and used <= 3"),
        (&rising, "used += 1".into(), ""),
        (&rising, format!("require used < {most}; used += 1"), " and used >= 3"),
        (&rising, format!("require used < {most} and used + # != 2; used += 1"), ""),
        (&rising, format!("require used < {most}; used += 1; if used == 3 {{ swap(a[1], a[2]) }}"), ""),
    ];
    let (declaration, counting, ending) = &spellings[random.usize(..spellings.len())];
    let is_even = random.bool() && !rules.contains("estimate");
    let mut lines = vec![declaration.to_string()];
    for (number, line) in rules.lines().enumerate() {
        lines.push(match (line.split_once("cost += "), line.strip_prefix("goal ")) {
            (Some((before, after)), _) => {
                let (cost, rest) = after.split_at(after.find([';', '}']).unwrap());
                let cost = if is_even { "1" } else { cost };
                let counting = counting.replace('_', cost).replace('#', &(number % 3).to_string());
                format!("{before}{counting}; cost += {cost}{rest}")
            }
            (_, Some(goal)) => format!("goal ({goal}){ending}"),
            _ => line.to_owned(),
        });
    }
    lines.join("\n")
}

#[test]
fn a_limit_on_the_moves_changes_no_answer_and_hides_no_error() {
    let tally = Tally::default();
    for_seeds(300, limited, |seed, rules| {
        let case = with_options(&case(rules), if seed % 8 < 2 { NATIVE } else { INTERPRETED });
        let budget = budget(seed, &tally);
        match [Choice::Automatic, Choice::Plain].map(|choice| answers(&case, choice, &budget)) {
            // Not knowing that no move is free, `--plain` looks a layer further, and may meet an error there.
            [Ok(found), Err(_)] => assert!(found.solved[0].is_some() && Survey::new(&case).has_fault()),
            [found, plain] => assert_eq!(found.ok(), plain.ok()),
        }
    });
    let paths = ["without the limit", "too short a limit"].map(|path| tally.taken(path));
    assert!(paths.iter().all(|&taken| taken > 40), "{paths:?}");
}

#[test]
fn a_play_that_is_not_the_cheapest_is_found_where_only_it_keeps_within_the_limit() {
    let rules = "state x: 0..60\nstate hops: 0..30\nmove walk { require hops < 30 and x < 60; hops += 1; x += 1; cost += 1 }\n\
                 move fly { require hops < 30 and x < 51; hops += 1; x += 10; cost += 20 }\ngoal x == 60\nminimize cost";
    let tally = Tally::default();
    let found = answers(&case(rules), Choice::Automatic, &budget(0, &tally)).unwrap();
    assert_eq!(found.solved[0].as_ref().unwrap().0, (4 * 20 + 20i64).into());
    assert_eq!(tally.taken("without the limit"), 0);
}
