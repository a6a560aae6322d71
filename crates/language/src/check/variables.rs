//! The declarations of options and of the position, and `find`.

use super::expressions::Value;
use super::{Checked, Checker};
use crate::program::{Axis, Definition, Domain, Expression, Place, Role, Statement, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree;

impl Checker<'_> {
    pub(super) fn option(
        &mut self,
        name: &tree::Name,
        domain: &tree::Domain,
        default: &tree::Expression,
    ) -> Checked<()> {
        let (domain, of, default) = self.fixed("an option", name.span, |this| {
            let (domain, of) = this.domain(domain)?;
            Ok((domain, of, this.typed(default, of)?))
        })?;
        let id = self.declare(name, Role::Constant, of, Vec::new())?;
        self.define(Definition::Option(id, domain, default));
        Ok(())
    }

    pub(super) fn find(
        &mut self,
        names: &[tree::Name],
        is_state: bool,
        array: &tree::Expression,
        wanted: &tree::Expression,
        span: Span,
    ) -> Checked<()> {
        let mark = self.mark();
        let (place, wanted) = self.fixed("what `find` searches", span, |this| {
            let place = this.array(array)?;
            let wanted = match (&wanted.kind, this.type_of(&place)) {
                (tree::Kind::Text(text), Type::Character) => {
                    text.chars().map(|it| Expression::constant(u32::from(it).into(), wanted.span)).collect()
                }
                (_, of) => vec![this.typed(wanted, of)?],
            };
            Ok((place, wanted))
        })?;
        self.must_be_even(&place)?;
        let types = self.program.variables[place.variable].indexes.clone();
        if !place.indexes.is_empty() || types.len() != names.len() {
            return Err(Problem::new(
                array.span,
                "`find` gives a name to each index of a whole array",
                format!("this one has {}", types.len()),
            ));
        }
        let mut indexes = Vec::new();
        for (index, (name, of)) in names.iter().zip(types).enumerate() {
            let found = if is_state {
                self.variable(name, Role::Constant, of, Vec::new())
            } else {
                self.declare(name, Role::Constant, of, Vec::new())
            }?;
            self.sources.insert(found, self.sources_since(mark));
            indexes.push(found);
            if is_state {
                let id = self.declare(name, Role::State, of, Vec::new())?;
                let (low, high) = Axis { array: place.variable, index }.ends(span);
                self.program.variables[id].domain = Some(Domain::Range(low, high));
                let first = Expression::variable(found, span);
                self.program.start.push(Statement::Assign(Place::whole(id, span), first));
            }
        }
        self.define(Definition::Find { indexes, array: place.variable, wanted, span });
        Ok(())
    }

    pub(super) fn state(
        &mut self,
        tree::Variable { name, extents, domain }: &tree::Variable,
        first: Option<&tree::Expression>,
    ) -> Checked<()> {
        let mark = self.mark();
        let mut ends = Vec::new();
        let mut indexes = Vec::new();
        for written in extents {
            let (extent, of) = self.extent(written)?;
            let high = extent.high.ok_or_else(|| {
                Problem::new(written.span, "`*` is for input", "write `len(...)` for an input's size")
            })?;
            ends.push((extent.low, high));
            indexes.push(of);
        }
        let (domain, of) = self.fixed("the range of a `state`", name.span, |this| this.domain(domain))?;
        let sizes = self.sources_since(mark);
        self.program.state_sizes.extend(sizes);
        let span = first.map_or(name.span, |first| name.span.to(first.span));
        let value = match (first, &domain) {
            (Some(first), _) => self.value(first)?,
            (None, Domain::Range(low, _)) => Value::Single(low.clone(), of),
            (None, Domain::Characters(listed)) => Value::Single(
                Expression::constant(listed.iter().min().map_or(0, |&it| u32::from(it).into()), span),
                of,
            ),
        };
        let id = self.declare(name, Role::State, of, indexes)?;
        self.program.variables[id].domain = Some(domain);
        self.define(Definition::Shape(id, ends));
        let mut start = std::mem::take(&mut self.program.start);
        self.assign(Place::whole(id, span), value, span, &mut start)?;
        self.program.start = start;
        Ok(())
    }
}
