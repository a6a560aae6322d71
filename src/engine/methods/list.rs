//! Every method, with the games that it fits. A new method is one file, and one entry here.

use super::{
    Attempt, Keep, Request, bellman_ford, best_first, breadth_first, deep, dynamic_programming, memo, table,
    topological_order,
};
use crate::base::budget::Budget;
use crate::base::listener::Obstacle;
use crate::engine::game::Aim;
use crate::engine::game::sealed::Integer;
use crate::engine::space::{Form, Halt, Space, Stages, Traits};
use crate::engine::word_space::WordSpace;

pub(super) struct Entry {
    /// What `--method` takes and `--stats` prints. It never changes.
    name: &'static str,
    /// `--plain` leaves it out.
    pub(super) is_shortcut: bool,
    pub(super) fit: fn(&Traits) -> Fit,
    /// What the method has met if it returns [`Attempt::WrongGuess`]. Empty if it guesses nothing.
    pub(super) wrong_guess: &'static str,
}

/// How a method fits a game.
pub(super) enum Fit {
    /// It is worth trying. The reason must be true if the method answers.
    Suits(&'static str),
    /// It gives no wrong answer, but runs only if it is insisted on.
    Possible,
    Impossible(Obstacle),
}

/// Searches are generic, so they cannot stand in a constant. This writes the `match` that calls them.
macro_rules! methods {
    ($($method:ident: $call:ident($search:path), $entry:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Method {
            $($method),*
        }

        impl Method {
            /// In the order in which they are tried.
            pub(crate) const ALL: &[Method] = &[$(Method::$method),*];

            pub(super) fn entry(self) -> Entry {
                match self {
                    $(Method::$method => $entry),*
                }
            }

            pub(super) fn search<S: Space>(
                self,
                space: &S,
                request: &Request,
                budget: &Budget,
            ) -> Result<Attempt<S::Points>, Halt> {
                match self {
                    $(Method::$method => $call($search, space, request, budget)),*
                }
            }
        }
    };
}

methods! {
    AStar: with_graph(best_first::a_star), Entry {
        name: "a-star",
        is_shortcut: false,
        fit: |traits| match traits {
            Traits { has_estimate: false, .. } => Fit::Impossible(Obstacle::new("there is no estimate")),
            Traits { aim: Aim::Greatest, .. } => Fit::Impossible(Obstacle::new("the score is maximised")),
            Traits { may_improve: true, .. } => gain(traits),
            _ => Fit::Suits("there is an estimate, and no move improves the score"),
        },
        wrong_guess: "",
    };
    Dominance: on_words(table::by_runs), Entry {
        name: "dominance",
        is_shortcut: true,
        fit: |traits| words(traits, Fit::Suits("every move shifts a long row into a later one, at one cost")),
        wrong_guess: "",
    };
    Table: on_words(table::by_cells), Entry {
        name: "table",
        is_shortcut: true,
        fit: |traits| words(traits, Fit::Suits("every move leads to a later row of positions, or on along its own")),
        wrong_guess: "",
    };
    Bfs: with_graph(breadth_first::search), Entry {
        name: "bfs",
        is_shortcut: true,
        fit: |traits| match traits {
            Traits { may_improve: true, .. } => gain(traits),
            Traits { equal_costs: true, .. } => Fit::Suits("every move costs the same"),
            _ => Fit::Suits("every move that was met costs the same"),
        },
        wrong_guess: "two moves differ in cost, or one is free",
    };
    Stages: with_request(dynamic_programming::search), Entry {
        name: "stages",
        is_shortcut: true,
        fit: |traits| match traits {
            Traits { may_improve: false, stages: Stages::Unknown, .. } => Fit::Possible,
            _ if memo::beats_stages(traits) => Fit::Possible,
            Traits { may_improve: false, .. } => Fit::Suits("one variable advances with every move"),
            Traits { stages: Stages::Unknown, .. } => {
                Fit::Suits("moves may improve the score, and the number of moves made serves as a stage")
            }
            _ => Fit::Suits("moves may improve the score, and one variable advances with every move"),
        },
        wrong_guess: "a position comes again in a later stage, some score overflows, or the rules fail",
    };
    Memo: on_words(memo::search), Entry {
        name: "memo",
        is_shortcut: true,
        fit: |traits| words(traits, Fit::Suits("the game has no cycle")),
        wrong_guess: "",
    };
    Dijkstra: with_graph(best_first::dijkstra), Entry {
        name: "dijkstra",
        is_shortcut: false,
        fit: |traits| match traits {
            Traits { may_improve: true, .. } => gain(traits),
            _ => Fit::Suits("no move improves the score, and costs may differ"),
        },
        wrong_guess: "",
    };
    Topological: with_graph(topological_order::search), Entry {
        name: "topological",
        is_shortcut: false,
        fit: |traits| match traits {
            Traits { may_improve: false, .. } => Fit::Possible,
            _ => Fit::Suits("moves may improve the score, so every position is visited"),
        },
        wrong_guess: "the game has a cycle",
    };
    BellmanFord: with_graph(bellman_ford::search), Entry {
        name: "bellman-ford",
        is_shortcut: false,
        // Unless it is insisted on, it takes over from `topological`: see `Attempt::GainAndCycle`.
        fit: |_| Fit::Possible,
        wrong_guess: "",
    };
    // Unless they are insisted on, these take over from a search that grows large: see `deep`.
    BothEnds: on_words(deep::by_both_ends), Entry {
        name: "both-ends",
        is_shortcut: true,
        fit: without_gain,
        wrong_guess: "a position that is promised to be hopeless lies on a best play",
    };
    IdaStar: on_words(deep::by_ida_star), Entry {
        name: "ida-star",
        is_shortcut: true,
        fit: |traits| match (Method::AStar.entry().fit)(traits) {
            Fit::Suits(_) => words(traits, Fit::Possible),
            unfit => unfit,
        },
        wrong_guess: "the rules fail",
    };
    Patterns: on_words(deep::by_patterns), Entry {
        name: "patterns",
        is_shortcut: true,
        fit: without_gain,
        wrong_guess: "the rules fail, or a position that is promised to be hopeless lies on a best play",
    };
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        self.entry().name
    }

    pub(super) fn takes_estimate(self) -> bool {
        matches!(self, Method::AStar | Method::IdaStar | Method::Patterns)
    }

    /// It takes its memory ahead, and gives way to the next method if that is refused.
    pub(super) fn fills_table(self) -> bool {
        matches!(self, Method::Dominance | Method::Table | Method::Memo)
    }
}

type Attempted<P> = Result<Attempt<P>, Halt>;

/// For a method that leaves the count to the graph of best plays.
fn with_graph<S: Space>(
    search: fn(&S, Keep, &Budget) -> Attempted<S::Points>,
    space: &S,
    request: &Request,
    budget: &Budget,
) -> Attempted<S::Points> {
    search(space, request.keep_for_count(), budget)
}

fn with_request<S: Space>(
    search: fn(&S, &Request, &Budget) -> Attempted<S::Points>,
    space: &S,
    request: &Request,
    budget: &Budget,
) -> Attempted<S::Points> {
    search(space, request, budget)
}

fn on_words<S: Space>(
    search: fn(&dyn WordSpace, &Traits, &Request, &Budget) -> Attempted<i64>,
    space: &S,
    request: &Request,
    budget: &Budget,
) -> Attempted<S::Points> {
    let Some(words) = space.as_words() else { return Ok(Attempt::WrongGuess) };
    Ok(match search(words, &space.traits(), request, budget)? {
        Attempt::Done(None) => Attempt::Done(None),
        Attempt::Done(Some(found)) => {
            let best = S::Points::narrowed(found.best.into()).ok_or(Halt::Overflow)?;
            Attempt::Done(Some(found.map(|_| best)))
        }
        Attempt::Unfit(obstacle) => Attempt::Unfit(obstacle),
        Attempt::UnlessSparse(positions) => Attempt::UnlessSparse(positions),
        Attempt::WrongGuess | Attempt::GainAndCycle(_) => Attempt::WrongGuess,
    })
}

fn words(traits: &Traits, fit: Fit) -> Fit {
    match traits.form {
        Form::Opaque => Fit::Impossible(Obstacle::new("it takes only rules files")),
        Form::WarmUp => {
            Fit::Impossible(Obstacle::new("the search was over before compiling would have paid"))
        }
        Form::Words => fit,
    }
}

fn without_gain(traits: &Traits) -> Fit {
    if traits.may_improve { gain(traits) } else { words(traits, Fit::Possible) }
}

/// A method that ends at the first goal would miss what is gained beyond it.
fn gain(traits: &Traits) -> Fit {
    Fit::Impossible(gain_obstacle(traits))
}

pub(super) fn gain_obstacle(traits: &Traits) -> Obstacle {
    let line = traits.lines.gain;
    let what = if line.is_some() { "may improve the score" } else { "a move may improve the score" };
    Obstacle { line, what }
}
