//! Playing a game with chance, by lines. It says what came up, and what each choice has cost.

use std::io::{BufRead, Write, stdin};

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;
use bestplay_base::random::Random;
use bestplay_puzzle::{Adviser, Branch, Case, Choice, Failure, Position, Reach, Worth, adviser};
use bestplay_text::{plural, read_text, unreadable};
use dashu_ratio::RBig;

use super::by_lines::say;
use crate::cli::Status;
use crate::cli::output::to_stdout;

pub(super) const HELP: &str =
    "a line has moves, or one of: undo, restart, hint, moves, quit; an empty one makes the only move";

#[derive(Clone)]
struct Turn {
    /// What is left to play. The last is being played.
    parts: Vec<Position>,
    score: Score,
}

struct Table<'a> {
    case: &'a dyn Case,
    adviser: Box<dyn Adviser + 'a>,
    random: Random,
    turn: Turn,
    earlier: Vec<Turn>,
    /// Those of the present position. There are none if the game is over or stuck.
    choices: Vec<Choice>,
    budget: &'a Budget<'a>,
}

pub(super) fn run(title: &str, case: &dyn Case, seed: u64, budget: &Budget) -> Result<Status, Failure> {
    to_stdout(|out: &mut dyn Write| {
        let mut table = Table {
            case,
            adviser: adviser(case, Reach::AnyPlay, budget)?,
            random: Random::new(seed),
            turn: Turn { parts: Vec::new(), score: case.scoring().start() },
            earlier: Vec::new(),
            choices: Vec::new(),
            budget,
        };
        say(out, title)?;
        table.restart(out)?;
        each_line(|line| table.answer(line, out))
    })
}

/// The place of the branch that comes up. Each in turn has its share of the chance that is left.
pub(super) fn roll(branches: &[Branch], random: &mut Random, out: &mut dyn Write) -> Result<usize, Failure> {
    let mut left = RBig::ONE;
    let mut comes_up = |branch: &Branch| {
        let (cases, all) = (&branch.chance / &left).into_parts();
        left -= &branch.chance;
        cases > random.big_below(&all).into()
    };
    let place = branches.iter().position(&mut comes_up).unwrap_or(0);
    if let Some(rolls) = &branches[place].rolls {
        say(out, &format!("rolled {rolls}"))?;
    }
    Ok(place)
}

/// Gives `answer` each line of standard input, for as long as it says to go on.
pub(super) fn each_line(mut answer: impl FnMut(&str) -> Result<bool, Failure>) -> Result<Status, Failure> {
    for line in stdin().lock().split(b'\n') {
        let line = line.map_err(|cause| unreadable("<stdin>", &cause))?;
        if !answer(read_text("<stdin>", &line[..], usize::MAX / 2)?.trim())? {
            break;
        }
    }
    Ok(Status::Done)
}

