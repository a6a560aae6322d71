//! The goal and the moves as one flat list of steps, to any of which the machine can go back.

use foldhash::{HashMap, HashSet};

use crate::base::listener::Obstacle;
use crate::compile::ir::{
    Atom, Bounds, Expr, For, Label, Memory, Op, Operator, Routine, Table, any, op_kind, visit,
};
use crate::input::Allowed;

/// A place for a value: a cell of memory, a temp, a register or a constant.
pub(super) type Slot = u32;

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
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
    /// What lies between these two leaves no trace after them, so all the ways through it meet again there.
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

/// In [`Step::Open`], where the steps belong to no one move.
pub(super) const NO_MOVE: u32 = u32::MAX;

pub(super) struct RowCode<'a> {
    pub(super) steps: Vec<Step<'a>>,
    /// What each slot holds at first.
    pub(super) slots: Vec<i64>,
    pub(super) tables: Vec<Table<'a>>,
}

/// Writes the steps of one routine.
struct Writer<'w, 'a> {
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
    ) -> Result<Self, Obstacle> {
        let mut code = RowCode { steps: vec![Step::Close], slots: vec![0; cells], tables: Vec::new() };
        for routine in goal.into_iter().chain([moves]) {
            code.append(routine)?;
        }
        code.steps[0] = Step::Open { close: code.steps.len() as u32, origin: NO_MOVE };
        code.steps.push(Step::Close);
        Ok(code)
    }

    fn append(&mut self, routine: &Routine<'a>) -> Result<(), Obstacle> {
        let first_temp = self.slots.len();
        let first_table = self.tables.len();
        self.slots.resize(first_temp + routine.temps + routine.registers, 0);
        self.tables.extend(routine.tables.iter().cloned());
        let mut writer = Writer {
            code: self,
            routine,
            first_temp,
            first_register: first_temp + routine.temps,
            first_table,
            constants: HashMap::default(),
            exits: HashMap::default(),
            returns: Vec::new(),
        };
        writer.list(&routine.ops)?;
        let returns = std::mem::take(&mut writer.returns);
        writer.land(returns);
        Ok(())
    }
}

