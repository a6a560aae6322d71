//! From the IR to machine code, with Cranelift.

mod emit;
mod host;
pub mod offers;
pub mod row_order;

use std::sync::OnceLock;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use emit::{Purpose, Target};
use host::MemoryNeeds;
pub use host::{Code, Context, Ending};

use bestplay_base::budget::Budget;
use bestplay_compiler::ir::{Op, Routine, any, size, visit};

/// Cranelift cannot be interrupted, so it gets no routine that would keep it for long. Its time grows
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
    let mut builder = JITBuilder::with_isa(processor()?, default_libcall_names());
    builder.symbol("memcpy", host::copy as *const u8);
    let needs = MemoryNeeds { bytes, cells, unchecked: unchecked.unwrap_or(0), is_checked: checks_memory };
    let mut code = Code::new(JITModule::new(builder), needs);

    let module = code.module()?;
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    let mut ids = [None; 3];
    for (index, routine) in routines.iter().enumerate() {
        let Some(routine) = routine else { continue };
        let purpose =
            if index == 0 { Purpose::Moves { has_room: unchecked.is_some() } } else { Purpose::Test };
        let target = Target { isa: module.isa(), purpose, bytes, checks_memory };
        emit::routine(routine, target, &mut context.func, &mut scratch);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        module.clear_context(&mut context);
        defined.ok()?;
        ids[index] = Some(id);
    }
    let tables = routines.into_iter().flatten().flat_map(|routine| routine.tables);
    code.finish(ids, tables.map(|table| table.cells).collect())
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

fn processor() -> Option<OwnedTargetIsa> {
    static PROCESSOR: OnceLock<Option<OwnedTargetIsa>> = OnceLock::new();
    let find = || {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [
            ("opt_level", "speed"),
            ("enable_verifier", verify),
            ("is_pic", "false"),
            ("use_colocated_libcalls", "false"),
            // A frame larger than a page must not step over the stack's guard.
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).ok()?;
        }
        // Addresses are written as 64-bit constants.
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        (isa.pointer_bits() == 64).then_some(isa)
    };
    PROCESSOR.get_or_init(find).clone()
}
