//! What the compiled moves of a game with parts do with each part.
//!
//! [`lower::parts`](crate::lower::parts) writes the moves once, and a [`Sink`] makes them either of two routines. A
//! [`Lister`] writes the moves out for a search to read. A [`Valuer`] looks each part up in a table of values on the spot.

mod keying;
mod lister;
mod sink;
mod valuation;
mod valuer;

pub use keying::{Digit, Keying};
pub use lister::{Lister, MOVE_HEADER};
pub use sink::{Outcome, Sink};
pub use valuation::{Scores, Totals, Valuation};
pub use valuer::{CellFormat, Known, Valuer, WordCount};
