//! From the values of positions to those of moves: what each comes to, and what it loses against the best.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::sync::Arc;

use bestplay_base::plays::{Score, Verdict};
use bestplay_base::tally::Counting;
use bestplay_language::interpreter::Interval;
use bestplay_language::program::{AGAIN, Notation};
use bestplay_text::abridged;
use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::{Alternative, Atlas, Kind, Merit};
use crate::{Case, MovePoints, Scoring, Worth};

const PLACES_OF_A_LOSS: usize = 6;

pub(super) fn weigh(atlas: &mut Atlas, case: &dyn Case) {
    let counting = case.format().counting_in_tables();
    for entry in 0..atlas.entries.len() {
        let Some(mut moves) = atlas.entries[entry].moves.take() else { continue };
        for alternative in &mut moves {
            if atlas.kind != Kind::Chance {
                alternative.worth = total(atlas, alternative, case.has_parts(), &counting);
            }
            if let (Some(best), Some(own)) = (&atlas.entries[entry].worth, &alternative.worth)
                && alternative.merit == Merit::Unknown
            {
                alternative.merit = merit(atlas, best, own, atlas.entries[entry].hint.is_some());
            }
        }
        let entry = &mut atlas.entries[entry];
        entry.hint = entry.hint.or(moves.iter().position(|it| it.merit == Merit::Best));
        entry.moves = Some(moves);
    }
    if atlas.kind != Kind::Players && !case.has_parts() {
        hint_shortest_ways(atlas);
    }
}

/// What a move with one outcome comes to. `None` if the value of some part is not known.
fn total(atlas: &Atlas, alternative: &Alternative, has_parts: bool, counting: &Counting) -> Option<Worth> {
    let worths: Vec<_> =
        alternative.parts[0].iter().map(|&part| atlas.entries[part].worth.as_ref()).collect();
    if worths.contains(&Some(&Worth::NoPlay)) {
        return Some(Worth::NoPlay);
    }
    let worths: Vec<&Worth> = worths.into_iter().collect::<Option<_>>()?;
    let Some(rests) = worths.into_iter().map(Worth::score).collect::<Option<Vec<_>>>() else {
        return Some(Worth::Unbounded);
    };
    let (scoring, points) = (&atlas.scoring, alternative.choice.branches[0].points);
    Some(Worth::Is(match atlas.kind {
        Kind::Count => {
            let product = rests
                .iter()
                .fold(UBig::ONE, |product, rest| counting.reduce(product * (&rest.first).unsigned_abs()));
            IBig::from(product).into()
        }
        Kind::Players if has_parts => nim_sum(&rests),
        Kind::Players => for_mover(scoring, points, rests.first().copied()),
        Kind::Score | Kind::Chance => {
            rests.into_iter().fold(scoring.after(&scoring.start(), points), |so_far, rest| {
                let joined = scoring.joined(&so_far, rest);
                // The worst of the parts is the bottleneck.
                let is_milder =
                    scoring.has_bottleneck() && scoring.aim().prefers(&joined.first, &so_far.first);
                if is_milder { Score { first: so_far.first, ..joined } } else { joined }
            })
        }
    }))
}

/// A move wins if the Grundy numbers that it leaves cancel.
fn nim_sum(rests: &[&Score]) -> Score {
    let sum =
        rests.iter().filter_map(|rest| rest.verdict.as_ref()?.grundy).fold(0, |sum, grundy| sum ^ grundy);
    let first = if sum == 0 { IBig::ONE } else { IBig::NEG_ONE };
    with_verdict(first, None)
}

/// `rest` belongs to whoever moves next.
fn for_mover(scoring: &Scoring, MovePoints(points): MovePoints, rest: Option<&Score>) -> Score {
    let onward =
        rest.map_or(IBig::ZERO, |rest| if points[AGAIN] == 1 { rest.first.clone() } else { -&rest.first });
    let first = onward + points[0];
    if !scoring.is_under_stuck() {
        return first.into();
    }
    let length = rest.map_or(Some(0), |rest| rest.verdict.as_ref()?.length).filter(|_| first != IBig::ZERO);
    with_verdict(first, length.map(|length| length + 1))
}

fn with_verdict(first: IBig, length: Option<u64>) -> Score {
    let verdict = Verdict {
        result: first.cmp(&IBig::ZERO),
        has_score: false,
        length,
        grundy: None,
        first_moves: Vec::new(),
    };
    Score { verdict: Some(Arc::new(verdict)), ..first.into() }
}

