//! The moves from a position, with their parts, as native code and the interpreter both write them.

use std::ops::Range;
use std::rc::Rc;

use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;
use bestplay_compiler::ir::Routine;
use bestplay_compiler::lower;
use bestplay_compiler::parts::{Keying, Lister, MOVE_HEADER, Outcome};
use bestplay_jit::{Code, Context, Ending};
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{Machine, RunError, RunResult};

use crate::compiled::setup::Runner;

/// The words of a listing: see [`Lister`].
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) scores: usize,
    pub(crate) key_words: usize,
}

/// A move in a listing.
pub(crate) struct Listed<'l> {
    pub(crate) number: u32,
    pub(crate) points: &'l [i64],
    /// Where the key of its first part is, and where the next move begins.
    pub(crate) first_key: usize,
    pub(crate) end: usize,
}

impl Shape {
    #[inline]
    pub(crate) fn move_at(self, words: &[u64], at: usize) -> Listed<'_> {
        let first_key = at + MOVE_HEADER + self.scores;
        Listed {
            number: words[at] as u32,
            points: bytemuck::cast_slice(&words[at + MOVE_HEADER..first_key]),
            first_key,
            end: first_key + words[at + 1] as usize * self.key_words,
        }
    }

    #[inline]
    pub(crate) fn moves(self, words: &[u64]) -> impl Iterator<Item = Listed<'_>> {
        let next = move |at: usize| (at < words.len()).then(|| self.move_at(words, at));
        std::iter::successors(next(0), move |listed| next(listed.end))
    }

    #[inline]
    pub(crate) fn keys<'l>(
        self,
        words: &'l [u64],
        listed: &Listed,
    ) -> impl Iterator<Item = &'l [u64]> + use<'l> {
        words[listed.first_key..listed.end].chunks_exact(self.key_words)
    }
}

/// A compiled routine of a game with parts, and the memory that it runs in.
pub(crate) struct Compiled<'a> {
    code: Code<'a>,
    pub(crate) context: Context<'a>,
}

impl<'a> Compiled<'a> {
    /// `None` if the interpreter must do.
    pub(crate) fn new(name: &str, routine: Routine<'a>, runner: Runner<'a>) -> Result<Option<Self>, Stopped> {
        let cells = routine.cells();
        let Some(code) = runner.compile(name, routine)? else { return Ok(None) };
        runner.budget.reserve::<i64>(cells)?;
        // Pages of zeros take no time until they are written.
        Ok(Some(Compiled { code, context: Context::with_memory(vec![0; cells], runner.budget) }))
    }

    #[inline]
    pub(crate) fn run(&mut self, keying: &Keying, key: &[u64]) -> Result<Outcome, Stopped> {
        keying.decode(key, self.context.memory_mut());
        Ok(match self.code.run_in([0, 0], &mut self.context)? {
            Ending::Value(returned) => Outcome::of(returned),
            Ending::Fault | Ending::TooManyRounds => Outcome::Failed,
        })
    }

    /// For a sweep. Says whether it has come to its end.
    #[inline]
    pub(crate) fn run_on(&mut self, keying: &Keying, keys: Range<u64>) -> Result<bool, Stopped> {
        keying.decode(&[keys.start], self.context.memory_mut());
        let ending = self.code.run_in([keys.start, keys.end - 1], &mut self.context)?;
        Ok(matches!(ending, Ending::Value(_)))
    }
}

pub(crate) struct Moves<'a> {
    pub(crate) runner: Runner<'a>,
    pub(crate) instance: &'a Instance,
    pub(crate) keying: Rc<Keying>,
    pub(crate) shape: Shape,
    pub(crate) machine: Machine<'a>,
    state: Vec<i64>,
    native: Option<(Compiled<'a>, Rc<Lister>)>,
}

impl<'a> Moves<'a> {
    pub(crate) fn interpreted(runner: Runner<'a>, instance: &'a Instance) -> Moves<'a> {
        let keying = Rc::new(Keying::new(runner.program, instance));
        let shape = Shape { scores: runner.program.scores.len(), key_words: keying.words() };
        let machine = Machine::new(runner.program, instance, runner.budget);
        Moves { runner, instance, keying, shape, machine, state: instance.start.clone(), native: None }
    }

    /// Compiles the moves if that can be done, and has not been.
    pub(crate) fn compile(&mut self) -> Result<(), Stopped> {
        let Runner { program, options, budget } = self.runner;
        let tuning = &budget.tuning().parts;
        if self.is_native() || !options.native || self.keying.digits().len() > tuning.most_compiled_cells {
            return Ok(());
        }
        let (routine, lister) = lower::parts(program, self.instance, &self.keying, |ir| {
            Lister::new(ir, self.shape.scores, tuning.listing_words)
        });
        self.native = Compiled::new("moves", routine, self.runner)?.map(|compiled| (compiled, lister));
        Ok(())
    }

    pub(crate) fn is_native(&self) -> bool {
        self.native.is_some()
    }

    /// The cells of the position that has `key`.
    pub(crate) fn state(&mut self, key: &[u64]) -> &[i64] {
        self.keying.decode(key, &mut self.state);
        &self.state
    }

    /// Appends the moves from a position to `words`, or else says that it is over.
    #[inline]
    pub(crate) fn list(&mut self, key: &[u64], words: &mut Vec<u64>) -> Result<bool, Fault> {
        let budget = self.runner.budget;
        if let Some((compiled, lister)) = &mut self.native {
            match compiled.run(&self.keying, key)? {
                Outcome::Over => return Ok(true),
                Outcome::Done => {
                    let listed = lister.listed(compiled.context.memory());
                    budget.grow(words, listed.len())?;
                    words.extend_from_slice(bytemuck::cast_slice(listed));
                    return Ok(false);
                }
                // There may only be too many moves for its array.
                Outcome::Failed => {}
            }
        }
        self.interpret(key, words).map_err(|error| match error {
            RunError::Problem(_) => Fault::Rules,
            RunError::Stopped(stopped) => Fault::Stopped(*stopped),
        })
    }

    /// Counts the `uncounted` words of listings as work and looks at the limits, once there are enough of them.
    #[inline]
    pub(crate) fn count_work(&self, uncounted: &mut usize, positions: usize) -> Result<(), Stopped> {
        let budget = self.runner.budget;
        if self.is_native() && *uncounted < budget.tuning().parts.counted_words {
            return Ok(());
        }
        budget.note_total(positions);
        budget.spend(budget.tuning().prices.listed_word * std::mem::take(uncounted) as u64);
        budget.check()
    }

    fn interpret(&mut self, key: &[u64], words: &mut Vec<u64>) -> RunResult<bool> {
        let Moves { keying, shape, machine, state, runner, .. } = self;
        keying.decode(key, state);
        machine.set_state(state);
        if machine.is_over()? {
            return Ok(true);
        }
        let mut number = 0;
        machine.each_move(&mut |machine, _, _| {
            let parts = machine.parts().count();
            runner.budget.grow(words, MOVE_HEADER + shape.scores + parts * shape.key_words)?;
            words.extend([number, parts as u64]);
            words.extend(machine.points[..shape.scores].iter().map(|points| points.cast_unsigned()));
            machine.parts().for_each(|part| keying.encode(part, words));
            number += 1;
            Ok(false)
        })
    }
}
