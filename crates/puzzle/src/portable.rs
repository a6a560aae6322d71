//! The rules of one case as WebAssembly, with all that a page must know to call it. The compiler's `lower::playable` says how.

use crate::Holds;

pub struct Portable {
    pub module: Vec<u8>,
    /// The addresses of the context, and of its fields for the result, for the next poll and for the cells.
    pub context: [u32; 4],
    /// The addresses of the two words that the routine is given, of its cells, and among those of the position and the answer.
    pub words: usize,
    pub cells: usize,
    pub given: usize,
    pub answer: usize,
    /// The size of its memory.
    pub bytes: usize,
    /// A loop that takes more is an error.
    pub most_rounds: u64,
    pub texts: Vec<String>,
    pub variables: Vec<PortableVariable>,
    /// The cells of the first position.
    pub start: Vec<i64>,
    /// Each cell fits 16 bits.
    pub is_narrow: bool,
    /// No move makes the first score better.
    pub is_monotone: bool,
    /// As the rules write it.
    pub goal: Option<String>,
}

pub struct PortableVariable {
    pub name: String,
    pub holds: Holds,
    pub cells: usize,
    /// The length of its last index, if it is an array.
    pub width: Option<usize>,
}
