//! The goal and the moves as one flat list of instructions, so that the machine can backtrack to any of them.

use std::ops::Range;

use bestplay_base::listener::Obstacle;
use bestplay_base::tuning::Tuning;
use bestplay_compiler::ir::{
    Atom, Bounds, Expr, For, Label, Memory, Op, Operator, Routine, Table, any, op_kind, visit,
};
use bestplay_compiler::passes::for_rows;
use bestplay_input::Allowed;
use foldhash::{HashMap, HashSet};

/// A place for a value: a cell of memory, a temp, a register or a constant.
pub(super) type Slot = u32;

#[derive(Clone, Copy)]
pub(super) enum Instruction<'a> {
    Copy {
        to: Slot,
        from: Slot,
    },
    Binary {
        operator: Operator,
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Select {
        to: Slot,
        test: Slot,
        then: Slot,
        otherwise: Slot,
    },
    LookUp {
        to: Slot,
        table: u32,
        offset: Slot,
    },
    Load {
        to: Slot,
        home: Slot,
        len: u32,
        offset: Slot,
    },
    Store {
        home: Slot,
        len: u32,
        offset: Slot,
        value: Slot,
    },
    Codes {
        to: Slot,
        first: Slot,
        count: u32,
        allowed: &'a Allowed,
    },
    IsListed {
        to: Slot,
        value: Slot,
        allowed: &'a Allowed,
    },
    Check(Slot),
    CheckCells,
    Jump(u32),
    JumpUnless(Slot, u32),
    /// Opens a *scope*, which the instruction at `close` ends. A scope has no effect on the code after it, so all paths
    /// through it join again there. `origin` is the move that it belongs to.
    Open {
        close: u32,
        origin: u32,
    },
    Close,
    Over,
    Offer {
        points: Slot,
        finishes: bool,
        bounds: Bounds,
    },
}

/// The `origin` of a scope that belongs to no single move.
pub(super) const NO_MOVE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct RowCode<'a> {
    pub(super) instructions: Vec<Instruction<'a>>,
    /// What each slot holds at first.
    pub(super) slots: Vec<i64>,
    pub(super) tables: Vec<Table<'a>>,
    /// After a fault within one of these, the run goes on at its end. An inner one comes before an outer one.
    caught: Vec<Range<u32>>,
    /// The slots of the axes for which loops can be narrowed, each with its own code.
    narrowed: Vec<(usize, RowCode<'a>)>,
}

/// Translates one routine into instructions.
struct Assembler<'w, 'a> {
    code: &'w mut RowCode<'a>,
    routine: &'w Routine<'a>,
    first_temp: usize,
    first_register: usize,
    first_table: usize,
    constants: HashMap<i64, Slot>,
    /// The jumps that wait for the end of each block, and those that wait for the end of the routine.
    exits: HashMap<Label, Vec<usize>>,
    returns: Vec<usize>,
}

impl<'a> RowCode<'a> {
    pub(super) fn new(
        cells: usize,
        moves: &Routine<'a>,
        goal: Option<&Routine<'a>>,
        tuning: &Tuning,
    ) -> Result<Self, Obstacle> {
        let mut code = RowCode::of(cells, moves, goal)?;
        for (axis, array) in moves.arrays.iter().enumerate() {
            if array.is_single()
                && array.bits() > 1
                && let Some(moves) = for_rows(moves, axis, tuning)
            {
                code.narrowed.push((array.home, RowCode::of(cells, &moves, goal)?));
            }
        }
        Ok(code)
    }

    /// The code for the axis that has this slot.
    pub(super) fn along(&self, axis: usize) -> &Self {
        self.narrowed.iter().find(|(slot, _)| *slot == axis).map_or(self, |(_, code)| code)
    }

    fn of(cells: usize, moves: &Routine<'a>, goal: Option<&Routine<'a>>) -> Result<Self, Obstacle> {
        let mut code =
            RowCode { instructions: vec![Instruction::Close], slots: vec![0; cells], ..RowCode::default() };
        for routine in goal.into_iter().chain([moves]) {
            code.append(routine)?;
        }
        code.instructions[0] = Instruction::Open { close: code.instructions.len() as u32, origin: NO_MOVE };
        code.instructions.push(Instruction::Close);
        Ok(code)
    }

    /// Where the run goes on after a fault at this instruction, unless that ends it.
    pub(super) fn handler(&self, at: u32) -> Option<u32> {
        self.caught.iter().find(|caught| caught.contains(&at)).map(|caught| caught.end)
    }

    fn new_slot(&mut self, value: i64) -> Slot {
        self.slots.push(value);
        self.slots.len() as Slot - 1
    }

