//! Runs a routine as it stands, and so defines what the IR means. It also tests each claim that a pass
//! has written into the routine.

use bestplay_input::Allowed;
use bestplay_language::limits::ROUNDS;

use super::{Atom, Bounds, Expr, For, Label, Memory, Offer, Op, Routine, op_kind};

/// Why a list of operations did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Exit(Label),
    Return(i64),
    Fault,
    /// The routine has no meaning here, and native code could do anything.
    Undefined(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offered {
    /// The memory, or the words if the position is packed. `None` if the move finishes.
    pub next: Option<Vec<i64>>,
    pub points: i64,
}

pub struct Evaluator<'r> {
    routine: &'r Routine<'r>,
    pub temps: Vec<Option<i64>>,
    pub registers: Vec<Option<i64>>,
    /// The cells of the arrays, each from its home on.
    pub memory: Vec<i64>,
    pub position: Vec<i64>,
    next: Vec<i64>,
    /// The memory before this move.
    before: Vec<i64>,
    rounds: u64,
    pub offers: Vec<Offered>,
    /// The array and the offset of each load from the position.
    pub reads: Vec<(usize, i64)>,
}

impl<'r> Evaluator<'r> {
    pub fn new(routine: &'r Routine<'r>) -> Self {
        Evaluator {
            routine,
            temps: vec![None; routine.temps],
            registers: vec![None; routine.registers],
            memory: vec![0; routine.cells()],
            position: vec![0; routine.words],
            next: vec![0; routine.words],
            before: Vec::new(),
            rounds: 0,
            offers: Vec::new(),
            reads: Vec::new(),
        }
    }

    pub fn run(&mut self, ops: &[Op]) -> Result<(), Stop> {
        for op in ops {
            match op {
                Op::Block(label, body) => self.block(*label, body)?,
                Op::Move(label, body) => self.make(*label, body)?,
                Op::Loop(body) => loop {
                    self.run(body)?;
                },
                Op::For(each) => self.count(each)?,
                Op::Catch(body, handler) => match self.run(body) {
                    Err(Stop::Fault) => self.run(handler)?,
                    other => other?,
                },
                op_kind!(Assign | Check | Jump | Offer | Hint) => self.step(op)?,
            }
        }
        Ok(())
    }

    fn block(&mut self, label: Label, body: &[Op]) -> Result<(), Stop> {
        match self.run(body) {
            Err(Stop::Exit(exit)) if exit == label => Ok(()),
            other => other,
        }
    }

    fn make(&mut self, label: Label, body: &[Op]) -> Result<(), Stop> {
        self.before.clone_from(&self.memory);
        self.block(label, body)?;
        for array in self.routine.arrays.iter().filter(|array| array.allowed.is_some()) {
            let cells = array.home..array.home + array.len;
            self.memory[cells.clone()].copy_from_slice(&self.before[cells]);
        }
        Ok(())
    }

