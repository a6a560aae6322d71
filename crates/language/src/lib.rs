//! From the text of a rules file to a checked program, and the interpreter, which defines its meaning.
//!
//! ```text
//! once a file:  syntax -> check -> program
//! once a case:  the values of the input -> instance
//! ```

mod check;
pub mod instance;
pub mod instantiate;
pub mod interpreter;
pub mod limits;
pub mod look;
pub mod lookup;
pub mod matching;
pub mod operators;
pub mod program;
mod rules;
pub mod source;
mod syntax;

pub use rules::CheckedRules;
