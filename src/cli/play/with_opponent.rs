//! Playing against a perfect opponent, by lines. It says when a move has changed the result, or with chance what it has cost.

use std::io::Write;

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_puzzle::scene::Room;
use bestplay_puzzle::{Adviser, Case, Failure, Offer, Position, Reach, Standing, Story, Worth, adviser};
use bestplay_text::Diagnostic;
use bestplay_tools::view::position_lines;

use super::by_lines::say;
use super::with_chance::{HELP, each_line, roll};
use crate::cli::Status;
use crate::cli::explain::width;
use crate::cli::output::to_stdout;

/// The opponent could keep the turn for ever in a game that is drawn.
const MOST_REPLIES: usize = 100_000;

struct Match<'a> {
    case: &'a dyn Case,
    names: [String; 2],
    /// The place of the user among them.
    side: usize,
    adviser: Box<dyn Adviser + 'a>,
    random: Random,
    standing: Standing,
    offers: Vec<Offer>,
    /// Where the last move was made, and the number of its outcome. The picture is that of where it led.
    last: Option<(Position, u32)>,
    /// Before each of the user's moves.
    earlier: Vec<Standing>,
    budget: &'a Budget<'a>,
}

/// The place of the player that `--as` has `named`.
pub(super) fn side(case: &dyn Case, named: Option<&str>) -> Result<usize, Diagnostic> {
    let Some(named) = named else { return Ok(0) };
    let Some(names) = case.scoring().players().map(|players| players.names.clone()) else {
        return Err(Diagnostic::new("--as names one of two players, and this game has one"));
    };
    let exact = names.iter().position(|name| name == named);
    let place = exact.or(names.iter().position(|name| name.eq_ignore_ascii_case(named)));
    place.ok_or_else(|| Diagnostic::new(format!("--as takes {} or {}", names[0], names[1])))
}

pub(super) fn run(
    title: &str,
    case: &dyn Case,
    named: Option<&str>,
    seed: u64,
    budget: &Budget,
) -> Result<Status, Failure> {
    let names = case.scoring().players().map(|players| players.names.clone()).unwrap_or_default();
    let side = side(case, named)?;
    to_stdout(|out: &mut dyn Write| {
        let mut game = Match {
            case,
            names: names.clone(),
            side,
            adviser: adviser(case, Reach::Match, budget)?,
            random: Random::new(seed),
            standing: Standing::new(&case.openings(budget)?[0]),
            offers: Vec::new(),
            last: None,
            earlier: Vec::new(),
            budget,
        };
        say(out, &format!("{title}\nyou are {}", names[side]))?;
        game.restart(out)?;
        each_line(|line| game.answer(line, out))
    })
}

