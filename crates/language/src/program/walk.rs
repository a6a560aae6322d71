//! Going through all parts of some code, and of the routines that it calls.

use super::{Expression, Kind, Loop, Program, Roll, Statement};

#[derive(Clone, Copy)]
pub enum Node<'p> {
    Expression(&'p Expression),
    Statement(&'p Statement),
    Loop(&'p Loop),
}

impl Kind {
    /// Its indexes, its arguments, or the body of a fold.
    pub fn operands(&self) -> &[Expression] {
        match self {
            Kind::Read(place) | Kind::RowLength(place) => &place.indexes,
            Kind::Unary(_, operand)
            | Kind::Among(operand, _)
            | Kind::CountModulo(operand)
            | Kind::Fold(_, _, operand) => std::slice::from_ref(operand),
            Kind::Binary(_, operands) => &**operands,
            Kind::Within(operands) | Kind::If(operands) => &**operands,
            Kind::Call(_, arguments) => arguments,
            Kind::Roll(roll) => match &**roll {
                Roll::Among(_, weight) => weight.as_slice(),
                Roll::Chance(odds) => odds,
            },
            Kind::Constant(_)
            | Kind::Body(_)
            | Kind::First(_)
            | Kind::Length(_)
            | Kind::SharedLength(..)
            | Kind::Measure(_)
            | Kind::Fact(_) => &[],
        }
    }
}

impl Program {
    /// `roots` and all that lies within them, in no fixed order. A routine comes once for each call.
    pub fn nodes<'p>(&'p self, roots: impl IntoIterator<Item = Node<'p>>) -> impl Iterator<Item = Node<'p>> {
        let mut waiting: Vec<_> = roots.into_iter().collect();
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            match node {
                Node::Expression(expression) => self.parts_of_expression(expression, &mut waiting),
                Node::Statement(statement) => self.parts_of_statement(statement, &mut waiting),
                Node::Loop(Loop { low, high, filter, .. }) => {
                    waiting.extend([low, high].into_iter().chain(filter).map(Node::Expression));
                }
            }
            Some(node)
        })
    }

    /// The code that sets up the first position, and that a search runs.
    pub fn game(&self) -> impl Iterator<Item = Node<'_>> {
        let guards = self.moves.iter().flat_map(|offered| &offered.guards);
        let tests = guards.chain(&self.goal).chain(&self.estimate).chain(&self.hopeless);
        let tests = tests.chain(self.chance.iter().flat_map(|chance| &chance.probability));
        let statements = self.moves.iter().flat_map(|offered| &offered.body).chain(&self.start);
        let parameters = self.moves.iter().flat_map(|offered| &offered.parameters);
        tests.map(Node::Expression).chain(statements.map(Node::Statement)).chain(parameters.map(Node::Loop))
    }

    fn parts_of_expression<'p>(&'p self, expression: &'p Expression, parts: &mut Vec<Node<'p>>) {
        parts.extend(expression.kind.operands().iter().map(Node::Expression));
        match &expression.kind {
            Kind::Call(function, _) => parts.push(Node::Expression(&self.functions[*function].body)),
            Kind::Body(block) => parts.extend(block.iter().map(Node::Statement)),
            Kind::Fold(_, loops, _) => parts.extend(loops.iter().map(Node::Loop)),
            Kind::Roll(roll) if let Roll::Among(values, _) = &**roll => parts.push(Node::Loop(values)),
            _ => {}
        }
    }

    fn parts_of_statement<'p>(&'p self, statement: &'p Statement, parts: &mut Vec<Node<'p>>) {
        let block = |block: &'p [Statement]| block.iter().map(Node::Statement);
        match statement {
            Statement::Assign(place, value) => {
                parts.extend(place.indexes.iter().chain([value]).map(Node::Expression));
            }
            Statement::Swap(one, other) => {
                parts.extend(one.indexes.iter().chain(&other.indexes).map(Node::Expression));
            }
            Statement::Score(_, _, value) | Statement::Require(value) | Statement::Give(value) => {
                parts.push(Node::Expression(value));
            }
            Statement::If(test, then, otherwise) => {
                parts.extend(block(then).chain(block(otherwise)).chain([Node::Expression(test)]));
            }
            Statement::For(loops, body) => parts.extend(loops.iter().map(Node::Loop).chain(block(body))),
            Statement::While(test, body) => parts.extend(block(body).chain([Node::Expression(test)])),
            Statement::Call(procedure, arguments) => {
                parts.extend(block(&self.procedures[*procedure].body));
                parts.extend(arguments.iter().map(Node::Expression));
            }
            Statement::Split(loops, blocks) => {
                parts
                    .extend(loops.iter().map(Node::Loop).chain(blocks.iter().flatten().map(Node::Statement)));
            }
            Statement::Break | Statement::Return | Statement::Finish => {}
        }
    }
}
