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

/// Calls `visit(index, lanes, other)` for each vector but the last, with the lanes of it and of the next.
///
/// With checked indexes the loop is not unrolled, and takes half as many instructions again.
#[inline(always)]
pub(super) fn each_with_next<T, U>(
    layer: &mut [Lanes<T>],
    others: &[U],
    mut visit: impl FnMut(usize, &mut [T], &U),
) {
    assert!(layer.len() == others.len() && !layer.is_empty());
    for index in 0..others.len() - 1 {
        // SAFETY: `index + 1` is below the length of both.
        let (pair, other) =
            unsafe { (layer.get_unchecked_mut(index..index + 2), others.get_unchecked(index)) };
        visit(index, flat_mut(pair), other);
    }
}
