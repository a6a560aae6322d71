//! Calls compiled code, and serves its calls back.
//!
//! That code reads the tables of its routines, which [`Code`] holds. It writes only to a [`Context`]'s offers
//! and memory. Each offset into any of these is either checked in the IR, or was proved in range by a pass.

#![allow(unsafe_code)]

use std::borrow::Cow;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_compiler::ir::Routine;
use bestplay_input::Cells;
use bestplay_language::limits::ROUNDS;

use crate::offers::Offers;
use crate::target::Target;

/// The loop rounds between two looks at the limits.
pub(crate) const POLL_ROUNDS: u64 = 1 << 16;

/// Takes the addresses of the first position of a list and of the last, and works through them until
/// there are enough offers, or a test is not 0. Returns the address after the last that it did, or 0
/// for a fault.
pub(crate) type Entry = unsafe extern "C" fn(*mut Context, u64, u64) -> u64;

/// What a back end is given, in the order of [`Routines`](super::Routines).
pub(crate) type Jobs<'r> = [Option<(&'r Routine<'r>, Target)>; 3];

/// What it has made of them.
pub(crate) struct Linked {
    pub(crate) entries: [Option<Entry>; 3],
    /// It frees the code when it is dropped.
    pub(crate) _owner: Box<dyn Send + Sync>,
}

pub struct Code<'a> {
    linked: Linked,
    needs: MemoryNeeds,
    /// The code has the addresses of their cells.
    tables: Vec<Cow<'a, Cells>>,
}

/// The memory that some code expects.
#[derive(Clone, Copy)]
pub(super) struct MemoryNeeds {
    /// Of a position in a list.
    pub(super) bytes: usize,
    /// Of the routines' arrays.
    pub(super) cells: usize,
    /// The offers from one position that it makes without looking for room.
    pub(super) unchecked: usize,
    /// It tests each offset that it uses.
    pub(super) is_checked: bool,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Value(i64),
    Fault,
    TooManyRounds,
}

/// One thread's memory. Native code uses the fields up to `cells`.
#[repr(C)]
pub struct Context<'a> {
    /// The addresses of the first offer, of the end of enough offers, and of the end of the room for them.
    pub(super) first: u64,
    pub(super) enough: u64,
    pub(super) end: u64,
    /// The last value of a test, or the address after the last offer.
    pub(super) result: u64,
    pub(super) rounds: u64,
    pub(super) next_poll: u64,
    /// The address of `memory`.
    pub(super) cells: u64,
    /// The cells of the routines' arrays.
    pub(super) memory: Vec<i64>,
    pub offers: Offers,
    budget: &'a Budget<'a>,
    /// The limit that made the code fault, if one did.
    stopped: Option<Stopped>,
    most_rounds: u64,
    has_too_many_rounds: bool,
    /// Only code that checks its accesses can find this out.
    has_left_memory: bool,
}

impl<'a> Code<'a> {
    pub(super) fn new(linked: Linked, needs: MemoryNeeds, tables: Vec<Cow<'a, Cells>>) -> Self {
        Code { linked, needs, tables }
    }

