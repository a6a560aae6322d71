//! The arrays that a file uses as the ends of edges without declaring a `graph`.
//!
//! They only guide drawing and shrinking, so a wrong guess makes no input invalid.

use bestplay_input::Properties;
use bestplay_language::CheckedRules;
use bestplay_language::program::{Domain, Expression, Field, Graph, Setup};

/// For each `input` or `input for`, its first two lists of numbers that run up to one and the same earlier input.
pub(super) fn graphs(rules: &CheckedRules) -> Vec<Graph> {
    let program = &rules.program;
    let is_declared = |field: &Field| {
        program
            .setup
            .iter()
            .any(|setup| matches!(setup, Setup::Graph(graph) if graph.ends.contains(&field.variable)))
    };
    let mut graphs = Vec::new();
    for setup in &program.setup {
        let (fields, rank) = match setup {
            Setup::Line(fields) => (fields, 1),
            Setup::Lines { fields, .. } => (fields, 0),
            _ => continue,
        };
        let mut lists = Vec::new();
        for field in fields.iter().filter(|field| field.extents.len() == rank && field.word.is_none()) {
            if let (Domain::Range(low, high), false) =
                (&field.domain, field.stands_alone || is_declared(field))
            {
                lists.push((field, low, high));
            }
        }
        let quote = |expression: &Expression| rules.source.quote(expression.span);
        let length = |field: &Field| field.extents.first().map(|extent| extent.high.as_ref().map(quote));
        for pair in lists.windows(2) {
            let [(from, low, high), (to, _, other_high)] = *pair else { continue };
            if !from.varies && quote(high) == quote(other_high) && length(from) == length(to) {
                graphs.push(Graph {
                    ends: [from.variable, to.variable],
                    vertices: [low.clone(), high.clone()],
                    properties: Properties { is_directed: true, ..Properties::default() },
                    reads: from.range_reads.clone(),
                    span: program.variables[from.variable].span,
                });
                break;
            }
        }
    }
    graphs
}
