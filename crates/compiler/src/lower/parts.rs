//! The goal and the moves of a game with parts or chance, as one routine that is given a position and hands each part to a [`Sink`].

use std::rc::Rc;

use bestplay_input::Allowed;
use bestplay_language::instance::Instance;
use bestplay_language::program::{Id, Loop, Node, Program, Role, Statement};

use super::rolls::{Odometer, Run};
use super::{Context, Lowering};
use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Register, Routine, visit_mut};
use crate::parts::{Keying, Outcome, Sink};

/// The copy of an array, and the number of that array.
pub(super) type Saved = (Memory, usize);

/// What the moves of a game with parts are written with.
pub(super) struct Splitting {
    keying: Rc<Keying>,
    sink: Rc<dyn Sink>,
    /// Of the present move: its points by score, and what the sink keeps for it.
    pub(super) points: Vec<Register>,
    kept: Vec<Register>,
    /// Whether its parts so far are within their types, if a later block may still withdraw it.
    in_range: Option<Register>,
    /// In a game with chance.
    odometer: Option<Odometer>,
    pub(super) run: Option<Run>,
}

/// The routine finds the position in its memory, as the interpreter lays that out, and returns an [`Outcome`].
pub fn parts<'a, S: Sink + 'static>(
    program: &'a Program,
    instance: &'a Instance,
    keying: &Rc<Keying>,
    new_sink: impl FnOnce(&mut Routine) -> S,
) -> (Routine<'a>, Rc<S>) {
    let (mut lowering, given, sink) = Lowering::of_parts(program, instance, keying, new_sink);
    let outer = lowering.ir.begin();
    lowering.take_position(instance, given);
    let at_goal = if program.chance.is_some() { Outcome::Done } else { Outcome::Over };
    lowering.at_goal(&|ir| ir.push(at_goal.returned()));
    lowering.make_all();
    lowering.ir.push(Outcome::Done.returned());
    let all = lowering.ir.end(outer);
    lowering.ir.push(Op::Catch(all, vec![Outcome::Failed.returned()]));
    (lowering.finish(), sink)
}

