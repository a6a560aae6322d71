//! The input's schema, made from the program.

#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::sync::Arc;

use bestplay_compiler::lower::Record;
use bestplay_input as input;
use bestplay_input::{BatchTest, BatchTester, Formula, Item, Schema};
use bestplay_language::interpreter::Machine;
use bestplay_language::program::{Definition, Expression, Id, Setup, Type};
use bestplay_language::source::Span;
use bestplay_language::{CheckedRules, program};
use bestplay_solve::compiled::RunOptions;
use bestplay_solve::compiled::setup::Runner;

use super::constants::define;
use super::implied;
use super::lengths::lengths;
use super::premises::premises;

struct Builder<'a> {
    rules: &'a Arc<CheckedRules>,
    options: RunOptions,
    /// The inputs that count the vertices of implied graphs.
    vertex_counts: Vec<Id>,
}

pub fn schema(rules: &Arc<CheckedRules>, options: RunOptions) -> Schema {
    let program = &rules.program;
    let implied = implied::graphs(rules);
    let vertex_counts = implied.iter().flat_map(|graph| graph.reads.clone()).collect();
    let builder = Builder { rules, options, vertex_counts };
    let items: Vec<_> = (0..program.setup.len()).map(|place| builder.item(place)).collect();
    let premises = premises(rules, &implied, &|expression| builder.formula(expression));
    let constraints = input::Constraints::new(premises, items.iter().flat_map(Item::fields));
    let implied = implied.iter().map(|graph| builder.graph(graph)).collect();
    Schema {
        cases: program.cases.clone(),
        framing: program.framing,
        items,
        slots: program.variables.len(),
        constraints,
        implied,
        lengths: lengths(program),
    }
}

