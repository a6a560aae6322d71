//! Dynamic programming on whole rows of positions, from the end of the game back to its start.
//!
//! `row_graph` lists the moves of each row once, which proves an order. A store then gives each position what is
//! still to pay from it: `dense` with a cell for each, `runs` or `levels` for an axis that is too long for that.
//! The best plays are walked over the real moves afterwards.
//!
//! A table holds positions that no play reaches, and those may be nearly all. So it tells the planner how
//! much work it foresees before it fills a large one. One that would not fit the memory, or take a day, is not begun.
//!
//! This is the backward recursion of Bellman, *Dynamic Programming* (1957).

mod counts;
mod dense;
mod front;
mod kernels;
mod levels;
mod nested;
mod plane;
mod pricing;
mod row_graph;
mod runs;
mod schedule;
mod vectors;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::count::Count;
use bestplay_base::listener::{Obstacle, TableSize};
use bestplay_base::work::Work;
use bestplay_engine::methods::{Found, Keep, Reply, Request};
use bestplay_engine::space::Halt;
use dashu_int::UBig;
use dense::DenseStore;
use levels::Levels;
use nested::{NESTED, Nested};
use pricing::{Pricing, Rest};
use row_graph::{Effort, Miss, RowGraph, Terms};
use runs::Runs;
use schedule::{Schedule, Store, Swept};

use super::evaluator;
use super::on_words::best_plays;
use crate::rows::{Axis, MOST_ROWS};
use crate::word_space::WordSpace;

/// No row has more cells.
const MOST_CELLS: i64 = 1 << 31;
/// A run takes about as long as so many cells.
const CELLS_A_RUN: u64 = 12;
/// What a row is guessed to take before it is listed: so many moves on each cell, and so many steps.
const LIKELY_MOVES: u64 = 3;
const LIKELY_STEPS: u64 = 120;
/// Progress is noted after about so many cells.
const NOTED_CELLS: u64 = 1 << 14;

type Attempted = Result<Reply<i64>, Halt>;

/// The rows of a game, ready to be filled.
struct Table<'a> {
    space: &'a dyn WordSpace,
    rows: Nested<'a>,
    graph: RowGraph,
}

/// How a row is held.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Cells,
    Runs,
}

/// The method `table`. With a `bottleneck`, it gives the value of one that begins there.
pub(super) fn by_cells(
    space: &dyn WordSpace,
    bottleneck: Option<i64>,
    request: &Request,
    technique: &mut Option<&'static str>,
    budget: &Budget,
) -> Attempted {
    let pricing = Pricing { aim: space.properties().aim, bottleneck };
    let shortest = if request.is_insisted() { 1 } else { budget.tuning().tables.shortest_row };
    match Table::find(space, pricing, shortest, Form::Cells, request, budget)? {
        Ok(table) => table.naming(technique, table.fill_cells(request, budget), budget),
        Err(attempt) => Ok(attempt),
    }
}

/// The method `dominance`.
pub(super) fn by_runs(
    space: &dyn WordSpace,
    request: &Request,
    technique: &mut Option<&'static str>,
    budget: &Budget,
) -> Attempted {
    let tuning = &budget.tuning().tables;
    let shortest = match request.count {
        _ if request.is_insisted() => 1,
        Some(_) => tuning.longest_counted_row,
        None => tuning.long_row,
    };
    let pricing = Pricing { aim: space.properties().aim, bottleneck: None };
    match Table::find(space, pricing, shortest, Form::Runs, request, budget)? {
        Ok(table) if runs::can_hold(&table.graph) => {
            table.naming(technique, table.fill_runs(request, budget), budget)
        }
        Ok(_) => Ok(Reply::unfit("some move does more than to shift a row into another, at one cost")),
        Err(attempt) => Ok(attempt),
    }
}

/// The work of applying moves to so many cells, and of so many steps of listing.
fn work_of(cell_updates: u64, listing_steps: u64, budget: &Budget) -> Work {
    let prices = &budget.tuning().prices;
    Work(cell_updates / prices.cell_updates_per_unit) + prices.listing_step * listing_steps
}

/// What `rows` with so many `indexes` are guessed to take, before any is listed.
fn likely_work(rows: u64, indexes: i64, budget: &Budget) -> Work {
    work_of((indexes as u64).saturating_mul(LIKELY_MOVES), LIKELY_STEPS, budget) * rows
}

