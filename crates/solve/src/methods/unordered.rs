//! Searches a space that keeps one position of each kind, and turns what it finds into real moves.
//!
//! Plays of the two games match one to one, so the score and the count carry over. The order of moves does not: the
//! best plays are walked again from the real start. Wherever two positions of one kind are at hand, they are compared.
//!
//! This is symmetry reduction by canonical forms. See Ip and Dill, "Better verification through symmetry" (1996).

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::plays::{Builder, Graph};
use bestplay_base::random::Random;
use bestplay_engine::methods::{Found, Keep, Request, Searched};
use bestplay_engine::search::best_among;
use bestplay_engine::space::Halt;
use bestplay_engine::stores::WordSet;
use bestplay_language::limits::SCORES;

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
    /// By score.
    points: [i64; SCORES],
    next: Vec<u64>,
}

type Effect<'a> = (&'a Option<Vec<u64>>, [i64; SCORES]);

impl Move {
    fn effect(&self) -> Effect<'_> {
        (&self.kind, self.points)
    }
}

/// The reasons for which a real position is wanted, as bits: it lies on one of the first plays, on the first of the shortest,
/// or on the first of the longest.
type Roles = u64;
const FIRST: Roles = 1;
const EXTREMES: [Roles; 2] = [2, 4];

/// Which plays of the sorted game are made real. All of them can take as many times its positions as the rows have orders.
struct Selection {
    /// So many of the first. From each position, moves are taken until they begin that many plays.
    plays: usize,
    /// By node: the plays from there on, up to the greatest `usize`. Empty unless several are wanted, but not all.
    ways: Vec<usize>,
    /// By node: the fewest and the most moves to an end. Empty unless a shortest and a longest play must be added.
    lengths: Vec<[u32; 2]>,
    /// By node: the fewest moves to an end. Empty unless one of infinitely many plays is wanted, the first with the fewest.
    moves_left: Vec<u32>,
}

impl Selection {
    fn new(kept: &Graph, request: Request, budget: &Budget) -> Result<Selection, Stopped> {
        let mut selection =
            Selection { plays: 1, ways: Vec::new(), lengths: Vec::new(), moves_left: Vec::new() };
        match (request.keep, kept.order()) {
            (Keep::AllPlays, _) if request.most_plays == usize::MAX => selection.plays = usize::MAX,
            (_, None) => selection.moves_left = kept.moves_left(budget)?,
            (Keep::AllPlays, Some(order)) => {
                selection.plays = request.most_plays.max(1);
                selection.lengths = kept.lengths_left(budget)?;
                selection.ways = budget.filled(1, kept.len())?;
                for &node in order.iter().rev() {
                    let onward = kept.edges(node).iter().map(|edge| selection.ways[edge.to as usize]);
                    selection.ways[node as usize] = onward.reduce(usize::saturating_add).unwrap_or(1);
                }
            }
            (Keep::Score | Keep::FirstPlay, Some(_)) => {}
        }
        Ok(selection)
    }

    fn roles_of_start(&self) -> Roles {
        if self.lengths.is_empty() { FIRST } else { FIRST | EXTREMES[0] | EXTREMES[1] }
    }

    /// The roles that the next real move passes on, which goes from the node `from` to `to`. It takes from `roles` those
    /// that no later move of its position is to get, and adds the plays that it begins to `begun`.
    fn pass_on(&self, roles: &mut Roles, begun: &mut usize, [from, to]: [usize; 2]) -> Roles {
        if !self.moves_left.is_empty() && self.moves_left[to] >= self.moves_left[from] {
            return 0;
        }
        let mut passed = *roles & FIRST;
        *begun = begun.saturating_add(self.ways.get(to).copied().unwrap_or(1));
        if *begun >= self.plays {
            *roles &= !FIRST;
        }
        for (end, role) in EXTREMES.into_iter().enumerate() {
            if *roles & role != 0 && self.lengths[to][end] + 1 == self.lengths[from][end] {
                passed |= role;
                *roles &= !role;
            }
        }
        passed
    }
}

pub(super) struct Lifter<'a> {
    symmetry: &'a dyn Symmetry,
    mover: Box<dyn Mover + 'a>,
    /// Those of the later scores, if the plays have been chosen by them too.
    later: Vec<Box<dyn Mover + 'a>>,
    random: Random,
    budget: &'a Budget<'a>,
}

