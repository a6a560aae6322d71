//! A line and a column of the input.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) offset: usize,
}

impl Place {
    pub fn line(self) -> usize {
        self.line
    }

    pub fn is_line_start(self) -> bool {
        self.column == 1
    }

    pub(super) const START: Place = Place { line: 1, column: 1, offset: 0 };

    /// The place `digits` further along the line.
    pub(super) fn right(self, digits: usize) -> Place {
        Place { column: self.column + digits, offset: self.offset + digits, ..self }
    }
}