/// With chance or two players an adviser has marked the best moves, if the position `has_hint`.
fn merit(atlas: &Atlas, best: &Worth, own: &Worth, has_hint: bool) -> Merit {
    let worse = |words: &str| Merit::Worse(words.to_owned());
    let (best, own) = match (best, own) {
        (_, Worth::NoPlay) => return worse("cannot finish"),
        (Worth::Is(best), Worth::Is(own)) => (best, own),
        _ => return Merit::Unknown,
    };
    match atlas.kind {
        Kind::Count => Merit::Best,
        Kind::Chance | Kind::Players if !has_hint => Merit::Unknown,
        Kind::Chance => {
            let Some((best, own)) = best.mean.as_ref().zip(own.mean.as_ref()) else { return Merit::Unknown };
            let gap = &best.low - &own.low;
            let loss =
                Interval { low: gap.clone(), high: gap }.abs().written(Notation::Places(PLACES_OF_A_LOSS));
            match loss.filter(|loss| loss.bytes().any(|digit| (b'1'..=b'9').contains(&digit))) {
                Some(loss) => Merit::Worse(format!("loses {loss}")),
                None => worse("loses very little"),
            }
        }
        Kind::Players if atlas.scoring.is_under_stuck() => {
            match (best.first.cmp(&IBig::ZERO), best.first == own.first) {
                (Ordering::Greater, true) => worse("wins later"),
                (Ordering::Greater, false) => worse("gives up the win"),
                (Ordering::Equal, _) => worse("gives up the draw"),
                (Ordering::Less, _) => worse("loses sooner"),
            }
        }
        Kind::Score | Kind::Players => {
            let mut scores = best.iter().zip(own.iter()).zip(atlas.scoring.units());
            match scores.find(|((best, own), _)| best != own) {
                None => Merit::Best,
                Some(((best, own), unit)) => {
                    let loss = abridged(&(best - own).unsigned_abs());
                    let is_plain = !atlas.scoring.has_several();
                    Merit::Worse(if is_plain {
                        format!("loses {loss}")
                    } else {
                        format!("loses {loss} in {unit}")
                    })
                }
            }
        }
    }
}

/// Free moves can make a cycle of best moves, so each hint becomes one that can bring an end nearer.
fn hint_shortest_ways(atlas: &mut Atlas) {
    let mut sources = vec![Vec::new(); atlas.entries.len()];
    let mut is_settled: Vec<bool> = atlas.entries.iter().map(|entry| entry.hint.is_none()).collect();
    let mut waiting: VecDeque<usize> = (0..atlas.entries.len()).filter(|&entry| is_settled[entry]).collect();
    for (from, entry) in atlas.entries.iter_mut().enumerate() {
        for (place, alternative) in
            entry.moves.iter().flatten().enumerate().filter(|(_, it)| it.merit == Merit::Best)
        {
            for parts in &alternative.parts {
                match parts.first() {
                    Some(&to) => sources[to].push((from, place)),
                    None if !std::mem::replace(&mut is_settled[from], true) => {
                        entry.hint = Some(place);
                        waiting.push_back(from);
                    }
                    None => {}
                }
            }
        }
    }
    while let Some(to) = waiting.pop_front() {
        for &(from, place) in &sources[to] {
            if !std::mem::replace(&mut is_settled[from], true) {
                atlas.entries[from].hint = Some(place);
                waiting.push_back(from);
            }
        }
    }
}

pub(super) fn brief(scoring: &Scoring, worth: &Worth) -> String {
    let score = match worth {
        Worth::NoPlay => return "\u{d7}".to_owned(),
        Worth::Unbounded => return "\u{221e}".to_owned(),
        Worth::Is(score) => score,
    };
    match (&score.mean, score.verdict.as_deref()) {
        (Some(mean), _) => {
            let places = if mean.text.find('.').is_some_and(|point| point > 1) { 2 } else { 3 };
            let value = Interval { low: mean.low.clone(), high: mean.low.clone() };
            value.written(Notation::Places(places)).unwrap_or_else(|| mean.text.clone())
        }
        (_, Some(Verdict { grundy: Some(grundy), .. })) => grundy.to_string(),
        (_, Some(verdict)) if scoring.is_under_stuck() => {
            let letter = score.winner().map_or("D", |winner| ["W", "L"][winner]);
            verdict.length.map_or(letter.to_owned(), |length| format!("{letter}{length}"))
        }
        _ => score.iter().map(abridged).collect::<Vec<_>>().join("/"),
    }
}
