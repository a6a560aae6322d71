//! How a position is packed into words.
//!
//! A cell takes the fewest bits that tell its values apart, and what no move assigns or the rest implies takes none.
//! Variables declared later get the lower bits, so that the word of a small position is an index in which
//! the last variable runs fastest. A cell spans two words only if the position then needs no third.

use bestplay_input::Allowed;
use bestplay_language::instance::Instance;
use bestplay_language::limits::POSITION_WORDS;
use bestplay_language::program::{Id, Program, Role, Type};
use bestplay_language::source::Problem;

/// The entries of all tables of [`Spot::codes`]. One string's characters can lie a million apart.
const MOST_CODES: usize = 1 << 24;
/// Listed integers that span more than this are hashed.
const MOST_UNHASHED_SPAN: u64 = 1 << 12;

pub struct Layout {
    /// By variable.
    pub spots: Vec<Spot>,
    moved: Vec<Id>,
    /// The bits in use of each word. There is at least one word.
    used: Vec<u32>,
}

/// Where the cells of one variable are.
#[derive(Clone, Default)]
pub struct Spot {
    pub(super) word: usize,
    pub(super) shift: u32,
    pub bits: u32,
    /// The cells in each word, if they fill several.
    pub(super) per_word: Option<usize>,
    /// The cells run on from the first word into the second with no gap.
    pub(super) straddles: bool,
    /// For listed values: the code of each value from the least on, or -1.
    pub(super) codes: Vec<i64>,
    /// The values lie far apart, so the distance from the least is taken modulo the length of `codes`.
    pub(super) is_hashed: bool,
}

impl Layout {
    /// `highest` gets the highest bits, so that positions with the same value of it lie together.
    pub fn new(program: &Program, instance: &Instance, highest: Option<Id>) -> Result<Layout, Problem> {
        let mut moved: Vec<_> =
            program.with_role(Role::State).filter(|(_, it)| it.is_moved).map(|(id, _)| id).collect();
        moved.retain(|&id| instance.implied(id).is_none());
        moved.sort_by_key(|&id| (Some(id) == highest, std::cmp::Reverse(id)));
        let mut spots = vec![Spot::default(); program.variables.len()];
        let mut used = Vec::<u32>::new();
        let mut all_codes = 0;
        for &id in &moved {
            let allowed = &instance.allowed[id];
            let cells = instance.cells_of(id);
            let (low, high) = allowed.ends();
            let mut codes = Vec::new();
            let mut is_hashed = false;
            if let Allowed::Listed(listed) = allowed {
                let span = high.abs_diff(low);
                is_hashed = span > MOST_UNHASHED_SPAN && program.variables[id].of == Type::Integer;
                codes =
                    codes_by_remainder(listed, low, if is_hashed { listed.len() } else { span as usize + 1 });
            }
            all_codes += codes.len();
            if all_codes > MOST_CODES {
                let label = format!(
                    "from first to last they span {all_codes} codes in all, and the limit is {MOST_CODES}"
                );
                return Err(Problem::new(
                    program.variables[id].span,
                    "the characters of the position lie too far apart",
                    label,
                ));
            }
            let mut spot = Spot { bits: allowed.bits(), codes, is_hashed, ..Spot::default() };
            match u32::try_from(cells * spot.bits as usize) {
                Ok(0) => {}
                Ok(total @ ..=64) => {
                    spot.word = used.iter().position(|used| used + total <= 64).unwrap_or(used.len());
                    used.resize(used.len().max(spot.word + 1), 0);
                    spot.shift = used[spot.word];
                    used[spot.word] += total;
                }
                _ => {
                    let per_word = (64 / spot.bits) as usize;
                    (spot.word, spot.per_word) = (used.len(), Some(per_word));
                    used.extend(
                        (0..cells)
                            .step_by(per_word)
                            .map(|first| (cells - first).min(per_word) as u32 * spot.bits),
                    );
                }
            }
            if used.len() > POSITION_WORDS {
                let label = format!(
                    "with this it takes {} words of 64 bits, and the limit is {POSITION_WORDS}",
                    used.len()
                );
                return Err(Problem::new(program.variables[id].span, "the position is too large", label));
            }
            spots[id] = spot;
        }
        used.resize(used.len().max(1), 0);
        let mut layout = Layout { spots, moved, used };
        if layout.words() > 2 && layout.used.iter().sum::<u32>() <= 128 {
            layout.close_gaps(instance);
        }
        Ok(layout)
    }