/// The work to foresee before the rows along `axis` are listed.
fn first_forecast(axis: Axis, form: Form, keep: Keep, budget: &Budget) -> Work {
    let tuning = &budget.tuning().tables;
    if form == Form::Runs {
        return likely_work(axis.most_rows, axis.indexes.min(tuning.long_row / 2), budget);
    }
    let likely = likely_work(axis.most_rows, axis.indexes, budget);
    let held_rows = if keep == Keep::Score { 2 } else { 2 * axis.most_rows.isqrt() };
    let held_cells = (axis.indexes as u64).saturating_mul(held_rows.min(axis.most_rows));
    if likely <= tuning.most_work
        && budget.reserve::<i32>(held_cells.try_into().unwrap_or(usize::MAX)).is_ok()
    {
        return likely;
    }
    // Only its rows can show whether it is too large, so the trial before they are listed is no longer than that.
    likely.min(likely_work(axis.most_rows, 0, budget) * tuning.trial_share)
}

const TOO_LONG: &str = "a row would have too many cells";
const TOO_MANY_ROWS: &str = "the other variables allow too many rows";
const TOO_WIDE: &str = "the scores may span too much of 64 bits";

impl<'a> Table<'a> {
    /// Tries each axis that has at least `shortest` indexes.
    fn find(
        space: &'a dyn WordSpace,
        pricing: Pricing,
        shortest: i64,
        form: Form,
        request: &Request,
        budget: &Budget,
    ) -> Result<Result<Self, Reply<i64>>, Halt> {
        let axes = match space.axes() {
            Ok(axes) => axes,
            Err(obstacle) => return Ok(Err(Reply::Unfit(obstacle))),
        };
        let may_give_way = form != Form::Runs && pricing.bottleneck.is_none() && !request.is_insisted();
        let has_rival = may_give_way && evaluator::is_likely_fit(space, request, budget);
        let mut first_obstacle = None;
        let mut size = None;
        for &axis in axes.iter().filter(|axis| axis.indexes >= shortest) {
            let is_too_long = form == Form::Cells && axis.indexes > MOST_CELLS;
            let is_too_large = is_too_long || axis.most_rows > MOST_ROWS;
            let excess = Obstacle::new(if is_too_long { TOO_LONG } else { TOO_MANY_ROWS });
            // One that is too large gets a first look all the same, to see whether its size is all that is wrong.
            let rows = if is_too_large && form != Form::Cells { None } else { space.rows(axis) };
            let Some(rows) = rows else {
                first_obstacle.get_or_insert(excess);
                continue;
            };
            let likely = first_forecast(axis, form, request.keep, budget);
            let effort = match likely > request.most_foreseen {
                _ if is_too_large => Effort::FirstLook,
                _ if request.is_insisted() => Effort::Whole,
                true => Effort::FirstLook,
                false => Effort::WhileItPays,
            };
            let mut too_large = |rows: u64| {
                size.get_or_insert(TableSize {
                    cells: rows.saturating_mul(axis.indexes as u64),
                    lines: axis.lines,
                });
                excess
            };
            let mut rows = Nested::new(rows, space, axis, pricing.bottleneck.is_none(), budget);
            let start = axis.locate(space.start_words());
            let discover = |rows: &mut Nested, has_rival| {
                RowGraph::discover(rows, axis, start, pricing, Terms { effort, has_rival }, budget)
            };
            let mut discovered = discover(&mut rows, has_rival);
            if has_rival && rows.is_used && matches!(discovered, Err(Miss::Unfit(_))) {
                // The race has spared the loop the same moves, though it would make them all.
                discovered = discover(&mut rows, false);
            }
            let obstacle = match discovered {
                Ok(graph) if is_too_long => too_large(graph.len().into()),
                Ok(graph) => return Ok(Ok(Table { space, rows, graph })),
                Err(Miss::Unfinished) if is_too_large => too_large(axis.most_rows),
                Err(Miss::Unfinished) => return Ok(Err(Reply::Foresees(likely))),
                Err(Miss::Unfit(_)) if is_too_large => excess,
                Err(Miss::Unfit(obstacle)) => obstacle,
                Err(Miss::Stopped(stopped)) => return Err(stopped.into()),
            };
            first_obstacle.get_or_insert(obstacle);
        }
        if let Some(size) = size {
            budget.note_table(size);
        }
        let none = Obstacle::new("no variable has a range that is long enough for a row");
        Ok(Err(Reply::Unfit(first_obstacle.unwrap_or(none))))
    }

    /// Hands `reply` on. If that is an answer that a technique has helped to, it leaves that in `technique`.
    fn naming(&self, technique: &mut Option<&'static str>, reply: Attempted, budget: &Budget) -> Attempted {
        if self.rows.is_used && matches!(reply, Ok(Reply::Answer(_))) {
            budget.listener().took(NESTED);
            *technique = Some(NESTED);
        }
        reply
    }

