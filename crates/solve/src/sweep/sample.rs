//! What the moves of a few random plays look like.

use bestplay_base::random::Random;
use bestplay_compiler::parts::Keying;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::Machine;

use crate::compiled::setup::Runner;

pub(super) struct Sample {
    /// The distinct ways in which a move changes the digits, but for that which changes none.
    pub(super) changes: Vec<Vec<i64>>,
    /// For a position, on average: the steps of the interpreter, and the positions that it leads to.
    pub(super) steps: u64,
    pub(super) outcomes: u64,
}

impl Sample {
    /// Keys must be of one word. `None` if there is no start. An error only ends a play, and is left for a search to find.
    pub(super) fn draw(
        runner: Runner,
        instance: &Instance,
        keying: &Keying,
        starts: &[u64],
    ) -> Option<Sample> {
        let fuel = runner.budget.tuning().parts.warm_up_steps;
        let mut machine = Machine::new(runner.program, instance, runner.budget);
        machine.fuel = fuel;
        let mut random = Random::new(0);
        let mut state = instance.start.clone();
        let mut changes = Vec::new();
        let mut onward = Vec::new();
        let mut positions = 0;
        while machine.fuel > 0 {
            let key = random.pick(&onward).or_else(|| random.pick(starts))?;
            keying.decode(&[key], &mut state);
            machine.set_state(&state);
            machine.fuel -= 1 + state.len() as i64;
            positions += 1;
            onward.clear();
            if !matches!(machine.is_over(), Ok(false)) {
                continue;
            }
            let listed = machine.each_move(&mut |machine, _, _| {
                for part in machine.parts() {
                    onward.push(keying.index(part));
                    changes.push(
                        keying.digits().iter().map(|it| part[it.home] - state[it.home]).collect::<Vec<_>>(),
                    );
                }
                Ok(false)
            });
            if listed.is_err() {
                onward.clear();
            }
        }
        let outcomes = changes.len() as u64 / positions;
        changes.sort_unstable();
        changes.dedup();
        changes.retain(|change| change.iter().any(|&by| by != 0));
        Some(Sample { changes, steps: fuel.unsigned_abs() / positions, outcomes })
    }
}
