//! Games written in the rules language, compiled to native code for each input; and those that come with bestplay.
//!
//! ```
//! use bestplay::rules::Rules;
//!
//! let rules = Rules::parse(r#"
//!     input n: 1..10000, m: 1..10000
//!     state x: 1..20000 = n
//!     move red  as "*2" { require x < m; x *= 2 }
//!     move blue as "-1" { require x > 1; x -= 1 }
//!     goal x == m
//!     minimize moves
//! "#)?;
//! let solution = rules.read("4 6")?[0].solve();
//! assert_eq!(solution.best()?.unwrap(), 2);
//! assert_eq!(solution.play()?.unwrap(), ["-1", "*2"]);
//! assert_eq!(solution.count()?, 1);
//! # Ok::<(), bestplay::rules::Error>(())
//! ```

mod case;
mod each;
mod error;
mod game;
mod judging;
mod mean;
mod players;
mod plays;
mod reports;
mod solution;
mod strategy;
mod stress;

pub use case::Case;
pub use each::Each;
pub use error::{Error, ErrorKind, Place, Unproved};
pub use game::Rules;
pub use judging::Verdict;
pub use mean::Mean;
pub use plays::Plays;
pub use reports::{Exploration, Hardest, Picture, Replay};
pub use solution::{Solution, Stats};
pub use strategy::Advice;
pub use stress::{Counterexample, StressReport};

pub use bestplay_input::Value;
pub use bestplay_input::integer::{Integer, ParseIntegerError};
