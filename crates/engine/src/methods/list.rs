//! Every method, with the games that it fits.

use bestplay_base::aim::Aim;
use bestplay_base::listed_enum;
use bestplay_base::listener::Obstacle;
use bestplay_base::stages::Stages;
use bestplay_base::tuning::{Prices, Tuning};
use bestplay_base::work::Work;

use crate::space::{Form, Properties};

/// No array of `memo` has more cells.
pub const MOST_MEMO_CELLS: usize = 1 << 28;

listed_enum! {
    /// In the order in which they are tried.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Method {
        AStar,
        Powers,
        Ranges,
        Tree,
        Dominance,
        Table,
        Pruning,
        Bfs,
        Stages,
        Memo,
        Dijkstra,
        Topological,
        BellmanFord,
        BothEnds,
        IdaStar,
        Patterns,
        Retrograde,
        AlphaBeta,
    }
}

/// How a method fits a game.
pub enum Fit {
    /// It is worth trying. The reason must be true if the method answers.
    Suits(&'static str),
    /// It gives no wrong answer, but is not tried in its turn.
    Possible,
    Impossible(Obstacle),
}

impl Method {
    /// What `--method` takes and `--stats` prints. It never changes.
    pub fn name(self) -> &'static str {
        match self {
            Method::AStar => "a-star",
            Method::Powers => "powers",
            Method::Ranges => "ranges",
            Method::Tree => "tree",
            Method::Dominance => "dominance",
            Method::Table => "table",
            Method::Pruning => "pruning",
            Method::Bfs => "bfs",
            Method::Stages => "stages",
            Method::Memo => "memo",
            Method::Dijkstra => "dijkstra",
            Method::Topological => "topological",
            Method::BellmanFord => "bellman-ford",
            Method::BothEnds => "both-ends",
            Method::IdaStar => "ida-star",
            Method::Patterns => "patterns",
            Method::Retrograde => "retrograde",
            Method::AlphaBeta => "alpha-beta",
        }
    }

    pub fn fit(self, properties: &Properties, tuning: &Tuning) -> Fit {
        let needs_words =
            matches!(self, Method::Pruning | Method::BothEnds | Method::IdaStar | Method::Patterns)
                || self.fills_table();
        match (self.fit_to_moves(properties, tuning), properties.form) {
            (unfit @ Fit::Impossible(_), _) => unfit,
            (_, Form::Opaque) if needs_words => impossible("it takes only rules files"),
            // A power of a matrix takes so few moves that the interpreter will do.
            (fit @ Fit::Suits(_), Form::WarmUp) if self == Method::Powers => fit,
            (_, Form::WarmUp) if needs_words => {
                impossible("the search was over before compiling would have paid")
            }
            (fit, _) => fit,
        }
    }

    fn fit_to_moves(self, properties: &Properties, tuning: &Tuning) -> Fit {
        let leads = properties.leads;
        match self {
            Method::AStar | Method::IdaStar if properties.has_upper_bound => {
                impossible("the score is maximised")
            }
            Method::AStar | Method::IdaStar if !properties.has_estimate => impossible("there is no estimate"),
            Method::AStar | Method::IdaStar if properties.aim == Aim::Greatest => {
                impossible("the score is maximised")
            }
            // A method that ends at the first goal would miss what is gained beyond it.
            Method::AStar
            | Method::Bfs
            | Method::Dijkstra
            | Method::BothEnds
            | Method::IdaStar
            | Method::Patterns
                if properties.may_improve =>
            {
                Fit::Impossible(gain_obstacle(properties))
            }
            Method::AStar => Fit::Suits("there is an estimate, and no move improves the score"),
            Method::Powers if leads.longest_counter >= tuning.powers.fewest_stages => {
                Fit::Suits("few stages read the counter, so the others are a power of one matrix")
            }
            Method::Ranges if leads.has_parameter_loop => {
                Fit::Suits("a parameter's values need not be tried one by one")
            }
            Method::Tree if leads.widest_set_number >= tuning.tables.shortest_row as u64 => {
                Fit::Suits("every move keeps one number or sets it, so one row is changed in place in a tree")
            }
            Method::Powers | Method::Ranges | Method::Tree => Fit::Possible,
            Method::Dominance => Fit::Suits("every move shifts a long row into a later one, at one cost"),
            Method::Table => Fit::Suits("every move leads to a later row of positions, or on along its own"),
            Method::Pruning => pruning_fit(properties, tuning),
            Method::Bfs if properties.equal_costs => Fit::Suits("every move costs the same"),
            Method::Bfs => Fit::Suits("every move that was met costs the same"),
            Method::Stages => stages_fit(properties, tuning),
            Method::Memo => Fit::Suits("the game has no cycle"),
            Method::Dijkstra => Fit::Suits("no move improves the score, and costs may differ"),
            Method::Topological | Method::BellmanFord if !properties.may_improve => Fit::Possible,
            Method::Topological => Fit::Suits("moves may improve the score, so every position is visited"),
            Method::BellmanFord => {
                Fit::Suits("moves may improve the score, and a visit of every position met a cycle")
            }
            // These take over from a search that grows large.
            Method::BothEnds | Method::IdaStar | Method::Patterns => Fit::Possible,
            Method::Retrograde | Method::AlphaBeta => impossible("it takes only games of two players"),
        }
    }

