//! The plain engine: slow, short, and the reference for everything faster.
//!
//! It lists every position, finds the best score still to come from each, and keeps the moves that
//! lose nothing. It takes no hints and never stops early, so the game must be finite.

use std::collections::{HashMap, VecDeque};

use bestplay_base::aim::Aim;
use bestplay_base::count::Count;
use dashu_int::UBig;

use super::game::Game;
use super::game::sealed::Integer;

/// A move, the number of the position that it leads to, and its points.
type Edge<M> = (M, usize, i128);
/// The edges from each position.
type Moves<M> = Vec<Vec<Edge<M>>>;

/// Some play can go round a cycle that improves the score.
#[derive(Debug, PartialEq)]
pub struct HasCycle;

pub struct Answer<M> {
    pub best: i128,
    pub count: Count,
    /// The first best play; of infinitely many, the first of those with the fewest moves.
    pub play: Vec<M>,
    best_moves: Moves<M>,
}

/// `None` if no play ends the game.
pub fn solve<G: Game>(game: &G, aim: Aim) -> Result<Option<Answer<G::Move>>, HasCycle> {
    solve_from(game, game.start(), aim)
}

pub fn solve_from<G: Game>(game: &G, start: G::State, aim: Aim) -> Result<Option<Answer<G::Move>>, HasCycle> {
    let (moves, over) = list_positions(game, start);
    answer(moves, &over, aim)
}

fn answer<M: Clone>(mut moves: Moves<M>, over: &[bool], aim: Aim) -> Result<Option<Answer<M>>, HasCycle> {
    let to_come = best_to_come(&moves, over, aim, |points| points)?;
    let Some(best) = to_come[0] else { return Ok(None) };
    for (from, moves) in moves.iter_mut().enumerate() {
        moves.retain(|&(_, to, points)| to_come[to].is_some_and(|rest| Some(points + rest) == to_come[from]));
    }

    let count = forward_order(&moves).map_or(Count::INFINITE, |order| {
        let mut ways = vec![UBig::ZERO; moves.len()];
        for &from in order.iter().rev() {
            let onward: UBig = moves[from].iter().map(|&(_, to, _)| &ways[to]).sum();
            ways[from] = onward + u8::from(over[from]);
        }
        Count::finite(ways.swap_remove(0))
    });

    let moves_left = best_to_come(&moves, over, Aim::Least, |_| 1)?;
    let mut at = 0;
    let mut play = Vec::new();
    while !over[at] {
        let allowed = |to: usize| count != Count::INFINITE || moves_left[to] < moves_left[at];
        let (first, to, _) = moves[at].iter().find(|&&(_, to, _)| allowed(to)).unwrap();
        play.push(first.clone());
        at = *to;
    }
    Ok(Some(Answer { best, count, play, best_moves: moves }))
}

impl<M: Clone> Answer<M> {
    /// The first `limit` best plays, in order. There must be finitely many in all.
    pub fn plays(&self, limit: usize) -> Vec<Vec<M>> {
        let mut plays = Vec::new();
        let mut unfinished = vec![(0, Vec::new())];
        while let Some((at, play)) = unfinished.pop().filter(|_| plays.len() < limit) {
            for (next, to, _) in self.best_moves[at].iter().rev() {
                unfinished.push((*to, [&play[..], std::slice::from_ref(next)].concat()));
            }
            if self.best_moves[at].is_empty() {
                plays.push(play);
            }
        }
        plays
    }
}

/// The score of `play`, if it is legal and ends the game.
pub fn replay<G: Game<Move: PartialEq>>(game: &G, play: &[G::Move]) -> Option<i128> {
    let mut state = game.start();
    let mut score = 0;
    for wanted in play {
        let mut found = None;
        if !game.is_over(&state) {
            game.moves(&state, |offered, next, points| {
                if offered == *wanted {
                    found = Some((next, points));
                }
            });
        }
        let (next, points) = found?;
        (state, score) = (next, score + points.widened()?);
    }
    game.is_over(&state).then_some(score)
}

/// The moves from each position, and whether it is over. The start is position 0.
fn list_positions<G: Game>(game: &G, start: G::State) -> (Moves<G::Move>, Vec<bool>) {
    let mut numbers = HashMap::from([(start.clone(), 0)]);
    let mut waiting = VecDeque::from([start]);
    let mut moves = Vec::new();
    let mut over = Vec::new();
    while let Some(state) = waiting.pop_front() {
        let mut edges = Vec::new();
        if !game.is_over(&state) {
            game.moves(&state, |label, next, points| {
                let fresh = numbers.len();
                let to = *numbers.entry(next.clone()).or_insert(fresh);
                if to == fresh {
                    waiting.push_back(next);
                }
                edges.push((label, to, points.widened().unwrap()));
            });
        }
        moves.push(edges);
        over.push(game.is_over(&state));
    }
    (moves, over)
}

/// Bellman and Ford's method, backwards from the ends.
fn best_to_come<M>(
    moves: &[Vec<Edge<M>>],
    over: &[bool],
    aim: Aim,
    worth: fn(i128) -> i128,
) -> Result<Vec<Option<i128>>, HasCycle> {
    let mut arrivals = vec![Vec::new(); moves.len()];
    for (from, moves) in moves.iter().enumerate() {
        for &(_, to, points) in moves {
            arrivals[to].push((from, worth(points)));
        }
    }
    let mut to_come: Vec<_> = over.iter().map(|&over| over.then_some(0)).collect();
    let mut changed: VecDeque<_> = (0..moves.len()).filter(|&at| over[at]).collect();
    // The moves of each best way so far. One that is longer than all positions are many has a gaining cycle.
    let mut lengths = vec![0; moves.len()];
    while let Some(to) = changed.pop_front() {
        if lengths[to] > moves.len() {
            return Err(HasCycle);
        }
        for &(from, points) in &arrivals[to] {
            let score = points + to_come[to].unwrap();
            if to_come[from].is_none_or(|known| aim.prefers(score, known)) {
                to_come[from] = Some(score);
                lengths[from] = lengths[to] + 1;
                changed.push_back(from);
            }
        }
    }
    Ok(to_come)
}

/// The positions that the start leads to, each before all that it leads to; `None` for a cycle.
fn forward_order<M>(moves: &[Vec<Edge<M>>]) -> Option<Vec<usize>> {
    let mut arrivals = vec![0; moves.len()];
    let mut waiting = vec![0];
    while let Some(from) = waiting.pop() {
        for &(_, to, _) in &moves[from] {
            arrivals[to] += 1;
            if arrivals[to] == 1 && to != 0 {
                waiting.push(to);
            }
        }
    }
    let mut order = Vec::new();
    waiting.extend((arrivals[0] == 0).then_some(0));
    while let Some(from) = waiting.pop() {
        order.push(from);
        for &(_, to, _) in &moves[from] {
            arrivals[to] -= 1;
            if arrivals[to] == 0 {
                waiting.push(to);
            }
        }
    }
    arrivals.iter().all(|&left| left == 0).then_some(order)
}
