//! Range analysis, and all that follows from it: constants are folded, equal values are shared, and
//! checks and exits that cannot happen are dropped.
//!
//! The routine is run once in the abstract and written again with new temps. Offers are given the bounds
//! of their points and of what they change, which the analyses read.

mod bits;
mod control;
mod facts;
mod memory;
mod narrowing;
mod relations;
mod values;

use bestplay_base::budget::{Budget, Stopped};
use facts::{Facts, Known, RegisterFact};
use foldhash::{HashMap, HashMapExt};

use crate::ir::{Atom, Bounds, Expr, Offer, Op, Register, Routine, Score, Temp, op_kind, visit};

/// The work between two looks at the limits.
const CHECK_EVERY: usize = 1024;

struct Simplifier<'r, 'a> {
    ir: &'r mut Routine<'a>,
    /// What stands for each old temp.
    renamed: Vec<Atom>,
    /// By new temp.
    definitions: Vec<Definition>,
    /// The temps in scope, rising.
    visible: Vec<Temp>,
    /// The temp that holds a value, by how it is worked out and the version of what it loads.
    available: HashMap<(Expr, usize), Temp>,
    versions: usize,
    homes: Vec<Home>,
    /// What is known here; `None` where no run can get to.
    facts: Option<Facts>,
    /// By label: what holds on all exits to it so far, and their number.
    exits: Vec<Option<(Facts, usize)>>,
    /// By array of the position: bounds on all that has been stored to it.
    stored: Vec<Option<Bounds>>,
    effort: Effort<'r>,
}

struct Definition {
    expr: Option<Expr>,
    known: Known,
    /// Its operation does not wrap round.
    is_exact: bool,
}

/// Where the value of a register is found.
#[derive(Clone, Copy)]
enum Home {
    /// Nothing sets it after its declaration.
    Fixed(Atom),
    /// At this place in [`Facts::registers`].
    Slot(usize),
}

struct Effort<'r> {
    spent: usize,
    next_check: usize,
    budget: &'r Budget<'r>,
    stopped: Option<Stopped>,
}

/// Returns, by array of the position, bounds on all that the routine stores to it.
pub(crate) fn run(routine: &mut Routine, budget: &Budget) -> Result<Vec<Option<Bounds>>, Stopped> {
    let ops = std::mem::take(&mut routine.ops);
    let mut homes = vec![Home::Fixed(Atom::Constant(0)); routine.registers];
    visit(&ops, &mut |op| {
        if let Op::Set(register, _) = op {
            homes[*register] = Home::Slot(usize::MAX);
        }
    });
    let temps = std::mem::take(&mut routine.temps);
    let mut simplifier = Simplifier {
        renamed: vec![Atom::Constant(0); temps],
        definitions: Vec::with_capacity(temps),
        visible: Vec::new(),
        available: HashMap::with_capacity(temps),
        versions: 0,
        homes,
        facts: Some(Facts::default()),
        exits: vec![None; routine.labels],
        stored: vec![None; routine.arrays.len()],
        effort: Effort { spent: 0, next_check: CHECK_EVERY, budget, stopped: None },
        ir: routine,
    };
    simplifier.list(&ops);
    simplifier.effort.stopped.map_or(Ok(simplifier.stored), Err)
}

impl Effort<'_> {
    /// Says whether to go on.
    fn spend(&mut self, work: usize) -> bool {
        self.spent += work;
        if self.stopped.is_none() && self.spent >= self.next_check {
            self.stopped = self.budget.check().err();
            self.next_check = self.spent + CHECK_EVERY;
        }
        self.stopped.is_none()
    }
}

impl Simplifier<'_, '_> {
    fn list(&mut self, ops: &[Op]) {
        let in_scope = self.facts.as_ref().map_or(0, |facts| facts.registers.len());
        for op in ops {
            if self.facts.is_none() || !self.effort.spend(1) {
                break;
            }
            match op {
                Op::Block(label, body) => self.block(*label, body),
                Op::Move(label, body) => self.make(*label, body),
                Op::Loop(body) => self.endless(body),
                Op::For(each) => self.count(each),
                Op::Catch(body, handler) => self.catch(body, handler),
                op_kind!(Assign | Check | Jump | Offer | Hint) => self.step(op),
            }
        }
        match &mut self.facts {
            Some(facts) => facts.registers.truncate(in_scope),
            None => self.mark_unreachable(),
        }
    }

    /// Later passes are to see that the list ends here, without the facts that show it.
    #[inline(never)]
    fn mark_unreachable(&mut self) {
        let last = self.ir.ops.last();
        if !matches!(last, Some(Op::Exit(_) | Op::Return(_) | Op::Loop(_) | Op::Check(Atom::Constant(0)))) {
            self.ir.push(Op::Check(Atom::Constant(0)));
        }
    }

