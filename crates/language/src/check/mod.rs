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
mod players;
mod promises;
mod scope;
mod scores;
mod statements;
mod tables;
mod texts;
mod variables;
mod words;

use std::collections::HashMap;

use players::Turns;
use scope::{Callable, Effects, Meaning};

use super::limits::SCORES;
use super::program::{Chance, Fact, Id, Program, Type};
use super::source::{Problem, Span};
use super::syntax::tree::{Declaration, Declared};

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
    turns: Turns,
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
    if !declarations.iter().any(|it| matches!(it.kind, Declared::Stuck(_))) {
        return check_as(declarations, scores::chance(declarations), end).0;
    }
    // Under `stuck`, only a roll makes it a game with chance, and the answer may stand above that.
    let chance = Chance { has_choices: true, probability: None, start_rolls: false };
    let (with_chance, rolls) = check_as(declarations, Some(chance), end);
    if rolls {
        return with_chance;
    }
    let (without, rolls) = check_as(declarations, None, end);
    if rolls { with_chance } else { without }
}

/// Says too whether a roll was met, before any problem.
fn check_as(declarations: &[Declaration], chance: Option<Chance>, end: Span) -> (Checked<Program>, bool) {
    let (mut scores, scope) = match scores::declared(declarations, end) {
        Ok(declared) => declared,
        Err(problem) => return (Err(problem), false),
    };
    let players = players::declared(declarations, &mut scores);
    let counts_plays = scope.is_empty() && chance.is_none() && players.is_none();
    let mut program = Program { scores, counts_plays, chance, players, ..Program::default() };
    program.answer = texts::default_answer(&program, end);
    let mut checker = Checker { program, declarations, scope, ..Checker::default() };
    let checked = checker.must_suit_players().and_then(|()| {
        let mut all = declarations.iter().enumerate();
        all.try_for_each(|(index, declaration)| checker.declaration(declaration, &declarations[..index]))
    });
    let rolls = checker.first_roll.or(checker.effects.rolls).is_some();
    (checked.and_then(|()| checker.finish(end)), rolls)
}
