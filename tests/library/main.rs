//! The library, through its public interface alone.

mod answers;
mod games;
mod hints;
mod limits;
#[cfg(feature = "rules")]
mod solutions;
#[cfg(feature = "rules")]
mod values;
