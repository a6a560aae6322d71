//! A space whose positions are machine words, as compiled rules have them. The methods that rest on what is
//! derived from the rules need that much, and so are not generic.

use std::any::Any;
use std::sync::Mutex;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::listener::Obstacle;
use bestplay_base::plays::Graph;
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_compiler::ir::Routine;
use bestplay_compiler::layout::Layout;
use bestplay_compiler::lower;
use bestplay_compiler::objective::Objective;
use bestplay_compiler::passes::Pipeline;
use bestplay_engine::space::{Halt, Properties, Space};
use bestplay_engine::stores::Packing;
use bestplay_jit::offers::EXTRA_WORDS;
use bestplay_language::instance::Instance;
use bestplay_language::program::Program;
use bestplay_language::source::Source;

use super::grounded::{EstimateTerms, GroundedTask, Ungrounded};
use super::rows::{Axis, Rows};

/// Where a method may leave something for the searches of later cases.
pub type PatternCache = Mutex<Option<Box<dyn Any + Send>>>;

/// Compiled rules, whose positions have one width.
pub trait CompiledSpace: Space<Points = i64, Keys: Packing> {
    fn words(&self) -> &dyn WordSpace;
}

pub trait WordSpace: Sync {
    fn properties(&self) -> Properties;

    fn start_words(&self) -> &[u64];

    fn mover(&self) -> Box<dyn Mover + '_>;

    /// Whether every value in these words is one that its variable may have. A [`Mover`] takes that on trust.
    fn is_position(&self, words: &[u64]) -> bool;

    /// The position as the interpreter has it.
    fn cells(&self, position: &[u64]) -> Vec<i64>;

    /// The same, over the cells of another position.
    fn unpack(&self, position: &[u64], cells: &mut [i64]);

    /// The reverse. All cells must be within their types.
    fn packed(&self, cells: &[i64]) -> Vec<u64>;

    /// The variables along which the rows of a table can lie, the likeliest first.
    fn axes(&self) -> Result<&[Axis], Obstacle>;

    /// `axis` must be one of [`WordSpace::axes`].
    fn rows(&self, axis: Axis) -> Option<Box<dyn Rows + '_>>;

    /// `None` unless its moves are taken as they are offered.
    fn rules(&self) -> Option<NativeRules<'_>>;

    /// The same, if they are native code too.
    fn native_rules(&self) -> Option<NativeRules<'_>>;

    /// Each of its parts gives up after so much `work`.
    fn ground(&self, work: Work, budget: &Budget) -> Result<GroundedTask, Ungrounded>;

    fn estimate_terms(&self, work: Work, budget: &Budget) -> Result<EstimateTerms, Ungrounded>;

    fn pattern_cache(&self) -> &PatternCache;

    /// If there is one, the start and every offer of this space are sorted by it.
    fn symmetry(&self) -> Option<&dyn Symmetry>;
}

/// What it takes to compile the moves again, into a loop.
#[derive(Clone, Copy)]
pub struct NativeRules<'a> {
    pub source: &'a Source,
    pub program: &'a Program,
    pub instance: &'a Instance,
    pub layout: &'a Layout,
    pub objective: Objective,
    pub skips_hopeless: bool,
    /// See [`RunOptions::checks_memory`](crate::compiled::RunOptions::checks_memory).
    pub checks_memory: bool,
}

impl<'a> NativeRules<'a> {
    /// The ends of the game and its moves as one routine, with the ranges that the analyses need.
    pub fn ends_and_moves(&self, pipeline: &mut Pipeline) -> Result<Routine<'a>, Stopped> {
        let mut moves =
            lower::ends_and_moves(self.program, self.instance, self.objective, self.skips_hopeless);
        pipeline.find_ranges(&mut moves)?;
        Ok(moves)
    }

    /// The line that declares the move with this `origin`, if there is one.
    pub fn line_of_move(&self, origin: usize) -> Option<u32> {
        self.source.place(self.program.moves.get(origin)?.span).0.try_into().ok()
    }
}

pub trait Mover: Send {
    /// The words of the offers from `position`, in the order of moves. `None` if it is over.
    fn offers(&mut self, position: &[u64]) -> Result<Option<&[u64]>, Fault>;

    /// The same, whether it is over or not.
    fn offers_past_goal(&mut self, position: &[u64]) -> Result<&[u64], Fault>;

    fn is_over(&mut self, position: &[u64]) -> Result<bool, Fault>;

    fn estimate(&mut self, position: &[u64]) -> Result<i64, Fault>;
}

/// The promise that some rows of a position can stand in any order.
pub trait Symmetry: WordSpace {
    fn unsorted_start(&self) -> &[u64];

    fn unsorted_mover(&self) -> Box<dyn Mover + '_>;

    /// Positions that differ only in the order of those rows become the same.
    fn sort(&self, position: &mut [u64]);

    fn shuffle(&self, position: &mut [u64], random: &mut Random);

    /// A position may be given no moves because it is hopeless, and that test need not be symmetric.
    fn has_hopeless(&self) -> bool;

    /// The same positions and moves with the points of another score, from the interpreter. Native code for that score could pack
    /// positions otherwise, and so sort them otherwise.
    fn by_score(&self, score: usize) -> Box<dyn Symmetry + '_>;

    /// The points of each edge of a graph of this space's plays.
    fn points_along(&self, plays: &Graph) -> Result<Vec<i64>, Halt>;
}

/// Each offer's position unless it finishes the game, and its points. A position has `words`.
#[inline(always)]
pub fn each_offer(offers: &[u64], words: usize) -> impl Iterator<Item = (Option<&[u64]>, i64)> {
    offers.chunks_exact(words + EXTRA_WORDS).map(move |offer| {
        let (next, extra) = offer.split_at(words);
        ((extra[1] == 0).then_some(next), extra[0].cast_signed())
    })
}
