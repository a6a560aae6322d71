//! Moves: their parameters, the tests that can run early, and their labels.

use super::lookups::Body;
use super::scope::must_differ;
use super::{Checked, Checker};
use crate::program::{Expression, Move, Role, Statement, Text, Type};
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
        let mut parameters =
            bindings.iter().map(|binding| self.counter(binding)).collect::<Checked<Vec<_>>>()?;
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
        self.find_lookups(&mut parameters, Body::Move(&rest));

        let label = match label {
            Some(label) => self.label(label)?,
            None => {
                let mut label = vec![Text::Plain(name.text.clone())];
                for (index, values) in parameters.iter().enumerate() {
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
}
