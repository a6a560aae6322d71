//! Staged games in which no move improves the score.

use std::sync::atomic::AtomicUsize;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Limit;
use bestplay_base::leads::Leads;
use bestplay_base::stages::Stages;

use super::maps::{Map, MapKind, random_map};
use super::spaces::{Compiled, Interrupted};
use super::{assert_agrees, budget};
use crate::methods::Keep;
use crate::planner::Choice;
use crate::search::{search, search_by};
use crate::space::{Form, Properties};

fn staged(map: &Map, aim: Aim, stages: Stages) -> Compiled<'_> {
    let properties = Properties {
        aim,
        may_improve: false,
        gaining_line: None,
        equal_costs: false,
        has_estimate: false,
        has_upper_bound: false,
        indexes: map.index_limit,
        stages,
        are_moves_free: false,
        least_cost: 0,
        form: Form::Opaque,
        is_sorted: false,
        leads: Leads::NONE,
    };
    Compiled { map, properties, finishes: true, faulty: None }
}

fn random_staged(random: &mut fastrand::Rng) -> (Map, Aim, Stages) {
    let (shape, stages) =
        [(MapKind::Forward, Stages::Rising), (MapKind::Graded, Stages::RisingByOne)][random.usize(..2)];
    let (aim, sign) = [(Aim::Least, 1), (Aim::Greatest, -1)][random.usize(..2)];
    let costs = [[0, 0, 1, 1], [0, 1, 2, 3], [1, 2, 50, 1000], [0, 1, 1 << 20, 1 << 40]][random.usize(..4)];
    let mut map = random_map(random, shape, &costs.map(|cost| sign * cost));
    // A goal near the start, for a trial to find.
    let near = random.usize(..map.over.len().min(40));
    map.over[near] |= random.bool();
    (map, aim, stages)
}

#[test]
fn a_sweep_and_the_trial_before_it_agree_with_the_plain_engine() {
    let mut random = fastrand::Rng::with_seed(10);
    let mut methods = Vec::new();
    for _ in 0..1500 {
        let (map, aim, stages) = random_staged(&mut random);
        let space = staged(&map, aim, stages);
        assert_agrees(&space, &map);
        methods.push(search_by(Choice::Automatic, &space, Keep::Score.into(), &budget(1)).1.unwrap().method);
    }
    let [swept, tried] = ["stages", "dijkstra"].map(|name| methods.iter().filter(|&&it| it == name).count());
    assert!(swept > 300 && tried > 50, "{swept} and {tried}");
}

#[test]
fn a_sweep_reports_a_fault_only_as_dijkstras_method_does() {
    let mut random = fastrand::Rng::with_seed(11);
    let mut met = 0;
    for _ in 0..1500 {
        let (map, aim, stages) = random_staged(&mut random);
        let space = Compiled { faulty: Some(random.usize(..map.over.len())), ..staged(&map, aim, stages) };
        let outcome = |choice| search_by(choice, &space, Keep::AllPlays.into(), &budget(1));
        let (searched, report) = outcome(Choice::Automatic);
        if report.unwrap().method != "bfs" {
            met += usize::from(searched.is_err());
            assert_eq!(searched.err(), outcome(Choice::Plain).0.err(), "{map:?}");
        }
    }
    assert!(met > 100, "{met}");
}

#[test]
fn a_cheap_corridor_spares_most_positions_of_a_wide_game() {
    // Stages of 200 nodes. A move keeps its place in the stage or goes to the next, and only the first place is free.
    let width = 200;
    let nodes = width * width;
    let edges = |from: usize| {
        let targets = [from + width, from + width + 1]
            .into_iter()
            .filter(|&to| to < nodes && to / width == from / width + 1);
        targets.map(|to| (to, i64::from(to % width > 0))).collect()
    };
    let map = Map {
        edges: (0..nodes).map(edges).collect(),
        over: (0..nodes).map(|node| node == nodes - width).collect(),
        ..Map::default()
    };
    let space = Interrupted {
        space: staged(&map, Aim::Least, Stages::RisingByOne),
        asked: AtomicUsize::new(0),
        at: usize::MAX,
        stopped: budget(1).stop(Limit::Cancelled),
    };
    assert_eq!(search(&space, Keep::Score, &budget(1)).unwrap().unwrap().best, 0);
    // A visit asks at least two questions.
    assert!(space.asked.into_inner() < nodes / 2);
}
