//! A play as move numbers.

use dashu_int::UBig;

/// The moves of a play, by number. A run of equal moves may be one entry, however long it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub moves: Vec<u32>,
    /// The entries of `moves` that stand for a run, in order, each with its length.
    pub runs: Vec<(usize, UBig)>,
}

impl From<Vec<u32>> for Route {
    fn from(moves: Vec<u32>) -> Route {
        Route { moves, runs: Vec::new() }
    }
}

impl Route {
    /// Appends a move, which is made once or else `repeats` times.
    pub fn push(&mut self, number: u32, repeats: Option<&UBig>) {
        if let Some(repeats) = repeats {
            self.runs.push((self.moves.len(), repeats.clone()));
        }
        self.moves.push(number);
    }

    /// How many moves are made.
    pub fn length(&self) -> UBig {
        let single = UBig::from(self.moves.len() - self.runs.len());
        self.runs.iter().fold(single, |sum, (_, repeats)| sum + repeats)
    }

    /// Every move that is made, lazily.
    pub fn iter(&self) -> Moves<'_> {
        Moves { route: self, at: 0, run: 0, made: UBig::ZERO }
    }
}

/// See [`Route::iter`].
pub struct Moves<'a> {
    route: &'a Route,
    at: usize,
    run: usize,
    made: UBig,
}

impl Iterator for Moves<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let number = *self.route.moves.get(self.at)?;
        if let Some((at, repeats)) = self.route.runs.get(self.run)
            && *at == self.at
        {
            self.made += 1u8;
            if self.made < *repeats {
                return Some(number);
            }
            self.made = UBig::ZERO;
            self.run += 1;
        }
        self.at += 1;
        Some(number)
    }
}