    fn append(&mut self, routine: &Routine<'a>) -> Result<(), Obstacle> {
        let first_temp = self.slots.len();
        let first_table = self.tables.len();
        self.slots.resize(first_temp + routine.temps + routine.registers, 0);
        self.tables.extend(routine.tables.iter().cloned());
        let mut assembler = Assembler {
            code: self,
            routine,
            first_temp,
            first_register: first_temp + routine.temps,
            first_table,
            constants: HashMap::default(),
            exits: HashMap::default(),
            returns: Vec::new(),
        };
        assembler.list(&routine.ops)?;
        let returns = std::mem::take(&mut assembler.returns);
        assembler.land(returns);
        Ok(())
    }
}

impl<'a> Assembler<'_, 'a> {
    fn list(&mut self, ops: &[Op]) -> Result<(), Obstacle> {
        for op in ops {
            match op {
                Op::Block(label, body) | Op::Move(label, body) => self.block(op, *label, body)?,
                Op::Loop(body) => {
                    let head = self.code.instructions.len() as u32;
                    self.list(body)?;
                    self.push(Instruction::Jump(head));
                }
                Op::For(each) => self.for_loop(each)?,
                Op::Catch(body, handler) => self.catch(body, handler)?,
                op_kind!(Assign | Check | Jump | Offer | Hint) => self.translate(op),
            }
        }
        Ok(())
    }

    fn block(&mut self, op: &Op, label: Label, body: &[Op]) -> Result<(), Obstacle> {
        let mut origin = None;
        visit(body, &mut |op| {
            if let Op::Offer(offer) = op {
                origin = Some(offer.origin as u32);
            }
        });
        let is_move = matches!(op, Op::Move(..));
        let is_closed = (is_move || origin.is_some()) && leaves_no_trace(op);
        if is_move && !is_closed {
            return Err(Obstacle::new("a move changes what later moves read"));
        }
        let open = if is_closed { Some(self.push(Instruction::Close)) } else { None };
        self.list(body)?;
        let exits = self.exits.remove(&label).unwrap_or_default();
        self.land(exits);
        if let Some(open) = open {
            let close = self.push(Instruction::Close) as u32;
            self.code.instructions[open] = Instruction::Open { close, origin: origin.unwrap_or(NO_MOVE) };
        }
        Ok(())
    }

    fn catch(&mut self, body: &[Op], handler: &[Op]) -> Result<(), Obstacle> {
        let first = self.code.instructions.len() as u32;
        self.list(body)?;
        let skips = self.push(Instruction::Jump(0));
        self.code.caught.push(first..skips as u32 + 1);
        self.list(handler)?;
        self.land(vec![skips]);
        Ok(())
    }

    fn for_loop(&mut self, each: &For) -> Result<(), Obstacle> {
        let index = self.slot(Atom::Temp(each.index));
        let [low, high, one] = [each.low, each.high, Atom::Constant(1)].map(|atom| self.slot(atom));
        let test = self.code.new_slot(0);
        self.push(Instruction::Copy { to: index, from: low });
        self.push(Instruction::Binary { operator: Operator::AtMost, to: test, left: index, right: high });
        let skips = self.push(Instruction::JumpUnless(test, 0));
        self.list(&each.body)?;
        self.push(Instruction::Binary { operator: Operator::Less, to: test, left: index, right: high });
        let ends = self.push(Instruction::JumpUnless(test, 0));
        self.push(Instruction::Binary { operator: Operator::Add, to: index, left: index, right: one });
        self.push(Instruction::Jump(skips as u32 + 1));
        self.land(vec![skips, ends]);
        Ok(())
    }

    #[inline(never)]
    fn translate(&mut self, op: &Op) {
        let instruction = match *op {
            Op::Let(temp, expr) => self.value((self.first_temp + temp) as Slot, expr),
            Op::Declare(register, value) | Op::Set(register, value) => {
                Instruction::Copy { to: (self.first_register + register) as Slot, from: self.slot(value) }
            }
            Op::Store(memory, offset, value) => match self.array(memory, offset) {
                Ok(to) => Instruction::Copy { to, from: self.slot(value) },
                Err((home, len)) => {
                    Instruction::Store { home, len, offset: self.slot(offset), value: self.slot(value) }
                }
            },
            Op::Check(test) => Instruction::Check(self.slot(test)),
            Op::CheckCells => Instruction::CheckCells,
            Op::Exit(label) => self.exit(label, Instruction::Jump(0)),
            Op::ExitUnless(test, label) => {
                let test = self.slot(test);
                self.exit(label, Instruction::JumpUnless(test, 0))
            }
            // Only the goal returns a value. Where it does not hold, the moves follow.
            Op::Return(value) => {
                let value = self.slot(value);
                let jump = self.push(Instruction::JumpUnless(value, 0));
                self.returns.push(jump);
                Instruction::Over
            }
            Op::Offer(ref offer) => Instruction::Offer {
                points: self.slot(offer.points),
                finishes: offer.finishes,
                bounds: offer.bounds,
            },
            Op::Round | Op::ResetRounds | Op::Score(_) => return,
            op_kind!(Nest) => unreachable!("{op:?} has a body, so it is no single step"),
            Op::CopyPosition | Op::Pin(_) => {
                unreachable!("{op:?} was in a routine for rows, which must not be packed")
            }
        };
        self.push(instruction);
    }

    fn value(&mut self, to: Slot, expr: Expr) -> Instruction<'a> {
        let allowed = |array: usize| {
            self.routine.arrays[array].allowed.expect("only an array of the position has codes")
        };
        match expr {
            Expr::Get(register) => Instruction::Copy { to, from: (self.first_register + register) as Slot },
            Expr::Binary(operator, left, right) => {
                Instruction::Binary { operator, to, left: self.slot(left), right: self.slot(right) }
            }
            Expr::Select(test, then, otherwise) => Instruction::Select {
                to,
                test: self.slot(test),
                then: self.slot(then),
                otherwise: self.slot(otherwise),
            },
            Expr::Load(Memory::Table(table), offset) => Instruction::LookUp {
                to,
                table: (self.first_table + table) as u32,
                offset: self.slot(offset),
            },
            Expr::Load(memory, offset) => match self.array(memory, offset) {
                Ok(from) => Instruction::Copy { to, from },
                Err((home, len)) => Instruction::Load { to, home, len, offset: self.slot(offset) },
            },
            Expr::Codes { array, first, count } => {
                let first = (self.routine.arrays[array].home + first) as Slot;
                Instruction::Codes { to, first, count: count as u32, allowed: allowed(array) }
            }
            Expr::IsListed(array, value) => {
                Instruction::IsListed { to, allowed: allowed(array), value: self.slot(value) }
            }
        }
    }

    /// `Ok` with the slot of the cell if the offset is a constant. Otherwise `Err` with the array's first slot and
    /// length.
    fn array(&self, memory: Memory, offset: Atom) -> Result<Slot, (Slot, u32)> {
        let (Memory::Array(array) | Memory::State { array, .. }) = memory else {
            unreachable!("{memory:?} was addressed as an array in a routine for rows")
        };
        let array = &self.routine.arrays[array];
        match offset.constant().and_then(|offset| usize::try_from(offset).ok()) {
            Some(offset) if offset < array.len => Ok((array.home + offset) as Slot),
            _ => Err((array.home as Slot, array.len as u32)),
        }
    }

    /// Notes that the next instruction, which must be `jump`, leads to the end of the block `label`.
    fn exit(&mut self, label: Label, jump: Instruction<'a>) -> Instruction<'a> {
        self.exits.entry(label).or_default().push(self.code.instructions.len());
        jump
    }

    /// Makes `jumps` lead to the next instruction that is pushed.
    fn land(&mut self, jumps: Vec<usize>) {
        let here = self.code.instructions.len() as u32;
        for jump in jumps {
            if let Instruction::Jump(to) | Instruction::JumpUnless(_, to) = &mut self.code.instructions[jump]
            {
                *to = here;
            }
        }
    }

    fn push(&mut self, instruction: Instruction<'a>) -> usize {
        self.code.instructions.push(instruction);
        self.code.instructions.len() - 1
    }

    fn slot(&mut self, atom: Atom) -> Slot {
        match atom {
            Atom::Temp(temp) => (self.first_temp + temp) as Slot,
            Atom::Constant(value) => {
                *self.constants.entry(value).or_insert_with(|| self.code.new_slot(value))
            }
        }
    }
}

