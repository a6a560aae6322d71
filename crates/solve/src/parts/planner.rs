//! Chooses between the search and the table, and makes answers of what they find.
//!
//! A search in the interpreter goes first, so a small game is never compiled. A table that is large is begun only once a
//! search has done about half as much work as clearing the table takes, in case few of its cells are needed.

use bestplay_base::budget::{Budget, Limit};
use bestplay_base::count::Count;
use bestplay_base::listener::{AttemptReport, Obstacle, Report};
use bestplay_base::plays::{Forest, LengthRange};
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_compiler::parts::{CellFormat, Known, Scores, Totals, Valuation, WordCount};
use bestplay_engine::methods::{Keep, Method};
use bestplay_engine::planner::Choice;
use bestplay_language::instance::Instance;
use dashu_int::UBig;

use super::listing::Moves;
use super::search::{Search, Trouble, fitted};
use super::table::Table;
use crate::compiled::setup::Runner;

const BY_SEARCH: &str = "the game splits into parts, and each is solved once";
const BY_TABLE: &str = "the game splits into parts, and each has a cell of a table";

/// One case of a game with parts.
pub struct Game<'a> {
    moves: Moves<'a>,
    budget: &'a Budget<'a>,
    /// The keys of the parts of each start.
    starts: Vec<Vec<u64>>,
    /// How the searches so far went.
    pub report: Report,
}

#[derive(Clone, Copy)]
pub struct Question<'q> {
    /// How much the forest must hold.
    pub keep: Keep,
    pub count: Option<&'q Counting>,
    pub lengths: bool,
}

/// For one start that has a play.
pub struct Answer {
    pub best: Scores,
    pub count: Option<Count>,
    pub lengths: LengthRange,
    /// Its parts in the forest.
    pub roots: Vec<u32>,
}

pub struct Answers {
    /// By start, up to the first that has trouble.
    pub each: Vec<Option<Answer>>,
    pub trouble: Option<Trouble>,
    pub forest: Forest,
}

