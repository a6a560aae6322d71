//! Counted loops, over a whole range or over the rounds that a lookup finds.

use bestplay_language::lookup::{Keys, Matches, chosen};
use bestplay_language::program::{Lookup, Loop};

use super::Lowering;
use super::places::Source;
use crate::ir::{Atom, Op, Operator};

#[derive(Clone, Copy)]
pub(super) struct Rounds {
    /// The first and the last value of the counter, or with a lookup, the first and the last place among its matches.
    pub(super) ends: [Atom; 2],
    pub(super) lookup: Option<usize>,
}

impl Lowering<'_> {
    /// Writes `body` for each value of `loops`.
    pub(super) fn each(&mut self, loops: &[Loop], body: &mut dyn FnMut(&mut Self)) {
        let Some((first, rest)) = loops.split_first() else { return body(self) };
        let rounds = self.rounds(first, true);
        self.count(first, rounds, false, &mut |this| this.each(rest, body));
    }

    /// Writes `body` for each of `rounds` that passes the filter.
    pub(super) fn count(
        &mut self,
        each: &Loop,
        rounds: Rounds,
        is_parameter: bool,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let index = self.ir.temp();
        let outer = self.ir.begin();
        // Each value of a parameter has a limit on rounds of its own.
        self.ir.ops.extend(is_parameter.then_some(Op::ResetRounds));
        self.ir.push(Op::Round);
        let next = (is_parameter || each.filter.is_some()).then(|| (self.ir.label(), self.ir.begin()));
        let known = self.settled.len();
        self.take_value(each, Atom::Temp(index), rounds.lookup);
        if let (Some(filter), Some((next, _))) = (&each.filter, &next) {
            self.ir.ops.extend(is_parameter.then_some(Op::ResetRounds));
            self.require(filter, true, *next);
        }
        body(self);
        self.settled.truncate(known);
        if let Some((next, inner)) = next {
            self.ir.end_block(inner, next);
        }
        self.ir.end_for(outer, index, rounds.ends, is_parameter);
    }

    #[inline(never)]
    fn take_value(&mut self, each: &Loop, index: Atom, lookup: Option<usize>) {
        let Some(lookup) = lookup else { return self.bind_counter(each, index) };
        self.settled.extend(self.program.lookups[lookup].settled);
        let value = self.look_up(Source::Matches(lookup), index);
        self.bind_counter(each, value);
    }

    #[inline(never)]
    pub(super) fn bind_counter(&mut self, each: &Loop, index: Atom) {
        let mut value = index;
        if let Some(text) = each.through {
            // The characters of a text are numbered from 1.
            let offset = self.ir.binary(Operator::Subtract, index, 1);
            value = self.look_up(Source::Variable(text), offset);
        }
        self.bind(each.variable, value);
    }

    /// The rounds that must be tried. `runs_body` says that each will run the loop's own body.
    #[inline(never)]
    pub(super) fn rounds(&mut self, each: &Loop, runs_body: bool) -> Rounds {
        if let Some((number, matches)) = chosen(self.matches, each)
            && let lookup = &self.program.lookups[number]
            && (runs_body || lookup.is_by_filter)
        {
            let [start, end] = if lookup.may_try_all {
                self.found_or_all(number, lookup, matches)
            } else {
                self.found(number, lookup, matches)
            };
            return Rounds {
                ends: [start, self.ir.binary(Operator::Subtract, end, 1)],
                lookup: Some(number),
            };
        }
        Rounds { ends: [self.value(&each.low), self.value(&each.high)], lookup: None }
    }

    /// Where the matches of the key begin and end.
    fn found(&mut self, number: usize, lookup: &Lookup, matches: &Matches) -> [Atom; 2] {
        for probe in &lookup.probes {
            self.value(probe);
        }
        let key = self.value(&lookup.key);
        let (group, is_found) = self.group(number, matches, key);
        let group = self.ir.select(is_found, group, 0);
        let after = self.ir.binary(Operator::Add, group, is_found);
        [group, after].map(|group| self.look_up(Source::MatchStarts(number), group))
    }

    /// The same, but after an exception or a fault it is the list of all rounds. Range analysis mostly rules the fault out.
    fn found_or_all(&mut self, number: usize, lookup: &Lookup, matches: &Matches) -> [Atom; 2] {
        let all = [matches.all().start, matches.all().end].map(|end| Atom::Constant(end as i64));
        let registers = all.map(|end| self.ir.declare(end));
        let set_to =
            |ends: [Atom; 2]| registers.into_iter().zip(ends).map(|(register, end)| Op::Set(register, end));
        let done = self.ir.label();
        let outer = self.ir.begin();
        for exception in &lookup.exceptions {
            self.require(exception, false, done);
        }
        let found = self.found(number, lookup, matches);
        self.ir.ops.extend(set_to(found));
        let tried = std::mem::take(&mut self.ir.ops);
        self.ir.push(Op::Catch(tried, set_to(all).collect()));
        self.ir.end_block(outer, done);
        registers.map(|register| self.ir.get(register))
    }

    /// The group of `key`, and whether it has one.
    fn group(&mut self, lookup: usize, matches: &Matches, key: Atom) -> (Atom, Atom) {
        let mut groups = matches.groups() as i64;
        if let Keys::From(least) = matches.keys {
            let is_found = self.ir.between(key, least.into(), (least + (groups - 1)).into());
            return (self.ir.binary(Operator::Subtract, key, least), is_found);
        }
        // A binary search with no branch.
        let mut group = Atom::Constant(0);
        while groups > 1 {
            let middle = self.ir.binary(Operator::Add, group, groups / 2);
            let there = self.look_up(Source::MatchKeys(lookup), middle);
            let is_further = self.ir.binary(Operator::AtMost, there, key);
            group = self.ir.select(is_further, middle, group);
            groups -= groups / 2;
        }
        let there = self.look_up(Source::MatchKeys(lookup), group);
        (group, self.ir.binary(Operator::Equal, there, key))
    }
}
