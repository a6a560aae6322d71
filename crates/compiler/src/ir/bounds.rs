//! Interval arithmetic.

use super::Operator;

/// The least and the greatest that a value can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ANY: Bounds = Bounds { low: i64::MIN, high: i64::MAX };
    pub const TRUTH: Bounds = Bounds { low: 0, high: 1 };

    pub fn of(value: i64) -> Bounds {
        Bounds { low: value, high: value }
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn join(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// `None` if no value lies within both.
    pub fn meet(self, other: Bounds) -> Option<Bounds> {
        let both = Bounds { low: self.low.max(other.low), high: self.high.min(other.high) };
        (both.low <= both.high).then_some(both)
    }

    pub fn covers(self, other: Bounds) -> bool {
        self.join(other) == self
    }

    /// Whether every value is an offset below `len`.
    pub fn is_below(self, len: usize) -> bool {
        self.low >= 0 && (self.high as u64) < len as u64
    }

    /// [`Bounds::join`], but an end that moves jumps to the next likely one, so that repeats soon settle.
    pub fn widen(self, other: Bounds, likely: Bounds) -> Bounds {
        let both = self.join(other);
        let lows = [self.low, likely.low, 0].into_iter().filter(|&low| low <= both.low);
        let highs = [self.high, likely.high].into_iter().filter(|&high| high >= both.high);
        Bounds { low: lows.max().unwrap_or(i64::MIN), high: highs.min().unwrap_or(i64::MAX) }
    }

    /// The part of `low..=high` that fits 64 bits, and whether that is all of it.
    pub fn fitted(low: i128, high: i128) -> (Bounds, bool) {
        let fit = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let bounds = Bounds { low: fit(low), high: fit(high) };
        (bounds, bounds.ends() == (low, high))
    }

    pub fn ends(self) -> (i128, i128) {
        (self.low.into(), self.high.into())
    }

    /// Of a word that `operator` gives.
    pub fn of_result(operator: Operator, left: Bounds, right: Bounds) -> Bounds {
        let (low, high) = Bounds::of_exact_result(operator, left, right);
        let (bounds, fits) = Bounds::fitted(low, high);
        if fits || operator.is_checked() { bounds } else { Bounds::ANY }
    }

    /// The same, if words had no end.
    pub fn of_exact_result(operator: Operator, left: Bounds, right: Bounds) -> (i128, i128) {
        use Operator::*;
        let (a, b) = left.ends();
        let (c, d) = right.ends();
        let test = |always: bool, never: bool| (i128::from(always), i128::from(!never));
        let are_natural = a >= 0 && c >= 0;
        let are_truths = are_natural && b <= 1 && d <= 1;
        match operator.unchecked() {
            Add => (a + c, b + d),
            Subtract => (a - d, b - c),
            Multiply => hull([a * c, a * d, b * c, b * d]),
            Min => (a.min(c), b.min(d)),
            Max => (a.max(c), b.max(d)),
            And if are_truths => (a.min(c), b.min(d)),
            Or if are_truths => (a.max(c), b.max(d)),
            And if are_natural => (0, b.min(d)),
            And if a >= 0 || c >= 0 => (0, if a >= 0 { b } else { d }),
            Or | Xor if are_natural => (0, (b.max(d) as u128 + 1).next_power_of_two() as i128 - 1),
            ShiftLeft if are_natural && d < 64 => (a << c, b << d),
            ShiftRightSigned if c >= 0 && d < 64 => hull([a >> c, a >> d, b >> c, b >> d]),
            CountOnes if a >= 0 => (0, (i128::BITS - b.leading_zeros()).into()),
            SquareRoot if a >= 0 => (a.isqrt(), b.isqrt()),
            Gcd if are_natural => (0, b.max(d)),
            Equal => test(false, b < c || d < a),
            Unequal => test(b < c || d < a, false),
            Less => test(b < c, a >= d),
            AtMost => test(b <= c, a > d),
            AtMostUnsigned | PowerFits => (0, 1),
            Remainder | RemainderUnsigned if are_natural => (0, b.min(d - 1).max(0)),
            Remainder => ((c + 1).min(0), (d - 1).max(0)),
            Divide | DivideUnsigned if c >= 0 && (a >= 0 || operator == Divide) => {
                let least = c.max(1);
                let most = d.max(1);
                hull([a.div_euclid(least), a.div_euclid(most), b.div_euclid(least), b.div_euclid(most)])
            }
            Divide => (-a.abs().max(b.abs()), a.abs().max(b.abs())),
            _ => Bounds::ANY.ends(),
        }
    }
}

fn hull([a, b, c, d]: [i128; 4]) -> (i128, i128) {
    (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_lies_within_its_bounds() {
        use Operator::*;
        let arithmetic = [Add, Subtract, Multiply, CheckedAdd, CheckedSubtract, CheckedMultiply, Min, Max];
        let divisions = [Divide, Remainder, DivideUnsigned, RemainderUnsigned];
        let others = [And, Or, ShiftLeft, ShiftRight, Equal, Unequal, Less, AtMost, AtMostUnsigned];
        let functions = [Xor, ShiftRightSigned, CountOnes, SquareRoot, Gcd, Power, PowerFits];
        let values = [i64::MIN, i64::MIN + 1, -7, -2, -1, 0, 0, 1, 1, 2, 3, 9, i64::MAX - 1, i64::MAX];
        let mut random = fastrand::Rng::with_seed(1);
        let mut operand = || {
            let mut three = [(); 3].map(|()| values[random.usize(..values.len())]);
            three.sort_unstable();
            (three[1], Bounds { low: three[0], high: three[2] })
        };
        for operator in [&arithmetic[..], &divisions, &others, &functions].concat() {
            for _ in 0..20_000 {
                let (left, left_bounds) = operand();
                let (right, right_bounds) = operand();
                let Some(result) = operator.apply(left, right) else { continue };
                let bounds = Bounds::of_result(operator, left_bounds, right_bounds);
                assert!(bounds.covers(Bounds::of(result)), "{operator:?} {left_bounds:?} {right_bounds:?}");
            }
        }
    }
}
