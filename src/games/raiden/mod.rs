//! Raiden: the most coins on a flight through a sky of bombs.

mod best_flights;
mod lanes;
mod outlook;
mod read;
mod rules;
mod scene;
mod schema;
mod stream;
#[cfg(test)]
mod tests;
mod vector;

use best_flights::BestFlights;
use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::count::Count;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Graph, Score};
use bestplay_base::tally::{Tally, with_tally};
use bestplay_engine::game::Game;
use bestplay_engine::planner::Choice;
use bestplay_input::Schema;
use bestplay_puzzle::scene::{Room, Scene};
use bestplay_puzzle::{
    Case, Drawable, Failure, Format, Holds, Piece, Play, Playable, Position, Puzzle, Scoring, Settings, Shot,
    Solvable, Solved, Step, Variable, Want,
};
use bestplay_text::Reader;
use dashu_int::IBig;
use fearless_simd::Level;
use rules::{Plane, Sky, Weapon};
use vector::Coins;

use super::built_in::{BuiltIn, report_tuned};
use super::general_engine::{self, Engine};

pub(super) const ENTRY: BuiltIn = BuiltIn {
    name: "raiden",
    title: "Raiden: the most coins on a flight through a sky of bombs",
    description: include_str!("description.txt"),
    rules: include_str!("../../../games/built-in/raiden.game"),
    puzzle: |choice| Box::new(Raiden { level: Level::new(), choice }),
};

struct Raiden {
    /// The vector instructions to solve it by.
    level: Level,
    choice: Choice,
}

struct Flight {
    level: Level,
    sky: Sky,
    choice: Choice,
}

impl Puzzle for Raiden {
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
        Some("the width and the cover, such as `3 2`, then rows of 0, 1 and 2, one a line".into())
    }

    fn options(&self) -> Vec<(&str, Holds)> {
        vec![("start", Holds::Number)]
    }

    fn read(
        &self,
        input: &mut Reader,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Vec<Box<dyn Case>>, Failure> {
        let sky = read::sky(input, settings, budget)?;
        Ok(vec![Box::new(Flight { level: self.level, sky, choice: self.choice })])
    }

    fn stream_best(
        &self,
        input: &mut Reader,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Option<IBig>, Failure> {
        if !self.choice.allows_tuned() {
            return Ok(None);
        }
        let best = read::best(self.level, input, settings, budget)?;
        report_tuned(budget);
        Ok(Some(best.into()))
    }
}

fn position(plane: &Plane) -> Position {
    let weapon = match plane.weapon {
        Weapon::Ready => 0,
        Weapon::Spent => 1,
        Weapon::Crashed => 2,
        Weapon::Until(last) => 3 + last,
    };
    Position([plane.row, weapon, plane.lane].map(|word| word as u64).into())
}

fn plane(position: &Position) -> Plane {
    let [row, weapon, lane] = [0, 1, 2].map(|index| position.0[index] as usize);
    let weapon = match weapon {
        0 => Weapon::Ready,
        1 => Weapon::Spent,
        2 => Weapon::Crashed,
        _ => Weapon::Until(weapon - 3),
    };
    Plane { row, weapon, lane }
}

impl Flight {
    fn engine(&self) -> Engine<'_, Sky> {
        Engine { game: &self.sky, scoring: self.scoring(), choice: self.choice }
    }

    fn fits_16_bits(&self) -> bool {
        i16::try_from(self.sky.rows).is_ok()
    }

    fn solve_in<T: Coins>(&self, from: Plane, want: &Want, budget: &Budget) -> Result<Solved, Stopped> {
        let mut flights = BestFlights::<T>::new(self.level, &self.sky, from, budget)?;
        let count = want.count.as_ref().map(|counting| with_tally!(counting, tally => flights.count(tally)));
        let route = want.play.then(|| flights.first_route()).transpose()?;
        let best = flights.coins()?.into();
        Ok(Solved { best, route, count: count.transpose()?.map(Count::finite), ..Solved::default() })
    }
}

impl Case for Flight {
    fn variables(&self, at: &Position) -> Vec<Variable> {
        let Plane { row, weapon, lane } = plane(at);
        let weapon = match weapon {
            Weapon::Ready => "ready".to_owned(),
            Weapon::Until(last) => format!("covered to row {}", last + 1),
            Weapon::Spent => "spent".to_owned(),
            Weapon::Crashed => "crashed".to_owned(),
        };
        let weapon = Variable { holds: Holds::Character, ..Variable::number("weapon", &*weapon) };
        vec![Variable::number("row", row as u64), Variable::number("lane", lane as u64 + 1), weapon]
    }

