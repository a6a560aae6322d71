//! Games with chance, against hand-written C++, which proves nothing of its digits.

use crate::input::Input;
use crate::job::Job;
use crate::row::Row;
use crate::target::Target::{self, MegabytesUnder, TimeAtMost};

const THRICE: &[Target] = &[TimeAtMost(3.0)];

pub fn rows() -> Vec<Row> {
    let row = |name, arguments, input, baseline| {
        Row::new(name, Job::bestplay(arguments, input)).against_baseline(baseline).must(THRICE)
    };
    vec![
        row("chance, sushi", "solve sushi", Input::Dishes { dishes: 300 }, "chance/sushi"),
        row(
            "chance, biased-coins",
            "solve biased-coins",
            Input::Coins { coins: 2999 },
            "chance/biased_coins",
        ),
        row("chance, sugoroku", "solve sugoroku", Input::Line("1000 10 1000"), "chance/sugoroku"),
        row("chance, stop-or-throw", "solve stop-or-throw", Input::Line("100"), "chance/stop_or_throw"),
        row("chance, yahtzee", "solve yahtzee", Input::Line(""), "chance/yahtzee")
            .must(&[TimeAtMost(10.0), MegabytesUnder(1000.0)]),
        row(
            "chance, fair-checker",
            "solve fair-checker",
            Input::Board { squares: 100_000 },
            "chance/fair_checker",
        )
        .must(&[TimeAtMost(3.0), MegabytesUnder(64.0)]),
    ]
}
