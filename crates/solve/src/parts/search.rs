//! A depth-first search with a memo, on a stack of its own.
//!
//! The parts of a move are solved in turn, and no further than the first that has no play. No play comes to those after it.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::listener::Refusal;
use bestplay_base::plays::Forest;
use bestplay_compiler::parts::{Known, Scores, Totals, Valuation};
use bestplay_engine::methods::Keep;

use super::listing::{Listed, Moves, Shape};
use super::numbering::Numbering;
use super::table::Table;

/// The slots of so many parts, of so many moves, are fetched as soon as a position is listed.
const PREFETCHED: usize = 8;

/// Positions that each have the next as a part, with the number of the move that makes it so.
pub type Chain = Vec<(Vec<i64>, u32)>;

/// Why a game with parts has no answer.
pub enum Trouble {
    Stopped(Stopped),
    /// The rules fail at the position `at`, to which the chain leads.
    Rules {
        chain: Chain,
        at: Vec<i64>,
    },
    /// The last move of `cycle` has the first position of that as a part.
    Cycle {
        lead_in: Chain,
        cycle: Chain,
    },
    /// A score of some part does not fit 64 bits.
    Overflow,
    /// Nor does the number of moves in a best play.
    LongPlay,
    Refused(Refusal),
}

impl From<Stopped> for Trouble {
    fn from(stopped: Stopped) -> Trouble {
        Trouble::Stopped(stopped)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Its parts are being solved.
    Open,
    NoPlay,
    Over,
    /// With its node in the forest, if that is kept.
    Solved(u32),
}

/// A position that is open. Its listing runs from `first` to the next frame's.
struct Frame {
    position: u32,
    first: usize,
    /// Where its present move begins, and how many of that move's parts are solved.
    present: usize,
    solved_parts: usize,
}

pub(super) struct Search<'s, 'a> {
    moves: &'s mut Moves<'a>,
    shape: Shape,
    valuation: &'s Valuation,
    keep: Keep,
    /// If there is one, only the moves that it shows to be best are followed.
    guide: Option<&'s Table<'a>>,
    budget: &'a Budget<'a>,
    keys: Numbering,
    /// By position. Each has a score for each of the game's.
    states: Vec<State>,
    scores: Vec<i64>,
    score_count: usize,
    frames: Vec<Frame>,
    /// The listings of the open positions. Once a part is found, its number replaces the first word of its key.
    words: Vec<u64>,
    pub(super) forest: Forest,
    /// The words that have been listed but not yet counted as work.
    uncounted: usize,
}

impl<'s, 'a> Search<'s, 'a> {
    pub(super) fn new(
        moves: &'s mut Moves<'a>,
        valuation: &'s Valuation,
        keep: Keep,
        guide: Option<&'s Table<'a>>,
    ) -> Self {
        Search {
            shape: moves.shape,
            valuation,
            keep,
            guide,
            budget: moves.runner.budget,
            keys: Numbering::new(&moves.keying, moves.runner.budget),
            states: Vec::new(),
            scores: Vec::new(),
            score_count: moves.runner.program.scores.len(),
            frames: Vec::new(),
            words: Vec::new(),
            forest: Forest::default(),
            uncounted: 0,
            moves,
        }
    }

    /// The value of some parts together, and their nodes in the forest. `None` if one has no play.
    pub(super) fn solve(&mut self, keys: &[u64]) -> Result<Option<(Totals, Vec<u32>)>, Trouble> {
        let mut totals = self.valuation.of_end().map(i128::from);
        let mut roots = Vec::new();
        for key in keys.chunks_exact(self.shape.key_words) {
            let (position, is_new) = self.keys.add(key, self.budget)?;
            if is_new {
                self.open(position)?;
                while !self.frames.is_empty() {
                    self.step()?;
                }
            }
            match self.states[position as usize] {
                State::Solved(node) => roots.push(node),
                State::Over => {}
                State::NoPlay | State::Open => return Ok(None),
            }
            self.valuation.add(&mut totals, self.scores_of(position.into()));
        }
        Ok(Some((totals, roots)))
    }

    /// Counts the work so far.
    pub(super) fn count_work(&mut self) -> Result<(), Stopped> {
        self.budget.note_total(self.states.len());
        self.budget
            .spend(self.budget.tuning().prices.listed_word * std::mem::take(&mut self.uncounted) as u64);
        self.budget.check()
    }

    #[inline]
    fn scores_of(&self, position: u64) -> &[i64] {
        &self.scores[position as usize * self.score_count..][..self.score_count]
    }

    /// Lists the moves of a position that has just got its number.
    fn open(&mut self, position: u32) -> Result<(), Trouble> {
        let first = self.words.len();
        let key = self.keys.get(position as usize);
        let is_over = match self.moves.list(key, &mut self.words) {
            Ok(is_over) => is_over,
            Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
            Err(Fault::Rules | Fault::NoRoom) => {
                let at = self.moves.state(key).to_vec();
                return Err(Trouble::Rules { chain: self.chain(), at });
            }
        };
        self.uncounted += 1 + self.words.len() - first;
        self.budget.push(&mut self.states, if is_over { State::Over } else { State::Open })?;
        self.budget.grow(&mut self.scores, self.score_count)?;
        self.scores.extend(&self.valuation.of_end()[..self.score_count]);
        if !is_over {
            if let Some(table) = self.guide {
                self.keep_best_moves(table, position, first);
            }
            for listed in self.shape.moves(&self.words[first..]).take(PREFETCHED) {
                self.shape
                    .keys(&self.words[first..], &listed)
                    .take(PREFETCHED)
                    .for_each(|key| self.keys.prefetch(key));
            }
            self.budget.push(&mut self.frames, Frame { position, first, present: first, solved_parts: 0 })?;
        }
        if self.uncounted >= self.budget.tuning().parts.counted_words {
            self.count_work()?;
        }
        Ok(())
    }

