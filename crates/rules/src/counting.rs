//! How much of the count an answer needs.
//!
//! The holes are run on intervals, for all counts from some cap on. That decides each comparison with the count, if the
//! cap is high enough. Sums and products of the count, modulo `m`, depend only on the count modulo `m`, and its
//! quotient by `k` only on the count modulo `k * m`. If no other use is left, all those counts give the same answer as
//! the least with the same remainder.
//!
//!     {count / 2 % 7}                              the count modulo 14
//!     {min(count, 100)}                            the count, capped at 128
//!     {if count == 0 { -1 } else { count % 7 }}    the count modulo 7, and whether it has reached 1
//!
//! This is abstract interpretation over intervals and congruences. See Cousot and Cousot (1977), and Granger (1989).

use bestplay_base::budget::Budget;
use bestplay_base::tally::Counting;
use bestplay_input::Values;
use bestplay_language::interpreter::{Machine, RunError, RunResult};
use bestplay_language::operators::{Binary, Unary};
use bestplay_language::program::{Expression, Fact, Kind, Program, Role, Text};
use dashu_int::ops::{DivEuclid, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// No cap has more bits.
const MOST_CAP_BITS: usize = 256;

/// The cheapest way to count that serves the answer for a best play. If that answer takes remainders of the count and
/// does not need all of it, also a multiple of their moduli.
pub(super) fn counting(
    program: &Program,
    values: &Values,
    budget: &Budget,
) -> RunResult<(Counting, Option<UBig>)> {
    let machine = Machine::for_constants(program, values, budget, Vec::new());
    let mut holes = Holes { program, machine, cap: UBig::ZERO, modulus: None };
    if holes.are_served_by(UBig::ZERO)? {
        return Ok((Counting::Modulo(holes.modulus.clone().unwrap_or(UBig::ONE)), holes.modulus));
    }
    if !holes.are_served_by(UBig::ONE << MOST_CAP_BITS)? {
        return Ok((Counting::Exact, None));
    }
    let (mut fewest, mut enough) = (0, MOST_CAP_BITS);
    while fewest < enough {
        let bits = (fewest + enough) / 2;
        if holes.are_served_by(UBig::ONE << bits)? {
            enough = bits;
        } else {
            fewest = bits + 1;
        }
    }
    holes.are_served_by(UBig::ONE << enough)?;
    let Holes { cap, modulus, .. } = holes;
    let step = modulus.clone().unwrap_or(UBig::ONE);
    let period = (&cap + &step - 1u8) / &step * step;
    Ok((Counting::Capped { cap, period }, modulus))
}

struct Holes<'a> {
    program: &'a Program,
    machine: Machine<'a>,
    /// The count is taken to be at least this.
    cap: UBig,
    /// A multiple of the moduli that have been met.
    modulus: Option<UBig>,
}

/// Why the holes were not run to their end.
enum Cut {
    NeedsMore,
    Stopped(RunError),
}

/// The end of an interval. The variants are in their order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Below,
    At(IBig),
    Above,
}

/// What is known of a value.
#[derive(Clone)]
struct Amount {
    low: End,
    high: End,
    /// `None` if it is settled: the same for all counts with one remainder by [`Holes::modulus`]. Otherwise its remainder by
    /// any `m` is the same for all counts with one remainder by `m` times this.
    divisor: Option<UBig>,
}

