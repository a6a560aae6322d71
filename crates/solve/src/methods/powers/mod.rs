//! The method `powers`: a long run of stages that are all alike is one power of the matrix of their moves.
//!
//! The plays go forward one stage at a time, until the compiler proves that the moves do not read the counter from there on to
//! some far stage. All places that plays can come to in such a stage then number the rows and columns of a matrix. A move over
//! several stages waits in between, so the six moves of a die give the six terms of the usual recurrence.
//!
//! See Knuth, *The Art of Computer Programming*, volume 2, "Evaluation of Powers".

mod first_play;
mod matrix;
mod stage;

use std::collections::BTreeMap;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::listener::Obstacle;
use bestplay_base::plays::Graph;
use bestplay_compiler::analyses::{Counter, counters};
use bestplay_compiler::ir::{Bounds, Routine};
use bestplay_compiler::passes::Pipeline;
use bestplay_engine::methods::walk::signed_cost;
use bestplay_engine::methods::{Found, Keep, Reply, Request};
use bestplay_engine::space::Halt;
use first_play::FirstPlay;
use stage::{Front, Place, Stepper};

use super::semiring::{Best, Semiring, with_semiring};
use super::unfit::Miss;
use crate::word_space::{NativeRules, WordSpace};

const TOO_MANY: Miss = Miss::unfit("a stage has too many positions for a matrix");

/// A game with a counter that has a long way to go.
struct Counted<'a> {
    space: &'a dyn WordSpace,
    rules: NativeRules<'a>,
    moves: &'a Routine<'a>,
    counter: Counter,
    is_insisted: bool,
    budget: &'a Budget<'a>,
}

pub(super) fn search(space: &dyn WordSpace, request: &Request, budget: &Budget) -> Result<Reply<i64>, Halt> {
    let tuning = &budget.tuning().powers;
    let Some(rules) = space.rules() else {
        return Ok(Reply::unfit("it takes no `unordered`"));
    };
    let fewest_stages = if request.is_insisted() { 1 } else { tuning.fewest_stages };
    let is_long = |&variable: &usize| rules.instance.allowed[variable].last_index() >= fewest_stages;
    let mut obstacle = Obstacle::new("no counter has far to go in short steps");
    if request.keep == Keep::AllPlays {
        return Ok(Reply::unfit("it finds only the first play"));
    }
    let moves = rules.ends_and_moves(&mut Pipeline::new(budget))?;
    for counter in counters(&moves) {
        if counter.longest_step < tuning.most_places as u64 && is_long(&moves.arrays[counter.array].variable)
        {
            let game =
                Counted { space, rules, moves: &moves, counter, is_insisted: request.is_insisted(), budget };
            match game.answer(request) {
                Ok(found) => return Ok(Reply::Answer(found)),
                Err(Miss::Halted(halt)) => return Err(halt),
                Err(Miss::Unfit(why)) => obstacle = why,
            }
        }
    }
    Ok(Reply::Unfit(obstacle))
}

