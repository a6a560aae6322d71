//! A game with a graph, as that graph and the vertex that the player is on.

use std::collections::{BTreeMap, HashMap, HashSet};

use bestplay_base::budget::Budget;
use bestplay_language::interpreter::Machine;
use bestplay_language::program::{Graph, Id, Role, Setup};
use bestplay_puzzle::scene::{Figure, Hop, Link, Network, Scene};
use bestplay_puzzle::{Failure, Leg, Position, Shot};

use super::case::{RulesCase, cells};
use super::implied;

/// Vertices that no move visits are shown while there are fewer than this in all.
const FEW_VERTICES: usize = 24;
const MOST_VERTICES: usize = 640;
/// The links that no move takes, and the edges that one link lists.
const OTHER_LINKS: usize = 80;
const WEIGHTS: usize = 3;

/// The vertices that are shown, in the order they were met.
#[derive(Default)]
struct Shown {
    vertices: Vec<i64>,
    places: HashMap<i64, usize>,
}

impl Shown {
    fn add(&mut self, vertex: i64, most: usize) {
        if self.vertices.len() < most && !self.places.contains_key(&vertex) {
            self.places.insert(vertex, self.vertices.len());
            self.vertices.push(vertex);
        }
    }

    fn link(&self, [from, to]: [i64; 2]) -> Option<[usize; 2]> {
        Some([*self.places.get(&from)?, *self.places.get(&to)?])
    }
}

impl RulesCase {
    /// `None` unless the position has a variable that runs over the vertices of a graph. A play of parts is no walk.
    pub(super) fn network(&self, shot: &Shot, budget: &Budget) -> Result<Option<Scene>, Failure> {
        let program = &self.rules.program;
        if program.split.is_some() {
            return Ok(None);
        }
        let declared = self.declared_graph();
        let implied = implied::graphs(&self.rules);
        let Some(graph) = declared.or(implied.first()) else { return Ok(None) };
        let Some(ends) = self.vertices(graph, budget) else { return Ok(None) };

        let mut jumping = None;
        for id in self.walkers(ends) {
            let mut forward: HashSet<[i64; 2]> =
                self.hops(id, shot).filter(|[from, to]| from != to).collect();
            let mut either = forward.clone();
            for [from, to] in self.edges(graph) {
                forward.remove(&[from, to]);
                either.remove(&[from, to]);
                either.remove(&[to, from]);
            }
            if either.is_empty() {
                // Of a graph that is only implied, the moves show whether it is directed.
                let is_directed = graph.properties.is_directed && (declared.is_some() || forward.is_empty());
                return Ok(Some(self.part(graph, id, ends, is_directed, shot, budget)));
            }
            jumping = jumping.or(declared.and(Some(id)));
        }
        Ok(jumping.map(|id| self.part(graph, id, ends, graph.properties.is_directed, shot, budget)))
    }

    pub(super) fn declared_graph(&self) -> Option<&Graph> {
        self.rules
            .program
            .setup
            .iter()
            .find_map(|setup| if let Setup::Graph(it) = setup { Some(it) } else { None })
    }

    /// The first and the last.
    pub(super) fn vertices(&self, graph: &Graph, budget: &Budget) -> Option<(i64, i64)> {
        let mut machine = Machine::new(&self.rules.program, &self.instance, budget);
        machine.value(&graph.vertices[0]).ok().zip(machine.value(&graph.vertices[1]).ok())
    }

    /// The single variables of the position that run over these vertices.
    pub(super) fn walkers(&self, ends: (i64, i64)) -> impl Iterator<Item = Id> {
        let singles =
            self.rules.program.with_role(Role::State).filter(|(_, it)| it.is_moved && it.indexes.is_empty());
        singles.map(|(id, _)| id).filter(move |&id| self.instance.allowed[id].ends() == ends)
    }

    pub(super) fn edges(&self, graph: &Graph) -> impl Iterator<Item = [i64; 2]> {
        let [from, to] = graph.ends.map(|id| &self.instance.values.0[id].cells);
        from.iter().zip(to.iter()).map(<[i64; 2]>::from)
    }

    fn vertex(&self, variable: Id, at: &Position) -> i64 {
        cells(at).nth(self.instance.homes[variable]).unwrap_or_default()
    }