    #[inline(never)]
    fn step(&mut self, op: &Op) {
        match *op {
            Op::Let(temp, mut expr) => {
                for atom in expr.atoms_mut() {
                    *atom = self.renamed(*atom);
                }
                self.renamed[temp] = self.value(expr);
            }
            Op::Declare(register, value) => self.declare(register, self.renamed(value)),
            Op::Set(register, value) => self.set(register, self.renamed(value)),
            Op::Store(memory, offset, value) => self.store(memory, self.renamed(offset), self.renamed(value)),
            Op::Check(test) => self.check(self.renamed(test)),
            Op::CheckCells if self.facts.iter().flat_map(|it| &it.arrays).all(|fact| fact.in_range) => {}
            Op::Exit(label) => self.exit(label),
            Op::ExitUnless(test, label) => self.exit_unless(self.renamed(test), label),
            Op::Return(value) => {
                self.ir.push(Op::Return(self.renamed(value)));
                self.facts = None;
            }
            Op::ResetRounds if self.ir.ops.last() == Some(op) => {}
            Op::Pin(value) => self.ir.push(Op::Pin(self.renamed(value))),
            Op::Offer(ref offer) => self.offer(offer),
            Op::Score(ref score) => {
                let points = self.renamed(score.points);
                let bounds = self.bounds(points).meet(score.bounds).unwrap_or(score.bounds);
                self.ir.push(Op::Score(Box::new(Score { points, bounds, ..**score })));
            }
            op_kind!(Nest) => unreachable!("{op:?} has a body, so it is no single step"),
            Op::CheckCells | Op::Round | Op::ResetRounds | Op::CopyPosition => self.ir.push(op.clone()),
        }
    }

    fn offer(&mut self, offer: &Offer) {
        let points = self.renamed(offer.points);
        let stored = self.facts.iter().flat_map(|facts| &facts.arrays);
        let singles = stored.filter(|fact| self.ir.arrays[fact.array].is_single());
        let offer = Offer {
            points,
            only_if: offer.only_if.map(|test| self.renamed(test)),
            bounds: self.bounds(points).meet(offer.bounds).unwrap_or(offer.bounds),
            rises: Some(singles.map(|fact| (fact.array, fact.rise)).collect()),
            ..*offer
        };
        self.ir.push(Op::Offer(Box::new(offer)));
    }

    fn check(&mut self, test: Atom) {
        if self.bounds(test).covers(Bounds::of(0)) {
            self.ir.push(Op::Check(test));
            self.assume(test, true);
        }
    }

    /// An old atom as a new one.
    fn renamed(&self, atom: Atom) -> Atom {
        let Atom::Temp(temp) = atom else { return atom };
        let atom = self.renamed[temp];
        self.bounds(atom).single().map_or(atom, Atom::Constant)
    }

    fn bounds(&self, atom: Atom) -> Bounds {
        match atom {
            Atom::Constant(value) => Bounds::of(value),
            Atom::Temp(temp) => {
                let narrowed = self.facts.as_ref().and_then(|facts| facts.narrowed(temp));
                narrowed.unwrap_or(self.definitions[temp].known.bounds)
            }
        }
    }

    fn known(&self, atom: Atom) -> Known {
        let bounds = self.bounds(atom);
        match atom {
            Atom::Constant(_) => Known::within(bounds),
            Atom::Temp(temp) => Known { bounds, ..self.definitions[temp].known },
        }
    }

    fn define(&mut self, definition: Definition) -> Temp {
        let temp = self.ir.temp();
        if let Some(expr) = definition.expr {
            self.ir.push(Op::Let(temp, expr));
        }
        self.definitions.push(definition);
        self.visible.push(temp);
        temp
    }

    /// The temps from `first` on go out of scope.
    fn close_scope(&mut self, first: Temp) {
        self.visible.truncate(self.visible.partition_point(|&temp| temp < first));
        if let Some(facts) = &mut self.facts {
            facts.forget_temps(first);
        }
    }

    fn declare(&mut self, register: Register, value: Atom) {
        let known = self.known(value);
        let (Home::Slot(_), Some(facts)) = (self.homes[register], &mut self.facts) else {
            self.homes[register] = Home::Fixed(value);
            return;
        };
        let temp = value.temp();
        let likely = temp.map_or(Bounds::ANY, |temp| self.definitions[temp].known.bounds);
        self.homes[register] = Home::Slot(facts.registers.len());
        facts.registers.push(RegisterFact { register, known, temp, likely });
        self.ir.push(Op::Declare(register, value));
    }

    fn set(&mut self, register: Register, value: Atom) {
        let known = self.known(value);
        if let Some(fact) = self.register_fact(register) {
            fact.known = known;
            fact.temp = value.temp();
        }
        self.ir.push(Op::Set(register, value));
    }

    fn get(&mut self, register: Register) -> Atom {
        if let Home::Fixed(value) = self.homes[register] {
            return value;
        }
        let (known, temp) =
            self.register_fact(register).map_or((Known::NOTHING, None), |it| (it.known, it.temp));
        if let Some(same) = known.bounds.single().map(Atom::Constant).or(temp.map(Atom::Temp)) {
            return same;
        }
        let temp = self.define(Definition { expr: Some(Expr::Get(register)), known, is_exact: false });
        if let Some(fact) = self.register_fact(register) {
            fact.temp = Some(temp);
        }
        Atom::Temp(temp)
    }

    /// `None` if it is not in scope.
    fn register_fact(&mut self, register: Register) -> Option<&mut RegisterFact> {
        let Home::Slot(slot) = self.homes[register] else { return None };
        self.facts.as_mut()?.registers.get_mut(slot).filter(|fact| fact.register == register)
    }
}
