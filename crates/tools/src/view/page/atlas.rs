//! An atlas as data for a page. `atlas.js` has its type.

use std::collections::HashMap;

use bestplay_base::aim::Aim;
use bestplay_puzzle::atlas::{Atlas, Axis, Kind, Merit, Table};
use bestplay_puzzle::sheet::{ConstantCell, Sheet};
use bestplay_puzzle::{Case, Worth};
use serde_json::{Value, json};

use super::pool::{NONE, Pool, place_or_none};
use super::stage::Legs;
use crate::view::lines::shortened;

/// In place of a loss, or of the hint in a position that is over.
const BEST: i64 = -2;

pub(super) fn scoring_data(case: &dyn Case) -> Value {
    let (scoring, format) = (case.scoring(), case.format());
    let has_score = !scoring.is_nominal() && !scoring.is_under_stuck() && !format.is_probability;
    json!({
        "patterns": if has_score { scoring.patterns() } else { Vec::new() },
        "maximizes": scoring.aims().map(|aim| aim == Aim::Greatest).collect::<Vec<_>>(),
        "start": scoring.start().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "hasBottleneck": scoring.has_bottleneck(),
        "players": scoring.players().map(|players| players.names.each_ref().map(|name| shortened(name, 24))),
        "stuck": scoring.players().and_then(|players| players.stuck),
    })
}

pub(super) fn atlas_data(
    atlas: &Atlas,
    case: &dyn Case,
    table: Option<&Table>,
    sheet: &Sheet,
    legs: &Legs,
) -> Value {
    let cells: HashMap<ConstantCell, i64> = sheet.cells().map(|cell| cell.at).zip(0..).collect();
    let scores = if atlas.scoring.players().is_some() { 2 } else { atlas.scoring.units().count() };
    let (mut words, mut values, mut reads, mut effects) =
        (Pool::new(), Pool::new(), Pool::new(), Pool::new());
    let in_words = |worth: &Worth| match (atlas.kind, worth) {
        (Kind::Count, Worth::Unbounded) => "infinitely many".to_owned(),
        (Kind::Count, _) => atlas.brief(worth),
        _ => worth.in_words(&atlas.scoring),
    };
    let mut entries = Vec::new();
    for (from, entry) in atlas.entries.iter().enumerate() {
        let mut moves = Vec::new();
        for (place, alternative) in entry.moves().iter().enumerate() {
            let choice = &alternative.choice;
            let mut read: Vec<i64> =
                choice.reads.iter().map(|cell| cells.get(cell).copied().unwrap_or(NONE)).collect();
            read.sort_unstable();
            read.dedup();
            let mut packed = Vec::from(
                [
                    words.place(shortened(choice.shown(), 40)),
                    words.place(shortened(&choice.name, 40)),
                    alternative.worth.as_ref().map_or(NONE, |worth| words.place(in_words(worth))),
                    match &alternative.merit {
                        Merit::Unknown => NONE,
                        Merit::Best => BEST,
                        Merit::Worse(loss) => words.place(loss.clone()),
                    },
                    reads.place(read),
                ]
                .map(Value::from),
            );
            for (outcome, (branch, parts)) in choice.branches.iter().zip(&alternative.parts).enumerate() {
                let points: Vec<String> = branch.points.0[..scores].iter().map(i64::to_string).collect();
                let effect = effects.place((points, branch.chance.to_string(), branch.rolls.clone()));
                let leg = place_or_none(legs.of_outcomes.get(&[from, place, outcome]).copied());
                packed.push([effect, leg].into_iter().chain(parts.iter().map(|&part| part as i64)).collect());
            }
            moves.push(packed);
        }
        let value =
            entry.worth.as_ref().map_or(NONE, |worth| values.place([in_words(worth), atlas.brief(worth)]));
        entries.push(match &entry.moves {
            None => json!([value]),
            Some(_) => json!([value, if entry.is_over { BEST } else { place_or_none(entry.hint) }, moves]),
        });
    }
    let table_data = table.map(|table| table_data(atlas, table, &mut words));
    let text = |entry: &bestplay_puzzle::atlas::Entry| shortened(&case.describe(&entry.position), 120);
    json!({
        "kind": format!("{:?}", atlas.kind).to_lowercase(),
        "scoring": scoring_data(case),
        "hasParts": case.has_parts(),
        "hasDeal": atlas.entries.first().is_some_and(|entry| entry.is_deal),
        "isWhole": atlas.is_whole,
        "start": atlas.start,
        "entries": entries,
        "words": words.items,
        "values": values.items,
        "reads": reads.items,
        "effects": effects.items,
        "legs": legs.of_entries,
        "texts": table.is_none().then(|| atlas.entries.iter().map(text).collect::<Vec<_>>()),
        "table": table_data,
    })
}

fn table_data(atlas: &Atlas, table: &Table, words: &mut Pool<String>) -> Value {
    let best_unlisted: Vec<_> = (atlas.entries.iter().enumerate())
        .filter_map(|(place, entry)| Some((place, words.place(shortened(entry.best_unlisted.as_ref()?, 40)))))
        .collect();
    let short = |texts: &[String]| texts.iter().map(|text| shortened(text, 80)).collect::<Vec<_>>();
    let axis = |axis: &Axis| {
        let lists: Vec<_> =
            axis.lists.iter().map(|(name, items)| (shortened(name, 24), short(items))).collect();
        json!({ "name": shortened(&axis.name, 24), "values": short(&axis.values), "lists": lists })
    };
    json!({
        "axes": table.axes.iter().map(axis).collect::<Vec<_>>(),
        "down": table.down,
        "across": table.across,
        "places": table.places,
        "samples": atlas.samples.as_ref().map(|samples| &samples.rows),
        "bestUnlisted": best_unlisted,
        "firstSample": atlas.samples.as_ref().map_or(atlas.entries.len(), |samples| samples.first_entry),
    })
}
