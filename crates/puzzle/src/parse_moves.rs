//! Reads someone's moves, whose labels may fit more than one move.

use std::collections::{BTreeMap, HashMap};

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;
use bestplay_text::visible;

use super::{Case, Failure, Position, Step};

/// One way to read the text up to some place.
pub struct Reading {
    /// Where in the text it stops.
    pub at: usize,
    pub score: Score,
    pub length: usize,
    pub is_over: bool,
    /// The reading that this one extends, and by which move.
    last: Option<(usize, Step)>,
}

/// All readings, from the empty one on. Of those that reach the same position at the same place, only
/// the best is kept.
pub struct Readings<'a> {
    case: &'a dyn Case,
    /// With its runs written out, and one space between its words.
    text: String,
    start: Position,
    pub all: Vec<Reading>,
}

impl<'a> Readings<'a> {
    /// Reads labels between spaces or commas, or joined as the game's answer joins them.
    pub fn new(case: &'a dyn Case, start: Position, moves: &str, budget: &Budget) -> Result<Self, Failure> {
        let format = case.format();
        let text = spaced(&format.without_runs(moves)?);
        let scoring = case.scoring();
        let first = Reading {
            at: 0,
            score: scoring.start(),
            length: 0,
            is_over: case.is_over(&start, budget)?,
            last: None,
        };
        let mut readings = Readings { case, text, start, all: vec![first] };
        // By place in the text: the readings still to extend, and the best one for each position.
        let mut places = BTreeMap::from([(0, (vec![0], HashMap::<_, usize>::new()))]);
        while let Some(mut place) = places.first_entry() {
            let Some(index) = place.get_mut().0.pop() else {
                place.remove();
                continue;
            };
            budget.check()?;
            let Reading { at, ref score, length, is_over, .. } = readings.all[index];
            let score = score.clone();
            let steps = if is_over { Vec::new() } else { case.moves(readings.position(index), budget)? };
            let after = |label| after_label(&readings.text, at, label, &format.joint);
            let mut fitting = Vec::new();
            for step in &steps {
                fitting.extend(step.labels().filter_map(|label| Some((after(label)?, step.clone()))));
            }
            for (next, step) in fitting {
                let (waiting, best) = places.entry(next).or_default();
                let score = scoring.after(&score, step.points);
                let length = length + 1;
                let is_no_better = |&known: &usize| {
                    !scoring.prefers(&score, &readings.all[known].score)
                        || readings.comes_back(index, next, &step.to)
                };
                if best.get(&step.to).is_some_and(is_no_better) {
                    continue;
                }
                let is_over = case.is_over(&step.to, budget)?;
                best.insert(step.to.clone(), readings.all.len());
                waiting.push(readings.all.len());
                readings.all.push(Reading { at: next, score, length, is_over, last: Some((index, step)) });
            }
        }
        Ok(readings)
    }

    /// Whether the reading `index` has been at `position`, at the place `at` of the text. Moves with empty
    /// labels could go round a gaining cycle for ever.
    fn comes_back(&self, index: usize, at: usize, position: &Position) -> bool {
        let backwards = std::iter::successors(Some(index), |&index| Some(self.all[index].last.as_ref()?.0));
        backwards.take_while(|&index| self.all[index].at == at).any(|index| self.position(index) == position)
    }

    pub fn position(&self, index: usize) -> &Position {
        self.all[index].last.as_ref().map_or(&self.start, |(_, step)| &step.to)
    }

    pub fn steps(&self, index: usize) -> Vec<Step> {
        let before = |index: usize| self.all[index].last.as_ref();
        let backwards = std::iter::successors(before(index), |(index, _)| before(*index));
        let mut steps: Vec<_> = backwards.map(|(_, step)| step.clone()).collect();
        steps.reverse();
        steps
    }

    /// The readings that get furthest in the text.
    pub fn furthest(&self) -> Vec<usize> {
        let furthest = self.all.iter().map(|reading| reading.at).max();
        (0..self.all.len()).filter(|&index| Some(self.all[index].at) == furthest).collect()
    }

    /// Why the next word cannot follow the reading `index`, if there is one. `earlier` moves come before the text.
    pub fn refusal(&self, index: usize, earlier: usize, budget: &Budget) -> Result<Option<String>, Failure> {
        let Reading { at, length, is_over, .. } = self.all[index];
        let Some(word) = self.text[at..].split(' ').next().filter(|word| !word.is_empty()) else {
            return Ok(None);
        };
        let position = self.position(index);
        let legal = if is_over { None } else { Some(self.case.moves(position, budget)?) };
        Ok(Some(illegal_move(self.case, position, earlier + length + 1, word, legal.as_deref())))
    }
}

/// Why `word` cannot be move `number`, made at `position`. `legal` is `None` where the game is over.
pub fn illegal_move(
    case: &dyn Case,
    position: &Position,
    number: usize,
    word: &str,
    legal: Option<&[Step]>,
) -> String {
    const LISTED: usize = 12;
    let word = visible(&word.chars().take(40).collect::<String>());
    let Some(legal) = legal else {
        return format!("move {number}, `{word}`, comes after the end of the game");
    };
    let mut labels: Vec<_> =
        legal.iter().map(|step| if step.label.is_empty() { "(no label)" } else { &step.label }).collect();
    labels.dedup();
    let legal = match labels.len() {
        0 => "no move is".to_owned(),
        1..=LISTED => format!("the moves are {}", labels.join(", ")),
        all => format!("the moves are {} and {} more", labels[..LISTED].join(", "), all - LISTED),
    };
    format!("move {number}, `{word}`, is not legal at {}; {legal}", case.describe(position))
}

/// The words of `text` with one space between them, and a plain minus for a typeset one.
pub(super) fn spaced(text: &str) -> String {
    text.replace(['\u{2212}', '\u{2013}'], "-").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Where the text goes on, if it has `label` at `at`.
pub(super) fn after_label(text: &str, at: usize, label: &str, joint: &str) -> Option<usize> {
    let label = spaced(label);
    let rest = text[at..].strip_prefix(&label)?;
    let bare = rest.trim_start();
    let next = [joint.trim(), ",", ";"]
        .iter()
        .filter(|mark| !mark.is_empty())
        .find_map(|mark| bare.strip_prefix(mark));
    // A joint that could also begin a label, such as a minus, counts only where it touches this one.
    let next = next
        .filter(|_| bare.len() == rest.len() || !bare.starts_with(['-', '+']))
        .map_or(bare, str::trim_start);
    (joint.is_empty() || label.is_empty() || rest.is_empty() || next.len() < rest.len())
        .then_some(text.len() - next.len())
}
