//! The inputs to generate: those of the judge, unless a larger size is asked for.

use std::sync::LazyLock;

use bestplay_input::{Cases, Constraints, Field, Item, Magnitude, Schema, formula};

use super::JUDGES_END;

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let point = |name, slot| Field {
        magnitude: Some(Magnitude::Alone),
        usual: Some(JUDGES_END.into()),
        ..Field::numbers(name, slot, vec![], formula(|_| 0), formula(|_| i64::MAX))
    };
    Schema {
        cases: Cases::One,
        framing: None,
        items: vec![Item::Line(vec![point("n", 0), point("k", 1)])],
        slots: 2,
        constraints: Constraints::default(),
        implied: Vec::new(),
        lengths: Vec::new(),
    }
});
