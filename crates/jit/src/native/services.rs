//! What only native code calls. WebAssembly has functions of its own for these.

use bestplay_compiler::ir::Operator;

use crate::host::Context;

/// What native code can call. Each takes its context and two words, and returns a word.
pub(super) type Service = extern "C" fn(&mut Context, u64, u64) -> u64;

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

macro_rules! operators {
    ($($name:ident: $operator:ident),*) => {$(
        pub(super) extern "C" fn $name(_: &mut Context, left: u64, right: u64) -> u64 {
            Operator::$operator.apply(left.cast_signed(), right.cast_signed()).unwrap_or(0).cast_unsigned()
        }
    )*};
}

operators!(square_root: SquareRoot, gcd: Gcd, power: Power, power_fits: PowerFits, inverse: Inverse);
