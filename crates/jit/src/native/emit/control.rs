//! Blocks, loops and branches.

use bestplay_compiler::ir::{For, Label, Op, op_kind};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Emitter;
use crate::target::rounds_known_ahead;

impl Emitter<'_, '_> {
    pub(super) fn list(&mut self, ops: &[Op]) {
        for op in ops {
            if !self.is_reachable {
                return;
            }
            match op {
                Op::Block(label, body) => {
                    self.list(body);
                    self.arrive(*label);
                }
                Op::Loop(body) => self.endless(body),
                Op::For(each) => self.count(each),
                Op::Catch(body, handler) => self.catch(body, handler),
                Op::Move(..) | op_kind!(Assign | Check | Jump | Offer | Hint) => self.step(op),
            }
        }
    }

    #[inline(never)]
    fn arrive(&mut self, label: Label) {
        if let Some(block) = self.blocks[label].take() {
            self.jump(block);
            self.enter(block);
        }
    }

    #[inline(never)]
    fn endless(&mut self, body: &[Op]) {
        let head = self.open_loop();
        self.list(body);
        self.jump(head);
        self.builder.seal_block(head);
    }

    #[inline(never)]
    fn count(&mut self, each: &For) {
        let end = self.builder.create_block();
        let counter = self.builder.declare_var(I64);
        let low = self.atom(each.low);
        let high = self.atom(each.high);
        self.builder.def_var(counter, low);
        if each.fixed_range().is_none() {
            self.go_on_while(IntCC::SignedLessThanOrEqual, low, high, end);
        }
        let mut body = &each.body[..];
        if let Some(rounds) = rounds_known_ahead(each) {
            self.count_rounds(rounds);
            body = &body[1..];
        }
        // It may wrap round, and so then does the counter. The old index is dead by the test, so that needs no copy and no
        // block of its own.
        let past = self.builder.ins().iadd_imm_s(high, 1);
        let head = self.open_loop();
        let index = self.builder.use_var(counter);
        self.temps[each.index] = Some(index);
        self.list(body);
        if self.is_reachable {
            let next = self.increase(counter, 1);
            let goes_on = self.builder.ins().icmp(IntCC::NotEqual, next, past);
            self.builder.ins().brif(goes_on, head, [], end, []);
        }
        self.builder.seal_block(head);
        self.enter(end);
    }

    #[inline(never)]
    fn catch(&mut self, body: &[Op], handler: &[Op]) {
        let caught = self.builder.create_block();
        let end = self.builder.create_block();
        let outer = std::mem::replace(&mut self.fault, caught);
        self.list(body);
        self.fault = outer;
        self.jump(end);
        self.builder.set_cold_block(caught);
        self.enter(caught);
        self.list(handler);
        self.jump(end);
        self.enter(end);
    }

    #[inline(never)]
    fn open_loop(&mut self) -> Block {
        let head = self.builder.create_block();
        self.builder.ins().jump(head, []);
        self.builder.switch_to_block(head);
        head
    }

    pub(super) fn block_after(&mut self, label: Label) -> Block {
        *self.blocks[label].get_or_insert_with(|| self.builder.create_block())
    }

    #[inline(never)]
    pub(super) fn jump(&mut self, block: Block) {
        if std::mem::take(&mut self.is_reachable) {
            self.builder.ins().jump(block, []);
        }
    }

    /// All jumps to `block` have been written.
    #[inline(never)]
    pub(super) fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
        self.is_reachable = true;
    }

    /// Goes on if whether `test` is set equals `wanted`.
    pub(super) fn go_on_if(&mut self, test: Value, wanted: bool, otherwise: Block) {
        let next = self.builder.create_block();
        let [if_set, if_clear] = if wanted { [next, otherwise] } else { [otherwise, next] };
        self.builder.ins().brif(test, if_set, [], if_clear, []);
        self.enter(next);
    }

    #[inline(never)]
    fn go_on_while(&mut self, comparison: IntCC, left: Value, right: Value, otherwise: Block) {
        let holds = self.builder.ins().icmp(comparison, left, right);
        self.go_on_if(holds, true, otherwise);
    }

    /// Writes what happens if `test` is set, which is rare.
    pub(super) fn rarely(&mut self, test: Value, write: impl FnOnce(&mut Self)) {
        let next = self.builder.create_block();
        self.go_on_if(test, true, next);
        self.mark_cold();
        write(self);
        self.mark_cold();
        self.jump(next);
        self.enter(next);
    }

    fn mark_cold(&mut self) {
        if let Some(block) = self.builder.current_block() {
            self.builder.set_cold_block(block);
        }
    }
}
