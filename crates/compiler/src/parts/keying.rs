//! Gives each position of a game with parts a key: its cells as the digits of a number, in as many words as that takes.
//!
//! With `l: 1..9, r: 1..9`, the position `l = 3, r = 5` has the key `2 * 9 + 4`. A key of one word is thus an index with no gaps.

use bestplay_language::instance::Instance;
use bestplay_language::program::{Id, Program, Role};

pub struct Keying {
    /// Within each word, the lowest comes first.
    digits: Vec<Digit>,
    /// By word, how many values it has. `None` stands for 2^64.
    sizes: Vec<Option<u64>>,
}

/// A cell that some move assigns.
#[derive(Clone)]
pub struct Digit {
    pub variable: Id,
    pub cell: usize,
    /// Its place among all cells of the position.
    pub home: usize,
    /// The value is `origin + sign * digit`, and the digit is at most `last`.
    pub origin: i64,
    pub sign: i64,
    pub last: u64,
    pub word: usize,
    pub stride: u64,
}

impl Keying {
    pub fn new(program: &Program, instance: &Instance) -> Keying {
        let moved: Vec<Id> =
            program.with_role(Role::State).filter(|(_, it)| it.is_moved).map(|(id, _)| id).collect();
        let mut digits = Vec::new();
        let mut sizes = vec![Some(1u64)];
        for &variable in moved.iter().rev() {
            let (low, high) = instance.allowed[variable].ends();
            let last = high.max(low).abs_diff(low);
            let grown = |size: u64| size.checked_mul(last.checked_add(1)?);
            for cell in 0..instance.cells_of(variable) {
                let stride = sizes[sizes.len() - 1].filter(|&size| grown(size).is_some());
                if stride.is_some() {
                    sizes.pop();
                }
                let stride = stride.unwrap_or(1);
                let home = instance.homes[variable] + cell;
                digits.push(Digit {
                    variable,
                    cell,
                    home,
                    origin: low,
                    sign: 1,
                    last,
                    word: sizes.len(),
                    stride,
                });
                sizes.push(grown(stride));
            }
        }
        Keying { digits, sizes }
    }

    /// For keys that are indexes. `order` has the place of each digit, the new lowest first, and whether it is to count down.
    pub fn reordered(&self, order: &[(usize, bool)]) -> Keying {
        let mut digits = Vec::new();
        let mut stride = 1;
        for &(place, counts_down) in order {
            let mut digit = Digit { stride, ..self.digits[place].clone() };
            if counts_down {
                (digit.origin, digit.sign) = (digit.origin.wrapping_add_unsigned(digit.last), -1);
            }
            stride *= digit.last + 1;
            digits.push(digit);
        }
        Keying { digits, sizes: self.sizes.clone() }
    }

    /// Of a position whose key is one word.
    #[inline]
    pub fn index(&self, state: &[i64]) -> u64 {
        self.digits.iter().map(|digit| state[digit.home].abs_diff(digit.origin) * digit.stride).sum()
    }

    pub fn digits(&self) -> &[Digit] {
        &self.digits
    }

    pub fn words(&self) -> usize {
        self.sizes.len()
    }

    /// The number of keys, if they are indexes.
    pub fn indexes(&self) -> Option<u64> {
        if let [size] = self.sizes[..] { size } else { None }
    }

    /// Appends the key of a position whose cells are within their types.
    pub fn encode(&self, state: &[i64], keys: &mut Vec<u64>) {
        let first = keys.len();
        keys.resize(first + self.words(), 0);
        for digit in &self.digits {
            keys[first + digit.word] += state[digit.home].abs_diff(digit.origin) * digit.stride;
        }
    }

    /// Leaves the cells that no move assigns as they are.
    #[inline]
    pub fn decode(&self, key: &[u64], state: &mut [i64]) {
        let mut word = usize::MAX;
        let mut rest = 0;
        for digit in self.digits.iter().rev() {
            if digit.word != word {
                word = digit.word;
                rest = key[word];
            }
            state[digit.home] =
                digit.origin.wrapping_add(digit.sign.wrapping_mul((rest / digit.stride).cast_signed()));
            rest %= digit.stride;
        }
    }
}
