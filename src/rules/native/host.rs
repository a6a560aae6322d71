//! Calls native code, and serves its calls back. All `unsafe` of the rules language is here.
//!
//! Native code reads the constants of the flat program, the instance and the layout that it was made
//! from, which [`Code`] borrows. It writes only to a [`Context`]'s offers and cells. Each index into any of these
//! was either checked or proved in range when the program was flattened.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::Mutex;

use cranelift_jit::JITModule;
use cranelift_module::FuncId;

use crate::rules::instance::Instance;
use crate::rules::limits::ROUNDS;
use crate::rules::offers::Offers;
use crate::search::budget::{Budget, Stopped};
use crate::search::space::Fault;

/// The loop rounds between two looks at the limits.
const POLL_ROUNDS: u64 = 1 << 16;

/// Takes the position's one word, or the address of its words, and where the first offer is to go.
/// Returns 0 for a fault; else the moves return the address after their last offer.
type Entry = unsafe extern "C" fn(*mut Context, u64, u64) -> u64;

pub(in crate::rules) struct Code<'a> {
    /// In a lock only so that threads may share the code.
    module: Mutex<Option<JITModule>>,
    /// The moves, the goal and the estimate.
    entries: [Option<Entry>; 3],
    words: usize,
    constants: PhantomData<&'a Instance>,
}

/// One thread's memory. Native code uses the fields up to `cells`.
#[repr(C)]
pub(in crate::rules) struct Context<'a> {
    /// The address of the end of the room for offers.
    pub(super) end: u64,
    /// The value of a test.
    pub(super) result: u64,
    pub(super) rounds: u64,
    pub(super) next_poll: u64,
    /// The address of `memory`.
    pub(super) cells: u64,
    /// Laid out as the interpreter's. In place of a cell of the position it has how far that cell is
    /// from what its bits say, which is 0 unless the cell is outside its range.
    memory: Vec<i64>,
    offers: Offers,
    /// The address of the first offer.
    first: u64,
    instance: &'a Instance,
    budget: &'a Budget<'a>,
    /// The limit that made the code fault, if one did.
    pub(in crate::rules) stopped: Option<Stopped>,
}

impl<'a> Code<'a> {
    pub(super) fn new(module: JITModule) -> Self {
        Code { module: Mutex::new(Some(module)), entries: [None; 3], words: 0, constants: PhantomData }
    }

    pub(super) fn module(&mut self) -> Option<&mut JITModule> {
        self.module.get_mut().ok()?.as_mut()
    }

    pub(super) fn finish(mut self, ids: [Option<FuncId>; 3], words: usize) -> Option<Self> {
        let module = self.module()?;
        module.finalize_definitions().ok()?;
        // SAFETY: each function was made with the signature and the calling convention of `Entry`.
        let entry =
            |id| unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        (self.entries, self.words) = (ids.map(|id| id.map(entry)), words);
        Some(self)
    }

    /// Writes the offers from a position after `kept` words of earlier ones. Returns the words of all.
    #[inline(always)]
    pub(in crate::rules) fn moves(
        &self,
        position: &[u64],
        kept: usize,
        context: &mut Context,
    ) -> Result<usize, Fault> {
        // Native code counts on room for one offer, and for whole ones only.
        debug_assert!(kept.is_multiple_of(context.offers.stride));
        assert!(kept + context.offers.stride <= context.offers.words.len());
        let end = self.call(0, position, context.first + 8 * kept as u64, context)?;
        Ok((end - context.first) as usize / 8)
    }

    #[inline(always)]
    pub(in crate::rules) fn is_over(&self, position: &[u64], context: &mut Context) -> Result<bool, Fault> {
        Ok(self.test(1, position, context)? != 0)
    }

    #[inline(always)]
    pub(in crate::rules) fn estimate(&self, position: &[u64], context: &mut Context) -> Result<i64, Fault> {
        Ok(self.test(2, position, context)?.cast_signed())
    }