    fn twin(&self, budget: &Budget) -> Result<Option<Box<dyn Case>>, Failure> {
        let rules::Header { width, cover, start } = self.sky.header;
        let mut input = format!("{width} {}\n", cover.min(self.sky.rows));
        for row in 0..self.sky.rows {
            input.extend((0..width).map(|lane| char::from(b'0' + self.sky.cell(row, lane))).chain(['\n']));
        }
        let settings =
            Settings(start.map(|lane| ("start".to_owned(), lane as i64 + 1)).into_iter().collect());
        super::built_in::twin(&ENTRY, &input, &settings, budget)
    }

    fn format(&self) -> Format {
        Format::new(vec![Piece::Best], " ")
    }
}

impl Playable for Flight {
    fn scoring(&self) -> Scoring {
        Scoring::new(Aim::Greatest, "coins")
    }

    fn start(&self) -> Position {
        position(&self.sky.start())
    }

    fn is_over(&self, position: &Position, _: &Budget) -> Result<bool, Failure> {
        Ok(self.sky.is_over(&plane(position)))
    }

    fn moves(&self, from: &Position, budget: &Budget) -> Result<Vec<Step>, Failure> {
        let from = plane(from);
        // Each step also holds a label and a position.
        budget.reserve::<[Step; 2]>(self.sky.lanes(&from).len())?;
        Ok(general_engine::steps(&self.sky, &from, position, |lane| (lane + 1).to_string()))
    }

    fn describe(&self, position: &Position) -> String {
        let Plane { row, weapon, lane } = plane(position);
        match weapon {
            _ if row == 0 => "the start".into(),
            Weapon::Ready => format!("row {row}, lane {}, weapon ready", lane + 1),
            Weapon::Until(last) => format!("row {row}, lane {}, covered to row {}", lane + 1, last + 1),
            Weapon::Spent => format!("row {row}, lane {}, no weapon", lane + 1),
            Weapon::Crashed => format!("row {row}, lane {}, crashed", lane + 1),
        }
    }
}

impl Solvable for Flight {
    fn solve(&self, from: &Position, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        let from = plane(from);
        if !self.choice.allows_tuned() {
            return self.engine().solve(from, want, budget);
        }
        report_tuned(budget);
        Ok(Some(if self.sky.is_over(&from) {
            let count = want.count.as_ref().map(|counting| Count::finite(counting.one()));
            Solved { best: 0.into(), route: want.play.then(Route::default), count, ..Solved::default() }
        } else if self.fits_16_bits() {
            self.solve_in::<i16>(from, want, budget)?
        } else {
            self.solve_in::<i32>(from, want, budget)?
        }))
    }

    fn graph(&self, budget: &Budget) -> Result<Option<(Score, Graph)>, Failure> {
        if !self.choice.allows_tuned() {
            return self.engine().graph(budget);
        }
        report_tuned(budget);
        let (coins, graph) = match self.fits_16_bits() {
            true => BestFlights::<i16>::new(self.level, &self.sky, self.sky.start(), budget)?.graph()?,
            false => BestFlights::<i32>::new(self.level, &self.sky, self.sky.start(), budget)?.graph()?,
        };
        Ok(Some((coins.into(), graph)))
    }

    fn explore(&self, _: Goals, budget: &Budget) -> Result<(Exploration, Option<String>), Failure> {
        // Nothing follows a crash, or the last row.
        Ok((general_engine::explore(&self.sky, Goals::Stop, budget)?, None))
    }

    fn label(&self, _: &Position, mut route: Route, _: &Budget) -> Result<Play, Failure> {
        // Only the lanes that are flown get a name: a sky can be far wider than it is tall.
        let first = route.moves.iter().copied().min().unwrap_or(0);
        let last = route.moves.iter().copied().max().unwrap_or(0);
        for lane in &mut route.moves {
            *lane -= first;
        }
        Ok(Play::new(route, (first..=last).map(|lane| (lane + 1).to_string()).collect()))
    }

    fn has_tuned_solver(&self) -> bool {
        self.choice.allows_tuned()
    }
}

impl Drawable for Flight {
    fn scene(&self, &Shot { first, legs, focus, room }: &Shot, _: &Budget) -> Result<Scene, Failure> {
        let focus: Vec<_> = focus.iter().map(|leg| plane(&leg.to)).collect();
        let moves = legs.iter().map(|leg| [plane(&leg.from), plane(&leg.to)]);
        Ok(scene::scene(&self.sky, &plane(first), &focus, moves, room))
    }

    fn is_in_view(&self, first: &Position, at: &Position, room: Room) -> bool {
        plane(at).row < plane(first).row + scene::shown_rows(room)
    }

    fn is_beside(&self, one: &Position, other: &Position) -> bool {
        plane(one).lane.abs_diff(plane(other).lane) <= scene::SHOWN_LANES
    }
}
