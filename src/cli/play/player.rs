//! What someone who plays can ask for, and what they are told, by keys or by lines alike.

use bestplay_base::budget::{Budget, Limit, Limits, Stopped};
use bestplay_base::plays::Score;
use bestplay_puzzle::scene::Room;
use bestplay_puzzle::{Failure, Session, Step, Want};
use bestplay_tools::view::{Level, Line, position_lines};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    Undo,
    Restart,
    Hint,
    Winnable,
    Next,
    Previous,
}

enum Best {
    NotSought,
    NotFound,
    NoPlay,
    Is(Score),
}

pub(super) struct Player<'a> {
    title: String,
    levels: &'a [Level],
    level: usize,
    pub(super) limits: Limits,
    pub(super) session: Session<'a>,
    best: Best,
}

impl<'a> Player<'a> {
    pub(super) fn new(title: String, levels: &'a [Level], limits: Limits) -> Self {
        let session = Session::new(&*levels[0].case);
        Player { title, levels, level: 0, limits, session, best: Best::NotSought }
    }

    pub(super) fn budget(&self) -> Budget<'static> {
        Budget::new(self.limits, None)
    }

    pub(super) fn has_several_levels(&self) -> bool {
        self.levels.len() > 1
    }

    /// Whether the level has just been opened, and waits for [`Player::seek_best`].
    pub(super) fn is_fresh(&self) -> bool {
        matches!(self.best, Best::NotSought)
    }

    /// A game can be played though its best score is out of reach.
    pub(super) fn seek_best(&mut self, budget: &Budget) -> Result<(), Failure> {
        let case = self.session.case;
        self.best = match case.solve(&case.start(), &Want::SCORE, budget) {
            Err(Failure::Stopped(..) | Failure::Unbounded(..)) => Best::NotFound,
            solved => solved?.map_or(Best::NoPlay, |solved| Best::Is(solved.best)),
        };
        Ok(())
    }

    pub(super) fn heading(&self) -> String {
        let Level { name, case } = &self.levels[self.level];
        match self.levels.len() {
            1 if case.title().is_none() => self.title.clone(),
            1 => format!("{} - {name}", self.title),
            all => format!("{} - {name} (of {all})", self.title),
        }
    }

    pub(super) fn picture(&self, legal: &[Step], room: Room) -> Result<Vec<Line>, Failure> {
        let budget = self.budget();
        let story = self.session.story(None, &budget)?;
        let first = if self.session.steps.is_empty() { legal.first() } else { None };
        let ahead = first.map(|step| self.session.story(Some(step.number), &budget)).transpose()?;
        position_lines(self.session.case, &story, ahead.as_ref(), room, &budget)
    }

    /// The score beside the best.
    pub(super) fn standing(&self) -> Result<String, Failure> {
        let scoring = self.session.case.scoring();
        let score = self.session.score();
        let is_over = self.session.is_over(&self.budget())?;
        if scoring.is_nominal() {
            let moves = self.session.steps.len();
            return Ok(format!("{} move {moves}", if is_over { "solved at" } else { "after" }));
        }
        let best = match &self.best {
            Best::Is(best) if is_over && best == score => "that is the best".to_owned(),
            Best::Is(best) => format!("the best is {}", scoring.bare(best)),
            Best::NoPlay => "no play ends the game".to_owned(),
            Best::NotFound | Best::NotSought => "the best is not known".to_owned(),
        };
        let score = scoring.in_words(score);
        Ok(if is_over { format!("solved with {score}; {best}") } else { format!("{score} so far; {best}") })
    }

    /// The answer in words, if it has one, and the move that is hinted at.
    pub(super) fn obey(
        &mut self,
        request: Request,
        budget: &Budget,
    ) -> Result<(String, Option<Step>), Failure> {
        let made = self.session.steps.len();
        let answer = match request {
            Request::Hint | Request::Winnable => return self.advise(request == Request::Hint, budget),
            Request::Undo if made == 0 => "there is no move to undo",
            Request::Next if self.level + 1 == self.levels.len() => "this is the last level",
            Request::Previous if self.level == 0 => "this is the first level",
            Request::Undo | Request::Restart => {
                self.session.go_back_to(if request == Request::Undo { made - 1 } else { 0 });
                ""
            }
            Request::Next | Request::Previous => {
                self.level = if request == Request::Next { self.level + 1 } else { self.level - 1 };
                self.session = Session::new(&*self.levels[self.level].case);
                self.best = Best::NotSought;
                ""
            }
        };
        Ok((answer.to_owned(), None))
    }

    fn advise(&mut self, names_move: bool, budget: &Budget) -> Result<(String, Option<Step>), Failure> {
        let without_move = |answer: &str| Ok((answer.to_owned(), None));
        if self.session.is_over(budget)? {
            return without_move("the game is over");
        }
        let (total, step) = match self.session.advice(budget) {
            Ok(Some(advice)) => advice,
            Ok(None) => return without_move("the game can no longer be won"),
            Err(Failure::Unbounded(..)) => {
                return without_move("the game can still be won, with as good a score as you like");
            }
            Err(Failure::Stopped(Stopped { limit: Limit::Cancelled, .. }, _)) => {
                return without_move("the search was stopped");
            }
            Err(Failure::Stopped(stopped, _)) => {
                return without_move(&format!("that is not known: {stopped}"));
            }
            Err(failure) => return Err(failure),
        };
        let scoring = self.session.case.scoring();
        let at_best = if scoring.is_nominal() {
            String::new()
        } else {
            format!(", at best with {}", scoring.in_words(&total))
        };
        if self.session.steps.is_empty() {
            self.best = Best::Is(total);
        }
        if names_move && let Some(step) = step {
            return Ok((format!("hint: {}", self.name(&step, &self.session.legal(budget)?)), Some(step)));
        }
        without_move(&format!("the game can still be won{at_best}"))
    }

    /// A move's label, and if that does not tell it from the others, its place among them and what it scores.
    pub(super) fn name(&self, step: &Step, legal: &[Step]) -> String {
        let label = step.label.trim().replace('\n', " ");
        if !label.is_empty()
            && legal.iter().all(|other| other.label != step.label || other.number == step.number)
        {
            return label;
        }
        let scoring = self.session.case.scoring();
        let place = 1 + legal.iter().take_while(|other| other.number != step.number).count();
        let score = scoring.in_words(&scoring.after(self.session.score(), step.points));
        format!("{label} (#{place}, to {score})").trim_start().to_owned()
    }
}
