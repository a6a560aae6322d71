//! Dynamic programming by a compiled loop over an array, which is how `stages` runs on positions of a few small numbers or sets.
//!
//! `order` guesses an order of the positions, and the compiler writes the moves into a loop that follows it. Where the types allow
//! too many positions, their ranges are guessed too. A move that proves a guess wrong joins the sample, and the loop begins again.
//!
//! Going forward, the loop finds the score and the count, and keeps only the positions that a move can still reach. For plays
//! it keeps all, and then goes backward to find what is still to pay from each.

mod cells;
mod filling;
mod first_play;
mod order;
mod sizing;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::count::Count;
use bestplay_base::fault::Fault;
use bestplay_base::listener::Obstacle;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_compiler::evaluator::{self, Dimension, Direction, Grid, NearMiss, Shape, Techniques};
use bestplay_compiler::ir::Routine;
use bestplay_compiler::passes::{Pass, Pipeline};
use bestplay_engine::expansion::Threads;
use bestplay_engine::methods::walk::signed_cost;
use bestplay_engine::methods::{Found, Keep, Reply, Request};
use bestplay_engine::space::Halt;
use bestplay_jit::Routines;
use cells::Cells;
use filling::Filling;
use order::Sample;
pub(super) use sizing::is_likely_fit;
use sizing::{Sizing, least_work};

use super::on_words::best_plays;
use crate::word_space::{NativeRules, WordSpace};

/// So many orders, ranges and widths of cell are tried.
const MOST_TRIES: usize = 8;

/// Why the evaluator has no answer.
enum Miss {
    Halted(Halt),
    /// Another way must do. That also finds the way to an error in the rules.
    Unfit,
    /// At this position the rules fail, a value is too large for its cell, or a move breaks the order or leaves the grid.
    FailsAt(u64),
}

struct Evaluator<'a> {
    space: &'a dyn WordSpace,
    rules: NativeRules<'a>,
    sizing: &'a Sizing<'a>,
    shape: &'a Shape,
    /// Of the moves from one position.
    price: Work,
    budget: &'a Budget<'a>,
}

/// The method `stages`, or `None` if the game does not suit the evaluator.
pub(super) fn search(
    space: &dyn WordSpace,
    request: &Request,
    budget: &Budget,
) -> Result<Option<Reply<i64>>, Halt> {
    let Some((rules, dimensions)) = dimensions_of(space) else { return Ok(None) };
    if budget.attempt_left() < least_work(budget) {
        return Ok(Some(Reply::Foresees(least_work(budget))));
    }
    let tuning = &budget.tuning().evaluator;
    let indexes = Grid(dimensions.clone()).indexes();
    let attempt = || {
        let sample = Sample::draw(space, dimensions, tuning.sample)?;
        if indexes.saturating_mul(sample.moves_per_position()) < tuning.fewest_moves
            || sample.order(|_| ()).is_none()
        {
            return Err(Miss::Unfit);
        }
        let price = budget.tuning().prices.evaluated_move * sample.moves_per_position();
        let moves = &ends_and_moves(rules, budget)?;
        let sizing = Sizing {
            moves,
            techniques: &Techniques::default(),
            properties: space.properties(),
            request,
            budget,
        };
        try_orders(space, rules, &sizing, sample, price)
    };
    unless_missed(attempt())
}

