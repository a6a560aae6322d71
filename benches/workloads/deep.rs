//! Ten random stacks of pancakes from both ends, and ten 15-puzzles by IDA*. We find the count too.

use bestplay::{Game, Reversible, Search};
use fastrand::Rng;
use pathfinding::prelude::{bfs_bidirectional, idastar};

use crate::{Side, successors};

const SEED: u64 = 1999;
const HEIGHT: u32 = 13;
const SORTED: u64 = 0xc_ba98_7654_3210;
const SOLVED: u64 = 0xfedc_ba98_7654_3210;
/// The random moves that make a board.
const SCRAMBLE: usize = 200;

/// A hexadecimal digit for each pancake, the top one lowest.
struct Stack(u64);

impl Game for Stack {
    type State = u64;
    type Move = u32;
    type Points = u32;

    fn start(&self) -> u64 {
        self.0
    }

    #[inline]
    fn moves(&self, &stack: &u64, mut offer: impl FnMut(u32, u64, u32)) {
        let mut flipped = stack & 15;
        for count in 2..=HEIGHT {
            flipped = flipped << 4 | stack >> (4 * count - 4) & 15;
            offer(count, stack >> (4 * count) << (4 * count) | flipped, 1);
        }
    }

    fn is_over(&self, &stack: &u64) -> bool {
        stack == SORTED
    }
}

impl Reversible for Stack {
    fn ends(&self, mut offer: impl FnMut(u64)) {
        offer(SORTED);
    }

    #[inline]
    fn moves_into(&self, stack: &u64, mut offer: impl FnMut(u64, u32)) {
        self.moves(stack, |_, previous, points| offer(previous, points));
    }

    fn least_points(&self) -> u32 {
        1
    }
}

/// A hexadecimal digit for each cell, the cell of the gap, and the Manhattan distance, which moves keep up.
type Board = (u64, u8, u8);

struct Fifteen(Board);

impl Game for Fifteen {
    type State = Board;
    type Move = u8;
    type Points = u32;

    fn start(&self) -> Board {
        self.0
    }

    #[inline(always)]
    fn moves(&self, &(tiles, gap, distance): &Board, mut offer: impl FnMut(u8, Board, u32)) {
        let apart = |one: u8, other: u8| (one / 4).abs_diff(other / 4) + (one % 4).abs_diff(other % 4);
        for (step, is_inside) in [(-4, gap >= 4), (4, gap < 12), (-1, gap % 4 > 0), (1, gap % 4 < 3)] {
            if is_inside {
                let cell = gap.wrapping_add_signed(step);
                let tile = tiles >> (4 * cell) & 15;
                let distance = distance + apart(tile as u8, gap) - apart(tile as u8, cell);
                offer(cell, (tiles ^ tile << (4 * cell) ^ tile << (4 * gap), cell, distance), 1);
            }
        }
    }

    fn is_over(&self, board: &Board) -> bool {
        board.0 == SOLVED
    }

    fn estimate(&self, board: &Board) -> Option<u32> {
        Some(board.2.into())
    }
}

pub fn from_both_ends(side: Side) {
    let mut rng = Rng::with_seed(SEED);
    for _ in 0..10 {
        let mut sizes: Vec<u64> = (0..HEIGHT.into()).collect();
        rng.shuffle(&mut sizes);
        let game = Stack(sizes.iter().fold(0, |stack, size| stack << 4 | size));
        let flips = match side {
            Side::Ours { threads } => {
                let solution = Search::new(&game).threads(threads).minimize_from_both_ends().unwrap();
                assert_ne!(solution.count().unwrap(), 0);
                solution.play().len()
            }
            Side::Peer => {
                let next = |stack: &u64| successors::<_, _, 12>(&game, stack, |next, _| next);
                bfs_bidirectional(&game.start(), &SORTED, next, next).unwrap().len() - 1
            }
        };
        println!("{flips}");
    }
}

pub fn by_ida_star(side: Side) {
    let mut rng = Rng::with_seed(SEED);
    for _ in 0..10 {
        let mut game = Fifteen((SOLVED, 0, 0));
        for _ in 0..SCRAMBLE {
            let boards: Vec<Board> = successors::<_, _, 4>(&game, &game.0, |next, _| next).collect();
            game.0 = boards[rng.usize(..boards.len())];
        }
        let moves = match side {
            Side::Ours { threads } => {
                let solution = Search::new(&game).threads(threads).minimize_by_ida_star().unwrap();
                assert_ne!(solution.count().unwrap(), 0);
                solution.best()
            }
            Side::Peer => {
                let next = |board: &Board| successors::<_, _, 4>(&game, board, |next, points| (next, points));
                idastar(&game.start(), next, |board| board.2.into(), |board| game.is_over(board)).unwrap().1
            }
        };
        println!("{moves}");
    }
}
