//! Square matrices over a semiring.

use bestplay_base::budget::{Budget, Stopped};

use crate::methods::semiring::{Semiring, Value};

pub(super) type Row<S> = Vec<Value<<S as Semiring>::Ways>>;

/// `row` times the power of `matrix`, by repeated squaring. `None` if the counts grow too long for that.
pub(super) fn times_power<S: Semiring>(
    mut row: Row<S>,
    mut matrix: Vec<Row<S>>,
    mut exponent: u64,
    semiring: &S,
    budget: &Budget,
) -> Result<Option<Row<S>>, Stopped> {
    loop {
        let words = matrix.iter().flatten().map(|value| semiring.words(&value.ways)).max().unwrap_or(1);
        if words > budget.tuning().powers.most_words {
            return Ok(None);
        }
        // One squaring takes as long as a product with the row for each row of the matrix.
        let is_last = exponent <= 2 * matrix.len() as u64;
        for _ in 0..if is_last { exponent } else { exponent % 2 } {
            row = times(&row, &matrix, words, semiring, budget)?;
        }
        if is_last {
            return Ok(Some(row));
        }
        exponent /= 2;
        matrix = matrix
            .iter()
            .map(|row| times(row, &matrix, words, semiring, budget))
            .collect::<Result<_, _>>()?;
    }
}

/// No count of the matrix has more than so many `words`.
fn times<S: Semiring>(
    row: &Row<S>,
    matrix: &[Row<S>],
    words: u64,
    semiring: &S,
    budget: &Budget,
) -> Result<Row<S>, Stopped> {
    let mut product = vec![semiring.none(); row.len()];
    for (first, onward) in row.iter().zip(matrix).filter(|(first, _)| !first.is_none()) {
        for (known, second) in product.iter_mut().zip(onward) {
            semiring.join(known, &semiring.then(first, second));
        }
        // Long numbers are multiplied in about the power 1.5 of their length.
        budget.spend(budget.tuning().prices.matrix_product * (row.len() as u64 * words * words.isqrt()));
        if words > 1 {
            budget.check()?;
        }
    }
    budget.check()?;
    semiring.settle(product.iter_mut(), budget)?;
    Ok(product)
}
