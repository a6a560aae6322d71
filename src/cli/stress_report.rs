//! What `stress` prints.

use std::io::{self, Write};

use bestplay_puzzle::Failure;
use bestplay_text::{plural, printable};
use bestplay_tools::judge::{Coverage, FailureKind, Finding, Report, TestOutcome, Tested};
use serde_json::{Value, json};

use super::finding::Keeper;
use super::input::GameArgs;
use super::output::to_stdout;
use super::{Status, json, tell};

/// Prints the report, at the end of the work or from the watchdog's thread.
pub(super) struct Reporter {
    pub(super) game: GameArgs,
    pub(super) json: bool,
    pub(super) keeper: Keeper,
}

impl Reporter {
    /// `interruption` is why the work did not come to its end.
    pub(super) fn print(&self, interruption: Option<&str>) -> Result<Status, Failure> {
        let mut status = if self.keeper.has_finding() { Status::No } else { Status::Done };
        let Some((mut report, saved)) = self.keeper.take() else { return Ok(status) };
        report.stopped = report.stopped.or(interruption.map(String::from));
        if let Some(error) = report.error.take() {
            tell(error.note("that input was left out; the failure that is reported is on another").styled());
        }
        for test in &report.tests {
            if let TestOutcome::Invalid(why) = &test.outcome {
                tell(why.clone().note(format!("{} is no valid test", test.path.display())).styled());
                status = if status == Status::No { status } else { Status::Refused };
            }
        }
        let written = to_stdout(|out: &mut dyn Write| {
            match self.json {
                true => json::write(out, object(&report, saved.as_deref())),
                false => self.describe(out, &report, saved.as_deref()),
            }?;
            Ok(status)
        });
        match written {
            // A script that reads only the first line must still learn of a failure.
            Err(Failure::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(status),
            Err(failure) if status == Status::No => {
                let saved = saved.map(|name| format!("; its input is in {name}")).unwrap_or_default();
                tell(failure.message().note(format!("the program failed{saved}")).styled());
                Ok(status)
            }
            other => other,
        }
    }

    fn describe(&self, out: &mut dyn Write, report: &Report, saved: Option<&str>) -> io::Result<()> {
        let skipped = (report.skipped > 0)
            .then(|| format!("{} skipped as too big for our own search", plural(report.skipped, "input")));
        let notes: Vec<_> = skipped.into_iter().chain(report.notes.iter().cloned()).collect();
        list_tests(out, &report.tests)?;
        let Some(finding) = &report.finding else {
            let runs = plural(report.runs, "run");
            match invalid_tests(report) {
                0 => writeln!(out, "ok: no failure in {runs}")?,
                invalid => writeln!(out, "no failure in {runs}, but {}", plural(invalid, "invalid test"))?,
            }
            if let Some(Coverage { large, unreached }) = &report.coverage {
                writeln!(out, "inputs: {} small, {large} large", report.runs - large)?;
                for limit in unreached {
                    writeln!(out, "{limit}")?;
                }
            }
            for note in notes {
                writeln!(out, "{note}")?;
            }
            return Ok(());
        };
        let source = match report.tests.iter().find(|test| matches!(test.outcome, TestOutcome::Failed(..))) {
            Some(test) => printable(&test.path.display().to_string()),
            None => format!("run {}", report.runs),
        };
        writeln!(out, "{} on {source}", verdict(finding.fault).replace('-', " "))?;
        let Finding { input, expected, got, why, errors, plays, .. } = finding;
        let plays = if plays.iter().all(String::is_empty) || plays.concat().len() > 70 {
            String::new()
        } else {
            format!("      ({})", plays.join(", "))
        };
        // An answer of a few tokens reads best on one line.
        let answer = |text: &str| {
            if text.len() <= 60 {
                text.split_whitespace().collect::<Vec<_>>().join(" ")
            } else {
                excerpt(text)
            }
        };
        let got = Some(answer(got)).filter(|got| !got.is_empty()).unwrap_or("(nothing)".into());
        let flaky = report.flaky.map(|(failures, runs)| {
            format!("it fails on this input only sometimes: in {failures} of {runs} runs")
        });
        let rows = [
            ("input", Some(excerpt(input))),
            ("expected", Some(answer(expected) + &plays)),
            ("got", Some(got)),
            ("why", Some(why.clone())),
            ("stderr", Some(excerpt(errors)).filter(|errors| !errors.is_empty())),
            ("flaky", flaky),
            ("shrinking", report.stopped.as_ref().map(|reason| format!("stopped early: {reason}"))),
            ("note", Some(notes.join("\n")).filter(|notes| !notes.is_empty())),
        ];
        for (name, text) in rows {
            if let Some(text) = text {
                writeln!(out, "{name:10} {}", printable(&text).replace('\n', "\n           "))?;
            }
        }
        if let Some(saved) = saved {
            let explain = printable(&self.game.explain_command(saved, finding.case));
            writeln!(out, "saved to {saved}\nto see the answer: {explain}")?;
        }
        Ok(())
    }
}

fn list_tests(out: &mut dyn Write, tests: &[Tested]) -> io::Result<()> {
    let names: Vec<String> = tests.iter().map(|test| printable(&test.path.display().to_string())).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    for (name, test) in names.iter().zip(tests) {
        let time = test.time.map(|time| format!("{:.3} s", time.as_secs_f64())).unwrap_or_default();
        let line = format!("{name:width$}  {:12}  {time}", test_verdict(&test.outcome).replace('-', " "));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn invalid_tests(report: &Report) -> usize {
    report.tests.iter().filter(|test| matches!(test.outcome, TestOutcome::Invalid(_))).count()
}

fn test_verdict(outcome: &TestOutcome) -> &'static str {
    match outcome {
        TestOutcome::Passed => "ok",
        TestOutcome::Failed(fault, _) => verdict(*fault),
        TestOutcome::Invalid(_) => "invalid",
    }
}

fn test_object(test: &Tested) -> Value {
    let why = match &test.outcome {
        TestOutcome::Passed => None,
        TestOutcome::Failed(_, why) => Some(why.clone()),
        TestOutcome::Invalid(why) => Some(why.cause()),
    };
    let seconds = test.time.map(|time| time.as_secs_f64());
    json!({ "name": test.path.to_string_lossy(), "verdict": test_verdict(&test.outcome), "seconds": seconds, "why": why })
}

fn verdict(fault: FailureKind) -> &'static str {
    match fault {
        FailureKind::WrongAnswer => "wrong-answer",
        FailureKind::Crash => "crash",
        FailureKind::TimeLimit => "time-limit",
        FailureKind::MemoryLimit => "memory-limit",
    }
}

/// The first and last of many lines, and the start of long ones.
fn excerpt(text: &str) -> String {
    const ENDS: usize = 12;
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    if lines.len() > 2 * ENDS + 1 {
        let left_out = format!("... {} more lines ...", lines.len() - 2 * ENDS);
        lines.splice(ENDS..lines.len() - ENDS, [left_out]);
    }
    for line in &mut lines {
        if line.len() > 200 {
            line.replace_range(line.floor_char_boundary(200).., " ...");
        }
    }
    lines.join("\n")
}

fn object(report: &Report, saved: Option<&str>) -> Value {
    let verdict = match &report.finding {
        Some(finding) => verdict(finding.fault),
        None if invalid_tests(report) > 0 => "invalid",
        None => "ok",
    };
    let mut object = json!({ "verdict": verdict, "runs": report.runs, "skipped": report.skipped });
    if let Some(Finding { input, expected, got, why, errors, case, .. }) = &report.finding {
        object["input"] = json!(input);
        object["expected"] = json!(expected);
        object["got"] = json!(got);
        object["why"] = json!(why);
        object["stderr"] = json!(errors);
        object["case"] = json!(case);
        object["flaky"] = json!(report.flaky.is_some());
        object["saved"] = json!(saved);
    }
    if let Some(Coverage { large, unreached }) = &report.coverage {
        object["small"] = json!(report.runs - large);
        object["large"] = json!(large);
        object["unreached"] = json!(unreached);
    }
    if !report.tests.is_empty() {
        object["tests"] = report.tests.iter().map(test_object).collect();
    }
    if let Some(reason) = &report.stopped {
        object["stopped"] = reason.as_str().into();
    }
    object
}
