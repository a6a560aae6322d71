//! What a search needs to know of a case before it starts, whether the interpreter or native code runs it.

use bestplay_base::aim::Aim;
use bestplay_base::leads::Leads;
use bestplay_base::stages::Stages;
use bestplay_compiler::analyses::{Analysis, Clock};
use bestplay_compiler::ir::Routine;
use bestplay_compiler::layout::Layout;
use bestplay_compiler::objective::Objective;
use bestplay_engine::space::{Form, Properties};
use bestplay_jit::row_order::RowOrder;
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::source::Problem;

/// A position of more bits has no dense index: its bitmap would not fit in memory.
const MOST_INDEX_BITS: u32 = 40;

pub(super) struct Plan {
    pub(super) properties: Properties,
    pub(super) layout: Layout,
    pub(super) order: Option<RowOrder>,
    pub(super) clock: Option<Clock>,
    /// The points of every move, if all have the same and none finishes.
    pub(super) plain_cost: Option<i64>,
}

impl Plan {
    /// The ranges of `moves` must be known.
    pub(super) fn new(
        rules: &CheckedRules,
        instance: &Instance,
        objective: Objective,
        moves: &Routine,
    ) -> Result<Plan, Problem> {
        let CheckedRules { source, program } = rules;
        let score = objective.declared(program);
        let analysis = Analysis::of(moves, score.aim);
        let clock = analysis.clock;
        let layout = Layout::new(program, instance, clock.map(|clock| clock.variable))?;
        let index_bits = layout.bits().filter(|&bits| bits <= MOST_INDEX_BITS);
        let mut gaining_line = None;
        if analysis.may_improve {
            let (line, _) = source.place(analysis.gain.unwrap_or(score.span));
            gaining_line = line.try_into().ok();
        }
        let has_estimate = program.estimate.is_some() && objective == Objective::FIRST;
        let properties = Properties {
            aim: score.aim,
            may_improve: analysis.may_improve,
            gaining_line,
            equal_costs: analysis.fixed_points().is_some_and(|points| points != 0),
            are_moves_free: analysis.fixed_points() == Some(0),
            least_cost: analysis
                .points
                .map_or(0, |points| points.low.unsigned_abs().min(points.high.unsigned_abs())),
            form: Form::Words,
            has_estimate: has_estimate && score.aim == Aim::Least,
            has_upper_bound: has_estimate && score.aim == Aim::Greatest,
            indexes: index_bits.and_then(|bits| 1usize.checked_shl(bits)).unwrap_or(0),
            stages: clock.map_or(Stages::Unknown, |clock| clock.stages),
            is_sorted: false,
            leads: Leads::NONE,
        };
        Ok(Plan {
            properties,
            order: RowOrder::new(program, instance, &layout),
            layout,
            clock,
            plain_cost: if analysis.may_finish { None } else { analysis.fixed_points() },
        })
    }
}
