//! Moves: their parameters, the tests that can run early, and their labels.

use super::expressions::Value;
use super::scope::must_differ;
use super::{Checked, Checker};
use crate::operators::Binary;
use crate::program::{Expression, Kind, Lookup, Move, Parameter, Role, Statement, Text, Type};
use crate::syntax::tree;

impl Checker<'_> {
    pub(super) fn move_declaration(
        &mut self,
        name: &tree::Name,
        bindings: &[tree::Binding],
        label: Option<&tree::Template>,
        second: Option<&(tree::Template, Option<tree::Expression>)>,
        body: &[tree::Statement],
    ) -> Checked<Move> {
        must_differ(bindings.iter().map(|binding| &binding.name))?;
        let parameters =
            bindings.iter().map(|binding| self.parameter(binding)).collect::<Checked<Vec<_>>>()?;
        let mut guards = Vec::new();
        let mut rest = Vec::new();
        let mut statements = body;
        let mut written_tests = Vec::new();
        let mut up_to_last_guard = 0;
        while let [tree::Statement::Require(test), more @ ..] = statements {
            let mark = self.mark();
            let test = self.typed(test, Type::Bool)?;
            written_tests.push(test.clone());
            match self.reads_any(mark, Role::Local) {
                None => {
                    guards.push(test);
                    up_to_last_guard = written_tests.len();
                }
                Some(_) => rest.push(Statement::Require(test)),
            }
            statements = more;
        }
        written_tests.truncate(if parameters.is_empty() { 0 } else { up_to_last_guard });
        rest.extend(self.block(statements)?);

        let label = match label {
            Some(label) => self.label(label)?,
            None => {
                let mut label = vec![Text::Plain(name.text.clone())];
                for (index, Parameter { values, .. }) in parameters.iter().enumerate() {
                    let value = Expression::variable(values.variable, name.span);
                    let before = Text::Plain(if index == 0 { "(" } else { "," }.into());
                    label.extend([before, Text::Value(value, self.program.variables[values.variable].of)]);
                }
                label.extend((!parameters.is_empty()).then(|| Text::Plain(")".into())));
                label
            }
        };
        let mut second_label = None;
        if let Some((label, test)) = second {
            let test = test.as_ref().map(|test| self.typed(test, Type::Bool)).transpose()?;
            second_label = Some((self.label(label)?, test));
        }
        let tree::Name { text: name, span } = name.clone();
        Ok(Move { name, span, guards, written_tests, parameters, body: rest, label, second_label })
    }

    fn parameter(&mut self, binding: &tree::Binding) -> Checked<Parameter> {
        let mark = self.mark();
        // Only the range has to be fixed for a lookup, so the filter is checked after it.
        let mut values = self.counter(&tree::Binding { filter: None, ..binding.clone() })?;
        let is_fixed = self.changing_since(mark).is_none() && values.through.is_none();
        let Some(written) = &binding.filter else {
            return Ok(Parameter { values, lookup: None });
        };
        values.filter = Some(self.typed(written, Type::Bool)?);

        let mut first = written;
        while let tree::Kind::Binary(Binary::And, left, _) = &first.kind {
            first = left;
        }
        let mut lookup = None;
        if is_fixed && let tree::Kind::Binary(Binary::Equal, left, right) = &first.kind {
            for (cell, key) in [(left, right), (right, left)] {
                let Value::Single(Expression { kind: Kind::Read(cell), .. }, of) = self.value(cell)? else {
                    continue;
                };
                let is_parameter = |index: &Expression| matches!(&index.kind, Kind::Read(place) if place.variable == values.variable);
                let is_table = self.program.variables[cell.variable].role == Role::Constant
                    && matches!(&cell.indexes[..], [index] if is_parameter(index));
                let mark = self.mark();
                let key = self.typed(key, of)?;
                if is_table && lookup.is_none() && self.read_since(mark).all(|id| id != values.variable) {
                    lookup = Some((self.program.lookups.len(), key));
                    self.program.lookups.push(Lookup {
                        array: cell.variable,
                        low: values.low.clone(),
                        high: values.high.clone(),
                    });
                }
            }
        }
        Ok(Parameter { values, lookup })
    }
}
