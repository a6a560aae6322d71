//! Whether two players can keep to some positions of a component for ever, whatever is rolled.

use bestplay_base::budget::{Budget, Stopped};

use crate::component::Member;
use crate::model::{END, Entry, Link, Trail, moves};

/// A cycle among such positions, if there are any. `place_of` gives the place of a position among the members, if it is one.
pub(crate) fn endless_cycle(
    members: &[Member],
    entries: &[Entry],
    place_of: impl Fn(u32) -> Option<usize>,
    budget: &Budget,
) -> Result<Option<Trail>, Stopped> {
    let target = |entry: &Entry| if entry.to == END { None } else { place_of(entry.to) };
    // The first outcome of a move that keeps to the positions that `may_stay`: its number, and where it leads.
    let way_on = |member: &Member, may_stay: &dyn Fn(usize) -> bool| {
        let mut number = 0;
        for made in moves(&entries[member.entries.clone()]) {
            let outcomes = || made.iter().filter(|entry| entry.link != Link::Same);
            if outcomes().all(|entry| target(entry).is_some_and(may_stay)) {
                return Some(number).zip(target(&made[0]));
            }
            number += outcomes().count() as u32;
        }
        None
    };
    if members.iter().all(|member| way_on(member, &|_| true).is_none()) {
        return Ok(None);
    }

    let mut may_stay = budget.filled(true, members.len())?;
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        budget.check()?;
        for place in (0..members.len()).rev().chain(0..members.len()) {
            if may_stay[place] && way_on(&members[place], &|to| may_stay[to]).is_none() {
                (may_stay[place], has_changed) = (false, true);
            }
        }
    }

    let mut steps_before = budget.filled(None, members.len())?;
    let mut trail = Trail::new();
    let mut next = may_stay.iter().position(|&stays| stays);
    while let Some(place) = next {
        if let Some(first) = steps_before[place].replace(trail.len()) {
            return Ok(Some(trail.split_off(first)));
        }
        let step = way_on(&members[place], &|to| may_stay[to]);
        trail.extend(step.map(|(number, _)| (members[place].position, number)));
        next = step.map(|(_, to)| to);
    }
    Ok(None)
}
