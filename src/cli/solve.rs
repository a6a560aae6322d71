//! `bestplay solve`

use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Duration;

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::plays::Facts;
use bestplay_base::tally::Counting;
use bestplay_puzzle::{
    Case, Digits, Each, EachValue, Extremes, Failure, Format, Outcome, Scoring, Want, must_have_play,
    write_each,
};
use clap::Args;
use serde_json::{Value, json};

use super::each::{Unanswered, with_value};
use super::hosts::HostArgs;
use super::input::{InputArgs, chosen};
use super::limits::LimitArgs;
use super::output::OutputArgs;
use super::values::from_one;
use super::{Status, anytime, json, no_play_in};

#[derive(Args)]
#[command(after_help = "Examples:
  echo 5 17 | bestplay solve hide-and-seek
  bestplay solve checker board.in -o board.out
  bestplay solve raiden sky.txt --set start=4 --play")]
pub(super) struct Solve {
    #[command(flatten)]
    input: InputArgs,

    /// Answer only this case, where the input has several
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    case: Option<NonZeroUsize>,

    /// Add a line with a best play
    #[arg(long)]
    play: bool,

    /// At a limit, print the answer for the best play so far, and still exit 3
    #[arg(long)]
    anytime: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    hosts: HostArgs,
}

impl Solve {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        self.hosts.join(&self.input.game, &self.limits, &budget)?;
        let (puzzle, settings) = self.input.game.load()?;
        self.output.write(&self.hosts.among(self.input.sources()), |out: &mut dyn Write| {
            let mut input = self.input.open(&*puzzle)?;
            if !self.play
                && !self.anytime
                && !self.hosts.are_given()
                && self.case.is_none()
                && let Some(best) = puzzle.stream_best(&mut input, &settings, &budget)?
            {
                match self.output.json {
                    true => json::write(out, json!({ "best": best.to_string() }))?,
                    false => writeln!(out, "{best}")?,
                }
                return Ok(Status::Done);
            }
            let cases = chosen(puzzle.read(&mut input, &settings, &budget)?, self.case)?;
            let options = [
                ("the command", "solve".into()),
                ("--case", format!("{:?}", self.case)),
                ("--play", self.play.to_string()),
                ("--json", self.output.json.to_string()),
            ];
            self.hosts.agree(&self.input.game, &options, &*puzzle, &cases, &budget)?;
            let mut status = Status::Done;
            let count = cases.len();
            // Each case is dropped in its turn, and its code with it.
            for (index, case) in cases.into_iter().enumerate() {
                if self.anytime {
                    anytime::must_suit(&*case)?;
                }
                if let Some(each) = case.each() {
                    status =
                        status.max(self.answer_each(&*case, each, out, &budget)?.status(each, index, count));
                } else {
                    let answered = self.answer(&*case, None, out, &budget)?;
                    status =
                        status.max(if answered == Status::No { no_play_in(index, count) } else { answered });
                }
                self.hosts.flush_cases(out)?;
            }
            Ok(status)
        })
    }

    fn want(&self, format: &Format) -> Want {
        let mut want = format.want();
        want.play |= self.play;
        if self.output.json {
            want.count = format.reported_counting();
            want.digits = Digits::Bounds;
            want.lengths = if want.lengths.any() { Extremes::BOTH } else { Extremes::NONE };
        }
        want
    }

    /// `value` is that of `for each`, if the case is one of its games.
    fn answer(
        &self,
        case: &dyn Case,
        value: Option<EachValue>,
        out: &mut dyn Write,
        budget: &Budget,
    ) -> Result<Status, Failure> {
        let format = case.format();
        let mut found = case.outcome(&self.want(&format), budget);
        let overtime = &budget.overtime(Duration::MAX);
        // The bound of an answer that is not proved.
        let mut unproved = None;
        if self.anytime {
            (found, unproved) = anytime::settled_for(found);
        }
        let (budget, status) =
            if unproved.is_some() { (overtime, Status::Stopped) } else { (budget, Status::Done) };
        if let Ok(None) = found {
            tell_note(&format, budget)?;
        }
        if self.output.json {
            let (found, solved) = match found {
                Ok(found) => (found, Ok(())),
                Err(failure) => (None, Err(failure)),
            };
            let facts = found.as_ref().map(Outcome::facts);
            let mut object = self.object(&case.scoring(), &format, solved.map(|()| facts.as_ref()))?;
            if self.play || format.has_play() {
                let found = found.as_ref().filter(|found| !found.best.is_bare_draw());
                object["play"] = json::play(found.map(|found| &found.play), budget)?;
            }
            if self.anytime {
                object["proved"] = unproved.is_none().into();
                object["bound"] = unproved.map_or_else(|| object["best"].clone(), json::decimal);
            }
            json::write(out, with_value(object, value))?;
            return Ok(status);
        }
        let found = match found {
            Ok(None) if format.otherwise.is_none() => return Ok(Status::No),
            Ok(found) => found,
            Err(failure) => {
                format.answering(&failure).ok_or(failure)?.write(out, None, budget)?;
                return Ok(Status::Done);
            }
        };
        if let Some(found) = found.as_ref().filter(|_| self.play) {
            must_have_play(&found.best)?;
        }
        format.write(out, found.as_ref(), budget)?;
        if self.play
            && let Some(found) = found
        {
            found.play.write(out, " ", budget)?;
            writeln!(out)?;
        }
        Ok(status)
    }

    fn answer_each(
        &self,
        case: &dyn Case,
        each: &dyn Each,
        out: &mut dyn Write,
        budget: &Budget,
    ) -> Result<Unanswered, Failure> {
        let mut unanswered = Unanswered::default();
        if self.play {
            // Whole plays are shared by nothing, and each answer gets a line of its own.
            for place in 0..each.count() {
                let value = each.value(place);
                let answered =
                    each.case(place, budget).and_then(|case| self.answer(&*case, Some(value), out, budget));
                if answered.map_err(|failure| failure.noting(format!("for {}", each.in_words(value))))?
                    == Status::No
                {
                    unanswered.add(value);
                }
            }
        } else if self.output.json {
            let scoring = case.scoring();
            each.solve_all(&|format| self.want(format), budget, &mut |answer| {
                if let Ok(None) = answer.found {
                    tell_note(answer.format, budget)?;
                }
                let object = self.object(&scoring, answer.format, answer.found)?;
                Ok(json::write(out, with_value(object, Some(answer.value)))?)
            })?;
        } else {
            write_each(each, out, budget, &mut |answer| {
                if answer.format.otherwise.is_none() {
                    unanswered.add(answer.value);
                }
                tell_note(answer.format, budget)
            })?;
        }
        Ok(unanswered)
    }

    /// All keys but `play`. Without a best play they are `null`, but for the count of a game that no play ends.
    fn object(
        &self,
        scoring: &Scoring,
        format: &Format,
        found: Result<Option<&Facts>, Failure>,
    ) -> Result<Value, Failure> {
        let (mut object, facts, no_count) = match found {
            Ok(facts) => (json::best(scoring, facts.map(|facts| &facts.best)), facts, "0".into()),
            Err(Failure::Unbounded(_, settled)) if format.unbounded.is_some() => {
                (json::unbounded(scoring, settled.as_ref()), None, Value::Null)
            }
            Err(failure) => return Err(failure),
        };
        let want = self.want(format);
        let count = facts.map_or(no_count, |facts| facts.count.to_string().into());
        match &want.count {
            Some(Counting::Modulo(modulus)) => {
                object["remainder"] = count;
                object["modulus"] = modulus.to_string().into();
            }
            Some(_) => object["count"] = count,
            None => {}
        }
        if want.lengths.any() {
            let lengths = facts.map(|facts| facts.lengths);
            object["shortest"] = json::decimal(lengths.map(|lengths| lengths.shortest));
            object["longest"] =
                json::decimal(lengths.map(|lengths| lengths.longest.map_or(Count::INFINITE, Count::from)));
        }
        if format.reads_move {
            object["move"] =
                facts.filter(|facts| !facts.length.is_zero()).map(|facts| &*facts.first_move).into();
        }
        Ok(object)
    }
}

/// The remark of the rules for a game that no play ends, if they have one.
fn tell_note(format: &Format, budget: &Budget) -> Result<(), Failure> {
    if let Some(note) = format.note(budget)? {
        super::tell(format_args!("note: {}", bestplay_text::printable(&note)));
    }
    Ok(())
}
