//! Memoised recursion, on a stack of its own: the best score and the count from each position on.
//!
//! It needs no order of the positions, visits only those that can be reached, and stores no move. A position is
//! looked up by its hash until there are enough of them to pay for an array with a cell for every index.
//!
//! See Michie, "'Memo' functions and machine learning" (1968).

mod cells;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::tallies::{Tallies, Ways};
use bestplay_engine::methods::list::MOST_MEMO_CELLS;
use bestplay_engine::methods::walk::{Distances, signed_cost};
use bestplay_engine::methods::{Found, Keep, Reply, Request};
use bestplay_engine::space::Halt;
use bestplay_engine::stores::WordSet;
use cells::{Cells, NO_PLAY, OPEN, UNSEEN, cell_of, cost_in};

use super::on_words::best_plays;
use crate::word_space::{WordSpace, each_offer};

/// Why the search ends with no answer.
enum Break {
    Stopped(Stopped),
    Unfit(&'static str),
    TooMany,
}

struct Memo<'a> {
    /// The slot of each position. Without it, a position's only word is its slot.
    slots: Option<WordSet>,
    cells: Cells,
    ways: Option<Tallies>,
    aim: Aim,
    positions: usize,
    budget: &'a Budget<'a>,
}

/// A position that is open.
struct OpenPosition {
    slot: u32,
    /// The least cost of its moves so far, or [`NOTHING_YET`].
    least: i64,
    /// Where its own moves begin among those that wait.
    first_waiting: usize,
}

const NO_ARRAY: &str = "the positions are too many for an array, and a best play may need few";
/// So many moves that wait count as one position, toward the most that are hashed.
const WAITING_A_POSITION: usize = 8;
/// It looks at the limits after so many positions.
const NOTED_POSITIONS: usize = 256;
const NOTHING_YET: i64 = i64::MAX;

pub(super) fn search(space: &dyn WordSpace, request: &Request, budget: &Budget) -> Result<Reply<i64>, Halt> {
    let properties = space.properties();
    let tuning = budget.tuning();
    let has_array = (1..=MOST_MEMO_CELLS).contains(&properties.indexes);
    let worth_an_array = properties.indexes / tuning.tables.cells_per_hashed_position;
    let needs_all_ties = properties.are_moves_free && request.keep_for_count() != Keep::Score;
    let visits_all = properties.may_improve || needs_all_ties || request.is_insisted();
    let most_hashed = match (has_array, visits_all) {
        (false, false) => return Ok(Reply::unfit(NO_ARRAY)),
        (false, true) => usize::MAX,
        (true, false) => tuning.tables.cycle_search,
        (true, true) => worth_an_array,
    };
    let mut searched = Memo::run(space, None, most_hashed, request, budget);
    if matches!(searched, Err(Break::TooMany)) {
        // A search that ends at the first goal may need far fewer positions.
        let foreseen = tuning.prices.memo_cell * properties.indexes as u64;
        if !visits_all && foreseen > request.most_foreseen
            || foreseen > budget.attempt_left() && !request.is_insisted()
        {
            return Ok(Reply::Foresees(foreseen));
        }
        budget.spend(foreseen);
        searched = Memo::run(space, Some(properties.indexes), usize::MAX, request, budget);
    }
    let mut memo = match searched {
        Ok(memo) => memo,
        Err(Break::Stopped(stopped)) => return Err(stopped.into()),
        Err(Break::Unfit(what)) => return Ok(Reply::unfit(what)),
        Err(Break::TooMany) => return Ok(Reply::unfit(NO_ARRAY)),
    };
    budget.listener().took(if memo.slots.is_some() { "memo by hash" } else { "memo by array" });
    budget.note_total(memo.positions);
    let start = space.start_words();
    let (Some(slot), Some(cost)) = (memo.slot(start), memo.cost(start)) else {
        return Ok(Reply::Answer(None));
    };
    let best = signed_cost(cost.into(), properties.aim).try_into().map_err(|_| Halt::Overflow)?;
    let count = memo.ways.take().map(|ways| ways.count(slot));
    let graph = match request.keep {
        Keep::Score => None,
        keep => Some(best_plays(space, &mut memo, keep, budget)?),
    };
    Ok(Reply::Answer(Some(Found { best, graph, count })))
}