/// What to ask of the sorted game. Its first play need not be the real one, and some play is always walked as a test.
pub(super) fn request_for(request: Request) -> Request {
    Request { keep: if request.keep == Keep::Score { Keep::FirstPlay } else { Keep::AllPlays }, ..request }
}

impl<'a> Lifter<'a> {
    pub(super) fn new(symmetry: &'a dyn Symmetry, budget: &'a Budget<'a>) -> Self {
        Lifter {
            symmetry,
            mover: symmetry.unsorted_mover(),
            later: Vec::new(),
            random: Random::new(0),
            budget,
        }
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
        found.graph = Some(self.graph(&graph, &Selection::new(&graph, request, self.budget)?)?);
        Ok(Some(found))
    }

    /// The same for the plays that are also best in the `later` scores, with the total of each. `searched` has all that are best in
    /// the first. Ties are settled in the sorted game, so that only the plays that are left need be made real.
    pub(super) fn settled(
        mut self,
        searched: Searched<i64>,
        later: &'a [Box<dyn Symmetry + 'a>],
        request: Request,
    ) -> Searched<Vec<i64>> {
        let Some(mut found) = searched? else { return self.checked(Ok(None)) };
        let mut totals = vec![found.best];
        for score in later {
            let plays = found.graph.ok_or(DEFECT)?;
            let points = score.points_along(&plays)?;
            found = best_among(plays, points, score.properties().aim, Keep::AllPlays, self.budget)?
                .ok_or(DEFECT)?;
            totals.push(found.best);
            self.later.push(score.unsorted_mover());
        }
        self.found(Ok(Some(found.map(|_| totals))), request)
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
            let points = std::array::from_fn(|score| if score == 0 { points } else { 0 });
            moves.push(Move { kind, points, next: next.unwrap_or_default().to_vec() });
        }
        for (score, mover) in (1..).zip(&mut self.later) {
            let offers = match mover.offers_past_goal(position) {
                Ok(offers) => offers,
                Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
                Err(_) => return Err(DEFECT),
            };
            for (made, (_, points)) in moves.iter_mut().zip(each_offer(offers, position.len())) {
                made.points[score] = points;
            }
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

    /// The real plays for some of those of `kept`.
    fn graph(&mut self, kept: &Graph, selection: &Selection) -> Result<Graph, Halt> {
        let budget = self.budget;
        let mut builder = Builder::default();
        // Each with its roles as a last word.
        let words = self.symmetry.unsorted_start().len();
        let mut positions = WordSet::new(words + 1);
        positions.add(&[self.symmetry.unsorted_start(), &[selection.roles_of_start()]].concat(), budget)?;
        // By the number of a position: its node, and the node of its kind.
        let mut nodes = vec![(builder.node(budget)?, kept.start)];
        let mut done = 0;
        while let Some(&(node, kind)) = nodes.get(done) {
            let position = positions.get(done as u32)[..words].to_vec();
            let mut roles = positions.get(done as u32)[words];
            done += 1;
            let mut edges = kept.edges(kind).to_vec();
            if edges.is_empty() || done as u64 <= LONGEST_WALK {
                self.try_out(&position)?;
            }
            if edges.is_empty() {
                continue;
            }
            let [real, sorted] = self.both_moves(&position)?;
            let effect = |number: u32| sorted.get(number as usize).map(Move::effect);
            edges.sort_by_key(|edge| effect(edge.number));
            let mut begun = 0;
            for (number, made) in (0..).zip(&real) {
                let Ok(at) = edges.binary_search_by_key(&Some(made.effect()), |edge| effect(edge.number))
                else {
                    continue;
                };
                let passed =
                    selection.pass_on(&mut roles, &mut begun, [kind as usize, edges[at].to as usize]);
                if passed == 0 {
                    continue;
                }
                if made.kind.is_some() {
                    let (to, is_new) = positions.add(&[&made.next[..], &[passed]].concat(), budget)?;
                    if is_new {
                        budget.push(&mut nodes, (builder.node(budget)?, edges[at].to))?;
                    }
                    builder.link(node, number, nodes[to as usize].0, budget)?;
                } else {
                    builder.link_to_end(node, number, budget)?;
                }
            }
        }
        Ok(builder.finish(0, budget)?)
    }
}

fn effects(moves: &[Move]) -> Vec<Effect<'_>> {
    let mut effects: Vec<_> = moves.iter().map(Move::effect).collect();
    effects.sort_unstable();
    effects
}
