//! Playing a case: its positions, and the moves from each.

use bestplay_base::budget::Budget;
use bestplay_text::Diagnostic;
use dashu_int::UBig;

use super::{Failure, MovePoints, Scoring};

pub trait Playable {
    fn scoring(&self) -> Scoring;

    fn start(&self) -> Position;

    fn is_over(&self, position: &Position, budget: &Budget) -> Result<bool, Failure>;

    /// The moves from a position that is not over, in order.
    fn moves(&self, from: &Position, budget: &Budget) -> Result<Vec<Step>, Failure>;

    fn walker<'a>(&'a self, budget: &'a Budget<'a>) -> Box<dyn Walker + 'a> {
        Box::new(PlainWalker { case: self, budget })
    }

    /// The move with the number that a route or a graph gives it.
    fn step(&self, from: &Position, number: u32, budget: &Budget) -> Result<Step, Failure> {
        let step = self.moves(from, budget)?.into_iter().find(|step| step.number == number);
        Ok(step
            .ok_or_else(|| Diagnostic::new("a defect in bestplay: a move that was found cannot be made"))?)
    }

    /// [`Playable::step`], for a game whose routes repeat a move. The points are those of one repeat.
    fn leap(
        &self,
        from: &Position,
        number: u32,
        _repeats: Option<&UBig>,
        budget: &Budget,
    ) -> Result<Step, Failure> {
        self.step(from, number, budget)
    }

    /// Where these moves lead from the start.
    fn after(&self, numbers: &[u32], budget: &Budget) -> Result<Position, Failure> {
        let mut position = self.start();
        for &number in numbers {
            budget.check()?;
            position = self.step(&position, number, budget)?.to;
        }
        Ok(position)
    }

    /// Where steps that were made from the start have led.
    fn end_of(&self, steps: &[Step]) -> Position {
        steps.last().map_or_else(|| self.start(), |step| step.to.clone())
    }

    /// A position in a few words.
    fn describe(&self, position: &Position) -> String;
}

/// A position, in words that only its case can read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub Vec<u64>);

/// A move, and where it leads.
#[derive(Clone, Debug)]
pub struct Step {
    /// What routes and graphs call it.
    pub number: u32,
    pub label: String,
    /// It is read too, but not written.
    pub other_label: Option<String>,
    /// What people are shown in place of a blank label.
    pub stand_in: Option<String>,
    pub points: MovePoints,
    pub to: Position,
}

impl Step {
    pub fn shown(&self) -> &str {
        self.stand_in.as_ref().unwrap_or(&self.label)
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        [&*self.label].into_iter().chain(self.other_label.as_deref())
    }
}

/// A move, lent for the length of a call.
pub struct StepRef<'a> {
    pub number: u32,
    pub label: &'a str,
    pub points: MovePoints,
    pub to: &'a dyn Fn() -> Position,
}

/// Moves from many positions in turn, for work that cannot afford a list of [`Step`]s for each.
pub trait Walker {
    fn is_over(&mut self, at: &Position) -> Result<bool, Failure>;

    /// Shows `visit` the moves whose numbers are `wanted`, in order, once for each label. `from` is not over.
    fn each_move(
        &mut self,
        from: &Position,
        wanted: &mut dyn FnMut(u32) -> bool,
        visit: &mut dyn FnMut(StepRef),
    ) -> Result<(), Failure>;

    /// The same for at least the moves whose labels can stand in a text that begins with `_byte`, or is empty.
    fn each_move_beginning(
        &mut self,
        from: &Position,
        _byte: Option<u8>,
        visit: &mut dyn FnMut(StepRef),
    ) -> Result<(), Failure> {
        self.each_move(from, &mut |_| true, visit)
    }
}

/// Walks by [`Playable::moves`].
struct PlainWalker<'a, C: ?Sized> {
    case: &'a C,
    budget: &'a Budget<'a>,
}

impl<C: Playable + ?Sized> Walker for PlainWalker<'_, C> {
    fn is_over(&mut self, at: &Position) -> Result<bool, Failure> {
        self.case.is_over(at, self.budget)
    }

    fn each_move(
        &mut self,
        from: &Position,
        wanted: &mut dyn FnMut(u32) -> bool,
        visit: &mut dyn FnMut(StepRef),
    ) -> Result<(), Failure> {
        for step in self.case.moves(from, self.budget)? {
            if wanted(step.number) {
                let to = &|| step.to.clone();
                visit(StepRef { number: step.number, label: &step.label, points: step.points, to });
            }
        }
        Ok(())
    }
}
