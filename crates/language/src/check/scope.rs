//! What names mean, and what code may depend on.

use std::collections::{BTreeSet, HashSet};

use bestplay_text::suggestion;

use super::{Checked, Checker};
use crate::limits::{NAMES, NESTING, OPERATIONS, SCORES};
use crate::program::{Definition, Id, Role, Setup, Type, Variable};
use crate::source::{Problem, Span};
use crate::syntax::too_deep;
use crate::syntax::tree::{Declared, Name};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Variable(Id),
    /// The variable of a loop or a move's parameter, which cannot be assigned.
    Counter(Id),
    /// Within `input for`: the cell of `array` for the line `index`.
    OnThisLine {
        array: Id,
        index: Id,
    },
    /// With its place among the scores.
    Score(usize),
}

/// A function or a procedure.
#[derive(Clone)]
pub(super) struct Callable {
    /// Its place among the program's functions or procedures.
    pub(super) index: usize,
    pub(super) parameters: Vec<Type>,
    /// `None` for a procedure.
    pub(super) gives: Option<Type>,
    pub(super) reads: Vec<Id>,
    pub(super) effects: Effects,
    pub(super) depth: usize,
    pub(super) operations: usize,
}

#[derive(Clone, Default)]
pub(super) struct Effects {
    /// The first `require`, `finish` or change of the score.
    pub(super) needs_a_move: Option<Span>,
    pub(super) finishes: bool,
    /// The scores that are changed.
    pub(super) scores: [bool; SCORES],
    pub(super) assigns: Vec<Id>,
    /// The first roll.
    pub(super) rolls: Option<Span>,
    /// The first `split`.
    pub(super) splits: Option<Span>,
    /// There is a `split for`.
    pub(super) may_leave_no_part: bool,
    pub(super) assigns_in_parts: Vec<Id>,
}

/// The point from which to ask what has been read.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    reads: usize,
    variables: usize,
}

