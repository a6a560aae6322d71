//! Someone's own moves, held against the best.

mod two_players;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;
use bestplay_base::work::Work;

use super::parse_moves::Readings;
use super::{Case, Failure, Play, Position, Scoring, Solved, Step, Want};

/// What a search may do before the user is told what is known without it.
pub const QUICK_SEARCH: Work = Work::millis(30);

pub struct Review {
    /// The legal moves that were given.
    pub steps: Vec<Step>,
    /// The score before them, and after each.
    pub scores: Vec<Score>,
    pub is_finished: bool,
    /// Why the next move that was given could not be made.
    pub illegal: Option<String>,
    /// The best score of the game, if any play ends it.
    pub best: Option<Score>,
    pub mistake: Option<Mistake>,
    /// The best score still to be had after all the moves, with the rest of the play unless it is unbounded.
    pub way_on: Option<(Score, Play)>,
    /// With two players, by step. All scores are then the first player's, and the play on is one move.
    pub turns: Vec<Turn>,
}

pub struct Turn {
    pub player: String,
    /// The place of its part among those that were open.
    pub part: usize,
    /// The position after it, in words.
    pub after: String,
}

/// The first move after which the best score can no longer be had.
pub struct Mistake {
    /// The moves before it.
    pub index: usize,
    /// The best score that is left, if the game can still be finished.
    pub left: Option<Score>,
    /// A best way on from just before it.
    pub instead: Play,
}

impl Review {
    /// `moves` are labels between spaces or commas, or joined as the game's answer joins them.
    pub fn new(case: &dyn Case, moves: &str, budget: &Budget) -> Result<Review, Failure> {
        if case.format().has_players {
            return two_players::review(case, moves, true, budget);
        }
        let best = case.solve(&case.start(), &Want::default(), budget)?.map(|solved| solved.best);
        let readings = Readings::new(case, case.start(), moves, budget)?;

        // Where labels are ambiguous, the player meant the reading that leaves the best score.
        let scoring = case.scoring();
        let mut chosen: Option<(usize, Option<(Score, Play)>)> = None;
        for index in readings.furthest() {
            let way_on = way_on(case, readings.position(index), &readings.all[index].score, budget)?;
            let is_better = |known: &Option<(Score, Play)>| match (&way_on, known) {
                (Some((total, _)), Some((known, _))) if total == known => readings.all[index].is_over,
                (Some((total, _)), Some((known, _))) => scoring.prefers(total, known),
                (found, _) => found.is_some(),
            };
            if chosen.as_ref().is_none_or(|(_, known)| is_better(known)) {
                chosen = Some((index, way_on));
            }
        }
        let (index, way_on) = chosen.unwrap_or((0, None));
        let mut review = Review { best, way_on, ..Review::of_reading(case, &readings, index, budget)? };
        if let Some((best, (total, _))) = review.best.as_ref().zip(review.way_on.as_ref())
            && scoring.prefers(total, best)
        {
            return Err(super::beaten(case, best, total));
        }
        review.mistake = review.find_mistake(case, budget)?;
        Ok(review)
    }

    /// What needs no search: the legal moves, their score, and why the next is illegal. It has no `best`, no `mistake`
    /// and no `way_on`.
    pub fn without_search(case: &dyn Case, moves: &str, budget: &Budget) -> Result<Review, Failure> {
        if case.format().has_players {
            return two_players::review(case, moves, false, budget);
        }
        let readings = Readings::new(case, case.start(), moves, budget)?;
        let scoring = case.scoring();
        let chosen = readings.furthest().into_iter().reduce(|chosen, index| {
            let [known, this] = [chosen, index].map(|index| &readings.all[index]);
            let is_better = match this.is_over == known.is_over {
                true => scoring.prefers(&this.score, &known.score),
                false => this.is_over,
            };
            if is_better { index } else { chosen }
        });
        Review::of_reading(case, &readings, chosen.unwrap_or(0), budget)
    }

    fn of_reading(
        case: &dyn Case,
        readings: &Readings,
        index: usize,
        budget: &Budget,
    ) -> Result<Review, Failure> {
        let scoring = case.scoring();
        let steps = readings.steps(index);
        let mut scores = vec![scoring.start()];
        for (made, step) in steps.iter().enumerate() {
            scores.push(scoring.after(&scores[made], step.points));
        }
        Ok(Review {
            steps,
            scores,
            is_finished: readings.all[index].is_over,
            illegal: readings.refusal(index, 0, budget)?,
            best: None,
            mistake: None,
            way_on: None,
            turns: Vec::new(),
        })
    }