/// The method `ranges`. If it answers, it leaves in `technique` how.
pub(super) fn search_by_ranges(
    space: &dyn WordSpace,
    request: &Request,
    technique: &mut Option<&'static str>,
    budget: &Budget,
) -> Result<Reply<i64>, Halt> {
    let Some((rules, mut dimensions)) = dimensions_of(space) else {
        return Ok(Reply::unfit("it takes only native code on positions of one word, and no `unordered`"));
    };
    let moves = &ends_and_moves(rules, budget)?;
    let techniques = &Techniques::of(moves, &dimensions);
    let properties = space.properties();
    let Tuning { prices, evaluator: tuning, .. } = budget.tuning();
    let (name, price, fewest_moves) = match techniques.near_miss {
        _ if techniques.has_lines() => (LINES, prices.range_update, 2 * tuning.shortest_range),
        _ if techniques.has_ranges() && properties.are_moves_free => {
            (SUMS, prices.stage_position, tuning.shortest_range)
        }
        _ if techniques.has_ranges() => (MINIMA, prices.range_update, 2 * tuning.shortest_range),
        _ if techniques.lists_subsets => (SUBSETS, prices.stage_position, 0),
        Some(NearMiss { origin, what }) => {
            return Ok(Reply::Unfit(Obstacle { line: rules.line_of_move(origin), what }));
        }
        None => {
            return Ok(Reply::unfit(
                "no parameter with many values runs over neighbouring positions, or over subsets",
            ));
        }
    };
    // The positions of a range then lie side by side, unless the order needs its axis.
    dimensions.sort_by_key(|dimension| techniques.has_axis(dimension, moves));
    let attempt = |techniques: &Techniques| {
        let sample = Sample::draw(space, dimensions.clone(), tuning.sample)?;
        if sample.moves_per_position() < fewest_moves && !request.is_insisted() {
            return Ok(Reply::unfit("the ranges are too short to pay"));
        }
        try_orders(space, rules, &Sizing { moves, techniques, properties, request, budget }, sample, price)
    };
    let mut reply = None;
    if techniques.has_lines() && request.keep_for_count() == Keep::Score {
        reply = unless_missed(attempt(&techniques.hoping_for_order()))?;
        budget.listener().took(if reply.is_some() { "lines in order" } else { "lines out of order" });
    }
    if reply.is_none() {
        reply = unless_missed(attempt(techniques))?;
    }
    if let Some(Reply::Answer(_)) = reply {
        *technique = Some(name);
        budget.listener().took(name);
    }
    Ok(reply.unwrap_or(Reply::unfit(
        "its loop gave up: at a move with no order, an error, too large a number, or lines whose ranges end apart",
    )))
}

const SUMS: &str = "a parameter runs over neighbouring positions, so prefix sums count its moves";
const MINIMA: &str = "a parameter runs over neighbouring positions, so a table of minima scores its moves";
const LINES: &str =
    "the points are a product of a term of each end, so a lower envelope of lines scores the moves";
const SUBSETS: &str = "a parameter is a subset of a mask, so only the subsets are listed";

fn dimensions_of(space: &dyn WordSpace) -> Option<(NativeRules<'_>, Vec<Dimension>)> {
    let rules = space.native_rules()?;
    Some((rules, Dimension::all(rules.program, rules.instance, rules.layout)?))
}

fn unless_missed(attempt: Result<Reply<i64>, Miss>) -> Result<Option<Reply<i64>>, Halt> {
    match attempt {
        Ok(reply) => Ok(Some(reply)),
        Err(Miss::Halted(halt)) => Err(halt),
        Err(Miss::Unfit | Miss::FailsAt(_)) => Ok(None),
    }
}

