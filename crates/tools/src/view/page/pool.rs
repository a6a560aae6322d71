//! Lists of a page's data, and places in them.

use std::collections::HashMap;
use std::hash::Hash;

/// Stands for no place in a list.
pub(super) const NONE: i64 = -1;

pub(super) fn place_or_none(place: Option<usize>) -> i64 {
    place.map_or(NONE, |place| place as i64)
}

/// Most values recur, so the data has each once and refers to it by its place.
pub(super) struct Pool<T> {
    places: HashMap<T, i64>,
    pub(super) items: Vec<T>,
}

impl<T: Clone + Eq + Hash> Pool<T> {
    pub(super) fn new() -> Self {
        Pool { places: HashMap::new(), items: Vec::new() }
    }

    pub(super) fn place(&mut self, item: T) -> i64 {
        *self.places.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as i64 - 1
        })
    }
}
