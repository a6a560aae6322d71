//! Machine code, by Cranelift.

#![allow(unsafe_code)]

mod emit;
mod services;

use std::sync::{Mutex, OnceLock};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::host::{Entry, Jobs, Linked};

/// In a lock only so that threads may share the code.
struct Owner(Mutex<Option<JITModule>>);

impl Drop for Owner {
    fn drop(&mut self) {
        if let Some(module) = self.0.get_mut().ok().and_then(Option::take) {
            // SAFETY: the functions are reached only through the `Linked` that holds `self`, which is going.
            unsafe { module.free_memory() };
        }
    }
}

pub(crate) fn link(jobs: Jobs) -> Option<Linked> {
    let mut builder = JITBuilder::with_isa(processor()?, default_libcall_names());
    builder.symbol("memcpy", services::copy as *const u8);
    let mut owner = Owner(Mutex::new(Some(JITModule::new(builder))));
    let module = owner.0.get_mut().ok()?.as_mut()?;
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    let mut ids = [None; 3];
    for (id, job) in ids.iter_mut().zip(jobs) {
        let Some((routine, target)) = job else { continue };
        emit::routine(routine, target, module.isa(), &mut context.func, &mut scratch);
        let declared = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(declared, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        module.clear_context(&mut context);
        defined.ok()?;
        *id = Some(declared);
    }
    module.finalize_definitions().ok()?;
    // SAFETY: each function was made with the signature and the calling convention of `Entry`.
    let entry = |id| unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
    Some(Linked { entries: ids.map(|id| id.map(entry)), _owner: Box::new(owner) })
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