    fn schedule(&self, keep: Keep, row_bytes: u64, budget: &Budget) -> Schedule<'_> {
        // A real move may pass over many nested rows, so plays need them all at hand, as if they took no room.
        let row_bytes = if self.rows.is_used { 0 } else { row_bytes };
        Schedule::new(&self.graph, (keep != Keep::Score).then_some(row_bytes), budget)
    }

    fn fill_cells(&self, request: &Request, budget: &Budget) -> Attempted {
        let graph = &self.graph;
        let moves = graph.moves_in_reach(budget.tuning().batches.near_indexes);
        let foreseen = work_of(moves, graph.steps, budget);
        let size = TableSize {
            cells: u64::from(graph.len()).saturating_mul(graph.widest()),
            lines: graph.axis.lines,
        };
        let may_wait = !request.is_insisted();
        // After a trial the rows are listed again, which does not pay if that is most of the work.
        let may_yield =
            foreseen > request.most_foreseen && work_of(moves, 0, budget) > work_of(0, graph.steps, budget);
        let reply = if may_wait && foreseen > budget.tuning().tables.most_work {
            budget.note_table(size);
            Ok(Reply::unfit("it could not be filled in a day"))
        } else if may_wait && (may_yield || foreseen > budget.attempt_left()) {
            // No other method is to be cut short for a table that will not fit.
            self.check_room(request, budget).map(|()| Reply::Foresees(foreseen))
        } else {
            budget.spend(work_of(moves, 0, budget));
            self.fill_and_answer(request, budget)
        };
        if matches!(reply, Err(Halt::Stopped(_))) {
            budget.note_table(size);
        }
        reply
    }

    /// Where nothing scores, a count that is not 0 says all that the costs would.
    fn needs_costs(&self, request: &Request) -> bool {
        request.count.is_none() || request.keep != Keep::Score || !self.graph.is_free()
    }

    fn check_room(&self, request: &Request, budget: &Budget) -> Result<(), Halt> {
        if let Some(mut store) = dense::store(&self.graph, &self.rows, self.needs_costs(request), budget)? {
            self.make_room(&mut *store, request, true, budget)?;
        }
        Ok(())
    }

    fn fill_and_answer(&self, request: &Request, budget: &Budget) -> Attempted {
        let graph = &self.graph;
        let (last, index) = self.start();
        let mut tries_words = true;
        let mut needs_costs = self.needs_costs(request);
        loop {
            let Some(mut store) = dense::store(graph, &self.rows, needs_costs, budget)? else {
                return Ok(Reply::unfit(TOO_WIDE));
            };
            let schedule = self.make_room(&mut *store, request, tries_words, budget)?;
            self.sweep(&mut *store, &schedule, budget)?;
            let count = store.count(last, index);
            let may_have_play = !needs_costs || matches!(store.rest(last, index), Rest::Cost(_));
            if request.count.is_some() && count.is_none() && may_have_play {
                tries_words = false;
            } else if needs_costs {
                store.set_counts(None);
                return self.answer(&schedule, &mut *store, request.keep, count.map(Count::finite), budget);
            } else if count == Some(UBig::ZERO) {
                needs_costs = true;
            } else {
                return Ok(Reply::Answer(Some(Found {
                    best: 0,
                    graph: None,
                    count: count.map(Count::finite),
                })));
            }
        }
    }

    /// Readies `store` for a sweep, if there is room for the rows that are held at a time.
    fn make_room<'s>(
        &'s self,
        store: &mut dyn DenseStore<'s>,
        request: &Request,
        tries_words: bool,
        budget: &'s Budget<'s>,
    ) -> Result<Schedule<'s>, Stopped> {
        let graph = &self.graph;
        let indexes = graph.widest();
        let row_bytes = indexes * store.cell_bytes();
        let schedule = self.schedule(request.keep, row_bytes, budget);
        let count_with =
            |counting| counts::counts(counting, tries_words, graph.len(), indexes as usize, budget);
        let counts = request.count.map(count_with).transpose()?;
        let (swept_rows, kept_rows) = schedule.most_rows();
        let count_bytes = counts.as_ref().map_or(0, |counts| swept_rows * indexes * counts.cell_bytes());
        let bytes = (swept_rows + kept_rows).min(graph.len().into()) * row_bytes + count_bytes;
        budget.reserve::<u8>(bytes.try_into().unwrap_or(usize::MAX))?;
        store.set_counts(counts);
        Ok(schedule)
    }

    /// Fills every row once.
    fn sweep(&self, store: &mut dyn DenseStore, schedule: &Schedule, budget: &Budget) -> Result<(), Stopped> {
        let are_filled = store.fill_abreast()?;
        let mut cells = 0;
        for (row, reach) in (0..).zip(&self.graph.reach) {
            if !are_filled {
                store.fill(row)?;
            }
            for done in schedule.done_after(row) {
                store.forget_count(done);
                if !schedule.keeps(done) {
                    store.forget(done);
                }
            }
            let before = cells;
            cells += reach.end.abs_diff(reach.start);
            if cells / NOTED_CELLS != before / NOTED_CELLS || row + 1 == self.graph.len() {
                budget.note_total(cells.try_into().unwrap_or(usize::MAX));
            }
        }
        Ok(())
    }

    fn fill_runs(&self, request: &Request, budget: &Budget) -> Attempted {
        let graph = &self.graph;
        let Some(span) = graph.span() else { return Ok(Reply::unfit(TOO_WIDE)) };
        let sign = levels::sign_of(graph);
        let keep = request.keep_for_count();
        let schedule = self.schedule(keep, 1 << 20, budget);
        let mut store = Runs::new(graph, budget)?;
        for row in 0..graph.len() {
            let before = store.work;
            store.fill(row)?;
            budget.spend(work_of((store.work - before) * CELLS_A_RUN, 0, budget));
            budget.note_total(store.work.try_into().unwrap_or(usize::MAX));
            if let Some(sign) = sign
                && store.len(row) as u64 * CELLS_A_RUN > span as u64
            {
                drop(store);
                return self.fill_levels(Levels::new(graph, sign, budget)?, span as u64 + 1, request, budget);
            }
            if !request.is_insisted() && store.len(row) as u64 * CELLS_A_RUN * 2 > graph.axis.indexes as u64 {
                return Ok(Reply::unfit("the runs are so short that a cell for each position is quicker"));
            }
            // Nothing tells how many runs are to come, so it foresees more each time that it has done what it foresaw.
            let done = work_of(store.work * CELLS_A_RUN, 0, budget);
            if done > request.most_foreseen {
                let likely = likely_work(graph.len().into(), budget.tuning().tables.long_row, budget);
                return Ok(Reply::Foresees((done * 4).max(likely)));
            }
            schedule.forget_after(row, &mut store);
        }
        self.answer(&schedule, &mut store, keep, None, budget)
    }

    /// No row has more than `most_levels`.
    fn fill_levels(
        &self,
        mut store: Levels,
        most_levels: u64,
        request: &Request,
        budget: &Budget,
    ) -> Attempted {
        let graph = &self.graph;
        let moves = |row| graph.links(row).len() as u64;
        let foreseen =
            work_of((0..graph.len()).map(moves).sum::<u64>().saturating_mul(most_levels), 0, budget);
        if foreseen > request.most_foreseen && !request.is_insisted() {
            return Ok(Reply::Foresees(foreseen));
        }
        budget.listener().took("rows by their costs");
        let keep = request.keep_for_count();
        let schedule = self.schedule(keep, 8 * most_levels, budget);
        let mut levels = 0usize;
        for row in 0..graph.len() {
            store.fill(row)?;
            budget.spend(work_of(store.len(row) as u64 * moves(row), 0, budget));
            levels = levels.saturating_add(store.len(row));
            budget.note_total(levels);
            schedule.forget_after(row, &mut store);
        }
        self.answer(&schedule, &mut store, keep, None, budget)
    }

    /// The row and the index of the first position.
    fn start(&self) -> (u32, i64) {
        (self.graph.len() - 1, self.graph.axis.locate(self.space.start_words()).1)
    }

    fn answer(
        &self,
        schedule: &Schedule,
        store: &mut dyn Store,
        keep: Keep,
        count: Option<Count>,
        budget: &Budget,
    ) -> Attempted {
        let pricing = self.graph.pricing;
        let (row, index) = self.start();
        let best = match store.rest(row, index) {
            Rest::Cost(cost) => pricing.score(cost).ok_or(Halt::Overflow)?,
            Rest::NoPlay => return Ok(Reply::Answer(None)),
            // The next method finds the way there, or an answer if no best play comes near.
            Rest::Fault => return Ok(Reply::unfit("the rules fail at some position")),
        };
        let graph = match keep {
            Keep::Score => None,
            keep => Some(best_plays(self.space, &mut Swept::new(schedule, store), keep, budget)?),
        };
        Ok(Reply::Answer(Some(Found { best, graph, count })))
    }
}
