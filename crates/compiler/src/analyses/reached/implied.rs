//! Single variables that follow from others, and so need no room in a position.
//!
//! If each move that does `load += w[i]` also does `free -= w[i]`, then `free + load` never changes. In general, the changes
//! that the moves make to one variable may be a linear combination of those that they make to others. This is a special case
//! of Karr, "Affine relationships among variables of a program" (1976).
//!
//! All arithmetic wraps round. A relation that holds modulo 2^64 still gives the value, which fits a word.

use std::collections::BTreeMap;

use bestplay_input::Allowed;
use bestplay_language::instance::{Implied, Instance};
use bestplay_language::program::Id;
use foldhash::{HashMap, HashMapExt};

use crate::analyses::stages::clock;
use crate::ir::{Atom, Expr, Memory, Op, Operator, Routine, visit};

/// Among more variables, or in longer sums, no relation is looked for.
const MOST_VARIABLES: usize = 32;
const MOST_TERMS: usize = 16;
/// A game with more positions keeps the variable that advances with every move, so that it can be searched in stages.
const MOST_UNSTAGED_BITS: u64 = 26;

/// A linear combination. No factor is 0.
type Sum<K> = BTreeMap<K, i64>;
/// What each offer, by its place, adds to a variable.
type Changes = Sum<(usize, Term)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    One,
    /// A single variable before the move, by its array.
    Before(usize),
    /// A value that is no sum.
    Other(usize),
}

/// `singles` are the arrays of `moves` that may take part. The variables with the most values are the first to be implied.
pub(super) fn find(
    moves: &Routine,
    instance: &Instance,
    allowed: &[Allowed],
    mut singles: Vec<usize>,
) -> Vec<Implied> {
    if !(2..=MOST_VARIABLES).contains(&singles.len()) {
        return Vec::new();
    }
    let variable = |array: usize| moves.arrays[array].variable;
    let positions = moves.arrays.iter().filter(|array| array.allowed.is_some());
    let bits: u64 = positions.map(|array| u64::from(allowed[array.variable].bits()) * array.len as u64).sum();
    let clock = clock(moves).map(|clock| clock.variable);
    singles.sort_by_key(|&array| {
        let id = variable(array);
        let is_clock = Some(id) == clock;
        let is_needed = is_clock && bits > MOST_UNSTAGED_BITS + u64::from(allowed[id].bits());
        (!is_needed, allowed[id].last_index(), !is_clock, id)
    });

    // Gaussian elimination. Each row has some changes, and the combination of variables that makes them.
    let mut changes = changes(moves, &singles);
    let mut rows: Vec<(Changes, Sum<Id>)> = Vec::new();
    let mut implied = Vec::new();
    for array in singles {
        let id = variable(array);
        let mut left = changes.remove(&array).unwrap_or_default();
        let mut terms = Sum::from([(id, 1)]);
        for (known, known_terms) in &rows {
            if let Some((pivot, &factor)) = known.first_key_value()
                && let Some(times) = left.get(pivot).map(|it| it.wrapping_div(factor).wrapping_neg())
            {
                add(&mut left, known, times);
                add(&mut terms, known_terms, times);
            }
        }
        if !left.is_empty() {
            rows.push((left, terms));
            continue;
        }
        // The sum of `terms` never changes.
        let start = |(&id, &factor): (&Id, &i64)| instance.start[instance.homes[id]].wrapping_mul(factor);
        let constant = terms.iter().map(start).fold(0, i64::wrapping_add);
        terms.remove(&id);
        let terms = terms.into_iter().map(|(id, factor)| (id, factor.wrapping_neg())).collect();
        implied.push(Implied { variable: id, constant, terms });
    }
    implied
}

/// By array of `singles`.
fn changes(moves: &Routine, singles: &[usize]) -> HashMap<usize, Changes> {
    let mut sums = HashMap::<usize, Sum<Term>>::new();
    let sum_of = |sums: &HashMap<usize, Sum<Term>>, atom| match atom {
        Atom::Constant(value) => Sum::from([(Term::One, value)]),
        Atom::Temp(temp) => sums.get(&temp).cloned().unwrap_or_else(|| Sum::from([(Term::Other(temp), 1)])),
    };
    let mut changes = HashMap::<usize, Changes>::new();
    // Single variables are loaded before all moves, and stored just before the offer.
    let mut stores = Vec::new();
    let mut offers = 0;
    visit(&moves.ops, &mut |op| {
        if let Op::Let(temp, Expr::Load(Memory::State { array, .. }, _)) = *op
            && singles.contains(&array)
        {
            sums.insert(temp, Sum::from([(Term::Before(array), 1)]));
        } else if let Op::Let(temp, Expr::Binary(operator, left, right)) = *op {
            let factors = match (operator.unchecked(), right) {
                (Operator::Add, _) => [1, 1],
                (Operator::Subtract, _) => [1, -1],
                (Operator::Multiply, Atom::Constant(factor)) => [factor, 0],
                _ => return,
            };
            let mut sum = Sum::new();
            add(&mut sum, &sum_of(&sums, left), factors[0]);
            add(&mut sum, &sum_of(&sums, right), factors[1]);
            if sum.len() <= MOST_TERMS {
                sums.insert(temp, sum);
            }
        } else if let Op::Store(Memory::State { array, .. }, _, value) = *op
            && singles.contains(&array)
        {
            stores.push((array, value));
        } else if let Op::Move(..) = op {
            stores.clear();
        } else if let Op::Offer(offer) = op
            && !offer.finishes
        {
            offers += 1;
            for &(array, value) in &stores {
                let mut change = Sum::from([(Term::Before(array), -1)]);
                add(&mut change, &sum_of(&sums, value), 1);
                changes
                    .entry(array)
                    .or_default()
                    .extend(change.into_iter().map(|(term, factor)| ((offers, term), factor)));
            }
        }
    });
    changes
}

fn add<K: Copy + Ord>(sum: &mut Sum<K>, other: &Sum<K>, times: i64) {
    for (&term, factor) in other {
        match sum.get(&term).unwrap_or(&0).wrapping_add(factor.wrapping_mul(times)) {
            0 => sum.remove(&term),
            total => sum.insert(term, total),
        };
    }
}