/// `price` is that of the moves from one position.
fn try_orders(
    space: &dyn WordSpace,
    rules: NativeRules,
    sizing: &Sizing,
    mut sample: Sample,
    price: Work,
) -> Result<Reply<i64>, Miss> {
    let Sizing { request, budget, .. } = *sizing;
    let mut may_be_narrow = true;
    for _ in 0..MOST_TRIES {
        let shape = sizing.shape(&sample, may_be_narrow).ok_or(Miss::Unfit)?;
        let foreseen = sizing.foresee(&shape, price);
        if foreseen > request.most_foreseen.min(budget.attempt_left()) && !request.is_insisted() {
            return Ok(Reply::Foresees(foreseen));
        }
        let evaluator = Evaluator { space, rules, sizing, shape: &shape, price, budget };
        let position = match evaluator.answer(sizing.threads(&shape, sample.moves_per_position())) {
            Err(Miss::FailsAt(position)) => position,
            answer => return answer.map(Reply::Answer),
        };
        let index = shape.grid.index(position);
        let targets: Vec<_> = sample.add(position)?.into_iter().map(|next| shape.grid.index(next)).collect();
        if targets.contains(&None) {
            budget.listener().took("evaluator with wider ranges");
        } else if targets.iter().any(|&next| next <= index) {
            budget.listener().took("evaluator in another order");
        } else if shape.format.is_narrow {
            budget.listener().took("evaluator with wider cells");
            may_be_narrow = false;
        } else {
            break;
        }
    }
    Err(Miss::Unfit)
}

/// The routine that goes into the loop.
fn ends_and_moves<'a>(rules: NativeRules<'a>, budget: &Budget) -> Result<Routine<'a>, Stopped> {
    let mut pipeline = Pipeline::new(budget);
    let mut moves = rules.ends_and_moves(&mut pipeline)?;
    pipeline.specialize(&mut moves)?;
    pipeline.finish(&mut moves, None)?;
    pipeline.run(Pass::Hoist, &mut moves, None)?;
    Ok(moves)
}

impl<'a> Evaluator<'a> {
    fn answer(&self, threads: usize) -> Result<Option<Found<i64>>, Miss> {
        let Evaluator { space, sizing, shape, budget, .. } = *self;
        let Request { keep, count, .. } = *sizing.request;
        let forward = self.compile(Direction::Forward)?;
        budget.spend(sizing.table_work(shape));
        let new_table = |_| Cells::unreached(shape, sizing.moves.cells(), forward.words, budget);
        let mut tables = (0..threads).map(new_table).collect::<Result<Vec<_>, _>>()?;
        tables[0].start_at(forward.start);
        match &mut tables[..] {
            [only] => forward.alone(only)?,
            several => forward.shared(several, &Threads::new(budget))?,
        }
        budget.listener().took(if shape.ring.is_some() { "evaluator on a ring" } else { "evaluator" });

        let cells = &mut tables[0];
        let Some((cost, ways)) = cells.ended() else { return Ok(None) };
        let best = signed_cost(cost.into(), sizing.properties.aim) as i64;
        let count = count.map(|counting| Count::finite(counting.reduce(ways.into())));
        if keep == Keep::Score {
            return Ok(Some(Found { best, graph: None, count }));
        }
        self.compile(Direction::Backward)?.alone(cells)?;
        let graph = match keep {
            Keep::FirstPlay if sizing.techniques.has_ranges() => self.first_play(cells)?,
            _ => best_plays(space, cells, keep, budget).map_err(Miss::Halted)?,
        };
        Ok(Some(Found { best, graph: Some(graph), count }))
    }

    fn compile(&self, direction: Direction) -> Result<Filling<'a>, Miss> {
        let Evaluator { space, rules, sizing, shape, price, budget } = *self;
        let routine =
            evaluator::compile(sizing.moves, sizing.techniques, rules.layout, shape, direction, budget)?;
        let words = routine.cells();
        let routines = Routines { moves: None, goal: None, value: Some(routine) };
        let code = bestplay_jit::compile(routines, 16, rules.checks_memory, budget).ok_or(Miss::Unfit)?;
        let start = shape.grid.index(space.start_words()[0]).ok_or(Miss::Unfit)?;
        Ok(Filling { shape, code, words, direction, start, price, positions: 0.into(), budget })
    }
}

impl From<Stopped> for Miss {
    fn from(stopped: Stopped) -> Miss {
        Miss::Halted(stopped.into())
    }
}

impl From<Fault> for Miss {
    fn from(fault: Fault) -> Miss {
        fault.check_limit().map_or_else(Miss::from, |()| Miss::Unfit)
    }
}
