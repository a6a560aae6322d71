//! Setting up a search.

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Progress};
use bestplay_engine::adapter::Adapter;
use bestplay_engine::game::{Game, Reversible};
use bestplay_engine::methods::{Found, Keep};
use bestplay_engine::search;
use bestplay_engine::space::{Halt, Space};

use super::control::Control;
use super::{Error, Solution};

/// The least score of `game`, and the plays that reach it.
///
/// With unsigned points the search stops early, so the game may be endless and may have cycles. With
/// signed points it visits every position, as [`maximize`] does.
pub fn minimize<G: Game>(game: &G) -> Result<Solution<'_, G>, Error> {
    Search::new(game).minimize()
}

/// The greatest score of `game`, and the plays that reach it.
///
/// Any move not yet seen could improve the score, so every position is visited. A cycle that gains, and
/// from which the game can be ended, is an [`Error::Cycle`].
pub fn maximize<G: Game>(game: &G) -> Result<Solution<'_, G>, Error> {
    Search::new(game).maximize()
}

/// A search with its limits. [`minimize`] and [`maximize`] use the defaults.
pub struct Search<'g, G> {
    pub(super) game: &'g G,
    control: Control<'g>,
}

impl<'g, G: Game> Search<'g, G> {
    /// A search on all cores, in the memory that is free, for as long as it takes.
    pub fn new(game: &'g G) -> Self {
        Search { game, control: Control::default() }
    }

    /// Uses at most this many threads; 0 means all cores. No answer depends on it.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.control.limits.threads = Some(threads).filter(|&threads| threads > 0);
        self
    }

    /// Stops with [`Error::Stopped`] rather than grow the process's resident memory by more than this.
    ///
    /// The default is seven eighths of what the machine, or its container, has free. What other
    /// threads of the process allocate meanwhile counts too.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.control.limits.memory = Some(bytes);
        self
    }

    /// Stops with [`Error::Stopped`] after this long. Each later count or ranking may take as long again.
    #[must_use]
    pub fn timeout(mut self, time: Duration) -> Self {
        self.control.limits.time = Some(time);
        self
    }

    /// Calls `callback` about twenty times a second, from any of the search's threads. It cancels the
    /// search by returning [`ControlFlow::Break`].
    #[must_use]
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'g) -> Self {
        let callback = Mutex::new(callback);
        self.control.watch(move |progress| callback.lock().unwrap_or_else(PoisonError::into_inner)(progress));
        self
    }

    /// See [`minimize`].
    pub fn minimize(self) -> Result<Solution<'g, G>, Error> {
        self.run(Aim::Least)
    }

    /// See [`maximize`].
    pub fn maximize(self) -> Result<Solution<'g, G>, Error> {
        self.run(Aim::Greatest)
    }

    /// [`Search::minimize`] by IDA*, which keeps only the positions of the best plays. It pays where the
    /// [estimate](Game::estimate) is good, and few ways lead to each position.
    ///
    /// Without a [timeout](Search::timeout) it stops after 2^32 moves, with [`Limit::Work`](crate::Limit::Work).
    /// With signed points it is [`Search::minimize`].
    pub fn minimize_by_ida_star(self) -> Result<Solution<'g, G>, Error> {
        let searched = search::search_by_ida_star(&self.space(Aim::Least)?, &self.budget());
        self.solution(searched)
    }

    /// [`Search::minimize`] from the start and from the ends at once, so that each side goes about half way.
    ///
    /// It uses neither the estimate nor the index. With signed points, or once a score passes 32 bits, it is
    /// [`Search::minimize`].
    pub fn minimize_from_both_ends(self) -> Result<Solution<'g, G>, Error>
    where
        G: Reversible,
    {
        let searched = search::search_from_both_ends(&self.space(Aim::Least)?, self.game, &self.budget());
        self.solution(searched.ok_or(Error::FalseReverse)?)
    }

    pub(super) fn budget(&self) -> Budget<'_> {
        self.control.budget()
    }

    fn run(self, aim: Aim) -> Result<Solution<'g, G>, Error> {
        let searched = search::search(&self.space(aim)?, Keep::AllPlays, &self.budget());
        self.solution(searched)
    }

    fn space(
        &self,
        aim: Aim,
    ) -> Result<impl Space<Keys = Vec<G::State>, Points = G::Points> + use<'g, G>, Error> {
        if cfg!(debug_assertions) {
            check_index(self.game)?;
        }
        Ok(Adapter { game: self.game, start: self.game.start(), aim, number: |_, place| place })
    }

    fn solution(self, searched: Result<Option<Found<G::Points>>, Halt>) -> Result<Solution<'g, G>, Error> {
        match searched.map_err(Error::from_halt)? {
            Some(Found { best, graph: Some(graph), .. }) => Ok(Solution { search: self, best, graph }),
            _ => Err(Error::NoPlay),
        }
    }
}

impl<G> fmt::Debug for Search<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("limits", &self.control.limits).finish_non_exhaustive()
    }
}

/// Holds the positions near the start to the index's promise.
fn check_index<G: Game>(game: &G) -> Result<(), Error> {
    const CHECKED: usize = 4096;
    let mut states = vec![game.start()];
    if game.index(&states[0]).is_none() || game.index_limit() == 0 {
        return Ok(());
    }
    let mut owners = HashMap::new();
    for at in 0..CHECKED {
        let Some(state) = states.get(at).cloned() else { break };
        let index =
            game.index(&state).filter(|&index| index < game.index_limit()).ok_or(Error::FalseIndex)?;
        match owners.insert(index, at) {
            Some(owner) if states[owner] != state => return Err(Error::FalseIndex),
            None if !game.is_over(&state) => game.moves(&state, |_, next, _| states.push(next)),
            _ => {}
        }
    }
    Ok(())
}