    /// Whether the moves finish the game, and their score.
    pub fn state(&self, scoring: &Scoring) -> String {
        match (scoring.is_nominal(), self.is_finished) {
            (_, true) if scoring.players().is_some() => format!("finished: {}", scoring.result(self.score())),
            (_, false) if scoring.is_under_stuck() => "not finished".to_owned(),
            (true, true) => "finished".to_owned(),
            (true, false) => "not finished".to_owned(),
            (false, true) => format!("finished with {}", scoring.in_words(self.score())),
            (false, false) => format!("not finished, with {}", scoring.in_words(self.score())),
        }
    }

    pub fn score(&self) -> &Score {
        &self.scores[self.steps.len()]
    }

    /// What the moves come to, in a few lines.
    pub fn verdict(&self, scoring: &Scoring) -> Vec<String> {
        if scoring.players().is_some() {
            return two_players::verdict(self, scoring);
        }
        let state = self.state(scoring);
        let best = match &self.best {
            Some(best) if self.is_finished && best == self.score() => "that is the best".to_owned(),
            Some(best) => format!("the best is {}", scoring.bare(best)),
            None => "no play ends the game".to_owned(),
        };
        let is_all_said = scoring.is_nominal() && self.best.is_some();
        let mut lines = vec![if is_all_said { state } else { format!("{state}; {best}") }];
        if let Some(Mistake { index, left, instead }) = &self.mistake {
            let left = left.as_ref().map_or("the game cannot be finished".into(), |left| {
                format!("the best is {}", scoring.bare(left))
            });
            lines.push(format!(
                "move {}, `{}`, is the first that lost something: after it {left}",
                index + 1,
                self.steps[*index].shown()
            ));
            lines.push(format!("better from move {}: {}", index + 1, instead.brief()));
        }
        if let Some((total, play)) =
            self.way_on.as_ref().filter(|(total, _)| !self.is_finished && !scoring.is_unbounded(total))
        {
            lines.push(match scoring.is_nominal() {
                true => format!("a way on: {}", play.brief()),
                false => format!("the best way on, for {} in all: {}", scoring.in_words(total), play.brief()),
            });
        }
        lines
    }

    /// What can still be had never gets better along a play, so halving finds where it first drops.
    fn find_mistake(&self, case: &dyn Case, budget: &Budget) -> Result<Option<Mistake>, Failure> {
        let mut left = self.way_on.as_ref().map(|(total, _)| total.clone());
        if left == self.best {
            return Ok(None);
        }
        let position = |moves: usize| case.end_of(&self.steps[..moves]);
        let mut kept = 0;
        let mut lost = self.steps.len();
        while kept + 1 < lost {
            let middle = kept.midpoint(lost);
            let solved = solve_on(case, &position(middle), &self.scores[middle], &Want::SCORE, budget)?;
            match solved.map(|solved| solved.best) {
                total if total == self.best => kept = middle,
                total => (lost, left) = (middle, total),
            }
        }
        let instead = way_on(case, &position(kept), &self.scores[kept], budget)?;
        Ok(instead.map(|(_, instead)| Mistake { index: kept, left, instead }))
    }
}

/// The best score to be had from a position that was reached with `score`, and the moves to it.
fn way_on(
    case: &dyn Case,
    from: &Position,
    score: &Score,
    budget: &Budget,
) -> Result<Option<(Score, Play)>, Failure> {
    let Some(solved) = solve_on(case, from, score, &Want::PLAY, budget)? else { return Ok(None) };
    Ok(Some((solved.best, case.label(from, solved.route.unwrap_or_default(), budget)?)))
}

/// Solves from a position that was reached with `score`, which the best then includes. Off the best plays a
/// later score can be unbounded, and is left out.
pub(super) fn solve_on(
    case: &dyn Case,
    from: &Position,
    score: &Score,
    want: &Want,
    budget: &Budget,
) -> Result<Option<Solved>, Failure> {
    let solved = match case.solve(from, want, budget) {
        Err(Failure::Unbounded(_, Some(best))) => Some(Solved { best, ..Solved::default() }),
        solved => solved?,
    };
    Ok(solved.map(|solved| Solved { best: case.scoring().joined(score, &solved.best), ..solved }))
}
