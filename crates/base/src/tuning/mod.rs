//! Every threshold by which a method or a fast path is chosen or given up, in one value.
//!
//! No answer depends on any of them. The figures beside them are from the rows of `cargo bench` that they name.
//! A cap on the size of a buffer, an analysis or a piece of code is a constant beside what it bounds.

mod values;

use super::work::Work;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub layers: LayerTuning,
    pub prices: Prices,
    pub tables: TableTuning,
    pub evaluator: EvaluatorTuning,
    pub race: RaceTuning,
    pub powers: PowerTuning,
    pub parts: PartsTuning,
    pub sweep: SweepTuning,
    pub opponent: OpponentTuning,
    pub pruning: PruningTuning,
    pub deep: DeepTuning,
    pub searches: SearchTuning,
    pub batches: BatchTuning,
    pub each: EachTuning,
    pub compiler: CompilerTuning,
    pub packing: PackingTuning,
    /// How long a search is repeated without its promises. It covers some 20,000 positions of a few cells.
    pub promise_trial: Work,
    /// It gets so many times that where grounding gives cause to doubt the estimate: some 600,000 positions.
    pub doubted_trial_factor: u64,
}

/// For the search by layers, which `explore` and `--hosts` run.
#[derive(Clone, Copy, Debug)]
pub struct LayerTuning {
    /// `explore` first spends this on storing every move, so a small game starts no threads.
    pub small: Work,
    /// What a round costs for each thread that must wait for the others.
    pub round_per_thread: Work,
    /// The words that a worker sends in a round. Among very many it is `batch_words` for each, to outweigh the headers.
    pub round_words: usize,
    pub batch_words: usize,
    /// While a layer has no more marked positions, all workers learn their hashes, and ask about little else.
    pub most_sieved: u64,
    /// What grounding gets for each position. Deriving the moves into one may take about as long as storing them would.
    pub grounding_per_position: Work,
}

/// For compiling rules, and for the loops within them.
#[derive(Clone, Copy, Debug)]
pub struct CompilerTuning {
    /// The interpreter takes about as long for this many steps as compiling the moves does, and for this many more with
    /// each of their operations. Giving up then at most doubles the time that the better choice takes.
    pub warm_up_steps: i64,
    pub warm_up_steps_per_op: i64,
    /// The same for `start`, a table or an assumption.
    pub setup_steps: i64,
    /// A parameter with fewer values, or another loop with fewer rounds, is better unrolled than looked up.
    pub fewest_looked_up_values: usize,
    pub fewest_looked_up_rounds: usize,
    /// A loop with more rounds for each cell of the arrays in its columns gets no lookup, which could outgrow the input.
    pub most_rounds_per_cell: usize,
    /// Where one key finds fewer rounds on average, trying those is as quick as a lookup by several keys.
    pub joint_lookup_from: u64,
    /// A shorter loop does not pay for working narrower ends out.
    pub fewest_narrowed_rounds: u64,
}

/// For packing several scores into one.
#[derive(Clone, Copy, Debug)]
pub struct PackingTuning {
    /// Where nothing bounds the plays more closely, a packed score must have room for so many moves.
    pub likely_moves: u128,
    /// What the moves of a play are guessed to stay under. Few searches that store their positions come to more.
    pub guessed_moves: u128,
    /// With more positions, a game that may have cycles and in which nothing gains is left to the deep methods.
    pub most_positions_with_cycles: u128,
    /// With fewer positions, the declared types bound the plays closely enough.
    pub narrowed_from: u128,
}

/// For the work that the values of `for each` share.
#[derive(Clone, Copy, Debug)]
pub struct EachTuning {
    /// A shared search first gets this, and `share` more for each value, which is about the least that one takes alone.
    pub first_try: Work,
    pub share: Work,
    /// The values that one search serves at most.
    pub batch: u64,
    /// So many values are solved alone if the rules make promises, since that tests them.
    pub promise_trials: u64,
    /// With at most so many indexes for each value, a position needs no number but its index, and a key no hash.
    pub indexes_per_value: usize,
    /// Otherwise positions are numbered by an array once one index in so many has been met.
    pub indexes_per_position: usize,
    /// Past so many moves on its stack, a depth-first walk lists those of a position again and does not keep them.
    pub stacked_moves: usize,
    /// From so many values on, those that are solved alone share code in which the constant is part of the position. Such a
    /// search is given up after about the time that compiling for its own value takes.
    pub fewest_sharing_code: u64,
    pub with_shared_code: Work,
}

