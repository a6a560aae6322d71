//! The stated limits of the language.

pub const FILE_BYTES: usize = 1 << 20;
/// How deep expressions, blocks and calls go. Every pass recurses at most this far.
pub const NESTING: usize = 200;
/// The operations of all moves, with each call written out.
pub const OPERATIONS: usize = 200_000;
pub const NAMES: usize = 10_000;
/// The cells of all `state` variables, and also of all local arrays.
pub const STATE_CELLS: usize = 1_000_000;
/// The 64-bit words of a packed position.
pub const POSITION_WORDS: usize = 16_384;
/// The values of parameters that are tried from one position.
pub const MOVES: u64 = 10_000_000;
/// The loop rounds of one move, or of `start`, or of one expression outside them.
pub const ROUNDS: u64 = 100_000_000;
/// The same for the statements that fill a table.
pub const TABLE_ROUNDS: u64 = 10_000_000_000;
/// The rolls in one run of a move, or of `start`.
pub const ROLLS: usize = 10_000;
/// The scores of one game.
pub const SCORES: usize = 4;
/// The decimal places of a hole.
pub const PLACES: u64 = 10_000;
