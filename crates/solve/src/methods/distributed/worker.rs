//! One worker, and the search forwards, a layer at a time. All workers learn the same of each layer.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::exploration::Goals;
use bestplay_base::fault::Fault;
use bestplay_engine::space::Form;
use bestplay_engine::stores::Packing;

use super::post::{Post, Rounds};
use super::sent::Sent;
use super::share::{Share, hash};
use super::team::Exchange;
use crate::word_space::{Mover, WordSpace, each_offer};

pub(super) struct Worker<'a, K> {
    pub(super) space: &'a dyn WordSpace,
    pub(super) budget: &'a Budget<'a>,
    pub(super) post: Post<'a>,
    pub(super) share: Share<K>,
    pub(super) rules: Rules<'a>,
    /// Under `--plain`.
    pub(super) is_plain: bool,
    /// Of its own positions, those that are over, and those with a move that finishes.
    pub(super) goals: Vec<u32>,
    pub(super) finishers: Vec<u32>,
}

pub(super) struct Rules<'a> {
    pub(super) mover: Box<dyn Mover + 'a>,
    pub(super) goals: Goals,
}

/// What all workers have found in the last layer.
pub(super) struct Census {
    pub(super) positions: u64,
    pub(super) has_goal: bool,
    pub(super) has_fault: bool,
}

/// What all workers have found of the moves from a layer.
pub(super) struct Moves {
    pub(super) may_finish: bool,
    pub(super) has_new_position: bool,
    pub(super) has_fault: bool,
    /// The least and the most points, if there is a move.
    pub(super) points: Option<(i64, i64)>,
}

/// What the search may add to its share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Layer,
    Nothing,
}

impl Rules<'_> {
    /// The offers of the moves that the search makes from `position`. `None` if the rules fail there.
    #[inline(always)]
    pub(super) fn offers(&mut self, position: &[u64]) -> Result<Option<&[u64]>, Stopped> {
        unless_faulty(match self.goals {
            Goals::Stop => self.mover.offers(position).map(Option::unwrap_or_default),
            Goals::Pass => self.mover.offers_past_goal(position),
        })
    }

    /// `None` if the rules fail there.
    fn is_over(&mut self, position: &[u64]) -> Result<Option<bool>, Stopped> {
        unless_faulty(self.mover.is_over(position))
    }
}

#[inline(always)]
fn unless_faulty<T>(answer: Result<T, Fault>) -> Result<Option<T>, Stopped> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(fault) => fault.check_limit().map(|()| None),
    }
}

impl<'a, K: Packing> Worker<'a, K> {
    /// The first layer holds the start.
    pub(super) fn new(
        space: &'a dyn WordSpace,
        goals: Goals,
        exchange: &'a mut dyn Exchange,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stopped> {
        let start = space.start_words();
        let mut post = Post::new(exchange, budget);
        // Two builds that pack positions in different ways must not work together.
        let starts = post.gather([hash(start)])?;
        if let Some(other) = starts.iter().position(|other| *other != [hash(start)]) {
            return Err(post.reject(other));
        }
        let mut share = Share::new(start.len());
        if post.owner(hash(start)) == post.index {
            share.add_all(start, budget)?;
        }
        share.close_layer(budget)?;
        let rules = Rules { mover: space.mover(), goals };
        let is_plain = space.properties().form == Form::Opaque;
        Ok(Worker { space, budget, post, share, rules, is_plain, goals: vec![], finishers: vec![] })
    }

    pub(super) fn census(&mut self) -> Result<Census, Stopped> {
        let layer = self.share.layer(self.share.depth());
        let mut has_goal = false;
        let mut has_fault = false;
        for at in layer.clone() {
            self.budget.pace(at)?;
            let is_over = self.share.read(at, |position| self.rules.is_over(position))?;
            has_fault |= is_over.is_none();
            if is_over == Some(true) {
                has_goal = true;
                self.budget.push(&mut self.goals, at as u32)?;
            }
        }
        let [positions, goals, faults] =
            self.post.sum([layer.len() as u32, has_goal.into(), has_fault.into()])?;
        Ok(Census { positions, has_goal: goals > 0, has_fault: faults > 0 })
    }

    /// Makes the moves from the last layer.
    pub(super) fn expand(&mut self, next: Next) -> Result<Moves, Stopped> {
        let width = self.share.width();
        let finishers = self.finishers.len();
        let known = self.share.len();
        let mut sent = Sent::<K>::new(width);
        let mut has_fault = false;
        let mut least = i64::MAX;
        let mut most = i64::MIN;
        let mut rounds = Rounds::over(self.share.layer(self.share.depth()));
        while !rounds.are_over {
            while let Some(at) = rounds.next(&self.post)? {
                let offers = self.share.read(at, |position| self.rules.offers(position))?;
                has_fault |= offers.is_none();
                let mut finishes = false;
                for (position, points) in each_offer(offers.unwrap_or_default(), width) {
                    least = least.min(points);
                    most = most.max(points);
                    finishes |= position.is_none();
                    if let Some(position) = position.filter(|_| next == Next::Layer) {
                        sent.send(position, &mut self.post, self.budget)?;
                    }
                }
                if finishes && next == Next::Layer {
                    self.budget.push(&mut self.finishers, at as u32)?;
                }
            }
            sent.end_round(&self.post);
            for (sender, positions) in rounds.swap(&mut self.post, width)?.iter().enumerate() {
                self.receive(sender, positions)?;
            }
        }
        if next == Next::Layer {
            self.share.close_layer(self.budget)?;
        }
        let may_finish = self.finishers.len() > finishers;
        let has_new_position = self.share.len() > known;
        let notes = [may_finish.into(), has_new_position.into(), has_fault.into(), least as u64, most as u64];
        let all = self.post.gather(notes)?;
        for &[.., their_least, their_most] in &all {
            least = least.min(their_least.cast_signed());
            most = most.max(their_most.cast_signed());
        }
        Ok(Moves {
            may_finish: all.iter().any(|&[may_finish, ..]| may_finish != 0),
            has_new_position: all.iter().any(|&[_, has_new_position, ..]| has_new_position != 0),
            has_fault: all.iter().any(|&[_, _, has_fault, ..]| has_fault != 0),
            points: (least <= most).then_some((least, most)),
        })
    }

    fn receive(&mut self, sender: usize, positions: &[u64]) -> Result<(), Stopped> {
        let known = self.share.len();
        self.share.add_all(positions, self.budget)?;
        self.budget.allow_positions(self.share.len())?;
        if sender == self.post.index {
            return Ok(());
        }
        // Native code trusts each value to lie in its range, and indexes arrays by it.
        let is_sound = |position: &[u64]| {
            self.space.is_position(position) && self.post.owner(hash(position)) == self.post.index
        };
        if (known..self.share.len()).all(|at| self.share.read(at, is_sound)) {
            return Ok(());
        }
        Err(self.post.reject(sender))
    }

    /// Those of its positions at this depth where the rules fail.
    pub(super) fn faults(&mut self, depth: usize) -> Result<Vec<u32>, Stopped> {
        let mut faults = Vec::new();
        for at in self.share.layer(depth) {
            self.budget.pace(at)?;
            if self.share.read(at, |position| self.rules.is_over(position))?.is_none()
                || self.share.read(at, |position| self.rules.offers(position))?.is_none()
            {
                self.budget.push(&mut faults, at as u32)?;
            }
        }
        Ok(faults)
    }
}
