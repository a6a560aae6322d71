//! The first play with a known cost, by trying the moves in their order. There must be no cycle of free moves.

use bestplay_jit::offers::EXTRA_WORDS;

use super::Shared;
use super::fronts::{Fronts, Standing};
use super::outlook::{Prospect, Stop};
use crate::word_space::each_offer;

/// A position of the present play.
struct Frame {
    cost: i64,
    /// Where its words begin on the stack. Its offers follow them.
    start: usize,
    tried: u32,
}

/// No play may cost less than `total`. A label of `cheaper` shows that a dearer way to no better a position is on no best play.
pub(super) fn first_play(
    shared: &mut Shared,
    total: i64,
    cheaper: Option<Fronts>,
) -> Result<Option<Vec<u32>>, Stop> {
    let budget = shared.budget;
    let mut position = shared.space.start_words().to_vec();
    let words = position.len();
    let mut cheaper = cheaper.map(Fronts::keeping_ties);
    let mut failed = Fronts::new(&shared.splitter, words, true);
    let (mut frames, mut stack) = (Vec::<Frame>::new(), Vec::new());
    // The cost of the play so far, and whether its last move has finished the game.
    let (mut cost, mut is_finished) = (0, false);
    loop {
        let mut prospect = if is_finished { Prospect::Over } else { Prospect::Hopeless };
        if !is_finished && let Some(derived) = shared.outlook.derived(&position) {
            let is_beaten = cheaper.as_mut().is_some_and(|fronts| {
                matches!(fronts.standing(&position, cost), Standing::Dearer | Standing::Dominated)
            });
            if !is_beaten && matches!(failed.standing(&position, cost), Standing::New) {
                prospect = shared.outlook.prospect(&position, derived)?;
            }
        }
        match prospect {
            Prospect::Over if cost == total => {
                return Ok(Some(frames.iter().map(|it| it.tried - 1).collect()));
            }
            Prospect::Over if cost < total => return Err(super::LOST_PLAY),
            Prospect::Open(rest) if !shared.outlook.has_bound() || cost.saturating_add(rest) <= total => {
                budget.push(&mut frames, Frame { cost, start: stack.len(), tried: 0 })?;
                stack.extend_from_slice(&position);
                shared.outlook.list(&position, &mut stack)?;
                shared.positions += 1;
                shared.count_visit(std::mem::take(&mut failed.compared))?;
            }
            _ => {}
        }
        (cost, is_finished) = loop {
            let Some(frame) = frames.last_mut() else { return Ok(None) };
            let (at, offers) = stack[frame.start..].split_at(words);
            let untried = &offers[frame.tried as usize * (words + EXTRA_WORDS)..];
            if let Some((next, points)) = each_offer(untried, words).next() {
                frame.tried += 1;
                position.copy_from_slice(next.unwrap_or(at));
                break (shared.outlook.after(frame.cost, points)?, next.is_none());
            }
            failed.add(at, (frame.cost, 0), |_, _| {}, budget)?;
            stack.truncate(frame.start);
            frames.pop();
        };
    }
}
