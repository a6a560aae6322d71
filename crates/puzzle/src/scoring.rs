//! What the scores of a game count, how they add up and compare, and how they are put in words.

use std::fmt::Display;

use bestplay_base::aim::Aim;
use bestplay_base::plays::Score;
use bestplay_language::limits::SCORES;
use bestplay_text::abridged;
use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

/// What one move scores, for each score of its game. For a bottleneck, that is its value after the move.
#[derive(Clone, Copy, Debug)]
pub struct MovePoints(pub [i64; SCORES]);

impl From<i64> for MovePoints {
    fn from(only: i64) -> MovePoints {
        let mut points = [0; SCORES];
        points[0] = only;
        MovePoints(points)
    }
}

#[derive(Clone, Debug)]
pub struct Scoring {
    /// For each score, in the order of comparison: which is best, and what it counts, such as "steps".
    scores: Vec<(Aim, String)>,
    /// Where the first starts, if it is a bottleneck. Positions then hold its value, so a search includes it.
    bottleneck: Option<i64>,
    /// The rules name no score, so every play has 0, and messages do not speak of it.
    is_nominal: bool,
    players: Option<Players>,
}

/// The points of a move are then the mover's, and after them comes 1 if the same player moves again.
#[derive(Clone, Debug)]
pub struct Players {
    pub names: [String; 2],
    /// What a player with no move gets, if that stands in place of a score: 1, 0 or -1.
    pub stuck: Option<i64>,
}

impl Scoring {
    pub fn new(aim: Aim, unit: &str) -> Scoring {
        Scoring { scores: vec![(aim, unit.to_owned())], bottleneck: None, is_nominal: false, players: None }
    }

    pub fn nominal() -> Scoring {
        Scoring { is_nominal: true, ..Scoring::new(Aim::Least, "score") }
    }

    pub fn is_nominal(&self) -> bool {
        self.is_nominal
    }

    pub fn with_bottleneck(self, bottleneck: Option<i64>) -> Scoring {
        Scoring { bottleneck, ..self }
    }

    pub fn with_players(self, players: Players) -> Scoring {
        Scoring { players: Some(players), ..self }
    }

    pub fn players(&self) -> Option<&Players> {
        self.players.as_ref()
    }

    /// Whether two players play only to win.
    pub fn is_under_stuck(&self) -> bool {
        self.players.as_ref().is_some_and(|players| players.stuck.is_some())
    }

    /// The name of who wins, if `score` is that of the first player.
    pub fn winner(&self, score: &Score) -> Option<&str> {
        Some(&self.players.as_ref()?.names[score.winner()?])
    }

    /// With two players, where `score` is the first one's: `Bob wins`, `Bob wins by 2` or `it is a draw`.
    pub fn result(&self, score: &Score) -> String {
        match self.winner(score) {
            None => "it is a draw".to_owned(),
            Some(name) if self.is_under_stuck() => format!("{name} wins"),
            Some(name) => format!("{name} wins by {}", (&score.first).unsigned_abs()),
        }
    }

    /// With one more score, which settles ties.
    pub fn then(mut self, aim: Aim, unit: &str) -> Scoring {
        self.scores.push((aim, unit.to_owned()));
        self
    }

    /// Of the first score.
    pub fn aim(&self) -> Aim {
        self.scores[0].0
    }

    pub fn aims(&self) -> impl Iterator<Item = Aim> {
        self.scores.iter().map(|&(aim, _)| aim)
    }

    pub fn units(&self) -> impl Iterator<Item = &str> {
        self.scores.iter().map(|(_, unit)| &**unit)
    }

    pub fn has_bottleneck(&self) -> bool {
        self.bottleneck.is_some()
    }

    pub fn has_several(&self) -> bool {
        self.scores.len() > 1
    }

    /// The score before any move.
    pub fn start(&self) -> Score {
        Score::new(self.bottleneck.unwrap_or(0).into(), vec![IBig::ZERO; self.scores.len() - 1])
    }

    /// `score` and one more move.
    #[inline]
    pub fn after(&self, score: &Score, MovePoints([first, later @ ..]): MovePoints) -> Score {
        let first = if self.bottleneck.is_some() { first.into() } else { &score.first + first };
        // `check` comes here for each of millions of moves.
        if score.later.is_empty() {
            return first.into();
        }
        let later = score.later.iter().zip(later).map(|(score, points)| score + points);
        Score::new(first, later.collect())
    }