    /// `None` unless all its tables are its own.
    pub fn into_owned(self) -> Option<Code<'static>> {
        let mut tables = Vec::new();
        for table in self.tables {
            let Cow::Owned(cells) = table else { return None };
            tables.push(Cow::Owned(cells));
        }
        Some(Code { linked: self.linked, needs: self.needs, tables })
    }

    pub fn checks_memory(&self) -> bool {
        self.needs.is_checked
    }

    pub fn context(&self, budget: &'a Budget<'a>) -> Context<'a> {
        let listed = budget.tuning().batches.offer_words;
        let offers = Offers::new(self.needs.bytes.div_ceil(8), listed, self.needs.unchecked);
        Context::new(vec![0; self.needs.cells], offers, budget)
    }

    /// Runs a routine that sets a case up.
    pub fn run(
        &self,
        arguments: [u64; 2],
        memory: &mut Vec<i64>,
        most_rounds: u64,
        budget: &Budget,
    ) -> Result<Ending, Stopped> {
        let mut context = Context::with_memory(std::mem::take(memory), budget);
        context.most_rounds = most_rounds;
        let ending = self.run_in(arguments, &mut context);
        *memory = context.memory;
        ending
    }

    /// The same for a routine that is run many times.
    #[inline]
    pub fn run_in(&self, arguments: [u64; 2], context: &mut Context) -> Result<Ending, Stopped> {
        assert!(context.memory.len() >= self.needs.cells);
        let value = self.estimate(&arguments, context);
        // The routine may have caught the fault that a limit caused.
        if let Some(stopped) = context.stopped {
            return Err(stopped);
        }
        let failed = if context.has_too_many_rounds { Ending::TooManyRounds } else { Ending::Fault };
        Ok(value.map_or(failed, Ending::Value))
    }

    /// Writes the offers from the first of `positions`, and from more until there are enough. Returns the
    /// length of those positions, and the words of the offers.
    #[inline(always)]
    pub fn moves<T>(&self, positions: &[T], context: &mut Context) -> Result<(usize, usize), Fault> {
        let done = self.call(0, positions, context)?;
        Ok((done, (context.result - context.first) as usize / 8))
    }

    /// Looks for one of `positions` that is over. Returns the length up to its end.
    #[inline(always)]
    pub fn find_over<T>(&self, positions: &[T], context: &mut Context) -> Result<Option<usize>, Fault> {
        let done = self.call(1, positions, context)?;
        Ok((context.result != 0).then_some(done))
    }

    #[inline(always)]
    pub fn estimate<T>(&self, position: &[T], context: &mut Context) -> Result<i64, Fault> {
        self.call(2, position, context).map(|_| context.result.cast_signed())
    }

    #[inline(always)]
    fn call<T>(&self, entry: usize, positions: &[T], context: &mut Context) -> Result<usize, Fault> {
        let Some(entry) = self.linked.entries[entry] else {
            context.result = 0;
            return Ok(positions.len());
        };
        assert!(size_of::<T>() == self.needs.bytes.min(8) && size_of_val(positions) >= self.needs.bytes);
        let first = positions.as_ptr().expose_provenance() as u64;
        // SAFETY: the code is alive as long as `self`, and reads no position that begins after the last. Each
        // was packed by the layout or offered by this code. The context was made by `Code::context`.
        match unsafe { entry(context, first, first + (size_of_val(positions) - self.needs.bytes) as u64) } {
            0 => {
                assert!(!context.has_left_memory, "native code left its memory");
                // No cell of the position has strayed when the next move begins.
                context.memory.fill(0);
                // The rounds of this call were not saved, so the next look at the limits would come late.
                context.next_poll = 0;
                Err(context.fault())
            }
            after => Ok((after - first) as usize / size_of::<T>()),
        }
    }
}

impl<'a> Context<'a> {
    fn new(mut memory: Vec<i64>, offers: Offers, budget: &'a Budget<'a>) -> Self {
        budget.listener().took("native code");
        let cells = memory.as_mut_ptr().expose_provenance() as u64;
        let mut context = Context {
            first: 0,
            enough: 0,
            end: 0,
            result: 0,
            rounds: 0,
            next_poll: POLL_ROUNDS,
            cells,
            memory,
            offers,
            budget,
            stopped: None,
            most_rounds: ROUNDS,
            has_too_many_rounds: false,
            has_left_memory: false,
        };
        context.point_at_offers();
        context
    }

    /// For [`Code::run_in`].
    pub fn with_memory(memory: Vec<i64>, budget: &'a Budget<'a>) -> Self {
        Context::new(memory, Offers::default(), budget)
    }

    #[inline]
    pub fn memory(&self) -> &[i64] {
        &self.memory
    }

    #[inline]
    pub fn memory_mut(&mut self) -> &mut [i64] {
        &mut self.memory
    }

    fn point_at_offers(&mut self) {
        self.first = self.offers.words.as_mut_ptr().expose_provenance() as u64;
        self.enough = self.first + 8 * self.budget.tuning().batches.offer_words as u64;
        self.end = self.first + 8 * self.offers.words.len() as u64;
    }

    /// Why the code has just failed.
    #[cold]
    fn fault(&mut self) -> Fault {
        match self.stopped {
            Some(stopped) => Fault::Stopped(stopped),
            None if std::mem::take(&mut self.offers.has_overflowed) => Fault::NoRoom,
            None => Fault::Rules,
        }
    }
}

/// The offers are full. Returns the address of the next, or 0.
pub(super) extern "C" fn grow(context: &mut Context, _: u64, _: u64) -> u64 {
    let used = context.end - context.first;
    let grown = context.offers.grow(context.budget);
    context.stopped = grown.err();
    context.point_at_offers();
    if grown == Ok(true) { context.first + used } else { 0 }
}

/// Takes the rounds so far, and those before this move. Returns when to ask again, or 0.
pub(super) extern "C" fn poll(context: &mut Context, rounds: u64, before: u64) -> u64 {
    context.budget.spend(context.budget.tuning().prices.loop_round * POLL_ROUNDS);
    // A limit is not forgotten, since the code may go on after a fault in a guard.
    context.stopped = context.stopped.or_else(|| context.budget.check().err());
    context.next_poll = rounds + POLL_ROUNDS;
    context.has_too_many_rounds = rounds - before > context.most_rounds;
    if context.stopped.is_none() && !context.has_too_many_rounds { context.next_poll } else { 0 }
}

/// The code was about to read or write outside an array. Returns 0.
pub(super) extern "C" fn report_access(context: &mut Context, _: u64, _: u64) -> u64 {
    context.has_left_memory = true;
    0
}
