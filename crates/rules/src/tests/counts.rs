//! Counts that are capped, reduced or long, held to the exact count.

use bestplay_base::budget::{Budget, Limits};
use bestplay_base::count::Count;
use bestplay_base::plays::Facts;
use bestplay_base::tally::Counting;
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Case, Playable, Solvable, Want};
use bestplay_solve::compiled::RunOptions;
use dashu_int::UBig;
use fastrand::Rng;

use super::answers::{Tally, answers};
use super::{INTERPRETED, budget, case, for_seeds, message, tables, with_options};

const FUNCTIONS: &str = "let a = [3, 1, 4]
    fn rest(x, m) = x % m
    fn twice(x) = rest(2 * x, 9)
    fn shown(x) -> int { if x < 3 { return -1 } let r = x % 5; return r + a[2] }";

fn with_answer(answer: &str) -> String {
    format!("{FUNCTIONS} state x: 0..1 move on {{ x += 1 }} goal x == 1 minimize moves answer \"{answer}\"")
}

fn number(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        let leaves = ["count", "count", "count", "count", "0", "1", "2", "7", "(-3)", "40", "best", "a[3]"];
        return random.choice(leaves).unwrap().into();
    }
    let [one, other] = [depth - 1, random.u32(..depth)].map(|depth| number(random, depth));
    let constant = random.choice(["2", "3", "7", "10", "(-4)", "0", "best"]).unwrap();
    match random.u32(..16) {
        0 => format!("({one} + {other})"),
        1 => format!("({other} - {one})"),
        2 => format!("({one} * {other})"),
        3 => format!("({one} / {constant})"),
        4..=6 => format!("({one} % {constant})"),
        7 => format!("min({one}, {other})"),
        8 => format!("max({other}, {one})"),
        9 => format!("{}({one})", random.choice(["abs", "-", "isqrt", "twice", "shown"]).unwrap()),
        10 => format!("rest({one}, {constant})"),
        11 => format!(
            "sum(i{depth} in 2..3: {one} % {})",
            if random.bool() { format!("i{depth}") } else { "6".into() }
        ),
        12 => format!("int({})", test(random, depth - 1)),
        _ => format!("(if {} {{ {other} }} else {{ {one} }})", test(random, depth - 1)),
    }
}

fn test(random: &mut Rng, depth: u32) -> String {
    let [one, other] = [depth, 0].map(|depth| number(random, depth));
    match random.u32(..8) {
        0 => format!("{one} in {other}..50"),
        1 => format!("not {one} > {other}"),
        2 => format!("({} and {one} < 9)", test(random, 0)),
        3 => format!("({one} >= 5 or {})", test(random, 0)),
        _ => format!("{one} {} {other}", random.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap()),
    }
}

#[test]
fn an_answer_cannot_tell_the_count_from_what_is_counted_for_it() {
    let write = |seed| {
        let random = &mut Rng::with_seed(seed);
        with_answer(&match seed % 3 {
            0 => format!(
                "{{if {} {{ {} }} else {{ {} }}}}",
                test(random, 1),
                number(random, 1),
                number(random, 2)
            ),
            1 => format!("{{{}}} {{{}}}", number(random, 1), test(random, 1)),
            _ => format!("{{{}}}", number(random, 3)),
        })
    };
    let mut kinds = [0; 3];
    for_seeds(900, write, |_, rules| {
        let format = case(rules).format();
        let Some(counting) = &format.counting else { return };
        let budget = budget(None);
        let text = |count: UBig| {
            let facts = Facts { best: 3.into(), count: Count::finite(count), ..Facts::default() };
            format.pieces.iter().map(|piece| piece.text(&facts, &budget).map_err(message)).collect::<Vec<_>>()
        };
        let near_powers = [8, 32, 63, 64, 65, 130, 300]
            .into_iter()
            .flat_map(|bits| (0..4u8).map(move |more| (UBig::ONE << bits) - 2u8 + more));
        for count in (1..70u8).map(UBig::from).chain(near_powers).filter(|_| *counting != Counting::Exact) {
            assert_eq!(text(counting.reduce(count.clone())), text(count), "{counting:?}");
        }
        kinds[match counting {
            Counting::Exact => 0,
            Counting::Modulo(_) => 1,
            Counting::Capped { .. } => 2,
        }] += 1;
    });
    assert!(kinds.iter().all(|&answers| answers > 80), "{kinds:?}");
}