/// Whether a block is left only at its end, sets only its own registers, and stores only within moves.
fn leaves_no_trace(block: &Op) -> bool {
    let block = std::slice::from_ref(block);
    let mut labels = HashSet::default();
    let mut registers = HashSet::default();
    visit(block, &mut |op| match *op {
        Op::Block(label, _) | Op::Move(label, _) => drop(labels.insert(label)),
        Op::Declare(register, _) => drop(registers.insert(register)),
        Op::Let(..)
        | Op::Set(..)
        | Op::Store(..)
        | Op::Loop(_)
        | Op::For(_)
        | Op::Catch(..)
        | op_kind!(Check | Jump | Offer | Hint) => {}
    });
    let escapes = |op: &Op| match op {
        Op::Exit(label) | Op::ExitUnless(_, label) => !labels.contains(label),
        Op::Set(register, _) => !registers.contains(register),
        Op::Return(_) => true,
        Op::Let(..) | Op::Declare(..) | Op::Store(..) | op_kind!(Check | Nest | Offer | Hint) => false,
    };
    !any(block, &escapes) && !stores_outside_moves(block)
}

fn stores_outside_moves(ops: &[Op]) -> bool {
    ops.iter().any(|op| match op {
        Op::Move(..) => false,
        Op::Store(..) => true,
        Op::Let(..)
        | Op::Declare(..)
        | Op::Set(..)
        | Op::Block(..)
        | Op::Loop(_)
        | Op::For(_)
        | Op::Catch(..)
        | op_kind!(Check | Jump | Offer | Hint) => op.bodies().any(|body| stores_outside_moves(body)),
    })
}