    fn hops(&self, variable: Id, shot: &Shot) -> impl Iterator<Item = [i64; 2]> {
        shot.legs.iter().map(move |leg| [&leg.from, &leg.to].map(|at| self.vertex(variable, at)))
    }

    fn part(
        &self,
        graph: &Graph,
        variable: Id,
        (low, high): (i64, i64),
        is_directed: bool,
        shot: &Shot,
        budget: &Budget,
    ) -> Scene {
        let mut shown = Shown::default();
        for at in [shot.first].into_iter().chain(shot.focus.iter().map(|leg| &leg.to)) {
            shown.add(self.vertex(variable, at), MOST_VERTICES);
        }
        let visited = shown.vertices.len();
        for [from, to] in self.edges(graph) {
            if [from, to].iter().any(|end| shown.places.get(end).is_some_and(|&place| place < visited)) {
                shown.add(from, FEW_VERTICES);
                shown.add(to, FEW_VERTICES);
            }
        }
        if high.abs_diff(low) < FEW_VERTICES as u64 {
            (low..=high).for_each(|vertex| shown.add(vertex, FEW_VERTICES));
        }

        let hop = |(leg, hop): (&&Leg, [i64; 2])| {
            Some(Hop { ends: shown.link(hop)?, weight: self.weight_paid(graph, leg, hop, budget) })
        };
        let moves: Vec<_> = shot.legs.iter().zip(self.hops(variable, shot)).map(hop).collect();
        let key = |[from, to]: [usize; 2]| if is_directed || from < to { [from, to] } else { [to, from] };
        let taken: HashSet<[usize; 2]> = moves.iter().flatten().map(|hop| key(hop.ends)).collect();
        let mut links = BTreeMap::<[usize; 2], Vec<String>>::new();
        let mut others = 0;
        let mut is_cut = high.abs_diff(low) >= shown.vertices.len() as u64;
        for (edge, ends) in self.edges(graph).enumerate() {
            let Some(ends) = shown.link(ends).map(key) else { continue };
            if !taken.contains(&ends) && !links.contains_key(&ends) {
                others += 1;
                if others > OTHER_LINKS {
                    is_cut = true;
                    continue;
                }
            }
            let weights = links.entry(ends).or_default();
            match weights.len() {
                ..WEIGHTS => weights.extend(self.weight(graph, edge)),
                WEIGHTS => weights.push("\u{2026}".into()),
                _ => {}
            }
        }
        let of = self.rules.program.variables[variable].of;
        let network = Network {
            names: shown.vertices.iter().map(|&vertex| of.plain(vertex)).collect(),
            links: links.into_iter().map(|(ends, weights)| Link { ends, weights }).collect(),
            is_directed,
            moves,
        };
        let note = is_cut.then(|| "Only the part of the graph around the route is shown.".to_owned());
        Scene { figure: Figure::Network(network), note }
    }

    /// The weight of the one edge between `from` and `to` whose ends a move has read.
    fn weight_paid(&self, graph: &Graph, leg: &Leg, [from, to]: [i64; 2], budget: &Budget) -> Option<String> {
        let mut machine = self.machine(&leg.from, budget);
        machine.trace_reads();
        machine.advance(leg.number).ok()?;
        let ends = |edge: usize| graph.ends.map(|id| self.instance.values.0[id].cells.get(edge));
        let reads = machine.reads().into_iter().filter(|read| graph.ends.contains(&read.array));
        let edges: HashSet<usize> = reads
            .map(|read| read.offset)
            .filter(|&edge| [[from, to], [to, from]].contains(&ends(edge)))
            .collect();
        if edges.len() == 1 { self.weight(graph, *edges.iter().next()?) } else { None }
    }

    /// The other values of an edge's record.
    pub(super) fn weight(&self, graph: &Graph, edge: usize) -> Option<String> {
        let program = &self.rules.program;
        let values = &self.instance.values.0;
        let mut records = program.setup.iter().map(Setup::fields);
        let fields = records.find(|fields| fields.iter().any(|field| field.variable == graph.ends[0]))?;
        let mut parts = Vec::new();
        for id in fields.iter().map(|field| field.variable).filter(|id| !graph.ends.contains(id)) {
            if values[id].axes == values[graph.ends[0]].axes {
                parts.push(self.constant_text(id, edge));
            }
        }
        (!parts.is_empty()).then(|| parts.join("/"))
    }
}