impl Builder<'_> {
    fn item(&self, place: usize) -> Item {
        let fields = |fields: &[program::Field]| fields.iter().map(|each| self.field(each)).collect();
        match &self.rules.program.setup[place] {
            Setup::Line(line) => Item::Line(fields(line)),
            Setup::Lines { index, extent, fields: line, assumes } => Item::Lines(input::Lines {
                index: *index,
                extent: self.extent(extent),
                fields: fields(line),
                assumptions: assumes.iter().map(|each| self.assumption(each)).collect(),
                batch_tester: Some(self.batch_tester(*index, line, assumes)),
            }),
            Setup::Assume(assume) => Item::Assume(self.assumption(assume)),
            Setup::Graph(graph) => Item::Graph(self.graph(graph)),
            Setup::Define(_)
                if self.rules.program.each.iter().any(|each| each.definitions.contains(&place)) =>
            {
                Item::Define(Box::new(|_, _, _| Ok(())))
            }
            Setup::Define(_) => {
                let rules = Arc::clone(self.rules);
                let options = self.options;
                Item::Define(Box::new(move |values, settings, budget| {
                    let Setup::Define(definition) = &rules.program.setup[place] else { return Ok(()) };
                    define(&rules, options, definition, values, settings, budget)
                        .map_err(|it| rules.refusal(it))
                }))
            }
        }
    }

    fn formula(&self, expression: &Expression) -> Formula {
        if let program::Kind::Constant(value) = expression.kind {
            return input::formula(move |_| value);
        }
        // An assumption may be tested on each of a million lines.
        thread_local!(static LOCALS: Cell<Vec<i64>> = const { Cell::new(Vec::new()) });
        let rules = Arc::clone(self.rules);
        let options = self.options;
        let expression = expression.clone();
        Arc::new(move |values, budget| {
            let mut machine = Machine::for_constants(&rules.program, values, budget, LOCALS.take());
            let value =
                Runner { program: &rules.program, options, budget }.value(&mut machine, values, &expression);
            LOCALS.set(machine.locals);
            value.map_err(|run_error| rules.refusal(run_error))
        })
    }

    fn batch_tester(&self, index: Id, line: &[program::Field], assumes: &[program::Assume]) -> BatchTester {
        let rules = Arc::clone(self.rules);
        let options = self.options;
        let fields: Vec<_> = line.iter().map(|field| field.variable).collect();
        let binding = assumes.iter().filter(|assume| !assume.is_for_tests);
        let tests: Vec<_> = binding.map(|assume| assume.test.clone()).collect();
        Box::new(move |values, numbers, batch, budget| {
            let runner = Runner { program: &rules.program, options, budget };
            let mut test =
                runner.record_test(values, Record { index, fields: &fields }, numbers, &tests, batch)?;
            let passes: BatchTest =
                Box::new(move |first, numbers, budget| test.passes(first, numbers, budget));
            Some(passes)
        })
    }

    fn extent(&self, extent: &program::Extent) -> input::Extent {
        input::Extent {
            low: self.formula(&extent.low),
            high: extent.high.as_ref().map(|high| self.formula(high)),
        }
    }

    fn field(&self, field: &program::Field) -> input::Field {
        let variable = &self.rules.program.variables[field.variable];
        let constant = |value: &Expression| {
            if let program::Kind::Constant(value) = value.kind { Some(value) } else { None }
        };
        let domain = match (&field.domain, variable.of) {
            (program::Domain::Characters(listed), _) => input::Domain::Characters(listed.clone()),
            (program::Domain::Range(low, high), Type::Character) => {
                let widest = constant(low).unwrap_or(i64::MIN)..=constant(high).unwrap_or(i64::MAX);
                input::Domain::CharacterRange(self.formula(low), self.formula(high), widest)
            }
            (program::Domain::Range(low, high), _) => {
                input::Domain::Numbers(self.formula(low), self.formula(high))
            }
        };
        let sought = |setup: &Setup| match setup {
            Setup::Define(Definition::Find { array, wanted, .. }) if *array == field.variable => {
                wanted.iter().map(constant).collect()
            }
            _ => None,
        };
        let mut extents: Vec<_> = field.extents.iter().map(|each| self.extent(each)).collect();
        let empty = input::Extent { low: input::formula(|_| 1), high: Some(input::formula(|_| 0)) };
        let is_uneven = variable.is_ragged || field.word.is_some();
        let own = is_uneven.then(|| std::mem::replace(&mut extents[0], empty));
        let word = |word: &program::Word| input::Word {
            lengths: self.extent(&word.lengths),
            ends_input: word.ends_input,
        };
        let magnitude = match variable.of == Type::Integer && variable.indexes.is_empty() {
            true if self.rules.program.state_sizes.contains(&field.variable) => {
                Some(input::Magnitude::OfPosition)
            }
            true if field.stands_alone => Some(input::Magnitude::Alone),
            _ => None,
        };
        input::Field {
            name: variable.name.clone(),
            slot: field.variable,
            extents,
            ragged: if field.word.is_none() { own } else { None },
            word: field.word.as_ref().map(word),
            domain,
            places: field.places,
            varies: field.varies,
            demands: input::Demands {
                one_of: self.rules.program.setup.iter().filter_map(sought).collect(),
                ..field.demands.clone()
            },
            is_size: self.rules.program.sizes.contains(&field.variable),
            counts_vertices: self.vertex_counts.contains(&field.variable),
            is_place: field
                .range_reads
                .iter()
                .any(|id| self.rules.program.sizes.contains(id) || self.vertex_counts.contains(id)),
            layout: field.layout,
            magnitude,
            usual: None,
        }
    }

    /// Where a part of the rules is, and its text on one line.
    fn quote(&self, span: Span) -> (String, String) {
        let source = &self.rules.source;
        let (line, column) = source.place(span);
        let words: Vec<_> = source.quote(span).split_whitespace().collect();
        (format!("{}:{line}:{column}", source.name), words.join(" "))
    }

    fn graph(&self, graph: &program::Graph) -> input::Graph {
        let variables = &self.rules.program.variables;
        let (place, text) = self.quote(graph.span);
        input::Graph {
            ends: graph.ends,
            names: graph.ends.map(|id| variables[id].name.clone()),
            vertices: graph.vertices.each_ref().map(|end| self.formula(end)),
            is_lettered: variables[graph.ends[0]].of == Type::Character,
            reads: graph.reads.clone(),
            properties: graph.properties,
            origin: format!("{place} says `{text}`"),
        }
    }

    fn assumption(&self, assume: &program::Assume) -> input::Assumption {
        let (place, test) = self.quote(assume.test.span);
        let words = if assume.is_for_tests { "tests keep" } else { "assume" };
        input::Assumption {
            test: self.formula(&assume.test),
            message: assume.message.clone().unwrap_or_else(|| format!("`{test}`")),
            origin: format!("{place} says `{words} {test}`"),
            reads: assume.reads.clone(),
            is_for_tests: assume.is_for_tests,
        }
    }
}
