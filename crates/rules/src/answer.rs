//! The format of one case's answer.

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Facts;
use bestplay_input::Framing;
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_language::program::{Expression, Fact, Kind, Part, Program, Text};
use bestplay_puzzle::{Branching, Extremes, Failure, Format, Piece};

use super::counting::counting;

/// `case` counts from 1.
pub(super) fn format(
    rules: &Arc<CheckedRules>,
    instance: &Arc<Instance>,
    case: usize,
    budget: &Budget,
) -> RunResult<Format> {
    let Program { answer, chance, players, .. } = &rules.program;
    let is_under_stuck = players.as_ref().is_some_and(|players| players.stuck.is_some());
    let piece = |Part { text, reads, .. }: &Part| match text {
        Text::Plain(text) => Piece::Text(text.clone()),
        Text::Play => Piece::Play,
        Text::Value(Expression { kind: Kind::Fact(Fact::Best), .. }, _) => Piece::Best,
        Text::Value(Expression { kind: Kind::Fact(Fact::Count), .. }, _) => Piece::Count,
        // A draw may have no length.
        Text::Value(Expression { kind: Kind::Fact(Fact::Length), .. }, _) if !is_under_stuck => Piece::Length,
        _ if answer.within.is_some() && !reads.contains(&Fact::Length) => {
            near(rules, instance, case, text.clone())
        }
        _ => {
            let texts = filler(rules, instance, case, vec![text.clone()]);
            Piece::Hole {
                reads_length: reads.contains(&Fact::Length),
                is_constant: reads.iter().all(|&fact| fact == Fact::Case),
                fill: Arc::new(move |facts, budget| Ok(texts(facts, budget)?.concat())),
            }
        }
    };
    let pieces = |parts: &Vec<Part>| parts.iter().map(piece).collect();
    let has_play_in_branch = |part: &Part| !matches!(part.text, Text::Play) && part.text.most_plays() > 0;
    let branching = answer.parts.iter().any(has_play_in_branch).then(|| Branching {
        most_plays: answer.parts.iter().map(|part| part.text.most_plays()).sum(),
        reads_length: answer.parts.iter().any(|part| part.reads.contains(&Fact::Length)),
        texts: Arc::new(filler(
            rules,
            instance,
            case,
            answer.parts.iter().map(|part| part.text.clone()).collect(),
        )),
    });

    let reads = |parts: &[Part], fact| parts.iter().any(|part| part.reads.contains(&fact));
    let mut texts = [&answer.parts].into_iter().chain(&answer.otherwise).chain(&answer.note);
    let has_count = texts.any(|parts| reads(parts, Fact::Count));
    let needs = has_count.then(|| counting(&rules.program, &instance.values, budget)).transpose()?;
    let (counting, modulus) = needs.unzip();
    Ok(Format {
        pieces: if branching.is_some() { Vec::new() } else { pieces(&answer.parts) },
        branching,
        joint: answer.joint.clone(),
        otherwise: answer.otherwise.as_ref().map(pieces),
        unbounded: answer.unbounded.as_ref().map(pieces),
        note: answer.note.as_ref().map(pieces),
        run_labels: run_labels(&rules.program),
        counting,
        modulus: modulus.flatten(),
        extremes: Extremes {
            shortest: reads(&answer.parts, Fact::Shortest),
            longest: reads(&answer.parts, Fact::Longest),
        },
        reads_move: reads(&answer.parts, Fact::Move),
        has_chance: chance.is_some(),
        has_players: players.is_some(),
        is_probability: chance.as_ref().is_some_and(|chance| chance.probability.is_some() || is_under_stuck),
        length_is_best: rules.program.scores[0].counts_moves() && chance.is_none() && players.is_none(),
    })
}

fn near(rules: &Arc<CheckedRules>, instance: &Arc<Instance>, case: usize, hole: Text) -> Piece {
    let (rules, instance) = (Arc::clone(rules), Arc::clone(instance));
    Piece::Near(Arc::new(move |facts, budget| {
        let mut machine = Machine::new(&rules.program, &instance, budget);
        machine.facts = Some((facts, case));
        let mut text = String::new();
        machine.write(&hole, &mut text).map_err(|run_error| rules.refusal(run_error))?;
        let tolerated = machine.tolerated.filter(|(number, _)| *number == text).map(|(_, numbers)| numbers);
        Ok((text, tolerated))
    }))
}

/// What fills in `parts` from the facts, and gives the texts before, between and after the plays in them.
fn filler(
    rules: &Arc<CheckedRules>,
    instance: &Arc<Instance>,
    case: usize,
    parts: Vec<Text>,
) -> impl Fn(&Facts, &Budget) -> Result<Vec<String>, Failure> + use<> {
    let rules = Arc::clone(rules);
    let instance = Arc::clone(instance);
    move |facts, budget| {
        let mut texts = vec![String::new()];
        for part in &parts {
            let mut machine = Machine::new(&rules.program, &instance, budget);
            machine.facts = Some((facts, case));
            machine.write_around_plays(part, &mut texts).map_err(|run_error| rules.refusal(run_error))?;
        }
        Ok(texts)
    }
}

/// The format of `cases xsb` has runs in its solutions too. They have one reading if every label is a fixed letter.
fn run_labels(program: &Program) -> Option<String> {
    if program.framing != Some(Framing::Xsb) {
        return None;
    }
    let mut letters = String::new();
    for made in &program.moves {
        for label in [&made.label].into_iter().chain(made.second_label.as_ref().map(|(label, _)| label)) {
            let [Text::Plain(label)] = &label[..] else { return None };
            letters.push(label.parse().ok().filter(|letter: &char| letter.is_alphabetic())?);
        }
    }
    Some(letters)
}
