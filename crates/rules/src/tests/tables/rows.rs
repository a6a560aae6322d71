//! The moves of a row, index by index, against those of each position. The games need not have a table.

use std::collections::{BTreeSet, VecDeque};

use bestplay_base::tuning::Tuning;
use bestplay_compiler::objective::Objective;
use bestplay_engine::space::Halt;
use bestplay_puzzle::Playable;
use bestplay_solve::compiled::Task;
use bestplay_solve::rows::{Allowance, Axis, Listing, RowKey, RowMove, Rows, Target};
use bestplay_solve::word_space::{CompiledSpace, each_offer};

use super::super::generator::{Filters, program};
use super::super::{INTERPRETED, budget, case, for_seeds, with_options};
use super::generator::game;

const POSITIONS: usize = 40;

#[derive(Debug, PartialEq)]
enum Outcome {
    Over,
    Fault,
    /// Sorted: each with its row and index unless it finishes, and its points.
    Moves(Vec<(Option<(RowKey, i64)>, i64)>),
}

/// `None` if the row takes too long.
fn by_row(rows: &mut dyn Rows, axis: Axis, position: &[u64]) -> Option<Outcome> {
    let (row, index) = axis.locate(position);
    let mut listed = Vec::new();
    let (listing, _) = rows.list(row, Allowance { steps: 20_000, lone_steps: None }, &mut listed);
    if listing != Listing::Complete {
        return None;
    }
    let mut moves = Vec::new();
    for RowMove { transition, target, bounds, .. } in listed {
        // The indexes before it are filled too, so that the loops over vectors run.
        let at = |value| {
            let first = transition.first.max(index - 2);
            let len = (index - first + 1) as usize;
            let residuals = rows.residuals();
            let wide = residuals.filled::<i64>(value, first, len, &mut Vec::new())[len - 1];
            if residuals.outline(value).fits::<i16>() {
                assert_eq!(wide, residuals.filled::<i16>(value, first, len, &mut Vec::new())[len - 1].into());
            }
            wide
        };
        if !(transition.first..=transition.last).contains(&index) || at(transition.mask) == 0 {
            continue;
        }
        match target {
            Target::Over => return Some(Outcome::Over),
            Target::Fault => return Some(Outcome::Fault),
            Target::Finish => moves.push((None, at(transition.points))),
            Target::Row(row) => moves.push((Some((row, at(transition.next))), at(transition.points))),
        }
        assert!((bounds.0..=bounds.1).contains(&at(transition.points)));
    }
    moves.sort_unstable();
    Some(Outcome::Moves(moves))
}

/// Gives the number of positions that were compared, and of those whose row has shared the listing of another.
struct Comparing;

impl Task for Comparing {
    type Output = [u64; 2];

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<[u64; 2], Halt> {
        let space = space.words();
        let mut mover = space.mover();
        let [mut compared, mut shared] = [0; 2];
        for &axis in space.axes().unwrap_or_default() {
            let mut rows = space.rows(axis).unwrap();
            let mut waiting = VecDeque::from([space.start_words().to_vec()]);
            let mut seen = BTreeSet::new();
            let mut listed = BTreeSet::new();
            while let Some(position) = waiting.pop_front().filter(|_| seen.len() < POSITIONS) {
                if !seen.insert(position.clone()) {
                    continue;
                }
                let expected = match mover.offers(&position) {
                    Err(_) => Outcome::Fault,
                    Ok(None) => Outcome::Over,
                    Ok(Some(offers)) => {
                        let mut moves = Vec::new();
                        for (next, points) in each_offer(offers, position.len()) {
                            moves.push((next.map(|next| axis.locate(next)), points));
                            waiting.extend(next.map(<[u64]>::to_vec));
                        }
                        moves.sort_unstable();
                        Outcome::Moves(moves)
                    }
                };
                let shared_before = rows.shared();
                let Some(found) = by_row(&mut *rows, axis, &position) else { continue };
                assert_eq!(found, expected, "at {position:?} along {axis:?}");
                compared += 1;
                if listed.insert(axis.locate(&position).0) {
                    shared += rows.shared() - shared_before;
                }
            }
        }
        Ok([compared, shared])
    }
}

#[test]
fn each_index_of_a_row_has_the_moves_of_its_position() {
    let writers: [fn(u64) -> String; 2] = [|seed| program(seed, Filters::Where), game];
    for write in writers {
        let [mut compared, mut shared] = [0; 2];
        for_seeds(150, write, |_, rules| {
            let case = with_options(&case(rules), INTERPRETED);
            let counts = case
                .query(&case.start(), Objective::FIRST, &budget(None), |game| game.run(&Comparing))
                .map_err(super::message)
                .unwrap();
            compared += counts[0];
            shared += counts[1];
        });
        println!("{compared} positions, {shared} shared listings");
        assert!(compared > 1000 && shared > 100);
    }
}

/// Lists the first row as a search would.
struct ListingFirst;

impl Task for ListingFirst {
    type Output = (Listing, u64);

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Self::Output, Halt> {
        let space = space.words();
        let axis = space.axes().unwrap()[0];
        let allowance = Allowance { steps: 1 << 21, lone_steps: Some(Tuning::TINY.batches.free_lone_steps) };
        let (row, _) = axis.locate(space.start_words());
        Ok(space.rows(axis).unwrap().list(row, allowance, &mut Vec::new()))
    }
}

#[test]
fn a_row_whose_indexes_share_little_is_given_up_soon() {
    let edges = "move go(i: 1..2000 where t[i] == at) { at = i }";
    let search = "move go { let low = 1; let high = 2000
        while low < high { let middle = (low + high) / 2; if middle > t[at] { high = middle } else { low = middle + 1 } }
        at = low }";
    for moves in [edges, search] {
        let rules = format!(
            "let t[i in 1..2000] = 1 + i * i % 1999\nstate at: 1..2000\n{moves}\ngoal at == 7\nminimize moves"
        );
        let case = with_options(&case(&rules), INTERPRETED);
        let listed =
            case.query(&case.start(), Objective::FIRST, &budget(None), |game| game.run(&ListingFirst));
        let (listing, steps) = listed.map_err(super::message).unwrap();
        assert!(listing == Listing::Irregular && steps < 20_000, "{moves}: {listing:?} after {steps} steps");
    }
}
