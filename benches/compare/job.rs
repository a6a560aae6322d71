//! One side of a row, as data: a program and its input.

use crate::input::Input;

/// A program and its input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Job {
    pub program: Program,
    pub input: Input,
    pub piped: bool,
    /// The earlier build of `bestplay` runs it.
    pub is_earlier: bool,
}

impl Job {
    /// `bestplay` with these space-separated arguments, reading a file.
    pub fn bestplay(arguments: &'static str, input: Input) -> Self {
        Self { program: Program::Bestplay(arguments), input, piped: false, is_earlier: false }
    }

    /// `bestplay check` of this game, on what `solve` prints.
    pub fn check(game: &'static str, input: Input) -> Self {
        Self { program: Program::Check(game), input, piped: false, is_earlier: false }
    }

    /// A C++ baseline, reading a file.
    pub fn baseline(name: &'static str, input: Input) -> Self {
        Self { program: Program::Baseline(name), input, piped: false, is_earlier: false }
    }

    /// `benches/workloads` with these space-separated arguments.
    pub fn workload(arguments: &'static str) -> Self {
        Self {
            program: Program::Workload(arguments),
            input: Input::Line(""),
            piped: false,
            is_earlier: false,
        }
    }

    /// A Murphi model, which holds its own input.
    pub fn rumur(model: &'static str) -> Self {
        Self { program: Program::Rumur(model), input: Input::Line(""), piped: false, is_earlier: false }
    }

    /// The same job, reading from a pipe.
    pub fn piped(self) -> Self {
        Self { piped: true, ..self }
    }
}

/// Something to run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    /// `bestplay` with these arguments, then the input's path unless it is piped.
    Bestplay(&'static str),
    /// `bestplay check` with this game, the input's path, and the path of what `solve` prints.
    Check(&'static str),
    /// `benches/baselines/NAME.cpp`, which reads standard input.
    Baseline(&'static str),
    /// `benches/workloads` with these arguments. It reads nothing.
    Workload(&'static str),
    /// The compiled verifier of `benches/baselines/NAME.murphi`. Its answer is the length of its trace.
    Rumur(&'static str),
}
