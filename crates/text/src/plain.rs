//! The reader that tests hold the fast paths against.

use std::io::{self, Read};

use super::{Diagnostic, Reader};

impl<'a> Reader<'a> {
    /// Takes only the general paths, and gets its bytes one at a time.
    pub fn plain(name: &str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let mut reader = Reader::new(name, Trickle(bytes))?;
        reader.has_fast_paths = false;
        Ok(reader)
    }
}

struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let one = buffer.len().min(1);
        self.0.read(&mut buffer[..one])
    }
}