impl<'a> Game<'a> {
    pub fn new(runner: Runner<'a>, instance: &'a Instance) -> Game<'a> {
        let report = Report::new(Method::Memo.name(), BY_SEARCH, Some(0));
        Game {
            moves: Moves::interpreted(runner, instance),
            budget: runner.budget,
            starts: Vec::new(),
            report,
        }
    }

    /// Adds a start, which is some positions that must each be played.
    pub fn add_start<'p>(&mut self, parts: impl Iterator<Item = &'p [i64]>) {
        let mut keys = Vec::new();
        parts.for_each(|part| self.moves.keying.encode(part, &mut keys));
        self.starts.push(keys);
    }

    /// Answers each start. They share all their work.
    pub fn solve(&mut self, valuation: &Valuation, question: Question) -> Result<Answers, Trouble> {
        let options = self.moves.runner.options;
        let insists_on_table = match options.choice {
            Choice::Automatic | Choice::Plain | Choice::Only(Method::Memo) => false,
            Choice::Only(Method::Table) => true,
            other => return Err(refused(other, "a game with parts is solved by `memo` or `table`")),
        };
        if options.native && options.warms_up && !insists_on_table && !self.moves.is_native() {
            self.moves.machine.fuel = self.budget.tuning().parts.warm_up_steps;
            let answers = self.search(valuation, question, None, Work::UNLIMITED);
            if std::mem::replace(&mut self.moves.machine.fuel, i64::MAX) >= 0 {
                return answers;
            }
            self.report.attempts.pop();
        }
        self.moves.compile()?;
        if options.choice == Choice::Automatic || insists_on_table {
            match self.try_table(valuation, question, insists_on_table)? {
                Ok(answers) => return Ok(answers),
                Err(obstacle) => self.report.no_table = Some(obstacle),
            }
        }
        let answers = self.search(valuation, question, None, Work::UNLIMITED)?;
        match self.report.no_table {
            Some(obstacle) if insists_on_table && answers.trouble.is_none() => {
                Err(refused(options.choice, obstacle.what))
            }
            _ => Ok(answers),
        }
    }

    fn try_table(
        &mut self,
        valuation: &Valuation,
        question: Question,
        is_insisted: bool,
    ) -> Result<Result<Answers, Obstacle>, Trouble> {
        let tuning = self.budget.tuning();
        let count =
            question.count.filter(|_| question.keep != Keep::AllPlays && !question.lengths).map(word_count);
        let mut format = CellFormat { valuation: valuation.clone(), count };
        let indexes = self.moves.keying.indexes().unwrap_or(u64::MAX);
        let words = indexes.saturating_mul(format.words() as u64);
        if !self.moves.is_native() {
            return Ok(Err(Obstacle::new("the moves are not compiled")));
        }
        if words > tuning.parts.most_table_words.min(self.budget.bytes_left() / 16) {
            return Ok(Err(Obstacle::new("it would have too many cells")));
        }
        if words > tuning.parts.small_table_words && !is_insisted {
            let answers = self.search(valuation, question, None, tuning.parts.trial_per_word * words);
            if !matches!(&answers, Err(Trouble::Stopped(stopped)) if stopped.limit == Limit::Cap) {
                self.report.no_table = Some(Obstacle::new("too few of its cells are needed"));
                return answers.map(Ok);
            }
        }

        let mut table = self.fill(format.clone(), indexes as usize)?;
        if table.is_none() && format.count == Some(WordCount::Exact) {
            format.count = None;
            table = self.fill(format, indexes as usize)?;
        }
        let Some(table) = table else { return Ok(Err(Obstacle::new(GIVES_UP))) };
        self.budget.listener().took("table of parts");
        let counting = question.count.filter(|_| table.format.count.is_some());
        let rest = Question { count: question.count.filter(|_| counting.is_none()), ..question };
        let mut answers = if rest.keep() == Keep::Score {
            let each =
                self.starts.iter().map(|keys| table.together(valuation.of_end().map(i128::from), keys));
            let each = each.map(|totals| totals.map(|totals| answer(totals, Vec::new())).transpose());
            Answers { each: each.collect::<Result<_, _>>()?, trouble: None, forest: Forest::default() }
        } else {
            self.search(valuation, rest, Some(&table), Work::UNLIMITED)?
        };
        for (answer, keys) in answers.each.iter_mut().zip(&self.starts) {
            if let (Some(answer), Some(counting)) = (answer, counting) {
                answer.count = Some(count_in_table(&table, keys, counting));
            }
        }
        Ok(Ok(answers))
    }

    /// `None` if the table gives up.
    fn fill(&mut self, format: CellFormat, indexes: usize) -> Result<Option<Table<'a>>, Trouble> {
        let filled = self.attempt(Method::Table, Work::UNLIMITED, |this| {
            let Some(mut table) = Table::new(&this.moves, format, indexes)? else { return Ok(None) };
            Ok(table.fill(this.starts.iter().flatten().copied(), &mut this.moves)?.then_some(table))
        })?;
        if let (None, Some(attempt)) = (&filled, self.report.attempts.last_mut()) {
            (attempt.end, attempt.reason) = ("unfit", Some(GIVES_UP.into()));
        }
        Ok(filled)
    }

    fn search(
        &mut self,
        valuation: &Valuation,
        question: Question,
        guide: Option<&Table<'a>>,
        cap: Work,
    ) -> Result<Answers, Trouble> {
        let run = |this: &mut Self| {
            let mut search = Search::new(&mut this.moves, valuation, question.keep(), guide);
            let mut each = Vec::new();
            let mut trouble = None;
            for keys in &this.starts {
                let found = search.solve(keys);
                match found.and_then(|found| found.map(|(totals, roots)| answer(totals, roots)).transpose()) {
                    Ok(answer) => each.push(answer),
                    Err(stopped @ Trouble::Stopped(_)) => return Err(stopped),
                    Err(other) => {
                        trouble = Some(other);
                        break;
                    }
                }
            }
            search.count_work()?;
            Ok(Answers { each, trouble, forest: search.forest })
        };
        // With a guide, it only reads the plays off the table.
        let answers = if guide.is_some() { run(self) } else { self.attempt(Method::Memo, cap, run) };
        self.counted(answers?, question)
    }

    /// Adds the counts and the lengths.
    fn counted(&self, mut answers: Answers, question: Question) -> Result<Answers, Trouble> {
        let Answers { each, forest, .. } = &mut answers;
        if let Some(counting) = question.count {
            let games: Vec<&[u32]> = each.iter().flatten().map(|answer| &answer.roots[..]).collect();
            let counts = forest.counts(&games, counting, self.budget)?;
            for (answer, count) in each.iter_mut().flatten().zip(counts) {
                answer.count = Some(Count::finite(count));
            }
        }
        if question.lengths {
            let lengths = forest.lengths(self.budget)?;
            for answer in each.iter_mut().flatten() {
                answer.lengths = lengths.of(&answer.roots);
                if answer.lengths.longest.is_some_and(|longest| i64::try_from(longest).is_err()) {
                    return Err(Trouble::LongPlay);
                }
            }
        }
        Ok(answers)
    }

    /// Runs one method, and adds it to the report.
    fn attempt<T>(
        &mut self,
        method: Method,
        cap: Work,
        run: impl FnOnce(&mut Self) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        let budget = self.budget;
        let prices = &budget.tuning().prices;
        let (reason, price) = if method == Method::Table {
            (BY_TABLE, prices.memo_position)
        } else {
            (BY_SEARCH, prices.stored_position)
        };
        budget.listener().attempting(method.name(), reason);
        let before = budget.spent();
        let result = budget.attempt(cap, 0, price, || run(self));
        let end = match &result {
            Err(Trouble::Stopped(stopped)) if stopped.limit == Limit::Cap => "out of work",
            Err(Trouble::Stopped(_)) => "stopped",
            _ => "done",
        };
        let positions = budget.progress().positions;
        (self.report.method, self.report.reason, self.report.positions) =
            (method.name(), reason, Some(positions));
        self.report.attempts.push(AttemptReport {
            method: method.name(),
            work: budget.spent() - before,
            positions,
            end,
            reason: None,
            filled_memory: false,
            table: None,
        });
        result
    }
}

const GIVES_UP: &str = "a number does not fit its cell, or the rules may fail or have a cycle";

impl Question<'_> {
    /// What a search must keep, since it counts on the forest.
    fn keep(self) -> Keep {
        if self.count.is_some() || self.lengths { Keep::AllPlays } else { self.keep }
    }
}

fn answer(totals: Totals, roots: Vec<u32>) -> Result<Answer, Trouble> {
    Ok(Answer { best: fitted(totals)?, count: None, lengths: LengthRange::default(), roots })
}

fn word_count(counting: &Counting) -> WordCount {
    counting
        .modulus_up_to(WordCount::MOST_MODULUS)
        .map_or(WordCount::Exact, |modulus| WordCount::Modulo(modulus as i64))
}

fn count_in_table(table: &Table, parts: &[u64], counting: &Counting) -> Count {
    let mut product = counting.reduce(UBig::ONE);
    for &part in parts {
        if let Known::Value(_, count) = table.known(part) {
            product = counting.reduce(product * count.cast_unsigned());
        }
    }
    Count::finite(product)
}

fn refused(choice: Choice, why: &'static str) -> Trouble {
    Trouble::Refused(choice.refusal(Obstacle::new(why)))
}
