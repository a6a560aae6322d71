//! Solves the positions of one strongly connected component.
//!
//! What is sure and what is impossible is settled on the graph, before any arithmetic:
//!
//! 1. Moves that may lead to a position with no play are dropped. If the rest is no longer connected, its pieces are solved in turn.
//! 2. If no move leaves the component, the game never ends. Otherwise every position can be sure to leave it.
//! 3. Positions between which the player can go to and fro for nothing all have one value, and become one node. They are the
//!    *end components* of the free moves. Without this step, a tie with staying for ever would spoil every proof of a bound.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::digraph::Components;

use crate::model::{Entry, Trouble, moves};
use crate::moves::{Ball, Value, Values};
use crate::number::Number;
use crate::policies::least_costs;
use crate::process::{Choice, Process};

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) position: u32,
    pub(crate) entries: Range<usize>,
}

/// What the moves of a component lead to outside it.
#[derive(Default)]
struct Outside {
    is_reached: bool,
    is_unbounded: bool,
    /// The greatest radius of a value there. No value within moves by more, if those move by that.
    widest: f64,
}

pub(crate) fn solve_component<N: Number>(
    values: &mut Values<N>,
    members: &[Member],
    entries: &[Entry],
    budget: &Budget,
) -> Result<(), Trouble> {
    let mut waiting = vec![members.to_vec()];
    while let Some(members) = waiting.pop() {
        budget.check()?;
        for (place, member) in (0..).zip(&members) {
            values.all[member.position as usize] = Value::Open(place);
        }
        if let [only] = &members[..] {
            values.all[only.position as usize] = values.alone(&entries[only.entries.clone()])?;
            continue;
        }
        let (process, outside) = process_of(values, &members, entries, budget)?;
        let targets = |node| process.choices_of(node).flat_map(|choice| process.targets(choice));
        let pieces = Components::new(members.len(), targets, budget)?;
        if pieces.iter().nth(1).is_some() {
            waiting.extend(
                pieces.iter().map(|piece| piece.iter().map(|&node| members[node as usize].clone()).collect()),
            );
            continue;
        }
        let solved = solve_connected(process, &outside, values, budget)?;
        for (member, value) in members.iter().zip(solved) {
            values.all[member.position as usize] = value;
        }
    }
    Ok(())
}

fn process_of<N: Number>(
    values: &Values<N>,
    members: &[Member],
    entries: &[Entry],
    budget: &Budget,
) -> Result<(Process<N>, Outside), Trouble> {
    let mut process = Process::new();
    let mut outside = Outside::default();
    for (round, member) in members.iter().enumerate() {
        budget.pace(round)?;
        for made in moves(&entries[member.entries.clone()]) {
            let first = process.edges.len();
            budget.grow(&mut process.edges, made.len())?;
            let Some(weighed) = values.weigh(made, |node, weight| process.edges.push((node, weight)))? else {
                process.edges.truncate(first);
                continue;
            };
            for (_, weight) in &mut process.edges[first..] {
                *weight = weight.clone() / weighed.whole.clone();
            }
            outside.is_reached |= weighed.leaves;
            outside.is_unbounded |= weighed.is_unbounded;
            outside.widest = outside.widest.max(weighed.widest);
            let choice = Choice {
                size: if N::UNIT > 0.0 { weighed.size / weighed.whole.rough() } else { 0.0 },
                cost: weighed.sum / weighed.whole.clone(),
                exit: weighed.leaving / weighed.whole,
                leaves: weighed.leaves,
                is_free: weighed.is_free,
                rounding: weighed.rounding,
                edges: first as u32..budget.number(process.edges.len())?,
            };
            budget.push(&mut process.choices, choice)?;
        }
        budget.push(&mut process.firsts, budget.number(process.choices.len())?)?;
    }
    Ok((process, outside))
}

/// By node.
fn solve_connected<N: Number>(
    process: Process<N>,
    outside: &Outside,
    values: &Values<N>,
    budget: &Budget,
) -> Result<Vec<Value<N>>, Trouble> {
    let nodes = process.nodes();
    let may_stay = values.objective.is_probability;
    if !outside.is_reached {
        let nothing = Value::Cost(Ball { middle: values.zero.clone(), radius: 0.0 });
        return Ok(budget.filled(if may_stay { nothing } else { Value::NoPlay }, nodes)?);
    }
    if outside.is_unbounded {
        return Ok(budget.filled(Value::Unbounded, nodes)?);
    }
    let (process, merged) = match process.choices.len() > nodes && !values.objective.has_players {
        true => merge_free_cycles(&process, may_stay, &values.zero, budget)?,
        false => (process, (0..nodes as u32).collect()),
    };
    let Some(costs) = least_costs(&process, values.objective.has_players, &values.zero, budget)? else {
        return Ok(budget.filled(Value::Unbounded, nodes)?);
    };
    let value = |&node: &u32| {
        let Ball { middle, radius } = costs[node as usize].clone();
        Value::Cost(Ball { middle, radius: (radius + outside.widest) * crate::moves::SLACK })
    };
    Ok(merged.iter().map(value).collect())
}

/// The process with one node for each end component of the free moves, and the new node of each old one. If the player
/// `may_stay` there for ever, that is one more choice, which leaves for nothing.
fn merge_free_cycles<N: Number>(
    process: &Process<N>,
    may_stay: bool,
    zero: &N,
    budget: &Budget,
) -> Result<(Process<N>, Vec<u32>), Stopped> {
    let mut is_inner: Vec<bool> =
        process.choices.iter().map(|choice| choice.is_free && !choice.leaves).collect();
    let groups = loop {
        budget.check()?;
        let inner = |node| process.choices_of(node).filter(|&choice| is_inner[choice as usize]);
        let groups = Components::new(
            process.nodes(),
            |node| inner(node).flat_map(|choice| process.targets(choice)),
            budget,
        )?;
        let leaving = |node| {
            inner(node)
                .filter(|&choice| process.targets(choice).any(|to| !groups.are_together(node, to)))
                .collect::<Vec<_>>()
        };
        let dropped: Vec<u32> = (0..process.nodes() as u32).flat_map(leaving).collect();
        if dropped.is_empty() {
            break groups;
        }
        dropped.into_iter().for_each(|choice| is_inner[choice as usize] = false);
    };

    let mut merged = budget.filled(0, process.nodes())?;
    for (number, group) in (0..).zip(groups.iter()) {
        group.iter().for_each(|&node| merged[node as usize] = number);
    }
    let mut smaller = Process::new();
    budget.grow(&mut smaller.edges, process.edges.len())?;
    for group in groups.iter() {
        let choices = || group.iter().flat_map(|&node| process.choices_of(node));
        for choice in choices().filter(|&choice| !is_inner[choice as usize]) {
            let first = smaller.edges.len() as u32;
            smaller.edges.extend(
                process.edges_of(choice).iter().map(|(to, chance)| (merged[*to as usize], chance.clone())),
            );
            let edges = first..smaller.edges.len() as u32;
            budget
                .push(&mut smaller.choices, Choice { edges, ..process.choices[choice as usize].clone() })?;
        }
        if may_stay && choices().any(|choice| is_inner[choice as usize]) {
            let (cost, exit) = (zero.clone(), zero.of(1));
            let stay =
                Choice { cost, exit, leaves: true, is_free: true, size: 0.0, rounding: 0.0, edges: 0..0 };
            budget.push(&mut smaller.choices, stay)?;
        }
        budget.push(&mut smaller.firsts, budget.number(smaller.choices.len())?)?;
    }
    Ok((smaller, merged))
}
