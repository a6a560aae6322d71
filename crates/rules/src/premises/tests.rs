//! The ranges here are too wide for chance to meet the assumptions.

use std::time::{Duration, Instant};

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::tuning::Tuning;
use bestplay_input as input;
use bestplay_input::{Bounds, Scale, Schema, Settings, Term, Values, draw_case, shrink};
use bestplay_language::CheckedRules;
use bestplay_text::Reader;
use fastrand::Rng;

use crate::schema::schema;

const ANY: Scale = Scale::ANY;
const LARGEST: Scale = Scale { size: None, is_max: true, ..Scale::ANY };
const BILLION: i64 = 1_000_000_000;

fn load(declarations: &str) -> Schema {
    let rules = format!("{} goal true minimize moves", declarations.replace("WIDE", "1..1000000000"));
    schema(
        &CheckedRules::load("rules", rules.as_bytes()).unwrap_or_else(|error| panic!("{error}")),
        bestplay_solve::compiled::RunOptions::DEFAULT,
    )
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn draw(schema: &Schema, scale: Scale, seed: u64) -> Values {
    draw_case(schema, &Settings::default(), scale, &mut Random::new(seed), &Budget::default()).unwrap()
}

/// Asserts that `holds` is true of the numbers of several drawn inputs.
#[track_caller]
fn each_drawn(declarations: &str, scale: Scale, holds: impl Fn(&[i64]) -> bool) {
    let schema = load(declarations);
    for seed in 0..10 {
        let drawn = numbers(&input::write(&schema, &[draw(&schema, scale, seed)]));
        assert!(holds(&drawn), "seed {seed}: {:?}", &drawn[..drawn.len().min(20)]);
    }
}

fn read(schema: &Schema, text: &str) -> Option<Values> {
    let mut text = Reader::new("input", text.as_bytes()).unwrap();
    input::read(schema, &mut text, &Settings::default(), &Budget::default().tuned(&Tuning::TINY)).ok()?.pop()
}

#[test]
fn a_chain_of_sizes_leaves_just_the_room_that_it_needs() {
    let rules = "input a: 1..900, b: 1..900, c: 1..900 assume a < b and not (b >= c)
                 input x[1..a]: 0..1, y[1..b]: 0..1, z[1..c]: 0..1";
    each_drawn(rules, LARGEST, |it| it[..3] == [898, 899, 900]);
    each_drawn(rules, Scale { size: Some(10), is_max: true, ..Scale::ANY }, |it| it[..3] == [8, 9, 10]);
    each_drawn(rules, Scale::within(3), |it| it[..3] == [1, 2, 3]);
}

#[test]
fn equations_are_solved_for_the_last_value() {
    let rules = "input a: WIDE, b: WIDE, c: WIDE let both = a + b assume both + c == 123456789";
    each_drawn(rules, ANY, |it| it.iter().sum::<i64>() == 123_456_789);
    let rules = "input h: 100..999, w: 100..999, area: WIDE assume area == h * w + 1";
    each_drawn(rules, ANY, |it| it[2] == it[0] * it[1] + 1);
}

#[test]
fn each_of_many_lines_meets_its_own_assumption() {
    let rules = "input m: 1..3000
                 input for i in 1..m { from: WIDE, to: WIDE; assume from < to and to <= from + i }";
    let are_near = |it: &[i64]| it.chunks(2).zip(1..).all(|(line, i)| (1..=i).contains(&(line[1] - line[0])));
    each_drawn(rules, LARGEST, |it| it[0] == 3000 && are_near(&it[1..]));
}

#[test]
fn cells_differ_where_a_later_assumption_says_so() {
    let rules = "input m: 1..3000 input for i in 1..m { from: 1..2, to: 1..2 }
                 assume all(i in 1..m: from[i] != to[i])";
    each_drawn(rules, LARGEST, |it| it[0] == 3000 && it[1..].chunks(2).all(|line| line[0] != line[1]));
}

#[test]
fn a_limit_on_a_sum_is_met_at_full_size_wherever_it_is_read() {
    let assume = "assume sum(i in 1..n: a[i]) <= m";
    let sum = |cells: &[i64]| cells.iter().sum::<i64>();
    let rules = format!("input n: 1..3000, m: 1..3500, a[1..n]: WIDE {assume}");
    each_drawn(&rules, LARGEST, |it| it[0] == 3000 && sum(&it[2..]) <= it[1]);
    let rules = format!("input m: 1..3500, n: 1..3000 input for i in 1..n {{ a: WIDE }} {assume}");
    each_drawn(&rules, LARGEST, |it| it[1] == 3000 && sum(&it[2..]) <= it[0]);
    let rules = format!("input n: 1..3000, a[1..n]: WIDE, m: 1..3500 {assume}");
    each_drawn(&rules, LARGEST, |it| it[0] == 3000 && sum(&it[1..=3000]) <= it[3001]);
    let rules = "input a[1..*]: -1000000000..1000000000 assume sum(i in 1..len(a): a[i]) == 777777";
    each_drawn(rules, ANY, |it| sum(it) == 777_777);
}

#[test]
fn the_lengths_of_lines_reach_a_total_that_is_not_round() {
    let rules = "input n: 1..100 input for i in 1..n { k: 0..5000, a[1..k]: 0..9 }
                 assume sum(i in 1..n: k[i]) <= 4321";
    each_drawn(rules, LARGEST, |it| it.len() == 1 + 100 + 4321);
}

#[test]
fn a_limit_for_tests_outweighs_the_size() {
    let rules = "input n: WIDE, m: WIDE tests keep n >= 5 and m in n + 70..n + 71";
    each_drawn(rules, Scale::within(2), |it| it == [5, 75]);
}

#[test]
fn a_formula_waits_until_the_lines_that_it_reads_are_whole() {
    let rules = "input for i in 1..3 { a: 5..9, b: 0..5 } assume all(i in 1..3: b[i] <= a[3])";
    each_drawn(rules, ANY, |it| it.len() == 6);
}

#[test]
fn values_that_are_tied_shrink_together() {
    let schema = load("input m: WIDE, n: 1..50, a[1..n]: WIDE assume sum(i in 1..n: a[i]) == m");
    let case = read(&schema, &format!("{BILLION} 3  123456789 376543211 500000000")).unwrap();
    let deadline = Instant::now() + Duration::from_secs(3600);
    let mut has_two_cells = |text: &str| Some(numbers(text)[1] >= 2);
    let settings = Settings::default();
    let budget = Budget::default();
    let (smallest, _) = shrink(&schema, &settings, vec![case], &budget, deadline, &mut has_two_cells);
    assert_eq!(numbers(&input::write(&schema, &smallest)), [2, 2, 1, 1]);
}

fn comparison(random: &mut Rng, terms: &[&str]) -> String {
    let mut side = || {
        let term = random.choice(terms).unwrap();
        match random.u8(..4) {
            0 => format!("{term} + {}", random.choice(terms).unwrap()),
            1 => format!("{} * {term} - {}", random.i8(-2..4), random.u8(..3)),
            _ => term.to_string(),
        }
    };
    let sides = [side(), side()];
    sides.join(random.choice(["<", "<=", "==", "!=", ">=", ">"]).unwrap())
}

/// The assumptions' own tests are the twin here.
#[test]
fn the_constraints_never_rule_out_a_valid_input() {
    let mut random = Rng::with_seed(1);
    let budget = Budget::default();
    let mut narrowed = 0;
    for _ in 0..300 {
        let single =
            ["p", "n", "q", "1", "p * n", "sum(i in 1..n: a[i])", "sum(i in 1..n: a[i] - b[i])", "len(b)"];
        let of_cells = ["p", "n", "q", "i", "a[i]", "b[i]", "a[i]", "b[i]"];
        let rules = format!(
            "input p: -2..2, n: {}..2 input for i in 1..n {{ a: -1..2, b: 0..i + 1 }} input q: -1..3
             assume {} assume all(i in 1..n: {})",
            random.u8(..2),
            comparison(&mut random, &single),
            comparison(&mut random, &of_cells),
        );
        let schema = load(&rules);
        for _ in 0..100 {
            let lines = random.usize(..3);
            let mut text = format!("{} {lines}", random.i8(-2..3));
            for _ in 0..lines {
                text += &format!(" {} {}", random.i8(-1..3), random.u8(..3));
            }
            text += &format!(" {}", random.i8(-1..4));
            let Some(values) = read(&schema, &text) else { continue };
            let bounds =
                Bounds { constraints: &schema.constraints, values: &values, size: None, budget: &budget };
            for slot in schema.fields().map(|field| field.slot) {
                let cells = &values.0[slot].cells;
                for (at, cell) in cells.iter().enumerate() {
                    let left = bounds.narrow(slot, Some(at), -99..=99);
                    assert!(left.contains(&cell) && bounds.admits(slot, at, cell), "{rules} on {text}");
                    narrowed += usize::from(left != (-99..=99));
                }
                if !schema.constraints.on(Term::Sum(slot)).is_empty() {
                    let (least, most) = bounds.sums(slot, cells.len(), &(-99..=99));
                    assert!((least..=most).contains(&cells.iter().sum::<i64>().into()), "{rules} on {text}");
                }
            }
        }
    }
    assert!(narrowed > 3000, "only {narrowed} ranges were narrowed");
}