impl<'a> Writer<'_, 'a> {
    fn list(&mut self, ops: &[Op]) -> Result<(), Obstacle> {
        for op in ops {
            match op {
                Op::Block(label, body) | Op::Move(label, body) => self.block(op, *label, body)?,
                Op::Loop(body) => {
                    let head = self.code.steps.len() as u32;
                    self.list(body)?;
                    self.push(Step::Jump(head));
                }
                Op::For(each) => self.count(each)?,
                Op::Catch(..) => {
                    return Err(Obstacle::new("a `require` before a move's parameters may fail"));
                }
                op_kind!(Assign | Check | Jump | Offer | Hint) => self.step(op),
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
        let open = if is_closed { Some(self.push(Step::Close)) } else { None };
        self.list(body)?;
        let exits = self.exits.remove(&label).unwrap_or_default();
        self.land(exits);
        if let Some(open) = open {
            let close = self.push(Step::Close) as u32;
            self.code.steps[open] = Step::Open { close, origin: origin.unwrap_or(NO_MOVE) };
        }
        Ok(())
    }

    fn count(&mut self, each: &For) -> Result<(), Obstacle> {
        let index = self.slot(Atom::Temp(each.index));
        let [low, high, one] = [each.low, each.high, Atom::Constant(1)].map(|atom| self.slot(atom));
        let test = self.new_slot(0);
        self.push(Step::Copy { to: index, from: low });
        self.push(Step::Binary { operator: Operator::AtMost, to: test, left: index, right: high });
        let skips = self.push(Step::JumpUnless(test, 0));
        self.list(&each.body)?;
        self.push(Step::Binary { operator: Operator::Less, to: test, left: index, right: high });
        let ends = self.push(Step::JumpUnless(test, 0));
        self.push(Step::Binary { operator: Operator::Add, to: index, left: index, right: one });
        self.push(Step::Jump(skips as u32 + 1));
        self.land(vec![skips, ends]);
        Ok(())
    }

    #[inline(never)]
    fn step(&mut self, op: &Op) {
        let step = match *op {
            Op::Let(temp, expr) => self.value((self.first_temp + temp) as Slot, expr),
            Op::Declare(register, value) | Op::Set(register, value) => {
                Step::Copy { to: (self.first_register + register) as Slot, from: self.slot(value) }
            }
            Op::Store(memory, offset, value) => match self.array(memory, offset) {
                Ok(to) => Step::Copy { to, from: self.slot(value) },
                Err((home, len)) => {
                    Step::Store { home, len, offset: self.slot(offset), value: self.slot(value) }
                }
            },
            Op::Check(test) => Step::Check(self.slot(test)),
            Op::CheckCells => Step::CheckCells,
            Op::Exit(label) => self.exit(label, Step::Jump(0)),
            Op::ExitUnless(test, label) => {
                let test = self.slot(test);
                self.exit(label, Step::JumpUnless(test, 0))
            }
            // Only the goal returns a value. Where it does not hold, the moves follow.
            Op::Return(value) => {
                let value = self.slot(value);
                let jump = self.push(Step::JumpUnless(value, 0));
                self.returns.push(jump);
                Step::Over
            }
            Op::Offer(ref offer) => Step::Offer {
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
        self.push(step);
    }

    fn value(&mut self, to: Slot, expr: Expr) -> Step<'a> {
        let allowed = |array: usize| {
            self.routine.arrays[array].allowed.expect("only an array of the position has codes")
        };
        match expr {
            Expr::Get(register) => Step::Copy { to, from: (self.first_register + register) as Slot },
            Expr::Binary(operator, left, right) => {
                Step::Binary { operator, to, left: self.slot(left), right: self.slot(right) }
            }
            Expr::Select(test, then, otherwise) => Step::Select {
                to,
                test: self.slot(test),
                then: self.slot(then),
                otherwise: self.slot(otherwise),
            },
            Expr::Load(Memory::Table(table), offset) => {
                Step::LookUp { to, table: (self.first_table + table) as u32, offset: self.slot(offset) }
            }
            Expr::Load(memory, offset) => match self.array(memory, offset) {
                Ok(from) => Step::Copy { to, from },
                Err((home, len)) => Step::Load { to, home, len, offset: self.slot(offset) },
            },
            Expr::Codes { array, first, count } => {
                let first = (self.routine.arrays[array].home + first) as Slot;
                Step::Codes { to, first, count: count as u32, allowed: allowed(array) }
            }
            Expr::IsListed(array, value) => {
                Step::IsListed { to, allowed: allowed(array), value: self.slot(value) }
            }
        }
    }

    /// The slot of the cell if that is known by now, and else the first slot of the array and its length.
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

    /// `jump` must be pushed next.
    fn exit(&mut self, label: Label, jump: Step<'a>) -> Step<'a> {
        self.exits.entry(label).or_default().push(self.code.steps.len());
        jump
    }

    /// Makes `jumps` lead here.
    fn land(&mut self, jumps: Vec<usize>) {
        let here = self.code.steps.len() as u32;
        for jump in jumps {
            if let Step::Jump(to) | Step::JumpUnless(_, to) = &mut self.code.steps[jump] {
                *to = here;
            }
        }
    }

    fn push(&mut self, step: Step<'a>) -> usize {
        self.code.steps.push(step);
        self.code.steps.len() - 1
    }

    fn slot(&mut self, atom: Atom) -> Slot {
        match atom {
            Atom::Temp(temp) => (self.first_temp + temp) as Slot,
            Atom::Constant(value) => match self.constants.get(&value) {
                Some(&slot) => slot,
                None => {
                    let slot = self.new_slot(value);
                    self.constants.insert(value, slot);
                    slot
                }
            },
        }
    }

    fn new_slot(&mut self, value: i64) -> Slot {
        self.code.slots.push(value);
        self.code.slots.len() as Slot - 1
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
