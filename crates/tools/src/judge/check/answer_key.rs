//! One solved case, and where its answer can end in an output.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use bestplay_base::budget::Budget;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Facts, FirstMove};
use bestplay_puzzle::{Case, Failure, Format, Outcome, Piece, Want};
use bestplay_text::Diagnostic;
use dashu_int::ops::UnsignedAbs;

use super::best_plays::PlayMatcher;
use super::grammar::{Grammar, NO_LABELS};
use super::output::Output;
use super::paths::BestPlays;
use super::replay::{Replay, replay};

/// The readings that may lead nowhere before the graph of best plays takes over.
const SPARE_READINGS: usize = 256;

pub(super) struct AnswerKey {
    pub(super) case: Box<dyn Case>,
    pub(super) format: Format,
    pub(super) want: Want,
    /// `None` if no play is best.
    pub(super) facts: Option<Facts>,
    pub(super) is_unbounded: bool,
    /// What follows the answer.
    pub(super) ending: String,
    route: Option<Route>,
    plays: OnceLock<BestPlays>,
}

/// The places where a right answer ends.
#[derive(Default)]
pub(super) struct Ends {
    pub(super) places: BTreeSet<usize>,
    /// There may be others.
    pub(super) is_partial: bool,
}

impl Ends {
    fn add(&mut self, mut more: Ends) {
        self.places.append(&mut more.places);
        self.is_partial |= more.is_partial;
    }
}

/// The arguments of [`AnswerKey::ends`].
#[derive(Clone, Copy)]
struct Reading<'a> {
    output: &'a Output,
    is_last: bool,
    starts: &'a BTreeSet<usize>,
    is_thorough: bool,
    budget: &'a Budget<'a>,
}

impl AnswerKey {
    pub(super) fn new(case: Box<dyn Case>, want: Want, budget: &Budget) -> Result<AnswerKey, Failure> {
        let mut format = case.format();
        let mut is_unbounded = false;
        let found = match case.solve(&case.start(), &want, budget) {
            Ok(None) if format.otherwise.is_none() => {
                let message = "no play ends the game, so this input has no answer";
                return Err(Failure::Unsolvable(Diagnostic::new(message)));
            }
            Ok(found) => found,
            Err(failure) => {
                format = format.answering(&failure).ok_or(failure)?;
                is_unbounded = true;
                None
            }
        };
        let mut route = None;
        let mut facts = None;
        if let Some(found) = found {
            route = found.route;
            let length = route.as_ref().map(Route::length).unwrap_or_default();
            let count = found.count.unwrap_or(0u8.into());
            let mut first_move = String::new();
            if let Some(&number) =
                route.as_ref().and_then(|route| route.moves.first()).filter(|_| format.reads_move)
            {
                first_move = case.step(&case.start(), number, budget)?.label;
            }
            facts = Some(
                Facts { best: found.best, count, length, lengths: found.lengths, first_move }
                    .with_move_of_value(),
            );
        }
        Ok(AnswerKey {
            case,
            format,
            want,
            facts,
            is_unbounded,
            ending: "\n".into(),
            route,
            plays: OnceLock::new(),
        })
    }

    /// Appends our own answer.
    pub(super) fn write(&self, text: &mut Vec<u8>, budget: &Budget) -> Result<(), Failure> {
        let Some(Facts { best, count, lengths, .. }) = self.facts.clone() else {
            return self.format.write(text, None, budget);
        };
        let route = match &self.route {
            Some(route) => route.clone(),
            None if self.format.want().play => self.plays(budget)?.all.first_route(),
            None => Route::default(),
        };
        let play = self.case.label(&self.case.start(), route, budget)?;
        self.format.write(text, Some(&Outcome { best, count: Some(count), lengths, play }), budget)
    }

    /// The length of some best play, if the answer depends on it.
    pub(super) fn length(&self, grammar: &Grammar) -> Result<usize, Failure> {
        let known = self.route.as_ref().map(|route| route.moves.len()).or(grammar.only_length);
        match known {
            Some(length) => Ok(length),
            None if grammar.reads_length() => Ok(self.plays(grammar.budget)?.all.first_route().moves.len()),
            None => Ok(0),
        }
    }

