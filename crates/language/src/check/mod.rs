//! Names and types: from the tree to the typed program.

mod arrays;
mod built_ins;
mod counts;
mod declarations;
mod expressions;
mod foreign;
mod functions;
mod graphs;
mod inputs;
mod moves;
mod promises;
mod scope;
mod scores;
mod statements;
mod tables;
mod texts;
mod variables;
mod words;

use std::collections::HashMap;

use bestplay_input::Cases;
use scope::{Callable, Effects, Meaning};

use super::limits::SCORES;
use super::program::{Fact, Id, Program, Type};
use super::source::{Problem, Span};
use super::syntax::tree::Declaration;

type Checked<T> = Result<T, Problem>;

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
    depth: usize,
    deepest: usize,
    /// The operations so far, with calls written out.
    operations: usize,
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
    let counts_plays = scope.is_empty();
    let program = Program {
        title: None,
        variables: Vec::new(),
        functions: Vec::new(),
        procedures: Vec::new(),
        cases: Cases::One,
        framing: None,
        setup: Vec::new(),
        sizes: Vec::new(),
        state_sizes: Vec::new(),
        solvable: None,
        start: Vec::new(),
        moves: Vec::new(),
        lookups: Vec::new(),
        goal: None,
        estimate: None,
        hopeless: None,
        unordered: Vec::new(),
        scores,
        counts_plays,
        bottleneck_start: None,
        answer: texts::default_answer(counts_plays, end),
        draw: None,
        looks: Vec::new(),
    };
    let mut checker = Checker {
        program,
        declarations,
        scope,
        callables: HashMap::new(),
        reads: Vec::new(),
        sources: HashMap::new(),
        effects: Effects::default(),
        can_finish: false,
        gives: None,
        loops: 0,
        depth: 0,
        deepest: 0,
        operations: 0,
        changed_scores: [false; SCORES],
        hidden_score: None,
        facts: None,
    };
    for (index, declaration) in declarations.iter().enumerate() {
        checker.declaration(declaration, &declarations[..index])?;
    }
    checker.finish(end)
}