    #[inline(always)]
    fn test(&self, entry: usize, position: &[u64], context: &mut Context) -> Result<u64, Fault> {
        context.result = 0;
        self.call(entry, position, 1, context).map(|_| context.result)
    }

    #[inline(always)]
    fn call(&self, entry: usize, position: &[u64], next: u64, context: &mut Context) -> Result<u64, Fault> {
        let Some(entry) = self.entries[entry] else { return Ok(next) };
        assert_eq!(position.len(), self.words);
        let position =
            if let [word] = position { *word } else { position.as_ptr().expose_provenance() as u64 };
        // SAFETY: the code is alive as long as `self`. The position has the layout's length, and was
        // packed by it or offered by this code. The context was made for the same instance and layout.
        if let end @ 1.. = unsafe { entry(context, position, next) } {
            return Ok(end);
        }
        context.tighten();
        Err(Fault)
    }
}

impl Drop for Code<'_> {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the functions are reached only through `self`, which is going.
            unsafe { module.free_memory() };
        }
    }
}

impl<'a> Context<'a> {
    pub(in crate::rules) fn new(instance: &'a Instance, words: usize, budget: &'a Budget<'a>) -> Self {
        let (mut memory, offers) = (vec![0; instance.memory_cells], Offers::new(words));
        let cells = memory.as_mut_ptr().expose_provenance() as u64;
        let mut context = Context {
            first: 0,
            end: 0,
            result: 0,
            rounds: 0,
            next_poll: POLL_ROUNDS,
            cells,
            memory,
            offers,
            instance,
            budget,
            stopped: None,
        };
        context.point_at_offers();
        context
    }

    #[inline(always)]
    pub(in crate::rules) fn offers(&self) -> &[u64] {
        &self.offers.words
    }

    fn point_at_offers(&mut self) {
        self.first = self.offers.words.as_mut_ptr().expose_provenance() as u64;
        self.end = self.first + 8 * self.offers.words.len() as u64;
    }

    #[cold]
    fn tighten(&mut self) {
        self.memory[..self.instance.state_cells].fill(0);
    }
}

/// What native code can call. Each takes its context and two words, and returns a word.
pub(super) type Service = extern "C" fn(&mut Context, u64, u64) -> u64;

/// The offers are full. Returns the address of the next, or 0.
pub(super) extern "C" fn grow(context: &mut Context, _: u64, _: u64) -> u64 {
    let used = context.end - context.first;
    context.stopped = context.offers.grow(context.budget).err();
    context.point_at_offers();
    if context.stopped.is_none() { context.first + used } else { 0 }
}

/// Takes the rounds so far, and those before this move. Returns when to ask again, or 0.
pub(super) extern "C" fn poll(context: &mut Context, rounds: u64, before: u64) -> u64 {
    context.stopped = context.budget.check().err();
    context.next_poll = rounds + POLL_ROUNDS;
    if context.stopped.is_none() && rounds - before <= ROUNDS { context.next_poll } else { 0 }
}

/// Stands for `memcpy`, which a statically linked program cannot look up by name.
///
/// # Safety
///
/// As for [`std::ptr::copy_nonoverlapping`].
pub(super) unsafe extern "C" fn copy(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8 {
    // SAFETY: native code copies a position into an offer, which lies elsewhere and has room for it.
    unsafe { std::ptr::copy_nonoverlapping(from, to, bytes) };
    to
}

/// A dropped move has left cells outside their range.
pub(super) extern "C" fn tighten(context: &mut Context, _: u64, _: u64) -> u64 {
    context.tighten();
    0
}

/// The span of a lookup's indexes that match a key: its start in the low half, its end in the high.
pub(super) extern "C" fn matches(context: &mut Context, lookup: u64, key: u64) -> u64 {
    let matches = context.instance.matches[lookup as usize].as_ref();
    matches
        .map(|matches| matches.span(key.cast_signed()))
        .map_or(0, |span| span.start as u64 | (span.end as u64) << 32)
}
