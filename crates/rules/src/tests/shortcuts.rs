//! Random programs that are sure to meet the compiler's rarer shortcuts.

use bestplay_compiler::layout::Layout;
use bestplay_compiler::passes::Pass;
use fastrand::Rng;

use super::agreement::check;
use super::{case, for_seeds, passes};

/// Checks the programs that `write` makes. `pass` must change most of them.
fn check_all(write: impl Fn(&mut Rng) -> String, pass: Pass) {
    let mut all = 0;
    let mut changed = 0;
    for_seeds(
        60,
        |seed| write(&mut Rng::with_seed(seed)),
        |_, rules| {
            all += 1;
            changed += usize::from(passes::check(&case(rules), &check(rules)).contains(&pass));
        },
    );
    assert!(2 * changed > all, "only {changed} of {all} are changed");
}

pub(super) fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

pub(super) fn list(random: &mut Rng, len: usize, low: i64, high: i64) -> String {
    format!("{:?}", (0..len).map(|_| random.i64(low..=high)).collect::<Vec<_>>())
}

#[test]
fn a_fold_by_tables_gives_the_same_as_round_by_round() {
    let write = |random: &mut Rng| {
        let len = random.usize(4..40);
        let low = random.i64(-3..3);
        let values = random.i64(2..=12);
        let high = low + values - 1;
        let first = random.usize(1..len - 2);
        let last = random.usize(first + 2..=len.min(first + 14));
        let one = random.i64(low..=high);
        let other = random.i64(low..=high);
        let round = pick(random, &["a[i] * i", "weight[i] - a[i]", "int(a[i] > 0) * weight[i]", "9 / a[i]"]);
        let fold = match pick(random, &["sum", "min", "max", "count", "all", "any"]) {
            fold @ ("sum" | "min" | "max") => format!("{fold}(i in {first}..{last}: {round})"),
            "count" => format!("count(i in {first}..{last}: {round} > {one})"),
            fold => format!("int({fold}(i in {first}..{last}: a[i] != {one}))"),
        };
        // Before the fold, a cell may be set, and may for now be outside its range.
        let before = pick(random, &["", "", "a[p] = a[1];", "a[p] = a[1];", "a[p] += 1;"]);
        format!(
            "let weight = {} let cells = {} state pad: 0..{} state a[1..{len}]: {low}..{high} = cells
             move m(p: {first}..{last}) {{
                 {before} cost += 9999 + {fold}; a[p] = (a[p] + p) % {values} + {low}; pad = 0
             }}
             goal a[{last}] == {other} and a[{first}] == {one} minimize cost",
            list(random, len, -9, 9),
            list(random, len, low, high),
            1u64 << random.u32(..62),
        )
    };
    check_all(write, Pass::Tabulate);
}

#[test]
fn arrays_in_the_order_of_a_lookup_give_the_same_as_by_index() {
    let write = |random: &mut Rng| {
        let len = random.usize(1..40);
        let cities = random.i64(2..9);
        let fares = len + 1 - random.usize(..=2).min(len);
        let body = pick(
            random,
            &[
                "at = to[i]; price += fare[i]",
                "at = to[i]; price += from[i] + i",
                "let j = i; at = to[j]; j = 1; price += fare[j]",
                "let j = i; if at > 2 { j = 1 } price += fare[j] + to[i]; at = to[j]",
                "at = to[i]; price += sum(j in 1..i where from[j] == at: to[j] + from[i])",
            ],
        );
        format!(
            "let from = {} let to = {} let fare = {} state at: 1..{cities} = 1
             move fly(i: {}..{len} where from[i] == at) {{ {body} }} goal at == {cities} minimize price",
            list(random, len, 1, cities),
            list(random, len, 1, cities),
            list(random, fares, 0, 5_000_000_000),
            random.u8(1..=2),
        )
    };
    check_all(write, Pass::Lookups);
}

#[test]
fn a_last_test_without_a_branch_drops_the_same_moves() {
    let write = |random: &mut Rng| {
        let len = random.usize(5..30);
        let after =
            pick(random, &["", "y = 1 - y", "cost += x", "y += wall[x]", "cost += 6 / (1 - wall[x])"]);
        format!(
            "let wall = {} state x: 1..{len} = 1 state y: 0..1
             move m(step: -2..{}) {{ x += step; cost += 1; require x in 1..{len} and wall[x] == 0; {after} }}
             goal x >= {len} - 1 minimize cost",
            list(random, len, 0, 1),
            random.u8(1..40),
        )
    };
    check_all(write, Pass::Predicate);
}

#[test]
fn keys_that_lie_far_apart_find_the_same_matches() {
    let write = |random: &mut Rng| {
        let len = random.usize(2..30);
        let scale = pick(random, &["1000003", "-1000003", "1000000000000"]);
        format!(
            "let near = {} let from[i in 1..{len}] = near[i] * {scale} let to = {} state at: 0..9 = near[1]
             move fly(i: 1..{len} where from[i] == at * {scale} and to[i] != 3) {{ at = to[i] }}
             move on {{ at = (at + 1) % 10 }} goal false minimize moves",
            list(random, len, 1, 8),
            list(random, len, 0, 9),
        )
    };
    check_all(write, Pass::Lookups);
}

#[test]
fn what_moves_share_is_the_same_worked_out_once() {
    let write = |random: &mut Rng| {
        let body =
            pick(random, &["a[i] * w[i]", "w[a[i]] / 2", "if a[i] == p { i } else { 9 }", "w[a[i] + x]"]);
        let between =
            pick(random, &["", "", "a[2] = q;", "x = 1 - x;", "for k in 0..x { a[1] = f(p) % 3 + 1 };"]);
        format!(
            "let w = {} state a[1..4]: 1..{} = 1 state x: 0..1
             fn f(p) = sum(i in 1..4: {body})
             move m(p: 1..3, q: 1..3) {{ require f(q) != p + 9; {between} cost += f(p); a[p + x] = q }}
             move flip {{ x = 1 - x }} goal a[3] == 3 minimize cost",
            list(random, 40, 0, 9),
            pick(random, &["3", "30", "40"]),
        )
    };
    check_all(write, Pass::Hoist);
}

#[test]
fn any_position_of_128_bits_fits_two_words_and_means_the_same() {
    let write = |seed| {
        let random = &mut Rng::with_seed(seed);
        let bits = random.u32(3..=43);
        let cells = random.u32(65u32.div_ceil(bits)..=(126 / bits));
        let most = (1i64 << bits) - 1;
        let pad = (1i64 << random.u32(1..=(128 - cells * bits).min(62))) - 1;
        let declarations = [
            format!("state a[1..{cells}]: 0..{most} = {}", random.i64(0..=most)),
            format!("state pad: 0..{pad} = {pad}"),
        ];
        let first = random.usize(..2);
        format!(
            "{} {} move m(p: 1..{cells}, q: p..min(p + 1, {cells})) {{
                 a[q] = {most} - a[p] / 3 + {}; require a[q] <= {most}; pad = (pad + a[{cells}]) % ({pad} + 1); a[{}] = p % 8
             }}
             goal a[1] == 0 minimize moves",
            declarations[first], declarations[1 - first], random.u8(..2), random.u32(1..=cells),
        )
    };
    for_seeds(30, write, |_, rules| {
        let case = case(rules);
        assert_eq!(Layout::new(&case.rules.program, &case.instance, None).unwrap().words(), 2);
        passes::check(&case, &check(rules));
    });
}
