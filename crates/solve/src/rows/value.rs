//! A number for each index of a row.

use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// `base + step * index`.
    Affine { base: i64, step: i32 },
    /// Anything else: the expression with this `number` among the [`Residuals`](super::Residuals), at `shift + index`.
    /// So the lines of a grid in the input are all one expression.
    Residual { number: u32, shift: i64 },
}

/// One write is the quickest.
impl Hash for Value {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [high, low] = self.words();
        hasher.write_u128(u128::from(high) << 64 | u128::from(low));
    }
}

impl Value {
    pub const fn same(base: i64) -> Value {
        Value::Affine { base, step: 0 }
    }

    #[inline(always)]
    pub fn constant(self) -> Option<i64> {
        if let Value::Affine { base, step: 0 } = self { Some(base) } else { None }
    }

    #[inline(always)]
    pub fn shift(self) -> Option<i64> {
        if let Value::Residual { shift, .. } = self { Some(shift) } else { None }
    }

    /// No other value has the same two.
    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        match self {
            Value::Affine { base, step } => [step.cast_unsigned().into(), base.cast_unsigned()],
            Value::Residual { number, shift } => [1 << 32 | u64::from(number), shift.cast_unsigned()],
        }
    }

    /// The value that has the same numbers so many indexes further up.
    #[inline(always)]
    pub fn moved(self, by: i64) -> Value {
        match self {
            Value::Affine { base, step } => {
                Value::Affine { base: base.wrapping_sub(by.wrapping_mul(step.into())), step }
            }
            Value::Residual { number, shift } => Value::Residual { number, shift: shift.wrapping_sub(by) },
        }
    }
}
