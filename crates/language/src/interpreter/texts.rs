//! Labels, answers and positions as text.

use super::{Machine, RunResult};
use crate::program::{Fact, Id, Kind, Move, Role, Text, Type};

/// The cells of an array that a message shows.
const SHOWN: usize = 64;

impl Machine<'_> {
    pub fn label(&mut self, made: &Move) -> RunResult<String> {
        let mut label = String::new();
        self.write_label(made, &mut label)?;
        Ok(label)
    }

    pub fn write_label(&mut self, made: &Move, out: &mut String) -> RunResult<()> {
        let second = if self.prefers_second_labels { self.second_label(made)? } else { None };
        self.write_parts(second.unwrap_or(&made.label), out)
    }

    /// The label that is not written, if the move has two here.
    pub fn other_label(&mut self, made: &Move) -> RunResult<Option<String>> {
        let Some(second) = self.second_label(made)? else { return Ok(None) };
        let mut label = String::new();
        self.write_parts(if self.prefers_second_labels { &made.label } else { second }, &mut label)?;
        Ok(Some(label))
    }

    fn second_label<'m>(&mut self, made: &'m Move) -> RunResult<Option<&'m [Text]>> {
        Ok(match &made.second_label {
            Some((_, Some(test))) if !self.before_move(|this| this.reset_rounds().holds(test))? => None,
            second => second.as_ref().map(|(label, _)| &label[..]),
        })
    }

    fn write_parts(&mut self, parts: &[Text], out: &mut String) -> RunResult<()> {
        let mut write =
            |this: &mut Self| parts.iter().try_for_each(|part| this.reset_rounds().write(part, out));
        if self.program.chance.is_some() {
            return self.before_move(write);
        }
        let turn = self.program.players.as_ref().and_then(|players| players.turn).zip(self.instance);
        let Some(cell) = turn.map(|(turn, instance)| instance.homes[turn]) else { return write(self) };
        // To its label, `turn` is still the one who has made the move.
        let mover = self.before_move(|this| this.memory[cell]);
        let next = std::mem::replace(&mut self.memory[cell], mover);
        let written = write(self);
        self.memory[cell] = next;
        written
    }

    pub fn write(&mut self, text: &Text, out: &mut String) -> RunResult<()> {
        match text {
            Text::Plain(plain) => *out += plain,
            Text::Value(value, of) => match (&value.kind, self.facts) {
                // Alone in its hole, the count may be infinite.
                (Kind::Fact(Fact::Count), Some((facts, _))) => *out += &facts.count.to_string(),
                (Kind::Fact(Fact::Move), Some((facts, _))) => *out += &facts.first_move,
                (Kind::Fact(Fact::Winner), Some((facts, _))) => {
                    let winner = facts.best.winner().zip(self.program.players.as_ref());
                    *out += winner.map_or("draw", |(place, players)| &players.names[place]);
                }
                (Kind::Fact(Fact::Longest), Some((facts, _))) if facts.lengths.longest.is_none() => {
                    *out += "infinite"
                }
                (Kind::CountModulo(modulus), _) => {
                    *out += &self.count_modulo(modulus)?.map_or("infinite".into(), |rest| rest.to_string())
                }
                (_, Some(_)) if value.is_of_count() => *out += &self.big_value(value)?.to_string(),
                _ => *out += &of.plain(self.value(value)?),
            },
            Text::Number(number, notation) => self.write_number(number, *notation, out)?,
            Text::ChoiceByMean(test, texts) => {
                let chosen = usize::from(!self.holds_exactly(test)?);
                self.write(&texts[chosen], out)?;
            }
            Text::Row(place) => {
                let cells = self.rest(place)?;
                *out += &self.row(place.variable, cells);
            }
            Text::Choice(test, texts) => {
                let chosen = usize::from(!self.holds(test)?);
                self.write(&texts[chosen], out)?;
            }
            Text::Parts(parts) => parts.iter().try_for_each(|part| self.write(part, out))?,
            Text::Play => {}
        }
        Ok(())
    }

    /// Writes onto the last of `texts`, and begins another in the place of each `{play}`.
    pub fn write_around_plays(&mut self, text: &Text, texts: &mut Vec<String>) -> RunResult<()> {
        match text {
            Text::Play => texts.push(String::new()),
            Text::Choice(test, branches) => {
                let chosen = usize::from(!self.holds(test)?);
                self.write_around_plays(&branches[chosen], texts)?;
            }
            Text::Parts(parts) => parts.iter().try_for_each(|part| self.write_around_plays(part, texts))?,
            _ => {
                let last = texts.len() - 1;
                self.write(text, &mut texts[last])?;
            }
        }
        Ok(())
    }

    fn row(&self, id: Id, cells: std::ops::Range<usize>) -> String {
        let of = self.program.variables[id].of;
        let gap = if of == Type::Character { "" } else { " " };
        cells.map(|cell| of.plain(self.load(id, cell))).collect::<Vec<_>>().join(gap)
    }

    /// The parts of the position that moves change: `x = 3, tile = [1 2 0]`.
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        for (id, variable) in self.program.with_role(Role::State).filter(|(_, variable)| variable.is_moved) {
            let axes = &self.values.0[id].axes;
            let Some(width) = axes.last().map(|axis| axis.len) else {
                let value = match &self.program.players {
                    Some(players) if players.turn == Some(id) => {
                        players.names[usize::from(self.load(id, 0) == 2)].clone()
                    }
                    _ => variable.of.quoted(self.load(id, 0)),
                };
                parts.push(format!("{} = {value}", variable.name));
                continue;
            };
            let cells = axes.iter().map(|axis| axis.len).product::<usize>();
            let gap = if variable.of == Type::Integer { " " } else { "" };
            let of = if variable.of == Type::Bool { Type::Integer } else { variable.of };
            let mut text = String::new();
            for cell in 0..cells.min(SHOWN) {
                if cell > 0 {
                    text += if cell % width == 0 { " / " } else { gap };
                }
                text += &of.plain(self.load(id, cell));
            }
            parts.push(format!("{} = [{text}{}]", variable.name, if cells > SHOWN { " ..." } else { "" }));
        }
        if parts.is_empty() { "the start".into() } else { parts.join(", ") }
    }

    /// What people are shown in place of the label of the move that is being made, if that is blank.
    pub fn stand_in(&self, label: &str) -> Option<String> {
        if label.trim().is_empty() { self.describe_move() } else { None }
    }

    /// The move that was being made, with the values of its parameters.
    pub fn describe_move(&self) -> Option<String> {
        let made = &self.program.moves[self.current?];
        let values = made.parameters.iter().take(self.bound).map(|parameter| {
            let id = parameter.variable;
            let variable = &self.program.variables[id];
            format!("{} = {}", variable.name, variable.of.quoted(self.locals[id]))
        });
        let values = values.collect::<Vec<_>>().join(", ");
        Some(if values.is_empty() { made.name.clone() } else { format!("{}({values})", made.name) })
    }
}
