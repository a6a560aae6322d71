//! `for each`: what depends on its constant, and where that is refused.

use std::collections::HashSet;

use super::counts::written_out;
use super::{Checked, Checker};
use crate::operators::Binary;
use crate::program::{
    Definition, Domain, Each, Expression, Extent, Fact, Field, GoalTerms, Id, Kind, Node, Program, Readers,
    Role, Setup, Sides,
};
use crate::source::{Problem, Span};
use crate::syntax::tree;

impl Checker<'_> {
    pub(super) fn each(&mut self, binding: &tree::Binding, joint: Option<&str>) -> Checked<()> {
        let name = &binding.name;
        let (domain, of) =
            self.fixed("the range of `for each`", name.span, |this| this.domain(&binding.domain))?;
        self.program.each = Some(Each {
            variable: self.declare(name, Role::Constant, of, Vec::new())?,
            domain,
            joint: joint.unwrap_or("\n").into(),
            definitions: Vec::new(),
            readers: Readers::default(),
            goal: GoalTerms::default(),
        });
        Ok(())
    }

    /// Finds all that depends on the constant, once the whole file is checked.
    pub(super) fn follow_each(&mut self) -> Checked<()> {
        let Some(mut each) = self.program.each.take() else { return Ok(()) };
        let program = &self.program;
        let mut varying =
            Varying { program, constant: each.variable, variables: HashSet::from([each.variable]) };
        for (place, setup) in program.setup.iter().enumerate() {
            if varying.follow(setup)? {
                each.definitions.push(place);
            }
        }
        let types =
            program.with_role(Role::State).flat_map(|(_, variable)| variable.domain.iter().flat_map(ends));
        varying.refuse(TYPE_OF_STATE, types)?;
        each.readers = varying.readers();
        if let Some(goal) = &program.goal {
            varying.add_terms(goal, &mut each.goal);
        }
        self.program.each = Some(each);
        Ok(())
    }
}

const TYPE_OF_STATE: &str = "the type of a `state`";

/// The variables whose values or sizes depend on the constant.
struct Varying<'p> {
    program: &'p Program,
    constant: Id,
    variables: HashSet<Id>,
}

