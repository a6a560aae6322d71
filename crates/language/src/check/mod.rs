//! Names and types: from the tree to the typed program.

mod arrays;
mod built_ins;
mod chance;
mod counts;
mod declarations;
mod each;
mod exact;
mod expressions;
mod foreign;
mod functions;
mod graphs;
mod inputs;
mod lookups;
mod moves;
mod parts;
mod promises;
mod scope;
mod scores;
mod statements;
mod tables;
mod texts;
mod variables;
mod words;

use std::collections::HashMap;

use scope::{Callable, Effects, Meaning};

use super::limits::SCORES;
use super::program::{Fact, Id, Program, Type};
use super::source::{Problem, Span};
use super::syntax::tree::Declaration;

type Checked<T> = Result<T, Problem>;

#[derive(Default)]
struct Checker<'a> {
    program: Program,
    declarations: &'a [Declaration],
    /// The innermost last. A name may hide an earlier one.
    scope: Vec<(String, Meaning)>,
    callables: HashMap<String, Callable>,
    /// Every variable read so far, in order. A part of this tells what an expression depends on.
    reads: Vec<Id>,
    /// The constants that each defined constant was made from.
    sources: HashMap<Id, Vec<Id>>,
    /// What the statements being checked can do.
    effects: Effects,
    can_finish: bool,
    /// The type that `return` must give, within a function.
    gives: Option<Type>,
    loops: usize,
    may_roll: bool,
    /// Of a move or of `start`.
    first_roll: Option<Span>,
    /// Within a block of a `split`: the locals from this one on are its own.
    first_of_part: Option<Id>,
    depth: usize,
    deepest: usize,
    /// The operations so far, with calls written out.
    operations: usize,
    /// The steps that the search for lookups has taken.
    lookup_steps: usize,
    /// The scores that some move changes.
    changed_scores: [bool; SCORES],
    /// A hole has the name of the score and another meaning. It is told last, since an idle score is the likelier slip.
    hidden_score: Option<Problem>,
    /// The facts that the hole being checked reads, if it is an answer's.
    facts: Option<Vec<Fact>>,
}

/// `end` is the end of the file.
pub(super) fn check(declarations: &[Declaration], end: Span) -> Checked<Program> {
    let (scores, scope) = scores::declared(declarations, end)?;
    let chance = scores::chance(declarations);
    let counts_plays = scope.is_empty() && chance.is_none();
    let answer = texts::default_answer(counts_plays, chance.is_some(), end);
    let program = Program { scores, counts_plays, chance, answer, ..Program::default() };
    let mut checker = Checker { program, declarations, scope, ..Checker::default() };
    for (index, declaration) in declarations.iter().enumerate() {
        checker.declaration(declaration, &declarations[..index])?;
    }
    checker.finish(end)
}
