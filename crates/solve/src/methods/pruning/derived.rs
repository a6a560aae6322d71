//! Asks the analyses what may be pruned in one search.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::stages::Stages;
use bestplay_compiler::analyses::pruning::{GroundMoves, Subject, has_bool_array, never_fails, resources};
use bestplay_compiler::objective::Objective;
use bestplay_compiler::passes::Pipeline;

use super::fronts::Splitter;
use super::outlook::{Missing, Outlook};
use crate::word_space::{NativeRules, WordSpace};

#[derive(Default)]
pub(super) struct Derived {
    pub(super) splitter: Splitter,
    pub(super) missing: Option<Missing>,
    /// The score of every play, if they all have the same.
    pub(super) fixed_score: Option<i64>,
    pub(super) has_no_free_cycle: bool,
    /// That is why it has no rules.
    pub(super) may_fail: bool,
}

impl Derived {
    pub(super) fn new(space: &dyn WordSpace, outlook: &Outlook, budget: &Budget) -> Result<Derived, Stopped> {
        let properties = space.properties();
        let has_no_free_cycle =
            properties.stages != Stages::Unknown || properties.least_cost > 0 && !properties.may_improve;
        let mut derived = Derived { has_no_free_cycle, ..Derived::default() };
        let Some(rules) = space.rules() else { return Ok(derived) };
        let NativeRules { program, instance, layout, objective, .. } = rules;
        let resources = resources(program, instance, layout, properties.may_improve);
        derived.splitter = Splitter::new(&resources, layout);

        // The analyses know only the points of the first score.
        let knows_costs = objective == Objective::FIRST && !properties.may_improve;
        let counts_costs = knows_costs && !outlook.has_estimate;
        let resource = resources.first().copied();
        let subject = Subject { program, instance, layout, start: &space.cells(space.start_words()) };
        let tuning = &budget.tuning().pruning;
        let steps = tuning.most_steps.min(budget.attempt_left().0 / tuning.step.0);
        let ground = |control| {
            let ground = GroundMoves::new(subject, resource, control, steps);
            budget.spend(tuning.step * ground.as_ref().map_or(0, |ground| ground.steps));
            ground
        };
        let control = subject.control(&resources).filter(|_| counts_costs || resource.is_some());
        if has_bool_array(program)
            && let Some(ground) = control.and_then(|id| ground(Some(id))).or_else(|| ground(None))
        {
            derived.missing = Missing::new(ground.marks(), counts_costs, rules);
            derived.has_no_free_cycle |= ground.use_something_up(knows_costs);
            derived.fixed_score = ground.fixed_score().filter(|_| objective == Objective::FIRST);
            derived.has_no_free_cycle |= derived.fixed_score.is_some();
        }
        if properties.are_moves_free && derived.has_no_free_cycle {
            derived.fixed_score = Some(0);
        }

        // A position that is left out must hide no error, unless a promise rules it out.
        if derived.prunes() && !is_sound(rules, budget)? {
            return Ok(Derived {
                has_no_free_cycle: derived.has_no_free_cycle,
                may_fail: true,
                ..Derived::default()
            });
        }
        Ok(derived)
    }

    pub(super) fn prunes(&self) -> bool {
        !self.splitter.is_empty() || self.missing.is_some() || self.fixed_score.is_some()
    }
}

fn is_sound(rules: NativeRules, budget: &Budget) -> Result<bool, Stopped> {
    let mut pipeline = Pipeline::new(budget);
    let mut routine = rules.ends_and_moves(&mut pipeline)?;
    if !never_fails(&routine) {
        pipeline.specialize(&mut routine)?;
    }
    if !never_fails(&routine) {
        pipeline.unroll_parameters(&mut routine)?;
    }
    Ok(never_fails(&routine))
}
