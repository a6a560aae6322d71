// Crosses a grid from corner to corner, paying for each cell that is entered.
//
// The grid is the sample of Advent of Code 2021, day 15, whose least total is 40.

use bestplay::{Error, Game};

const CAVE: Grid = Grid(&[
    "1163751742",
    "1381373672",
    "2136511328",
    "3694931569",
    "7463417111",
    "1319128137",
    "1359912421",
    "3125421639",
    "1293138521",
    "2311944581",
]);

/// A square of digits.
struct Grid(&'static [&'static str]);

impl Game for Grid {
    /// A row and a column.
    type State = (usize, usize);
    type Move = char;
    type Points = u32;

    fn start(&self) -> (usize, usize) {
        (0, 0)
    }

    fn moves(&self, &(row, column): &(usize, usize), mut offer: impl FnMut(char, (usize, usize), u32)) {
        for (arrow, down, right) in [('>', 0, 1), ('v', 1, 0), ('<', 0, -1), ('^', -1, 0)] {
            let row = row.wrapping_add_signed(down);
            let column = column.wrapping_add_signed(right);
            if let Some(digit) = self.0.get(row).and_then(|digits| digits.as_bytes().get(column)) {
                offer(arrow, (row, column), u32::from(digit - b'0'));
            }
        }
    }

    fn is_over(&self, &cell: &(usize, usize)) -> bool {
        cell == (self.0.len() - 1, self.0.len() - 1)
    }

    fn index(&self, &(row, column): &(usize, usize)) -> Option<usize> {
        Some(row * self.0.len() + column)
    }

    fn index_limit(&self) -> usize {
        self.0.len() * self.0.len()
    }
}

fn main() -> Result<(), Error> {
    let solution = bestplay::minimize(&CAVE)?;
    println!("a total of {}, in {} ways; three drawn at random:", solution.best(), solution.count()?);
    for play in solution.samples(2021)?.take(3) {
        println!("{}", String::from_iter(play));
    }
    Ok(())
}

#[test]
fn the_sample_cave_costs_40() {
    assert_eq!(bestplay::minimize(&CAVE).unwrap().best(), 40);
}

#[test]
fn a_level_grid_is_crossed_in_a_binomial_number_of_ways() {
    assert_eq!(bestplay::minimize(&Grid(&["1111"; 4])).unwrap().count().unwrap(), 20);
}
