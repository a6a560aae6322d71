//! The sum of some searches, as `--stats` prints it.

use std::time::Instant;

#[cfg(feature = "cluster")]
use crate::cluster::{Cluster, Load};
use bestplay_base::listener::{AttemptReport, Obstacle, Report};
use bestplay_base::memory;
use serde_json::{Value, json};

pub(super) struct Stats {
    started: Instant,
    /// In the order in which they first ran.
    methods: Vec<MethodStats>,
    prevented: Vec<(&'static str, Obstacle)>,
    /// Of the last search that had a reason.
    no_table: Option<Obstacle>,
    no_deep: Option<Obstacle>,
    /// With how many searches made each. Those of later searches are added to the first that ended alike.
    attempts: Vec<(AttemptReport, u64)>,
}

/// The searches that one method made for one reason.
struct MethodStats {
    method: &'static str,
    reason: &'static str,
    searches: u64,
    positions: Option<u64>,
}

impl Stats {
    pub(super) fn start() -> Stats {
        Stats {
            started: Instant::now(),
            methods: Vec::new(),
            prevented: Vec::new(),
            no_table: None,
            no_deep: None,
            attempts: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, report: Report) {
        let Report { method, reason, positions, prevented, no_table, no_deep, attempts, .. } = report;
        self.no_table = no_table.or(self.no_table);
        self.no_deep = no_deep.or(self.no_deep);
        let earlier = self.attempts.len();
        for attempt in attempts {
            let is_alike = |known: &AttemptReport| (known.method, known.end) == (attempt.method, attempt.end);
            if let Some((known, times)) =
                self.attempts[..earlier].iter_mut().find(|(known, _)| is_alike(known))
            {
                known.work += attempt.work;
                known.positions += attempt.positions;
                *times += 1;
            } else {
                self.attempts.push((attempt, 1));
            }
        }
        match self.methods.iter_mut().find(|known| known.method == method && known.reason == reason) {
            Some(known) => {
                known.searches += 1;
                known.positions = known.positions.zip(positions).map(|(before, more)| before + more);
            }
            None => self.methods.push(MethodStats { method, reason, searches: 1, positions }),
        }
        for entry in prevented {
            if !self.prevented.contains(&entry) {
                self.prevented.push(entry);
            }
        }
    }

    pub(super) fn searches(&self) -> u64 {
        self.methods.iter().map(|it| it.searches).sum()
    }

    fn positions(&self) -> Option<u64> {
        self.methods.iter().filter_map(|it| it.positions).reduce(|sum, more| sum + more)
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let mut rows = Vec::new();
        let all = self.searches();
        for MethodStats { method, reason, searches, .. } in &self.methods {
            let share = if all > 1 { format!(", in {searches} of {all} searches") } else { String::new() };
            rows.push(("method", format!("{method}{share}: {reason}")));
        }
        if all == 0 {
            rows.push(("method", "none: nothing was searched".into()));
        }
        for same_cause in self.prevented.chunk_by(|one, other| one.1 == other.1) {
            let methods: Vec<_> = same_cause.iter().map(|(method, _)| *method).collect();
            rows.push(("prevented", format!("{}: {}", methods.join(", "), same_cause[0].1)));
        }
        if let Some(positions) = self.positions() {
            rows.push(("positions", positions.to_string()));
        }
        if let Some(obstacle) = self.no_table {
            rows.push(("no table", obstacle.to_string()));
        }
        if let Some(obstacle) = self.no_deep {
            rows.push(("no deep", obstacle.to_string()));
        }
        for (AttemptReport { method, work, end, reason, .. }, times) in &self.attempts {
            let times = if *times > 1 { format!(", {times} times") } else { String::new() };
            let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
            rows.push(("attempt", format!("{method}{times}, work {}, {end}{reason}", work.0)));
        }
        #[cfg(feature = "cluster")]
        if let Some(load) = super::CLUSTER.get().and_then(Cluster::load) {
            let Load { processes, threads, most_positions, bytes_sent } = load;
            rows.push((
                "ranks",
                format!("{processes}, with {} each", bestplay_text::plural(threads, "thread")),
            ));
            rows.push(("fullest", format!("{most_positions} positions on one rank")));
            rows.push(("sent", format!("{bytes_sent} bytes between ranks")));
        }
        rows.push(("time", format!("{:.3} s", self.started.elapsed().as_secs_f64())));
        rows.push(("memory", format!("{} MB", memory::peak().div_ceil(1 << 20))));
        rows.iter().map(|(name, text)| format!("{name:10} {text}")).collect()
    }

    pub(super) fn json(&self) -> Value {
        // Of several that made the most searches, the first.
        let main = self.methods.iter().rev().max_by_key(|it| it.searches);
        let methods = self.methods.iter().map(|MethodStats { method, reason, searches, positions }| {
            json!({ "method": method, "reason": reason, "searches": searches, "positions": positions })
        });
        let prevented = self.prevented.iter().map(|(method, obstacle)| {
            json!({ "method": method, "line": obstacle.line, "reason": obstacle.to_string() })
        });
        let attempts = self.attempts.iter().map(|(AttemptReport { method, work, positions, end, reason, .. }, times)| {
            json!({
                "method": method, "work": work.0, "positions": positions, "end": end, "reason": reason, "times": times,
            })
        });
        let cause = |obstacle: Obstacle| json!({ "line": obstacle.line, "reason": obstacle.to_string() });
        #[cfg_attr(not(feature = "cluster"), allow(unused_mut))]
        let mut object = json!({
            "method": main.map(|it| it.method),
            "reason": main.map(|it| it.reason),
            "positions": self.positions(),
            "seconds": self.started.elapsed().as_micros() as f64 / 1e6,
            "memory": memory::peak(),
            "prevented": prevented.collect::<Value>(),
            "no_table": self.no_table.map(cause),
            "no_deep": self.no_deep.map(cause),
            "attempts": attempts.collect::<Value>(),
            "searches": self.searches(),
            "methods": methods.collect::<Value>(),
        });
        #[cfg(feature = "cluster")]
        if let Some(load) = super::CLUSTER.get().and_then(Cluster::load) {
            let Load { processes, threads, most_positions, bytes_sent } = load;
            object["hosts"] = json!({ "ranks": processes, "threads": threads, "fullest": most_positions, "sent": bytes_sent });
        }
        object
    }
}
