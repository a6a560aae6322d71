//! Links a module to the engine that has made it, where that is WebAssembly too. The two share one memory and one table of functions.

#![allow(unsafe_code)]

use std::sync::{Mutex, PoisonError};

use bestplay_input::Cells;
use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::JsCast;

use super::SERVICES;
use crate::host::{self, Context, Entry, Jobs, Linked};

/// The places in the table that code has had and given back.
static FREE_SLOTS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

struct Slots(Vec<u32>);

impl Drop for Slots {
    fn drop(&mut self) {
        FREE_SLOTS.lock().unwrap_or_else(PoisonError::into_inner).append(&mut self.0);
    }
}

pub(crate) fn link(jobs: Jobs) -> Option<Linked> {
    let module = super::module(jobs, &mut |cells| match cells {
        Cells::Bytes(cells) => cells.as_ptr().expose_provenance(),
        Cells::Halves(cells) => cells.as_ptr().expose_provenance(),
        Cells::Words(cells) => cells.as_ptr().expose_provenance(),
    })?;
    let module = Module::new(&Uint8Array::from(module.as_slice())).ok()?;
    let table: Table = wasm_bindgen::function_table().dyn_into().ok()?;
    let (imports, host) = (Object::new(), Object::new());
    Reflect::set(&imports, &"host".into(), &host).ok()?;
    Reflect::set(&host, &"memory".into(), &wasm_bindgen::memory()).ok()?;
    // The address of a function is its place in the table.
    let services: [extern "C" fn(&mut Context, u64, u64) -> u64; 3] =
        [host::grow, host::poll, host::report_access];
    for (name, service) in SERVICES.into_iter().zip(services) {
        Reflect::set(&host, &name.into(), &table.get(service as usize as u32).ok()?.into()).ok()?;
    }
    let exports = Instance::new(&module, &imports).ok()?.exports();

    let mut slots = Slots(Vec::new());
    let mut entries = [None; 3];
    for (number, entry) in entries.iter_mut().enumerate().filter(|(number, _)| jobs[*number].is_some()) {
        let free = FREE_SLOTS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let slot = free.or_else(|| table.grow(1).ok())?;
        slots.0.push(slot);
        table.set(slot, Reflect::get(&exports, &number.to_string().into()).ok()?.unchecked_ref()).ok()?;
        // SAFETY: the slot has a function with the signature of `Entry`, and keeps it until `slots` is dropped.
        *entry = Some(unsafe { std::mem::transmute::<usize, Entry>(slot as usize) });
    }
    Some(Linked { entries, _owner: Box::new(slots) })
}