impl Table<'_> {
    /// Returns whether to go on. A label wins over a request, which a `/` always reaches.
    fn answer(&mut self, line: &str, out: &mut dyn Write) -> Result<bool, Failure> {
        if let Some(place) = self.place_of(line) {
            return self.make(place, out);
        }
        match &*line.strip_prefix('/').unwrap_or(line).to_lowercase() {
            "quit" | "exit" => Ok(false),
            "help" => say(out, HELP),
            "restart" => self.restart(out),
            "undo" => match self.earlier.pop() {
                Some(turn) => {
                    self.turn = turn;
                    self.show(out)
                }
                None => say(out, "there is no move to undo"),
            },
            _ if self.choices.is_empty() => say(out, "the game is over"),
            "moves" | "" => say(out, &format!("moves: {}", self.names(0..self.choices.len(), ", "))),
            "hint" | "?" => {
                let best = self.adviser.best(&self.here(), &self.choices)?;
                let names = self.names(best.into_iter(), " or ");
                say(
                    out,
                    &if names.is_empty() { "no move is best".to_owned() } else { format!("hint: {names}") },
                )
            }
            _ => {
                for word in line.split_whitespace() {
                    let Some(place) = self.place_of(word) else {
                        return say(out, &format!("`{word}` is no move here; {HELP}"));
                    };
                    self.make(place, out)?;
                }
                Ok(true)
            }
        }
    }

    fn here(&self) -> Position {
        self.turn.parts.last().cloned().unwrap_or_else(|| self.case.start())
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let numbered = name.strip_prefix('#').and_then(|place| place.parse::<usize>().ok()?.checked_sub(1));
        let labelled = self.choices.iter().position(|choice| choice.label.trim() == name);
        let only = (name.is_empty() && self.choices.len() == 1).then_some(0);
        labelled.or(numbered).or(only).filter(|&place| place < self.choices.len())
    }

    /// A move whose label would name an earlier one goes by its place.
    fn names(&self, places: impl Iterator<Item = usize>, joint: &str) -> String {
        let name = |place: usize| match self.choices[place].label.trim() {
            label if self.place_of(label) == Some(place) => label.to_owned(),
            label => format!("{label} (#{})", place + 1),
        };
        places.map(name).collect::<Vec<_>>().join(joint)
    }

    fn restart(&mut self, out: &mut dyn Write) -> Result<bool, Failure> {
        self.earlier.clear();
        self.turn = Turn { parts: Vec::new(), score: self.case.scoring().start() };
        self.roll(self.case.openings(self.budget)?, out)
    }

    fn make(&mut self, place: usize, out: &mut dyn Write) -> Result<bool, Failure> {
        let here = self.here();
        if self.choices.len() > 1 && matches!(self.adviser.worth(&here)?, Worth::Is(_)) {
            let verdict = match self.adviser.loss(&here, place)? {
                Some(loss) => format!("costs {loss} against best play"),
                None => "leaves the end of the game unsure".to_owned(),
            };
            say(out, &format!("{} {verdict}", self.choices[place].label.trim()))?;
        }
        self.earlier.push(self.turn.clone());
        self.turn.parts.pop();
        let branches = self.choices.swap_remove(place).branches;
        self.roll(branches, out)
    }

    fn roll(&mut self, mut branches: Vec<Branch>, out: &mut dyn Write) -> Result<bool, Failure> {
        let place = roll(&branches, &mut self.random, out)?;
        let branch = branches.swap_remove(place);
        self.turn.score = self.case.scoring().after(&self.turn.score, branch.points);
        self.turn.parts.extend(branch.parts.into_iter().rev());
        self.show(out)
    }

    fn show(&mut self, out: &mut dyn Write) -> Result<bool, Failure> {
        while self.turn.parts.len() > 1 && self.case.is_over(&self.here(), self.budget)? {
            self.turn.parts.pop();
        }
        self.choices.clear();
        let scoring = self.case.scoring();
        let score = scoring.in_words(&self.turn.score);
        let Some(here) = self.turn.parts.last() else {
            return say(out, &format!("the game is over, with {score}"));
        };
        self.choices = self.case.choices(here, self.budget)?;
        let worth = self.adviser.worth(here)?;
        say(out, &self.case.describe(here))?;
        let standing = match (worth, self.case.format().is_probability) {
            (_, false) if self.case.is_over(here, self.budget)? => format!("the game is over, with {score}"),
            (Worth::Is(value), true) if self.case.is_over(here, self.budget)? => {
                format!("the game is over, with {}", scoring.in_words(&value))
            }
            _ if self.choices.is_empty() => "there is no move, and the game has not ended".to_owned(),
            (Worth::Is(value), true) => format!("the probability is now {}", scoring.bare(&value)),
            (Worth::Is(value), false) => format!("{score} so far; {} more on average", scoring.bare(&value)),
            (Worth::NoPlay, _) => format!("{score} so far; the end of the game is not sure"),
            (Worth::Unbounded, _) => format!("{score} so far; the mean can be as good as you like"),
        };
        match self.turn.parts.len() - 1 {
            0 => say(out, &standing),
            waiting => {
                say(out, &format!("{standing} in this part, which has {} after it", plural(waiting, "part")))
            }
        }
    }
}
