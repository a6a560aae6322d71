//! What `solve` and `count` say of the values of `for each`, beside their answers.

use bestplay_puzzle::{Each, EachValue};
use bestplay_text::plural;
use serde_json::Value;

use super::{Status, tell};

/// The values of one case for which no play ends the game, and the rules have no answer.
#[derive(Default)]
pub(super) struct Unanswered {
    first: Option<EachValue>,
    count: usize,
}

impl Unanswered {
    pub(super) fn add(&mut self, value: EachValue) {
        self.first.get_or_insert(value);
        self.count += 1;
    }

    /// Says so in one line, if there are any. The case has `index` others before it.
    pub(super) fn status(self, each: &dyn Each, index: usize, cases: usize) -> Status {
        let Some(first) = self.first else { return Status::Done };
        let case = if cases > 1 { format!("case {}: ", index + 1) } else { String::new() };
        let more = if self.count > 1 {
            format!(", nor for {}", plural(self.count - 1, "more value"))
        } else {
            String::new()
        };
        tell(bestplay_text::printable(&format!(
            "{case}no play ends the game for {}{more}",
            each.in_words(first)
        )));
        Status::No
    }
}

/// `object` with the key `each`, if there is a value.
pub(super) fn with_value(mut object: Value, value: Option<EachValue>) -> Value {
    if let Some(value) = value {
        object["each"] = value.to_string().into();
    }
    object
}
