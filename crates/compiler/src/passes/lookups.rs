//! Reading arrays at the indexes that a lookup gave, as in `to[i]` after `where from[i] == at`.
//!
//! Those indexes lie anywhere. In a copy of the array that has the lookup's order they are
//! neighbours, and their places are known without reading the indexes first.

use std::borrow::Cow;

use bestplay_base::budget::{Budget, Stopped};
use foldhash::{HashMap, HashMapExt};

use crate::ir::{Atom, Expr, Memory, Op, Operator, Routine, visit_mut};

/// A longer array is not worth a second copy in memory.
const MOST_COPIED: usize = 1 << 24;

/// The index at `place` in the table `lookup`, less `first`.
#[derive(Clone, Copy)]
struct Match {
    lookup: usize,
    place: Atom,
    first: i64,
}

pub(super) fn run(routine: &mut Routine, budget: &Budget) -> Result<(), Stopped> {
    if !routine.tables.iter().any(|table| table.is_lookup) {
        return Ok(());
    }
    let mut ops = std::mem::take(&mut routine.ops);
    let mut matches: HashMap<Atom, Match> = HashMap::new();
    let mut copies = HashMap::new();
    visit_mut(&mut ops, &mut |op| {
        let Op::Let(temp, expr) = op else { return };
        match *expr {
            Expr::Load(Memory::Table(lookup), place) if routine.tables[lookup].is_lookup => {
                matches.insert(Atom::Temp(*temp), Match { lookup, place, first: 0 });
            }
            Expr::Binary(Operator::Subtract, index, Atom::Constant(first)) => {
                if let Some(&found @ Match { first: 0, .. }) = matches.get(&index) {
                    matches.insert(Atom::Temp(*temp), Match { first, ..found });
                }
            }
            Expr::Load(Memory::Table(table), offset) => {
                let Some(&found) = matches.get(&offset) else { return };
                let key = (table, found.lookup, found.first);
                if let Some(copy) =
                    *copies.entry(key).or_insert_with(|| reorder(routine, table, found, budget))
                {
                    *expr = Expr::Load(copy, found.place);
                }
            }
            Expr::Get(_)
            | Expr::Binary(..)
            | Expr::Select(..)
            | Expr::Load(..)
            | Expr::Codes { .. }
            | Expr::IsListed(..) => {}
        }
    });
    routine.ops = ops;
    budget.check()
}

/// `None` if an index is outside the table, or there is no room or time for the copy.
fn reorder(routine: &mut Routine, table: usize, found: Match, budget: &Budget) -> Option<Memory> {
    let indexes = &routine.tables[found.lookup];
    if indexes.cells.len() > MOST_COPIED {
        return None;
    }
    budget.check().and_then(|()| budget.reserve::<i64>(indexes.cells.len())).ok()?;
    let offsets = indexes.cells.iter().map(|index| usize::try_from(index.wrapping_sub(found.first)).ok());
    let cells = routine.tables[table].cells.gather(offsets)?;
    let name = format!("{} by {}", routine.tables[table].name, indexes.name);
    Some(routine.add_table(name, Cow::Owned(cells)))
}
