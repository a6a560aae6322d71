//! Lists every play of a game with parts, by recursion over the interpreter.

use bestplay_base::plays::Score;
use bestplay_language::interpreter::Machine;
use bestplay_puzzle::{MovePoints, Playable};

use crate::RulesCase;
use crate::tests::budget;

const MOST_PLAYS: usize = 4000;

/// The label and the points of each move, in preorder.
type Play = Vec<(String, MovePoints)>;
type Labels = Vec<String>;

#[derive(Debug, PartialEq)]
pub(super) enum Failed {
    Error,
    Cycle,
    TooMany,
}

/// The best score, and the labels of all plays that have it, in order.
pub(super) fn best_plays(case: &RulesCase) -> Result<Option<(Score, Vec<Labels>)>, Failed> {
    let instance = &case.instance;
    let parts = match &instance.start_parts {
        Some(parts) => parts.iter().map(Vec::from).collect(),
        None => vec![instance.start.clone()],
    };
    let scoring = case.scoring();
    let score = |play: &Play| {
        let mut score = scoring.start();
        for (_, points) in play {
            let worst = score.first.clone();
            score = scoring.after(&score, *points);
            if scoring.has_bottleneck() && scoring.aim().prefers(&score.first, &worst) {
                score.first = worst;
            }
        }
        score
    };
    let plays = followed_by(Vec::new(), &parts, case, &mut Vec::new())?;
    let best = plays
        .iter()
        .map(score)
        .reduce(|best, other| if scoring.prefers(&other, &best) { other } else { best });
    Ok(best.map(|best| {
        let plays = plays.iter().filter(|play| score(play) == best);
        let labels = plays.map(|play| play.iter().map(|(label, _)| label.clone()).collect()).collect();
        (best, labels)
    }))
}

/// `first`, and then each way to play all `parts`.
fn followed_by(
    first: Play,
    parts: &[Vec<i64>],
    case: &RulesCase,
    open: &mut Vec<Vec<i64>>,
) -> Result<Vec<Play>, Failed> {
    let mut plays = vec![first];
    for part in parts {
        let own = plays_of(part, case, open)?;
        if plays.len() * own.len() > MOST_PLAYS {
            return Err(Failed::TooMany);
        }
        plays = plays.iter().flat_map(|play| own.iter().map(|more| [&play[..], more].concat())).collect();
        if plays.is_empty() {
            break;
        }
    }
    Ok(plays)
}

fn plays_of(state: &[i64], case: &RulesCase, open: &mut Vec<Vec<i64>>) -> Result<Vec<Play>, Failed> {
    if open.iter().any(|above| above == state) {
        return Err(Failed::Cycle);
    }
    let budget = budget(None);
    let mut machine = Machine::new(&case.rules.program, &case.instance, &budget);
    machine.set_state(state);
    if machine.is_over().map_err(|_| Failed::Error)? {
        return Ok(vec![Vec::new()]);
    }
    let mut moves = Vec::new();
    let listed = machine.each_move(&mut |machine, made, _| {
        let parts: Vec<_> = machine.parts().map(Vec::from).collect();
        moves.push(((machine.label(made)?, MovePoints(machine.points)), parts));
        Ok(false)
    });
    listed.map_err(|_| Failed::Error)?;

    open.push(state.to_vec());
    let mut plays = Vec::new();
    for (made, parts) in moves {
        plays.extend(followed_by(vec![made], &parts, case, open)?);
    }
    open.pop();
    if plays.len() > MOST_PLAYS { Err(Failed::TooMany) } else { Ok(plays) }
}
