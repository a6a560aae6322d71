//! The intermediate representation: nested lists of operations on 64-bit words.
//!
//! A temp or a register can be used from its definition to the end of that list. Control only leaves
//! enclosing blocks, as in WebAssembly, so every pass is a walk over a tree.

mod bounds;
mod build;
pub mod evaluate;
mod operator;
mod print;
mod walk;

use std::borrow::Cow;
use std::sync::OnceLock;

pub use bounds::Bounds;
pub use operator::{Operator, float};
pub use walk::{any, keeps_to_itself, size, visit, visit_mut};

use bestplay_input::{Allowed, Cells};
use bestplay_language::program::Id;
use bestplay_language::source::Span;

/// A value that is set once.
pub type Temp = usize;
/// A value that may be set again.
pub type Register = usize;
pub type Label = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Constant(i64),
    Temp(Temp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Table(usize),
    /// An array whose cells are whole words.
    Array(usize),
    /// An array of the position, until it is packed. With `in_range`, all its cells are known to be
    /// within their type, after a store too.
    State {
        array: usize,
        in_range: bool,
    },
    /// The words of the given position.
    Position,
    /// The words of the next offer.
    Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Get(Register),
    Binary(Operator, Atom, Atom),
    /// The second if the first is not 0, and else the third.
    Select(Atom, Atom, Atom),
    /// The offset must lie within the memory.
    Load(Memory, Atom),
    /// Some cells of an array of the position as one number. Each gives its place among the values of
    /// its type, in as few bits as those need, and the first gives the lowest.
    Codes {
        array: usize,
        first: usize,
        count: usize,
    },
    /// Whether the value is among those that the type of an array lists.
    IsListed(usize, Atom),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Let(Temp, Expr),
    Declare(Register, Atom),
    Set(Register, Atom),
    /// The memory, the offset and the value.
    Store(Memory, Atom, Atom),
    /// Faults if this is 0.
    Check(Atom),
    /// Faults if a cell of the position is outside its type.
    CheckCells,

    /// Goes on after the block with this label.
    Exit(Label),
    ExitUnless(Atom, Label),
    Return(Atom),
    Block(Label, Vec<Op>),
    /// A block after which the position is as it was before.
    Move(Label, Vec<Op>),
    /// Runs until it is left by an exit.
    Loop(Vec<Op>),
    For(Box<For>),
    /// After a fault in the first list, the second runs.
    Catch(Vec<Op>, Vec<Op>),

    /// Counts a round of a loop, and faults at a limit.
    Round,
    ResetRounds,

    Offer(Box<Offer>),
    /// Copies [`Memory::Position`] to [`Memory::Next`].
    CopyPosition,
    /// Works a value out here, and not again wherever it is used.
    Pin(Atom),
    /// Does nothing. It shows the analyses a change of the score.
    Score(Box<Score>),
}

/// A pattern for all operations of some kinds, as in `op_kind!(Jump | Nest)`. Each operation is of exactly one kind.
///
/// A `match` on an operation has no `_` arm, so that a new operation cannot be passed over. It names the kinds that it
/// treats alike. Add an operation to a kind only if every use of that kind is right for it.
#[macro_export]
macro_rules! op_kind {
    // It gives a value to a temp, a register or a cell.
    (Assign) => { Op::Let(..) | Op::Declare(..) | Op::Set(..) | Op::Store(..) };
    // It can only fault, or keeps the count of rounds by which a loop faults.
    (Check) => { Op::Check(_) | Op::CheckCells | Op::Round | Op::ResetRounds };
    // It may leave the list that it is in.
    (Jump) => { Op::Exit(_) | Op::ExitUnless(..) | Op::Return(_) };
    // It holds lists of other operations.
    (Nest) => { Op::Block(..) | Op::Move(..) | Op::Loop(_) | Op::For(_) | Op::Catch(..) };
    // It prepares or makes an offer.
    (Offer) => { Op::Offer(_) | Op::CopyPosition };
    // It only informs the compiler.
    (Hint) => { Op::Pin(_) | Op::Score(_) };
    ($first:ident | $($rest:ident)|+) => { op_kind!($first) | op_kind!($($rest)|+) };
}
pub use op_kind;

/// A loop from `low` up to `high`, both included.
#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub index: Temp,
    pub low: Atom,
    pub high: Atom,
    pub is_parameter: bool,
    pub body: Vec<Op>,
}

/// A move is made. It leads to the position as it stands, or once that is packed, to [`Memory::Next`].
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// The place of the move among those of the rules.
    pub origin: usize,
    pub points: Atom,
    pub finishes: bool,
    /// If this is 0 the move is dropped after all, and the other values mean nothing.
    pub only_if: Option<Atom>,
    /// The range in which the points are proved to lie.
    pub bounds: Bounds,
    /// How much each array of one cell has risen, if it may have changed. `None` until that is worked out.
    pub rises: Option<Vec<(usize, Bounds)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub points: Atom,
    pub subtracts: bool,
    /// The range in which the points are proved to lie.
    pub bounds: Bounds,
    pub span: Span,
}

