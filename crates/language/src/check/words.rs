//! Comparing a word, whose length is part of its value.

use super::{Checked, Checker};
use crate::operators::{Binary, Fold};
use crate::program::{Expression, Kind, Loop, Place, Role, Type};
use crate::source::Span;

impl Checker<'_> {
    /// Whether both are rows of characters, and at least one is a word.
    pub(super) fn compares_a_word(&self, places: [&Place; 2]) -> bool {
        places.iter().all(|place| self.axes(place).count() == 1 && self.type_of(place) == Type::Character)
            && places.iter().any(|place| self.program.variables[place.variable].is_word)
    }

    /// The lengths are equal, and so are all letters.
    pub(super) fn words_equal(&mut self, [one, other]: [Place; 2], span: Span) -> Checked<Expression> {
        // The indexes of each row are written out up to three times.
        let indexes: usize = one.indexes.iter().chain(&other.indexes).map(|index| index.size).sum();
        self.charge(4, 16 + 2 * indexes, span)?;
        let offset = self.hidden(span, Role::Local, Type::Integer, Vec::new())?;
        let (length, letter) = self.length_and_letter(one, Place::whole(offset, span))?;
        let (other_length, other_letter) = self.length_and_letter(other, Place::whole(offset, span))?;
        let each = Loop::over(offset, (Expression::constant(0, span), length.clone().minus_one(span)));
        let same_letter = Expression::binary(Binary::Equal, letter, other_letter, span);
        let same_letters = Expression::new(Kind::Fold(Fold::All, vec![each], same_letter.into()), span);
        let same_length = Expression::binary(Binary::Equal, length, other_length, span);
        Ok(Expression::binary(Binary::And, same_length, same_letters, span))
    }

    /// The length of `row`, and the letter that has `offset` others before it.
    fn length_and_letter(&self, mut row: Place, offset: Place) -> Checked<(Expression, Expression)> {
        let span = row.span;
        let variable = &self.program.variables[row.variable];
        let offset = Expression::read(offset);
        let length;
        if variable.is_word && variable.is_ragged {
            length = Kind::RowLength(row.clone());
            row.indexes.push(Expression::binary(Binary::Add, Expression::constant(1, span), offset, span));
        } else {
            self.must_be_even(&row)?;
            length = Kind::Length(row.next_axis());
            row.push_offset(offset, span);
        }
        Ok((Expression::new(length, span), Expression::read(row)))
    }
}