    /// The same, unless that takes a search, and the length that the output states at `start` will do.
    pub(super) fn length_to_try(&self, grammar: &Grammar, start: usize) -> Result<usize, Failure> {
        let is_known = self.route.is_some() || grammar.only_length.is_some();
        let may_fail = |piece: &Piece| matches!(piece, Piece::Hole { reads_length: true, .. });
        let any_will_do = grammar.shows_play() && !grammar.pieces.iter().any(may_fail);
        match grammar.stated_lengths(start).as_deref() {
            Some(&[stated, ..]) if any_will_do && !is_known => Ok(stated),
            _ => self.length(grammar),
        }
    }

    /// The grammar of the answers that take the same branches as our own.
    pub(super) fn own_grammar<'a>(
        &'a self,
        output: &'a Output,
        is_last: bool,
        budget: &'a Budget,
    ) -> Result<Grammar<'a>, Failure> {
        self.grammar_with(self.facts.clone(), output, is_last, budget)
    }

    fn grammar_with<'a>(
        &'a self,
        mut facts: Option<Facts>,
        output: &'a Output,
        is_last: bool,
        budget: &'a Budget,
    ) -> Result<Grammar<'a>, Failure> {
        if let Some(facts) = &mut facts
            && self.format.branching.as_ref().is_some_and(|branching| branching.reads_length)
        {
            facts.length = match &self.route {
                Some(route) => route.length(),
                None if self.format.length_is_best => (&facts.best.first).unsigned_abs(),
                None => self.plays(budget)?.all.first_route().length(),
            };
        }
        let pieces = self.format.pieces_for(facts.as_ref(), budget)?;
        Grammar::new(&self.format, pieces, facts.as_ref(), output, is_last, budget)
    }

    /// Reads the answer at each of `starts`. Unless `is_thorough`, one that can be read without a search
    /// is read in no other way.
    pub(super) fn ends(
        &self,
        output: &Output,
        is_last: bool,
        starts: &BTreeSet<usize>,
        is_thorough: bool,
        budget: &Budget,
    ) -> Result<Ends, Failure> {
        let reading = Reading { output, is_last, starts, is_thorough, budget };
        let format = &self.format;
        let has_move = |facts: &&Facts| format.reads_move && !facts.length.is_zero();
        let Some(ours) = self.facts.as_ref().filter(has_move) else {
            return self.ends_with(self.facts.clone(), None, reading);
        };

        // The first move of any best play will do, if the rest of the answer fits such a play.
        // Under `stuck` it need only keep the result.
        let is_tied_to_play =
            (format.has_play() || format.reads_length()) && !self.case.scoring().is_under_stuck();
        if !is_tied_to_play && !is_thorough {
            let ends = self.ends_with(self.facts.clone(), None, reading)?;
            if !ends.places.is_empty() {
                return Ok(Ends { is_partial: true, ..ends });
            }
        }
        let mut all = Ends::default();
        for FirstMove { number, label: first_move } in self.first_moves(ours, budget)? {
            budget.check()?;
            let facts = Facts { first_move, ..ours.clone() };
            all.add(self.ends_with(Some(facts), is_tied_to_play.then_some(number), reading)?);
        }
        Ok(all)
    }

    fn first_moves(&self, ours: &Facts, budget: &Budget) -> Result<Vec<FirstMove>, Failure> {
        if let Some(moves) = ours.best.first_moves() {
            return Ok(moves.to_vec());
        }
        let mut paths = self.plays(budget)?.paths();
        let edges = paths.edges(paths.start());
        let mut moves = Vec::new();
        let is_best = &mut |number| edges.binary_search_by_key(&number, |edge| edge.number).is_ok();
        self.case.walker(budget).each_move(&self.case.start(), is_best, &mut |step| {
            moves.push(FirstMove { number: step.number, label: step.label.to_owned() })
        })?;
        Ok(moves)
    }

    /// For the best plays that begin with `first_move`, or for all.
    fn ends_with(
        &self,
        facts: Option<Facts>,
        first_move: Option<u32>,
        reading: Reading,
    ) -> Result<Ends, Failure> {
        let Reading { output, is_last, budget, .. } = reading;
        let format = &self.format;
        let lengths_vary = facts.is_some() && !format.length_is_best;
        let Some(branching) = format.branching.as_ref().filter(|it| it.reads_length && lengths_vary) else {
            return self.ends_by(self.grammar_with(facts, output, is_last, budget)?, first_move, reading);
        };
        // Best plays of other lengths may take other branches.
        let mut all = Ends::default();
        for plays in (0..=branching.most_plays).rev() {
            let pieces = branching.showing(plays).into();
            let grammar = Grammar::new(format, pieces, facts.as_ref(), output, is_last, budget)?;
            all.add(self.ends_by(grammar, first_move, reading)?);
            if is_last && !all.places.is_empty() {
                break;
            }
        }
        Ok(all)
    }

    fn ends_by<'a>(
        &'a self,
        mut grammar: Grammar<'a>,
        first_move: Option<u32>,
        reading: Reading,
    ) -> Result<Ends, Failure> {
        let Reading { starts, is_thorough, .. } = reading;
        grammar.ending = &self.ending;
        grammar.first_move = first_move;
        let grammar = &mut grammar;
        // Only the graph holds a play to its first move.
        let mut ends = Ends { is_partial: first_move.is_some(), ..Ends::default() };
        for &start in starts.iter().filter(|_| first_move.is_none()) {
            self.read_quickly(grammar, start, &mut ends)?;
        }
        if ends.is_partial && (ends.places.is_empty() || is_thorough && !grammar.is_last) {
            ends.is_partial = false;
            for &start in starts {
                self.read_by_graph(grammar, start, &mut ends.places)?;
            }
        }
        Ok(ends)
    }

    /// Reads the answer at `start` without a search.
    fn read_quickly(&self, grammar: &mut Grammar, start: usize, ends: &mut Ends) -> Result<(), Failure> {
        let may_vary = grammar.head_reads_length() && grammar.only_length.is_none();
        if !grammar.shows_play() {
            // Under `stuck`, all best plays have one length.
            ends.is_partial |= may_vary && !self.case.scoring().is_under_stuck();
            let length = self.length(grammar)?;
            if let Some(at) = grammar.after_head(start, length)? {
                ends.places.extend(grammar.after_tail(at, length, NO_LABELS)?);
            }
            return Ok(());
        }
        let lengths = if !may_vary {
            vec![grammar.only_length.unwrap_or(0)]
        } else if let Some(lengths) = grammar.stated_lengths(start) {
            lengths
        } else {
            ends.is_partial = true;
            grammar.likely_lengths(start)
        };
        let mut firsts = BTreeSet::new();
        for length in lengths {
            firsts.extend(grammar.after_head(start, length)?);
        }
        for first in firsts {
            let replay = self.replay(grammar, first, SPARE_READINGS)?;
            ends.is_partial |= !replay.is_complete;
            for reading in replay.best {
                if grammar.after_head(start, reading.length)? == Some(first) {
                    ends.places.extend(grammar.after_tail(reading.at, reading.length, reading.trail)?);
                }
            }
        }
        Ok(())
    }

    /// Adds every end of the answer at `start`, and returns how far some best play is followed.
    pub(super) fn read_by_graph(
        &self,
        grammar: &mut Grammar,
        start: usize,
        ends: &mut BTreeSet<usize>,
    ) -> Result<usize, Failure> {
        let plays = self.plays(grammar.budget)?;
        let mut matcher = PlayMatcher::new(plays, &*self.case, grammar);
        matcher.read(start, ends)?;
        Ok(matcher.reached)
    }

    /// Fails if some reading beats our best.
    pub(super) fn replay(
        &self,
        grammar: &mut Grammar,
        first: usize,
        spare: usize,
    ) -> Result<Replay, Failure> {
        // With two players, a play can come to the best score by the mistakes of both.
        if self.format.has_players {
            return Ok(Replay::default());
        }
        let best = grammar.facts.best.clone();
        let replay = replay(&*self.case, grammar, first, spare, Some(&best))?;
        match replay.best.iter().find(|reading| grammar.facts.best != reading.score) {
            Some(better) => Err(bestplay_puzzle::beaten(&*self.case, &grammar.facts.best, &better.score)),
            None => Ok(replay),
        }
    }

    fn plays(&self, budget: &Budget) -> Result<&BestPlays, Failure> {
        if let Some(plays) = self.plays.get() {
            return Ok(plays);
        }
        let lost = || Diagnostic::new("a defect in bestplay: a play that was found is not found again");
        let all = self.case.accepted_plays(budget)?.ok_or_else(lost)?;
        let plays = BestPlays::new(all, self.format.reads_length(), budget)?;
        Ok(self.plays.get_or_init(|| plays))
    }

    #[cfg(test)]
    pub(super) fn has_graph(&self) -> bool {
        self.plays.get().is_some()
    }
}
