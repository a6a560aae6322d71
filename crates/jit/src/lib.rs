//! From the IR to code that runs: machine code by Cranelift, or WebAssembly for a browser.

mod host;
#[cfg(not(target_family = "wasm"))]
mod native;
pub mod offers;
pub mod row_order;
mod target;
pub mod wasm;

use bestplay_base::budget::Budget;
use bestplay_compiler::ir::{Op, Routine, any, size, visit};
use host::MemoryNeeds;
pub use host::{Code, Context, Ending};
#[cfg(not(target_family = "wasm"))]
use native::link;
use target::{Purpose, Target};
#[cfg(target_family = "wasm")]
use wasm::in_browser::link;

/// No back end can be interrupted, so it gets no routine that would keep it for long. Its time grows
/// with the operations, and with the registers times the blocks that each may live through.
const MOST_OPS: usize = 80_000;
const MOST_REGISTERS_BY_BLOCKS: usize = 4_000_000;
/// If the offers from a position surely fit in about this many words, room for them is made ahead.
const MOST_UNCHECKED_WORDS: usize = 512;

/// What is compiled together. The position must be packed in each.
pub struct Routines<'a> {
    pub moves: Option<Routine<'a>>,
    pub goal: Option<Routine<'a>>,
    /// The estimate, or a routine that sets a case up.
    pub value: Option<Routine<'a>>,
}

/// A position takes `bytes` in a list. `None` where no code can be made or run: on other processors, if
/// the system forbids it, or if the rules are too large.
pub fn compile<'a>(
    routines: Routines<'a>,
    bytes: usize,
    checks_memory: bool,
    budget: &Budget,
) -> Option<Code<'a>> {
    let routines = [routines.moves, routines.goal, routines.value];
    if routines.iter().flatten().any(is_too_large) {
        return None;
    }
    budget.listener().took("compilation");
    let most_offers = routines[0].as_ref().and_then(most_offers);
    let unchecked = most_offers.filter(|offers| offers * bytes.div_ceil(8) <= MOST_UNCHECKED_WORDS);
    let cells = routines.iter().flatten().map(Routine::cells).max().unwrap_or(0);
    let needs = MemoryNeeds { bytes, cells, unchecked: unchecked.unwrap_or(0), is_checked: checks_memory };
    let purposes = [Purpose::Moves { has_room: unchecked.is_some() }, Purpose::Test, Purpose::Test];
    let jobs = std::array::from_fn(|place| {
        Some((routines[place].as_ref()?, Target { purpose: purposes[place], bytes, checks_memory }))
    });
    #[cfg(feature = "wasmi")]
    let link = if wasm::emulated::is_on() { wasm::emulated::link } else { link };
    let linked = link(jobs)?;
    let tables = routines.into_iter().flatten().flat_map(|routine| routine.tables);
    Some(Code::new(linked, needs, tables.map(|table| table.cells).collect()))
}

/// The most offers that one run can make, if none is in a loop.
fn most_offers(routine: &Routine) -> Option<usize> {
    let is_offer = |op: &Op| matches!(op, Op::Offer(_));
    let repeats_offer =
        |op: &Op| matches!(op, Op::Loop(_) | Op::For(_)) && any(std::slice::from_ref(op), &is_offer);
    let mut offers = 0;
    visit(&routine.ops, &mut |op| offers += usize::from(is_offer(op)));
    (!any(&routine.ops, &repeats_offer)).then_some(offers)
}

fn is_too_large(routine: &Routine) -> bool {
    size(&routine.ops) > MOST_OPS || registers_by_blocks(&routine.ops, 0) > MOST_REGISTERS_BY_BLOCKS
}

/// The sum, over the places where a block ends, of the registers in scope.
fn registers_by_blocks(ops: &[Op], mut registers: usize) -> usize {
    let mut total = 0;
    for op in ops {
        registers += usize::from(matches!(op, Op::Declare(..)));
        if op.may_fault() || matches!(op, Op::ExitUnless(..) | Op::Offer(_)) {
            total += registers;
        }
        for body in op.bodies() {
            total += registers + registers_by_blocks(body, registers);
        }
    }
    total
}
