//! How a search went, for `--stats` and for the message at a limit.

use bestplay_base::aim::Aim;
use bestplay_base::listener::{AttemptReport, Obstacle, Report};

use super::attempt::{Attempt, End, Job};
use super::choice::Choice;
use super::situation::{Situation, allowed};
use crate::methods::{Fit, Method};
use crate::space::Form;

/// The attempt in the place `last` has answered, or has reached the limit.
pub(super) fn report(situation: &Situation, last: usize) -> Report {
    let attempts = situation.attempts;
    // Grounding is no method, so a limit within it is put down to the search that it was to help.
    let is_search = |attempt: &&Attempt| attempt.step.job != Job::Ground;
    let main = attempts[..=last].iter().rfind(is_search).unwrap_or(&attempts[last]);
    let mut report = Report::new(main.step.job.name(), main.step.reason, Some(main.positions));
    report.attempts = listed(attempts);
    let Job::Search(method) = main.step.job else { return report };
    if situation.question.is_bottleneck {
        report.method = "bottleneck";
        return report;
    }
    if !main.step.job.is_deep() {
        report.prevented = prevented(situation, method);
    }
    if situation.question.choice == Choice::Automatic && situation.properties.form != Form::Opaque {
        if !matches!(
            method,
            Method::Powers | Method::Ranges | Method::Tree | Method::Dominance | Method::Table
        ) {
            report.no_table = no_table(situation);
        }
        if !main.step.job.is_deep() {
            report.no_deep = Some(situation.no_deep_method());
        }
    }
    report
}

/// A search that paused and went straight on is listed once.
fn listed(attempts: &[Attempt]) -> Vec<AttemptReport> {
    let goes_on = |one: &Attempt, next: &Attempt| one.end == End::Paused && one.step.job == next.step.job;
    let mut listed = Vec::new();
    for parts in attempts.chunk_by(goes_on) {
        let Attempt { step, positions, table, end, .. } = parts[parts.len() - 1];
        let (word, reason) = match end {
            End::Done | End::Grounded(_) => ("done", None),
            End::Unfit(obstacle) => ("unfit", Some(obstacle.to_string())),
            End::OutOfWork => ("out of work", None),
            End::Paused => ("out of work", Some("it is paused".into())),
            End::Foresees(work) => ("out of work", Some(format!("it foresees {} units", work.0))),
            End::OutOfMemory => ("out of memory", table.map(|table| format!("it has {} cells", table.cells))),
            End::Stopped => ("stopped", None),
        };
        listed.push(AttemptReport {
            method: step.job.name(),
            work: parts[1..].iter().fold(parts[0].work, |work, part| work + part.work),
            positions,
            end: word,
            reason,
            filled_memory: end == End::OutOfMemory,
            table,
        });
    }
    listed
}

/// The methods that would have been tried before the one that `ran`, but for a line of the rules.
fn prevented(situation: &Situation, ran: Method) -> Vec<(&'static str, Obstacle)> {
    let properties = &situation.properties;
    let mut prevented = Vec::new();
    for method in allowed(situation.question.choice).take_while(|&method| method != ran) {
        // A game that maximises is meant to gain, so there a gain is no near miss.
        if let Fit::Impossible(obstacle @ Obstacle { line: Some(_), .. }) =
            method.fit(properties, situation.tuning)
            && (properties.aim == Aim::Least || obstacle.line != properties.gaining_line)
        {
            prevented.push((method.name(), obstacle));
        }
    }
    prevented
}

fn no_table(situation: &Situation) -> Option<Obstacle> {
    if let Fit::Impossible(obstacle) = Method::Table.fit(&situation.properties, situation.tuning) {
        return Some(obstacle);
    }
    Some(match situation.last(Job::Search(Method::Table))?.end {
        End::Unfit(obstacle) => obstacle,
        End::OutOfMemory => Obstacle::new("it does not fit in memory"),
        _ => Obstacle::new("too few of its cells are needed"),
    })
}
