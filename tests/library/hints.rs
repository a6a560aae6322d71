//! Hints that break their promise.

use bestplay::{Error, minimize};

use crate::games::{Map, map};

#[test]
fn an_estimate_above_the_score_to_come_is_an_error() {
    let game = map(&[(0, 'a', 1, 1u32), (1, 'b', 2, 1)], &[2]);
    assert_eq!(minimize(&Map { estimates: vec![2, 5, 0], ..game }).unwrap_err(), Error::FalseEstimate);
}

#[test]
fn an_index_that_is_missing_or_past_its_limit_is_an_error() {
    for (indexes, second) in [(vec![0, 1], 1), (vec![0, 1], 2), (vec![0, 999, 2], 1), (vec![0, 999, 2], 2)] {
        let game = map(&[(0, 'a', 1, 1u32), (1, 'b', 2, second)], &[2]);
        assert_eq!(minimize(&Map { indexes, ..game }).unwrap_err(), Error::FalseIndex);
    }
}

#[test]
#[cfg(debug_assertions)]
fn an_index_that_two_positions_share_is_an_error_in_debug_builds() {
    let game = map(&[(0, 'a', 1, 1u32), (1, 'b', 2, 1)], &[2]);
    assert_eq!(minimize(&Map { indexes: vec![0, 1, 1], ..game }).unwrap_err(), Error::FalseIndex);
}