#[test]
fn no_more_is_counted_than_the_answer_needs() {
    let modulo = |modulus: u32| Counting::Modulo(modulus.into());
    let capped = |cap: u32, period: u32| Counting::Capped { cap: cap.into(), period: period.into() };
    for (answer, expected) in [
        ("{count / 2 % 7}", modulo(14)),
        ("{count % 4} {(count - best) % 6}", modulo(12)),
        ("{rest(count, 11)} {twice(count)}", modulo(99)),
        ("{sum(i in 1..2: count % 5)}", modulo(5)),
        ("{if count == 0 { -1 } else { count % 7 }}", capped(1, 7)),
        ("{count > 1}", capped(2, 2)),
        ("{min(count, 100)}", capped(128, 128)),
        ("{if count <= 3 { a[count] } else { 0 }}", capped(4, 4)),
        ("{shown(count)}", capped(4, 5)),
        ("{count % 7} {count}", Counting::Exact),
        ("{count % best}", Counting::Exact),
    ] {
        assert_eq!(case(&with_answer(answer)).format().counting, Some(expected), "{answer}");
    }
}

/// Sums of small steps in a few rows, up or down, whose counts pass 128 bits.
fn long_counts(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let (low, length, rows) = (random.i32(-9..40), random.i32(150..260), random.u32(0..3));
    let (start, end, sign) = if random.bool() { (low, low + length, '+') } else { (low + length, low, '-') };
    let (faces, across) = (random.u32(2..5), random.i32(-1..4));
    let score = random.choice(["count plays", "minimize a"]).unwrap();
    let points = if score == "count plays" { "" } else { "a += int(x % 7 == 0)" };
    let within = format!("require x in {low}..{}", low + length);
    format!(
        "state r: 0..{rows}\nstate x: -50..400 = {start}\n\
         move roll(d: 1..{faces}) {{ x {sign}= d; {within}; {points} }}\n\
         move down {{ require r < {rows}; r += 1; x {sign}= {across}; {within} }}\n\
         goal r == {rows} and x == {end}\n{score}"
    )
}

#[test]
fn every_way_of_counting_agrees_with_the_exact_count_of_the_plain_search() {
    let moduli = [1 << 31, u64::MAX.into(), 1 << 64, (1 << 64) + 1, 1 << 127, u128::MAX];
    let caps: [(u128, u128); 7] =
        [(1, 1), (1, 3), (2, 2), (4, 7), (1 << 30, 1 << 30), (1 << 62, 1 << 62), (1 << 64, 3 << 64)];
    let mut countings = Vec::from(moduli.map(|modulus| Counting::Modulo(modulus.into())));
    countings.extend(caps.map(|(cap, period)| Counting::Capped { cap: cap.into(), period: period.into() }));
    let tally = Tally::default();
    let write = |seed| if seed % 2 == 0 { long_counts(seed) } else { tables::generator::game(seed) };
    for_seeds(40, write, |seed, rules| {
        let budget = budget(None).with_listener(&tally);
        let case = with_options(&case(rules), INTERPRETED);
        let Ok(plain) = answers(&case, Choice::Only(Method::BellmanFord), &budget) else { return };
        let Some((_, Some(exact), _)) = &plain.solved[1] else { return };
        if seed % 2 == 0 {
            assert_eq!(
                answers(&case, Choice::Only(Method::Table), &budget),
                answers(&case, Choice::Plain, &budget)
            );
        }
        for choice in [Choice::Only(Method::Table), Choice::Only(Method::Stages), Choice::Plain] {
            let mut case = case.clone();
            case.run_options = RunOptions { choice, ..INTERPRETED };
            for counting in &countings {
                let expected =
                    exact.number().map_or(Count::INFINITE, |it| Count::finite(counting.reduce(it.clone())));
                match case.solve(&case.start(), &Want::SCORE.and_count(counting.clone()), &budget) {
                    Ok(solved) => {
                        assert_eq!(solved.unwrap().count, Some(expected), "{choice:?} {counting:?}")
                    }
                    Err(failure) => assert!(message(failure).contains("cannot be used")),
                }
            }
        }
    });
    assert!(tally.taken("rows abreast") > 10);
}

#[test]
fn a_table_has_cells_only_for_what_plays_may_reach() {
    // Whole rows would take 48 GB.
    let rules = "state i: 0..20, x: -1000000000..1000000000 = 0
        move stay { i += 1 } move up { i += 1; x += 3; require x <= 30 } move down { i += 1; x -= 3; require x >= -99 }
        goal i == 20 maximize moves";
    let budget = Budget::new(Limits { memory: Some(3 << 30), ..Limits::default() }, None);
    let [table, plain] = [Choice::Only(Method::Table), Choice::Plain]
        .map(|choice| answers(&case(rules), choice, &budget).unwrap());
    assert_eq!(table, plain);
}
