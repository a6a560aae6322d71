//! Sorts the rows that `unordered` names, within the words of a position.

use bestplay_base::random::Random;
use bestplay_compiler::layout::Layout;
use bestplay_language::instance::Instance;
use bestplay_language::program::Program;

/// So many words of keys are held on the stack.
const SMALL: usize = 32;

pub struct RowOrder {
    /// One for each `unordered`.
    groups: Vec<Group>,
}

/// All cells with one first index make a *key* of `width` words. The keys of the rows stand end to end.
struct Group {
    rows: usize,
    width: usize,
    pieces: Vec<Piece>,
}

/// Bits that stand together both in one word of the position and in one word of the keys.
struct Piece {
    word: usize,
    shift: u32,
    key_word: usize,
    key_shift: u32,
    mask: u64,
}

impl RowOrder {
    /// `None` if there is nothing to sort.
    pub fn new(program: &Program, instance: &Instance, layout: &Layout) -> Option<RowOrder> {
        let mut groups = Vec::new();
        for promise in &program.unordered {
            let rows = instance.values.0[promise.arrays[0]].axes[0].len;
            let cells = |id| instance.cells_of(id).checked_div(rows).unwrap_or(0);
            let bits: usize =
                promise.arrays.iter().map(|&id| cells(id) * layout.spots[id].bits as usize).sum();
            let mut group = Group { rows, width: bits.div_ceil(64), pieces: Vec::new() };
            for row in 0..rows {
                let mut key_bit = 64 * row * group.width;
                for &id in &promise.arrays {
                    let spot = &layout.spots[id];
                    for cell in row * cells(id)..(row + 1) * cells(id) {
                        for bit in 0..spot.bits {
                            group.add_bit((spot.lowest_bit(cell) + bit) as usize, key_bit);
                            key_bit += 1;
                        }
                    }
                }
            }
            groups.extend((rows > 1 && bits > 0).then_some(group));
        }
        (!groups.is_empty()).then_some(RowOrder { groups })
    }

    #[inline]
    pub fn sort(&self, position: &mut [u64]) {
        for group in &self.groups {
            group.rearrange(position, |keys| {
                if group.width == 1 {
                    return keys.sort_unstable();
                }
                let mut rows: Vec<&[u64]> = keys.chunks(group.width).collect();
                rows.sort_unstable();
                let sorted = rows.concat();
                keys.copy_from_slice(&sorted);
            });
        }
    }

    pub fn shuffle(&self, position: &mut [u64], random: &mut Random) {
        for group in &self.groups {
            group.rearrange(position, |keys| {
                for row in 1..group.rows {
                    let other = random.up_to(row as u64) as usize;
                    for word in 0..group.width {
                        keys.swap(row * group.width + word, other * group.width + word);
                    }
                }
            });
        }
    }
}

impl Group {
    fn add_bit(&mut self, bit: usize, key_bit: usize) {
        let [(word, shift), (key_word, key_shift)] = [bit, key_bit].map(|bit| (bit / 64, bit as u32 % 64));
        if let Some(last) = self.pieces.last_mut()
            && (last.word, last.shift + last.mask.count_ones()) == (word, shift)
            && (last.key_word, last.key_shift + last.mask.count_ones()) == (key_word, key_shift)
        {
            last.mask = last.mask << 1 | 1;
        } else {
            self.pieces.push(Piece { word, shift, key_word, key_shift, mask: 1 });
        }
    }

    #[inline(always)]
    fn rearrange(&self, position: &mut [u64], change: impl FnOnce(&mut [u64])) {
        let len = self.rows * self.width;
        let mut small = [0; SMALL];
        let mut large = Vec::new();
        let keys = if len <= SMALL {
            &mut small[..len]
        } else {
            large.resize(len, 0);
            &mut large[..]
        };
        for piece in &self.pieces {
            keys[piece.key_word] |= (position[piece.word] >> piece.shift & piece.mask) << piece.key_shift;
        }
        change(keys);
        for piece in &self.pieces {
            let bits = (keys[piece.key_word] >> piece.key_shift & piece.mask) << piece.shift;
            position[piece.word] = position[piece.word] & !(piece.mask << piece.shift) | bits;
        }
    }
}
