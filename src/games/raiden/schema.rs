//! The inputs to generate.

use std::sync::LazyLock;

use bestplay_input::{Extent, Field, Item, Length, Magnitude, Schema, formula};
use bestplay_text::Diagnostic;

use super::read::MOST_LANES;
use super::rules::BOMB;
use crate::games::built_in::schema;

const WIDTH: usize = 0;
const SKY: usize = 2;

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let number = |name, slot, extents, low: i64, high: i64| {
        Field::numbers(name, slot, extents, formula(move |_| low), formula(move |_| high))
    };
    let width = Field { is_size: true, usual: Some(20), ..number("width", WIDTH, vec![], 1, MOST_LANES) };
    let cover = Field {
        usual: Some(20),
        magnitude: Some(Magnitude::Alone),
        ..number("cover", 1, vec![], 0, i64::MAX)
    };
    let extents =
        [None, Some(formula(|values| values.get(WIDTH)))].map(|high| Extent { low: formula(|_| 1), high });
    let has_start = Item::Define(Box::new(|values, settings, _| match settings.get("start").unwrap_or(0) {
        start if (0..=values.get(WIDTH)).contains(&start) => Ok(()),
        start => Err(Diagnostic::new(format!("start={start} is outside the sky"))
            .help("--size allows wider skies")
            .into()),
    }));
    let items = vec![
        Item::Line(vec![width, cover]),
        has_start,
        Item::Line(vec![number("sky", SKY, extents.into(), 0, BOMB.into())]),
    ];
    schema(items, 3, vec![Length { array: SKY, axis: 1, size: Some(WIDTH), more: 0 }])
});
