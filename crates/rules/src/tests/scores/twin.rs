//! Tiny random games with several scores, and their answers by a list of all short plays.

use std::fmt::Write;

use bestplay_base::aim::Aim;
use fastrand::Rng;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

pub(super) struct Edge {
    pub(super) from: usize,
    /// `None` if it finishes the game.
    to: Option<usize>,
    points: Vec<i64>,
}

/// Play starts at 0, and is over at `goal`, the last position.
pub(crate) struct Map {
    goal: usize,
    pub(super) edges: Vec<Edge>,
    aims: Vec<Aim>,
    /// The score that is `moves`.
    moves: Option<usize>,
    /// Where the first score starts, if it is a bottleneck.
    bottleneck: Option<i64>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Answer {
    NoPlay,
    /// With the scores before the one that is.
    Unbounded(Vec<i64>),
    /// Of infinitely many plays, only the first of those with the fewest moves.
    Best {
        scores: Vec<i64>,
        plays: Vec<Vec<usize>>,
        is_infinite: bool,
    },
}

impl Map {
    pub(crate) fn random(seed: u64) -> Map {
        let random = &mut Rng::with_seed(seed);
        let goal = random.usize(2..=4);
        let scores = random.usize(1..=4);
        let aims: Vec<_> =
            (0..scores).map(|_| if random.bool() { Aim::Least } else { Aim::Greatest }).collect();
        let moves = Some(random.usize(..3 * scores)).filter(|&place| place < scores);
        // Many zeros make ties and free cycles, and few gains leave most games bounded.
        let kinds: [&[i64]; 5] = [&[1], &[0, 0, 1], &[0, 1, 2], &[-1, 0, 0, 1, 1], &[-2, -1, 1, 2, 2, 3]];
        let costs: Vec<_> = (0..scores).map(|_| kinds[random.usize(..kinds.len())]).collect();
        let may_go_back = random.u8(..4) > 0;
        let mut edges = Vec::new();
        for from in 0..goal {
            for _ in 0..random.usize(1..=3) {
                let lowest = if may_go_back && random.bool() { 0 } else { from + 1 };
                let to = Some(random.usize(lowest..=goal)).filter(|_| random.u8(..10) > 0);
                let mut points = Vec::new();
                for place in 0..scores {
                    let cost = costs[place][random.usize(..costs[place].len())];
                    let signed = if aims[place] == Aim::Least { cost } else { -cost };
                    points.push(if moves == Some(place) { 1 } else { signed });
                }
                edges.push(Edge { from, to, points });
            }
        }
        let bottleneck = Some(random.i64(-2..=2)).filter(|_| moves != Some(0) && random.u8(..3) == 0);
        Map { goal, edges, aims, moves, bottleneck }
    }

    pub(crate) fn rules(&self) -> String {
        let mut rules = format!("state at: 0..{0}\ngoal at == {0}\n", self.goal);
        for (number, Edge { from, to, points }) in self.edges.iter().enumerate() {
            let _ = write!(rules, "move e{number} {{ require at == {from}; ");
            for place in (0..points.len()).filter(|&place| self.moves != Some(place)) {
                let _ = match self.aims[place] {
                    Aim::Least if self.is_bottleneck(place) => write!(rules, "a = max(a, {}); ", points[0]),
                    Aim::Greatest if self.is_bottleneck(place) => {
                        write!(rules, "a = min({}, a); ", points[0])
                    }
                    _ => write!(rules, "{} += {}; ", NAMES[place], points[place]),
                };
            }
            // A sum shows the analyses that a move advances.
            rules += &to.map_or("finish }\n".into(), |to| format!("at += {} }}\n", to as i64 - *from as i64));
        }
        for (place, aim) in self.aims.iter().enumerate() {
            rules += if place > 0 { " then " } else { "" };
            if place == 0 || *aim != self.aims[place - 1] {
                rules += if *aim == Aim::Least { "minimize " } else { "maximize " };
            }
            if let Some(start) = self.bottleneck.filter(|_| place == 0) {
                let _ =
                    write!(rules, "{} a from {start}", if *aim == Aim::Least { "highest" } else { "lowest" });
                continue;
            }
            rules += if self.moves == Some(place) { "moves" } else { NAMES[place] };
        }
        rules + "\n"
    }

    /// Where `play` has come, or `None` if the game is over.
    pub(super) fn position(&self, play: &[usize]) -> Option<usize> {
        play.last().map_or(Some(0), |&last| self.edges[last].to).filter(|&at| at != self.goal)
    }

    /// The best of the plays that begin with `made`.
    pub(super) fn answer(&self, made: &[usize]) -> Answer {
        // That is enough to reach any cycle, go round it, and end the game.
        let mut plays = Vec::new();
        self.list_plays(&mut made.to_vec(), 2 * self.goal, &mut plays);
        let mut scores = Vec::new();
        for (place, aim) in self.aims.iter().enumerate() {
            let gains =
                |cycle: &[usize]| !self.is_bottleneck(place) && aim.prefers(self.score(place, cycle), 0);
            if plays.iter().any(|play| self.cycles(&play[made.len()..]).any(gains)) {
                return Answer::Unbounded(scores);
            }
            let mut best = None;
            for play in &plays {
                aim.improve(&mut best, self.score(place, play));
            }
            let Some(best) = best else { return Answer::NoPlay };
            plays.retain(|play| self.score(place, play) == best);
            scores.push(best);
        }
        let is_infinite = plays.iter().any(|play| self.cycles(&play[made.len()..]).next().is_some());
        if is_infinite {
            plays = Vec::from_iter(plays.into_iter().min_by_key(Vec::len));
        }
        Answer::Best { scores, plays, is_infinite }
    }

    /// Adds, in order, all that end the game within `left` more moves.
    fn list_plays(&self, play: &mut Vec<usize>, left: usize, plays: &mut Vec<Vec<usize>>) {
        let Some(at) = self.position(play) else { return plays.push(play.clone()) };
        for number in (0..self.edges.len()).filter(|&number| self.edges[number].from == at && left > 0) {
            play.push(number);
            self.list_plays(play, left - 1, plays);
            play.pop();
        }
    }

    fn is_bottleneck(&self, place: usize) -> bool {
        place == 0 && self.bottleneck.is_some()
    }

    fn score(&self, place: usize, play: &[usize]) -> i64 {
        let points = play.iter().map(|&number| self.edges[number].points[place]);
        match (self.bottleneck, self.aims[place]) {
            (Some(start), Aim::Least) if place == 0 => points.fold(start, i64::max),
            (Some(start), Aim::Greatest) if place == 0 => points.fold(start, i64::min),
            _ => points.sum(),
        }
    }

    /// The parts of `play` that come back to where they began.
    fn cycles<'a>(&'a self, play: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
        let parts =
            (0..play.len()).flat_map(move |first| (first..play.len()).map(move |last| &play[first..=last]));
        parts.filter(|part| self.position(part) == Some(self.edges[part[0]].from))
    }
}
