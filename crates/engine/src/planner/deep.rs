//! When a method for deep puzzles takes over from a search from the start.
//!
//! That search pauses at each fourfold of its work. If its positions grow quickly with the score, the rules are
//! grounded with a small share of that work. Where nothing comes of it, the search goes on from where it paused.

use bestplay_base::aim::Aim;
use bestplay_base::listener::Obstacle;
use bestplay_base::stages::Stages;
use bestplay_base::work::Work;

use super::attempt::{Attempt, End, Job, PlanStep};
use super::choice::Choice;
use super::situation::Situation;
use crate::methods::{Findings, Method, gain_obstacle};
use crate::space::Form;

const BOTH_ENDS: Job = Job::Search(Method::BothEnds);
const IDA_STAR: Job = Job::Search(Method::IdaStar);
const PATTERNS: Job = Job::Search(Method::Patterns);

const BY_ESTIMATE: &str =
    "there is an estimate, best-first search grew large, and few ways lead to one position";
const BY_PARITY: &str = "values are only permuted, and their parity with the other variables allows no play";
const BY_PATTERNS: &str = "a search from the start grew large, and values are only permuted";
const BY_REGRESSION: &str =
    "a search from the start grew large, the goal has few positions, and moves can be undone";
const STAYED_SMALL: &str = "the search stayed small";

