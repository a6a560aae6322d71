//! Games of two players, against hand-written C++.

use crate::input::Input::{Line, Set};
use crate::job::Job;
use crate::row::Row;
use crate::sets::Problem::{Deque, Heaps, Stones, Token};
use crate::target::Target::{self, TimeAtMost};

const THRICE: &[Target] = &[TimeAtMost(3.0)];
const FIVE_TIMES: &[Target] = &[TimeAtMost(5.0)];

/// The board games read nothing, so only their baselines read the line.
pub fn rows() -> Vec<Row> {
    let row = |name, arguments, input, baseline, targets| {
        Row::new(name, Job::bestplay(arguments, input)).against_baseline(baseline).must(targets)
    };
    let board =
        |name, arguments, size| row(name, arguments, Line(size), "opponents/connect_four", FIVE_TIMES);
    let kalah = |name, arguments, size| row(name, arguments, Line(size), "opponents/kalah", THRICE);
    vec![
        row("opponents, stones", "solve stones", Set(Stones), "opponents/stones", THRICE),
        row("opponents, deque", "solve deque", Set(Deque), "opponents/deque", THRICE),
        row("opponents, heaps", "solve heaps", Set(Heaps), "opponents/heaps", THRICE),
        row("opponents, grundys-game", "solve grundys-game", Line("10000"), "opponents/grundys_game", THRICE),
        row("opponents, token", "solve token", Set(Token), "opponents/token", THRICE),
        board("opponents, connect-four, 5 x 5", "solve connect-four --set w=5 --set h=5", "5 5"),
        board("opponents, connect-four, 6 x 4", "solve connect-four --set w=6 --set h=4", "6 4"),
        kalah("opponents, kalah, 4 holes of 3", "solve kalah --set holes=4 --set seeds=3", "4 3"),
        kalah("opponents, kalah, 3 holes of 6", "solve kalah --set holes=3 --set seeds=6", "3 6"),
        row("opponents, pig", "solve pig", Line(""), "opponents/pig", FIVE_TIMES),
    ]
}
