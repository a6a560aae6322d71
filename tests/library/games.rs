//! Small games whose answers are plain to see.

use bestplay::{Game, Points};

/// A small game that starts at 0. A move is its label.
pub struct Map<P> {
    /// From, label, to, points.
    pub moves: Vec<(u8, char, u8, P)>,
    pub ends: Vec<u8>,
    pub estimates: Vec<P>,
    pub indexes: Vec<usize>,
}

pub fn map<P: Points>(moves: &[(u8, char, u8, P)], ends: &[u8]) -> Map<P> {
    Map { moves: moves.to_vec(), ends: ends.to_vec(), estimates: Vec::new(), indexes: Vec::new() }
}

impl<P: Points> Game for Map<P> {
    type State = u8;
    type Move = char;
    type Points = P;

    fn start(&self) -> u8 {
        0
    }
    fn moves(&self, at: &u8, mut offer: impl FnMut(char, u8, P)) {
        for &(_, label, to, points) in self.moves.iter().filter(|(from, ..)| from == at) {
            offer(label, to, points);
        }
    }
    fn is_over(&self, at: &u8) -> bool {
        self.ends.contains(at)
    }
    fn estimate(&self, &at: &u8) -> Option<P> {
        self.estimates.get(usize::from(at)).copied()
    }
    fn index(&self, &at: &u8) -> Option<usize> {
        self.indexes.get(usize::from(at)).copied()
    }
    fn index_limit(&self) -> usize {
        self.indexes.len()
    }
}

/// Counts from 0 up to `end`, with `ways` moves for each step: a play is a number in base `ways`.
pub struct Digits {
    pub ways: u8,
    pub end: u64,
}

pub const ENDLESS: Digits = Digits { ways: 1, end: u64::MAX };

impl Game for Digits {
    type State = u64;
    type Move = u8;
    type Points = u64;

    fn start(&self) -> u64 {
        0
    }
    fn moves(&self, at: &u64, mut offer: impl FnMut(u8, u64, u64)) {
        (0..self.ways).for_each(|digit| offer(digit, at + 1, 1));
    }
    fn is_over(&self, &at: &u64) -> bool {
        at == self.end
    }
}

/// Sets all of `bits` bits, one at a time, each for `cost(bit)`: every order is a best play.
pub struct Switches {
    pub bits: u32,
    pub cost: fn(u32) -> u32,
    pub is_indexed: bool,
}

impl Game for Switches {
    type State = u32;
    type Move = u32;
    type Points = u32;

    fn start(&self) -> u32 {
        0
    }
    fn moves(&self, on: &u32, mut offer: impl FnMut(u32, u32, u32)) {
        for bit in (0..self.bits).filter(|bit| on >> bit & 1 == 0) {
            offer(bit, on | 1 << bit, (self.cost)(bit));
        }
    }
    fn is_over(&self, on: &u32) -> bool {
        on.count_ones() == self.bits
    }
    fn index(&self, &on: &u32) -> Option<usize> {
        self.is_indexed.then_some(on as usize)
    }
    fn index_limit(&self) -> usize {
        1 << self.bits
    }
}

/// Sorts a list by swapping neighbours.
pub struct Swaps(pub Vec<u8>);

impl Game for Swaps {
    type State = Vec<u8>;
    type Move = usize;
    type Points = u32;

    fn start(&self) -> Vec<u8> {
        self.0.clone()
    }
    fn moves(&self, list: &Vec<u8>, mut offer: impl FnMut(usize, Vec<u8>, u32)) {
        for at in 1..list.len() {
            let mut next = list.clone();
            next.swap(at - 1, at);
            offer(at, next, 1);
        }
    }
    fn is_over(&self, list: &Vec<u8>) -> bool {
        list.is_sorted()
    }
}

/// Walks an endless plane to (3, 2). A step up or down costs `climb`.
pub struct Plane {
    pub climb: u32,
}

impl Game for Plane {
    type State = (i64, i64);
    type Move = ();
    type Points = u32;

    fn start(&self) -> (i64, i64) {
        (0, 0)
    }
    fn moves(&self, &(x, y): &(i64, i64), mut offer: impl FnMut((), (i64, i64), u32)) {
        for step in [-1, 1] {
            offer((), (x + step, y), 1);
            offer((), (x, y + step), self.climb);
        }
    }
    fn is_over(&self, &at: &(i64, i64)) -> bool {
        at == (3, 2)
    }
}
