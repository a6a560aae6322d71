//! A [`Game`] as a [`Space`].

use bestplay_base::aim::Aim;
use bestplay_base::fault::Fault;
use bestplay_base::leads::Leads;
use bestplay_base::stages::Stages;

use super::game::Game;
use super::game::sealed::Integer;
use super::space::{Form, Lent, Properties, Space};

/// `number(move, place)` numbers a move that is offered after `place` others.
pub struct Adapter<'a, G: Game, N> {
    pub game: &'a G,
    pub start: G::State,
    pub aim: Aim,
    pub number: N,
}

impl<G: Game, N: Fn(G::Move, u32) -> u32 + Sync> Space for Adapter<'_, G, N> {
    type Keys = Vec<G::State>;
    type Points = G::Points;
    type Scratch = ();

    fn properties(&self) -> Properties {
        Properties {
            aim: self.aim,
            may_improve: self.aim == Aim::Greatest || G::Points::IS_SIGNED,
            gaining_line: None,
            equal_costs: false,
            has_estimate: self.game.estimate(&self.start).is_some(),
            has_upper_bound: false,
            indexes: self.game.index(&self.start).map_or(0, |_| self.game.index_limit()),
            stages: Stages::Unknown,
            are_moves_free: false,
            least_cost: 0,
            form: Form::Opaque,
            is_sorted: false,
            leads: Leads::NONE,
        }
    }

    fn scratch(&self) {}

    fn start(&self) -> Vec<G::State> {
        vec![self.start.clone()]
    }

    #[inline(always)]
    fn expand(
        &self,
        state: &G::State,
        (): &mut (),
        mut offer: impl FnMut(u32, Option<Lent<'_, Self>>, G::Points),
    ) -> Result<(), Fault> {
        let mut place = 0;
        self.game.moves(
            state,
            #[inline(always)]
            |offered, next, points| {
                offer((self.number)(offered, place), Some(next), points);
                place += 1;
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn is_over(&self, state: &G::State, (): &mut ()) -> Result<bool, Fault> {
        Ok(self.game.is_over(state))
    }

    #[inline(always)]
    fn estimate(&self, state: &G::State, (): &mut ()) -> Result<G::Points, Fault> {
        Ok(self.game.estimate(state).unwrap_or(G::Points::NOTHING))
    }

    #[inline(always)]
    fn index(&self, state: &G::State) -> usize {
        self.game.index(state).unwrap_or(usize::MAX)
    }
}
