//! Runs one job once, under the stopwatch.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::cost::Cost;
use crate::job::{Job, Program};
use crate::{EARLIER, Result, cargo, cpp, rumur, scratch};

/// The exit status of `bestplay` at a limit.
const STOPPED: i32 = 3;

/// A job whose program is built and whose inputs are written.
pub struct Series(Vec<Process>);

impl Series {
    /// Does everything that must not be timed.
    pub fn prepare(job: Job) -> Result<Self> {
        let parts = job.input.parts().into_iter().map(|input| Process::prepare(Job { input, ..job }));
        Ok(Self(parts.collect::<Result<_>>()?))
    }

    /// Runs each part once. Returns the time of all, the most memory of any, and what they printed.
    pub fn run(&self) -> Result<(Cost, String)> {
        let mut total = Cost { seconds: 0.0, megabytes: 0.0 };
        let mut answers = String::new();
        for process in &self.0 {
            let (cost, answer) = process.run()?;
            total.seconds += cost.seconds;
            total.megabytes = total.megabytes.max(cost.megabytes);
            answers += &answer;
        }
        Ok((total, answers))
    }
}

struct Process {
    stopwatch: PathBuf,
    command: Vec<OsString>,
    input: PathBuf,
    piped: bool,
    is_verifier: bool,
}

impl Process {
    fn prepare(job: Job) -> Result<Self> {
        let input = job.input.path()?;
        let bestplay = match std::env::var_os(EARLIER) {
            Some(earlier) if job.is_earlier => earlier,
            _ => env!("CARGO_BIN_EXE_bestplay").into(),
        };
        let command = match job.program {
            Program::Bestplay(arguments) => {
                let mut command = vec![bestplay];
                command.extend(arguments.split(' ').map(OsString::from));
                if !job.piped {
                    command.push(input.clone().into());
                }
                command
            }
            Program::Check(game) => {
                let answer = input.with_extension("out");
                let file = File::create(&answer)?;
                if !Command::new(&bestplay).args(["solve", game]).arg(&input).stdout(file).status()?.success()
                {
                    return Err(format!("{game} was not solved").into());
                }
                vec![bestplay, "check".into(), game.into(), input.clone().into(), answer.into()]
            }
            Program::Baseline(name) => vec![cpp::build("baselines", name)?.into()],
            Program::Rumur(model) => vec![rumur::build(model)?.into()],
            Program::Workload(arguments) => {
                let mut command = vec![cargo::build_workloads()?.into()];
                command.extend(arguments.split(' ').map(OsString::from));
                command
            }
        };
        let stopwatch = cpp::build("compare", "stopwatch")?;
        let is_verifier = matches!(job.program, Program::Rumur(_));
        Ok(Self { stopwatch, command, input, piped: job.piped, is_verifier })
    }

    /// Returns the cost of one run, and what it printed.
    fn run(&self) -> Result<(Cost, String)> {
        let mut cat = None;
        let stdin: Stdio = if self.piped {
            let child = Command::new("cat").arg(&self.input).stdout(Stdio::piped()).spawn()?;
            cat.insert(child).stdout.take().ok_or("cat has no output")?.into()
        } else {
            File::open(&self.input)?.into()
        };
        let output = scratch(&format!("output-{}", std::process::id()))?;
        let report = Command::new(&self.stopwatch)
            .arg(&output)
            .args(&self.command)
            // Cargo's library path would add failed look-ups to every start.
            .env_remove("LD_LIBRARY_PATH")
            .stdin(stdin)
            .output()?;
        if let Some(mut cat) = cat {
            cat.wait()?;
        }
        let answer = fs::read_to_string(&output)?;
        fs::remove_file(output)?;
        let (status, answer) =
            if self.is_verifier { (rumur::FOUND, rumur::moves(&answer)) } else { (0, answer) };
        let is_at_own_limit =
            report.status.code() == Some(STOPPED) && self.command.contains(&"--memory".into());
        if report.status.code() != Some(status) && !is_at_own_limit {
            let stderr = String::from_utf8_lossy(&report.stderr);
            return Err(format!("{:?}: {}\n{stderr}", self.command, report.status).into());
        }
        Ok((parse_cost(str::from_utf8(&report.stdout)?)?, answer))
    }
}

fn parse_cost(report: &str) -> Result<Cost> {
    let (nanoseconds, bytes) = report.trim().split_once(' ').ok_or("the stopwatch said nothing")?;
    Ok(Cost { seconds: nanoseconds.parse::<f64>()? / 1e9, megabytes: bytes.parse::<f64>()? / 1e6 })
}
