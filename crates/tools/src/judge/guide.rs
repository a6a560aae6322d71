//! Lets our own solver guide an input: small changes are kept if they make it no easier.

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_input as input;
use bestplay_input::Values;
use bestplay_puzzle::{Each, Failure, Format, Want};
use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

use super::inputs::{Inputs, MOST_WORK, is_too_big, on_input, searching};
use super::plan::{Measure, Recipe};

const MOST_ROUNDS: usize = 300;
const MOST_TIGHTENINGS: usize = 5;
const ROUNDS_PER_CELL: usize = 8;
/// The steps of one change or one search, and of all.
const ONE_ROUND: Work = Work(MOST_WORK.0 / 150);
const ALL_ROUNDS: Work = Work(MOST_WORK.0 / 8);
/// Where the answer shows no count, ties are counted modulo this prime, since an exact count may fill the memory.
const MODULUS: u64 = (1 << 61) - 1;

pub(super) fn climb(
    inputs: &Inputs,
    recipe: &Recipe,
    mut best: Values,
    measure: Measure,
    random: &mut Random,
    budget: &Budget,
) -> Result<Values, Failure> {
    let schema = inputs.puzzle.schema();
    let enough = budget.spent() + ALL_ROUNDS;
    let mut highest = height(inputs, &best, measure, budget)?;
    for _ in 0..MOST_ROUNDS.min(ROUNDS_PER_CELL * schema.cells(&best)) {
        if budget.spent() > enough {
            break;
        }
        let changed = budget.metered(ONE_ROUND, |budget| {
            input::mutated(&inputs.context(recipe, budget), &best, random).map_err(Failure::from)
        });
        let Some(changed) = unless_too_big(changed)? else { continue };
        let reached = height(inputs, &changed, measure, budget)?;
        if reached.is_some() && reached >= highest {
            best = changed;
            highest = reached;
        }
    }
    Ok(best)
}

/// Lowers one lone number, a third at a time, until that changes the best score but leaves a play. If it is a budget
/// or a deadline, the cheapest way regardless of it is then no answer.
pub(super) fn tighten(
    inputs: &Inputs,
    recipe: &Recipe,
    mut values: Values,
    random: &mut Random,
    budget: &Budget,
) -> Result<Values, Failure> {
    let lone = inputs.puzzle.schema().fields().filter(|field| field.magnitude.is_some() && !field.is_count());
    let Some(field) = random.pick(&lone.collect::<Vec<_>>()) else { return Ok(values) };
    let loose = height(inputs, &values, Measure::Score, budget)?;
    for _ in 0..MOST_TIGHTENINGS {
        let mut lower = values.clone();
        lower.set(field.slot, values.get(field.slot) / 3 * 2);
        let Some(lower) = inputs.context(recipe, budget).valid(&lower)? else { break };
        let score = height(inputs, &lower, Measure::Score, budget)?;
        if score.is_some() {
            values = lower;
        }
        if score != loose || score.is_none() || values.get(field.slot) == 0 {
            break;
        }
    }
    Ok(values)
}

/// `None` if it has no best play, or is too big.
fn height(
    inputs: &Inputs,
    values: &Values,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<UBig>, Failure> {
    let height = searching(ONE_ROUND, budget, |budget| measured(inputs, values, measure, budget));
    unless_too_big(height).map_err(|failure| on_input(failure, &inputs.puzzle.text(values)))
}

fn unless_too_big<T>(result: Result<Option<T>, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(failure) if is_too_big(&failure) => Ok(None),
        result => result,
    }
}

fn measured(
    inputs: &Inputs,
    values: &Values,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<UBig>, Failure> {
    let case = inputs.puzzle.case(values, inputs.settings, budget)?;
    if matches!(measure, Measure::Length | Measure::Count) && !case.format().has_best_plays() {
        return Ok(None);
    }
    let want = |format: &Format| match measure {
        Measure::Length => Want::PLAY,
        Measure::Count => {
            Want::SCORE.and_count(format.reported_counting().unwrap_or(Counting::Modulo(MODULUS.into())))
        }
        Measure::Score | Measure::Positions => Want::SCORE,
    };
    if let Some(each) = case.each() {
        return total_of_each(each, &want, measure, budget);
    }
    let want = want(&case.format());
    let solved = match case.solve(&case.start(), &want, budget) {
        Err(Failure::Unsolvable(_) | Failure::Unbounded(..)) => None,
        solved => solved?,
    };
    Ok(solved.and_then(|solved| match measure {
        Measure::Score => Some(solved.best.first.unsigned_abs()),
        Measure::Length => solved.route.map(|route| route.length()),
        Measure::Count => solved.count?.number().cloned(),
        Measure::Positions => Some(budget.progress().positions.into()),
    }))
}

/// The sum over the values of `for each`. `None` if one has no answer.
fn total_of_each(
    each: &dyn Each,
    want: &dyn Fn(&Format) -> Want,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<UBig>, Failure> {
    let mut total = Some(UBig::ZERO);
    let solved = each.solve_all(want, budget, &mut |answer| {
        let height = match (answer.found?, measure) {
            (None, _) => answer.format.otherwise.is_some().then_some(UBig::ZERO),
            (Some(facts), Measure::Score) => Some((&facts.best.first).unsigned_abs()),
            (Some(facts), Measure::Length) => Some(facts.length.clone()),
            (Some(facts), Measure::Count) => facts.count.number().cloned(),
            (Some(_), Measure::Positions) => Some(budget.progress().positions.into()),
        };
        total = total.take().zip(height).map(|(total, height)| total + height);
        Ok(())
    });
    match solved {
        Err(Failure::Unsolvable(_) | Failure::Unbounded(..)) => Ok(None),
        solved => solved.map(|()| total),
    }
}