/// Cells that never change.
#[derive(Clone)]
pub struct Table<'a> {
    pub name: String,
    pub cells: Cow<'a, Cells>,
    /// It holds the indexes that a lookup finds.
    pub is_lookup: bool,
    bounds: OnceLock<Bounds>,
}

/// A local array, or a variable of the position. A single value is an array of one cell.
#[derive(Clone)]
pub struct Array<'a> {
    pub name: &'a str,
    pub variable: Id,
    /// Where it begins in the routine's memory.
    pub home: usize,
    pub len: usize,
    /// All that is stored in it fits 32 bits, so native code keeps two cells in a word.
    pub is_narrow: bool,
    /// `None` if its cells may hold anything.
    pub allowed: Option<&'a Allowed>,
}

/// The moves from a position, a test of it, or a part of the work of setting a case up.
#[derive(Clone, Default)]
pub struct Routine<'a> {
    pub ops: Vec<Op>,
    pub tables: Vec<Table<'a>>,
    pub arrays: Vec<Array<'a>>,
    /// The words of [`Memory::Position`]; 0 until the position is packed.
    pub words: usize,
    pub temps: usize,
    pub registers: usize,
    pub labels: usize,
}

impl Atom {
    pub fn temp(self) -> Option<Temp> {
        if let Atom::Temp(temp) = self { Some(temp) } else { None }
    }

    pub fn constant(self) -> Option<i64> {
        if let Atom::Constant(value) = self { Some(value) } else { None }
    }
}

impl From<i64> for Atom {
    fn from(value: i64) -> Atom {
        Atom::Constant(value)
    }
}

impl For {
    /// The first index and the last, if they are constants and there is at least one.
    pub fn fixed_range(&self) -> Option<(i64, i64)> {
        self.low.constant().zip(self.high.constant()).filter(|(low, high)| low <= high)
    }
}

impl Offer {
    /// The origin of the offer that stands for the goal.
    pub const NO_MOVE: usize = usize::MAX;

    /// How much an array of one cell has risen.
    pub fn rise(&self, array: usize) -> Bounds {
        let Some(rises) = &self.rises else { return Bounds::ANY };
        rises.iter().find(|rise| rise.0 == array).map_or(Bounds::of(0), |rise| rise.1)
    }
}

impl Op {
    /// Whether this operation itself may fault. The operations within it do not count.
    pub fn may_fault(&self) -> bool {
        match self {
            Op::Let(_, Expr::Binary(operator, ..)) => operator.is_checked(),
            Op::Check(_) | Op::CheckCells | Op::Round => true,
            Op::ResetRounds | op_kind!(Assign | Jump | Nest | Offer | Hint) => false,
        }
    }
}

impl<'a> Table<'a> {
    pub fn new(name: String, cells: Cow<'a, Cells>) -> Table<'a> {
        Table { name, cells, is_lookup: false, bounds: OnceLock::new() }
    }

    pub fn bounds(&self) -> Bounds {
        let find = || self.cells.bounds().map_or(Bounds::of(0), |(low, high)| Bounds { low, high });
        *self.bounds.get_or_init(find)
    }

    #[inline]
    pub fn get(&self, offset: i64) -> Option<i64> {
        let offset = usize::try_from(offset).ok().filter(|&offset| offset < self.cells.len())?;
        Some(self.cells.get(offset))
    }
}

impl Array<'_> {
    /// The least and the greatest value of its type.
    pub fn bounds(&self) -> Bounds {
        let Some((low, high)) = self.allowed.map(Allowed::ends) else { return Bounds::ANY };
        Bounds { low, high: high.max(low) }
    }

    pub fn allows(&self, value: i64) -> bool {
        self.allowed.is_none_or(|allowed| allowed.contains(value))
    }

    /// Whether it is a part of the position with one cell.
    pub fn is_single(&self) -> bool {
        self.len == 1 && self.allowed.is_some()
    }

    /// Of [`Expr::Codes`] for so many cells.
    pub fn code_bounds(&self, count: usize) -> Bounds {
        Bounds { low: 0, high: (1 << (count as u32 * self.bits())) - 1 }
    }

    /// The bits that one cell takes when it is packed.
    pub fn bits(&self) -> u32 {
        self.allowed.map_or(64, Allowed::bits)
    }
}

impl Routine<'_> {
    /// The cells of memory that its arrays lie in.
    pub fn cells(&self) -> usize {
        let end = |array: &Array| array.home + array.len.div_ceil(if array.is_narrow { 2 } else { 1 });
        self.arrays.iter().map(end).max().unwrap_or(0)
    }

    /// The offsets of `memory` are below this.
    pub fn len_of(&self, memory: Memory) -> usize {
        match memory {
            Memory::Table(table) => self.tables[table].cells.len(),
            Memory::Array(array) | Memory::State { array, .. } => self.arrays[array].len,
            Memory::Position | Memory::Next => self.words,
        }
    }
}
