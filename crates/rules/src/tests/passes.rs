//! The IR means what the interpreter does: as lowered, after each pass alone, and after each in its turn.

use std::collections::{BTreeMap, BTreeSet};

use bestplay_compiler::ir::evaluate::{Evaluator, Stop};
use bestplay_compiler::ir::{Atom, Expr, Op, Routine, size};
use bestplay_compiler::layout::Layout;
use bestplay_compiler::lower;
use bestplay_compiler::objective::Objective;
use bestplay_compiler::passes::{Pass, Pipeline};

use super::generator::{Filters, program};
use super::survey::Survey;
use super::{budget, case, for_seeds};
use crate::RulesCase;
use crate::case::state;

/// The positions of each game at which a routine is run.
const MOST_POSITIONS: usize = 25;

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Moves,
    Goal,
    Estimate,
}

struct Judge<'a> {
    case: &'a RulesCase,
    survey: &'a Survey,
    layout: &'a Layout,
    question: Question,
}

/// The moves, as they are when the analyses read them.
pub(super) fn specialized(case: &RulesCase) -> Routine<'_> {
    let budget = budget(None);
    let mut pipeline = Pipeline::new(&budget);
    let mut moves = lower::moves(&case.rules.program, &case.instance, Objective::FIRST);
    pipeline.find_ranges(&mut moves).unwrap();
    pipeline.specialize(&mut moves).unwrap();
    moves
}

/// Returns the passes that changed the moves in their turn.
pub(super) fn check(case: &RulesCase, survey: &Survey) -> BTreeSet<Pass> {
    let program = &case.rules.program;
    let layout = &Layout::new(program, &case.instance, None).unwrap();
    for (question, test) in [(Question::Goal, &program.goal), (Question::Estimate, &program.estimate)] {
        if let Some(test) = test {
            Judge { case, survey, layout, question }.passes(lower::test(program, &case.instance, test));
        }
    }
    Judge { case, survey, layout, question: Question::Moves }.passes(lower::moves(
        program,
        &case.instance,
        survey.objective,
    ))
}

impl Judge<'_> {
    fn passes(&self, mut routine: Routine) -> BTreeSet<Pass> {
        let budget = budget(None);
        self.routine(&routine, "as lowered");
        for pass in Pass::ALL {
            let mut alone = routine.clone();
            Pipeline::new(&budget).run(pass, &mut alone, Some(self.layout)).unwrap();
            if pass == Pass::Pack || alone.ops != routine.ops {
                self.routine(&alone, &format!("after {pass:?} alone"));
            }
        }

        let mut changers = BTreeSet::new();
        let mut before = routine.ops.clone();
        let mut observer = |pass, after: &Routine| {
            if after.ops != before {
                self.routine(after, &format!("after {pass:?}"));
                before.clone_from(&after.ops);
                changers.insert(pass);
            }
        };
        let mut pipeline = Pipeline { budget: &budget, observer: Some(&mut observer) };
        pipeline.find_ranges(&mut routine).unwrap();
        pipeline.specialize(&mut routine).unwrap();
        pipeline.finish(&mut routine, Some(self.layout)).unwrap();
        changers
    }

    fn routine(&self, routine: &Routine, when: &str) {
        assert!(is_scoped(&routine.ops, &mut Vec::new()), "a name is out of scope {when}:\n{routine}");
        for (at, entry) in self.survey.entries.iter().enumerate().take(MOST_POSITIONS) {
            if self.question == Question::Moves && entry.is_over != Some(false) {
                continue;
            }
            let cells = self.cells(at);
            let mut evaluator = self.evaluator(routine, &cells);
            let value = match evaluator.run(&routine.ops) {
                Ok(()) => Some(0),
                Err(Stop::Return(value)) => Some(value),
                Err(Stop::Fault) => None,
                Err(stop) => panic!("{stop:?} at {cells:?}, {when}:\n{routine}"),
            };
            let agrees = match self.question {
                Question::Goal => value == entry.is_over.map(i64::from),
                Question::Estimate => value == entry.estimate,
                Question::Moves => {
                    let expected = entry.moves.as_ref().map(|moves| {
                        moves
                            .iter()
                            .map(|&(next, points)| (next.map(|next| self.cells(next)), points))
                            .collect()
                    });
                    value.map(|_| self.moves(routine, &evaluator, &cells)) == expected
                }
            };
            assert!(agrees, "it differs at {cells:?}, {when}:\n{routine}");
        }
    }

    fn cells(&self, at: usize) -> Vec<i64> {
        state(&self.survey.positions[at])
    }

    fn evaluator<'r>(&self, routine: &'r Routine, cells: &[i64]) -> Evaluator<'r> {
        let mut evaluator = Evaluator::new(routine);
        if routine.words > 0 {
            let mut words = vec![0; routine.words];
            self.layout.pack(&self.case.instance, cells, &mut words);
            evaluator.position = words.into_iter().map(u64::cast_signed).collect();
        } else {
            copy_position(routine, cells, &mut evaluator.memory);
        }
        evaluator
    }

    fn moves(
        &self,
        routine: &Routine,
        evaluator: &Evaluator,
        before: &[i64],
    ) -> Vec<(Option<Vec<i64>>, i64)> {
        let after = |next: &Vec<i64>| {
            let mut cells = before.to_vec();
            if routine.words > 0 {
                let words: Vec<_> = next.iter().map(|word| word.cast_unsigned()).collect();
                self.layout.unpack(&self.case.instance, &words, &mut cells);
            } else {
                copy_position(routine, next, &mut cells);
            }
            cells
        };
        evaluator.offers.iter().map(|offer| (offer.next.as_ref().map(after), offer.points)).collect()
    }
}

