//! Everything that Rust programmers use.

mod control;
mod error;
#[cfg(feature = "rules")]
pub mod rules;
mod search;
mod solution;

pub use error::{Cycle, Error};
pub use search::{Search, maximize, minimize};
pub use solution::Solution;

use bestplay_engine::game::Game;

/// Makes the moves with these places among those offered, and returns each with where it leads.
fn follow<G: Game>(
    game: &G,
    places: impl IntoIterator<Item = u32>,
) -> impl Iterator<Item = (G::Move, G::State)> {
    let mut places = places.into_iter();
    let mut state = game.start();
    std::iter::from_fn(move || {
        let wanted = places.next()?;
        let mut place = 0;
        let mut found = None;
        game.moves(&state, |offered, next, _| {
            if place == wanted {
                found = Some((offered, next));
            }
            place += 1;
        });
        let (made, next) = found?;
        state.clone_from(&next);
        Some((made, next))
    })
}
