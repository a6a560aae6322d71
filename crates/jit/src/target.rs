//! What both back ends are told of the code that they are to make.

use bestplay_compiler::ir::{For, Op};

/// A longer loop looks at the limits as it goes.
const MOST_ROUNDS_AHEAD: i64 = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Test,
    Moves { has_room: bool },
}

#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(crate) purpose: Purpose,
    /// Of a position in a list.
    pub(crate) bytes: usize,
    pub(crate) checks_memory: bool,
}

/// The rounds of an innermost loop that only a fault can end early. Counted at once, they leave no call in it, and so
/// its values stay in registers.
pub(crate) fn rounds_known_ahead(each: &For) -> Option<i64> {
    let (low, high) = each.fixed_range()?;
    let [Op::Round, rest @ ..] = &each.body[..] else { return None };
    let is_plain =
        |op: &Op| matches!(op, Op::Let(..) | Op::Declare(..) | Op::Set(..) | Op::Store(..) | Op::Check(_));
    let last = high.checked_sub(low).filter(|&last| last < MOST_ROUNDS_AHEAD)?;
    rest.iter().all(is_plain).then_some(last + 1)
}