impl<'p> Varying<'p> {
    /// Each variable that `code` reads or measures, and where.
    fn reads<'c>(&self, code: impl IntoIterator<Item = Node<'c>>) -> impl Iterator<Item = (Id, Span)>
    where
        'p: 'c,
    {
        self.program.nodes(code).flat_map(|node| {
            let Node::Expression(expression) = node else { return [None; 2].into_iter().flatten() };
            let ids = match &expression.kind {
                Kind::Read(place) | Kind::RowLength(place) => [Some(place.variable), None],
                Kind::First(axis) | Kind::Length(axis) => [Some(axis.array), None],
                Kind::SharedLength(one, other) => [Some(one.array), Some(other.array)],
                _ => [None; 2],
            };
            ids.map(|id| Some((id?, expression.span))).into_iter().flatten()
        })
    }

    fn is_read_by<'c>(&self, code: impl IntoIterator<Item = Node<'c>>) -> bool
    where
        'p: 'c,
    {
        self.reads(code).any(|(id, _)| self.variables.contains(&id))
    }

    fn is_in<'c>(&self, expressions: impl IntoIterator<Item = &'c Expression>) -> bool
    where
        'p: 'c,
    {
        self.is_read_by(expressions.into_iter().map(Node::Expression))
    }

    /// Fails if one of `expressions`, which belong to `what`, depends on the constant.
    fn refuse(&self, what: &str, expressions: impl IntoIterator<Item = &'p Expression>) -> Checked<()> {
        let mut expressions = expressions.into_iter();
        let Some(culprit) = expressions.find(|&expression| self.is_in([expression])) else { return Ok(()) };
        let name = &self.program.variables[self.constant].name;
        let message = format!("{what} cannot depend on `{name}`");
        Err(Problem::new(culprit.span, message, "it must be the same for all values of `for each`"))
    }

    /// Whether `setup` is a definition that depends on the constant. What it defines then does too.
    fn follow(&mut self, setup: &'p Setup) -> Checked<bool> {
        self.refuse("an input", setup.fields().iter().flat_map(expressions_of_field))?;
        match setup {
            Setup::Line(_) => {}
            Setup::Lines { extent, assumes, .. } => {
                self.refuse("an input", expressions_of_extent(extent))?;
                self.refuse("an assumption", assumes.iter().map(|assume| &assume.test))?;
            }
            Setup::Assume(assume) => self.refuse("an assumption", [&assume.test])?,
            Setup::Graph(graph) => {
                self.refuse("a `graph`", &graph.vertices)?;
                self.refuse_ends(graph.ends, graph.span)?;
            }
            Setup::Define(definition) => {
                let (defined, varies) = self.defines(definition)?;
                if varies {
                    self.variables.extend(defined);
                }
                return Ok(varies);
            }
        }
        Ok(false)
    }

    fn refuse_ends(&self, ends: [Id; 2], span: Span) -> Checked<()> {
        if ends.iter().all(|id| !self.variables.contains(id)) {
            return Ok(());
        }
        let message = format!("a `graph` cannot depend on `{}`", self.program.variables[self.constant].name);
        Err(Problem::new(
            span,
            message,
            "it is an assumption, and must be the same for all values of `for each`",
        ))
    }

    /// What `definition` defines, and whether it depends on the constant.
    fn defines(&self, definition: &'p Definition) -> Checked<(Vec<Id>, bool)> {
        let varies = |id: &Id| self.variables.contains(id);
        let sizes = |ends: &'p [(Expression, Expression)]| ends.iter().flat_map(|(low, high)| [low, high]);
        Ok(match definition {
            Definition::Option(id, domain, default) => (vec![*id], self.is_in(ends(domain).chain([default]))),
            Definition::Table(id, loops, value) => {
                (vec![*id], self.is_read_by(loops.iter().map(Node::Loop).chain([Node::Expression(value)])))
            }
            Definition::Computed { id, body, .. } => {
                (vec![*id], self.is_read_by(body.iter().map(Node::Statement)))
            }
            Definition::Sorted { id, row, .. } => (vec![*id], varies(row)),
            Definition::Parents { id, root, .. } => (vec![*id], self.is_in([root])),
            Definition::List(id, _, cells) => (vec![*id], self.is_in(cells)),
            Definition::Shape(id, ends) => {
                if self.program.variables[*id].role == Role::State {
                    self.refuse(TYPE_OF_STATE, sizes(ends))?;
                }
                (vec![*id], self.is_in(sizes(ends)))
            }
            Definition::Find { indexes, array, wanted, .. } => {
                (indexes.clone(), varies(array) || self.is_in(wanted))
            }
        })
    }

    fn readers(&self) -> Readers {
        let program = self.program;
        let moves = || {
            let guards =
                program.moves.iter().flat_map(|offered| &offered.guards).chain(&program.bottleneck_start);
            let statements = program.moves.iter().flat_map(|offered| &offered.body);
            let parameters = program.moves.iter().flat_map(|offered| &offered.parameters);
            guards
                .map(Node::Expression)
                .chain(statements.map(Node::Statement))
                .chain(parameters.map(Node::Loop))
        };
        let promises = || program.estimate.iter().chain(&program.hopeless);
        let searched = moves().chain(promises().chain(&program.goal).map(Node::Expression));
        let holes = || {
            program
                .answer
                .all_parts()
                .filter(|part| part.variables.iter().any(|id| self.variables.contains(id)))
        };
        let built = program
            .lookups
            .iter()
            .flat_map(|it| it.ends.iter().chain(it.columns.iter().flatten()).chain(&it.measured));
        let has_home =
            |&id: &Id| program.variables[id].role == Role::Local && !program.variables[id].is_for_table;
        Readers {
            start: self.is_read_by(program.start.iter().map(Node::Statement)),
            goal: self.is_in(
                program.goal.iter().chain(program.chance.iter().flat_map(|chance| &chance.probability)),
            ),
            moves: self.is_read_by(moves()),
            promises: self.is_in(promises()),
            answer: holes().next().is_some(),
            count: holes().any(|part| part.reads.contains(&Fact::Count)),
            layout: self.variables.iter().any(has_home) || self.is_in(built),
            game_tables: self
                .reads(searched)
                .any(|(id, _)| id != self.constant && self.variables.contains(&id)),
        }
    }

    /// Adds the terms of `test`, up to the first that mixes the position with the constant in some other way.
    fn add_terms(&self, test: &Expression, terms: &mut GoalTerms) {
        if terms.has_rest {
            return;
        }
        if !self.is_in([test]) {
            let is_guard = terms.keys.is_empty() && terms.comparison.is_none();
            return if is_guard { &mut terms.guards } else { &mut terms.tests }.push(test.clone());
        }
        let is_plain = |argument: &Expression| argument.kind.operands().is_empty() && argument.size == 1;
        match &test.kind {
            Kind::Binary(Binary::And, parts) => parts.iter().for_each(|part| self.add_terms(part, terms)),
            // An argument that cannot fail need not be worked out before the call.
            Kind::Call(_, arguments)
                if arguments.iter().all(is_plain)
                    && let Some(body) = written_out(self.program, test) =>
            {
                self.add_terms(&body, terms)
            }
            Kind::Binary(operator, parts) if let Some((operator, sides)) = self.sides(*operator, parts) => {
                match operator {
                    Binary::Equal => terms.keys.push(sides),
                    _ if terms.comparison.is_none() => terms.comparison = Some((operator, sides)),
                    _ => terms.has_rest = true,
                }
            }
            _ => terms.has_rest = true,
        }
    }

    /// A comparison of the position with the constant, turned so that the position is on its left.
    fn sides(&self, operator: Binary, [left, right]: &[Expression; 2]) -> Option<(Binary, Sides)> {
        let mirrored = match operator {
            Binary::Equal => Binary::Equal,
            Binary::Less => Binary::Greater,
            Binary::AtMost => Binary::AtLeast,
            Binary::Greater => Binary::Less,
            Binary::AtLeast => Binary::AtMost,
            _ => return None,
        };
        let (operator, of_position, of_value) =
            if self.is_in([left]) { (mirrored, right, left) } else { (operator, left, right) };
        let is_state = |(id, _): (Id, Span)| self.program.variables[id].role == Role::State;
        if self.is_in([of_position]) || self.reads([Node::Expression(of_value)]).any(is_state) {
            return None;
        }
        Some((operator, Sides { of_position: of_position.clone(), of_value: of_value.clone() }))
    }
}

fn ends(domain: &Domain) -> impl Iterator<Item = &Expression> {
    let ends = if let Domain::Range(low, high) = domain { Some([low, high]) } else { None };
    ends.into_iter().flatten()
}

fn expressions_of_extent(extent: &Extent) -> impl Iterator<Item = &Expression> {
    [&extent.low].into_iter().chain(&extent.high)
}

fn expressions_of_field(field: &Field) -> impl Iterator<Item = &Expression> {
    let extents = field.extents.iter().chain(field.word.as_ref().map(|word| &word.lengths));
    extents.flat_map(expressions_of_extent).chain(ends(&field.domain))
}
