//! Tries the methods that were chosen, until one answers.

use super::choice::{self, Choice};
use super::list::{Fit, Method};
use super::{Attempt, Keep, Request, Searched, bellman_ford};
use crate::base::budget::{Budget, Limit, Stopped};
use crate::base::listener::{Obstacle, Report};
use crate::engine::space::{Form, Halt, Space};
use crate::engine::word_space::WordSpace;

type Outcome<S> = (Searched<S>, Option<Report>);

struct Turns<'a, S> {
    choice: Choice,
    space: &'a S,
    no_table: Option<Obstacle>,
}

pub(super) fn try_in_turn<S: Space>(
    choice: Choice,
    space: &S,
    request: Request,
    budget: &Budget,
) -> Outcome<S> {
    let traits = space.traits();
    let mut turns = Turns { choice, space, no_table: None };
    if let (Form::WarmUp, Fit::Impossible(obstacle)) = (traits.form, (Method::Table.entry().fit)(&traits)) {
        turns.no_table = Some(obstacle).filter(|_| choice == Choice::Automatic);
    }
    match choice::choose(choice, &traits) {
        Ok(mut candidates) => {
            let is_sorted = space.as_words().and_then(WordSpace::symmetry).is_some();
            if let Some(bfs) = candidates.iter_mut().find(|(method, _)| *method == Method::Bfs)
                && is_sorted
                && traits.equal_costs
                && choice == Choice::Automatic
                && request.keep == Keep::AllPlays
            {
                *bfs = (
                    Method::Dijkstra,
                    "sorting rows makes moves dear, so the best are kept and not made again",
                );
            }
            turns.take(&candidates, Request { is_insisted: choice.name().is_some(), ..request }, budget)
        }
        Err(obstacle) => turns.refusal(obstacle),
    }
}

/// Whether another method might get further.
pub(super) fn is_out_of_room(halt: &Halt) -> bool {
    matches!(halt, Halt::Stopped(Stopped { limit: Limit::Positions | Limit::Memory(_), .. }))
}

fn is_out_of_memory(halt: &Halt) -> bool {
    matches!(halt, Halt::Stopped(Stopped { limit: Limit::Memory(_), .. }))
}

impl<S: Space> Turns<'_, S> {
    fn take(
        &mut self,
        mut candidates: &[(Method, &'static str)],
        mut request: Request,
        budget: &Budget,
    ) -> Outcome<S> {
        let mut last_obstacle = Obstacle::new("");
        // What the later methods have come to, if a trial has shown that.
        let mut out_of_memory = None;
        while let &[(method, reason), ref later @ ..] = candidates {
            budget.note(0, None);
            let obstacle = match method.search(self.space, &request, budget) {
                Ok(Attempt::Done(found)) => return self.outcome(Ok(found), method, reason, budget),
                Ok(Attempt::GainAndCycle(states)) if !request.is_insisted => {
                    let aim = self.space.traits().aim;
                    let searched = bellman_ford::solve(&states, aim, request.keep_for_count(), budget);
                    let reason = "a visit of every position met a cycle, and a move that gains";
                    return self.outcome(searched, Method::BellmanFord, reason, budget);
                }
                Ok(Attempt::WrongGuess | Attempt::GainAndCycle(_)) => {
                    Obstacle::new(method.entry().wrong_guess)
                }
                Ok(Attempt::Unfit(obstacle)) => obstacle,
                Ok(Attempt::UnlessSparse(positions)) => {
                    let sparse = Obstacle::new("too few of its cells are needed");
                    if positions < budget.most_positions() {
                        self.note_no_table(method, sparse);
                        let trial = budget.for_trial(positions);
                        let outcome = self.take(later, request, &trial);
                        match &outcome.0 {
                            Err(halt) if is_out_of_memory(halt) => out_of_memory = Some(outcome),
                            Err(halt) if is_out_of_room(halt) => {}
                            _ => {
                                budget.note_total(trial.progress().positions as usize);
                                return outcome;
                            }
                        }
                        request.fewest_positions = positions;
                        continue;
                    }
                    sparse
                }
                Err(halt) if method.fills_table() && !request.is_insisted && is_out_of_memory(&halt) => {
                    Obstacle::new("it does not fit in memory")
                }
                Err(halt) => return self.outcome(Err(halt), method, reason, budget),
            };
            self.note_no_table(method, obstacle);
            if let Some((searched, report)) = out_of_memory {
                return (searched, report.map(|report| Report { no_table: self.no_table, ..report }));
            }
            last_obstacle = obstacle;
            candidates = later;
        }
        // Only a method that is insisted on has none behind it.
        self.refusal(last_obstacle)
    }

    fn note_no_table(&mut self, method: Method, obstacle: Obstacle) {
        if method == Method::Table {
            self.no_table = Some(obstacle);
        }
    }

    fn outcome(
        &self,
        searched: Searched<S>,
        method: Method,
        reason: &'static str,
        budget: &Budget,
    ) -> Outcome<S> {
        let report = Report {
            prevented: choice::prevented(self.choice, method, &self.space.traits()),
            no_table: self.no_table.filter(|_| !matches!(method, Method::Dominance | Method::Table)),
            ..Report::new(method.name(), reason, Some(budget.progress().positions))
        };
        (searched, Some(report))
    }

    fn refusal(&self, obstacle: Obstacle) -> Outcome<S> {
        (Err(Halt::Refused(self.choice.refusal(obstacle).into())), None)
    }
}
