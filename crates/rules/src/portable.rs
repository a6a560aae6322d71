//! A case of a rules file as a module for a page.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_compiler::ir::{Op, any};
use bestplay_compiler::lower;
use bestplay_compiler::lower::playable::{Playable, playable};
use bestplay_compiler::objective::Objective;
use bestplay_compiler::passes::Pipeline;
use bestplay_jit::wasm::Standalone;
use bestplay_language::limits::ROUNDS;
use bestplay_language::program::Role;
use bestplay_puzzle::Failure;
use bestplay_puzzle::portable::{Portable, PortableVariable};

use super::case::RulesCase;

impl RulesCase {
    /// No loop is unrolled, since a page should be small.
    pub(super) fn as_portable(&self, budget: &Budget) -> Result<Option<Portable>, Failure> {
        let (program, instance) = (&self.rules.program, &*self.instance);
        if !self.format.has_best_plays() || program.split.is_some() {
            return Ok(None);
        }
        let Playable { mut routine, texts, given, answer } =
            playable(program, instance, self.run_options.second_labels);
        let mut pipeline = Pipeline::new(budget);
        pipeline.find_ranges(&mut routine)?;
        pipeline.finish(&mut routine, None)?;
        let Some(Standalone { module, free }) = Standalone::new(&routine) else { return Ok(None) };

        let mut moves = lower::moves(program, instance, Objective::FIRST);
        pipeline.find_ranges(&mut moves)?;
        let gains = |op: &Op| match (op, program.scores[0].aim) {
            (Op::Offer(offer), Aim::Least) => offer.bounds.low < 0,
            (Op::Offer(offer), Aim::Greatest) => offer.bounds.high > 0,
            _ => false,
        };
        let moved: Vec<_> =
            program.with_role(Role::State).filter(|(_, variable)| variable.is_moved).collect();
        let variables = moved.iter().map(|&(id, variable)| PortableVariable {
            name: variable.name.clone(),
            holds: variable.of.into(),
            cells: instance.cells_of(id),
            width: instance.values.0[id].axes.last().map(|axis| axis.len),
        });
        let cells = free as usize + size_of::<[u64; 2]>();
        Ok(Some(Portable {
            module,
            context: Standalone::ADDRESSES,
            words: free as usize,
            cells,
            given: cells + 8 * given,
            answer: cells + 8 * answer,
            bytes: cells + 8 * routine.cells(),
            most_rounds: ROUNDS,
            texts,
            variables: variables.collect(),
            start: moved
                .iter()
                .flat_map(|&(id, _)| &instance.start[instance.homes[id]..][..instance.cells_of(id)])
                .copied()
                .collect(),
            is_narrow: moved.iter().all(|&(id, _)| {
                <[i64; 2]>::from(instance.allowed[id].ends()).iter().all(|&end| i16::try_from(end).is_ok())
            }),
            is_monotone: self.bottleneck.is_some() || !any(&moves.ops, &gains),
            goal: program.goal.as_ref().map(|goal| self.rules.source.quote(goal.span).to_owned()),
        }))
    }
}