/// What one step of each kind counts as.
#[derive(Clone, Copy, Debug)]
pub struct Prices {
    /// A move that compiled rules offer, with its look in a set of positions.
    pub offered_move: Work,
    /// A round of a loop in compiled rules.
    pub loop_round: Work,
    /// A round or a call in the interpreter, and one run of the compiler's passes.
    pub interpreter_round: Work,
    pub compilation: Work,
    /// A position, apart from its moves, where it is numbered and queued: best first, from both ends, or listed.
    pub stored_position: Work,
    pub bfs_position: Work,
    /// A layer of a breadth-first search, apart from its positions. It is most of the time of a game that is one long corridor.
    pub bfs_layer: Work,
    pub stage_position: Work,
    pub memo_position: Work,
    /// A cell of memo's array, which is filled whether or not a play comes to it.
    pub memo_cell: Work,
    /// A move in the evaluator's loop, and a word of its table.
    pub evaluated_move: Work,
    pub evaluator_word: Work,
    /// A position that hands its value to a table of minima, or to an envelope.
    pub range_update: Work,
    /// A move that is applied to a tree over a row.
    pub tree_update: Work,
    /// One term of a product of matrices.
    pub matrix_product: Work,
    /// One run of range analysis on the moves, to see whether they read a counter.
    pub range_analysis: Work,
    /// A visit of IDA*, or an entry of a pattern database.
    pub depth_first_visit: Work,
    /// A step of running the rules on symbols, to list a row.
    pub listing_step: Work,
    /// A step of grounding the rules into actions.
    pub grounding_step: Work,
    /// A word in the listing of moves with parts.
    pub listed_word: Work,
    /// A node of the graph of best plays.
    pub graph_node: Work,
    /// A sum of counts past one word, apart from its words, which cost one unit each.
    pub long_sum: Work,
    /// Vector kernels apply one move to so many cells of a table for one unit.
    pub cell_updates_per_unit: u64,
}

/// For the methods that visit positions which no best play needs: tables, `stages` and `memo`.
#[derive(Clone, Copy, Debug)]
pub struct TableTuning {
    /// Such a method goes ahead at once if it expects no more work than this. The warm-up has already done a tenth of it.
    pub small: Work,
    /// Otherwise the later methods first get one part in so many of that work, in case few positions matter.
    pub trial_share: u64,
    /// After that it goes ahead until it expects so many times what it first said.
    pub forecast_slack: u64,
    /// A table that would take longer is not begun.
    pub most_work: Work,
    /// Listing a shorter row takes longer than its positions would one by one.
    pub shortest_row: i64,
    /// Runs are tried before cells on a longer row.
    pub long_row: i64,
    /// Only cells count plays as they go, so up to this length they come first when a count is wanted.
    pub longest_counted_row: i64,
    /// Past so many cells, memo's array takes far more memory than a few stages do.
    pub most_staged_cells: usize,
    /// Memo's array is worth filling once one cell in so many has been reached by hash.
    pub cells_per_hashed_position: usize,
    /// Most games that have a cycle show it to `memo` within so many positions, with a few times as many moves.
    pub cycle_search: usize,
}

/// For the compiled loop of `stages`.
#[derive(Clone, Copy, Debug)]
pub struct EvaluatorTuning {
    /// The positions and moves from which the order is guessed.
    pub sample: u64,
    /// A game with fewer moves in all does not pay for compiling the loop.
    pub fewest_moves: u64,
    /// It looks at the flag of each block, which for so many indexes takes some milliseconds.
    pub most_indexes: u64,
    /// Past so many slots, its table takes far more memory than a hash table of one stage is likely to.
    pub most_staged_slots: u64,
    /// A block has two to this power of indexes.
    pub block_bits: u32,
    /// Fewer indexes are all looked at in a millisecond or two, so their blocks get no flags, and no threads.
    pub flags_from: u64,
    /// A smaller table stays in the cache, and gains nothing from cells of 32 bits.
    pub narrow_from: u64,
    /// Threads share a stage that has room for so many moves.
    pub shared_from: u64,
    /// The loop runs over so many blocks between two looks at the limits.
    pub run_blocks: u64,
    /// Where a position has fewer moves, prefix sums do not pay. A table of minima needs twice as many.
    pub shortest_range: u64,
}

/// What a table and the evaluator's loop take, in tenths of a nanosecond. They are fitted to the rows of `tables`.
#[derive(Clone, Copy, Debug)]
pub struct RaceTuning {
    /// A step of listing, with all that its rows and moves cost later.
    pub listing_step: u64,
    /// A move on one index: by a vector kernel, or followed index by index along its row.
    pub vector_update: u64,
    pub near_update: u64,
    /// The mask and the points of a move on one index, where they are not constant.
    pub residual: u64,
    pub evaluated_move: u64,
    pub compilation: u64,
}

