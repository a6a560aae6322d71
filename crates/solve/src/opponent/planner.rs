//! Chooses among the methods, and keeps what they have found.
//!
//! A visit of all positions goes first, in the interpreter, so a small game is never compiled. It goes on in native code for as long as a
//! table or alpha-beta would take to pay. Under `stuck`, alpha-beta comes to each position only a few times, so it is then left to finish.
//! With a score it may be far slower than the visit, and the two take turns with caps that double.

use std::collections::HashMap;

use bestplay_base::budget::{Limit, Stopped};
use bestplay_base::listener::{AttemptReport, Obstacle, Report};
use bestplay_base::work::Work;
use bestplay_compiler::ir::Routine;
use bestplay_compiler::sweep::{Contests, UNKNOWN};
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_language::instance::Instance;

use super::alpha_beta::AlphaBeta;
use super::memo::Memo;
use super::retrograde::Retrograde;
use super::rule::Rule;
use crate::compiled::CompiledGame;
use crate::compiled::setup::Runner;
use crate::parts::{Moves, Trouble};
use crate::sweep::{NO_ORDER, Plan, Swept};

#[derive(Clone, Copy)]
pub struct Wanted {
    /// How many moves a win takes.
    pub lengths: bool,
    /// The values of positions far from the starts.
    pub whole_plays: bool,
}

/// One case of a game of two players.
pub struct Game<'a> {
    pub rule: Rule,
    pub(super) moves: Moves<'a>,
    compiled: &'a CompiledGame,
    wanted: Wanted,
    visit: Visit,
    is_warm: bool,
    swept: Option<Swept<'a>>,
    /// Or why it is not tried.
    alpha_beta: Result<AlphaBeta, Obstacle>,
    /// What that has found, by key.
    searched: HashMap<Vec<u64>, i64>,
    /// How the searches so far went.
    pub report: Report,
}

/// The method that visits all positions.
enum Visit {
    Memo(Memo),
    Retrograde(Retrograde),
}

impl Visit {
    fn new(rule: Rule, moves: &Moves) -> Visit {
        match rule.stuck {
            Some(stuck) if !rule.has_parts => Visit::Retrograde(Retrograde::new(stuck, moves)),
            _ => Visit::Memo(Memo::new(rule, moves)),
        }
    }

    fn method(&self) -> Method {
        if let Visit::Memo(_) = self { Method::Memo } else { Method::Retrograde }
    }
}