impl Situation<'_> {
    /// Why the search is not even watched for a deep method to take over.
    pub(super) fn no_watch(&self) -> Option<Obstacle> {
        let properties = &self.properties;
        let what = if self.question.choice != Choice::Automatic || properties.form == Form::Opaque {
            "only a rules file gets one, when the choice is left open"
        } else if self.question.is_bottleneck {
            "the score is a bottleneck"
        } else if properties.may_improve && properties.aim == Aim::Greatest {
            "the score is maximised, and moves may raise it"
        } else if properties.may_improve {
            return Some(gain_obstacle(properties));
        } else if properties.stages != Stages::Unknown {
            "one variable advances with every move"
        } else if properties.is_sorted && !properties.has_estimate {
            "the rows of the position are `unordered`"
        } else if properties.form == Form::WarmUp {
            STAYED_SMALL
        } else {
            return None;
        };
        Some(Obstacle::new(what))
    }

    /// `from_start` is what would run if there were no deep methods.
    pub(super) fn watched_step(&self, from_start: Option<PlanStep>) -> Option<PlanStep> {
        // Where both ends have filled the memory, so would one, unless it needs only a bit for each position.
        let is_hopeless = self.properties.indexes == 0
            && self.last(BOTH_ENDS).is_some_and(|last| last.end == End::OutOfMemory);
        let mut step = match from_start {
            Some(step) if !is_hopeless => step,
            _ => return self.step_at_full_memory(),
        };
        if step.job.is_tabular() || step.cap != Work::UNLIMITED {
            return Some(step);
        }
        if let Some(pause) = self.pause()
            && self.no_look(pause).is_none()
            && let Some(deep) = self.step_at_pause(pause)
        {
            return Some(deep);
        }
        if !self.has_handed_over() {
            step.pause_at = self.next_pause();
        }
        Some(step)
    }

    /// The latest search from the start, if it is paused.
    fn pause(&self) -> Option<&Attempt> {
        let is_search = |job: Job| !job.is_deep() && !job.is_tabular();
        let latest = self.attempts.iter().rfind(|attempt| is_search(attempt.step.job))?;
        (latest.end == End::Paused).then_some(latest)
    }

    fn pauses(&self) -> impl DoubleEndedIterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.end == End::Paused)
    }

    fn next_pause(&self) -> Work {
        let deep = &self.tuning.deep;
        let spent = self.attempts.iter().fold(Work::NONE, |spent, attempt| spent + attempt.work);
        let Some(last) = self.pauses().next_back() else { return spent + deep.first_sample };
        let mut next = deep.first_look;
        while next <= spent.max(last.step.pause_at) && next != Work::UNLIMITED {
            next = next * 4;
        }
        next
    }

    /// Why the rules are not worth a look at this pause.
    fn no_look(&self, pause: &Attempt) -> Option<&'static str> {
        let first = self.pauses().next()?;
        if pause.step == first.step {
            return Some(STAYED_SMALL);
        }
        let rise = (pause.bound.unwrap_or(0) as f64 + 1.0) / (first.bound.unwrap_or(0) as f64 + 1.0);
        let growth = pause.positions as f64 / first.positions.max(1) as f64;
        if growth < rise.powf(self.tuning.deep.least_growth_degree) {
            return Some("the positions grow too slowly with the score");
        }
        if (1..2 * pause.positions).contains(&(self.properties.indexes as u64)) {
            return Some("the search from the start has seen most positions that there can be");
        }
        None
    }

    /// Whether a deep method has been given more than a trial.
    fn has_handed_over(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.step.job.is_deep() && !attempt.step.is_brief())
    }

    /// `None` if the search from the start is to go on.
    fn step_at_pause(&self, pause: &Attempt) -> Option<PlanStep> {
        let deep = &self.tuning.deep;
        let work = pause.step.pause_at;
        let share = deep.least_grounding + work / deep.grounding_share;
        if let Some(step) = self.grounding(share.min(deep.most_grounding)).or_else(|| self.sure_gain()) {
            return Some(step);
        }
        if self.trusts_estimate() && self.properties.least_cost > 0 {
            let cap = work / deep.ida_star_share;
            let trial = self.attempts.iter().find(|it| it.step.job == IDA_STAR && it.step.cap == cap);
            let Some(trial) = trial else {
                let most_visits = Some(deep.most_trial_visits);
                return Some(PlanStep { cap, most_visits, ..PlanStep::new(IDA_STAR, BY_ESTIMATE) });
            };
            // It has not come to the same positions too often.
            if trial.end == End::OutOfWork
                && let Some(step) =
                    self.grounding(deep.grounding_for_ida_star).or_else(|| self.depth_first(None))
            {
                return Some(step);
            }
        }
        let findings = self.findings()?;
        let is_large = work >= deep.large_search;
        let can_meet = findings.no_regression.is_none() && !findings.is_one_way;
        let pays =
            can_meet && (is_large || !self.trusts_estimate()) || findings.no_patterns.is_none() && is_large;
        if pays || self.has_handed_over() { self.both_ends_first(findings) } else { None }
    }

    fn step_at_full_memory(&self) -> Option<PlanStep> {
        let deep = &self.tuning.deep;
        if let Some(step) = self.grounding(deep.most_grounding).or_else(|| self.sure_gain()) {
            return Some(step);
        }
        let storing = self.findings().and_then(|findings| self.both_ends_first(findings));
        storing.or_else(|| self.depth_first(Some(deep.most_last_visits)))
    }

    /// Grounding with so much work, unless that could show nothing new.
    pub(super) fn grounding(&self, cap: Work) -> Option<PlanStep> {
        if let Some(last) = self.last(Job::Ground) {
            let was_cut_short =
                matches!(last.end, End::OutOfWork | End::Grounded(Findings { is_partial: true, .. }));
            if !was_cut_short || last.step.cap >= cap {
                return None;
            }
        }
        Some(PlanStep { cap, ..PlanStep::new(Job::Ground, "a deep method needs the actions of the game") })
    }

    /// A step that beats any search which stores positions: an argument by parity, or additive pattern databases.
    fn sure_gain(&self) -> Option<PlanStep> {
        let findings = self.findings()?;
        if findings.has_no_play {
            return Some(PlanStep::new(PATTERNS, BY_PARITY));
        }
        if findings.are_patterns_additive && self.properties.least_cost > 0 {
            self.depth_first(None)
        } else {
            None
        }
    }

    /// The search from both ends, and pattern databases if that grows too large.
    fn both_ends_first(&self, findings: Findings) -> Option<PlanStep> {
        let deep = &self.tuning.deep;
        let both_ends = |cap| {
            let may_get_further = |last: &Attempt| last.end == End::OutOfWork && last.step.cap < cap;
            let is_open =
                findings.no_regression.is_none() && self.last(BOTH_ENDS).is_none_or(may_get_further);
            is_open.then_some(PlanStep { cap, ..PlanStep::new(BOTH_ENDS, BY_REGRESSION) })
        };
        let mut step = None;
        if findings.is_partial {
            step = both_ends(deep.both_ends_before_grounding)
                .or_else(|| self.grounding(deep.grounding_for_both_ends));
        } else if findings.no_patterns.is_none()
            && self.properties.least_cost > 0
            && self.last(PATTERNS).is_none()
        {
            step = both_ends(deep.both_ends_before_patterns).or_else(|| self.depth_first(None));
        }
        step.or_else(|| both_ends(Work::UNLIMITED))
    }

    /// IDA*, with pattern databases if they can be had. `None` if it has already given way at so many visits.
    fn depth_first(&self, most_visits: Option<f64>) -> Option<PlanStep> {
        let deep = &self.tuning.deep;
        let (job, reason, usual_visits) = if self.findings().is_some_and(|it| it.no_patterns.is_none()) {
            (PATTERNS, BY_PATTERNS, deep.most_pattern_visits)
        } else if self.trusts_estimate() {
            (IDA_STAR, BY_ESTIMATE, deep.most_ida_star_visits)
        } else {
            return None;
        };
        let most_visits = Some(most_visits.unwrap_or(usual_visits));
        if self.attempts.iter().any(|it| it.step.job == job && it.step.most_visits >= most_visits) {
            return None;
        }
        Some(PlanStep { most_visits, ..PlanStep::new(job, reason) })
    }

    /// Why no deep method has taken over, for `--stats`.
    pub(super) fn no_deep_method(&self) -> Obstacle {
        if let Some(obstacle) = self.no_watch() {
            return obstacle;
        }
        let is_deep_search = |it: &&Attempt| it.step.job.is_deep() && !it.step.is_brief();
        if let Some(End::Unfit(obstacle)) = self.attempts.iter().rfind(is_deep_search).map(|it| it.end) {
            return obstacle;
        }
        let what = match self.last(Job::Ground).map(|grounding| grounding.end) {
            Some(End::Unfit(obstacle) | End::Grounded(Findings { no_regression: Some(obstacle), .. })) => {
                return obstacle;
            }
            Some(_) if self.has_handed_over() => "it does not fit in memory",
            Some(End::Grounded(Findings { is_one_way: true, .. })) => "every move uses something up",
            Some(End::Grounded(_)) => "the search by the estimate did not grow large enough",
            Some(_) => "the moves or the goal have too many cases for a search of this size",
            None => self.pauses().next_back().and_then(|pause| self.no_look(pause)).unwrap_or(STAYED_SMALL),
        };
        Obstacle::new(what)
    }
}
