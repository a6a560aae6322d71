//! A depth-first search with a memo, on a stack of its own, for games that must have no cycle.

use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;

use super::rule::Rule;
use crate::parts::{Chain, Moves, Numbering, Trouble};

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// With its place among the frames.
    Open(usize),
    Solved(i64),
}

/// A position that is open. Its listing runs from `first_word` to the next frame's, and so do the values of its moves.
struct Frame {
    position: u32,
    first_word: usize,
    first_value: usize,
    /// Where its present move begins, how many of that move's parts are solved, and the xor of their values.
    present: usize,
    solved_parts: usize,
    rest: i64,
}

/// It keeps what it has solved when it is stopped.
pub(super) struct Memo {
    rule: Rule,
    numbering: Numbering,
    states: Vec<State>,
    frames: Vec<Frame>,
    words: Vec<u64>,
    values: Vec<i64>,
    uncounted: usize,
}

impl Memo {
    pub(super) fn new(rule: Rule, moves: &Moves) -> Memo {
        let numbering = Numbering::new(&moves.keying, moves.runner.budget);
        Memo {
            rule,
            numbering,
            states: Vec::new(),
            frames: Vec::new(),
            words: Vec::new(),
            values: Vec::new(),
            uncounted: 0,
        }
    }

    pub(super) fn positions(&self) -> usize {
        self.states.len()
    }

    pub(super) fn value(&mut self, key: &[u64], moves: &Moves) -> Result<Option<i64>, Stopped> {
        let position = number(&mut self.numbering, &mut self.states, key, moves)?;
        Ok(if let State::Solved(value) = self.states[position as usize] { Some(value) } else { None })
    }

    pub(super) fn solve(&mut self, starts: &[u64], moves: &mut Moves) -> Result<(), Trouble> {
        let solved = starts.chunks_exact(moves.shape.key_words).try_for_each(|key| self.walk(key, moves));
        self.frames.drain(..).for_each(|frame| self.states[frame.position as usize] = State::Unseen);
        self.words.clear();
        self.values.clear();
        moves.runner.budget.note_total(self.states.len());
        solved
    }

    fn walk(&mut self, key: &[u64], moves: &mut Moves) -> Result<(), Trouble> {
        let (shape, budget) = (moves.shape, moves.runner.budget);
        let start = number(&mut self.numbering, &mut self.states, key, moves)?;
        if let State::Unseen = self.states[start as usize] {
            self.open(start, moves)?;
        }
        while let Some(frame) = self.frames.last_mut() {
            if frame.present == self.words.len() {
                let value = self.rule.of_position(&self.values[frame.first_value..]);
                self.states[frame.position as usize] = State::Solved(value);
                self.words.truncate(frame.first_word);
                self.values.truncate(frame.first_value);
                self.frames.pop();
                continue;
            }
            let listed = shape.move_at(&self.words, frame.present);
            let Some(key) = shape.keys(&self.words, &listed).nth(frame.solved_parts) else {
                let value = self.rule.of_move(listed.points, frame.rest).ok_or(Trouble::Overflow)?;
                budget.push(&mut self.values, value)?;
                (frame.present, frame.solved_parts, frame.rest) = (listed.end, 0, 0);
                continue;
            };
            let part = number(&mut self.numbering, &mut self.states, key, moves)?;
            match self.states[part as usize] {
                State::Solved(value) => {
                    (frame.solved_parts, frame.rest) = (frame.solved_parts + 1, frame.rest ^ value)
                }
                State::Unseen => self.open(part, moves)?,
                State::Open(place) => {
                    let mut lead_in = self.chain(moves);
                    let cycle = lead_in.split_off(place);
                    return Err(Trouble::Cycle { lead_in, cycle });
                }
            }
        }
        Ok(())
    }

    fn open(&mut self, position: u32, moves: &mut Moves) -> Result<(), Trouble> {
        let budget = moves.runner.budget;
        let (key, first_word) = (self.numbering.get(position as usize), self.words.len());
        match moves.list(key, &mut self.words) {
            Ok(true) => self.states[position as usize] = State::Solved(0),
            Ok(false) => {
                let first_value = self.values.len();
                let frame = Frame {
                    position,
                    first_word,
                    first_value,
                    present: first_word,
                    solved_parts: 0,
                    rest: 0,
                };
                budget.push(&mut self.frames, frame)?;
                self.states[position as usize] = State::Open(self.frames.len() - 1);
            }
            Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) => return Err(Trouble::Rules { at: moves.state(key).to_vec(), chain: self.chain(moves) }),
        }
        self.uncounted += 1 + self.words.len() - first_word;
        Ok(moves.count_work(&mut self.uncounted, self.states.len())?)
    }

    #[cold]
    fn chain(&self, moves: &mut Moves) -> Chain {
        let link = |frame: &Frame| {
            let number = moves.shape.move_at(&self.words, frame.present).number;
            (moves.state(self.numbering.get(frame.position as usize)).to_vec(), number)
        };
        self.frames.iter().map(link).collect()
    }
}

#[inline]
fn number(
    numbering: &mut Numbering,
    states: &mut Vec<State>,
    key: &[u64],
    moves: &Moves,
) -> Result<u32, Stopped> {
    let budget = moves.runner.budget;
    budget.grow(states, 1)?;
    let (position, is_new) = numbering.add(key, budget)?;
    states.extend(is_new.then_some(State::Unseen));
    Ok(position)
}
