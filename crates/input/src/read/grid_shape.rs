//! Watches how the cells of a grid of stated size are laid out.
//!
//! Line breaks may fall anywhere, but for one layout: `3 2` before two lines of three cells means that
//! the sizes are swapped. Nor may a bracketed list end within a row.

use bestplay_text::{Diagnostic, Reader, plural};

use crate::values::Axis;

#[derive(Default)]
pub(super) struct GridShape<'a> {
    name: &'a str,
    /// The last two sizes. The width is 0 for what is no grid.
    height: usize,
    width: usize,
    total: usize,
    seen: usize,
    /// All cells so far stand in lines of `height`.
    looks_transposed: bool,
    /// The logical line of the last cell, or at first of a value before the grid.
    line: Option<usize>,
    lists_ended: usize,
    /// Held back while the lists may yet prove to be the columns.
    broken_row: Option<Diagnostic>,
}

impl<'a> GridShape<'a> {
    /// For the cells that come next. An axis whose length the input decides has length 0.
    pub(super) fn new(name: &'a str, axes: &[Axis], input: &Reader) -> Self {
        let [.., rows, columns] = axes else { return GridShape::default() };
        GridShape {
            name,
            height: rows.len,
            width: columns.len,
            total: axes.iter().map(|axis| axis.len).product(),
            looks_transposed: rows.len > 1 && columns.len > 1 && rows.len != columns.len,
            line: input.indent().is_none().then(|| input.logical_line()),
            ..GridShape::default()
        }
    }

    /// The most cells that may be read before the next call of [`GridShape::saw`].
    pub(super) fn batch(&self, input: &Reader) -> usize {
        // The cell after the end of a list comes alone, so that a message can point at it.
        if self.width > 0 && input.lists_ended() != self.lists_ended {
            return 1;
        }
        if !self.looks_transposed {
            return usize::MAX;
        }
        match self.seen % self.height {
            0 => 1,
            along => self.height - along,
        }
    }

    /// Whether nothing is left to watch until a list ends.
    pub(super) fn is_settled(&self, input: &Reader) -> bool {
        self.width > 0 && !self.looks_transposed && input.lists_ended() == self.lists_ended
    }

    /// Takes in `cells` more cells, which end at the cursor. A list can end among them only if they continue a row.
    #[inline]
    pub(super) fn saw(&mut self, cells: usize, input: &mut Reader) -> Result<(), Diagnostic> {
        if self.looks_transposed || self.width > 0 && input.lists_ended() != self.lists_ended {
            self.examine(cells, input)?;
        }
        self.seen += cells;
        Ok(())
    }

    /// A run of digits as wide as a row bears the sizes out.
    pub(super) fn saw_whole_row(&mut self) -> Result<(), Diagnostic> {
        self.looks_transposed = false;
        self.broken_row.take().map_or(Ok(()), Err)
    }

    /// Adds to a message about a row of `cells` cells that the sizes may be swapped, if that would explain it.
    pub(super) fn explain(&self, cells: usize, error: Diagnostic) -> Diagnostic {
        if self.looks_transposed && self.seen == 0 && cells == self.height {
            error.help(swapped_sizes(self.name, self.height, self.width))
        } else {
            error
        }
    }

    fn examine(&mut self, cells: usize, input: &mut Reader) -> Result<(), Diagnostic> {
        if input.lists_ended() != self.lists_ended && !self.seen.is_multiple_of(self.width) {
            self.broken_row.get_or_insert_with(|| {
                let message = format!("a list ends within a row of `{}`", self.name);
                let label = format!("the row was read up to here, and has {}", plural(self.width, "cell"));
                input.error_here(message, label)
            });
        }
        self.lists_ended = input.lists_ended();
        if self.looks_transposed {
            let line = Some(input.logical_line());
            let begins_line = line != self.line || self.seen == 0 && input.is_in_list();
            self.looks_transposed = begins_line == self.seen.is_multiple_of(self.height);
            self.line = line;
        }
        if self.looks_transposed && self.seen + cells == self.total {
            if input.is_line_used_up()? {
                return Err(self.transposed(input));
            }
            self.looks_transposed = false;
        }
        match self.broken_row.take_if(|_| !self.looks_transposed) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    fn transposed(&self, input: &Reader) -> Diagnostic {
        let GridShape { name, height, width, .. } = self;
        let message =
            format!("`{name}` should have {height} rows of {width}, but has {width} lines of {height}");
        input
            .error_here(message, "the grid that ends here is transposed")
            .help("its sizes may be swapped; swap them back, or write each row on a line of its own")
    }
}

/// The help where only the first lines have been seen.
pub(super) fn swapped_sizes(name: &str, height: usize, width: usize) -> String {
    format!(
        "`{name}` should have {height} rows of {width}; if it has {width} lines of {height}, it is transposed, or its sizes are swapped"
    )
}
