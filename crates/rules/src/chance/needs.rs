//! How much of the value of a game with chance its answer needs.

use bestplay_base::budget::Budget;
use bestplay_language::interpreter::Machine;
use bestplay_language::operators::{Binary, Unary};
use bestplay_language::program::{Exact, Fact, Notation, Text};

use crate::case::RulesCase;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    /// Bounds will mostly do.
    Digits,
    /// Each hole that reads it is a remainder modulo this, as `{(1 - best) % 7}` is.
    Remainder(u64),
    Fraction,
}

impl Needs {
    pub(super) fn of(case: &RulesCase, budget: &Budget) -> Needs {
        let program = &case.rules.program;
        let mut machine = Machine::new(program, &case.instance, budget);
        let mut all = Vec::new();
        for part in program.answer.parts.iter().filter(|part| part.reads.contains(&Fact::Best)) {
            all.push(match &part.text {
                Text::Number(Exact::Binary(Binary::Remainder, parts, _), _) => match &**parts {
                    [value, Exact::Whole(modulus)] if is_polynomial(value) => {
                        let modulus = machine.value(modulus).ok().filter(|&modulus| modulus > 0);
                        modulus.map_or(Needs::Fraction, |modulus| Needs::Remainder(modulus.cast_unsigned()))
                    }
                    _ => Needs::Fraction,
                },
                Text::Number(_, Notation::Fraction) => Needs::Fraction,
                _ => Needs::Digits,
            });
        }
        let has_choices = program.chance.as_ref().is_some_and(|chance| chance.has_choices);
        let reads_move = program.answer.parts.iter().any(|part| part.reads.contains(&Fact::Move));
        match all.first() {
            _ if all.iter().all(|&needs| needs == Needs::Digits) => Needs::Digits,
            Some(&first) if all.iter().all(|&needs| needs == first) && !has_choices && !reads_move => first,
            _ => Needs::Fraction,
        }
    }
}

/// Whether its remainder follows from that of the value.
fn is_polynomial(number: &Exact) -> bool {
    match number {
        Exact::Whole(_) | Exact::Mean(_) => true,
        Exact::Unary(Unary::Negate, operand) => is_polynomial(operand),
        Exact::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, parts, _) => {
            parts.iter().all(is_polynomial)
        }
        _ => false,
    }
}