impl Holes<'_> {
    fn are_served_by(&mut self, cap: UBig) -> RunResult<bool> {
        (self.cap, self.modulus) = (cap, None);
        let mut parts = self.program.answer.parts.iter().filter(|part| part.reads.contains(&Fact::Count));
        match parts.try_for_each(|part| self.text(&part.text)) {
            Ok(()) => Ok(true),
            Err(Cut::NeedsMore) => Ok(false),
            Err(Cut::Stopped(stopped)) => Err(stopped),
        }
    }

    fn text(&mut self, text: &Text) -> Result<(), Cut> {
        match text {
            Text::Plain(_) | Text::Play | Text::ChoiceByMean(..) => Ok(()),
            Text::Value(value, _) => self.settled(value).map(drop),
            Text::Number(number, _) => {
                number.leaves().into_iter().try_for_each(|leaf| self.settled(leaf).map(drop))
            }
            Text::Row(place) => place.indexes.iter().try_for_each(|index| self.settled(index).map(drop)),
            Text::Parts(parts) => parts.iter().try_for_each(|part| self.text(part)),
            Text::Choice(test, branches) => match self.settled(test)?.truth() {
                Some(holds) => self.text(&branches[usize::from(!holds)]),
                None => branches.iter().try_for_each(|branch| self.text(branch)),
            },
        }
    }

    fn settled(&mut self, expression: &Expression) -> Result<Amount, Cut> {
        let amount = self.amount(expression)?;
        if amount.divisor.is_none() { Ok(amount) } else { Err(Cut::NeedsMore) }
    }

    fn count(&self) -> Amount {
        Amount { low: End::At(self.cap.clone().into()), high: End::Above, divisor: Some(UBig::ONE) }
    }

    fn amount(&mut self, expression: &Expression) -> Result<Amount, Cut> {
        if self.reads_only(expression, &mut Vec::new()) {
            return match self.machine.reset_rounds().value(expression) {
                Ok(value) => Ok(Amount::between(value, value)),
                // It is an error only if its branch of the hole is taken, and then for any count.
                Err(RunError::Problem(_)) => Ok(Amount::word()),
                Err(stopped) => Err(Cut::Stopped(stopped)),
            };
        }
        match &expression.kind {
            Kind::Fact(Fact::Count) => Ok(self.count()),
            Kind::CountModulo(modulus) => {
                let modulus = self.amount(modulus)?;
                self.binary(Binary::Remainder, self.count(), modulus)
            }
            Kind::Unary(Unary::Not, operand) => {
                Ok(Amount::of_truth(self.settled(operand)?.truth().map(|it| !it)))
            }
            Kind::Unary(Unary::Negate, operand) => Ok(self.amount(operand)?.negated()),
            Kind::Unary(Unary::Abs, operand) => {
                let operand = self.amount(operand)?;
                self.binary(Binary::Max, operand.clone().negated(), operand)
            }
            Kind::Binary(operator @ (Binary::And | Binary::Or), parts) => {
                let deciding = Some(*operator == Binary::Or);
                let left = self.settled(&parts[0])?.truth();
                let right = if left == deciding { left } else { self.settled(&parts[1])?.truth() };
                Ok(Amount::of_truth(if left.is_some() || right == deciding { right } else { None }))
            }
            Kind::Binary(operator, parts) => {
                let (left, right) = (self.amount(&parts[0])?, self.amount(&parts[1])?);
                self.binary(*operator, left, right)
            }
            Kind::Within(parts) => {
                let (value, low, high) =
                    (self.amount(&parts[0])?, self.amount(&parts[1])?, self.amount(&parts[2])?);
                let from_low = self.binary(Binary::AtMost, low, value.clone())?;
                let to_high = self.binary(Binary::AtMost, value, high)?;
                self.binary(Binary::Min, from_low, to_high)
            }
            Kind::If(parts) => match self.settled(&parts[0])?.truth() {
                Some(holds) => self.amount(&parts[if holds { 1 } else { 2 }]),
                None => {
                    let (one, other) = (self.amount(&parts[1])?, self.amount(&parts[2])?);
                    let divisor = one.shared_divisor(&other);
                    Ok(Amount { low: one.low.min(other.low), high: one.high.max(other.high), divisor })
                }
            },
            _ => {
                for operand in operands(expression) {
                    self.settled(operand)?;
                }
                Ok(Amount::word())
            }
        }
    }

    fn binary(&mut self, operator: Binary, left: Amount, right: Amount) -> Result<Amount, Cut> {
        let divisor = left.shared_divisor(&right);
        let constant = right.single().filter(|value| !value.is_zero()).cloned();
        let is_less = left.high < right.low;
        let is_greater = left.low > right.high;
        Ok(match (operator, constant) {
            (Binary::Add, _) => {
                Amount { low: left.low.plus(right.low), high: left.high.plus(right.high), divisor }
            }
            (Binary::Subtract, _) => return self.binary(Binary::Add, left, right.negated()),
            (Binary::Multiply, _) => {
                let (ours, theirs) = ([&left.low, &left.high], [&right.low, &right.high]);
                let mut corners = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| ours[i].times(theirs[j]));
                corners.sort();
                let [low, .., high] = corners;
                Amount { low, high, divisor }
            }
            (Binary::Divide, Some(by)) => {
                let left = if by < IBig::ZERO { left.negated() } else { left };
                let by = by.unsigned_abs();
                let divided = |end: End| match end {
                    End::At(value) => End::At(value.div_euclid(IBig::from(by.clone()))),
                    endless => endless,
                };
                Amount {
                    low: divided(left.low),
                    high: divided(left.high),
                    divisor: divisor.map(|it| it * &by),
                }
            }
            (Binary::Remainder, Some(by)) => {
                if let Some(divisor) = divisor {
                    let needed = divisor * (&by).unsigned_abs();
                    self.modulus = Some(multiple(self.modulus.as_ref().unwrap_or(&UBig::ONE), &needed));
                }
                if by < IBig::ZERO { Amount::between(by + 1, 0) } else { Amount::between(0, by - 1) }
            }
            (Binary::Min | Binary::Max, _) if left.high <= right.low => {
                if operator == Binary::Min {
                    left
                } else {
                    right
                }
            }
            (Binary::Min | Binary::Max, _) if right.high <= left.low => {
                if operator == Binary::Min {
                    right
                } else {
                    left
                }
            }
            _ if operator.opposite().is_some() && (is_less || is_greater) => {
                Amount::of_truth(Some(operator.apply(is_greater.into(), is_less.into()) == Some(1)))
            }
            (Binary::AtMost | Binary::Greater, _) if left.high <= right.low => {
                Amount::of_truth(Some(operator == Binary::AtMost))
            }
            (Binary::AtLeast | Binary::Less, _) if left.low >= right.high => {
                Amount::of_truth(Some(operator == Binary::AtLeast))
            }
            _ if divisor.is_some() => return Err(Cut::NeedsMore),
            _ if operator.opposite().is_some() => Amount::of_truth(None),
            (Binary::Min | Binary::Max | Binary::Divide | Binary::Remainder, _) => {
                // None of these is further from 0 than both its operands.
                let ends = [left.low.negated(), left.high, right.low.negated(), right.high];
                let high = ends.into_iter().fold(End::Below, End::max);
                Amount { low: high.clone().negated(), high, divisor }
            }
            _ => Amount::word(),
        })
    }

    /// Whether it reads no fact, and no local but these `counters` and those of its own folds.
    fn reads_only(&self, expression: &Expression, counters: &mut Vec<usize>) -> bool {
        match &expression.kind {
            Kind::Fact(_) | Kind::CountModulo(_) => return false,
            Kind::Fold(_, loops, _) => counters.extend(loops.iter().map(|each| each.variable)),
            Kind::Read(place) if self.program.variables[place.variable].role != Role::Constant => {
                return counters.contains(&place.variable);
            }
            _ => {}
        }
        operands(expression).into_iter().all(|operand| self.reads_only(operand, counters))
    }
}

