//! Takes each declaration in turn, and checks at the end that they make a game.

use bestplay_input::{Cases, Framing};

use super::scope::Effects;
use super::{Checked, Checker};
use crate::program::{Domain, Field, Kind, Program, Role, Setup, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree;
use crate::syntax::tree::{Declaration, Declared};

impl Checker<'_> {
    pub(super) fn declaration(
        &mut self,
        Declaration { word, kind }: &Declaration,
        earlier: &[Declaration],
    ) -> Checked<()> {
        let is_single = ["game", "cases", "goal", "estimate", "hopeless", "answer", "draw", "for", "players"]
            .contains(&&*word.text);
        if is_single
            && earlier.iter().any(|other| std::mem::discriminant(&other.kind) == std::mem::discriminant(kind))
        {
            let label = match &*word.text {
                "goal" => "join the two with `and` or `or`",
                "hopeless" => "join the two with `or`",
                _ => "a game has only one",
            };
            let words = if word.text == "for" { "for each" } else { &word.text };
            return Err(Problem::new(word.span, format!("this is a second `{words}`"), label));
        }
        self.effects = Effects::default();
        self.deepest = 0;
        self.reads.clear();
        match kind {
            Declared::Title(title) => self.program.title = Some(title.clone()),
            Declared::Cases(cases) => self.program.cases = self.cases(cases)?,
            Declared::Input(fields) => self.input_line(fields)?,
            Declared::InputFor { index, extent, fields, assumes } => {
                self.input_lines(index, extent, fields, assumes)?
            }
            Declared::Assume(assume) => {
                let assume = self.assume(assume)?;
                self.program.setup.push(Setup::Assume(assume));
            }
            Declared::Graph(graph) => self.graph(graph, word.span)?,
            Declared::Solvable => self.program.solvable = Some(word.span),
            Declared::Option(name, domain, default) => self.option(name, domain, default)?,
            Declared::Each(binding, joint) => self.each(binding, joint.as_deref())?,
            Declared::Let(declared) => self.constant(declared)?,
            Declared::Computed(declared, body) => self.computed(declared, body)?,
            Declared::Find { names, is_state, array, wanted, span } => {
                self.find(names, *is_state, array, wanted, *span)?
            }
            Declared::State(variables) => {
                for (variable, value) in variables {
                    self.state(variable, value.as_ref())?;
                }
            }
            Declared::Start(body) => {
                let body = self.block(body)?;
                if let Some(span) = self.effects.needs_a_move {
                    return Err(Problem::new(
                        span,
                        "`start` cannot `require`, `finish` or score",
                        "only a move can do this",
                    ));
                }
                // As a procedure, its `return` ends this block alone.
                let call = self.procedure_of(body);
                self.program.start.push(call);
                self.program.split_at_start = self.program.split_at_start.or(self.effects.splits);
                self.first_roll = self.first_roll.or(self.effects.rolls);
                if let Some(chance) = &mut self.program.chance {
                    chance.start_rolls |= self.effects.rolls.is_some();
                }
                self.keep_split();
            }
            Declared::Function(name, parameters, body) => self.function(name, parameters, body)?,
            Declared::Move { name, parameters, label, second_label, body } => {
                let checked = self.scoped(|this| {
                    this.deeper(parameters.len(), name.span, |this| {
                        this.move_declaration(name, parameters, label.as_ref(), second_label.as_ref(), body)
                    })
                })?;
                self.program.moves.push(checked);
                self.can_finish |= self.effects.finishes;
                self.first_roll = self.first_roll.or(self.effects.rolls);
                self.keep_split();
                for (by_any, by_this) in self.changed_scores.iter_mut().zip(self.effects.scores) {
                    *by_any |= by_this;
                }
                for &id in &self.effects.assigns {
                    self.program.variables[id].is_moved = true;
                }
            }
            Declared::Goal(test) => self.program.goal = Some(self.typed(test, Type::Bool)?),
            Declared::Scores(scores) => self.bottleneck_start(&scores[0])?,
            Declared::CountPlays | Declared::Expected(..) | Declared::Stuck(_) => {}
            Declared::Players(names) => self.players(names, word.span)?,
            Declared::Probability(_, test) => {
                let test = self.typed(test, Type::Bool)?;
                self.program.chance.iter_mut().for_each(|chance| chance.probability = Some(test.clone()));
            }
            Declared::Estimate(value) => self.program.estimate = Some(self.estimate(value, word.span)?),
            Declared::Hopeless(test) => self.program.hopeless = Some(self.typed(test, Type::Bool)?),
            Declared::Unordered(names) => self.unordered(names, word.span)?,
            Declared::Look(look) => self.program.looks.push(look.clone()),
            Declared::Answer(answer) => self.answer(answer)?,
            Declared::Draw(bindings, _) if !(1..=2).contains(&bindings.len()) => {
                return Err(Problem::new(
                    word.span,
                    "`draw` takes a row and a column, or a column alone",
                    "such as `draw(r: 1..h, c: 1..w)`",
                ));
            }
            Declared::Draw(bindings, look) => {
                self.program.draw = Some(self.looping(bindings, word.span, |this, loops| {
                    Ok((loops, this.typed(look, Type::Character)?))
                })?);
            }
        }
        self.note_turn(word.span);
        Ok(())
    }

    pub(super) fn finish(mut self, end: Span) -> Checked<Program> {
        if self.program.goal.is_none() && !self.can_finish && self.program.players.is_none() {
            return Err(Problem::new(end, "the game never ends", "a `goal` was expected")
                .help("add a test such as `goal x == k`, or let a move `finish`"));
        }
        if self.program.cases != Cases::One && self.program.fields().next().is_none() {
            let cases =
                self.declarations.iter().find(|it| it.word.text == "cases").map_or(end, |it| it.word.span);
            return Err(Problem::new(cases, "there are cases, but no input", "an `input` was expected"));
        }
        self.open_arrays_must_end()?;
        for Declaration { word, kind } in self.declarations {
            match kind {
                Declared::Look(_) if self.program.draw.is_none() => {
                    let label = "it styles the characters of a `draw`, and the file has none";
                    return Err(Problem::new(word.span, "there is no picture for this `look`", label));
                }
                Declared::Cases(tree::Cases::Framed(framing, span)) => self.must_fit(*framing, *span)?,
                _ => {}
            }
        }
        self.must_go_with_parts()?;
        self.must_go_with_chance(self.first_roll)?;
        if self.program.chance.as_ref().is_some_and(|chance| chance.start_rolls) {
            // The first positions may differ in any of them.
            for variable in self.program.variables.iter_mut().filter(|variable| variable.role == Role::State)
            {
                variable.is_moved = true;
            }
        }
        self.take_turns()?;
        self.scores_must_change()?;
        self.follow_each()?;
        self.hidden_score.map_or(Ok(self.program), Err)
    }

    fn must_fit(&self, framing: Framing, span: Span) -> Checked<()> {
        let fields: Vec<&Field> = self.program.fields().collect();
        let lists_no_digit = |field: &&Field| match &field.domain {
            Domain::Characters(listed) => !listed.iter().any(char::is_ascii_digit),
            Domain::Range(low, _) => {
                self.program.variables[field.variable].of == Type::Character
                    && matches!(low.kind, Kind::Constant(low) if low > b'9'.into())
            }
        };
        let wanted = match framing {
            _ if fields.is_empty() => "an `input` was expected",
            Framing::Numbered if !fields.iter().all(lists_no_digit) => "no input may hold a digit",
            Framing::Xsb if !matches!(fields[..], [grid] if grid.extents.len() == 2 && lists_no_digit(&grid)) => {
                "one grid of characters was expected: `input level[1..*][1..*]: \" #.$*@+\"`"
            }
            _ => return Ok(()),
        };
        Err(Problem::new(span, "the input does not fit this form of cases", wanted))
    }
}
