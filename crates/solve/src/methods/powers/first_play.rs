//! A semiring that keeps the first of the best plays, as a word of a straight-line grammar.
//!
//! Once the plays from one place are known, each becomes a new symbol, and those are numbered in the order of the plays. None of
//! the plays begins another, so words of such symbols compare as their moves would. A product of matrices then compares words of
//! two symbols, however long the plays are.

use std::cell::RefCell;

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_language::limits::MOVES;

use crate::methods::semiring::{Semiring, Value};

/// Below this, a symbol is 1 more than the number of a move.
const FIRST_RULE: u32 = MOVES as u32 + 1;

/// Most words fit their head, which is padded with 0.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Word {
    head: [u32; 2],
    tail: Vec<u32>,
}

impl Word {
    fn of(symbol: u32) -> Word {
        Word { head: [symbol, 0], tail: Vec::new() }
    }

    fn symbols(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.head.iter().chain(&self.tail).copied().filter(|&symbol| symbol != 0)
    }
}

#[derive(Default)]
pub(super) struct FirstPlay {
    /// What each symbol from [`FIRST_RULE`] on stands for, and how many moves that makes.
    rules: RefCell<Vec<(Word, usize)>>,
}

impl FirstPlay {
    /// A length past a word is given as the largest, for which there is never room.
    fn length(&self, word: &Word) -> usize {
        let rules = self.rules.borrow();
        let length = |symbol: u32| symbol.checked_sub(FIRST_RULE).map_or(1, |rule| rules[rule as usize].1);
        word.symbols().map(length).fold(0, usize::saturating_add)
    }

    pub(super) fn moves(&self, word: &Word, budget: &Budget) -> Result<Vec<u32>, Stopped> {
        let rules = self.rules.borrow();
        let mut moves = Vec::new();
        budget.number(self.length(word))?;
        budget.grow(&mut moves, self.length(word))?;
        let mut waiting: Vec<u32> = word.symbols().rev().collect();
        while let Some(symbol) = waiting.pop() {
            match symbol.checked_sub(FIRST_RULE).map(|rule| &rules[rule as usize]) {
                // A play that has ended still goes through all later stages.
                Some((_, 0)) => {}
                Some((word, _)) => waiting.extend(word.symbols().rev()),
                None => {
                    budget.pace(moves.len())?;
                    moves.push(symbol - 1);
                }
            }
        }
        Ok(moves)
    }
}

impl Semiring for FirstPlay {
    type Ways = Word;

    fn one_way(&self) -> Word {
        Word::default()
    }

    #[inline(always)]
    fn add(&self, first: &mut Word, other: &Word) {
        if other < first {
            first.clone_from(other);
        }
    }

    #[inline(always)]
    fn times(&self, one: &Word, other: &Word) -> Word {
        if let ([first, 0], [second, 0]) = (one.head, other.head)
            && first != 0
        {
            return Word { head: [first, second], tail: Vec::new() };
        }
        let mut symbols = one.symbols().chain(other.symbols());
        Word { head: [(); 2].map(|()| symbols.next().unwrap_or(0)), tail: symbols.collect() }
    }

    fn one_move(&self, cost: i128, number: u32) -> Value<Word> {
        let mut value = self.one_play(cost);
        value.ways = Word::of(number + 1);
        value
    }

    fn settle<'v>(
        &self,
        values: impl Iterator<Item = &'v mut Value<Word>>,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let mut words: Vec<_> =
            values.filter(|value| !value.is_none()).map(|value| &mut value.ways).collect();
        words.sort_unstable();
        for word in words {
            let length = self.length(word);
            let rules = &mut *self.rules.borrow_mut();
            let symbol = u32::try_from(FIRST_RULE as usize + rules.len())
                .map_err(|_| budget.stop(Limit::Positions))?;
            budget.push(rules, (std::mem::replace(word, Word::of(symbol)), length))?;
        }
        Ok(())
    }
}
