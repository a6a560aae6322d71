//! Going through operations and their operands.

use super::{Atom, Expr, Op, op_kind};

impl Op {
    /// The lists within it.
    pub fn bodies(&self) -> impl DoubleEndedIterator<Item = &Vec<Op>> {
        let bodies = match self {
            Op::Block(_, body) | Op::Move(_, body) | Op::Loop(body) => [Some(body), None],
            Op::For(each) => [Some(&each.body), None],
            Op::Catch(body, handler) => [Some(body), Some(handler)],
            op_kind!(Assign | Check | Jump | Offer | Hint) => [None, None],
        };
        bodies.into_iter().flatten()
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Op>> {
        let bodies = match self {
            Op::Block(_, body) | Op::Move(_, body) | Op::Loop(body) => [Some(body), None],
            Op::For(each) => [Some(&mut each.body), None],
            Op::Catch(body, handler) => [Some(body), Some(handler)],
            op_kind!(Assign | Check | Jump | Offer | Hint) => [None, None],
        };
        bodies.into_iter().flatten()
    }

    /// Its own operands, not those of the operations within it.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> + use<> {
        let atoms = match *self {
            Op::Let(_, mut expr) => expr.slots().map(|slot| slot.copied()),
            Op::Declare(_, atom)
            | Op::Set(_, atom)
            | Op::Check(atom)
            | Op::ExitUnless(atom, _)
            | Op::Return(atom)
            | Op::Pin(atom) => [Some(atom), None, None],
            Op::Store(_, offset, value) => [Some(offset), Some(value), None],
            Op::For(ref each) => [Some(each.low), Some(each.high), None],
            Op::Offer(ref offer) => [Some(offer.points), offer.only_if, None],
            Op::Score(ref score) => [Some(score.points), None, None],
            Op::CheckCells
            | Op::Round
            | Op::ResetRounds
            | Op::Exit(_)
            | Op::Block(..)
            | Op::Move(..)
            | Op::Loop(_)
            | Op::Catch(..)
            | Op::CopyPosition => [None; 3],
        };
        atoms.into_iter().flatten()
    }

    pub fn atoms_mut(&mut self) -> impl Iterator<Item = &mut Atom> {
        let atoms = match self {
            Op::Let(_, expr) => expr.slots(),
            Op::Declare(_, atom)
            | Op::Set(_, atom)
            | Op::Check(atom)
            | Op::ExitUnless(atom, _)
            | Op::Return(atom)
            | Op::Pin(atom) => [Some(atom), None, None],
            Op::Store(_, offset, value) => [Some(offset), Some(value), None],
            Op::For(each) => [Some(&mut each.low), Some(&mut each.high), None],
            Op::Offer(offer) => [Some(&mut offer.points), offer.only_if.as_mut(), None],
            Op::Score(score) => [Some(&mut score.points), None, None],
            Op::CheckCells
            | Op::Round
            | Op::ResetRounds
            | Op::Exit(_)
            | Op::Block(..)
            | Op::Move(..)
            | Op::Loop(_)
            | Op::Catch(..)
            | Op::CopyPosition => [None, None, None],
        };
        atoms.into_iter().flatten()
    }
}

impl Expr {
    pub fn atoms_mut(&mut self) -> impl Iterator<Item = &mut Atom> {
        self.slots().into_iter().flatten()
    }

    fn slots(&mut self) -> [Option<&mut Atom>; 3] {
        match self {
            Expr::Get(_) | Expr::Codes { .. } => [None, None, None],
            Expr::Load(_, atom) | Expr::IsListed(_, atom) => [Some(atom), None, None],
            Expr::Binary(_, left, right) => [Some(left), Some(right), None],
            Expr::Select(test, then, otherwise) => [Some(test), Some(then), Some(otherwise)],
        }
    }
}

/// Shows each operation at any depth, in the written order.
pub fn visit<'o>(ops: &'o [Op], see: &mut impl FnMut(&'o Op)) {
    for op in ops {
        see(op);
        for body in op.bodies() {
            visit(body, see);
        }
    }
}

pub fn visit_mut(ops: &mut [Op], change: &mut impl FnMut(&mut Op)) {
    for op in ops {
        change(op);
        for body in op.bodies_mut() {
            visit_mut(body, change);
        }
    }
}

/// Whether `test` holds of an operation at any depth.
pub fn any(ops: &[Op], test: &impl Fn(&Op) -> bool) -> bool {
    ops.iter().any(|op| test(op) || op.bodies().any(|body| any(body, test)))
}

/// The operations at any depth.
pub fn size(ops: &[Op]) -> usize {
    let mut size = 0;
    visit(ops, &mut |_| size += 1);
    size
}

/// Whether `body` exits to no block outside it, and sets no register that it has not declared.
pub fn keeps_to_itself(body: &[Op]) -> bool {
    let declares = |register| any(body, &|op| matches!(op, Op::Declare(own, _) if *own == register));
    let has_block =
        |label| any(body, &|op| matches!(op, Op::Block(own, _) | Op::Move(own, _) if *own == label));
    !any(body, &|op| match *op {
        Op::Set(register, _) => !declares(register),
        Op::Exit(label) | Op::ExitUnless(_, label) => !has_block(label),
        Op::Return(_) => true,
        Op::Let(..) | Op::Declare(..) | Op::Store(..) | op_kind!(Check | Nest | Offer | Hint) => false,
    })
}