fn copy_position(routine: &Routine, from: &[i64], to: &mut [i64]) {
    for array in routine.arrays.iter().filter(|array| array.allowed.is_some()) {
        to[array.home..][..array.len].copy_from_slice(&from[array.home..][..array.len]);
    }
}

/// Whether each temp, register and label is used only within its scope.
fn is_scoped(ops: &[Op], names: &mut Vec<(char, usize)>) -> bool {
    let outer = names.len();
    let mut is_sound = true;
    for op in ops {
        let has = |name| names.iter().rev().any(|known| *known == name);
        is_sound &= op.atoms().all(|atom| !matches!(atom, Atom::Temp(temp) if !has(('t', temp))));
        is_sound &= match *op {
            Op::Set(register, _) | Op::Let(_, Expr::Get(register)) => has(('r', register)),
            Op::Exit(label) | Op::ExitUnless(_, label) => has(('b', label)),
            _ => true,
        };
        let before = names.len();
        match op {
            Op::Let(temp, _) => names.push(('t', *temp)),
            Op::Declare(register, _) => names.push(('r', *register)),
            Op::For(each) => names.push(('t', each.index)),
            Op::Block(label, _) | Op::Move(label, _) => names.push(('b', *label)),
            _ => {}
        }
        for body in op.bodies() {
            is_sound &= is_scoped(body, names);
            names.truncate(before);
        }
    }
    names.truncate(outer);
    is_sound
}

#[test]
fn no_pass_changes_the_meaning_of_random_programs() {
    use Pass::*;
    let mut changes = BTreeMap::new();
    for_seeds(
        150,
        |seed| program(seed, Filters::Where),
        |_, rules| {
            let case = case(rules);
            for pass in check(&case, &Survey::new(&case)) {
                *changes.entry(pass).or_insert(0) += 1;
            }
        },
    );
    println!("{changes:?}");
    // The rarer passes have programs of their own, in `shortcuts`.
    for pass in [Simplify, DeadCode, Unroll, DropNotes, IfConversion, Pack] {
        assert!(changes.get(&pass) > Some(&10), "{changes:?}");
    }
}

#[test]
fn checks_that_cannot_fail_are_dropped_and_the_rest_is_printed() {
    let case = case(
        "let fare = [4, 7, 5] state at: 0..3
         move on { require at < 3; at += 1; price += fare[at] } goal at == 3 minimize price",
    );
    assert!(size(&lower::moves(&case.rules.program, &case.instance, Objective::FIRST).ops) > 25);
    let expected = "  t0 = state at[0]
  t1 = t0 < 3
  block b0
    exit b0 unless t1
    move b1
      t2 = t0 + 1
      t3 = t2 - 1
      t4 = table fare[t3]
      score += t4 in 4..7
      state at[0] = t2
      offer for t4 in 4..7, at += 1..1
";
    assert_eq!(specialized(&case).to_string(), expected);
}

#[test]
fn the_constants_of_random_programs_meet_no_error() {
    for_seeds(1000, |seed| program(seed, Filters::Where), |_, rules| drop(case(rules)));
}