/// For the method `powers`.
#[derive(Clone, Copy, Debug)]
pub struct PowerTuning {
    /// A shorter counter is not looked at.
    pub fewest_stages: u64,
    /// Fewer stages that are alike are made one by one, and at most `most_lone_stages` are in all.
    pub shortest_leap: u64,
    pub most_lone_stages: u64,
    /// The rows of the matrix. With so many, 10^18 stages take some seconds.
    pub most_places: usize,
    /// Of an exact count. One product of longer numbers could keep a limit on time waiting.
    pub most_words: u64,
}

/// For games that split into parts.
#[derive(Clone, Copy, Debug)]
pub struct PartsTuning {
    /// The interpreter takes about as long for so many steps as compiling does.
    pub warm_up_steps: i64,
    /// A position with more cells stays in the interpreter, since the code for its key grows with each.
    pub most_compiled_cells: usize,
    /// The moves of one position that take more words are listed by the interpreter.
    pub listing_words: usize,
    /// A table of so many words is begun at once, and one of more than `most_table_words` never.
    pub small_table_words: u64,
    pub most_table_words: u64,
    /// Before a table between those sizes, a search gets this for each of its words.
    pub trial_per_word: Work,
    /// The words of listings, or the moves of a table, between two looks at the limits.
    pub counted_words: usize,
    /// The interpreter works these out in about a tenth of a second.
    pub most_prefix_sums: usize,
}

/// For the table of a game with chance or two players.
#[derive(Clone, Copy, Debug)]
pub struct SweepTuning {
    /// Only a game with so many keys is swept.
    pub fewest_keys: u64,
    pub most_keys: u64,
    /// Native code takes one unit for so many steps of the interpreter.
    pub steps_per_unit: u64,
    /// With more digits, few keys are likely to be reached. A search then first gets as much work as the sweep would take.
    pub most_dense_digits: usize,
    /// The search gets at least this, which is about what compiling takes.
    pub least_trial: Work,
    pub fewest_slots: u64,
}

/// For the search that prunes by dominance and by bounds.
#[derive(Clone, Copy, Debug)]
pub struct PruningTuning {
    /// A game whose positions have fewer indexes is left to the methods that hold them in an array.
    pub fewest_indexes: usize,
    /// What running the moves on intervals may take, and the price of a step.
    pub most_steps: u64,
    pub step: Work,
    /// The price of expanding a label, apart from its moves.
    pub visit: Work,
    /// What the first beam may take. A later one may take so many times as much as the one before.
    pub first_beam: Work,
    pub beam_growth: u64,
    /// The best-first search gets so many times the work of each beam, unless the best play is within `small_gap` of the bound.
    pub best_first_share: u64,
    pub small_gap: i64,
    /// From so many labels on, it gives way unless it has pruned one for each `stored_per_pruned`.
    pub judged_from: u64,
    pub stored_per_pruned: u64,
    /// It also gives way once it has made so many comparisons for each label.
    pub most_compared: u64,
    /// A play that may gain is taken to circle once it has so many more moves than there are keys.
    pub longest_gain: usize,
}

/// For games of two players.
#[derive(Clone, Copy, Debug)]
pub struct OpponentTuning {
    /// A visit of all positions gets this in the interpreter, and then this before alpha-beta is tried.
    pub warm_up: Work,
    pub before_alpha_beta: Work,
    /// With a score the two then take turns, and alpha-beta gets so many times the other's work.
    pub alpha_beta_share: u64,
    /// The entries of its first table, and of the first that several threads share.
    pub first_entries: usize,
    pub shared_entries: usize,
}

/// For the methods that take over from a search from the start.
#[derive(Clone, Copy, Debug)]
pub struct DeepTuning {
    /// The search pauses here for its growth to be measured.
    pub first_sample: Work,
    /// It pauses here, at about 16,000 positions, and then at each fourfold, for the planner to look at it.
    pub first_look: Work,
    /// Its positions must grow at least as this power of the score. Meeting half way then saves a factor of 5,
    /// which pays for the slower store.
    pub least_growth_degree: f64,
    /// Each look spends this on grounding the rules, and one part in `grounding_share` of the search's work.
    pub least_grounding: Work,
    pub grounding_share: u64,
    /// What grounding gets once the search has given way to IDA*, to both ends, and to a full memory.
    pub grounding_for_ida_star: Work,
    pub grounding_for_both_ends: Work,
    pub most_grounding: Work,
    /// A method that may well be slower waits for this: about a million positions.
    pub large_search: Work,
    /// A trial of IDA* gets one part in so many of the search's work.
    pub ida_star_share: u64,
    /// What the search from both ends gets before more is spent on grounding.
    pub both_ends_before_grounding: Work,
    /// What it gets where pattern databases can be had. It is enough for 14 pancakes, and takes about 2 GB.
    pub both_ends_before_patterns: Work,
    /// IDA* gives way once it has come to the average position so often: in its trial, by the rules' own moves,
    /// with pattern databases, and when all that stores positions has failed.
    pub most_trial_visits: f64,
    pub most_ida_star_visits: f64,
    pub most_pattern_visits: f64,
    pub most_last_visits: f64,
}

