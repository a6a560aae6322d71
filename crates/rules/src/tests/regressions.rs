//! Small programs that the compiler once got wrong.

use super::agreement::check;
use super::survey::through_space;
use super::{INTERPRETED, NATIVE, budget, case, verdict, with_options};

#[test]
pub(in crate::tests) fn a_loop_whose_first_round_always_leaves_it() {
    check("state x: 0..9 move m { for i in x..5 { x += 1; break } } goal x == 4 minimize moves");
}

#[test]
pub(in crate::tests) fn a_range_test_on_a_value_that_always_faults() {
    check("state x: 0..9 move m { require x in 0..1 / 0; x = 4 } goal x == 4 minimize moves");
}

#[test]
fn unrolled_parameters_count_towards_the_limit_on_moves() {
    let rules =
        "state x: 0..1 move m(p: 1..1000000, q: 1..10 where p < q) { x = 1 } goal x == 1 minimize moves";
    assert_eq!(through_space(&case(rules), NATIVE).0[0].moves, None);
}

#[test]
fn characters_that_lie_far_apart_do_not_fill_the_memory() {
    let variable = |at| format!("state c{at}: \"a\u{10fffd}\" move m{at} {{ c{at} = '\u{10fffd}' }}\n");
    let rules = (0..100).map(variable).collect::<String>() + "goal c0 != 'a' minimize moves";
    assert!(verdict(&case(&rules), &budget(None)).unwrap_err().contains("too far apart"));
}

#[test]
fn rules_too_large_to_study_still_stop_at_the_first_goal() {
    let nest = format!(
        "{}a[0] = 1{}",
        "for i in x..x { let y = 0; while y < 1 { y += 1; ".repeat(12),
        " } }".repeat(12)
    );
    let rules = format!(
        "state x: 0..2 state a[0..0]: 0..1 state done: bool
         move m {{ {nest}; x += 1 }} move quit {{ done = true }} goal done minimize moves"
    );
    let case = with_options(&case(&rules), INTERPRETED);
    assert_eq!(verdict(&case, &budget(None)).unwrap().unwrap().0, 1);
}
