//! Arrays as values. Comparing, copying and swapping them become loops over their cells.

use super::expressions::{Value, mismatch};
use super::scope::Meaning;
use super::{Checked, Checker};
use crate::operators::{Binary, Fold};
use crate::program::{Axis, Definition, Expression, Id, Kind, Loop, Place, Role, Statement, Type, Variable};
use crate::source::{Problem, Span};
use crate::syntax::tree;

impl Checker<'_> {
    /// The indexes that `place` still lacks.
    pub(super) fn axes(&self, place: &Place) -> impl Iterator<Item = Axis> + use<> {
        let array = place.variable;
        (place.indexes.len()..self.program.variables[array].indexes.len())
            .map(move |index| Axis { array, index })
    }

    pub(super) fn type_of(&self, place: &Place) -> Type {
        self.program.variables[place.variable].of
    }

    pub(super) fn length(&mut self, array: &tree::Expression) -> Checked<Kind> {
        let known = self.reads.len();
        let place = self.array(array)?;
        let Variable { role, is_ragged, .. } = self.program.variables[place.variable];
        if is_ragged && !place.indexes.is_empty() {
            return Ok(Kind::RowLength(place));
        }
        // Only the shape is read, which is fixed even if the cells are not.
        self.reads.truncate(known);
        self.reads.extend((role == Role::Constant).then_some(place.variable));
        Ok(Kind::Length(place.next_axis()))
    }

    /// What takes an array or a row as a whole needs to know its size ahead.
    pub(super) fn must_be_even(&self, place: &Place) -> Checked<()> {
        let Variable { name, is_ragged, .. } = &self.program.variables[place.variable];
        if !is_ragged || self.axes(place).next().is_none() {
            return Ok(());
        }
        let message = format!("the rows of `{name}` differ in length");
        Err(Problem::new(place.span, message, "it cannot be taken as a whole")
            .help(format!("go through its cells, as in `for j in 1..len({name}[i])`")))
    }

    pub(super) fn hidden(&mut self, span: Span, role: Role, of: Type, indexes: Vec<Type>) -> Checked<Id> {
        self.variable(&tree::Name { text: String::new(), span }, role, of, indexes)
    }

    /// Runs `check` on what a constant with no name is made from. That is made once, before the lines of an `input for`
    /// are read and before there is an answer.
    pub(super) fn made_once<T>(
        &mut self,
        what: &str,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let mark = self.mark();
        let facts = self.facts.as_ref().map(Vec::len);
        let checked = self.fixed(what, span, check)?;
        let is_line = |id| {
            self.scope.iter().any(|(_, meaning)| matches!(meaning, Meaning::Counter(line) if *line == id))
        };
        if self.read_since(mark).any(is_line) || self.facts.as_ref().map(Vec::len) != facts {
            let message = format!("{what} must be fixed once the input is read");
            return Err(Problem::new(span, message, "write `if` for values that change"));
        }
        Ok(checked)
    }

    /// A list or a text, as a constant array whose indexes start at 1.
    pub(super) fn literal(&mut self, written: &tree::Expression) -> Checked<Id> {
        let mut lengths = Vec::new();
        let mut level = vec![written.clone()];
        while let Some(length) = level.first().and_then(items).map(|first| first.len()) {
            let mut next = Vec::new();
            for row in &level {
                let Some(items) = items(row).filter(|items| items.len() == length) else {
                    let label = format!("{length} values were expected");
                    return Err(Problem::new(row.span, "the rows of a list must be equally long", label));
                };
                next.extend(items);
            }
            level = next;
            lengths.push(length);
        }
        let Some(first) = level.first() else {
            return Err(Problem::new(written.span, "this is empty", "at least one value was expected"));
        };
        let mark = self.mark();
        let (cells, of) = self.made_once("a list", written.span, |this| {
            let (first, of) = this.single(first)?;
            let rest = level[1..].iter().map(|cell| this.typed(cell, of));
            Ok(([Ok(first)].into_iter().chain(rest).collect::<Checked<_>>()?, of))
        })?;
        let id = self.hidden(written.span, Role::Constant, of, vec![Type::Integer; lengths.len()])?;
        let ends = lengths
            .into_iter()
            .map(|length| [1, length as i64].map(|end| Expression::constant(end, written.span)).into());
        self.define(Definition::List(id, ends.collect(), cells));
        self.sources.insert(id, self.sources_since(mark));
        self.reads.push(id);
        Ok(id)
    }

    /// Loops over the cells of arrays of one shape, and each array's cell in those loops.
    pub(super) fn cells<const N: usize>(
        &mut self,
        mut places: [Place; N],
        span: Span,
    ) -> Checked<(Vec<Loop>, [Place; N])> {
        for place in &places {
            self.must_be_even(place)?;
            self.must_not_roll(place)?;
        }
        let first = places[0].clone();
        let last = places[N - 1].clone();
        if self.type_of(&first) != self.type_of(&last) {
            return Err(mismatch(last.span, self.type_of(&last), self.type_of(&first)));
        }
        let wanted = self.axes(&first).count();
        let found = self.axes(&last).count();
        if wanted != found {
            return Err(Problem::new(
                last.span,
                format!("this array is {found}-dimensional"),
                format!("a {wanted}-dimensional one was expected"),
            ));
        }
        self.charge(wanted + 2, 16 * wanted, span)?;
        let mut loops = Vec::new();
        for (one, other) in self.axes(&first).zip(self.axes(&last)) {
            let variable = self.hidden(span, Role::Local, Type::Integer, Vec::new())?;
            let length = Expression::new(Kind::SharedLength(one, other), span);
            loops.push(Loop::over(variable, (Expression::constant(0, span), length.minus_one(span))));
            for place in &mut places {
                place.push_offset(Expression::variable(variable, span), span);
            }
        }
        Ok((loops, places))
    }

    pub(super) fn arrays_equal(&mut self, one: Place, other: Place, span: Span) -> Checked<Expression> {
        self.must_not_roll(&one).and(self.must_not_roll(&other))?;
        if self.compares_a_word([&one, &other]) {
            return self.words_equal([one, other], span);
        }
        let (loops, [one, other]) = self.cells([one, other], span)?;
        let equal = Expression::binary(Binary::Equal, Expression::read(one), Expression::read(other), span);
        Ok(Expression::new(Kind::Fold(Fold::All, loops, equal.into()), span))
    }

    /// Keeps `value` in a local, so that assignments that follow cannot change it.
    pub(super) fn settled(&mut self, value: Expression, out: &mut Vec<Statement>) -> Checked<Expression> {
        let local =
            Place::whole(self.hidden(value.span, Role::Local, Type::Integer, Vec::new())?, value.span);
        out.push(Statement::Assign(local.clone(), value));
        Ok(Expression::read(local))
    }

    pub(super) fn settled_place(&mut self, place: Place, out: &mut Vec<Statement>) -> Checked<Place> {
        let indexes =
            place.indexes.into_iter().map(|index| self.settled(index, out)).collect::<Checked<_>>()?;
        Ok(Place { indexes, ..place })
    }

    /// Assigns `value` to `target`. A single value fills a whole array.
    pub(super) fn assign(
        &mut self,
        target: Place,
        value: Value,
        span: Span,
        out: &mut Vec<Statement>,
    ) -> Checked<()> {
        let wanted = self.type_of(&target);
        let is_array = self.axes(&target).next().is_some();
        let (loops, target, value) = match value {
            Value::Single(value, found) if found != wanted => {
                return Err(mismatch(value.span, found, wanted));
            }
            Value::Single(value, _) if !is_array => (Vec::new(), target, value),
            Value::Single(value, _) => {
                let value = self.settled(value, out)?;
                let target = self.settled_place(target, out)?;
                let (loops, [target]) = self.cells([target], span)?;
                (loops, target, value)
            }
            Value::Array(source) if !is_array => {
                return Err(Problem::new(source.span, "this is an array", "a single value was expected"));
            }
            Value::Array(source) => {
                let source = self.settled_place(source, out)?;
                let target = self.settled_place(target, out)?;
                let (loops, [target, source]) = self.cells([target, source], span)?;
                (loops, target, Expression::read(source))
            }
        };
        out.push(looped(loops, Statement::Assign(target, value)));
        Ok(())
    }

    /// The indexes of what `let` declares, each as a loop over a fixed range, and the value.
    pub(super) fn shape_and_value(&mut self, written: &tree::Let) -> Checked<(Vec<Loop>, Vec<Type>, Value)> {
        self.scoped(|this| {
            this.deeper(written.indexes.len(), written.name.span, |this| {
                let mut loops = Vec::new();
                let mut types = Vec::new();
                for binding in &written.indexes {
                    if let tree::Domain::Characters(_, span) = binding.domain {
                        return Err(Problem::new(
                            span,
                            "indexes form a range",
                            "a range such as 'a'..'z' was expected",
                        ));
                    }
                    let each =
                        this.fixed("the size of an array", binding.name.span, |this| this.counter(binding))?;
                    types.push(this.program.variables[each.variable].of);
                    loops.push(each);
                }
                let value = this.value(&written.value)?;
                let Value::Array(source) = &value else { return Ok((loops, types, value)) };
                if written.indexes.iter().any(|binding| !binding.name.text.is_empty()) {
                    return Err(this.not_single(&written.value, source));
                }
                // A copy with no indexes of its own has those of the original.
                if loops.is_empty() {
                    for axis in this.axes(source) {
                        let of = this.program.variables[axis.array].indexes[axis.index];
                        let variable = this.hidden(source.span, Role::Local, of, Vec::new())?;
                        loops.push(Loop::over(variable, axis.ends(source.span)));
                        types.push(of);
                    }
                }
                Ok((loops, types, value))
            })
        })
    }

    /// Declares what `let` names. Returns it, its loops, and the value of the cell that they are at.
    pub(super) fn table(&mut self, written: &tree::Let, role: Role) -> Checked<(Id, Vec<Loop>, Expression)> {
        let span = written.name.span;
        let (loops, types, value) = self.shape_and_value(written)?;
        let of = match &value {
            Value::Single(_, of) => *of,
            Value::Array(source) => self.type_of(source),
        };
        let id = self.declare(&written.name, role, of, types)?;
        if !loops.is_empty() {
            let ends = loops.iter().map(|each| (each.low.clone(), each.high.clone())).collect();
            self.define(Definition::Shape(id, ends));
        }
        let mut source = match value {
            Value::Single(value, _) => return Ok((id, loops, value)),
            Value::Array(source) => source,
        };
        let (checks, _) = self.cells([Place::whole(id, span), source.clone()], span)?;
        let loops = loops.into_iter().zip(checks).map(|(each, check)| {
            let index = Expression::variable(each.variable, span);
            source.push_offset(Expression::binary(Binary::Subtract, index, each.low.clone(), span), span);
            // The last index, by way of the length that both arrays must have.
            Loop { high: Expression::binary(Binary::Add, each.low.clone(), check.high, span), ..each }
        });
        Ok((id, loops.collect(), Expression::read(source)))
    }

    /// Declares the local that `let` names. Returns it, and the statement that gives it its value.
    pub(super) fn local(&mut self, written: &tree::Let) -> Checked<(Id, Statement)> {
        let span = written.name.span;
        let (variable, loops, value) = self.table(written, Role::Local)?;
        let indexes = loops.iter().map(|each| Expression::variable(each.variable, span)).collect();
        Ok((variable, looped(loops, Statement::Assign(Place { variable, indexes, span }, value))))
    }
}

/// `statement` within `loops`, if there are any.
pub(super) fn looped(loops: Vec<Loop>, statement: Statement) -> Statement {
    if loops.is_empty() { statement } else { Statement::For(loops, vec![statement]) }
}

fn items(written: &tree::Expression) -> Option<Vec<tree::Expression>> {
    let character =
        |character| tree::Expression { kind: tree::Kind::Character(character), span: written.span, depth: 1 };
    match &written.kind {
        tree::Kind::List(items) => Some(items.clone()),
        tree::Kind::Text(text) => Some(text.chars().map(character).collect()),
        _ => None,
    }
}
