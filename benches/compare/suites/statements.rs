//! Problems written as their statements read, at their largest sizes, against plain C++.

use crate::input::Input;
use crate::job::Job;
use crate::row::Row;
use crate::target::Target::TimeAtMost;

/// One row a problem.
pub fn rows() -> Vec<Row> {
    let row = |name, arguments, baseline, input| {
        Row::new(name, Job::bestplay(arguments, input)).against_baseline(baseline).must(&[TimeAtMost(2.0)])
    };
    let flights = Input::Flights { cities: 100_000, flights: 200_000 };
    let projects = Input::Projects { projects: 200_000 };
    let tunnels = Input::Tunnels { rooms: 2_500, tunnels: 5_000 };
    let heights = Input::Heights { side: 500 };
    let errands = Input::Errands { places: 400, roads: 50_000, errands: 15 };
    vec![
        row("statements, investigation", "solve investigation", "investigation", flights),
        Row::new("statements, shortest-routes", Job::bestplay("solve shortest-routes", flights))
            .against_baseline("shortest_routes")
            .must(&[TimeAtMost(1.5)]),
        row("statements, projects", "solve projects", "projects", projects),
        row("statements, high-score", "solve high-score", "high_score", tunnels),
        row("statements, gentle-trail", "solve gentle-trail", "gentle_trail", heights),
        row("statements, errands", "solve errands", "errands", errands),
    ]
}