/// For the fast paths within the searches that any game gets.
#[derive(Clone, Copy, Debug)]
pub struct SearchTuning {
    /// The positions that make waking a thread worth while.
    pub thread_share: usize,
    /// A thread lists no more items at once, even where its buffer has the bytes for them.
    pub most_buffer_items: usize,
    /// Breadth-first search remembers two to this power of the positions that it has met lately.
    pub recent_bits: u32,
    /// After a batch with few repeats, so many batches are not compared with those positions.
    pub recent_pause: u32,
    /// The positions of a layer between two checkpoints, where those alone are to lead back to the start.
    pub checkpoint_gap: usize,
    /// The positions of a layer that share a summary of where their moves lead.
    pub summary_positions: usize,
    /// What may be spent on finding the first play in layers that threads have left out of order. Where more
    /// plays tie than this allows, one thread searches again.
    pub first_play_bytes: u64,
    /// From so many positions on, best-first search expands several at once. A smaller search stays in the cache.
    pub look_ahead_from: usize,
    /// The positions that a thread of the traceback scans between two looks at the budget.
    pub traceback_piece: usize,
    /// The positions of a level that pay for making a sieve of the marked ones.
    pub sieve_from: usize,
    /// A level is sifted if it has this many positions for each mark, and the sieve this many bytes.
    pub sieve_sparsity: usize,
    /// A stage of middling size finds most positions in so many slots, with no hash table. It is a power of two.
    pub stage_slots: usize,
    /// A stage with fewer positions does not pay for those slots.
    pub slots_from: usize,
    /// In a stage with so many positions, most would collide in those slots.
    pub slots_below: usize,
    /// Such a stage gets a slot for each index instead, if that makes at most so many for each position.
    pub most_slots_per_position: usize,
    /// The moves that a thread of IDA* tries between two looks at the limits.
    pub ida_star_poll_moves: u64,
    /// The moves that IDA* tries, if there is no limit on time, before it stops.
    pub ida_star_most_moves: u64,
    /// An iteration of IDA* with more moves is shared among threads.
    pub ida_star_shared_from: u64,
    /// The subtrees for each thread of IDA*, so that all end at about the same time.
    pub ida_star_subtrees: u64,
    /// A sweep of stages that has done more than one part in so many of its work is not worth beginning again.
    pub early_sweep_share: u64,
}

/// How much is done or kept at a time by tables, compiled rules and readers.
#[derive(Clone, Copy, Debug)]
pub struct BatchTuning {
    /// The indexes of a row that take all their moves before the next do, so that they stay in the fastest cache.
    /// It is a power of two, and the kernels have room for no more than the shipped value.
    pub block_indexes: usize,
    /// A move within a row that is shorter than this is followed index by index.
    pub near_indexes: usize,
    /// The indexes of moves that count as one position, when threads are woken.
    pub indexes_per_position: usize,
    /// Vectors are kept for later rows until they take this much. A word of 26 letters has only 26 for all its rows.
    pub cached_vector_bytes: usize,
    /// Rows of up to so many bytes in all are kept for a play, and not filled twice.
    pub kept_row_bytes: u64,
    /// The listing of rows may take so many steps whatever it finds.
    pub free_listing_steps: u64,
    /// A row still counts as regular after so many steps on single indexes.
    pub free_lone_steps: u64,
    /// The first pattern databases have at most so many entries each, or else one token.
    pub first_pattern_entries: u64,
    /// The words of offers that native code writes before they are read. They stay in the fastest cache.
    pub offer_words: usize,
    /// The cells of a `let` table that one call of native code works out.
    pub let_table_cells: usize,
    /// The lines of an `input for` that are read at once.
    pub input_lines: usize,
    /// Raiden shares the layers of a cover of this length. A shorter one does not pay for copying the rows.
    pub raiden_shared_cover: usize,
}
