//! Random programs that are well typed, read no input, and have only loops that end soon.

mod declarations;
mod expressions;
mod statements;

use bestplay_language::program::Type;
use fastrand::Rng;

/// How the tests on a move's parameters are written. Nothing else depends on it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filters {
    Where,
    Require,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Fixed,
    Local,
    State,
}

#[derive(Clone)]
struct Variable {
    name: String,
    of: Type,
    access: Access,
    axes: Vec<(i64, i64)>,
    /// The range of an integer, or one that it is likely to be in.
    range: (i64, i64),
    /// The values of a character.
    letters: &'static str,
}

#[derive(Clone)]
struct Routine {
    name: String,
    parameters: Vec<Type>,
    gives: Option<Type>,
}

pub(super) type Scores = (&'static str, &'static [&'static str]);

struct Writer {
    random: Rng,
    filters: Filters,
    /// In how many of 100 places a guard against a fault is left out.
    daring: u32,
    /// Some numbers lie near the ends of 64 bits.
    is_huge: bool,
    /// The operators that change the score; none if it is `moves`.
    scoring: &'static [&'static str],
    /// In place of a single score: the declaration, and how statements change each score, around a `_`.
    scores: Option<Scores>,
    scope: Vec<Variable>,
    routines: Vec<Routine>,
    names: usize,
    /// The loops around this place.
    loops: usize,
    /// Within a long loop there is no other long one.
    is_in_long_loop: bool,
    /// No number within the statements of a constant may grow large.
    is_in_constant: bool,
    /// Within a function or a table, which cannot touch the position: what `return` must give, if anything.
    pure: Option<Option<Type>>,
}

pub(super) fn program(seed: u64, filters: Filters) -> String {
    program_of(seed, filters, None)
}

pub(super) fn program_of(seed: u64, filters: Filters, scores: Option<Scores>) -> String {
    let mut random = Rng::with_seed(seed);
    let daring = [0, 0, 2, 10][random.usize(..4)];
    let is_huge = random.u8(..3) == 0;
    let scope = Vec::new();
    let routines = Vec::new();
    Writer {
        random,
        filters,
        daring,
        is_huge,
        scoring: &[],
        scores,
        scope,
        routines,
        names: 0,
        loops: 0,
        is_in_long_loop: false,
        is_in_constant: false,
        pure: None,
    }
    .program()
}

/// Statements that never run, but mention each change of `scoring`, so that the rules have no idle score.
pub(super) fn never(scoring: &[&str]) -> String {
    format!("if false {{ {} }}", scoring.join("\n").replace('_', "0"))
}

/// An integer as the rules write it.
fn number(value: i64) -> String {
    match value {
        i64::MIN => format!("(-{} - 1)", i64::MAX),
        _ if value < 0 => format!("({value})"),
        _ => value.to_string(),
    }
}

fn range((low, high): (i64, i64)) -> String {
    format!("{}..{}", number(low), number(high))
}

impl Variable {
    fn single(name: &str, of: Type, access: Access) -> Variable {
        Variable { name: name.to_owned(), of, access, axes: Vec::new(), range: (0, 3), letters: "abc" }
    }
}

impl Writer {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn dares(&mut self) -> bool {
        self.chance(self.daring)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn some_type(&mut self) -> Type {
        self.pick(&[Type::Integer, Type::Integer, Type::Integer, Type::Integer, Type::Bool, Type::Character])
    }

    /// A variable in scope, more often a recent one or a part of the position.
    fn variable(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let all = self.scope.iter().filter(|it| fits(it));
        let weighted =
            all.clone().chain(all.clone().rev().take(2)).chain(all.filter(|it| it.access == Access::State));
        self.random.choice(weighted.collect::<Vec<_>>()).cloned()
    }

    fn routine(&mut self, gives: Option<Type>) -> Option<Routine> {
        self.random.choice(self.routines.iter().filter(|it| it.gives == gives).collect::<Vec<_>>()).cloned()
    }

    /// What `write` declares is forgotten afterwards.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.scope.len(), self.loops, self.is_in_long_loop);
        let written = write(self);
        self.scope.truncate(outer.0);
        (self.loops, self.is_in_long_loop) = (outer.1, outer.2);
        written
    }
}
