//! The inputs to generate.

use std::sync::LazyLock;

use bestplay_input::{Assumption, Cases, Constraints, Extent, Field, Item, Length, Lines, Schema, formula};

use super::MOST_SQUARES;

const N: usize = 0;
const BOARD: usize = 1;
const SQUARE: usize = 2;

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let n = Field {
        is_size: true,
        usual: Some(1000),
        ..Field::numbers("n", N, vec![], formula(|_| 1), formula(|_| MOST_SQUARES))
    };
    let board = Field::numbers(
        "board",
        BOARD,
        vec![],
        formula(|values| -values.get(N)),
        formula(|values| values.get(N)),
    );
    let extent = Extent { low: formula(|_| 1), high: Some(formula(|values| values.get(N))) };
    let first_is_0 = Assumption {
        is_for_tests: false,
        test: formula(|values| (values.get(BOARD) == 0).into()),
        message: "the first square holds 0".into(),
        origin: "the checker starts there".into(),
        reads: vec![BOARD],
    };
    let lines =
        Lines { index: SQUARE, extent, fields: vec![board], assumptions: Vec::new(), batch_tester: None };
    Schema {
        cases: Cases::One,
        framing: None,
        items: vec![Item::Line(vec![n]), Item::Lines(lines), Item::Assume(first_is_0)],
        slots: 3,
        constraints: Constraints::default(),
        implied: Vec::new(),
        lengths: vec![Length { array: BOARD, axis: 0, size: Some(N), more: 0 }],
    }
});