impl<'a> Game<'a> {
    pub fn new(
        runner: Runner<'a>,
        instance: &'a Instance,
        compiled: &'a CompiledGame,
        wanted: Wanted,
    ) -> Game<'a> {
        let (rule, moves) = (Rule::of(runner.program), Moves::interpreted(runner, instance));
        let visit = Visit::new(rule, &moves);
        let alpha_beta = match () {
            () if rule.has_parts => Err(Obstacle::new("the game splits into parts")),
            () if rule.stuck.is_some() && wanted.lengths => {
                Err(Obstacle::new("the length of a win is wanted"))
            }
            () if !runner.options.native => Err(Obstacle::new("the moves are not compiled")),
            () => Ok(AlphaBeta::new(rule)),
        };
        let report = Report::new(visit.method().name(), reason(visit.method()), Some(0));
        Game {
            rule,
            moves,
            compiled,
            wanted,
            visit,
            is_warm: false,
            swept: None,
            alpha_beta,
            searched: HashMap::new(),
            report,
        }
    }

    /// Solves these positions together, which is quicker than asking for the value of each.
    pub fn solve<'p>(&mut self, starts: impl Iterator<Item = &'p [i64]>) -> Result<(), Trouble> {
        let mut keys = Vec::new();
        starts.for_each(|state| self.moves.keying.encode(state, &mut keys));
        self.solve_keys(&keys)
    }

    pub(super) fn value_of_key(&mut self, key: &[u64]) -> Result<i64, Trouble> {
        loop {
            let cell = self.swept.as_ref().and_then(|swept| swept.cell(self.moves.state(key)));
            if let Some(&value) =
                cell.map(|cell| &cell[0]).filter(|&&value| value != UNKNOWN).or(self.searched.get(key))
            {
                return Ok(value);
            }
            let visited = match &mut self.visit {
                Visit::Memo(memo) => memo.value(key, &self.moves),
                Visit::Retrograde(retrograde) => retrograde.value(key, &self.moves),
            };
            match visited? {
                Some(value) => return Ok(value),
                None => self.solve_keys(key)?,
            }
        }
    }

    fn solve_keys(&mut self, starts: &[u64]) -> Result<(), Trouble> {
        let Runner { options, budget, .. } = self.moves.runner;
        let tuning = &budget.tuning().opponent;
        let refused = |obstacle| Trouble::Refused(options.choice.refusal(obstacle));
        let is_first = !std::mem::replace(&mut self.is_warm, true);
        match options.choice {
            Choice::Automatic | Choice::Plain => {}
            Choice::Only(method) if method == self.visit.method() => {}
            Choice::Only(Method::Table) if is_first => {
                let is_swept = self.plan(starts).map_or(Ok(false), |plan| self.try_sweep(&plan))?;
                return if is_swept { Ok(()) } else { Err(refused(NO_ORDER)) };
            }
            Choice::Only(Method::Table) => {}
            Choice::Only(Method::AlphaBeta) => {
                self.try_alpha_beta(starts, Work::UNLIMITED)?;
                return self.alpha_beta.as_ref().map(drop).map_err(|&obstacle| refused(obstacle));
            }
            _ => return Err(refused(Obstacle::new("it does not solve such a game of two players"))),
        }
        if is_first && options.warms_up && options.native && self.try_visit(starts, tuning.warm_up)? {
            return Ok(());
        }
        if options.choice == Choice::Automatic
            && (is_first && self.try_table(starts)? || self.race(starts)?)
        {
            return Ok(());
        }
        self.moves.compile()?;
        self.try_visit(starts, Work::UNLIMITED).map(drop)
    }

    fn plan(&self, starts: &[u64]) -> Option<Plan> {
        Plan::guess(self.moves.runner, self.moves.instance, &self.moves.keying, starts)
    }

    /// A table, unless another method does it in the time of the trial.
    fn try_table(&mut self, starts: &[u64]) -> Result<bool, Trouble> {
        let Some(plan) = self.plan(starts) else { return Ok(false) };
        let Runner { budget, .. } = self.moves.runner;
        let tuning = &budget.tuning().opponent;
        if plan.trial > tuning.before_alpha_beta {
            self.moves.compile()?;
        }
        let has_rival =
            self.may_prune(starts) && plan.trial > tuning.before_alpha_beta * tuning.alpha_beta_share;
        if has_rival
            && (self.try_visit(starts, tuning.before_alpha_beta)?
                || self.try_alpha_beta(starts, plan.trial)?)
        {
            return Ok(true);
        }
        let is_rival_beaten = has_rival && self.alpha_beta.is_ok();
        Ok(!is_rival_beaten && self.try_visit(starts, plan.trial)? || self.try_sweep(&plan)?)
    }

    fn may_prune(&self, starts: &[u64]) -> bool {
        self.alpha_beta.is_ok() && starts.len() == self.moves.shape.key_words
    }

    /// Alpha-beta and the visit in turn, until one of them is done or the first proves unfit.
    fn race(&mut self, starts: &[u64]) -> Result<bool, Trouble> {
        let tuning = &self.moves.runner.budget.tuning().opponent;
        let mut cap = tuning.before_alpha_beta;
        while self.may_prune(starts) {
            self.moves.compile()?;
            // Once alpha-beta has found one value, it is the likelier to find the next.
            let has_turn = self.searched.is_empty() || cap > tuning.before_alpha_beta;
            match if has_turn { self.try_visit(starts, cap) } else { Ok(false) } {
                Err(Trouble::Stopped(Stopped { limit: Limit::Memory(_), .. })) => {
                    self.visit = Visit::new(self.rule, &self.moves);
                    cap = Work::UNLIMITED;
                }
                Ok(false) => {}
                done => return done,
            }
            let share =
                if self.rule.stuck.is_some() { Work::UNLIMITED } else { cap * tuning.alpha_beta_share };
            if self.try_alpha_beta(starts, share)? {
                return Ok(true);
            }
            cap = cap * 2;
        }
        Ok(false)
    }

    fn try_visit(&mut self, starts: &[u64], cap: Work) -> Result<bool, Trouble> {
        let positions = match &self.visit {
            Visit::Memo(memo) => memo.positions(),
            Visit::Retrograde(retrograde) => retrograde.positions(),
        };
        self.attempt(self.visit.method(), cap, positions, |this| {
            match &mut this.visit {
                Visit::Memo(memo) => memo.solve(starts, &mut this.moves)?,
                Visit::Retrograde(retrograde) => retrograde.solve(starts, &mut this.moves)?,
            }
            Ok(Ok(()))
        })
    }

    fn try_sweep(&mut self, plan: &Plan) -> Result<bool, Trouble> {
        self.attempt(Method::Table, Work::UNLIMITED, 0, |this| {
            let Moves { runner, instance, .. } = this.moves;
            let filler = |ir: &mut Routine, slots| Contests::new(ir, runner.program, slots);
            this.swept = plan
                .sweep((runner, instance), (this.wanted.whole_plays, 1), filler, |cell| cell[0] != UNKNOWN)?;
            Ok(this.swept.as_ref().map(drop).ok_or(NO_ORDER))
        })
    }

    fn try_alpha_beta(&mut self, starts: &[u64], cap: Work) -> Result<bool, Trouble> {
        let Ok(positions) = self.alpha_beta.as_ref().map(AlphaBeta::positions) else { return Ok(false) };
        self.attempt(Method::AlphaBeta, cap, positions, |this| {
            for key in starts.chunks_exact(this.moves.shape.key_words) {
                let Ok(search) = &mut this.alpha_beta else { break };
                match search.value(key, this.compiled, &mut this.moves)? {
                    Ok(value) => drop(this.searched.insert(key.to_vec(), value)),
                    Err(obstacle) => this.alpha_beta = Err(obstacle),
                }
            }
            Ok(this.alpha_beta.as_ref().map(drop).map_err(|&obstacle| obstacle))
        })
    }

    /// Runs a method that has seen so many `positions` before, and adds it to the report. Says whether it is done.
    fn attempt(
        &mut self,
        method: Method,
        cap: Work,
        positions: usize,
        run: impl FnOnce(&mut Self) -> Result<Result<(), Obstacle>, Trouble>,
    ) -> Result<bool, Trouble> {
        let budget = self.moves.runner.budget;
        let price = if method == Method::Table { Work::NONE } else { budget.tuning().prices.stored_position };
        budget.listener().attempting(method.name(), reason(method));
        let before = budget.spent();
        let result = budget.attempt(cap, positions as u64, price, || run(self));
        let (end, obstacle, result) = match result {
            Ok(Ok(())) => ("done", None, Ok(true)),
            Ok(Err(obstacle)) => ("unfit", Some(obstacle.to_string()), Ok(false)),
            Err(Trouble::Stopped(stopped)) if stopped.limit == Limit::Cap && budget.check().is_ok() => {
                ("out of work", None, Ok(false))
            }
            Err(trouble @ Trouble::Stopped(_)) => ("stopped", None, Err(trouble)),
            Err(trouble) => ("done", None, Err(trouble)),
        };
        let positions = budget.progress().positions;
        (self.report.method, self.report.reason, self.report.positions) =
            (method.name(), reason(method), Some(positions));
        let work = budget.spent() - before;
        let attempt = AttemptReport {
            method: method.name(),
            work,
            positions,
            end,
            reason: obstacle,
            filled_memory: false,
            table: None,
        };
        budget.push(&mut self.report.attempts, attempt)?;
        result
    }
}

fn reason(method: Method) -> &'static str {
    match method {
        Method::Table => {
            "there are two players, and the positions have an order in which every move advances"
        }
        Method::AlphaBeta => "there are two players, the game is large, and few values are wanted",
        Method::Retrograde => "there are two players, and every position is settled backwards from the ends",
        _ => "there are two players, and every position is solved once",
    }
}
