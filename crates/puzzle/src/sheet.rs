//! An input as plain data, laid out as its rules declare it.

pub use bestplay_language::interpreter::ConstantCell;

#[derive(Default)]
pub struct Sheet {
    /// The name and the value of each single input and option.
    pub singles: Vec<[String; 2]>,
    pub blocks: Vec<Block>,
    /// Says that the rules count in whole units, if some input has decimal places.
    pub note: Option<String>,
    /// If it has one that is small.
    pub graph: Option<InputGraph>,
}

/// A word or a list as one row, records as a row for each field, or a grid.
pub struct Block {
    /// It stands in the corner: a grid's name, or nothing.
    pub corner: String,
    /// The index of each column. `None` stands where some are left out.
    pub columns: Vec<Option<String>>,
    pub rows: Vec<Row>,
    /// Says what is left out, or that a `let` defines it.
    pub note: Option<String>,
}

pub struct Row {
    pub name: String,
    /// By column. A short row has none at its end.
    pub cells: Vec<Option<Cell>>,
}

pub struct Cell {
    pub at: ConstantCell,
    /// Such as `weight[2]`.
    pub name: String,
    pub text: String,
}

pub struct InputGraph {
    pub vertices: Vec<String>,
    pub edges: Vec<InputEdge>,
    /// Otherwise it is a guess, from two lists that run up to the same number.
    pub is_declared: bool,
    pub is_directed: bool,
    pub is_tree: bool,
    /// The variables of the position that run over its vertices.
    pub walkers: Vec<String>,
}

pub struct InputEdge {
    /// Places among the vertices.
    pub ends: [usize; 2],
    pub weight: Option<String>,
    /// A move that reads one of these has used the edge.
    pub cells: Vec<ConstantCell>,
}

impl Sheet {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.blocks.iter().flat_map(|block| &block.rows).flat_map(|row| row.cells.iter().flatten())
    }
}
