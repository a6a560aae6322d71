//! The numbers of vertices and edges for which a graph of the declared kind exists.

use std::sync::Arc;

use bestplay_input::{Constraint, GraphSizes, Linear, Properties, Term};
use bestplay_language::program::{Graph, Id};
use bestplay_text::Diagnostic;

use super::{Indexes, Recogniser, length};

impl Recogniser<'_> {
    /// Records which inputs count the vertices and the edges, and returns both numbers.
    pub(super) fn graph_sizes(&mut self, graph: &Graph) -> Option<[Linear; 2]> {
        let none = &Indexes::default();
        let [first, last] = &graph.vertices;
        let vertices = length(&[self.linear(first, none)?, self.linear(last, none)?])?;
        let edges = length(self.shapes.get(&graph.ends[0])?.first()?)?;
        let sizes = GraphSizes { vertices: counter(&vertices), edges: counter(&edges) };
        self.premises.graph_sizes.insert(graph.ends, sizes);
        Some([vertices, edges])
    }

    pub(super) fn graph(&mut self, graph: &Graph) -> Option<()> {
        let [vertices, edges] = self.graph_sizes(graph)?;
        let other_ends = length(self.shapes.get(&graph.ends[1])?.first()?)?;
        self.at_most(&edges, &other_ends);
        self.at_most(&other_ends, &edges);

        let mut properties = graph.properties;
        if !properties.is_forest() && self.are_ordered(graph.ends) {
            properties = Properties { is_directed: true, is_acyclic: true, ..properties };
        }
        if properties.is_connected {
            self.at_most(&vertices, &edges.plus_one()?);
        }
        if properties.is_forest() {
            return self.at_most(&edges.plus_one()?, &vertices);
        }
        if let Some(least) = self.least_of(&edges).filter(|&least| least <= i64::MAX.into()) {
            self.at_most(&Linear::constant(properties.fewest_vertices(least)), &vertices);
        }
        if properties.allows_loops() {
            return Some(());
        }
        if let Some(negated_most) = self.least_of(&vertices.times(-1)?) {
            self.at_most(&edges, &Linear::constant(properties.most_edges(negated_most.checked_neg()?)));
        }
        // The limit is not linear. Of these two forms, that which bounds the later number is used.
        let most_edges = self.function_of(&vertices, move |vertices| properties.most_edges(vertices))?;
        self.at_most(&edges, &most_edges);
        let fewest_vertices = self.function_of(&edges, move |edges| properties.fewest_vertices(edges))?;
        self.at_most(&fewest_vertices, &vertices)
    }

    fn at_most(&mut self, less: &Linear, more: &Linear) -> Option<()> {
        self.premises.stated.push(Constraint::AtMostZero(less.minus(more)?));
        Some(())
    }

    /// Whether `a < b` is known of every edge, or `b < a`.
    fn are_ordered(&self, [from, to]: [Id; 2]) -> bool {
        let stated = self.premises.stated.iter().filter(|it| matches!(it, Constraint::AtMostZero(_)));
        let mut known = stated.map(Constraint::linear).chain(&self.premises.ranges);
        known.any(|linear| match linear.terms[..] {
            [(Term::Cell(one), up), (Term::Cell(other), down)] => {
                [one, other] == [from.min(to), from.max(to)] && up == -down && linear.constant > 0
            }
            _ => false,
        })
    }

    /// A formula for `function(argument)`, if the argument is a sum of single values.
    fn function_of(
        &mut self,
        argument: &Linear,
        function: impl Fn(i128) -> i128 + Send + Sync + 'static,
    ) -> Option<Linear> {
        let mut terms = Vec::new();
        for &(term, coefficient) in &argument.terms {
            let Term::Value(slot) = term else { return None };
            terms.push((slot, coefficient));
        }
        let end = terms.last().map_or(0, |&(slot, _)| slot + 1);
        let constant = argument.constant;
        let number = self.premises.formulas.len();
        self.premises.formulas.push(Arc::new(move |values, _| {
            let value = || {
                let mut sum = constant;
                for &(slot, coefficient) in &terms {
                    let value = values.0[slot].cells.iter().next()?;
                    sum = sum.checked_add(coefficient.checked_mul(value.into())?)?;
                }
                i64::try_from(function(i64::try_from(sum).ok()?.into())).ok()
            };
            Ok(value().ok_or_else(|| Diagnostic::new("the size of the graph is not known"))?)
        }));
        Some(Term::Opaque { number, end }.into())
    }
}

/// The single value that goes up by one as `count` does.
fn counter(count: &Linear) -> Option<usize> {
    match count.subject()? {
        (Term::Value(slot), 1) => Some(slot),
        _ => None,
    }
}
