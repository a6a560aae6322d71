//! A depth-first walk that takes the moves in their order, on a stack of its own.

use bestplay_base::exploration::Goals;

use super::positions::{Listed, Positions, Step, Tried, cover};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Unseen,
    /// It is on the way from the root, so a move to it closes a cycle.
    Open,
    Done,
}

pub(super) trait Visitor {
    fn follows(&self, from: u32, step: Step) -> bool;

    /// The move with this number is the first to come to a position.
    fn enter(&mut self, _from: u32, _number: u32, _to: u32) {}

    /// All that the `steps` from a position lead to is done or open. There is a mark for every position so far.
    fn leave(&mut self, at: u32, listed: Listed, steps: &[Step], marks: &[Mark]) -> Tried<()>;
}

pub(super) struct Walk {
    goals: Goals,
    marks: Vec<Mark>,
    frames: Vec<Frame>,
    steps: Vec<Step>,
}

struct Frame {
    at: u32,
    /// `None` while its moves are not on the stack.
    listed: Option<Listed>,
    /// Where they begin there, and how many have been looked at.
    first: usize,
    tried: u32,
}

impl Walk {
    pub(super) fn new(goals: Goals) -> Walk {
        Walk { goals, marks: Vec::new(), frames: Vec::new(), steps: Vec::new() }
    }

    /// Visits what `root` leads to, but for the positions of earlier runs.
    pub(super) fn run(
        &mut self,
        root: u32,
        positions: &mut Positions,
        visitor: &mut impl Visitor,
    ) -> Tried<()> {
        let Walk { goals, marks, frames, steps } = self;
        let budget = positions.budget;
        cover(marks, positions.len(), Mark::Unseen, budget)?;
        if marks[root as usize] == Mark::Unseen {
            frames.push(Frame { at: root, listed: None, first: 0, tried: 0 });
        }
        while let Some(frame) = frames.last_mut() {
            let at = frame.at;
            let listed = match frame.listed {
                Some(listed) => listed,
                None => *frame.listed.insert(positions.list(at, *goals, steps)?),
            };
            cover(marks, positions.len(), Mark::Unseen, budget)?;
            marks[at as usize] = Mark::Open;
            let own = &steps[frame.first..];
            let is_new = |step: &Step| marks[step.to as usize] == Mark::Unseen && visitor.follows(at, *step);
            let Some(skipped) = own[frame.tried as usize..].iter().position(is_new) else {
                visitor.leave(at, listed, own, marks)?;
                marks[at as usize] = Mark::Done;
                steps.truncate(frame.first);
                frames.pop();
                continue;
            };
            let number = frame.tried + skipped as u32;
            let to = own[number as usize].to;
            visitor.enter(at, number, to);
            // The first descent is the one that goes deep. Dropping the moves only then lists them twice at most.
            if frame.tried == 0 && frame.first > budget.tuning().each.stacked_moves {
                steps.truncate(frame.first);
                frame.listed = None;
            }
            frame.tried = number + 1;
            budget.push(frames, Frame { at: to, listed: None, first: steps.len(), tried: 0 })?;
        }
        Ok(())
    }
}