impl Counted<'_> {
    fn answer(&self, request: &Request) -> Result<Option<Found<i64>>, Miss> {
        let counted = with_semiring!(request.count, semiring => {
            self.solve(semiring)?.map(|(best, ways)| (best, semiring.count(&ways)))
        });
        let Some((best, count)) = counted else { return Ok(None) };
        let mut graph = None;
        if request.keep == Keep::FirstPlay {
            let plays = FirstPlay::default();
            let (_, play) = self.solve(&plays)?.ok_or(Miss::Halted(Halt::Defect("a best play was lost")))?;
            graph = Some(Graph::of_play(&plays.moves(&play, self.budget)?, self.budget)?);
        }
        Ok(Some(Found { best, graph, count }))
    }

    /// The best score, with what `semiring` keeps of the best plays.
    fn solve<S: Semiring>(&self, semiring: &S) -> Result<Option<(i64, S::Ways)>, Miss> {
        let Counted { space, rules, counter, budget, .. } = *self;
        let tuning = &budget.tuning().powers;
        let home = rules.instance.homes[self.moves.arrays[counter.array].variable];
        let mut stepper = Stepper { space, rules, mover: space.mover(), home, semiring, budget };
        let (mut stage, cells) = stepper.unpack(space.start_words());
        self.look_ahead(stage)?;

        let mut front = Front::<S>::from([(Place::At(0, cells), semiring.one_play(0))]);
        let mut lone_stages = 0;
        while front.keys().any(|place| *place != Place::Ended) {
            let mut stages = self.stages_alike(stage)?;
            if stages > 0 {
                front = self.leap(&mut stepper, front, stage, stages)?;
            } else if lone_stages < tuning.most_lone_stages {
                front = stepper.step(front, stage)?;
                lone_stages += 1;
                stages = 1;
            } else {
                return Err(Miss::unfit("too many stages differ from the next"));
            }
            // It can pass the end of the integers only once every play has ended.
            stage = self.after(stage, stages);
        }
        let Some(ended) = front.remove(&Place::Ended) else { return Ok(None) };
        match ended.best() {
            Best::Cost(cost) => {
                let best = signed_cost(cost, space.properties().aim).try_into();
                let best = best.map_err(|_| Miss::Halted(Halt::Overflow))?;
                Ok(Some((best, ended.ways)))
            }
            Best::NoPlay => Ok(None),
            Best::Fails => Err(Miss::unfit("the rules fail at some position")),
        }
    }

    fn after(&self, stage: i64, stages: u64) -> i64 {
        if self.counter.falls {
            stage.saturating_sub_unsigned(stages)
        } else {
            stage.saturating_add_unsigned(stages)
        }
    }

    /// The stages from `stage` on that the counter's type allows.
    fn stages_left(&self, stage: i64) -> u64 {
        let Bounds { low, high } = self.moves.arrays[self.counter.array].bounds();
        stage.abs_diff(if self.counter.falls { low } else { high })
    }

    /// The move that reads the counter within so many `stages` from `stage` on.
    fn reader(&self, stage: i64, stages: u64) -> Result<Option<usize>, Stopped> {
        let last = self.after(stage, stages - 1);
        self.budget.spend(self.budget.tuning().prices.range_analysis);
        self.counter.reader(self.moves, stage.min(last)..=stage.max(last), self.budget)
    }

    /// Most games read their counter everywhere, to look something up. Two looks far ahead show that.
    fn look_ahead(&self, stage: i64) -> Result<(), Miss> {
        let left = self.stages_left(stage);
        let mut reader = None;
        for part in [left / 7 * 3, left / 11 * 7] {
            reader = self.reader(self.after(stage, part), self.shortest_leap().min(left - part + 1))?;
            if reader.is_none() {
                return Ok(());
            }
        }
        let line = reader.and_then(|origin| self.rules.line_of_move(origin));
        let what = if line.is_some() { "reads the counter" } else { "the goal reads the counter" };
        Err(Miss::Unfit(Obstacle { line, what }))
    }

    /// Over fewer stages, range analysis could turn a move that sets the counter into one that shifts it.
    fn shortest_leap(&self) -> u64 {
        self.budget.tuning().powers.shortest_leap.max(self.counter.longest_step + 2)
    }

    /// How many stages from `stage` on are proved to be alike, or 0 if those are too few.
    fn stages_alike(&self, stage: i64) -> Result<u64, Stopped> {
        let mut alike = self.shortest_leap();
        // No move from these stages leaves the type of the counter.
        let most = self.stages_left(stage).saturating_sub(self.counter.longest_step);
        if most < alike || self.reader(stage, alike)?.is_some() {
            return Ok(0);
        }
        // Usually all are.
        let mut tried = most;
        let mut too_many = most + 1;
        while tried > alike {
            match self.reader(stage, tried)? {
                None => alike = tried,
                Some(_) => too_many = tried,
            }
            tried = alike.midpoint(too_many);
        }
        Ok(alike)
    }

    /// Takes `front` over so many `stages`, which are all like `stage`.
    fn leap<S: Semiring>(
        &self,
        stepper: &mut Stepper<S>,
        front: Front<S>,
        stage: i64,
        stages: u64,
    ) -> Result<Front<S>, Miss> {
        let Stepper { semiring, budget, .. } = *stepper;
        let mut places: Vec<Place> = front.keys().cloned().collect();
        let mut numbers: BTreeMap<Place, usize> = places.iter().cloned().zip(0..).collect();
        let mut onward: Vec<Front<S>> = Vec::new();
        while let Some(place) = places.get(onward.len()) {
            let next = stepper.step(Front::<S>::from([(place.clone(), semiring.one_play(0))]), stage)?;
            for place in next.keys() {
                if *numbers.entry(place.clone()).or_insert(places.len()) == places.len() {
                    places.push(place.clone());
                }
            }
            if places.len() > budget.tuning().powers.most_places {
                return Err(TOO_MANY);
            }
            onward.push(next);
        }
        budget.note_total(budget.progress().positions as usize + places.len());
        let prices = &budget.tuning().prices;
        let moves: u64 = onward.iter().map(|next| next.len() as u64).sum();
        let by_stages = (prices.evaluated_move * moves + prices.stage_position * places.len() as u64)
            * self.stages_left(stage);
        let by_powers = prices.matrix_product * (places.len() as u64).pow(3) * stages.ilog2().into();
        if by_powers > by_stages.max(budget.tuning().tables.small) && !self.is_insisted {
            return Err(Miss::unfit("the stages are too few to pay for a matrix of their size"));
        }

        let dense = |front: Front<S>| {
            let mut row = vec![semiring.none(); places.len()];
            for (place, value) in front {
                row[numbers[&place]] = value;
            }
            row
        };
        let row = matrix::times_power(
            dense(front),
            onward.into_iter().map(dense).collect(),
            stages,
            semiring,
            budget,
        )?;
        let row = row.ok_or(Miss::unfit("the exact count is too long"))?;
        budget.listener().took("a power of a matrix");
        Ok(places.into_iter().zip(row).filter(|(_, value)| !value.is_none()).collect())
    }
}
