//! The library, through its public interface alone.

mod answers;
mod games;
mod hints;
mod limits;
