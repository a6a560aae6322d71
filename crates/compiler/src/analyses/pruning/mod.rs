//! What lets a search leave positions out: resources, and the marks that the goal needs.
//!
//! These read the program and not its routine, since they are about its variables. All that they prove holds only
//! where the rules [never fail](never_fails).

mod ground;
mod intervals;
mod marks;
mod resources;
mod totals;
mod value;

use bestplay_language::operators::Binary;
use bestplay_language::program::{Id, Kind, Node, Program, Role, Statement, Type};
pub use ground::{GroundMoves, Subject};
pub use marks::{Mark, Marks};
pub use resources::{Resource, resources};

use crate::ir::{Op, Routine, any};

/// The ranges of `routine` must be known. The limit on rounds counts only in a `while`, since a `for` would end without it.
pub fn never_fails(routine: &Routine) -> bool {
    !any(&routine.ops, &|op| matches!(op, Op::Loop(_)) || op.may_fault() && *op != Op::Round)
}

/// Whether the position has an array of bools that moves change.
pub fn has_bool_array(program: &Program) -> bool {
    program.with_role(Role::State).any(|(_, it)| it.is_moved && it.of == Type::Bool && !it.indexes.is_empty())
}

/// Whether the game seems to use something up: an array of bools that only ever gets one value, or a mask that only gains bits.
pub fn has_one_way_variable(program: &Program) -> bool {
    let bodies = program.moves.iter().flat_map(|offered| &offered.body).map(Node::Statement);
    let statements: Vec<&Statement> = program
        .nodes(bodies)
        .filter_map(|node| if let Node::Statement(statement) = node { Some(statement) } else { None })
        .collect();
    let all_assign = |id: Id, is_one_way: &dyn Fn(&Kind) -> bool| {
        statements.iter().all(|statement| match statement {
            Statement::Assign(place, value) if place.variable == id => is_one_way(&value.kind),
            Statement::Swap(one, other) => one.variable != id && other.variable != id,
            _ => true,
        })
    };
    program.with_role(Role::State).filter(|(_, variable)| variable.is_moved).any(|(id, variable)| {
        if variable.indexes.is_empty() {
            return all_assign(id, &|value| adds_bits(value, id));
        }
        let gets_only = |truth| all_assign(id, &|value| matches!(value, Kind::Constant(it) if *it == truth));
        variable.of == Type::Bool && (gets_only(0) || gets_only(1))
    })
}

fn adds_bits(value: &Kind, mask: Id) -> bool {
    let Kind::Binary(Binary::BitOr, operands) = value else { return false };
    operands.iter().any(|operand| matches!(&operand.kind, Kind::Read(place) if place.variable == mask))
}
