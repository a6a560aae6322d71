//! WebAssembly, with the same calls and the same [`Context`] as native code has.
//!
//! A module imports `host.memory` and the [`SERVICES`], and exports each routine by its place, as `0`, `1` and `2`. In the playground that
//! memory is the engine's own. On a page or in a test the module has a memory to itself, and brings its tables along.

mod emit;
#[cfg(feature = "wasmi")]
pub mod emulated;
#[cfg(target_family = "wasm")]
pub(crate) mod in_browser;
mod operators;
mod subroutines;

use std::mem::offset_of;

use bestplay_compiler::ir::Routine;
use bestplay_input::Cells;
use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, EntityType, ExportKind, ExportSection, FunctionSection,
    ImportSection, MemoryType, Module, TypeSection,
};

use crate::host::{Context, Jobs};
use crate::target::{Purpose, Target};

/// They are those of `host.rs`, and the first functions of a module.
const SERVICES: [&str; 3] = ["grow", "poll", "report_access"];
/// In a memory of its own: the address of the context, and of the first table.
const CONTEXT: u32 = 8;
const TABLES: u32 = 128;
/// The addresses of tables and arrays are constants of 32 bits.
const MOST_BYTES: usize = 1 << 31;

/// A module that has a memory to itself.
pub struct Standalone {
    pub module: Vec<u8>,
    /// The first address after its tables.
    pub free: u32,
}

impl Standalone {
    /// The addresses of the context, and of its fields `result`, `next_poll` and `cells`. No others matter to a routine that offers nothing.
    pub const ADDRESSES: [u32; 4] = [
        CONTEXT,
        CONTEXT + offset_of!(Context, result) as u32,
        CONTEXT + offset_of!(Context, next_poll) as u32,
        CONTEXT + offset_of!(Context, cells) as u32,
    ];

    /// For a routine that works in plain arrays, and is given two words. `None` if it is too large.
    pub fn new(routine: &Routine) -> Option<Standalone> {
        let target = Target { purpose: Purpose::Test, bytes: size_of::<[u64; 2]>(), checks_memory: false };
        Standalone::of([Some((routine, target)), None, None])
    }

    fn of(jobs: Jobs) -> Option<Standalone> {
        let mut data = Vec::new();
        let mut module = module(jobs, &mut |cells| {
            let address = TABLES as usize + data.len();
            match cells {
                Cells::Bytes(cells) => data.extend(cells),
                Cells::Halves(cells) => data.extend(cells.iter().flat_map(|cell| cell.to_le_bytes())),
                Cells::Words(cells) => data.extend(cells.iter().flat_map(|cell| cell.to_le_bytes())),
            }
            data.resize(data.len().next_multiple_of(8), 0);
            address
        })?;
        let free = TABLES + u32::try_from(data.len()).ok().filter(|_| data.len() < MOST_BYTES)?;
        module.section(DataSection::new().active(0, &ConstExpr::i32_const(TABLES as i32), data));
        Some(Standalone { module: module.finish(), free })
    }
}

/// `place` gives the address of a table.
fn module(jobs: Jobs, place: &mut dyn FnMut(&Cells) -> usize) -> Option<Module> {
    const CALL: u32 = 0;
    const OPERATOR: u32 = 1;
    let mut types = TypeSection::new();
    types.ty().function([I32, I64, I64], [I64]);
    types.ty().function([I64, I64], [I64]);
    let mut imports = ImportSection::new();
    let memory =
        MemoryType { minimum: 1, maximum: None, memory64: false, shared: false, page_size_log2: None };
    imports.import("host", "memory", memory);
    for service in SERVICES {
        imports.import("host", service, EntityType::Function(CALL));
    }

    let (mut functions, mut code, mut exports) =
        (FunctionSection::new(), CodeSection::new(), ExportSection::new());
    for subroutine in subroutines::ALL {
        functions.function(OPERATOR);
        code.function(&subroutine.function());
    }
    for (number, job) in jobs.into_iter().enumerate() {
        let Some((routine, target)) = job else { continue };
        if routine.cells() >= MOST_BYTES / 8 {
            return None;
        }
        let tables: Vec<u64> = routine.tables.iter().map(|table| place(&table.cells) as u64).collect();
        exports.export(&number.to_string(), ExportKind::Func, SERVICES.len() as u32 + functions.len());
        functions.function(CALL);
        code.function(&emit::routine(routine, target, &tables)?);
    }
    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&exports).section(&code);
    Some(module)
}
