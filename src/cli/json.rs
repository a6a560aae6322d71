//! Answers as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::Score;
use bestplay_puzzle::{Play, Scoring};
use bestplay_text::with_point;
use dashu_int::IBig;
use serde_json::{Value, json};

use super::listener;

/// A longer play is `null`: it may have more moves than any reader could hold.
const LONGEST_PLAY: u32 = 1_000_000;
pub(super) const UNBOUNDED: &str = "unbounded";
const MORE_PLACES_OF_BOUNDS: usize = 12;

/// A score or a count, as a string, since they outgrow the numbers of most JSON readers.
pub(super) fn decimal(number: Option<impl Display>) -> Value {
    number.map(|number| number.to_string()).into()
}

/// An object with the first score as `best`, and all as `scores` if there are several. With two players, `best` is that of the start.
pub(super) fn best(scoring: &Scoring, best: Option<&Score>) -> Value {
    if let Some(mean) = best.and_then(|best| best.mean.as_ref()) {
        let places = mean.text.split_once('.').map_or(0, |(_, places)| places.len()) + MORE_PLACES_OF_BOUNDS;
        let scale = IBig::from(10).pow(places);
        let [low, high] =
            [(&mean.low * &scale).floor(), (&mean.high * &scale).ceil()].map(|it| with_point(it, places));
        return json!({ "best": mean.text, "low": low, "high": high });
    }
    let mut object = json!({ "best": decimal(best.map(|best| &best.first)) });
    if let Some((best, verdict)) = best.and_then(|best| Some((best, best.verdict.as_ref()?))) {
        if !verdict.has_score {
            object = json!({});
        }
        object["winner"] = scoring.winner(best).into();
        if let Some(grundy) = verdict.grundy {
            object["grundy"] = decimal(Some(grundy));
        }
    }
    add_scores(&mut object, "scores", scoring, best);
    object
}

/// The same for an unbounded game. `settled` has the scores before the unbounded one, if any.
pub(super) fn unbounded(scoring: &Scoring, settled: Option<&Score>) -> Value {
    let mut object = json!({ "best": UNBOUNDED });
    if scoring.has_several() {
        object["scores"] = by_name(scoring, settled);
    }
    object
}

/// Does nothing unless there are several.
pub(super) fn add_scores(object: &mut Value, key: &str, scoring: &Scoring, score: Option<&Score>) {
    if scoring.has_several() {
        object[key] = score.map(|score| by_name(scoring, Some(score))).into();
    }
}

/// The score after those that are settled is unbounded, and any after that have no value.
fn by_name(scoring: &Scoring, settled: Option<&Score>) -> Value {
    let values = settled.into_iter().flat_map(Score::iter).map(|value| decimal(Some(value)));
    let values = values.chain([UNBOUNDED.into()]).chain(std::iter::repeat(Value::Null));
    scoring.units().zip(values).collect()
}

/// It may be large, so assign it to its key: `json!` would copy it.
pub(super) fn play(play: Option<&Play>, budget: &Budget) -> Result<Value, Stopped> {
    let Some(play) = play.filter(|play| play.route.length() <= LONGEST_PLAY.into()) else {
        return Ok(Value::Null);
    };
    let mut labels = Vec::new();
    for label in play.labels() {
        budget.pace(labels.len())?;
        budget.push(&mut labels, label.into())?;
    }
    Ok(Value::Array(labels))
}

/// Under `--stats`, the object gains those of the searches since the last one.
pub(super) fn write(out: &mut dyn Write, mut object: Value) -> io::Result<()> {
    if let Some(stats) = listener::take_json() {
        object["stats"] = stats;
    }
    writeln!(out, "{object}")
}
