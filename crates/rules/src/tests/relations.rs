//! Costs whose sign follows from how their parts are related.

use bestplay_base::aim::Aim;
use bestplay_compiler::analyses::Analysis;
use fastrand::Rng;

use super::agreement::check;
use super::shortcuts::{list, pick};
use super::{case, for_seeds, passes};

fn game(heights: &str, body: &str) -> String {
    format!(
        "let h = {heights} state at: 1..6 = 1 state d: -3..3 = -1 state a[1..2]: -2..2 = [1, -2]
         fn square(v) = v * v
         move go(j: at + 1..6) {{ {body}; a[j % 2 + 1] = j % 5 - 2; d = (d + j) % 7 - 3; at = j }}
         goal at == 6 minimize cost"
    )
}

fn may_gain(rules: &str) -> bool {
    Analysis::of(&passes::specialized(&case(rules)), Aim::Least).may_improve
}

#[test]
fn common_forms_are_known_not_to_be_negative() {
    for body in [
        "cost += d * d",
        "cost += 2 * d * d",
        "cost += d * j * d",
        "cost += d * d * d * d",
        "cost += d * (d - 1) / 2",
        "cost += (d + 1) * d",
        "cost += square(h[j] - h[at])",
        "cost += (h[j] - h[at]) * (h[j] - h[at])",
        "cost += (a[1] - d) * (a[1] - d)",
        "if j > 3 { d = -d }; cost += d * d",
        "cost += max(h[j], d) - min(h[j], d)",
        "cost += max(h[j], d) - d",
        "cost += h[at] - min(h[at], h[j])",
        "cost += if d < 0 { -d } else { d }",
        "cost += if h[j] > d { h[j] - d } else { d - h[j] }",
        "if h[j] > h[at] { cost += h[j] - h[at] }",
        "require h[j] <= h[at]; cost += h[at] - h[j]",
        "require h[j] <= h[at]; cost -= h[j] - h[at]",
        "cost += j - at",
        "cost += j - j / 2",
        "cost += j - j % 3",
    ] {
        let rules = game("[3, -4, 0, 5, -1, 2]", body);
        assert!(!may_gain(&rules), "{body}");
        check(&rules);
    }
}

/// Few leaves, so that equal parts are common.
fn term(random: &mut Rng, depth: usize) -> String {
    if depth == 0 || random.u8(..5) == 0 {
        return pick(random, &["d", "d", "e", "e", "a[1]", "h[j]", "j", "at", "1", "2"]).into();
    }
    let one = term(random, depth - 1);
    let other = if random.u8(..3) == 0 { one.clone() } else { term(random, depth - 1) };
    match random.u8(..9) {
        0..=1 => format!("({one} * {other})"),
        2..=3 => format!("({one} - {other})"),
        4 => format!("({one} + {other})"),
        5 => format!("{}({one}, {other})", pick(random, &["min", "max"])),
        6 => format!("({one} {} j)", pick(random, &["/", "%"])),
        _ => format!("(if {} {{ {one} }} else {{ {other} }})", test(random)),
    }
}

fn test(random: &mut Rng) -> String {
    format!("{} {} {}", term(random, 0), pick(random, &["<", "<=", ">", ">=", "==", "!="]), term(random, 0))
}

/// A cost that would not be negative, were it not for what may happen between its parts.
fn near_miss(random: &mut Rng) -> String {
    let mut one = term(random, 1);
    let mut other = term(random, 1);
    let change =
        pick(random, &["", "", "d = -d", "e = e - j", "a[1] = -a[1]", "for i in 1..j { e = 1 - e }"]);
    let change = if random.bool() { format!("if {} {{ {change} }}", test(random)) } else { change.into() };
    let setup = match random.u8(..5) {
        0 => format!("require {one} >= {other}; {change}"),
        1 => format!("if {} {{ require {one} >= {other} }}; {change}", test(random)),
        2 => {
            let setup = format!("let kept = {}({one}, {other}); {change}", pick(random, &["max", "min"]));
            one = "kept".into();
            setup
        }
        3 => return format!("let kept = {one}; for i in 1..j {{ cost += kept * {one}; {change} }}"),
        _ => return format!("let kept = {one}; {change}; cost += kept * ({one} + {})", random.i8(0..=2)),
    };
    if random.u8(..5) == 0 {
        std::mem::swap(&mut one, &mut other);
    }
    format!("{setup}; cost += {one} - {other}")
}

#[test]
fn no_relation_is_believed_that_does_not_hold() {
    let write = |seed| {
        let random = &mut Rng::with_seed(seed);
        let body =
            if random.u8(..4) == 0 { format!("cost += {}", term(random, 3)) } else { near_miss(random) };
        game(
            &list(random, 6, -5, 5),
            &format!("let e = h[at]; if d > 0 {{ e = a[2] }}; {body}").replace("; ;", ";"),
        )
    };
    let mut proved = 0;
    let mut all = 0;
    for_seeds(300, write, |_, rules| {
        passes::check(&case(rules), &check(rules));
        all += 1;
        proved += usize::from(!may_gain(rules));
    });
    assert!(5 * proved > all && 5 * (all - proved) > all, "{proved} of {all}");
}
