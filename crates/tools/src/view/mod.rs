//! What explains an answer, in the terminal, as a drawing and as a page; and a page to play on.
//!
//! Each kind of figure has a file that gives both its text and its shapes.

mod board;
mod drawing;
mod explanation;
mod figures;
mod frames;
mod graph;
mod grid;
mod input;
mod lines;
mod matrix;
mod network;
mod number_line;
mod page;
mod panel;
mod plates;
mod shapes;
mod sheet;
mod spread;
mod strip;
mod study;
mod table;
mod terminal;
mod tiles;
mod tree;

pub use explanation::{Explanation, Medium};
pub use lines::{shortened, wrapped};
pub use page::{Level, PlayPage, play_page};
pub use shapes::escaped;
pub use terminal::{Line, position_lines};
