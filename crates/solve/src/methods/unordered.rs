//! Searches a space that keeps one position of each kind, and turns what it finds into real moves.
//!
//! Plays of the two games match one to one, so the score and the count carry over. The order of moves does not: the
//! best plays are walked again from the real start. Wherever two positions of one kind are at hand, they are compared.
//!
//! This is symmetry reduction by canonical forms. See Ip and Dill, "Better verification through symmetry" (1996).

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_base::plays::{Builder, Graph};
use bestplay_base::random::Random;
use bestplay_engine::methods::{Found, Keep, Request};
use bestplay_engine::space::Halt;
use bestplay_engine::stores::WordSet;

use crate::word_space::{Mover, Symmetry, each_offer};

const DEFECT: Halt = Halt::Defect("a play of the sorted game has no real twin");

/// The promise is tried on one position for so many that were searched, within these limits.
const SEARCHED_PER_SAMPLE: u64 = 256;
const FEWEST_SAMPLES: u64 = 16;
const MOST_SAMPLES: u64 = 1024;
/// The random walk that gives them starts again after so many moves.
const LONGEST_WALK: u64 = 64;

/// What can happen at a position.
#[derive(PartialEq)]
enum Future {
    Over,
    Fault,
    Moves(Vec<Move>),
}

#[derive(PartialEq)]
struct Move {
    /// The position that it leads to, sorted. `None` if it finishes.
    kind: Option<Vec<u64>>,
    points: i64,
    next: Vec<u64>,
}

impl Move {
    fn effect(&self) -> (&Option<Vec<u64>>, i64) {
        (&self.kind, self.points)
    }
}

pub(super) struct Lifter<'a> {
    symmetry: &'a dyn Symmetry,
    mover: Box<dyn Mover + 'a>,
    random: Random,
    budget: &'a Budget<'a>,
}

/// What to ask of the sorted game. Its first play need not be the real one, and some play is always walked as a test.
pub(super) fn request_for(request: Request) -> Request {
    Request { keep: if request.keep == Keep::Score { Keep::FirstPlay } else { Keep::AllPlays }, ..request }
}

impl<'a> Lifter<'a> {
    pub(super) fn new(symmetry: &'a dyn Symmetry, budget: &'a Budget<'a>) -> Self {
        Lifter { symmetry, mover: symmetry.unsorted_mover(), random: Random::new(0), budget }
    }

    /// `searched` answers [`request_for`] this request.
    pub(super) fn found<P>(
        &mut self,
        searched: Result<Option<Found<P>>, Halt>,
        request: Request,
    ) -> Result<Option<Found<P>>, Halt> {
        let Some(mut found) = self.checked(searched)? else { return Ok(None) };
        let graph = found.graph.take().ok_or(DEFECT)?;
        if let (Some(counting), None) = (request.count, &found.count) {
            found.count = Some(graph.count(counting, self.budget)?);
        }
        found.graph = Some(self.graph(&graph, request.keep == Keep::AllPlays)?);
        Ok(Some(found))
    }

    /// Tries the promise on a sample, and gives the real moves to an error.
    pub(super) fn checked<T>(&mut self, searched: Result<T, Halt>) -> Result<T, Halt> {
        if !matches!(searched, Err(Halt::Stopped(_) | Halt::Refused(_))) {
            self.sample()?;
        }
        let mut at = self.symmetry.unsorted_start().to_vec();
        match searched {
            Err(Halt::Fault(route)) => {
                let route = self.route(&mut at, &route)?;
                self.compare(&at, &self.sorted(&at))?;
                Err(Halt::Fault(route))
            }
            Err(Halt::HighEstimate(route)) => Err(Halt::HighEstimate(self.route(&mut at, &route)?)),
            Err(Halt::Cycle { lead_in, cycle }) => {
                // A round may end with the rows in another order, but some order must come again.
                let mut lead_in = self.route(&mut at, &lead_in)?;
                let mut starts = WordSet::new(at.len());
                let first = lead_in.len();
                loop {
                    let (round, is_new) = starts.add(&at, self.budget)?;
                    if !is_new {
                        let cycle = lead_in.split_off(first + round as usize * cycle.len());
                        return Err(Halt::Cycle { lead_in, cycle });
                    }
                    lead_in.extend(self.route(&mut at, &cycle)?);
                }
            }
            other => other,
        }
    }

    fn sorted(&self, position: &[u64]) -> Vec<u64> {
        let mut sorted = position.to_vec();
        self.symmetry.sort(&mut sorted);
        sorted
    }

