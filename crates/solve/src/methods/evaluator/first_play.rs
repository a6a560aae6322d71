//! The first best play, where a position has very many moves. Each step lists twice as many of them until one fits.

use bestplay_base::plays::Graph;
use bestplay_compiler::evaluator::first_offers;
use bestplay_engine::methods::walk::{Distances, signed_cost};
use bestplay_engine::space::Halt;
use bestplay_jit::Routines;
use bestplay_language::limits::MOVES;

use super::cells::Cells;
use super::{Evaluator, Miss};
use crate::word_space::each_offer;

const DEFECT: Miss = Miss::Halted(Halt::Defect("a best play left the table"));

impl Evaluator<'_> {
    /// The loop must have run backward.
    pub(super) fn first_play(&self, cells: &Cells) -> Result<Graph, Miss> {
        let Evaluator { space, rules, sizing, budget, .. } = *self;
        let moves = Some(first_offers(sizing.moves, rules.layout, budget)?);
        let routines = Routines { moves, goal: None, value: None };
        let code = bestplay_jit::compile(routines, 16, rules.checks_memory, budget).ok_or(Miss::Unfit)?;
        let mut context = code.context(budget);
        let mut mover = space.mover();
        let mut numbers = Vec::new();
        let mut at = Some(space.start_words()[0]);
        while let Some(position) = at
            && !mover.is_over(&[position])?
        {
            let rest = i128::from(cells.cost(&[position]).ok_or(DEFECT)?);
            let fits = |&(_, (next, points)): &(u32, (Option<&[u64]>, i64))| {
                let left = rest - signed_cost(points.into(), sizing.properties.aim);
                next.map_or(Some(0), |next| cells.cost(next)).map(i128::from) == Some(left)
            };
            let mut values = 1;
            let (number, next) = loop {
                let (_, end) = code.moves(&[position, values], &mut context)?;
                let offers = each_offer(&context.offers.words[..end], 2);
                if let Some((number, (next, _))) = (0..).zip(offers).find(fits) {
                    break (number, next.map(|next| next[0]));
                }
                if values > MOVES {
                    return Err(DEFECT);
                }
                values *= 2;
            };
            budget.spend(budget.tuning().prices.offered_move * values);
            budget.check()?;
            budget.push(&mut numbers, number)?;
            at = next;
        }
        Ok(Graph::of_play(&numbers, budget)?)
    }
}
