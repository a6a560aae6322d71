//! The threads that work through a layer, and what they notice on the way.

use std::borrow::Borrow;
use std::ops::Range;

use super::trail::Footprint;
use crate::game::sealed::Integer;
use crate::search::budget::{Budget, Stopped};
use crate::search::method::Keep;
use crate::search::space::{Fault, Lent, Space};
use crate::search::store::{Keys, Recent};
use crate::search::wide::widely;
use crate::search::workers::{Apart, Workers, part, pieces};

/// The positions expanded between two looks at the budget. Their moves stay in the cache.
pub(super) const PIECE: usize = 512;

#[derive(Clone, Copy, Default)]
pub(super) struct Notes {
    /// A position is over, or a move ends the game.
    pub(super) ends: bool,
    pub(super) unequal: bool,
    pub(super) fault: bool,
    pub(super) bad_index: bool,
}

pub(super) struct Crew<'a, S: Space> {
    pub(super) space: &'a S,
    pub(super) budget: &'a Budget<'a>,
    pub(super) keep: Keep,
    /// What the first move costs, and so every move should.
    pub(super) cost: S::Points,
    pub(super) workers: Workers,
    pub(super) hands: Vec<Apart<Hand<S>>>,
    /// No layer has been filled by several threads.
    pub(super) is_in_order: bool,
    forgotten: usize,
    bound: Option<i128>,
    unchecked: usize,
}

/// One thread's things.
pub(super) struct Hand<S: Space> {
    pub(super) tools: Tools<S>,
    /// Positions that were offered, and those of them that are new.
    pub(super) offered: S::Keys,
    pub(super) fresh: S::Keys,
    /// Lately, few of those offered were new.
    pub(super) finds_few: bool,
    /// Positions that were offered, by the shard that they belong to.
    pub(super) sorted: Vec<S::Keys>,
    pub(super) hashes: Vec<u64>,
    pub(super) footprints: Vec<Footprint>,
    pub(super) recent: Option<Recent<S::Keys>>,
    stopped: Result<(), Stopped>,
}

pub(super) struct Tools<S: Space> {
    scratch: S::Scratch,
    pub(super) notes: Notes,
}

impl<'a, S: Space> Crew<'a, S> {
    pub(super) fn new(space: &'a S, keep: Keep, budget: &'a Budget<'a>) -> Self {
        let (start, mut scratch, mut cost) = (space.start(), space.scratch(), None);
        // A fault here is met again, and reported, when the first layer is expanded.
        if let Ok(false) = space.is_over(start.get(0), &mut scratch) {
            let _ = space.expand(start.get(0), &mut scratch, |_, _, points| cost = cost.or(Some(points)));
        }
        let (cost, workers) = (cost.unwrap_or(S::Points::MOST), Workers::new(budget));
        let mut crew = Crew {
            space,
            budget,
            keep,
            cost,
            workers,
            hands: Vec::new(),
            is_in_order: true,
            forgotten: 0,
            bound: None,
            unchecked: 0,
        };
        crew.hire(scratch);
        crew
    }

    fn hire(&mut self, scratch: S::Scratch) {
        let (none, tools) = (self.space.start().empty(), Tools { scratch, notes: Notes::default() });
        let (offered, sorted, hashes) = (none.empty(), Vec::new(), Vec::new());
        self.hands.push(Apart(Hand {
            tools,
            offered,
            fresh: none,
            finds_few: false,
            sorted,
            hashes,
            footprints: Vec::new(),
            recent: None,
            stopped: Ok(()),
        }));
    }

    /// Sets what [`Crew::progress`] tells the budget.
    pub(super) fn report(&mut self, forgotten: usize, bound: Option<i128>) {
        (self.forgotten, self.bound) = (forgotten, bound);
    }

    /// Says that `work` more positions are done and `kept` are held, and looks at the budget now and then.
    #[inline]
    pub(super) fn progress(&mut self, work: usize, kept: usize) -> Result<(), Stopped> {
        self.unchecked += work;
        if self.unchecked < PIECE / 4 {
            return Ok(());
        }
        self.unchecked = 0;
        self.budget.note(self.forgotten + kept, self.bound);
        self.budget.check()
    }

