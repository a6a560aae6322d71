//! Time, progress, threads and the stack.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use bestplay::{Error, Game, Limit, Search, Stopped, maximize, minimize};

use crate::games::{Digits, ENDLESS, Switches};

fn stopped(error: Error) -> Stopped {
    let Error::Stopped(stopped) = error else { panic!("not stopped: {error}") };
    stopped
}

#[test]
fn a_timeout_stops_an_endless_search() {
    let time = Duration::from_millis(50);
    let search = || Search::new(&ENDLESS).timeout(time);
    for result in [search().minimize(), search().maximize()] {
        let Stopped { limit, progress, .. } = stopped(result.unwrap_err());
        assert_eq!(limit, Limit::Time(time));
        assert!((time..Duration::from_secs(5)).contains(&progress.elapsed), "{progress:?}");
    }
}

#[test]
fn the_callback_hears_of_progress_and_can_cancel() {
    let mut heard = Vec::new();
    let search = Search::new(&ENDLESS).on_progress(|progress| {
        heard.push(progress.positions);
        if heard.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(stopped(search.minimize().unwrap_err()).limit, Limit::Cancelled);
    assert!(heard.len() == 3 && heard.is_sorted() && heard[2] > 0, "{heard:?}");
}

/// Notes whether a game was ever asked for moves from another thread than the first.
struct Watched<G> {
    game: G,
    home: thread::ThreadId,
    was_shared: AtomicBool,
}

impl<G: Game> Game for Watched<G> {
    type State = G::State;
    type Move = G::Move;
    type Points = G::Points;

    fn start(&self) -> G::State {
        self.game.start()
    }
    fn moves(&self, state: &G::State, offer: impl FnMut(G::Move, G::State, G::Points)) {
        if thread::current().id() != self.home {
            self.was_shared.store(true, Relaxed);
        }
        self.game.moves(state, offer);
    }
    fn is_over(&self, state: &G::State) -> bool {
        self.game.is_over(state)
    }
    fn index(&self, state: &G::State) -> Option<usize> {
        self.game.index(state)
    }
    fn index_limit(&self) -> usize {
        self.game.index_limit()
    }
}

#[test]
fn one_thread_and_four_give_the_same_plays() {
    let equal: fn(u32) -> u32 = |_| 1;
    let unequal: fn(u32) -> u32 = |bit| u32::from(bit > 0);
    let cases = [(equal, false, true), (equal, true, true), (unequal, false, true), (equal, false, false)];
    for (cost, is_indexed, wants_least) in cases {
        let answers = [1, 4].map(|threads| {
            let game = Switches { bits: 19, cost, is_indexed };
            let game = Watched { game, home: thread::current().id(), was_shared: false.into() };
            let search = Search::new(&game).threads(threads);
            let solution = if wants_least { search.minimize() } else { search.maximize() }.unwrap();
            assert_eq!(game.was_shared.load(Relaxed), threads > 1);
            assert_eq!(solution.count().unwrap(), (1..=19).product::<u64>());
            assert_eq!(solution.play(), Vec::from_iter(0..19));
            solution.samples(7).unwrap().take(20).collect::<Vec<_>>()
        });
        assert_eq!(answers[0], answers[1]);
    }
}

#[test]
fn a_play_of_ten_million_moves_needs_only_a_small_stack() {
    const MOVES: u64 = 10_000_000;
    let solve = || {
        for search in [minimize, maximize] {
            let solution = search(&Digits { ways: 1, end: MOVES }).unwrap();
            assert_eq!((solution.best(), solution.count().unwrap()), (MOVES, 1u8.into()));
            assert_eq!(solution.play().len() as u64, MOVES);
            assert_eq!(solution.nth_play(0u8).unwrap().unwrap().len() as u64, MOVES);
        }
    };
    thread::Builder::new().stack_size(128 << 10).spawn(solve).unwrap().join().unwrap();
}
