//! Draws words. Letters drawn one by one never match each other for long, and so miss most mistakes.

use std::ops::RangeInclusive;

use bestplay_base::random::Random;
use bestplay_text::Diagnostic;

use super::distribution::{Distribution, shuffle};
use super::totals::shares;
use super::{Generator, MOST_DRAWN, Miss, USUAL_TOTAL, too_large};
use crate::schema::{Allowed, Field, Word};
use crate::values::Axis;

/// How long a word is at most where nothing says.
const USUAL_LENGTH: u64 = 200;

/// What the words of one case have in common.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// Places among the allowed characters. Empty for all of them, and `None` before the first word.
    alphabet: Option<Vec<u64>>,
    last_word: Vec<i64>,
}

impl Generator<'_> {
    pub(super) fn word(&mut self, field: &Field, word: &Word) -> Result<(), Miss> {
        let mut lengths = self.lengths(field, word)?;
        let demanded = field.demands.once.len() + field.demands.some.len();
        if !field.demands.once.iter().any(|once| field.demands.some.contains(once)) {
            lengths = (demanded as i64).clamp(*lengths.start(), *lengths.end())..=*lengths.end();
        }
        let lengths = self.within_size(field, word, self.bounds().lengths(field.slot, lengths));
        let distribution = Distribution::for_one(self.random);
        let len = self.length(lengths, &distribution, 0);
        let axes = vec![Axis { first: 1, len }];
        self.size(field, &axes)?;
        let allowed = self.allowed(field, len, None)?;
        let mut letters = self.vocabulary.word(len, &allowed, self.random);
        self.values.0[field.slot].axes.clone_from(&axes);
        self.admit_all(field, &mut letters)?;
        self.finish(field, &allowed, axes, &mut letters)
    }

    /// Returns the characters that it was drawn from, if it has any. `distribution` is that of the lengths.
    pub(super) fn word_on_line(
        &mut self,
        field: &Field,
        word: &Word,
        row: usize,
        attempt: usize,
        distribution: &mut Option<Distribution>,
    ) -> Result<Option<Allowed>, Miss> {
        let rows = self.values.0[field.slot].axes[0].len;
        let (least, mut most) = self.within_size(field, word, self.lengths(field, word)?).into_inner();
        if !self.scale.is_max && self.total.is_none() {
            most = most.min(least.saturating_add((USUAL_TOTAL / rows) as i64));
        }
        // Drawing the line again would only find shorter words, and fill the limit with those.
        if self.scale.is_max && self.total.is_none() && most as usize > MOST_DRAWN / rows {
            return Err(too_large(field));
        }
        let distribution = distribution.get_or_insert_with(|| match self.total {
            Some(total) => {
                let spare = total.saturating_sub((least as u64).saturating_mul(rows as u64));
                Distribution::Shares(shares(spare, rows as u64, self.random))
            }
            None => Distribution::for_one(self.random),
        });
        let lengths = Allowed::Range(least..=most);
        let len = match attempt {
            0..3 if self.total.is_some() => distribution.sample(&lengths, row, self.random) as usize,
            0..3 => self.length(least..=most, distribution, row),
            _ => Distribution::for_one(self.random).sample(&lengths, row, self.random) as usize,
        };
        let own = field.set_length(Some(row), len, &mut self.values, self.budget)?;
        self.values.0[field.slot].cells.truncate(own.start);
        self.make_room_on_line(field, &own, row)?;
        if len == 0 {
            return Ok(None);
        }
        self.budget.reserve::<[i64; 3]>(len)?;
        let allowed = self.allowed(field, len, None)?;
        // The few letters of the case may never give what an assumption needs.
        if attempt == 3 {
            self.vocabulary.alphabet = Some(Vec::new());
        }
        let letters = self.vocabulary.word(len, &allowed, self.random);
        self.values.0[field.slot].cells.push_all(letters.into_iter());
        Ok(Some(allowed))
    }

    /// The lengths that the declaration allows: at least one.
    fn lengths(&self, field: &Field, word: &Word) -> Result<RangeInclusive<i64>, Miss> {
        let (least, mut most) = word.allowed_lengths(&self.values, self.budget)?.into_inner();
        if field.demands.distinct {
            let letters = self.allowed(field, 1, None)?.last_index() + 1;
            most = most.min(letters as i64);
        }
        match least <= most {
            true => Ok(least..=most),
            false => Err(Diagnostic::new(format!("no length is left for the word `{}`", field.name)).into()),
        }
    }

    fn within_size(&self, field: &Field, word: &Word, lengths: RangeInclusive<i64>) -> RangeInclusive<i64> {
        let (least, most) = lengths.into_inner();
        let usual = (word.lengths.high.is_none() && most == i64::MAX).then_some(USUAL_LENGTH);
        let is_peak = self.scale.peak == Some(field.slot);
        let size = if is_peak { self.scale.size.or(usual) } else { self.scale.most_items(usual) };
        let size = size.and_then(|size| i64::try_from(size).ok());
        if is_peak && self.total.is_none() && self.slack == 0 {
            let most = most.min(size.unwrap_or(most)).max(least);
            return most..=most;
        }
        least..=size.map_or(most, |size| size.clamp(least, most))
    }

    fn length(&mut self, lengths: RangeInclusive<i64>, distribution: &Distribution, row: usize) -> usize {
        let as_before = self.vocabulary.last_word.len() as i64;
        let lengths = Allowed::Range(lengths);
        let last = lengths.last_index();
        let len = match self.scale.is_max {
            true => lengths.at(last - self.random.up_to(self.slack.min(last))),
            false if as_before > 0 && lengths.contains(as_before) && self.random.chance(25) => as_before,
            false => distribution.sample(&lengths, row, self.random),
        };
        len as usize
    }
}

