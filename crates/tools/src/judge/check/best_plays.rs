//! Reads an answer along the graph of best plays: a depth-first search over pairs of a node and a place
//! in the output. It misses no reading, and empty labels cost it no more than the graph's size.

use std::collections::BTreeSet;

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Case, Failure, Position, Walker};
use bestplay_text::Diagnostic;
use hashbrown::{HashMap, HashSet};

use super::grammar::{Grammar, NO_LABELS, Trail, lengths_near};
use super::paths::{BestPlays, Paths};

/// The moves that an answer may spend on free cycles without showing them: if it does not give their number
/// plainly, and if it does.
const TRIED_MOVES: usize = 4096;
const MOST_CLAIMED_MOVES: usize = 1 << 22;

pub(super) struct PlayMatcher<'r, 'a> {
    paths: Paths<'r>,
    reads_length: bool,
    case: &'r dyn Case,
    walker: Box<dyn Walker + 'r>,
    grammar: &'r mut Grammar<'a>,
    /// How far into the output some best play is followed.
    pub(super) reached: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    node: u32,
    at: usize,
    /// The moves so far. Unless the length is given, only whether there were any.
    made: usize,
    trail: Trail,
}

/// Is told where a whole best play ends in the output, and returns whether to stop.
type OnMatch<'f> = dyn FnMut(&mut Grammar, usize, Trail) -> Result<bool, Failure> + 'f;

impl<'r, 'a> PlayMatcher<'r, 'a> {
    pub(super) fn new(plays: &'r BestPlays, case: &'r dyn Case, grammar: &'r mut Grammar<'a>) -> Self {
        PlayMatcher {
            paths: plays.paths(),
            reads_length: plays.reads_length,
            case,
            walker: case.walker(grammar.budget),
            grammar,
            reached: 0,
        }
    }

    /// Adds to `ends` every place where a right answer that begins at `start` ends.
    pub(super) fn read(&mut self, start: usize, ends: &mut BTreeSet<usize>) -> Result<(), Failure> {
        if !self.reads_length {
            let Some(first) = self.grammar.after_head(start, 0)? else { return Ok(()) };
            return self.add_ends(first, None, ends);
        }
        let root = self.paths.start();
        let output = self.grammar.output;
        let mut likely = self.grammar.likely_lengths(start);
        let shown = if self.grammar.shows_play() { output.len() - start } else { 0 };
        let unhurried = self.paths.nodes() + shown;
        let (shortest, longest) = self.paths.lengths(root);
        let longest = longest.unwrap_or_else(|| {
            likely.extend(lengths_near(output.tokens_from(start)));
            likely.extend(lengths_near(output.tokens_from(start).rev()));
            unhurried + TRIED_MOVES
        });

        let mut tried = HashSet::new();
        let mut play_ends = HashMap::new();
        let mut is_too_long = false;
        for (round, length) in likely.into_iter().chain(shortest..=longest).enumerate() {
            self.grammar.budget.pace(round)?;
            if !self.paths.may_have(root, length) {
                continue;
            }
            let Some(first) = self.grammar.after_head(start, length)? else { continue };
            let is_first = tried.is_empty() && length <= longest;
            if !tried.insert(length) || !is_first && !self.may_add(first, length, &mut play_ends, ends)? {
                continue;
            }
            if length > unhurried + MOST_CLAIMED_MOVES {
                is_too_long = true;
                continue;
            }
            self.add_ends(first, Some(length), ends)?;
            if self.grammar.is_last && !ends.is_empty() {
                break;
            }
        }
        if is_too_long && ends.is_empty() {
            let message =
                format!("the output claims over {MOST_CLAIMED_MOVES} free moves, which is the limit");
            return Err(Diagnostic::new(message).into());
        }
        Ok(())
    }

