//! Runs the two sides of a row in turn, so that a drifting machine slows both alike.

use std::collections::hash_map::{Entry, HashMap};
use std::time::{Duration, Instant};

use crate::Result;
use crate::cost::{Cost, Outcome};
use crate::job::Job;
use crate::process::Series;
use crate::row::Row;

const MIN_ROUNDS: usize = 7;
const MAX_ROUNDS: usize = 501;
/// Rounds past the minimum stop after this long, so only quick workloads get hundreds.
const BUDGET: Duration = Duration::from_secs(3);
/// A program slower than this runs once.
const SLOW_SECONDS: f64 = 4.0;

/// The one run of each slow peer so far: its cost, and what it printed.
pub type SlowPeers = HashMap<Job, (Cost, String)>;

/// Measures a row. Fails if a program does, or if the answers differ.
pub fn run(row: &Row, slow_peers: &mut SlowPeers) -> Result<Outcome> {
    let mut ours = Side::start(row.ours)?;
    let mut theirs = None;
    if let Some(peer) = &row.peer {
        let side = theirs.insert(if peer.is_slow {
            Side::once(peer.job, slow_peers)?
        } else {
            Side::start(peer.job)?
        });
        if !peer.agreement.holds(&ours.answer, &side.answer) {
            let input = row.ours.input.path()?;
            return Err(format!("the answers differ on {}", input.display()).into());
        }
    }

    let start = Instant::now();
    for round in 1..MAX_ROUNDS {
        if round >= MIN_ROUNDS && start.elapsed() > BUDGET {
            break;
        }
        ours.repeat()?;
        if let Some(side) = &mut theirs {
            side.repeat()?;
        }
    }
    Ok(Outcome {
        is_answered: !ours.answer.is_empty(),
        ours: ours.summary(),
        peer: theirs.map(Side::summary),
    })
}

struct Side {
    /// `None` if it is not to run again.
    process: Option<Series>,
    answer: String,
    costs: Vec<Cost>,
}

impl Side {
    fn start(job: Job) -> Result<Self> {
        let process = Series::prepare(job)?;
        let (cost, answer) = process.run()?;
        Ok(Self { process: (cost.seconds <= SLOW_SECONDS).then_some(process), answer, costs: vec![cost] })
    }

    fn once(job: Job, slow_peers: &mut SlowPeers) -> Result<Self> {
        let (cost, answer) = match slow_peers.entry(job) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(Series::prepare(job)?.run()?).clone(),
        };
        Ok(Self { process: None, answer, costs: vec![cost] })
    }

    fn repeat(&mut self) -> Result<()> {
        let Some(process) = &self.process else { return Ok(()) };
        let (cost, answer) = process.run()?;
        if answer != self.answer {
            return Err("the answer changed between runs".into());
        }
        self.costs.push(cost);
        Ok(())
    }

    fn summary(mut self) -> Cost {
        self.costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Cost {
            seconds: self.costs[self.costs.len() / 2].seconds,
            megabytes: self.costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max),
        }
    }
}
