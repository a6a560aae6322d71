//! Pages that need nothing else: one that explains an answer, and one to play on.

mod atlas;
mod chart;
mod document;
mod explain;
mod film;
mod input;
mod play;
mod pool;
mod routes;
mod stage;

pub(super) use explain::{View, page, view};
pub use play::{Level, PlayPage, play_page};