    fn count(&mut self, each: &For) -> Result<(), Stop> {
        for index in self.atom(each.low)?..=self.atom(each.high)? {
            self.temps[each.index] = Some(index);
            self.run(&each.body)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn step(&mut self, op: &Op) -> Result<(), Stop> {
        match *op {
            Op::Let(temp, expr) => self.temps[temp] = Some(self.expr(expr)?),
            Op::Declare(register, value) | Op::Set(register, value) => {
                self.registers[register] = Some(self.atom(value)?);
            }
            Op::Store(memory, offset, value) => self.store(memory, self.atom(offset)?, self.atom(value)?)?,
            Op::Check(test) if self.atom(test)? == 0 => return Err(Stop::Fault),
            Op::CheckCells if !(0..self.routine.arrays.len()).all(|array| self.is_in_range(array)) => {
                return Err(Stop::Fault);
            }
            Op::Exit(label) => return Err(Stop::Exit(label)),
            Op::ExitUnless(test, label) if self.atom(test)? == 0 => return Err(Stop::Exit(label)),
            Op::Return(value) => return Err(Stop::Return(self.atom(value)?)),
            Op::Round if self.rounds == ROUNDS => return Err(Stop::Fault),
            Op::Round => self.rounds += 1,
            Op::ResetRounds => self.rounds = 0,
            Op::Offer(ref offer) => self.offer(offer)?,
            Op::CopyPosition => self.next.clone_from(&self.position),
            Op::Score(ref score) => {
                let points = Bounds::of(self.atom(score.points)?);
                claim(score.bounds.covers(points), "a score outside its bounds")?;
            }
            op_kind!(Nest) => unreachable!("{op:?} has a body, so it is no single step"),
            Op::Check(_) | Op::CheckCells | Op::ExitUnless(..) | Op::Pin(_) => {}
        }
        Ok(())
    }

    fn atom(&self, atom: Atom) -> Result<i64, Stop> {
        match atom {
            Atom::Constant(value) => Ok(value),
            Atom::Temp(temp) => self.temps[temp].ok_or(Stop::Undefined("a temp without a value")),
        }
    }

    fn expr(&mut self, expr: Expr) -> Result<i64, Stop> {
        match expr {
            Expr::Get(register) => self.registers[register].ok_or(Stop::Undefined("an undeclared register")),
            Expr::Binary(operator, left, right) => {
                let stop = if operator.divides() { Stop::Undefined("a bad division") } else { Stop::Fault };
                operator.apply(self.atom(left)?, self.atom(right)?).ok_or(stop)
            }
            Expr::Select(test, then, otherwise) => {
                self.atom(if self.atom(test)? != 0 { then } else { otherwise })
            }
            Expr::Load(memory, offset) => self.load(memory, self.atom(offset)?),
            Expr::Codes { array, first, count } => self.codes(array, first, count),
            Expr::IsListed(array, value) => Ok(self.routine.arrays[array].allows(self.atom(value)?).into()),
        }
    }

    fn codes(&mut self, array: usize, first: usize, count: usize) -> Result<i64, Stop> {
        let declared = &self.routine.arrays[array];
        let mut codes = 0;
        for offset in (first..first + count).rev() {
            let value = self.load(Memory::State { array, in_range: true }, offset as i64)?;
            let code = match declared.allowed {
                Some(Allowed::Listed(listed)) => listed.iter().take_while(|&&it| it != value).count() as i64,
                _ => value - declared.bounds().low,
            };
            codes = codes << declared.bits() | code;
        }
        Ok(codes)
    }

    fn load(&mut self, memory: Memory, offset: i64) -> Result<i64, Stop> {
        let at = self.within(memory, offset)?;
        Ok(match memory {
            Memory::Table(table) => self.routine.tables[table].cells.get(at),
            Memory::Array(array) => self.memory[self.routine.arrays[array].home + at],
            Memory::State { array, in_range } => {
                self.reads.push((array, offset));
                let declared = &self.routine.arrays[array];
                let value = self.memory[declared.home + at];
                claim(!in_range || declared.allows(value), "a load of a cell outside its type")?;
                value
            }
            Memory::Position => self.position[at],
            Memory::Next => self.next[at],
        })
    }

    fn store(&mut self, memory: Memory, offset: i64, value: i64) -> Result<(), Stop> {
        let at = self.within(memory, offset)?;
        match memory {
            Memory::Table(_) | Memory::Position => return Err(Stop::Undefined("a store to a constant")),
            Memory::Next => self.next[at] = value,
            Memory::Array(array) => self.memory[self.routine.arrays[array].home + at] = value,
            Memory::State { array, in_range } => {
                let was_in_range = self.is_in_range(array);
                self.memory[self.routine.arrays[array].home + at] = value;
                claim(!in_range || was_in_range && self.is_in_range(array), "a cell outside its type")?;
            }
        }
        Ok(())
    }

    fn within(&self, memory: Memory, offset: i64) -> Result<usize, Stop> {
        claim(Bounds::of(offset).is_below(self.routine.len_of(memory)), "an offset outside its memory")?;
        Ok(offset as usize)
    }

    fn is_in_range(&self, array: usize) -> bool {
        let array = &self.routine.arrays[array];
        self.memory[array.home..][..array.len].iter().all(|&cell| array.allows(cell))
    }

    fn offer(&mut self, offer: &Offer) -> Result<(), Stop> {
        if offer.only_if.map(|test| self.atom(test)).transpose()? == Some(0) {
            return Ok(());
        }
        let points = self.atom(offer.points)?;
        claim(offer.bounds.covers(Bounds::of(points)), "points outside their bounds")?;
        let is_packed = self.routine.words > 0;
        if !is_packed && !offer.finishes {
            self.test_rises(offer)?;
        }
        let next = if is_packed { &self.next } else { &self.memory };
        self.offers.push(Offered { next: (!offer.finishes).then(|| next.clone()), points });
        // The words of the offer after this one hold nothing of use.
        self.next.fill(-1);
        Ok(())
    }

    fn test_rises(&self, offer: &Offer) -> Result<(), Stop> {
        for (index, array) in self.routine.arrays.iter().enumerate() {
            if array.is_single() {
                let rise = i128::from(self.memory[array.home]) - i128::from(self.before[array.home]);
                claim(offer.rise(index).covers(Bounds::fitted(rise, rise).0), "a rise outside its bounds")?;
            }
        }
        Ok(())
    }
}

fn claim(holds: bool, otherwise: &'static str) -> Result<(), Stop> {
    if holds { Ok(()) } else { Err(Stop::Undefined(otherwise)) }
}
