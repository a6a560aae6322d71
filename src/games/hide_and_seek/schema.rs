//! The inputs to generate: those of the judge, unless a larger size is asked for.

use std::sync::LazyLock;

use bestplay_input::{Field, Item, Magnitude, Schema, formula};

use super::JUDGES_END;
use crate::games::built_in::schema;

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let point = |name, slot| Field {
        magnitude: Some(Magnitude::Alone),
        usual: Some(JUDGES_END.into()),
        ..Field::numbers(name, slot, vec![], formula(|_| 0), formula(|_| i64::MAX))
    };
    schema(vec![Item::Line(vec![point("n", 0), point("k", 1)])], 2, Vec::new())
});
