//! All that a page needs of the rules, as one routine: the moves from a position with their labels, and its picture.
//!
//! A position is the cells of the variables that moves assign, in their order. The routine finds it in the array `given`, and what is
//! asked in its first word: 0 for the moves with their labels, 1 for the moves alone unless the position is hopeless, and 2 for the picture.
//! It writes the answer into `answer`, and returns its length, or -1 for the moves of a position that is over. `compiled.js` reads it:
//!
//! - A move is whether it finishes the game, its points by score and the position after it. With labels, two texts follow: its label,
//!   and its name with its parameters.
//! - A text is pairs of a [`Piece`] and a value, up to a lone [`END`].
//! - A picture is rows of characters, each up to an [`END`].

use bestplay_language::instance::Instance;
use bestplay_language::program::{Expression, Id, Loop, Move, Place, Program, Role, Text, Type};

use super::places::Source;
use super::{Context, Lowering};
use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Register, Routine};

const END: i64 = -1;
const OVER: i64 = -1;
const WITH_LABELS: i64 = 0;
const FOR_A_SEARCH: i64 = 1;
const PICTURE: i64 = 2;
/// The words that an answer may have, besides those of so many positions. A longer one is a fault.
const ANSWER_WORDS: usize = 1 << 22;
const ANSWER_POSITIONS: usize = 16;

/// What the value after it is.
#[derive(Clone, Copy)]
enum Piece {
    /// A place among [`Playable::texts`].
    Text,
    Integer,
    Bool,
    Character,
}

pub struct Playable<'a> {
    pub routine: Routine<'a>,
    pub texts: Vec<String>,
    /// Where the two arrays begin among its cells.
    pub given: usize,
    pub answer: usize,
}

/// What the routine is written with.
struct Writer<'w, 'a> {
    lowering: &'w mut Lowering<'a>,
    shared: Shared,
    texts: &'w mut Vec<String>,
}

#[derive(Clone, Copy)]
struct Shared {
    given: Memory,
    answer: Memory,
    /// The words of the answer so far.
    length: Register,
    asked: Atom,
    second_labels: bool,
}

/// With `second_labels`, a move goes by its second label where that applies.
pub fn playable<'a>(program: &'a Program, instance: &'a Instance, second_labels: bool) -> Playable<'a> {
    let mut lowering = Lowering::new(program, &instance.values, Some(instance));
    lowering.context = Context::Played(Vec::new());
    let ir = &mut lowering.ir;
    ir.words = 2;
    // The variables have their homes here.
    ir.add_array("variables", instance.memory_cells, false);
    let (given, answer) = (ir.cells(), ir.cells() + instance.state_cells);
    let shared = Shared {
        given: ir.add_array("given", instance.state_cells, false),
        answer: ir.add_array("answer", ANSWER_WORDS + ANSWER_POSITIONS * instance.state_cells, false),
        length: ir.declare(0),
        asked: ir.load(Memory::Position, 0),
        second_labels,
    };
    let mut texts = Vec::new();
    Writer { lowering: &mut lowering, shared, texts: &mut texts }.all(program);
    Playable { routine: lowering.finish(), texts, given, answer }
}

