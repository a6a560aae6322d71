//! Recognises the linear constraints in a file's assumptions and types, for the generator and the shrinker.
//!
//! Nothing is evaluated here. A part that is not linear stays a formula, and a test of another form says nothing.

mod graphs;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use bestplay_input::{Constraint, Formula, Linear, Premises, Term};
use bestplay_language::CheckedRules;
use bestplay_language::operators::{Binary, Fold, Unary};
use bestplay_language::program::{
    Definition, Domain, Expression, Extent, Field, Graph, Id, Kind, Loop, Place, Role, Setup,
};

/// The first and the last index of each axis.
type PremiseForm = Vec<[Linear; 2]>;

/// The indexes that run around an expression: of an `input for`, an `all` or a `sum`.
#[derive(Default)]
struct Indexes {
    variables: Vec<Id>,
    shape: PremiseForm,
}

struct Recogniser<'a> {
    rules: &'a CheckedRules,
    formula: &'a dyn Fn(&Expression) -> Formula,
    premises: Premises,
    shapes: HashMap<Id, PremiseForm>,
    /// The single constants that are linear.
    constants: HashMap<Id, Linear>,
    /// The least value of a single input, or length of a word, where that is a plain number.
    least: HashMap<Id, i128>,
    /// The greatest value of a single input, likewise.
    most: HashMap<Id, i128>,
    /// For each array of an `input for`, the last of them. None is whole before that is.
    last_on_line: HashMap<Id, Id>,
    /// By their text.
    opaque: HashMap<&'a str, Term>,
}

/// Of the `implied` graphs, only the sizes are taken.
pub(super) fn premises(
    rules: &CheckedRules,
    implied: &[Graph],
    formula: &dyn Fn(&Expression) -> Formula,
) -> Premises {
    let mut recogniser = Recogniser {
        rules,
        formula,
        premises: Premises::default(),
        shapes: HashMap::new(),
        constants: HashMap::new(),
        least: HashMap::new(),
        most: HashMap::new(),
        last_on_line: HashMap::new(),
        opaque: HashMap::new(),
    };
    for setup in &rules.program.setup {
        recogniser.setup(setup);
    }
    for graph in implied {
        recogniser.graph_sizes(graph);
    }
    recogniser.premises
}

