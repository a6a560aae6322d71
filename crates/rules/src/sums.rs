//! The best plays by all the scores that are sums, and their lengths.
//!
//! The plain way stores the plays that are best by the first score, and settles the rest on that graph. Where very many
//! tie, that costs far more than the search did. So where it can, the later scores are packed with the first into one
//! number, and a length is one more such score in a further search. Whatever goes wrong then, such as an overflow or a
//! gaining cycle, is left for the plain way to tell.

use std::cell::Cell;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::plays::{Graph, LengthRange, Score};
use bestplay_base::tally::Counting;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_compiler::ir::Bounds;
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep, Method, Request};
use bestplay_engine::planner::Choice;
use bestplay_engine::search::best_among;
use bestplay_puzzle::{Failure, Playable, Position};
use dashu_int::UBig;

use super::case::RulesCase;
use super::outline::{self, Outline};
use super::packing::{Packing, Term};
use super::question::{Best, Question};

/// It tells only whether there are infinitely many plays.
pub(super) const FINITENESS: Counting = Counting::Modulo(UBig::ONE);

/// These come to every position that a play passes before it costs more than the best.
const THOROUGH: [Method; 6] =
    [Method::Bfs, Method::Stages, Method::Memo, Method::Dijkstra, Method::Topological, Method::BellmanFord];

#[derive(Clone, Copy)]
pub(super) struct Sums<'a> {
    pub(super) case: &'a RulesCase,
    pub(super) from: &'a Position,
    /// The best value of the first score, if that is a bottleneck. Moves past it are left out, and have no number.
    pub(super) limit: Option<i64>,
    pub(super) budget: &'a Budget<'a>,
}

struct PackedSearch {
    packing: Packing,
    /// The most moves of a play, if that was only guessed. A play that passes no position twice has no more moves than a
    /// thorough search has positions, so the guess can be tested afterwards.
    guess: Option<u128>,
    /// What the plain way gets first, since packing may cost the game its best method.
    trial: Work,
}

type Answer<T> = Result<Option<T>, Failure>;