impl Vocabulary {
    fn word(&mut self, len: usize, allowed: &Allowed, random: &mut Random) -> Vec<i64> {
        let alphabet = self.alphabet.get_or_insert_with(|| alphabet(allowed, random));
        let letters = Letters { alphabet, allowed };
        let can_borrow = !self.last_word.is_empty() && self.last_word.iter().all(|&it| allowed.contains(it));
        let word = match can_borrow && random.chance(50) {
            true => letters.like(&self.last_word, len, random),
            false => letters.fresh(len, random),
        };
        self.last_word.clone_from(&word);
        word
    }
}

fn alphabet(allowed: &Allowed, random: &mut Random) -> Vec<u64> {
    let last = allowed.last_index();
    let size = [2, 2, 3, 5][random.below(4) as usize];
    match random.below(10) {
        0..=3 => Vec::new(),
        4..=6 => (0..size).collect(),
        // The two ends are where a table by letter is too short.
        7 => vec![0, last],
        _ => (0..size).map(|_| random.up_to(last)).collect(),
    }
}

struct Letters<'a> {
    alphabet: &'a [u64],
    allowed: &'a Allowed,
}

impl Letters<'_> {
    fn one(&self, random: &mut Random) -> i64 {
        let last = self.allowed.last_index();
        let index = random.pick(self.alphabet).filter(|&index| index <= last);
        self.allowed.at(index.unwrap_or_else(|| random.up_to(last)))
    }

    fn any(&self, len: usize, random: &mut Random) -> Vec<i64> {
        (0..len).map(|_| self.one(random)).collect()
    }

    fn fresh(&self, len: usize, random: &mut Random) -> Vec<i64> {
        let mut word = match random.below(12) {
            0 => vec![self.one(random); len],
            1 | 2 => {
                let period = 2 + random.magnitude(len as u64 / 4) as usize;
                self.any(period, random).into_iter().cycle().take(len).collect()
            }
            3 | 4 => {
                let half = self.any(len.div_ceil(2), random);
                (0..len).map(|at| half[at.min(len - 1 - at)]).collect()
            }
            5 => self.runs(len, random),
            6 => {
                let mut word = self.any(len, random);
                word.sort_unstable();
                word
            }
            _ => return self.any(len, random),
        };
        // One flaw in a pattern is the worst case of many searches.
        if len > 0 && random.chance(25) {
            let anywhere = random.below(len as u64) as usize;
            word[[0, len - 1, anywhere][random.below(3) as usize]] = self.one(random);
        }
        word
    }

    fn runs(&self, len: usize, random: &mut Random) -> Vec<i64> {
        let longest = 1 + random.magnitude(len as u64);
        let mut word = Vec::with_capacity(len);
        while word.len() < len {
            let end = word.len() + 1 + random.up_to(longest) as usize;
            word.resize(end.min(len), self.one(random));
        }
        word
    }

    /// A word that shares much with `model`, which is not empty.
    fn like(&self, model: &[i64], len: usize, random: &mut Random) -> Vec<i64> {
        let mut model = model.to_vec();
        let anywhere = random.below(model.len() as u64) as usize;
        match random.below(10) {
            0 => model.reverse(),
            1 => model.rotate_left(anywhere),
            2 => shuffle(&mut model, random),
            _ => {}
        }
        let mut word = self.resized(&model, len, random);
        if len > 0 && random.chance(60) {
            for _ in 0..=random.magnitude(len as u64 / 8).min(64) {
                let from = random.below(len as u64) as usize;
                let to = if random.chance(50) { from } else { random.below(len as u64) as usize };
                word.remove(from);
                word.insert(to, self.one(random));
            }
        }
        word
    }

    /// The shorter of `model` and the result is a substring of the other, or a subsequence.
    fn resized(&self, model: &[i64], len: usize, random: &mut Random) -> Vec<i64> {
        let longer = len.max(model.len());
        let shorter = len.min(model.len());
        let mut is_shared = vec![false; longer];
        let spare = longer - shorter;
        let anywhere = random.up_to(spare as u64) as usize;
        let start = [0, spare, anywhere][random.below(3) as usize];
        is_shared[start..start + shorter].fill(true);
        if random.chance(50) {
            shuffle(&mut is_shared, random);
        }
        let places = (0..longer).filter(|&at| is_shared[at]);
        if len <= model.len() {
            return places.map(|at| model[at]).collect();
        }
        let mut word = self.any(len, random);
        for (at, &letter) in places.zip(model) {
            word[at] = letter;
        }
        word
    }
}