impl<'a> Lowering<'a> {
    /// Returns the array in which the position is given too.
    pub(super) fn of_parts<S: Sink + 'static>(
        program: &'a Program,
        instance: &'a Instance,
        keying: &Rc<Keying>,
        new_sink: impl FnOnce(&mut Routine) -> S,
    ) -> (Self, Memory, Rc<S>) {
        let mut lowering = Lowering::new(program, &instance.values, Some(instance));
        let given = lowering.ir.add_array("position", instance.memory_cells, false);
        let sink = Rc::new(new_sink(&mut lowering.ir));
        lowering.context = Context::Parts(Splitting {
            keying: Rc::clone(keying),
            sink: Rc::clone(&sink) as Rc<dyn Sink>,
            points: Vec::new(),
            kept: Vec::new(),
            in_range: None,
            odometer: program.chance.is_some().then(|| Odometer::new(&mut lowering.ir)),
            run: None,
        });
        (lowering, given, sink)
    }

    /// Puts each single variable in a register. The checks tell range analysis of its type.
    pub(super) fn take_position(&mut self, instance: &Instance, given: Memory) {
        for (id, variable) in self.program.with_role(Role::State) {
            if variable.is_moved && variable.indexes.is_empty() {
                let value = self.ir.load(given, instance.homes[id] as i64);
                let (low, high) = instance.allowed[id].ends();
                self.ir.check(AtMost, low, value);
                self.ir.check(AtMost, value, high);
                self.bind(id, value);
            }
        }
    }

    /// `leave` writes what happens where the goal holds. With chance, the sink is first given one move with one outcome, which leaves no part.
    pub(super) fn at_goal(&mut self, leave: &dyn Fn(&mut Routine)) {
        let Some(goal) = &self.program.goal else { return };
        let goes_on = self.ir.label();
        let outer = self.ir.begin();
        self.ir.push(Op::ResetRounds);
        self.require(goal, true, goes_on);
        if let (Context::Parts(splitting), Some(chance)) = (&self.context, &self.program.chance) {
            let sink = Rc::clone(&splitting.sink);
            self.ir.push(Op::ResetRounds);
            let mut numbers = vec![Atom::Constant(0); self.program.scores.len()];
            numbers[0] = chance.probability.as_ref().map_or(numbers[0], |test| self.value(test));
            numbers.extend([Atom::Constant(1); 3]);
            let of_rolls = sink.begin_rolls(&mut self.ir);
            let kept = [sink.begin_move(&mut self.ir), of_rolls.clone()].concat();
            sink.end_move(&mut self.ir, &kept, &numbers, goes_on);
            sink.end_rolls(&mut self.ir, &of_rolls);
            sink.end(&mut self.ir, Atom::Constant(0));
        }
        leave(&mut self.ir);
        self.ir.end_block(outer, goes_on);
    }

    pub(super) fn make_all(&mut self) {
        let program = self.program;
        let outer = self.ir.begin();
        let tried = self.ir.declare(0);
        for origin in 0..program.moves.len() {
            self.offer(origin, tried, &mut |this| this.make_parts(&program.moves[origin].body));
        }
        let tried = self.ir.get(tried);
        if let Context::Parts(splitting) = &self.context {
            splitting.sink.end(&mut self.ir, tried);
        }
        let mut all = self.ir.end(outer);
        // A parameter's loop is within the limit on moves. Counting its rounds would put a call into it.
        visit_mut(&mut all, &mut |op| {
            if let Op::For(each) = op
                && each.is_parameter
            {
                each.body.retain(|op| *op != Op::Round);
            }
        });
        self.ir.ops.extend(all);
    }

    fn make_parts(&mut self, body: &[Statement]) {
        let Context::Parts(Splitting { odometer, ref sink, .. }) = self.context else { return };
        let sink = Rc::clone(sink);
        let make = |this: &mut Self, of_rolls: &[Register]| {
            this.begin_move(body, of_rolls);
            this.part(body);
            this.end_move();
        };
        let Some(odometer) = odometer else {
            return self.on_copy(body, &mut |this| {
                this.with_exit(|exits| &mut exits.on_drop, &mut |this| make(this, &[]));
            });
        };
        // An outcome may be left at any point, so each begins by making the position what it was.
        self.with_saved(&self.assigned_state(body), &mut |this, saved| {
            this.with_exit(|exits| &mut exits.on_drop, &mut |this| {
                let of_rolls = sink.begin_rolls(&mut this.ir);
                this.each_outcome(body, odometer, &mut |this| {
                    this.restore(saved);
                    this.on_new_registers(body, &mut |this| make(this, &of_rolls));
                });
                sink.end_rolls(&mut this.ir, &of_rolls);
            });
        });
    }

    fn begin_move(&mut self, body: &[Statement], of_rolls: &[Register]) {
        let nodes = |block| self.program.nodes(<[Statement]>::iter(block).map(Node::Statement));
        let requires =
            |block| nodes(block).any(|node| matches!(node, Node::Statement(Statement::Require(_))));
        let may_withdraw = nodes(body).any(
            |node| matches!(node, Node::Statement(Statement::Split(_, blocks)) if blocks.iter().any(|it| requires(it))),
        );
        let Context::Parts(splitting) = &mut self.context else { return };
        let bases = &self.program.base_points()[..self.program.scores.len()];
        splitting.points = bases.iter().map(|&base| self.ir.declare(base)).collect();
        splitting.in_range = may_withdraw.then(|| self.ir.declare(1));
        splitting.kept = splitting.sink.begin_move(&mut self.ir);
        splitting.kept.extend(of_rolls);
    }

    fn end_move(&mut self) {
        let Context::Parts(splitting) = &self.context else { return };
        if let Some(in_range) = splitting.in_range {
            let in_range = self.ir.get(in_range);
            self.ir.push(Op::Check(in_range));
        }
        let of_run = splitting.run.iter().flat_map(|run| [&run.weight, &run.total, &run.is_first]);
        let points: Vec<Atom> =
            splitting.points.iter().chain(of_run).map(|&register| self.ir.get(register)).collect();
        splitting.sink.end_move(&mut self.ir, &splitting.kept, &points, self.exits.on_drop);
    }

    #[inline(never)]
    pub(super) fn split(&mut self, loops: &[Loop], blocks: &[Vec<Statement>]) {
        self.each(loops, &mut |this| {
            for block in blocks {
                this.on_copy(block, &mut |this| this.part(block));
            }
        });
        self.ir.push(Op::Exit(self.exits.on_finish));
    }

    /// The position that `block` leaves is a part, unless it finishes or splits.
    fn part(&mut self, block: &[Statement]) {
        let goes_on = self.ir.label();
        let outer = self.ir.begin();
        self.with_exit(|exits| &mut exits.on_finish, &mut |this| {
            this.with_exit(|exits| &mut exits.on_return, &mut |this| this.block(block));
            this.hand_over_part();
            this.ir.push(Op::Exit(goes_on));
        });
        if let Some(test) = self.program.chance.as_ref().and_then(|chance| chance.probability.as_ref()) {
            self.ir.push(Op::ResetRounds);
            let holds = self.value(test);
            if let Context::Parts(splitting) = &self.context {
                self.ir.push(Op::Set(splitting.points[0], holds));
            }
        }
        self.ir.end_block(outer, goes_on);
    }

    fn hand_over_part(&mut self) {
        let (Context::Parts(splitting), Some(instance)) = (&self.context, self.instance) else { return };
        let (keying, in_range) = (Rc::clone(&splitting.keying), splitting.in_range);
        // The origins of all digits are taken off at once. The sums wrap round. The lowest digit comes last, so that a sweep
        // along it need not add up the others again.
        let mut key = vec![Atom::Constant(0); keying.words()];
        let mut least = vec![0i64; keying.words()];
        for digit in keying.digits().iter().rev() {
            let value = self.load(digit.variable, Atom::Constant(digit.cell as i64));
            let value = self.within_type(value, &instance.allowed[digit.variable], in_range);
            let step = digit.sign.wrapping_mul(digit.stride.cast_signed());
            let term = self.ir.binary(Multiply, value, step);
            key[digit.word] = self.ir.binary(Add, key[digit.word], term);
            least[digit.word] = least[digit.word].wrapping_add(digit.origin.wrapping_mul(step));
        }
        for (word, least) in key.iter_mut().zip(least) {
            *word = self.ir.binary(Subtract, *word, least);
        }
        let Context::Parts(splitting) = &self.context else { return };
        splitting.sink.part(&mut self.ir, &splitting.kept, &key);
    }

    /// Faults unless `value` is allowed. With `in_range` it notes that there instead, and gives some value that is.
    pub(super) fn within_type(&mut self, value: Atom, allowed: &Allowed, in_range: Option<Register>) -> Atom {
        let (low, high) = allowed.ends();
        let tests = match allowed {
            Allowed::Range(_) => [self.ir.binary(AtMost, low, value), self.ir.binary(AtMost, value, high)],
            Allowed::Listed(listed) => [self.ir.among(value, listed.clone()), Atom::Constant(1)],
        };
        let Some(register) = in_range else {
            self.ir.ops.extend(tests.map(Op::Check));
            return value;
        };
        let fits = self.ir.binary(And, tests[0], tests[1]);
        let so_far = self.ir.get(register);
        let all_fit = self.ir.binary(And, so_far, fits);
        self.ir.push(Op::Set(register, all_fit));
        self.ir.select(fits, value, low)
    }

    /// Runs what `write` writes for `block`, and then makes the position what it was.
    fn on_copy(&mut self, block: &[Statement], write: &mut dyn FnMut(&mut Self)) {
        self.with_saved(&self.assigned_state(block), &mut |this, _| this.on_new_registers(block, write));
    }

    fn on_new_registers(&mut self, block: &[Statement], write: &mut dyn FnMut(&mut Self)) {
        let mut registers = Vec::new();
        for id in self.assigned_state(block) {
            if let Some(register) = self.locals[id] {
                let value = self.ir.get(register);
                self.bind(id, value);
                registers.push((id, register));
            }
        }
        write(self);
        for (id, register) in registers {
            self.locals[id] = Some(register);
        }
    }

    /// Copies the arrays among `variables`, and restores them after `write`. That is shown each copy with its array.
    pub(super) fn with_saved(&mut self, variables: &[Id], write: &mut dyn FnMut(&mut Self, &[Saved])) {
        let mut saved = Vec::new();
        for &id in variables {
            if self.locals[id].is_none() {
                let array = self.array(id);
                let copy = self.ir.add_array("saved", self.ir.arrays[array].len, false);
                self.copy(Memory::Array(array), copy);
                saved.push((copy, array));
            }
        }
        write(self, &saved);
        self.restore(&saved);
    }

    pub(super) fn restore(&mut self, saved: &[Saved]) {
        saved.iter().for_each(|&(copy, array)| self.copy(copy, Memory::Array(array)));
    }

    pub(super) fn assigned_state(&self, block: &[Statement]) -> Vec<Id> {
        let mut assigned = Vec::new();
        for node in self.program.nodes(block.iter().map(Node::Statement)) {
            match node {
                Node::Statement(Statement::Assign(place, _)) => assigned.push(place.variable),
                Node::Statement(Statement::Swap(one, other)) => {
                    assigned.extend([one.variable, other.variable])
                }
                _ => {}
            }
        }
        assigned.retain(|&id| self.program.variables[id].role == Role::State);
        assigned.sort_unstable();
        assigned.dedup();
        assigned
    }

    fn copy(&mut self, from: Memory, to: Memory) {
        let len = self.ir.len_of(from);
        let index = self.ir.temp();
        let outer = self.ir.begin();
        let value = self.ir.load(from, Atom::Temp(index));
        self.ir.push(Op::Store(to, Atom::Temp(index), value));
        self.ir.end_for(outer, index, [0, len as i64 - 1].map(Atom::Constant), false);
    }
}
