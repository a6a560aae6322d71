//! `--hosts`: the arguments that make this process one rank of several, and what they must agree on.

use std::hash::Hasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bestplay_base::budget::{Budget, Limit};
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Case, Failure, Puzzle};
use bestplay_text::{Diagnostic, plural};
use clap::Args;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::input::{GameArgs, open};
use super::limits::LimitArgs;
use super::values::seconds;
use super::{CLUSTER, Status, rank};
use crate::cluster::{Cluster, Ending, Hosts, Unmet};

const WAIT: Duration = Duration::from_secs(30);

#[derive(Args)]
#[command(next_help_heading = "Several machines")]
pub(super) struct HostArgs {
    /// Share the search among the processes in FILE, which has one address:port a line. For a trusted network
    #[arg(long, value_name = "FILE", requires = "rank")]
    hosts: Option<PathBuf>,

    /// Which of them this is, from 0. Rank 0 prints the answer
    #[arg(long, value_name = "N", requires = "hosts")]
    rank: Option<usize>,

    /// Stop, with exit 3, if the others have not all started within this long [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "hosts")]
    wait: Option<Duration>,
}

impl HostArgs {
    pub(super) fn are_given(&self) -> bool {
        self.hosts.is_some()
    }

    /// `others` with the hosts file, which no output may replace either.
    pub(super) fn among<'a>(&'a self, mut others: Vec<&'a Path>) -> Vec<&'a Path> {
        others.extend(self.hosts.as_deref());
        others
    }

    /// Between cases. The loss of a rank can end the next at once, and must not cut an earlier answer short.
    pub(super) fn flush_cases(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.are_given() { out.flush() } else { Ok(()) }
    }

    /// Meets the other processes, if there are any. Every later search is then shared with them.
    pub(super) fn join(&self, game: &GameArgs, limits: &LimitArgs, budget: &Budget) -> Result<(), Failure> {
        let (Some(path), Some(rank)) = (&self.hosts, self.rank) else { return Ok(()) };
        if !matches!(game.choice(), Choice::Automatic | Choice::Plain | Choice::Only(Method::Bfs)) {
            return Err(
                Diagnostic::new("--hosts searches breadth first, so --method can only be `bfs`").into()
            );
        }
        let (name, file) = open(Some(path))?;
        let hosts = Hosts::read(&name, file)?;
        if rank >= hosts.len() {
            let listed = plural(hosts.len(), "host");
            let error = Diagnostic::new(format!("there is no rank {rank}: {name} lists {listed}"));
            return Err(error.help("ranks count from 0").into());
        }
        let patience = self.wait.unwrap_or(WAIT).min(limits.limits().time.unwrap_or(Duration::MAX));
        match Cluster::join(hosts, rank, budget.threads(), patience) {
            Ok(cluster) => rank::begin(cluster),
            Err(Unmet::Refused(error)) => Err(error.into()),
            Err(Unmet::Absent(error)) => {
                rank::note_absence(&error);
                Err(budget.stop(Limit::Cancelled).into())
            }
        }
    }

    /// Holds all processes to the same rules, cases and options. `options` has a command's own, with their values.
    pub(super) fn agree(
        &self,
        game: &GameArgs,
        options: &[(&str, String)],
        puzzle: &dyn Puzzle,
        cases: &[Box<dyn Case>],
        budget: &Budget,
    ) -> Result<(), Failure> {
        let Some(cluster) = CLUSTER.get() else { return Ok(()) };
        let Some(rules) = puzzle.rules_text() else {
            let error =
                Diagnostic::new(format!("--hosts takes only rules files, and {} is built in", game.game));
            return Err(error.help(format!("`bestplay games {}` prints it as one", game.game)).into());
        };
        let mut input = Xxh3::new();
        for case in cases {
            case.hash_input(&mut input);
        }
        let mut names = vec!["the rules"];
        let mut digests = vec![xxh3_64(rules.trim_end().as_bytes())];
        for (name, value) in options.iter().chain(&game.options()) {
            names.push(name);
            digests.push(xxh3_64(value.as_bytes()));
        }
        names.push("the input");
        digests.push(input.finish());

        let Some((term, rank)) = cluster.difference(&digests, budget)? else { return Ok(()) };
        let message = format!("{} differs from rank 0 in {}", cluster.watch.hosts.name(rank), names[term]);
        let message =
            Diagnostic::new(message).help("run the same command on every rank, but for --rank").to_string();
        cluster.watch.end_all(Ending { status: Status::Refused as u8, message });
        Err(budget.stop(Limit::Cancelled).into())
    }
}
