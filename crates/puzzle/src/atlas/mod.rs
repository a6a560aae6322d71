//! Positions with their values, and each move with what it loses: all that shows why a play is best.
//!
//! An atlas of a small game is whole. One of a large game has the positions around a best play, and perhaps samples of its table.

mod survey;
mod table;
mod tree;
mod valuing;
mod weighing;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;
use hashbrown::{HashMap, HashSet};
pub use table::{Axis, Table};
pub use tree::Limb;

use crate::{Case, Choice, Failure, Position, Scoring, Worth};

/// What the values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The best score that one player can still get.
    Score,
    /// The number of plays that go on.
    Count,
    /// A mean or a probability, for one player or two.
    Chance,
    /// What the one who is to move gets, where there is no chance.
    Players,
}

pub struct Atlas {
    pub kind: Kind,
    pub scoring: Scoring,
    pub entries: Vec<Entry>,
    /// The entries of the parts that the game begins with.
    pub start: Vec<usize>,
    /// It has every position that can be reached, with its moves.
    pub is_whole: bool,
    pub samples: Option<Samples>,
    numbers: HashMap<Position, usize>,
}

pub struct Entry {
    pub position: Position,
    pub is_over: bool,
    /// It stands before the rolls of `start`, which are its one move.
    pub is_deal: bool,
    /// `None` where it was not worked out, and so too for the moves.
    pub worth: Option<Worth>,
    pub moves: Option<Vec<Alternative>>,
    /// The place of a best move. Hints lead to an end, and do not keep to a cycle.
    pub hint: Option<usize>,
    /// In a game with chance, the label of a best move where `moves` is `None`. A map of the strategy needs no more.
    pub best_unlisted: Option<String>,
}

pub struct Alternative {
    pub choice: Choice,
    /// By branch: the entries of the parts that it leaves.
    pub parts: Vec<Vec<usize>>,
    /// What the one who makes it gets, with its points.
    pub worth: Option<Worth>,
    pub merit: Merit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merit {
    Unknown,
    Best,
    /// How it falls short, in a few words: `loses 2`.
    Worse(String),
}

/// Evenly spread cells of a table that is too large to carry. No play may reach them.
pub struct Samples {
    /// The variables that run down and across. With only one, both are the same.
    pub variables: [usize; 2],
    pub rows: Vec<Vec<usize>>,
    /// The entries from this one on are there only as samples.
    pub first_entry: usize,
}

/// What is known of the plays that an atlas should follow.
#[derive(Default)]
pub struct Lead {
    /// Each is the positions of one play, with their values where it is a best one.
    pub plays: Vec<Vec<(Position, Option<Score>)>>,
    /// With parts, the numbers of a best play's moves.
    pub route: Vec<u32>,
}

/// The most that an atlas may have, besides the positions of its [`Lead`].
#[derive(Clone, Copy)]
pub struct Size {
    pub positions: usize,
    pub branches: usize,
    /// The cells of the largest table that is worked out for its samples.
    pub sampled_cells: u64,
}

impl Atlas {
    /// It takes about a second at most, or about as much work as `budget` has spent on solving. An error of the rules only
    /// leaves a gap in it.
    pub fn new(case: &dyn Case, lead: &Lead, size: Size, budget: &Budget) -> Result<Atlas, Failure> {
        let mut atlas = valuing::valued(case, lead, size, budget)?;
        weighing::weigh(&mut atlas, case);
        budget.check()?;
        Ok(atlas)
    }

    /// With every position and its value, however much work that takes. `None` if they are more than `size` allows.
    pub fn whole(case: &dyn Case, size: Size, budget: &Budget) -> Result<Option<Atlas>, Failure> {
        let mut atlas = valuing::whole(case, size, budget)?;
        atlas.iter_mut().for_each(|atlas| weighing::weigh(atlas, case));
        Ok(atlas)
    }

    pub fn entry_of(&self, position: &Position) -> Option<usize> {
        self.numbers.get(position).copied()
    }

    /// The place of the move with this number among those of an entry.
    pub fn place_of(&self, entry: usize, number: u32) -> Option<usize> {
        self.entries[entry].moves().iter().position(|it| it.choice.number == number)
    }

    /// In words that fit a cell of a table.
    pub fn brief(&self, worth: &Worth) -> String {
        if self.kind == Kind::Count && *worth == Worth::NoPlay {
            return "0".to_owned();
        }
        weighing::brief(&self.scoring, worth)
    }

    /// The entries that hints lead through from the start: in preorder if the game `has_parts`, and by the first outcome of each roll.
    pub fn line(&self, has_parts: bool) -> Vec<usize> {
        if has_parts {
            return self.tree(self.entries.len()).into_iter().map(|limb| limb.entry).collect();
        }
        let mut seen = HashSet::new();
        let next = |&at: &usize| self.entries[at].hinted()?.parts[0].first().copied();
        std::iter::successors(self.start.first().copied(), next)
            .take_while(|&entry| seen.insert(entry))
            .collect()
    }

    /// The value of the whole game is that of its deal, if it has one.
    pub fn value_deal(&mut self, value: &Score) {
        let Some(deal) = self.entries.first_mut().filter(|entry| entry.is_deal) else { return };
        deal.worth = Some(Worth::Is(value.clone()));
        if let Some([only]) = deal.moves.as_deref_mut() {
            (only.worth, only.merit, deal.hint) = (deal.worth.clone(), Merit::Best, Some(0));
        }
    }
}

impl Entry {
    pub fn moves(&self) -> &[Alternative] {
        self.moves.as_deref().unwrap_or_default()
    }

    pub fn hinted(&self) -> Option<&Alternative> {
        self.moves().get(self.hint?)
    }

    /// What a map of the strategy shows for it.
    pub fn best_label(&self) -> Option<&str> {
        self.hinted().map(|best| best.choice.shown()).or(self.best_unlisted.as_deref())
    }
}
