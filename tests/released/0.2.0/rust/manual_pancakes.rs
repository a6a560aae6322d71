use bestplay::{Game, Reversible, Search};

/// Sorts a stack by turning over its top.
struct Pancakes([u8; 9]);

impl Game for Pancakes {
    type State = [u8; 9];
    type Move = usize;
    type Points = u32;

    fn start(&self) -> [u8; 9] {
        self.0
    }

    fn moves(&self, stack: &[u8; 9], mut offer: impl FnMut(usize, [u8; 9], u32)) {
        for count in 2..=9 {
            let mut next = *stack;
            next[..count].reverse();
            offer(count, next, 1);
        }
    }

    fn is_over(&self, stack: &[u8; 9]) -> bool {
        stack.is_sorted()
    }

    fn estimate(&self, stack: &[u8; 9]) -> Option<u32> {
        Some(stack.windows(2).map(|pair| u32::from(pair[0].abs_diff(pair[1]) > 1)).sum())
    }
}

impl Reversible for Pancakes {
    fn ends(&self, mut offer: impl FnMut([u8; 9])) {
        offer([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    }

    // Each flip undoes itself.
    fn moves_into(&self, stack: &[u8; 9], mut offer: impl FnMut([u8; 9], u32)) {
        self.moves(stack, |_, previous, points| offer(previous, points));
    }

    // Optional. Without it, the search must look a layer further for moves that are free.
    fn least_points(&self) -> u32 {
        1
    }
}

fn main() -> Result<(), bestplay::Error> {
    let game = Pancakes([3, 8, 5, 9, 6, 2, 4, 7, 1]);
    let met = Search::new(&game).minimize_from_both_ends()?;
    let deepened = Search::new(&game).minimize_by_ida_star()?;
    assert_eq!((met.best(), met.count()?, met.play()), (deepened.best(), deepened.count()?, deepened.play()));
    Ok(())
}