    fn keep_best_moves(&mut self, table: &Table, position: u32, first: usize) {
        let best = match table.known(self.keys.get(position as usize)[0]) {
            Known::Value(scores, _) => Some(scores.map(i128::from)),
            _ => None,
        };
        let (mut kept, mut at) = (first, first);
        while at < self.words.len() && (kept == first || self.keep == Keep::AllPlays) {
            let listed = self.shape.move_at(&self.words, at);
            let end = listed.end;
            let parts =
                table.together(self.valuation.of_points(listed.points), &self.words[listed.first_key..end]);
            if self.valuation.admits(listed.points) && best.is_some() && parts == best {
                self.words.copy_within(at..end, kept);
                kept += end - at;
            }
            at = end;
        }
        self.words.truncate(kept);
    }

    /// Goes on with the last frame, until it opens a part or is settled.
    fn step(&mut self) -> Result<(), Trouble> {
        let last = self.frames.len() - 1;
        let Frame { mut present, mut solved_parts, .. } = self.frames[last];
        while present < self.words.len() {
            let Listed { points, first_key, end, .. } = self.shape.move_at(&self.words, present);
            let mut at = first_key + solved_parts * self.shape.key_words;
            let mut has_play = match solved_parts {
                0 => self.valuation.admits(points),
                _ => self.states[self.words[at - self.shape.key_words] as usize] != State::NoPlay,
            };
            while has_play && at < end {
                let key = &self.words[at..at + self.shape.key_words];
                let (part, is_new) = self.keys.add(key, self.budget)?;
                self.words[at] = part.into();
                at += self.shape.key_words;
                solved_parts += 1;
                if is_new || self.states[part as usize] == State::Open {
                    self.frames[last] = Frame { present, solved_parts, ..self.frames[last] };
                    return if is_new { self.open(part) } else { Err(self.cycle(part)) };
                }
                has_play = self.states[part as usize] != State::NoPlay;
            }
            (present, solved_parts) = (end, 0);
        }
        self.settle()
    }

    /// The value of a move whose parts have been looked at.
    #[inline]
    fn value(&self, words: &[u64], listed: &Listed) -> Option<Totals> {
        let mut totals =
            self.valuation.admits(listed.points).then(|| self.valuation.of_points(listed.points))?;
        for key in self.shape.keys(words, listed) {
            if self.states[key[0] as usize] == State::NoPlay {
                return None;
            }
            self.valuation.add(&mut totals, self.scores_of(key[0]));
        }
        Some(totals)
    }

    /// Gives the position of the last frame its value.
    fn settle(&mut self) -> Result<(), Trouble> {
        let Some(Frame { position, first, .. }) = self.frames.pop() else { return Ok(()) };
        let position = position as usize;
        let words = &self.words[first..];
        let values = self.shape.moves(words).filter_map(|listed| self.value(words, &listed));
        let Some(best) = values.min_by(|one, other| self.valuation.compare(one, other)) else {
            self.states[position] = State::NoPlay;
            self.words.truncate(first);
            return Ok(());
        };
        let mut node = 0;
        if self.keep != Keep::Score {
            for listed in self.shape.moves(words) {
                if self.value(words, &listed) != Some(best) {
                    continue;
                }
                let parts =
                    self.shape.keys(words, &listed).filter_map(|key| match self.states[key[0] as usize] {
                        State::Solved(node) => Some(node),
                        _ => None,
                    });
                self.forest.add_branch(listed.number, parts, self.budget)?;
                if self.keep == Keep::FirstPlay {
                    break;
                }
            }
            node = self.forest.add_node(self.budget)?;
        }
        self.states[position] = State::Solved(node);
        self.scores[position * self.score_count..][..self.score_count]
            .copy_from_slice(&fitted(best)?[..self.score_count]);
        self.words.truncate(first);
        Ok(())
    }

    fn chain(&mut self) -> Chain {
        let link = |frame: &Frame| {
            let state = self.moves.state(self.keys.get(frame.position as usize)).to_vec();
            (state, self.shape.move_at(&self.words, frame.present).number)
        };
        self.frames.iter().map(link).collect()
    }

    #[cold]
    fn cycle(&mut self, position: u32) -> Trouble {
        let first = self.frames.iter().position(|frame| frame.position == position).unwrap_or(0);
        let mut lead_in = self.chain();
        let cycle = lead_in.split_off(first);
        Trouble::Cycle { lead_in, cycle }
    }
}

pub(super) fn fitted(totals: Totals) -> Result<Scores, Trouble> {
    let mut scores = Scores::default();
    for (score, total) in scores.iter_mut().zip(totals) {
        *score = total.try_into().map_err(|_| Trouble::Overflow)?;
    }
    Ok(scores)
}
