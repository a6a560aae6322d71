//! One row, changed in place: the method `tree`.
//!
//! It takes games in which each move keeps the index of its row or sets it, for points that are the same on a whole range. In
//! the longest rising subsequence, `leave` keeps `last`, and `take` sets it to `x[i]` wherever `last < x[i]`. So a row is the one
//! after it, but for one range that is offered one value. A tree over the indexes that occur does that in logarithmic time.
//!
//! For such trees, see Bentley, "Solutions to Klee's Rectangle Problems" (1977).

mod chains;
mod filling;
mod glance;
mod listing;
mod maps;
mod rows;

use bestplay_base::budget::Budget;
use bestplay_base::listener::Obstacle;
use bestplay_compiler::evaluator::pieces;
use bestplay_compiler::ir::Routine;
use bestplay_compiler::passes::{Pass, Pipeline};
use bestplay_engine::methods::walk::signed_cost;
use bestplay_engine::methods::{Found, Keep, Reply, Request};
use bestplay_engine::space::Halt;
use chains::Chains;
use filling::Filling;
use listing::{Lister, obstacle_of};
use rows::{Axis, Rows};

use super::on_words::best_plays;
use super::semiring::{Best, Semiring, Uncounted, with_semiring};
use super::unfit::Miss;
use crate::word_space::{NativeRules, WordSpace};

const TOO_WIDE: &str = "the scores may span too much of 64 bits";

pub(super) fn search(space: &dyn WordSpace, request: &Request, budget: &Budget) -> Result<Reply<i64>, Halt> {
    let Some(rules) = space.native_rules().filter(|rules| rules.layout.words() <= 2) else {
        return Ok(Reply::unfit("it takes only native code on positions of two words, and no `unordered`"));
    };
    let moves = rules.ends_and_moves(&mut Pipeline::new(budget))?;
    let shortest = if request.is_insisted() { 1 } else { budget.tuning().tables.shortest_row as u64 };
    let indexes = |array: usize| rules.instance.allowed[moves.arrays[array].variable].last_index() + 1;
    let is_moved = |array: usize| rules.layout.moved().contains(&moves.arrays[array].variable);
    let mut axes: Vec<usize> = (0..moves.arrays.len()).collect();
    axes.retain(|&array| pieces::is_axis(&moves, array) && is_moved(array) && indexes(array) >= shortest);
    axes.sort_by_key(|&array| std::cmp::Reverse((indexes(array), moves.arrays[array].variable)));
    let mut first_obstacle = None;
    for array in axes {
        match along(array, &moves, space, rules, request, budget) {
            Ok(reply) => return Ok(reply),
            Err(Miss::Halted(halt)) => return Err(halt),
            Err(Miss::Unfit(obstacle)) => first_obstacle = first_obstacle.or(Some(obstacle)),
        }
    }
    Ok(Reply::Unfit(
        first_obstacle.unwrap_or(Obstacle::new("no variable has a range that is long enough for a row")),
    ))
}

/// The number with this `array` is the axis.
fn along<'a>(
    array: usize,
    moves: &Routine<'a>,
    space: &dyn WordSpace,
    rules: NativeRules<'a>,
    request: &Request,
    budget: &Budget,
) -> Result<Reply<i64>, Miss> {
    if let Some(near_miss) = pieces::near_miss(moves, array) {
        return Err(Miss::Unfit(obstacle_of(near_miss, rules)));
    }
    let shift = rules.layout.spots[moves.arrays[array].variable].lowest_bit(0);
    if !request.is_insisted()
        && let Some(obstacle) = glance::obstacle(space, shift)
    {
        budget.listener().took("no tree, at a glance");
        return Err(Miss::Unfit(obstacle));
    }
    let axis = Axis::of(rules, moves.arrays[array].variable)
        .ok_or(Miss::unfit("the other variables allow too many rows"))?;
    // Where moves may gain or ties are counted, any other method goes through all rows too.
    let properties = space.properties();
    let visits_all =
        properties.may_improve || properties.are_moves_free && request.keep_for_count() != Keep::Score;
    let tuning = budget.tuning();
    let foreseen = tuning.prices.tree_update * (1 << axis.key_bits);
    if foreseen > request.most_foreseen && !visits_all {
        return Ok(Reply::Foresees(foreseen));
    }

    let mut moves = moves.clone();
    let mut pipeline = Pipeline::new(budget);
    pipeline.specialize(&mut moves)?;
    for pass in [Pass::DropNotes, Pass::Lookups] {
        pipeline.run(pass, &mut moves, None)?;
    }
    let mut lister = Lister::new(rules, &moves, array, tuning.batches.offer_words / 2, budget)?;
    let (key, start) = axis.locate(whole(space.start_words()));
    let mut rows = Rows::discover(&mut lister, axis, key, properties.aim, request.is_insisted(), budget)?;
    drop(lister);
    let chains = Chains::new(&mut rows, start, budget)?;
    budget.note_total(chains.landings.len());
    if !chains.leaves.is_empty() {
        budget.listener().took("a row changed in place");
    }
    answer(space, &rows, &chains, request, budget).map(Reply::Answer)
}

fn answer(
    space: &dyn WordSpace,
    rows: &Rows,
    chains: &Chains,
    request: &Request,
    budget: &Budget,
) -> Result<Option<Found<i64>>, Miss> {
    let mut distances = None;
    if request.keep != Keep::Score {
        distances = Some(Filling::filled(rows, chains, &Uncounted, true, budget)?);
    }
    let (best, count) = match &distances {
        Some(distances) if request.count.is_none() => (distances.start().best(), None),
        _ => with_semiring!(request.count, semiring => {
            let filling = Filling::filled(rows, chains, semiring, false, budget)?;
            (filling.start().best(), semiring.count(&filling.start().ways))
        }),
    };
    let best = match best {
        Best::Cost(cost) => signed_cost(cost, space.properties().aim) as i64,
        Best::NoPlay => return Ok(None),
        Best::Fails => return Err(Miss::unfit("the rules fail at some position")),
    };
    let graph = distances.map(|mut distances| best_plays(space, &mut distances, request.keep, budget));
    Ok(Some(Found { best, graph: graph.transpose().map_err(Miss::Halted)?, count }))
}

/// A position of at most two words as one number.
fn whole(position: &[u64]) -> u128 {
    position.iter().rev().fold(0, |whole, &word| whole << 64 | u128::from(word))
}
