//! What an assumption says, as far as it is linear: `a < b` is `a - b + 1 <= 0`.

use std::cmp::Ordering;

/// Longer sums are left to the assumption's own test.
const MOST_TERMS: usize = 16;

/// A number in a case. Terms are ordered by when they become known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// What `--size` keeps magnitudes within.
    Size,
    /// How many cells come before the one in hand.
    Offset,
    /// The length of the first axis of the array in a slot.
    Length(usize),
    /// A single value.
    Value(usize),
    /// Each cell of an array in turn. All arrays in one constraint have the same shape.
    Cell(usize),
    Sum(usize),
    /// The formula with this number, such as `n * m`. It reads only the slots before `end`.
    Opaque {
        number: usize,
        end: usize,
    },
}

/// A sum of multiples of terms, and a constant. Its operations give `None` where it grows too large.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// In order, each with a coefficient that is not 0.
    pub terms: Vec<(Term, i128)>,
    pub constant: i128,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    AtMostZero(Linear),
    NotZero(Linear),
}

impl Term {
    fn rank(self) -> (usize, u8, usize) {
        match self {
            Term::Size => (0, 0, 0),
            Term::Offset => (0, 1, 0),
            Term::Length(slot) => (slot + 1, 0, 0),
            Term::Value(slot) => (slot + 1, 1, 0),
            Term::Cell(slot) => (slot + 1, 2, 0),
            Term::Sum(slot) => (slot + 1, 3, 0),
            Term::Opaque { number, end } => (end, 4, number),
        }
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Linear {
    pub fn constant(constant: i128) -> Linear {
        Linear { terms: Vec::new(), constant }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i128, other: &Linear) -> Option<Linear> {
        let mut terms = self.terms.clone();
        for &(term, coefficient) in &other.terms {
            let more = factor.checked_mul(coefficient)?;
            match terms.binary_search_by_key(&term, |&(known, _)| known) {
                Ok(at) => terms[at].1 = terms[at].1.checked_add(more)?,
                Err(at) => terms.insert(at, (term, more)),
            }
        }
        terms.retain(|&(_, coefficient)| coefficient != 0);
        let constant = self.constant.checked_add(factor.checked_mul(other.constant)?)?;
        (terms.len() <= MOST_TERMS).then_some(Linear { terms, constant })
    }

    pub fn minus(&self, other: &Linear) -> Option<Linear> {
        self.plus(-1, other)
    }

    pub fn times(&self, factor: i128) -> Option<Linear> {
        Linear::default().plus(factor, self)
    }

    pub fn plus_one(&self) -> Option<Linear> {
        self.plus(1, &Linear::constant(1))
    }

    /// The term that is known last, and so the one to solve for, with its coefficient.
    pub fn subject(&self) -> Option<(Term, i128)> {
        self.terms.last().copied()
    }

    pub fn has(&self, wanted: Term) -> bool {
        self.terms.iter().any(|&(term, _)| term == wanted)
    }

    /// The slot of an array whose cells it reads one by one.
    pub fn array(&self) -> Option<usize> {
        self.terms.iter().find_map(|&(term, _)| if let Term::Cell(slot) = term { Some(slot) } else { None })
    }
}

impl From<Term> for Linear {
    fn from(term: Term) -> Linear {
        Linear { terms: vec![(term, 1)], constant: 0 }
    }
}

impl Constraint {
    pub fn linear(&self) -> &Linear {
        let (Constraint::AtMostZero(linear) | Constraint::NotZero(linear)) = self;
        linear
    }
}
