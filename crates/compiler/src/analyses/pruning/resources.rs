//! Of which variables is less, or more, never worse?
//!
//! Think of two runs of one move, from positions that differ only in such *resources*. Every variable gets a *trend*: how its
//! value in the run from the better position compares with that in the other. The better run must take the same branches, pass
//! every test that the other passes, score no worse, and end in a position that is again the better one.
//!
//! In `require time + d[j] <= closes[j]; time = max(time + d[j], opens[j])`, a lower `time` makes the test higher and the new
//! `time` lower. So it is a resource in the sense of Kuroiwa and Beck, "Domain-Independent Dynamic Programming" (2023).

use bestplay_base::aim::Aim;
use bestplay_input::Allowed;
use bestplay_language::instance::Instance;
use bestplay_language::operators::{Binary, Fold, Unary};
use bestplay_language::program::{Expression, Id, Kind, Loop, Node, Place, Program, Role, Statement};

use crate::layout::Layout;

/// More are not looked for.
const MOST_CANDIDATES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Resource {
    pub variable: Id,
    pub less_is_better: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Same,
    /// Or the same, as for `Higher`.
    Lower,
    Higher,
    Unknown,
}
use Trend::*;

impl Trend {
    fn join(self, other: Trend) -> Trend {
        match (self, other) {
            (Same, trend) | (trend, Same) => trend,
            _ if self == other => self,
            _ => Unknown,
        }
    }

    fn flipped(self) -> Trend {
        match self {
            Lower => Higher,
            Higher => Lower,
            _ => self,
        }
    }

    fn is_within(self, other: Trend) -> bool {
        self.join(other) == other
    }

    /// After a function that need not be monotone.
    fn scrambled(self) -> Trend {
        if self == Same { Same } else { Unknown }
    }
}

/// They are resources together. `may_improve` says that a play may gain by going on, so that an earlier end may be worse.
pub fn resources(
    program: &Program,
    instance: &Instance,
    layout: &Layout,
    may_improve: bool,
) -> Vec<Resource> {
    let implies = |id: Id| instance.implied.iter().any(|it| it.terms.iter().any(|term| term.0 == id));
    let is_candidate = |id: &Id| {
        program.variables[*id].indexes.is_empty()
            && matches!(&instance.allowed[*id], Allowed::Range(range) if range.start() < range.end())
            && !implies(*id)
    };
    let mut found = Vec::new();
    for variable in layout.moved().iter().copied().filter(is_candidate).take(MOST_CANDIDATES) {
        for less_is_better in [true, false] {
            found.push(Resource { variable, less_is_better });
            if Trends::new(program, instance, &found).hold(may_improve) {
                break;
            }
            found.pop();
        }
    }
    found
}

/// Both runs take the same branches, so one trend for each variable serves the whole move.
struct Trends<'a> {
    program: &'a Program,
    instance: &'a Instance,
    of_variables: Vec<Trend>,
}

impl<'a> Trends<'a> {
    fn new(program: &'a Program, instance: &'a Instance, resources: &[Resource]) -> Self {
        let mut of_variables = vec![Same; program.variables.len()];
        for resource in resources {
            of_variables[resource.variable] = if resource.less_is_better { Lower } else { Higher };
        }
        Trends { program, instance, of_variables }
    }

    fn hold(mut self, may_improve: bool) -> bool {
        let program = self.program;
        let moves = || program.moves.iter();
        let tests = moves().flat_map(|offered| &offered.guards).chain(&program.goal).map(Node::Expression);
        let parameters = moves().flat_map(|offered| &offered.parameters).map(Node::Loop);
        let statements = moves().flat_map(|offered| &offered.body).map(Node::Statement);
        let nodes: Vec<Node> = program.nodes(tests.chain(parameters).chain(statements)).collect();

        let at_first = self.of_variables.clone();
        loop {
            let before = self.of_variables.clone();
            nodes.iter().for_each(|&node| self.spread(node));
            if self.of_variables == before {
                break;
            }
        }
        let at_goal = if may_improve { Same } else { Higher };
        program.with_role(Role::State).all(|(id, _)| self.of_variables[id] == at_first[id])
            && program.goal.iter().all(|goal| self.of(goal).is_within(at_goal))
            && moves().flat_map(|offered| &offered.guards).all(|test| self.of(test).is_within(Higher))
            && moves().flat_map(|offered| &offered.parameters).all(|each| self.has_no_fewer_rounds(each))
            && nodes.iter().all(|node| !matches!(node, Node::Statement(it) if !self.is_no_worse(it)))
    }

    /// Gives the variables that `node` assigns the trends of their new values.
    fn spread(&mut self, node: Node) {
        match node {
            Node::Statement(Statement::Assign(place, value)) => self.assign(place, self.of(value)),
            Node::Statement(Statement::Swap(one, other)) => {
                let trend = self.of_place(one).join(self.of_place(other));
                self.assign(one, trend);
                self.assign(other, trend);
            }
            Node::Statement(Statement::Call(index, arguments)) => {
                self.pass(&self.program.procedures[*index].parameters, arguments)
            }
            Node::Expression(Expression { kind: Kind::Call(index, arguments), .. }) => {
                self.pass(&self.program.functions[*index].parameters, arguments)
            }
            _ => {}
        }
    }

    fn assign(&mut self, place: &Place, trend: Trend) {
        self.of_variables[place.variable] = self.of_place(place).join(trend);
    }

    fn pass(&mut self, parameters: &[Id], arguments: &[Expression]) {
        for (&id, argument) in parameters.iter().zip(arguments) {
            self.of_variables[id] = self.of_variables[id].join(self.of(argument));
        }
    }

