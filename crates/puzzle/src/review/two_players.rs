//! The moves of both of two players, and the first that changed the result.

use bestplay_base::budget::Budget;
use bestplay_text::Diagnostic;

use super::{Mistake, Review, Turn};
use crate::parse_moves::{after_label, illegal_move, spaced};
use crate::{Adviser, Case, Failure, Offer, Play, Reach, Scoring, Standing, Step, adviser};

/// Unless it `searches`, it has no `best`, no `mistake` and no `way_on`.
pub(super) fn review(
    case: &dyn Case,
    moves: &str,
    searches: bool,
    budget: &Budget,
) -> Result<Review, Failure> {
    let (format, scoring) = (case.format(), case.scoring());
    let (Some(players), false) = (scoring.players(), format.has_chance) else {
        return Err(Diagnostic::new("a replay cannot serve a game with chance")
            .help("`play` says what each choice costs")
            .into());
    };
    let mut adviser = searches.then(|| adviser(case, Reach::Match, budget)).transpose()?;
    let mut standing = Standing::new(&case.openings(budget)?[0]);
    let best = adviser.as_deref_mut().map(|adviser| standing.outlook(case, adviser)).transpose()?;
    let mut review = Review {
        steps: Vec::new(),
        scores: vec![scoring.start()],
        is_finished: false,
        illegal: None,
        best,
        mistake: None,
        way_on: None,
        turns: Vec::new(),
    };
    let (text, mut at) = (spaced(moves), 0);
    let mut offers = standing.offers(case, budget)?;
    while at < text.len() {
        budget.check()?;
        let end_of = |offer: &Offer| {
            let names = [standing.name(offer), offer.choice.label.clone()];
            names
                .iter()
                .filter_map(|name| after_label(&text, at, name, &format.joint))
                .max()
                .filter(|&end| end > at)
        };
        let Some(end) = offers.iter().filter_map(end_of).max() else {
            let legal: Vec<Step> = offers.iter().map(|offer| step(&standing, offer, case)).collect();
            let (word, here) = (text[at..].split(' ').next().unwrap_or_default(), standing.parts.first());
            let legal = (!legal.is_empty()).then_some(&legal[..]);
            review.illegal =
                Some(illegal_move(case, here.unwrap_or(&case.start()), review.steps.len() + 1, word, legal));
            break;
        };
        let fitting: Vec<&Offer> = offers.iter().filter(|offer| end_of(offer) == Some(end)).collect();
        let offer = match adviser.as_deref_mut().filter(|_| review.mistake.is_none()) {
            Some(adviser) => review.judge(&standing, &fitting, &offers, case, adviser)?,
            None => fitting[0],
        };
        let after = standing.after(offer, &offer.choice.branches[0]);
        review.steps.push(step(&standing, offer, case));
        review.scores.push(after.lead.clone().into());
        review.turns.push(Turn {
            player: players.names[standing.mover].clone(),
            part: offer.part,
            after: after.describe(case),
        });
        (standing, at) = (after, end);
        offers = standing.offers(case, budget)?;
    }
    review.is_finished = offers.is_empty();
    if review.is_finished {
        review.scores[review.steps.len()] = standing.result(case, budget)?;
    }
    if let Some(adviser) = adviser.as_deref_mut() {
        review.way_on =
            Some((standing.outlook(case, adviser)?, best_move(&standing, &offers, case, adviser)?));
    }
    Ok(review)
}

impl Review {
    /// Of the moves whose labels are `fitting`, the player meant one that keeps the result. If none does, that is the mistake.
    fn judge<'o>(
        &mut self,
        standing: &Standing,
        fitting: &[&'o Offer],
        offers: &[Offer],
        case: &dyn Case,
        adviser: &mut dyn Adviser,
    ) -> Result<&'o Offer, Failure> {
        let mut left = None;
        for &offer in fitting.iter().rev() {
            left = Some(standing.after(offer, &offer.choice.branches[0]).outlook(case, adviser)?);
            if left == self.best {
                return Ok(offer);
            }
        }
        self.mistake = Some(Mistake {
            index: self.steps.len(),
            left,
            instead: best_move(standing, offers, case, adviser)?,
        });
        Ok(fitting[0])
    }
}

fn step(standing: &Standing, offer: &Offer, case: &dyn Case) -> Step {
    let branch = &offer.choice.branches[0];
    let to = branch.parts.first().cloned().unwrap_or_else(|| case.start());
    Step {
        number: offer.place as u32,
        label: standing.name(offer),
        other_label: None,
        stand_in: offer.choice.stand_in.clone(),
        points: branch.points,
        to,
    }
}

/// As a play, which is empty if the game is over.
fn best_move(
    standing: &Standing,
    offers: &[Offer],
    case: &dyn Case,
    adviser: &mut dyn Adviser,
) -> Result<Play, Failure> {
    let best = standing.best(offers, case, adviser)?;
    let names: Vec<String> = best.first().map(|&place| standing.name(&offers[place])).into_iter().collect();
    Ok(Play::new(vec![0; names.len()].into(), names))
}

pub(super) fn verdict(review: &Review, scoring: &Scoring) -> Vec<String> {
    let mut lines = vec![review.state(scoring)];
    if let Some(best) = &review.best {
        lines[0] += &format!("; with best play {}", scoring.result(best));
    }
    if let Some(Mistake { index, left: Some(left), instead }) = &review.mistake {
        let (label, player) = (&review.steps[*index].label, &review.turns[*index].player);
        let left = scoring.result(left);
        lines.push(format!(
            "move {}, `{label}` by {player}, is the first that changed the result: after it {left}",
            index + 1
        ));
        lines.push(format!("better as move {}: {}", index + 1, instead.brief()));
    }
    if let Some((outlook, next)) = review.way_on.as_ref().filter(|_| !review.is_finished) {
        lines.push(format!("from here {}; a best move is {}", scoring.result(outlook), next.brief()));
    }
    lines
}
