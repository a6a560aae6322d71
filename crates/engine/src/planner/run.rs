//! The loop that takes the planner's steps.

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::listener::Report;
use bestplay_base::work::Work;

use super::attempt::{Attempt, End, Job, PlanStep};
use super::report::report;
use super::situation::{Question, Situation};
use crate::methods::{Found, Reply};
use crate::space::{Halt, Properties};

/// Runs the methods on one game.
pub trait Executor<P> {
    /// A search from the start is to pause once the budget has spent `pause_at`.
    fn attempt(&mut self, step: &PlanStep, pause_at: Work) -> Result<Reply<P>, Halt>;

    /// Frees what a paused search holds.
    fn drop_paused(&mut self) {}

    /// A more exact reason for the method that has answered, if that has several techniques.
    fn technique(&self) -> Option<&'static str> {
        None
    }
}

/// The best plays, or `None` if no play ends the game. Also how the search went, unless the method that was insisted on
/// is refused.
pub fn run<P>(
    properties: Properties,
    question: Question,
    executor: &mut dyn Executor<P>,
    budget: &Budget,
) -> (Result<Option<Found<P>>, Halt>, Option<Report>) {
    let at_first = Situation {
        properties,
        question,
        attempts: &[],
        work_left: budget.work_left(),
        tuning: budget.tuning(),
    };
    let refused = |obstacle| (Err(Halt::Refused(question.choice.refusal(obstacle).into())), None);
    if let Some(obstacle) = at_first.refusal() {
        return refused(obstacle);
    }
    budget.note_aim(properties.aim);
    let began = budget.spent();
    let mut attempts: Vec<Attempt> = Vec::new();
    // The job and the positions of the search that is paused.
    let mut paused: Option<(Job, u64)> = None;
    // The place of the last attempt that filled the memory, and how.
    let mut filled: Option<(usize, Stopped)> = None;
    let (mut result, last) = loop {
        let situation = Situation { attempts: &attempts, work_left: budget.work_left(), ..at_first };
        let Some(step) = situation.next_step() else {
            if let Some((place, stopped)) = filled {
                break (Err(stopped.into()), place);
            }
            if let Some(place) = attempts.iter().rposition(|it| matches!(it.end, End::Foresees(_))) {
                // That method would have answered, with more work than was left.
                break (Err(budget.stop(Limit::Cap).into()), place);
            }
            return match attempts.last().map(|attempt| attempt.end) {
                Some(End::Unfit(obstacle)) => refused(obstacle),
                _ => (Err(Halt::Defect("no method is left")), None),
            };
        };
        let mut positions = 0;
        // Tables are tried while a search by the estimate is paused, and still small.
        if !step.is_brief() && !step.job.is_tabular() {
            match paused.take() {
                Some((job, seen)) if job == step.job => positions = seen,
                Some(_) => executor.drop_paused(),
                None => {}
            }
        }
        if let Job::Search(method) = step.job {
            budget.listener().attempting(method.name(), step.reason);
        }
        let before = budget.spent();
        let reply = take(&step, positions, began + step.pause_at, executor, budget);
        let progress = budget.progress();
        let end = end_of(&reply, budget);
        let table = budget.noted_table();
        if let (Some(table), End::OutOfMemory | End::Unfit(_)) = (table, end) {
            budget.listener().too_large(table);
        }
        let work = budget.spent() - before;
        attempts.push(Attempt {
            step,
            work,
            positions: progress.positions,
            bound: budget.proved_cost(),
            table,
            end,
        });
        match (reply, end) {
            (Ok(Reply::Answer(found)), _) => break (Ok(found), attempts.len() - 1),
            (Err(halt), End::Done | End::Stopped) => break (Err(halt), attempts.len() - 1),
            (Err(Halt::Stopped(stopped)), End::OutOfMemory) => filled = Some((attempts.len() - 1, stopped)),
            (_, End::Paused) => paused = Some((step.job, progress.positions)),
            _ => {}
        }
    };
    if let Err(Halt::Stopped(stopped)) = &mut result
        && properties.aim == Aim::Least
    {
        // A search that has given way may have proved more.
        stopped.progress.bound = attempts.iter().filter_map(|attempt| attempt.bound).max();
    }
    let mut report = report(&Situation { attempts: &attempts, ..at_first }, last);
    report.reason = executor.technique().unwrap_or(report.reason);
    (result, Some(report))
}

fn take<P>(
    step: &PlanStep,
    positions: u64,
    pause_at: Work,
    executor: &mut dyn Executor<P>,
    budget: &Budget,
) -> Result<Reply<P>, Halt> {
    let (cap, price) = match step.job {
        Job::Search(method) => (step.cap, method.price(&budget.tuning().prices)),
        // It has several parts, and holds each to the cap by itself.
        Job::Ground => (Work::UNLIMITED, Work::NONE),
    };
    budget.attempt(cap, positions, price, || executor.attempt(step, pause_at))
}

fn end_of<P>(reply: &Result<Reply<P>, Halt>, budget: &Budget) -> End {
    match reply {
        Ok(Reply::Answer(_)) => End::Done,
        Ok(Reply::Unfit(obstacle)) => End::Unfit(*obstacle),
        Ok(Reply::Foresees(work)) => End::Foresees(*work),
        Ok(Reply::Paused) => End::Paused,
        Ok(Reply::Grounded(Some(findings))) => End::Grounded(*findings),
        Ok(Reply::Grounded(None)) => End::OutOfWork,
        Err(Halt::Stopped(stopped)) => match stopped.limit {
            limit if limit.is_of_room() => End::OutOfMemory,
            Limit::Cap if budget.work_left() > Work::NONE => End::OutOfWork,
            _ => End::Stopped,
        },
        Err(_) => End::Done,
    }
}
