//! One routine as a Cranelift function. It loops over a list of positions, which spares each a call.

mod control;
mod floats;
mod values;

use std::mem::offset_of;

use bestplay_compiler::ir::{Atom, Offer, Op, Routine, any};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, Function, InstBuilder, MemFlagsData, SigRef, Signature, Type, Value,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use self::floats::Floats;
use super::services::Service;
use crate::host::{self, Context};
use crate::offers::EXTRA_WORDS;
use crate::target::{Purpose, Target};

const TRUSTED: MemFlagsData = MemFlagsData::trusted();
/// For a field that stays the same during a call, and can so be read before a loop.
const UNCHANGING: MemFlagsData = TRUSTED.with_readonly().with_can_move();
/// A position of at most this many words is loaded once.
const HELD_WORDS: usize = 2;

struct Emitter<'a, 'f> {
    builder: FunctionBuilder<'f>,
    routine: &'a Routine<'a>,
    target: Target,
    isa: &'a dyn TargetIsa,
    locals: RoutineLocals,
    /// The words of a short position.
    held: Vec<Value>,
    /// Where a fault goes for now.
    fault: Block,
    is_reachable: bool,
    temps: Vec<Option<Value>>,
    registers: Vec<Option<Variable>>,
    floats: Floats,
    /// By label, once something exits to it.
    blocks: Vec<Option<Block>>,
}

/// The values that the code of every routine keeps, besides its temps and registers.
struct RoutineLocals {
    context: Value,
    /// The addresses of the position in its list, and of the last there.
    address: Variable,
    last: Value,
    /// The address of the next offer.
    out: Variable,
    /// The loop rounds so far, and before this move; `None` if there are no loops.
    rounds: Option<[Variable; 2]>,
    service: SigRef,
    /// Where the work on each position begins, and the block that returns a fault.
    top: Block,
    failed: Block,
}

