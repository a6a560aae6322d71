//! A packed game as a [`WordSpace`].

use std::marker::PhantomData;

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_base::listener::Obstacle;
use bestplay_base::plays::Graph;
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_compiler::objective::Objective;
use bestplay_engine::space::{Halt, Properties};
use bestplay_engine::stores::Words;
use bestplay_jit::row_order::RowOrder;
use bestplay_language::interpreter::Machine;

use super::actions::Subject;
use super::packed::{Keyed, Packed, Runner};
use crate::grounded::{EstimateTerms, GroundedTask, Ungrounded};
use crate::retrace::retrace;
use crate::rows::{Axis, Rows};
use crate::word_space::{Mover, NativeRules, PatternCache, Symmetry, WordSpace};

const UNORDERED: &str = "the rows of the position are `unordered`";

struct WordMover<'a> {
    runner: Runner<'a>,
    /// Native code takes half a word for a position.
    is_halved: bool,
    order: Option<&'a RowOrder>,
    budget: &'a Budget<'a>,
}

impl<'a> Packed<'a> {
    fn word_mover(&'a self, order: Option<&'a RowOrder>) -> Box<dyn Mover + 'a> {
        Box::new(WordMover {
            runner: self.runner(),
            is_halved: self.layout.bytes() == 4,
            order,
            budget: self.budget,
        })
    }

    fn subject(&self) -> Result<Subject<'_>, Ungrounded> {
        if self.order.is_some() {
            return Err(Ungrounded::Impossible(Obstacle::new(UNORDERED)));
        }
        Ok(Subject {
            source: self.source,
            program: self.program,
            instance: self.instance,
            layout: self.layout,
            start: &self.start,
            least_cost: self.properties.least_cost,
        })
    }
}

impl WordSpace for Packed<'_> {
    fn properties(&self) -> Properties {
        self.properties
    }

    fn start_words(&self) -> &[u64] {
        &self.start
    }

    fn mover(&self) -> Box<dyn Mover + '_> {
        self.word_mover(self.order)
    }

    fn is_position(&self, words: &[u64]) -> bool {
        self.layout.is_packed(self.instance, words)
    }

    fn cells(&self, position: &[u64]) -> Vec<i64> {
        let mut cells = self.instance.start.clone();
        self.layout.unpack(self.instance, position, &mut cells);
        cells
    }

    fn unpack(&self, position: &[u64], cells: &mut [i64]) {
        self.layout.unpack(self.instance, position, cells);
    }

    fn packed(&self, cells: &[i64]) -> Vec<u64> {
        let mut words = vec![0; self.layout.words()];
        self.layout.pack(self.instance, cells, &mut words);
        words
    }

    fn axes(&self) -> Result<&[Axis], Obstacle> {
        match self.rows {
            _ if self.order.is_some() => Err(Obstacle::new(UNORDERED)),
            Some(Ok(rows)) => Ok(&rows.axes),
            Some(Err(obstacle)) => Err(*obstacle),
            None => Ok(&[]),
        }
    }

    fn rows(&self, axis: Axis) -> Option<Box<dyn Rows + '_>> {
        self.rows?.as_ref().ok()?.along(axis, self.layout)
    }

    fn native_rules(&self) -> Option<NativeRules<'_>> {
        self.code.and(self.rules())
    }

    fn rules(&self) -> Option<NativeRules<'_>> {
        let Packed { source, program, instance, layout, objective, skips_hopeless, .. } = *self;
        let checks_memory = self.code.is_some_and(|code| code.checks_memory());
        let rules =
            NativeRules { source, program, instance, layout, objective, skips_hopeless, checks_memory };
        self.order.is_none().then_some(rules)
    }

    fn ground(&self, work: Work, budget: &Budget) -> Result<GroundedTask, Ungrounded> {
        self.subject()?.ground(self.objective, work, budget)
    }

    fn estimate_terms(&self, work: Work, budget: &Budget) -> Result<EstimateTerms, Ungrounded> {
        self.subject()?.estimate_terms(work, budget)
    }

    fn pattern_cache(&self) -> &PatternCache {
        self.pattern_cache
    }

    fn symmetry(&self) -> Option<&dyn Symmetry> {
        self.order.is_some().then_some(self)
    }
}

impl Symmetry for Packed<'_> {
    fn unsorted_start(&self) -> &[u64] {
        &self.unsorted_start
    }

    fn unsorted_mover(&self) -> Box<dyn Mover + '_> {
        self.word_mover(None)
    }

    fn sort(&self, position: &mut [u64]) {
        if let Some(order) = self.order {
            order.sort(position);
        }
    }

    fn shuffle(&self, position: &mut [u64], random: &mut Random) {
        if let Some(order) = self.order {
            order.shuffle(position, random);
        }
    }

    fn has_hopeless(&self) -> bool {
        self.skips_hopeless
    }

    fn by_score(&self, score: usize) -> Box<dyn Symmetry + '_> {
        Box::new(Packed {
            objective: Objective { score, ..self.objective },
            properties: Properties { aim: self.program.scores[score].aim, ..self.properties },
            code: None,
            plain_cost: None,
            start: self.start.clone(),
            unsorted_start: self.unsorted_start.clone(),
            ..*self
        })
    }

    fn points_along(&self, plays: &Graph) -> Result<Vec<i64>, Halt> {
        if self.objective.declared(self.program).counts_moves() {
            return Ok(self.budget.filled(1, plays.edge_count())?);
        }
        Ok(retrace(&Keyed::<Words>(self, PhantomData), plays, &(i64::MIN..=i64::MAX), self.budget)?.points)
    }
}

impl Mover for WordMover<'_> {
    fn offers(&mut self, position: &[u64]) -> Result<Option<&[u64]>, Fault> {
        if self.is_over(position)? { Ok(None) } else { self.offers_past_goal(position).map(Some) }
    }

    #[inline(always)]
    fn offers_past_goal(&mut self, position: &[u64]) -> Result<&[u64], Fault> {
        let end = match &mut self.runner {
            Runner::Native(code, context) if self.is_halved => code.moves(&[position[0] as u32], context)?.1,
            Runner::Native(code, context) => code.moves(position, context)?.1,
            Runner::Interpreted(interpreter) => interpreter.moves(position)?,
        };
        self.runner.close_offers(end, self.order, self.budget);
        Ok(&self.runner.offers().words[..end])
    }

    #[inline(always)]
    fn is_over(&mut self, position: &[u64]) -> Result<bool, Fault> {
        let found = match &mut self.runner {
            Runner::Native(code, context) if self.is_halved => {
                code.find_over(&[position[0] as u32], context)?
            }
            Runner::Native(code, context) => code.find_over(position, context)?,
            Runner::Interpreted(interpreter) => return interpreter.ask(position, Machine::is_over),
        };
        Ok(found.is_some())
    }

    fn estimate(&mut self, position: &[u64]) -> Result<i64, Fault> {
        match &mut self.runner {
            Runner::Native(code, context) if self.is_halved => code.estimate(&[position[0] as u32], context),
            Runner::Native(code, context) => code.estimate(position, context),
            Runner::Interpreted(interpreter) => interpreter.ask(position, Machine::estimate),
        }
    }
}