impl Match<'_> {
    /// Returns whether to go on. A label wins over a request, which a `/` always reaches.
    fn answer(&mut self, line: &str, out: &mut dyn Write) -> Result<bool, Failure> {
        if let Some(place) = self.place_of(line) {
            return self.take_turn(place, out);
        }
        match &*line.strip_prefix('/').unwrap_or(line).to_lowercase() {
            "quit" | "exit" => Ok(false),
            "help" => say(out, HELP),
            "restart" => self.restart(out),
            "undo" => {
                let Some(standing) = self.earlier.pop() else { return say(out, "there is no move to undo") };
                self.come_to(standing, None)?;
                self.show(out)
            }
            _ if self.offers.is_empty() => say(out, "the game is over"),
            "moves" | "" => say(out, &format!("moves: {}", self.names_of(0..self.offers.len(), ", "))),
            "hint" | "?" => {
                let best = self.standing.best(&self.offers, self.case, &mut *self.adviser)?;
                say(out, &format!("hint: {}", self.names_of(best.into_iter(), " or ")))
            }
            _ => {
                for word in line.split_whitespace() {
                    let Some(place) = self.place_of(word) else {
                        return say(out, &format!("`{word}` is no move here; {HELP}"));
                    };
                    self.take_turn(place, out)?;
                }
                Ok(true)
            }
        }
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let named = self.offers.iter().position(|offer| self.standing.name(offer) == name);
        let labelled = || self.offers.iter().position(|offer| offer.choice.label.trim() == name);
        let numbered = name.strip_prefix('#').and_then(|place| place.parse::<usize>().ok()?.checked_sub(1));
        let only = (name.is_empty() && self.offers.len() == 1).then_some(0);
        named.or_else(labelled).or(numbered).or(only).filter(|&place| place < self.offers.len())
    }

    /// A move whose name would stand for an earlier one goes by its place.
    fn names_of(&self, places: impl Iterator<Item = usize>, joint: &str) -> String {
        let name = |place: usize| match self.standing.name(&self.offers[place]) {
            name if self.place_of(&name) == Some(place) => name,
            name => format!("{name} (#{})", place + 1),
        };
        places.map(name).collect::<Vec<_>>().join(joint)
    }

    fn restart(&mut self, out: &mut dyn Write) -> Result<bool, Failure> {
        let openings = self.case.openings(self.budget)?;
        let opening = &openings[roll(&openings, &mut self.random, out)?];
        self.earlier.clear();
        self.come_to(Standing::new(opening), None)?;
        self.reply(out)
    }

    fn come_to(&mut self, standing: Standing, last: Option<(Position, u32)>) -> Result<(), Failure> {
        self.offers = standing.offers(self.case, self.budget)?;
        (self.standing, self.last) = (standing, last);
        Ok(())
    }

    fn make(&mut self, place: usize, out: &mut dyn Write) -> Result<(), Failure> {
        let offer = &self.offers[place];
        let outcome = roll(&offer.choice.branches, &mut self.random, out)?;
        let before: usize = self.offers[..place].iter().map(|offer| offer.choice.branches.len()).sum();
        let last = (self.standing.parts[offer.part].clone(), (before + outcome) as u32);
        self.come_to(self.standing.after(offer, &offer.choice.branches[outcome]), Some(last))
    }

    fn take_turn(&mut self, place: usize, out: &mut dyn Write) -> Result<bool, Failure> {
        if let Some(remark) = self.remark_on(place)? {
            say(out, &format!("{} {remark}", self.names_of([place].into_iter(), "")))?;
        }
        self.earlier.push(self.standing.clone());
        self.make(place, out)?;
        self.reply(out)
    }

    fn remark_on(&mut self, place: usize) -> Result<Option<String>, Failure> {
        let (case, standing, offers) = (self.case, &self.standing, &self.offers);
        let (offer, adviser) = (&offers[place], &mut *self.adviser);
        if offers.len() == 1 {
            return Ok(None);
        }
        if case.format().has_chance {
            return Ok(adviser
                .loss(&standing.parts[0], place)?
                .map(|loss| format!("costs {loss} against best play")));
        }
        let before = standing.outlook(case, adviser)?;
        let after = standing.after(offer, &offer.choice.branches[0]).outlook(case, adviser)?;
        let what = match before.winner() {
            _ if before == after => return Ok(None),
            winner if winner == after.winner() => "gives points away",
            Some(_) => "lets a win slip",
            None => "lets a draw slip",
        };
        Ok(Some(format!("{what}: with best play {} now", case.scoring().result(&after))))
    }

    /// Makes the opponent's moves, and shows where they lead.
    fn reply(&mut self, out: &mut dyn Write) -> Result<bool, Failure> {
        for _ in 0..MOST_REPLIES {
            if self.offers.is_empty() || self.standing.mover == self.side {
                return self.show(out);
            }
            let best = self.standing.best(&self.offers, self.case, &mut *self.adviser)?;
            let place = best.first().copied().unwrap_or(0);
            say(
                out,
                &format!(
                    "{} plays {}",
                    self.names[self.standing.mover],
                    self.standing.name(&self.offers[place])
                ),
            )?;
            self.make(place, out)?;
        }
        self.offers.clear();
        say(out, &format!("the game is left here, since the opponent has made {MOST_REPLIES} moves in a row"))
    }

    fn show(&mut self, out: &mut dyn Write) -> Result<bool, Failure> {
        let (case, scoring) = (self.case, self.case.scoring());
        say(out, &self.picture()?)?;
        if self.offers.is_empty() {
            return say(
                out,
                &format!("the game is over: {}", scoring.result(&self.standing.result(case, self.budget)?)),
            );
        }
        let lead = if self.side == 0 { self.standing.lead.clone() } else { -&self.standing.lead };
        let lead = if scoring.is_under_stuck() {
            String::new()
        } else {
            format!(", with a difference of {lead} so far")
        };
        let outlook = match self.adviser.worth(&self.standing.parts[0])? {
            Worth::Is(value) if case.format().is_probability => {
                format!("your chance is {}", scoring.bare(&value))
            }
            Worth::Is(value) if case.format().has_chance => {
                format!("{} more on average", scoring.bare(&value))
            }
            _ => format!(
                "with best play {}",
                scoring.result(&self.standing.outlook(case, &mut *self.adviser)?)
            ),
        };
        say(out, &format!("your move{lead}; {outlook}"))
    }

    fn picture(&self) -> Result<String, Failure> {
        let (from, number) = match (&self.last, &self.standing.parts[..]) {
            _ if self.case.has_parts() => return Ok(self.standing.describe(self.case)),
            (_, [here]) => (here.clone(), None),
            (Some((from, number)), _) => (from.clone(), Some(*number)),
            _ => return Ok(self.standing.describe(self.case)),
        };
        let story = Story::of_move(self.case, from, self.case.scoring().start(), 0, number, self.budget)?;
        let lines = position_lines(self.case, &story, None, Room::fixed(40, width()), self.budget)?;
        let text = |line: Vec<(String, _)>| {
            line.into_iter().map(|(text, _)| text).collect::<String>().trim_end().to_owned()
        };
        Ok(lines.into_iter().map(text).collect::<Vec<_>>().join("\n"))
    }
}
