//! The labels that no other dominates. A *label* is a position with the cost of one way there.
//!
//! Positions that differ only in their resources share a key, and their labels form one Pareto front.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_compiler::analyses::pruning::Resource;
use bestplay_compiler::layout::Layout;
use bestplay_engine::stores::WordSet;

/// Where a resource lies in a position, and in the word that holds all of them.
#[derive(Clone)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    /// It turns the code round if more is better.
    flip: u64,
    place: u32,
}

/// Takes the resources out of a position, into one word in which less is better and a spare bit follows each.
#[derive(Clone, Default)]
pub(super) struct Splitter {
    fields: Vec<Field>,
    spare_bits: u64,
}

impl Splitter {
    /// It has none unless all fit.
    pub(super) fn new(resources: &[Resource], layout: &Layout) -> Splitter {
        let (mut splitter, mut place) = (Splitter::default(), 0);
        for resource in resources {
            let spot = &layout.spots[resource.variable];
            let (word, shift, mask) =
                (spot.lowest_bit(0) as usize / 64, spot.lowest_bit(0) % 64, spot.mask());
            if shift + spot.bits > 64 || place + spot.bits > 63 {
                return Splitter::default();
            }
            let flip = if resource.less_is_better { 0 } else { mask };
            splitter.fields.push(Field { word, shift, mask, flip, place });
            splitter.spare_bits |= 1 << (place + spot.bits);
            place += spot.bits + 1;
        }
        splitter
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Turns a position into its key.
    #[inline]
    fn take(&self, words: &mut [u64]) -> u64 {
        self.fields.iter().fold(0, |used, &Field { word, shift, mask, flip, place }| {
            let code = words[word] >> shift & mask;
            words[word] ^= code << shift;
            used | (code ^ flip) << place
        })
    }

    #[inline]
    fn put_back(&self, words: &mut [u64], used: u64) {
        for &Field { word, shift, mask, flip, place } in &self.fields {
            words[word] |= (used >> place & mask ^ flip) << shift;
        }
    }

    /// A field that is greater in `one` borrows its spare bit.
    #[inline]
    fn is_within(&self, one: u64, other: u64) -> bool {
        ((other | self.spare_bits) - one) & self.spare_bits == self.spare_bits
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    cost: i64,
    used: u64,
    label: u32,
}

/// Some of the entries. One that outgrows its room moves to the end.
#[derive(Clone, Copy)]
struct Front {
    start: u32,
    len: u32,
    room: u32,
}

/// A position as it is stored.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    key: u32,
    pub(super) used: u64,
}

pub(super) enum Standing {
    New,
    /// This label has the same position and cost.
    Known(u32),
    /// The same position was reached for less.
    Dearer,
    Dominated,
}

pub(super) struct Fronts {
    splitter: Splitter,
    /// Else only a label that is strictly cheaper dominates, which keeps every best play.
    drops_ties: bool,
    keys: WordSet,
    fronts: Vec<Front>,
    entries: Vec<Entry>,
    key: Vec<u64>,
    /// The entries that have been compared with a new label.
    pub(super) compared: u64,
}

impl Fronts {
    pub(super) fn new(splitter: &Splitter, words: usize, drops_ties: bool) -> Fronts {
        Fronts {
            splitter: splitter.clone(),
            drops_ties,
            keys: WordSet::new(words),
            fronts: Vec::new(),
            entries: Vec::new(),
            key: vec![0; words],
            compared: 0,
        }
    }

    pub(super) fn keys(&self) -> usize {
        self.fronts.len()
    }

    pub(super) fn keeping_ties(self) -> Fronts {
        Fronts { drops_ties: false, ..self }
    }

    #[inline]
    fn dominates(&self, one: Entry, other: Entry) -> bool {
        (one.cost < other.cost || self.drops_ties && one.cost == other.cost)
            & self.splitter.is_within(one.used, other.used)
    }

    #[inline]
    fn split(&mut self, position: &[u64]) -> u64 {
        self.key.copy_from_slice(position);
        self.splitter.take(&mut self.key)
    }

    #[inline]
    pub(super) fn standing(&mut self, position: &[u64], cost: i64) -> Standing {
        let new = Entry { cost, used: self.split(position), label: 0 };
        let Some(key) = self.keys.find(&self.key) else { return Standing::New };
        let Front { start, len, .. } = self.fronts[key as usize];
        self.compared += u64::from(len);
        for &entry in &self.entries[start as usize..][..len as usize] {
            if entry.used == new.used && entry.cost <= cost {
                return if entry.cost == cost { Standing::Known(entry.label) } else { Standing::Dearer };
            }
            if self.dominates(entry, new) {
                return Standing::Dominated;
            }
        }
        Standing::New
    }

    /// `oust` is given each label that the new one dominates, and whether that has the same position.
    pub(super) fn add(
        &mut self,
        position: &[u64],
        (cost, label): (i64, u32),
        mut oust: impl FnMut(u32, bool),
        budget: &Budget,
    ) -> Result<Stored, Stopped> {
        let new = Entry { cost, used: self.split(position), label };
        let (key, is_new) = self.keys.add(&self.key, budget)?;
        if is_new {
            budget.push(&mut self.fronts, Front { start: 0, len: 0, room: 0 })?;
        }
        let Front { start, len, mut room } = self.fronts[key as usize];
        let (mut start, mut kept) = (start as usize, 0);
        for place in start..start + len as usize {
            let entry = self.entries[place];
            if self.dominates(new, entry) {
                oust(entry.label, entry.used == new.used);
            } else {
                self.entries[start + kept] = entry;
                kept += 1;
            }
        }
        if kept == room as usize {
            let end = self.entries.len();
            room = budget.number(1.max(2 * kept))?;
            budget.number(end + room as usize)?;
            budget.grow(&mut self.entries, room as usize)?;
            self.entries.extend_from_within(start..start + kept);
            self.entries.resize(end + room as usize, new);
            start = end;
        }
        self.entries[start + kept] = new;
        self.fronts[key as usize] = Front { start: start as u32, len: kept as u32 + 1, room };
        Ok(Stored { key, used: new.used })
    }

    pub(super) fn position(&self, stored: Stored, words: &mut [u64]) {
        words.copy_from_slice(self.keys.get(stored.key));
        self.splitter.put_back(words, stored.used);
    }
}
