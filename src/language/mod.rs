//! From the text of a rules file to a checked program, and the interpreter, which defines its meaning.
//!
//! ```text
//! once a file:  syntax -> check -> program
//! once a case:  the values of the input -> instance
//! ```

mod check;
pub(crate) mod instance;
pub(crate) mod instantiate;
pub(crate) mod interpreter;
pub(crate) mod limits;
pub(crate) mod look;
pub(crate) mod lookup;
pub(crate) mod operators;
pub(crate) mod program;
mod rules;
pub(crate) mod source;
mod syntax;

pub(crate) use rules::CheckedRules;
