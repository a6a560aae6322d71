//! Solving a case: what can be asked, and what comes back.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::count::Count;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{AllPlays, Facts, Graph, LengthRange, Score};
use bestplay_base::tally::Counting;

use super::{Failure, Play, Playable, Position, Promise};

pub trait Solvable: Playable {
    /// The best plays from `from` on, or `None` if no play ends the game.
    fn solve(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure>;

    /// The same, but where a team of machines would refuse it, each of them solves it alone.
    fn solve_anyhow(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        self.solve(from, want, budget)
    }

    /// [`Solvable::solve`] from the start, with the play named.
    fn outcome(&self, want: &Want, budget: &Budget) -> Result<Option<Outcome>, Failure> {
        self.solve(&self.start(), want, budget)?.map(|solved| self.named(solved, budget)).transpose()
    }

    /// What was found from the start, with the play named.
    fn named(
        &self,
        Solved { best, route, count, lengths }: Solved,
        budget: &Budget,
    ) -> Result<Outcome, Failure> {
        let play = route.map(|route| self.label(&self.start(), route, budget)).transpose()?;
        Ok(Outcome { best, count, lengths, play: play.unwrap_or_default() })
    }

    /// The best score and all best plays, or `None` if no play ends the game.
    fn graph(&self, budget: &Budget) -> Result<Option<(Score, Graph)>, Failure>;

    /// The same in the form that suits the game. With parts, a graph can be exponentially larger than that.
    fn all_plays(&self, budget: &Budget) -> Result<Option<(Score, AllPlays)>, Failure> {
        Ok(self.graph(budget)?.map(|(best, graph)| (best, AllPlays::Paths(graph.into()))))
    }

    /// The plays that `check` accepts. With two players, those are the ones in which both play best.
    fn accepted_plays(&self, budget: &Budget) -> Result<Option<AllPlays>, Failure> {
        Ok(self.all_plays(budget)?.map(|(_, plays)| plays))
    }

    /// The same as [`Solvable::all_plays`], but there may be only the first `_limit` plays. They are `None` if there are infinitely many.
    fn first_plays(
        &self,
        _limit: usize,
        budget: &Budget,
    ) -> Result<Option<(Score, Option<AllPlays>)>, Failure> {
        Ok(self.all_plays(budget)?.map(|(best, plays)| (best, plays.is_finite().then_some(plays))))
    }

    /// Visits every position. The text says what was left out, if the game is endless.
    fn explore(&self, goals: Goals, budget: &Budget) -> Result<(Exploration, Option<String>), Failure>;

    /// [`Solvable::explore`] past goals, but sharing its code with [`Solvable::solve`], and so believing `hopeless`.
    fn explore_hopefully(&self, budget: &Budget) -> Result<Exploration, Failure> {
        Ok(self.explore(Goals::Pass, budget)?.0)
    }

    /// Names the moves of `route`, which starts at `from`.
    fn label(&self, from: &Position, route: Route, budget: &Budget) -> Result<Play, Failure>;

    /// What its searches take on trust, if anything.
    fn promise(&self) -> Option<Promise> {
        None
    }

    /// Whether [`Solvable::solve`] can be far quicker than [`Solvable::graph`].
    fn has_tuned_solver(&self) -> bool {
        true
    }

    /// Whether its moves can split it into parts.
    fn has_parts(&self) -> bool {
        false
    }
}

/// What is asked for besides the best score.
#[derive(Clone, Debug, Default)]
pub struct Want {
    pub play: bool,
    pub count: Option<Counting>,
    /// Only the answers of rules files ask for it.
    pub lengths: Extremes,
    pub digits: Digits,
}

/// How much is asked of the value of a game with chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Digits {
    /// What the holes of its answer need.
    #[default]
    Answer,
    /// Its bounds too, though the answer shows only a remainder.
    Bounds,
    All,
}

/// Which of the fewest and the most moves in a best play are asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extremes {
    pub shortest: bool,
    pub longest: bool,
}

impl Extremes {
    pub const NONE: Extremes = Extremes { shortest: false, longest: false };
    pub const BOTH: Extremes = Extremes { shortest: true, longest: true };

    pub fn any(self) -> bool {
        self.shortest || self.longest
    }

    /// What is not asked for is left blank, so that it does not depend on how the rest was found.
    pub fn of(self, lengths: LengthRange) -> LengthRange {
        LengthRange {
            shortest: if self.shortest { lengths.shortest } else { 0 },
            longest: if self.longest { lengths.longest } else { None },
        }
    }
}

impl Want {
    pub const SCORE: Want =
        Want { play: false, count: None, lengths: Extremes::NONE, digits: Digits::Answer };
    /// The score as people are shown it. Where the answer takes a remainder of a mean, [`Want::SCORE`] gives only that remainder.
    pub const VALUE: Want = Want { digits: Digits::Bounds, ..Want::SCORE };
    pub const PLAY: Want = Want { play: true, count: None, lengths: Extremes::NONE, digits: Digits::Answer };

    pub fn and_count(self, counting: Counting) -> Want {
        Want { count: Some(counting), ..self }
    }
}

/// The best score, and what else was wanted.
#[derive(Clone, Debug, Default)]
pub struct Solved {
    pub best: Score,
    pub route: Option<Route>,
    pub count: Option<Count>,
    pub lengths: LengthRange,
}

impl Solved {
    pub fn of_graph(best: Score, graph: &Graph, want: &Want, budget: &Budget) -> Result<Solved, Stopped> {
        Ok(Solved {
            best,
            route: want.play.then(|| graph.first_route()),
            count: want.count.as_ref().map(|counting| graph.count(counting, budget)).transpose()?,
            lengths: if want.lengths.any() {
                want.lengths.of(graph.lengths(budget)?)
            } else {
                LengthRange::default()
            },
        })
    }
}

/// What an answer is made from. The play is empty unless it was wanted.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub best: Score,
    pub count: Option<Count>,
    pub lengths: LengthRange,
    pub play: Play,
}

impl Outcome {
    /// Where nothing was counted, the count is 0.
    pub fn facts(&self) -> Facts {
        Facts {
            best: self.best.clone(),
            count: self.count.clone().unwrap_or(0u8.into()),
            length: self.play.route.length(),
            lengths: self.lengths,
            first_move: self.play.labels().next().unwrap_or_default().to_owned(),
        }
        .with_move_of_value()
    }
}
