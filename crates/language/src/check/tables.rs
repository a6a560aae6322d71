//! Constants: those that an expression gives, those that statements fill, and sorted rows.

use super::expressions::Value;
use super::scope::Mark;
use super::{Checked, Checker};
use crate::program::{Axis, Definition, Id, Place, Role};
use crate::source::{Problem, Span};
use crate::syntax::tree;

impl Checker<'_> {
    pub(super) fn constant(&mut self, declared: &tree::Let) -> Checked<()> {
        let mark = self.mark();
        let table = |this: &mut Self| this.table(declared, Role::Constant);
        let (id, loops, value) = self.fixed("a `let` outside a move", declared.value.span, table)?;
        self.sources.insert(id, self.sources_since(mark));
        self.define(Definition::Table(id, loops, value));
        Ok(())
    }

    /// The statements work on a local of the constant's name, which then becomes the constant.
    pub(super) fn computed(&mut self, declared: &tree::Let, written: &[tree::Statement]) -> Checked<()> {
        let name = &declared.name;
        self.must_be_new(name)?;
        let mark = self.mark();
        let first_variable = self.program.variables.len();
        let fill = |this: &mut Self| {
            let (work, first_values) = this.local(declared)?;
            // As a procedure, its `return` leaves the table as it stands.
            let body = this.block(written)?;
            Ok((work, vec![first_values, this.procedure_of(body)]))
        };
        let (work, body) = self.fixed("a table", name.span, |this| this.scoped(fill))?;
        self.must_have_no_effects("the statements of a table", name.span)?;
        for variable in &mut self.program.variables[first_variable..] {
            variable.is_for_table = true;
        }
        let of = self.program.variables[work].of;
        let id = self.declare(name, Role::Constant, of, self.program.variables[work].indexes.clone())?;
        self.sources.insert(id, self.sources_since(mark));
        self.define(Definition::Computed { id, work, body, span: name.span });
        Ok(())
    }

    /// `order(row)` or `sorted(row)`, as a constant of its own.
    pub(super) fn sorted(
        &mut self,
        name: &tree::Name,
        written: &tree::Expression,
        span: Span,
    ) -> Checked<Value> {
        let mark = self.mark();
        let what = format!("what `{}` sorts", name.text);
        let row = self.fixed(&what, written.span, |this| this.array(written))?;
        let indexes = &self.program.variables[row.variable].indexes;
        if indexes.len() != 1 {
            let message = format!("`{}` takes a whole array with one index", name.text);
            return Err(Problem::new(written.span, message, format!("this one has {}", indexes.len()))
                .help("copy a row first: `let row = grid[1]`"));
        }
        self.sorted_row(row.variable, name.text == "order", mark, span)
    }

    /// `order(i in 1..n: e)`, which is the order of a table of `e`.
    pub(super) fn order_by(
        &mut self,
        binding: &tree::Binding,
        key: &tree::Expression,
        span: Span,
    ) -> Checked<Value> {
        let name = tree::Name { text: "order".into(), span };
        if self.has_function(&name.text) {
            return Err(self.not_callable(&name));
        }
        let mark = self.mark();
        let name = tree::Name { text: String::new(), span };
        let keys = tree::Let { name, indexes: vec![binding.clone()], value: key.clone() };
        let table = |this: &mut Self| this.scoped(|this| this.table(&keys, Role::Constant));
        let (row, loops, value) = self.made_once("what `order` sorts", span, table)?;
        self.define(Definition::Table(row, loops, value));
        self.sorted_row(row, true, mark, span)
    }

    /// `row` was made from what has been read since `mark`.
    fn sorted_row(&mut self, row: Id, gives_indexes: bool, mark: Mark, span: Span) -> Checked<Value> {
        let indexes = self.program.variables[row].indexes.clone();
        let of = if gives_indexes { indexes[0] } else { self.program.variables[row].of };
        let id = self.hidden(span, Role::Constant, of, indexes)?;
        let ends = Axis { array: row, index: 0 }.ends(span);
        self.define(Definition::Shape(id, vec![ends]));
        self.define(Definition::Sorted { id, row, gives_indexes });
        self.sources.insert(id, self.sources_since(mark));
        self.reads.push(id);
        Ok(Value::Array(Place::whole(id, span)))
    }
}
