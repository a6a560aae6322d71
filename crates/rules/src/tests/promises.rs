//! A true `hopeless` or `unordered` changes no answer, and spares positions.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::exploration::Goals;
use bestplay_base::listener::{Listener, Report};
use bestplay_base::tuning::Tuning;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::Solvable;
use fastrand::Rng;

use super::answers::answers;
use super::generator::never;
use super::{INTERPRETED, NATIVE, case, for_seeds, message, with_options};
use crate::tests::tiny;

#[derive(Default)]
struct Positions(AtomicU64);

impl Listener for Positions {
    fn searched(&self, report: Report) {
        self.0.fetch_add(report.positions.unwrap_or(0), Relaxed);
    }
}

/// Its moves treat all rows alike, and `spent` never falls. The promises are its last lines.
pub(super) fn game(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let rows = random.usize(2..4);
    let cells: Vec<[u8; 2]> = (0..rows).map(|_| [random.u8(..3), random.u8(..2)]).collect();
    let sizes: Vec<u8> = (0..rows).map(|_| random.u8(1..3)).collect();
    // The type decides whether a row takes part of a word, straddles two, or needs several.
    let top = ["2", "2", "5000", "4000000000000"][random.usize(..4)];
    let mut rules = format!(
        "state t[1..{rows}][1..2]: 0..{top} = {cells:?}\nstate size[1..{rows}]: 1..2 = {sizes:?}\nstate spent: 0..3\n"
    );
    let scorings = [
        ("minimize moves", &[""][..]),
        ("minimize cost", &["cost += 1", "cost += size[i]", "", "cost += t[j][1]"]),
        ("minimize cost then moves", &["cost += size[i]", ""]),
        ("maximize cost", &["cost -= 2", "cost += t[i][2] - 1"]),
        ("minimize highest cost from 0 then moves", &["cost = max(cost, t[i][1] + size[j])"]),
    ];
    let (score, changes) = scorings[random.usize(..scorings.len())];
    let bodies = [
        "require t[i][1] > 0 and t[j][1] < size[j]; t[i][1] -= 1; t[j][1] += 1",
        "swap(t[i][2], t[j][1])",
        "t[i][1] = t[j][2]",
        "require spent < 3; spent += 1; t[i][2] = (t[i][2] + size[j]) % 3",
        "require t[i][1] == 2 and t[j][2] == 2 and spent < 2; finish",
    ];
    for number in 0..random.usize(2..4) {
        let change = format!("{} {}", never(changes), changes[random.usize(..changes.len())]);
        let body = bodies[random.usize(..bodies.len())];
        rules += &format!("move m{number}(i: 1..{rows}, j: 1..{rows} where j != i) {{ {change}\n{body} }}\n");
    }
    let goals = ["all(i in 1..ROWS: t[i][1] == t[i][2])", "count(i in 1..ROWS: t[i][2] == size[i]) == 2"];
    rules += &format!(
        "goal spent < 2 and {}\n{score}\n",
        goals[random.usize(..2)].replace("ROWS", &rows.to_string())
    );
    let promises =
        ["unordered t, size", "hopeless spent > 1", "unordered t, size\nhopeless spent > 1 and t[1][1] > 0"];
    rules + "# promises\n" + promises[(seed % 3) as usize]
}

#[test]
fn true_promises_change_no_answer() {
    let mut spared = [0; 3];
    let mut unbounded = 0;
    for_seeds(90, game, |seed, rules| {
        let options = if seed % 8 == 0 { INTERPRETED } else { NATIVE };
        let bare = with_options(&case(rules.split("# promises").next().unwrap()), options);
        let promised = with_options(&case(rules), options);
        let solve = |case, choice| {
            let positions = Positions::default();
            let limits = Limits { threads: Some(1 + usize::from(seed % 8 == 1)), memory: None, time: None };
            let found = answers(
                case,
                choice,
                &Budget::new(limits, None).tuned(&Tuning::TINY).with_listener(&positions),
            );
            // Which gaining cycle is shown may differ.
            (found.map_err(|error| error.lines().next().unwrap().to_owned()), positions.0.into_inner())
        };
        let (expected, all) = solve(&bare, Choice::Plain);
        assert_eq!(solve(&promised, Choice::Plain).1, all);
        assert_eq!(solve(&promised, Choice::Automatic).0, expected);
        for method in [Method::Dijkstra, Method::BellmanFord, Method::Memo, Method::BothEnds] {
            let (found, positions) = solve(&promised, Choice::Only(method));
            if !found.as_ref().is_err_and(|error| error.contains("cannot be used")) {
                assert_eq!(found, expected, "{method:?}");
            }
            if method == Method::BellmanFord && positions < solve(&bare, Choice::Only(method)).1 {
                spared[(seed % 3) as usize] += 1;
            }
        }
        unbounded += usize::from(expected.is_err_and(|error| error.contains("unbounded")));
        let [whole, same] =
            [&bare, &promised].map(|case| case.explore(Goals::Stop, &tiny()).map_err(message));
        assert_eq!(whole, same);
    });
    assert!(spared.iter().all(|&games| games > 5) && unbounded > 0, "{spared:?}, {unbounded}");
}
