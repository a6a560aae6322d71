//! What an answer can say about the best plays.

use dashu_int::UBig;

use super::score::Score;
use crate::count::Count;

#[derive(Clone, Debug)]
pub struct Facts {
    pub best: Score,
    pub count: Count,
    /// The moves of the play that is shown.
    pub length: UBig,
    pub lengths: LengthRange,
    /// The label of the first move of the play that is shown. It is empty if there is none.
    pub first_move: String,
}

/// The fewest and the most moves in a best play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LengthRange {
    pub shortest: usize,
    /// `None` if there are infinitely many plays.
    pub longest: Option<usize>,
}

impl Facts {
    /// With the first move that its value holds, if the game has chance or two players.
    pub fn with_move_of_value(self) -> Facts {
        let Some([first, ..]) = self.best.first_moves() else { return self };
        Facts { first_move: first.label.clone(), length: self.length.max(UBig::ONE), ..self }
    }
}

/// Those of a game with no play.
impl Default for Facts {
    fn default() -> Facts {
        Facts {
            best: Score::default(),
            count: 0u8.into(),
            length: UBig::ZERO,
            lengths: LengthRange::default(),
            first_move: String::new(),
        }
    }
}
