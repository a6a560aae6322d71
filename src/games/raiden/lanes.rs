//! Coins in memory, placed so that no vector of them straddles two cache lines.

#![allow(unsafe_code)]

/// The lanes in a vector. Each processor splits it into registers of its own width.
pub(super) const LANES: usize = 16;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Lanes<T>(pub(super) [T; LANES]);

/// The coins of the planes in one state of the weapon, lane by lane.
pub(super) type Layer<T> = Vec<Lanes<T>>;

#[inline(always)]
pub(super) fn flat<T>(layer: &[Lanes<T>]) -> &[T] {
    const { assert!(size_of::<Lanes<T>>() == LANES * size_of::<T>()) };
    // SAFETY: there is no padding, so the same memory holds just this many values.
    unsafe { std::slice::from_raw_parts(layer.as_ptr().cast(), LANES * layer.len()) }
}

#[inline(always)]
pub(super) fn flat_mut<T>(layer: &mut [Lanes<T>]) -> &mut [T] {
    let len = flat(layer).len();
    // SAFETY: as in `flat`, and the layer stays borrowed.
    unsafe { std::slice::from_raw_parts_mut(layer.as_mut_ptr().cast(), len) }
}