    /// What it pays for a position, apart from the moves.
    pub fn price(self, prices: &Prices) -> Work {
        match self {
            Method::AStar
            | Method::Pruning
            | Method::Dijkstra
            | Method::Topological
            | Method::BellmanFord
            | Method::BothEnds
            | Method::Retrograde
            | Method::AlphaBeta => prices.stored_position,
            Method::Bfs => prices.bfs_position,
            Method::Stages => prices.stage_position,
            Method::Memo => prices.memo_position,
            Method::IdaStar | Method::Patterns => prices.depth_first_visit,
            // They pay for whole rows, ranges or matrices.
            Method::Powers | Method::Ranges | Method::Tree | Method::Dominance | Method::Table => Work::NONE,
        }
    }

    /// `--plain` leaves it out.
    pub fn is_shortcut(self) -> bool {
        !matches!(self, Method::AStar | Method::Dijkstra | Method::Topological | Method::BellmanFord)
    }

    pub fn takes_estimate(self) -> bool {
        matches!(self, Method::AStar | Method::Pruning | Method::IdaStar | Method::Patterns)
    }

    /// It takes memory for positions that no play reaches, so a later method may fit where it does not.
    pub fn fills_table(self) -> bool {
        matches!(
            self,
            Method::Powers | Method::Ranges | Method::Tree | Method::Dominance | Method::Table | Method::Memo
        )
    }
}

fn pruning_fit(properties: &Properties, tuning: &Tuning) -> Fit {
    let leads = properties.leads;
    let has_end_in_sight = leads.has_one_way_variable || properties.stages != Stages::Unknown;
    let may_take_any_play = leads.has_bool_array && (properties.equal_costs || properties.are_moves_free);
    if properties.is_sorted {
        impossible("the rows of the position are `unordered`")
    } else if (1..tuning.pruning.fewest_indexes).contains(&properties.indexes) {
        Fit::Possible
    } else if leads.has_resource
        || leads.has_one_way_variable
        || may_take_any_play
        || properties.has_upper_bound
        || properties.has_estimate && has_end_in_sight
    {
        Fit::Suits("positions that are dominated, hopeless or no better than a known play are left out")
    } else {
        Fit::Possible
    }
}

fn stages_fit(properties: &Properties, tuning: &Tuning) -> Fit {
    let has_stages = properties.stages != Stages::Unknown;
    match (properties.may_improve, has_stages) {
        (false, true) => Fit::Suits("one variable advances with every move"),
        (true, true) => Fit::Suits("moves may improve the score, and one variable advances with every move"),
        _ if has_memo_array(properties, tuning) => {
            Fit::Suits("the variables have an order in which every move advances")
        }
        (true, false) => {
            Fit::Suits("moves may improve the score, and the number of moves made serves as a stage")
        }
        (false, false) => Fit::Possible,
    }
}

/// Whether `stages` is worth trying with a hash table for each stage, where it cannot compile a loop.
pub fn suits_hashed_stages(properties: &Properties, tuning: &Tuning) -> bool {
    !has_memo_array(properties, tuning) && (properties.may_improve || properties.stages != Stages::Unknown)
}

fn has_memo_array(properties: &Properties, tuning: &Tuning) -> bool {
    let has_stages = properties.stages != Stages::Unknown;
    let most_cells = if has_stages { tuning.tables.most_staged_cells } else { MOST_MEMO_CELLS };
    properties.form == Form::Words && (1..=most_cells).contains(&properties.indexes)
}

fn impossible(what: &'static str) -> Fit {
    Fit::Impossible(Obstacle::new(what))
}

pub fn gain_obstacle(properties: &Properties) -> Obstacle {
    let line = properties.gaining_line;
    let what = if line.is_some() { "may improve the score" } else { "a move may improve the score" };
    Obstacle { line, what }
}