// A method that only records gives `None` where it meets a form that it does not know.
impl Recogniser<'_> {
    fn setup(&mut self, setup: &Setup) -> Option<()> {
        let none = &Indexes::default();
        match setup {
            Setup::Line(fields) => {
                for field in fields {
                    self.field(field, none);
                }
            }
            Setup::Lines { index, extent, fields, assumes } => {
                let last = fields.last()?.variable;
                self.last_on_line.extend(fields.iter().map(|field| (field.variable, last)));
                let line =
                    Indexes { variables: vec![*index], shape: vec![self.ends(extent, fields[0].variable)?] };
                for field in fields {
                    self.field(field, &line);
                }
                for assume in assumes {
                    self.test(&assume.test, &line);
                }
            }
            Setup::Assume(assume) => self.test(&assume.test, none)?,
            Setup::Graph(graph) => self.graph(graph)?,
            Setup::Define(Definition::Table(id, loops, value)) if loops.is_empty() => {
                let value = self.without_formula(value, none)?;
                self.constants.insert(*id, value);
            }
            Setup::Define(_) => {}
        }
        Some(())
    }

    /// `extent` is the first of `array`, unless it has both ends.
    fn ends(&mut self, extent: &Extent, array: Id) -> Option<[Linear; 2]> {
        let none = &Indexes::default();
        let low = self.linear(&extent.low, none)?;
        let high = match &extent.high {
            Some(high) => self.linear(high, none)?,
            None => low.plus(1, &Term::Length(array).into())?.minus(&Linear::constant(1))?,
        };
        Some([low, high])
    }

    fn field(&mut self, field: &Field, line: &Indexes) -> Option<()> {
        let id = field.variable;
        let has_open_width = field.extents.iter().skip(1).any(|extent| extent.high.is_none());
        if self.rules.program.variables[id].is_ragged
            || has_open_width
            || field.varies && !field.extents.is_empty()
        {
            return None;
        }
        if let Some(word) = &field.word {
            self.word(id, &word.lengths);
        }
        let mut shape = line.shape.clone();
        for extent in &field.extents {
            shape.push(self.ends(extent, id)?);
        }
        let lengths = shape.iter().map(length).collect::<Option<Vec<_>>>()?;
        let shortest = lengths.iter().map(|length| self.least_of(length)).min().flatten();
        if shortest >= Some(1) {
            self.premises.never_empty.insert(id);
        }
        let value = Linear::from(if shape.is_empty() { Term::Value(id) } else { Term::Cell(id) });
        self.shapes.insert(id, shape);

        let Domain::Range(low, high) = &field.domain else { return None };
        for (end, sign) in [(low, -1), (high, 1)] {
            let Some(end) = self.linear(end, line) else { continue };
            self.premises.ranges.push(value.minus(&end)?.times(sign)?);
            match (&lengths[..], end.as_constant()) {
                ([], Some(least)) if sign < 0 => {
                    self.least.insert(id, least);
                }
                ([], Some(most)) => {
                    self.most.insert(id, most);
                }
                ([length], Some(end)) if shortest >= Some(0) => {
                    self.premises
                        .ranges
                        .push(Linear::from(Term::Sum(id)).minus(&length.times(end)?)?.times(sign)?);
                }
                _ => {}
            }
        }
        Some(())
    }

    fn word(&mut self, id: Id, lengths: &Extent) -> Option<()> {
        let none = &Indexes::default();
        let length = Linear::from(Term::Length(id));
        let least = self.linear(&lengths.low, none)?;
        self.least.insert(id, self.least_of(&least).unwrap_or(0).max(0));
        self.premises.ranges.push(least.minus(&length)?);
        let most = self.linear(lengths.high.as_ref()?, none)?;
        self.premises.ranges.push(length.minus(&most)?);
        Some(())
    }

    fn least_of(&self, linear: &Linear) -> Option<i128> {
        let mut total = linear.constant;
        for &(term, coefficient) in &linear.terms {
            let least = match term {
                Term::Value(id) if coefficient > 0 => *self.least.get(&id)?,
                Term::Value(id) => *self.most.get(&id)?,
                Term::Length(id) if coefficient > 0 => self.least.get(&id).copied().unwrap_or(1),
                _ => return None,
            };
            total = total.checked_add(coefficient.checked_mul(least)?)?;
        }
        Some(total)
    }

    /// Records what follows from `test`.
    fn test(&mut self, test: &Expression, indexes: &Indexes) -> Option<()> {
        match &test.kind {
            Kind::Binary(Binary::And, parts) => {
                self.test(&parts[0], indexes);
                self.test(&parts[1], indexes)
            }
            Kind::Binary(operator, parts) => self.compare(&parts[0], *operator, &parts[1], indexes),
            Kind::Unary(Unary::Not, operand) => {
                let Kind::Binary(operator, parts) = &operand.kind else { return None };
                self.compare(&parts[0], operator.opposite()?, &parts[1], indexes)
            }
            Kind::Within(parts) => {
                self.compare(&parts[0], Binary::AtLeast, &parts[1], indexes);
                self.compare(&parts[0], Binary::AtMost, &parts[2], indexes)
            }
            Kind::Fold(Fold::All, loops, body) if indexes.variables.is_empty() => {
                let indexes = self.indexes(loops)?;
                self.test(body, &indexes)
            }
            _ => None,
        }
    }

    fn compare(
        &mut self,
        left: &Expression,
        operator: Binary,
        right: &Expression,
        indexes: &Indexes,
    ) -> Option<()> {
        let excess = self.linear(left, indexes)?.minus(&self.linear(right, indexes)?)?;
        // There may be no round at all, so without a cell it binds nothing.
        if !indexes.variables.is_empty() && excess.array().is_none() {
            return None;
        }
        let shortfall = excess.times(-1)?;
        self.premises.stated.extend(match operator {
            Binary::AtMost => vec![Constraint::AtMostZero(excess)],
            Binary::AtLeast => vec![Constraint::AtMostZero(shortfall)],
            Binary::Less => vec![Constraint::AtMostZero(excess.plus_one()?)],
            Binary::Greater => vec![Constraint::AtMostZero(shortfall.plus_one()?)],
            Binary::Equal => vec![Constraint::AtMostZero(excess), Constraint::AtMostZero(shortfall)],
            Binary::Unequal => vec![Constraint::NotZero(excess)],
            _ => return None,
        });
        Some(())
    }

    fn indexes(&mut self, loops: &[Loop]) -> Option<Indexes> {
        let none = &Indexes::default();
        let mut indexes = Indexes::default();
        for each in loops {
            if each.through.is_some() || each.filter.is_some() {
                return None;
            }
            indexes.variables.push(each.variable);
            indexes.shape.push([self.linear(&each.low, none)?, self.linear(&each.high, none)?]);
        }
        Some(indexes)
    }

    fn linear(&mut self, expression: &Expression, indexes: &Indexes) -> Option<Linear> {
        if let Some(linear) = self.without_formula(expression, indexes) {
            return Some(linear);
        }
        let end = self.end_of_reads(expression, indexes)?;
        let text = self.rules.source.quote(expression.span);
        if let Some(&term) = self.opaque.get(text) {
            return Some(term.into());
        }
        let term = Term::Opaque { number: self.premises.formulas.len(), end };
        self.premises.formulas.push((self.formula)(expression));
        self.opaque.insert(text, term);
        Some(term.into())
    }

    /// `expression`, if its outermost operation is linear.
    fn without_formula(&mut self, expression: &Expression, indexes: &Indexes) -> Option<Linear> {
        match &expression.kind {
            Kind::Constant(value) => Some(Linear::constant((*value).into())),
            Kind::Read(place) => self.read(place, indexes),
            Kind::First(axis) => Some(self.shapes.get(&axis.array)?.get(axis.index)?[0].clone()),
            Kind::Length(axis) => {
                let length = length(self.shapes.get(&axis.array)?.get(axis.index)?)?;
                (self.least_of(&length)? >= 0).then_some(length)
            }
            Kind::Unary(Unary::Negate, operand) => self.linear(operand, indexes)?.times(-1),
            Kind::Binary(operator @ (Binary::Add | Binary::Subtract | Binary::Multiply), parts) => {
                let left = self.linear(&parts[0], indexes)?;
                let right = self.linear(&parts[1], indexes)?;
                match (operator, left.as_constant()) {
                    (Binary::Add, _) => left.plus(1, &right),
                    (Binary::Subtract, _) => left.minus(&right),
                    (_, Some(factor)) => right.times(factor),
                    (_, None) => left.times(right.as_constant()?),
                }
            }
            Kind::Fold(Fold::Sum, loops, body) if indexes.variables.is_empty() => {
                let indexes = self.indexes(loops)?;
                let each = self.linear(body, &indexes).filter(|each| each.constant == 0)?;
                let summed = |&(term, coefficient): &(Term, i128)| match term {
                    Term::Cell(array) => Some((Term::Sum(array), coefficient)),
                    _ => None,
                };
                Some(Linear { terms: each.terms.iter().map(summed).collect::<Option<_>>()?, constant: 0 })
            }
            _ => None,
        }
    }

    fn read(&self, place: &Place, indexes: &Indexes) -> Option<Linear> {
        let id = place.variable;
        if !place.indexes.is_empty() {
            let variable = |index: &Expression| match &index.kind {
                Kind::Read(read) => Some(read.variable),
                _ => None,
            };
            let is_each_cell =
                place.indexes.iter().map(variable).eq(indexes.variables.iter().copied().map(Some))
                    && self.shapes.get(&id) == Some(&indexes.shape);
            return is_each_cell.then(|| Term::Cell(id).into());
        }
        if indexes.variables == [id] {
            return indexes.shape[0][0].plus(1, &Term::Offset.into());
        }
        let is_constant = self.rules.program.variables[id].role == Role::Constant;
        is_constant.then(|| self.constants.get(&id).cloned().unwrap_or(Term::Value(id).into()))
    }

    /// The slot before which all that `expression` reads is whole, if it is arithmetic that no index changes.
    fn end_of_reads(&self, expression: &Expression, indexes: &Indexes) -> Option<usize> {
        let (mut end, parts): (usize, &[Expression]) = match &expression.kind {
            Kind::Constant(_) => (0, &[]),
            Kind::Read(Place { variable, indexes: parts, .. })
                if self.rules.program.variables[*variable].role == Role::Constant
                    && !indexes.variables.contains(variable) =>
            {
                (self.last_on_line.get(variable).unwrap_or(variable) + 1, parts)
            }
            Kind::Unary(_, operand) => (0, std::slice::from_ref(operand)),
            Kind::Binary(_, parts) => (0, &**parts),
            Kind::Within(parts) | Kind::If(parts) => (0, &**parts),
            _ => return None,
        };
        for part in parts {
            end = end.max(self.end_of_reads(part, indexes)?);
        }
        Some(end)
    }
}

fn length([first, last]: &[Linear; 2]) -> Option<Linear> {
    last.minus(first)?.plus_one()
}
