//! Division of remainders.

/// By Euclid's algorithm. The modulus is below 2^63, and `value` is less.
pub fn inverse(value: u64, modulus: u64) -> Option<u64> {
    let (mut greater, mut less) = (modulus.cast_signed(), value.cast_signed());
    let (mut of_greater, mut of_less) = (0i64, 1i64);
    while less != 0 {
        let times = greater / less;
        (greater, less) = (less, greater - times * less);
        (of_greater, of_less) = (of_less, of_greater - times * of_less);
    }
    (greater == 1).then(|| of_greater.rem_euclid(modulus.cast_signed()).cast_unsigned())
}