pub(super) fn routine(
    routine: &Routine,
    target: Target,
    isa: &dyn TargetIsa,
    function: &mut Function,
    scratch: &mut FunctionBuilderContext,
) {
    let signature = Signature {
        params: vec![AbiParam::new(I64); 3],
        returns: vec![AbiParam::new(I64)],
        call_conv: isa.default_call_conv(),
    };
    function.signature = signature.clone();
    let mut builder = FunctionBuilder::new(function, scratch);
    let [entry, top, failed] = [(); 3].map(|()| builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    builder.set_cold_block(failed);
    let [context, first, last] = [0, 1, 2].map(|at| builder.block_params(entry)[at]);
    let [address, out, rounds, before] = [(); 4].map(|()| builder.declare_var(I64));
    let rounds = any(&routine.ops, &|op| *op == Op::Round).then_some([rounds, before]);
    let service = builder.import_signature(signature);
    let mut emitter = Emitter {
        builder,
        routine,
        target,
        isa,
        locals: RoutineLocals { context, address, last, out, rounds, service, top, failed },
        held: Vec::new(),
        fault: failed,
        is_reachable: true,
        temps: vec![None; routine.temps],
        registers: vec![None; routine.registers],
        floats: Floats::of(routine),
        blocks: vec![None; routine.labels],
    };
    emitter.begin(first);
    emitter.list(&routine.ops);
    emitter.list(&[Op::Return(Atom::Constant(0))]);

    emitter.builder.switch_to_block(failed);
    let nothing = emitter.constant(0);
    emitter.builder.ins().return_(&[nothing]);
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(isa.frontend_config());
}

fn kind(is_float: bool) -> Type {
    if is_float { F64 } else { I64 }
}

impl Emitter<'_, '_> {
    fn begin(&mut self, first: Value) {
        self.builder.def_var(self.locals.address, first);
        if self.target.purpose != Purpose::Test {
            let first = self.field(offset_of!(Context, first));
            self.builder.def_var(self.locals.out, first);
        }
        if let Some([rounds, _]) = self.locals.rounds {
            let so_far = self.field(offset_of!(Context, rounds));
            self.builder.def_var(rounds, so_far);
        }
        self.builder.ins().jump(self.locals.top, []);
        self.builder.switch_to_block(self.locals.top);

        let address = self.builder.use_var(self.locals.address);
        if self.target.bytes == 4 {
            self.held.push(self.builder.ins().uload32(TRUSTED, address, 0));
        } else if self.routine.words <= HELD_WORDS {
            for word in 0..self.routine.words as i32 {
                self.held.push(self.builder.ins().load(I64, TRUSTED, address, 8 * word));
            }
        }
        self.reset_rounds();
    }

    /// An operation with no others within it.
    #[inline(never)]
    fn step(&mut self, op: &Op) {
        match *op {
            Op::Let(temp, expr) => self.temps[temp] = Some(self.expr(expr, kind(self.floats.temps[temp]))),
            Op::Declare(register, value) | Op::Set(register, value) => {
                let variable = self.register(register);
                let value = self.atom_as(kind(self.floats.registers[register]), value);
                self.builder.def_var(variable, value);
            }
            Op::Store(memory, offset, value) => self.store(memory, offset, value),
            Op::Check(Atom::Constant(0)) => self.jump(self.fault),
            Op::Check(test) => {
                let test = self.atom(test);
                self.go_on_if(test, true, self.fault);
            }
            Op::Exit(label) => {
                let block = self.block_after(label);
                self.jump(block);
            }
            Op::ExitUnless(test, label) => {
                let test = self.atom(test);
                let block = self.block_after(label);
                self.go_on_if(test, true, block);
            }
            Op::Return(value) => self.give(value),
            Op::Round => self.count_rounds(1),
            Op::ResetRounds => self.reset_rounds(),
            Op::Offer(ref offer) => self.offer(offer),
            Op::CopyPosition => self.copy_position(),
            // Cranelift works a value out where it is first used, so this store is that first use.
            Op::Pin(value) => {
                let value = self.atom(value);
                self.set_field(offset_of!(Context, result), value);
            }
            Op::Score(_) => {}
            Op::CheckCells | Op::Move(..) => unreachable!("packing left {op:?} in the routine"),
            Op::Block(..) | Op::Loop(_) | Op::For(_) | Op::Catch(..) => {
                unreachable!("{op:?} has a body, so it is no single step")
            }
        }
    }

    fn field(&mut self, offset: usize) -> Value {
        self.builder.ins().load(I64, TRUSTED, self.locals.context, offset as i32)
    }

    fn set_field(&mut self, offset: usize, value: Value) {
        self.builder.ins().store(TRUSTED, value, self.locals.context, offset as i32);
    }

    fn increase(&mut self, variable: Variable, by: i64) -> Value {
        let before = self.builder.use_var(variable);
        let after = self.builder.ins().iadd_imm_s(before, by);
        self.builder.def_var(variable, after);
        after
    }

    fn ask(&mut self, service: Service, [first, second]: [Value; 2]) -> Value {
        let address = self.constant(service as usize as i64);
        let arguments = [self.locals.context, first, second];
        let call = self.builder.ins().call_indirect(self.locals.service, address, &arguments);
        self.builder.inst_results(call)[0]
    }

    /// Calls the host, and faults if that returns 0.
    fn call(&mut self, service: Service, arguments: [Value; 2]) -> Value {
        let result = self.ask(service, arguments);
        self.go_on_if(result, true, self.fault);
        result
    }

    fn reset_rounds(&mut self) {
        if let Some([rounds, before]) = self.locals.rounds {
            let rounds = self.builder.use_var(rounds);
            self.builder.def_var(before, rounds);
        }
    }

    fn count_rounds(&mut self, more: i64) {
        let Some([rounds, before]) = self.locals.rounds else { return };
        let rounds = self.increase(rounds, more);
        let next_poll = self.field(offset_of!(Context, next_poll));
        let is_due = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, rounds, next_poll);
        self.rarely(is_due, |this| {
            let before = this.builder.use_var(before);
            this.call(host::poll, [rounds, before]);
        });
    }

    /// The address of the next offer. There is always room for it, since a move works there.
    fn next_offer(&mut self) -> Value {
        let out = self.builder.use_var(self.locals.out);
        if self.target.checks_memory {
            let end = self.field(offset_of!(Context, end));
            self.check_below(out, end);
        }
        out
    }

    fn offer(&mut self, offer: &Offer) {
        let out = self.next_offer();
        let words = self.routine.words;
        let points = self.atom(offer.points);
        let finishes = self.constant(offer.finishes.into());
        self.builder.ins().store(TRUSTED, points, out, 8 * words as i32);
        self.builder.ins().store(TRUSTED, finishes, out, 8 * (words + 1) as i32);
        let mut next = self.builder.ins().iadd_imm_u(out, 8 * (words + EXTRA_WORDS) as i64);
        if let Some(test) = offer.only_if {
            let test = self.atom(test);
            next = self.builder.ins().select(test, next, out);
        }
        self.builder.def_var(self.locals.out, next);
        if self.target.purpose == (Purpose::Moves { has_room: true }) {
            return;
        }
        let end = self.field(offset_of!(Context, end));
        let is_full = self.builder.ins().icmp(IntCC::Equal, next, end);
        self.rarely(is_full, |this| {
            let next = this.call(host::grow, [next, next]);
            this.builder.def_var(this.locals.out, next);
        });
    }

    /// Goes on to the next position, or returns.
    fn give(&mut self, value: Atom) {
        let mut result = self.atom(value);
        let mut stops = result;
        if self.target.purpose != Purpose::Test {
            result = self.builder.use_var(self.locals.out);
            let enough = self.field(offset_of!(Context, enough));
            stops = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, result, enough);
        }
        let done = self.builder.create_block();
        let next = self.increase(self.locals.address, self.target.bytes as i64);
        self.go_on_if(stops, false, done);
        let is_listed = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, self.locals.last);
        self.builder.ins().brif(is_listed, self.locals.top, [], done, []);

        self.enter(done);
        self.set_field(offset_of!(Context, result), result);
        if let Some([rounds, _]) = self.locals.rounds {
            let rounds = self.builder.use_var(rounds);
            self.set_field(offset_of!(Context, rounds), rounds);
        }
        self.builder.ins().return_(&[next]);
        self.is_reachable = false;
    }
}