impl Checker<'_> {
    /// A variable that no name stands for yet.
    pub(super) fn variable(&mut self, name: &Name, role: Role, of: Type, indexes: Vec<Type>) -> Checked<Id> {
        if self.program.variables.len() == NAMES {
            let label = format!("the limit is {NAMES}");
            return Err(Problem::new(name.span, "the rules have too many variables", label));
        }
        self.program.variables.push(Variable {
            name: name.text.clone(),
            span: name.span,
            role,
            of,
            indexes,
            domain: None,
            is_moved: false,
            is_ragged: false,
            is_word: false,
            is_for_table: false,
        });
        Ok(self.program.variables.len() - 1)
    }

    pub(super) fn declare(&mut self, name: &Name, role: Role, of: Type, indexes: Vec<Type>) -> Checked<Id> {
        if role != Role::Local {
            self.must_be_new(name)?;
        }
        let id = self.variable(name, role, of, indexes)?;
        self.scope.push((name.text.clone(), Meaning::Variable(id)));
        Ok(id)
    }

    pub(super) fn define(&mut self, definition: Definition) {
        self.program.setup.push(Setup::Define(definition));
    }

    pub(super) fn must_be_new(&self, name: &Name) -> Checked<()> {
        let problem = |what| name.problem(what, "another name was expected");
        match self.meaning(&name.text) {
            Some(Meaning::Score(_)) if name.text == "moves" => Ok(()),
            Some(Meaning::Score(_)) => {
                let help = "the score starts at 0, and moves change it with `+=` and `-=`; it is no part of the \
                            position";
                Err(problem("is the score, which is not declared").help(help))
            }
            Some(_) => Err(problem("is declared twice")),
            None => Ok(()),
        }
    }

    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        self.scope.iter().rev().find(|(known, _)| known == name).map(|&(_, meaning)| meaning)
    }

    pub(super) fn is_declared_later(&self, name: &str, span: Span) -> bool {
        let is_it = |other: &Name| other.text == name && other.span.start > span.start;
        self.declarations.iter().any(|declaration| match &declaration.kind {
            Declared::Input(fields) | Declared::InputFor { fields, .. } => {
                fields.iter().any(|it| is_it(&it.variable.name))
            }
            Declared::State(variables) => variables.iter().any(|(variable, _)| is_it(&variable.name)),
            Declared::Find { names, .. } => names.iter().any(is_it),
            Declared::Option(other, ..) | Declared::Function(other, ..) => is_it(other),
            Declared::Let(declared) | Declared::Computed(declared, _) => is_it(&declared.name),
            Declared::Each(binding, _) => is_it(&binding.name),
            Declared::Players(names) => {
                names.iter().any(is_it) || name == "turn" && names[0].span.start > span.start
            }
            _ => false,
        })
    }

    /// Whether the file has a function of this name, above or below.
    pub(super) fn has_function(&self, name: &str) -> bool {
        self.declarations.iter().any(|it| matches!(&it.kind, Declared::Function(own, ..) if own.text == name))
    }

    /// The declaration in which `span` lies.
    pub(super) fn enclosing(&self, span: Span) -> Option<&Declared> {
        self.declarations.iter().take_while(|it| it.word.span.start < span.start).last().map(|it| &it.kind)
    }

    pub(super) fn unknown(&self, name: &str, span: Span) -> Problem {
        let problem = Problem::new(span, format!("`{name}` is not declared"), "an unknown name");
        if let Some(Declared::Let(table) | Declared::Computed(table, _)) = self.enclosing(span)
            && table.name.text == name
        {
            return problem
                .help("only statements after its first value can read a table itself: `let t[i in 1..n] = 0 { t[2] = t[1] }`");
        }
        let facts = ["best", "count", "play", "length", "shortest", "longest", "move", "case"];
        let facts = self.facts.iter().flat_map(|_| facts);
        let names =
            self.scope.iter().map(|(name, _)| &**name).chain(self.callables.keys().map(|name| &**name));
        let built_in = [
            "true", "false", "min", "max", "abs", "len", "int", "swap", "all", "any", "sum", "gcd", "isqrt",
            "pow", "xor", "popcount", "bit", "order", "sorted", "parents",
        ];
        match suggestion(name, names.chain(facts).chain(built_in)) {
            _ if self.is_declared_later(name, span) => {
                problem.help("it is declared further down; a name must be declared before it is used")
            }
            _ if self.program.players.is_none() && self.facts.is_some() && name == "winner" => {
                problem.help("a game has a winner only if it declares `players`")
            }
            _ if name == "moves" && self.facts.is_some() => problem
                .help("`moves` is no score here; `{length}`, `{shortest}` and `{longest}` count the moves of best plays"),
            Some(same) if same == name => {
                problem.help(format!("`{name}` is a function: write `{name}(...)`"))
            }
            close => problem.suggest(close),
        }
    }

    /// Runs `check`, and then forgets the names that it declared.
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let names = self.scope.len();
        let checked = check(self);
        self.scope.truncate(names);
        checked
    }

    /// Runs `check` `levels` deeper.
    pub(super) fn deeper<T>(
        &mut self,
        levels: usize,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.charge(levels, 1, span)?;
        self.depth += levels;
        let checked = check(self);
        self.depth -= levels;
        checked
    }

    /// Counts code of this depth and size against the limits.
    pub(super) fn charge(&mut self, depth: usize, operations: usize, span: Span) -> Checked<()> {
        self.deepest = self.deepest.max(self.depth + depth);
        self.operations += operations;
        if self.operations > OPERATIONS {
            let label =
                format!("with every call written out, they pass the limit of {OPERATIONS} operations here");
            return Err(Problem::new(span, "the rules are too large", label));
        }
        if self.deepest > NESTING { Err(too_deep(span)) } else { Ok(()) }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { reads: self.reads.len(), variables: self.program.variables.len() }
    }

    /// The variables read since `mark`, but for locals that were declared since.
    pub(super) fn read_since(&self, mark: Mark) -> impl Iterator<Item = Id> {
        let is_outer = move |&id: &Id| id < mark.variables || self.program.variables[id].role != Role::Local;
        self.reads[mark.reads..].iter().copied().filter(is_outer)
    }

    pub(super) fn reads_any(&self, mark: Mark, role: Role) -> Option<Id> {
        self.read_since(mark).find(|&id| self.program.variables[id].role == role)
    }

    /// The constants behind what was read since `mark`, at any remove.
    pub(super) fn sources_since(&self, mark: Mark) -> Vec<Id> {
        let direct = self.read_since(mark).collect::<BTreeSet<_>>();
        let behind = direct.iter().filter_map(|id| self.sources.get(id)).flatten().copied();
        behind.chain(direct.iter().copied()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A part of the position that was read since `mark`, or else a local.
    pub(super) fn changing_since(&self, mark: Mark) -> Option<Id> {
        self.reads_any(mark, Role::State).or_else(|| self.reads_any(mark, Role::Local))
    }

    /// Runs `check` on something that may read only constants.
    pub(super) fn fixed<T>(
        &mut self,
        what: &str,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let mark = self.mark();
        let checked = self.without_rolls(check)?;
        let Some(id) = self.changing_since(mark) else { return Ok(checked) };
        let Variable { name, role, .. } = &self.program.variables[id];
        let (label, help) = match role {
            Role::State => {
                ("which is part of the position", "what follows the position is a function: `fn f() = ...`")
            }
            _ => ("which changes", "it may use the input, options and constants"),
        };
        let message = format!("{what} must be fixed once the input is read");
        Err(Problem::new(span, message, format!("this reads `{name}`, {label}")).help(help))
    }
}

pub(super) fn must_differ<'a>(parameters: impl Iterator<Item = &'a Name>) -> Checked<()> {
    let mut seen = HashSet::new();
    for name in parameters {
        if !seen.insert(&name.text) {
            let message = format!("two parameters are called `{}`", name.text);
            return Err(Problem::new(name.span, message, "another name was expected"));
        }
    }
    Ok(())
}
