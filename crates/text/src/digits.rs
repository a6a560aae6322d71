//! Reads up to eight digits at once, with no branch on how many there are.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// How many digits `bytes` begins with, and their value.
#[inline(always)]
pub(super) fn leading_digits(bytes: [u8; 8]) -> (usize, i64) {
    let values = u64::from_le_bytes(bytes) ^ (0x30 * EACH_BYTE);
    // A byte above 9 gets its high bit. Any carry spoils only the bytes after such a one.
    let others = (values.wrapping_add(0x76 * EACH_BYTE) | values) & (0x80 * EACH_BYTE);
    let count = others.trailing_zeros() / 8;
    let digits = values.unbounded_shl(64 - 8 * count);
    // Neighbours are joined in groups of two, four and eight. What wraps round is outside the mask.
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    (count as usize, (fours.wrapping_mul(10_000 << 32 | 1) >> 32).cast_signed())
}

#[test]
fn eight_digits_at_once_are_read_as_one_by_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..20_000 {
        let mut bytes = [0; 8];
        random.fill(&mut bytes);
        bytes[..round % 9].fill_with(|| random.u8(b'0'..=b'9'));
        let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
        let value = digits.clone().fold(0, |value, digit| 10 * value + i64::from(digit - b'0'));
        assert_eq!(leading_digits(bytes), (digits.count(), value), "{bytes:?}");
    }
}
