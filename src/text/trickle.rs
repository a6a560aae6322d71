//! A source for tests that hold the fast paths against the general ones.

use std::io::{self, Read};

/// Gives one byte a read, so that the fast paths never have enough at hand to run.
pub(crate) struct Trickle<'a>(pub(crate) &'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let one = buffer.len().min(1);
        self.0.read(&mut buffer[..one])
    }
}
