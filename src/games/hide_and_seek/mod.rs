//! Hide and seek on the number line, for numbers of any size.

mod approach;
mod ladder;
mod rules;
mod schema;
#[cfg(test)]
mod tests;

use approach::Approach;
use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limit};
use bestplay_base::count::Count;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Graph, Score};
use bestplay_engine::game::Game;
use bestplay_engine::planner::Choice;
use bestplay_input::Schema;
use bestplay_puzzle::scene::{Figure, Jump, NumberLine, Point, Scene};
use bestplay_puzzle::{
    Case, Drawable, Failure, Format, Leg, Piece, Play, Playable, Position, Puzzle, Scoring, Settings, Shot,
    Solvable, Solved, Step, Variable, Want,
};
use bestplay_text::{Reader, abridged};
use dashu_int::UBig;
use rules::{LABELS, Line};

use super::built_in::{BuiltIn, report_tuned};
use super::general_engine::{self, Engine};

pub(super) const ENTRY: BuiltIn = BuiltIn {
    name: "hide-and-seek",
    title: "Hide and seek: -1, +1 or *2 along the number line (BOJ 12851)",
    description: include_str!("description.txt"),
    rules: include_str!("../../../games/built-in/hide-and-seek.game"),
    puzzle: |choice| Box::new(HideAndSeek(choice)),
};

const MOST_DIGITS: usize = 100_000_000;

/// The last point of the judge's line.
const JUDGES_END: u32 = 100_000;

struct HideAndSeek(Choice);

struct Chase {
    line: Line<UBig>,
    choice: Choice,
}

impl Puzzle for HideAndSeek {
    fn title(&self) -> String {
        ENTRY.title.into()
    }

    fn schema(&self) -> &Schema {
        &schema::SCHEMA
    }

    fn description(&self) -> &str {
        ENTRY.description
    }

    fn input_hint(&self) -> Option<String> {
        Some("the two points n and k, such as `5 17`".into())
    }

    fn read(&self, input: &mut Reader, _: &Settings, _: &Budget) -> Result<Vec<Box<dyn Case>>, Failure> {
        let from = input.big_number(MOST_DIGITS, "the starting point n")?;
        let to = input.big_number(MOST_DIGITS, "the target k")?;
        input.finish("n and k")?;
        Ok(vec![Box::new(Chase { line: Line { from, to, end: None }, choice: self.0 })])
    }
}

fn position(point: &UBig) -> Position {
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    Position(point.to_le_bytes().chunks(8).map(word).collect())
}

fn point(position: &Position) -> UBig {
    UBig::from_le_bytes(&position.0.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

impl Chase {
    /// The part of the line that holds every best play from `from`: beyond it, the way back alone is longer
    /// than a straight walk.
    fn bounded(&self, from: UBig) -> Line<UBig> {
        let to = self.line.to.clone();
        let end = Some((&from).max(&to) * 2u8);
        Line { from, to, end }
    }

    fn engine<'a>(&self, game: &'a Line<UBig>) -> Engine<'a, Line<UBig>> {
        Engine { game, scoring: self.scoring(), choice: self.choice }
    }
}

impl Case for Chase {
    fn variables(&self, at: &Position) -> Vec<Variable> {
        vec![Variable::number("point", bestplay_input::integer::Integer(point(at).into()))]
    }

    fn twin(&self, budget: &Budget) -> Result<Option<Box<dyn Case>>, Failure> {
        super::built_in::twin(
            &ENTRY,
            &format!("{} {}", self.line.from, self.line.to),
            &Settings::default(),
            budget,
        )
    }

    fn format(&self) -> Format {
        Format::new(vec![Piece::Best, Piece::Text("\n".into()), Piece::Count], " ")
    }
}

impl Playable for Chase {
    fn scoring(&self) -> Scoring {
        Scoring::new(Aim::Least, "seconds")
    }

    fn start(&self) -> Position {
        position(&self.line.start())
    }

    fn is_over(&self, position: &Position, _: &Budget) -> Result<bool, Failure> {
        Ok(self.line.is_over(&point(position)))
    }

    fn moves(&self, from: &Position, _: &Budget) -> Result<Vec<Step>, Failure> {
        Ok(general_engine::steps(&self.line, &point(from), position, |number| {
            LABELS[number as usize].to_owned()
        }))
    }

    fn leap(
        &self,
        from: &Position,
        number: u32,
        repeats: Option<&UBig>,
        budget: &Budget,
    ) -> Result<Step, Failure> {
        let step = self.step(from, number, budget)?;
        // Only a walk is repeated.
        let walked = repeats
            .map(|repeats| if number == rules::BACK { point(from) - repeats } else { point(from) + repeats });
        Ok(Step { to: walked.map_or(step.to, |point| position(&point)), ..step })
    }

    fn describe(&self, position: &Position) -> String {
        format!("point {}", abridged(&point(position)))
    }
}

impl Solvable for Chase {
    fn solve(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        if !self.choice.allows_tuned() {
            return self.engine(&self.bounded(point(from))).solve(point(from), want, budget);
        }
        report_tuned(budget);
        let approach = Approach::new(&point(from), &self.line.to, budget)?;
        let count = want.count.as_ref().map(|counting| approach.count(counting, budget)).transpose()?;
        let route = want.play.then(|| approach.first_route());
        let count = count.map(Count::finite);
        Ok(Some(Solved { best: approach.best().into(), route, count, ..Solved::default() }))
    }

    fn graph(&self, budget: &Budget) -> Result<Option<(Score, Graph)>, Failure> {
        if !self.choice.allows_tuned() {
            return self.engine(&self.bounded(self.line.start())).graph(budget);
        }
        report_tuned(budget);
        let approach = Approach::new(&self.line.from, &self.line.to, budget)?;
        Ok(Some((approach.best().into(), approach.graph(budget)?)))
    }

    fn explore(&self, goals: Goals, budget: &Budget) -> Result<(Exploration, Option<String>), Failure> {
        // Twice the furthest point must still be a number that a position can have.
        let small = |point| i32::try_from(point).map(i32::unsigned_abs).map(u64::from);
        let (Ok(from), Ok(to)) = (small(&self.line.from), small(&self.line.to)) else {
            return Err(budget.stop(Limit::Positions).into());
        };
        let end = (2 * from.max(to)).max(JUDGES_END.into());
        let explored = general_engine::explore(&Line { from, to, end: Some(end) }, goals, budget)?;
        Ok((explored, Some(format!("the line is endless, so only 0..{end} was explored"))))
    }

    fn label(&self, _: &Position, route: Route, _: &Budget) -> Result<Play, Failure> {
        Ok(Play::new(route, LABELS.map(String::from).into()))
    }

    fn has_tuned_solver(&self) -> bool {
        self.choice.allows_tuned()
    }
}

impl Drawable for Chase {
    fn scene(&self, &Shot { first, legs, .. }: &Shot, _: &Budget) -> Result<Scene, Failure> {
        let shown = |point: &UBig| Point { text: abridged(point), value: point.try_into().ok() };
        let jump = |leg: &&Leg| Jump {
            from: shown(&point(&leg.from)),
            to: shown(&point(&leg.to)),
            // From 1, both `+1` and `*2` lead to 2.
            is_raised: leg.number == rules::DOUBLE,
        };
        let line = NumberLine {
            start: shown(&point(first)),
            target: shown(&self.line.to),
            moves: legs.iter().map(jump).collect(),
        };
        Ok(Scene { figure: Figure::NumberLine(line), note: None })
    }
}
