//! Random graphs, as the spaces that rules give.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bestplay_base::aim::Aim;
use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;
use bestplay_base::leads::Leads;
use bestplay_base::stages::Stages;

use super::maps::{Map, SHAPES, random_map};
use crate::space::{Form, Key, Lent, Properties, Space};

/// A map as rules would give it: with what is known ahead, moves that finish, and faults.
pub(super) struct Compiled<'a> {
    pub(super) map: &'a Map,
    pub(super) properties: Properties,
    /// Moves to the odd nodes that are over finish instead.
    pub(super) finishes: bool,
    pub(super) faulty: Option<usize>,
}

impl Space for Compiled<'_> {
    type Keys = Vec<u64>;
    type Points = i64;
    type Scratch = ();

    fn properties(&self) -> Properties {
        self.properties
    }
    fn scratch(&self) {}
    fn start(&self) -> Vec<u64> {
        vec![0]
    }
    fn expand(
        &self,
        &key: &u64,
        (): &mut (),
        mut offer: impl FnMut(u32, Option<Lent<'_, Self>>, i64),
    ) -> Result<(), Fault> {
        for (number, &(to, points)) in self.map.edges[key as usize].iter().enumerate() {
            offer(
                number as u32,
                (!(self.finishes && self.map.over[to] && to % 2 == 1)).then_some(to as u64),
                points,
            );
        }
        if self.faulty == Some(key as usize) { Err(Fault::Rules) } else { Ok(()) }
    }
    fn is_over(&self, &key: &u64, (): &mut ()) -> Result<bool, Fault> {
        Ok(self.map.over[key as usize])
    }
    fn estimate(&self, _: &u64, (): &mut ()) -> Result<i64, Fault> {
        Ok(0)
    }
    fn index(&self, &key: &Key<Self>) -> usize {
        key as usize
    }
    fn stage(&self, &key: &u64) -> u64 {
        if self.properties.stages == Stages::RisingByOne { key / 8 } else { key }
    }
    fn last_stage(&self) -> u64 {
        self.stage(&(self.map.over.len() as u64 - 1))
    }
}

pub(super) fn random_compiled(random: &mut fastrand::Rng) -> (Map, Properties) {
    let shape = random.usize(..3);
    let aim = if random.bool() { Aim::Least } else { Aim::Greatest };
    let points: &[i64] = [&[1][..], &[-1], &[0, 1, 2], &[0, -1, -2], &[-1, 0, 2]][random.usize(..5)];
    let map = random_map(random, SHAPES[shape], points);
    let properties = Properties {
        aim,
        may_improve: points.iter().any(|&points| aim.prefers(points, 0)),
        gaining_line: None,
        equal_costs: points.len() == 1,
        has_estimate: false,
        has_upper_bound: false,
        indexes: map.index_limit,
        stages: [Stages::Unknown, Stages::Rising, Stages::RisingByOne][shape],
        are_moves_free: false,
        least_cost: 0,
        form: Form::Opaque,
        is_sorted: false,
        leads: Leads::NONE,
    };
    (map, properties)
}

/// A space that lists moves in its scratch, as rules do, and so can run out of room there.
pub(super) struct Listing<'a> {
    pub(super) space: Compiled<'a>,
    pub(super) overflows: &'a AtomicUsize,
}

pub(super) struct Room {
    moves: usize,
}

impl Space for Listing<'_> {
    type Keys = Vec<u64>;
    type Points = i64;
    type Scratch = Room;

    fn properties(&self) -> Properties {
        self.space.properties
    }
    fn scratch(&self) -> Room {
        self.bounded_scratch(usize::MAX)
    }
    fn bounded_scratch(&self, bytes: usize) -> Room {
        Room { moves: bytes / 2 }
    }
    fn start(&self) -> Vec<u64> {
        self.space.start()
    }
    fn expand(
        &self,
        key: &u64,
        room: &mut Room,
        offer: impl FnMut(u32, Option<Lent<'_, Self>>, i64),
    ) -> Result<(), Fault> {
        if self.space.map.edges[*key as usize].len() > room.moves {
            self.overflows.fetch_add(1, Relaxed);
            return Err(Fault::NoRoom);
        }
        self.space.expand(key, &mut (), offer)
    }
    fn is_over(&self, key: &u64, _: &mut Room) -> Result<bool, Fault> {
        self.space.is_over(key, &mut ())
    }
    fn estimate(&self, _: &u64, _: &mut Room) -> Result<i64, Fault> {
        Ok(0)
    }
    fn index(&self, key: &u64) -> usize {
        self.space.index(key)
    }
    fn stage(&self, key: &u64) -> u64 {
        self.space.stage(key)
    }
    fn last_stage(&self) -> u64 {
        self.space.last_stage()
    }
}

/// A space that reaches a limit, only once, when it is asked its question number `at`.
pub(super) struct Interrupted<'a> {
    pub(super) space: Compiled<'a>,
    pub(super) asked: AtomicUsize,
    pub(super) at: usize,
    pub(super) stopped: Stopped,
}

impl Interrupted<'_> {
    fn ask(&self) -> Result<(), Stopped> {
        if self.asked.fetch_add(1, Relaxed) == self.at { Err(self.stopped) } else { Ok(()) }
    }
}

impl Space for Interrupted<'_> {
    type Keys = Vec<u64>;
    type Points = i64;
    type Scratch = ();

    fn properties(&self) -> Properties {
        self.space.properties
    }
    fn scratch(&self) {}
    fn start(&self) -> Vec<u64> {
        self.space.start()
    }
    fn expand(
        &self,
        key: &u64,
        (): &mut (),
        offer: impl FnMut(u32, Option<Lent<'_, Self>>, i64),
    ) -> Result<(), Fault> {
        self.ask()?;
        self.space.expand(key, &mut (), offer)
    }
    fn is_over(&self, key: &u64, (): &mut ()) -> Result<bool, Fault> {
        self.ask()?;
        self.space.is_over(key, &mut ())
    }
    fn estimate(&self, _: &u64, (): &mut ()) -> Result<i64, Fault> {
        self.ask()?;
        Ok(0)
    }
    fn index(&self, key: &u64) -> usize {
        self.space.index(key)
    }
    fn stage(&self, key: &u64) -> u64 {
        self.space.stage(key)
    }
    fn last_stage(&self) -> u64 {
        self.space.last_stage()
    }
}