    /// Has `threads` hands work through `range` in pieces.
    #[inline]
    pub(super) fn share(
        &mut self,
        range: Range<usize>,
        threads: usize,
        work: impl Fn(&mut Hand<S>, Range<usize>) + Sync,
    ) -> Result<(), Stopped> {
        while self.hands.len() < threads {
            self.hire(self.space.scratch());
        }
        let budget = self.budget;
        self.workers.each(&mut self.hands[..threads], |index, Apart(hand)| {
            hand.stopped = pieces(part(&range, index, threads), PIECE).try_for_each(|piece| {
                work(hand, piece);
                if range.len() > PIECE { budget.check() } else { Ok(()) }
            });
        });
        self.hands[..threads].iter().try_for_each(|hand| hand.0.stopped)
    }

    /// Collects and clears what the hands have noticed.
    pub(super) fn notes(&mut self) -> Result<Notes, Stopped> {
        let mut all = Notes::default();
        self.hands.iter_mut().for_each(|hand| all.add(std::mem::take(&mut hand.0.tools.notes)));
        // A fault may be the rules running out of time.
        if all.fault { self.budget.check().map(|()| all) } else { Ok(all) }
    }

    pub(super) fn find_ends(&mut self, keys: &S::Keys, layer: Range<usize>) -> Result<Notes, Stopped> {
        let space = self.space;
        // This is far less work a position than expanding it.
        self.share(layer.clone(), self.workers.wanted_for(layer.len() / 4), |hand, piece| {
            match space.is_any_over(keys, piece, &mut hand.tools.scratch) {
                Ok(over) => hand.tools.notes.ends |= over,
                Err(Fault) => hand.tools.notes.fault = true,
            }
        })?;
        self.notes()
    }

    /// Looks for a free move from a position of `layer` that is not over.
    pub(super) fn check_costs(&mut self, keys: &S::Keys, layer: Range<usize>) -> Result<Notes, Stopped> {
        let space = self.space;
        self.share(layer.clone(), self.workers.wanted_for(layer.len()), |hand, piece| {
            let (Tools { scratch, notes }, mut is_free) = (&mut hand.tools, false);
            for key in keys.run(piece) {
                let expanded = space.is_over(key, scratch).and_then(|over| match over {
                    true => Ok(()),
                    false => {
                        space.expand(key, scratch, |_, _, points| is_free |= points == S::Points::NOTHING)
                    }
                });
                notes.fault |= expanded.is_err();
            }
            notes.unequal |= is_free;
        })?;
        self.notes()
    }
}

impl<S: Space> Hand<S> {
    /// Fills `offered` with the positions that `keys[piece]` lead to, less some that have been seen.
    pub(super) fn collect(&mut self, space: &S, cost: S::Points, keys: &S::Keys, piece: Range<usize>) {
        widely!({
            // As locals, the lists can stay in registers.
            let mut offered = std::mem::replace(&mut self.offered, keys.empty());
            offered.clear();
            if let Some(mut recent) = self.recent.take_if(Recent::is_due) {
                let mut moves = 0;
                for key in keys.run(piece.clone()) {
                    recent.insert(key);
                }
                self.tools.expand(
                    space,
                    cost,
                    keys,
                    piece,
                    #[inline(always)]
                    |next| {
                        let is_new = recent.insert(next.borrow());
                        offered.push_if(next, is_new);
                        moves += 1;
                    },
                );
                recent.review(moves, offered.len());
                self.recent = Some(recent);
            } else {
                self.tools.expand(
                    space,
                    cost,
                    keys,
                    piece,
                    #[inline(always)]
                    |next| offered.push(next),
                );
            }
            self.offered = offered;
        })
    }
}

impl<S: Space> Tools<S> {
    /// Passes each position that `keys[piece]` lead to to `keep`.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        space: &S,
        cost: S::Points,
        keys: &S::Keys,
        piece: Range<usize>,
        mut keep: impl FnMut(Lent<'_, S>),
    ) {
        let mut notes = Notes::default();
        let expanded = space.expand_all(
            keys,
            piece,
            &mut self.scratch,
            #[inline(always)]
            |next, points| {
                if points != cost {
                    std::hint::cold_path();
                    notes.unequal = true;
                }
                match next {
                    Some(next) => keep(next),
                    None => notes.ends = true,
                }
            },
        );
        notes.fault = expanded.is_err();
        self.notes.add(notes);
    }
}

impl Notes {
    #[inline]
    fn add(&mut self, more: Notes) {
        self.ends |= more.ends;
        self.unequal |= more.unequal;
        self.fault |= more.fault;
        self.bad_index |= more.bad_index;
    }
}
