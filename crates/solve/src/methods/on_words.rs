//! A [`WordSpace`] as a [`Space`] again, for the methods that are compiled once for all widths of position.

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_base::plays::Graph;
use bestplay_engine::methods::Keep;
use bestplay_engine::methods::walk::{Distances, Known, Walk};
use bestplay_engine::space::{Halt, Lent, Properties, Space};
use bestplay_engine::stores::{Keys, Words};

use crate::word_space::{Mover, WordSpace, each_offer};

pub(super) struct OnWords<'a>(pub(super) &'a dyn WordSpace);

impl<'a> Space for OnWords<'a> {
    type Keys = Words;
    type Points = i64;
    type Scratch = Box<dyn Mover + 'a>;

    fn properties(&self) -> Properties {
        self.0.properties()
    }

    fn scratch(&self) -> Self::Scratch {
        self.0.mover()
    }

    fn start(&self) -> Words {
        let start = self.0.start_words();
        let mut keys = Words::new(start.len());
        keys.push(start);
        keys
    }

    #[inline]
    fn expand(
        &self,
        key: &[u64],
        mover: &mut Self::Scratch,
        mut offer: impl FnMut(u32, Option<Lent<'_, Self>>, i64),
    ) -> Result<(), Fault> {
        for (number, (next, points)) in (0..).zip(each_offer(mover.offers_past_goal(key)?, key.len())) {
            offer(number, next, points);
        }
        Ok(())
    }

    fn is_over(&self, key: &[u64], mover: &mut Self::Scratch) -> Result<bool, Fault> {
        mover.is_over(key)
    }

    fn estimate(&self, key: &[u64], mover: &mut Self::Scratch) -> Result<i64, Fault> {
        mover.estimate(key)
    }

    fn index(&self, key: &[u64]) -> usize {
        key[0] as usize
    }
}

/// The best plays by a table of `distances`, which must have one for the start.
pub(super) fn best_plays(
    space: &dyn WordSpace,
    distances: &mut dyn Distances<[u64]>,
    keep: Keep,
    budget: &Budget,
) -> Result<Graph, Halt> {
    const DEFECT: Halt = Halt::Defect("a best play left the table");
    distances.load(distances.part(space.start_words()))?;
    let total = distances.cost(space.start_words()).ok_or(DEFECT)?;
    let walk =
        Walk { total, seeks_fault: false, takes_all: keep == Keep::AllPlays, known: Known::Everywhere };
    match walk.graph(&OnWords(space), distances, budget) {
        Ok(Some(graph)) => Ok(graph),
        Ok(None) | Err(Halt::Fault(_)) => Err(DEFECT),
        Err(halt) => Err(halt),
    }
}
