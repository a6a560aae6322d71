//! Methods are chosen by what they would cost, and not by their order.

use std::sync::Mutex;

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::listener::{Listener, Report, TableSize};
use bestplay_base::tuning::{TableTuning, Tuning};
use bestplay_base::work::Work;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Playable, Solvable, Want};
use fastrand::Rng;

use super::answers::{Tally, answers};
use super::{budget, case, for_seeds};

/// Coins that must make up a sum, with `estimate`.
fn coins(seed: u64, estimate: &str) -> String {
    let random = &mut Rng::with_seed(seed);
    let sum = random.u32(2000..3000);
    let coins = [1, random.u32(2..6), random.u32(6..11)];
    format!(
        "let c = {coins:?}\nstate x: 0..{sum}\nmove add(i: 1..3) {{ x += c[i]; require x <= {sum}; cost += 1 + i % 2 }}\n\
         goal x == {sum}\nminimize cost\nestimate {}",
        estimate.replace('_', &format!("({sum} - x)"))
    )
}

#[test]
fn a_table_answers_where_the_estimate_spares_little() {
    let tally = Tally::default();
    for_seeds(
        6,
        |seed| coins(seed, "_ / 40"),
        |_, rules| {
            let case = case(rules);
            let found = answers(&case, Choice::Automatic, &budget(None).with_listener(&tally));
            assert_eq!(found, Ok(answers(&case, Choice::Plain, &budget(None)).unwrap()));
        },
    );
    let tally = tally.0.into_inner().unwrap();
    assert!(tally[&("table", false)] > 20 && !tally.contains_key(&("a-star", false)), "{tally:?}");
}

#[test]
fn a_table_still_finds_an_estimate_to_be_too_high() {
    // It is too high only near the end, where a search by the estimate comes last.
    for_seeds(
        6,
        |seed| coins(seed, "if _ <= 10 { 99 } else { 0 }"),
        |_, rules| {
            let tally = Tally::default();
            let error =
                answers(&case(rules), Choice::Automatic, &budget(None).with_listener(&tally)).unwrap_err();
            assert!(error.contains("the estimate is too high"), "{error}");
            assert!(tally.0.into_inner().unwrap().contains_key(&("table", false)));
        },
    );
}

#[derive(Default)]
struct LeftOut(Mutex<Vec<TableSize>>, Mutex<Option<Report>>);

impl Listener for LeftOut {
    fn too_large(&self, table: TableSize) {
        self.0.lock().unwrap().push(table);
    }

    fn searched(&self, report: Report) {
        *self.1.lock().unwrap() = Some(report);
    }
}

#[test]
fn a_table_that_is_too_large_is_not_begun_and_the_limit_says_what_makes_it() {
    let rules = |items: u64, room: u64| {
        format!(
            "let unit = {room} / 97\nstate x: 0..{room}\nstate i: 0..{items}\nmove skip {{ i += 1 }}\n\
             move take(k: 1..2) {{ i += 1; x += i * i * k % 89 * unit + i; require x <= {room}; value += x % 5 }}\n\
             goal i == {items}\nmaximize value"
        )
    };
    let hasty = Tuning {
        tables: TableTuning { most_work: Work::millis(1), ..Tuning::SHIPPED.tables },
        ..Tuning::SHIPPED
    };
    let rows = [
        (rules(60, 1_000_000), &hasty, "was not begun"),
        (rules(60, 2_000_000_000), &Tuning::SHIPPED, "has no room"),
        (rules(60, 1_000_000_000_000), &Tuning::SHIPPED, "was not begun"),
        (rules(50_000_000, 1_000_000_000), &Tuning::SHIPPED, "was not begun"),
    ];
    for (rules, tuning, what) in rows {
        let left_out = LeftOut::default();
        let limits = Limits { threads: Some(1), memory: Some(2 << 30), time: None };
        let case = case(&rules);
        let budget =
            Budget::new(limits, None).tuned(tuning).with_listener(&left_out).for_work(Work::millis(5));
        assert!(case.solve(&case.start(), &Want::SCORE, &budget).is_err_and(|it| it.is_too_large()));
        let report = left_out.1.into_inner().unwrap().unwrap();
        let notes = case.notes_at_limit(&report, &case.start()).join("\n");
        assert!(notes.contains(what) && notes.contains("cells, from the ranges on lines 2, 3"), "{notes}");
        assert_eq!(left_out.0.into_inner().unwrap().len(), 1);
    }
}
