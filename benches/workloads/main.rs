//! Solves one workload with `bestplay` or with the `pathfinding` crate, for `benches/compare` to time.
//!
//! ```sh
//! cargo run --release --no-default-features --example workloads -- seek ours 2 hints
//! ```
//!
//! Both sides search the same [`Game`], so they share its packed states and its move code. The first
//! line printed is the best score. An answer other than a known one is a panic.

mod deep;
mod eight;
mod flight;
mod hanoi;
mod pancakes;
mod seek;

use std::process::ExitCode;

use bestplay::{Game, Search};
use pathfinding::prelude::{bfs, dijkstra};

use eight::Eight;
use flight::Sky;
use hanoi::Hanoi;
use pancakes::Pancakes;
use seek::Seek;

const USAGE: &str =
    "usage: workloads seek|pancakes|hanoi|flight|eight|both-ends|ida-star (peer | ours THREADS [hints])";

#[derive(Clone, Copy)]
enum Side {
    Ours { threads: usize },
    Peer,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).is_none() {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn run(arguments: &[&str]) -> Option<()> {
    let (name, side, hints) = match *arguments {
        [name, "peer"] => (name, Side::Peer, false),
        [name, "ours", threads] => (name, Side::Ours { threads: threads.parse().ok()? }, false),
        [name, "ours", threads, "hints"] => (name, Side::Ours { threads: threads.parse().ok()? }, true),
        _ => return None,
    };
    match (name, hints) {
        ("seek", _) => fewest_moves::<_, 3>(&Seek { hints }, side, (29, 5)),
        ("hanoi", _) => fewest_moves::<_, 6>(&Hanoi { hints }, side, (81, 1_617_066_802)),
        ("pancakes", false) => fewest_moves::<_, 9>(&Pancakes, side, (11, 57)),
        ("eight", false) => fewest_moves::<_, 4>(&Eight, side, (31, 40)),
        ("flight", false) => most_coins(&Sky::random(), side),
        ("both-ends", false) => deep::from_both_ends(side),
        ("ida-star", false) => deep::by_ida_star(side),
        _ => return None,
    }
    Some(())
}

/// We find the best score, a play and the count; the peer finds a path. No position has over `MOST` moves.
fn fewest_moves<G, const MOST: usize>(game: &G, side: Side, (best, count): (u32, u64))
where
    G: Game<State: Copy + Default, Points = u32>,
{
    let moves = match side {
        Side::Ours { threads } => {
            let solution = Search::new(game).threads(threads).minimize().unwrap();
            assert_eq!((solution.best(), solution.count().unwrap()), (best, count.into()));
            solution.play().len()
        }
        Side::Peer => {
            let successors = |state: &G::State| successors::<_, _, MOST>(game, state, |next, _| next);
            bfs(&game.start(), successors, |state| game.is_over(state)).unwrap().len() - 1
        }
    };
    assert_eq!(moves, best as usize);
    println!("{moves}");
}

/// Both find the score and a play. The peer only minimises, so it pays for each row without a coin.
fn most_coins(sky: &Sky, side: Side) {
    let (coins, moves) = match side {
        Side::Ours { threads } => {
            let solution = Search::new(sky).threads(threads).maximize().unwrap();
            (solution.best(), solution.play().len())
        }
        Side::Peer => {
            let successors = |plane: &flight::Plane| {
                successors::<_, _, 3>(sky, plane, |next, coins| (next, next.row() - plane.row() - coins))
            };
            let (path, missed) = dijkstra(&sky.start(), successors, |plane| sky.is_over(plane)).unwrap();
            (flight::ROWS - missed, path.len() - 1)
        }
    };
    println!("{coins}\n{moves}");
}

/// A game's moves as the peer wants them, on the stack.
#[inline(always)]
fn successors<G: Game, T: Copy + Default, const MOST: usize>(
    game: &G,
    state: &G::State,
    convert: impl Fn(G::State, G::Points) -> T,
) -> std::iter::Take<std::array::IntoIter<T, MOST>> {
    let mut found = [T::default(); MOST];
    let mut len = 0;
    game.moves(state, |_, next, points| {
        found[len] = convert(next, points);
        len += 1;
    });
    found.into_iter().take(len)
}
