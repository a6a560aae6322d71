//! The inputs to generate.

use std::sync::LazyLock;

use bestplay_input::{Assumption, Extent, Field, Item, Length, Lines, Schema, formula};

use super::MOST_SQUARES;
use crate::games::built_in::schema;

const N: usize = 0;
const BOARD: usize = 1;
const SQUARE: usize = 2;

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let n = Field {
        is_size: true,
        usual: Some(1000),
        ..Field::numbers("n", N, vec![], formula(|_| 1), formula(|_| MOST_SQUARES))
    };
    let [least, most] = [formula(|values| -values.get(N)), formula(|values| values.get(N))];
    let board = Field::numbers("board", BOARD, vec![], least, most);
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
    let items = vec![Item::Line(vec![n]), Item::Lines(lines), Item::Assume(first_is_0)];
    schema(items, 3, vec![Length { array: BOARD, axis: 0, size: Some(N), more: 0 }])
});
