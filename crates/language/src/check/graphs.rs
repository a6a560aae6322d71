//! The declaration that two arrays are the ends of a graph's edges, and the parents in one that is a tree.

use bestplay_input::Properties;

use super::expressions::Value;
use super::scope::Meaning;
use super::{Checked, Checker};
use crate::program::{Definition, Extent, Graph, Id, Place, Role, Setup, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree;

impl Checker<'_> {
    /// `span` is that of the word `graph`.
    pub(super) fn graph(&mut self, written: &tree::Graph, span: Span) -> Checked<()> {
        let [from, to] = &written.ends;
        let ends = [self.ends_of_edges(from)?, self.ends_of_edges(to)?];
        if ends[0] == ends[1] {
            return Err(to.problem("cannot be both ends of the edges", "another array was expected"));
        }
        let mark = self.mark();
        // The vertices are a size of the input, even if no array has a cell for each.
        let (Extent { low, high }, of) = self.input_extent(&written.vertices)?;
        let Some(high) = high else {
            let label = "the last vertex was expected in place of `*`";
            return Err(Problem::new(written.vertices.span, "a graph names all its vertices", label));
        };
        for (name, id) in written.ends.iter().zip(ends) {
            if self.program.variables[id].of != of {
                let vertices = if of == Type::Character { "characters" } else { "numbers" };
                return Err(
                    name.problem("does not hold vertices", format!("an array of {vertices} was expected"))
                );
            }
        }
        let last = written.properties.last().map_or(written.vertices.span, |name| name.span);
        let graph = Graph {
            ends,
            vertices: [low, high],
            properties: properties(&written.properties)?,
            reads: self.sources_since(mark),
            span: span.to(last),
        };
        self.program.setup.push(Setup::Graph(graph));
        Ok(())
    }

    /// `parents(a, b, root)`, as a constant of its own.
    pub(super) fn parents(
        &mut self,
        written: [&tree::Expression; 2],
        root: &tree::Expression,
        span: Span,
    ) -> Checked<Value> {
        let mark = self.mark();
        let [from, to] = [self.array(written[0])?, self.array(written[1])?];
        let ends = [from.variable, to.variable];
        let declared = self.program.setup.iter().find_map(|setup| match setup {
            Setup::Graph(graph) if graph.ends == ends || graph.ends == [ends[1], ends[0]] => Some(graph),
            _ => None,
        });
        let Some(Graph { vertices: [first, last], reads, .. }) = declared else {
            let label = "no `graph` above has these as the ends of its edges";
            return Err(Problem::new(from.span.to(to.span), "`parents` takes the edges of a `graph`", label)
                .help("declare it first: `graph (a, b) on 1..n connected acyclic`"));
        };
        let vertices = (first.clone(), last.clone());
        self.reads.extend(reads);
        let of = self.type_of(&from);
        let root = self.made_once("the root", root.span, |this| this.typed(root, of))?;
        let id = self.hidden(span, Role::Constant, of, vec![of])?;
        self.define(Definition::Shape(id, vec![vertices]));
        self.define(Definition::Parents { id, ends, root });
        self.sources.insert(id, self.sources_since(mark));
        self.reads.push(id);
        Ok(Value::Array(Place::whole(id, span)))
    }

    fn ends_of_edges(&self, name: &tree::Name) -> Checked<Id> {
        let refuse = |what: &str| {
            Err(name
                .problem(what, "an array with one end of each edge was expected")
                .help("read the edges first: `input for i in 1..m { a: 1..n, b: 1..n }`"))
        };
        let id = match self.meaning(&name.text) {
            Some(Meaning::Variable(id)) => id,
            Some(_) => return refuse("is no array"),
            None => return Err(self.unknown(&name.text, name.span)),
        };
        let variable = &self.program.variables[id];
        match variable.indexes.len() {
            _ if variable.role != Role::Constant => refuse("is part of the position"),
            0 => refuse("is no array"),
            1 => Ok(id),
            _ => refuse("has more than one index"),
        }
    }
}

fn properties(written: &[tree::Name]) -> Checked<Properties> {
    for (at, name) in written.iter().enumerate() {
        if written[..at].iter().any(|earlier| earlier.text == name.text) {
            return Err(name.problem("is said twice", "once is enough"));
        }
    }
    let says = |word: &str| written.iter().any(|name| name.text == word);
    Ok(Properties {
        is_directed: says("directed"),
        is_simple: says("simple"),
        is_connected: says("connected"),
        is_acyclic: says("acyclic"),
    })
}
