//! Finds the loops that can look their rounds up, however their tests are spelled.
//!
//! A round is run on symbols, along each of its paths, on the assumption that no column equals a certain key. If each
//! path then ends with no effect, only the rounds in which some column does equal the key need to run. The keys that are
//! tried are those which a first run, with no assumption, sees compared with a column. Those that each give a lookup
//! are then tried together. See [`Lookup`] for an example.

mod expressions;
mod ranges;
mod round;
mod terms;

use std::collections::HashSet;

pub(super) use round::Body;
use round::{Assumption, Findings, Round};
use terms::{Symbols, Term};

use super::Checker;
use super::scope::Meaning;
use crate::lookup::{MOST_KEYS, hash};
use crate::operators::Binary;
use crate::program::{Expression, Id, Lookup, Loop, Node, Statement};

/// The steps that the runs for one loop may take, and those for one file. Past that, loops try each round.
const STEPS_A_LOOP: usize = 50_000;
const STEPS_A_FILE: usize = 2_000_000;

impl Checker<'_> {
    /// Gives each of some nested loops its lookups. Their counters must be in scope.
    pub(super) fn find_lookups(&mut self, loops: &mut [Loop], body: Body) {
        for place in 0..loops.len() {
            let first = self.program.lookups.len();
            let found = self.lookups(&loops[place..], place == 0, body);
            self.program.lookups.extend(found);
            loops[place].lookups = first..self.program.lookups.len();
        }
    }

    /// For the first of `loops`.
    fn lookups(&mut self, loops: &[Loop], is_outermost: bool, body: Body) -> Vec<Lookup> {
        if loops[0].through.is_some() || self.lookup_steps > STEPS_A_FILE {
            return Vec::new();
        }
        let outer = self.variables_in_scope();
        let changing = self.assigned_by(body);
        let mut symbols = Symbols::new(&self.program, loops[0].variable, &outer, &changing, STEPS_A_LOOP);
        let mut found = search(&mut symbols, loops, body);
        // A fold takes the value of the rest in once, after its only loop.
        if !is_outermost && found.iter().any(|lookup| lookup.rest.is_some()) {
            found.clear();
        }
        self.lookup_steps += STEPS_A_LOOP - symbols.steps_left + outer.len();
        found
    }

    fn variables_in_scope(&self) -> HashSet<Id> {
        let variable = |(_, meaning): &(String, Meaning)| match *meaning {
            Meaning::Variable(id) | Meaning::Counter(id) | Meaning::OnThisLine { index: id, .. } => Some(id),
            Meaning::Score(_) => None,
        };
        self.scope.iter().filter_map(variable).collect()
    }

    /// The variables that one round may leave changed for the next.
    fn assigned_by(&self, body: Body) -> HashSet<Id> {
        let mut assigned = HashSet::new();
        let Body::Statements(block) = body else { return assigned };
        for node in self.program.nodes(block.iter().map(Node::Statement)) {
            match node {
                Node::Statement(Statement::Assign(place, _)) => assigned.extend([place.variable]),
                Node::Statement(Statement::Swap(one, other)) => {
                    assigned.extend([one.variable, other.variable])
                }
                _ => {}
            }
        }
        assigned
    }
}

fn search(symbols: &mut Symbols, loops: &[Loop], body: Body) -> Vec<Lookup> {
    let Loop { low, high, .. } = &loops[0];
    if ![low, high].into_iter().all(|end| symbols.term(end).is_some_and(|end| end.is_constant())) {
        return Vec::new();
    }
    let is_parameter = matches!(body, Body::Move(_));
    let mut keys = Round::explore(symbols, loops, body, Assumption::default()).keys;
    // A key that is a constant selects the same rounds each time, so it comes last. Outside a move it is not worth
    // a lookup, since such a loop often runs only once.
    keys.retain(|key| is_parameter || !key.is_constant());
    keys.sort_by_key(Term::is_constant);

    let mut lookups: Vec<Lookup> = Vec::new();
    let mut proved = Vec::new();
    for key in keys {
        if lookups.len() == MOST_KEYS || key.is_constant() && !lookups.is_empty() {
            break;
        }
        if let Some(lookup) = lookup(symbols, loops, body, std::slice::from_ref(&key), lookups.len()) {
            proved.push((key, lookup.exceptions.len()));
            lookups.push(lookup);
        }
    }
    // A key with further exceptions would have all rounds tried where the others need not.
    let fewest = proved.iter().map(|&(_, exceptions)| exceptions).min();
    proved.retain(|&(_, exceptions)| Some(exceptions) == fewest);
    if proved.len() > 1 {
        let keys: Vec<Term> = proved.into_iter().map(|(key, _)| key).collect();
        lookups.extend(lookup(symbols, loops, body, &keys, lookups.len()));
    }
    lookups
}

/// The lookup by `keys`, which is to have this `place` among those of its loop.
fn lookup(symbols: &mut Symbols, loops: &[Loop], body: Body, keys: &[Term], place: usize) -> Option<Lookup> {
    let Loop { variable: counter, low, high, .. } = &loops[0];
    let mut found = prove(symbols, loops, body, keys, symbols.program.lookups.len() + place)?;
    let may_try_all = found.may_fail_alone || !found.exceptions.is_empty();
    if found.rest.is_some() && !found.exceptions.is_empty() {
        return None;
    }
    found.probes.retain(|probe| !keys.iter().any(|key| terms::same(probe, &key.expression)));
    let key = if let [key] = keys {
        key.expression.clone()
    } else {
        let constant = |value| Expression::constant(value, low.span);
        let apply = |operator, left, right| Expression::binary(operator, left, right, low.span);
        let rounds = apply(Binary::Add, apply(Binary::Subtract, high.clone(), low.clone()), constant(1));
        hash(keys.iter().map(|key| key.expression.clone()), rounds, constant, apply)
    };
    let has_one_column = found.columns.iter().flatten().count() == 1;
    Some(Lookup {
        counter: *counter,
        ends: [low.clone(), high.clone()],
        settled: if has_one_column && !may_try_all { found.first_test } else { None },
        columns: found.columns,
        key,
        measured: found.measured,
        probes: found.probes,
        exceptions: found.exceptions,
        may_try_all,
        is_parameter: matches!(body, Body::Move(_)),
        is_by_filter: !found.enters_body,
        rest: found.rest,
    })
}

/// The proof for `keys` with the fewest columns, if there is one that needs any. `number` is that of its lookup.
fn prove(
    symbols: &mut Symbols,
    loops: &[Loop],
    body: Body,
    keys: &[Term],
    number: usize,
) -> Option<Findings> {
    let mut ignored = Vec::new();
    let mut best = Round::explore(symbols, loops, body, Assumption { keys, ignored: &[], number });
    if best.has_failed {
        return None;
    }
    // In `require b[e] != at; require a[e] == at`, it is enough that `a[e]` differs from `at`.
    for columns in best.columns.clone() {
        ignored.push(columns);
        let found = Round::explore(symbols, loops, body, Assumption { keys, ignored: &ignored, number });
        let is_known = |exception| best.exceptions.iter().any(|known| terms::same(known, exception));
        if !found.has_failed && found.exceptions.iter().all(is_known) {
            best = found;
        } else {
            ignored.pop();
        }
    }
    if best.columns.is_empty() { None } else { Some(best) }
}