    fn future(&mut self, position: &[u64]) -> Result<Future, Halt> {
        self.budget.check()?;
        let offers = match self.mover.offers(position) {
            Ok(Some(offers)) => offers,
            Ok(None) => return Ok(Future::Over),
            Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) => return Ok(Future::Fault),
        };
        let mut moves = Vec::new();
        for (next, points) in each_offer(offers, position.len()) {
            let mut kind = next.map(<[u64]>::to_vec);
            if let Some(kind) = &mut kind {
                self.symmetry.sort(kind);
            }
            moves.push(Move { kind, points, next: next.unwrap_or_default().to_vec() });
        }
        Ok(Future::Moves(moves))
    }

    /// The futures of two positions of one kind, which must be alike.
    fn compare(&mut self, one: &[u64], other: &[u64]) -> Result<[Future; 2], Halt> {
        let futures = [self.future(one)?, self.future(other)?];
        let may_be_cut =
            |future: &Future| self.symmetry.has_hopeless() && *future == Future::Moves(Vec::new());
        let are_alike = match &futures {
            _ if futures.iter().any(may_be_cut) && !futures.contains(&Future::Over) => true,
            [Future::Moves(ours), Future::Moves(theirs)] => effects(ours) == effects(theirs),
            [ours, theirs] => ours == theirs,
        };
        if are_alike { Ok(futures) } else { Err(self.breach(one, other)) }
    }

    fn breach(&self, one: &[u64], other: &[u64]) -> Halt {
        Halt::Asymmetry(Box::new([one, other].map(|position| self.symmetry.cells(position))))
    }

    /// Compares a position with some of its kind, and returns its future.
    fn try_out(&mut self, position: &[u64]) -> Result<Future, Halt> {
        let mut other = position.to_vec();
        for _ in 0..2 {
            self.symmetry.shuffle(&mut other, &mut self.random);
            self.compare(position, &other)?;
        }
        let [future, _] = self.compare(position, &self.sorted(position))?;
        Ok(future)
    }

    fn sample(&mut self) -> Result<(), Halt> {
        let samples =
            (self.budget.progress().positions / SEARCHED_PER_SAMPLE).clamp(FEWEST_SAMPLES, MOST_SAMPLES);
        let mut at = None;
        for sample in 0..samples {
            let position = match at.take() {
                Some(onward) if sample % LONGEST_WALK != 0 => onward,
                _ => self.symmetry.unsorted_start().to_vec(),
            };
            if let Future::Moves(mut moves) = self.try_out(&position)? {
                moves.retain(|made| made.kind.is_some());
                if !moves.is_empty() {
                    at = Some(moves.swap_remove(self.random.below(moves.len() as u64) as usize).next);
                }
            }
        }
        Ok(())
    }

    /// The moves from a position, and those from its sorted form.
    fn both_moves(&mut self, position: &[u64]) -> Result<[Vec<Move>; 2], Halt> {
        let sorted = self.sorted(position);
        match self.compare(position, &sorted)? {
            [Future::Moves(real), Future::Moves(kept)] if real.len() == kept.len() => Ok([real, kept]),
            _ => Err(self.breach(position, &sorted)),
        }
    }

    /// The real moves for those of the sorted game. `at` is moved along them.
    fn route(&mut self, at: &mut Vec<u64>, numbers: &[u32]) -> Result<Vec<u32>, Halt> {
        let mut route = Vec::new();
        for &number in numbers {
            let [real, kept] = self.both_moves(at)?;
            let wanted = kept.get(number as usize).ok_or(DEFECT)?.effect();
            let number = real.iter().position(|made| made.effect() == wanted).ok_or(DEFECT)?;
            at.clone_from(&real[number].next);
            route.push(number as u32);
        }
        Ok(route)
    }

    /// The real plays for those of `kept`, or only the first.
    fn graph(&mut self, kept: &Graph, takes_all: bool) -> Result<Graph, Halt> {
        let budget = self.budget;
        // Of infinitely many plays, the first is among those with the fewest moves.
        let moves_left =
            (!takes_all && kept.order().is_none()).then(|| kept.moves_left(budget)).transpose()?;
        let mut builder = Builder::default();
        let mut positions = WordSet::new(self.symmetry.unsorted_start().len());
        positions.add(self.symmetry.unsorted_start(), budget)?;
        // By the number of a position: its node, and the node of its kind.
        let mut nodes = vec![(builder.node(budget)?, kept.start)];
        let mut done = 0;
        while let Some(&(node, kind)) = nodes.get(done) {
            let position = positions.get(done as u32).to_vec();
            done += 1;
            let mut edges = kept.edges(kind).to_vec();
            if edges.is_empty() || done as u64 <= LONGEST_WALK {
                self.try_out(&position)?;
            }
            if edges.is_empty() {
                continue;
            }
            if let Some(left) = &moves_left {
                edges.retain(|edge| left[edge.to as usize] < left[kind as usize]);
            }
            let [real, sorted] = self.both_moves(&position)?;
            let effect = |number: u32| sorted.get(number as usize).map(Move::effect);
            edges.sort_by_key(|edge| effect(edge.number));
            for (number, made) in (0..).zip(&real) {
                let Ok(at) = edges.binary_search_by_key(&Some(made.effect()), |edge| effect(edge.number))
                else {
                    continue;
                };
                if made.kind.is_some() {
                    let (to, is_new) = positions.add(&made.next, budget)?;
                    if is_new {
                        budget.push(&mut nodes, (builder.node(budget)?, edges[at].to))?;
                    }
                    builder.link(node, number, nodes[to as usize].0, budget)?;
                } else {
                    builder.link_to_end(node, number, budget)?;
                }
                if !takes_all {
                    break;
                }
            }
        }
        Ok(builder.finish(0, budget)?)
    }
}

fn effects(moves: &[Move]) -> Vec<(&Option<Vec<u64>>, i64)> {
    let mut effects: Vec<_> = moves.iter().map(Move::effect).collect();
    effects.sort_unstable();
    effects
}
