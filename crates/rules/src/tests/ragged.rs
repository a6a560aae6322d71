//! Input whose rows differ in length, against the same values in a padded list.

use fastrand::Rng;

use super::agreement::{check, check_case};
use super::{budget, read, seeds};

const WIDEST: i64 = 4;

/// Moves that read `cell(i, j)`, now and then outside a row or outside the lines.
fn moves(random: &mut Rng, rows: usize) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let own = "first[at]..first[at] + length(at) - 1";
    let near =
        pick(&[own, own, own, "first[at] - 1..first[at]", "first[at]..first[at] + length(at)", "0..1"]);
    let cost = pick(&[
        "length(at)",
        "length(at + 1)",
        "sum(i in 1..at, k in first[i]..first[i] + length(i) - 1: cell(i, k))",
        "if length(1) > 0 { cell(1, first[1]) } else { 7 }",
        "if at > 1 { cell(at, j) } else { 0 }",
        "cell(2, 1)",
    ]);
    format!(
        "state at: 1..{rows} = 1
         move go(j: {near}) {{ cost += {cost}; at = cell(at, j) }}
         goal at == {rows} minimize cost"
    )
}

#[test]
pub(in crate::tests) fn a_ragged_array_gives_the_same_as_a_padded_one() {
    let mut faulty = 0;
    let mut solved = 0;
    for seed in seeds(150) {
        let mut random = Rng::with_seed(seed);
        let rows = random.usize(2..8);
        let shortest = random.i64(0..=WIDEST);
        let lowest = [1, 1, -2, i64::MIN + 1, i64::MAX - 9][random.usize(..5)];
        let spread = random.i64(0..3);
        let mut input = String::new();
        let mut firsts = vec![];
        let mut lengths = vec![];
        let mut padded = vec![];
        for _ in 0..rows {
            let first = lowest + random.i64(0..=spread);
            let length = random.i64(shortest..=WIDEST);
            let cells: Vec<_> = (0..WIDEST).map(|_| random.usize(1..=rows)).collect();
            input += &format!("{first} {length}");
            input.extend(cells[..length as usize].iter().map(|cell| format!(" {cell}")));
            input += "\n";
            firsts.push(first);
            lengths.push(length);
            padded.push(cells);
        }
        let moves = moves(&mut random, rows);
        let ragged = format!(
            "input for i in 1..{rows} {{
                 first: {lowest}..{lowest} + 2, k: 0..{WIDEST}, a[first..first + k - 1]: 1..{rows}
             }}
             fn length(i) = len(a[i]) fn cell(i, j) = a[i][j] {moves}"
        );
        let even = format!(
            "let first = {firsts:?} let k = {lengths:?} let a = {padded:?}
             fn length(i) = k[i] fn cell(i, j) = a[i][j - first[i] + 1] / int(j - first[i] < k[i]) {moves}"
        );
        let survey = check_case(read(&ragged, &input, &budget(None)).unwrap());
        assert_eq!(survey.entries, check(&even).entries, "{ragged}\n{input}");
        faulty += usize::from(survey.has_fault());
        solved += usize::from(!survey.has_fault() && survey.entries.len() > 2);
    }
    assert!(faulty > 10 && solved > 10, "{faulty} fault and {solved} are solved");
}
