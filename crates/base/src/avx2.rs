//! Runs a hot loop with AVX2, if the processor has it.

pub use fearless_simd::{Level, Simd};

/// Evaluates `work`, which is compiled twice: for AVX2, and for any processor. `fearless_simd::dispatch!` would
/// compile it four times, each with a game's `moves` inlined.
///
/// A macro gives each copy closures of its own. A game's `moves` then has one caller for each, and
/// the compiler inlines it however large it is.
#[macro_export]
macro_rules! with_avx2 {
    ($work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let done = match $crate::avx2::Level::new().as_avx2() {
            Some(avx2) => $crate::avx2::Simd::vectorize(
                avx2,
                #[inline(always)]
                || $work,
            ),
            None => $work,
        };
        #[cfg(not(target_arch = "x86_64"))]
        let done = $work;
        done
    }};
}
pub use with_avx2;