impl Sums<'_> {
    /// `None` if no play ends the game.
    pub(super) fn best(self, question: Question) -> Answer<Best> {
        let Question { request, lengths } = question;
        let counter = self.case.rules.program.scores.iter().position(|score| score.counts_moves());
        if !lengths.any() || counter.is_some() {
            return Ok(self.scores(request)?.map(|found| {
                let moves = counter.and_then(|place| usize::try_from(found.best.iter().nth(place)?).ok());
                let lengths = lengths.of(LengthRange { shortest: moves.unwrap_or(0), longest: moves });
                Best { found, lengths }
            }));
        }
        let mut searches = Vec::new();
        for (is_asked, aim) in [(lengths.shortest, Aim::Least), (lengths.longest, Aim::Greatest)] {
            if is_asked {
                let Some(search) = self.packed_search(Some(aim))? else {
                    return self.lengths_on_graph(question);
                };
                searches.push((aim, search));
            }
        }
        let trial = searches.iter().map(|(_, search)| search.trial).max().unwrap_or(Work::NONE);
        self.either(
            trial,
            |sums| sums.lengths_on_graph(question),
            || self.lengths_packed(question, &searches),
        )
    }

    fn scores(self, request: Request) -> Answer<Found<Score>> {
        let has_ties = self.first() + 1 < self.case.rules.program.scores.len();
        let search = if has_ties { self.packed_search(None)? } else { None };
        let Some(search) = search else { return self.scores_on_graph(request) };
        let packed =
            || Ok(self.search(&search, request)?.map(|found| found.map(|totals| self.score(totals))));
        self.either(search.trial, |sums| sums.scores_on_graph(request), packed)
    }

    /// The answer by `packed`, unless `plain` has one within `trial`, or `packed` fails.
    fn either<T>(
        self,
        trial: Work,
        plain: impl Fn(Sums) -> Answer<T>,
        packed: impl FnOnce() -> Answer<T>,
    ) -> Answer<T> {
        if trial > Work::NONE {
            match plain(Sums { budget: &self.budget.for_trial(trial), ..self }) {
                Err(failure) if failure.is_too_large() => {}
                Err(Failure::Stopped(stopped, _)) if stopped.limit.is_of_room() => {}
                answer => return answer,
            }
        }
        match packed() {
            Err(Failure::Stopped(stopped, at_limit)) if !stopped.limit.is_of_room() => {
                Err(Failure::Stopped(stopped, at_limit))
            }
            Err(_) => plain(self),
            answer => answer,
        }
    }

    /// The place of the first score that is a sum.
    fn first(self) -> usize {
        self.limit.is_some().into()
    }

    fn objective(self, score: usize) -> Objective {
        Objective { limit: self.limit, ..Objective::of(score) }
    }

    /// Takes the total of each sum from the front of `totals`.
    fn score(self, totals: impl IntoIterator<Item = i128>) -> Score {
        let all = self.limit.map(i128::from).into_iter().chain(totals);
        let mut all = all.take(self.case.rules.program.scores.len()).map(Into::into);
        Score::new(all.next().unwrap_or_default(), all.collect())
    }

    fn scores_on_graph(self, request: Request) -> Answer<Found<Score>> {
        let Sums { case, from, budget, .. } = self;
        let scores = case.rules.program.scores.len();
        let keep_for =
            |score: usize| if score + 1 < scores { Keep::AllPlays } else { request.keep_for_count() };
        let first = self.first();
        let found =
            case.query(from, self.objective(first), budget, |game| game.search(request, first + 1..scores));
        let found = found.map_err(|failure| match self.limit {
            Some(limit) => failure.after(&limit.into()),
            None => failure,
        });
        let Some(Found { best: totals, mut graph, count }) = found? else { return Ok(None) };
        let unsettled = first + totals.len()..scores;
        let mut best = self.score(totals.into_iter().map(Into::into));
        for score in unsettled {
            let plays = graph.take().ok_or_else(|| case.lost_plays())?;
            let found = self.settle_ties(plays, score, keep_for(score));
            let found = found.map_err(|failure| failure.after(&best))?;
            best.later.push(found.best.into());
            graph = found.graph;
        }
        Ok(Some(Found { best, graph, count }))
    }

    /// Those of `plays` that are best in the score with this place.
    fn settle_ties(self, plays: Graph, score: usize, keep: Keep) -> Result<Found<i64>, Failure> {
        let Sums { case, from, budget, .. } = self;
        let objective = self.objective(score);
        let score = &case.rules.program.scores[score];
        let points = if score.counts_moves() {
            budget.filled(1, plays.edge_count())?
        } else {
            case.query(from, objective, budget, |game| game.retrace(&plays, i64::MIN..=i64::MAX))?.points
        };
        let found = best_among(plays, points, score.aim, keep, budget);
        found
            .map_err(|halt| case.explain_halt(halt, objective, from, budget))?
            .ok_or_else(|| case.lost_plays())
    }

    fn lengths_on_graph(self, question: Question) -> Answer<Best> {
        // Under `unordered`, the graph then has only a few of the plays, and does not tell their count.
        let finiteness = FINITENESS;
        let count = self.case.trusted().unordered.then(|| question.request.count.unwrap_or(&finiteness));
        let found = self.scores(Request { most_plays: 1, ..Request::new(Keep::AllPlays, count) })?;
        found.map(|found| self.measured(found, question)).transpose()
    }

    /// `found` has all best plays, or a shortest and a longest and the count.
    fn measured(self, mut found: Found<Score>, question: Question) -> Result<Best, Failure> {
        let mut lengths = found.graph.as_ref().ok_or_else(|| self.case.lost_plays())?.lengths(self.budget)?;
        if found.count.as_ref().is_some_and(Count::is_infinite) {
            lengths.longest = None;
        }
        if question.request.count.is_none() {
            found.count = None;
        }
        Ok(Best { found, lengths: question.lengths.of(lengths) })
    }

    fn lengths_packed(self, question: Question, searches: &[(Aim, PackedSearch)]) -> Answer<Best> {
        let mut found = None;
        if question.request.keep_for_count() != Keep::Score {
            let Some(first) = self.scores(question.request)? else { return Ok(None) };
            if question.request.count.is_some() && first.count.is_none() {
                // It has kept all best plays to count them.
                return self.measured(first, question).map(Some);
            }
            found = Some(first);
        }
        let mut lengths = LengthRange::default();
        for (aim, search) in searches {
            let Some(Found { best: mut totals, .. }) = self.search(search, Keep::Score.into())? else {
                return Ok(None);
            };
            let moves =
                totals.pop().and_then(|moves| moves.try_into().ok()).ok_or_else(|| self.case.lost_plays())?;
            match aim {
                Aim::Least => lengths.shortest = moves,
                Aim::Greatest => lengths.longest = Some(moves),
            }
            found.get_or_insert_with(|| Found { best: self.score(totals), graph: None, count: None });
        }
        Ok(found.map(|found| Best { found, lengths }))
    }

    /// The best plays by the packed score, with the total of each term.
    fn search(self, search: &PackedSearch, request: Request) -> Answer<Found<Vec<i128>>> {
        let Sums { case, from, budget, .. } = self;
        let objective = Objective { weights: Some(search.packing.weights), ..self.objective(self.leader()) };
        let seen = Cell::new(None);
        budget.note_packed(true);
        let found = case.query(from, objective, budget, |game| {
            let found = game.search(request, 0..0);
            let report = game.report.take();
            if let Some(report) = &report
                && THOROUGH.iter().any(|method| method.name() == report.method)
            {
                seen.set(report.positions.map(u128::from));
            }
            game.report.set(report);
            found
        });
        budget.note_packed(false);
        let found = found.map_err(|failure| self.with_unpacked_bound(failure, search))?;
        if search.guess.is_some_and(|guess| seen.get().is_none_or(|seen| seen >= guess)) {
            return Err(case.lost_plays());
        }
        budget.listener().took(match search.packing.weights.of_move {
            _ if search.guess.is_some() => "scores packed by a guess",
            0 => "scores packed",
            _ => "length packed",
        });
        Ok(found.map(|found| found.map(|packed| search.packing.unpack(packed[0]))))
    }

    /// At a limit, the bound on the packed score gives one on the first.
    fn with_unpacked_bound(self, failure: Failure, search: &PackedSearch) -> Failure {
        let Failure::Stopped(mut stopped, at_limit) = failure else { return failure };
        let is_proved = search.guess.is_none() && self.limit.is_none();
        let packed = stopped.progress.bound.filter(|_| is_proved);
        stopped.progress.bound = packed.and_then(|bound| search.packing.unpack(bound)[0].try_into().ok());
        let mut failure = Failure::stopped(stopped, Some(self.case.scoring()));
        if let Failure::Stopped(_, fresh) = &mut failure {
            (fresh.notes, fresh.searched) = (at_limit.notes, at_limit.searched);
        }
        failure
    }

    /// The score whose aim a packed score has.
    fn leader(self) -> usize {
        self.first().min(self.case.rules.program.scores.len() - 1)
    }

    /// The search by all sums, and then by the number of moves if that is given an aim. `None` if it cannot be had, or
    /// would not pay.
    fn packed_search(self, length: Option<Aim>) -> Result<Option<PackedSearch>, Failure> {
        let Sums { case, budget, .. } = self;
        let (program, tuning) = (&case.rules.program, budget.tuning());
        let trusted = case.trusted();
        // The best plays of a sorted game are few enough to be measured.
        if length.is_some() && trusted.unordered {
            return Ok(None);
        }
        let Some(&Outline { ref points, most_moves, positions }) = case.outline(self.from, budget)? else {
            return Ok(None);
        };
        let term =
            |place: usize| Term { score: Some(place), aim: program.scores[place].aim, points: points[place] };
        let mut terms: Vec<Term> = (self.first()..points.len()).map(term).collect();
        let (least, most) = terms.first().map_or((0, 1), |first| first.costs());
        terms.extend(length.map(|aim| Term { score: None, aim, points: Bounds::of(1) }));

        let pack = |moves: u128| {
            let likely = if most_moves.is_some() { moves } else { moves.min(tuning.packing.likely_moves) };
            Packing::new(&terms, program.scores[self.leader()].aim, moves, likely)
        };
        let visits_all = least < 0 || most == 0;
        let proved = pack(most_moves.unwrap_or(positions.saturating_add(1)));
        let guess =
            (proved.is_none() && (visits_all || trusted.unordered)).then_some(tuning.packing.guessed_moves);
        let Some(packing) = proved.or_else(|| pack(guess?)) else { return Ok(None) };

        let has_estimate = trusted.estimate && self.limit.is_none();
        let is_breadth_first = least == most && !trusted.unordered;
        let loses_method = !visits_all && (has_estimate || is_breadth_first || packing.may_gain);
        // Such a search stores its positions anyway, and its best plays take no more than those.
        let is_best_first = most_moves.is_none() && !visits_all && !trusted.unordered;
        if is_best_first && (loses_method || length.is_some()) {
            return Ok(None);
        }
        // A table takes about a unit of work for two positions.
        let mut trial = Work(positions.try_into().unwrap_or(u64::MAX)) / (2 * tuning.tables.trial_share);
        if !loses_method || trial < tuning.tables.small {
            // Even so short a trial warns of an estimate that is not used.
            trial = Work(has_estimate.into());
        }
        Ok(Some(PackedSearch { packing, guess, trial }))
    }
}

impl RulesCase {
    /// `None` under the plain choice, and where the game is so small that its best plays are stored sooner.
    pub(super) fn outline(&self, from: &Position, budget: &Budget) -> Result<Option<&Outline>, Failure> {
        let program = &self.rules.program;
        let positions = outline::positions(program, &self.instance).try_into().unwrap_or(u64::MAX);
        let Tuning { prices, tables, .. } = budget.tuning();
        if self.run_options.choice == Choice::Plain || prices.stored_position * positions < tables.small {
            return Ok(None);
        }
        let from_start = *from == self.start();
        let known = &self.outlines[usize::from(from_start)];
        if known.get().is_none() {
            let outline = Outline::new(program, &self.instance, from_start, budget)?;
            known.get_or_init(|| outline);
        }
        Ok(known.get().and_then(Option::as_ref))
    }
}