    /// `score` and a move that is made `repeats` times.
    pub fn after_run(
        &self,
        score: &Score,
        MovePoints([first, later @ ..]): MovePoints,
        repeats: &UBig,
    ) -> Score {
        let times = |points: i64| IBig::from(points) * repeats;
        self.joined(score, &Score::new(times(first), later.map(times).into()))
    }

    /// What is left of `score` after a first move. A bottleneck stays.
    pub fn rest(&self, score: &Score, MovePoints([first, later @ ..]): MovePoints) -> Score {
        let first = if self.bottleneck.is_some() { score.first.clone() } else { &score.first - first };
        Score::new(first, score.later.iter().zip(later).map(|(score, points)| score - points).collect())
    }

    /// What is left of `score` after moves that have scored `so_far`. A bottleneck stays.
    pub fn left(&self, score: &Score, so_far: &Score) -> Score {
        let first =
            if self.bottleneck.is_some() { score.first.clone() } else { &score.first - &so_far.first };
        Score::new(
            first,
            score.later.iter().zip(&so_far.later).map(|(score, so_far)| score - so_far).collect(),
        )
    }

    /// The score of some moves, and then of those that a search has found from there.
    pub fn joined(&self, before: &Score, rest: &Score) -> Score {
        let later = before.later.iter().zip(&rest.later).map(|(before, rest)| before + rest);
        let first = if self.bottleneck.is_some() { rest.first.clone() } else { &before.first + &rest.first };
        Score::new(first, later.collect())
    }

    /// Whether `score` is strictly better than `other`.
    pub fn prefers(&self, score: &Score, other: &Score) -> bool {
        for ((aim, _), (one, other)) in self.scores.iter().zip(score.iter().zip(other.iter())) {
            if one != other {
                return aim.prefers(one, other);
            }
        }
        score.later.len() < other.later.len()
    }

    pub fn is_unbounded(&self, score: &Score) -> bool {
        score.later.len() + 1 < self.scores.len()
    }

    /// For each score: how 1 is put, and how any other value is, with `#` in its place.
    pub fn patterns(&self) -> Vec<[String; 2]> {
        self.units().map(|unit| ["1", "#"].map(|value| amount(value.to_owned(), unit))).collect()
    }

    /// A value of the first score, with its unit.
    pub fn amount(&self, value: impl Display) -> String {
        amount(value.to_string(), &self.scores[0].1)
    }

    /// `6 steps`, or `price 5, 2 moves`.
    pub fn in_words(&self, score: &Score) -> String {
        self.amounts(score, IBig::to_string)
    }

    /// The same, with long numbers abridged.
    pub fn in_brief(&self, score: &Score) -> String {
        self.amounts(score, abridged)
    }

    /// The number alone, unless there are several.
    pub fn bare(&self, score: &Score) -> String {
        match &score.mean {
            Some(mean) => mean.text.clone(),
            None if self.is_under_stuck() => {
                score.winner().map_or("draw", |winner| ["win", "loss"][winner]).to_owned()
            }
            None if self.has_several() => self.in_words(score),
            None => score.first.to_string(),
        }
    }

    fn amounts(&self, score: &Score, write: fn(&IBig) -> String) -> String {
        if let Some(mean) = &score.mean {
            return self.amount(&mean.text);
        }
        let values = score.iter().map(write).chain(["unbounded".to_owned()]);
        let amounts: Vec<_> = values.zip(self.units()).map(|(value, unit)| amount(value, unit)).collect();
        amounts.join(", ")
    }
}

/// `6 steps` and `1 step`, or `price 6` for a unit that is no plural.
fn amount(value: String, unit: &str) -> String {
    match unit.strip_suffix('s').filter(|stem| !stem.ends_with('s')) {
        // "pushes" and "enemies" are left alone.
        Some(stem) if value == "1" && (!stem.ends_with('e') || stem == "move") => format!("1 {stem}"),
        Some(_) => format!("{value} {unit}"),
        None => format!("{unit} {value}"),
    }
}
