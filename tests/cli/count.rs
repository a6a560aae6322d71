//! `bestplay count`

use serde_json::json;

use crate::run::{Folder, run};
use crate::samples::*;

fn count(arguments: &str, input: impl AsRef<[u8]>) -> String {
    run(&format!("count {arguments}"), input).answer()
}

#[test]
fn the_published_board_has_3_best_plays() {
    assert_eq!(count("checker", PUBLISHED_BOARD), "3\n");
}

#[test]
fn json_has_a_remainder_where_the_answer_shows_only_that() {
    let folder = Folder::new();
    let json = |command: &str, answer: &str| {
        let doubling = "state x: 0..70 move step(way: bool) { x += 1 } goal x == 70 count plays";
        folder.write("a.game", format!("{doubling} answer \"{answer}\""));
        folder.run(&format!("{command} a.game --json"), "").json()
    };
    let exact = json!({ "best": "0", "count": (1u128 << 70).to_string() });
    let remainder = json!({ "best": "0", "remainder": "424", "modulus": "1000" });
    assert_eq!(json("solve", "{count % 1000}"), remainder);
    assert_eq!(json("solve", "{if count == 0 { -1 } else { count % 1000 }}"), remainder);
    assert_eq!(json("solve", "{count % 1000} {count}"), exact);
    assert_eq!(json("solve", "{count > 1}"), exact);
    assert_eq!(json("count", "{count % 1000}"), exact);
}

#[test]
fn a_board_of_one_square_has_one_play() {
    assert_eq!(count("checker", "1 0"), "1\n");
}

#[test]
fn throws_that_never_come_to_rest_are_not_counted() {
    assert_eq!(run("count checker --json", LOOPING_BOARD).json(), json!({ "best": "8", "count": "30" }));
}

#[test]
fn a_board_that_cannot_be_finished_counts_0_and_exits_1() {
    let outcome = run("count checker", WALLED_BOARD);
    assert_eq!((outcome.status, &*outcome.stdout), (Some(1), "0\n"));
    assert_eq!(run("count checker --json", WALLED_BOARD).json(), json!({ "best": null, "count": "0" }));
}

#[test]
fn the_published_sky_has_3_best_plays_from_lane_4_and_2_from_any() {
    assert_eq!(count("raiden --set start=4", PUBLISHED_SKY), "3\n");
    assert_eq!(count("raiden", PUBLISHED_SKY), "2\n");
}

#[test]
fn flights_that_crash_are_counted_like_those_that_pass() {
    assert_eq!(count("raiden", walled_sky(2)), "9\n");
    assert_eq!(count("raiden", walled_sky(3)), "21\n");
}

#[test]
fn a_count_is_exact_past_64_bits() {
    // Either lane will do on each row.
    let sky = format!("2 0\n{}", "0 0\n".repeat(100));
    assert_eq!(count("raiden", sky), format!("{}\n", 1u128 << 100));
}

#[test]
fn the_modulus_is_any_number_from_1_up() {
    let points = format!("1 {}", power_of_ten(100));
    for modulus in [1, 2, 1000, 6_193_152, u64::MAX.into(), 1 << 64, u128::MAX] {
        let expected = format!("{}\n", 6_193_152 % modulus);
        assert_eq!(count(&format!("hide-and-seek --mod {modulus}"), &points), expected);
    }
    assert_eq!(count("checker --mod 7", LOOPING_BOARD), "2\n");
    assert_eq!(count("checker --mod 1", "1 0"), "0\n");
    assert_eq!(count("raiden --mod 8", walled_sky(3)), "5\n");
}

#[test]
fn any_other_modulus_is_refused() {
    for modulus in ["0", "-3", "1e9", "2.5"] {
        run(&format!("count hide-and-seek --mod {modulus}"), "5 17").fails(2, &["--mod", "from 1 up"]);
    }
}