    /// The engine's keys of two words are far quicker than longer ones.
    fn close_gaps(&mut self, instance: &Instance) {
        let mut first = 0;
        for &id in &self.moved {
            let spot = &mut self.spots[id];
            let end = first + instance.cells_of(id) as u32 * spot.bits;
            if first < end {
                spot.word = first as usize / 64;
                spot.shift = first % 64;
                spot.per_word = None;
                spot.straddles = first < 64 && end > 64;
            }
            first = end;
        }
        self.used = vec![64, first.saturating_sub(64)];
    }

    /// The variables that moves assign, but for those that are implied.
    pub fn moved(&self) -> &[Id] {
        &self.moved
    }

    pub fn words(&self) -> usize {
        self.used.len()
    }

    /// The bits of a position that fits one word.
    pub fn bits(&self) -> Option<u32> {
        if let [bits] = self.used[..] { Some(bits) } else { None }
    }

    /// All cells of `state` must be within their types.
    pub fn pack(&self, instance: &Instance, state: &[i64], words: &mut [u64]) {
        words.fill(0);
        for &id in &self.moved {
            let spot = &self.spots[id];
            let low = instance.allowed[id].ends().0;
            for (cell, value) in state[instance.homes[id]..][..instance.cells_of(id)].iter().enumerate() {
                let (word, shift) = spot.locate(cell);
                let above = value.abs_diff(low);
                let slot = if spot.is_hashed { above % spot.codes.len() as u64 } else { above };
                let code = if spot.codes.is_empty() { above } else { spot.codes[slot as usize] as u64 };
                words[word] |= code << shift;
                if shift + spot.bits > 64 {
                    words[word + 1] |= code >> (64 - shift);
                }
            }
        }
    }

    /// Whether [`Layout::pack`] can have written `words`.
    pub fn is_packed(&self, instance: &Instance, words: &[u64]) -> bool {
        if words.len() != self.words()
            || words.iter().zip(&self.used).any(|(word, &used)| word.unbounded_shr(used) != 0)
        {
            return false;
        }
        self.moved.iter().all(|&id| {
            let spot = &self.spots[id];
            let last = instance.allowed[id].last_index();
            last == spot.mask() || (0..instance.cells_of(id)).all(|cell| spot.code(words, cell) <= last)
        })
    }

    /// The bytes that a position takes in a list: half a word where that is enough.
    pub fn bytes(&self) -> usize {
        if matches!(self.bits(), Some(..=32)) { 4 } else { 8 * self.words() }
    }

    /// Leaves the cells that no move assigns as they are.
    pub fn unpack(&self, instance: &Instance, words: &[u64], state: &mut [i64]) {
        for &id in &self.moved {
            let spot = &self.spots[id];
            for (cell, value) in state[instance.homes[id]..][..instance.cells_of(id)].iter_mut().enumerate() {
                let code = spot.code(words, cell);
                *value = match &instance.allowed[id] {
                    Allowed::Range(range) => range.start().wrapping_add_unsigned(code),
                    Allowed::Listed(listed) => listed[code as usize],
                };
            }
        }
        for implied in &instance.implied {
            state[instance.homes[implied.variable]] = implied.value(instance, state);
        }
    }
}

/// A short table of at least `len` slots in which the distances of distinct `values` from `low` all have remainders
/// of their own. A slot holds the place of its value, or -1.
fn codes_by_remainder(values: &[i64], low: i64, mut len: usize) -> Vec<i64> {
    loop {
        let mut codes = vec![-1; len];
        let mut takes_slot = |(value, code): (&i64, i64)| {
            std::mem::replace(&mut codes[(value.abs_diff(low) % len as u64) as usize], code) < 0
        };
        if values.iter().zip(0..).all(&mut takes_slot) {
            return codes;
        }
        len += 1 + len / 16;
    }
}

impl Spot {
    pub fn mask(&self) -> u64 {
        u64::MAX.checked_shr(64 - self.bits).unwrap_or(0)
    }

    /// The word of a cell, and its lowest bit.
    #[inline]
    pub(super) fn locate(&self, cell: usize) -> (usize, u32) {
        let (words, cells) = self.per_word.map_or((0, cell), |per_word| (cell / per_word, cell % per_word));
        let shift = self.shift + cells as u32 * self.bits;
        (self.word + words + shift as usize / 64, shift % 64)
    }

    /// Counting through the words of the position.
    pub fn lowest_bit(&self, cell: usize) -> u32 {
        let (word, shift) = self.locate(cell);
        64 * word as u32 + shift
    }

    #[inline]
    pub fn code(&self, words: &[u64], cell: usize) -> u64 {
        let (word, shift) = self.locate(cell);
        let carried = if shift + self.bits > 64 { words[word + 1] << (64 - shift) } else { 0 };
        (words[word] >> shift | carried) & self.mask()
    }
}
