//! Where the position lies in the machine's slots, and in the key of a row.

use bestplay_compiler::ir::Bounds;
use bestplay_compiler::layout::Layout;
use bestplay_input::Allowed;
use bestplay_language::instance::Instance;
use bestplay_language::program::Id;

use crate::rows::RowKey;

pub(super) struct RowLayout<'a> {
    /// The slot of the axis variable, its least value, and the number of its values.
    pub(super) axis: usize,
    pub(super) least: i64,
    pub(super) indexes: i64,
    /// All other cells that moves assign.
    pub(super) cells: Vec<RowCell<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct RowCell<'a> {
    pub(super) slot: usize,
    pub(super) allowed: &'a Allowed,
    pub(super) shift: u32,
    mask: u64,
}

impl<'a> RowLayout<'a> {
    pub(super) fn new(instance: &'a Instance, layout: &Layout, axis: Id, indexes: i64) -> Self {
        let mut cells = Vec::new();
        for &id in layout.moved().iter().filter(|&&id| id != axis) {
            let spot = &layout.spots[id];
            let allowed = &instance.allowed[id];
            for cell in 0..instance.cells_of(id) {
                let slot = instance.homes[id] + cell;
                cells.push(RowCell { slot, allowed, shift: spot.lowest_bit(cell), mask: spot.mask() });
            }
        }
        RowLayout { axis: instance.homes[axis], least: instance.allowed[axis].ends().0, indexes, cells }
    }
}

impl RowCell<'_> {
    pub(super) fn value_in(self, row: RowKey) -> i64 {
        self.allowed.at((row >> self.shift) as u64 & self.mask)
    }

    pub(super) fn bounds(self) -> Bounds {
        let (low, high) = self.allowed.ends();
        Bounds { low, high }
    }
}

/// The place of `value` among those of its type.
#[inline]
pub(super) fn code_of(allowed: &Allowed, value: i64) -> Option<u64> {
    match allowed {
        Allowed::Range(range) => range.contains(&value).then(|| value.abs_diff(*range.start())),
        Allowed::Listed(listed) => listed.iter().rposition(|&it| it == value).map(|code| code as u64),
    }
}
