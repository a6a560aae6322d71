//! What can be asked of a game of two players: the values of positions and of moves, and the best plays.

use std::collections::HashMap;

use bestplay_base::fault::Fault;
use bestplay_base::plays::{Builder, Graph};

use super::planner::Game;
use crate::parts::{Chain, Trouble};

/// The key of the first position that a move leaves, if there is one.
type Next = Option<Vec<u64>>;
/// With the value of the move.
type Valued = (i64, Next);

impl Game<'_> {
    fn key(&self, state: &[i64]) -> Vec<u64> {
        let mut key = Vec::new();
        self.moves.keying.encode(state, &mut key);
        key
    }

    pub fn value(&mut self, state: &[i64]) -> Result<i64, Trouble> {
        self.value_of_key(&self.key(state))
    }

    /// There are none if the position is over.
    pub fn values_of_moves(&mut self, state: &[i64]) -> Result<Vec<i64>, Trouble> {
        Ok(self.valued_moves(&self.key(state), |_| false)?.into_iter().map(|(value, _)| value).collect())
    }

    /// Up to the first whose value `is_enough`.
    fn valued_moves(&mut self, key: &[u64], is_enough: impl Fn(i64) -> bool) -> Result<Vec<Valued>, Trouble> {
        let (shape, mut words) = (self.moves.shape, Vec::new());
        match self.moves.list(key, &mut words) {
            Ok(_) => self.moves.runner.budget.check()?,
            Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) => return Err(Trouble::Rules { chain: Chain::new(), at: self.moves.state(key).to_vec() }),
        }
        let mut all = Vec::new();
        for listed in shape.moves(&words) {
            let mut rest = 0;
            for part in shape.keys(&words, &listed) {
                rest ^= self.value_of_key(part)?;
            }
            let value = self.rule.of_move(listed.points, rest).ok_or(Trouble::Overflow)?;
            all.push((value, shape.keys(&words, &listed).next().map(<[u64]>::to_vec)));
            if is_enough(value) {
                break;
            }
        }
        Ok(all)
    }

    /// The numbers of its moves. The game must not split, and under `stuck` it must be no draw.
    pub fn first_play(&mut self, state: &[i64]) -> Result<Vec<u32>, Trouble> {
        let mut play = Vec::new();
        let mut next = Some(self.key(state));
        while let Some(key) = next {
            let Some((number, to)) = self.first_move(&key)? else { break };
            self.moves.runner.budget.push(&mut play, number)?;
            next = to;
        }
        Ok(play)
    }

    /// The length of that play. Those of all its positions are kept in `known`, for the plays that join it.
    pub fn first_length(
        &mut self,
        state: &[i64],
        known: &mut HashMap<Vec<u64>, usize>,
    ) -> Result<usize, Trouble> {
        let (mut passed, mut length) = (Vec::new(), 0);
        let mut next = Some(self.key(state));
        while let Some(key) = next {
            if let Some(&rest) = known.get(&key) {
                length = rest;
                break;
            }
            let Some((_, to)) = self.first_move(&key)? else { break };
            self.moves.runner.budget.push(&mut passed, key)?;
            next = to;
        }
        for key in passed.into_iter().rev() {
            length += 1;
            known.insert(key, length);
        }
        Ok(length)
    }

    fn first_move(&mut self, key: &[u64]) -> Result<Option<(u32, Next)>, Trouble> {
        let value = self.value_of_key(key)?;
        let mut moves = self.valued_moves(key, |after| after == value)?;
        Ok(moves.pop().map(|(_, to)| (moves.len() as u32, to)))
    }

    /// Of the same games.
    pub fn best_plays(&mut self, state: &[i64]) -> Result<Graph, Trouble> {
        let budget = self.moves.runner.budget;
        let mut builder = Builder::default();
        let start = builder.node(budget)?;
        let mut nodes = HashMap::new();
        let mut waiting = vec![(start, self.key(state))];
        while let Some((node, key)) = waiting.pop() {
            let value = self.value_of_key(&key)?;
            for (number, (after, to)) in (0..).zip(self.valued_moves(&key, |_| false)?) {
                match to {
                    _ if after != value => {}
                    None => drop(builder.link_to_end(node, number, budget)?),
                    Some(to) if let Some(&known) = nodes.get(&to) => {
                        builder.link(node, number, known, budget)?
                    }
                    Some(to) => {
                        let new = builder.link_to_end(node, number, budget)?;
                        nodes.insert(to.clone(), new);
                        waiting.push((new, to));
                    }
                }
            }
        }
        Ok(builder.finish(start, budget)?)
    }
}
