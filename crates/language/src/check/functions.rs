//! Functions and procedures.

use super::scope::{Callable, must_differ};
use super::{Checked, Checker};
use crate::program::{Expression, Kind, Role, Routine, Statement, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree;

impl Checker<'_> {
    pub(super) fn function(
        &mut self,
        name: &tree::Name,
        parameters: &[(tree::Name, Option<tree::Name>)],
        body: &tree::Body,
    ) -> Checked<()> {
        if self.callables.contains_key(&name.text) {
            return Err(name.problem("is declared twice", "another name was expected"));
        }
        let mark = self.mark();
        let before = self.operations;
        let types = parameters.iter().map(|(_, of)| of.as_ref().map_or(Ok(Type::Integer), named_type));
        let types = types.collect::<Checked<Vec<_>>>()?;
        let (index, gives) = self.scoped(|this| {
            must_differ(parameters.iter().map(|(name, _)| name))?;
            let declared = parameters
                .iter()
                .zip(&types)
                .map(|((name, _), &of)| this.declare(name, Role::Local, of, Vec::new()));
            let parameters = declared.collect::<Checked<_>>()?;
            let (body, of) = match body {
                tree::Body::Value(value) => this.single(value)?,
                tree::Body::Giving(of, block) => {
                    let of = named_type(of)?;
                    (this.giving(name, of, block)?, of)
                }
                tree::Body::Block(block) => {
                    let body = this.block(block)?;
                    this.program.procedures.push(Routine { parameters, body });
                    return Ok((this.program.procedures.len() - 1, None));
                }
            };
            this.program.functions.push(Routine { parameters, body });
            Ok((this.program.functions.len() - 1, Some(of)))
        })?;
        let mut effects = std::mem::take(&mut self.effects);
        for assigned in [&mut effects.assigns, &mut effects.assigns_in_parts] {
            assigned.sort_unstable();
            assigned.dedup();
        }
        let reads = self.sources_since(mark);
        let depth = self.deepest + 1;
        let operations = self.operations - before + 1;
        // Through a constant it reads no more than that constant.
        let reads = reads.into_iter().filter(|&id| self.program.variables[id].role != Role::Local).collect();
        self.callables.insert(
            name.text.clone(),
            Callable { index, parameters: types, gives, reads, effects, depth, operations },
        );
        Ok(())
    }

    fn giving(&mut self, name: &tree::Name, of: Type, written: &[tree::Statement]) -> Checked<Expression> {
        let before = self.operations;
        self.gives = Some(of);
        let block = self.block(written);
        self.gives = None;
        let block = block?;
        self.must_have_no_effects("a function with a value", name.span)?;
        if !block.iter().any(Statement::may_give) {
            return Err(name.problem("never returns its value", "write `return` before the value"));
        }
        Ok(Expression { kind: Kind::Body(block.into()), span: name.span, size: self.operations - before })
    }

    /// Makes `body` a procedure with no name, and returns its call.
    pub(super) fn procedure_of(&mut self, body: Vec<Statement>) -> Statement {
        self.program.procedures.push(Routine { parameters: Vec::new(), body });
        Statement::Call(self.program.procedures.len() - 1, Vec::new())
    }

    /// `what` is the code that has just been checked.
    pub(super) fn must_have_no_effects(&self, what: &str, span: Span) -> Checked<()> {
        if let Some(span) = self.effects.needs_a_move {
            let message = format!("{what} cannot `require`, `finish` or score");
            return Err(Problem::new(
                span,
                message,
                "only a move, or a procedure that it calls, can do this",
            ));
        }
        for (span, deed) in [(self.effects.splits, "`split`"), (self.effects.rolls, "roll")] {
            if let Some(span) = span {
                let label = "only a move or `start`, or a procedure that they call, can do this";
                return Err(Problem::new(span, format!("{what} cannot {deed}"), label));
            }
        }
        let Some(&id) = self.effects.assigns.first() else { return Ok(()) };
        let label = format!("this assigns `{}`", self.program.variables[id].name);
        Err(Problem::new(span, format!("{what} cannot change the position"), label)
            .help("work on a copy, made with `let`; or write a procedure, which has no `->`"))
    }
}

fn named_type(word: &tree::Name) -> Checked<Type> {
    match &*word.text {
        "int" => Ok(Type::Integer),
        "bool" => Ok(Type::Bool),
        "char" => Ok(Type::Character),
        _ => Err(word.problem("is no type", "`int`, `bool` or `char` was expected")),
    }
}
