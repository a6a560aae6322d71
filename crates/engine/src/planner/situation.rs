//! The choice of the next step.

use bestplay_base::listener::Obstacle;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;

use super::attempt::{Attempt, End, Job, PlanStep};
use super::choice::Choice;
use crate::methods::{Findings, Fit, Keep, Method};
use crate::space::{Form, Properties};

pub(super) const INSISTED: &str = "--method asks for it";
const PRUNING: Job = Job::Search(Method::Pruning);

/// What is asked of a search.
#[derive(Clone, Copy)]
pub struct Question {
    pub choice: Choice,
    pub keep: Keep,
    /// Only the value of a bottleneck is wanted.
    pub is_bottleneck: bool,
}

/// All that the choice of the next step depends on.
#[derive(Clone, Copy)]
pub(super) struct Situation<'a> {
    pub(super) properties: Properties,
    pub(super) question: Question,
    pub(super) attempts: &'a [Attempt],
    pub(super) work_left: Work,
    pub(super) tuning: &'a Tuning,
}

/// A method, with the reason to give if it answers.
type Candidate = (Method, &'static str);

impl Situation<'_> {
    /// `None` if nothing is left to try.
    pub(super) fn next_step(&self) -> Option<PlanStep> {
        if let Choice::Only(method) = self.question.choice
            && !self.question.is_bottleneck
        {
            return self.insisted_step(method);
        }
        let mut candidates = self.candidates();
        // An estimate may make a search far quicker than a table, or spare it next to nothing. So if that search is not
        // over by the first look, it goes behind the tables, and gets only the trial that they give to later methods.
        let mut waits_for_look = false;
        if candidates.first().is_some_and(|&(method, _)| method == Method::AStar) {
            if self.has_had_first_look() {
                candidates.sort_by_key(|&(method, _)| !Job::Search(method).is_tabular());
            } else {
                waits_for_look =
                    self.question.choice == Choice::Automatic && self.properties.form == Form::Words;
            }
        }
        // `pruning` goes before the other searches, but behind a compiled loop that would come before `bfs`.
        if let Some(place) = candidates.iter().position(|&(method, _)| method == Method::Pruning)
            && !waits_for_look
        {
            let pruning = candidates.remove(place);
            if self.may_prune() {
                let is_table = |method| {
                    Job::Search(method).is_tabular()
                        && (method != Method::Stages
                            || !self.properties.equal_costs
                            || self.has_had_first_look())
                        || matches!(method, Method::Powers | Method::Ranges)
                };
                candidates.sort_by_key(|&(method, _)| !is_table(method));
                candidates.insert(candidates.partition_point(|&(method, _)| is_table(method)), pruning);
            }
        }
        let mut from_start = self.first_of(&candidates, None);
        if from_start.is_some_and(|step| step.job == PRUNING) {
            return from_start;
        }
        if waits_for_look && let Some(step) = &mut from_start {
            step.pause_at = self.tuning.deep.first_look;
        }
        if self.no_watch().is_none() { self.watched_step(from_start) } else { from_start }
    }

    /// Whether `pruning` has not yet given way for good.
    fn may_prune(&self) -> bool {
        self.last(PRUNING).is_none_or(|last| last.end == End::OutOfWork)
    }

    fn has_had_first_look(&self) -> bool {
        self.attempts
            .iter()
            .any(|it| it.end == End::Paused && it.step.pause_at >= self.tuning.deep.first_look)
    }

    /// Why the method that is insisted on cannot even be tried.
    pub(super) fn refusal(&self) -> Option<Obstacle> {
        match self.question.choice {
            _ if self.question.is_bottleneck => None,
            Choice::Tuned => Some(Obstacle::new("only the built-in games have a tuned solver")),
            Choice::Only(method) => match method.fit(&self.properties, self.tuning) {
                Fit::Impossible(obstacle) => Some(obstacle),
                Fit::Suits(_) | Fit::Possible => None,
            },
            Choice::Automatic | Choice::Plain => None,
        }
    }

    fn insisted_step(&self, method: Method) -> Option<PlanStep> {
        let job = Job::Search(method);
        if job.is_deep() && self.attempts.is_empty() {
            let deep = &self.tuning.deep;
            let is_optional = method == Method::IdaStar;
            return self.grounding(if is_optional {
                deep.grounding_for_ida_star
            } else {
                deep.most_grounding
            });
        }
        if self.last(job).is_some() { None } else { Some(PlanStep::new(job, INSISTED)) }
    }

    /// The methods that search from the start and are worth trying, in the order of trial.
    fn candidates(&self) -> Vec<Candidate> {
        let Question { choice, keep, is_bottleneck } = self.question;
        let mut candidates = Vec::new();
        if is_bottleneck {
            let allows_table = matches!(choice, Choice::Automatic | Choice::Only(Method::Table));
            if allows_table && self.properties.form == Form::Words {
                let reason = "the first score is the worst value on the way, and a table of rows holds it";
                candidates.push((Method::Table, reason));
            }
            candidates.push((Method::Dijkstra, "the first score is the worst value on the way"));
            return candidates;
        }
        let properties = Properties { has_estimate: self.trusts_estimate(), ..self.properties };
        for method in allowed(choice) {
            let Fit::Suits(reason) = method.fit(&properties, self.tuning) else { continue };
            if method == Method::Bfs
                && properties.is_sorted
                && properties.equal_costs
                && keep == Keep::AllPlays
            {
                let reason = "sorting rows makes moves dear, so the best are kept and not made again";
                candidates.push((Method::Dijkstra, reason));
            } else {
                candidates.push((method, reason));
            }
        }
        candidates
    }

    /// The first of `candidates` that may still answer, within the work of a `trial` if this is one.
    ///
    /// A table pays for every cell, though a best play may need very few. So when a method foresees much work, those
    /// after it first get a trial with a share of that. Trials nest no deeper than the list of methods is long.
    fn first_of(&self, candidates: &[Candidate], trial: Option<Work>) -> Option<PlanStep> {
        let tables = &self.tuning.tables;
        for (place, &(method, reason)) in candidates.iter().enumerate() {
            let mut step = PlanStep::new(Job::Search(method), reason);
            step.cap = trial.unwrap_or(Work::UNLIMITED);
            if self.question.choice != Choice::Only(method) {
                step.most_foreseen = tables.small;
            }
            step.needs_loop =
                method == Method::Stages && candidates[place..].iter().any(|it| it.0 == Method::Pruning);
            let Some(last) = self.last(step.job) else { return Some(step) };
            step.most_foreseen = last.step.most_foreseen;
            match last.end {
                End::Unfit(_) if last.step.needs_loop && !step.needs_loop => return Some(step),
                End::Unfit(_) => {}
                // What a power of a matrix has no room for is its play, and any other method would need that too.
                End::OutOfMemory if method.fills_table() && method != Method::Powers => {}
                End::Foresees(work) if work > trial.unwrap_or(self.work_left) => {}
                // It was free to go ahead, so it had too little work left, and would have no more now.
                End::Foresees(work) if work <= last.step.most_foreseen && last.step.cap >= step.cap => {}
                End::Foresees(work) => {
                    step.most_foreseen = work * tables.forecast_slack;
                    let later = self.first_of(&candidates[place + 1..], Some(work / tables.trial_share));
                    return Some(later.unwrap_or(step));
                }
                End::Paused => return Some(step),
                End::OutOfWork if last.step.cap < step.cap => return Some(step),
                // The later methods would need more of either.
                End::OutOfWork | End::OutOfMemory => return None,
                End::Done | End::Grounded(_) | End::Stopped => return None,
            }
        }
        None
    }

    /// The latest attempt at `job`.
    pub(super) fn last(&self, job: Job) -> Option<&Attempt> {
        self.attempts.iter().rev().find(|attempt| attempt.step.job == job)
    }

    pub(super) fn findings(&self) -> Option<Findings> {
        self.attempts.iter().rev().find_map(|attempt| match attempt.end {
            End::Grounded(findings) => Some(findings),
            _ => None,
        })
    }

    /// Whether there is an estimate that has not been set aside.
    pub(super) fn trusts_estimate(&self) -> bool {
        self.properties.has_estimate
            && !self.findings().is_some_and(|findings| findings.is_estimate_above_goal)
    }
}

pub(super) fn allowed(choice: Choice) -> impl Iterator<Item = Method> {
    Method::ALL.into_iter().filter(move |method| choice != Choice::Plain || !method.is_shortcut())
}

/// Why a search will begin without the estimate that the game has.
pub fn unused_estimate(choice: Choice, properties: &Properties, tuning: &Tuning) -> Option<Obstacle> {
    if !properties.has_estimate || choice == Choice::Tuned {
        return None;
    }
    if let Choice::Only(method) = choice
        && (method.takes_estimate() || matches!(method.fit(properties, tuning), Fit::Impossible(_)))
    {
        return None;
    }
    match (Method::AStar.fit(properties, tuning), choice) {
        (Fit::Impossible(obstacle), _) => Some(obstacle),
        (_, Choice::Only(_)) => Some(Obstacle::new("--method names a method that takes none")),
        _ => None,
    }
}
