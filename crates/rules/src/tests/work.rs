//! A cap on work holds whatever takes the time.

use std::sync::Mutex;

use bestplay_base::budget::{Budget, Limit};
use bestplay_base::listener::{Listener, Report};
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_puzzle::{Failure, Playable, Solvable, Want};

use super::case;

#[test]
fn long_counts_and_short_steps_in_a_table_are_counted_as_work() {
    let paths = "state x: 0..3000\nstate y: 0..3000\nmove a { require x < 3000; x += 1 }\n\
                 move b { require y < 3000; y += 1 }\ngoal x == 3000 and y == 3000\ncount plays";
    let countdown = "state x: 0..100000000 = 100000000\nmove a { x -= 1 }\ngoal x == 0\nminimize moves";
    // Its score alone would be a power of a matrix.
    for (rules, want) in [(paths, Want::SCORE.and_count(Counting::Exact)), (countdown, Want::PLAY)] {
        let case = case(rules);
        let solved = case.solve(&case.start(), &want, &Budget::default().for_work(Work::millis(50)));
        assert!(solved.is_err_and(|failure| failure.is_too_large()), "{rules}");
    }
}

#[test]
fn an_array_that_the_work_would_not_fill_is_not_allocated() {
    let paths = case(
        "state x: 0..16000\nstate y: 0..16000\nmove a { require x < 16000; x += 1 }\n\
         move b { require y < 16000; y += 1 }\ngoal x == 16000 and y == 16000\ncount plays",
    );
    let reports = Reports::default();
    let budget = Budget::default().with_listener(&reports).for_work(Work::millis(320));
    let solved = paths.solve(&paths.start(), &Want::SCORE.and_count(Counting::Exact), &budget);
    assert!(matches!(solved, Err(Failure::Stopped(stopped, _)) if stopped.limit == Limit::Cap));
    let reports = reports.0.into_inner().unwrap();
    let memo = reports[0].attempts.iter().rfind(|attempt| attempt.method == "memo").unwrap();
    assert!(memo.reason.as_ref().is_some_and(|reason| reason.contains("foresees")), "{memo:?}");
}

#[derive(Default)]
struct Reports(Mutex<Vec<Report>>);

impl Listener for Reports {
    fn searched(&self, report: Report) {
        self.0.lock().unwrap().push(report);
    }
}
