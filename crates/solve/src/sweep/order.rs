//! An order of the digits in which each move lowers the key.
//!
//! The highest digit must be one that no move takes both up and down. The moves that change it are then settled, and the others decide
//! the next digit in the same way. For sushi, only `threes` never rises; among the other moves, `twos` does not; and then `ones`.

use std::cmp::Reverse;

use bestplay_compiler::parts::Keying;

/// As [`Keying::reordered`] takes it. `None` if these changes allow none.
pub(super) fn guess(keying: &Keying, changes: &[Vec<i64>]) -> Option<Vec<(usize, bool)>> {
    let digits = keying.digits();
    let mut free: Vec<usize> = (0..digits.len()).collect();
    let mut open: Vec<&Vec<i64>> = changes.iter().collect();
    let mut order = Vec::new();
    while !open.is_empty() {
        // It should settle many moves, by short steps, and leave the longest digit to be the lowest.
        let merit = |&place: &usize| {
            let steps = || open.iter().map(|change| change[place]).filter(|&by| by != 0);
            let (least, most) =
                steps().min().zip(steps().max()).filter(|&(least, most)| (least > 0) == (most > 0))?;
            Some((steps().count(), Reverse(most.max(-least)), Reverse(digits[place].last), place, most > 0))
        };
        let (.., place, rises) = free.iter().filter_map(merit).max()?;
        order.push((place, rises));
        free.retain(|&other| other != place);
        open.retain(|change| change[place] == 0);
    }
    free.sort_by_key(|&place| digits[place].last);
    let mostly_rises = |place: usize| changes.iter().map(|change| change[place].signum()).sum::<i64>() > 0;
    order.extend(free.into_iter().map(|place| (place, mostly_rises(place))));
    order.reverse();
    // A digit with one value can stand anywhere.
    order.sort_by_key(|&(place, _)| digits[place].last == 0);
    Some(order)
}
