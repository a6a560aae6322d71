//! A play with names for its moves.

use std::collections::BTreeMap;
use std::io::Write;

use bestplay_base::budget::Budget;
use bestplay_base::plays::route::Route;
use bestplay_text::{abridged, printable};

use super::Failure;

/// A route whose numbers stand for labels.
#[derive(Clone, Debug, Default)]
pub struct Play {
    pub route: Route,
    pub names: Vec<String>,
    /// What people are shown in place of the blank ones, by their numbers.
    pub stand_ins: BTreeMap<u32, String>,
}

impl Play {
    pub fn new(route: Route, names: Vec<String>) -> Play {
        Play { route, names, stand_ins: BTreeMap::new() }
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.route.iter().map(|number| &*self.names[number as usize])
    }

    /// The labels for a message. A long play is cut, and says so.
    pub fn brief(&self) -> String {
        const SHOWN: usize = 200;
        let name = |number: u32| &**self.stand_ins.get(&number).unwrap_or(&self.names[number as usize]);
        let shown = printable(
            &self.route.iter().map(name).take(SHOWN).collect::<Vec<_>>().join(" ").replace('\n', " "),
        );
        match self.route.length() {
            length if length > SHOWN.into() => format!("{shown} ... ({} moves in all)", abridged(&length)),
            _ => shown,
        }
    }

    /// Writes the labels with `joint` between them, in constant memory however many there are.
    pub fn write(&self, out: &mut dyn Write, joint: &str, budget: &Budget) -> Result<(), Failure> {
        const CHUNK: usize = 64 << 10;
        const SHORT: usize = 8;
        let joined = self.names.iter().map(|name| [joint, name].concat().into_bytes());
        // Padding lets a short label be copied as one word, with no call.
        let padded: Vec<_> = joined.map(|bytes| (bytes.len(), [&bytes[..], &[0; SHORT]].concat())).collect();

        let mut numbers = self.route.iter();
        let mut chunk =
            numbers.next().map_or(Vec::new(), |first| self.names[first as usize].clone().into_bytes());
        for number in numbers {
            let (length, bytes) = &padded[number as usize];
            let end = chunk.len() + length;
            match bytes.first_chunk::<SHORT>() {
                Some(word) if *length <= SHORT => chunk.extend_from_slice(word),
                _ => chunk.extend_from_slice(bytes),
            }
            chunk.truncate(end);
            if end >= CHUNK {
                budget.check()?;
                out.write_all(&chunk)?;
                chunk.clear();
            }
        }
        Ok(out.write_all(&chunk)?)
    }
}