/// The expressions directly within one of an answer.
fn operands(expression: &Expression) -> Vec<&Expression> {
    let loops = if let Kind::Fold(_, loops, _) = &expression.kind { &loops[..] } else { &[] };
    let of_loops = loops.iter().flat_map(|each| [&each.low, &each.high].into_iter().chain(&each.filter));
    of_loops.chain(expression.kind.operands()).collect()
}

/// The least that both divide.
fn multiple(one: &UBig, other: &UBig) -> UBig {
    one * (other / one.gcd(other))
}

impl Amount {
    fn between(low: impl Into<IBig>, high: impl Into<IBig>) -> Amount {
        Amount { low: End::At(low.into()), high: End::At(high.into()), divisor: None }
    }

    fn word() -> Amount {
        Amount::between(i64::MIN, i64::MAX)
    }

    fn of_truth(truth: Option<bool>) -> Amount {
        Amount::between(truth.unwrap_or(false), truth.unwrap_or(true))
    }

    /// Its value, if it is settled and has only one.
    fn single(&self) -> Option<&IBig> {
        match &self.low {
            End::At(value) if self.low == self.high && self.divisor.is_none() => Some(value),
            _ => None,
        }
    }

    fn truth(&self) -> Option<bool> {
        self.single().map(|value| !value.is_zero())
    }

    fn negated(self) -> Amount {
        Amount { low: self.high.negated(), high: self.low.negated(), ..self }
    }

    /// The divisor of a sum or a product of the two.
    fn shared_divisor(&self, other: &Amount) -> Option<UBig> {
        match (&self.divisor, &other.divisor) {
            (Some(ours), Some(theirs)) => Some(multiple(ours, theirs)),
            (ours, theirs) => ours.clone().or_else(|| theirs.clone()),
        }
    }
}

impl End {
    fn negated(self) -> End {
        self.times(&End::At(IBig::NEG_ONE))
    }

    /// Both are low ends, or both are high ends.
    fn plus(self, other: End) -> End {
        match (self, other) {
            (End::At(one), End::At(other)) => End::At(one + other),
            (End::At(_), endless) | (endless, _) => endless,
        }
    }

    fn times(&self, other: &End) -> End {
        let zero = End::At(IBig::ZERO);
        match (self, other) {
            (End::At(one), End::At(other)) => End::At(one * other),
            _ if *self == zero || *other == zero => zero,
            _ if (*self > zero) == (*other > zero) => End::Above,
            _ => End::Below,
        }
    }
}