    /// Whether the tail for `length` moves follows a best play of any length, and has a new end. This
    /// spares most lengths a search. `play_ends` keeps where the plays from each place end.
    fn may_add(
        &mut self,
        first: usize,
        length: usize,
        play_ends: &mut HashMap<usize, BTreeSet<(usize, Trail)>>,
        ends: &BTreeSet<usize>,
    ) -> Result<bool, Failure> {
        if !play_ends.contains_key(&first) {
            let mut places = BTreeSet::new();
            self.search(first, None, &mut |grammar, at, trail| {
                places.insert((at, trail));
                Ok(!grammar.shows_play())
            })?;
            play_ends.insert(first, places);
        }
        for &(at, trail) in &play_ends[&first] {
            if self.grammar.after_tail(at, length, trail)?.is_some_and(|end| !ends.contains(&end)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add_ends(
        &mut self,
        first: usize,
        length: Option<usize>,
        ends: &mut BTreeSet<usize>,
    ) -> Result<(), Failure> {
        self.search(first, length, &mut |grammar, at, trail| {
            let end = grammar.after_tail(at, length.unwrap_or(0), trail)?;
            ends.extend(end);
            Ok(!grammar.shows_play() || grammar.is_last && end.is_some())
        })
    }

    /// Follows the best plays, of `length` moves if that is given, whose labels stand at `first`.
    fn search(&mut self, first: usize, length: Option<usize>, found: &mut OnMatch) -> Result<(), Failure> {
        let budget = self.grammar.budget;
        let mut seen = Seen::new(self.paths.nodes(), budget)?;
        let start = State { node: self.paths.start(), at: first, made: 0, trail: NO_LABELS };
        let mut waiting = vec![(start, self.case.start())];
        let mut rounds = 0;
        while let Some((state, position)) = waiting.pop() {
            rounds += 1;
            budget.pace(rounds)?;
            self.reached = self.reached.max(state.at);
            let edges = self.paths.edges(state.node);
            let is_open =
                |node: u32, made: usize| length.is_none_or(|length| self.paths.may_have(node, length - made));
            if edges.is_empty() {
                if found(self.grammar, state.at, state.trail)? {
                    break;
                }
                continue;
            }
            let made = if length.is_some() { state.made + 1 } else { 1 };
            let edges = match self.grammar.first_move.filter(|_| state.made == 0) {
                Some(number) => {
                    edges.iter().find(|edge| edge.number == number).map_or(&[][..], std::slice::from_ref)
                }
                None => &edges,
            };
            let others = waiting.len();
            if self.grammar.shows_play() {
                let target = |number| {
                    let edge = edges.binary_search_by_key(&number, |edge| edge.number).ok()?;
                    Some(edges[edge].to).filter(|&node| is_open(node, made))
                };
                let grammar = &mut *self.grammar;
                self.walker.each_move(&position, &mut |number| target(number).is_some(), &mut |step| {
                    let at = grammar.after_label(state.at, state.made, step.label);
                    let Some((node, at)) = target(step.number).zip(at) else { return };
                    let next =
                        State { node, at, made, trail: grammar.extend(state.trail, state.made, step.label) };
                    if seen.insert(next) {
                        waiting.push((next, (step.to)()));
                    }
                })?;
            } else {
                for edge in edges.iter() {
                    let next = State { node: edge.to, made, ..state };
                    if is_open(edge.to, made) && seen.insert(next) {
                        waiting.push((next, Position(Vec::new())));
                    }
                }
            }
            waiting[others..].reverse();
        }
        Ok(())
    }
}

/// A set of states. Most nodes are met in only one, which then needs no hash.
struct Seen {
    /// By node: the place and the moves of a state with no trail, or `UNMET`.
    first: Vec<[u32; 2]>,
    others: HashSet<State>,
}

const UNMET: [u32; 2] = [u32::MAX; 2];

impl Seen {
    fn new(nodes: usize, budget: &Budget) -> Result<Seen, Failure> {
        Ok(Seen { first: budget.filled(UNMET, nodes)?, others: HashSet::new() })
    }

    /// Whether `state` is new.
    fn insert(&mut self, state: State) -> bool {
        if let (Ok(at), Ok(made), NO_LABELS) =
            (u32::try_from(state.at), u32::try_from(state.made), state.trail)
            && let Some(first) = self.first.get_mut(state.node as usize)
            && (*first == UNMET || *first == [at, made])
        {
            return std::mem::replace(first, [at, made]) == UNMET;
        }
        self.others.insert(state)
    }
}