impl<'a> Writer<'_, 'a> {
    fn all(&mut self, program: &'a Program) {
        self.restore(|_| true);
        self.if_asked(PICTURE, &mut |this| {
            program.draw.iter().for_each(|(loops, look)| this.picture(loops, look));
            this.end();
        });
        self.return_if(program.goal.as_ref(), OVER);
        self.if_asked(FOR_A_SEARCH, &mut |this| this.return_if(program.hopeless.as_ref(), 0));
        let tried = self.lowering.ir.declare(0);
        for (origin, offered) in program.moves.iter().enumerate() {
            self.nested(|lowering, inner| lowering.offer(origin, tried, inner), &mut |this| {
                this.make(offered)
            });
        }
        self.end();
    }

    /// Writes `inner` wherever `outer`, which knows only the lowering, calls for it.
    fn nested(
        &mut self,
        outer: impl FnOnce(&mut Lowering<'a>, &mut dyn FnMut(&mut Lowering<'a>)),
        inner: &mut dyn FnMut(&mut Writer<'_, 'a>),
    ) {
        let (shared, texts) = (self.shared, &mut *self.texts);
        outer(self.lowering, &mut |lowering| inner(&mut Writer { lowering, shared, texts }));
    }

    fn when(&mut self, test: Atom, write: &mut dyn FnMut(&mut Writer<'_, 'a>)) {
        let (end, outer) = (self.lowering.ir.label(), self.lowering.ir.begin());
        self.lowering.ir.push(Op::ExitUnless(test, end));
        write(self);
        self.lowering.ir.end_block(outer, end);
    }

    fn if_asked(&mut self, asked: i64, write: &mut dyn FnMut(&mut Writer<'_, 'a>)) {
        let is_asked = self.lowering.ir.binary(Equal, self.shared.asked, asked);
        self.when(is_asked, write);
    }

    fn value(&mut self, expression: &Expression) -> Atom {
        self.lowering.ir.push(Op::ResetRounds);
        self.lowering.value(expression)
    }

    fn return_if(&mut self, test: Option<&Expression>, returned: i64) {
        let Some(test) = test.map(|test| self.value(test)) else { return };
        self.when(test, &mut |this| this.lowering.ir.push(Op::Return(returned.into())));
    }

    fn end(&mut self) {
        let length = self.lowering.ir.get(self.shared.length);
        self.lowering.ir.push(Op::Return(length));
    }

    fn write(&mut self, word: impl Into<Atom>) {
        let (ir, Shared { answer, length, .. }) = (&mut self.lowering.ir, self.shared);
        let at = ir.get(length);
        ir.check(AtMost, 0, at);
        ir.check(Less, at, ir.len_of(answer) as i64);
        let next = ir.binary(Add, at, 1);
        ir.ops.extend([Op::Store(answer, at, word.into()), Op::Set(length, next)]);
    }

    fn for_each(&mut self, len: impl Into<Atom>, write: &mut dyn FnMut(&mut Writer<'_, 'a>, Atom)) {
        let last = self.lowering.ir.binary(Subtract, len, 1);
        let (index, outer) = (self.lowering.ir.temp(), self.lowering.ir.begin());
        write(self, Atom::Temp(index));
        self.lowering.ir.end_for(outer, index, [Atom::Constant(0), last], false);
    }

    /// Each variable of a position, with its first cell there and how many it has.
    fn variables(&self) -> Vec<(Id, i64, i64)> {
        let Some(instance) = self.lowering.instance else { return Vec::new() };
        let mut variables = Vec::new();
        let mut first = 0;
        for (id, _) in self.lowering.program.with_role(Role::State).filter(|(_, variable)| variable.is_moved)
        {
            variables.push((id, first, instance.cells_of(id) as i64));
            first += instance.cells_of(id) as i64;
        }
        variables
    }

    /// Makes some variables what they are in the given position.
    fn restore(&mut self, is_wanted: impl Fn(Id) -> bool) {
        for (id, first, len) in self.variables().into_iter().filter(|&(id, ..)| is_wanted(id)) {
            self.for_each(len, &mut |this, offset| {
                let at = this.lowering.ir.binary(Add, offset, first);
                let value = this.lowering.ir.load(this.shared.given, at);
                this.lowering.store(id, offset, value);
            });
        }
    }

    fn picture(&mut self, loops: &[Loop], look: &Expression) {
        let (rows, columns) = loops.split_at(loops.len() - 1);
        self.nested(|lowering, inner| lowering.each(rows, inner), &mut |this| {
            this.nested(|lowering, inner| lowering.each(columns, inner), &mut |this| {
                let character = this.value(look);
                this.write(character);
            });
            this.write(END);
        });
    }

    fn make(&mut self, offered: &Move) {
        let program = self.lowering.program;
        let bases = &program.base_points()[..program.scores.len()];
        let points: Vec<Register> = bases.iter().map(|&base| self.lowering.ir.declare(base)).collect();
        self.lowering.context = Context::Played(points.clone());
        let finishes = self.lowering.ir.declare(1);
        self.nested(|lowering, inner| lowering.with_exit(|exits| &mut exits.on_drop, inner), &mut |this| {
            this.lowering.ir.push(Op::ResetRounds);
            this.nested(
                |lowering, inner| lowering.with_exit(|exits| &mut exits.on_finish, inner),
                &mut |this| {
                    this.lowering.with_exit(|exits| &mut exits.on_return, &mut |lowering| {
                        lowering.block(&offered.body)
                    });
                    this.lowering.ir.push(Op::Set(finishes, Atom::Constant(0)));
                },
            );
            let first = this.lowering.ir.get(this.shared.length);
            for &register in [finishes].iter().chain(&points) {
                let value = this.lowering.ir.get(register);
                this.write(value);
            }
            this.position(finishes);
            this.if_asked(WITH_LABELS, &mut |this| this.labels(offered, first));
        });
        let assigned = self.lowering.assigned_state(&offered.body);
        self.restore(|id| assigned.contains(&id));
    }

    /// Unless the move finishes the game, each cell must be within its type.
    fn position(&mut self, finishes: Register) {
        let Some(instance) = self.lowering.instance else { return };
        let fits = self.lowering.ir.declare(1);
        for (id, _, len) in self.variables() {
            self.for_each(len, &mut |this, offset| {
                let value = this.lowering.load(id, offset);
                this.lowering.within_type(value, &instance.allowed[id], Some(fits));
                this.write(value);
            });
        }
        let [fits, finishes] = [fits, finishes].map(|register| self.lowering.ir.get(register));
        self.lowering.ir.check(Or, fits, finishes);
    }

    /// The move begins at `first` in the answer.
    fn labels(&mut self, offered: &Move, first: Atom) {
        let (second, test) = match &offered.second_label {
            Some((second, test)) if self.shared.second_labels => (second, test.as_ref()),
            _ => (&offered.label, None),
        };
        let Some(test) = test else { return self.label(second, offered) };
        // The test is of the position before the move, and the label of that after it, which is in the answer.
        self.restore(|_| true);
        let applies = self.value(test);
        let skipped = 1 + self.lowering.program.scores.len() as i64;
        for (id, place, len) in self.variables() {
            self.for_each(len, &mut |this, offset| {
                let (ir, answer) = (&mut this.lowering.ir, this.shared.answer);
                let within = ir.binary(Add, offset, place + skipped);
                let at = ir.binary(Add, first, within);
                ir.check(AtMostUnsigned, at, ir.len_of(answer) as i64 - 1);
                let value = ir.load(answer, at);
                this.lowering.store(id, offset, value);
            });
        }
        self.when(applies, &mut |this| this.label(second, offered));
        let does_not = self.lowering.ir.binary(Equal, applies, 0);
        self.when(does_not, &mut |this| this.label(&offered.label, offered));
    }

    /// A label with a decimal number is left blank, so the page shows the move's name.
    fn label(&mut self, label: &[Text], offered: &Move) {
        label.iter().filter(|_| label.iter().all(has_no_decimals)).for_each(|text| self.text(text));
        self.write(END);
        self.plain(&offered.name);
        for (place, parameter) in offered.parameters.iter().enumerate() {
            let variable = &self.lowering.program.variables[parameter.variable];
            self.plain(&format!("{}{} = ", if place == 0 { "(" } else { ", " }, variable.name));
            let value = self.lowering.load(parameter.variable, Atom::Constant(0));
            self.piece(variable.of, value);
        }
        self.plain(if offered.parameters.is_empty() { "" } else { ")" });
        self.write(END);
    }

    fn plain(&mut self, text: &str) {
        if !text.is_empty() {
            self.write(Piece::Text as i64);
            self.write(self.texts.len() as i64);
            self.texts.push(text.to_owned());
        }
    }

    fn piece(&mut self, of: Type, value: Atom) {
        let piece = match of {
            Type::Integer => Piece::Integer,
            Type::Bool => Piece::Bool,
            Type::Character => Piece::Character,
        };
        self.write(piece as i64);
        self.write(value);
    }

    fn text(&mut self, text: &Text) {
        match text {
            Text::Plain(plain) => self.plain(plain),
            Text::Value(value, of) => {
                let value = self.value(value);
                self.piece(*of, value);
            }
            Text::Row(place) => self.row(place),
            Text::Choice(test, texts) => {
                let holds = self.value(test);
                let fails = self.lowering.ir.binary(Equal, holds, 0);
                self.when(holds, &mut |this| this.text(&texts[0]));
                self.when(fails, &mut |this| this.text(&texts[1]));
            }
            Text::Parts(parts) => parts.iter().for_each(|part| self.text(part)),
            Text::Number(..) | Text::ChoiceByMean(..) | Text::Play => {}
        }
    }

    fn row(&mut self, place: &Place) {
        let (id, row) = (place.variable, self.lowering.offset(place));
        let variable = &self.lowering.program.variables[id];
        let (first, len) = if variable.is_ragged {
            (
                self.lowering.look_up(Source::RowStarts(id), row),
                self.lowering.look_up(Source::RowLengths(id), row),
            )
        } else {
            let len = self.lowering.axis(place.next_axis()).len as i64;
            (self.lowering.ir.binary(Multiply, row, len), len.into())
        };
        let gap = if variable.of == Type::Character { "" } else { " " };
        self.for_each(len, &mut |this, offset| {
            this.when(offset, &mut |this| this.plain(gap));
            let at = this.lowering.ir.binary(Add, first, offset);
            let value = this.lowering.load(id, at);
            this.piece(variable.of, value);
        });
    }
}

fn has_no_decimals(text: &Text) -> bool {
    match text {
        Text::Number(..) | Text::ChoiceByMean(..) => false,
        Text::Choice(_, texts) => texts.iter().all(has_no_decimals),
        Text::Parts(parts) => parts.iter().all(has_no_decimals),
        Text::Plain(_) | Text::Value(..) | Text::Row(_) | Text::Play => true,
    }
}
