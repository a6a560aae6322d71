//! Retrograde analysis (Ströhlein, 1970): lists all positions, and then works backwards from the ends, the shortest games first.
//!
//! A position is won once one move wins, and lost once all are known to lose. Those that are never settled are draws.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_compiler::sweep::WIN;
use bestplay_language::program::AGAIN;

use super::rule::later;
use crate::parts::{Chain, Moves, Numbering, Trouble};

/// It keeps what it has listed when it is stopped.
pub(super) struct Retrograde {
    /// The result of a player with no move.
    stuck: i64,
    numbering: Numbering,
    /// By position: the one from which it was first reached and the number of that move, unless it is a start.
    parents: Vec<Option<(u32, u32)>>,
    /// By listed position, where its links end.
    ends: Vec<u32>,
    links: Vec<Link>,
    /// The positions whose values need no other, and those values.
    seeds: Vec<(u32, i64)>,
    /// For the positions that there were when all had last been listed.
    values: Vec<i64>,
}

/// A position at one end of a move, and in the lowest bit whether the same player moves at both.
#[derive(Clone, Copy, Default)]
struct Link(u32);

impl Link {
    fn new(position: u32, is_again: bool) -> Link {
        Link(position << 1 | u32::from(is_again))
    }

    fn position(self) -> usize {
        self.0 as usize >> 1
    }

    fn is_again(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Retrograde {
    pub(super) fn new(stuck: i64, moves: &Moves) -> Retrograde {
        let numbering = Numbering::new(&moves.keying, moves.runner.budget);
        Retrograde {
            stuck,
            numbering,
            parents: Vec::new(),
            ends: Vec::new(),
            links: Vec::new(),
            seeds: Vec::new(),
            values: Vec::new(),
        }
    }

    pub(super) fn positions(&self) -> usize {
        self.parents.len()
    }

    pub(super) fn value(&mut self, key: &[u64], moves: &Moves) -> Result<Option<i64>, Stopped> {
        let position = self.number(key, None, moves.runner.budget)?;
        Ok(self.values.get(position as usize).copied())
    }

    #[inline]
    fn number(&mut self, key: &[u64], parent: Option<(u32, u32)>, budget: &Budget) -> Result<u32, Stopped> {
        budget.number(2 * self.parents.len())?;
        budget.grow(&mut self.parents, 1)?;
        let (position, is_new) = self.numbering.add(key, budget)?;
        self.parents.extend(is_new.then_some(parent));
        Ok(position)
    }

    pub(super) fn solve(&mut self, starts: &[u64], moves: &mut Moves) -> Result<(), Trouble> {
        let budget = moves.runner.budget;
        for key in starts.chunks_exact(moves.shape.key_words) {
            self.number(key, None, budget)?;
        }
        let (mut words, mut uncounted) = (Vec::new(), 0);
        while self.ends.len() < self.parents.len() {
            self.list(&mut words, moves)?;
            uncounted += 1 + words.len();
            moves.count_work(&mut uncounted, self.parents.len())?;
        }
        budget.note_total(self.parents.len());
        self.values = self.work_backwards(budget)?;
        Ok(())
    }

    /// Lists the next position.
    fn list(&mut self, words: &mut Vec<u64>, moves: &mut Moves) -> Result<(), Trouble> {
        let (shape, budget) = (moves.shape, moves.runner.budget);
        let position = self.ends.len() as u32;
        words.clear();
        let is_over = match moves.list(self.numbering.get(position as usize), words) {
            Ok(is_over) => is_over,
            Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) => return Err(self.failure_at(position, moves)),
        };
        shape
            .moves(words)
            .flat_map(|listed| shape.keys(words, &listed))
            .for_each(|key| self.numbering.prefetch(key));
        let first = self.ends.last().map_or(0, |&end| end as usize);
        self.links.truncate(first);
        budget.grow(&mut self.links, words.len())?;
        let mut wins = false;
        for listed in shape.moves(words) {
            if let Some(key) = shape.keys(words, &listed).next() {
                let to = self.number(key, Some((position, listed.number)), budget)?;
                self.links.push(Link::new(to, listed.points[AGAIN] == 1));
            } else if listed.points[0] == 0 {
                // A move that draws is as good as one that leads nowhere new for ever.
                self.links.push(Link::new(position, true));
            } else {
                wins |= listed.points[0] == 1;
            }
        }
        let seed = match () {
            () if wins => later(WIN),
            () if is_over || self.links.len() > first => 0,
            () if words.is_empty() => self.stuck * WIN,
            () => later(-WIN),
        };
        budget.grow(&mut self.seeds, 1)?;
        budget.push(&mut self.ends, budget.number(self.links.len())?)?;
        self.seeds.extend((seed != 0).then_some((position, seed)));
        Ok(())
    }

    fn work_backwards(&mut self, budget: &Budget) -> Result<Vec<i64>, Stopped> {
        let positions = self.ends.len();
        // The moves to position `p` come to stand from `firsts[p]` to `firsts[p + 1]`.
        let mut firsts = budget.filled(0u32, positions + 1)?;
        self.links.iter().for_each(|link| firsts[link.position()] += 1);
        (1..=positions).for_each(|position| firsts[position] += firsts[position - 1]);
        let mut sources = budget.filled(Link::default(), self.links.len())?;
        let mut unsettled = budget.filled(0u32, positions)?;
        let mut first = 0;
        for (from, &end) in self.ends.iter().enumerate() {
            budget.pace(from)?;
            for link in &self.links[first as usize..end as usize] {
                firsts[link.position()] -= 1;
                sources[firsts[link.position()] as usize] = Link::new(from as u32, link.is_again());
            }
            unsettled[from] = end - std::mem::replace(&mut first, end);
        }

        let mut values = budget.filled(0, positions)?;
        let mut queue = Vec::new();
        budget.grow(&mut queue, positions)?;
        self.seeds.sort_unstable_by_key(|&(_, value)| -value.abs());
        for &(position, value) in &self.seeds {
            values[position as usize] = value;
            queue.push(position);
        }
        let mut next = 0;
        while let Some(&position) = queue.get(next) {
            budget.pace(next)?;
            next += 1;
            let at = position as usize;
            for source in &sources[firsts[at] as usize..firsts[at + 1] as usize] {
                let (from, value) =
                    (source.position(), if source.is_again() { values[at] } else { -values[at] });
                unsettled[from] -= 1;
                if values[from] == 0 && (value > 0 || unsettled[from] == 0) {
                    values[from] = later(value);
                    queue.push(from as u32);
                }
            }
        }
        Ok(values)
    }

    #[cold]
    fn failure_at(&self, position: u32, moves: &mut Moves) -> Trouble {
        let mut state = |position: u32| moves.state(self.numbering.get(position as usize)).to_vec();
        let backwards =
            std::iter::successors(self.parents[position as usize], |&(from, _)| self.parents[from as usize]);
        let mut chain: Chain = backwards.map(|(from, number)| (state(from), number)).collect();
        chain.reverse();
        Trouble::Rules { chain, at: state(position) }
    }
}