impl<'a> Memo<'a> {
    /// Uses an array if `indexes` gives its size.
    fn run(
        space: &dyn WordSpace,
        indexes: Option<usize>,
        most_positions: usize,
        request: &Request,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Break> {
        let start = space.start_words();
        let mut ways = request.count.map(Tallies::new);
        if let Some(ways) = &mut ways {
            ways.extend(indexes.unwrap_or(0), budget)?;
        }
        let cells = Cells::unseen(indexes.unwrap_or(0), budget)?;
        let slots = indexes.is_none().then(|| WordSet::new(start.len()));
        let mut memo = Memo { slots, cells, ways, aim: space.properties().aim, positions: 0, budget };
        let first = memo.add(start)?;
        memo.visit_all(space, first, most_positions)?;
        Ok(memo)
    }

    fn visit_all(&mut self, space: &dyn WordSpace, first: u32, most_positions: usize) -> Result<(), Break> {
        let budget = self.budget;
        let words = space.start_words().len();
        let mut mover = space.mover();
        let mut frames: Vec<OpenPosition> = Vec::new();
        // The moves into positions that were unseen, each with its cost.
        let mut waiting: Vec<(u32, i64)> = Vec::new();
        let mut entered = Some(first);
        while let Some(slot) = entered {
            self.positions += 1;
            if self.positions.max(waiting.len() / WAITING_A_POSITION) > most_positions {
                return Err(Break::TooMany);
            }
            if self.positions.is_multiple_of(NOTED_POSITIONS) {
                if self.slots.is_some() {
                    budget.spend(budget.tuning().prices.stored_position * NOTED_POSITIONS as u64);
                }
                budget.note(self.positions, None);
                budget.check()?;
            }
            self.cells.set(slot as usize, OPEN, budget)?;
            let mut frame = OpenPosition { slot, least: NOTHING_YET, first_waiting: waiting.len() };
            let index = [slot.into()];
            let offers = mover.offers(self.slots.as_ref().map_or(&index[..], |slots| slots.get(slot)))?;
            if offers.is_none() {
                self.follow(&mut frame, 0, None);
            }
            for (next, points) in each_offer(offers.unwrap_or_default(), words) {
                let cost =
                    signed_cost(points.into(), self.aim).try_into().ok().filter(|&it| it != NOTHING_YET);
                let cost = cost.ok_or(OVERFLOW)?;
                let Some(next) = next else {
                    self.follow(&mut frame, cost, None);
                    continue;
                };
                let next = self.add(next)?;
                if !self.settle(&mut frame, next, cost)? {
                    budget.push(&mut waiting, (next, cost))?;
                }
            }
            budget.push(&mut frames, frame)?;
            entered = self.next_unseen(&mut frames, &mut waiting)?;
        }
        Ok(())
    }

    /// Leaves each position whose moves are all settled.
    #[inline(always)]
    fn next_unseen(
        &mut self,
        frames: &mut Vec<OpenPosition>,
        waiting: &mut Vec<(u32, i64)>,
    ) -> Result<Option<u32>, Break> {
        while let Some(frame) = frames.last_mut() {
            while let Some(&(next, cost)) = waiting[frame.first_waiting..].last() {
                if !self.settle(frame, next, cost)? {
                    return Ok(Some(next));
                }
                waiting.pop();
            }
            let cell =
                if frame.least == NOTHING_YET { NO_PLAY } else { cell_of(frame.least).ok_or(OVERFLOW)? };
            self.cells.set(frame.slot as usize, cell, self.budget)?;
            frames.pop();
        }
        Ok(None)
    }

    /// Takes a move to `next` into account, unless that is still unseen.
    #[inline(always)]
    fn settle(&mut self, frame: &mut OpenPosition, next: u32, cost: i64) -> Result<bool, Break> {
        let cell = self.cells.get(next as usize);
        match cost_in(cell) {
            Some(rest) => {
                let total = rest.checked_add(cost).filter(|&total| total != NOTHING_YET).ok_or(OVERFLOW)?;
                self.follow(frame, total, Some(next));
                Ok(true)
            }
            None if cell == OPEN => Err(Break::Unfit("the game has a cycle")),
            None => Ok(cell != UNSEEN),
        }
    }

    /// The plays that go through `next`, or one that ends here, cost `total`.
    #[inline(always)]
    fn follow(&mut self, frame: &mut OpenPosition, total: i64, next: Option<u32>) {
        if let Some(ways) = &mut self.ways
            && total <= frame.least
        {
            if total < frame.least {
                ways.reset(frame.slot as usize);
            }
            let more = next.map_or_else(|| ways.one(), |next| ways.get(next as usize));
            if let Ways::Large(number) = &more {
                self.budget.spend_on_sums(1, number);
            }
            ways.add(frame.slot as usize, &more);
        }
        frame.least = frame.least.min(total);
    }

    #[inline(always)]
    fn add(&mut self, position: &[u64]) -> Result<u32, Stopped> {
        let Some(slots) = &mut self.slots else { return Ok(position[0] as u32) };
        let (slot, is_new) = slots.add(position, self.budget)?;
        if is_new {
            self.cells.push_unseen(self.budget)?;
            if let Some(ways) = &mut self.ways {
                ways.extend(1, self.budget)?;
            }
        }
        Ok(slot)
    }

    fn slot(&self, position: &[u64]) -> Option<usize> {
        match &self.slots {
            Some(slots) => slots.find(position).map(|slot| slot as usize),
            None => Some(position[0] as usize),
        }
    }
}

impl Distances<[u64]> for Memo<'_> {
    fn cost(&self, position: &[u64]) -> Option<i64> {
        cost_in(self.cells.get(self.slot(position)?))
    }
}

/// A worse play may be what overflows: the next method can tell.
const OVERFLOW: Break = Break::Unfit("some score does not fit 64 bits");

impl From<Stopped> for Break {
    fn from(stopped: Stopped) -> Break {
        Break::Stopped(stopped)
    }
}

impl From<Fault> for Break {
    fn from(fault: Fault) -> Break {
        fault.check_limit().map_or_else(Break::Stopped, |()| Break::Unfit("the rules fail at some position"))
    }
}