    fn is_no_worse(&self, statement: &Statement) -> bool {
        match statement {
            Statement::Require(test) => self.of(test).is_within(Higher),
            Statement::Score(place, operator, points) => {
                self.scores_no_worse(*place, *operator, self.of(points))
            }
            Statement::If(test, then, otherwise) => {
                let trend = self.of(test);
                trend == Same
                    || then.iter().all(|it| self.may_be_skipped(it, trend))
                        && otherwise.iter().all(|it| self.may_be_skipped(it, trend.flipped()))
            }
            Statement::While(test, _) => self.of(test) == Same,
            Statement::For(loops, _) => loops.iter().all(|each| self.has_same_rounds(each)),
            Statement::Split(..) => false,
            Statement::Assign(..)
            | Statement::Swap(..)
            | Statement::Call(..)
            | Statement::Break
            | Statement::Return
            | Statement::Give(_)
            | Statement::Finish => true,
        }
    }

    /// Whether one run may do without it, under a test with this trend, as in `if time > due[j] { fine += w[j] }`.
    fn may_be_skipped(&self, statement: &Statement, test: Trend) -> bool {
        matches!(statement, Statement::Score(place, operator @ (Binary::Add | Binary::Subtract), points)
            if self.is_natural(points) && self.scores_no_worse(*place, *operator, test))
    }

    fn scores_no_worse(&self, place: usize, operator: Binary, points: Trend) -> bool {
        let better = if self.program.scores[place].aim == Aim::Least { Lower } else { Higher };
        points.is_within(if operator == Binary::Subtract { better.flipped() } else { better })
    }

    fn has_same_rounds(&self, each: &Loop) -> bool {
        [&each.low, &each.high].into_iter().chain(&each.filter).all(|it| self.of(it) == Same)
    }

    fn has_no_fewer_rounds(&self, each: &Loop) -> bool {
        self.of(&each.low).is_within(Lower)
            && [&each.high].into_iter().chain(&each.filter).all(|it| self.of(it).is_within(Higher))
    }

    fn of_all<'e>(&self, expressions: impl IntoIterator<Item = &'e Expression>) -> Trend {
        expressions.into_iter().fold(Same, |trend, expression| trend.join(self.of(expression)))
    }

    fn of_place(&self, place: &Place) -> Trend {
        self.of_variables[place.variable].join(self.of_all(&place.indexes).scrambled())
    }

    fn of(&self, expression: &Expression) -> Trend {
        match &expression.kind {
            Kind::Read(place) => self.of_place(place),
            Kind::Unary(Unary::Not | Unary::Negate, operand) => self.of(operand).flipped(),
            Kind::Unary(Unary::Isqrt, operand) => self.of(operand),
            Kind::Binary(operator, operands) => self.of_binary(*operator, &operands[0], &operands[1]),
            Kind::If(parts) => {
                let of_test = match (self.of(&parts[0]), &parts[1].kind, &parts[2].kind) {
                    (test, _, Kind::Constant(0)) if test != Same && self.is_natural(&parts[1]) => test,
                    (test, Kind::Constant(0), _) if test != Same && self.is_natural(&parts[2]) => {
                        test.flipped()
                    }
                    (test, ..) => test.scrambled(),
                };
                of_test.join(self.of_all(&parts[1..]))
            }
            Kind::Call(index, _) => self.of(&self.program.functions[*index].body),
            Kind::Body(block) => self.of_given(block),
            // Every fold is monotone in its terms.
            Kind::Fold(
                Fold::All | Fold::Any | Fold::Count | Fold::Sum | Fold::Min | Fold::Max,
                loops,
                body,
            ) => {
                if loops.iter().all(|each| self.has_same_rounds(each)) {
                    self.of(body)
                } else {
                    Unknown
                }
            }
            Kind::Roll(_) => Unknown,
            other => self.of_all(other.operands()).scrambled(),
        }
    }

    /// Of all that a function with these statements may return.
    fn of_given(&self, block: &[Statement]) -> Trend {
        let of_statement = |statement: &Statement| match statement {
            Statement::Give(value) => self.of(value),
            Statement::If(_, then, otherwise) => self.of_given(then).join(self.of_given(otherwise)),
            Statement::For(_, body) | Statement::While(_, body) => self.of_given(body),
            _ => Same,
        };
        block.iter().map(of_statement).fold(Same, Trend::join)
    }

    fn of_binary(&self, operator: Binary, left: &Expression, right: &Expression) -> Trend {
        use Binary::*;
        let (one, other) = (self.of(left), self.of(right));
        match operator {
            _ if one == Same && other == Same => Same,
            Add | Min | Max | And | Or => one.join(other),
            Subtract | Greater | AtLeast => one.join(other.flipped()),
            Less | AtMost => one.flipped().join(other),
            Multiply | Divide if other == Same && self.is_natural(right) => one,
            Multiply if one == Same && self.is_natural(left) => other,
            _ => Unknown,
        }
    }

    /// Whether it is never negative.
    fn is_natural(&self, expression: &Expression) -> bool {
        match &expression.kind {
            Kind::Constant(value) => *value >= 0,
            Kind::Read(place) if self.program.variables[place.variable].role == Role::Constant => {
                self.instance.values.0[place.variable].cells.bounds().is_none_or(|(least, _)| least >= 0)
            }
            Kind::Binary(Binary::Add | Binary::Multiply | Binary::Min, parts) => {
                parts.iter().all(|part| self.is_natural(part))
            }
            Kind::Binary(Binary::Max, parts) => parts.iter().any(|part| self.is_natural(part)),
            _ => false,
        }
    }
}
